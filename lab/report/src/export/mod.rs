//! `unblur-lab export`: tidy CSV files, each with the columns that the codebook lists.

mod attention;
mod events;
mod records;

use crate::sheet::{self, Column};
use crate::source::Source;
use anyhow::Result;
use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use unblur_analysis::input::Input;
use unblur_files::output::write_whole;

const INTRODUCTION: &str = include_str!("codebook.md");

/// Write participants, attempts, token attention, events and answers as tidy CSV, with a codebook
#[derive(clap::Args)]
#[command(after_help = "Example:\n  unblur-lab export records.jsonl --out data")]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// The folder for the CSV files and codebook.md
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(args: Args) -> Result<()> {
    let study = args.source.study()?;
    // Events are written as they are read, since they would not fit in memory.
    let data = write_whole(&args.out.join(events::FILE), |out| {
        sheet::write_header(out, &events::columns())?;
        let take = |rows: Result<Vec<u8>>| Ok(out.write_all(&rows?)?);
        args.source.dataset(Input::read_with(&args.source.files, 0, events::rows, take)?, &study)
    })?;
    let mut export = Export { folder: &args.out, codebook: INTRODUCTION.into() };
    if data.is_simulated() || data.participants.iter().any(|participant| participant.simulated) {
        export.codebook +=
            "\n**This export holds simulated data**, marked in the `simulated` columns.\n";
    }
    records::participants(&mut export, &data)?;
    records::attempts(&mut export, &data)?;
    records::answers(&mut export, &data)?;
    attention::tokens(&mut export, &data)?;
    attention::attention(&mut export, &data)?;
    export.describe(events::FILE, events::ABOUT, &events::columns())?;
    records::recruitment(&mut export, &data)?;
    write_whole(&args.out.join("codebook.md"), |out| {
        Ok(out.write_all(export.codebook.as_bytes())?)
    })?;
    eprintln!(
        "Wrote the CSV files and codebook.md to {}. Keep {} private.",
        args.out.display(),
        records::RECRUITMENT
    );
    Ok(())
}

struct Export<'a> {
    folder: &'a Path,
    codebook: String,
}

impl Export<'_> {
    fn describe<T>(&mut self, file: &str, about: &str, columns: &[Column<T>]) -> Result<()> {
        write!(self.codebook, "\n## {file}\n\n{about}\n\n| Column | Meaning |\n|---|---|\n")?;
        for (name, meaning, _) in columns {
            writeln!(self.codebook, "| `{name}` | {meaning} |")?;
        }
        Ok(())
    }

    fn sheet<T>(
        &mut self,
        file: &str,
        about: &str,
        columns: &[Column<T>],
        rows: impl IntoIterator<Item = T>,
    ) -> Result<()> {
        self.describe(file, about, columns)?;
        write_whole(&self.folder.join(file), |out| {
            sheet::write_header(out, columns)?;
            sheet::write_rows(out, columns, rows)
        })
    }
}
