//! The participant's client.

mod editor;
mod outbox;
mod pages;
mod run;
mod session;
mod storage;
mod ui;

fn main() {
    leptos::mount::mount_to_body(|| {
        leptos::task::spawn_local(session::open());
        pages::app()
    });
}
