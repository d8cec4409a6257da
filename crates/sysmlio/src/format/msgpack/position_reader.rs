//! Reads the positions of a row: one value for each stored property of its metaclass.
//!
//! Most positions hold a constant of one byte, so runs of those are skipped at once. Each position
//! leaves one *symbol*: the marker of its constant, the [`Code`] of its value, or which literal it
//! is. The symbols of a row are its [`Signature`]:
//!
//! ```text
//! positions  []    nil   "rotor"     "in"           "7c9b…"      false  [91e3…]
//! signature  0x90  0xc0  Code::Text  FIRST_LITERAL  Code::OwnId  0xc2   Code::Links  0 0 …
//! words                  text 0                                         link to 91e3…
//! ```
//!
//! Invariants: the signature is all that the fields of the positions depend on. The three kinds of
//! symbol never collide, and the positions of every metaclass fit in one signature.

use super::value_reader::{self, CONSTANT_MARKERS, ValueKey, ValueReader};
use super::wire::{self, Cursor, Parsed, marker};
use super::{NIL_UUID, UUID_TEXT_BYTES};
use crate::base::Stop;
use crate::base::metamodel::Enumeration;
use crate::base::simd::{BLOCK, Block, Case, Kernel, chunk_at, rarely};
use crate::store::{Code, Deferred, Field, Key, Store};
use crate::{Class, Property};

/// One symbol for each position, and then zeros.
pub(super) type Signature = Block;

/// The symbol of an enumeration's first literal. The others count up from it.
const FIRST_LITERAL: u8 = 0x80;
/// The header of a string as long as a UUID.
const UUID_TEXT_HEADER: [u8; 2] = [marker::STR_8, UUID_TEXT_BYTES as u8];

/// The token of a literal as one little-endian number, so that it is compared in one step.
struct EncodedLiteral {
    bits: u128,
    /// Covers as many bytes as the token has.
    mask: u128,
}

impl EncodedLiteral {
    fn new(name: &str) -> Self {
        let mut token = Vec::new();
        wire::write_text(&mut token, name);
        debug_assert!(token.len() <= size_of::<u128>());
        let mut bits = 0;
        for &byte in token.iter().rev() {
            bits = bits << 8 | u128::from(byte);
        }
        let unused_bytes = size_of::<u128>() - token.len();
        let mask = u128::MAX >> (8 * unused_bytes);
        Self { bits, mask }
    }
}

/// What is known in advance about the value in one position.
struct PositionInfo {
    value_key: ValueKey,
    /// Empty unless the position takes an enumeration.
    literals: Vec<EncodedLiteral>,
}

impl PositionInfo {
    fn new(class: Class, key: Key) -> Self {
        let value_key = ValueKey::new(class.into(), key);
        let names = value_key.enumeration.map_or(&[][..], Enumeration::literals);
        // The lowest marker of a constant is where the symbols of literals must end.
        debug_assert!(names.len() <= usize::from(marker::EMPTY_ARRAY - FIRST_LITERAL));
        Self {
            value_key,
            literals: names.iter().map(|name| EncodedLiteral::new(name)).collect(),
        }
    }
}

/// Reads the positions of one metaclass.
pub(super) struct PositionReader {
    positions: Vec<PositionInfo>,
    /// Which position holds `elementId`, or `usize::MAX` if none does.
    element_id_index: usize,
    /// The symbols of the last row, with room to write a whole block past any of them.
    symbols: [Block; 3],
}

impl PositionReader {
    pub fn new(class: Class) -> Self {
        let positions: Vec<_> = class
            .stored()
            .map(|(_, declaration)| PositionInfo::new(class, declaration.property().into()))
            .collect();
        debug_assert!(positions.len() <= size_of::<Signature>());
        let element_id_index = positions
            .iter()
            .position(|position| position.value_key.key == Property::ElementId.into());
        Self {
            positions,
            element_id_index: element_id_index.unwrap_or(usize::MAX),
            symbols: [[0; BLOCK]; 3],
        }
    }

    /// How many positions a row has.
    pub fn count(&self) -> usize {
        self.positions.len()
    }

    /// Reads the positions that follow the id `row_uuid`, and pushes their words.
    #[inline(always)]
    pub fn read<K: Kernel>(
        &mut self,
        kernel: K,
        cursor: &mut Cursor,
        store: &mut Store,
        deferred: &mut Deferred,
        value_reader: &mut ValueReader,
        row_uuid: &[u8; 16],
    ) -> Result<(), Stop> {
        // `min` changes nothing, but lets the compiler drop the bounds checks on `symbols`.
        let count = self.count().min(BLOCK);
        let mut rest = cursor.rest();
        let mut index = 0;
        while index < count {
            if let Some(block) = rest.first_chunk() {
                // A constant is its own symbol. What is copied past the run is overwritten later.
                let run_length = kernel
                    .prefix_among(block, CONSTANT_MARKERS)
                    .min(count - index);
                self.symbols.as_flattened_mut()[index..][..BLOCK].copy_from_slice(block);
                index += run_length;
                rest = &rest[run_length..];
                if index >= count {
                    break;
                }
            }
            let symbol = match self.read_common(kernel, rest, store, deferred, index, row_uuid) {
                Some(symbol) => symbol,
                None => {
                    rarely();
                    let mut value_cursor = Cursor {
                        bytes: cursor.bytes,
                        offset: cursor.bytes.len() - rest.len(),
                    };
                    let key = self.positions[index].value_key;
                    // Only the symbol is kept, so it does not matter which word the field names.
                    let field =
                        value_reader.read(kernel, &mut value_cursor, store, deferred, key, 0)?;
                    Parsed {
                        value: symbol_of(field),
                        rest: value_cursor.rest(),
                    }
                }
            };
            self.symbols.as_flattened_mut()[index] = symbol.value;
            rest = symbol.rest;
            index += 1;
        }
        cursor.advance_to(rest);
        self.symbols.as_flattened_mut()[count..][..BLOCK].fill(0);
        Ok(())
    }

