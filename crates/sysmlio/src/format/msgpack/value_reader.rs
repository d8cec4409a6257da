//! Reading any value of an element. A value pushes at most one word, and its links may be pending.

use super::ext;
use super::wire::{self, Cursor, Token, invalid};
use crate::Id;
use crate::base::Stop;
use crate::base::id::Spelling;
use crate::base::json_text::{Number, Tape};
use crate::base::metamodel::{Enumeration, ValueType};
use crate::base::simd::{Case, Kernel};
use crate::store::{Code, Deferred, Field, Form, Gap, ID_MARK, Key, Link, Pattern, Store, TypeTag};
use crate::store::{Word, pattern};

pub(super) const NIL_UUID: [u8; 16] = [0; 16];
/// A UUID with its header.
const UUID_BYTES: usize = 18;

/// The values that take one byte, and their codes.
pub(super) const CONSTANTS: [u8; 4] = [wire::NIL, wire::FALSE, wire::TRUE, wire::EMPTY_ARRAY];
pub(super) const CONSTANT_CODES: [Code; 4] = [Code::Null, Code::False, Code::True, Code::EmptyList];

/// The enumeration whose literals stand under `key`.
pub(super) fn enumeration_at(tag: TypeTag, key: Key) -> Option<Enumeration> {
    match tag.declaration(key)?.value_type() {
        ValueType::Enumeration(enumeration) => Some(enumeration),
        _ => None,
    }
}

/// Takes a constant or plain references. Returns the code and what follows, or `None` with nothing pushed.
#[inline(always)]
pub(super) fn read_common<'b, K: Kernel>(
    kernel: K,
    bytes: &'b [u8],
    store: &mut Store,
    deferred: &mut Deferred,
) -> Option<(Code, &'b [u8])> {
    let (marker, after) = bytes.split_first()?;
    match CONSTANTS.iter().position(|constant| constant == marker) {
        Some(index) => Some((CONSTANT_CODES[index], after)),
        None => read_links(kernel, bytes, store, deferred),
    }
}

/// The same for just plain references.
#[inline(always)]
pub(super) fn read_links<'b, K: Kernel>(
    kernel: K,
    bytes: &'b [u8],
    store: &mut Store,
    deferred: &mut Deferred,
) -> Option<(Code, &'b [u8])> {
    let (count, items) = match *bytes {
        [0xc4, ..] => return link(kernel, bytes, store, deferred, (Code::Link, Code::NilLink)),
        [0x91, ref item @ ..] => {
            return link(kernel, item, store, deferred, (Code::Links, Code::NilList));
        }
        [marker @ 0x92..=0x9f, ref items @ ..] => (usize::from(marker & 0xf), items),
        [0xdc, high, low, ref items @ ..] => (u16::from_be_bytes([high, low]).into(), items),
        _ => return None,
    };
    links(kernel, items, count, store, deferred)
}

/// The UUID that `bytes` begin with, and what follows it.
#[inline(always)]
pub(super) fn uuid<K: Kernel>(kernel: K, bytes: &[u8]) -> Option<([u8; 16], &[u8])> {
    let (value, after) = bytes.split_first_chunk::<UUID_BYTES>()?;
    if !value.starts_with(&wire::UUID_HEADER) {
        return None;
    }
    Some((kernel.swap_uuid_order(value.last_chunk()?), after))
}

/// One reference. `codes` are its code, and the one for the nil UUID.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
#[cfg_attr(target_family = "wasm", inline(never))]
fn link<'b, K: Kernel>(
    kernel: K,
    bytes: &'b [u8],
    store: &mut Store,
    deferred: &mut Deferred,
    codes: (Code, Code),
) -> Option<(Code, &'b [u8])> {
    let (uuid, after) = uuid(kernel, bytes)?;
    if uuid == NIL_UUID {
        return Some((codes.1, after));
    }
    let link = deferred.mention_uuid(uuid, Form::Plain, Gap::next_word(store));
    store.push_word(link);
    Some((codes.0, after))
}

