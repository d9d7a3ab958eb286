//! The report's folder. A file of an earlier report must not pass for part of this one, so the
//! folder lists what was written, and what is no longer written is removed.

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use std::io::{ErrorKind, Write};
use std::path::Path;
use unblur_files::output::write_whole;

const LIST: &str = ".unblur-report";
pub const INDEX: &str = "index.html";

pub type Content<'a> = Box<dyn Fn(&mut dyn Write) -> Result<()> + Sync + 'a>;

/// Refuses to replace a page that is no report.
pub fn check(folder: &Path) -> Result<()> {
    ensure!(
        !folder.join(INDEX).exists() || folder.join(LIST).exists(),
        "{} has an {INDEX} that is not a report of Unblur's; choose another --out",
        folder.display()
    );
    Ok(())
}

/// Writes each file at its path within the folder.
pub fn write(folder: &Path, files: &[(String, Content)]) -> Result<()> {
    let earlier = std::fs::read_to_string(folder.join(LIST)).unwrap_or_default();
    let is_stale = |path: &&str| is_ours(path) && files.iter().all(|(new, _)| new != path);
    for stale in earlier.lines().filter(is_stale).map(|path| folder.join(path)) {
        match std::fs::remove_file(&stale) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            result => result.with_context(|| format!("cannot remove {}", stale.display()))?,
        }
    }
    write_whole(&folder.join(LIST), |out| {
        Ok(files.iter().try_for_each(|(path, _)| writeln!(out, "{path}"))?)
    })?;
    files
        .par_iter()
        .with_max_len(1)
        .try_for_each(|(path, content)| write_whole(&folder.join(path), content))
}

fn is_ours(path: &str) -> bool {
    let name = path.strip_prefix("figures/").or(path.strip_prefix("tables/"));
    name.is_some_and(|name| !name.contains(['/', '\\']))
}
