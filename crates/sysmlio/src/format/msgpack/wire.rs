//! Reads and writes MessagePack's tokens, and the header of an extension item.
//!
//! Invariants: a cursor never passes the end of its bytes, and running out of them is
//! [`Stop::Incomplete`] and not an error, since more may follow. The offset of an error counts from
//! the start of the cursor's bytes.

use std::iter;

use self::marker::*;
use super::{EXTENSION_NAME, FORMAT_VERSION};
use crate::base::Stop;
use crate::base::simd::Kernel;
use crate::{Error, ErrorKind};

/// The first byte of each token, under the names in MessagePack's specification.
///
/// A `FIX` marker holds a small length in its low bits. The others come in families of consecutive
/// markers, in which each has a number or length twice as wide as the one before.
pub(super) mod marker {
    pub const POSITIVE_FIXINT_LAST: u8 = 0x7f;
    pub const FIXMAP: u8 = 0x80;
    pub const FIXMAP_LAST: u8 = 0x8f;
    pub const FIXARRAY: u8 = 0x90;
    pub const FIXARRAY_LAST: u8 = 0x9f;
    pub const FIXSTR: u8 = 0xa0;
    pub const FIXSTR_LAST: u8 = 0xbf;
    pub const NIL: u8 = 0xc0;
    pub const NEVER_USED: u8 = 0xc1;
    pub const FALSE: u8 = 0xc2;
    pub const TRUE: u8 = 0xc3;
    pub const BIN_8: u8 = 0xc4;
    pub const BIN_16: u8 = 0xc5;
    pub const BIN_32: u8 = 0xc6;
    pub const EXT_8: u8 = 0xc7;
    pub const EXT_16: u8 = 0xc8;
    pub const EXT_32: u8 = 0xc9;
    pub const FLOAT_32: u8 = 0xca;
    pub const FLOAT_64: u8 = 0xcb;
    pub const UINT_8: u8 = 0xcc;
    pub const UINT_16: u8 = 0xcd;
    pub const UINT_32: u8 = 0xce;
    pub const UINT_64: u8 = 0xcf;
    pub const INT_8: u8 = 0xd0;
    pub const INT_16: u8 = 0xd1;
    pub const INT_32: u8 = 0xd2;
    pub const INT_64: u8 = 0xd3;
    pub const FIXEXT_1: u8 = 0xd4;
    pub const FIXEXT_4: u8 = 0xd6;
    pub const FIXEXT_16: u8 = 0xd8;
    pub const STR_8: u8 = 0xd9;
    pub const STR_16: u8 = 0xda;
    pub const STR_32: u8 = 0xdb;
    pub const ARRAY_16: u8 = 0xdc;
    pub const ARRAY_32: u8 = 0xdd;
    pub const MAP_16: u8 = 0xde;
    pub const MAP_32: u8 = 0xdf;
    pub const NEGATIVE_FIXINT: u8 = 0xe0;

    pub const EMPTY_ARRAY: u8 = FIXARRAY;
    pub const ARRAY_OF_ONE: u8 = FIXARRAY | 1;
    pub const ARRAY_OF_TWO: u8 = FIXARRAY | 2;

    /// The bits of a `FIXARRAY` or `FIXMAP` that hold its length, and so also the greatest length.
    pub const FIX_LENGTH: u8 = 0x0f;
    /// The same for a `FIXSTR`.
    pub const FIXSTR_LENGTH: u8 = 0x1f;
}

pub(super) const UUID_HEADER: [u8; 2] = [BIN_8, 16];
/// The size of a UUID with its header.
pub(super) const UUID_TOKEN_BYTES: usize = UUID_HEADER.len() + 16;
/// How many values begin every extension item: the name and the format version.
const ITEM_HEADER_VALUES: u32 = 2;

pub(super) enum Token<'b> {
    Nil,
    Boolean(bool),
    Integer(i128),
    Real(f64),
    Text(&'b str),
    Binary(&'b [u8]),
    /// The type and the data of an `ext` value.
    Ext(u8, &'b [u8]),
    /// The number of items, which follow. The input may lie, so this never sizes an allocation.
    Array(u32),
    /// The number of entries, which follow. It never sizes an allocation either.
    Map(u32),
}

/// What was read from the front of a slice, and the bytes after it. Hot loops pass slices in place
/// of a [`Cursor`].
pub(super) struct Parsed<'b, T> {
    pub value: T,
    pub rest: &'b [u8],
}

/// A place in the input. Where a method takes `what`, its error says "expected `what`".
#[derive(Clone, Copy)]
pub(super) struct Cursor<'b> {
    pub bytes: &'b [u8],
    pub offset: usize,
}