/// A list of two references or more.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
#[cfg_attr(target_family = "wasm", inline(never))]
fn links<'b, K: Kernel>(
    kernel: K,
    bytes: &'b [u8],
    count: usize,
    store: &mut Store,
    deferred: &mut Deferred,
) -> Option<(Code, &'b [u8])> {
    let (items, after) = bytes.split_at_checked(count * UUID_BYTES)?;
    let items = items.as_chunks::<UUID_BYTES>().0;
    if count < 2
        || !items
            .iter()
            .all(|item| item.starts_with(&wire::UUID_HEADER))
    {
        return None;
    }
    let list = store.open_list();
    for item in items {
        let link = match kernel.swap_uuid_order(item.last_chunk()?) {
            uuid if uuid == NIL_UUID => Link::NIL,
            uuid => deferred.mention_uuid(uuid, Form::Plain, Gap::next_item(store)),
        };
        store.push_item(link);
    }
    store.close_list(list);
    Some((Code::Links, after))
}

/// The link for `id`, which may be pending and must then be stored at `gap`.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
#[cfg_attr(target_family = "wasm", inline(never))]
pub(super) fn mention(store: &mut Store, deferred: &mut Deferred, id: Id, gap: Gap) -> Link {
    match id.spelling() {
        Spelling::LowerCase(uuid) if !uuid.is_nil() => {
            deferred.mention_uuid(uuid.into_bytes(), Form::Plain, gap)
        }
        Spelling::UpperCase(uuid) => deferred.mention_uuid(uuid.into_bytes(), Form::UpperCase, gap),
        Spelling::Text(text) if text != crate::base::id::NIL_TEXT => {
            deferred.texts.push_str(text);
            deferred.mention_text(gap)
        }
        _ => store.ids.intern_id(id),
    }
}

/// Reads every kind of value. It remembers what was costly to check, since that mostly comes again.
#[derive(Default)]
pub(super) struct ValueReader {
    tape: Tape,
    scratch: String,
    last_pattern: Option<Pattern>,
    last_json: String,
}

impl ValueReader {
    /// The field says `word` for its place. `place` is the value's key, and the enumeration that belongs under it.
    #[inline(always)]
    pub fn read<K: Kernel>(
        &mut self,
        kernel: K,
        cursor: &mut Cursor,
        store: &mut Store,
        deferred: &mut Deferred,
        place: (Key, Option<Enumeration>),
        word: usize,
    ) -> Result<Field, Stop> {
        kernel.out_of_line(
            #[inline(always)]
            move || self.read_inline(kernel, cursor, store, deferred, place, word),
        )
    }

    #[inline(always)]
    fn read_inline<K: Kernel>(
        &mut self,
        kernel: K,
        cursor: &mut Cursor,
        store: &mut Store,
        deferred: &mut Deferred,
        (key, enumeration): (Key, Option<Enumeration>),
        word: usize,
    ) -> Result<Field, Stop> {
        let start = cursor.at;
        let field = |code: Code| Field::new(key, code, if code.has_word() { word } else { 0 });
        let (code, value): (Code, Word) = match cursor.token()? {
            Token::Nil => return Ok(field(Code::Null)),
            Token::Boolean(value) => {
                return Ok(field(if value { Code::True } else { Code::False }));
            }
            Token::Array(0) => return Ok(field(Code::EmptyList)),
            Token::Array(length) => {
                return self
                    .list(kernel, cursor, store, deferred, length)
                    .map(field);
            }
            Token::Integer(wide) => match i64::try_from(wide) {
                Ok(integer) => (Code::Integer, store.push_number(integer as u64).into()),
                Err(_) => (Code::Digits, store.texts.push(&wide.to_string()).into()),
            },
            Token::Real(real) if real.is_finite() => {
                (Code::Real, store.push_number(real.to_bits()).into())
            }
            // JSON has no such numbers.
            Token::Real(real) => (Code::Text, store.texts.push(&real.to_string()).into()),
            Token::Text(text) => {
                match enumeration.and_then(|enumeration| Field::literal(key, enumeration, text)) {
                    Some(literal) => return Ok(literal),
                    None => (Code::Text, store.texts.push_shared(text).into()),
                }
            }
            Token::Extension(kind @ (ext::DIGITS | ext::QUOTED_DIGITS | ext::JSON), data) => {
                let kept = self.kept_text(kind, data);
                let (code, text) =
                    kept.ok_or_else(|| invalid(start, "a kept value is no valid JSON"))?;
                (code, store.texts.push_shared(text).into())
            }
            token => {
                let link = self.link(kernel, token, store, deferred, Gap::next_word(store));
                let link =
                    link.ok_or_else(|| invalid(start, "expected the value of a property"))?;
                return Ok(field(store.push_link(link)));
            }
        };
        store.push_word(value);
        Ok(field(code))
    }

