//! The difference between two models. [`pairing`] decides which elements correspond, and
//! [`compare`] finds what differs within each pair. [`review`] words the result for people.

mod compare;
mod pairing;
mod review;

use std::str::FromStr;

use self::compare::Comparer;
use crate::base::sorting;
use crate::base::spelling::choose;
use crate::semantics::Context;
use crate::semantics::supplied::resending::Difference;
use crate::store::{RowId, Stored};
use crate::{Element, Error, ErrorKind, Model, Value};

/// How the elements of two models are paired.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Matching {
    /// `id`: by their ids.
    #[default]
    Id,
    /// `name`: by qualified name, and unnamed ones by their label or else their place in their owner. Ids make no
    /// difference.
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

/// What was added, removed and changed between two models. The order of elements, absent against
/// default, derived values that follow from stored ones, and API records make no difference.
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
    old: &'m Model,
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
        let partners = pairing::find_partners(old.context(), new.context(), matching);
        Self::with_partners(old, new, matching, &partners)
    }

    fn with_partners(
        old: &'m Model,
        new: &'m Model,
        matching: Matching,
        partners: &[Option<RowId>],
    ) -> Self {
        let mut comparer = Comparer::new(old, new, matching, partners);
        let mut removed = Vec::new();
        let mut changed = Vec::new();
        // By the new model's row.
        let mut is_paired = vec![false; new.store().rows.len()];
        for before in old.elements() {
            let Some(partner) = partners[before.index()] else {
                removed.push(before);
                continue;
            };
            debug_assert!(!is_paired[partner.index()], "two elements have one partner");
            is_paired[partner.index()] = true;
            let after = Element::new(new, partner.into());
            let properties = comparer.changes(before, after);
            if !properties.is_empty() {
                changed.push(Change {
                    before,
                    after,
                    properties,
                });
            }
        }
        let added = new
            .elements()
            .filter(|element| !is_paired[element.index()])
            .collect();
        Self {
            old,
            new,
            matching,
            added,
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

    /// What a commit must hold to turn the old model into the new one.
    pub(crate) fn as_commit(&self) -> Result<Commit<'m>, Error> {
        let mut replaced_or_removed = self
            .changed
            .iter()
            .map(Change::after)
            .chain(self.removed.iter().copied());
        if self.matching != Matching::Id
            || replaced_or_removed.any(|element| element.id().is_none())
        {
            let message = "a commit needs elements that have ids and are matched by them";
            return Err(Error::new(ErrorKind::InvalidEdit, message));
        }
        let written = self
            .changed
            .iter()
            .map(Change::after)
            .chain(self.added.iter().copied());
        let mut rows: Vec<_> = written.map(|element| element.node().row_id()).collect();
        let (outdated_rows, corrected) = self.outdated_values()?;
        rows.extend(outdated_rows);
        sorting::sort(&mut rows);
        rows.dedup();
        let deleted_ids = self
            .removed
            .iter()
            .filter_map(|element| element.id())
            .map(|id| id.to_string())
            .collect();
        Ok(Commit {
            new: self.new,
            corrected: corrected.map(|copy| Model::from_dataset(copy.into_dataset())),
            rows,
            deleted_ids,
        })
    }

    /// See [`Difference::outdated_elements`].
    fn outdated_values(&self) -> Result<(Vec<RowId>, Option<Context>), Error> {
        let Some(mut difference) = Difference::new(self.old.context(), self.new.context()) else {
            return Ok((Vec::new(), None));
        };
        for element in &self.removed {
            difference.add_removal(element.node());
        }
        for element in &self.added {
            difference.add_addition(element.node());
        }
        for change in &self.changed {
            for property in &change.properties {
                difference.add_change(change.before.node(), change.after.node(), property.name);
            }
        }
        difference.outdated_elements()
    }
}

/// The content of a commit.
pub(crate) struct Commit<'m> {
    new: &'m Model,
    /// A copy of `new` without its own outdated values, if it has any.
    corrected: Option<Model>,
    /// The rows of the model that were added or changed, if only in a derived value, in their order.
    pub rows: Vec<RowId>,
    pub deleted_ids: Vec<String>,
}

impl Commit<'_> {
    /// The model whose rows it writes.
    pub fn model(&self) -> &Model {
        self.corrected.as_ref().unwrap_or(self.new)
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
