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
enum Command {}

fn run(command: Command) -> anyhow::Result<()> {
    match command {}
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
