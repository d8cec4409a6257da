//! One cell of a report, with the elements that it names.

use crate::semantics::ElementNumber;
use crate::semantics::inference::digests::Named;
use crate::{Model, Value};

pub(super) struct Cell {
    pub value: Value<'static>,
    /// One for a text that names an element, and one for each item of a list.
    elements: Vec<ElementNumber>,
}

impl Cell {
    pub fn plain(value: Value<'static>) -> Self {
        Self {
            value,
            elements: Vec::new(),
        }
    }

    pub fn text(text: Option<String>) -> Self {
        Self::naming(text, None)
    }

    pub fn naming(text: Option<String>, element: Option<ElementNumber>) -> Self {
        Self {
            elements: Vec::from_iter(element.filter(|_| text.is_some())),
            value: text.map_or(Value::Null, |text| Value::Text(text.into())),
        }
    }

    pub fn list(items: Vec<Named>) -> Self {
        Self {
            elements: items.iter().map(|item| item.element).collect(),
            value: Value::List(
                items
                    .into_iter()
                    .map(|item| Value::Text(item.text.into()))
                    .collect(),
            ),
        }
    }

    /// The ids of its elements. One that the model lacks has none.
    pub fn ids(&self, model: &Model) -> Vec<Option<String>> {
        let id = |&number: &ElementNumber| {
            let element =
                (!number.is_missing() && !number.is_added()).then(|| model.numbered(number));
            Some(element?.id()?.to_string())
        };
        self.elements.iter().map(id).collect()
    }
}

impl From<Option<Named>> for Cell {
    fn from(named: Option<Named>) -> Self {
        let (text, element) = named.map(|named| (named.text, named.element)).unzip();
        Self::naming(text, element)
    }
}
