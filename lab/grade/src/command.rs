//! `unblur-lab grade`.

use crate::pool::{Options, test_patches};
use crate::program::Program;
use crate::review::Review;
use crate::submissions::{self, Matching};
use anyhow::Result;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use unblur_files::grades::{Correct, Grade, TestResult};
use unblur_shared::lexer::Language;
use unblur_study::Study;

/// Compile and test each patch, and write a CSV with a row for each
#[derive(Clone, Debug, Default, clap::Args)]
#[command(after_help = "Example:
  unblur-lab grade records.jsonl model.jsonl --study my-study --out grades.csv

Then set `correct` to yes or no where it is `unreviewed`. Grading again keeps those verdicts.")]
pub struct Args {
    /// Records and patch files, as JSON Lines
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The CSV to write; verdicts and notes that are already in it are kept
    #[arg(long, value_name = "FILE.csv")]
    pub out: PathBuf,
    /// The study that the patches were made for [default: the bundled one]
    #[arg(long, value_name = "DIR")]
    pub study: Option<PathBuf>,
    /// Leave out patches whose task the study lacks or has in another version
    #[arg(long)]
    pub skip_unmatched: bool,
    #[command(flatten)]
    pub options: Options,
}

pub fn run(args: Args) -> Result<()> {
    let study = Study::load(args.study.as_deref())?;
    let matching =
        Matching { explicit_study: args.study.is_some(), skip_unmatched: args.skip_unmatched };
    let submissions = submissions::read(&args.files, &study, &matching)?;
    let mut rows = submissions.rows;
    // Read now to fail before the long part, and again later for verdicts that were saved meanwhile.
    Review::read(&args.out)?;

    let used: HashSet<&String> = rows.iter().map(|row| &row.task).collect();
    let tasks = study.tasks.iter().chain(&study.practice);
    let programs: Vec<Program> =
        tasks.filter(|task| used.contains(&task.public.id)).filter_map(Program::new).collect();
    let index: HashMap<&String, usize> =
        programs.iter().map(|program| &program.task.public.id).zip(0..).collect();
    let patches: Vec<_> = rows.iter().map(|row| (index[&row.task], row.patch.as_str())).collect();
    let results = test_patches(&programs, &patches, &args.options)?;
    for (row, tested) in rows.iter_mut().zip(results) {
        (row.result, row.detail) = (tested.result, tested.detail);
    }

    let words = |fix| Language::Java.code_words(fix);
    let fixes: Vec<_> = programs.iter().map(|program| program.fix.map(words)).collect();
    let set_aside = Review::read(&args.out)?
        .write(&mut rows, |(task, _, words)| fixes[index[task]].as_ref() == Some(words))?;

    eprintln!("{}: {}", args.out.display(), summary(&rows));
    for (reason, count) in submissions.left_out {
        eprintln!("note: {count} left out, as {reason}");
    }
    if let Some(file) = set_aside {
        eprintln!(
            "note: verdicts and notes that fit none of these rows are kept in {}",
            file.display()
        );
    }
    Ok(())
}

fn summary(rows: &[Grade]) -> String {
    let counts = TestResult::ALL.map(|result| {
        format!("{} {}", rows.iter().filter(|row| row.result == result).count(), result.name())
    });
    let with = |correct| rows.iter().filter(move |row| row.correct == correct);
    let to_review: HashSet<_> = with(Correct::Unreviewed).map(Grade::key).collect();
    format!(
        "{} graded: {}\nOf the plausible ones, {} correct and {} unreviewed ({} distinct).",
        rows.len(),
        counts.join(", "),
        with(Correct::Yes).count(),
        with(Correct::Unreviewed).count(),
        to_review.len()
    )
}
