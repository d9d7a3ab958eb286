//! `unblur-lab import`.

use crate::{folder, quixbugs};
use anyhow::Result;
use std::path::PathBuf;

const EXAMPLE: &str = "Example:
  git clone https://github.com/jkoppel/QuixBugs
  unblur-lab import quixbugs QuixBugs --out quixbugs-study";

/// Turn a benchmark of bugs into a study
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    #[command(subcommand)]
    pub benchmark: Benchmark,
}

#[derive(clap::Subcommand)]
pub enum Benchmark {
    /// The paper's 16 bugs, from your checkout of jkoppel/QuixBugs
    #[command(after_help = EXAMPLE)]
    Quixbugs {
        /// The folder that holds java_programs
        checkout: PathBuf,
        /// The folder to make
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// Take every program whose fix replaces one line
        #[arg(long)]
        all: bool,
    },
}

pub fn run(args: Args) -> Result<()> {
    let Benchmark::Quixbugs { checkout, out, all } = args.benchmark;
    let study = quixbugs::import(&checkout, all)?;
    folder::create(&out, &study.files)?;
    println!("Wrote a study with {} tasks to {}.", study.tasks, out.display());
    if !study.left_out.is_empty() {
        println!(
            "Left out, as their fixes do not replace one line: {}.",
            study.left_out.join(", ")
        );
    }
    println!("{}", folder::next_steps(&out));
    Ok(())
}
