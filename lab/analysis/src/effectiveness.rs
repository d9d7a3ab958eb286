//! RQ1: how many bugs each group fixes, and how many of its patches are plausible or correct.

use crate::dataset::{self, Dataset};
use crate::session::Session;
use crate::{grouped, task};
use anyhow::{Result, bail, ensure};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use unblur_files::grades::{Correct, Grade, TestResult};
use unblur_shared::entry::Patch;
use unblur_shared::record::Outcome;

/// A model's ratios are given for its patches up to each of these ranks.
pub const TOPS: [u32; 2] = [5, 100];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Patches of a model; attempts of people, those that gave up included.
    pub total: usize,
    pub plausible: usize,
    pub correct: usize,
    /// Plausible, and awaiting a verdict.
    pub unreviewed: usize,
    /// Fixes that people handed in and that the grades lack.
    pub ungraded: usize,
}

impl Tally {
    fn add(&mut self, grade: &Grade) {
        self.total += 1;
        self.plausible += usize::from(grade.result == TestResult::Plausible);
        self.correct += usize::from(grade.correct == Correct::Yes);
        self.unreviewed += usize::from(grade.correct == Correct::Unreviewed);
    }

    pub fn plausible_at_most(&self) -> usize {
        self.plausible + self.ungraded
    }

    pub fn correct_at_most(&self) -> usize {
        self.correct + self.unreviewed + self.ungraded
    }
}

/// People, or a model's patches up to a rank.
#[derive(Clone, Debug, Default)]
pub struct Approach {
    pub name: String,
    pub simulated: bool,
    pub top: Option<u32>,
    /// By the task's label.
    pub tasks: BTreeMap<String, Tally>,
}

