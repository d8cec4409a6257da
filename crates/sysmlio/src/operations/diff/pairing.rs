//! Decides which element of the new model stands for each element of the old one.
//!
//! Invariant: no element has more than one partner.

use std::borrow::Cow;
use std::collections::VecDeque;

use super::Matching;
use crate::base::{Map, Set};
use crate::operations::query::label::label;
use crate::semantics::names::{self, is_root_namespace};
use crate::semantics::{Context, Node, tree};
use crate::store::{RowId, Stored};
use crate::{Class, Property};

/// An element of the old model and its partner in the new one.
type Pair<'m> = (Node<'m>, Node<'m>);

/// By the old model's row, the row of its partner.
pub(super) fn find_partners<'m>(
    old: &'m Context,
    new: &'m Context,
    matching: Matching,
) -> Vec<Option<RowId>> {
    let mut partners = vec![None; old.store().rows.len()];
    let mut pairs = Vec::new();
    match matching {
        Matching::Id => {
            for before in old.nodes() {
                let after = before.id().and_then(|id| new.find(id));
                partners[before.row_id().index()] = after.map(Node::row_id);
            }
            let lacks_id = |node: &Node| node.id().is_none();
            pair_in_order(
                old.nodes().filter(lacks_id),
                new.nodes().filter(lacks_id),
                PairingKey::of,
                &mut pairs,
            );
        }
        Matching::Name => pair_roots(old, new, &mut pairs),
    }
    while let Some((before, after)) = pairs.pop() {
        partners[before.row_id().index()] = Some(after.row_id());
        if matching == Matching::Name {
            pair_contents(
                before.contents().collect(),
                after.contents().collect(),
                &mut pairs,
            );
        }
    }
    partners
}

/// Pairs by name what ids have left without a partner, and returns how many named elements that were. Tools give new
/// ids to what they read again, and a reviewer wants to see past that.
pub(super) fn pair_the_rest<'m>(
    old: &'m Context,
    new: &'m Context,
    partners: &mut [Option<RowId>],
) -> usize {
    let mut is_paired = vec![false; new.store().rows.len()];
    let mut pairs = Vec::new();
    for before in old.nodes() {
        if let Some(partner) = partners[before.row_id().index()] {
            is_paired[partner.index()] = true;
            pairs.push((before, new.node(partner)));
        }
    }
    let roots = |context: &'m Context| context.nodes().filter(|node| node.container().is_none());
    pair_in_order(
        roots(old).filter(|root| partners[root.row_id().index()].is_none()),
        roots(new).filter(|root| !is_paired[root.row_id().index()]),
        PairingKey::of_root,
        &mut pairs,
    );
    let mut named_count = 0;
    while let Some((before, after)) = pairs.pop() {
        let is_new_pair = partners[before.row_id().index()]
            .replace(after.row_id())
            .is_none();
        named_count += usize::from(
            is_new_pair
                && before
                    .supplied_text(Property::DeclaredName)
                    .is_some_and(|name| !name.is_empty()),
        );
        let old_rest = before
            .contents()
            .filter(|it| partners[it.row_id().index()].is_none());
        let new_rest = after
            .contents()
            .filter(|it| !is_paired[it.row_id().index()]);
        pair_contents(old_rest.collect(), new_rest.collect(), &mut pairs);
    }
    named_count
}

/// Pairs what two partners hold. Unnamed elements with the same label go first, so that one more among them does not
/// shift the others.
fn pair_contents<'m>(mut old: Vec<Node<'m>>, mut new: Vec<Node<'m>>, pairs: &mut Vec<Pair<'m>>) {
    let first_pair = pairs.len();
    let may_shift = |contents: &[Node<'m>]| {
        contents
            .iter()
            .filter(|&&it| is_told_by_label(it))
            .nth(1)
            .is_some()
    };
    if !old.is_empty() && !new.is_empty() && (may_shift(&old) || may_shift(&new)) {
        let told = |contents: &[Node<'m>]| {
            contents
                .to_vec()
                .into_iter()
                .filter(|&it| is_told_by_label(it))
        };
        pair_in_order(told(&old), told(&new), PairingKey::with_label, pairs);
        let mut paired = Set::with_hasher(old[0].store().hasher());
        paired.extend(
            pairs[first_pair..]
                .iter()
                .flat_map(|&(before, after)| [(0, before.row_id()), (1, after.row_id())]),
        );
        old.retain(|before| !paired.contains(&(0, before.row_id())));
        new.retain(|after| !paired.contains(&(1, after.row_id())));
    }
    pair_in_order(old.into_iter(), new.into_iter(), PairingKey::of, pairs);
}

