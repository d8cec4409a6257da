//! Saving to paths that are not plain files, and what a save leaves in its folder.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use sysmlio::{Error, save_atomically};

fn save(path: impl AsRef<Path>) -> Result<(), Error> {
    save_atomically(path.as_ref(), |file| Ok(file.write_all(b"model\n")?))
}

fn name_of(descriptor: &impl AsRawFd) -> String {
    format!("/dev/fd/{}", descriptor.as_raw_fd())
}

#[test]
fn a_descriptor_is_written_through() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("log");
    fs::write(&log, "before\n").unwrap();
    let mut appending = File::options().append(true).open(&log).unwrap();
    let link = folder.path().join("link.json");
    symlink(name_of(&appending), &link).unwrap();
    save(name_of(&appending)).unwrap();
    save(link).unwrap();
    appending.write_all(b"after\n").unwrap();
    assert_eq!(
        fs::read_to_string(&log).unwrap(),
        "before\nmodel\nmodel\nafter\n"
    );

    let (mut reader, writer) = std::io::pipe().unwrap();
    save(name_of(&writer)).unwrap();
    let mut received = [0; 6];
    reader.read_exact(&mut received).unwrap();
    assert_eq!(&received, b"model\n");
}

#[test]
fn a_descriptor_that_is_open_for_reading_is_refused() {
    let input = tempfile::NamedTempFile::new().unwrap();
    let reading = File::open(&input).unwrap();
    assert!(save(name_of(&reading)).is_err());
    assert_eq!(fs::read(&input).unwrap(), b"");
}

#[test]
fn a_dangling_link_gets_its_target_and_stays_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir(path("inner")).unwrap();
    symlink("inner/second", path("first")).unwrap();
    symlink("../model.json", path("inner/second")).unwrap();
    save(path("first")).unwrap();
    assert!(path("first").is_symlink() && path("inner/second").is_symlink());
    assert_eq!(fs::read(path("model.json")).unwrap(), b"model\n");

    symlink("loop", path("loop")).unwrap();
    assert!(save(path("loop")).is_err() && path("loop").is_symlink());
}

#[test]
fn permissions_are_those_of_the_old_file_or_of_any_new_one() {
    let folder = tempfile::tempdir().unwrap();
    let [saved, plain] = ["saved", "plain"].map(|name| folder.path().join(name));
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    save(&saved).unwrap();
    fs::write(&plain, "").unwrap();
    assert_eq!(mode(&saved), mode(&plain));
    fs::set_permissions(&saved, PermissionsExt::from_mode(0o640)).unwrap();
    save(&saved).unwrap();
    assert_eq!(mode(&saved), 0o640);
}

/// A signal runs no destructor, so it leaves whatever the folder holds at that moment.
#[cfg(target_os = "linux")]
#[test]
fn a_signal_in_the_middle_of_a_save_would_leave_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    let file_count = || fs::read_dir(&folder).unwrap().count();
    for files_before in [0, 1] {
        save_atomically(&folder.path().join("model.json"), |file| {
            file.write_all(b"half")?;
            assert_eq!(file_count(), files_before);
            Ok(())
        })
        .unwrap();
        assert_eq!(file_count(), 1);
    }
}
