//! The signals that the pages follow.

use leptos::prelude::*;
use unblur_shared::api::Exit;

#[derive(Clone, Default, PartialEq)]
pub enum Page {
    #[default]
    Loading,
    /// A heading and a sentence.
    Message(&'static str, &'static str),
    Touch,
    /// Someone has begun in this browser. Each run's key, and its description.
    Welcome(Vec<(String, String)>),
    /// The run's next step.
    Step,
    /// All steps are taken, but the server has not said that it has everything.
    Sending,
    Completed(Exit),
    Demo,
    Declined(Exit),
    Elsewhere,
}

#[derive(Clone, Copy)]
pub struct Ui {
    pub page: RwSignal<Page>,
    /// Storage is blocked or full.
    pub unsaved: RwSignal<bool>,
    /// A record has failed to go out, or is taking long.
    pub unsent: RwSignal<bool>,
    /// The server will not take a record.
    pub refused: RwSignal<bool>,
}

thread_local! {
    static UI: Ui = Ui {
        page: RwSignal::default(),
        unsaved: RwSignal::default(),
        unsent: RwSignal::default(),
        refused: RwSignal::default(),
    };
}

pub fn ui() -> Ui {
    UI.with(|ui| *ui)
}

pub fn is_superseded() -> bool {
    ui().page.with_untracked(|page| matches!(page, Page::Elsewhere))
}

/// Shows a page, unless another tab has taken over.
pub fn show(page: Page) {
    if !is_superseded() {
        ui().page.set(page);
    }
}

pub fn superseded() {
    show(Page::Elsewhere);
}

/// Sets a signal without waking its readers for nothing.
pub fn change<T: PartialEq + Send + Sync + 'static>(signal: RwSignal<T>, value: T) {
    if signal.with_untracked(|old| *old != value) {
        signal.set(value);
    }
}
