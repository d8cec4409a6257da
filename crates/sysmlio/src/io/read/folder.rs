//! Finds the model files in a folder.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::{Error, ErrorKind, Stream};

/// How many elements of a JSON file are looked at for one of a known metaclass.
const ELEMENTS_TO_PROBE: usize = 100;
/// How much of a broken JSON file is looked at for a sign that it is a model.
const BYTES_TO_PROBE: u64 = 4096;

/// The model files at any depth, in the order of their paths. Hidden files and folders are passed over.
pub(super) fn model_files(top: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    // Links may lead to one file or folder twice, and in a circle.
    let mut seen = HashSet::new();
    let mut waiting = vec![top.to_owned()];
    while let Some(path) = waiting.pop() {
        let visit = |waiting: &mut Vec<PathBuf>| -> Result<bool, Error> {
            if !path.is_dir() {
                return Ok(is_model_file(&path)? && seen.insert(path.canonicalize()?));
            }
            if seen.insert(path.canonicalize()?) {
                let first = waiting.len();
                for entry in fs::read_dir(&path)? {
                    let entry = entry?;
                    if !entry.file_name().as_encoded_bytes().starts_with(b".") {
                        waiting.push(entry.path());
                    }
                }
                waiting[first..].sort_by(|left, right| right.cmp(left));
            }
            Ok(false)
        };
        if { visit }(&mut waiting).map_err(|error| error.in_input(path.display()))? {
            files.push(path);
        }
    }
    if files.is_empty() {
        let message =
            "this folder has no model file, such as one that ends in .sysml, .kerml or .json";
        return Err(Error::new(ErrorKind::NotAModel, message));
    }
    Ok(files)
}

fn is_model_file(path: &Path) -> Result<bool, Error> {
    let name = path.to_string_lossy().to_ascii_lowercase();
    let extension = name.strip_suffix(".gz").unwrap_or(&name).rsplit('.').next();
    // Opening a pipe would wait for ever. A link that leads nowhere is an error.
    let is_file = || fs::metadata(path).map(|metadata| metadata.is_file());
    Ok(match extension {
        Some("sysml" | "kerml") => is_file()?,
        Some("json" | "jsonl" | "msgpack") => is_file()? && holds_elements(path)?,
        _ => false,
    })
}

/// Projects have other JSON too, such as settings. A broken model counts, so that it is reported.
fn holds_elements(path: &Path) -> Result<bool, Error> {
    let mut stream = Stream::new(File::open(path)?);
    for _ in 0..ELEMENTS_TO_PROBE {
        match stream.next_element() {
            Ok(Some(element)) if element.class().is_some() => return Ok(true),
            Ok(Some(_)) => {}
            Ok(None) => break,
            Err(error) if error.kind() == ErrorKind::NotAModel => break,
            Err(_) => {
                let mut start = Vec::new();
                File::open(path)?
                    .take(BYTES_TO_PROBE)
                    .read_to_end(&mut start)?;
                let is_plain_json = matches!(start.trim_ascii_start(), [] | [b'[' | b'{', ..]);
                return Ok(!is_plain_json || start.windows(2).any(|pair| pair == b"\"@"));
            }
        }
    }
    Ok(false)
}
