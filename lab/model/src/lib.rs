//! The models' side of a study: runs a language model on its repair tasks, or reads what OpenNMT-py
//! printed, and writes `spans` and `patch` lines. `docs/models.md` describes the methods.

mod hub;
pub mod model;
pub mod network;
pub mod opennmt;
pub mod prompt;
pub mod repair;
mod results;
pub mod run;
pub mod search;
mod syntax;
mod task;

pub use task::RepairTask;

use anyhow::Result;

#[derive(clap::Subcommand)]
#[command(after_help = "Example:
  unblur-lab model run --out model.jsonl")]
pub enum Command {
    /// Repair each task with a language model, and record its patches and attention
    Run(run::Args),
    /// Read the patches and attention of a model that ran elsewhere
    #[command(subcommand)]
    Import(Import),
}

#[derive(clap::Subcommand)]
#[command(after_help = "Example:
  unblur-lab model import opennmt --source src.txt --predictions pred.txt \\
    --attention attention.log --out sequencer.jsonl")]
pub enum Import {
    /// Read SequenceR's output, or another OpenNMT-py model's with the same input
    Opennmt(opennmt::Args),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Command::Run(args) => run::run(&args),
            Command::Import(Import::Opennmt(args)) => opennmt::run(&args),
        }
    }
}
