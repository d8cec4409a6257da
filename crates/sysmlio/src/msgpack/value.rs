//! Any value of an element, to and from MessagePack.

use super::wire::{self, Cursor, Token, invalid};
use super::{ext, swap_byte_order};
use crate::json::{Number, Stop, Tape};
use crate::metamodel::{Enumeration, ValueType};
use crate::store::{Cell, Code, Field, Key, Link, Store, TypeTag};

/// The enumeration whose literals stand under `key`.
pub(super) fn enumeration_at(tag: TypeTag, key: Key) -> Option<Enumeration> {
    match tag.declaration(key)?.value_type() {
        ValueType::Enumeration(enumeration) => Some(enumeration),
        _ => None,
    }
}

/// Reads a value and pushes its word, if it has one. The field says `word` for its place.
#[inline(never)]
pub(super) fn read(
    cursor: &mut Cursor,
    store: &mut Store,
    key: Key,
    enumeration: Option<Enumeration>,
    word: usize,
) -> Result<Field, Stop> {
    let start = cursor.at;
    let constant = |code| Ok(Field::constant(key, code));
    let (code, value) = match cursor.token()? {
        Token::Nil => return constant(Code::Null),
        Token::Boolean(value) => return constant(if value { Code::True } else { Code::False }),
        Token::Array(0) => return constant(Code::EmptyList),
        Token::Array(length) => return list(cursor, store, length).map(|code| Field::new(key, code, word)),
        Token::Integer(wide) => match i64::try_from(wide) {
            Ok(integer) => (Code::Integer, store.push_number(integer as u64)),
            Err(_) => (Code::Digits, store.texts.push(&wide.to_string())),
        },
        Token::Real(real) if real.is_finite() => (Code::Real, store.push_number(real.to_bits())),
        // JSON has no such numbers.
        Token::Real(real) => (Code::Text, store.texts.push(&real.to_string())),
        Token::Text(text) => match enumeration.and_then(|enumeration| Field::literal(key, enumeration, text)) {
            Some(literal) => return Ok(literal),
            None => (Code::Text, store.texts.push(text)),
        },
        Token::Extension(kind @ (ext::DIGITS | ext::QUOTED_DIGITS | ext::JSON), data) => {
            let (code, text) = kept_text(kind, data).ok_or_else(|| invalid(start, "a kept value is no valid JSON"))?;
            (code, store.texts.push(text))
        }
        token => match link(token, store).ok_or_else(|| invalid(start, "expected the value of a property"))? {
            Link::NIL => return constant(Code::NilLink),
            link => (Code::Link, link.0),
        },
    };
    store.words.push(value);
    Ok(Field::new(key, code, word))
}

fn kept_text(kind: u8, data: &[u8]) -> Option<(Code, &str)> {
    let text = str::from_utf8(data).ok()?;
    match kind {
        ext::DIGITS => Number::parse(text).map(|_| (Code::Digits, text)),
        ext::QUOTED_DIGITS => Number::parse(text).map(|_| (Code::QuotedDigits, text)),
        _ => Tape::default().compact(data).map(|_| (Code::Json, text)),
    }
}

fn list(cursor: &mut Cursor, store: &mut Store, length: u32) -> Result<Code, Stop> {
    let mut code = Code::Links;
    for index in 0..length {
        let start = cursor.at;
        let (item_code, item) = match cursor.token()? {
            Token::Text(text) => (Code::Texts, Some(store.texts.push(text))),
            token => (Code::Links, link(token, store).map(|link| link.0)),
        };
        let item = item.filter(|_| index == 0 || item_code == code);
        let item = item.ok_or_else(|| invalid(start, "expected an array of references or of strings"))?;
        code = item_code;
        match index {
            0 if length == 1 && code == Code::Links && Link(item) == Link::NIL => return Ok(Code::NilList),
            0 => store.words.push(item),
            _ => store.extend_last_list(item),
        }
    }
    Ok(code)
}

fn link(token: Token, store: &mut Store) -> Option<Link> {
    match token {
        Token::Binary(bytes) => Some(store.ids.intern(swap_byte_order(bytes.try_into().ok()?))),
        Token::Extension(ext::SPELLED_ID, data) => Some(store.ids.intern_id(str::from_utf8(data).ok()?.into())),
        Token::Extension(ext::WHOLE_REFERENCE, data) => {
            let mut tape = Tape::default();
            let id = tape.compact(data).filter(|_| data[0] == b'{')?.member("@id").and_then(|id| id.text());
            let target = id.map_or(Link::NIL, |id| store.ids.intern_id((*id).into()));
            Some(store.ids.decorate(target, str::from_utf8(data).ok()?))
        }
        _ => None,
    }
}

/// Writes a value so that [`read`] gives it back.
pub(super) fn write(out: &mut Vec<u8>, store: &Store, cell: Cell) {
    match cell {
        Cell::Null => out.push(wire::NIL),
        Cell::EmptyList => out.push(wire::EMPTY_ARRAY),
        Cell::Boolean(value) => out.push(if value { wire::TRUE } else { wire::FALSE }),
        Cell::OwnId(id) => wire::write_text(out, id.text(&mut [0; 36])),
        Cell::Text(text) => wire::write_text(out, text),
        Cell::Texts(texts) => {
            wire::write_array(out, texts.len());
            texts.iter().for_each(|&text| wire::write_text(out, store.texts.get(text)));
        }
        Cell::Link(link) => write_link(out, store, link),
        Cell::Links(links) => {
            wire::write_array(out, links.len());
            links.iter().for_each(|&link| write_link(out, store, Link(link)));
        }
        Cell::Integer(integer) => wire::write_integer(out, integer),
        Cell::Real(real) => wire::write_real(out, real),
        Cell::Digits(text) => wire::write_extension(out, ext::DIGITS, text),
        Cell::QuotedDigits(text) => wire::write_extension(out, ext::QUOTED_DIGITS, text),
        Cell::Json(text) => wire::write_extension(out, ext::JSON, text),
    }
}

fn write_link(out: &mut Vec<u8>, store: &Store, link: Link) {
    match (store.ids.json(link), store.ids.id(link).spelling()) {
        (Some(json), _) => wire::write_extension(out, ext::WHOLE_REFERENCE, json),
        (None, Some(text)) => wire::write_extension(out, ext::SPELLED_ID, text),
        (None, None) => wire::write_uuid(out, store.ids.plain_uuid(link)),
    }
}
