//! The researcher's view of the data.

use crate::{PATIENT, begin, finish, pause};
use serde_json::{Value, json};
use unblur_shared::record::Record;
use unblur_shared::visibility;
use unblur_tests::{Browser, Host, Server, StudyFolder, TOKEN, attempts, key, people};

const MARKUP: &str = "<img src=x onerror=alert(1)>";

fn open(browser: &Browser, server: &Server) {
    browser.go(&format!("{}viewer.html#token={TOKEN}", server.url));
    browser.await_text("started");
}

fn scrub(browser: &Browser, ms: u32) {
    let script = "const s = document.querySelector('[type=range]'); if (!s) return false; s.value = arguments[0]; return s.dispatchEvent(new Event('input', {bubbles: true}))";
    browser.wait(script, json!([ms]));
}

/// Drops a real file on the page.
fn drop_file(browser: &Browser, name: &str, content: &str) {
    let path = browser.folder.path().join(name);
    std::fs::write(&path, content).unwrap();
    for kind in ["dragEnter", "dragOver", "drop"] {
        let data = json!({"items": [], "files": [path], "dragOperationsMask": 1});
        browser.cdp(
            "Input.dispatchDragEvent",
            json!({"type": kind, "x": 300, "y": 300, "data": data}),
        );
    }
}

fn tiles(browser: &Browser) -> Value {
    browser.eval(
        "[...document.querySelectorAll('.tile > b')].slice(0, 3).map(tile => +tile.textContent)",
    )
}

#[test]
fn a_recorded_run_replays_to_the_same_sharp_text_and_patch() {
    let (browser, server) = begin(&StudyFolder::tally(PATIENT));
    let mut seen = Vec::new();
    let steps: [&dyn Fn(); 6] = [
        &|| browser.point(2, 20),
        &|| browser.click_code(6, 23),
        &|| browser.keys(&[key::BACKSPACE, "<="]),
        &|| browser.point(10, 9),
        &|| browser.keys(&[key::CONTROL, "z", "z"]),
        &|| browser.keys(&[key::END, MARKUP]),
    ];
    for step in steps {
        step();
        let text = browser.sharp();
        // The log's own stamp of a paste marks the moment on the task's clock.
        pause(20);
        browser.eval("document.querySelector('.caret input').dispatchEvent(new ClipboardEvent('paste', {clipboardData: new DataTransfer()}))");
        pause(20);
        seen.push(text);
    }
    let attempt = finish(&browser, &server);
    let moments = attempt
        .events
        .iter()
        .filter(|event| event.kind == unblur_shared::event::EventKind::Paste(0));
    let moments: Vec<u32> = moments.map(|event| event.t.0 - 5).collect();
    assert_eq!(moments.len(), seen.len());

    open(&browser, &server);
    browser.click("#participants button", "tally");
    for index in [0, 1, 2, 3, 4, 5, 2, 0] {
        scrub(&browser, moments[index]);
        assert_eq!(browser.sharp(), seen[index], "at moment {index}");
    }
    browser.click("label", "Sharp");
    scrub(&browser, attempt.duration_ms.0);
    browser.sharp();
    assert_eq!(Some(browser.text_of("[data-line='6']")), attempt.patch);
    assert!(browser.text_of(".result").contains(MARKUP));
    assert_eq!(browser.eval("document.images.length"), 0);
    assert_eq!(server.only_attempt(), attempt);

    browser.press("Heatmaps");
    let limit = crate::token(&attempt, 6, "limit");
    let visible =
        visibility::visible_ms(&attempt.events, attempt.duration_ms, attempt.task.tokens.len());
    let share =
        100.0 * f64::from(visible[limit].0) / f64::from(visible.iter().map(|ms| ms.0).sum::<u32>());
    browser.point(6, 26);
    browser.await_text(&format!("limit: {:.1} s, {share:.2}%", f64::from(visible[limit].0) / 1e3));
}

