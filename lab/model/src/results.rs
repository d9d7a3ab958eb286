//! The output file of a run, which is whole after each task and lets a later run go on from there.

use crate::RepairTask;
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use unblur_files::{jsonl, output};
use unblur_shared::entry::Entry;

pub struct Results {
    path: PathBuf,
    /// By task id.
    entries: BTreeMap<String, Vec<Entry>>,
}

impl Results {
    /// Takes up what an earlier run with these settings left at `path`. Refuses any other file,
    /// which would be lost or mixed in.
    pub fn open(path: &Path, subject: &str, settings: &serde_json::Value) -> Result<Self> {
        let mut results = Results { path: path.into(), entries: BTreeMap::new() };
        if !path.exists() {
            // Better to learn now than after the first task that the place cannot be written.
            return results.save().map(|()| results);
        }
        ensure!(path.is_file(), "{} is not a file", path.display());
        let take = |entry: Entry, _: jsonl::Place| {
            let task = match &entry {
                Entry::Spans(spans) if spans.subject == subject => {
                    let same = spans.method.as_ref().is_some_and(|m| m["settings"] == *settings);
                    same.then_some(&spans.task.id)
                }
                Entry::Patch(patch) if patch.subject == subject => {
                    Some(&patch.task).filter(|task| results.entries.contains_key(*task))
                }
                _ => None,
            };
            let task = task.context("it was not written with this model and these options")?;
            results.entries.entry(task.clone()).or_default().push(entry);
            Ok(())
        };
        jsonl::read(&[path.into()], |entry| entry, take).with_context(|| {
            format!("cannot add to {}; delete it or choose another --out", path.display())
        })?;
        Ok(results)
    }

    /// Whether this version of the task is done.
    pub fn has(&self, task: &RepairTask) -> bool {
        let first = self.entries.get(&task.task.id).and_then(|entries| entries.first());
        matches!(first, Some(Entry::Spans(spans)) if spans.task == task.task)
    }

    pub fn add(&mut self, task: &RepairTask, entries: Vec<Entry>) -> Result<()> {
        self.entries.insert(task.task.id.clone(), entries);
        self.save()
    }

    fn save(&self) -> Result<()> {
        write(&self.path, self.entries.values().flatten())
    }
}

pub fn write<'a>(path: &Path, mut entries: impl Iterator<Item = &'a Entry>) -> Result<()> {
    output::write_whole(path, |out| entries.try_for_each(|entry| jsonl::write_line(out, entry)))
}
