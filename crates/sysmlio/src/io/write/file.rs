//! Replaces a file in one step.
//!
//! Invariant: at every moment the path holds either the whole old file or the whole new one.

use std::fs::{self, File};
use std::path::Path;

use crate::Error;

/// Lets `write` fill a temporary file, syncs that and renames it to `path`. On any failure the old
/// file stays whole.
///
/// A symbolic link is followed and permissions are kept. A device or a pipe is written directly.
pub fn save_atomically(
    path: &Path,
    write: impl FnOnce(&mut File) -> Result<(), Error>,
) -> Result<(), Error> {
    replace(path, write).map_err(|error| error.in_input(path.display()))
}

fn replace(path: &Path, write: impl FnOnce(&mut File) -> Result<(), Error>) -> Result<(), Error> {
    let existing = fs::metadata(path).ok();
    if existing
        .as_ref()
        .is_some_and(|metadata| !metadata.is_file())
    {
        return write(&mut File::options().write(true).open(path)?);
    }
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = target
        .parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    // The file is created here and not by `tempfile`, which would let only its owner read it.
    let mut temporary = tempfile::Builder::new()
        .prefix(".sysmlio-")
        .suffix(".tmp")
        .make_in(folder, |candidate| File::create_new(candidate))?;
    if let Some(metadata) = existing {
        temporary
            .as_file()
            .set_permissions(metadata.permissions())?;
    }
    write(temporary.as_file_mut())?;
    temporary.as_file().sync_all()?;
    temporary
        .persist(&target)
        .map_err(|failure| failure.error)?;
    // The file is in place, so a failure from here on is not an error. Not every system can sync a
    // folder.
    File::open(folder).and_then(|handle| handle.sync_all()).ok();
    Ok(())
}
