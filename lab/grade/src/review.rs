//! Decides `correct`, and carries a reviewer's work from one grading to the next.

use anyhow::{Context, Result};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use unblur_files::grades::{self, Correct, Grade, PatchKey, TestResult};
use unblur_files::output;

/// The `detail` of a patch whose `yes` is ours. It is decided anew each time, as a fix can change.
const SAME_AS_FIX: &str = "same tokens as the fix";

/// The rows of earlier gradings that hold a reviewer's verdict or notes.
pub struct Review {
    out: PathBuf,
    rows: Vec<Grade>,
}

impl Review {
    pub fn read(out: &Path) -> Result<Review> {
        let mut rows = Vec::new();
        for file in [&set_aside_file(out), out] {
            if file.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
                let remedy = "--out would replace a file that cannot be read as grades; mend it, or choose another";
                rows.extend(grades::read(file).context(remedy)?);
            }
        }
        rows.retain(|row| has_verdict(row) || !row.notes.is_empty());
        Ok(Review { out: out.into(), rows })
    }

    /// Writes `rows` with the earlier verdicts and notes. Those that fit no row go into a second
    /// file for a later grading, whose path is returned.
    pub fn write(
        self,
        rows: &mut [Grade],
        is_fix: impl Fn(&PatchKey) -> bool,
    ) -> Result<Option<PathBuf>> {
        let hashes: HashMap<_, _> =
            rows.iter().map(|row| (row.task.clone(), row.source_hash.clone())).collect();
        let mut earlier = self.rows;
        // A reviewer may have deleted that column.
        for row in earlier.iter_mut().filter(|row| row.source_hash.is_none()) {
            row.source_hash = hashes.get(&row.task).cloned().flatten();
        }
        let verdicts = earlier.iter().filter(|row| has_verdict(row));
        let verdicts: HashMap<_, _> = verdicts.map(|row| (row.key(), row.correct)).collect();
        let noted = earlier.iter().filter(|row| !row.notes.is_empty());
        let notes: HashMap<_, _> = noted.map(|row| (identity(row), &row.notes)).collect();

        let (mut judged, mut noted) = (HashSet::new(), HashSet::new());
        for row in rows.iter_mut() {
            if !notes.is_empty()
                && let Some((identity, notes)) = notes.get_key_value(&identity(row))
            {
                row.notes = notes.to_vec();
                noted.insert(identity);
            }
            if row.result == TestResult::Plausible {
                let key = row.key();
                row.correct = match verdicts.get(&key) {
                    Some(verdict) => *verdict,
                    None if is_fix(&key) => {
                        row.detail = SAME_AS_FIX.into();
                        Correct::Yes
                    }
                    None => Correct::Unreviewed,
                };
                judged.insert(key);
            }
        }

        let aside = set_aside(
            &earlier,
            |row| !judged.contains(&row.key()),
            |row| !noted.contains(&identity(row)),
        );

        // In this order, a failure in between loses nothing.
        let aside_file = set_aside_file(&self.out);
        let write =
            |file: &Path, rows: &[Grade]| output::write_whole(file, |out| grades::write(out, rows));
        if !aside.is_empty() {
            write(&aside_file, &earlier)?;
        }
        write(&self.out, rows)?;
        if !aside.is_empty() {
            return write(&aside_file, &aside).map(|()| Some(aside_file));
        }
        if aside_file.exists() {
            std::fs::remove_file(&aside_file)?;
        }
        Ok(None)
    }
}

/// The rows that keep each verdict and note that found no place, once and in its latest form.
fn set_aside(
    earlier: &[Grade],
    unjudged: impl Fn(&Grade) -> bool,
    unnoted: impl Fn(&Grade) -> bool,
) -> Vec<Grade> {
    let (mut aside, mut seen, mut verdicts) = (Vec::new(), HashSet::new(), HashMap::new());
    for row in earlier.iter().rev() {
        let mut kept = Grade { record: None, ..row.clone() };
        if has_verdict(row) {
            kept.correct = *verdicts.entry(row.key()).or_insert(row.correct);
        }
        let loses_notes = !row.notes.is_empty() && unnoted(row);
        if !loses_notes {
            // A verdict is about a patch, and needs no trace of who wrote it.
            kept = Grade { subject: String::new(), rank: 1, notes: Vec::new(), ..kept };
        }
        if (loses_notes || has_verdict(row) && unjudged(row)) && seen.insert(identity(&kept)) {
            aside.push(kept);
        }
    }
    aside.reverse();
    aside
}

fn has_verdict(row: &Grade) -> bool {
    let is_ours = row.correct == Correct::Yes && row.detail == SAME_AS_FIX;
    row.result == TestResult::Plausible && row.correct != Correct::Unreviewed && !is_ours
}

fn identity(row: &Grade) -> (PatchKey, String, u32) {
    (row.key(), row.subject.clone(), row.rank)
}

fn set_aside_file(out: &Path) -> PathBuf {
    out.with_extension("set-aside.csv")
}
