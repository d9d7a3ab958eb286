//! `unblur-lab report`.

use crate::folder::{self, Content};
use crate::page;
use crate::sections::{self, Block, Findings};
use crate::source::Source;
use anyhow::Result;
use std::path::PathBuf;
use unblur_analysis::bootstrap::Bootstrap;
use unblur_analysis::effectiveness;
use unblur_analysis::input::Input;
use unblur_analysis::pairs::Pairs;
use unblur_files::grades;

/// Turn records, spans and grades into one HTML page, with its figures as SVG and its numbers as CSV
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  unblur-lab report records.jsonl model.jsonl --grades grades.csv --out report"
)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// The folder for index.html, figures/ and tables/
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The file that `grade` wrote, reviewed or not
    #[arg(long, value_name = "FILE.csv")]
    grades: Option<PathBuf>,
    /// Seeds the intervals, the narrowed windows and any sample of pairs
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
}

pub fn run(args: Args) -> Result<()> {
    folder::check(&args.out)?;
    let study = args.source.study()?;
    let grades = args.grades.as_deref().map(grades::read).transpose()?;
    let data = &args.source.dataset(Input::read(&args.source.files, args.seed)?, &study)?;
    let effectiveness = grades.map(|grades| effectiveness::of(data, &grades)).transpose()?;
    let findings =
        Findings { data, bootstrap: Bootstrap::new(data), pairs: Pairs::new(data), effectiveness };
    let sections = sections::all(&findings);
    let simulated = findings.is_simulated();

    let mut files: Vec<(String, Content)> = vec![
        (sections::PAIRS.into(), Box::new(|out| sections::write_pairs(&findings, out))),
        (
            folder::INDEX.into(),
            Box::new(|out| Ok(out.write_all(page::html(&findings, &sections).0.as_bytes())?)),
        ),
    ];
    for block in sections.iter().flat_map(|section| &section.blocks) {
        match block {
            Block::Table(table) if let Some(path) = table.path() => {
                files.push((path, Box::new(|out| table.write_csv(out))))
            }
            Block::Figure(figure) => files.push((
                figure.path(),
                Box::new(|out| Ok(out.write_all(figure.svg(simulated).as_bytes())?)),
            )),
            Block::Warning(warning) => {
                eprintln!("warning: {}", warning.replace(char::is_control, " "))
            }
            _ => {}
        }
    }
    folder::write(&args.out, &files)?;
    eprintln!("{}", page::summary(data));
    eprintln!("Wrote {}", args.out.join(folder::INDEX).display());
    Ok(())
}
