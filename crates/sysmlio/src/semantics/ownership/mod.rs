//! Who owns what.
//!
//! Ownership has two directions: an owner *lists* what it owns, and what is owned has a
//! *back-pointer*. Many tools write only one of them, so this module merges both into one
//! [`Forest`].
//!
//! Invariant: the result is a forest for any input. Each element has at most one container, and
//! climbing from one to the next always ends. Where the input contradicts itself, `check` reports
//! that.

#[cfg(feature = "edit")]
mod edits;

use super::grouped::GroupedByRow;
use super::node::links_to;
use super::{Context, Links, Node};
use crate::store::{Cell, Code, Field, Link, LinkList, MaybeRow, RowId, Stored, TypeTag};
use crate::{Class, Property};

/// As what an element is held by its container.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum OwnedAs {
    /// As an `ownedRelationship`, the way that a package holds its memberships.
    Relationship,
    /// As an `ownedRelatedElement`, the way that a membership holds its member.
    RelatedElement,
    /// With no relationship between, in a file that has only the derived `owner` or `ownedElement`,
    /// or that gives a member an `owningRelatedElement`.
    DirectElement,
}

impl OwnedAs {
    pub const ALL: [Self; 3] = [
        Self::Relationship,
        Self::RelatedElement,
        Self::DirectElement,
    ];
    /// The two kinds that the metamodel stores.
    pub const STORED: [Self; 2] = [Self::Relationship, Self::RelatedElement];

    /// The property in which the container lists such elements.
    pub fn list_property(self) -> Property {
        match self {
            Self::Relationship => Property::OwnedRelationship,
            Self::RelatedElement => Property::OwnedRelatedElement,
            Self::DirectElement => Property::OwnedElement,
        }
    }

    /// The property by which such an element points back to its container.
    pub fn pointer_property(self) -> Property {
        match self {
            Self::Relationship => Property::OwningRelatedElement,
            Self::RelatedElement => Property::OwningRelationship,
            Self::DirectElement => Property::Owner,
        }
    }

    /// What the input lists as owned in this way. Some files give an owning membership only its
    /// `target`.
    #[inline]
    pub fn listed_by(self, container: Node<'_>) -> LinkList<'_> {
        let listed = container.supplied_links(self.list_property());
        if listed.is_empty()
            && self == Self::RelatedElement
            && container.is_a(Class::OwningMembership)
        {
            return container.supplied_links(Property::Target);
        }
        listed
    }

    /// The back-pointer that the input gives. Some files give a membership only its `source`.
    #[inline]
    pub fn pointer_of(self, owned: Node) -> Option<Link> {
        let pointer = owned.supplied_link(self.pointer_property());
        match self {
            Self::Relationship if pointer.is_none() && owned.is_a(Class::Membership) => {
                owned.supplied_link(Property::Source)
            }
            Self::Relationship => pointer.filter(|_| !is_never_owned_relationship(owned.tag())),
            Self::DirectElement if pointer.is_none() => owner_as_related_element(owned),
            _ => pointer,
        }
    }
}

/// Whether it is no relationship, or is one that is owned as a member, as a connector is.
#[inline]
fn is_never_owned_relationship(tag: TypeTag) -> bool {
    let class = tag.effective_class();
    !class.is_a(Class::Relationship) || class.is_a(Class::Type)
}

/// Some tools write a member's owner under `owningRelatedElement`, with no membership between.
fn gives_owner_as_related_element(tag: TypeTag, field: Field) -> bool {
    field.key() == Property::OwningRelatedElement.into()
        && field.code() == Code::Link
        && is_never_owned_relationship(tag)
}

fn owner_as_related_element(member: Node) -> Option<Link> {
    let mut fields = member.fields().iter();
    let field = fields.find(|&&field| gives_owner_as_related_element(member.tag(), field))?;
    match member.cell(*field) {
        Cell::Link(owner) => Some(owner),
        _ => None,
    }
}

/// Where one row stands in the forest.
#[derive(Clone, Copy)]
struct Place {
    container: MaybeRow,
    /// This has no meaning without a container.
    owned_as: OwnedAs,
    /// Whether its container lists it. If not, it has only a back-pointer.
    is_listed: bool,
    /// Whether its container lists it more than once.
    #[cfg(feature = "edit")]
    is_listed_again: bool,
    /// Whether it holds or held anything that it does not list.
    has_unlisted_contents: bool,
    /// Whether its contents are in [`Forest::edited_contents`], where no entry means none.
    #[cfg(feature = "edit")]
    has_edited_contents: bool,
    /// This grows along each list. For a row that is not listed, it is the row's number.
    rank: u32,
}

impl Place {
    const ROOT: Self = Self {
        container: MaybeRow::NONE,
        owned_as: OwnedAs::DirectElement,
        is_listed: false,
        #[cfg(feature = "edit")]
        is_listed_again: false,
        has_unlisted_contents: false,
        #[cfg(feature = "edit")]
        has_edited_contents: false,
        rank: 0,
    };

