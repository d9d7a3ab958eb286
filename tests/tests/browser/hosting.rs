//! The client away from its usual home.

use crate::{finish, study::take_the_default_study};
use serde_json::json;
use std::process::Command;
use unblur_tests::{Browser, Host, StudyFolder, program};

#[test]
fn plain_http_without_a_secure_context() {
    let (browser, server) = (Browser::chromium(), StudyFolder::tally("").serve());
    browser.start(&server.url.replace("127.0.0.1", "classroom.test"));
    assert_eq!(browser.eval("isSecureContext"), false);
    browser.keys(&["x"]);
    browser.reload();
    assert!(crate::patch(&finish(&browser, &server)).starts_with("xif"));
    browser.await_text("All of your work is stored");
}

#[test]
fn the_static_demo_runs_from_a_sub_path_and_ends_with_heatmap_and_replay() {
    let root = tempfile::tempdir().unwrap();
    assert!(
        Command::new(program("unblur"))
            .arg("site")
            .arg(root.path().join("lab/demo"))
            .status()
            .unwrap()
            .success()
    );
    let (browser, host) = (Browser::chromium(), Host::folder(root.path()));
    browser.go(&format!("{}lab/demo/", host.url));
    browser.await_text("Nothing is uploaded");
    take_the_default_study(&browser, "demo");
    assert_eq!(
        browser.eval(
            "performance.getEntriesByType('resource').some(entry => entry.name.includes('api/'))"
        ),
        false
    );
    browser.post("/frame", json!({"id": 0}));
    browser.find(".heatmap [title]", "");
    browser.press("Play");
    browser.wait(
        "return document.querySelector('.replay [data-window]').textContent != ''",
        json!([]),
    );
    browser.screenshot("demo-end");
}

#[test]
fn a_static_site_uploads_to_a_server_elsewhere_and_holds_no_secret() {
    let study = StudyFolder::tally("[completion]\ncode = 'secretCode'");
    let (server, site) = (study.serve(), tempfile::tempdir().unwrap());
    let mut command = Command::new(program("unblur"));
    assert!(
        command
            .arg("site")
            .arg(site.path())
            .arg("--study")
            .arg(study.path())
            .args(["--server", &server.url])
            .status()
            .unwrap()
            .success()
    );
    for file in site.path().read_dir().unwrap() {
        let text =
            String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap()).into_owned();
        assert!(!text.contains("secretCode") && !text.contains("secretFix"));
    }
    let (browser, host) = (Browser::chromium(), Host::folder(site.path()));
    browser.start(&host.url);
    finish(&browser, &server);
    browser.await_text("secretCode");
}
