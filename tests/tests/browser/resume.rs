//! Coming back to a run, and not to someone else's.

use crate::{PATIENT, begin, finish, patch, pause, token};
use serde_json::json;
use unblur_shared::event::EventKind;
use unblur_shared::record::Attempt;
use unblur_shared::units::Ms;
use unblur_tests::{Browser, StudyFolder, attempts, eventually, key};

fn gaps(attempt: &Attempt) -> Vec<Ms> {
    attempt
        .events
        .iter()
        .filter_map(|event| if let EventKind::Resume(gap) = event.kind { Some(gap) } else { None })
        .collect()
}

#[test]
fn a_reload_and_back_keep_edits_events_and_undo() {
    let (browser, server) = begin(&StudyFolder::tally(PATIENT));
    browser.point(3, 13);
    pause(100);
    browser.keys(&[key::END, " // one"]);
    browser.reload();
    browser.find("button", "Fix done");
    browser.keys(&[key::CONTROL, "z", key::RELEASE, " two"]);
    let left = std::time::Instant::now();
    browser.go("about:blank");
    pause(1500);
    browser.post("/back", json!({}));
    browser.wait(
        "return performance.now() < arguments[0] - 1400",
        json!([left.elapsed().as_millis() as u64]),
    );
    let attempt = finish(&browser, &server);

    assert!(patch(&attempt).ends_with("{ // two"), "{}", patch(&attempt));
    assert!(attempt.visible_ms[token(&attempt, 3, "hiddenCount")] >= Ms(100));
    assert!(matches!(gaps(&attempt)[..], [_, away] if away >= Ms(1500)), "{:?}", gaps(&attempt));
}

#[test]
fn a_crash_returns_to_the_last_saved_instant() {
    let (browser, server) = begin(&StudyFolder::tally(PATIENT));
    browser.keys(&[key::END, "Z"]);
    eventually("the edit to be saved", || {
        browser.stored().contains(r#"\"insert\":\"Z\""#).then_some(())
    });
    let crashed = browser.open_tab();
    let fresh = browser.try_command("GET", "/window", &json!(null)).unwrap();
    browser.switch_to(&crashed);
    browser.point(3, 13);
    eventually("the window to be saved", || {
        browser.stored().contains(r#"\"line\":3"#).then_some(())
    });
    let _ = browser.try_command(
        "POST",
        "/goog/cdp/execute",
        &json!({"cmd": "Page.crash", "params": {}}),
    );
    browser.switch_to(&fresh);
    pause(1000);
    browser.go(&server.url);
    browser.press("Continue");
    let attempt = finish(&browser, &server);
    assert!(patch(&attempt).ends_with("{Z") && gaps(&attempt)[0] >= Ms(1000));
    let resumed =
        attempt.events.iter().position(|event| matches!(event.kind, EventKind::Resume(_))).unwrap();
    let closing = &attempt.events[resumed - 1];
    assert_eq!(
        (closing.t, &closing.kind),
        (attempt.events[resumed].t, &EventKind::Blur(unblur_shared::event::BlurCause::Closed))
    );
}

#[test]
fn a_second_tab_takes_over_and_the_first_stands_back() {
    let (browser, server) = begin(&StudyFolder::tally(""));
    browser.keys(&[key::END, "1"]);
    let first = browser.open_tab();
    browser.go(&server.url);
    browser.press("Continue");
    browser.find("button", "Fix done");
    browser.keys(&[key::END, "2"]);
    browser.switch_to(&first);
    browser.await_text("open in another tab");
    browser.screenshot("elsewhere");
    browser.press("Continue here");
    assert!(patch(&finish(&browser, &server)).ends_with("{12"));
}

#[test]
fn a_tab_that_was_never_told_still_cannot_write_or_upload() {
    let study = StudyFolder::tally("");
    let (browser, server) = (Browser::chromium(), study.serve());
    browser.before_each_page("delete window.BroadcastChannel");
    browser.go(&server.url);
    browser.find("button", "Start");
    let first = browser.open_tab();
    let second = browser.try_command("GET", "/window", &json!(null)).unwrap();
    browser.start(&server.url);
    browser.keys(&[key::END, "2"]);
    browser.switch_to(&first);
    browser.eval("(async () => { for (const name of ['Start', 'Cannot fix']) { [...document.querySelectorAll('button')].find(b => b.textContent == name)?.click(); for (let i = 0; i < 20; i++) await 0; } })()");
    browser.await_text("open in another tab");
    browser.switch_to(&second);
    browser.reload();
    assert!(patch(&finish(&browser, &server)).ends_with("{2"));
}

#[test]
fn two_people_at_one_computer_are_not_mixed_up() {
    let (browser, server) = begin(&StudyFolder::tally(""));
    browser.keys(&[key::END, "first"]);
    browser.go(&server.url);
    browser.await_text("Welcome back");
    browser.screenshot("welcome");
    browser.press("I am someone else");
    browser.press("Start");
    browser.keys(&[key::END, "second"]);
    browser.press("Fix done");
    browser.press("Clear this browser");
    browser.press("Continue");
    browser.press("Fix done");
    let records = server.await_records(2);
    let [second, first] = attempts(&records)[..] else { panic!() };
    assert!(
        patch(first).ends_with("{first")
            && patch(second).ends_with("{second")
            && first.participant != second.participant
    );
}

#[test]
fn another_personal_link_starts_another_run() {
    let server = StudyFolder::tally("[recruitment]\nparameters = ['id']").serve();
    let browser = Browser::chromium();
    for id in ["a", "b"] {
        browser.start(&format!("{}?id={id}", server.url));
        browser.keys(&[key::END, id]);
    }
    browser.go(&format!("{}?id=a", server.url));
    browser.press("Continue");
    let attempt = finish(&browser, &server);
    assert!(patch(&attempt).ends_with("{a") && attempt.run.recruitment[0].value == "a");
}
