//! Saves a model in a folder, with one file for each root. The folder is made if need be, and other files there are
//! left alone.

use std::io::Write;
use std::path::Path;

use super::{file_names, save_atomically};
use crate::Error;
use crate::store::Dataset;

fn create(folder: &Path) -> Result<(), Error> {
    std::fs::create_dir_all(folder).map_err(|error| Error::from(error).in_input(folder.display()))
}

#[cfg(feature = "text")]
pub(crate) fn save_texts(
    dataset: &Dataset,
    files: &[crate::format::text::writer::TextFile],
    folder: &Path,
) -> Result<(), Error> {
    let names = file_names::of_texts(files);
    for name in &names {
        refuse_own_text(dataset, &folder.join(name))?;
    }
    create(folder)?;
    for (file, name) in files.iter().zip(names) {
        let path = folder.join(name);
        save_atomically(&path, |out| Ok(out.write_all(file.text.as_bytes())?))?;
    }
    Ok(())
}

#[cfg(feature = "xmi")]
pub(crate) fn save_xmi(
    context: &crate::semantics::Context,
    folder: &Path,
    has_losses: bool,
) -> Result<(), Error> {
    use crate::format::xmi::writer::{self, Files, XmiWriter};

    let roots = writer::roots(context, false);
    let names = file_names::distinct(roots.iter().map(|&root| writer::name_and_extension(root)));
    let files = Files::new(context, &roots, names.clone());
    for path in names.iter().map(|name| folder.join(name)) {
        if has_losses && is_own_xmi(context.dataset(), &path) {
            return Err(own_xmi_error(&path));
        }
    }
    create(folder)?;
    for (&root, name) in roots.iter().zip(names) {
        let mut writer = XmiWriter::new(&[root], Some(&files));
        let mut bytes = Vec::new();
        while writer.write_chunk(context, &mut bytes) {}
        save_atomically(&folder.join(name), |out| Ok(out.write_all(&bytes)?))?;
    }
    Ok(())
}

#[cfg(feature = "xmi")]
pub(crate) fn is_own_xmi(dataset: &Dataset, path: &Path) -> bool {
    let mut inputs = dataset.xmi_files.iter().flat_map(|it| it.canonicalize());
    path.canonicalize()
        .is_ok_and(|path| inputs.any(|input| input == path))
}

#[cfg(feature = "xmi")]
pub(crate) fn own_xmi_error(path: &Path) -> Error {
    let message = "the model was read from this XMI, and what would be written does not hold all of it; choose another name";
    Error::new(crate::ErrorKind::Io, message).in_input(path.display())
}

/// Fails if `path` has a text that the model was read from, whose notes and layout would be gone.
#[cfg(feature = "text")]
pub(crate) fn refuse_own_text(dataset: &Dataset, path: &Path) -> Result<(), Error> {
    if path
        .canonicalize()
        .is_ok_and(|path| dataset.text_files.contains(&path))
    {
        let message = "the model was read from this text, and saving over it would lose its `//` notes and its layout; choose another name";
        return Err(Error::new(crate::ErrorKind::Io, message).in_input(path.display()));
    }
    Ok(())
}
