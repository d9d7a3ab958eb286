//! The pieces that only a participant's pages have.

use crate::session::with_run;
use leptos::prelude::*;
pub use unblur_frontend::widgets::*;

/// A page of prose. Its heading takes the focus, so that keys and screen readers start there.
pub fn card(heading: &str, mut body: Vec<AnyView>) -> AnyView {
    when_shown("heading", |heading| drop(heading.focus()));
    body.insert(0, tag("h1 id=heading tabindex=-1").text(heading));
    group("card", body)
}

/// The study's own Markdown, which was escaped when it was rendered. A page has one.
pub fn prose(html: String) -> AnyView {
    when_shown("prose", move |prose| prose.set_inner_html(&html));
    tag("div id=prose").empty()
}

/// Something to copy, such as a code.
pub fn copyable(label: &str, value: &str) -> AnyView {
    tag("p").around(vec![text(label), tag("code class=receipt translate=no").text(value)])
}

/// A message that appears once `shown` is set.
pub fn alert(shown: RwSignal<bool>, message: &'static str) -> AnyView {
    let message = live(move || text(if shown.get() { message } else { "" }));
    tag("span class=error role=alert").around(vec![message])
}

pub fn contact() -> String {
    with_run(|run| run.study.contact.clone()).unwrap_or("the researcher who invited you".into())
}

pub fn contact_line() -> AnyView {
    let contact = with_run(|run| run.study.contact.clone());
    contact.map_or(nothing(), |contact| paragraph(&["Questions? Contact ", &contact, "."].concat()))
}
