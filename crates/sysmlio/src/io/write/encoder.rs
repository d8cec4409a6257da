//! Turns a model into bytes, a chunk at a time, and compresses them.

use std::fmt;
use std::io::Write;

use super::full::FullWriter;
use crate::io::formats::{FormatWriter, check_writer};
use crate::semantics::Context;
use crate::store::RowId;
use crate::{Error, ErrorKind, Model, PropertySet, WriteOptions};

/// Writes a model a chunk at a time, for callers that must stay responsive. It does not compress.
///
/// ```
/// # use sysmlio::{Encoder, Model, WriteOptions};
/// let model = Model::from_slice(br#"[{"@id": "p", "@type": "Package"}]"#)?;
/// let mut encoder = Encoder::new(&model, &WriteOptions::default());
/// let mut out = Vec::new();
/// while encoder.next_chunk(&model, &mut out)? {}
/// assert_eq!(out, b"[{\"@type\":\"Package\",\"@id\":\"p\"}]\n");
/// # Ok::<(), sysmlio::Error>(())
/// ```
pub struct Encoder {
    stage: Stage,
    /// The writer holds row numbers, which are valid for only this revision of the model.
    revision: u64,
}

enum Stage {
    Writing(FormatWriter),
    /// A full export can be refused, which only [`Encoder::next_chunk`] can report. So it begins there.
    BeforeFull(Vec<RowId>, WriteOptions),
    WritingFull(Box<FullWriter>),
    /// Text, XMI and archives can be refused too.
    BeforeTree(WriteOptions),
    #[cfg(feature = "xmi")]
    WritingXmi(Box<super::xmi::XmiOutput>),
    Done,
}

/// Writes a text or an archive, which is one chunk, or begins XMI. Returns the stage after that.
// It is not inlined, so that a browser can fetch it with the library's outline.
#[inline(never)]
#[cfg_attr(not(feature = "text"), allow(unused_variables, clippy::ptr_arg))]
fn begin_tree(
    context: &Context,
    options: &WriteOptions,
    out: &mut Vec<u8>,
) -> Result<Stage, Error> {
    #[cfg(feature = "text")]
    if let dialect @ Some(_) = options.format.dialect() {
        use crate::format::text::writer::{Scope, write};

        for file in write(context, Scope::Model, dialect, false)?.files {
            out.extend_from_slice(file.text.as_bytes());
        }
    }
    #[cfg(feature = "archive")]
    if options.format == crate::Format::Kpar {
        super::archive::write(context, out)?;
    }
    #[cfg(feature = "xmi")]
    if options.format == crate::Format::Xmi {
        return super::xmi::XmiOutput::new(context, options).map(Stage::WritingXmi);
    }
    Ok(Stage::Done)
}

impl Encoder {
    /// An encoder for `model` as it is now.
    pub fn new(model: &Model, options: &WriteOptions) -> Self {
        Self::for_rows(
            model,
            model.store().row_ids().collect(),
            Vec::new(),
            options,
        )
    }

    /// An encoder for some rows of `model`. `deleted_ids` are for a commit.
    pub(crate) fn for_rows(
        model: &Model,
        rows: Vec<RowId>,
        deleted_ids: Vec<String>,
        options: &WriteOptions,
    ) -> Self {
        Self {
            stage: match options.properties {
                _ if options.format.is_tree() => Stage::BeforeTree(options.clone()),
                PropertySet::Full => Stage::BeforeFull(rows, options.clone()),
                _ => Stage::Writing(FormatWriter::new(
                    model.context(),
                    rows,
                    deleted_ids,
                    options,
                )),
            },
            revision: model.revision(),
        }
    }

    /// Appends the next bytes to `out`, and returns whether more are to come. Fails on another or
    /// an edited model, and where [`PropertySet::Full`] is past its limits.
    pub fn next_chunk(&mut self, model: &Model, out: &mut Vec<u8>) -> Result<bool, Error> {
        if model.revision() != self.revision {
            return Err(Error::new(
                ErrorKind::InvalidEdit,
                "the model changed while it was being written",
            ));
        }
        let context = model.context();
        let has_more = match &mut self.stage {
            Stage::Writing(writer) => writer.write_chunk(context, out),
            Stage::BeforeFull(rows, options) => {
                self.stage = Stage::WritingFull(Box::new(FullWriter::new(context, rows, options)?));
                return self.next_chunk(model, out);
            }
            Stage::WritingFull(writer) => writer.write_chunk(context, out)?,
            Stage::BeforeTree(options) => {
                check_writer(options.format)?;
                self.stage = begin_tree(context, options, out)?;
                return self.next_chunk(model, out);
            }
            #[cfg(feature = "xmi")]
            Stage::WritingXmi(output) => output.write_chunk(context, out),
            Stage::Done => false,
        };
        if !has_more {
            self.stage = Stage::Done;
        }
        Ok(has_more)
    }

    /// Writes all chunks to `writer`, compressed if the options say so.
    pub(crate) fn write_all(
        self,
        model: &Model,
        mut writer: impl Write,
        options: &WriteOptions,
    ) -> Result<(), Error> {
        #[cfg(feature = "gzip")]
        if options.gzip {
            let mut compressor =
                flate2::write::GzEncoder::new(writer, flate2::Compression::default());
            self.write_chunks(model, &mut compressor)?;
            return Ok(compressor.finish()?.flush()?);
        }
        if options.gzip {
            return Err(Error::new(
                ErrorKind::Io,
                "writing gzip needs the `gzip` feature",
            ));
        }
        self.write_chunks(model, &mut writer)?;
        Ok(writer.flush()?)
    }

    fn write_chunks(mut self, model: &Model, writer: &mut dyn Write) -> Result<(), Error> {
        let mut chunk = Vec::new();
        loop {
            chunk.clear();
            let has_more = self.next_chunk(model, &mut chunk)?;
            writer.write_all(&chunk)?;
            if !has_more {
                return Ok(());
            }
        }
    }
}

impl fmt::Debug for Encoder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Encoder")
            .field("is_done", &matches!(self.stage, Stage::Done))
            .finish_non_exhaustive()
    }
}
