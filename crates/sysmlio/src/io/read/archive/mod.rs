//! Reads a `.kpar` or any other zip archive: its manifests, and each model file as an input of its own.
//!
//! An archive lists its entries at its end, so it is first gathered whole. An entry is then inflated a chunk at a time.
//!
//! Invariant: the archives and the gzip inside an archive count against that one's limits.

mod entries;

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read};

use flate2::bufread::MultiGzDecoder;

use self::entries::{Allowance, Entry, Limited, damaged, explain};
use super::Destination;
use super::buffer::READ_SIZE;
use super::input::Input;
use super::model_files::Candidate;
use crate::format::manifest::{self, Checksum, ListedFile, META_FILE, PROJECT_FILE};
use crate::{Error, ErrorKind, FindingKind};

/// An input is told by two bytes. A few texts begin with these too.
pub(super) const MAGIC: &[u8] = b"PK";
const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
/// An archive can be made to hold itself.
const MAX_NESTING: usize = 4;

/// Whether an input of this name is a folder's manifest, which is gathered whole as an archive is.
pub(super) fn is_manifest(input_name: Option<&str>) -> bool {
    let folder = input_name.and_then(|name| name.strip_suffix(PROJECT_FILE));
    folder.is_some_and(|folder| matches!(folder.as_bytes(), [] | [.., b'/' | b'\\']))
}

/// Whether bytes that begin with [`MAGIC`] go on as an archive does.
fn is_archive(start: &[u8]) -> bool {
    start.starts_with(MAGIC) && start.get(MAGIC.len()).is_none_or(|&byte| byte < b'\t')
}

/// Adds a chunk to the bytes of an archive.
pub(super) fn gather(
    bytes: &mut Vec<u8>,
    chunk: &[u8],
    destination: &mut Destination,
) -> Result<(), Error> {
    /// Headers can make an archive larger than its files.
    const HEADER_BYTES: u64 = 64 << 20;

    destination.memory.needs_outline = true;
    let limit = destination.intake.options.limits.unpacked_bytes;
    if (bytes.len() + chunk.len()) as u64 > limit.saturating_add(HEADER_BYTES) {
        let message = "the archive is larger than the limit `max-unpacked-bytes`";
        return Err(Error::new(ErrorKind::Limit, message));
    }
    bytes.try_reserve(chunk.len())?;
    bytes.extend_from_slice(chunk);
    Ok(())
}

/// Reads the present input, which is an archive or a folder's manifest.
// It is not inlined, so that a browser can fetch it with the library's outline.
#[inline(never)]
pub(super) fn read(bytes: &[u8], destination: &mut Destination) -> Result<(), Error> {
    let limits = destination.intake.options.limits;
    let name = destination.memory.input_name.clone();
    if is_manifest(name.as_deref()) {
        let folder = name.as_deref().and_then(|it| it.strip_suffix(PROJECT_FILE));
        return add_project(destination, bytes, folder);
    }
    let mut reader = ArchiveReader {
        destination,
        entries: &Allowance::of_entries(limits.archive_entries),
        unpacked: &Allowance::of_bytes(limits.unpacked_bytes),
        probed: &Allowance::of_bytes(limits.unpacked_bytes).doubled(),
    };
    if !is_archive(bytes) {
        return reader.read_input(bytes, name.as_deref());
    }
    let has_model = reader.read_archive(bytes, name.as_deref(), 1)?;
    destination.memory.input_name = name;
    if !has_model {
        let message = "this zip archive has no model file, such as one that ends in .sysml, .kerml, .xmi or .json";
        return Err(Error::new(ErrorKind::NotAModel, message));
    }
    Ok(())
}

fn add_project(
    destination: &mut Destination,
    json: &[u8],
    input: Option<&str>,
) -> Result<(), Error> {
    let intake = &mut destination.intake;
    let project = manifest::read_project(json, input, intake.options.limits)?;
    std::sync::Arc::make_mut(&mut intake.dataset.projects).push(project);
    Ok(())
}

struct ArchiveReader<'a> {
    destination: &'a mut Destination,
    entries: &'a Allowance,
    unpacked: &'a Allowance,
    /// For telling whether a file is a model, which may read it twice.
    probed: &'a Allowance,
}

/// By the path of each file, what the manifests say of it.
type Listing = HashMap<String, Vec<ListedFile>>;

fn entry_name(archive_name: Option<&str>, path: &str) -> String {
    match archive_name {
        Some(archive) => format!("{archive}!/{path}"),
        None => path.into(),
    }
}

