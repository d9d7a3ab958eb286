//! What a released version stored must open, whole, in every later one. Never change the fixtures.

use std::path::{Path, PathBuf};
use std::process::Command;
use unblur_shared::entry::Entry;
use unblur_shared::quality::Quality;
use unblur_tests::{Server, TOKEN, attempts, program};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/format-1").join(name)
}

#[test]
fn a_database_of_format_1_gives_back_its_records() {
    let data = tempfile::tempdir().unwrap();
    std::fs::copy(fixture("records.sqlite"), data.path().join("records.sqlite")).unwrap();
    let server = Server::start_in(data, None, &[]);
    assert_eq!(
        server.call("GET", "records", TOKEN, b"").1,
        std::fs::read_to_string(fixture("records.jsonl")).unwrap()
    );
    let summaries: unblur_shared::api::Summaries =
        serde_json::from_str(&server.call("GET", "summaries", TOKEN, b"").1).unwrap();
    assert_eq!((summaries.records.len(), summaries.erased), (server.records().len(), 1));
    assert_eq!(server.call("GET", "completion", "erased", b"").0, 410);
}

#[test]
fn records_of_format_1_lose_no_field_and_mean_the_same() {
    let text = std::fs::read_to_string(fixture("records.jsonl")).unwrap();
    let records = Vec::from_iter(text.lines().map(|line| {
        let Ok(Entry::Record(record)) = Entry::parse(line) else { panic!("{line}") };
        assert_eq!(
            serde_json::json!(record),
            serde_json::from_str::<serde_json::Value>(line).unwrap()
        );
        record
    }));
    assert!(
        attempts(&records).len() > 1
            && attempts(&records).iter().all(|attempt| !Quality::of(attempt).inconsistent)
    );
}

#[test]
fn a_database_from_a_newer_version_is_refused_untouched() {
    let data = tempfile::tempdir().unwrap();
    let path = data.path().join("records.sqlite");
    std::fs::copy(fixture("records.sqlite"), &path).unwrap();
    rusqlite::Connection::open(&path).unwrap().pragma_update(None, "user_version", 2).unwrap();
    let before = std::fs::read(&path).unwrap();
    let output = Command::new(program("unblur"))
        .args(["--listen", "127.0.0.1:0", "--data"])
        .arg(data.path())
        .output()
        .unwrap();
    assert!(
        !output.status.success()
            && String::from_utf8_lossy(&output.stderr).contains("a newer Unblur wrote it")
    );
    assert!(std::fs::read(&path).unwrap() == before);
}
