//! Names the files of a model that is written with one for each root, in a folder or an archive.

use std::collections::HashSet;

/// A file's name has no more of a package's name than this many characters.
const LONGEST_NAME: usize = 60;

/// A name for each file, from the name of its first member and its extension. No two are alike.
pub(super) fn distinct<'a>(
    files: impl Iterator<Item = (Option<impl AsRef<str>>, &'a str)>,
) -> Vec<String> {
    // Some file systems tell no upper case from lower.
    let mut taken = HashSet::new();
    let mut names = Vec::new();
    for (position, (member_name, extension)) in files.enumerate() {
        let mut stem = file_stem(member_name.as_ref().map_or("", AsRef::as_ref));
        while !taken.insert(crate::base::spelling::without_case(&stem)) {
            stem = format!("{stem}-{}", position + 1);
        }
        names.push(format!("{stem}.{extension}"));
    }
    names
}

#[cfg(feature = "text")]
pub(super) fn of_texts(files: &[crate::format::text::writer::TextFile]) -> Vec<String> {
    distinct(files.iter().map(|file| {
        let is_kerml = file.dialect == crate::notation::Dialect::KerML;
        let extension = if is_kerml { "kerml" } else { "sysml" };
        (file.names.first(), extension)
    }))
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
