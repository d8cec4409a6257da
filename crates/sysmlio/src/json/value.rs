//! The general path for the value under one key, with every repair.
//!
//! Reading a value pushes at most one word, and gives the field that says what it is. A value that its property cannot
//! take, even repaired, is kept as it stands.

use super::node::{Kind, Node};
use super::{Number, reference};
use crate::metamodel::{Declaration, ValueType};
use crate::simd::{self, Case, Kernel, Task};
use crate::store::{Code, Field, Ids, Key, Link, Store};
use crate::{Class, FindingKind, Id};

/// All about a property that decides how its value is read.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Expected {
    pub value_type: ValueType,
    pub is_many: bool,
    /// Derived strings mostly repeat other values, so they are shared where they can be.
    pub is_derived: bool,
}

/// Reading does not look at what a reference leads to.
const ANY_REFERENCE: ValueType = ValueType::Reference(Class::Element);

impl From<&Declaration> for Expected {
    #[inline]
    fn from(declaration: &Declaration) -> Self {
        let value_type = match declaration.value_type() {
            ValueType::Reference(_) => ANY_REFERENCE,
            other => other,
        };
        Self {
            value_type,
            is_many: declaration.is_many(),
            is_derived: declaration.is_derived(),
        }
    }
}

/// Its buffers are reused from value to value.
#[derive(Default)]
pub(super) struct ValueReader {
    /// Whether to do without vector instructions.
    pub scalar: bool,
    /// One entry for each repair that the last value needed.
    pub repairs: Vec<FindingKind>,
    items: Vec<u32>,
    scratch: String,
}

