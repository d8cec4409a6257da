//! The difference between two models.

mod compare;
mod pairing;

use std::io::Write;
use std::str::FromStr;

use self::compare::Comparer;
use crate::sort::Sort;
use crate::write::{Selection, choose};
use crate::{Element, Encoder, Error, ErrorKind, Format, Model, Value, WriteOptions};

/// How the elements of two models are paired.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Matching {
    /// `id`: by their ids.
    #[default]
    Id,
    /// `name`: by qualified name, and unnamed ones by their place in their owner. Ids make no difference.
    Name,
}

impl FromStr for Matching {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        choose(
            name,
            "way of matching",
            &[("id", Self::Id), ("name", Self::Name)],
        )
    }
}

/// What was added, removed and changed between two models. The order of elements, absent against default, derived
/// values and API records make no difference.
///
/// ```
/// # use sysmlio::{Diff, Matching, Model};
/// let old = Model::from_slice(br#"[{"@type": "PartUsage", "@id": "a", "isUnique": true}]"#)?;
/// let new = Model::from_slice(br#"[{"@type": "PartUsage", "@id": "a", "declaredName": "rotor"}]"#)?;
/// let diff = Diff::new(&old, &new, Matching::Id);
/// assert_eq!(diff.changed()[0].properties()[0].name(), "declaredName");
/// # Ok::<(), sysmlio::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Diff<'m> {
    new: &'m Model,
    matching: Matching,
    added: Vec<Element<'m>>,
    removed: Vec<Element<'m>>,
    changed: Vec<Change<'m>>,
}

/// An element that both models have, with different values.
#[derive(Clone, Debug)]
pub struct Change<'m> {
    before: Element<'m>,
    after: Element<'m>,
    properties: Vec<PropertyChange<'m>>,
}

/// One value that differs.
#[derive(Clone, Debug)]
pub struct PropertyChange<'m> {
    name: &'m str,
    before: Value<'m>,
    after: Value<'m>,
}

impl<'m> Diff<'m> {
    /// Compares `old` with `new`.
    pub fn new(old: &'m Model, new: &'m Model, matching: Matching) -> Self {
        let partners = pairing::pair(old, new, matching);
        let mut comparer = Comparer::new(old, new, matching, &partners);
        let (mut removed, mut changed, mut is_paired) =
            (Vec::new(), Vec::new(), vec![false; new.store.rows.len()]);
        for before in old.elements() {
            let Some(after) = partners[before.index()].map(|row| Element::new(new, row)) else {
                removed.push(before);
                continue;
            };
            is_paired[after.index()] = true;
            let properties = comparer.changes(before, after);
            changed.extend((!properties.is_empty()).then_some(Change {
                before,
                after,
                properties,
            }));
        }
        Self {
            new,
            matching,
            added: new
                .elements()
                .filter(|own| !is_paired[own.index()])
                .collect(),
            removed,
            changed,
        }
    }

    /// Whether the models are equal.
    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty() && self.changed.is_empty()
    }

    /// The elements that only the new model has.
    pub fn added(&self) -> &[Element<'m>] {
        &self.added
    }

    /// The elements that only the old model has.
    pub fn removed(&self) -> &[Element<'m>] {
        &self.removed
    }

    /// The elements whose values differ.
    pub fn changed(&self) -> &[Change<'m>] {
        &self.changed
    }

    /// Writes the commit that turns the old model into the new one, whatever format `options` names. A commit goes
    /// by ids, so this fails for [`Matching::Name`] and where an element without an id was removed or changed.
    pub fn write_commit(&self, writer: impl Write, options: &WriteOptions) -> Result<(), Error> {
        let deleted: Option<Vec<_>> = self
            .removed
            .iter()
            .map(|own| own.id().map(|id| id.to_string()))
            .collect();
        let Some(deleted) = deleted.filter(|_| {
            self.matching == Matching::Id && self.changed.iter().all(|own| own.after.id().is_some())
        }) else {
            return Err(Error::new(
                ErrorKind::InvalidEdit,
                "a commit needs elements that have ids and are matched by them",
            ));
        };
        let mut rows: Vec<_> = self
            .changed
            .iter()
            .map(|own| &own.after)
            .chain(&self.added)
            .map(|own| own.index() as u32)
            .collect();
        rows.order();
        let options = WriteOptions {
            format: Format::Commit,
            ..options.clone()
        };
        Encoder::of(
            self.new,
            Selection::new(self.new, rows, deleted, &options),
            &options,
        )
        .write(self.new, writer, &options)
    }
}

impl<'m> Change<'m> {
    /// The element in the old model.
    pub fn before(&self) -> Element<'m> {
        self.before
    }

    /// The element in the new model.
    pub fn after(&self) -> Element<'m> {
        self.after
    }

    /// The values that differ, sorted by name.
    pub fn properties(&self) -> &[PropertyChange<'m>] {
        &self.properties
    }
}

impl<'m> PropertyChange<'m> {
    /// The property or unknown key, or `@type`.
    pub fn name(&self) -> &'m str {
        self.name
    }

    /// The value in the old model.
    pub fn before(&self) -> &Value<'m> {
        &self.before
    }

    /// The value in the new model.
    pub fn after(&self) -> &Value<'m> {
        &self.after
    }
}
