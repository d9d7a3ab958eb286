//! Writes a file whole or not at all.

use anyhow::{Context, Result};
use std::io::{BufWriter, Write};
use std::path::Path;

/// Writes beside `path`, and puts the result in its place only when `write` has succeeded and the
/// bytes are on the disk. Only its owner can read the file, as it may hold participants' data.
pub fn write_whole<T>(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let cannot = || format!("cannot write {}", path.display());
    if path.exists() && !path.is_file() {
        // Renaming would replace a device or a pipe, such as /dev/stdout.
        return write(&mut std::fs::File::create(path).with_context(cannot)?);
    }
    let folder = std::path::absolute(path).with_context(cannot)?.with_file_name("");
    std::fs::create_dir_all(&folder).with_context(cannot)?;
    let partial = tempfile::Builder::new().prefix(".partial-").tempfile_in(folder);
    let partial = partial.with_context(cannot)?;
    let mut out = BufWriter::with_capacity(1 << 16, partial.as_file());
    let value = write(&mut out)?;
    out.flush().and_then(|()| partial.as_file().sync_all()).with_context(cannot)?;
    drop(out);
    partial.persist(path).with_context(cannot)?;
    Ok(value)
}
