//! Who took part: finding someone, seeing what is stored of them, and erasing it.

use crate::data::{Data, Item};
use crate::state::{self, Page, go, state};
use crate::{remote, words};
use leptos::prelude::*;
use unblur_frontend::widgets::{button, buttons, live, when_shown};
use unblur_shared::record::whole_run;
use wasm_bindgen::JsCast;
use web_sys::HtmlDialogElement;

const ROWS: usize = 30;

pub fn is_finished(items: &[&Item]) -> bool {
    whole_run(&Vec::from_iter(items.iter().map(|item| &item.record))).is_some()
}

pub fn section() -> AnyView {
    let (query, limit, erasing) =
        (RwSignal::new(String::new()), RwSignal::new(ROWS), RwSignal::new(None));
    let search = move |event| query.set(event_target_value(&event).trim().to_lowercase());
    view! {
        <section class="card">
            <div class="heading">
                <h2>"Participants"</h2>
                <input type="search" aria-label="Find a participant" placeholder="Find by recruitment id or participant id" on:input=search />
            </div>
            {live(move || state::follow(|data| table(data, &query.get(), limit, erasing)))}
        </section>
        {live(move || erasing.get().map(|participant| confirmation(participant, erasing)).into_any())}
    }
    .into_any()
}

fn table(
    data: &Data,
    query: &str,
    limit: RwSignal<usize>,
    erasing: RwSignal<Option<String>>,
) -> AnyView {
    let matches = |items: &Vec<&Item>| {
        let mut values = items[0]
            .record
            .run()
            .recruitment
            .iter()
            .map(|parameter| parameter.value.to_lowercase());
        items[0].record.participant().starts_with(query)
            || values.any(|value| value.contains(query))
    };
    let mut found: Vec<_> = data.participants().filter(matches).collect();
    if found.is_empty() {
        let text = if query.is_empty() {
            "Nobody has begun yet."
        } else {
            "Nothing is stored under this id."
        };
        return view! { <p class="muted">{text}</p> }.into_any();
    }
    found.sort_by_cached_key(|items| std::cmp::Reverse(last_seen(items)));
    let more = (found.len() > limit.get()).then(|| {
        let count = format!("The latest {} of {}", limit.get(), found.len());
        buttons(vec![
            button("", "Show more", move || limit.update(|rows| *rows *= 4)),
            count.into_any(),
        ])
    });
    view! {
        <table id="participants">
            <thead><tr><th>"Participant"</th><th>"Recruitment"</th><th>"Last record (UTC)"</th><th>"Stored"</th><th>"Replay"</th><th></th></tr></thead>
            <tbody>{found.iter().take(limit.get()).map(|items| row(data, items, erasing)).collect_view()}</tbody>
        </table>
        {more}
    }
    .into_any()
}

fn last_seen(items: &[&Item]) -> String {
    items.iter().map(|item| &item.record.run().time).max().cloned().unwrap_or_default()
}

fn row(data: &Data, items: &[&Item], erasing: RwSignal<Option<String>>) -> AnyView {
    let first = &items[0].record;
    let participant = first.participant().to_string();
    let recruitment = first.run().recruitment.iter().map(
        |parameter| view! { <div>{format!("{} = {}", parameter.name, parameter.value)}</div> },
    );
    let attempts = items.iter().filter_map(|item| item.attempt()).map(|attempt| {
        let (id, about) = (attempt.id.clone(), format!("{}, {}", words::outcome(attempt), words::clock(attempt.duration_ms)));
        let (label, flags) = if attempt.practice { ("practice".into(), Vec::new()) } else { (attempt.task.id.clone(), data.flags(attempt)) };
        view! { <span class="attempt"><button class="quiet" title=about on:click=move |_| go(Page::Replay(id.clone()))>{label}</button>{words::flags(flags)}</span> }
    });
    let stored = if is_finished(items) { "finished" } else { "not finished" };
    let id = participant.clone();
    let on_server = state().token.get().is_some() && items.iter().any(|item| item.line.is_none());
    view! {
        <tr>
            <td title=participant.clone()><code>{words::marked(&words::short(&participant), first.simulated())}</code></td>
            <td class="typed">{recruitment.collect_view()}</td>
            <td>{last_seen(items).chars().take(16).collect::<String>().replace('T', " ")}</td>
            <td>{format!("{stored}, {}", words::count(items.len(), "record"))}</td>
            <td class="typed">{attempts.collect_view()}</td>
            <td>{on_server.then(|| button("quiet error", "Erase", move || erasing.set(Some(id.clone()))))}</td>
        </tr>
    }
    .into_any()
}

fn confirmation(participant: String, erasing: RwSignal<Option<String>>) -> AnyView {
    when_shown("erase", |dialog| drop(dialog.unchecked_into::<HtmlDialogElement>().show_modal()));
    let heading = format!("Erase participant {}?", words::short(&participant));
    let erase = move || {
        erasing.set(None);
        leptos::task::spawn_local(remote::erase(participant.clone()));
    };
    view! {
        <dialog id="erase" class="card">
            <h1>{heading}</h1>
            <p>"All their records leave the server for good, and it takes no more from them. Files that you have downloaded keep their copies."</p>
            {buttons(vec![button("", "Cancel", move || erasing.set(None)), button("danger", "Erase for good", erase)])}
        </dialog>
    }
    .into_any()
}
