//! RQ3 and section 4: the share of attention on the buggy line, or in the area of interest.

use crate::bootstrap::{Bootstrap, Summary};
use crate::dataset::{Attention, Dataset, Scope};
use crate::grouped;
use crate::stats::{self, Correlation, Ranks};

/// A measure of one vector, and what it would be for a subject without preferences.
#[derive(Clone, Copy, Debug)]
pub struct Measured<'a> {
    pub vector: &'a Attention,
    pub value: Option<f64>,
    /// With the same weight on every token.
    pub uniform: Option<f64>,
    /// With uniformly placed windows. `None` for spans.
    pub windows: Option<f64>,
}

impl<'a> Measured<'a> {
    /// The share of the weight within `scope` that falls on the tokens for which `is_in` holds.
    pub fn share(
        data: &Dataset,
        vector: &'a Attention,
        scope: Scope,
        is_in: impl Fn(usize) -> bool,
    ) -> Self {
        let share = |weight: &dyn Fn(usize) -> f64| {
            let tokens = (0..vector.weights.len()).filter(|&token| vector.is_in(scope, token));
            let part = tokens.clone().filter(|&token| is_in(token)).map(weight);
            stats::ratio(part.fold(0.0, |sum, weight| sum + weight), tokens.map(weight).sum())
        };
        let windows = data.uniform_windows(vector);
        Measured {
            vector,
            value: share(&|token| vector.weights[token]),
            uniform: share(&|_| 1.0),
            windows: windows.and_then(|windows| share(&|token| windows[token])),
        }
    }
}

/// The means of the two baselines, over the vectors whose own value is defined.
#[derive(Clone, Copy, Debug)]
pub struct Baselines {
    pub uniform: Option<f64>,
    pub windows: Option<f64>,
}

impl Baselines {
    pub fn of<'a>(measured: impl IntoIterator<Item = &'a Measured<'a>>) -> Self {
        let defined: Vec<_> = measured.into_iter().filter(|m| m.value.is_some()).collect();
        Baselines {
            uniform: stats::mean(defined.iter().filter_map(|m| m.uniform)),
            windows: stats::mean(defined.iter().filter_map(|m| m.windows)),
        }
    }
}

/// One measure of one group.
pub struct GroupMeasure<'a> {
    pub group: usize,
    pub scope: Scope,
    /// By task.
    pub measured: Vec<Measured<'a>>,
    pub summary: Summary,
}

impl<'a> GroupMeasure<'a> {
    /// For each group and scope in which `measure` applies to some vector.
    pub fn each(
        data: &'a Dataset,
        bootstrap: &Bootstrap,
        measure: impl Fn(&'a Attention, Scope) -> Option<Measured<'a>>,
    ) -> Vec<Self> {
        let mut results = Vec::new();
        for group in 0..data.groups.len() {
            for &scope in data.scopes(group) {
                let measured: Vec<_> =
                    data.of_group(group).filter_map(|v| measure(v, scope)).collect();
                if !measured.is_empty() {
                    let summary =
                        bootstrap.summarise(measured.iter().map(|m| m.vector.observe(m.value)));
                    results.push(GroupMeasure { group, scope, measured, summary });
                }
            }
        }
        results
    }

    pub fn on(&self, task: usize) -> &[Measured<'a>] {
        let before = |task| self.measured.partition_point(|m| m.vector.task < task);
        &self.measured[before(task)..before(task + 1)]
    }
}

/// Each token's share, averaged over the vectors that have any weight, and how many those are.
pub fn mean_per_token(vectors: &[Attention]) -> (Option<Vec<f64>>, usize) {
    let scaled: Vec<_> =
        vectors.iter().filter_map(|vector| stats::scaled(&vector.weights)).collect();
    let mean = |token: usize| stats::mean(scaled.iter().map(|shares| shares[token]));
    (scaled.first().and_then(|first| (0..first.len()).map(mean).collect()), scaled.len())
}

pub fn on_target<'a>(data: &Dataset, vector: &'a Attention, scope: Scope) -> Option<Measured<'a>> {
    let target = data.tasks[vector.task].target.as_ref()?;
    Some(Measured::share(data, vector, scope, |token| target[token]))
}

pub fn on_buggy_line<'a>(data: &'a Dataset, bootstrap: &Bootstrap) -> Vec<GroupMeasure<'a>> {
    GroupMeasure::each(data, bootstrap, |vector, scope| {
        on_target(data, vector, scope).filter(|_| data.tasks[vector.task].is_repair())
    })
}

pub fn in_area<'a>(data: &'a Dataset, bootstrap: &Bootstrap) -> Vec<GroupMeasure<'a>> {
    GroupMeasure::each(data, bootstrap, |vector, scope| {
        on_target(data, vector, scope).filter(|_| !data.tasks[vector.task].is_repair())
    })
}

/// How the share on the context goes with the length of the code, in tokens.
pub struct LengthEffect {
    pub n: usize,
    pub observed: Option<Correlation>,
    /// The same correlation for each baseline's shares.
    pub uniform: Option<f64>,
    pub windows: Option<f64>,
}

impl LengthEffect {
    pub fn per_attempt(shares: &GroupMeasure) -> Self {
        let defined = shares.measured.iter().filter(|m| m.value.is_some());
        LengthEffect::over(shares.scope, defined.map(|measured| vec![measured]).collect())
    }

    pub fn per_task(shares: &GroupMeasure) -> Self {
        let defined = shares.measured.iter().filter(|m| m.value.is_some());
        LengthEffect::over(
            shares.scope,
            grouped(defined, |m| m.vector.task).into_values().collect(),
        )
    }

    /// Each point is the mean of its vectors.
    fn over(scope: Scope, points: Vec<Vec<&Measured>>) -> Self {
        let ranks = |value: &dyn Fn(&Measured) -> Option<f64>| {
            let means =
                points.iter().map(|point| stats::mean(point.iter().filter_map(|m| value(m))));
            // Equal shares must tie, though their means over unequal numbers of attempts differ in
            // the last digit.
            let rounded = means.map(|mean| Some((mean? * 1e12).round()));
            Some(Ranks::of(&rounded.collect::<Option<Vec<f64>>>()?))
        };
        let length = ranks(&|m| {
            Some((0..m.vector.weights.len()).filter(|&t| m.vector.is_in(scope, t)).count() as f64)
        });
        let with_length = |share: fn(&Measured) -> Option<f64>| {
            ranks(&|measured| Some(1.0 - share(measured)?))?.correlation(length.as_ref()?)
        };
        LengthEffect {
            n: points.len(),
            observed: with_length(|m| m.value),
            uniform: with_length(|m| m.uniform).map(|correlation| correlation.rho),
            windows: with_length(|m| m.windows).map(|correlation| correlation.rho),
        }
    }
}
