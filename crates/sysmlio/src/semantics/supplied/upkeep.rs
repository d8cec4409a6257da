//! Keeps supplied derived values true while a model changes.
//!
//! Every change stands between [`prepare`] and [`Prepared::finish`]. The first drops each redundant
//! or implied value that the change may outdate, so that it is computed from then on. That comes
//! first because afterwards an outdated value would pass for a fact of its own. The second changes
//! the values that are such facts, in [`follow_up`](super::follow_up).
//!
//! Whatever the change cannot affect stays as it was read, with one exception. The first change
//! drops the redundant values that differ from what the rules compute, such as qualified names
//! without quotes. Otherwise one model would answer in two ways.

use super::Reach;
use super::follow_up::Facts;
use super::standing::{Standing, differs_from_rule, standing};
use super::touch::{Effect, Touches, is_plain_content};
use crate::base::metamodel::{Declaration, Slot};
use crate::base::sorting;
use crate::semantics::{Context, Node, OwnedAs, name_index, names, tree, types};
use crate::store::{Journal, RowId, Stored, redundancy};
use crate::{Class, Error, Property};

/// Which of an element's derived values are outdated.
#[derive(Clone, Copy)]
pub(super) enum Outdated {
    All,
    /// All but the names and types that implied relationships gave.
    AllButImplied,
    Only(&'static [Property]),
    /// Its qualified name, even if no rule can give that again. It ends in a borrowed name, which
    /// no later edit would keep in step.
    BorrowedPath,
}

const NAMES: Outdated = Outdated::Only(&[Property::Name, Property::ShortName]);
const MEMBER_NAMES: Outdated =
    Outdated::Only(&[Property::OwnedMemberName, Property::OwnedMemberShortName]);
const QUALIFIED_NAME: Outdated = Outdated::Only(&[Property::QualifiedName]);
const TEXT: Outdated = Outdated::Only(&[Property::Text]);
const IMPORTED_MEMBERS: Outdated = Outdated::Only(&[
    Property::ImportedMembership,
    Property::Membership,
    Property::Member,
]);

/// A change that may now be made.
#[must_use]
#[derive(Default)]
pub(crate) struct Prepared {
    /// What the elements that it concerns were like.
    before: Vec<Facts>,
}

/// Drops what the change that `touches` describes may outdate. For a model without supplied derived
/// values it does nothing, and does not call `touches`.
pub(crate) fn prepare(
    context: &mut Context,
    journal: &mut Journal,
    touches: &dyn Fn(&Context) -> Touches,
) -> Result<Prepared, Error> {
    if !context.may_have_supplied_values() {
        return Ok(Prepared::default());
    }
    let touches = touches(context);
    if touches.is_empty() {
        return Ok(Prepared::default());
    }
    let mut reach = match context.cache.reach.take() {
        Some(reach) => reach,
        None => begin(context, journal)?,
    };
    let before = Facts::of_all(context, &reach, &touches);
    let mut outdated = outdated_by(context, &mut reach, &touches);
    for facts in &before {
        for row_id in facts.named_through_it() {
            add_path(&mut reach, context.node(row_id), &mut outdated);
        }
    }
    context.cache.reach = Some(reach);

    let mut doomed = droppable(context, &outdated);
    doomed.extend(touches.superseded);
    drop_slots(context, journal, doomed)?;
    Ok(Prepared { before })
}

impl Prepared {
    /// Says that the change has brought these elements, with their owners and values.
    pub(super) fn add_arrivals<'m>(&mut self, nodes: impl Iterator<Item = Node<'m>>) {
        self.before.extend(nodes.map(Facts::of_absent));
    }

    /// Completes the change. It leaves alone the rows for which `is_fresh` holds, which came with
    /// the change.
    pub fn finish(
        self,
        context: &mut Context,
        journal: &mut Journal,
        is_fresh: &dyn Fn(RowId) -> bool,
    ) -> Result<(), Error> {
        let mut outdated = Vec::new();
        for facts in &self.before {
            facts.follow_up(context, journal, is_fresh)?;
        }
        if let Some(mut reach) = context.cache.reach.take() {
            for facts in &self.before {
                if let Some(node) = context.present(facts.row_id) {
                    add_namesakes(&mut reach, node, &mut outdated);
                }
            }
            context.cache.reach = Some(reach);
        }
        outdated.retain(|&(row_id, _)| !is_fresh(row_id));
        let doomed = droppable(context, &outdated);
        drop_slots(context, journal, doomed)
    }
}

/// Readies a model for its first change.
fn begin(context: &mut Context, journal: &mut Journal) -> Result<Reach, Error> {
    let mut reach = Reach::new(context);
    let mut outdated = Vec::new();
    let mut doomed = Vec::new();
    for node in context.nodes() {
        for slot in node.fields().iter().filter_map(|field| field.slot()) {
            let declaration = node.declaration_at(slot);
            if declaration.is_derived()
                && differs_from_rule(node, slot)
                && standing(node, slot) == Standing::Redundant
            {
                doomed.push((node.row_id(), slot));
                // The qualified names below begin with this one.
                if declaration.property() == Property::QualifiedName {
                    add_path(&mut reach, node, &mut outdated);
                }
            }
        }
    }
    doomed.extend(droppable(context, &outdated));
    drop_slots(context, journal, doomed)?;
    Ok(reach)
}

