//! The texts that a load has read, and where in them each element was declared.
//!
//! A load only hands over what it had anyway. Finding an element's place is left to whoever asks, and
//! goes by id, so edits do not disturb it.

use std::sync::Arc;

use uuid::Uuid;

use crate::base::Map;
use crate::base::place::Place;
use crate::base::source::Source;

/// From this element on, up to the first of the next statement, the elements were declared at one offset.
/// A statement with a body occurs again after that body.
pub(crate) struct Statement {
    first_element: u32,
    offset: u32,
}

impl Statement {
    pub fn new(first_element: usize, offset: usize) -> Self {
        Self {
            first_element: first_element as u32,
            offset: offset as u32,
        }
    }

    pub fn offset(&self) -> usize {
        self.offset as usize
    }
}

/// An element is addressed by its position in the order of parsing. All lists are in that order.
pub(crate) struct Origins {
    /// Each text, with the position of its root namespace.
    pub sources: Vec<(usize, Source)>,
    /// Those that the notation adds without a word for them are left out.
    pub ids: Vec<Uuid>,
    pub statements: Vec<Statement>,
    /// Those of the load that this one extended.
    pub earlier: Option<Arc<Origins>>,
}

impl Origins {
    /// Those of this load, and then of each earlier one.
    pub fn loads(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |origins| origins.earlier.as_deref())
    }

    /// Gives each of these ids that a text has declared its place, whose text is the whole line.
    pub fn fill_in(&self, places: &mut Map<Uuid, Option<Place>>) {
        for origins in self.loads() {
            for (position, id) in origins.ids.iter().enumerate() {
                if let Some(place @ None) = places.get_mut(id) {
                    *place = Some(origins.place(position));
                }
            }
        }
    }

    fn place(&self, position: usize) -> Place {
        // Each text begins with a statement for its root, so neither search ends before the first item.
        let later_source = self.sources.partition_point(|(root, _)| *root <= position);
        let (_, source) = &self.sources[later_source - 1];
        let later_statement = (self.statements)
            .partition_point(|statement| statement.first_element as usize <= position);
        let offset = self.statements[later_statement - 1].offset();
        let (line, _) = source.excerpt(offset);
        let line_and_column = source.line_and_column(offset);
        Place::new(
            source.name.clone(),
            line_and_column,
            line.trim().into(),
            None,
        )
    }
}
