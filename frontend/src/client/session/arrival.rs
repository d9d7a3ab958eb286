//! Opening the page: finding out who is here, and where they left off.

use super::{
    SESSION, Session, advance, erase, key, now, random_id, reload, remember, server, with_run,
};
use crate::outbox::{self, Letter, back_off};
use crate::run::{Progress, Run};
use crate::storage;
use crate::ui::{self, Page, show, ui};
use js_sys::Date;
use leptos::prelude::*;
use unblur_frontend::{dom, http};
use unblur_shared::record::Parameter;
use unblur_shared::study::PublicStudy;
use wasm_bindgen::JsCast;
use web_sys::{Event, PageTransitionEvent, Performance, UrlSearchParams};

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

fn recruitment(study: &PublicStudy) -> Vec<Parameter> {
    let query = location().search().and_then(|search| UrlSearchParams::new_with_str(&search)).ok();
    let parameter =
        |name: &String| Some(Parameter { name: name.clone(), value: query.as_ref()?.get(name)? });
    study.parameters.iter().filter_map(parameter).collect()
}
