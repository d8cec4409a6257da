//! Makes an edit that has been checked, and keeps in step all that rests on the edited value: the
//! supplied derived values, the forest and the index of names.
//!
//! Setting a value, adding a member and removing one take a time that does not grow with the model.
//! After a rarer edit, such as a move, the forest and the index are built again when next needed.

use super::NewValue;
use super::assign::{Mode, assign};
use crate::base::metamodel::Declaration;
use crate::semantics::supplied::{Touches, upkeep};
use crate::semantics::{Context, Node, OwnedAs, ownership};
use crate::store::{Journal, Link, RowId, Stored};
use crate::{Class, Error, Property};

/// Changes one stored property of an element.
pub(super) fn change(
    context: &mut Context,
    journal: &mut Journal,
    row_id: RowId,
    declaration: &Declaration,
    values: &[NewValue],
    mode: Mode,
) -> Result<(), Error> {
    let property = declaration.property();
    // A stand-in that gives an owner may be dropped now, and then the forest is out of date.
    let ownership = OwnershipChange::of(context.node(row_id), property, mode);
    let prepared = upkeep::prepare(context, journal, &|context| {
        let node = context.node(row_id);
        let leaving = node.supplied_links(property).iter();
        let leaving = leaving.take_while(|_| mode == Mode::Replace);
        let entering = values.iter().filter_map(|&value| target(context, value));
        let mut touches = Touches::default();
        touches.add_change(
            node,
            declaration,
            leaving.chain(entering.map(Node::as_link)),
        );
        touches
    })?;

    assign(context.rewriter(journal), row_id, declaration, values, mode)?;
    let target = values.first().and_then(|&value| target(context, value));
    let target = target.map(Node::row_id);
    let mut changed = row_id;
    match (ownership, target) {
        (OwnershipChange::None, _) | (OwnershipChange::Listing(_), None) => {}
        (OwnershipChange::Listing(owned_as), Some(owned)) => {
            context.update_forest(|forest| forest.list(row_id, owned, owned_as));
            changed = owned;
        }
        (OwnershipChange::FirstPointer(owned_as), Some(container))
            if owned_as.pointer_of(context.node(row_id)).is_some() =>
        {
            context.update_forest(|forest| forest.point(row_id, container, owned_as));
        }
        _ => context.forget_ownership(),
    }
    context.refresh_scattered(&[row_id]);
    if context.has_name_index() {
        context.refresh_names(rows_named_by(context.node(changed), ownership));
    }
    prepared.finish(context, journal, &|_| false)
}

/// Removes an element with all that it holds, and returns how many went.
pub(super) fn remove(
    context: &mut Context,
    journal: &mut Journal,
    top: RowId,
) -> Result<usize, Error> {
    let subtree = ownership::subtree(context.node(top));
    let prepared = upkeep::prepare(context, journal, &|_| {
        let mut touches = Touches::default();
        subtree
            .iter()
            .for_each(|&row_id| touches.add_removal(row_id));
        touches
    })?;
    let mut renamed = rows_named_by(context.node(top), OwnershipChange::None);
    renamed.extend(&subtree);

    take_out_of_lists(context, journal, top)?;
    let mut rewriter = context.rewriter(journal);
    for &row_id in &subtree {
        rewriter.remove_row(row_id);
    }
    context.update_forest(|forest| forest.remove(&subtree));
    context.refresh_names(renamed);
    prepared.finish(context, journal, &|_| false)?;
    Ok(subtree.len())
}

/// Takes an element out of every list of owned elements that its container has.
fn take_out_of_lists(
    context: &mut Context,
    journal: &mut Journal,
    owned: RowId,
) -> Result<(), Error> {
    let node = context.node(owned);
    let Some((container, owned_as)) = node.container() else {
        return Ok(());
    };
    let container_row = container.row_id();
    let slot_of = |way: OwnedAs| container.slot(way.list_property());
    let links_of = |way: OwnedAs| container.supplied_links(way.list_property());
    let is_other = |link: &Link| !node.is_target_of(*link);

    // Mostly the forest knows the one place where it stands, so that no list has to be searched.
    if let Some(index) = ownership::forest(context).only_listing(owned)
        && let Some(slot) = slot_of(owned_as)
        && let Some(word) = links_of(owned_as).words().get(index)
        && !is_other(&word.link())
    {
        let mut rewriter = context.rewriter(journal);
        return rewriter.remove_link_at(container_row, slot, index);
    }
    let mut shorter_lists = Vec::new();
    for way in OwnedAs::ALL {
        let others: Vec<Link> = links_of(way).iter().filter(is_other).collect();
        if others.len() < links_of(way).len() {
            shorter_lists.extend(slot_of(way).map(|slot| (slot, others)));
        }
    }
    for (slot, links) in shorter_lists {
        let mut rewriter = context.rewriter(journal);
        rewriter.replace_links(container_row, slot, &links)?;
    }
    Ok(())
}

/// The element that a new value refers to, if the model has it.
fn target<'m>(context: &'m Context, value: NewValue) -> Option<Node<'m>> {
    match value {
        NewValue::Reference(id) => context.find(id),
        _ => None,
    }
}

/// What an edit of one property does to who owns what.
#[derive(Clone, Copy, PartialEq)]
enum OwnershipChange {
    None,
    /// One more element is listed.
    Listing(OwnedAs),
    /// An element without any back-pointer gets one.
    FirstPointer(OwnedAs),
    Other,
}

impl OwnershipChange {
    fn of(node: Node, property: Property, mode: Mode) -> Self {
        for way in OwnedAs::STORED {
            if property == way.list_property() {
                // A membership without this list owns its `target`, and that ends now.
                let owns_target =
                    node.supplied(property).is_none() && !way.listed_by(node).is_empty();
                return match mode == Mode::Append && !owns_target {
                    true => Self::Listing(way),
                    false => Self::Other,
                };
            }
            if property == way.pointer_property() {
                let has_pointer = |way: OwnedAs| way.pointer_of(node).is_some();
                return match OwnedAs::ALL.into_iter().any(has_pointer) {
                    true => Self::Other,
                    false => Self::FirstPointer(way),
                };
            }
        }
        Self::None
    }
}

/// The elements whose name or scope may change with `node`, itself included.
fn rows_named_by(node: Node, ownership: OwnershipChange) -> Vec<RowId> {
    let mut rows = vec![node.row_id()];
    // A relationship that gets an owner takes its members along.
    if ownership != OwnershipChange::None && node.is_a(Class::Relationship) {
        rows.extend(node.contents().map(Node::row_id));
    }
    // A feature is named after one that it redefines or refers to, or after the end of that one's
    // chain. The chain is owned by the relationship that refers to it.
    if node.is_a(Class::Subsetting) || node.is_a(Class::FeatureChaining) {
        let containers = std::iter::successors(Some(node), |owned| Some(owned.container()?.0));
        let levels = if node.is_a(Class::Subsetting) { 1 } else { 3 };
        rows.extend(containers.skip(1).take(levels).map(Node::row_id));
    }
    rows
}
