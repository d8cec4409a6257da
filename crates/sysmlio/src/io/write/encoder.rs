//! Turns a model into bytes, a chunk at a time, and compresses them.

use std::fmt;
use std::io::Write;

use super::full::FullWriter;
use crate::io::formats::FormatWriter;
use crate::notation::Dialect;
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
    /// Text can be refused too. It is one chunk.
    BeforeText(Dialect),
    Done,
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
            stage: match (options.format.dialect(), options.properties) {
                (Some(dialect), _) => Stage::BeforeText(dialect),
                (_, PropertySet::Full) => Stage::BeforeFull(rows, options.clone()),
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
            Stage::BeforeText(dialect) => {
                out.extend_from_slice(
                    crate::io::formats::whole_text(context, *dialect)?.as_bytes(),
                );
                false
            }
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
