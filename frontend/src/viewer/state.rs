//! What the viewer holds, and the signals that its pages follow.

use crate::data::Data;
use leptos::prelude::*;
use std::cell::RefCell;
use unblur_frontend::http::Api;

#[derive(Clone, Default, PartialEq)]
pub enum Page {
    #[default]
    Progress,
    /// A task's version by its key; the first when there is none such.
    Heatmaps(String),
    /// An attempt by its id.
    Replay(String),
    /// A demo's visitor sees their own attempts, one at a time.
    Demo(usize),
}

#[derive(Clone, Copy)]
pub struct State {
    pub page: RwSignal<Page>,
    /// Notified when the data has changed.
    pub changed: Trigger,
    /// Whether there is anything to show: a file, or a server that took the token.
    pub open: RwSignal<bool>,
    /// Where `api/` is, if this site has a server.
    pub server: RwSignal<Option<String>>,
    /// The token, once the server has taken it.
    pub token: RwSignal<Option<String>>,
    pub error: RwSignal<Option<String>>,
    /// What is going on, or has just been done.
    pub status: RwSignal<Option<String>>,
}

thread_local! {
    static DATA: RefCell<Data> = RefCell::default();
    static STATE: State = State {
        page: RwSignal::default(),
        changed: Trigger::new(),
        open: RwSignal::default(),
        server: RwSignal::default(),
        token: RwSignal::default(),
        error: RwSignal::default(),
        status: RwSignal::default(),
    };
}

pub fn state() -> State {
    STATE.with(|state| *state)
}

pub fn api() -> Option<Api> {
    Some(Api { server: state().server.get_untracked()?, bearer: state().token.get_untracked()? })
}

/// Reads the data, without following its changes.
pub fn peek<T>(read: impl FnOnce(&Data) -> T) -> T {
    DATA.with_borrow(read)
}

/// Reads the data, and again whenever it changes.
pub fn follow<T>(read: impl FnOnce(&Data) -> T) -> T {
    state().changed.track();
    peek(read)
}

pub fn update<T>(change: impl FnOnce(&mut Data) -> T) -> T {
    let result = DATA.with_borrow_mut(change);
    state().changed.notify();
    if !state().open.get_untracked() {
        state().open.set(true);
    }
    result
}

pub fn go(page: Page) {
    state().page.set(page);
    window().scroll_to_with_x_and_y(0.0, 0.0);
}
