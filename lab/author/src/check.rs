//! `unblur-lab check`.

use anyhow::Result;
use std::path::PathBuf;
use unblur_grade::{Options, Program, test_patches};
use unblur_study::{Goal, Study};

/// Find what would spoil a study, and test that each bug fails its tests and each fix passes
#[derive(Default, clap::Args)]
#[command(after_help = "Example:\n  unblur-lab check my-study")]
pub struct Args {
    /// The study's folder [default: the current folder if it has a study.toml, else the bundled study]
    pub dir: Option<PathBuf>,
    #[command(flatten)]
    pub options: Options,
}

pub fn run(args: Args) -> Result<()> {
    let dir = args.dir.or_else(|| PathBuf::from("study.toml").exists().then(|| ".".into()));
    let study = Study::load(dir.as_deref())?;
    let tasks = || study.tasks.iter().chain(&study.practice);
    let programs: Vec<Program> = tasks().filter_map(Program::new).collect();
    test_patches(&programs, &[], &args.options)?;
    for task in &study.tasks {
        let note = match task.goal {
            Goal::Repair { tests: None, .. } => "without `tests`, its patches cannot be graded",
            Goal::Repair { fix: None, .. } => {
                "without `fix`, nothing shows that its tests can be passed"
            }
            _ => continue,
        };
        println!("note: {}: {note}", task.file.display());
    }
    println!(
        "No problems in {}. Tasks: {}. Bugs that fail their tests: {}. Fixes that pass them: {}.",
        dir.map_or("the bundled study".into(), |dir| dir.display().to_string()),
        tasks().count(),
        programs.len(),
        programs.iter().filter(|program| program.fix.is_some()).count()
    );
    Ok(())
}
