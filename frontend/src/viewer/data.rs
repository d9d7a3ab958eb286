//! The records without their events, and the spans, grouped by task and by participant.

use std::collections::{BTreeMap, HashMap, HashSet};
use unblur_shared::api::Summary;
use unblur_shared::quality::{self, Flag, Quality};
use unblur_shared::record::{Attempt, Record, Task};
use unblur_shared::spans::Spans;
use web_sys::Blob;

pub struct Item {
    pub record: Record,
    quality: Quality,
    /// The whole record's line in a file, or `None` if the server has it.
    pub line: Option<Blob>,
}

/// One version of a task. Different sources are never pooled, nor simulated data with real.
pub struct Version {
    pub task: Task,
    pub simulated: bool,
    hash: String,
    /// Places in [`Data::items`].
    attempts: Vec<usize>,
}

#[derive(Default)]
pub struct Data {
    items: Vec<Item>,
    by_id: HashMap<String, usize>,
    by_participant: BTreeMap<String, Vec<usize>>,
    /// By a key that sorts by the task's id.
    pub versions: BTreeMap<String, Version>,
    helped: HashSet<String>,
    spans: Vec<Spans>,
}

impl Item {
    pub fn new(summary: Summary, line: Option<Blob>) -> Item {
        let quality = match &summary {
            Summary::Attempt { quality, .. } => quality.clone(),
            Summary::Form { .. } => Quality::default(),
        };
        Item { record: summary.into(), quality, line }
    }

    pub fn attempt(&self) -> Option<&Attempt> {
        match &self.record {
            Record::Attempt(attempt) => Some(attempt),
            Record::Form(_) => None,
        }
    }
}

pub fn version_key(task: &Task, simulated: bool) -> String {
    format!("{} {} {simulated}", task.id, task.source_hash())
}

impl Data {
    /// The same record counts once.
    pub fn add(&mut self, item: Item) -> Result<(), String> {
        let (id, place) = (item.record.id(), self.items.len());
        if let Some(known) = self.item(id) {
            return if known.record == item.record {
                Ok(())
            } else {
                Err(format!("two different records have the id {id}"))
            };
        }
        self.by_id.insert(id.into(), place);
        self.by_participant.entry(item.record.participant().into()).or_default().push(place);
        match &item.record {
            Record::Form(form) => {
                self.helped.extend(quality::helped_attempt(form).map(String::from))
            }
            Record::Attempt(attempt) if attempt.practice => {}
            Record::Attempt(attempt) => {
                self.version(&attempt.task, attempt.simulated).attempts.push(place)
            }
        }
        self.items.push(item);
        Ok(())
    }

    pub fn add_spans(&mut self, spans: Spans) {
        if !self.versions.values().any(|version| version.has(&spans)) {
            self.version(&spans.task.tokenized(), spans.simulated);
        }
        if !self.spans.contains(&spans) {
            self.spans.push(spans);
        }
    }

    /// Forgets what came from the server.
    pub fn keep_files(&mut self) {
        let Data { items, spans, .. } = std::mem::take(self);
        items.into_iter().filter(|item| item.line.is_some()).for_each(|item| drop(self.add(item)));
        spans.into_iter().for_each(|spans| self.add_spans(spans));
    }

    fn version(&mut self, task: &Task, simulated: bool) -> &mut Version {
        let new = || Version {
            task: task.clone(),
            simulated,
            hash: task.source_hash(),
            attempts: Vec::new(),
        };
        let version = self.versions.entry(version_key(task, simulated)).or_insert_with(new);
        // A record's own tokens and buggy line go before those that were made for spans.
        if version.attempts.is_empty() {
            version.task = task.clone();
        }
        version
    }

    pub fn version_or_first(&self, key: &str) -> Option<(&String, &Version)> {
        self.versions.get_key_value(key).or(self.versions.first_key_value())
    }

    pub fn item(&self, id: &str) -> Option<&Item> {
        self.by_id.get(id).map(|place| &self.items[*place])
    }

    /// Every attempt, practice too, in the order of arrival.
    pub fn all_attempts(&self) -> impl Iterator<Item = &Attempt> {
        self.items.iter().filter_map(Item::attempt)
    }

    pub fn attempts<'a>(&'a self, version: &'a Version) -> impl Iterator<Item = &'a Attempt> {
        version.attempts.iter().filter_map(|place| self.items[*place].attempt())
    }

    /// The spans on a version, by group.
    pub fn groups<'a>(&'a self, version: &'a Version) -> BTreeMap<String, Vec<&'a Spans>> {
        let mut groups: BTreeMap<String, Vec<&Spans>> = BTreeMap::new();
        for spans in self.spans.iter().filter(|spans| version.has(spans)) {
            groups
                .entry(crate::words::marked(&spans.group, spans.simulated))
                .or_default()
                .push(spans);
        }
        groups
    }

    /// Each participant's records, in the order of arrival.
    pub fn participants(&self) -> impl Iterator<Item = Vec<&Item>> {
        self.by_participant
            .values()
            .map(|places| places.iter().map(|place| &self.items[*place]).collect())
    }

    pub fn flags(&self, attempt: &Attempt) -> Vec<Flag> {
        self.item(&attempt.id)
            .map_or(Vec::new(), |item| item.quality.flags(self.helped.contains(&attempt.id)))
    }

    /// The task's id, with what tells this version from others.
    pub fn name(&self, version: &Version) -> String {
        let Version { task, hash, simulated, .. } = version;
        let rivals =
            self.versions.values().any(|other| other.task.id == task.id && other.hash != *hash);
        crate::words::marked(
            &if rivals { format!("{} ({hash})", task.id) } else { task.id.clone() },
            *simulated,
        )
    }
}

impl Version {
    fn has(&self, spans: &Spans) -> bool {
        self.task.id == spans.task.id && self.task.source == spans.task.source
    }
}
