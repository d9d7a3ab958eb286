//! The participant's path, from the link to the completion code.

use crate::{begin, patch};
use serde_json::json;
use unblur_shared::hash;
use unblur_shared::record::{FormPage, Outcome, Record, whole_run};
use unblur_study::{Goal, Study};
use unblur_tests::{Browser, Proxy, Server, StudyFolder, TOKEN, attempts, key};

/// Goes through the bundled study, and types each task's known fix.
pub fn take_the_default_study(browser: &Browser, pictures: &str) {
    let shot = |name: &str| browser.screenshot(&format!("{pictures}-{name}"));
    let study = Study::load(None).unwrap();
    browser.find("button", "I agree");
    shot("consent");
    browser.press("I agree");
    browser.click("label", "In industry");
    browser.click("label", "Master's");
    browser.fill("[type=number]", "7");
    shot("questionnaire");
    browser.press("Continue");
    for position in 0..=4 {
        browser.await_text(&if position == 0 {
            "Practice".into()
        } else {
            format!("Task {position} of 4")
        });
        browser.find("button", "Start");
        shot("start");
        browser.press("Start");
        let title = browser.text_of(".brief h1");
        let task = study
            .tasks
            .iter()
            .chain(&study.practice)
            .find(|task| task.public.title == title)
            .unwrap();
        let (Goal::Repair { fix: Some(fix), .. }, Some(buggy)) =
            (&task.goal, task.public.buggy_line)
        else {
            panic!()
        };
        for (line, column) in
            [(buggy.0 - 1, 14), (buggy.0 + 1, 20), (buggy.0 - 2, 26), (buggy.0, 22)]
        {
            browser.point(line, column);
            crate::pause(60);
        }
        shot(if position == 0 { "practice" } else { "task" });
        browser.keys(&[key::CONTROL, "a", key::RELEASE, fix.trim()]);
        if position == 0 {
            browser
                .wait("return document.querySelectorAll('.lessons .done').length == 3", json!([]));
        }
        browser.press("Fix done");
        if position > 0 {
            browser.click("label", if position == 2 { "Yes" } else { "No" });
            shot("after-task");
            browser.press("Continue");
        }
    }
    browser.fill("textarea", "Fine, thanks.");
    browser.press("Continue");
    browser.await_text("Thank you");
}

#[test]
fn the_default_study_is_the_papers_protocol() {
    let (browser, server) = (Browser::chromium(), Server::start(None));
    browser.go(&format!("{}?PROLIFIC_PID=p%201&utm=dropped", server.url));
    take_the_default_study(&browser, "study");
    browser.screenshot("study-completion");

    let records = server.await_records(12);
    let run = whole_run(&Vec::from_iter(&records)).unwrap();
    assert_eq!(
        (run.records.len(), json!(run.recruitment)),
        (12, json!([{"name": "PROLIFIC_PID", "value": "p 1"}]))
    );
    assert_eq!(hash::participant_id(&browser.text_of(".receipt")), records[0].participant());
    let (study, attempts) = (Study::load(None).unwrap(), attempts(&records));
    assert_eq!(
        Vec::from_iter(attempts.iter().map(|attempt| (attempt.practice, attempt.position))),
        [(true, None), (false, Some(1)), (false, Some(2)), (false, Some(3)), (false, Some(4))]
    );
    for attempt in &attempts {
        let Goal::Repair { fix, .. } = &study.task(&attempt.task.id).unwrap().goal else {
            panic!()
        };
        assert_eq!(patch(attempt), fix.as_deref().unwrap().trim());
    }
    let forms: Vec<_> = records
        .iter()
        .filter_map(|record| if let Record::Form(form) = record { Some(form) } else { None })
        .collect();
    let consent = forms.iter().find(|form| form.page == FormPage::Consent).unwrap();
    assert_eq!(consent.consent_version, study.public.consent.map(|consent| consent.version));
    assert_eq!(
        Vec::from_iter(
            forms.iter().filter_map(|form| unblur_shared::quality::helped_attempt(form))
        ),
        [&attempts[2].id]
    );
}

#[test]
fn refusing_consent_stores_nothing_uses_up_nothing_and_has_its_own_exit() {
    let settings = "consent = 'consent.md'\n[recruitment]\nparameters = ['id']\n[refusal]\ncode = 'NO-{id}'\n[completion]\ncode = 'YES'";
    let server = StudyFolder::tally(settings).task("other", "int a;", 1).serve();
    let (browser, proxy) = (Browser::chromium(), Proxy::to(&server));
    browser.go(&format!("{}?id=someone", proxy.host.url));
    browser.press("I do not agree");
    browser.await_text("NO-someone");
    browser.screenshot("declined");
    assert!(!browser.stored().contains("someone") && !browser.stored().contains("progress"));
    assert_eq!(
        (proxy.count("PUT"), proxy.count("POST /api/assignment"), server.records().len()),
        (0, 0, 0)
    );
}

