//! Stores the value under one key, with every repair.
//!
//! Tools disagree about the form of values: one item for a list, `"true"` for `true`, a bare UUID
//! for a reference. A value whose meaning is plain is repaired, and the repair is reported. Any
//! other is kept as it stands.
//!
//! Invariant: storing a value pushes at most one word.

use super::{SourceKind, SourceValue};
use crate::base::json_text::{Number, number};
use crate::base::metamodel::{Declaration, Enumeration, ValueType};
use crate::base::simd::{self, Case, Kernel, Task};
use crate::store::{Code, Field, Ids, Key, Link, Store, Word};
use crate::{Class, FindingKind, Id};

/// All about a property that decides how its value is read.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Expected {
    pub value_type: ValueType,
    pub is_many: bool,
    /// Derived strings mostly repeat other values, so they are shared where they can be.
    pub is_derived: bool,
}

/// Reading does not look at what a reference leads to, so all types of reference are read alike.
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
pub(crate) struct ValueBuilder {
    /// Whether to do without vector instructions.
    pub scalar: bool,
    /// One entry for each repair that the last value needed.
    pub repairs: Vec<FindingKind>,
    items: Vec<Word>,
    scratch: String,
}

impl ValueBuilder {
    /// Stores `value`, and returns the field that says what it is. `expected` is `None` under an
    /// unknown key.
    ///
    /// The field does not yet say which word is its own. [`Draft::put_pushed`](crate::store::Draft)
    /// sets that.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub fn store<V: SourceValue>(
        &mut self,
        store: &mut Store,
        key: Key,
        expected: Option<Expected>,
        value: V,
    ) -> Field {
        self.repairs.clear();
        let words_before = store.next_word();
        let understood = match expected {
            _ if value.source_kind() == SourceKind::Null => Some(Field::constant(key, Code::Null)),
            Some(expected) if expected.is_many => self
                .list(store, expected.value_type, value)
                .map(|code| Field::constant(key, code)),
            Some(expected) => self.single(store, key, expected, value),
            None => None,
        };
        let field = understood.unwrap_or_else(|| {
            self.repairs.clear();
            Field::constant(key, self.keep_as_is(store, value))
        });
        debug_assert_eq!(
            store.words_since(words_before),
            usize::from(field.code().has_word())
        );
        field
    }

    /// Stores the value of a many-valued property, unless an item does not fit.
    fn list<V: SourceValue>(
        &mut self,
        store: &mut Store,
        value_type: ValueType,
        value: V,
    ) -> Option<Code> {
        self.items.clear();
        if value.source_kind() == SourceKind::List {
            for item in value.list_items() {
                match item.source_kind() {
                    SourceKind::Null => self.repairs.push(FindingKind::NullInArray),
                    _ => self.list_item(store, value_type, item)?,
                }
            }
        } else if value.is_text("[]") {
            self.repairs.push(FindingKind::QuotedValue);
        } else {
            self.repairs.push(FindingKind::ScalarForArray);
            self.list_item(store, value_type, value)?;
        }
        let code = if value_type == ValueType::String {
            Code::Texts
        } else {
            Code::Links
        };
        Some(store.push_list(code, &self.items))
    }

    #[inline]
    fn list_item<V: SourceValue>(
        &mut self,
        store: &mut Store,
        value_type: ValueType,
        item: V,
    ) -> Option<()> {
        let word = match value_type {
            ValueType::String => store
                .texts
                .push(item.decode_text(&mut self.scratch)?)
                .into(),
            _ => self.link(store, item)?.into(),
        };
        self.items.push(word);
        Some(())
    }

    /// Stores the value of a single-valued property, unless it does not fit.
    #[inline(always)]
    fn single<V: SourceValue>(
        &mut self,
        store: &mut Store,
        key: Key,
        expected: Expected,
        mut value: V,
    ) -> Option<Field> {
        if value.source_kind() == SourceKind::List {
            let mut items = value
                .list_items()
                .filter(|item| item.source_kind() != SourceKind::Null);
            let first = items.next();
            if items.next().is_some() {
                return None;
            }
            self.repairs.push(FindingKind::ArrayForScalar);
            match first {
                Some(item) => value = item,
                None => return Some(Field::constant(key, Code::Null)),
            }
        }
        let code = match (expected.value_type, value.source_kind()) {
            (ValueType::Reference(_), _) => {
                let link = self.link(store, value)?;
                store.push_link(link)
            }
            (ValueType::String, _) => {
                let text = value.decode_text(&mut self.scratch)?;
                let stored = if expected.is_derived {
                    store.texts.push_shared(text)
                } else {
                    store.texts.push(text)
                };
                store.push_word(stored);
                Code::Text
            }
            (ValueType::Boolean, SourceKind::True) => Code::True,
            (ValueType::Boolean, SourceKind::False) => Code::False,
            (ValueType::Boolean, _) => self.quoted_boolean(value)?,
            (ValueType::Integer | ValueType::Real, SourceKind::Number) => {
                let digits = value.digits();
                let written = Number::from_checked(digits);
                let number = as_type(expected.value_type, written, digits, &mut self.repairs)?;
                push_number(store, number, digits, Code::Digits)
            }
            (ValueType::Integer | ValueType::Real, _) => {
                self.quoted_number(store, expected.value_type, value)?
            }
            (ValueType::Enumeration(enumeration), _) => {
                return self.literal(key, enumeration, value);
            }
        };
        Some(Field::constant(key, code))
    }

    #[inline]
    fn quoted_boolean<V: SourceValue>(&mut self, value: V) -> Option<Code> {
        let code = match value.decode_text(&mut self.scratch)? {
            text if text.eq_ignore_ascii_case("true") => Code::True,
            text if text.eq_ignore_ascii_case("false") => Code::False,
            _ => return None,
        };
        self.repairs.push(FindingKind::QuotedValue);
        Some(code)
    }

    /// A number that 64 bits cannot hold stays the string that it was, which is not a repair.
    #[inline]
    fn quoted_number<V: SourceValue>(
        &mut self,
        store: &mut Store,
        value_type: ValueType,
        value: V,
    ) -> Option<Code> {
        let text = value.decode_text(&mut self.scratch)?;
        let number = as_type(value_type, Number::parse(text)?, text, &mut self.repairs)?;
        let code = push_number(store, number, text, Code::QuotedDigits);
        if code != Code::QuotedDigits {
            self.repairs.push(FindingKind::QuotedValue);
        }
        Some(code)
    }

    #[inline]
    fn literal<V: SourceValue>(
        &mut self,
        key: Key,
        enumeration: Enumeration,
        value: V,
    ) -> Option<Field> {
        let text = value.decode_text(&mut self.scratch)?;
        let literals = enumeration.literals();
        let index = literals
            .iter()
            .position(|literal| text.eq_ignore_ascii_case(literal))?;
        if text != literals[index] {
            self.repairs.push(FindingKind::LiteralCase);
        }
        Some(Field::literal_at(key, enumeration, index))
    }

    /// Stores a value by its form in the input, whatever the metamodel says.
    fn keep_as_is<V: SourceValue>(&mut self, store: &mut Store, value: V) -> Code {
        let is_reference = |item: V| item.plain_reference().is_some();
        let kept = match value.source_kind() {
            SourceKind::True => Some(Code::True),
            SourceKind::False => Some(Code::False),
            SourceKind::Number => {
                let digits = value.digits();
                Some(push_number(
                    store,
                    Number::from_checked(digits),
                    digits,
                    Code::Digits,
                ))
            }
            SourceKind::List if value.list_items().all(is_reference) => {
                self.list(store, ANY_REFERENCE, value)
            }
            SourceKind::Object if is_reference(value) => {
                self.link(store, value).map(|link| store.push_link(link))
            }
            _ => value.decode_text(&mut self.scratch).map(|text| {
                let stored = store.texts.push_shared(text);
                store.push_word(stored);
                Code::Text
            }),
        };
        kept.unwrap_or_else(|| {
            value.write_json(&mut store.texts.text);
            let stored = store.texts.end_shared();
            store.push_word(stored);
            Code::Json
        })
    }

    /// Interns one reference, in any of its forms. It pushes no word.
    #[inline]
    pub fn link<V: SourceValue>(&mut self, store: &mut Store, value: V) -> Option<Link> {
        match value.plain_reference() {
            Some(id) => Some(intern_id(
                self.scalar,
                &mut store.ids,
                id.decode_text(&mut self.scratch)?,
            )),
            None => self.unusual_link(&mut store.ids, value),
        }
    }

    /// Interns a bare UUID, or a reference with more to it than an id.
    fn unusual_link<V: SourceValue>(&mut self, ids: &mut Ids, value: V) -> Option<Link> {
        if value.source_kind() != SourceKind::Text {
            let scalar = self.scalar;
            return value.decorated_reference(
                ids,
                |ids, id| intern_id(scalar, ids, id),
                &mut self.scratch,
            );
        }
        // Any other text might be a name, or a value of the wrong kind.
        let id = Id::from(value.decode_text(&mut self.scratch)?);
        id.uuid()?;
        self.repairs.push(FindingKind::BareId);
        Some(ids.intern_id(id))
    }
}

