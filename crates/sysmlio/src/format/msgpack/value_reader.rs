//! Reads the value under one key into the store.
//!
//! The free functions read the commonest values from a slice, and return `None` for any other and
//! for one that is cut off. [`ValueReader`] reads every value, and reports errors.
//!
//! Invariants: a value pushes at most one word, and a free function that returns `None` has pushed
//! nothing. The links that are stored may be pending in [`Deferred`].

use uuid::Uuid;

use super::wire::{Cursor, Parsed, Token, UUID_HEADER, UUID_TOKEN_BYTES, invalid, marker};
use super::{NIL_UUID, ext};
use crate::Id;
use crate::base::Stop;
use crate::base::id::{NIL_TEXT, Spelling};
use crate::base::json_text::{Number, Tape};
use crate::base::metamodel::{Enumeration, ValueType};
use crate::base::simd::{Case, Kernel, UuidText};
use crate::store::{
    Code, Deferred, Field, Form, Gap, ID_MARK, Key, Link, Pattern, Store, TypeTag, Word, pattern,
};

/// The values that are nothing but a marker.
pub(super) const CONSTANT_MARKERS: [u8; 4] = [
    marker::NIL,
    marker::FALSE,
    marker::TRUE,
    marker::EMPTY_ARRAY,
];

/// The code of the constant that `byte` is the marker of, if there is one.
#[inline(always)]
pub(super) fn constant_code(byte: u8) -> Option<Code> {
    /// In the order of [`CONSTANT_MARKERS`].
    const CODES: [Code; 4] = [Code::Null, Code::False, Code::True, Code::EmptyList];

    let index = CONSTANT_MARKERS
        .iter()
        .position(|&constant| constant == byte)?;
    Some(CODES[index])
}

/// The field for a value with this code. If such a value has a word, that is the row's `word`th.
#[inline(always)]
pub(super) fn field_for(key: Key, code: Code, word: usize) -> Field {
    Field::new(key, code, if code.has_word() { word } else { 0 })
}

/// The key that a value stands under, with all that the metamodel says about how to read it.
#[derive(Clone, Copy)]
pub(super) struct ValueKey {
    pub key: Key,
    /// The enumeration that its property takes. A string that names a literal is stored as that.
    pub enumeration: Option<Enumeration>,
}

impl ValueKey {
    #[inline(always)]
    pub fn new(tag: TypeTag, key: Key) -> Self {
        let enumeration = enumeration_under(tag, key);
        Self { key, enumeration }
    }
}

fn enumeration_under(tag: TypeTag, key: Key) -> Option<Enumeration> {
    match tag.declaration(key)?.value_type() {
        ValueType::Enumeration(enumeration) => Some(enumeration),
        _ => None,
    }
}

/// Reads a constant or plain references, and gives the code.
#[inline(always)]
pub(super) fn read_common<'b, K: Kernel>(
    kernel: K,
    bytes: &'b [u8],
    store: &mut Store,
    deferred: &mut Deferred,
) -> Option<Parsed<'b, Code>> {
    let (&first_byte, rest) = bytes.split_first()?;
    match constant_code(first_byte) {
        Some(code) => Some(Parsed { value: code, rest }),
        None => read_plain_links(kernel, bytes, store, deferred),
    }
}

/// Reads a UUID or an array of them, and gives the code.
#[inline(always)]
pub(super) fn read_plain_links<'b, K: Kernel>(
    kernel: K,
    bytes: &'b [u8],
    store: &mut Store,
    deferred: &mut Deferred,
) -> Option<Parsed<'b, Code>> {
    let (count, items) = match *bytes {
        [marker::BIN_8, ..] => {
            return read_one_link(kernel, bytes, store, deferred, LinkCodes::ALONE);
        }
        [marker::ARRAY_OF_ONE, ref item @ ..] => {
            return read_one_link(kernel, item, store, deferred, LinkCodes::IN_LIST);
        }
        [
            header @ marker::ARRAY_OF_TWO..=marker::FIXARRAY_LAST,
            ref items @ ..,
        ] => (usize::from(header & marker::FIX_LENGTH), items),
        [marker::ARRAY_16, high, low, ref items @ ..] => {
            (u16::from_be_bytes([high, low]).into(), items)
        }
        _ => return None,
    };
    read_several_links(kernel, items, count, store, deferred)
}

/// Reads a UUID in .NET's byte order, and gives it in the standard one.
#[inline(always)]
pub(super) fn read_uuid<K: Kernel>(kernel: K, bytes: &[u8]) -> Option<Parsed<'_, [u8; 16]>> {
    let (token, rest) = bytes.split_first_chunk::<UUID_TOKEN_BYTES>()?;
    if !token.starts_with(&UUID_HEADER) {
        return None;
    }
    let value = kernel.swap_uuid_order(token.last_chunk()?);
    Some(Parsed { value, rest })
}

