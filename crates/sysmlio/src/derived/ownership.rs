//! Who owns what, from whichever direction of ownership an input has. The result is a forest for any input.

use super::{Links, without_nil};
use crate::store::Link;
use crate::{Class, Element, Model, Property};

const NONE: u32 = u32::MAX;

/// As what an element is owned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Way {
    Relationship,
    RelatedElement,
    /// Directly, in a file that has only the derived `owner` or `ownedElement`.
    Element,
}

impl Way {
    /// The owner's list and the pointer back.
    pub fn properties(self) -> (Property, Property) {
        match self {
            Self::Relationship => (Property::OwnedRelationship, Property::OwningRelatedElement),
            Self::RelatedElement => (Property::OwnedRelatedElement, Property::OwningRelationship),
            Self::Element => (Property::OwnedElement, Property::Owner),
        }
    }

    /// Some files say it only through a membership's ends.
    #[inline]
    pub fn listed(self, owner: Element<'_>) -> &[u32] {
        match owner.supplied_links(self.properties().0) {
            [] if self == Self::RelatedElement && owner.is_a(Class::OwningMembership) => {
                owner.supplied_links(Property::Target)
            }
            listed => listed,
        }
    }

    #[inline]
    fn pointer(self, owned: Element) -> Option<Link> {
        let is_membership = || self == Self::Relationship && owned.is_a(Class::Membership);
        owned
            .supplied_link(self.properties().1)
            .or_else(|| is_membership().then(|| owned.supplied_link(Property::Source))?)
    }
}

#[derive(Clone, Copy)]
struct Node {
    container: u32,
    way: Way,
    is_listed: bool,
    has_unlisted: bool,
}

pub(crate) struct Ownership {
    /// By row.
    nodes: Vec<Node>,
    /// By row, where its contents begin in `contents`.
    starts: Vec<u32>,
    contents: Vec<u32>,
    /// One row of each cycle. The forest has them as roots.
    pub cycles: Vec<u32>,
    /// Whether any element supplies `owner` or `ownedElement`.
    #[cfg_attr(not(feature = "edit"), expect(dead_code))]
    pub(super) uses_derived: bool,
}

impl Ownership {
    fn new(model: &Model) -> Self {
        let unowned = Node {
            container: NONE,
            way: Way::Element,
            is_listed: false,
            has_unlisted: false,
        };
        let mut nodes = vec![unowned; model.store.rows.len()];
        let mut order = Vec::with_capacity(nodes.len());
        assign(
            model,
            &[Way::Relationship, Way::RelatedElement],
            &mut nodes,
            &mut order,
        );
        let uses_derived = model
            .store
            .shapes
            .any_fills(&[Property::Owner, Property::OwnedElement]);
        if uses_derived {
            assign(model, &[Way::Element], &mut nodes, &mut order);
        }
        let cycles = break_cycles(&mut nodes);

        let mut starts = vec![0; nodes.len() + 2];
        for row in 0..nodes.len() {
            let Node {
                container,
                is_listed,
                ..
            } = nodes[row];
            if container != NONE {
                starts[container as usize + 2] += 1;
                nodes[container as usize].has_unlisted |= !is_listed;
                order.extend((!is_listed).then_some(row as u32));
            }
        }
        (2..starts.len()).for_each(|row| starts[row] += starts[row - 1]);
        let mut contents = vec![0; starts[nodes.len() + 1] as usize];
        for row in order
            .into_iter()
            .filter(|&row| nodes[row as usize].container != NONE)
        {
            let next = &mut starts[nodes[row as usize].container as usize + 1];
            contents[*next as usize] = row;
            *next += 1;
        }
        Self {
            nodes,
            starts,
            contents,
            cycles,
            uses_derived,
        }
    }
}

/// Gives unowned rows their container. A pointer back counts for more than a list.
fn assign(model: &Model, ways: &[Way], nodes: &mut [Node], order: &mut Vec<u32>) {
    for element in model.elements() {
        let node = &mut nodes[element.index()];
        let found = ways
            .iter()
            .find_map(|&way| Some((model.store.ids.row(way.pointer(element)?)?, way)));
        if let Some(found) = found.filter(|_| node.container == NONE) {
            (node.container, node.way) = found;
        }
    }
    for owner in model.elements() {
        for &way in ways {
            for row in way
                .listed(owner)
                .iter()
                .filter_map(|&word| model.store.ids.row(Link(word)))
            {
                let node = &mut nodes[row as usize];
                if node.container == NONE
                    || (node.container == owner.index() as u32 && !node.is_listed)
                {
                    (node.container, node.way, node.is_listed) = (owner.index() as u32, way, true);
                    order.push(row);
                }
            }
        }
    }
}

fn break_cycles(nodes: &mut [Node]) -> Vec<u32> {
    let (mut reached_from, mut cycles) = (vec![NONE; nodes.len()], Vec::new());
    for start in 0..nodes.len() as u32 {
        let mut row = start;
        while row != NONE && reached_from[row as usize] == NONE {
            reached_from[row as usize] = start;
            row = nodes[row as usize].container;
        }
        if row != NONE && reached_from[row as usize] == start {
            nodes[row as usize].container = NONE;
            cycles.push(row);
        }
    }
    cycles
}

impl Model {
    #[inline]
    pub(crate) fn ownership(&self) -> &Ownership {
        self.indexes.ownership.get_or_init(|| Ownership::new(self))
    }
}

impl<'m> Element<'m> {
    /// What directly holds it in the forest, which for most elements is a membership.
    #[inline]
    pub(crate) fn container(self) -> Option<(Element<'m>, Way)> {
        let node = self.model().ownership().nodes[self.index()];
        (node.container != NONE).then(|| (Element::new(self.model(), node.container), node.way))
    }

    /// What it directly holds in the forest, in the order of its lists.
    pub(crate) fn contents(self) -> impl DoubleEndedIterator<Item = Element<'m>> + Clone {
        let Ownership {
            starts, contents, ..
        } = self.model().ownership();
        let rows = &contents[starts[self.index()] as usize..starts[self.index() + 1] as usize];
        rows.iter().map(move |&row| Element::new(self.model(), row))
    }

    pub(crate) fn way(self) -> Option<Way> {
        self.container().map(|(_, way)| way)
    }

    /// Its list, and after that whatever points back at it without being listed.
    #[inline]
    pub(super) fn owned_links(self, way: Way) -> Links<'m> {
        let (mut links, nodes) = (
            without_nil(way.listed(self)),
            &self.model().ownership().nodes,
        );
        if nodes[self.index()].has_unlisted {
            let unlisted = self
                .contents()
                .filter(|own| !nodes[own.index()].is_listed && own.way() == Some(way));
            links.to_mut().extend_from_slice(&super::links_to(unlisted));
        }
        links
    }

    #[inline]
    pub(crate) fn owning_link(self, way: Way) -> Option<Link> {
        let listing = || {
            self.container()
                .filter(|(_, own)| *own == way)
                .map(|(owner, _)| owner.row().id)
        };
        way.pointer(self)
            .or_else(listing)
            .filter(|&link| link != Link::NIL)
    }
}