impl Approach {
    pub fn sum(&self, count: impl Fn(&Tally) -> usize) -> usize {
        self.tasks.values().map(count).sum()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Effectiveness {
    pub approaches: Vec<Approach>,
    /// Rows about people's attempts that the records lack, which count nowhere.
    pub without_record: usize,
    /// Models' patches in the files that have no row.
    pub without_grade: usize,
}

pub fn of(data: &Dataset, grades: &[Grade]) -> Result<Effectiveness> {
    let participants: HashSet<&String> = data.participants.iter().map(|p| &p.id).collect();
    let (of_people, of_models): (Vec<&Grade>, Vec<&Grade>) = (grades.iter())
        .partition(|grade| grade.record.is_some() || participants.contains(&grade.subject));
    let by_attempt = by_attempt(data, &of_people)?;
    let known: HashSet<&String> = data.sessions.iter().map(|s| &s.record.id).collect();
    let unknown = |grade: &&&Grade| grade.record.as_ref().is_some_and(|id| !known.contains(id));
    let labels = Labels::new(data, &of_models);
    let mut approaches: Vec<Approach> = people(data, &by_attempt).into_iter().collect();
    approaches.extend(models(&of_models, &labels)?);
    Ok(Effectiveness {
        approaches,
        without_record: of_people.iter().filter(unknown).count(),
        without_grade: count_ungraded(data, &of_models)?,
    })
}

/// Counts the models' patches that have no row. A row for another patch in that place is an error.
fn count_ungraded(data: &Dataset, rows: &[&Grade]) -> Result<usize> {
    let by_place = grouped(rows, |row| (&row.task, &row.subject, row.rank));
    let mut ungraded = 0;
    for Patch { task, subject, rank, patch, source_hash, .. } in &data.patches {
        let Some(rows) = by_place.get(&(task, subject, *rank)) else {
            ungraded += 1;
            continue;
        };
        let is_its = |row: &&&Grade| {
            let same_version =
                source_hash.as_ref().zip(row.source_hash.as_ref()).is_none_or(|(a, b)| a == b);
            same_version
                && (row.patch == *patch
                    || row.key() == Grade { patch: patch.clone(), ..(**row).clone() }.key())
        };
        ensure!(
            rows.iter().any(is_its),
            "the grades hold another patch than the files do at rank {rank} of {subject} on {task}; grade again"
        );
    }
    Ok(ungraded)
}

/// Each attempt's row: the one with its id, else one without an id for its participant and task.
fn by_attempt<'a>(data: &'a Dataset, rows: &[&'a Grade]) -> Result<HashMap<&'a str, &'a Grade>> {
    let by_id: HashMap<&String, &Session> =
        data.sessions.iter().map(|s| (&s.record.id, s)).collect();
    let by_name = grouped(&data.sessions, |s| (&s.record.participant, &data.tasks[s.task].task.id));
    let mut grades = HashMap::new();
    for &row in rows {
        let Grade { subject, task, .. } = row;
        let session = match (&row.record, by_name.get(&(subject, task)).map(Vec::as_slice)) {
            (Some(id), _) => by_id.get(id).copied(),
            (None, Some([only])) => Some(*only),
            (None, _) => bail!(
                "the grade of {subject} on {task} fits no attempt or several; fill in its `record`"
            ),
        };
        let Some(session) = session else { continue };
        let (id, version) = (session.record.id.as_str(), &data.tasks[session.task]);
        ensure!(
            *task == version.task.id && row.source_hash.iter().all(|h| *h == version.source_hash),
            "the grade of attempt {id} is for another task or another version of it; grade again"
        );
        let first = *grades.entry(id).or_insert(row);
        ensure!(
            (first.result, first.correct) == (row.result, row.correct),
            "attempt {id} has two grades that differ; keep one"
        );
    }
    Ok(grades)
}

fn people(data: &Dataset, grades: &HashMap<&str, &Grade>) -> Option<Approach> {
    let mut tasks = BTreeMap::<String, Tally>::new();
    for (vector, session) in data.attempts().filter(|(v, _)| data.tasks[v.task].is_repair()) {
        let tally = tasks.entry(data.tasks[vector.task].label.clone()).or_default();
        match (session.record.outcome, grades.get(session.record.id.as_str())) {
            (Outcome::FixDone, Some(grade)) => tally.add(grade),
            (outcome, _) => {
                tally.total += 1;
                tally.ungraded += usize::from(outcome == Outcome::FixDone);
            }
        }
    }
    let group = data.groups.first().filter(|_| !tasks.is_empty())?;
    Some(Approach { name: group.name.clone(), simulated: group.simulated, top: None, tasks })
}

fn models(rows: &[&Grade], labels: &Labels) -> Result<Vec<Approach>> {
    // A model that proposed nothing for a bug has not fixed it.
    let untried = rows.iter().map(|row| Ok((labels.of(row)?, Tally::default())));
    let untried: BTreeMap<String, Tally> = untried.collect::<Result<_>>()?;
    let mut approaches = Vec::new();
    for ((subject, simulated), rows) in grouped(rows, |row| (&row.subject, row.simulated)) {
        let name = dataset::marked(subject, simulated);
        let mut tops = TOPS.map(|top| Approach {
            name: name.clone(),
            simulated,
            top: Some(top),
            tasks: untried.clone(),
        });
        let mut seen = HashMap::new();
        for row in rows {
            let (label, rank) = (labels.of(row)?, row.rank);
            ensure!(rank > 0, "{subject} has rank 0 on {label}; ranks count from 1");
            if let Some(earlier) = seen.insert((label.clone(), rank), row) {
                ensure!(
                    earlier.key() == row.key(),
                    "{subject} has two patches at rank {rank} on {label}; give each run its own subject"
                );
                continue;
            }
            for approach in tops.iter_mut().filter(|approach| approach.top >= Some(rank)) {
                approach.tasks.entry(label.clone()).or_default().add(row);
            }
        }
        approaches.extend(tops);
    }
    Ok(approaches)
}

/// Names the version that a model's patch was graded against, which no record need have.
struct Labels<'a> {
    data: &'a Dataset,
    hashes: HashMap<&'a str, BTreeSet<&'a str>>,
}

impl<'a> Labels<'a> {
    fn new(data: &'a Dataset, rows: &[&'a Grade]) -> Self {
        let mut hashes = HashMap::<&str, BTreeSet<&str>>::new();
        let graded = rows.iter().filter_map(|row| Some((&row.task, row.source_hash.as_ref()?)));
        for (id, hash) in data.tasks.iter().map(|v| (&v.task.id, &v.source_hash)).chain(graded) {
            hashes.entry(id).or_default().insert(hash);
        }
        Labels { data, hashes }
    }

    fn of(&self, Grade { task: id, subject, source_hash, .. }: &Grade) -> Result<String> {
        if self.hashes.get(id.as_str()).is_none_or(|hashes| hashes.len() == 1) {
            return Ok(id.clone());
        }
        let Some(hash) = source_hash else {
            bail!("{id} has several versions, so the grades of {subject} need a `source_hash`")
        };
        let known = self.data.tasks.iter().find(|v| (&v.task.id, &v.source_hash) == (id, hash));
        Ok(known.map_or_else(|| task::label_with_hash(id, hash), |version| version.label.clone()))
    }
}