/// The codes for a value that holds one reference.
#[derive(Clone, Copy)]
struct LinkCodes {
    usual: Code,
    /// For the nil UUID, which takes no word.
    nil: Code,
}

impl LinkCodes {
    const ALONE: Self = Self {
        usual: Code::Link,
        nil: Code::NilLink,
    };
    const IN_LIST: Self = Self {
        usual: Code::Links,
        nil: Code::NilList,
    };
}

#[cfg_attr(not(target_family = "wasm"), inline(always))]
#[cfg_attr(target_family = "wasm", inline(never))]
fn read_one_link<'b, K: Kernel>(
    kernel: K,
    bytes: &'b [u8],
    store: &mut Store,
    deferred: &mut Deferred,
    codes: LinkCodes,
) -> Option<Parsed<'b, Code>> {
    let Parsed { value: uuid, rest } = read_uuid(kernel, bytes)?;
    if uuid == NIL_UUID {
        let value = codes.nil;
        return Some(Parsed { value, rest });
    }
    let link = deferred.mention_uuid(uuid, Form::Plain, Gap::next_word(store));
    store.push_word(link);
    let value = codes.usual;
    Some(Parsed { value, rest })
}

/// Reads the `count` items of an array, if they are at least two and all are UUIDs.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
#[cfg_attr(target_family = "wasm", inline(never))]
fn read_several_links<'b, K: Kernel>(
    kernel: K,
    bytes: &'b [u8],
    count: usize,
    store: &mut Store,
    deferred: &mut Deferred,
) -> Option<Parsed<'b, Code>> {
    let (item_bytes, rest) = bytes.split_at_checked(count * UUID_TOKEN_BYTES)?;
    let (items, _) = item_bytes.as_chunks::<UUID_TOKEN_BYTES>();
    if count < 2 || !items.iter().all(|item| item.starts_with(&UUID_HEADER)) {
        return None;
    }
    let list = store.open_list();
    for item in items {
        let uuid = kernel.swap_uuid_order(item.last_chunk()?);
        let link = if uuid == NIL_UUID {
            Link::NIL
        } else {
            deferred.mention_uuid(uuid, Form::Plain, Gap::next_item(store))
        };
        store.push_item(link);
    }
    store.close_list(list);
    let value = Code::Links;
    Some(Parsed { value, rest })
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
        Spelling::Text(text) if text != NIL_TEXT => {
            deferred.texts.push_str(text);
            deferred.mention_text(gap)
        }
        // The nil UUID cannot be deferred.
        _ => store.ids.intern_id(id),
    }
}

/// Reads every kind of value. It remembers what was costly to check, since that tends to recur.
#[derive(Default)]
pub(super) struct ValueReader {
    tape: Tape,
    scratch: String,
    /// The pattern of the last decorated reference.
    last_pattern: Option<Pattern>,
    /// The last [`ext::JSON`] value that was found to be valid.
    last_json: String,
}

impl ValueReader {
    /// Reads one value, and returns its field. If it pushes a word, the field names the row's
    /// `word`th.
    #[inline(always)]
    pub fn read<K: Kernel>(
        &mut self,
        kernel: K,
        cursor: &mut Cursor,
        store: &mut Store,
        deferred: &mut Deferred,
        value_key: ValueKey,
        word: usize,
    ) -> Result<Field, Stop> {
        kernel.out_of_line(
            #[inline(always)]
            move || self.read_inline(kernel, cursor, store, deferred, value_key, word),
        )
    }

    #[inline(always)]
    fn read_inline<K: Kernel>(
        &mut self,
        kernel: K,
        cursor: &mut Cursor,
        store: &mut Store,
        deferred: &mut Deferred,
        ValueKey { key, enumeration }: ValueKey,
        word: usize,
    ) -> Result<Field, Stop> {
        let start = cursor.offset;
        let field = |code: Code| field_for(key, code, word);
        let (code, value): (Code, Word) = match cursor.token()? {
            Token::Nil => return Ok(field(Code::Null)),
            Token::Boolean(value) => {
                return Ok(field(if value { Code::True } else { Code::False }));
            }
            Token::Array(0) => return Ok(field(Code::EmptyList)),
            Token::Array(length) => {
                let code = self.read_list(kernel, cursor, store, deferred, length)?;
                return Ok(field(code));
            }
            Token::Integer(wide) => match i64::try_from(wide) {
                Ok(integer) => (Code::Integer, store.push_number(integer as u64).into()),
                // MessagePack has no wider integer than a `u64`.
                Err(_) => (
                    Code::Digits,
                    store.texts.push(&(wide as u64).to_string()).into(),
                ),
            },
            Token::Real(real) if real.is_finite() => {
                (Code::Real, store.push_number(real.to_bits()).into())
            }
            // JSON has neither NaN nor infinities, so those are kept as strings.
            Token::Real(real) => (Code::Text, store.texts.push(&real.to_string()).into()),
            Token::Text(text) => {
                if let Some(enumeration) = enumeration
                    && let Some(literal) = Field::literal(key, enumeration, text)
                {
                    return Ok(literal);
                }
                (Code::Text, store.texts.push_shared(text).into())
            }
            Token::Ext(ext_type @ (ext::DIGITS | ext::QUOTED_DIGITS | ext::JSON), data) => {
                let Some((code, text)) = self.check_json(ext_type, data) else {
                    let reason = "an ext value does not hold the JSON that its type requires";
                    return Err(invalid(start, reason));
                };
                (code, store.texts.push_shared(text).into())
            }
            token => {
                let gap = Gap::next_word(store);
                let Some(link) = self.link(kernel, token, store, deferred, gap) else {
                    return Err(invalid(start, "expected the value of a property"));
                };
                return Ok(field(store.push_link(link)));
            }
        };
        store.push_word(value);
        Ok(field(code))
    }

