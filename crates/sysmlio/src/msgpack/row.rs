//! Reading one row.

use super::wire::{self, Cursor, Token, invalid};
use super::{swap_byte_order, value};
use crate::json::Stop;
use crate::metamodel::Enumeration;
use crate::read::Intake;
use crate::simd::{Block, Kernel, chunk_at};
use crate::store::{Code, Field, Key, Link, Map, Row, ShapeId, Store, TypeTag};
use crate::{Class, FindingKind, Property};

/// For each position, the code of its value or which literal it is. This is all that a row's shape depends on.
type Signature = Block;
const FIRST_LITERAL: u8 = 0x80;

/// The shapes of the signatures seen so far.
pub(crate) type RowShapes = Map<(Class, Signature), ShapeId>;
const MAX_ROW_SHAPES: usize = 8192;

/// The code of each value that takes one byte, and `NOT_CONSTANT` for all other markers.
static CONSTANTS: [u8; 256] = {
    let mut codes = [NOT_CONSTANT; 256];
    codes[wire::NIL as usize] = Code::Null as u8;
    codes[wire::FALSE as usize] = Code::False as u8;
    codes[wire::TRUE as usize] = Code::True as u8;
    codes[wire::EMPTY_ARRAY as usize] = Code::EmptyList as u8;
    codes
};
const NOT_CONSTANT: u8 = u8::MAX;

/// Reads the rows of one metaclass.
pub(super) struct RowReader {
    class: Class,
    positions: Vec<(Key, Option<Enumeration>)>,
    element_id: usize,
}

impl RowReader {
    pub fn new(class: Class) -> Self {
        let keys = class.stored().map(|(_, declaration)| Key::from(declaration.property()));
        let positions: Vec<_> = keys.map(|key| (key, value::enumeration_at(class.into(), key))).collect();
        let element_id = positions.iter().position(|(key, _)| *key == Property::ElementId.into()).unwrap_or(usize::MAX);
        Self { class, positions, element_id }
    }

    #[inline(always)]
    pub fn read<K: Kernel>(&self, kernel: K, cursor: &mut Cursor, intake: &mut Intake) -> Result<Row, Stop> {
        let store = &mut intake.model.store;
        let (row_start, start) = (cursor.at, store.words.len());
        let Some(extras) = (cursor.array("a row")? as usize).checked_sub(self.positions.len() + 1) else {
            return Err(invalid(row_start, &format!("a row of {} has too few fields", self.class)));
        };
        let Some(uuid) = uuid_at(cursor.bytes, cursor.at) else {
            cursor.expect("an id of 16 bytes", |_| None::<()>)?;
            return Err(Stop::Incomplete);
        };
        let id = store.ids.intern(uuid);

        let (bytes, mut at) = (cursor.bytes, cursor.at + 18);
        let mut signature: Signature = [0; _];
        for (position, symbol) in signature[..self.positions.len()].iter_mut().enumerate() {
            let marker = *bytes.get(at).ok_or(Stop::Incomplete)?;
            *symbol = CONSTANTS[usize::from(marker)];
            if *symbol != NOT_CONSTANT {
                at += 1;
                continue;
            }
            // The commonest values are taken here, and all others by `value::read`.
            if position == self.element_id
                && bytes[at..].starts_with(&[0xd9, 36])
                && chunk_at(bytes, at + 2).is_some_and(|text| kernel.parse_uuid(text) == Some(uuid))
                && id != Link::NIL
            {
                (*symbol, at) = (Code::OwnId as u8, at + 38);
            } else if let Some(end) = links(store, bytes, at) {
                (*symbol, at) = (if marker == wire::UUID_HEADER[0] { Code::Link } else { Code::Links } as u8, end);
            } else {
                let (key, enumeration) = self.positions[position];
                cursor.at = at;
                let field = value::read(cursor, store, key, enumeration, 0)?;
                let is_literal = field.code() == Code::Literal;
                (*symbol, at) =
                    (if is_literal { FIRST_LITERAL | field.word() as u8 } else { field.code() as u8 }, cursor.at);
            }
        }
        cursor.at = at;

        if extras == 0
            && let Some(&shape) = intake.row_shapes.get(&(self.class, signature))
        {
            return Ok(Row { id, shape, start: start as u32 });
        }
        self.finish(cursor, intake, Row { id, shape: 0, start: start as u32 }, signature, extras)
    }

