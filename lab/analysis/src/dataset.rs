//! Arranges what was read into tasks, groups, subjects and attention vectors.

use crate::bootstrap::Observation;
use crate::input::Input;
use crate::participants::{self, Participant};
use crate::selection::Selection;
use crate::session::{self, Session};
use crate::task::{self, Version};
use crate::{grouped, stats};
use anyhow::Result;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use unblur_shared::entry::Patch;
use unblur_shared::record::{Form, Task};
use unblur_shared::spans::{Spans, SpansTask};
use unblur_study::Study;

/// The group of everyone whose attempts Unblur recorded.
pub const PEOPLE: &str = "people";

pub struct Dataset {
    pub seed: u64,
    /// In the order of their labels.
    pub tasks: Vec<Version>,
    /// The recorded people first.
    pub groups: Vec<Group>,
    /// Participants' ids and the subjects of spans, group after group.
    pub subjects: Vec<String>,
    /// Those that enter the results, by task and then by subject.
    pub vectors: Vec<Attention>,
    pub participants: Vec<Participant>,
    /// Every attempt, included or not, by participant and then by time.
    pub sessions: Vec<Session>,
    pub forms: Vec<Form>,
    /// The task, subject and rank of each model's patch.
    pub patches: HashSet<Patch>,
}

/// Subjects whose results are pooled: people, or one model.
#[derive(Clone, Debug)]
pub struct Group {
    /// Says so when the group is simulated.
    pub name: String,
    pub simulated: bool,
    /// Its attention comes from attempts, through a window, and not from spans.
    pub recorded: bool,
    pub subjects: Range<usize>,
}

impl Group {
    /// A lone source of spans is taken for a model, and any other group for a sample of people.
    pub fn is_model(&self) -> bool {
        !self.recorded && self.subjects.len() == 1
    }
}

/// One subject's attention on one task.
#[derive(Clone, Debug, Default)]
pub struct Attention {
    pub task: usize,
    pub group: usize,
    pub subject: usize,
    /// One per token, in milliseconds for an attempt.
    pub weights: Vec<f64>,
    /// The tokens that the subject received, unless that was all of them.
    pub shown: Option<Vec<bool>>,
    /// The share of the spans' weight that fell on no token.
    pub off_tokens: Option<f64>,
    /// An index of [`Dataset::sessions`]; `None` for spans.
    pub session: Option<usize>,
}

/// Which tokens a measure runs over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    All,
    Shown,
}

impl Attention {
    pub fn observe(&self, value: Option<f64>) -> Observation {
        Observation { task: self.task, subjects: [Some(self.subject), None], value, weight: 1.0 }
    }

    pub fn is_in(&self, scope: Scope, token: usize) -> bool {
        scope == Scope::All || self.shown.as_ref().is_none_or(|shown| shown[token])
    }

    /// The share of the tokens that the subject received.
    pub fn coverage(&self) -> Option<f64> {
        stats::mean((0..self.weights.len()).map(|token| self.is_in(Scope::Shown, token).into()))
    }
}

pub fn marked(name: &str, simulated: bool) -> String {
    if simulated { format!("{name} (simulated)") } else { name.into() }
}

impl Dataset {
    pub fn new(mut input: Input, study: &Study, selection: &Selection) -> Result<Dataset> {
        let left_out = selection.apply(&mut input)?;
        let participants = participants::list(&input, &left_out);
        let Input { seed, tasks, mut sessions, forms, spans, patches, .. } = input;
        let tasks = versions(tasks, &mut sessions, &spans, study);
        let (groups, subjects, vectors) = (Vec::new(), Vec::new(), Vec::new());
        let mut data = Dataset {
            seed,
            tasks,
            groups,
            subjects,
            vectors,
            participants,
            sessions,
            forms,
            patches,
        };
        data.add_people();
        for spans in spans.chunk_by(|a, b| (&a.group, a.simulated) == (&b.group, b.simulated)) {
            data.add_spans(spans);
        }
        data.vectors.sort_by_key(|vector| (vector.task, vector.subject));
        Ok(data)
    }

    pub fn is_simulated(&self) -> bool {
        let simulated = |participant: &Participant| participant.simulated && !participant.left_out;
        self.participants.iter().any(simulated) || self.groups.iter().any(|group| group.simulated)
    }

    pub fn of_group(&self, group: usize) -> impl Iterator<Item = &Attention> + Clone {
        self.vectors.iter().filter(move |vector| vector.group == group)
    }

    /// Each task's vectors, for the tasks that have any.
    pub fn by_task(&self) -> impl Iterator<Item = &[Attention]> {
        self.vectors.chunk_by(|a, b| a.task == b.task)
    }

    /// Each included attempt's vector and session.
    pub fn attempts(&self) -> impl Iterator<Item = (&Attention, &Session)> + Clone {
        self.vectors.iter().filter_map(|vector| Some((vector, &self.sessions[vector.session?])))
    }

