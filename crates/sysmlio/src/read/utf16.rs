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
        Some(Self { is_big_endian, pending: Vec::new(), offset: 0 })
    }

    /// Appends what is valid to `out`, even when an error follows it.
    pub fn decode(&mut self, chunk: &[u8], out: &mut String) -> Result<(), Error> {
        self.pending.extend_from_slice(chunk);
        let unit =
            |&pair: &[u8; 2]| if self.is_big_endian { u16::from_be_bytes(pair) } else { u16::from_le_bytes(pair) };
        let mut pairs = self.pending.as_chunks().0;
        if let [whole @ .., last] = pairs
            && matches!(unit(last), 0xd800..0xdc00)
        {
            // Its second half is yet to come. If the unit before is a first half too, that fails below.
            pairs = whole;
        }
        for character in char::decode_utf16(pairs.iter().map(unit)) {
            let invalid = |_| Error::new(ErrorKind::Syntax, "the text is not valid UTF-16").at(self.offset);
            let character = character.map_err(invalid)?;
            out.push(character);
            self.offset += character.len_utf8() as u64;
        }
        self.pending.drain(..pairs.len() * 2);
        Ok(())
    }

    pub fn end(&self) -> Result<(), Error> {
        if self.pending.is_empty() {
            return Ok(());
        }
        Err(Error::new(ErrorKind::Truncated, "the UTF-16 text ends within a character").at(self.offset))
    }
}