impl<'b> Cursor<'b> {
    #[inline(always)]
    pub fn rest(&self) -> &'b [u8] {
        &self.bytes[self.offset..]
    }

    /// Moves on to `rest`, which must be a tail of [`Cursor::rest`].
    #[inline(always)]
    pub fn advance_to(&mut self, rest: &[u8]) {
        debug_assert!(rest.len() <= self.rest().len());
        self.offset = self.bytes.len() - rest.len();
    }

    /// Lets `read` work on a copy, and then moves to where that stopped. A hot loop's cursor can
    /// stay in registers only if its address is never taken.
    #[inline(always)]
    pub fn with_copy<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let mut copy = *self;
        let result = read(&mut copy);
        self.offset = copy.offset;
        result
    }

    #[inline(always)]
    fn take(&mut self, length: usize) -> Result<&'b [u8], Stop> {
        let taken = self.rest().get(..length).ok_or(Stop::Incomplete)?;
        self.offset += length;
        Ok(taken)
    }

    /// Reads a big-endian number of `width` bytes.
    #[inline(always)]
    fn unsigned(&mut self, width: usize) -> Result<u64, Stop> {
        let mut value = 0;
        for &byte in self.take(width)? {
            value = value << 8 | u64::from(byte);
        }
        Ok(value)
    }

    /// Reads a length of `width` bytes, and then that many bytes.
    fn length_prefixed(&mut self, width: usize) -> Result<&'b [u8], Stop> {
        let length = self.unsigned(width)?;
        self.take(length as usize)
    }

    #[inline]
    pub fn token(&mut self) -> Result<Token<'b>, Stop> {
        let start = self.offset;
        let marker = self.take(1)?[0];
        let text = |bytes| {
            str::from_utf8(bytes)
                .map(Token::Text)
                .map_err(|_| invalid(start, "a string is not valid UTF-8"))
        };
        Ok(match marker {
            0..=POSITIVE_FIXINT_LAST | NEGATIVE_FIXINT.. => Token::Integer((marker as i8).into()),
            FIXMAP..=FIXMAP_LAST => Token::Map((marker & FIX_LENGTH).into()),
            FIXARRAY..=FIXARRAY_LAST => Token::Array((marker & FIX_LENGTH).into()),
            FIXSTR..=FIXSTR_LAST => text(self.take((marker & FIXSTR_LENGTH).into())?)?,
            NIL => Token::Nil,
            NEVER_USED => return Err(invalid(start, "no value can begin with the byte 0xc1")),
            FALSE | TRUE => Token::Boolean(marker == TRUE),
            BIN_8..=BIN_32 => Token::Binary(self.length_prefixed(1 << (marker - BIN_8))?),
            EXT_8..=EXT_32 => {
                let length = self.unsigned(1 << (marker - EXT_8))?;
                let ext_type = self.take(1)?[0];
                Token::Ext(ext_type, self.take(length as usize)?)
            }
            FLOAT_32 => Token::Real(f32::from_bits(self.unsigned(4)? as u32).into()),
            FLOAT_64 => Token::Real(f64::from_bits(self.unsigned(8)?)),
            UINT_8..=UINT_64 => Token::Integer(self.unsigned(1 << (marker - UINT_8))?.into()),
            INT_8..=INT_64 => {
                // Shifting up and back down extends the sign.
                let unused_bits = 64 - (8 << (marker - INT_8));
                let top_aligned = self.unsigned(1 << (marker - INT_8))? << unused_bits;
                Token::Integer((top_aligned as i64 >> unused_bits).into())
            }
            FIXEXT_1..=FIXEXT_16 => {
                let ext_type = self.take(1)?[0];
                Token::Ext(ext_type, self.take(1 << (marker - FIXEXT_1))?)
            }
            STR_8..=STR_32 => text(self.length_prefixed(1 << (marker - STR_8))?)?,
            ARRAY_16 | ARRAY_32 => Token::Array(self.unsigned(2 << (marker - ARRAY_16))? as u32),
            MAP_16 | MAP_32 => Token::Map(self.unsigned(2 << (marker - MAP_16))? as u32),
        })
    }

    /// Reads a token, and fails unless `accept` makes something of it.
    pub fn expect<T>(
        &mut self,
        what: &str,
        accept: impl FnOnce(Token<'b>) -> Option<T>,
    ) -> Result<T, Stop> {
        let start = self.offset;
        accept(self.token()?).ok_or_else(|| invalid(start, &format!("expected {what}")))
    }

    /// Reads the header of an array, and returns its length.
    #[inline(always)]
    pub fn array(&mut self, what: &str) -> Result<u32, Stop> {
        let (length, header_bytes) = match *self.rest() {
            [marker @ FIXARRAY..=FIXARRAY_LAST, ..] => ((marker & FIX_LENGTH).into(), 1),
            [ARRAY_16, high, low, ..] => (u16::from_be_bytes([high, low]).into(), 3),
            _ => {
                let accept = |token| match token {
                    Token::Array(length) => Some(length),
                    _ => None,
                };
                return self.with_copy(|cursor| cursor.expect(what, accept));
            }
        };
        self.offset += header_bytes;
        Ok(length)
    }

    /// Reads the header of an array of exactly two items.
    pub fn pair(&mut self, what: &str) -> Result<(), Stop> {
        self.expect(what, |token| match token {
            Token::Array(2) => Some(()),
            _ => None,
        })
    }

    /// Reads the header of a map, and returns its number of entries.
    pub fn map(&mut self, what: &str) -> Result<u32, Stop> {
        self.expect(what, |token| match token {
            Token::Map(length) => Some(length),
            _ => None,
        })
    }

    pub fn text(&mut self, what: &str) -> Result<&'b str, Stop> {
        self.expect(what, |token| match token {
            Token::Text(text) => Some(text),
            _ => None,
        })
    }

    /// Skips `text` if it comes next as a `FIXSTR`, and returns whether it did.
    #[inline(always)]
    pub fn skip_short_text(&mut self, text: &str) -> bool {
        let Some((&marker, rest)) = self.rest().split_first() else {
            return false;
        };
        let is_next = text.len() <= usize::from(FIXSTR_LENGTH)
            && marker == FIXSTR | text.len() as u8
            && rest.starts_with(text.as_bytes());
        self.offset += if is_next { 1 + text.len() } else { 0 };
        is_next
    }

    /// Skips one value. It counts tokens and does not recurse, so any depth is safe.
    pub fn skip_value(&mut self) -> Result<(), Stop> {
        let mut values_left: u64 = 1;
        while values_left > 0 {
            let nested_values = match self.token()? {
                Token::Array(length) => length.into(),
                Token::Map(length) => 2 * u64::from(length),
                _ => 0,
            };
            values_left = (values_left - 1).saturating_add(nested_values);
        }
        Ok(())
    }

    /// If an extension item comes next, reads its header and returns how many values are left in
    /// it. For any other value it returns `None` and stays where it is.
    pub fn extension_item(&mut self) -> Result<Option<u32>, Stop> {
        /// The header of a row's extras: an array of three, the name and the version.
        const EXTRAS_HEADER: &[u8] = b"\x93\xa7sysmlio\x01";
        const { assert!(FORMAT_VERSION == 1) };
        if self.rest().starts_with(EXTRAS_HEADER) {
            self.offset += EXTRAS_HEADER.len();
            return Ok(Some(1));
        }

        let mut ahead = *self;
        let Token::Array(length @ ITEM_HEADER_VALUES..) = ahead.token()? else {
            return Ok(None);
        };
        let Token::Text(EXTENSION_NAME) = ahead.token()? else {
            return Ok(None);
        };
        let version_start = ahead.offset;
        let version = ahead.expect("a format version", |token| match token {
            Token::Integer(version) => i64::try_from(version).ok(),
            _ => None,
        })?;
        if version != FORMAT_VERSION {
            let message = format!(
                "the file has format version {version}, but this release of sysmlio reads only \
                 version {FORMAT_VERSION}; update sysmlio"
            );
            let error = Error::new(ErrorKind::UnsupportedVersion, message);
            return Err(error.at(version_start as u64).into());
        }
        *self = ahead;
        Ok(Some(length - ITEM_HEADER_VALUES))
    }
}

