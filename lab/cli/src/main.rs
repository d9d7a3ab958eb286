//! The `unblur-lab` command line. Each command's arguments and work live with its crate.

use clap::{Parser, Subcommand};
use std::process::ExitCode;

/// Makes, grades and analyses Unblur studies.
#[derive(Parser)]
#[command(name = "unblur-lab", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Simulate(unblur_simulate::command::Args),
}

fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Simulate(args) => unblur_simulate::command::run(args),
    }
}

fn main() -> ExitCode {
    match run(Cli::parse().command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
