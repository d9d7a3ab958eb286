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
use parts::{button, buttons, card, contact, group, nothing, paragraph, tag, text};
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
        let mut header = vec![tag("strong").text(&title)];
        if under_way {
            let bar = tag("progress aria-label=Progress").set("value", &taken.to_string());
            header.extend([tag("span").text(&stage), bar.set("max", &steps.to_string()).empty()]);
        }
        if page != Page::Elsewhere && !title.is_empty() {
            header.push(withdraw::button_and_dialog());
        }
        tag("header").around(header)
    });
    let main = tag("main").around(vec![parts::live(move || page(ui.page.get()))]);
    group("app", vec![frame, tag("div role=status").around(vec![parts::live(notices)]), main])
}

fn notices() -> AnyView {
    let ui = ui();
    let mut notices = Vec::new();
    let mut notice = |message: &str, can_save: bool| {
        let mut parts = vec![text(message)];
        parts.extend(can_save.then(|| button("quiet", "Save as a file", outbox::save_as_file)));
        notices.push(tag("p class=notice").around(parts));
    };
    if !matches!(ui.page.get(), Page::Loading | Page::Message(..)) && session::server().is_none() {
        notice("This is a demo. Nothing is uploaded: your work stays in this browser.", false);
    }
    if ui.refused.get() {
        let start = "The server refused some of your work, which is kept here. \
            Please save it and send the file to ";
        notice(&[start, &contact(), "."].concat(), true);
    } else if ui.unsent.get() {
        notice("Some of your work is not sent yet. It will be, and you can go on meanwhile.", true);
    }
    if ui.unsaved.get() {
        let message = "This browser's storage is blocked or full. \
            You can take part, but do not reload or close this tab before the end.";
        notice(message, false);
    }
    group("", notices)
}

fn page(page: Page) -> AnyView {
    match page {
        Page::Loading => tag("p id=loading").text("One moment…"),
        Page::Message(heading, message) => {
            card(heading, vec![paragraph(message), parts::contact_line()])
        }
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
                    text(&description),
                ]));
            }
            body.push(buttons(vec![button("", "I am someone else", session::advance)]));
            card("Welcome back", body)
        }
        Page::Step => match with_run(|run| run.step()) {
            Some(Step::Form(FormPage::Consent)) => forms::consent(),
            Some(Step::Form(page)) => forms::questions(page),
            Some(step) => task::page(step),
            None => nothing(),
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