    /// A number that grows along a container's contents: list by list, and then the unlisted ones.
    fn order(self) -> u64 {
        let list = match self.is_listed {
            true => self.owned_as as u64,
            false => OwnedAs::ALL.len() as u64,
        };
        list << 32 | u64::from(self.rank)
    }
}

/// The container and the contents of every element.
pub(crate) struct Forest {
    /// By row.
    places: Vec<Place>,
    contents: GroupedByRow<RowId>,
    /// One row of each cycle in the input. The forest has these as roots.
    cycles: Vec<RowId>,
    #[cfg(feature = "edit")]
    edited_contents: crate::base::Map<RowId, edits::EditedContents>,
    /// No listed row has a greater rank.
    #[cfg(feature = "edit")]
    last_rank: u32,
}

/// The forest of a context, which is built on first use.
#[inline]
pub(crate) fn forest(context: &Context) -> &Forest {
    let forest = context.cache.forest.get_or_init(|| Forest::new(context));
    debug_assert_eq!(
        forest.places.len(),
        context.store().rows.len(),
        "the forest is out of date"
    );
    forest
}

impl Forest {
    fn new(context: &Context) -> Self {
        let store = context.store();
        let mut places = vec![Place::ROOT; store.rows.len()];
        // The owned rows in the order in which their containers will give them: first the listed
        // ones.
        let mut order = Vec::with_capacity(places.len());

        assign_containers(context, &OwnedAs::STORED, &mut places, &mut order);
        let shapes = &store.shapes;
        if shapes.any_fills(&[Property::Owner, Property::OwnedElement])
            || shapes.any_field(gives_owner_as_related_element)
        {
            assign_containers(context, &[OwnedAs::DirectElement], &mut places, &mut order);
        }
        let cycles = break_cycles(&mut places);

        for index in 0..places.len() {
            if let Some(container) = places[index].container.get()
                && !places[index].is_listed
            {
                places[container.index()].has_unlisted_contents = true;
                places[index].rank = index as u32;
                order.push(RowId::new(index));
            }
        }
        let entries = order
            .iter()
            .filter_map(|&row_id| Some((places[row_id.index()].container.get()?, row_id)));
        Self {
            contents: GroupedByRow::new(places.len(), entries),
            places,
            cycles,
            #[cfg(feature = "edit")]
            edited_contents: crate::base::Map::with_hasher(store.hasher()),
            #[cfg(feature = "edit")]
            last_rank: order.len() as u32,
        }
    }

    #[inline]
    pub(super) fn container(&self, row_id: RowId) -> Option<(RowId, OwnedAs)> {
        let place = self.places[row_id.index()];
        Some((place.container.get()?, place.owned_as))
    }

    #[inline]
    pub(super) fn contents(&self, row_id: RowId) -> &[RowId] {
        #[cfg(feature = "edit")]
        if self.places[row_id.index()].has_edited_contents {
            let edited = self.edited_contents.get(&row_id);
            return edited.map_or(&[], edits::EditedContents::rows);
        }
        self.contents.get(row_id)
    }

