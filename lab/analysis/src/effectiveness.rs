//! RQ1: how many bugs each group fixes, and how many of its patches are plausible or correct.

use crate::dataset::{self, Dataset};
use crate::session::Session;
use crate::{grouped, task};
use anyhow::{Result, bail, ensure};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use unblur_files::grades::{Correct, Grade, TestResult};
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
    let graded: HashSet<_> = of_models.iter().map(|g| (&g.task, &g.subject, g.rank)).collect();
    let ungraded = data.patches.iter().filter(|(t, s, rank)| !graded.contains(&(t, s, *rank)));
    let known: HashSet<&String> = data.sessions.iter().map(|s| &s.record.id).collect();
    let unknown = |grade: &&&Grade| grade.record.as_ref().is_some_and(|id| !known.contains(id));
    let labels = Labels::new(data, &of_models);
    let mut approaches: Vec<Approach> = people(data, &by_attempt).into_iter().collect();
    approaches.extend(models(&of_models, &labels)?);
    Ok(Effectiveness {
        approaches,
        without_record: of_people.iter().filter(unknown).count(),
        without_grade: ungraded.count(),
    })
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
    let mut approaches = Vec::new();
    for ((subject, simulated), rows) in grouped(rows, |row| (&row.subject, row.simulated)) {
        let name = dataset::marked(subject, simulated);
        let mut tops = TOPS.map(|top| Approach {
            name: name.clone(),
            simulated,
            top: Some(top),
            tasks: BTreeMap::new(),
        });
        let mut seen = HashSet::new();
        for row in rows {
            let label = labels.of(row)?;
            if seen.insert((label.clone(), row.rank, &row.patch)) {
                for approach in &mut tops {
                    let tally = approach.tasks.entry(label.clone()).or_default();
                    if approach.top >= Some(row.rank) {
                        tally.add(row);
                    }
                }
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
