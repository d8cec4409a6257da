//! The entries of a zip archive, and their bytes. Nothing is unpacked to disk, so a path is only a name.

use std::cell::Cell;
use std::io::{self, Read};

use flate2::bufread::DeflateDecoder;
use rawzip::{CompressionMethod, ZipArchive, ZipFileHeaderRecord, ZipSliceArchive};

use crate::base::sorting;
use crate::{Error, ErrorKind};

pub(super) type Zip<'z> = ZipSliceArchive<&'z [u8]>;

/// What is left of one of the limits on an archive.
pub(super) struct Allowance {
    left: Cell<u64>,
    limit: u64,
    /// The start of the message for an archive that is past it.
    excess: &'static str,
}

impl Allowance {
    pub fn of_entries(limit: u64) -> Self {
        Self::new(
            limit,
            "has more entries than the limit `max-archive-entries`",
        )
    }

    pub fn of_bytes(limit: u64) -> Self {
        Self::new(limit, "unpacks to more than the limit `max-unpacked-bytes`")
    }

    fn new(limit: u64, excess: &'static str) -> Self {
        let left = Cell::new(limit);
        Self {
            left,
            limit,
            excess,
        }
    }

    /// Twice as much, under the same name.
    pub fn doubled(self) -> Self {
        self.left.set(self.limit.saturating_mul(2));
        self
    }

    pub fn take(&self, amount: u64) -> Result<(), Error> {
        let Some(left) = self.left.get().checked_sub(amount) else {
            let message = format!("the archive {} of {}", self.excess, self.limit);
            return Err(Error::new(ErrorKind::Limit, message));
        };
        self.left.set(left);
        Ok(())
    }
}

/// One file of an archive.
pub(super) struct Entry<'z> {
    /// With `/` between its parts.
    pub path: String,
    zip: &'z Zip<'z>,
    header: ZipFileHeaderRecord<'z>,
}

pub(super) fn open(bytes: &[u8]) -> Result<Zip<'_>, Error> {
    ZipArchive::from_slice(bytes).map_err(|_| cut_off())
}

fn cut_off() -> Error {
    let message = "the zip archive lacks the list of entries at its end; the file may be cut off";
    Error::new(ErrorKind::Truncated, message)
}

pub(super) fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(
        ErrorKind::Syntax,
        format!("the zip archive is damaged: {cause}"),
    )
}

/// Its files, in the order of their paths.
pub(super) fn list<'z>(zip: &'z Zip<'z>, allowance: &Allowance) -> Result<Vec<Entry<'z>>, Error> {
    let mut entries = Vec::new();
    let mut count = 0;
    let mut first_offset = zip.directory_offset();
    for header in zip.entries() {
        let header = header.map_err(damaged)?;
        allowance.take(1)?;
        count += 1;
        first_offset = first_offset.min(header.local_header_offset());
        let path = normal_path(&String::from_utf8_lossy(header.file_path().as_bytes()));
        if !header.is_dir() {
            entries.push(Entry { path, zip, header });
        }
    }
    // In a file that is cut off, the last list may be that of an archive inside it.
    if first_offset != 0 {
        return Err(cut_off());
    }
    if count < zip.entries_hint() {
        return Err(damaged("its list of entries is incomplete"));
    }
    sorting::sort_by(&mut entries, |left, right| {
        left.path.split('/').cmp(right.path.split('/'))
    });
    Ok(entries)
}

/// Some tools on Windows write backslashes, and some begin each path with `./`.
pub(super) fn normal_path(path: &str) -> String {
    let parts = path
        .split(['/', '\\'])
        .filter(|part| !matches!(*part, "" | "."));
    parts.collect::<Vec<_>>().join("/")
}

impl<'z> Entry<'z> {
    /// Its folder, with a `/` at the end unless it is the top, and its own name.
    pub fn folder_and_name(&self) -> (&str, &str) {
        self.path
            .split_at(self.path.rfind('/').map_or(0, |slash| slash + 1))
    }

    /// Whether it lies in a folder such as `.git`, or in the one where macOS puts the attributes of files.
    pub fn is_in_hidden_folder(&self) -> bool {
        let is_hidden = |name: &str| (name.starts_with('.') && name != "..") || name == "__MACOSX";
        self.folder_and_name().0.split('/').any(is_hidden)
    }

    /// The size that it claims. Reading fails as soon as it gives more.
    pub fn size(&self) -> u64 {
        self.header.uncompressed_size_hint()
    }

    /// Its bytes. Their CRC is checked at their end.
    pub fn open(&self) -> Result<Box<dyn Read + 'z>, Error> {
        let unsupported = |message: String| Error::new(ErrorKind::NotAModel, message);
        if self.header.flags().is_encrypted() {
            return Err(unsupported(
                "this entry is encrypted; unpack the archive first".into(),
            ));
        }
        let entry = self
            .zip
            .get_entry(self.header.wayfinder())
            .map_err(damaged)?;
        Ok(match self.header.compression_method() {
            CompressionMethod::STORE => Box::new(entry.verifying_reader(entry.data())),
            CompressionMethod::DEFLATE => {
                Box::new(entry.verifying_reader(DeflateDecoder::new(entry.data())))
            }
            method => {
                return Err(unsupported(format!(
                    "this entry has the compression method {method}, and only deflate is read; unpack the archive first"
                )));
            }
        })
    }
}

/// Fails with [`io::ErrorKind::QuotaExceeded`] once its reader has given more than is allowed.
pub(super) struct Limited<'a, R>(pub R, pub &'a Allowance);

impl<R: Read> Read for Limited<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        let taken = self.1.take(length as u64);
        taken.map_err(|error| io::Error::new(io::ErrorKind::QuotaExceeded, error))?;
        Ok(length)
    }
}

/// All bytes are in memory, so a failure to read is the archive's own fault.
pub(super) fn explain(error: io::Error) -> Error {
    error.downcast().unwrap_or_else(damaged)
}
