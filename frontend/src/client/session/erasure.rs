//! Erasing a participant, at their own wish or the researcher's.

use super::{SESSION, ask, remember, server, with_run};
use crate::run::{Progress, Run};
use crate::ui::{Page, show};
use crate::{outbox, storage};
use unblur_shared::api::Erasure;
use unblur_shared::hash;

pub const ERASED: Page = Page::Message(
    "Your data has been erased",
    "Nothing of your work is kept, on the server or in this browser.",
);

/// Erases the participant with this key, here and on the server. Returns how many records the
/// server had, or `None` if it refused.
pub async fn erase(key: String) -> Option<usize> {
    let run = Run {
        progress: Progress { key: key.clone(), withdrawn: true, ..Progress::default() },
        ..Run::default()
    };
    leave(&key);
    // The key is all that stays, so that the request is made again if the page closes first.
    storage::write_durably(vec![run.change("", None), run.saved_progress()]);
    let reply =
        ask(&key, "DELETE", &["participants/", &run.participant()].concat(), None, u32::MAX).await;
    let erased = if server().is_some() { reply.json::<Erasure>()?.erased } else { 0 };
    storage::write_durably(vec![run.change("", None)]);
    Some(erased)
}

/// The server says that this participant was erased.
pub fn erased(key: &str) {
    storage::write_durably(vec![(hash::participant_id(key), None)]);
    if leave(key) {
        show(ERASED);
    }
}

/// Drops a participant from memory. Returns whether they were the current one.
fn leave(key: &str) -> bool {
    outbox::discard(key);
    SESSION.with_borrow_mut(|session| session.earlier.retain(|run| run.progress.key != key));
    let is_current = key == super::key();
    if is_current {
        with_run(|run| (run.progress, run.work) = (Progress::default(), None));
        remember(None);
    }
    is_current
}