    fn kept_text<'b>(&mut self, kind: u8, data: &'b [u8]) -> Option<(Code, &'b str)> {
        let text = str::from_utf8(data).ok()?;
        match kind {
            ext::DIGITS => Number::parse(text).map(|_| (Code::Digits, text)),
            ext::QUOTED_DIGITS => Number::parse(text).map(|_| (Code::QuotedDigits, text)),
            _ if text == self.last_json && !text.is_empty() => Some((Code::Json, text)),
            _ => {
                self.tape.compact(data)?;
                text.clone_into(&mut self.last_json);
                Some((Code::Json, text))
            }
        }
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    fn list<K: Kernel>(
        &mut self,
        kernel: K,
        cursor: &mut Cursor,
        store: &mut Store,
        deferred: &mut Deferred,
        length: u32,
    ) -> Result<Code, Stop> {
        let (mut code, list) = (None, (length > 1).then(|| store.open_list()));
        for _ in 0..length {
            let (start, gap) = (
                cursor.at,
                if length > 1 {
                    Gap::next_item(store)
                } else {
                    Gap::next_word(store)
                },
            );
            let (item_code, item) = match cursor.token()? {
                Token::Text(text) => (Code::Texts, Some(store.texts.push(text).into())),
                token => (
                    Code::Links,
                    self.link(kernel, token, store, deferred, gap)
                        .map(Word::from),
                ),
            };
            let item = item.filter(|_| *code.get_or_insert(item_code) == item_code);
            let item = item
                .ok_or_else(|| invalid(start, "expected an array of references or of strings"))?;
            if length == 1 {
                return Ok(store.push_list(item_code, &[item]));
            }
            store.push_item(item);
        }
        if let Some(list) = list {
            store.close_list(list);
        }
        Ok(code.unwrap_or(Code::Links))
    }

    #[inline(always)]
    fn link<K: Kernel>(
        &mut self,
        kernel: K,
        token: Token,
        store: &mut Store,
        deferred: &mut Deferred,
        gap: Gap,
    ) -> Option<Link> {
        let id = match token {
            Token::Binary(bytes) => {
                uuid::Uuid::from_bytes(kernel.swap_uuid_order(bytes.try_into().ok()?)).into()
            }
            Token::Extension(ext::SPELLED_ID, data) => {
                Id::parse(kernel, str::from_utf8(data).ok()?)
            }
            Token::Extension(ext::WHOLE_REFERENCE, data) => {
                if let Some(pattern) = self.last_pattern
                    && let Some(text) = id_in(store.ids.decorations.text(pattern), data)
                    && let Some(uuid) = kernel
                        .parse_uuid(text, Case::Lower)
                        .filter(|uuid| *uuid != NIL_UUID)
                {
                    let target =
                        deferred.mention_uuid(uuid, Form::Plain, Gap::next_decoration(store));
                    return Some(store.ids.decorations.decorate(target, pattern));
                }
                return self.whole_reference(data, store);
            }
            _ => return None,
        };
        Some(mention(store, deferred, id, gap))
    }

    fn whole_reference(&mut self, data: &[u8], store: &mut Store) -> Option<Link> {
        let reference = self.tape.compact(data).filter(|_| data[0] == b'{')?;
        let id = reference.member("@id").and_then(|id| id.text());
        let target = id.map_or(Link::NIL, |id| store.ids.intern_id((*id).into()));
        let link = pattern::decorate(&mut store.ids, target, reference, &mut self.scratch);
        self.last_pattern = store.ids.decorations.pattern(link);
        Some(link)
    }
}

/// The 36 bytes that `json` has at each mark of `pattern`, if it is that pattern otherwise.
fn id_in<'b>(pattern: &str, json: &'b [u8]) -> Option<&'b [u8; 36]> {
    let mut pieces = pattern.split(ID_MARK).map(str::as_bytes);
    let mut rest = json.strip_prefix(pieces.next()?)?;
    let (id, mut marks) = (rest.first_chunk()?, 0);
    for piece in pieces {
        (rest, marks) = (rest.strip_prefix(id)?.strip_prefix(piece)?, marks + 1);
    }
    (marks > 0 && rest.is_empty()).then_some(id)
}
