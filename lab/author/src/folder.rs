//! Writes a new study's folder.

use anyhow::{Context, Result, ensure};
use std::path::Path;

/// Files by their paths in the study, with their text.
pub type Files = Vec<(String, String)>;

/// Embeds files of this repository, each at its path under `$root`.
macro_rules! embedded {
    ($root:literal: $($path:literal),*) => {
        vec![$(($path.to_string(), include_str!(concat!("../", $root, "/", $path)).to_string())),*]
    };
}
pub(crate) use embedded;

/// Refuses a folder that holds anything but hidden files, so that no work is overwritten.
pub fn create(dir: &Path, files: &Files) -> Result<()> {
    let mut entries = dir.read_dir().into_iter().flatten().flatten();
    let is_empty = entries.all(|entry| entry.file_name().to_string_lossy().starts_with('.'));
    ensure!(is_empty, "{} is not empty; name a new folder", dir.display());
    for (name, text) in files {
        let path = dir.join(name);
        let written = std::fs::create_dir_all(path.with_file_name(""))
            .and_then(|()| std::fs::write(&path, text));
        written.with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

pub fn next_steps(dir: &Path) -> String {
    format!("Check it:  unblur-lab check {0}\nServe it:  unblur --study {0}", dir.display())
}
