//! Finds the model files in a folder.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::model_files::Candidate;
use crate::{Error, ErrorKind};

/// The model files at any depth, in the order of their paths. Hidden files and folders are passed over, but for
/// the manifest of the project that `top` is.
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
            "this folder has no model file, such as one that ends in .sysml, .kerml, .xmi or .json";
        return Err(Error::new(ErrorKind::NotAModel, message));
    }
    #[cfg(feature = "archive")]
    files.extend(manifest_in(top));
    Ok(files)
}

#[cfg(feature = "archive")]
fn manifest_in(folder: &Path) -> Option<PathBuf> {
    let path = folder.join(crate::format::manifest::PROJECT_FILE);
    // One that cannot be read counts, so that it is reported.
    let counts = path.is_file()
        && fs::read(&path).map_or(true, |json| {
            super::model_files::is_manifest_of_project(&json)
        });
    counts.then_some(path)
}

fn is_model_file(path: &Path) -> Result<bool, Error> {
    let Some(candidate) = Candidate::by_name(&path.to_string_lossy()) else {
        return Ok(false);
    };
    // Opening a pipe would wait for ever. A link that leads nowhere is an error.
    Ok(fs::metadata(path)?.is_file() && candidate.is_model(|| Ok(File::open(path)?))?)
}
