//! Who is here and what comes next: opening, resuming, handing in and withdrawing.

use crate::outbox::{self, Letter, back_off};
use crate::run::{Progress, Run, Step};
use crate::storage;
use crate::ui::{self, Page, show, ui};
use js_sys::Date;
use leptos::prelude::*;
use std::cell::RefCell;
use unblur_frontend::dom;
use unblur_frontend::http::{self, Api, Reply};
use unblur_shared::api::{Assignment, Erasure};
use unblur_shared::record::{self, Parameter, Record};
use unblur_shared::study::PublicStudy;
use unblur_shared::{assignment, hash};
use wasm_bindgen::JsCast;
use web_sys::{Event, PageTransitionEvent, Performance, UrlSearchParams};

/// For requests that a participant can do without: the browser can draw their tasks itself.
const FEW_TRIES: u32 = 3;

pub const ERASED: Page = Page::Message(
    "Your data has been erased",
    "Nothing of your work is kept, on the server or in this browser.",
);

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

pub async fn open() {
    let mut failures = 0;
    let (reply, study) = loop {
        let reply = http::get("study.json").await;
        if let Some(study) = reply.json::<PublicStudy>() {
            break (reply, study);
        }
        show(Page::Message(
            "The study cannot be loaded",
            "Please check your connection. This page keeps trying.",
        ));
        back_off(&mut failures).await;
    };
    document().set_title(&study.title);
    let entries = storage::open(study.server.is_none()).await;
    let (withdrawn, earlier): (Vec<_>, Vec<_>) =
        Run::load_all(&entries).into_iter().partition(|run| run.progress.withdrawn);
    let recruitment = recruitment(&study);
    let progress = Progress { key: random_id(), began: now(), recruitment, ..Progress::default() };
    SESSION.set(Session {
        server: study.server.clone(),
        run: Run { progress, study: study.into(), work: None },
        earlier: earlier.clone(),
        unstored_study: Some(reply.text),
    });
    for run in &earlier {
        let (outbox, _) = run.change("outbox/", None);
        for (place, json) in entries.iter().filter(|(place, _)| place.starts_with(&outbox)).cloned()
        {
            outbox::add(Letter { key: run.progress.key.clone(), place, json })();
        }
    }
    for run in withdrawn {
        dom::spawn(async move {
            erase(run.progress.key).await;
        });
    }
    guard_page();
    greet(earlier);
}

/// A reload or Back goes straight on. Anyone who opens the link anew might be someone else.
fn greet(mut earlier: Vec<Run>) {
    let visit = dom::property(&window(), "performance")
        .unchecked_into::<Performance>()
        .get_entries_by_type("navigation")
        .get(0);
    // A browser may keep the history's state when the same address is entered again.
    let returned = dom::property(&visit, "type") != "navigate";
    let here = window()
        .history()
        .and_then(|history| history.state())
        .ok()
        .and_then(|state| state.as_string())
        .filter(|_| returned);
    let link = with_run(|run| run.progress.recruitment.clone());
    let untouched = |run: &Run| run.progress.records.is_empty() && run.work.is_none();
    if let Some(run) = earlier.iter().find(|run| here == Some(run.participant()) && !untouched(run))
    {
        return resume(&run.progress.key);
    }
    // Whoever has not begun gets today's study, under the key that their tasks are held for.
    if let Some(run) = earlier.iter().find(|run| untouched(run) && run.progress.recruitment == link)
    {
        with_run(|new| new.progress.key = run.progress.key.clone());
        return advance();
    }
    earlier.retain(|run| !untouched(run) && (link.is_empty() || run.progress.recruitment == link));
    let describe = |run: &Run| {
        let began = Date::new(&run.progress.began.as_str().into())
            .to_locale_string("default", &js_sys::Object::new());
        (run.progress.key.clone(), format!("{}, begun {}", run.stage(), String::from(began)))
    };
    let matches =
        |query| window().match_media(query).ok().flatten().is_some_and(|list| list.matches());
    if !earlier.is_empty() {
        show(Page::Welcome(earlier.iter().map(describe).collect()));
    } else if matches("(any-pointer: coarse)") && !matches("(any-pointer: fine)") {
        show(Page::Touch);
    } else {
        advance();
    }
}

fn guard_page() {
    // A page that comes back from the browser's cache has a clock that ran on, and old state.
    dom::listen(&window(), "pageshow", |event: PageTransitionEvent| {
        event.persisted().then(reload).unwrap_or_default()
    })
    .keep();
    dom::listen(&window(), "beforeunload", |event: Event| {
        let begun = SESSION.with_borrow(|session| {
            session.unstored_study.is_none() && session.run.step().is_some()
        });
        let waiting = server().is_some() && outbox::holds(&key());
        if (waiting && !ui::is_superseded()) || ((begun || waiting) && ui().unsaved.get_untracked())
        {
            event.prevent_default();
        }
    })
    .keep();
}

pub fn reload() {
    let _ = location().reload();
}

/// Ties this entry of the tab's history to a participant, or to nobody.
fn remember(participant: Option<String>) {
    let _ = window().history().and_then(|history| history.replace_state(&participant.into(), ""));
}

pub fn resume(key: &str) {
    SESSION.with_borrow_mut(|session| {
        if let Some(run) = session.earlier.drain(..).find(|run| run.progress.key == key) {
            (session.run, session.unstored_study) = (run, None);
        }
    });
    remember(Some(with_run(|run| run.participant())));
    outbox::announce();
    advance();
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

/// Erases the participant with this key, here and on the server. Returns how many records the
/// server had, or `None` if it refused.
pub async fn erase(key: String) -> Option<usize> {
    let run = Run {
        progress: Progress { key: key.clone(), withdrawn: true, ..Progress::default() },
        ..Run::default()
    };
    leave(&key);
    // The key is all that stays, so that the request is made again if the page closes first.
    storage::write(vec![run.change("", None), run.saved_progress()], Some(Box::new(|| ())));
    let reply =
        ask(&key, "DELETE", &["participants/", &run.participant()].concat(), None, u32::MAX).await;
    let erased = if server().is_some() { reply.json::<Erasure>()?.erased } else { 0 };
    storage::write(vec![run.change("", None)], Some(Box::new(|| ())));
    Some(erased)
}

/// The server says that this participant was erased.
pub fn erased(key: &str) {
    storage::write(vec![(hash::participant_id(key), None)], Some(Box::new(|| ())));
    if leave(key) {
        show(ERASED);
    }
}

/// Drops a participant from memory. Returns whether they were the current one.
fn leave(key: &str) -> bool {
    outbox::discard(key);
    SESSION.with_borrow_mut(|session| session.earlier.retain(|run| run.progress.key != key));
    let is_current = key == self::key();
    if is_current {
        with_run(|run| (run.progress, run.work) = (Progress::default(), None));
        remember(None);
    }
    is_current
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

fn recruitment(study: &PublicStudy) -> Vec<Parameter> {
    let query = location().search().and_then(|search| UrlSearchParams::new_with_str(&search)).ok();
    let parameter =
        |name: &String| Some(Parameter { name: name.clone(), value: query.as_ref()?.get(name)? });
    study.parameters.iter().filter_map(parameter).collect()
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
