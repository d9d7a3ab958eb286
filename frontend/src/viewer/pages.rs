//! The frame around the viewer's pages, and the choice of page.

use crate::heatmap::{self, Heat};
use crate::state::{self, Page, go, state};
use crate::{files, landing, player, progress, remote, task_page};
use leptos::prelude::*;
use leptos::task::spawn_local;
use unblur_frontend::dom;
use unblur_frontend::widgets::{button, group, live};
use web_sys::{DragEvent, MessageEvent};

pub fn app() -> AnyView {
    dom::remove_loading_notice();
    let state = state();
    let is_demo = location().hash().is_ok_and(|fragment| fragment == "#demo");
    if is_demo {
        ask_for_the_visitors_records();
    } else {
        spawn_local(remote::open());
        dom::listen(&window(), "hashchange", |_: web_sys::Event| spawn_local(remote::open()))
            .keep();
        dom::listen(&window(), "dragover", |event: DragEvent| event.prevent_default()).keep();
        dom::listen(&window(), "drop", |event: DragEvent| {
            event.prevent_default();
            files::open_all(event.data_transfer().and_then(|dropped| dropped.files()));
        })
        .keep();
    }
    let page = live(move || match state.page.get() {
        _ if !state.open.get() => {
            if is_demo {
                ().into_any()
            } else {
                landing::page()
            }
        }
        Page::Progress => progress::page(),
        Page::Heatmaps(key) => task_page::page(key),
        Page::Replay(id) => player::page(id),
        Page::Demo(index) => demo(index),
    });
    view! {
        {(!is_demo).then(|| live(header))}
        <div class="notices">
            <div role="alert">{move || state.error.get().map(|text| view! { <p class="notice error">{text}</p> })}</div>
            <div role="status">{move || state.status.get().map(|text| view! { <p class="notice">{text}</p> })}</div>
        </div>
        <main>{page}</main>
    }
    .into_any()
}

fn header() -> AnyView {
    let state = state();
    let tab = |label: &'static str, page: Page| {
        let kind = std::mem::discriminant(&page);
        let current = move || {
            state.page.with(|shown| (std::mem::discriminant(shown) == kind).then_some("page"))
        };
        view! { <button class="tab" aria-current=current on:click=move |_| go(page.clone())>{label}</button> }
    };
    let tabs = state
        .open
        .get()
        .then(|| [tab("Progress", Page::Progress), tab("Heatmaps", Page::Heatmaps(String::new()))]);
    let simulated =
        move || state::follow(|data| data.participants().any(|items| items[0].record.simulated()));
    let download = state
        .token
        .get()
        .map(|_| button("", "Download records", || spawn_local(remote::download())));
    view! {
        <header>
            <strong>"Unblur"</strong>
            <nav>{tabs}</nav>
            {move || simulated().then(|| view! { <span class="flag">"includes simulated data"</span> })}
            {state.open.get().then(landing::file_button)}
            {download}
        </header>
    }
    .into_any()
}

fn ask_for_the_visitors_records() {
    let Ok(Some(client)) = window().parent() else { return };
    state().page.set(Page::Demo(0));
    let receive = |event: MessageEvent| {
        if let Some(lines) =
            event.data().as_string().filter(|_| Ok(event.origin()) == location().origin())
        {
            spawn_local(async move { files::open("Your records", &dom::blob(&lines)).await });
        }
    };
    dom::listen(&window(), "message", receive).keep();
    let _ = client.post_message(&wasm_bindgen::JsValue::NULL, "/");
}

fn demo(index: usize) -> AnyView {
    state::peek(|data| {
        let mut attempts: Vec<_> = data.all_attempts().collect();
        attempts.sort_by_key(|attempt| attempt.practice);
        let Some(attempt) = attempts.get(index) else { return ().into_any() };
        let tabs = attempts.iter().enumerate().map(|(other, attempt)| {
            let label = if attempt.practice { "practice".into() } else { attempt.task.id.clone() };
            view! { <button class="tab" aria-current=(other == index).then_some("page") on:click=move |_| go(Page::Demo(other))>{label}</button> }
        });
        let heatmap = heatmap::panel(
            view! { <h2>"Your heatmap"</h2> }.into_any(),
            Heat::of_attempts(&attempt.task, &[attempt]),
        );
        let replay = player::panel(view! { <h2>"Your replay"</h2> }.into_any(), attempt.id.clone());
        view! { <nav class="demo">{tabs.collect_view()}</nav>{group("columns", vec![heatmap, replay])} }.into_any()
    })
}
