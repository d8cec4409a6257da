//! Finds out what a path leads to, since only a regular file may be replaced.
//!
//! A name such as `/dev/stdout` stands for a descriptor that the caller's shell or program has
//! opened. Even where that leads to a regular file, replacing the file would destroy what others
//! have written to it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

pub(super) enum Target {
    /// A regular file, or the place for a new one. The last part of its path is not a link.
    Replaceable(PathBuf),
    /// A descriptor, a pipe or a device, open for writing.
    Direct(File),
}

impl Target {
    pub fn find(path: &Path) -> io::Result<Self> {
        let mut path = path.to_owned();
        // Links are followed one by one, because the last may dangle, and any may be a descriptor.
        for _ in 0..=MAX_LINKS {
            let metadata = match fs::symlink_metadata(&path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {
                    return Ok(Self::Replaceable(path));
                }
                result => result?,
            };
            #[cfg(unix)]
            if let Some(file) = descriptor::open(&path, &metadata)? {
                return Ok(Self::Direct(file));
            }
            if metadata.is_file() {
                return Ok(Self::Replaceable(path));
            }
            if !metadata.is_symlink() {
                return Ok(Self::Direct(File::options().write(true).open(path)?));
            }
            path = folder_of(&path).join(fs::read_link(&path)?);
        }
        Err(io::Error::other("too many levels of symbolic links"))
    }
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

#[cfg(unix)]
mod descriptor {
    use std::fs::{self, File, Metadata};
    use std::io;
    use std::os::fd::{AsFd, OwnedFd, RawFd};
    use std::path::Path;

    /// Opens `path` for writing if it names a descriptor. `metadata` is that of the name itself.
    pub fn open(path: &Path, metadata: &Metadata) -> io::Result<Option<File>> {
        let name = path.file_name().and_then(|name| name.to_str());
        let Some(number) = name.and_then(|name| name.parse::<RawFd>().ok()) else {
            return Ok(None);
        };
        let folder = fs::canonicalize(super::folder_of(path))?;
        let is_in_proc = folder.starts_with("/proc") && folder.ends_with("fd");
        if !is_in_proc && folder != Path::new("/dev/fd") {
            return Ok(None);
        }
        // Opening the name anew would succeed even so, and would then write into an input.
        if is_in_proc && metadata.permissions().readonly() {
            let message = "this descriptor is not open for writing";
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, message));
        }
        let is_ours = fs::canonicalize("/proc/self").is_ok_and(|own| folder.starts_with(own));
        if is_ours && let Some(duplicate) = duplicate(path, number) {
            return Ok(Some(duplicate.into()));
        }
        // Outside of Linux, this too duplicates the descriptor.
        File::options().append(true).open(path).map(Some)
    }

    /// A duplicate shares the descriptor's position, so that later writes to it come after ours.
    fn duplicate(path: &Path, number: RawFd) -> Option<OwnedFd> {
        match number {
            1 => io::stdout().as_fd().try_clone_to_owned().ok(),
            2 => io::stderr().as_fd().try_clone_to_owned().ok(),
            _ => duplicate_by_number(path, number),
        }
    }

    #[cfg(target_os = "linux")]
    fn duplicate_by_number(path: &Path, number: RawFd) -> Option<OwnedFd> {
        use std::os::unix::fs::FileTypeExt;

        use rustix::process::{PidfdFlags, PidfdGetfdFlags, getpid, pidfd_getfd, pidfd_open};

        // Sandboxes may forbid these calls, and a pipe or a device does not need them.
        let kind = fs::metadata(path).ok()?.file_type();
        if !kind.is_file() && !kind.is_socket() {
            return None;
        }
        let process = pidfd_open(getpid(), PidfdFlags::empty()).ok()?;
        pidfd_getfd(process, number, PidfdGetfdFlags::empty()).ok()
    }

    #[cfg(not(target_os = "linux"))]
    fn duplicate_by_number(_: &Path, _: RawFd) -> Option<OwnedFd> {
        None
    }
}