impl ValueReader {
    /// `expected` is `None` under an unknown key. The field's word is yet to be set.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub fn read(
        &mut self,
        store: &mut Store,
        key: Key,
        expected: Option<Expected>,
        value: Node,
    ) -> Field {
        self.repairs.clear();
        let understood = match expected {
            _ if value.kind() == Kind::Null => Some(Field::constant(key, Code::Null)),
            Some(Expected {
                value_type,
                is_many: true,
                ..
            }) => self
                .many(store, value_type, value)
                .map(|code| Field::constant(key, code)),
            Some(expected) => self.single(store, key, expected, value),
            None => None,
        };
        understood.unwrap_or_else(|| {
            self.repairs.clear();
            Field::constant(key, self.keep(store, value))
        })
    }

    fn many(&mut self, store: &mut Store, value_type: ValueType, value: Node) -> Option<Code> {
        self.items.clear();
        if value.is_array() {
            for item in value.items() {
                match item.kind() {
                    Kind::Null => self.repairs.push(FindingKind::NullInArray),
                    _ => self.list_item(store, value_type, item)?,
                }
            }
        } else if value.is("[]") {
            self.repairs.push(FindingKind::QuotedValue);
        } else {
            self.repairs.push(FindingKind::ScalarForArray);
            self.list_item(store, value_type, value)?;
        }
        Some(store.push_list(
            if value_type == ValueType::String {
                Code::Texts
            } else {
                Code::Links
            },
            &self.items,
        ))
    }

    #[inline]
    fn list_item(&mut self, store: &mut Store, value_type: ValueType, item: Node) -> Option<()> {
        let word = match value_type {
            ValueType::String => store.texts.push(item.text_in(&mut self.scratch)?),
            _ => self.link(store, item)?.0,
        };
        self.items.push(word);
        Some(())
    }

    #[inline(always)]
    fn single(
        &mut self,
        store: &mut Store,
        key: Key,
        expected: Expected,
        mut value: Node,
    ) -> Option<Field> {
        if value.is_array() {
            let mut items = value.items().filter(|item| item.kind() != Kind::Null);
            let (first, None) = (items.next(), items.next()) else {
                return None;
            };
            self.repairs.push(FindingKind::ArrayForScalar);
            let Some(item) = first else {
                return Some(Field::constant(key, Code::Null));
            };
            value = item;
        }
        let code = match (expected.value_type, value.kind()) {
            (ValueType::Reference(_), _) => {
                let link = self.link(store, value)?;
                store.push_link(link)
            }
            (ValueType::String, _) => {
                let text = value.text_in(&mut self.scratch)?;
                let word = if expected.is_derived {
                    store.texts.push_shared(text)
                } else {
                    store.texts.push(text)
                };
                store.words.push(word);
                Code::Text
            }
            (ValueType::Boolean, Kind::True) => Code::True,
            (ValueType::Boolean, Kind::False) => Code::False,
            (ValueType::Boolean, _) => {
                let text = value.text_in(&mut self.scratch)?;
                let spelled = [("true", Code::True), ("false", Code::False)];
                let (_, code) = spelled
                    .into_iter()
                    .find(|(name, _)| text.eq_ignore_ascii_case(name))?;
                self.repairs.push(FindingKind::QuotedValue);
                code
            }
            (ValueType::Integer | ValueType::Real, Kind::Number) => self.keep(store, value),
            (ValueType::Integer | ValueType::Real, _) => {
                let text = value.text_in(&mut self.scratch)?;
                let code = push_number(store, Number::parse(text)?, text, Code::QuotedDigits);
                if code != Code::QuotedDigits {
                    self.repairs.push(FindingKind::QuotedValue);
                }
                code
            }
            (ValueType::Enumeration(enumeration), _) => {
                let (text, literals) = (value.text_in(&mut self.scratch)?, enumeration.literals());
                let index = literals
                    .iter()
                    .position(|name| text.eq_ignore_ascii_case(name))?;
                if text != literals[index] {
                    self.repairs.push(FindingKind::LiteralCase);
                }
                return Some(Field::literal_at(key, enumeration, index));
            }
        };
        Some(Field::constant(key, code))
    }

    /// Stores a value as it stands, whatever the metamodel says.
    fn keep(&mut self, store: &mut Store, value: Node) -> Code {
        let kept = match value.kind() {
            Kind::True => Some(Code::True),
            Kind::False => Some(Code::False),
            Kind::Number => Some(push_number(
                store,
                Number::from_checked(value.source()),
                value.source(),
                Code::Digits,
            )),
            Kind::Array if value.items().all(|item| item.lone_id().is_some()) => {
                self.many(store, ANY_REFERENCE, value)
            }
            Kind::Object if value.lone_id().is_some() => {
                self.link(store, value).map(|link| store.push_link(link))
            }
            _ => value.text_in(&mut self.scratch).map(|text| {
                let word = store.texts.push_shared(text);
                store.words.push(word);
                Code::Text
            }),
        };
        kept.unwrap_or_else(|| {
            value.write_compact(&mut store.texts.text);
            let word = store.texts.end_shared();
            store.words.push(word);
            Code::Json
        })
    }

    /// Reads one reference, in any of its forms.
    #[inline]
    pub fn link(&mut self, store: &mut Store, value: Node) -> Option<Link> {
        match value.lone_id() {
            Some(id) => Some(intern_id(
                self.scalar,
                &mut store.ids,
                id.text_in(&mut self.scratch)?,
            )),
            None => self.unusual_link(&mut store.ids, value),
        }
    }

    fn unusual_link(&mut self, ids: &mut Ids, value: Node) -> Option<Link> {
        if value.is_string() {
            let id = Some(Id::from(value.text_in(&mut self.scratch)?))
                .filter(|id| id.uuid().is_some())?;
            self.repairs.push(FindingKind::BareId);
            return Some(ids.intern_id(id));
        }
        let target = match reference::id_of(value) {
            Some(id) => intern_id(self.scalar, ids, id.text_in(&mut self.scratch)?),
            None => value
                .member("@ref")
                .or_else(|| value.member("@uri"))
                .map(|_| Link::NIL)?,
        };
        Some(reference::decorate(ids, target, value, &mut self.scratch))
    }
}

/// `inexact` is the code for a number that must be kept as `text`.
fn push_number(store: &mut Store, number: Number, text: &str, inexact: Code) -> Code {
    let (code, word) = match number {
        Number::Integer(integer) => (Code::Integer, store.push_number(integer as u64)),
        Number::Real(real) => (Code::Real, store.push_number(real.to_bits())),
        Number::Inexact => (inexact, store.texts.push(text)),
    };
    store.words.push(word);
    code
}

/// Interns an id, with vector instructions unless `scalar` is set.
#[inline]
pub(super) fn intern_id(scalar: bool, ids: &mut Ids, text: &str) -> Link {
    struct Intern<'a>(&'a mut Ids, &'a str);

    impl Task for Intern<'_> {
        type Output = Link;

        #[inline(always)]
        fn run<K: Kernel>(self, kernel: K) -> Link {
            let Self(ids, text) = self;
            if let Ok(text) = text.as_bytes().try_into()
                && let Some(uuid) = kernel.parse_uuid(text, Case::Lower)
            {
                return ids.intern_uuid(&uuid);
            }
            ids.intern_id(Id::parse(kernel, text))
        }
    }
    simd::dispatch(scalar, Intern(ids, text))
}
