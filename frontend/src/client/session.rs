//! The current participant's run: what comes next, and handing in each step.

mod arrival;
mod erasure;

pub use arrival::{open, resume};
pub use erasure::{ERASED, erase, erased};

use crate::outbox::{self, Letter, back_off};
use crate::run::{Progress, Run, Step};
use crate::storage;
use crate::ui::{Page, show};
use js_sys::Date;
use leptos::prelude::*;
use std::cell::RefCell;
use unblur_frontend::dom;
use unblur_frontend::http::{Api, Reply};
use unblur_shared::api::Assignment;
use unblur_shared::record::{self, Record};
use unblur_shared::{assignment, hash};

/// For requests that a participant can do without: the browser can draw their tasks itself.
const FEW_TRIES: u32 = 3;

#[derive(Default)]
struct Session {
    run: Run,
    /// The runs that this browser held when the page opened.
    earlier: Vec<Run>,
    /// Today's `study.json`, for a run that is not in storage yet.
    unstored_study: Option<String>,
    server: Option<String>,
}

thread_local!(static SESSION: RefCell<Session> = RefCell::default());

pub fn with_run<T>(read: impl FnOnce(&mut Run) -> T) -> T {
    SESSION.with_borrow_mut(|session| read(&mut session.run))
}

pub fn key() -> String {
    with_run(|run| run.progress.key.clone())
}

/// `None` in a demo.
pub fn server() -> Option<String> {
    SESSION.with_borrow(|session| session.server.clone())
}

pub fn reload() {
    let _ = location().reload();
}

/// Ties this entry of the tab's history to a participant, or to nobody.
fn remember(participant: Option<String>) {
    let _ = window().history().and_then(|history| history.replace_state(&participant.into(), ""));
}

/// Leaves the computer to the next person. A run that the server has whole is no longer kept.
pub fn hand_over() {
    remember(None);
    storage::write(vec![with_run(|run| run.change("", None))], Some(Box::new(reload)));
}

/// Shows whatever comes next.
pub fn advance() {
    match with_run(|run| (run.step(), run.progress.tasks.is_empty())) {
        (Some(Step::Task(_)), true) => dom::spawn(assign()),
        (Some(_), _) => show(Page::Step),
        (None, _) if server().is_none() => show(Page::Demo),
        (None, _) => dom::spawn(complete()),
    }
}

/// Writes to the run's storage. The first write also stores the run itself.
pub fn store(mut changes: Vec<storage::Change>, then: Option<Box<dyn FnOnce()>>) {
    if let Some(study) = SESSION.with_borrow_mut(|session| session.unstored_study.take()) {
        with_run(|run| changes.extend([run.change("study", Some(study)), run.saved_progress()]));
        remember(Some(with_run(|run| run.participant())));
    }
    storage::write(changes, then);
}

/// Finishes a step. Its record and the move to the next step are stored together.
pub fn hand_in(mut record: Record) {
    let (letter, changes) = with_run(|run| {
        let id = random_id();
        run.progress.records.push(id.clone());
        run.work = None;
        let Progress { key, recruitment, records, .. } = run.progress.clone();
        let name = format!("outbox/{:09}/{id}", records.len());
        let records = if run.step().is_none() { records } else { Vec::new() };
        record.sign(
            id,
            run.participant(),
            record::Run { study: run.study.title.clone(), time: now(), recruitment, records },
        );
        let json = serde_json::to_string(&record).unwrap_or_default();
        let stored = run.change(&name, Some(json.clone()));
        (
            Letter { key, place: stored.0.clone(), json },
            vec![stored, run.saved_progress(), run.change("task/", None)],
        )
    });
    store(changes, Some(outbox::add(letter)));
    advance();
}

async fn assign() {
    show(Page::Loading);
    let key = key();
    let (ids, count): (Vec<String>, _) = with_run(|run| {
        (
            run.study.tasks.iter().map(|task| task.id.clone()).collect(),
            run.study.tasks_per_participant,
        )
    });
    let tries = if ids.len() > 1 { FEW_TRIES } else { 0 };
    let mut tasks: Assignment =
        ask(&key, "POST", "assignment", None, tries).await.json().unwrap_or_default();
    // The server's study may have been edited since this run began.
    tasks.retain(|task| ids.contains(task));
    for index in assignment::shuffled(ids.len(), (js_sys::Math::random() * 9e15) as u64) {
        if !tasks.contains(&ids[index]) {
            tasks.push(ids[index].clone());
        }
    }
    tasks.truncate(count);
    if key == self::key() {
        with_run(|run| run.progress.tasks = tasks);
        store(vec![with_run(|run| run.saved_progress())], None);
        advance();
    }
}

async fn complete() {
    show(Page::Sending);
    let key = key();
    while outbox::holds(&key) {
        dom::sleep(50).await;
    }
    let reply = ask(&key, "GET", "completion", None, u32::MAX).await;
    match reply.json() {
        _ if key != self::key() => {}
        Some(exit) => show(Page::Completed(exit)),
        None if reply.status == 410 => erased(&key),
        None => show(Page::Message(
            "The server does not have all of your work",
            "Please tell the researcher. Reloading this page checks again.",
        )),
    }
}

pub fn decline() {
    show(Page::Loading);
    dom::spawn(async {
        let recruitment = with_run(|run| serde_json::to_string(&run.progress.recruitment).ok());
        let reply = ask(&key(), "POST", "refusal", recruitment.as_deref(), FEW_TRIES).await;
        show(Page::Declined(reply.json().unwrap_or_default()));
    });
}

/// Calls the server until it gives a real answer, at most `tries` times.
async fn ask(key: &str, method: &str, path: &str, body: Option<&str>, tries: u32) -> Reply {
    let Some(server) = server() else { return Reply::default() };
    let (api, mut failures) = (Api { server, bearer: key.into() }, 0);
    while failures < tries {
        let reply = api.call(method, path, body).await;
        if reply.is_refusal() || reply.status == 200 && reply.text.starts_with(['{', '[']) {
            return reply;
        }
        back_off(&mut failures).await;
    }
    Reply::default()
}

/// 128 random bits. `crypto.randomUUID` is missing on plain HTTP.
fn random_id() -> String {
    let mut bytes = [0; 16];
    let filled =
        window().crypto().and_then(|crypto| crypto.get_random_values_with_u8_array(&mut bytes));
    wasm_bindgen::UnwrapThrowExt::unwrap_throw(filled);
    hash::hex(&bytes)
}

fn now() -> String {
    Date::new_0().to_iso_string().into()
}
