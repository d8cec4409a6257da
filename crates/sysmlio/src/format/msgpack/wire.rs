//! MessagePack's encodings of single values.

use crate::base::Stop;
use crate::base::simd::Kernel;
use crate::{Error, ErrorKind};

pub(super) const NIL: u8 = 0xc0;
pub(super) const FALSE: u8 = 0xc2;
pub(super) const TRUE: u8 = 0xc3;
pub(super) const EMPTY_ARRAY: u8 = 0x90;
pub(super) const UUID_HEADER: [u8; 2] = [0xc4, 16];

pub(super) enum Token<'b> {
    Nil,
    Boolean(bool),
    Integer(i128),
    Real(f64),
    Text(&'b str),
    Binary(&'b [u8]),
    Extension(u8, &'b [u8]),
    /// Its items follow. The length is a claim, and never sizes an allocation.
    Array(u32),
    Map(u32),
}

#[derive(Clone, Copy)]
pub(super) struct Cursor<'b> {
    pub bytes: &'b [u8],
    pub at: usize,
}

impl<'b> Cursor<'b> {
    #[inline(always)]
    pub fn rest(&self) -> &'b [u8] {
        &self.bytes[self.at..]
    }

    /// Lets `read` work on a copy. A hot loop's cursor can stay in registers if its address is never taken.
    #[inline(always)]
    pub fn apart<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let mut copy = *self;
        let result = read(&mut copy);
        self.at = copy.at;
        result
    }

    #[inline(always)]
    fn take(&mut self, length: usize) -> Result<&'b [u8], Stop> {
        let taken = self.rest().get(..length).ok_or(Stop::Incomplete)?;
        self.at += length;
        Ok(taken)
    }

    #[inline(always)]
    fn unsigned(&mut self, width: usize) -> Result<u64, Stop> {
        Ok(self
            .take(width)?
            .iter()
            .fold(0, |value, &byte| value << 8 | u64::from(byte)))
    }

    #[inline]
    pub fn token(&mut self) -> Result<Token<'b>, Stop> {
        let start = self.at;
        let marker = self.take(1)?[0];
        let text = |bytes| {
            str::from_utf8(bytes)
                .map(Token::Text)
                .map_err(|_| invalid(start, "a string is not UTF-8"))
        };
        Ok(match marker {
            0..=0x7f | 0xe0.. => Token::Integer((marker as i8).into()),
            0x80..=0x8f => Token::Map((marker & 0xf).into()),
            0x90..=0x9f => Token::Array((marker & 0xf).into()),
            0xa0..=0xbf => text(self.take((marker & 0x1f).into())?)?,
            NIL => Token::Nil,
            0xc1 => return Err(invalid(start, "the byte 0xc1 is no MessagePack")),
            FALSE | TRUE => Token::Boolean(marker == TRUE),
            0xc4..=0xc6 => Token::Binary(self.sized(1 << (marker - 0xc4))?),
            0xc7..=0xc9 => {
                let length = self.unsigned(1 << (marker - 0xc7))?;
                Token::Extension(self.take(1)?[0], self.take(length as usize)?)
            }
            0xca => Token::Real(f32::from_bits(self.unsigned(4)? as u32).into()),
            0xcb => Token::Real(f64::from_bits(self.unsigned(8)?)),
            0xcc..=0xcf => Token::Integer(self.unsigned(1 << (marker - 0xcc))?.into()),
            0xd0..=0xd3 => {
                let unused = 64 - (8 << (marker - 0xd0));
                Token::Integer(
                    (((self.unsigned(1 << (marker - 0xd0))? << unused) as i64) >> unused).into(),
                )
            }
            0xd4..=0xd8 => Token::Extension(self.take(1)?[0], self.take(1 << (marker - 0xd4))?),
            0xd9..=0xdb => text(self.sized(1 << (marker - 0xd9))?)?,
            0xdc | 0xdd => Token::Array(self.unsigned(2 << (marker - 0xdc))? as u32),
            0xde | 0xdf => Token::Map(self.unsigned(2 << (marker - 0xde))? as u32),
        })
    }

    fn sized(&mut self, width: usize) -> Result<&'b [u8], Stop> {
        let length = self.unsigned(width)?;
        self.take(length as usize)
    }

    /// Reads a token that `pick` must accept.
    pub fn expect<T>(
        &mut self,
        what: &str,
        pick: impl FnOnce(Token<'b>) -> Option<T>,
    ) -> Result<T, Stop> {
        let start = self.at;
        pick(self.token()?).ok_or_else(|| invalid(start, &format!("expected {what}")))
    }

    #[inline(always)]
    pub fn array(&mut self, what: &str) -> Result<u32, Stop> {
        let (length, width) = match *self.rest() {
            [marker @ 0x90..=0x9f, ..] => ((marker & 0xf).into(), 1),
            [0xdc, high, low, ..] => (u16::from_be_bytes([high, low]).into(), 3),
            _ => {
                let pick = |token| {
                    if let Token::Array(length) = token {
                        Some(length)
                    } else {
                        None
                    }
                };
                return self.apart(|cursor| cursor.expect(what, pick));
            }
        };
        self.at += width;
        Ok(length)
    }

    pub fn map(&mut self, what: &str) -> Result<u32, Stop> {
        self.expect(what, |token| {
            if let Token::Map(length) = token {
                Some(length)
            } else {
                None
            }
        })
    }

    pub fn text(&mut self, what: &str) -> Result<&'b str, Stop> {
        self.expect(what, |token| {
            if let Token::Text(text) = token {
                Some(text)
            } else {
                None
            }
        })
    }

    /// Passes over this text and returns true, if it is short and comes next.
    #[inline(always)]
    pub fn skip_short_text(&mut self, text: &str) -> bool {
        let Some((&marker, rest)) = self.rest().split_first() else {
            return false;
        };
        let is_next = text.len() < 32
            && marker == 0xa0 | text.len() as u8
            && rest.starts_with(text.as_bytes());
        self.at += if is_next { 1 + text.len() } else { 0 };
        is_next
    }

    /// Passes over `count` values of any depth.
    pub fn skip(&mut self, mut count: u64) -> Result<(), Stop> {
        while count > 0 {
            count = (count - 1).saturating_add(match self.token()? {
                Token::Array(length) => length.into(),
                Token::Map(length) => 2 * u64::from(length),
                _ => 0,
            });
        }
        Ok(())
    }

    /// If one of this format's extension items follows, reads its heading and returns how many values are left in it.
    pub fn extension(&mut self) -> Result<Option<u32>, Stop> {
        /// That of a row's extras.
        const USUAL: &[u8] = b"\x93\xa7sysmlio\x01";
        const { assert!(super::VERSION == 1) };
        if self.rest().starts_with(USUAL) {
            self.at += USUAL.len();
            return Ok(Some(1));
        }
        let mut ahead = *self;
        let Token::Array(length @ 2..) = ahead.token()? else {
            return Ok(None);
        };
        let Token::Text(super::MARK) = ahead.token()? else {
            return Ok(None);
        };
        let start = ahead.at;
        let version = ahead.expect("a format version", |token| {
            if let Token::Integer(own) = token {
                Some(own)
            } else {
                None
            }
        })?;
        if version != super::VERSION.into() {
            let known = super::VERSION;
            let message = format!(
                "the file has format version {version}, and this sysmlio reads {known}; update sysmlio"
            );
            return Err(Error::new(ErrorKind::UnsupportedVersion, message)
                .at(start as u64)
                .into());
        }
        *self = ahead;
        Ok(Some(length - 2))
    }
}

