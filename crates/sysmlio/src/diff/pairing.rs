//! Which element of the new model stands for each of the old.

use std::borrow::Cow;
use std::collections::VecDeque;

use super::Matching;
use crate::store::Map;
use crate::{Class, Element, Model, Property};

/// By the old model's row, the new model's.
pub(super) fn pair<'m>(old: &'m Model, new: &'m Model, matching: Matching) -> Vec<Option<u32>> {
    let mut partners = vec![None; old.store.rows.len()];
    let mut pairs = Vec::new();
    if matching == Matching::Id {
        for element in old.elements() {
            partners[element.index()] = element
                .id()
                .and_then(|id| new.get(id))
                .map(|own| own.index() as u32);
        }
        let lacks_id = |element: &Element| element.id().is_none();
        pair_in_order(
            old.elements().filter(lacks_id),
            new.elements().filter(lacks_id),
            Key::of,
            &mut pairs,
        );
    } else {
        let is_top = |element: &Element| element.container().is_none();
        // The top has no order, so where names leave a choice, ids decide.
        let twin = |own: Element, other: &Model| {
            let twin = other
                .get(own.id()?)
                .filter(|twin| is_top(twin) && Key::of_top(*twin) == Key::of_top(own))?;
            Some(twin.index() as u32)
        };
        pairs.extend(
            old.elements()
                .filter(is_top)
                .filter_map(|own| Some((own, Element::new(new, twin(own, new)?)))),
        );
        let single = |model: &'m Model, other| {
            model
                .elements()
                .filter(is_top)
                .filter(move |&own| twin(own, other).is_none())
        };
        pair_in_order(single(old, new), single(new, old), Key::of_top, &mut pairs);
    }
    while let Some((before, after)) = pairs.pop() {
        partners[before.index()] = Some(after.index() as u32);
        if matching == Matching::Name {
            pair_in_order(before.contents(), after.contents(), Key::of, &mut pairs);
        }
    }
    partners
}

#[derive(PartialEq, Eq, Hash)]
enum Key<'m> {
    Name(Cow<'m, str>),
    /// A membership or root namespace goes by the name of what it holds.
    Holder(Cow<'m, str>),
    /// The metaclass, and for a membership its member's.
    Kind(&'m str, Option<&'m str>),
}

impl<'m> Key<'m> {
    fn of(element: Element<'m>) -> Self {
        let is_membership = element.is_a(Class::Membership);
        let member = element
            .contents()
            .find(|own| is_membership && !own.is_link());
        let alias = || element.supplied_text(Property::MemberName).map(Cow::from);
        (member.and_then(name).or_else(alias).map(Self::Holder))
            .or_else(|| name(element).map(Self::Name))
            .unwrap_or_else(|| Self::Kind(element.class_name(), member.map(Element::class_name)))
    }

    /// Among several root namespaces, each is told by its first named member.
    fn of_top(element: Element<'m>) -> Self {
        element
            .children()
            .find_map(name)
            .filter(|_| element.is_root_namespace())
            .map_or_else(|| Self::of(element), Self::Holder)
    }
}

fn name(element: Element<'_>) -> Option<Cow<'_, str>> {
    element.any_name().ok().flatten()
}

/// Pairs the first of each key with the first, the second with the second, and so on.
fn pair_in_order<'m>(
    old: impl Iterator<Item = Element<'m>>,
    new: impl Iterator<Item = Element<'m>>,
    key: fn(Element<'m>) -> Key<'m>,
    pairs: &mut Vec<(Element<'m>, Element<'m>)>,
) {
    let mut new = new.peekable();
    let Some(first) = new.peek() else { return };
    let mut waiting: Map<Key, VecDeque<Element>> = Map::with_hasher(first.store().hasher());
    new.for_each(|element| waiting.entry(key(element)).or_default().push_back(element));
    let mut unpaired = Vec::new();
    for before in old {
        match waiting.get_mut(&key(before)).and_then(VecDeque::pop_front) {
            Some(after) => pairs.push((before, after)),
            None => unpaired.push(before),
        }
    }
    // A lone root namespace is the same one, whatever its first member is now called.
    let is_root = |element: &Element| element.is_root_namespace();
    let mut roots = unpaired.into_iter().filter(is_root);
    if let (Some(before), None) = (roots.next(), roots.next()) {
        let mut others = waiting.into_values().flatten().filter(is_root);
        pairs.extend(
            others
                .next()
                .filter(|_| others.next().is_none())
                .map(|after| (before, after)),
        );
    }
}
