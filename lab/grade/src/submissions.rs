//! Reads the patches in records and patch files, and matches each with its task.

use anyhow::{Result, bail};
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use unblur_files::grades::Grade;
use unblur_files::jsonl;
use unblur_shared::entry::Entry;
use unblur_shared::hash;
use unblur_shared::record::{Outcome, Record};
use unblur_shared::units::LineNumber;
use unblur_study::{Goal, Study};

#[derive(Default)]
pub struct Submissions {
    /// In the order of the input, each still without its result.
    pub rows: Vec<Grade>,
    /// How many patches were left out, by the reason.
    pub left_out: BTreeMap<String, usize>,
}

pub struct Matching {
    /// Whether the user named the study, and so vouches for patches that carry no hash.
    pub explicit_study: bool,
    pub skip_unmatched: bool,
}

pub fn read(files: &[PathBuf], study: &Study, matching: &Matching) -> Result<Submissions> {
    let tasks = study.tasks.iter().chain(&study.practice);
    let tasks: HashMap<_, _> = tasks
        .map(|task| (&task.public.id, (task, hash::version_of(&task.public.source))))
        .collect();
    let mut submissions = Submissions::default();
    jsonl::read(files, submission, |submission, place| {
        let Some((mut row, buggy_line)) = submission else { return Ok(()) };
        let id = &row.task;
        if row.source_hash.is_none() && !matching.explicit_study {
            bail!(
                "{place}: this patch has no `source_hash`; name the study that it was made for with --study"
            );
        }
        let (reason, is_unmatched) = match tasks.get(id) {
            None => (format!("the study has no task `{id}`"), true),
            Some((task, hash))
                if row.source_hash.as_ref().is_some_and(|theirs| theirs != hash)
                    || buggy_line.is_some_and(|line| Some(line) != task.public.buggy_line) =>
            {
                (format!("the study has another version of `{id}`"), true)
            }
            Some((task, hash)) if matches!(task.goal, Goal::Repair { tests: Some(_), .. }) => {
                row.source_hash = Some(hash.clone());
                submissions.rows.push(row);
                return Ok(());
            }
            Some(_) => (format!("`{id}` has no tests"), false),
        };
        if is_unmatched && !matching.skip_unmatched {
            bail!(
                "{place}: {reason}; name the study that this patch was made for with --study, or \
                 leave such patches out with --skip-unmatched"
            );
        }
        *submissions.left_out.entry(reason).or_default() += 1;
        Ok(())
    })?;
    Ok(submissions)
}

/// The entry's patch, and the line that it replaces if the entry says so.
fn submission(entry: Entry) -> Option<(Grade, Option<LineNumber>)> {
    match entry {
        Entry::Patch(patch) => {
            let row = Grade {
                task: patch.task,
                subject: patch.subject,
                rank: patch.rank,
                patch: patch.patch,
                source_hash: patch.source_hash,
                simulated: patch.simulated,
                ..Grade::default()
            };
            Some((row, patch.buggy_line))
        }
        Entry::Record(Record::Attempt(attempt))
            if attempt.outcome == Outcome::FixDone && !attempt.practice =>
        {
            let row = Grade {
                source_hash: Some(attempt.task.source_hash()),
                task: attempt.task.id,
                subject: attempt.participant,
                rank: 1,
                patch: attempt.patch?,
                record: Some(attempt.id),
                simulated: attempt.simulated,
                ..Grade::default()
            };
            Some((row, attempt.task.buggy_line))
        }
        _ => None,
    }
}
