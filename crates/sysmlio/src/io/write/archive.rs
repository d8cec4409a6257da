//! Writes a model as a `.kpar`: a zip archive with a text for each root, and the two manifests.
//!
//! Invariant: the bytes follow from the model alone, and not from the time or the output's name.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::DeflateEncoder;
use rawzip::time::UtcDateTime;
use rawzip::{CompressionMethod, ZipArchiveWriter};

use super::file_names;
use crate::Error;
use crate::format::manifest::{self, META_FILE, PROJECT_FILE, PackedFile};
use crate::format::text::writer::{self, Scope};
use crate::notation::Dialect;
use crate::semantics::Context;

pub(super) fn write(context: &Context, out: &mut Vec<u8>) -> Result<(), Error> {
    let texts = writer::write(context, Scope::EachRoot, None, false)?.files;
    let paths = file_names::of_texts(&texts);
    let files: Vec<_> = (texts.iter().zip(&paths))
        .map(|(file, path)| PackedFile {
            path,
            content: &file.text,
            names: &file.names,
            is_kerml: file.dialect == Dialect::KerML,
        })
        .collect();
    let project = manifest::write_project(context, &files);
    let meta = manifest::write_meta(&files);
    let manifests = [(PROJECT_FILE, &*project), (META_FILE, &*meta)];
    let entries = (manifests.into_iter()).chain(files.iter().map(|it| (it.path, it.content)));
    Ok(pack(entries, out).map_err(io::Error::other)?)
}

fn pack<'a>(
    entries: impl Iterator<Item = (&'a str, &'a str)>,
    out: &mut Vec<u8>,
) -> Result<(), rawzip::Error> {
    /// 1980-01-01, the earliest time that a zip archive can hold.
    const UNIX_TIME: i64 = 315_532_800;

    let mut archive = ZipArchiveWriter::new(out);
    for (path, content) in entries {
        let (mut entry, config) = archive
            .new_file(path)
            .compression_method(CompressionMethod::DEFLATE)
            .last_modified(UtcDateTime::from_unix(UNIX_TIME))
            .unix_permissions(0o644)
            .start()?;
        let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Compression::default()));
        writer.write_all(content.as_bytes())?;
        let (encoder, descriptor) = writer.finish()?;
        encoder.finish()?;
        entry.finish(descriptor)?;
    }
    archive.finish().map(drop)
}
