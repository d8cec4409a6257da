//! UTF-16 to UTF-8, chunk by chunk.

use crate::{Error, ErrorKind};

pub(super) struct Utf16 {
    is_big_endian: bool,
    /// An odd byte or half of a surrogate pair, and then the next chunk.
    pending: Vec<u8>,
    offset: u64,
}

impl Utf16 {
    /// Tells UTF-16 by its BOM, or by the zero byte of an opening bracket.
    pub fn detect(start: &[u8]) -> Option<Self> {
        let is_big_endian = match start {
            [0xff, 0xfe, ..] | [b'[' | b'{', 0, ..] => false,
            [0xfe, 0xff, ..] | [0, b'[' | b'{', ..] => true,
            _ => return None,
        };
        Some(Self {
            is_big_endian,
            pending: Vec::new(),
            offset: 0,
        })
    }

    /// Appends what is valid to `out`, even when an error follows it.
    pub fn decode(&mut self, chunk: &[u8], out: &mut Vec<u8>) -> Result<(), Error> {
        self.pending.extend_from_slice(chunk);
        let unit = |&pair: &[u8; 2]| {
            if self.is_big_endian {
                u16::from_be_bytes(pair)
            } else {
                u16::from_le_bytes(pair)
            }
        };
        let (all, start) = (self.pending.as_chunks().0, out.len());
        let mut pairs = all;
        loop {
            pairs = &pairs[copy_ascii(pairs, unit, out)..];
            // A first half at the very end waits for its second.
            if matches!(pairs, [] | [_])
                && pairs
                    .iter()
                    .all(|last| matches!(unit(last), 0xd800..0xdc00))
            {
                break;
            }
            let Some(Ok(character)) = char::decode_utf16(pairs.iter().map(unit)).next() else {
                let offset = self.offset + (out.len() - start) as u64;
                return Err(
                    Error::new(ErrorKind::Syntax, "the text is not valid UTF-16").at(offset),
                );
            };
            out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
            pairs = &pairs[character.len_utf16()..];
        }
        self.offset += (out.len() - start) as u64;
        self.pending.drain(..2 * (all.len() - pairs.len()));
        Ok(())
    }

    pub fn end(&self) -> Result<(), Error> {
        if self.pending.is_empty() {
            return Ok(());
        }
        Err(Error::new(
            ErrorKind::Truncated,
            "the UTF-16 text ends within a character",
        )
        .at(self.offset))
    }
}

/// Appends the leading characters that are ASCII, as nearly all of JSON is, and returns their number.
#[inline(always)]
fn copy_ascii(pairs: &[[u8; 2]], unit: impl Fn(&[u8; 2]) -> u16, out: &mut Vec<u8>) -> usize {
    // Whole blocks without an early exit, which the compiler turns into vector instructions.
    let is_ascii =
        |block: &&[[u8; 2]; 32]| block.iter().fold(0, |bits, pair| bits | unit(pair)) < 0x80;
    let in_blocks = 32 * pairs.as_chunks().0.iter().take_while(is_ascii).count();
    let length = in_blocks
        + pairs[in_blocks..]
            .iter()
            .take_while(|pair| unit(pair) < 0x80)
            .count();
    out.extend(pairs[..length].iter().map(|pair| unit(pair) as u8));
    length
}
