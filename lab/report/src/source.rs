//! The arguments that say what to analyse.

use anyhow::{Result, ensure};
use std::path::PathBuf;
use unblur_analysis::dataset::Dataset;
use unblur_analysis::input::Input;
use unblur_analysis::selection::Selection;
use unblur_study::Study;

#[derive(clap::Args)]
pub struct Source {
    /// JSON Lines files of records, spans and patches
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The study's folder, for the answers and areas of question tasks [default: the bundled study]
    #[arg(long, value_name = "DIR")]
    study: Option<PathBuf>,
    /// Also leave out these, separated by commas: ids of participants or attempts (8 characters
    /// are enough), away, pasted, stalled, little-reading, inconsistent, incomplete, simulated
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    exclude: Vec<String>,
    /// Keep the attempts on which a participant admitted outside help
    #[arg(long)]
    keep_outside_help: bool,
}

impl Source {
    pub fn study(&self) -> Result<Study> {
        Ok(Study::load(self.study.as_deref())?)
    }

    pub fn dataset(&self, input: Input, study: &Study) -> Result<Dataset> {
        ensure!(!input.is_empty(), "the files hold no records, spans or patches");
        let selection =
            Selection { exclude: self.exclude.clone(), keep_outside_help: self.keep_outside_help };
        Dataset::new(input, study, &selection)
    }
}
