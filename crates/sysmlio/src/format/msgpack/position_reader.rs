//! The fast path for the positions of a row: the values that SysML2.NET's layout gives every element of a metaclass.
//!
//! Most positions hold a constant of one byte, so runs of those are passed over at once. Each position leaves one
//! *symbol*: the marker of its constant, the code of its value, or which literal it is. The symbols of a row are its
//! [`Signature`], and are all that its shape depends on.

use super::value_reader::{self, CONSTANT_CODES, CONSTANTS, NIL_UUID, ValueReader};
use super::wire::{self, Cursor};
use crate::base::Stop;
use crate::base::metamodel::Enumeration;
use crate::base::simd::{BLOCK, Block, Case, Kernel, chunk_at, rarely};
use crate::store::{Code, Deferred, Field, Key, Store};
use crate::{Class, Property};

pub(super) type Signature = Block;
const FIRST_LITERAL: u8 = 0x80;
const OWN_ID_HEADER: [u8; 2] = [0xd9, 36];

struct Position {
    key: Key,
    enumeration: Option<Enumeration>,
    /// The enumeration's literals as they are written, each with a mask for its length.
    literals: Vec<(u128, u128)>,
}

/// Those of one metaclass.
pub(super) struct Positions {
    positions: Vec<Position>,
    element_id: usize,
    /// Those of the last row, with room to write a whole block past any of them.
    symbols: [Block; 3],
}

impl Positions {
    pub fn new(class: Class) -> Self {
        let written = |name: &&str| {
            let mut bytes = Vec::new();
            wire::write_text(&mut bytes, name);
            let mask = u128::MAX >> (128 - 8 * bytes.len());
            (
                bytes
                    .iter()
                    .rfold(0, |bits, &byte| bits << 8 | u128::from(byte)),
                mask,
            )
        };
        let position = |key| {
            let enumeration = value_reader::enumeration_at(class.into(), key);
            let literals = enumeration
                .map_or(&[][..], Enumeration::literals)
                .iter()
                .map(written)
                .collect();
            Position {
                key,
                enumeration,
                literals,
            }
        };
        let positions: Vec<_> = class
            .stored()
            .map(|(_, declaration)| position(declaration.property().into()))
            .collect();
        let element_id = positions
            .iter()
            .position(|position| position.key == Property::ElementId.into());
        Self {
            positions,
            element_id: element_id.unwrap_or(usize::MAX),
            symbols: [[0; BLOCK]; 3],
        }
    }

    pub fn len(&self) -> usize {
        self.positions.len()
    }

    /// Reads the positions that follow the row's id, which is `id`, and pushes their words.
    #[inline(always)]
    pub fn read<K: Kernel>(
        &mut self,
        kernel: K,
        cursor: &mut Cursor,
        store: &mut Store,
        deferred: &mut Deferred,
        values: &mut ValueReader,
        id: &[u8; 16],
    ) -> Result<(), Stop> {
        let (count, mut rest, mut index) = (self.len().min(BLOCK), cursor.rest(), 0);
        while index < count {
            if let Some(ahead) = rest.first_chunk() {
                let run = kernel.prefix_among(ahead, CONSTANTS).min(count - index);
                self.symbols.as_flattened_mut()[index..][..BLOCK].copy_from_slice(ahead);
                (index, rest) = (index + run, &rest[run..]);
                if index >= count {
                    break;
                }
            }
            (self.symbols.as_flattened_mut()[index], rest) = match self
                .common_value(kernel, rest, store, deferred, index, id)
            {
                Some(found) => found,
                None => {
                    rarely();
                    let mut here = Cursor {
                        bytes: cursor.bytes,
                        at: cursor.bytes.len() - rest.len(),
                    };
                    let Position {
                        key, enumeration, ..
                    } = self.positions[index];
                    let field =
                        values.read(kernel, &mut here, store, deferred, (key, enumeration), 0)?;
                    let is_literal = field.code() == Code::Literal;
                    (
                        if is_literal {
                            FIRST_LITERAL | field.word() as u8
                        } else {
                            field.code() as u8
                        },
                        here.rest(),
                    )
                }
            };
            index += 1;
        }
        cursor.at = cursor.bytes.len() - rest.len();
        self.symbols.as_flattened_mut()[count..][..BLOCK].fill(0);
        Ok(())
    }

    /// That of the row that was read last.
    #[inline(always)]
    pub fn signature(&self) -> &Signature {
        &self.symbols[0]
    }

    /// Takes a value of the commonest kinds. Returns its symbol and what follows it, or `None` with nothing pushed.
    #[inline(always)]
    fn common_value<'b, K: Kernel>(
        &self,
        kernel: K,
        bytes: &'b [u8],
        store: &mut Store,
        deferred: &mut Deferred,
        index: usize,
        id: &[u8; 16],
    ) -> Option<(u8, &'b [u8])> {
        let (&marker, after) = bytes.split_first()?;
        let (length, text) = match marker {
            0xd9 if index == self.element_id
                && bytes.starts_with(&OWN_ID_HEADER)
                && kernel
                    .parse_uuid(chunk_at(bytes, 2)?, Case::Lower)
                    .is_some_and(|uuid| uuid == *id)
                && *id != NIL_UUID =>
            {
                return Some((Code::OwnId as u8, &bytes[2 + 36..]));
            }
            0xd9 => after.split_first().map(|(&length, text)| (length, text))?,
            0xa0..=0xbf => (marker & 0x1f, after),
            _ => {
                let (code, after) = value_reader::read_links(kernel, bytes, store, deferred)?;
                return Some((code as u8, after));
            }
        };
        let (text, after) = text.split_at_checked(length.into())?;
        let position = self.positions.get(index)?;
        if position.enumeration.is_some() {
            let found = u128::from_le_bytes(*bytes.first_chunk()?);
            let literal = position
                .literals
                .iter()
                .position(|&(written, mask)| found & mask == written)?;
            return Some((FIRST_LITERAL | literal as u8, after));
        }
        let word = store.texts.push(str::from_utf8(text).ok()?);
        store.push_word(word);
        Some((Code::Text as u8, after))
    }

    /// The fields that a signature stands for.
    pub fn fields(&self, signature: Signature) -> impl Iterator<Item = Field> {
        let mut words = 0..;
        self.positions.iter().zip(signature).map(
            move |(
                &Position {
                    key, enumeration, ..
                },
                symbol,
            )| {
                let constant = CONSTANTS
                    .iter()
                    .position(|&marker| marker == symbol)
                    .map(|index| &CONSTANT_CODES[index]);
                match (constant.or(Code::ALL.get(usize::from(symbol))), enumeration) {
                    (Some(&code), _) if code.has_word() => {
                        Field::new(key, code, words.next().unwrap_or(0))
                    }
                    (Some(&code), _) => Field::constant(key, code),
                    (None, Some(enumeration)) => {
                        Field::literal_at(key, enumeration, usize::from(symbol ^ FIRST_LITERAL))
                    }
                    (None, None) => unreachable!("only an enumeration's position takes a literal"),
                }
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use crate::base::metamodel::Enumeration;

    #[test]
    fn every_row_fits_a_signature_and_every_literal_a_number() {
        assert!(
            crate::Class::ALL
                .iter()
                .all(|class| class.stored().count() <= size_of::<super::Signature>())
        );
        assert!(
            Enumeration::ALL
                .iter()
                .flat_map(|enumeration| enumeration.literals())
                .all(|name| name.len() < 16)
        );
    }
}
