use std::path::Path;
use std::process::Command;

fn simulate(seed: &str, out: &Path) -> Result<String, String> {
    let output = Command::new(env!("CARGO_BIN_EXE_unblur-lab"))
        .args(["simulate", "--participants", "17", "--minutes", "0.1", "--seed", seed, "--out"])
        .arg(out)
        .output()
        .unwrap();
    match output.status.success() {
        true => Ok(std::fs::read_to_string(out).unwrap()),
        false => Err(String::from_utf8(output.stderr).unwrap()),
    }
}

#[test]
fn simulate_repeats_itself_and_replaces_no_real_record() {
    let dir = tempfile::tempdir().unwrap();
    let out = dir.path().join("records.jsonl");
    let first = simulate("1", &out).unwrap();
    assert_eq!(first.lines().count(), 17 * 12);
    assert!(simulate("2", &out).unwrap() != first);
    assert!(simulate("1", &out).unwrap() == first);

    let mixed = first + r#"{"format":1,"kind":"form","id":"a","participant":"b","page":"consent"}"#;
    std::fs::write(&out, &mixed).unwrap();
    assert!(simulate("1", &out).unwrap_err().contains("is not simulated data"));
    assert!(std::fs::read_to_string(&out).unwrap() == mixed);
}