#[cold]
pub(super) fn invalid(at: usize, message: &str) -> Stop {
    Error::new(
        ErrorKind::Syntax,
        format!("this is no valid MessagePack model: {message}"),
    )
    .at(at as u64)
    .into()
}

/// Writes a length after the first of `markers`, for 8, 16 and 32 bits, that is present and wide enough.
#[inline(always)]
fn write_length(out: &mut Vec<u8>, length: usize, markers: [Option<u8>; 3]) {
    match (markers, u8::try_from(length), u16::try_from(length)) {
        ([Some(marker), ..], Ok(length), _) => out.extend([marker, length]),
        ([_, Some(marker), _], _, Ok(length)) => {
            out.extend([marker, (length >> 8) as u8, length as u8])
        }
        ([.., marker], ..) => out.extend(marker.into_iter().chain((length as u32).to_be_bytes())),
    }
}

#[inline]
pub(super) fn write_array(out: &mut Vec<u8>, length: usize) {
    if length < 16 {
        out.push(0x90 | length as u8)
    } else {
        write_length(out, length, [None, Some(0xdc), Some(0xdd)])
    }
}

pub(super) fn write_map(out: &mut Vec<u8>, length: usize) {
    if length < 16 {
        out.push(0x80 | length as u8)
    } else {
        write_length(out, length, [None, Some(0xde), Some(0xdf)])
    }
}

