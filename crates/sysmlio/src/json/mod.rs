//! The JSON format.
//!
//! Reading has two paths. The general one checks one item into a [`Tape`] and interprets it, and is the only place
//! that knows dialects and repairs. From what it reads, the fast one learns templates, and then takes every item
//! that differs from an earlier one only in its values.

mod decoder;
mod element;
mod encoder;
mod fast;
mod foreign;
mod heading;
mod item;
mod node;
mod number;
mod printer;
mod reference;
mod results;
mod string;
mod tape;
mod value;

pub(crate) use self::decoder::JsonDecoder;
pub(crate) use self::encoder::JsonEncoder;
pub(crate) use self::fast::Templates;
pub(crate) use self::number::Number;
pub(crate) use self::printer::Printer;
pub(crate) use self::reference::decorate;
pub(crate) use self::tape::Tape;
use crate::Error;

/// Why a scan ended without a result.
pub(crate) enum Stop {
    /// The bytes ran out.
    Incomplete,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

#[cold]
fn syntax(at: usize, message: &str) -> Stop {
    Error::new(crate::ErrorKind::Syntax, message)
        .at(at as u64)
        .into()
}

/// Names the slips that people make when they edit JSON by hand.
#[cold]
fn unexpected(bytes: &[u8], at: usize, expected: &str) -> Stop {
    let hint = match (bytes[..at].trim_ascii_end().last(), bytes[at]) {
        (Some(b','), b']' | b'}') => "; JSON allows no trailing comma",
        (_, b'/' | b'#') => "; JSON allows no comments",
        _ => "",
    };
    syntax(at, &format!("expected {expected}{hint}"))
}

#[inline(always)]
fn byte_at(bytes: &[u8], at: usize) -> Result<u8, Stop> {
    bytes.get(at).copied().ok_or(Stop::Incomplete)
}
