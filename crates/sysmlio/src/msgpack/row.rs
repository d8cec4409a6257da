//! Reading one row.

use super::wire::{self, Cursor, Token, invalid};
use super::{swap_byte_order, value};
use crate::json::Stop;
use crate::metamodel::Enumeration;
use crate::read::Intake;
use crate::simd::{Kernel, chunk_at};
use crate::store::{Code, Deferred, Field, Key, Link, Map, Row, ShapeId, Store, TypeTag};
use crate::{Class, FindingKind, Property};

/// For each position, the marker of its constant, the code of its value or which literal it is. This is all that a
/// row's shape depends on.
type Signature = (u128, u128);
const MAX_POSITIONS: usize = size_of::<Signature>();
const FIRST_LITERAL: u8 = 0x80;

/// The shapes of the signatures seen so far.
pub(crate) type RowShapes = Map<(Class, Signature), ShapeId>;
const MAX_ROW_SHAPES: usize = 8192;

/// The values that take one byte.
const CONSTANTS: [(u8, Code); 4] = [
    (wire::NIL, Code::Null),
    (wire::FALSE, Code::False),
    (wire::TRUE, Code::True),
    (wire::EMPTY_ARRAY, Code::EmptyList),
];

/// How many of the leading bytes are constants. Three of them lie around the one marker that is never used.
#[inline(always)]
fn constant_prefix(bytes: [u8; 8]) -> usize {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    let nonzero = |bits: u64| (((bits & (0x7f * EACH)) + 0x7f * EACH) | bits) & (0x80 * EACH);
    let bits = u64::from_le_bytes(bytes);
    let others = nonzero((bits & (0xfc * EACH)) ^ (u64::from(wire::NIL) * EACH))
        & nonzero(bits ^ (u64::from(wire::EMPTY_ARRAY) * EACH));
    let unused = nonzero(bits ^ (u64::from(wire::UNUSED) * EACH)) ^ (0x80 * EACH);
    (others | unused).trailing_zeros() as usize / 8
}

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

    /// Counts a row, and adds it to the deferred ones.
    #[inline(always)]
    pub fn read<K: Kernel>(&self, kernel: K, cursor: &mut Cursor, intake: &mut Intake) -> Result<(), Stop> {
        let (store, deferred) = (&mut intake.model.store, &mut intake.deferred);
        let (row_start, start, count) = (cursor.at, store.words.len() as u32, self.positions.len().min(MAX_POSITIONS));
        let Some(extras) = (cursor.array("a row")? as usize).checked_sub(count + 1) else {
            return Err(invalid(row_start, &format!("a row of {} has too few fields", self.class)));
        };
        let Some(uuid) = uuid_at(cursor.bytes, cursor.at) else {
            cursor.expect("an id of 16 bytes", |_| None::<()>)?;
            return Err(Stop::Incomplete);
        };

        let (bytes, mut at, mut position) = (cursor.bytes, cursor.at + 18, 0);
        let mut symbols = [0; 2 * MAX_POSITIONS];
        while position < count {
            if let Some(&ahead) = chunk_at::<8>(bytes, at) {
                let run = constant_prefix(ahead).min(count - position);
                symbols[position..position + 8].copy_from_slice(&ahead);
                (position, at) = (position + run, at + run);
                if position >= count || run == 8 {
                    continue;
                }
            }
            // The commonest values are taken here, and all others by `value::read`.
            let (key, enumeration) = self.positions[position];
            (symbols[position], at) = if position == self.element_id
                && bytes[at..].starts_with(&[0xd9, 36])
                && chunk_at(bytes, at + 2).is_some_and(|text| kernel.parse_uuid(text) == Some(uuid))
                && uuid != [0; 16]
            {
                (Code::OwnId as u8, at + 38)
            } else if let Some(end) = links(kernel, store, deferred, bytes, at) {
                (if bytes[at] == wire::UUID_HEADER[0] { Code::Link } else { Code::Links } as u8, end)
            } else if let Some(found) = enumeration.and_then(|own| literal(own, &bytes[at..])) {
                (FIRST_LITERAL | found.0, at + found.1)
            } else {
                cursor.at = at;
                let field = value::read(cursor, store, key, enumeration, 0)?;
                let is_literal = field.code() == Code::Literal;
                (if is_literal { FIRST_LITERAL | field.word() as u8 } else { field.code() as u8 }, cursor.at)
            };
            position += 1;
        }
        cursor.at = at;
        symbols[count..count + 8].fill(0);

        let (halves, _) = symbols.as_chunks();
        let signature = (u128::from_le_bytes(halves[0]), u128::from_le_bytes(halves[1]));
        match intake.row_shapes.get(&(self.class, signature)).filter(|_| extras == 0) {
            Some(&shape) => {
                intake.count_one()?;
                intake.deferred.end_row(kernel, &intake.model.store, uuid, shape, start, false);
            }
            None => {
                let id = intake.model.store.ids.intern(uuid);
                let row = self.finish(cursor, intake, Row { id, shape: 0, start }, signature, extras)?;
                intake.count_one()?;
                intake.deferred.end_row_with_id(row, false);
            }
        }
        Ok(())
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
        for (&(key, enumeration), &symbol) in
            self.positions.iter().zip([signature.0, signature.1].map(u128::to_le_bytes).as_flattened())
        {
            let constant = CONSTANTS.iter().find(|(marker, _)| *marker == symbol).map(|(_, code)| code);
            let field = match (constant.or(Code::ALL.get(usize::from(symbol))), enumeration) {
                (Some(&code), _) => Field::new(key, code, 0),
                (None, Some(own)) => Field::literal_at(key, own, usize::from(symbol ^ FIRST_LITERAL)),
                (None, None) => unreachable!("only an enumeration's position takes a literal"),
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
fn links<K: Kernel>(kernel: K, store: &mut Store, deferred: &mut Deferred, bytes: &[u8], at: usize) -> Option<usize> {
    let (count, first) = match *bytes.get(at)? {
        marker @ 0x91..=0x9f => (usize::from(marker & 0xf), at + 1),
        _ => (1, at),
    };
    let uuid = uuid_at(bytes, first).filter(|uuid| *uuid != [0; 16])?;
    if !(1..count).all(|index| uuid_at(bytes, first + 18 * index).is_some()) {
        return None;
    }
    deferred.link(kernel, store, uuid);
    for index in 1..count {
        deferred.next_link(kernel, store, uuid_at(bytes, first + 18 * index)?);
    }
    Some(first + 18 * count)
}

/// Which literal `bytes` begin with as a short string, and its length in them.
#[inline(always)]
fn literal(enumeration: Enumeration, bytes: &[u8]) -> Option<(u8, usize)> {
    let (&marker, text) = bytes.split_first()?;
    let is_there = |name: &&str| usize::from(marker ^ 0xa0) == name.len() && text.starts_with(name.as_bytes());
    Some((enumeration.literals().iter().position(is_there)? as u8, usize::from(marker ^ 0xa0) + 1))
}

#[cfg(test)]
mod tests {
    #[test]
    fn exactly_the_constants_count_as_constants() {
        for byte in 0..=u8::MAX {
            let is_constant = super::CONSTANTS.iter().any(|(marker, _)| *marker == byte);
            assert_eq!(
                super::constant_prefix([0xc0, 0x90, byte, 0xc3, 1, 0xc0, 0xc0, 0xc0]),
                if is_constant { 4 } else { 2 }
            );
        }
    }

    #[test]
    fn every_row_fits_a_signature() {
        assert!(crate::Class::ALL.iter().all(|class| class.stored().count() <= super::MAX_POSITIONS));
    }
}
