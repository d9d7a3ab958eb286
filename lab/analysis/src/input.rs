//! Reads files of records, spans and patches in one pass.

use crate::session::Session;
use anyhow::{Result, ensure};
use std::collections::{BTreeMap, HashMap, HashSet, btree_map};
use std::path::PathBuf;
use unblur_files::jsonl::{self, Place};
use unblur_shared::entry::{Entry, Patch};
use unblur_shared::hash;
use unblur_shared::record::{Attempt, Form, Record, Task};
use unblur_shared::spans::Spans;

/// What the files hold, each thing once.
#[derive(Default)]
pub struct Input {
    pub seed: u64,
    /// The tasks of the sessions.
    pub tasks: Vec<Task>,
    pub sessions: Vec<Session>,
    pub forms: Vec<Form>,
    /// By group, subject and task.
    pub spans: Vec<Spans>,
    /// The models' patches.
    pub patches: HashSet<Patch>,
    /// Where the first real record stands, and the first simulated one.
    pub first_real: Option<String>,
    pub first_simulated: Option<String>,
}

enum Digest<T> {
    Attempt(Box<(Session, Task)>, T),
    Form(Box<Form>),
    Spans(Box<Spans>),
    Patch(Patch),
}

impl Input {
    pub fn read(files: &[PathBuf], seed: u64) -> Result<Input> {
        Input::read_with(files, seed, |_| (), |()| Ok(()))
    }

    /// Also shows each whole attempt to `look`, on any core, and hands the results to `take` in the
    /// order of the files.
    pub fn read_with<T: Send>(
        files: &[PathBuf],
        seed: u64,
        look: impl Fn(&Attempt) -> T + Sync,
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<Input> {
        let digest = |entry| match entry {
            Entry::Record(Record::Attempt(attempt)) => {
                let seen = look(&attempt);
                Digest::Attempt(Box::new(Session::digest(*attempt, seed)), seen)
            }
            Entry::Record(Record::Form(form)) => Digest::Form(form),
            Entry::Spans(spans) => Digest::Spans(spans),
            Entry::Patch(patch) => Digest::Patch(patch),
        };
        let mut input = Input { seed, ..Input::default() };
        let (mut task_indices, mut all_spans) = (HashMap::new(), SpansRead::default());
        jsonl::read(files, digest, |digest, place| {
            match digest {
                Digest::Attempt(digested, seen) => {
                    let (mut session, task) = *digested;
                    session.task = *task_indices.entry(task).or_insert_with_key(|task| {
                        input.tasks.push(task.clone());
                        input.tasks.len() - 1
                    });
                    input.note_origin(session.record.simulated, place);
                    input.sessions.push(session);
                    take(seen)?;
                }
                Digest::Form(form) => {
                    input.note_origin(form.simulated, place);
                    input.forms.push(*form);
                }
                Digest::Spans(spans) => all_spans.add(*spans, place)?,
                Digest::Patch(patch) => drop(input.patches.insert(patch)),
            }
            Ok(())
        })?;
        input.spans = all_spans.0.into_values().map(|(spans, _)| spans).collect();
        input.sessions.sort_by_cached_key(|Session { record, .. }| {
            (record.participant.clone(), record.run.time.clone(), record.id.clone())
        });
        input.forms.sort_by_cached_key(|form| {
            (form.participant.clone(), form.run.time.clone(), form.id.clone())
        });
        Ok(input)
    }

    pub fn is_empty(&self) -> bool {
        self.sessions.len() + self.forms.len() + self.spans.len() + self.patches.len() == 0
    }

    fn note_origin(&mut self, simulated: bool, place: Place) {
        let first = if simulated { &mut self.first_simulated } else { &mut self.first_real };
        first.get_or_insert_with(|| place.to_string());
    }
}

/// Spans have no id, so they are known by group, simulation, subject, task and source.
#[derive(Default)]
struct SpansRead<'a>(BTreeMap<(String, bool, [String; 3]), (Spans, Place<'a>)>);

impl<'a> SpansRead<'a> {
    fn add(&mut self, spans: Spans, place: Place<'a>) -> Result<()> {
        let version = hash::version_of(&spans.task.source);
        let whose = [spans.subject.clone(), spans.task.id.clone(), version];
        match self.0.entry((spans.group.clone(), spans.simulated, whose)) {
            btree_map::Entry::Vacant(entry) => drop(entry.insert((spans, place))),
            btree_map::Entry::Occupied(entry) => {
                let (first, first_place) = entry.get();
                ensure!(
                    (&first.spans, &first.shown, &first.task)
                        == (&spans.spans, &spans.shown, &spans.task),
                    "{place}: the spans of {} on {} differ from those at {first_place}; keep one, \
                     or give each its own `group` or `subject`",
                    spans.subject,
                    spans.task.id
                );
            }
        }
        Ok(())
    }
}