    /// Whether a question task was answered rightly. `None` where the study has no answer.
    pub fn is_right(&self, session: &Session) -> Option<bool> {
        self.tasks[session.task].score(session.record.answer.as_deref().unwrap_or_default())
    }

    /// All tokens and, if the group was ever shown only a part, the shown ones.
    pub fn scopes(&self, group: usize) -> &'static [Scope] {
        match self.of_group(group).any(|vector| vector.shown.is_some()) {
            true => &[Scope::All, Scope::Shown],
            false => &[Scope::All],
        }
    }

    /// What uniformly placed windows would give in this attempt. No window is applied to spans.
    pub fn uniform_windows(&self, vector: &Attention) -> Option<Vec<f64>> {
        let window = self.sessions[vector.session?].record.reveal.window;
        Some(self.tasks[vector.task].uniform_windows(window))
    }

    fn add_people(&mut self) {
        let mut simulated = false;
        for (index, session) in self.sessions.iter().enumerate().filter(|(_, s)| s.is_included()) {
            if self.subjects.last() != Some(&session.record.participant) {
                self.subjects.push(session.record.participant.clone());
            }
            simulated |= session.record.simulated;
            self.vectors.push(Attention {
                task: session.task,
                subject: self.subjects.len() - 1,
                weights: session::as_weights(&session.record.visible_ms),
                session: Some(index),
                ..Attention::default()
            });
        }
        if !self.subjects.is_empty() {
            let (name, subjects) = (marked(PEOPLE, simulated), 0..self.subjects.len());
            self.groups.push(Group { name, simulated, recorded: true, subjects });
        }
    }

    fn add_spans(&mut self, group: &[Spans]) {
        let first_subject = self.subjects.len();
        for of_subject in group.chunk_by(|a, b| a.subject == b.subject) {
            for spans in of_subject {
                let versions = self.tasks.iter().enumerate();
                for (task, version) in versions.filter(|(_, v)| fits(&spans.task, &v.task)) {
                    let split = spans.weights(&version.task.tokens);
                    let total = split.off_tokens + split.weights.iter().sum::<f64>();
                    let shown = spans.shown_tokens(&version.task.tokens);
                    self.vectors.push(Attention {
                        task,
                        group: self.groups.len(),
                        subject: self.subjects.len(),
                        weights: split.weights,
                        shown: shown.contains(&false).then_some(shown),
                        off_tokens: stats::ratio(split.off_tokens, total),
                        session: None,
                    });
                }
            }
            self.subjects.push(of_subject[0].subject.clone());
        }
        let simulated = group[0].simulated;
        let mut name = marked(&group[0].group, simulated);
        while self.groups.iter().any(|other| other.name == name) {
            name += " (spans)";
        }
        let subjects = first_subject..self.subjects.len();
        self.groups.push(Group { name, simulated, recorded: false, subjects });
    }
}

fn fits(spans: &SpansTask, task: &Task) -> bool {
    (&spans.id, &spans.source) == (&task.id, &task.source)
        && spans.buggy_line.is_none_or(|line| task.buggy_line == Some(line))
}

/// The records' tasks and those that only spans have, sorted. Points the sessions at them.
fn versions(
    mut tasks: Vec<Task>,
    sessions: &mut [Session],
    spans: &[Spans],
    study: &Study,
) -> Vec<Version> {
    // Spans that name their buggy line go first, so that those that do not can join them.
    let mut of_spans: Vec<&SpansTask> = spans.iter().map(|spans| &spans.task).collect();
    of_spans.sort_by_key(|task| task.buggy_line.is_none());
    for wanted in of_spans {
        if !tasks.iter().any(|task| fits(wanted, task)) {
            let known = task::in_study(study, &wanted.id, &wanted.source);
            let buggy_line = wanted.buggy_line.or(known.and_then(|task| task.public.buggy_line));
            tasks.push(Task { buggy_line, ..wanted.tokenized() });
        }
    }
    let mut tasks: Vec<(usize, Task)> = tasks.into_iter().enumerate().collect();
    tasks.sort_by_cached_key(|(_, task)| {
        let tokens: Vec<_> = task.tokens.iter().map(|t| (t.start, t.end, t.family)).collect();
        (task.id.clone(), task.source_hash(), task.buggy_line, tokens)
    });
    let moved: HashMap<usize, usize> = tasks.iter().map(|(old, _)| *old).zip(0..).collect();
    sessions.iter_mut().for_each(|session| session.task = moved[&session.task]);

    let on_task = grouped(sessions.iter().filter(|s| s.is_included()), |session| session.task);
    let version = |(index, (_, task)): (usize, (usize, Task))| {
        let windows =
            grouped(on_task.get(&index).into_iter().flatten(), |s| s.record.reveal.window);
        let commonest = windows.into_iter().max_by_key(|(_, sessions)| sessions.len());
        Version::new(task, study, commonest.map_or(study.public.reveal.window, |(w, _)| w))
    };
    let mut versions: Vec<Version> = tasks.into_iter().enumerate().map(version).collect();
    task::label(&mut versions);
    versions
}
