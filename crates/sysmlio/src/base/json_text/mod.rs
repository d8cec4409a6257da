//! The JSON grammar, with no knowledge of SysML.
//!
//! This is not the JSON *format*, which gives such text its meaning. The grammar lies in the bottom
//! layer because JSON text turns up everywhere: the store keeps values that it does not understand
//! as JSON, MessagePack files embed those, servers send their errors as JSON, and front ends get
//! their results as JSON.
//!
//! A [`Tape`] checks one value and lists its tokens, a [`JsonNode`] looks inside that value, and
//! [`JsonText`] builds new text.

mod equality;
mod node;
pub(crate) mod number;
pub(crate) mod string;
mod tape;
mod writer;

pub(crate) use self::equality::is_same_value;
pub(crate) use self::node::{JsonNode, Kind};
pub(crate) use self::number::Number;
pub(crate) use self::tape::{ScanStart, Scanned, Tape, Wrappers, keyword, too_deep};
pub use self::writer::JsonText;
use super::Stop;
use crate::{Error, ErrorKind};

/// A syntax error at the offset `at`.
#[cold]
pub(crate) fn syntax(at: usize, message: &str) -> Stop {
    Error::new(ErrorKind::Syntax, message).at(at as u64).into()
}

/// A syntax error that also names the slips that people make when they edit JSON by hand.
#[cold]
pub(crate) fn unexpected(bytes: &[u8], at: usize, expected: &str) -> Stop {
    let byte_before = bytes[..at].trim_ascii_end().last();
    let hint = match (byte_before, bytes[at]) {
        (Some(b','), b']' | b'}') => "; JSON allows no trailing comma",
        (_, b'/' | b'#') => "; JSON allows no comments",
        _ => "",
    };
    syntax(at, &format!("expected {expected}{hint}"))
}

/// The byte at the offset `at`. If there is none, the value may go on in the next chunk.
#[inline(always)]
pub(crate) fn byte_at(bytes: &[u8], at: usize) -> Result<u8, Stop> {
    bytes.get(at).copied().ok_or(Stop::Incomplete)
}