#[inline]
pub(super) fn write_text(out: &mut Vec<u8>, text: &str) {
    write_utf8(out, text.as_bytes());
}

#[inline(always)]
pub(super) fn write_utf8(out: &mut Vec<u8>, text: &[u8]) {
    match text.len() {
        length @ ..32 => out.push(0xa0 | length as u8),
        length => write_length(out, length, [0xd9, 0xda, 0xdb].map(Some)),
    }
    out.extend_from_slice(text);
}

pub(super) fn write_binary(out: &mut Vec<u8>, bytes: &[u8]) {
    write_length(out, bytes.len(), [0xc4, 0xc5, 0xc6].map(Some));
    out.extend_from_slice(bytes);
}

#[inline(always)]
pub(super) fn write_uuid<K: Kernel>(kernel: K, out: &mut Vec<u8>, uuid: &[u8; 16]) {
    let mut value = [0; 18];
    value[..2].copy_from_slice(&UUID_HEADER);
    value[2..].copy_from_slice(&kernel.swap_uuid_order(uuid));
    out.extend_from_slice(&value);
}

#[inline(always)]
pub(super) fn write_extension(out: &mut Vec<u8>, kind: u8, text: &[u8]) {
    write_length(out, text.len(), [0xc7, 0xc8, 0xc9].map(Some));
    out.push(kind);
    out.extend_from_slice(text);
}

/// Writes an extension whose data `write` appends.
#[inline(always)]
pub(super) fn write_extension_with(out: &mut Vec<u8>, kind: u8, write: impl FnOnce(&mut Vec<u8>)) {
    // It is taken to be short, and is moved if it was not.
    let start = out.len();
    out.extend([0xc7, 0, kind]);
    write(out);
    match u8::try_from(out.len() - start - 3) {
        Ok(length) => out[start + 1] = length,
        Err(_) => {
            let written = out.split_off(start);
            write_extension(out, kind, &written[3..]);
        }
    }
}

/// Begins an extension item that has `values` after its name and version.
pub(super) fn write_heading(out: &mut Vec<u8>, values: usize) {
    write_array(out, values + 2);
    write_text(out, super::MARK);
    write_integer(out, super::VERSION);
}

pub(super) fn write_integer(out: &mut Vec<u8>, value: i64) {
    let (marker, width) = match value {
        -32..=0x7f => return out.push(value as u8),
        0x80..=0xff => (0xcc, 1),
        0x100..=0xffff => (0xcd, 2),
        0x1_0000..=0xffff_ffff => (0xce, 4),
        0x1_0000_0000.. => (0xcf, 8),
        -0x80..-32 => (0xd0, 1),
        -0x8000..-0x80 => (0xd1, 2),
        -0x8000_0000..-0x8000 => (0xd2, 4),
        _ => (0xd3, 8),
    };
    out.push(marker);
    out.extend_from_slice(&value.to_be_bytes()[8 - width..]);
}

pub(super) fn write_real(out: &mut Vec<u8>, value: f64) {
    out.push(0xcb);
    out.extend(value.to_be_bytes());
}
