//! The pages at the end of a run.

use super::parts::{self, button, buttons, card, copyable, paragraph, tag};
use crate::{outbox, session};
use leptos::prelude::*;
use unblur_frontend::dom;
use unblur_shared::api::Exit;
use wasm_bindgen::JsCast;

pub fn sending() -> AnyView {
    let text = "Please keep this page open until the server has confirmed all of it. If you have to leave, open the same link in this browser later.";
    card("Sending your work…", vec![paragraph(text), parts::contact_line()])
}

fn exit_parts(exit: Exit, default_message: &str) -> Vec<AnyView> {
    let mut body = vec![exit.message.map_or_else(|| paragraph(default_message), parts::prose)];
    body.extend(exit.code.map(|code| copyable("Your code:", &code)));
    let link = |url: String| {
        tag("a")
            .set("class", "button primary")
            .set("href", &url)
            .text("Return to the recruiting site")
    };
    body.extend(exit.url.map(|url| buttons(vec![link(url)])));
    body
}

pub fn completed(exit: Exit) -> AnyView {
    let mut body = exit_parts(exit, "All of your work is stored.");
    body.extend([
        copyable(
            "Keep this receipt. With it you can have your data erased later, under “Withdraw”:",
            &session::key(),
        ),
        parts::contact_line(),
        buttons(vec![button("", "Clear this browser for the next person", session::hand_over)]),
    ]);
    card("Thank you", body)
}

pub fn declined(exit: Exit) -> AnyView {
    card(
        "You are not taking part",
        exit_parts(exit, "Nothing about you was stored. You can close this page."),
    )
}

/// The viewer, on the visitor's own records. It asks for them once it has loaded.
pub fn demo() -> AnyView {
    let answer = |event: web_sys::MessageEvent| {
        let viewer = parts::element("viewer").map(|frame| dom::property(&frame, "contentWindow"));
        if let Some(viewer) = viewer.filter(|viewer| *viewer == dom::property(&event, "source")) {
            let _ = viewer
                .unchecked_into::<web_sys::Window>()
                .post_message(&outbox::lines().into(), "/");
        }
    };
    dom::listen(&window(), "message", answer).keep();
    let bar = vec![
        tag("h1").text("Thank you. This is where you looked."),
        button("", "Save as a file", outbox::save_as_file),
        button("", "Start again", session::hand_over),
    ];
    let viewer =
        tag("iframe id=viewer src=viewer.html#demo").set("title", "Your heatmap and replay");
    parts::group("demo", vec![buttons(bar), viewer.empty()])
}
