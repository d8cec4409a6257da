//! One input: tells its compression, encoding and format from its first bytes, and undoes the first two.

use super::Intake;
use super::carry::{Carry, Format};
use super::utf16::Utf16;
use crate::Error;
use crate::json::JsonDecoder;
use crate::msgpack::MessagePackDecoder;

/// The most that one call takes. The store is checked and grown once for each piece.
pub(super) const PIECE: usize = 256 << 10;

#[derive(Default)]
pub(super) struct Input {
    is_inflated: bool,
    /// The first byte, while it is too little to tell anything by.
    first: Option<u8>,
    stage: Option<Box<Stage>>,
}

enum Stage {
    Plain(Carry),
    Utf16(Utf16, String, Carry),
    #[cfg(feature = "gzip")]
    Gzip(gzip::Gzip),
}

impl Input {
    /// Takes a bounded part of `chunk`, whatever it inflates to, and returns its length.
    pub fn feed(&mut self, intake: &mut Intake, chunk: &[u8]) -> Result<usize, Error> {
        let piece = &chunk[..chunk.len().min(PIECE)];
        let stage = match (&mut self.stage, self.first, piece) {
            (_, _, []) => return Ok(0),
            (Some(stage), ..) => stage,
            (None, None, &[only]) => {
                self.first = Some(only);
                return Ok(1);
            }
            (None, None, _) => self.stage.insert(Stage::detect(piece, self.is_inflated)),
            (None, Some(first), &[second, ..]) => {
                let stage = self.stage.insert(Stage::detect(&[first, second], self.is_inflated));
                stage.feed(intake, &[first])?;
                stage
            }
        };
        stage.feed(intake, piece)
    }

    #[cfg(feature = "gzip")]
    pub fn push(&mut self, intake: &mut Intake, mut chunk: &[u8]) -> Result<(), Error> {
        while !chunk.is_empty() {
            chunk = &chunk[self.feed(intake, chunk)?..];
        }
        Ok(())
    }

    pub fn end(&mut self, intake: &mut Intake) -> Result<(), Error> {
        let mut stage = match self.stage.take() {
            Some(stage) => stage,
            None => {
                let mut stage = Stage::detect(self.first.as_slice(), self.is_inflated);
                stage.feed(intake, self.first.as_slice())?;
                stage
            }
        };
        match &mut *stage {
            Stage::Plain(carry) => carry.end(intake),
            Stage::Utf16(utf16, _, carry) => carry.end(intake).and_then(|()| utf16.end()),
            #[cfg(feature = "gzip")]
            Stage::Gzip(gzip) => gzip.end(intake),
        }
    }
}

impl Stage {
    fn detect(start: &[u8], is_inflated: bool) -> Box<Self> {
        let json = || Carry::new(Format::Json(JsonDecoder::default()));
        Box::new(match (start, is_inflated) {
            #[cfg(feature = "gzip")]
            ([0x1f, 0x8b, ..], false) => Self::Gzip(gzip::Gzip::new(Input { is_inflated: true, ..Input::default() })),
            ([0xdc | 0xdd, ..], _) => Self::Plain(Carry::new(Format::MessagePack(MessagePackDecoder::default()))),
            _ => match Utf16::detect(start) {
                Some(utf16) => Self::Utf16(utf16, String::new(), json()),
                None => Self::Plain(json()),
            },
        })
    }

    fn feed(&mut self, intake: &mut Intake, piece: &[u8]) -> Result<usize, Error> {
        match self {
            Self::Plain(carry) => carry.push(intake, piece)?,
            Self::Utf16(utf16, text, carry) => {
                text.clear();
                let decoded = utf16.decode(piece, text);
                carry.push(intake, text.as_bytes())?;
                decoded.map_err(|error| earlier_fault(carry.end(intake)).unwrap_or(error))?;
            }
            #[cfg(feature = "gzip")]
            Self::Gzip(gzip) => return gzip.feed(intake, piece),
        }
        Ok(piece.len())
    }
}

/// A fault in what came before a broken encoding is reported first, however the chunks fell.
fn earlier_fault(ended: Result<(), Error>) -> Option<Error> {
    ended.err().filter(|error| error.kind() != crate::ErrorKind::Truncated && error.offset().is_some())
}

#[cfg(feature = "gzip")]
mod gzip {
    use std::io::Write;

    use flate2::write::MultiGzDecoder;

    use super::{Input, Intake};
    use crate::{Error, ErrorKind};

    /// How much is inflated before it is parsed.
    const BATCH: usize = 128 << 10;

    pub(super) struct Gzip {
        inflater: MultiGzDecoder<Vec<u8>>,
        inner: Input,
        offset: u64,
    }

    impl Gzip {
        pub fn new(inner: Input) -> Self {
            Self { inflater: MultiGzDecoder::new(Vec::new()), inner, offset: 0 }
        }

        pub fn feed(&mut self, intake: &mut Intake, piece: &[u8]) -> Result<usize, Error> {
            let mut consumed = 0;
            while consumed < piece.len() && self.inflater.get_ref().len() < BATCH {
                match self.inflater.write(&piece[consumed..]) {
                    Ok(0) => return Err(self.error(ErrorKind::Syntax, "the gzip data is damaged")),
                    Ok(length) => consumed += length,
                    Err(cause) => {
                        return Err(self.error(ErrorKind::Syntax, &format!("the gzip data is damaged ({cause})")));
                    }
                }
            }
            self.pass_on(intake).map(|()| consumed)
        }

        pub fn end(&mut self, intake: &mut Intake) -> Result<(), Error> {
            let finished = self.inflater.try_finish();
            self.pass_on(intake)?;
            let message = "the gzip data ends too early or fails its checksum; the file may be cut off";
            finished.map_err(|_| self.error(ErrorKind::Truncated, message))?;
            self.inner.end(intake)
        }

        fn pass_on(&mut self, intake: &mut Intake) -> Result<(), Error> {
            let inflated = self.inflater.get_mut();
            self.offset += inflated.len() as u64;
            let result = self.inner.push(intake, inflated);
            inflated.clear();
            result
        }

        fn error(&self, kind: ErrorKind, message: &str) -> Error {
            Error::new(kind, message).at(self.offset + self.inflater.get_ref().len() as u64)
        }
    }
}
