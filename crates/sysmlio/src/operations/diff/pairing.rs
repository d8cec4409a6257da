//! Decides which element of the new model stands for each element of the old one.
//!
//! Invariant: no element has more than one partner.

use std::borrow::Cow;

use super::Matching;
use crate::base::Map;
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
            pair_tops(
                &mut old.nodes().filter(lacks_id),
                &mut new.nodes().filter(lacks_id),
                PairingKey::of,
                &mut pairs,
            );
        }
        Matching::Name => pair_roots(old, new, &mut pairs),
    }
    while let Some((before, after)) = pairs.pop() {
        partners[before.row_id().index()] = Some(after.row_id());
        if matching == Matching::Name {
            pair_contents(&mut before.contents(), &mut after.contents(), &mut pairs);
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
    pair_tops(
        &mut roots(old).filter(|root| partners[root.row_id().index()].is_none()),
        &mut roots(new).filter(|root| !is_paired[root.row_id().index()]),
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
        let mut old_rest = before
            .contents()
            .filter(|it| partners[it.row_id().index()].is_none());
        let mut new_rest = after
            .contents()
            .filter(|it| !is_paired[it.row_id().index()]);
        pair_contents(&mut old_rest, &mut new_rest, &mut pairs);
    }
    named_count
}

/// Pairs what two partners hold. Unnamed elements with the same label go first, so that one more among them does not
/// shift the others.
fn pair_contents<'m>(
    old: &mut dyn Iterator<Item = Node<'m>>,
    new: &mut dyn Iterator<Item = Node<'m>>,
    pairs: &mut Vec<Pair<'m>>,
) {
    let (mut old, mut new): (Vec<_>, Vec<_>) = (old.collect(), new.collect());
    let may_shift =
        |contents: &[Node]| contents.iter().filter(|&&it| is_told_by_label(it)).count() > 1;
    if may_shift(&old) || may_shift(&new) {
        (old, new) = pair_in_order(old, new, PairingKey::with_label, pairs);
    }
    pair_in_order(old, new, PairingKey::of, pairs);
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
    pair_tops(
        &mut remaining(old, new),
        &mut remaining(new, old),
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
    /// A metaclass and a label.
    Label(&'m str, Cow<'m, str>),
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
        if !is_told_by_label(node) {
            return Self::of(node);
        }
        let label = label(member_of(node).unwrap_or(node));
        Self::Label(node.class_name(), label.into())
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

/// Of the elements with one key, pairs the first with the first, the second with the second, and so on. Returns the old
/// and the new ones that are left.
fn pair_in_order<'m>(
    mut old: Vec<Node<'m>>,
    new: Vec<Node<'m>>,
    key_of: fn(Node<'m>) -> PairingKey<'m>,
    pairs: &mut Vec<Pair<'m>>,
) -> (Vec<Node<'m>>, Vec<Node<'m>>) {
    let Some(first) = new.first().filter(|_| !old.is_empty()) else {
        return (old, new);
    };
    // Each key has its positions from the last to the first.
    let mut positions: Map<PairingKey, Vec<usize>> = Map::with_hasher(first.store().hasher());
    for (position, &after) in new.iter().enumerate().rev() {
        positions.entry(key_of(after)).or_default().push(position);
    }
    let mut unpaired: Vec<_> = new.into_iter().map(Some).collect();
    old.retain(|&before| {
        let position = positions.get_mut(&key_of(before)).and_then(Vec::pop);
        let partner = position.and_then(|position| unpaired[position].take());
        pairs.extend(partner.map(|after| (before, after)));
        partner.is_none()
    });
    (old, unpaired.into_iter().flatten().collect())
}

/// The same for elements that nothing holds.
fn pair_tops<'m>(
    old: &mut dyn Iterator<Item = Node<'m>>,
    new: &mut dyn Iterator<Item = Node<'m>>,
    key_of: fn(Node<'m>) -> PairingKey<'m>,
    pairs: &mut Vec<Pair<'m>>,
) {
    let (old, new) = pair_in_order(old.collect(), new.collect(), key_of, pairs);
    // A lone root namespace is the same one, whatever its first member is now called.
    pairs.extend(only_root_namespace(&old).zip(only_root_namespace(&new)));
}

/// The root namespace among `nodes`, if there is exactly one.
fn only_root_namespace<'m>(nodes: &[Node<'m>]) -> Option<Node<'m>> {
    let mut root_namespaces = nodes.iter().filter(|&&node| is_root_namespace(node));
    let first = root_namespaces.next()?;
    root_namespaces.next().is_none().then_some(*first)
}
