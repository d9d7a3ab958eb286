//! Reads a study folder and says what is wrong with it. `docs/study-format.md` describes the files.

mod exit;
mod folder;
pub mod markdown;
mod problem;
mod questions;
mod settings;
mod task;

pub use exit::ExitPage;
pub use problem::{Problem, Problems};
pub use task::{Goal, SourceFile, StudyTask};

use folder::Folder;
use std::path::Path;
use unblur_shared::study::PublicStudy;

/// A whole study, secrets included.
#[derive(Clone, Debug)]
pub struct Study {
    /// What a browser may know. Its `server` is `None` until someone serves it.
    pub public: PublicStudy,
    /// In the order of their ids, like `public.tasks`.
    pub tasks: Vec<StudyTask>,
    pub practice: Option<StudyTask>,
    pub completion: ExitPage,
    pub refusal: ExitPage,
}

/// Reads any file as a study's files are read.
pub fn read_text(path: &Path) -> Result<String, Problem> {
    Folder::Disk(Path::new("")).read(path).map(|file| file.text)
}

impl Study {
    /// Reads the study in `dir`, or the bundled one.
    pub fn load(dir: Option<&Path>) -> Result<Study, Problems> {
        settings::read(&dir.map_or(Folder::Bundled, Folder::Disk))
    }

    /// Finds a task by id, the practice task too.
    pub fn task(&self, id: &str) -> Option<&StudyTask> {
        self.tasks.iter().chain(&self.practice).find(|task| task.public.id == id)
    }

    /// The content of `study.json`. See [`PublicStudy::server`].
    pub fn public_json(&self, server: Option<&str>) -> String {
        let public = PublicStudy { server: server.map(String::from), ..self.public.clone() };
        serde_json::to_string(&public).expect("a study has only strings, numbers and lists")
    }
}
