//! What a type specializes, by the relationships that the model has. Implied ones are not
//! considered.

use std::collections::VecDeque;

use super::components::{self, Question, Visit};
use super::memo::Packed;
use super::{Context, ElementNumber, Links, Node};
use crate::base::Set;
use crate::store::{IdNumber, Link, Stored};
use crate::{Class, Property};

/// What it directly specializes or conjugates, and the last feature of its chain.
pub(crate) fn direct(node: Node<'_>) -> impl Iterator<Item = Link> {
    let relationships = node
        .contents()
        .filter(|content| content.is_owned_relationship());
    let last_chaining = relationships
        .clone()
        .rfind(|relationship| relationship.is_a(Class::FeatureChaining));
    relationships
        .filter(|relationship| {
            relationship.is_a(Class::Specialization) || relationship.is_a(Class::Conjugation)
        })
        .chain(last_chaining)
        .filter_map(|relationship| relationship.supplied_link(Property::Target))
}

/// Its direct supertypes, theirs and so on, each once and nearest first. A cycle does not bring in
/// the type itself.
pub(crate) fn all(node: Node<'_>) -> Links<'_> {
    let supertypes = above_any(node.context(), vec![node], &|_| true).into_iter();
    supertypes
        .filter(|&link| !node.is_target_of(link))
        .collect()
}

/// Those of `types` that any of them specializes, directly or not. The set may hold other types too.
pub(super) fn specialized_among(context: &Context, types: &[Link]) -> Set<IdNumber> {
    let height_of = |link| context.resolve(link).map_or(Height(0), height);
    let resolved = types.iter().filter_map(|&link| context.resolve(link));
    // Supertypes only get lower, so none of `types` is above one that is lower than all of them.
    let lowest = types.iter().map(|&link| height_of(link)).min();
    let may_lead_to_one = |supertype| Some(height(supertype)) >= lowest;

    let store = context.store();
    let mut specialized = Set::with_hasher(store.hasher());
    let supertypes = above_any(context, resolved.collect(), &may_lead_to_one);
    specialized.extend(supertypes.into_iter().map(|link| store.ids.number(link)));
    specialized
}

/// Everything that any of `types` specializes, directly or not, each once and nearest first. It
/// looks above only those supertypes for which `goes_on` holds.
fn above_any<'m>(
    context: &'m Context,
    types: Vec<Node<'m>>,
    goes_on: &dyn Fn(Node<'m>) -> bool,
) -> Vec<Link> {
    let store = context.store();
    let mut queue = VecDeque::from(types);
    let mut seen = Set::with_hasher(store.hasher());
    let mut supertypes = Vec::new();
    while let Some(subtype) = queue.pop_front() {
        for link in direct(subtype) {
            if seen.insert(store.ids.number(link)) {
                supertypes.push(link);
                queue.extend(context.resolve(link).filter(|&found| goes_on(found)));
            }
        }
    }
    supertypes
}

/// The length of the longest chain of supertypes above a type. The types of a cycle count as one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Height(u32);

impl Packed for Height {
    fn pack(self) -> u32 {
        self.0
    }

    fn unpack(number: u32) -> Self {
        Self(number)
    }
}

fn height(node: Node) -> Height {
    let cache = &node.context().cache;
    if let Some(height) = cache.heights.get(node) {
        return height;
    }
    // The search takes a type with an answer to be done with. So no other thread may answer for a
    // part of a cycle that it is still in.
    let _only_search = cache.height_search.lock();
    let hasher = node.store().hasher();
    components::answer_from(node.number(), &mut Heights(node.context()), hasher);
    cache.heights.get(node).expect("the search has answered")
}

struct Heights<'m>(&'m Context);

impl Heights<'_> {
    fn get(&self, element: ElementNumber) -> Option<Height> {
        self.0.cache.heights.get(self.0.numbered(element))
    }
}

impl Question for Heights<'_> {
    fn is_answered(&mut self, element: ElementNumber) -> bool {
        self.get(element).is_some()
    }

    fn successors(&mut self, element: ElementNumber) -> Option<Vec<ElementNumber>> {
        let supertypes = direct(self.0.numbered(element)).filter_map(|link| self.0.resolve(link));
        Some(supertypes.map(Node::number).collect())
    }

    fn answer(&mut self, component: &[Visit]) -> Option<()> {
        let supertypes = component.iter().flat_map(|visit| &visit.successors);
        let highest = supertypes
            .filter_map(|&supertype| self.get(supertype))
            .max();
        let height = Height(highest.map_or(0, |Height(below)| below + 1));
        for visit in component {
            let node = self.0.numbered(visit.element);
            self.0.cache.heights.set(node, height);
        }
        Some(())
    }
}