/// Whether it has no name, and its position does not say what it is, as that of an operand or an end does.
fn is_told_by_label(content: Node) -> bool {
    let is_positional = [
        Class::ParameterMembership,
        Class::EndFeatureMembership,
        Class::FeatureChaining,
        Class::FeatureValue,
    ]
    .into_iter()
    .any(|class| content.is_a(class));
    !is_positional && matches!(PairingKey::of(content), PairingKey::Unnamed { .. })
}

/// What a membership owns.
fn member_of(node: Node<'_>) -> Option<Node<'_>> {
    let member = node
        .contents()
        .find(|content| !content.is_owned_relationship());
    member.filter(|_| node.is_a(Class::Membership))
}

/// Pairs the roots of the two forests. Roots have no order, so where their names leave a choice,
/// their ids decide.
fn pair_roots<'m>(old: &'m Context, new: &'m Context, pairs: &mut Vec<Pair<'m>>) {
    let roots = |context: &'m Context| context.nodes().filter(|node| node.container().is_none());
    for before in roots(old) {
        if let Some(after) = root_with_same_id_and_key(before, new) {
            pairs.push((before, after));
        }
    }
    let remaining = |context, other| {
        roots(context).filter(move |&root| root_with_same_id_and_key(root, other).is_none())
    };
    pair_in_order(
        remaining(old, new),
        remaining(new, old),
        PairingKey::of_root,
        pairs,
    );
}

fn root_with_same_id_and_key<'m>(root: Node<'m>, other: &'m Context) -> Option<Node<'m>> {
    let candidate = other.find(root.id()?)?;
    let is_same = candidate.container().is_none()
        && PairingKey::of_root(candidate) == PairingKey::of_root(root);
    is_same.then_some(candidate)
}

/// What two elements must have in common to be paired without ids.
#[derive(PartialEq, Eq, Hash)]
enum PairingKey<'m> {
    Name(Cow<'m, str>),
    /// A membership or a root namespace goes by the name of what it holds.
    MemberName(Cow<'m, str>),
    /// An element without any name goes by its metaclass, and a membership also by its member's.
    Unnamed {
        class: &'m str,
        member_class: Option<&'m str>,
    },
}

impl<'m> PairingKey<'m> {
    fn of(node: Node<'m>) -> Self {
        let member = member_of(node);
        let alias = || node.supplied_text(Property::MemberName).map(Cow::from);
        if let Some(member_name) = member.and_then(name_of).or_else(alias) {
            return Self::MemberName(member_name);
        }
        match name_of(node) {
            Some(name) => Self::Name(name),
            None => Self::Unnamed {
                class: node.class_name(),
                member_class: member.map(Node::class_name),
            },
        }
    }

    fn with_label(node: Node<'m>) -> Self {
        let label = label(member_of(node).unwrap_or(node));
        Self::Name(format!("{} {label}", node.class_name()).into())
    }

    /// Among several root namespaces, each is told by its first named member.
    fn of_root(root: Node<'m>) -> Self {
        if is_root_namespace(root)
            && let Some(member_name) = tree::children(root).find_map(name_of)
        {
            return Self::MemberName(member_name);
        }
        Self::of(root)
    }
}

fn name_of(node: Node<'_>) -> Option<Cow<'_, str>> {
    names::name_or_short_name(node).ok().flatten()
}

/// Of the elements with one key, pairs the first with the first, the second with the second, and so
/// on.
fn pair_in_order<'m>(
    old: impl Iterator<Item = Node<'m>>,
    new: impl Iterator<Item = Node<'m>>,
    key_of: fn(Node<'m>) -> PairingKey<'m>,
    pairs: &mut Vec<Pair<'m>>,
) {
    let mut new = new.peekable();
    let Some(first) = new.peek() else { return };
    let mut unpaired_new: Map<PairingKey, VecDeque<Node>> =
        Map::with_hasher(first.store().hasher());
    for after in new {
        unpaired_new
            .entry(key_of(after))
            .or_default()
            .push_back(after);
    }
    let mut unpaired_old = Vec::new();
    for before in old {
        match unpaired_new
            .get_mut(&key_of(before))
            .and_then(VecDeque::pop_front)
        {
            Some(after) => pairs.push((before, after)),
            None => unpaired_old.push(before),
        }
    }
    // A lone root namespace is the same one, whatever its first member is now called.
    if let Some(before) = only_root_namespace(unpaired_old.into_iter())
        && let Some(after) = only_root_namespace(unpaired_new.into_values().flatten())
    {
        pairs.push((before, after));
    }
}

/// The root namespace among `nodes`, if there is exactly one.
fn only_root_namespace<'m>(nodes: impl Iterator<Item = Node<'m>>) -> Option<Node<'m>> {
    let mut root_namespaces = nodes.filter(|&node| is_root_namespace(node));
    let first = root_namespaces.next()?;
    root_namespaces.next().is_none().then_some(first)
}
