//! Turns UTF-16 into UTF-8, chunk by chunk. Windows PowerShell writes UTF-16 when output is
//! redirected to a file.

use crate::{Error, ErrorKind};

/// One code unit, as its two bytes in the input.
type Unit = [u8; 2];

pub(super) struct Utf16 {
    is_big_endian: bool,
    /// Between chunks, what could not be decoded yet: an odd byte, or the first half of a surrogate
    /// pair.
    pending: Vec<u8>,
    /// How much UTF-8 it has given.
    offset: u64,
}

impl Utf16 {
    /// Tells UTF-16 by its BOM, or by the zero byte of an opening bracket.
    pub fn detect(start: &[u8]) -> Option<Self> {
        let is_big_endian = match start {
            [0xff, 0xfe, ..] | [b'[' | b'{' | b'<', 0, ..] => false,
            [0xfe, 0xff, ..] | [0, b'[' | b'{' | b'<', ..] => true,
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
        let value_of = |&unit: &Unit| {
            if self.is_big_endian {
                u16::from_be_bytes(unit)
            } else {
                u16::from_le_bytes(unit)
            }
        };
        let (all_units, _odd_byte) = self.pending.as_chunks();
        let length_before = out.len();

        let mut units = all_units;
        loop {
            units = &units[copy_ascii(units, value_of, out)..];
            match units {
                [] => break,
                // The first half of a surrogate pair waits for its second.
                [last] if matches!(value_of(last), 0xd800..0xdc00) => break,
                _ => {}
            }
            let Some(Ok(character)) = char::decode_utf16(units.iter().map(value_of)).next() else {
                let offset = self.offset + (out.len() - length_before) as u64;
                return Err(
                    Error::new(ErrorKind::Syntax, "the text is not valid UTF-16").at(offset),
                );
            };
            out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
            units = &units[character.len_utf16()..];
        }

        self.offset += (out.len() - length_before) as u64;
        let decoded_bytes = size_of_val(all_units) - size_of_val(units);
        self.pending.drain(..decoded_bytes);
        debug_assert!(self.pending.len() <= 3);
        Ok(())
    }

    /// Fails if the input ended within a character.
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

/// Appends the leading characters that are ASCII, as nearly all of JSON is, and returns their
/// number.
#[inline(always)]
fn copy_ascii(units: &[Unit], value_of: impl Fn(&Unit) -> u16, out: &mut Vec<u8>) -> usize {
    const BLOCK: usize = 32;
    // A whole block is tested without an early exit, which lets the compiler use vector
    // instructions.
    let is_ascii =
        |block: &&[Unit; BLOCK]| block.iter().fold(0, |bits, unit| bits | value_of(unit)) < 0x80;
    let (blocks, _) = units.as_chunks();
    let in_blocks = BLOCK * blocks.iter().take_while(is_ascii).count();
    let length = in_blocks
        + units[in_blocks..]
            .iter()
            .take_while(|unit| value_of(unit) < 0x80)
            .count();
    out.extend(units[..length].iter().map(|unit| value_of(unit) as u8));
    length
}