    /// One row of each ownership cycle in the input.
    pub fn cycles(&self) -> &[RowId] {
        &self.cycles
    }
}

/// Gives a container to each row that has none yet and is owned in one of these ways, and appends
/// the listed rows to `order`. Where a back-pointer and a list disagree, the back-pointer wins.
fn assign_containers(
    context: &Context,
    kinds: &[OwnedAs],
    places: &mut [Place],
    order: &mut Vec<RowId>,
) {
    let ids = &context.store().ids;
    for owned in context.nodes() {
        let place = &mut places[owned.row_id().index()];
        for &owned_as in kinds {
            if place.container == MaybeRow::NONE
                && let Some(container) = owned_as
                    .pointer_of(owned)
                    .and_then(|pointer| ids.row(pointer))
            {
                place.container = container.into();
                place.owned_as = owned_as;
            }
        }
    }
    for container in context.nodes() {
        let container_row = MaybeRow::from(container.row_id());
        for &owned_as in kinds {
            for row_id in owned_as
                .listed_by(container)
                .iter()
                .filter_map(|link| ids.row(link))
            {
                let place = &mut places[row_id.index()];
                let confirms_pointer = place.container == container_row && !place.is_listed;
                if place.container == MaybeRow::NONE || confirms_pointer {
                    place.container = container_row;
                    place.owned_as = owned_as;
                    place.is_listed = true;
                    place.rank = order.len() as u32;
                    order.push(row_id);
                } else if place.container == container_row {
                    #[cfg(feature = "edit")]
                    {
                        place.is_listed_again = true;
                    }
                }
            }
        }
    }
}

/// Takes the container from one row of each cycle, and returns those rows.
fn break_cycles(places: &mut [Place]) -> Vec<RowId> {
    // By row, the start of the first climb that passed it. A climb that meets its own trail has
    // found a cycle.
    let mut reached_from = vec![MaybeRow::NONE; places.len()];
    let mut cycles = Vec::new();
    for start in (0..places.len()).map(RowId::new) {
        let mut next = Some(start);
        while let Some(row_id) = next {
            if let Some(earlier_start) = reached_from[row_id.index()].get() {
                if earlier_start == start {
                    places[row_id.index()].container = MaybeRow::NONE;
                    cycles.push(row_id);
                }
                break;
            }
            reached_from[row_id.index()] = start.into();
            next = places[row_id.index()].container.get();
        }
    }
    cycles
}

/// What `container` owns in this way: its list, and then whatever points back at it without being
/// listed. Unlike [`Node::contents`], this includes references to elements that the model lacks.
#[inline]
pub(crate) fn owned_links(container: Node<'_>, owned_as: OwnedAs) -> Links<'_> {
    let listed = Links::from(owned_as.listed_by(container));
    let places = &forest(container.context()).places;
    if !places[container.row_id().index()].has_unlisted_contents {
        return listed;
    }
    let unlisted = container.contents().filter(|content| {
        let place = places[content.row_id().index()];
        !place.is_listed && place.owned_as == owned_as
    });
    listed.followed_by(links_to(unlisted))
}

/// What owns `owned` in this way: its back-pointer, or else the element that lists it. Unlike
/// [`Node::container`], this may lead to an element that the model lacks.
#[inline]
pub(super) fn owning_link(owned: Node, owned_as: OwnedAs) -> Option<Link> {
    if let Some(pointer) = owned_as.pointer_of(owned) {
        return Some(pointer);
    }
    let (container, found_as) = owned.container()?;
    (found_as == owned_as && container.as_link() != Link::NIL).then(|| container.as_link())
}

/// A number that grows along the contents of its container.
pub(super) fn order(node: Node) -> u64 {
    forest(node.context()).places[node.row_id().index()].order()
}

/// Whether nothing is said to own it, not even an element outside the model.
pub(super) fn is_unowned(node: Node) -> bool {
    OwnedAs::ALL
        .into_iter()
        .all(|owned_as| owning_link(node, owned_as).is_none())
}

/// An element and everything that it holds, directly or not, level by level.
#[cfg(any(feature = "edit", all(feature = "fs", feature = "xmi")))]
pub(crate) fn subtree(top: Node) -> Vec<RowId> {
    let mut rows = vec![top.row_id()];
    let mut next = 0;
    while let Some(&row_id) = rows.get(next) {
        rows.extend_from_slice(forest(top.context()).contents(row_id));
        next += 1;
    }
    rows
}
