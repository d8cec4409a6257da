//! One input: tells its compression and encoding from its first two bytes, undoes them, and passes
//! the result on to the reader of its format.
//!
//! Invariant: the error that is reported is the first in the order of the bytes, however the chunks
//! fell.

use super::Destination;
#[cfg(feature = "archive")]
use super::archive;
use super::carry::{Carry, PIECE};
#[cfg(feature = "gzip")]
use super::gzip::{self, Inflater};
use super::utf16::Utf16;
use crate::io::formats::FormatReader;
use crate::{Error, ErrorKind};

#[derive(Default)]
pub(super) struct Input {
    /// Whether it is the content of a gzip file. Only one layer of gzip is undone.
    is_inflated: bool,
    #[cfg(feature = "archive")]
    is_entry: bool,
    /// The first byte, while it is too little to tell anything by.
    lone_first_byte: Option<u8>,
    /// `None` until the first bytes have come.
    stage: Option<Box<Stage>>,
    taken_bytes: u64,
}

/// What the bytes of an input go through first.
enum Stage {
    Plain(Carry),
    Utf16 {
        decoder: Utf16,
        utf8: Vec<u8>,
        carry: Carry,
    },
    #[cfg(feature = "gzip")]
    Gzip {
        inflater: Inflater,
        content: Input,
    },
    /// An archive or a folder's manifest, which is read once it is whole.
    #[cfg(feature = "archive")]
    Gathering(Vec<u8>),
}

impl Input {
    /// An entry of an archive, whose reader has dealt with gzip and further archives.
    #[cfg(feature = "archive")]
    pub fn within_archive() -> Self {
        Self {
            is_inflated: true,
            is_entry: true,
            ..Self::default()
        }
    }

    #[cfg_attr(not(feature = "archive"), expect(unused_variables))]
    fn first_stage(&self, destination: &Destination, start: &[u8]) -> Box<Stage> {
        #[cfg(feature = "archive")]
        if !self.is_entry
            && (start.starts_with(archive::MAGIC)
                || archive::is_manifest(destination.memory.input_name.as_deref()))
        {
            return Box::new(Stage::Gathering(Vec::new()));
        }
        Stage::detect(start, self.is_inflated)
    }

    /// Takes a bounded part of `chunk`, whatever it inflates to, and returns its length.
    pub fn feed(&mut self, destination: &mut Destination, chunk: &[u8]) -> Result<usize, Error> {
        let stage = match (&mut self.stage, self.lone_first_byte, chunk) {
            (_, _, []) => return Ok(0),
            (Some(stage), ..) => stage,
            (None, None, &[first]) => {
                self.lone_first_byte = Some(first);
                return Ok(1);
            }
            (None, None, _) => self.stage.insert(self.first_stage(destination, chunk)),
            (None, Some(first), &[second, ..]) => {
                let stage = self
                    .stage
                    .insert(self.first_stage(destination, &[first, second]));
                stage.feed(destination, &[first])?;
                stage
            }
        };
        let length = stage.feed(destination, chunk)?;
        self.taken_bytes += length as u64;
        Ok(length)
    }

    /// Takes all of `chunk`.
    #[cfg(any(feature = "gzip", not(target_family = "wasm")))]
    pub fn push(&mut self, destination: &mut Destination, mut chunk: &[u8]) -> Result<(), Error> {
        while !chunk.is_empty() {
            let length = self.feed(destination, chunk)?;
            chunk = &chunk[length..];
        }
        Ok(())
    }

    /// Parses what is left, and fails if the input is incomplete or empty.
    pub fn end(&mut self, destination: &mut Destination) -> Result<(), Error> {
        let mut stage = match self.stage.take() {
            Some(stage) => stage,
            None => {
                let whole_input = self.lone_first_byte.as_slice();
                let mut stage = Stage::detect(whole_input, self.is_inflated);
                stage.feed(destination, whole_input)?;
                stage
            }
        };
        match &mut *stage {
            Stage::Plain(carry) => carry.end(destination),
            Stage::Utf16 { decoder, carry, .. } => {
                carry.end(destination)?;
                decoder.end()
            }
            #[cfg(feature = "gzip")]
            Stage::Gzip { inflater, content } => {
                // What was inflated lies before a fault of the gzip, so it is parsed first.
                let gzip_result = inflater.end();
                content.push(destination, inflater.batch())?;
                gzip_result?;
                content.end(destination)
            }
            #[cfg(feature = "archive")]
            Stage::Gathering(bytes) => match destination.memory.is_waiting() {
                true => Err(crate::io::formats::lacks_outline()),
                false => archive::read(bytes, destination),
            },
        }
    }

