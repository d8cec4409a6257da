//! One input: tells its compression, encoding and format from its first bytes, and undoes the first two.

use super::Destination;
use super::carry::{Carry, PIECE};
#[cfg(feature = "gzip")]
use super::gzip::{self, Inflater};
use super::utf16::Utf16;
use crate::Error;
use crate::io::formats::FormatReader;

#[derive(Default)]
pub(super) struct Input {
    /// Whether gzip was undone already. It is undone only once.
    is_inflated: bool,
    /// The first byte, while it is too little to tell anything by.
    first: Option<u8>,
    stage: Option<Box<Stage>>,
    taken_bytes: u64,
}

enum Stage {
    Plain(Carry),
    /// With a buffer for the UTF-8.
    Utf16(Utf16, Vec<u8>, Carry),
    /// With the input that it holds.
    #[cfg(feature = "gzip")]
    Gzip(Inflater, Input),
}

impl Input {
    /// Takes a bounded part of `chunk`, whatever it inflates to, and returns its length.
    pub fn feed(&mut self, destination: &mut Destination, chunk: &[u8]) -> Result<usize, Error> {
        let stage = match (&mut self.stage, self.first, chunk) {
            (_, _, []) => return Ok(0),
            (Some(stage), ..) => stage,
            (None, None, &[only]) => {
                self.first = Some(only);
                return Ok(1);
            }
            (None, None, _) => self.stage.insert(Stage::detect(chunk, self.is_inflated)),
            (None, Some(first), &[second, ..]) => {
                let stage = self
                    .stage
                    .insert(Stage::detect(&[first, second], self.is_inflated));
                stage.feed(destination, &[first])?;
                stage
            }
        };
        stage
            .feed(destination, chunk)
            .inspect(|&length| self.taken_bytes += length as u64)
    }

    /// Takes all of `chunk`.
    #[cfg(any(feature = "gzip", not(target_family = "wasm")))]
    pub fn push(&mut self, destination: &mut Destination, mut chunk: &[u8]) -> Result<(), Error> {
        while !chunk.is_empty() {
            chunk = &chunk[self.feed(destination, chunk)?..];
        }
        Ok(())
    }

    pub fn end(&mut self, destination: &mut Destination) -> Result<(), Error> {
        let mut stage = match self.stage.take() {
            Some(stage) => stage,
            None => {
                let mut stage = Stage::detect(self.first.as_slice(), self.is_inflated);
                stage.feed(destination, self.first.as_slice())?;
                stage
            }
        };
        match &mut *stage {
            Stage::Plain(carry) => carry.end(destination),
            Stage::Utf16(utf16, _, carry) => carry.end(destination).and_then(|()| utf16.end()),
            #[cfg(feature = "gzip")]
            Stage::Gzip(inflater, inner) => {
                let ended = inflater.end();
                inner.push(destination, inflater.batch()).and(ended)?;
                inner.end(destination)
            }
        }
    }

    /// What undoes its gzip, if it has any, and the input that takes the result.
    #[cfg(all(feature = "gzip", not(target_family = "wasm")))]
    pub fn split_off_gzip(&mut self) -> (Option<&mut Inflater>, &mut Input) {
        if !matches!(self.stage.as_deref(), Some(Stage::Gzip(..))) {
            return (None, self);
        }
        let Some(Stage::Gzip(inflater, inner)) = self.stage.as_deref_mut() else {
            unreachable!("it was just seen")
        };
        (Some(inflater), inner)
    }

    /// How many bytes it has parsed, counted after gzip is undone.
    pub fn parsed_bytes(&self) -> u64 {
        match self.stage.as_deref() {
            #[cfg(feature = "gzip")]
            Some(Stage::Gzip(_, inner)) => inner.parsed_bytes(),
            _ => self.taken_bytes,
        }
    }
}

impl Stage {
    fn detect(start: &[u8], is_inflated: bool) -> Box<Self> {
        Box::new(match (start, is_inflated) {
            #[cfg(feature = "gzip")]
            (_, false) if start.starts_with(&gzip::MAGIC) => Self::Gzip(
                Inflater::new(),
                Input {
                    is_inflated: true,
                    ..Input::default()
                },
            ),
            _ => match Utf16::detect(start) {
                Some(utf16) => Self::Utf16(utf16, Vec::new(), Carry::new(FormatReader::for_text())),
                None => Self::Plain(Carry::new(FormatReader::detect(start))),
            },
        })
    }

    fn feed(&mut self, destination: &mut Destination, chunk: &[u8]) -> Result<usize, Error> {
        let piece = &chunk[..chunk.len().min(PIECE)];
        match self {
            Self::Plain(carry) => carry.feed(destination, chunk),
            Self::Utf16(utf16, text, carry) => {
                text.clear();
                let (decoded, mut rest) = (utf16.decode(piece, text), &text[..]);
                while !rest.is_empty() {
                    rest = &rest[carry.feed(destination, rest)?..];
                }
                decoded.map_err(|error| earlier_fault(carry.end(destination)).unwrap_or(error))?;
                Ok(piece.len())
            }
            #[cfg(feature = "gzip")]
            Self::Gzip(inflater, inner) => {
                let consumed = inflater.inflate(piece, super::buffer::READ_SIZE);
                inner.push(destination, inflater.batch())?;
                inflater.clear_batch();
                consumed
            }
        }
    }
}

/// A fault in what came before a broken encoding is reported first, however the chunks fell.
fn earlier_fault(ended: Result<(), Error>) -> Option<Error> {
    ended
        .err()
        .filter(|error| error.kind() != crate::ErrorKind::Truncated && error.offset().is_some())
}
