//! Accepts connections until a stop signal, then lets the requests in hand finish.

use anyhow::{Context, Result};
use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use std::time::Duration;
use tokio::net::{TcpListener, TcpSocket};
use tokio::signal::unix::{SignalKind, signal};
use tower_layer::Layer;

const BACKLOG: u32 = 4096;
/// hyper's own default, and so `axum::serve`, would take 400 MB for a thousand uploads.
const BUFFER_BYTES: usize = 16 << 10;
const GRACE: Duration = Duration::from_secs(10);

pub async fn bind(address: &str) -> Result<TcpListener> {
    // Each participant takes a socket, and each waiting upload may take a file.
    let _ = rlimit::increase_nofile_limit(65_536);
    let found = tokio::net::lookup_host(address).await.ok().and_then(|mut found| found.next());
    let found = found.with_context(|| {
        format!("--listen needs an address and a port, like 127.0.0.1:8080, not {address}")
    })?;
    let socket = if found.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    let listener = socket.bind(found).and_then(|()| socket.listen(BACKLOG));
    listener.with_context(|| {
        format!("cannot listen on {address} (choose another address or port with --listen)")
    })
}

pub fn stop_signal() -> Result<impl Future<Output = ()>> {
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

pub async fn serve(listener: TcpListener, router: Router, stop: impl Future<Output = ()>) {
    let mut http = http1::Builder::new();
    // With a timer, hyper drops a connection whose request head takes 30 s.
    http.timer(TokioTimer::new()).max_buf_size(BUFFER_BYTES);
    let connections = GracefulShutdown::new();
    let mut stop = std::pin::pin!(stop);
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            () = &mut stop => break,
        };
        let Ok((stream, peer)) = accepted else {
            // Out of file descriptors, most likely: wait for some to close.
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        let _ = stream.set_nodelay(true);
        let service = TowerToHyperService::new(Extension(peer.ip()).layer(router.clone()));
        tokio::spawn(connections.watch(http.serve_connection(TokioIo::new(stream), service)));
    }
    drop(listener);
    let _ = tokio::time::timeout(GRACE, connections.shutdown()).await;
}
