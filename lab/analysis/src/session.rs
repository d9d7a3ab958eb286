//! What is kept of an attempt. Its events are nearly all of its bytes, so each measure takes what
//! it needs from them as the attempt is read, and they are dropped.

use crate::timeline::{self, Bins};
use crate::{generator, narrowing};
use unblur_shared::quality::{Flag, Quality};
use unblur_shared::record::{Attempt, Task};
use unblur_shared::units::Ms;
use unblur_shared::visibility;

#[derive(Clone, Debug)]
pub struct Session {
    /// Without its events and its task. `visible_ms` is what the events gave.
    pub record: Attempt,
    /// An index of the list of tasks.
    pub task: usize,
    pub events: usize,
    pub quality: Quality,
    pub flags: Vec<Flag>,
    /// Why it enters no result. Empty if it is included.
    pub excluded: Vec<&'static str>,
    /// `None` without a buggy line, or without any time present.
    pub bins: Option<Box<Bins>>,
    /// `visible_ms` again, for each of [`narrowing::SIZES`].
    pub narrowed: Vec<Vec<Ms>>,
}

impl Session {
    /// The caller finds the task its index.
    pub fn digest(mut record: Attempt, seed: u64) -> (Session, Task) {
        let quality = Quality::of(&record);
        let bins = timeline::bins(&record);
        let narrowed = narrowing::credit(&record, generator(seed, &record.id));
        let (events, task) = (std::mem::take(&mut record.events), std::mem::take(&mut record.task));
        record.visible_ms = visibility::visible_ms(&events, record.duration_ms, task.tokens.len());
        let (flags, excluded, events) = (Vec::new(), Vec::new(), events.len());
        (Session { record, task: 0, events, quality, flags, excluded, bins, narrowed }, task)
    }

    pub fn is_included(&self) -> bool {
        self.excluded.is_empty()
    }
}

pub fn as_weights(visible: &[Ms]) -> Vec<f64> {
    visible.iter().map(|ms| f64::from(ms.0)).collect()
}
