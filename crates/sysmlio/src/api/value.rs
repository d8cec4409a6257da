//! Showing a [`Value`] or a [`Reference`] to people.

use std::fmt;

use crate::operations::query::{naming, outer};
use crate::{Reference, Value};

impl<T> Reference<'_, T> {
    /// The target's [`display_name`](crate::Element::display_name), or else its name in the
    /// standard library, or else its id. An unnamed multiplicity shows as its bounds.
    pub fn name(self) -> String {
        match self.link() {
            Some(link) => naming::target_name(self.model.context(), link),
            None => outer::target_name(self.retyped()),
        }
    }
}

/// For people: text as it is, references by [name](Reference::name), lists with commas, and nothing
/// for null.
impl fmt::Display for Value<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => Ok(()),
            Self::Text(text) => formatter.write_str(text),
            Self::Texts(texts) => formatter.write_str(&texts.join(", ")),
            Self::Reference(_) | Self::References(_) => {
                let names: Vec<_> = self.references().map(Reference::name).collect();
                formatter.write_str(&names.join(", "))
            }
            Self::List(items) => {
                let texts: Vec<_> = items.iter().map(Self::to_string).collect();
                formatter.write_str(&texts.join(", "))
            }
            other => formatter.write_str(&other.to_json()),
        }
    }
}
