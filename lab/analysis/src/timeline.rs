//! RQ5: what happens in each twentieth of the time that a participant was present.

use crate::bootstrap::{Bootstrap, Estimate};
use crate::dataset::Dataset;
use crate::stats;
use rayon::prelude::*;
use std::ops::Range;
use unblur_shared::event::EventKind;
use unblur_shared::record::Attempt;
use unblur_shared::units::Ms;
use unblur_shared::visibility;

pub const BINS: usize = 20;
pub type Bins = [Bin; BINS];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bin {
    pub length_ms: f64,
    /// With a window open on the buggy line, and on any other.
    pub buggy_ms: f64,
    pub context_ms: f64,
    pub switches: u32,
    pub edits: u32,
    pub unblurs: u32,
}

impl Bin {
    /// The buggy line's share of the time with a window open.
    pub fn buggy_share(&self) -> Option<f64> {
        stats::ratio(self.buggy_ms, self.buggy_ms + self.context_ms)
    }
}

/// A clock that stands still while the participant is away.
struct Presence {
    /// Each absence, with the length of those before it.
    away: Vec<(Range<Ms>, Ms)>,
}

impl Presence {
    fn of(attempt: &Attempt) -> Self {
        let absences = visibility::away(&attempt.events, attempt.duration_ms).into_iter();
        let away = absences.scan(Ms(0), |total, time| {
            let before = std::mem::replace(total, *total + (time.end - time.start));
            Some((time, before))
        });
        Presence { away: away.collect() }
    }

    fn at(&self, t: Ms) -> u64 {
        let begun = &self.away[..self.away.partition_point(|(time, _)| time.start < t)];
        let away =
            begun.last().map_or(Ms(0), |(time, before)| *before + (time.end.min(t) - time.start));
        (t - away).0.into()
    }
}

/// `None` without a buggy line, or without any time present.
pub fn bins(attempt: &Attempt) -> Option<Box<Bins>> {
    let buggy_line = attempt.task.buggy_line?;
    let presence = Presence::of(attempt);
    // In twentieths of a millisecond, a bin is as long as the attempt is in milliseconds. That keeps
    // its edges whole.
    let width = Some(presence.at(attempt.duration_ms)).filter(|present| *present > 0)?;
    let fine = |t: Ms| presence.at(t) * BINS as u64;
    let in_ms = |fine: u64| fine as f64 / BINS as f64;
    let bin_of = |fine: u64| ((fine / width) as usize).min(BINS - 1);

    let mut bins = Box::new([Bin { length_ms: in_ms(width), ..Bin::default() }; BINS]);
    let mut was_on_buggy = None;
    for (time, window) in visibility::windows(&attempt.events, attempt.duration_ms) {
        let (start, end, on_buggy) = (fine(time.start), fine(time.end), window.line == buggy_line);
        let (first, last) = (bin_of(start), bin_of(end));
        bins[first].unblurs += 1;
        bins[first].switches += u32::from(was_on_buggy.replace(on_buggy) == Some(!on_buggy));
        for (bin, index) in bins[first..=last].iter_mut().zip(first as u64..) {
            let overlap = in_ms(end.min((index + 1) * width) - start.max(index * width));
            *(if on_buggy { &mut bin.buggy_ms } else { &mut bin.context_ms }) += overlap;
        }
    }
    for event in attempt.events.iter().filter(|event| matches!(event.kind, EventKind::Edit(..))) {
        bins[bin_of(fine(event.t))].edits += 1;
    }
    Some(bins)
}

/// For each bin, the mean of `measure` over the included attempts on repair tasks.
pub fn course(
    data: &Dataset,
    bootstrap: &Bootstrap,
    measure: fn(&Bin) -> Option<f64>,
) -> Vec<Estimate> {
    let repairs = data.attempts().filter(|(vector, _)| data.tasks[vector.task].is_repair());
    let repairs: Vec<_> = repairs.collect();
    let estimate = |bin: usize| {
        let observations = repairs.iter().map(|(vector, session)| {
            vector.observe(session.bins.as_ref().and_then(|bins| measure(&bins[bin])))
        });
        bootstrap.summarise(observations).overall
    };
    (0..BINS).into_par_iter().map(estimate).collect()
}