/// The number that a property of `value_type` gets for `written`, whose text is `text`. There is
/// none for a real that no integer equals, where an integer belongs.
fn as_type(
    value_type: ValueType,
    written: Number,
    text: &str,
    repairs: &mut Vec<FindingKind>,
) -> Option<Number> {
    match (value_type, written) {
        (_, Number::Integer(_)) => Some(written),
        (ValueType::Integer, _) if text == number::NEGATIVE_ZERO => Some(Number::Integer(0)),
        (ValueType::Integer, _) => match number::whole(text) {
            Some(integer) => {
                repairs.push(FindingKind::RealForInteger);
                Some(Number::Integer(integer))
            }
            None => matches!(written, Number::Inexact).then_some(written),
        },
        _ if text == number::NEGATIVE_ZERO => Some(Number::Real(-0.0)),
        _ => Some(written),
    }
}

/// Pushes the word of a number and returns its code. One that must be kept as `text` gets the code
/// `inexact`.
fn push_number(store: &mut Store, number: Number, text: &str, inexact: Code) -> Code {
    let (code, word): (Code, Word) = match number {
        Number::Integer(integer) => (Code::Integer, store.push_number(integer as u64).into()),
        Number::Real(real) => (Code::Real, store.push_number(real.to_bits()).into()),
        Number::Inexact => (inexact, store.texts.push(text).into()),
    };
    store.push_word(word);
    code
}

/// Interns an id, with vector instructions unless `scalar` is set.
#[inline]
pub(super) fn intern_id(scalar: bool, ids: &mut Ids, text: &str) -> Link {
    struct Intern<'a> {
        ids: &'a mut Ids,
        text: &'a str,
    }

    impl Task for Intern<'_> {
        type Output = Link;

        #[inline(always)]
        fn run<K: Kernel>(self, kernel: K) -> Link {
            if let Ok(uuid_text) = self.text.as_bytes().try_into()
                && let Some(uuid) = kernel.parse_uuid(uuid_text, Case::Lower)
            {
                return self.ids.intern_uuid(&uuid);
            }
            self.ids.intern_id(Id::parse(kernel, self.text))
        }
    }
    simd::dispatch(scalar, Intern { ids, text })
}