#[test]
fn every_type_of_question_and_a_question_task_are_answered() {
    let study = StudyFolder::new(
        r#"questionnaire = [
            { id = "one", type = "choice", text = "One of these", choices = ["Left", "Right"] },
            { id = "some", type = "choices", text = "Some of these", choices = ["<b>Java</b>", "Rust", "C"] },
            { id = "scale", type = "scale", text = "How sure?", min = 1, max = 7, labels = ["Not at all", "Very"] },
            { id = "number", type = "number", text = "How many?", min = 0, max = 9 },
            { id = "text", type = "text", text = "Why?", optional = true },
        ]"#,
    );
    study.write(
        "count/task.toml",
        "source = 'A.java'\nquestion = 'How many?'\nanswer = 'secretAnswer'\narea = [[1, 1]]",
    );
    study.write("count/A.java", unblur_tests::SOURCE);
    let (browser, server) = (Browser::chromium(), study.serve());
    browser.go(&server.url);
    browser.click("label", "Right");
    browser.click("label", "6");
    browser.fill("[type=number]", "2.5");
    browser.press("Continue");
    browser.await_text("Please answer every question");
    browser.click("label", "<b>Java</b>");
    browser.click("label", "C");
    browser.screenshot("question-types");
    browser.press("Continue");
    browser.press("Start");
    browser.keys(&["x"]);
    browser.await_text("This code cannot be edited");
    browser.fill("[name=answer]", "fort");
    browser.point(2, 20);
    browser.screenshot("question-task");
    browser.reload();
    browser.fill("[name=answer]", "y-two");
    browser.press("Submit answer");

    let records = server.await_records(2);
    let Record::Form(form) = &records[0] else { panic!() };
    assert_eq!(
        json!(Vec::from_iter(form.answers.iter().map(|answer| &answer.values))),
        json!([["Right"], ["<b>Java</b>", "C"], ["6"], ["2.5"], []])
    );
    let attempt = attempts(&records)[0];
    assert_eq!(
        (attempt.outcome, attempt.answer.as_deref(), &attempt.patch),
        (Outcome::Answered, Some("forty-two"), &None)
    );
    assert!(!server.send("GET", "study.json", &[], b"").1.contains("secretAnswer"));
}

#[test]
fn a_touch_only_device_is_told_first() {
    let (browser, server) = (Browser::chromium(), StudyFolder::tally("").serve());
    browser.cdp(
        "Emulation.setDeviceMetricsOverride",
        json!({"width": 390, "height": 800, "deviceScaleFactor": 1, "mobile": true}),
    );
    browser.cdp("Emulation.setTouchEmulationEnabled", json!({"enabled": true}));
    browser.go(&server.url);
    browser.await_text("needs a mouse and a keyboard");
    browser.screenshot("touch");
}

#[test]
fn a_study_that_is_edited_in_mid_run_still_completes() {
    let study = StudyFolder::tally("[completion]\ncode = 'OLD'").task("other", "int a = 1;", 1);
    let (browser, mut server) = begin(&study);
    for task in ["tally", "other"] {
        std::fs::remove_dir_all(study.path().join(task)).unwrap();
    }
    let study = study.task("new", "long b;", 1);
    study.configure("window = 1\nclosing = [{ id = 'q', type = 'text', text = 'New?' }]\n[completion]\ncode = 'NEW'");
    server.restart();
    browser.reload();
    browser.press("Fix done");
    browser.press("Start");
    browser.press("Cannot fix");
    browser.await_text("NEW");
    let records = server.await_records(2);
    assert!(
        attempts(&records)
            .iter()
            .all(|attempt| attempt.task.id != "new" && attempt.reveal.window == 3)
    );
}

#[test]
fn whoever_has_not_begun_gets_the_edited_study() {
    let study = StudyFolder::tally("");
    let (browser, mut server) = (Browser::chromium(), study.serve());
    browser.go(&server.url);
    browser.find("button", "Start");
    let _study = study.task("tally", "long edited;", 1);
    server.restart();
    browser.reload();
    browser.press("Start");
    assert_eq!(crate::finish(&browser, &server).task.source, "long edited;");
}

#[test]
fn withdrawing_in_mid_study_erases_server_and_browser_even_after_an_outage() {
    let study = StudyFolder::tally("consent = 'consent.md'\n[recruitment]\nparameters = ['id']");
    let (browser, mut server) = (Browser::chromium(), study.serve());
    browser.go(&format!("{}?id=recruit-4711", server.url));
    browser.press("I agree");
    browser.press("Start");
    server.await_records(1);
    assert!(server.files_hold("recruit-4711") && browser.stored().contains("recruit-4711"));
    server.process.kill();
    browser.press("Withdraw");
    assert_eq!(browser.text_of(":focus"), "Cancel");
    browser.screenshot("withdraw");
    browser.press("Erase my data");
    browser.await_text("Erasing your data");
    server.restart();
    browser.await_text("Your data has been erased");
    assert!(server.records().is_empty() && !server.files_hold("recruit-4711"));
    assert!(!browser.stored().contains('/'), "{}", browser.stored());
}

#[test]
fn a_receipt_withdraws_later_from_another_browser() {
    let (browser, server) = begin(&StudyFolder::tally("").task("other", "int a;", 1));
    browser.press("Fix done");
    browser.press("Start");
    browser.press("Fix done");
    browser.await_text("Keep this receipt");
    let receipt = browser.text_of(".receipt");

    let elsewhere = Browser::chromium();
    for (typed, answer) in [
        ("0".repeat(32), "No data is stored"),
        (format!(" {} ", receipt.to_uppercase()), "has been erased"),
    ] {
        assert_eq!(server.records().len(), 2);
        elsewhere.go(&server.url);
        elsewhere.find("button", "Start");
        elsewhere.press("Withdraw");
        elsewhere.eval("void (document.querySelector('[name=receipt]').value = '')");
        elsewhere.fill("[name=receipt]", &typed);
        elsewhere.press("Erase my data");
        elsewhere.await_text(answer);
    }
    assert_eq!(server.call("GET", "records", TOKEN, b""), (200, String::new()));
    browser.reload();
    browser.await_text("Your data has been erased");
    assert!(!browser.stored().contains(&receipt));
}
