//! Figure 10: agreement if only a part of each window was looked at.

use crate::dataset::Dataset;
use crate::pairs::{Comparison, Pairs};
use crate::session;
use crate::stats::{self, Ranks};
use fastrand::Rng;
use rayon::prelude::*;
use std::ops::RangeInclusive;
use unblur_shared::record::Attempt;
use unblur_shared::units::Ms;
use unblur_shared::visibility;

/// The numbers of tokens credited.
pub const SIZES: RangeInclusive<usize> = 1..=7;

/// For each size, the time per token when each window credits one random run of that many
/// neighbouring tokens, or all of its tokens if it has no more.
pub fn credit(attempt: &Attempt, mut rng: Rng) -> Vec<Vec<Ms>> {
    let mut credited = vec![vec![Ms(0); attempt.task.tokens.len()]; SIZES.count()];
    for (time, window) in visibility::windows(&attempt.events, attempt.duration_ms) {
        let tokens = &window.tokens[..];
        for (size, visible) in SIZES.zip(&mut credited) {
            let size = size.min(tokens.len());
            let start = rng.u32(..=(tokens.len() - size) as u32) as usize;
            for token in &tokens[start..start + size] {
                visible[token.index()] += time.end - time.start;
            }
        }
    }
    credited
}

pub struct Narrowed<'a> {
    pub comparison: &'a Comparison,
    pub size: usize,
    /// The mean rho and the number of pairs, over all that are defined and over the significant.
    pub all: (Option<f64>, usize),
    pub significant: (Option<f64>, usize),
    pub undefined: usize,
}

/// For each size, each comparison that has recorded people on a side. Spans stay as they are.
pub fn agreement<'a>(data: &Dataset, pairs: &'a Pairs) -> Vec<Narrowed<'a>> {
    let mut results = Vec::new();
    for (at, size) in SIZES.enumerate() {
        let ranks: Vec<Ranks> = (data.vectors.par_iter())
            .map(|vector| match vector.session {
                Some(index) => Ranks::of(&session::as_weights(&data.sessions[index].narrowed[at])),
                None => Ranks::of(&vector.weights),
            })
            .collect();
        for comparison in pairs.comparisons.iter().filter(|c| data.groups[c.groups[0]].recorded) {
            let defined: Vec<_> = (comparison.pairs.par_iter())
                .filter_map(|pair| {
                    let [a, b] = pair.vectors;
                    Some((ranks[a].correlation(&ranks[b])?, pair.weight))
                })
                .collect();
            let mean = |only_significant: bool| {
                let kept = defined.iter().filter(|(c, _)| !only_significant || c.is_significant());
                let (sum, total, n) = kept.fold((0.0, 0.0, 0), |(sum, total, n), (c, weight)| {
                    (sum + weight * c.rho, total + weight, n + 1)
                });
                (stats::ratio(sum, total), n)
            };
            let (all, significant) = (mean(false), mean(true));
            let undefined = comparison.pairs.len() - defined.len();
            results.push(Narrowed { comparison, size, all, significant, undefined });
        }
    }
    results
}