    /// The signature of the row that was read last.
    #[inline(always)]
    pub fn signature(&self) -> &Signature {
        &self.symbols[0]
    }

    /// Reads a short string or plain references in position `index`, and gives the symbol. For any
    /// other value it returns `None` and pushes nothing.
    #[inline(always)]
    fn read_common<'b, K: Kernel>(
        &self,
        kernel: K,
        bytes: &'b [u8],
        store: &mut Store,
        deferred: &mut Deferred,
        index: usize,
        row_uuid: &[u8; 16],
    ) -> Option<Parsed<'b, u8>> {
        let (&first_byte, after_marker) = bytes.split_first()?;
        let (length, after_header) = match first_byte {
            marker::STR_8
                if index == self.element_id_index
                    && bytes.starts_with(&UUID_TEXT_HEADER)
                    && kernel
                        .parse_uuid(chunk_at(bytes, UUID_TEXT_HEADER.len())?, Case::Lower)
                        .is_some_and(|uuid| uuid == *row_uuid)
                    && *row_uuid != NIL_UUID =>
            {
                return Some(Parsed {
                    value: Code::OwnId as u8,
                    rest: &bytes[UUID_TEXT_HEADER.len() + UUID_TEXT_BYTES..],
                });
            }
            marker::STR_8 => {
                let (&length, after_length) = after_marker.split_first()?;
                (length, after_length)
            }
            marker::FIXSTR..=marker::FIXSTR_LAST => {
                (first_byte & marker::FIXSTR_LENGTH, after_marker)
            }
            _ => {
                let code = value_reader::read_plain_links(kernel, bytes, store, deferred)?;
                return Some(Parsed {
                    value: code.value as u8,
                    rest: code.rest,
                });
            }
        };
        let (text, rest) = after_header.split_at_checked(length.into())?;
        let position = self.positions.get(index)?;
        if position.value_key.enumeration.is_some() {
            let input_bits = u128::from_le_bytes(*bytes.first_chunk()?);
            let literal_index = position
                .literals
                .iter()
                .position(|literal| input_bits & literal.mask == literal.bits)?;
            let value = FIRST_LITERAL | literal_index as u8;
            return Some(Parsed { value, rest });
        }
        let text_id = store.texts.push(str::from_utf8(text).ok()?);
        store.push_word(text_id);
        let value = Code::Text as u8;
        Some(Parsed { value, rest })
    }

    /// The fields that a signature stands for. Their words are the first of the row, in order.
    pub fn fields(&self, signature: &Signature) -> impl Iterator<Item = Field> {
        let mut next_word = 0;
        let mut symbols = self.positions.iter().zip(signature);
        std::iter::from_fn(move || {
            let (position, &symbol) = symbols.next()?;
            let field = field_of(symbol, position.value_key, next_word);
            next_word += usize::from(field.code().has_word());
            Some(field)
        })
    }
}

#[inline(always)]
fn symbol_of(field: Field) -> u8 {
    if field.code() == Code::Literal {
        // The low byte of such a field's word is the literal's index.
        FIRST_LITERAL | field.word() as u8
    } else {
        field.code() as u8
    }
}

/// The field that `symbol` stands for. If its value has a word, that is the row's `word`th.
#[inline]
fn field_of(symbol: u8, value_key: ValueKey, word: usize) -> Field {
    let ValueKey { key, enumeration } = value_key;
    if let Some(code) = value_reader::constant_code(symbol) {
        Field::constant(key, code)
    } else if let Some(&code) = Code::ALL.get(usize::from(symbol)) {
        value_reader::field_for(key, code, word)
    } else if let Some(enumeration) = enumeration {
        Field::literal_at(key, enumeration, usize::from(symbol ^ FIRST_LITERAL))
    } else {
        unreachable!("only an enumeration's position takes a literal")
    }
}

#[cfg(test)]
mod tests {
    use super::Signature;
    use crate::Class;
    use crate::base::metamodel::Enumeration;

    #[test]
    fn the_positions_of_every_metaclass_fit_in_a_signature() {
        for class in Class::ALL {
            assert!(class.stored().count() <= size_of::<Signature>(), "{class}");
        }
    }

    #[test]
    fn every_literal_fits_in_a_number_with_its_marker() {
        for enumeration in Enumeration::ALL {
            for name in enumeration.literals() {
                assert!(name.len() < size_of::<u128>(), "{name}");
            }
        }
    }
}
