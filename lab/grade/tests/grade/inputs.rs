use crate::{FIX, Lab, SOURCE};
use serde_json::json;
use unblur_files::grades::Correct;
use unblur_grade::Args;
use unblur_shared::lexer::Language;
use unblur_shared::record::Task;
use unblur_shared::units::LineNumber;

/// A record in which `2 * ` was typed into the buggy line.
fn record(id: &str, source: &str, outcome: &str) -> String {
    let task = Task::new("twice", Language::Java, source, Some(LineNumber(5)));
    let record = json!({
        "format": 1, "kind": "attempt", "id": id, "participant": "ab".repeat(32), "simulated": true,
        "reveal": {"window": 3, "idle_ms": 3000}, "duration_ms": 9, "outcome": outcome,
        "events": [{"t": 1, "type": "edit", "at": 15, "remove": 0, "insert": "2 * ", "cause": "typing"}],
        "patch": format!("        {FIX}"), "visible_ms": vec![0; task.tokens.len()], "task": task,
    });
    format!("{record}\n")
}

#[test]
fn a_fix_is_graded_only_against_its_own_version_of_the_task() {
    let lab = Lab::new();
    let older = SOURCE.replace("calls", "count");
    let records = [
        record("a", SOURCE, "cannot_fix"),
        record("b", SOURCE, "fix_done"),
        record("c", &older, "fix_done"),
    ];
    lab.write("in.jsonl", &records.concat());
    let error = lab.run(lab.args()).unwrap_err();
    assert!(error.contains("in.jsonl:3: the study has another version of `twice`"), "{error}");
    assert!(!lab.path("grades.csv").exists());

    let rows = lab.run(Args { skip_unmatched: true, ..lab.args() }).unwrap();
    let [row] = &rows[..] else { panic!("{rows:?}") };
    assert_eq!(
        (row.record.as_deref(), row.rank, row.correct, row.simulated),
        (Some("b"), 1, Correct::Yes, true)
    );
    assert_eq!(row.subject, "ab".repeat(32));
    assert_eq!(row.source_hash, Some(unblur_shared::hash::version_of(SOURCE)));
}

#[test]
fn a_patch_without_a_hash_needs_a_named_study() {
    let lab = Lab::new();
    lab.write_patches(&[FIX]);
    let error = lab.run(Args { study: None, ..lab.args() }).unwrap_err();
    assert!(error.contains("in.jsonl:1: this patch has no `source_hash`"), "{error}");
}

#[test]
fn nothing_is_graded_by_tests_that_the_fix_fails() {
    let lab = Lab::new();
    lab.set_task(5, "return 3 * n;");
    lab.write_patches(&[FIX]);
    let error = lab.run(lab.args()).unwrap_err();
    assert!(error.contains("task.toml:5: `fix` fails the tests"), "{error}");
    assert!(!lab.path("grades.csv").exists());
}

#[test]
fn a_patch_for_another_line_of_the_same_source_is_not_graded() {
    let lab = Lab::new();
    let patch = json!({"kind": "patch", "task": "twice", "subject": "m", "rank": 1, "patch": FIX, "buggy_line": 4});
    lab.write("in.jsonl", &patch.to_string());
    assert!(lab.run(lab.args()).unwrap_err().contains("another version of `twice`"));
}
