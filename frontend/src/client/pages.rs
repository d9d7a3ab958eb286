//! The frame around every page, and the choice of page.

mod ending;
mod forms;
mod parts;
mod task;
mod withdraw;

use crate::outbox;
use crate::run::Step;
use crate::session::{self, with_run};
use crate::ui::{Page, ui};
use leptos::prelude::*;
use parts::{button, buttons, card, contact, paragraph};
use unblur_shared::record::FormPage;

pub fn app() -> AnyView {
    unblur_frontend::dom::remove_loading_notice();
    // Touches the signals here, so that they belong to the whole page and not to one view.
    let ui = ui();
    let frame = parts::live(move || {
        let page = ui.page.get();
        let (title, stage, taken, steps) = with_run(|run| {
            (run.study.title.clone(), run.stage(), run.progress.records.len(), run.steps().len())
        });
        let under_way =
            matches!(page, Page::Step | Page::Sending | Page::Completed(_) | Page::Demo);
        let (taken, steps) = (taken.to_string(), steps.to_string());
        let progress = under_way.then(|| view! { <span>{stage}</span><progress value=taken max=steps aria-label="Progress"></progress> });
        let withdraw =
            (page != Page::Elsewhere && !title.is_empty()).then(withdraw::button_and_dialog);
        view! { <header><strong>{title}</strong>{progress}{withdraw}</header> }.into_any()
    });
    view! {
        <div class="app">
            {frame}
            <div role="status">{parts::live(notices)}</div>
            <main>{parts::live(move || page(ui.page.get()))}</main>
        </div>
    }
    .into_any()
}

fn notices() -> AnyView {
    let ui = ui();
    let save = || button("quiet", "Save as a file", outbox::save_as_file);
    let notice = |text: String, action: Vec<AnyView>| {
        view! { <p class="notice">{text}{action}</p> }.into_any()
    };
    let mut notices = Vec::new();
    if ui.page.with(|page| !matches!(page, Page::Loading | Page::Message(..)))
        && session::server().is_none()
    {
        notices.push(notice(
            "This is a demo. Nothing is uploaded: your work stays in this browser.".into(),
            Vec::new(),
        ));
    }
    if ui.refused.get() {
        let text = "The server refused some of your work, which is kept here. Please save it and send the file to ";
        notices.push(notice([text, &contact(), "."].concat(), vec![save()]));
    } else if ui.unsent.get() {
        notices.push(notice(
            "Some of your work is not sent yet. It will be, and you can go on meanwhile.".into(),
            vec![save()],
        ));
    }
    if ui.unsaved.get() {
        let text = "This browser's storage is blocked or full. You can take part, but do not reload or close this tab before the end.";
        notices.push(notice(text.into(), Vec::new()));
    }
    notices.into_any()
}

fn page(page: Page) -> AnyView {
    match page {
        Page::Loading => view! { <p id="loading">"One moment…"</p> }.into_any(),
        Page::Message(heading, text) => card(heading, vec![paragraph(text), parts::contact_line()]),
        Page::Touch => card(
            "This study needs a mouse and a keyboard",
            vec![
                paragraph(
                    "This device seems to have only a touch screen. Please open the link on a laptop or desktop computer.",
                ),
                buttons(vec![button("", "I have a mouse and a keyboard", session::advance)]),
            ],
        ),
        Page::Welcome(runs) => {
            let mut body = vec![paragraph(
                "Someone has begun this study in this browser. If that was you, go on where you left off.",
            )];
            for (key, description) in runs {
                body.push(buttons(vec![
                    button("primary", "Continue", move || session::resume(&key)),
                    description.into_any(),
                ]));
            }
            body.push(buttons(vec![button("", "I am someone else", session::advance)]));
            card("Welcome back", body)
        }
        Page::Step => match with_run(|run| run.step()) {
            Some(Step::Form(FormPage::Consent)) => forms::consent(),
            Some(Step::Form(page)) => forms::questions(page),
            Some(step) => task::page(step),
            None => ().into_any(),
        },
        Page::Sending => ending::sending(),
        Page::Completed(exit) => ending::completed(exit),
        Page::Demo => ending::demo(),
        Page::Declined(exit) => ending::declined(exit),
        Page::Elsewhere => card(
            "The study is open in another tab",
            vec![
                paragraph(
                    "Your work goes on there. You can close this tab, or bring the study back here.",
                ),
                buttons(vec![button("primary", "Continue here", session::reload)]),
            ],
        ),
    }
}
