//! Means with intervals that resample participants and tasks.
//!
//! A replicate draws each group's subjects, and the tasks, with replacement. An observation then
//! weighs the product of how often its task and its subjects were drawn. No new pair is formed, so
//! a participant who is drawn twice is never paired with themselves.

use crate::dataset::Dataset;
use crate::{generator, grouped, stats};
use fastrand::Rng;
use rayon::prelude::*;

pub const REPLICATES: usize = 1000;
/// Each end of a 95% interval leaves out this much.
const TAIL: f64 = 0.025;
/// With fewer on a task, its interval would be little more than their range, and far too narrow.
const FEWEST_SUBJECTS: usize = 5;

/// How often something was drawn in each replicate.
type Draws = [f32; REPLICATES];
const ALWAYS_ONCE: Draws = [1.0; REPLICATES];

#[derive(Clone, Copy, Debug)]
pub struct Observation {
    pub task: usize,
    /// Whom it depends on, as indices of [`Dataset::subjects`].
    pub subjects: [Option<usize>; 2],
    pub value: Option<f64>,
    pub weight: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    pub mean: Option<f64>,
    /// 95%. Undefined when resampling cannot move the mean.
    pub interval: Option<(f64, f64)>,
    /// How many observations have a value, and how many have none.
    pub n: usize,
    pub undefined: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub overall: Estimate,
    /// In the order of the tasks. These intervals resample subjects alone.
    pub by_task: Vec<(usize, Estimate)>,
}

impl Summary {
    pub fn on(&self, task: usize) -> Option<Estimate> {
        let at = self.by_task.binary_search_by_key(&task, |(task, _)| *task).ok()?;
        Some(self.by_task[at].1)
    }
}

pub struct Bootstrap {
    seed: u64,
    subjects: Vec<Draws>,
}

impl Bootstrap {
    /// A group of one, such as a model, draws that one every time.
    pub fn new(data: &Dataset) -> Self {
        let groups = data.groups.iter().flat_map(|group| {
            let purpose = format!("subjects of {}", group.name);
            draw(group.subjects.len(), generator(data.seed, &purpose))
        });
        Bootstrap { seed: data.seed, subjects: groups.collect() }
    }

    pub fn summarise(&self, observations: impl IntoIterator<Item = Observation>) -> Summary {
        let by_task: Vec<(usize, Sums)> = grouped(observations, |observation| observation.task)
            .into_par_iter()
            .map(|(task, observations)| (task, self.sums(&observations)))
            .collect();
        let mut overall = Sums::new();
        let defined: Vec<&Sums> = by_task.iter().map(|task| &task.1).filter(|s| s.n > 0).collect();
        for (sums, draws) in defined.iter().zip(draw(defined.len(), generator(self.seed, "tasks")))
        {
            overall.add(sums, &draws);
        }
        overall.undefined = by_task.iter().map(|(_, sums)| sums.undefined).sum();
        let on_task = |sums: &Sums| {
            let estimate = sums.estimate();
            Estimate {
                interval: estimate.interval.filter(|_| sums.subjects.len() >= FEWEST_SUBJECTS),
                ..estimate
            }
        };
        let by_task = by_task.iter().map(|(task, sums)| (*task, on_task(sums))).collect();
        Summary { overall: overall.estimate(), by_task }
    }

    fn sums(&self, observations: &[Observation]) -> Sums {
        let mut sums = Sums::new();
        for &Observation { subjects, value, weight, .. } in observations {
            let Some(value) = value else {
                sums.undefined += 1;
                continue;
            };
            sums.n += 1;
            if sums.subjects.len() < FEWEST_SUBJECTS {
                sums.subjects.extend(subjects.into_iter().flatten());
            }
            sums.value += weight * value;
            sums.weight += weight;
            let [a, b] =
                subjects.map(|subject| subject.map_or(&ALWAYS_ONCE, |s| &self.subjects[s]));
            let replicates = sums.values.iter_mut().zip(&mut sums.weights);
            for ((values, weights), (a, b)) in replicates.zip(a.iter().zip(b)) {
                let weight = weight * f64::from(a * b);
                *values += weight * value;
                *weights += weight;
            }
        }
        sums
    }
}

fn draw(count: usize, mut rng: Rng) -> Vec<Draws> {
    let mut draws = vec![[0.0; REPLICATES]; count];
    for replicate in (0..REPLICATES).flat_map(|replicate| std::iter::repeat_n(replicate, count)) {
        draws[rng.u32(..count as u32) as usize][replicate] += 1.0;
    }
    draws
}

/// Weighted sums of the data itself, and of each replicate.
#[derive(Default)]
struct Sums {
    /// Enough of the subjects to tell whether there are [`FEWEST_SUBJECTS`].
    subjects: std::collections::BTreeSet<usize>,
    n: usize,
    undefined: usize,
    value: f64,
    weight: f64,
    values: Vec<f64>,
    weights: Vec<f64>,
}

impl Sums {
    fn new() -> Self {
        Sums { values: vec![0.0; REPLICATES], weights: vec![0.0; REPLICATES], ..Sums::default() }
    }

    fn add(&mut self, task: &Sums, draws: &Draws) {
        self.n += task.n;
        self.value += task.value;
        self.weight += task.weight;
        for (replicate, &times) in draws.iter().enumerate() {
            self.values[replicate] += f64::from(times) * task.values[replicate];
            self.weights[replicate] += f64::from(times) * task.weights[replicate];
        }
    }

    fn estimate(&self) -> Estimate {
        let replicates = self.values.iter().zip(&self.weights);
        let mut means: Vec<f64> = replicates.filter_map(|(v, w)| stats::ratio(*v, *w)).collect();
        let ends = stats::quantile(&mut means, TAIL).zip(stats::quantile(&mut means, 1.0 - TAIL));
        Estimate {
            mean: stats::ratio(self.value, self.weight),
            interval: ends.filter(|(low, high)| high - low > 1e-9),
            n: self.n,
            undefined: self.undefined,
        }
    }
}
