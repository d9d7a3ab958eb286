//! The first page: the token, or files.

use crate::state::state;
use crate::{files, remote};
use leptos::prelude::*;
use unblur_frontend::widgets::{Entered, buttons, form, live, submit_button};
use web_sys::HtmlInputElement;

pub fn page() -> AnyView {
    let token = live(|| {
        let field = view! { <label>"The researcher’s token"<input type="password" name="token" required /></label> };
        let connect = |entered: &Entered| {
            leptos::task::spawn_local(remote::connect(entered("token").concat()))
        };
        let form = || {
            form(
                vec![field.into_any(), buttons(vec![submit_button("primary", "Show the results")])],
                Box::new(connect),
            )
        };
        state().server.get().map(|_| form()).into_any()
    });
    view! {
        <div class="card landing">
            <h1>"See where people looked"</h1>
            {token}
            <div class="drop">
                <p>"Drop record or spans files on this page. They stay on your computer."</p>
                {file_button()}
            </div>
        </div>
    }
    .into_any()
}

pub fn file_button() -> AnyView {
    let chosen = |event| {
        let input: HtmlInputElement = event_target(&event);
        files::open_all(input.files());
        input.set_value("");
    };
    view! { <label class="button">"Open files…"<input type="file" multiple on:change=chosen /></label> }.into_any()
}
