//! A repair task as a model may know it, and the lines that are written about it.

use anyhow::{Context, Result, ensure};
use std::ops::Range;
use unblur_shared::entry::{Entry, Patch};
use unblur_shared::hash::version_of;
use unblur_shared::spans::{Spans, SpansTask};
use unblur_shared::study::PublicTask;
use unblur_study::Study;

/// Made from the study's public part, so no fix or test can reach a prompt.
#[derive(Clone, Debug)]
pub struct RepairTask {
    pub task: SpansTask,
    /// The buggy line, in bytes of the source.
    pub line: Range<usize>,
    /// The same without the white space around it.
    pub code: Range<usize>,
}

impl RepairTask {
    /// `None` for a question task.
    pub fn new(task: &PublicTask) -> Option<Self> {
        let mut lines = task.source.split('\n');
        let start = lines.by_ref().take(task.buggy_line?.index()).map(|line| line.len() + 1).sum();
        let text = lines.next()?;
        let code = start + text.len() - text.trim_start().len();
        Some(RepairTask {
            line: start..start + text.len(),
            code: code..code + text.trim().len(),
            task: SpansTask {
                id: task.id.clone(),
                language: task.language,
                source: task.source.clone(),
                buggy_line: task.buggy_line,
            },
        })
    }

    /// The tasks with these ids, in this order; with no ids, all of the study's repair tasks.
    pub fn select(study: &Study, ids: &[String]) -> Result<Vec<Self>> {
        let all: Vec<Self> = study.public.tasks.iter().filter_map(Self::new).collect();
        if ids.is_empty() {
            ensure!(!all.is_empty(), "the study has no repair task");
            return Ok(all);
        }
        let find = |(index, id): (usize, &String)| {
            ensure!(!ids[..index].contains(id), "the task {id} is named twice");
            study.task(id).and_then(|task| Self::new(&task.public)).with_context(|| {
                let known: Vec<&str> = all.iter().map(|task| task.task.id.as_str()).collect();
                format!("the study has no repair task {id}, only {}", known.join(", "))
            })
        };
        ids.iter().enumerate().map(find).collect()
    }

    pub fn buggy_code(&self) -> &str {
        &self.task.source[self.code.clone()]
    }

    /// An attention vector with no weights yet.
    pub fn spans(&self, subject: &str) -> Spans {
        Spans {
            task: self.task.clone(),
            group: subject.into(),
            subject: subject.into(),
            ..Spans::default()
        }
    }

    /// A `patch` line for each of `lines`, best first.
    pub fn patches(&self, subject: &str, lines: Vec<String>) -> Vec<Entry> {
        let source_hash = Some(version_of(&self.task.source));
        let entry = |(patch, rank)| {
            let (task, source_hash) = (self.task.id.clone(), source_hash.clone());
            let subject = subject.into();
            Entry::Patch(Patch {
                task,
                subject,
                rank,
                patch,
                source_hash,
                buggy_line: self.task.buggy_line,
                ..Patch::default()
            })
        };
        lines.into_iter().zip(1..).map(entry).collect()
    }
}