/// The values that a change may outdate, but for those that `reach` has given before.
pub(super) fn outdated_by(
    context: &Context,
    reach: &mut Reach,
    touches: &Touches,
) -> Vec<(RowId, Outdated)> {
    let mut outdated = Vec::new();
    for &(row_id, effect) in &touches.effects {
        let node = context.node(row_id);
        let changed_rows = match effect {
            Effect::Body => {
                outdated.extend(tree::parent(node).map(|owner| (owner.row_id(), TEXT)));
                continue;
            }
            Effect::Name => {
                add_renaming(reach, node, &mut outdated);
                continue;
            }
            Effect::Members | Effect::Structure => vec![row_id],
            Effect::Place => reach.moving_with(node),
        };
        // Nothing is typed by a comment or a package, or takes its name from one.
        let is_inert = |&moved: &RowId| {
            context
                .present(moved)
                .is_none_or(|moved| !moved.is_a(Class::Type) && is_plain_content(moved))
        };
        let on_members_only = effect == Effect::Members
            || (effect == Effect::Place && changed_rows.iter().all(is_inert));
        let which = if on_members_only {
            Outdated::AllButImplied
        } else {
            Outdated::All
        };
        for changed in changed_rows {
            let dependents = reach.dependents(changed, on_members_only).into_iter();
            outdated.extend(dependents.map(|dependent| (dependent, which)));
        }
        add_namesakes(reach, node, &mut outdated);
    }
    outdated
}

fn add_renaming(reach: &mut Reach, node: Node, outdated: &mut Vec<(RowId, Outdated)>) {
    let context = node.context();
    add_namesakes(reach, node, outdated);
    let mut lenders = vec![node.row_id()];
    if node.is_a(Class::Feature)
        && let Ok(Some(name)) = names::effective_name(node, Property::Name)
    {
        lenders.extend(reach.implicitly_named_after(node, &name));
    }
    for lender in lenders {
        for renamed in reach.borrowers(lender) {
            let Some(renamed) = context.present(renamed) else {
                continue;
            };
            outdated.push((renamed.row_id(), NAMES));
            let name_slot = renamed.slot(Property::Name);
            if renamed != node && name_slot.is_some_and(|slot| holds_no_fact(renamed, slot)) {
                outdated.push((renamed.row_id(), Outdated::BorrowedPath));
            }
            let membership = renamed.container();
            outdated.extend(membership.map(|(container, _)| (container.row_id(), MEMBER_NAMES)));
            add_path(reach, renamed, outdated);
            add_namesakes(reach, renamed, outdated);
        }
    }
    let importers = reach.take_importers().into_iter();
    outdated.extend(importers.map(|importer| (importer, IMPORTED_MEMBERS)));
}

fn add_path(reach: &mut Reach, top: Node, outdated: &mut Vec<(RowId, Outdated)>) {
    let rows = reach.named_through(top).into_iter();
    outdated.extend(rows.map(|row_id| (row_id, QUALIFIED_NAME)));
}

/// Of several members with one name only the first has a qualified name, so a change to one of them
/// concerns all. A relationship stands for what it holds, and may give its owner a name.
fn add_namesakes(reach: &mut Reach, node: Node, outdated: &mut Vec<(RowId, Outdated)>) {
    let mut members = vec![node];
    if node.owned_as() == Some(OwnedAs::Relationship) {
        members.extend(node.contents());
        members.extend(tree::parent(node).filter(|_| node.is_a(Class::Subsetting)));
    }
    for member in members {
        let namesakes = name_index::namesakes(member);
        if namesakes.len() > 1 {
            for namesake in namesakes {
                add_path(reach, namesake, outdated);
            }
        }
    }
}

/// The slots of those outdated values that hold no fact of their own. An empty one counts too, since
/// a saved `[]` would be as wrong as any other value.
pub(super) fn droppable(context: &Context, outdated: &[(RowId, Outdated)]) -> Vec<(RowId, Slot)> {
    let mut slots = Vec::new();
    for &(row_id, which) in outdated {
        let Some(node) = context.present(row_id) else {
            continue;
        };
        for &field in node.fields() {
            if let Some(declaration) = redundancy::derived_property(node.tag(), field)
                && let Some(slot) = node.slot(declaration.property())
                // One verdict serves all names of a property.
                && node.field_at(slot).is_none_or(|given| given == field)
                && match which {
                    Outdated::AllButImplied if is_name_or_type(node, declaration) => {
                        standing(node, slot) == Standing::Redundant
                    }
                    Outdated::All | Outdated::AllButImplied => holds_no_fact(node, slot),
                    Outdated::Only(properties) => {
                        properties.contains(&declaration.property()) && holds_no_fact(node, slot)
                    }
                    Outdated::BorrowedPath => declaration.property() == Property::QualifiedName,
                }
            {
                slots.push((row_id, slot));
            }
        }
    }
    slots
}

fn is_name_or_type(node: Node, declaration: &Declaration) -> bool {
    matches!(declaration.property(), Property::Name | Property::ShortName)
        || types::holds_types(node, declaration)
}

fn holds_no_fact(node: Node, slot: Slot) -> bool {
    matches!(
        standing(node, slot),
        Standing::Redundant | Standing::Implied
    )
}

/// Drops these derived properties under all of their names.
pub(super) fn drop_slots(
    context: &mut Context,
    journal: &mut Journal,
    mut slots: Vec<(RowId, Slot)>,
) -> Result<(), Error> {
    if slots.is_empty() {
        return Ok(());
    }
    sorting::sort(&mut slots);
    let mut rewriter = context.rewriter(journal);
    let mut rewritten = Vec::new();
    for of_one_row in slots.chunk_by(|left, right| left.0 == right.0) {
        let row_id = of_one_row[0].0;
        let is_doomed = |slot| of_one_row.binary_search(&(row_id, slot)).is_ok();
        if rewriter.drop_derived(row_id, &is_doomed)? {
            rewritten.push(row_id);
        }
    }
    context.refresh_names(rewritten);
    Ok(())
}