    /// What undoes its gzip, if it has any, and the input that takes the result. The two may go to
    /// different threads.
    #[cfg(all(feature = "gzip", not(target_family = "wasm")))]
    pub fn split_off_gzip(&mut self) -> (Option<&mut Inflater>, &mut Input) {
        // The borrow checker does not let one `match` return either `self` or a part of it.
        if !self.is_gzip() {
            return (None, self);
        }
        match self.stage.as_deref_mut() {
            Some(Stage::Gzip { inflater, content }) => (Some(inflater), content),
            _ => unreachable!("the stage was just seen to be gzip"),
        }
    }

    #[cfg(not(target_family = "wasm"))]
    pub fn is_gzip(&self) -> bool {
        match self.stage.as_deref() {
            #[cfg(feature = "gzip")]
            Some(Stage::Gzip { .. }) => true,
            _ => false,
        }
    }

    /// How many bytes it has parsed, counted after gzip is undone.
    pub fn parsed_bytes(&self) -> u64 {
        match self.stage.as_deref() {
            #[cfg(feature = "gzip")]
            Some(Stage::Gzip { content, .. }) => content.parsed_bytes(),
            _ => self.taken_bytes,
        }
    }
}

impl Stage {
    #[cfg_attr(not(feature = "gzip"), expect(unused_variables))]
    fn detect(start: &[u8], is_inflated: bool) -> Box<Self> {
        #[cfg(feature = "gzip")]
        if !is_inflated && start.starts_with(&gzip::MAGIC) {
            let content = Input {
                is_inflated: true,
                ..Input::default()
            };
            return Box::new(Self::Gzip {
                inflater: Inflater::new(),
                content,
            });
        }
        Box::new(match Utf16::detect(start) {
            Some(decoder) => Self::Utf16 {
                decoder,
                utf8: Vec::new(),
                carry: Carry::new(FormatReader::Undecided),
            },
            None => Self::Plain(Carry::new(FormatReader::detect(start))),
        })
    }

    /// Takes a bounded part of `chunk`, and returns its length.
    fn feed(&mut self, destination: &mut Destination, chunk: &[u8]) -> Result<usize, Error> {
        let piece = &chunk[..chunk.len().min(PIECE)];
        match self {
            Self::Plain(carry) => carry.feed(destination, chunk),
            Self::Utf16 {
                decoder,
                utf8,
                carry,
            } => {
                utf8.clear();
                let decoding_result = decoder.decode(piece, utf8);
                let mut rest = &utf8[..];
                while !rest.is_empty() {
                    let length = carry.feed(destination, rest)?;
                    rest = &rest[length..];
                }
                match decoding_result {
                    Ok(()) => Ok(piece.len()),
                    Err(error) => Err(fault_in_carried_text(carry, destination).unwrap_or(error)),
                }
            }
            #[cfg(feature = "gzip")]
            Self::Gzip { inflater, content } => {
                let consumed = inflater.inflate(piece, super::buffer::READ_SIZE);
                content.push(destination, inflater.batch())?;
                inflater.clear_batch();
                consumed
            }
            #[cfg(feature = "archive")]
            Self::Gathering(bytes) => {
                archive::gather(bytes, piece, destination).map(|()| piece.len())
            }
        }
    }
}

/// A fault in the text before a broken encoding, other than that this text ends too early.
fn fault_in_carried_text(carry: &mut Carry, destination: &mut Destination) -> Option<Error> {
    let error = carry.end(destination).err()?;
    (error.kind() != ErrorKind::Truncated && error.offset().is_some()).then_some(error)
}