impl ArchiveReader<'_> {
    /// Returns whether it had a model file, or is a project without any files.
    fn read_archive(
        &mut self,
        bytes: &[u8],
        name: Option<&str>,
        nesting: usize,
    ) -> Result<bool, Error> {
        if nesting > MAX_NESTING {
            let message = format!("archives nest more than {MAX_NESTING} deep");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        let zip = entries::open(bytes)?;
        let entries = entries::list(&zip, self.entries)?;
        let (manifests, files): (Vec<_>, Vec<_>) = entries
            .iter()
            .partition(|entry| matches!(entry.folder_and_name().1, PROJECT_FILE | META_FILE));
        let mut listing = Listing::new();
        for entry in manifests.iter().filter(|it| !it.is_in_hidden_folder()) {
            let outcome = self.read_manifest(entry, name, &mut listing);
            outcome.map_err(|error| error.in_input(entry_name(name, &entry.path)))?;
        }
        let mut has_model = files.is_empty() && !manifests.is_empty();
        let mut has_unlisted_name_beyond_ascii = false;
        for entry in files {
            let entry_name = entry_name(name, &entry.path);
            let mentions = listing.remove(&entry.path).unwrap_or_default();
            has_unlisted_name_beyond_ascii |= mentions.is_empty() && !entry.path.is_ascii();
            let outcome = self.read_file(entry, &entry_name, &mentions, nesting);
            has_model |= outcome.map_err(|error| error.in_input(&entry_name))?;
        }
        let mut missing_paths: Vec<_> = listing.into_keys().collect();
        crate::base::sorting::sort(&mut missing_paths);
        for path in missing_paths {
            // Zip tools on macOS decompose accents, and older ones on Windows use a code page.
            let kind = match has_unlisted_name_beyond_ascii && !path.is_ascii() {
                true => FindingKind::UncheckedFile,
                false => FindingKind::MissingFile,
            };
            self.note(kind, &entry_name(name, &path));
        }
        Ok(has_model)
    }

    fn note(&mut self, kind: FindingKind, entry_name: &str) {
        let log = &mut self.destination.intake.dataset.log;
        log.note(kind, None, Some(entry_name), None);
    }

    fn read_manifest(
        &mut self,
        entry: &Entry,
        archive_name: Option<&str>,
        listing: &mut Listing,
    ) -> Result<(), Error> {
        let limits = self.destination.intake.options.limits;
        if entry.size() > limits.element_bytes as u64 {
            return Err(self.destination.intake.too_large());
        }
        self.unpacked.take(entry.size())?;
        let mut json = Vec::new();
        entry.open()?.read_to_end(&mut json).map_err(damaged)?;
        let (folder, name) = entry.folder_and_name();
        if name == PROJECT_FILE {
            return add_project(self.destination, &json, archive_name);
        }
        for file in manifest::read_meta(&json, limits)? {
            let path = entries::normal_path(&format!("{folder}{}", file.path));
            if !path.ends_with(PROJECT_FILE) && !path.ends_with(META_FILE) {
                listing.entry(path).or_default().push(file);
            }
        }
        Ok(())
    }

    /// Checks its checksums, and reads it if it holds a model. Returns whether it did.
    fn read_file(
        &mut self,
        entry: &Entry,
        name: &str,
        mentions: &[ListedFile],
        nesting: usize,
    ) -> Result<bool, Error> {
        let is_hidden = entry.is_in_hidden_folder() || entry.folder_and_name().1.starts_with('.');
        let is_in_index = mentions.iter().any(|it| it.checksum.is_none());
        let is_model = match Candidate::by_name(&entry.path) {
            _ if is_in_index => true,
            _ if is_hidden => false,
            Some(candidate) => {
                candidate.is_model(|| Ok(Limited(content(entry)?.0, self.probed)))?
            }
            None => entry.path.to_ascii_lowercase().ends_with(".zip"),
        };
        if is_model || !mentions.is_empty() {
            self.unpacked.take(entry.size())?;
            self.check_checksums(entry, name, mentions)?;
        }
        if !is_model {
            self.destination.intake.dataset.other_files += u64::from(!is_hidden);
            return Ok(false);
        }

        let (mut content, is_gzip) = content(entry)?;
        if is_gzip {
            content = Box::new(Limited(content, self.unpacked));
        }
        let mut content = BufReader::with_capacity(READ_SIZE, content);
        let start = content.fill_buf().map_err(explain)?;
        if start.starts_with(GZIP_MAGIC) {
            return Err(Error::new(
                ErrorKind::NotAModel,
                "this is gzipped twice; unpack it first",
            ));
        }
        if is_archive(start) {
            let mut inner_archive = Vec::new();
            content.read_to_end(&mut inner_archive).map_err(explain)?;
            return self.read_archive(&inner_archive, Some(name), nesting + 1);
        }
        self.read_input(content, Some(name)).map(|()| true)
    }

    fn read_input(&mut self, mut content: impl BufRead, name: Option<&str>) -> Result<(), Error> {
        self.destination.memory.input_name = name.map(Into::into);
        let mut input = Input::within_archive();
        loop {
            let chunk = content.fill_buf().map_err(explain)?;
            if chunk.is_empty() {
                input.end(self.destination)?;
                self.destination.intake.begin_change_set();
                return Ok(());
            }
            let length = input.feed(self.destination, chunk)?;
            content.consume(length);
        }
    }

    fn check_checksums(
        &mut self,
        entry: &Entry,
        name: &str,
        mentions: &[ListedFile],
    ) -> Result<(), Error> {
        /// Each takes a pass over the file, and a manifest may list any number.
        const MAX_CHECKSUMS: usize = 8;

        let checksums = mentions.iter().filter_map(|it| it.checksum.as_ref());
        for (algorithm, expected) in checksums.take(MAX_CHECKSUMS) {
            let Some(mut checksum) = Checksum::named(algorithm) else {
                // This is what Sysand writes for a file that has none yet.
                if !algorithm.eq_ignore_ascii_case("none") {
                    self.note(FindingKind::UncheckedFile, name);
                }
                continue;
            };
            let mut bytes = BufReader::new(entry.open()?);
            while let chunk @ [_, ..] = bytes.fill_buf().map_err(damaged)? {
                checksum.add(chunk);
                let length = chunk.len();
                bytes.consume(length);
            }
            if !checksum.finish().eq_ignore_ascii_case(expected) {
                self.note(FindingKind::WrongChecksum, name);
            }
        }
        Ok(())
    }
}

/// The entry's bytes with one layer of gzip undone, and whether it had that.
fn content<'z>(entry: &Entry<'z>) -> Result<(Box<dyn Read + 'z>, bool), Error> {
    let mut bytes = BufReader::new(entry.open()?);
    Ok(
        match bytes.fill_buf().map_err(damaged)?.starts_with(GZIP_MAGIC) {
            true => (Box::new(MultiGzDecoder::new(bytes)), true),
            false => (Box::new(bytes), false),
        },
    )
}
