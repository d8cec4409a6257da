//! Writing, whatever the format.

#[cfg(feature = "fs")]
mod file;
mod options;
mod selection;

use std::io::Write;

#[cfg(feature = "fs")]
pub use self::file::save_atomically;
pub(crate) use self::options::choose;
pub use self::options::{Format, PropertySet, WriteOptions};
pub(crate) use self::selection::Selection;
use crate::json::JsonEncoder;
use crate::msgpack::MessagePackEncoder;
use crate::{Error, ErrorKind, Model, simd};

/// About how many bytes an encoder gives at a time.
pub(crate) const CHUNK: usize = 64 << 10;

enum Stage {
    Json(JsonEncoder),
    MessagePack(Box<MessagePackEncoder>),
    Done,
}

/// Writes a model a chunk at a time, for callers that must stay responsive. It does not compress.
///
/// ```
/// # use sysmlio::{Encoder, Model, WriteOptions};
/// let model = Model::from_slice(br#"[{"@id": "p", "@type": "Package"}]"#)?;
/// let (mut encoder, mut out) = (Encoder::new(&model, &WriteOptions::default()), Vec::new());
/// while encoder.next_chunk(&model, &mut out)? {}
/// assert_eq!(out, b"[{\"@type\":\"Package\",\"@id\":\"p\"}]\n");
/// # Ok::<(), sysmlio::Error>(())
/// ```
pub struct Encoder {
    stage: Stage,
    revision: u64,
}

impl Encoder {
    /// An encoder for `model` as it is now.
    pub fn new(model: &Model, options: &WriteOptions) -> Self {
        Self::of(model, Selection::all(model, options), options)
    }

    pub(crate) fn of(model: &Model, selection: Selection, options: &WriteOptions) -> Self {
        let stage = match options.format {
            Format::MessagePack => {
                Stage::MessagePack(Box::new(MessagePackEncoder::new(model, selection)))
            }
            format => Stage::Json(JsonEncoder::new(selection, format, options.pretty)),
        };
        Self {
            stage,
            revision: model.revision(),
        }
    }

    /// Appends the next bytes to `out`, and returns whether more are to come. Fails on another or an edited model.
    pub fn next_chunk(&mut self, model: &Model, out: &mut Vec<u8>) -> Result<bool, Error> {
        if model.revision() != self.revision {
            return Err(Error::new(
                ErrorKind::InvalidEdit,
                "the model changed while it was being written",
            ));
        }
        let scalar = simd::scalar_by_default();
        let has_more = match &mut self.stage {
            Stage::Json(encoder) => simd::dispatch(scalar, encoder.chunk(model, out)),
            Stage::MessagePack(encoder) => simd::dispatch(scalar, encoder.chunk(model, out)),
            Stage::Done => false,
        };
        if !has_more {
            self.stage = Stage::Done;
        }
        Ok(has_more)
    }

    pub(crate) fn write(
        self,
        model: &Model,
        mut writer: impl Write,
        options: &WriteOptions,
    ) -> Result<(), Error> {
        #[cfg(feature = "gzip")]
        if options.gzip {
            let mut compressor =
                flate2::write::GzEncoder::new(writer, flate2::Compression::default());
            self.drain(model, &mut compressor)?;
            return Ok(compressor.finish()?.flush()?);
        }
        if options.gzip {
            return Err(Error::new(
                ErrorKind::Io,
                "writing gzip needs the `gzip` feature",
            ));
        }
        self.drain(model, &mut writer)?;
        Ok(writer.flush()?)
    }

    fn drain(mut self, model: &Model, writer: &mut dyn Write) -> Result<(), Error> {
        let (mut buffer, mut has_more) = (Vec::new(), true);
        while has_more {
            buffer.clear();
            has_more = self.next_chunk(model, &mut buffer)?;
            writer.write_all(&buffer)?;
        }
        Ok(())
    }
}

impl Model {
    /// Writes the model to `writer`, which needs no buffering.
    ///
    /// ```
    /// # use sysmlio::{Format, Model, WriteOptions};
    /// let model = Model::from_slice(br#"[{"@type": "Package", "@id": "p", "x": 1}]"#)?;
    /// let mut packed = Vec::new();
    /// model.write(&mut packed, &WriteOptions::new(Format::MessagePack))?;
    /// assert_eq!(Model::from_slice(&packed)?.get("p").unwrap().to_json(), r#"{"@type":"Package","@id":"p","x":1}"#);
    /// # Ok::<(), sysmlio::Error>(())
    /// ```
    pub fn write(&self, writer: impl Write, options: &WriteOptions) -> Result<(), Error> {
        Encoder::new(self, options).write(self, writer, options)
    }

    /// Replaces the file at `path` in one step, or leaves it as it was. See [`WriteOptions::for_path`].
    #[cfg(feature = "fs")]
    pub fn save(
        &self,
        path: impl AsRef<std::path::Path>,
        options: &WriteOptions,
    ) -> Result<(), Error> {
        save_atomically(path.as_ref(), |file| self.write(file, options))
    }
}