/// The error for an input that breaks the format. It has no offset yet.
#[cold]
pub(super) fn syntax_error(reason: &str) -> Error {
    let message = format!("this is not a valid MessagePack model: {reason}");
    Error::new(ErrorKind::Syntax, message)
}

/// Stops with a [`syntax_error`] at `offset`.
#[cold]
pub(super) fn invalid(offset: usize, reason: &str) -> Stop {
    syntax_error(reason).at(offset as u64).into()
}

/// Writes a length after the first marker that is wide enough for it. Arrays and maps have no
/// marker for 8 bits.
#[inline(always)]
fn write_length(
    out: &mut Vec<u8>,
    length: usize,
    marker_8: Option<u8>,
    marker_16: u8,
    marker_32: u8,
) {
    if let Some(marker_8) = marker_8
        && let Ok(length) = u8::try_from(length)
    {
        out.extend([marker_8, length]);
    } else if let Ok(length) = u16::try_from(length) {
        let [high, low] = length.to_be_bytes();
        out.extend([marker_16, high, low]);
    } else {
        out.extend(iter::once(marker_32).chain((length as u32).to_be_bytes()));
    }
}

/// Writes the header of an array.
#[inline]
pub(super) fn write_array(out: &mut Vec<u8>, length: usize) {
    if length <= usize::from(FIX_LENGTH) {
        out.push(FIXARRAY | length as u8);
    } else {
        write_length(out, length, None, ARRAY_16, ARRAY_32);
    }
}

