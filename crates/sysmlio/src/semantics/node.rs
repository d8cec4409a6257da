//! One element in its context, and the steps from it to others that all rules are made of.
//!
//! [`Stored`] gives what the input says about the element itself. The methods here also look at the
//! rest of the model, and compute what the input leaves out.

use super::{Answer, Context, ElementNumber, Known, Links, OwnedAs, Unknown, ownership, rules};
use crate::store::{Cell, Link, RowId, Store, Stored};
use crate::{Class, Property};

/// An element, as the rules see it.
#[derive(Clone, Copy)]
pub(crate) struct Node<'m> {
    context: &'m Context,
    row_id: RowId,
}

impl<'m> Stored<'m> for Node<'m> {
    #[inline(always)]
    fn store(self) -> &'m Store {
        self.context.store()
    }

    #[inline(always)]
    fn row_id(self) -> RowId {
        self.row_id
    }
}

/// The same element of the same context.
impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.row_id == other.row_id && std::ptr::eq(self.context, other.context)
    }
}

impl<'m> Node<'m> {
    #[inline(always)]
    pub(super) fn new(context: &'m Context, row_id: RowId) -> Self {
        Self { context, row_id }
    }

    #[inline(always)]
    pub fn context(self) -> &'m Context {
        self.context
    }

    #[inline(always)]
    pub fn number(self) -> ElementNumber {
        self.row_id.into()
    }

    /// A reference to it. That is nil if it has no id.
    #[inline]
    pub fn as_link(self) -> Link {
        self.row().id
    }

    /// The value of a property under any of its names: the supplied one, or else the computed one
    /// or the default.
    #[inline]
    pub fn get(self, property: Property) -> Known<Answer<'m>> {
        let slot = self.slot(property).ok_or(Unknown)?;
        let effective = self.declaration_at(slot);
        Ok(Answer::Cell(match self.supplied_at(slot) {
            // An integer may have been given for a real.
            Some(Cell::Integer(_)) => self.stored_cell(slot),
            Some(cell) => cell,
            None if effective.is_derived() => return rules::compute(self, effective),
            None => self.default_cell(effective),
        }))
    }

    /// What directly holds it, and as what. For most elements that is a membership.
    #[inline]
    pub fn container(self) -> Option<(Self, OwnedAs)> {
        let (container, owned_as) = ownership::forest(self.context).container(self.row_id)?;
        Some((self.context.node(container), owned_as))
    }

    /// As what its container holds it.
    pub fn owned_as(self) -> Option<OwnedAs> {
        self.container().map(|(_, owned_as)| owned_as)
    }

    /// What it directly holds, in the order of its lists.
    pub fn contents(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        let rows = ownership::forest(self.context).contents(self.row_id);
        rows.iter().map(move |&row_id| self.context.node(row_id))
    }

    /// Whether it is a relationship that only stands between an owner and what that owns or refers
    /// to, as a membership or a typing does. A connector is a relationship too, but it is owned as
    /// a member.
    pub fn is_owned_relationship(self) -> bool {
        match self.owned_as() {
            Some(owned_as) => owned_as == OwnedAs::Relationship,
            None => self.is_a(Class::Membership),
        }
    }

    /// The references of a property, supplied or computed. Ownership counts whichever direction of
    /// it the input has.
    pub fn links(self, property: Property) -> Known<Links<'m>> {
        Ok(match property {
            Property::OwnedRelationship => ownership::owned_links(self, OwnedAs::Relationship),
            Property::OwnedRelatedElement => ownership::owned_links(self, OwnedAs::RelatedElement),
            Property::OwningRelatedElement => {
                ownership::owning_link(self, OwnedAs::Relationship).into()
            }
            Property::OwningRelationship => {
                ownership::owning_link(self, OwnedAs::RelatedElement).into()
            }
            _ => {
                let supplied = Links::from(self.supplied_links(property));
                match self.tag().effective_class().effective(property) {
                    Some(effective) if effective.is_derived() && supplied.is_empty() => {
                        rules::compute(self, effective)?.into_links()
                    }
                    _ => supplied,
                }
            }
        })
    }

    /// The first reference of a property.
    pub fn link(self, property: Property) -> Known<Option<Link>> {
        match self.supplied_link(property) {
            Some(link) => Ok(Some(link)),
            None => Ok(self.links(property)?.first()),
        }
    }

    /// The element behind a link that a rule must look into. Without that element, the rule has no
    /// answer.
    #[inline]
    pub fn follow(self, link: Link) -> Known<Self> {
        self.context.resolve(link).ok_or(Unknown)
    }

    /// The element that a property's first reference leads to.
    pub fn target(self, property: Property) -> Known<Option<Self>> {
        self.link(property)?
            .map(|link| self.follow(link))
            .transpose()
    }

    /// Those of a property's elements that are of `class`.
    pub fn targets(self, property: Property, class: Class) -> Known<Vec<Self>> {
        let mut targets = Vec::new();
        for link in self.links(property)? {
            let target = self.follow(link)?;
            if target.is_a(class) {
                targets.push(target);
            }
        }
        Ok(targets)
    }

    /// Its owned relationships of `class`.
    pub fn owned(self, class: Class) -> Known<Vec<Self>> {
        self.targets(Property::OwnedRelationship, class)
    }

    /// The first of those, without allocating.
    pub fn first_owned(self, class: Class) -> Known<Option<Self>> {
        for link in ownership::owned_links(self, OwnedAs::Relationship) {
            let relationship = self.follow(link)?;
            if relationship.is_a(class) {
                return Ok(Some(relationship));
            }
        }
        Ok(None)
    }

    /// Whether `link` leads to one of its [`contents`](Self::contents).
    pub fn holds(self, link: Link) -> bool {
        let container = self.context.resolve(link).and_then(Self::container);
        container.is_some_and(|(container, _)| container == self)
    }

    /// Whether `link` leads to this element.
    pub fn is_target_of(self, link: Link) -> bool {
        self.context.resolve(link) == Some(self)
    }
}

/// References to these elements. One without an id is left out.
pub(super) fn links_to<'m>(nodes: impl IntoIterator<Item = Node<'m>>) -> Links<'m> {
    nodes.into_iter().map(Node::as_link).collect()
}

/// The references that each of the elements has under `property`, end to end.
pub(super) fn links_of_each<'m>(
    nodes: impl IntoIterator<Item = Node<'m>>,
    property: Property,
) -> Known<Links<'m>> {
    let mut all = Links::default();
    for node in nodes {
        all = all.followed_by(node.links(property)?);
    }
    Ok(all)
}
