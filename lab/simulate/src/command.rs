//! `unblur-lab simulate`.

use crate::{Behaviour, participant};
use anyhow::{Result, anyhow, ensure};
use rayon::prelude::*;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use unblur_files::{jsonl, output};
use unblur_shared::entry::Entry;
use unblur_study::Study;

/// Participants are made on all cores, this many at a time, which bounds the memory.
const BATCH: usize = 16;

/// Write the records of seeded, simulated participants, to pilot an analysis or load a server
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  unblur-lab simulate --participants 27 --seed 1 --out pilot.jsonl"
)]
pub struct Args {
    /// How many participants take the whole study
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    participants: u32,
    /// The same seed gives the same file; another gives other participants
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// The JSON Lines file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The study's folder [default: the bundled study]
    #[arg(long, value_name = "DIR")]
    study: Option<PathBuf>,
    /// The mean length of an attempt
    #[arg(long, default_value_t = Behaviour::default().minutes, value_parser = within(0.01..=600.0))]
    minutes: f64,
    /// The mean share of attention on the buggy line or in the area of interest
    #[arg(long, default_value_t = Behaviour::default().share, value_parser = within(0.0..=1.0))]
    share: f64,
}

fn within(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| anyhow!("expected a number from {} to {}", range.start(), range.end()))
    }
}

pub fn run(args: Args) -> Result<()> {
    let study = Study::load(args.study.as_deref())?;
    let behaviour = Behaviour { minutes: args.minutes, share: args.share, ..Behaviour::default() };
    ensure!(
        !holds_real_data(&args.out),
        "{} exists and is not simulated data; choose another --out",
        args.out.display()
    );
    let lines = |index: usize| {
        let mut lines = Vec::new();
        for record in participant(&study, args.seed, index, &behaviour).records {
            jsonl::write_line(&mut lines, &record)?;
        }
        Ok(lines)
    };
    let count = args.participants as usize;
    output::write_whole(&args.out, |out| {
        for first in (0..count).step_by(BATCH) {
            let batch = (first..count.min(first + BATCH)).into_par_iter().map(lines);
            for lines in batch.collect::<Result<Vec<_>>>()? {
                out.write_all(&lines)?;
            }
        }
        Ok(())
    })?;
    eprintln!("Wrote the records of {count} simulated participants to {}", args.out.display());
    Ok(())
}

/// A slip of `--out` must not replace a study's only copy of its records.
fn holds_real_data(file: &PathBuf) -> bool {
    let is_simulated = |entry| matches!(entry, Entry::Record(record) if record.simulated());
    let check = |simulated, _| if simulated { Ok(()) } else { Err(anyhow!("real data")) };
    file.is_file() && jsonl::read(std::slice::from_ref(file), is_simulated, check).is_err()
}
