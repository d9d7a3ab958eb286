//! Finished records, kept until the server has confirmed them.

use crate::ui::{self, ui};
use crate::{session, storage};
use std::cell::RefCell;
use std::rc::Rc;
use unblur_frontend::dom;
use unblur_frontend::http::Api;
use unblur_shared::{hash, limits};

/// An upload that takes longer than this is shown as unsent.
const SLOW_MS: i32 = 3000;

pub struct Letter {
    /// The key of the participant whose record it is.
    pub key: String,
    /// Its place in storage, which ends with the record's id.
    pub place: String,
    pub json: String,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// Not yet in storage. Until then another tab might still be the owner.
    Held,
    Sending,
    Delayed,
    Refused,
}

thread_local!(static OUTBOX: RefCell<Vec<(Rc<Letter>, State)>> = RefCell::default());

/// Takes a record. It goes out when the function that is returned is called.
pub fn add(letter: Letter) -> Box<dyn FnOnce()> {
    let letter = Rc::new(letter);
    OUTBOX.with_borrow_mut(|outbox| outbox.push((letter.clone(), State::Held)));
    Box::new(move || {
        let Some(server) = session::server() else { return };
        set(&letter, State::Sending);
        let slow = letter.clone();
        dom::spawn(async move {
            dom::sleep(SLOW_MS).await;
            if state(&slow) == Some(State::Sending) {
                set(&slow, State::Delayed);
            }
        });
        dom::spawn(send(Api { server, bearer: letter.key.clone() }, letter));
    })
}

async fn send(api: Api, letter: Rc<Letter>) {
    let id = letter.place.rsplit('/').next().unwrap_or_default();
    let mut failures = 0;
    while state(&letter).is_some() {
        // A server that refuses in mid-upload looks like a network error.
        if letter.json.len() > limits::RECORD_BYTES {
            return set(&letter, State::Refused);
        }
        let reply = api.call("PUT", &["records/", id].concat(), Some(&letter.json)).await;
        if reply.status == 410 {
            return session::erased(&letter.key);
        } else if reply.is_refusal() {
            return set(&letter, State::Refused);
        } else if reply.status / 100 == 2 && reply.text == id {
            OUTBOX
                .with_borrow_mut(|outbox| outbox.retain(|(other, _)| !Rc::ptr_eq(other, &letter)));
            storage::write_durably(vec![(letter.place.clone(), None)]);
            return announce();
        }
        set(&letter, State::Delayed);
        back_off(&mut failures).await;
    }
}

/// Waits longer after each failure, up to 8 s, and at random so that a class does not return as one.
pub async fn back_off(failures: &mut u32) {
    dom::sleep(
        (f64::from(500 << (*failures).min(4)) * (1.0 + js_sys::Math::random()) / 2.0) as i32,
    )
    .await;
    *failures += 1;
}

fn state(letter: &Rc<Letter>) -> Option<State> {
    OUTBOX.with_borrow(|outbox| {
        outbox.iter().find(|(other, _)| Rc::ptr_eq(other, letter)).map(|(_, state)| *state)
    })
}

fn set(letter: &Rc<Letter>, state: State) {
    OUTBOX.with_borrow_mut(|outbox| {
        outbox
            .iter_mut()
            .filter(|(other, _)| Rc::ptr_eq(other, letter))
            .for_each(|entry| entry.1 = state)
    });
    announce();
}

/// Tells the page how the current participant's records stand.
pub fn announce() {
    let key = session::key();
    let any = |wanted| {
        OUTBOX.with_borrow(|outbox| {
            outbox.iter().any(|(letter, state)| letter.key == key && *state == wanted)
        })
    };
    ui::change(ui().unsent, any(State::Delayed));
    ui::change(ui().refused, any(State::Refused));
}

pub fn discard(key: &str) {
    OUTBOX.with_borrow_mut(|outbox| outbox.retain(|(letter, _)| letter.key != key));
    announce();
}

pub fn holds(key: &str) -> bool {
    OUTBOX.with_borrow(|outbox| outbox.iter().any(|(letter, _)| letter.key == key))
}

/// The current participant's unconfirmed records, as JSON Lines.
pub fn lines() -> String {
    let key = session::key();
    OUTBOX.with_borrow(|outbox| {
        outbox
            .iter()
            .filter(|(letter, _)| letter.key == key)
            .flat_map(|(letter, _)| [&letter.json, "\n"])
            .collect()
    })
}

pub fn save_as_file() {
    let participant = hash::participant_id(&session::key());
    dom::save_as(&["unblur-", &participant[..8], ".jsonl"].concat(), &dom::blob(&lines()));
}