    /// The code and text of an `ext` value that holds a number or other JSON, if that is valid.
    fn check_json<'b>(&mut self, ext_type: u8, data: &'b [u8]) -> Option<(Code, &'b str)> {
        let text = str::from_utf8(data).ok()?;
        match ext_type {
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

    /// Reads the items of an array that is not empty. They must be all references or all strings.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    fn read_list<K: Kernel>(
        &mut self,
        kernel: K,
        cursor: &mut Cursor,
        store: &mut Store,
        deferred: &mut Deferred,
        length: u32,
    ) -> Result<Code, Stop> {
        debug_assert!(length > 0);
        let mut list_code = None;
        // The only item of a list is stored in the row's word itself.
        let list = if length > 1 {
            Some(store.open_list())
        } else {
            None
        };
        for _ in 0..length {
            let start = cursor.offset;
            let gap = if length > 1 {
                Gap::next_item(store)
            } else {
                Gap::next_word(store)
            };
            let (item_code, item) = match cursor.token()? {
                Token::Text(text) => (Code::Texts, Some(store.texts.push(text).into())),
                token => {
                    let link = self.link(kernel, token, store, deferred, gap);
                    (Code::Links, link.map(Word::from))
                }
            };
            let item = match item {
                Some(item) if list_code.is_none_or(|code| code == item_code) => item,
                _ => {
                    let reason = "expected an array of references or of strings";
                    return Err(invalid(start, reason));
                }
            };
            list_code = Some(item_code);
            if length == 1 {
                return Ok(store.push_list(item_code, &[item]));
            }
            store.push_item(item);
        }
        if let Some(list) = list {
            store.close_list(list);
        }
        Ok(list_code.unwrap_or(Code::Links))
    }

    /// The link for a token, if that is a reference in any form. It must be stored at `gap`.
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
                Uuid::from_bytes(kernel.swap_uuid_order(bytes.try_into().ok()?)).into()
            }
            Token::Ext(ext::SPELLED_ID, data) => Id::parse(kernel, str::from_utf8(data).ok()?),
            Token::Ext(ext::DECORATED_REFERENCE, json) => {
                // One that differs from the last only in its UUID needs no parsing.
                if let Some(pattern) = self.last_pattern
                    && let Some(id_text) = match_pattern(store.ids.decorations.text(pattern), json)
                    && let Some(uuid) = kernel.parse_uuid(id_text, Case::Lower)
                    && uuid != NIL_UUID
                {
                    let target =
                        deferred.mention_uuid(uuid, Form::Plain, Gap::next_decoration(store));
                    return Some(store.ids.decorations.decorate(target, pattern));
                }
                return self.parse_decorated_reference(json, store);
            }
            _ => return None,
        };
        Some(mention(store, deferred, id, gap))
    }

    /// Interns a reference at once. Returns `None` unless `json` is an object.
    fn parse_decorated_reference(&mut self, json: &[u8], store: &mut Store) -> Option<Link> {
        let reference = self.tape.compact(json)?;
        if json[0] != b'{' {
            return None;
        }
        let target = match reference.member("@id").and_then(|id| id.text()) {
            Some(id) => store.ids.intern_id((*id).into()),
            None => Link::NIL,
        };
        let link = pattern::decorate(&mut store.ids, target, reference, &mut self.scratch);
        self.last_pattern = store.ids.decorations.pattern(link);
        Some(link)
    }
}

/// If `json` is `pattern` with one text of a UUID's length at every [`ID_MARK`], returns that text.
fn match_pattern<'b>(pattern: &str, json: &'b [u8]) -> Option<&'b UuidText> {
    let mut pieces = pattern.split(ID_MARK).map(str::as_bytes);
    let mut rest = json.strip_prefix(pieces.next()?)?;
    let id_text = rest.first_chunk()?;
    let mut has_mark = false;
    for piece in pieces {
        rest = rest.strip_prefix(id_text)?.strip_prefix(piece)?;
        has_mark = true;
    }
    (has_mark && rest.is_empty()).then_some(id_text)
}
