//! The list of formats. A new format is added to each type here.
//!
//! Two other files of this layer know of JSON and XML: `read/utf16.rs` tells UTF-16 without a BOM by an opening
//! bracket, and `read/carry.rs` tries a cut-off item again early when it sees a closing one.

use crate::base::simd;
use crate::format::Selection;
use crate::format::json::{self, JsonDecoder, JsonEncoder, JsonMemory};
use crate::format::msgpack::{MessagePackDecoder, MessagePackEncoder, RowShapes};
#[cfg(feature = "text")]
use crate::format::text::{TextDecoder, TextInputs, recognition};
#[cfg(feature = "xmi")]
use crate::format::xmi::{self, XmiDecoder};
use crate::semantics::{Context, inference};
use crate::store::{Intake, RowId};
use crate::{Error, ErrorKind, Format, WriteOptions};

/// The reader for one input.
pub(super) enum FormatReader {
    Json(JsonDecoder),
    MessagePack(MessagePackDecoder),
    /// JSON, text or XMI, which may all begin with any amount of white space.
    Undecided,
    #[cfg(feature = "text")]
    Text(TextDecoder),
    #[cfg(feature = "xmi")]
    Xmi(Box<XmiDecoder>),
}

impl FormatReader {
    /// The reader for an input that begins with these bytes, of which there are at least two unless
    /// it is shorter.
    pub fn detect(start: &[u8]) -> Self {
        match start {
            // The headers of an array with more than 15 items.
            [0xdc | 0xdd, ..] => Self::MessagePack(MessagePackDecoder::default()),
            _ => Self::Undecided,
        }
    }

    /// The reader for an input that is not binary, or `None` if that takes more bytes. The JSON reader also explains
    /// what is wrong with a file of no known format.
    #[cfg_attr(not(any(feature = "text", feature = "xmi")), expect(unused_variables))]
    fn for_characters(memory: &mut FormatMemory, start: &[u8], is_last: bool) -> Option<Self> {
        #[cfg(feature = "xmi")]
        if xmi::is_xml(start, is_last)? {
            memory.needs_outline = true;
            let name = memory.input_name.as_deref();
            return (!memory.is_waiting())
                .then(|| Self::Xmi(XmiDecoder::new(name, memory.json.learning.is_enabled)));
        }
        #[cfg(feature = "text")]
        {
            let dialect = (memory.input_name.as_deref()).and_then(recognition::dialect_by_name);
            if recognition::is_text(start, dialect.is_some(), is_last)? {
                memory.needs_outline = true;
                return Some(Self::Text(TextDecoder::default()));
            }
        }
        Some(Self::Json(JsonDecoder::default()))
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
            Self::Json(decoder) => {
                let consumed = decoder.parse(intake, &mut memory.json, bytes, is_last);
                #[cfg(feature = "syson")]
                for json in std::mem::take(decoder.syson_documents()) {
                    let name = memory.input_name.clone();
                    memory
                        .syson
                        .push(crate::format::syson::Document { name, json });
                    memory.needs_outline = true;
                }
                consumed
            }
            Self::MessagePack(decoder) => {
                decoder.parse(intake, &mut memory.message_pack, bytes, is_last)
            }
            #[cfg(feature = "text")]
            Self::Text(decoder) => {
                let name = memory.input_name.as_deref();
                decoder.parse(intake, &mut memory.text, name, bytes, is_last)
            }
            #[cfg(feature = "xmi")]
            Self::Xmi(decoder) => decoder.parse(intake, bytes, is_last),
            Self::Undecided => {
                let is_too_long = bytes.len() > intake.options.limits.element_bytes;
                match Self::for_characters(memory, bytes, is_last || is_too_long) {
                    Some(reader) => *self = reader,
                    None if is_last => return Err(lacks_outline()),
                    None => return Ok(0),
                }
                #[cfg(all(feature = "fs", feature = "xmi"))]
                if let (Self::Xmi(_), Some(name)) = (&self, &memory.input_name) {
                    intake.dataset.xmi_files.extend(std::path::absolute(name));
                }
                self.parse(intake, memory, bytes, is_last)
            }
        }
    }
}

pub(super) fn lacks_outline() -> Error {
    let message = "this format needs the outline of the standard library";
    Error::new(ErrorKind::UnknownName, message)
}

/// What the readers have learned about one dataset, which makes its later inputs faster.
pub(super) struct FormatMemory {
    /// The name of the present input, whatever its format.
    pub input_name: Option<String>,
    /// Whether a browser has the code for an input so far only together with the library's outline.
    pub needs_outline: bool,
    /// Whether this is such a browser.
    pub waits_for_outline: bool,
    pub json: JsonMemory,
    message_pack: RowShapes,
    /// Text becomes rows only once all inputs are there.
    #[cfg(feature = "text")]
    pub text: TextInputs,
    /// So does SysON's storage.
    #[cfg(feature = "syson")]
    pub syson: Vec<crate::format::syson::Document>,
}

impl FormatMemory {
    pub fn new(learning: json::Learning) -> Self {
        Self {
            input_name: None,
            needs_outline: false,
            waits_for_outline: false,
            json: JsonMemory::new(learning),
            message_pack: RowShapes::default(),
            #[cfg(feature = "text")]
            text: TextInputs::default(),
            #[cfg(feature = "syson")]
            syson: Vec::new(),
        }
    }

    /// Whether the code that an input needs has not arrived yet.
    pub fn is_waiting(&self) -> bool {
        self.needs_outline && self.waits_for_outline && !inference::is_available()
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
            _ => unreachable!("a tree is not written by rows"),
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

/// Fails unless this build can write `format`. Its writer may be called only then.
pub(crate) fn check_writer(format: Format) -> Result<(), Error> {
    let missing_feature = match format {
        Format::SysML | Format::KerML if cfg!(not(feature = "text")) => "text",
        Format::Xmi if cfg!(not(feature = "xmi")) => "xmi",
        Format::Kpar if cfg!(not(feature = "archive")) => "archive",
        _ if format.is_tree() && !inference::is_available() => return Err(lacks_outline()),
        _ => return Ok(()),
    };
    let message = format!("writing this format needs the `{missing_feature}` feature");
    Err(Error::new(ErrorKind::Io, message))
}
