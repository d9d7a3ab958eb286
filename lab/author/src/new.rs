//! `unblur-lab new`.

use crate::folder::{self, embedded};
use anyhow::Result;
use std::path::PathBuf;

/// Write a small working study to start from
#[derive(clap::Args)]
#[command(after_help = "Example:\n  unblur-lab new my-study")]
pub struct Args {
    /// The folder to make
    pub dir: PathBuf,
}

pub fn run(Args { dir }: Args) -> Result<()> {
    let files = embedded!("template": "study.toml", "sum-to/task.toml", "sum-to/SumTo.java", "sum-to/SumToTest.java");
    folder::create(&dir, &files)?;
    println!("Wrote a study with one task to {}.\n{}", dir.display(), folder::next_steps(&dir));
    Ok(())
}
