//! Whatever happens to an upload, the record is stored exactly once.

use crate::{begin, finish, patch};
use unblur_tests::Treatment::{Answer, LoseReply, Pass};
use unblur_tests::{Browser, Proxy, StudyFolder, TOKEN, attempts, eventually, key};

fn two_tasks(settings: &str) -> StudyFolder {
    StudyFolder::tally(settings).task("other", "int a;", 1)
}

#[test]
fn offline_during_a_task_and_at_submit() {
    let (browser, server) = begin(&two_tasks(""));
    browser.set_network(true, 0, None);
    browser.keys(&["first "]);
    browser.press("Fix done");
    browser.await_text("not sent yet");
    browser.press("Start");
    browser.screenshot("unsent");
    browser.press("Cannot fix");
    browser.await_text("Sending your work");
    browser.screenshot("sending");
    assert!(server.records().is_empty());
    browser.set_network(false, 0, None);
    browser.await_text("All of your work is stored");
    assert!(
        attempts(&server.await_records(2))
            .iter()
            .any(|attempt| patch(attempt).starts_with("first "))
    );
    eventually("an empty outbox", || (!browser.stored().contains("outbox")).then_some(()));
}

#[test]
fn the_server_is_killed_and_restarted_during_uploads() {
    let study = two_tasks("");
    let (browser, mut server) = begin(&study);
    browser.press("Fix done");
    server.process.kill();
    browser.press("Start");
    browser.press("Fix done");
    browser.await_text("not sent yet");
    // The outbox outlives the page.
    browser.go("about:blank");
    server.restart();
    browser.go(&server.url);
    browser.press("Continue");
    browser.await_text("All of your work is stored");
    server.await_records(2);
}

#[test]
fn lost_replies_errors_and_a_captive_portal_are_retried() {
    let server = StudyFolder::tally("").serve();
    let (browser, proxy) = (Browser::chromium(), Proxy::to(&server));
    proxy.treat_uploads(&[Answer(200), Answer(429), Answer(503), Answer(408), LoseReply, Pass]);
    browser.start(&proxy.host.url);
    browser.press("Fix done");
    browser.await_text("All of your work is stored");
    assert_eq!((proxy.count("PUT"), server.records().len()), (6, 1));
}

#[test]
fn no_completion_code_arrives_while_an_upload_is_held_back() {
    let settings = "[recruitment]\nparameters = ['id']\n[completion]\ncode = 'C0DE-X'\nurl = 'https://panel.example/done?cc=C0DE-X&who={id}'";
    let server = two_tasks(settings).serve();
    let (browser, proxy) = (Browser::chromium(), Proxy::to(&server));
    // The first record is refused, and the last one, which lists it, is stored.
    proxy.treat_uploads(&[Answer(403), Pass]);
    browser.start(&format!("{}?id=a%26b%3D%22c", proxy.host.url));
    browser.press("Fix done");
    browser.await_text("The server refused");
    browser.press("Start");
    browser.press("Fix done");
    server.await_records(1);
    let key = browser.eval("document.querySelector('[name=receipt]').value");
    assert_eq!(server.call("GET", "completion", key.as_str().unwrap(), b"").0, 409);
    let seen = format!(
        "{:?}{}{}",
        proxy.traffic.lock().unwrap(),
        browser.eval("document.documentElement.outerHTML"),
        browser.stored()
    );
    assert!(!seen.contains("C0DE-X") && !seen.contains("secretFix"));

    browser.reload();
    browser.await_text("C0DE-X");
    browser.screenshot("completion-code");
    assert_eq!(
        browser.eval("document.querySelector('a.button').href"),
        "https://panel.example/done?cc=C0DE-X&who=a%26b%3D%22c"
    );
    server.await_records(2);
}

#[test]
fn a_refused_record_is_kept_and_can_be_saved_for_the_researcher() {
    let server = StudyFolder::tally("contact = 'the lab at lab@example.org'").serve();
    let (browser, proxy) = (Browser::chromium(), Proxy::to(&server));
    proxy.treat_uploads(&[Answer(413)]);
    browser.start(&proxy.host.url);
    browser.press("Fix done");
    browser.await_text("send the file to the lab at lab@example.org");
    browser.screenshot("refused");
    browser.press("Save as a file");
    let saved = std::fs::read(browser.download()).unwrap();
    let id = serde_json::from_slice::<serde_json::Value>(&saved).unwrap()["id"].take();
    assert_eq!(
        server.call("PUT", &format!("records/{}", id.as_str().unwrap()), TOKEN, &saved).0,
        201
    );
    assert_eq!(proxy.count("PUT"), 1);
    assert!(browser.stored().contains("outbox"));
}

#[test]
fn blocked_storage_still_works_and_says_so() {
    let (browser, server) = (Browser::chromium(), StudyFolder::tally("").serve());
    browser.before_each_page("Object.defineProperty(window, 'indexedDB', {get() { throw new DOMException('', 'SecurityError') }})");
    browser.start(&server.url);
    browser.await_text("storage is blocked or full");
    browser.keys(&[key::END, "x"]);
    // Another tab cannot take over a run that only this one has.
    let first = browser.open_tab();
    browser.start(&server.url);
    browser.switch_to(&first);
    assert!(patch(&finish(&browser, &server)).ends_with("{x"));
}

#[test]
fn storage_that_fills_up_still_works_and_catches_up() {
    let (browser, server) = (Browser::chromium(), two_tasks("").serve());
    browser.before_each_page(
        "const put = IDBObjectStore.prototype.put;
         IDBObjectStore.prototype.put = function (...all) {
             if (window.full) throw new DOMException('', 'QuotaExceededError');
             return put.apply(this, all);
         }",
    );
    browser.start(&server.url);
    browser.eval("void (window.full = true)");
    browser.press("Fix done");
    browser.await_text("storage is blocked or full");
    server.await_records(1);
    browser.eval("void (window.full = false)");
    browser.press("Start");
    browser.press("Fix done");
    browser.await_text("All of your work is stored");
    browser.reload();
    browser.await_text("All of your work is stored");
    server.await_records(2);
}