    /// Completes a row whose signature is new, or that has more items than positions.
    #[inline(never)]
    fn finish(
        &self,
        cursor: &mut Cursor,
        intake: &mut Intake,
        row: Row,
        signature: Signature,
        extras: usize,
    ) -> Result<Row, Stop> {
        intake.draft.begin_at(row.start as usize);
        let mut words = 0;
        for (&(key, enumeration), symbol) in self.positions.iter().zip(signature) {
            let field = match enumeration.filter(|_| symbol >= FIRST_LITERAL) {
                Some(enumeration) => Field::literal_at(key, enumeration, usize::from(symbol ^ FIRST_LITERAL)),
                None => Field::new(key, Code::ALL[usize::from(symbol)], 0),
            };
            intake.draft.put(if field.code().has_word() { Field::new(key, field.code(), words) } else { field });
            words += usize::from(field.code().has_word());
        }

        let (mut tag, mut id, mut has_foreign) = (TypeTag::from(self.class), row.id, false);
        for _ in 0..extras {
            match cursor.extension()? {
                Some(1) => (tag, id) = members(cursor, intake, tag, id, row.start as usize)?,
                Some(_) => return Err(invalid(cursor.at, "expected one map of extra values")),
                None => (has_foreign, ()) = (true, cursor.skip(1)?),
            }
        }
        let row = intake.finish_draft(tag, id)?;
        if has_foreign {
            intake.model.note(FindingKind::ForeignItem, row, None);
        }
        if extras == 0 && intake.row_shapes.len() < MAX_ROW_SHAPES {
            intake.row_shapes.insert((self.class, signature), row.shape);
        }
        Ok(row)
    }
}

/// Reads an element that has no section, and so is one map.
pub(super) fn read_map(cursor: &mut Cursor, intake: &mut Intake) -> Result<Row, Stop> {
    let start = intake.model.store.words.len();
    intake.draft.begin_at(start);
    let (tag, id) = members(cursor, intake, TypeTag { class: None, spelling: None }, Link::NIL, start)?;
    Ok(intake.finish_draft(tag, id)?)
}

/// Adds a map's values to the draft, in place of any with their key.
fn members(
    cursor: &mut Cursor,
    intake: &mut Intake,
    mut tag: TypeTag,
    mut id: Link,
    start: usize,
) -> Result<(TypeTag, Link), Stop> {
    let store = &mut intake.model.store;
    for _ in 0..cursor.map("a map of values")? {
        let name = cursor.text("a key")?;
        let mut ahead = *cursor;
        match (name, ahead.token()?) {
            ("@type", Token::Text(text)) => tag = store.shapes.tag(text)?,
            ("@id", Token::Text(text)) => id = store.ids.intern_own(text.into()),
            ("@id", Token::Nil) => id = Link::NIL,
            _ => {
                let (key, word) = (store.shapes.key(name)?, store.words.len() - start);
                let field = value::read(cursor, store, key, value::enumeration_at(tag, key), word)?;
                intake.draft.put(field);
                continue;
            }
        }
        *cursor = ahead;
    }
    Ok((tag, id))
}

#[inline(always)]
fn uuid_at(bytes: &[u8], at: usize) -> Option<[u8; 16]> {
    let (header, uuid) = chunk_at::<18>(bytes, at)?.split_first_chunk::<2>()?;
    (*header == wire::UUID_HEADER).then_some(swap_byte_order(uuid.first_chunk()?))
}

/// Takes a reference, or a short array of them, unless it begins with the nil UUID. Returns its end.
#[inline(always)]
fn links(store: &mut Store, bytes: &[u8], at: usize) -> Option<usize> {
    let (count, first) = match *bytes.get(at)? {
        marker @ 0x91..=0x9f => (usize::from(marker & 0xf), at + 1),
        _ => (1, at),
    };
    let uuid = uuid_at(bytes, first).filter(|uuid| *uuid != [0; 16])?;
    if !(1..count).all(|index| uuid_at(bytes, first + 18 * index).is_some()) {
        return None;
    }
    let link = store.ids.intern(uuid);
    store.words.push(link.0);
    for index in 1..count {
        let link = store.ids.intern(uuid_at(bytes, first + 18 * index)?);
        store.extend_last_list(link.0);
    }
    Some(first + 18 * count)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_row_fits_a_signature() {
        assert!(crate::Class::ALL.iter().all(|class| class.stored().count() <= size_of::<super::Signature>()));
    }
}
