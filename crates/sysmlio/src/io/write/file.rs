//! Replaces a file in one step.
//!
//! Invariant: at every moment the path holds either the whole old file or the whole new one.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use tempfile::NamedTempFile;

use super::target::{Target, folder_of};
#[cfg(target_os = "linux")]
use super::unnamed;
use crate::Error;

/// Lets `write` fill a temporary file, syncs that and renames it to `path`. On any failure the old
/// file stays whole.
///
/// On Linux the temporary file has no name until it is complete, if the file system allows that.
/// Then a signal that ends the process leaves nothing behind.
///
/// A symbolic link is followed, even if its target does not exist yet, and permissions are kept. A
/// device, a pipe or a descriptor such as `/dev/stdout` is written directly.
pub fn save_atomically(
    path: &Path,
    write: impl FnOnce(&mut File) -> Result<(), Error>,
) -> Result<(), Error> {
    let result = match Target::find(path) {
        Ok(Target::Replaceable(target)) => replace(&target, write),
        Ok(Target::Direct(mut file)) => write(&mut file),
        Err(error) => Err(error.into()),
    };
    result.map_err(|error| error.in_input(path.display()))
}

fn replace(target: &Path, write: impl FnOnce(&mut File) -> Result<(), Error>) -> Result<(), Error> {
    let folder = folder_of(target);
    let fill = |file: &mut File| -> Result<(), Error> {
        if let Ok(existing) = fs::metadata(target) {
            file.set_permissions(existing.permissions())?;
        }
        write(file)?;
        Ok(file.sync_all()?)
    };

    #[cfg(target_os = "linux")]
    if let Some(mut file) = unnamed::create_in(folder) {
        fill(&mut file)?;
        // Linking cannot replace a file, so for that it needs a temporary name for a moment.
        if unnamed::link(&file, target).is_err() {
            let temporary = with_temporary_name(folder, |name| unnamed::link(&file, name))?;
            temporary.persist(target).map_err(io::Error::from)?;
        }
        sync_folder(folder);
        return Ok(());
    }

    // The file is created here and not by `tempfile`, which would let only its owner read it.
    let mut temporary = with_temporary_name(folder, |name| File::create_new(name))?;
    fill(temporary.as_file_mut())?;
    temporary.persist(target).map_err(io::Error::from)?;
    sync_folder(folder);
    Ok(())
}

/// Lets `create` make a file under a free name. That is removed again unless it is persisted.
fn with_temporary_name<T>(
    folder: &Path,
    create: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<NamedTempFile<T>> {
    tempfile::Builder::new()
        .prefix(".sysmlio-")
        .suffix(".tmp")
        .make_in(folder, create)
}

/// The file is in place by now, so a failure is not an error. Not every system can sync a folder.
fn sync_folder(folder: &Path) {
    File::open(folder).and_then(|handle| handle.sync_all()).ok();
}
