//! What the program says when it cannot start.

use std::net::TcpListener;
use std::process::Command;

fn failure(arguments: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("file"), "").unwrap();
    std::fs::write(folder.path().join("study.toml"), "title = 'T'\nwindwo = 2\n").unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_unblur"))
        .args(arguments)
        .current_dir(&folder)
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_port_in_use_is_named() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap().to_string();
    let error = failure(&["--listen", &address]);
    assert!(
        error.contains(&address) && error.contains("in use") && error.contains("--listen"),
        "{error}"
    );
}

#[test]
fn an_unwritable_folder_is_named() {
    let error = failure(&["--listen", "127.0.0.1:0", "--data", "file/data"]);
    assert!(error.contains("cannot keep data in file/data"), "{error}");
}

#[test]
fn a_broken_study_is_refused_with_file_and_line() {
    let error = failure(&["--listen", "127.0.0.1:0", "--study", "."]);
    assert!(error.contains("study.toml:2: unknown key `windwo`"), "{error}");
}

#[test]
fn a_site_needs_a_web_address_for_its_server() {
    assert!(failure(&["site", "out", "--server", "example.org"]).contains("https://"));
}
