//! `Serialize` for elements and values, in their standard JSON form.

use serde::ser::{Error as _, Serialize, SerializeMap, Serializer};

use crate::store::Stored;
use crate::{Element, Id, Reference, Value};

/// A map of `@type`, `@id` and the [`entries`](Element::entries). The nil UUID becomes null.
impl Serialize for Element<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let type_name = match self.stored() {
            Some(node) => node.store().shapes.type_name(node.tag()),
            None => Some(self.class_name()),
        };
        let id = self.id();
        let length =
            usize::from(type_name.is_some()) + usize::from(id.is_some()) + self.entries().count();
        let mut map = serializer.serialize_map(Some(length))?;
        if let Some(type_name) = type_name {
            map.serialize_entry("@type", type_name)?;
        }
        if let Some(id) = id {
            map.serialize_entry("@id", &id)?;
        }
        for (key, value) in self.entries() {
            map.serialize_entry(key, &value)?;
        }
        map.end()
    }
}

/// A number that 64 bits cannot hold becomes a string.
impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_none(),
            Self::Boolean(value) => value.serialize(serializer),
            Self::Integer(value) => value.serialize(serializer),
            Self::Real(value) => value.serialize(serializer),
            Self::Text(text) => text.serialize(serializer),
            Self::Digits(text) => text.serialize(serializer),
            Self::Texts(texts) => texts.serialize(serializer),
            Self::Reference(reference) => reference.serialize(serializer),
            Self::References(references) => {
                references.clone().collect::<Vec<_>>().serialize(serializer)
            }
            Self::List(items) => items.serialize(serializer),
            Self::Json(json) => serialize_json(json, serializer),
        }
    }
}

impl<T> Serialize for Reference<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.json_as_read() {
            Some(json) => serialize_json(&json, serializer),
            None => serializer.collect_map([("@id", self.id())]),
        }
    }
}

impl Serialize for Id<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.text(&mut [0; 36]))
    }
}

fn serialize_json<S: Serializer>(json: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serde_json::from_str::<serde_json::Value>(json)
        .map_err(S::Error::custom)?
        .serialize(serializer)
}
