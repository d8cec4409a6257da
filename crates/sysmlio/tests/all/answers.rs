//! Compares all that two models answer. Their elements are paired by position, so new elements need
//! not have the same ids.

use std::collections::HashMap;

use sysmlio::{Element, Model, Property, Value};

/// One property of one element, for which two models give different answers.
#[derive(Debug)]
pub struct Difference<'m> {
    pub element: Element<'m>,
    pub property: Property,
    /// `None` where the value is not available.
    #[expect(dead_code, reason = "only the message of a failure shows it")]
    left: Option<String>,
    pub right: Option<String>,
}

/// Gives the value of a property, unless that is not available.
type Getter = for<'m> fn(Element<'m>, Property) -> Option<Value<'m>>;

pub fn differences<'m>(left: &'m Model, right: &Model) -> Vec<Difference<'m>> {
    differences_by(left, right, |element, property| element.get(property).ok())
}

/// Leaves out what only inference answers. Tools differ widely in what they supply for that, and
/// `agreement.rs` judges it.
pub fn uninferred_differences<'m>(left: &'m Model, right: &Model) -> Vec<Difference<'m>> {
    differences_by(left, right, |element, property| {
        element.get_uninferred(property)
    })
}

fn differences_by<'m>(left: &'m Model, right: &Model, getter: Getter) -> Vec<Difference<'m>> {
    assert_eq!(left.len(), right.len());
    let (left_answers, right_answers) = (Answers::new(left, getter), Answers::new(right, getter));
    let mut found = Vec::new();
    for (element, partner) in left.elements().zip(right.elements()) {
        assert_eq!(element.class_name(), partner.class_name());
        let declarations = element
            .class()
            .into_iter()
            .flat_map(|class| class.properties());
        for property in declarations.map(|declaration| declaration.property()) {
            let left = left_answers.get(element, property);
            let right = right_answers.get(partner, property);
            if left != right {
                found.push(Difference {
                    element,
                    property,
                    left,
                    right,
                });
            }
        }
    }
    found
}

/// Gives a model's answers as text, with its own ids replaced by positions.
struct Answers {
    positions: HashMap<String, usize>,
    getter: Getter,
}

impl Answers {
    fn new(model: &Model, getter: Getter) -> Self {
        let ids = model.elements().map(|element| element.id());
        let positions = ids
            .enumerate()
            .filter_map(|(position, id)| Some((id?.to_string().to_lowercase(), position)));
        Self {
            positions: positions.collect(),
            getter,
        }
    }

    fn get(&self, element: Element, property: Property) -> Option<String> {
        let position_or_text = |text: &str| match self.positions.get(&text.to_lowercase()) {
            Some(position) => format!("#{position}"),
            None => text.to_owned(),
        };
        let value = (self.getter)(element, property)?;
        Some(match &value {
            _ if value.is_empty() => String::new(),
            Value::Text(text) => position_or_text(text),
            Value::Reference(_) | Value::References(_) => {
                let targets = value.references().map(|reference| match reference.id() {
                    Some(id) => position_or_text(&id.to_string().to_lowercase()),
                    None => reference.name(),
                });
                targets.collect::<Vec<_>>().join(" ")
            }
            other => format!("{other:?}"),
        })
    }
}
