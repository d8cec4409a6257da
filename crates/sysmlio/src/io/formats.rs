//! The list of formats. A new format is added to each type here.
//!
//! Two other files of this layer know of JSON: `read/utf16.rs` tells UTF-16 without a BOM by an opening
//! bracket, and `read/carry.rs` tries a cut-off item again early when it sees a `}`.

use crate::base::simd;
use crate::format::Selection;
use crate::format::json::{self, JsonDecoder, JsonEncoder, JsonMemory};
use crate::format::msgpack::{MessagePackDecoder, MessagePackEncoder, RowShapes};
#[cfg(feature = "text")]
use crate::format::text::{TextDecoder, TextInputs, recognition, writer};
use crate::notation::Dialect;
use crate::semantics::Context;
use crate::store::{Intake, RowId};
use crate::{Error, Format, WriteOptions};

/// The reader for one input.
pub(super) enum FormatReader {
    Json(JsonDecoder),
    MessagePack(MessagePackDecoder),
    /// JSON or text, which may both begin with any amount of white space.
    #[cfg(feature = "text")]
    Undecided,
    #[cfg(feature = "text")]
    Text(TextDecoder),
}

impl FormatReader {
    /// The reader for an input that begins with these bytes, of which there are at least two unless
    /// it is shorter.
    pub fn detect(start: &[u8]) -> Self {
        match start {
            // The headers of an array with more than 15 items.
            [0xdc | 0xdd, ..] => Self::MessagePack(MessagePackDecoder::default()),
            _ => Self::for_characters(),
        }
    }

    /// The reader for an input that is not binary. The JSON reader also explains what is wrong with a file
    /// of no known format.
    pub fn for_characters() -> Self {
        #[cfg(feature = "text")]
        return Self::Undecided;
        #[cfg(not(feature = "text"))]
        Self::Json(JsonDecoder::default())
    }

    /// Consumes the whole items that `bytes` begin with, and returns how many bytes they took. The
    /// caller offers the rest again with more bytes after it, unless `is_last` says that the input
    /// ends here. The reader must then consume everything or fail.
    ///
    /// It must also refuse an item that is past the limits on size or depth. Otherwise the caller
    /// would go on collecting its bytes.
    pub fn parse(
        &mut self,
        intake: &mut Intake,
        memory: &mut FormatMemory,
        bytes: &[u8],
        is_last: bool,
    ) -> Result<usize, Error> {
        match self {
            Self::Json(decoder) => decoder.parse(intake, &mut memory.json, bytes, is_last),
            Self::MessagePack(decoder) => {
                decoder.parse(intake, &mut memory.message_pack, bytes, is_last)
            }
            #[cfg(feature = "text")]
            Self::Text(decoder) => decoder.parse(intake, &mut memory.text, bytes, is_last),
            #[cfg(feature = "text")]
            Self::Undecided => {
                let is_too_long = bytes.len() > intake.options.limits.element_bytes;
                *self = match recognition::is_text(
                    bytes,
                    memory.text.expects_text(),
                    is_last || is_too_long,
                ) {
                    Some(true) => Self::Text(TextDecoder::default()),
                    Some(false) => Self::Json(JsonDecoder::default()),
                    None => return Ok(0),
                };
                self.parse(intake, memory, bytes, is_last)
            }
        }
    }
}

/// What the readers have learned about one dataset, which makes its later inputs faster.
pub(super) struct FormatMemory {
    pub json: JsonMemory,
    message_pack: RowShapes,
    /// Text becomes rows only once all inputs are there.
    #[cfg(feature = "text")]
    pub text: TextInputs,
}

impl FormatMemory {
    pub fn new(learning: json::Learning) -> Self {
        Self {
            json: JsonMemory::new(learning),
            message_pack: RowShapes::default(),
            #[cfg(feature = "text")]
            text: TextInputs::default(),
        }
    }

    /// Forgets it all. This must follow any change that takes shapes or warnings away from the
    /// dataset.
    pub fn forget(&mut self) {
        self.json.forget();
        self.message_pack = RowShapes::default();
    }
}

/// The writer for one output.
pub(super) enum FormatWriter {
    Json(JsonEncoder),
    MessagePack(Box<MessagePackEncoder>),
}

impl FormatWriter {
    /// A writer for these rows. `deleted_ids` are for a commit.
    pub fn new(
        context: &Context,
        rows: Vec<RowId>,
        deleted_ids: Vec<String>,
        options: &WriteOptions,
    ) -> Self {
        // Elements without an id are sorted by their JSON in every format, so that all formats have
        // one order.
        let selection = Selection::new(
            context,
            rows,
            deleted_ids,
            options,
            json::write_compact_element,
        );
        match options.format {
            Format::Json | Format::JsonLines | Format::Commit => {
                Self::Json(JsonEncoder::new(selection, options.format, options.pretty))
            }
            Format::MessagePack => {
                Self::MessagePack(Box::new(MessagePackEncoder::new(context, selection)))
            }
            Format::SysML | Format::KerML => unreachable!("text is written whole, and not by rows"),
        }
    }

    /// Goes on with these rows of the same store, which may be the last. Only JSON can be written in
    /// such parts.
    pub fn continue_with(
        &mut self,
        context: &Context,
        rows: Vec<RowId>,
        options: &WriteOptions,
        is_last: bool,
    ) {
        let describe = json::write_compact_element;
        let selection = Selection::new(context, rows, Vec::new(), options, describe);
        match self {
            Self::Json(encoder) => encoder.continue_with(selection, is_last),
            Self::MessagePack(_) => unreachable!("MessagePack is written in one part"),
        }
    }

    /// Appends the next bytes to `out`, and returns whether more are to come.
    pub fn write_chunk(&mut self, context: &Context, out: &mut Vec<u8>) -> bool {
        let scalar = simd::scalar_by_default();
        match self {
            Self::Json(encoder) => simd::dispatch(scalar, encoder.chunk(context, out)),
            Self::MessagePack(encoder) => simd::dispatch(scalar, encoder.chunk(context, out)),
        }
    }
}

/// A whole model in the textual notation.
#[cfg(feature = "text")]
pub(super) fn whole_text(context: &Context, dialect: Dialect) -> Result<String, Error> {
    writer::check_availability()?;
    let mut written = writer::write(context, writer::Scope::Model, Some(dialect), false)?;
    Ok(written
        .files
        .pop()
        .map(|file| file.text)
        .unwrap_or_default())
}

#[cfg(not(feature = "text"))]
pub(super) fn whole_text(_: &Context, _: Dialect) -> Result<String, Error> {
    let message = "writing text needs the `text` feature";
    Err(Error::new(crate::ErrorKind::Io, message))
}
