//! Saves a model as text, with one file for each root.

use std::collections::HashSet;
use std::io::Write;
use std::path::Path;

use super::save_atomically;
use crate::format::text::writer::TextFile;
use crate::notation::Dialect;
use crate::store::Dataset;
use crate::{Error, ErrorKind};

/// A file's name has no more of a package's name than this many characters.
const LONGEST_NAME: usize = 60;

/// Writes the files into `folder`, which is made if need be. Other files there are left alone.
pub(crate) fn save_in_folder(
    dataset: &Dataset,
    files: &[TextFile],
    folder: &Path,
) -> Result<(), Error> {
    // Some file systems tell no upper case from lower.
    let mut taken = HashSet::new();
    let mut paths = Vec::new();
    for (position, file) in files.iter().enumerate() {
        let mut stem = file_stem(file.name.as_deref().unwrap_or_default());
        while !taken.insert(stem.to_lowercase()) {
            stem = format!("{stem}-{}", position + 1);
        }
        let extension = if file.dialect == Dialect::KerML {
            "kerml"
        } else {
            "sysml"
        };
        let path = folder.join(format!("{stem}.{extension}"));
        refuse_own_text(dataset, &path)?;
        paths.push(path);
    }
    std::fs::create_dir_all(folder)
        .map_err(|error| Error::from(error).in_input(folder.display()))?;
    for (file, path) in files.iter().zip(paths) {
        save_atomically(&path, |out| Ok(out.write_all(file.text.as_bytes())?))?;
    }
    Ok(())
}

/// A name that is valid on every system, and stays inside its folder.
fn file_stem(name: &str) -> String {
    let keep = |character: char| {
        if character.is_alphanumeric() || character == '-' {
            character
        } else {
            '_'
        }
    };
    let stem: String = name.chars().take(LONGEST_NAME).map(keep).collect();
    let without_number = stem
        .trim_end_matches(|it: char| it.is_ascii_digit())
        .to_ascii_uppercase();
    match without_number.as_str() {
        _ if stem.is_empty() => "model".into(),
        // These are devices on Windows.
        "CON" | "PRN" | "AUX" | "NUL" | "COM" | "LPT" => format!("{stem}_"),
        _ => stem,
    }
}

/// Fails if `path` is a text that the model was read from, whose notes and layout would be gone.
pub(crate) fn refuse_own_text(dataset: &Dataset, path: &Path) -> Result<(), Error> {
    if path
        .canonicalize()
        .is_ok_and(|path| dataset.text_files.contains(&path))
    {
        let message = "the model was read from this text, and saving over it would lose its `//` notes and its layout; choose another name";
        return Err(Error::new(ErrorKind::Io, message).in_input(path.display()));
    }
    Ok(())
}
