//! The one form in which results go out, and the memory that they point to.

use std::ptr;

use sysmlio::{Element, JsonText, NotAvailable};

use crate::input::Text;
use crate::keys::{self, Key};

/// In place of an index or a key that there is not.
pub const NONE: u32 = 0xFFFF_FFFF;

/// Says which fields of a value count. Later versions may add kinds.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum Kind {
    /// No value.
    Null,
    /// A derived value that the input lacks, and that cannot be computed. `text` tells people why.
    NotAvailable,
    /// `integer` is 0 or 1.
    Boolean,
    /// `integer`.
    Integer,
    /// `real`.
    Real,
    /// `text` is a string, or the literal of an enumeration.
    Text,
    /// `text` is a number that 64 bits cannot hold exactly.
    Digits,
    /// `text` is JSON.
    Json,
    /// `text` is any bytes.
    Bytes,
    /// `references` has one item.
    Reference,
    /// `references` has `count` items.
    References,
    /// `items` has `count` values.
    List,
}

/// The value of a property, or the answer to a question.
#[repr(C)]
pub struct Value {
    kind: Kind,
    integer: i64,
    real: f64,
    text: Text,
    count: usize,
    references: *const Reference,
    items: *const Value,
}

/// An element of the model, or something that the model refers to and lacks.
#[repr(C)]
pub struct Reference {
    /// The element's index, which is below 2^31, or `SYSMLIO_NONE`.
    index: u32,
    /// The key of the element's metaclass, or `SYSMLIO_NONE` if that is unknown.
    class_key: Key,
    /// What is known of a target that the model lacks. It is null for an element.
    unresolved: *const Unresolved,
}

/// An element's id.
#[repr(C)]
pub struct Id {
    /// As it was written. It is empty if there is none.
    text: Text,
    /// Its UUID, most significant byte first. Another id gives the version 5 UUID of its text in the
    /// URL namespace, and a missing one gives zeros.
    uuid: [u8; 16],
}

/// The target of a reference that leads out of the model.
#[repr(C)]
pub struct Unresolved {
    id: Id,
    /// Its qualified name in the standard library, or nothing.
    library_name: Text,
    /// Its library name, or else its id.
    display_name: Text,
}

impl Value {
    pub(crate) fn of_kind(kind: Kind) -> Self {
        Self {
            kind,
            integer: 0,
            real: 0.0,
            text: Text::EMPTY,
            count: 0,
            references: ptr::null(),
            items: ptr::null(),
        }
    }

    pub(crate) fn integer(kind: Kind, integer: i64) -> Self {
        Self {
            integer,
            ..Self::of_kind(kind)
        }
    }
}

/// Owns all that the result of one call points to. Each piece is a vector of its own, which is never
/// changed again, so it stays where it is as more are added.
#[derive(Default)]
pub(crate) struct Results {
    texts: Vec<Vec<u8>>,
    references: Vec<Vec<Reference>>,
    unresolved: Vec<Vec<Unresolved>>,
    lists: Vec<Vec<Value>>,
}

/// Keeps `items` among `pieces`, and returns where they begin.
fn keep_in<T>(pieces: &mut Vec<Vec<T>>, items: Vec<T>) -> *const T {
    let start = items.as_ptr();
    pieces.push(items);
    start
}

impl Results {
    pub fn keep(&mut self, bytes: &[u8]) -> Text {
        let terminated = [bytes, &[0]].concat();
        let text = Text::of_terminated(&terminated);
        self.texts.push(terminated);
        text
    }

    /// A value of one of the kinds that have `text`.
    pub fn textual(&mut self, kind: Kind, bytes: impl AsRef<[u8]>) -> Value {
        Value {
            text: self.keep(bytes.as_ref()),
            ..Value::of_kind(kind)
        }
    }

    pub fn text(&mut self, text: impl AsRef<str>) -> Value {
        self.textual(Kind::Text, text.as_ref())
    }

    pub fn json_array(&mut self, items: impl IntoIterator<Item = impl Into<JsonText>>) -> Value {
        let array = JsonText::array(items.into_iter().map(Into::into));
        self.textual(Kind::Json, array.as_str())
    }

    pub fn id(&mut self, id: Option<sysmlio::Id>) -> Id {
        let uuid = id.map(sysmlio::Id::uuid_or_name_based).unwrap_or_default();
        Id {
            text: self.keep(id.map(|id| id.to_string()).unwrap_or_default().as_bytes()),
            uuid: uuid.into_bytes(),
        }
    }

    pub fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut convert: impl FnMut(&mut Self, T) -> Value,
    ) -> Value {
        let items: Vec<_> = items.into_iter().map(|item| convert(self, item)).collect();
        Value {
            count: items.len(),
            items: keep_in(&mut self.lists, items),
            ..Value::of_kind(Kind::List)
        }
    }

    /// A list of a name and a value.
    pub fn pair(&mut self, name: &str, value: Value) -> Value {
        let name = self.text(name);
        self.list([name, value], |_, item| item)
    }

    pub fn element(&mut self, element: Option<Element>) -> Value {
        match element {
            Some(element) => self.referring(Kind::Reference, vec![resolved(element)]),
            None => Value::of_kind(Kind::Null),
        }
    }

    pub fn elements<'m>(&mut self, elements: impl IntoIterator<Item = Element<'m>>) -> Value {
        self.referring(
            Kind::References,
            elements.into_iter().map(resolved).collect(),
        )
    }

    pub fn value(&mut self, value: Result<sysmlio::Value, NotAvailable>) -> Value {
        use sysmlio::Value as Given;
        match value {
            Err(cause) => self.textual(Kind::NotAvailable, cause.reason()),
            Ok(Given::Null) => Value::of_kind(Kind::Null),
            Ok(Given::Boolean(boolean)) => Value::integer(Kind::Boolean, boolean.into()),
            Ok(Given::Integer(integer)) => Value::integer(Kind::Integer, integer),
            Ok(Given::Real(real)) => Value {
                real,
                ..Value::of_kind(Kind::Real)
            },
            Ok(Given::Text(text)) => self.text(text),
            Ok(Given::Texts(texts)) => self.list(texts, Self::text),
            Ok(Given::List(items)) => self.list(items.into_iter().map(Ok), Self::value),
            Ok(Given::Digits(digits)) => self.textual(Kind::Digits, digits),
            Ok(Given::Reference(reference)) => {
                let reference = self.reference(reference);
                self.referring(Kind::Reference, vec![reference])
            }
            Ok(Given::References(references)) => {
                let references = references.map(|item| self.reference(item)).collect();
                self.referring(Kind::References, references)
            }
            Ok(other) => self.textual(Kind::Json, other.to_json()),
        }
    }

    fn referring(&mut self, kind: Kind, references: Vec<Reference>) -> Value {
        Value {
            count: references.len(),
            references: keep_in(&mut self.references, references),
            ..Value::of_kind(kind)
        }
    }

    fn reference(&mut self, reference: sysmlio::Reference) -> Reference {
        if let Some(element) = reference.element() {
            return resolved(element);
        }
        let target = Unresolved {
            id: self.id(reference.id()),
            library_name: self.keep(reference.library_name().unwrap_or_default().as_bytes()),
            display_name: self.keep(reference.name().as_bytes()),
        };
        Reference {
            index: NONE,
            class_key: NONE,
            unresolved: keep_in(&mut self.unresolved, vec![target]),
        }
    }
}

fn resolved(element: Element) -> Reference {
    Reference {
        index: u32::try_from(element.index()).expect("an index is below 2^31"),
        class_key: element.class().map_or(NONE, keys::of_class),
        unresolved: ptr::null(),
    }
}
