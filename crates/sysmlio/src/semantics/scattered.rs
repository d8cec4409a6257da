//! The index of two rare kinds of element that no walk from an element would meet: relationships
//! that their subject does not own, and the packages of a standard library that the user loaded.
//!
//! It is built on first use, and an edit then adds the rows that it changed. So it may hold rows that
//! no longer belong, which the functions here leave out.

use super::{Context, Node, OwnedAs};
use crate::base::Map;
use crate::store::{IdNumber, Link, RowId, Stored};
use crate::{Class, Property};

pub(super) struct Scattered {
    /// By the id of their subject.
    relationships: Map<IdNumber, Vec<RowId>>,
    library_packages: Vec<RowId>,
}

impl Scattered {
    fn new(context: &Context) -> Self {
        let mut index = Self {
            relationships: Map::with_hasher(context.store().hasher()),
            library_packages: Vec::new(),
        };
        for node in context.nodes() {
            if let Some(rows) = index.list_for(node) {
                rows.push(node.row_id());
            }
        }
        index
    }

    /// Files a row that has been added or changed.
    pub fn note(&mut self, node: Node) {
        if let Some(rows) = self.list_for(node)
            && !rows.contains(&node.row_id())
        {
            rows.push(node.row_id());
        }
    }

    /// The list that a row may belong in. This looks at the row alone, since the forest may be out
    /// of date during an edit.
    fn list_for(&mut self, node: Node) -> Option<&mut Vec<RowId>> {
        if node.is_a(Class::LibraryPackage) {
            return Some(&mut self.library_packages);
        }
        let subject = subject_of(node)?;
        let is_owned = node.supplied_link(Property::OwningRelatedElement) == Some(subject);
        let subject = node.store().ids.number(subject);
        (!is_owned).then(|| self.relationships.entry(subject).or_default())
    }
}

/// The element that a relationship says something about.
fn subject_of(relationship: Node) -> Option<Link> {
    if relationship.is_a(Class::Specialization) || relationship.is_a(Class::TypeFeaturing) {
        relationship.supplied_link(Property::Source)
    } else if relationship.is_a(Class::Annotation) {
        relationship.supplied_link(Property::Target)
    } else {
        None
    }
}

fn index(context: &Context) -> &Scattered {
    let index = &context.cache.scattered;
    index.get_or_init(|| Scattered::new(context))
}

/// The specializations, type featurings and annotations of `subject` that have another owner or none.
pub(super) fn unowned_relationships(subject: Node<'_>) -> Vec<Node<'_>> {
    let context = subject.context();
    let id = subject.store().ids.number(subject.as_link());
    let Some(rows) = index(context).relationships.get(&id) else {
        return Vec::new();
    };
    let mut relationships: Vec<_> = rows
        .iter()
        .filter_map(|&row| context.present(row))
        .collect();
    relationships.retain(|relationship| {
        subject_of(*relationship).is_some_and(|link| subject.is_target_of(link))
            && relationship.container() != Some((subject, OwnedAs::Relationship))
    });
    relationships
}

/// The packages of the standard library that the model has itself.
pub(super) fn standard_packages(context: &Context) -> impl Iterator<Item = Node<'_>> {
    let rows = index(context).library_packages.iter();
    rows.filter_map(|&row_id| context.present(row_id))
        .filter(|package| package.is_true(Property::IsStandard))
}