/// Writes the header of a map.
pub(super) fn write_map(out: &mut Vec<u8>, length: usize) {
    if length <= usize::from(FIX_LENGTH) {
        out.push(FIXMAP | length as u8);
    } else {
        write_length(out, length, None, MAP_16, MAP_32);
    }
}

#[inline]
pub(super) fn write_text(out: &mut Vec<u8>, text: &str) {
    write_utf8(out, text.as_bytes());
}

#[inline(always)]
pub(super) fn write_utf8(out: &mut Vec<u8>, text: &[u8]) {
    if text.len() <= usize::from(FIXSTR_LENGTH) {
        out.push(FIXSTR | text.len() as u8);
    } else {
        write_length(out, text.len(), Some(STR_8), STR_16, STR_32);
    }
    out.extend_from_slice(text);
}

pub(super) fn write_binary(out: &mut Vec<u8>, bytes: &[u8]) {
    write_length(out, bytes.len(), Some(BIN_8), BIN_16, BIN_32);
    out.extend_from_slice(bytes);
}

/// Writes a UUID in .NET's byte order.
#[inline(always)]
pub(super) fn write_uuid<K: Kernel>(kernel: K, out: &mut Vec<u8>, uuid: &[u8; 16]) {
    let mut token = [0; UUID_TOKEN_BYTES];
    token[..UUID_HEADER.len()].copy_from_slice(&UUID_HEADER);
    token[UUID_HEADER.len()..].copy_from_slice(&kernel.swap_uuid_order(uuid));
    out.extend_from_slice(&token);
}

#[inline(always)]
pub(super) fn write_ext(out: &mut Vec<u8>, ext_type: u8, data: &[u8]) {
    write_length(out, data.len(), Some(EXT_8), EXT_16, EXT_32);
    out.push(ext_type);
    out.extend_from_slice(data);
}

/// Writes an `ext` value whose data `write_data` appends.
#[inline(always)]
pub(super) fn write_ext_with(
    out: &mut Vec<u8>,
    ext_type: u8,
    write_data: impl FnOnce(&mut Vec<u8>),
) {
    // The length is not known yet. Most data fits the shortest header, so that is written first
    // and replaced if it turns out to be too short.
    let start = out.len();
    let short_header = [EXT_8, 0, ext_type];
    out.extend(short_header);
    write_data(out);
    match u8::try_from(out.len() - start - short_header.len()) {
        Ok(length) => out[start + 1] = length,
        Err(_) => {
            let written = out.split_off(start);
            write_ext(out, ext_type, &written[short_header.len()..]);
        }
    }
}

/// Writes the header of an extension item that has `value_count` values after its name and version.
pub(super) fn begin_extension_item(out: &mut Vec<u8>, value_count: usize) {
    write_array(out, value_count + ITEM_HEADER_VALUES as usize);
    write_text(out, EXTENSION_NAME);
    write_integer(out, FORMAT_VERSION);
}

/// Writes an integer in its shortest form.
pub(super) fn write_integer(out: &mut Vec<u8>, value: i64) {
    let (marker, width) = match value {
        // A `FIXINT` is its own marker.
        -32..=0x7f => return out.push(value as u8),
        0x80..=0xff => (UINT_8, 1),
        0x100..=0xffff => (UINT_16, 2),
        0x1_0000..=0xffff_ffff => (UINT_32, 4),
        0x1_0000_0000.. => (UINT_64, 8),
        -0x80..-32 => (INT_8, 1),
        -0x8000..-0x80 => (INT_16, 2),
        -0x8000_0000..-0x8000 => (INT_32, 4),
        _ => (INT_64, 8),
    };
    out.push(marker);
    out.extend_from_slice(&value.to_be_bytes()[size_of::<i64>() - width..]);
}

pub(super) fn write_real(out: &mut Vec<u8>, value: f64) {
    out.push(FLOAT_64);
    out.extend(value.to_be_bytes());
}