#[test]
fn progress_follows_the_study_and_a_participant_is_found_and_erased() {
    let (browser, server) = (Browser::chromium(), Server::start(None));
    let mut crowd: Vec<_> = people(4.0).take(28).collect();
    let late = crowd.pop().unwrap();
    crowd
        .iter()
        .flat_map(|person| &person.records)
        .for_each(|record| assert_eq!(server.put(record, TOKEN), 201));
    open(&browser, &server);
    assert_eq!(tiles(&browser), json!([27, 27, 108]));
    assert!(
        !browser
            .eval(
                "location.href + performance.getEntriesByType('resource').map(entry => entry.name)"
            )
            .to_string()
            .contains(TOKEN)
    );
    browser.await_text("includes simulated data");
    browser.screenshot("viewer-progress");

    let mut first = late.records[0].clone();
    let run = serde_json::from_value(
        json!({"recruitment": [{"name": "id", "value": format!("Late{MARKUP}")}]}),
    )
    .unwrap();
    first.sign(first.id().into(), first.participant().into(), run);
    server.put(&first, &late.key);
    browser.wait("return document.querySelector('.tile > b').textContent == '28'", json!([]));
    assert_eq!(tiles(&browser), json!([28, 27, 108]));
    browser.eval("document.querySelector('#participants').scrollIntoView()");
    browser.screenshot("viewer-participants");
    browser.fill("[type=search]", " late<");
    browser.await_text(&format!("id = Late{MARKUP}"));
    assert!(browser.text_of("#participants").contains("not finished, 1 record"));
    browser.press("Erase");
    browser.screenshot("viewer-erase");
    browser.press("Cancel");
    assert_eq!(server.records().len(), 27 * 12 + 1);
    browser.press("Erase");
    browser.press("Erase for good");
    browser.await_text("Nothing is stored under this id");

    browser.press("Download records");
    assert_eq!(std::fs::read_to_string(browser.download()).unwrap().lines().count(), 27 * 12);
}

#[test]
fn a_wrong_token_is_named() {
    let (browser, server) = (Browser::chromium(), Server::start(None));
    browser.go(&format!("{}viewer.html", server.url));
    browser.fill("[type=password]", "wrong");
    browser.press("Show the results");
    browser.await_text("does not accept this token");
    browser.screenshot("viewer-landing");
}

#[test]
fn dropped_files_open_on_a_static_host_and_bad_ones_are_named() {
    let site = tempfile::tempdir().unwrap();
    crate::write_site(site.path(), &[]);
    let (browser, host) = (Browser::chromium(), Host::folder(site.path()));
    browser.go(&format!("{}viewer.html", host.url));
    browser.await_text("Drop record or spans files");
    drop_file(&browser, "grades.csv", "task,subject\n");
    browser.await_text("grades.csv: line 1 is no record");

    let records: Vec<Record> = people(4.0).take(27).flat_map(|person| person.records).collect();
    let lines: Vec<String> = records.iter().map(|record| json!(record).to_string()).collect();
    drop_file(&browser, "cut.jsonl", &format!("{}\n{}", lines[0], &lines[1][..50]));
    browser.await_text("cut.jsonl: line 2 is no record: the JSON is cut short");
    // Saved on Windows, and with a record twice.
    drop_file(
        &browser,
        "records.jsonl",
        &format!("\u{feff}{}\r\n\r\n{}\r\n", lines.join("\r\n"), lines[3]),
    );
    browser.await_text("started");
    assert_eq!(tiles(&browser), json!([27, 27, 108]));

    let task = &attempts(&records)
        .into_iter()
        .filter(|attempt| !attempt.practice)
        .min_by_key(|attempt| &attempt.task.id)
        .unwrap()
        .task;
    let spans: Vec<_> = task
        .tokens
        .iter()
        .zip(0..)
        .map(|(token, index)| json!([token.start, token.end, index % 7]))
        .collect();
    let model = json!({"kind": "spans", "task": task, "group": "model", "subject": "model", "spans": spans, "simulated": true});
    drop_file(&browser, "model.jsonl", &model.to_string());
    browser.press("Heatmaps");
    browser.wait("return document.querySelectorAll('.heatmap').length == 2", json!([]));
    let count = attempts(&records).iter().filter(|attempt| attempt.task.id == task.id).count();
    assert_eq!(browser.eval("document.querySelectorAll('.thumbnail').length"), count);
    browser.screenshot("viewer-heatmaps");
    browser.eval("scrollTo(0, 1e4)");
    browser.screenshot("viewer-contact-sheet");
    browser.click(".thumbnail", "");
    browser.press("Replay");
    scrub(&browser, 200_000);
    browser.press("Play");
    browser.wait("return document.querySelector('[data-window]').textContent != '' && document.querySelector('[type=range]').value > 200100", json!([]));
    browser.press("Pause");
    browser.screenshot("viewer-replay");
    browser.click("label", "Sharp");
    browser.screenshot("viewer-replay-sharp");
}
