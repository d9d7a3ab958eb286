//! Tests in real browsers, against the real server.

mod editing;
mod hosting;
mod leaks;
mod outbox;
mod reading;
mod resume;
mod study;
mod viewer;

use std::time::Duration;
use unblur_shared::event::{BlurCause, EventKind};
use unblur_shared::record::Attempt;
use unblur_tests::{Browser, Server, StudyFolder};

/// So that a busy machine cannot blur a window that a test is about to look at.
const PATIENT: &str = "idle_ms = 600000\n";

/// A browser in the first task of a study, with the clock running.
fn begin(study: &StudyFolder) -> (Browser, Server) {
    let (browser, server) = (Browser::chromium(), study.serve());
    browser.start(&server.url);
    (browser, server)
}

/// Hands in a study's only task, and checks what holds for every record.
fn finish(browser: &Browser, server: &Server) -> Attempt {
    browser.press("Fix done");
    let attempt = server.only_attempt();
    assert!(!unblur_shared::quality::Quality::of(&attempt).inconsistent);
    attempt
}

fn patch(attempt: &Attempt) -> &str {
    attempt.patch.as_deref().unwrap().trim()
}

fn blurs(attempt: &Attempt) -> Vec<BlurCause> {
    let cause = |event: &unblur_shared::event::Event| {
        if let EventKind::Blur(cause) = event.kind { Some(cause) } else { None }
    };
    attempt.events.iter().filter_map(cause).collect()
}

/// The index of the first token with this text on a line.
fn token(attempt: &Attempt, line: u32, text: &str) -> usize {
    let code = unblur_shared::code::Code::new(&attempt.task);
    let row = &code.rows()[line as usize - 1];
    row.pieces
        .iter()
        .find(|piece| row.text(piece.columns.clone()) == text)
        .unwrap()
        .original
        .unwrap()
        .index()
}

fn pause(ms: u64) {
    std::thread::sleep(Duration::from_millis(ms));
}

fn write_site(folder: &std::path::Path, options: &[&str]) {
    let mut command = std::process::Command::new(unblur_tests::program("unblur"));
    assert!(command.arg("site").arg(folder).args(options).output().unwrap().status.success());
}
