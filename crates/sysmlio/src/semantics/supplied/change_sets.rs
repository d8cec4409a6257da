//! Keeps supplied derived values true when a load has applied change sets.
//!
//! Whether a value is redundant can only be told in the model that it was computed for. So this
//! empties the model, and applies the change sets again one by one, each as an edit would be.
//!
//! The rows of the last change set stay as they came, since their tool knew the final model.

use super::Touches;
use super::standing::{Standing, is_end, standing};
use super::upkeep::{self, Outdated};
use crate::base::metamodel::Slot;
use crate::semantics::{Answer, Context, Node, OwnedAs};
use crate::store::{Cell, Journal, Link, Row, RowId, Step, Store, Stored, Timeline};
use crate::{Error, Property};

/// Drops or changes the derived values that the change sets of `timeline` have outdated.
pub(crate) fn apply(context: &mut Context, timeline: Timeline) -> Result<(), Error> {
    if !timeline.has_changes() || !context.may_have_supplied_values() {
        return Ok(());
    }
    let steps = timeline.into_steps(context.store());
    let dataset = context.dataset_mut();
    for row_id in (0..dataset.store.rows.len()).map(RowId::new) {
        dataset.set_row(row_id, None);
    }

    let journal = &mut Journal::new(context.store());
    let mut is_fresh = vec![false; context.store().rows.len()];
    for (position, step) in steps.iter().enumerate() {
        if !changes_earlier_rows(context, step) {
            // What depends on what must be found anew, with these rows too.
            put_versions(context.dataset_mut(), step);
            continue;
        }
        let written = || step.versions.iter().map(|&(row_id, _)| row_id);
        let added: Vec<RowId> = written()
            .filter(|&row_id| context.present(row_id).is_none())
            .collect();
        let mut prepared = upkeep::prepare(context, journal, &|context| touches(context, step))?;
        put_versions(context.dataset_mut_keeping_reach(), step);
        prepared.add_arrivals(
            added
                .into_iter()
                .filter_map(|row_id| context.present(row_id)),
        );

        written().for_each(|row_id| is_fresh[row_id.index()] = true);
        prepared.finish(context, journal, &|row_id| is_fresh[row_id.index()])?;
        written().for_each(|row_id| is_fresh[row_id.index()] = false);

        // Nothing knows what the new values depend on, so they cannot outlast another change.
        if position + 1 < steps.len() {
            let outdated: Vec<_> = written().map(|row_id| (row_id, Outdated::All)).collect();
            let doomed = upkeep::droppable(context, &outdated);
            upkeep::drop_slots(context, journal, doomed)?;
        }
    }
    Ok(())
}

fn put_versions(dataset: &mut crate::store::Dataset, step: &Step) {
    for &(row_id, row) in &step.versions {
        dataset.set_row(row_id, row);
    }
}

/// Whether it replaces or deletes an element, or is a commit that gives one something to own.
/// Another file or page of the same model does neither.
fn changes_earlier_rows(context: &Context, step: &Step) -> bool {
    step.versions.iter().any(|&(row_id, row)| {
        context.present(row_id).is_some()
            || row.is_some_and(|row| step.is_commit && holders(context, row).next().is_some())
    })
}

/// The elements of the model that a new row points at as its owner or source.
fn holders(context: &Context, row: Row) -> impl Iterator<Item = RowId> {
    let store = context.store();
    let class = store.shapes.get(row.shape).tag.effective_class();
    let pointers = OwnedAs::ALL.map(OwnedAs::pointer_property);
    pointers
        .into_iter()
        .chain([Property::Source])
        .filter_map(move |property| value_at(store, row, class.slot(property)?))
        .flat_map(|cell| Answer::Cell(cell).into_links())
        .filter_map(|link| store.ids.row(link))
}

fn value_at(store: &Store, row: Row, slot: Slot) -> Option<Cell<'_>> {
    let field = store.shapes.field_at(row.shape, slot)?;
    Some(store.cell(row, field))
}

fn touches(context: &Context, step: &Step) -> Touches {
    let mut touches = Touches::default();
    for &(row_id, row) in &step.versions {
        let class_of = |row: Row| context.store().shapes.get(row.shape).tag.class;
        let old = context.present(row_id);
        match (old, row) {
            (Some(old), Some(new)) if old.class() == class_of(new) => {
                add_differences(old, new, &mut touches);
                continue;
            }
            (Some(_), _) => touches.add_removal(row_id),
            (None, _) => {}
        }
        for holder in row.into_iter().flat_map(|row| holders(context, row)) {
            touches.add_new_content(holder);
        }
    }
    touches
}

/// Adds each property in which a row differs from the one that replaces it.
fn add_differences(old: Node, new: Row, touches: &mut Touches) {
    let store = old.store();
    for (slot, declaration) in (0..).zip(old.tag().effective_class().properties()) {
        if declaration.is_derived() && !may_stand_in_for_stored(old, slot) {
            continue;
        }
        let [before, after] = [old.row(), new]
            .map(|row| value_at(store, row, slot).unwrap_or(old.default_cell(declaration)));
        if !store.same_cell(before, after) {
            let [old_links, new_links]: [Vec<Link>; 2] =
                [before, after].map(|cell| Answer::Cell(cell).into_links().into_iter().collect());
            touches.add_replacement(old, declaration, &old_links, &new_links);
        }
    }
}

/// Whether rules may read the derived value in `slot` as they would a stored one. A change of a
/// redundant value shows in a stored one too.
fn may_stand_in_for_stored(old: Node, slot: Slot) -> bool {
    use Property::{Name, OwnedElement, Owner, ShortName, Type};
    let is_read_by_rules = is_end(old.declaration_at(slot))
        || [Name, ShortName, Owner, OwnedElement, Type]
            .into_iter()
            .any(|property| old.slot(property) == Some(slot));
    is_read_by_rules
        && (old.supplied_at(slot).is_none() || standing(old, slot) != Standing::Redundant)
}
