//! The pieces that only a participant's pages have.

use crate::session::with_run;
use leptos::prelude::*;
pub use unblur_frontend::widgets::*;

/// A page of prose. Its heading takes the focus, so that keys and screen readers start there.
pub fn card(heading: &str, body: Vec<AnyView>) -> AnyView {
    when_shown("heading", |heading| drop(heading.focus()));
    view! { <div class="card"><h1 id="heading" tabindex="-1">{heading.to_string()}</h1>{body}</div> }.into_any()
}

/// The study's own Markdown, which was escaped when it was rendered.
pub fn prose(html: &str) -> AnyView {
    view! { <div inner_html=html.to_string()></div> }.into_any()
}

/// Something to copy, such as a code.
pub fn copyable(label: &str, text: &str) -> AnyView {
    view! { <p>{label.to_string()}<br /><code class="receipt" translate="no">{text.to_string()}</code></p> }.into_any()
}

pub fn contact() -> String {
    with_run(|run| run.study.contact.clone()).unwrap_or("the researcher who invited you".into())
}

pub fn contact_line() -> AnyView {
    let contact = with_run(|run| run.study.contact.clone());
    contact.map_or(().into_any(), |contact| {
        paragraph(&["Questions? Contact ", &contact, "."].concat())
    })
}
