//! A file that has no name while it is being written, which only Linux offers. However the process
//! ends, the system then leaves nothing behind.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::path::Path;

use rustix::fs::{AtFlags, CWD, Mode, OFlags};

/// Returns `None` where the file system lacks such files, or where they could not be named later.
pub(super) fn create_in(folder: &Path) -> Option<File> {
    let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
    // As for any new file, the umask narrows these permissions.
    let file = File::from(rustix::fs::open(folder, flags, Mode::from(0o666)).ok()?);
    Path::new(&path_in_proc(&file)).exists().then_some(file)
}

/// Gives `file` a name, which must be free.
pub(super) fn link(file: &File, path: &Path) -> io::Result<()> {
    let flags = AtFlags::SYMLINK_FOLLOW;
    Ok(rustix::fs::linkat(
        CWD,
        path_in_proc(file),
        CWD,
        path,
        flags,
    )?)
}

fn path_in_proc(file: &File) -> String {
    format!("/proc/self/fd/{}", file.as_raw_fd())
}
