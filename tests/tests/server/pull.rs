//! `unblur-lab pull`.

use crate::person;
use std::io::{Read, Write};
use std::path::Path;
use std::process::Command;
use unblur_tests::{Host, Server, TOKEN, program};

/// What the command said, as `Err` if it failed.
fn pull(url: &str, token: &str, out: &Path) -> Result<String, String> {
    let output = Command::new(program("unblur-lab"))
        .args(["pull", url, "--out"])
        .arg(out)
        .env("UNBLUR_TOKEN", token)
        .output()
        .unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    if output.status.success() { Ok(said) } else { Err(said) }
}

#[test]
fn it_downloads_all_records_with_the_token() {
    let (server, folder) = (Server::start(None), tempfile::tempdir().unwrap());
    let out = folder.path().join("records.jsonl");
    person().records.iter().for_each(|record| assert_eq!(server.put(record, TOKEN), 201));
    assert!(
        pull(&server.url, "wrong", &out).unwrap_err().contains("does not accept the token")
            && !out.exists()
    );
    for url in [
        server.url.trim_end_matches('/'),
        &format!("{}viewer.html#x", server.url),
        &format!("{}api/records", server.url),
    ] {
        assert!(pull(url, TOKEN, &out).unwrap().contains("12 records"));
        assert_eq!(
            std::fs::read_to_string(&out).unwrap(),
            server.call("GET", "records", TOKEN, b"").1
        );
    }
}

#[test]
fn a_cut_download_or_another_page_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("records.jsonl");
    std::fs::write(&out, "yesterday's").unwrap();
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        assert!(stream.read(&mut [0; 4096]).unwrap() > 0);
        write!(
            stream,
            "HTTP/1.1 200 OK\r\ncontent-type: application/jsonl\r\ncontent-length: 99\r\n\r\n{{}}\n"
        )
        .unwrap();
    });
    assert!(pull(&url, TOKEN, &out).unwrap_err().contains("cut short"));

    let site = tempfile::tempdir().unwrap();
    std::fs::create_dir_all(site.path().join("api/records")).unwrap();
    std::fs::write(site.path().join("api/records/index.html"), "<h1>Sign in</h1>\n").unwrap();
    assert!(
        pull(&Host::folder(site.path()).url, TOKEN, &out).unwrap_err().contains("no Unblur server")
    );
    assert_eq!(
        (std::fs::read_to_string(&out).unwrap(), folder.path().read_dir().unwrap().count()),
        ("yesterday's".into(), 1)
    );
}
