//! Every pair of subjects on a task, and how far the two agree.

use crate::bootstrap::Observation;
use crate::dataset::{Attention, Dataset, Scope};
use crate::stats::{self, Correlation, Distribution, Ranks};
use crate::{generator, grouped};
use rayon::prelude::*;
use std::collections::BTreeSet;

/// A task has all its pairs for two groups up to the number that this many attempts make.
pub const MOST_ATTEMPTS: usize = 500;
pub const MOST_PAIRS: usize = MOST_ATTEMPTS * (MOST_ATTEMPTS - 1) / 2;

#[derive(Clone, Copy, Debug)]
pub struct Likeness {
    pub correlation: Option<Correlation>,
    pub jsd: Option<f64>,
}

#[derive(Clone, Debug)]
pub struct Pair {
    /// Indices of [`Dataset::vectors`], the lower first.
    pub vectors: [usize; 2],
    /// How many pairs this one stands for: 1 unless it is part of a sample.
    pub weight: f64,
    pub all: Likeness,
    /// Over the tokens that both received, unless that was all of them.
    pub shown: Option<Box<Likeness>>,
    /// Spearman's rho with the uniform-window vector held fixed.
    pub partial: Option<f64>,
}

impl Pair {
    pub fn sides<'a>(&self, data: &'a Dataset) -> [&'a Attention; 2] {
        self.vectors.map(|vector| &data.vectors[vector])
    }

    pub fn over(&self, scope: Scope) -> &Likeness {
        self.shown.as_deref().filter(|_| scope == Scope::Shown).unwrap_or(&self.all)
    }

    pub fn observe(&self, data: &Dataset, value: Option<f64>) -> Observation {
        let [a, b] = self.sides(data);
        // A subject who is drawn twice gives this pair twice; two such subjects give it four times.
        let subjects = [Some(a.subject), Some(b.subject)];
        Observation { task: a.task, subjects, value, weight: self.weight }
    }
}

/// The pairs between two groups, or within one.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub groups: [usize; 2],
    /// By task.
    pub pairs: Vec<Pair>,
}

pub struct Pairs {
    pub comparisons: Vec<Comparison>,
    /// For each vector, Spearman's rho with its task's uniform-window vector.
    pub with_windows: Vec<Option<f64>>,
}

/// What a vector brings to each of its pairs.
struct Prepared {
    ranks: Ranks,
    distribution: Option<Distribution>,
}

impl Prepared {
    fn of(weights: &[f64]) -> Self {
        Prepared { ranks: Ranks::of(weights), distribution: Distribution::of(weights) }
    }

    fn likeness(&self, other: &Prepared) -> Likeness {
        let both = self.distribution.as_ref().zip(other.distribution.as_ref());
        Likeness {
            correlation: self.ranks.correlation(&other.ranks),
            jsd: both.map(|(a, b)| a.divergence(b)),
        }
    }
}

impl Pairs {
    pub fn new(data: &Dataset) -> Pairs {
        let prepared: Vec<_> = data.vectors.par_iter().map(|v| Prepared::of(&v.weights)).collect();
        let windows: Vec<_> =
            data.tasks.iter().map(|task| Ranks::of(&task.uniform_windows(task.window))).collect();
        let with_windows: Vec<_> = data
            .vectors
            .iter()
            .zip(&prepared)
            .map(|(v, p)| p.ranks.rho(&windows[v.task]))
            .collect();

        let measure = |&(vectors, weight): &([usize; 2], f64)| {
            let [a, b] = vectors;
            let all = prepared[a].likeness(&prepared[b]);
            // Uniform windows that reveal every token alike explain nothing.
            let [a_with, b_with] = vectors.map(|vector| with_windows[vector].unwrap_or(0.0));
            let partial = all.correlation.and_then(|c| stats::partial(c.rho, a_with, b_with));
            let shown = over_shown(&data.vectors[a], &data.vectors[b]);
            Pair { vectors, weight, all, shown, partial }
        };
        let groups_of = |(pair, _): &([usize; 2], f64)| pair.map(|v| data.vectors[v].group);
        let comparisons = grouped(choose(data), groups_of).into_iter().map(|(groups, chosen)| {
            Comparison { groups, pairs: chosen.par_iter().map(measure).collect() }
        });
        Pairs { comparisons: comparisons.collect(), with_windows }
    }

    pub fn all(&self) -> impl Iterator<Item = &Pair> {
        self.comparisons.iter().flat_map(|comparison| &comparison.pairs)
    }
}

fn over_shown(a: &Attention, b: &Attention) -> Option<Box<Likeness>> {
    a.shown.as_ref().or(b.shown.as_ref())?;
    let common =
        (0..a.weights.len()).filter(|&t| a.is_in(Scope::Shown, t) && b.is_in(Scope::Shown, t));
    let (a, b): (Vec<f64>, Vec<f64>) = common.map(|t| (a.weights[t], b.weights[t])).unzip();
    Some(Box::new(Prepared::of(&a).likeness(&Prepared::of(&b))))
}

/// The pairs to measure, each with its weight.
fn choose(data: &Dataset) -> Vec<([usize; 2], f64)> {
    let indices: Vec<usize> = (0..data.vectors.len()).collect();
    let mut chosen = Vec::new();
    for on_task in indices.chunk_by(|&a, &b| data.vectors[a].task == data.vectors[b].task) {
        let groups: Vec<&[usize]> =
            on_task.chunk_by(|&a, &b| data.vectors[a].group == data.vectors[b].group).collect();
        for (at, first) in groups.iter().enumerate() {
            for second in &groups[at..] {
                let (pairs, weight) = between(data, first, second);
                let of_two =
                    |[a, b]: &[usize; 2]| data.vectors[*a].subject != data.vectors[*b].subject;
                chosen.extend(pairs.into_iter().filter(of_two).map(|pair| (pair, weight)));
            }
        }
    }
    chosen
}

fn between(data: &Dataset, first: &[usize], second: &[usize]) -> (Vec<[usize; 2]>, f64) {
    let count = match first == second {
        true => first.len() * (first.len() - 1) / 2,
        false => first.len() * second.len(),
    };
    if count <= MOST_PAIRS {
        let all = first.iter().flat_map(|&a| second.iter().map(move |&b| [a, b]));
        return (all.filter(|[a, b]| a < b).collect(), 1.0);
    }
    let task = &data.tasks[data.vectors[first[0]].task].label;
    let mut rng = generator(data.seed, &format!("pairs on {task}"));
    let mut sample = BTreeSet::new();
    while sample.len() < MOST_PAIRS {
        let [a, b] = [first, second].map(|side| side[rng.u32(..side.len() as u32) as usize]);
        if a < b {
            sample.insert([a, b]);
        }
    }
    (sample.into_iter().collect(), count as f64 / MOST_PAIRS as f64)
}
