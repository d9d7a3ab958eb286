//! Withdrawing: during the study, or later with the receipt.

use super::parts::{self, Entered, button, buttons, paragraph, tag, text};
use crate::session::{self, with_run};
use crate::ui::{Page, show};
use leptos::prelude::*;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::HtmlDialogElement;

const RECEIPT_DIGITS: usize = 32;

fn dialog() -> Option<HtmlDialogElement> {
    parts::element("withdraw").map(JsCast::unchecked_into)
}

pub fn button_and_dialog() -> AnyView {
    let own = with_run(|run| {
        (!run.progress.records.is_empty() || !run.progress.tasks.is_empty())
            .then(|| run.progress.key.clone())
    });
    let fault = RwSignal::new(false);
    let submit = move |entered: &Entered| {
        // As people copy it: with spaces, dashes or capitals.
        let receipt: String =
            entered("receipt").concat().chars().filter(char::is_ascii_alphanumeric).collect();
        if receipt.len() != RECEIPT_DIGITS
            || !receipt.bytes().all(|digit| digit.is_ascii_hexdigit())
        {
            return fault.set(true);
        }
        unblur_frontend::dom::spawn(withdraw(receipt.to_ascii_lowercase()));
    };
    let receipt =
        tag("input type=text name=receipt required").set("value", &own.unwrap_or_default());
    let close = |_| dialog().iter().for_each(HtmlDialogElement::close);
    let body = vec![
        tag("h1").text("Withdraw from the study"),
        paragraph(
            "This erases all your answers and work, on the server and in this browser, for good.",
        ),
        tag("label").around(vec![
            text("Your receipt, which also lets you withdraw later"),
            receipt.empty(),
        ]),
        parts::alert(fault, "A receipt has 32 digits and letters from a to f."),
        buttons(vec![
            // It takes the focus, so that pressing Enter twice erases nothing.
            tag("button type=button autofocus").on("click", Rc::new(close)).text("Cancel"),
            parts::submit_button("danger", "Erase my data"),
        ]),
    ];
    let open = button("quiet", "Withdraw", || drop(dialog().map(|dialog| dialog.show_modal())));
    let form = parts::form(body, Box::new(submit));
    parts::group("", vec![open, tag("dialog id=withdraw class=card").around(vec![form])])
}

async fn withdraw(receipt: String) {
    let is_own = receipt == session::key();
    show(Page::Message(
        "Erasing your data…",
        "Please keep this page open until the server has answered.",
    ));
    show(match session::erase(receipt).await {
        Some(0) if !is_own => Page::Message(
            "No data is stored under this receipt",
            "It was erased before, or the receipt is mistyped. Reload this page to go on.",
        ),
        Some(_) => session::ERASED,
        None => Page::Message("The server did not erase your data", "Please tell the researcher."),
    });
}
