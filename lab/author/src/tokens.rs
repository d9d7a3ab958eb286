//! `unblur-lab tokens`.

use anyhow::Result;
use serde::Serialize;
use std::io::{self, Write};
use std::path::PathBuf;
use unblur_files::jsonl;
use unblur_shared::code::Code;
use unblur_shared::lexer::Language;
use unblur_shared::record::Task;
use unblur_shared::token::Family;

/// Show how a Java file is split into tokens, as JSON Lines; lines and columns count from 1
#[derive(clap::Args)]
#[command(after_help = "Example:\n  unblur-lab tokens my-study/sum-to/SumTo.java")]
pub struct Args {
    pub file: PathBuf,
}

#[derive(Serialize)]
struct Shown {
    text: String,
    line: usize,
    column: usize,
    family: Family,
}

pub fn run(args: Args) -> Result<()> {
    let source = unblur_study::read_text(&args.file)?;
    match write(&source, &mut io::BufWriter::new(io::stdout().lock())) {
        // As in `| head`.
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            Ok(())
        }
        result => result,
    }
}

pub fn write(source: &str, out: &mut dyn Write) -> Result<()> {
    let code = Code::new(&Task::new("", Language::Java, source, None));
    for (row, line) in code.rows().iter().zip(1..) {
        for piece in &row.pieces {
            let (text, column) = (row.text(piece.columns.clone()), piece.columns.start + 1);
            jsonl::write_line(out, &Shown { text, line, column, family: piece.family })?;
        }
    }
    Ok(out.flush()?)
}
