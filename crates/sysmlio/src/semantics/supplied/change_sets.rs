//! Keeps supplied derived values true when a load has applied change sets.
//!
//! Whether a value is redundant can only be told in the model that it was computed for. So this
//! empties the model, and applies the change sets again one by one, each as an edit would be.
//!
//! The rows of the last change set stay as they came, since their tool knew the final model. The
//! exception is a value that a row merely carries over from its old version, as it does when a
//! script has changed one stored value.

use super::Touches;
use super::standing::{Standing, can_be_computed_again, is_end, standing};
use super::upkeep::{self, Outdated};
use crate::base::metamodel::Slot;
use crate::semantics::{Answer, Context, Node, OwnedAs};
use crate::store::{Cell, Dataset, Journal, Link, Row, RowId, Step, Store, Stored, Timeline};
use crate::{Class, Error, Property};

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
    // By row, the last step that wrote it.
    let mut writers = vec![usize::MAX; context.store().rows.len()];
    let mut last_change: Option<&Step> = None;
    for (position, step) in steps.iter().enumerate() {
        if !changes_earlier_rows(context, step) {
            // What depends on what must be found anew, with these rows too.
            put_versions(context.dataset_mut(), step);
            last_change = None;
            continue;
        }
        // Nothing knows what the values of the last change depend on, so they cannot outlast this.
        if let Some(last_change) = last_change.replace(step) {
            let written = last_change.versions.iter();
            let outdated: Vec<_> = written
                .map(|&(row_id, _)| (row_id, Outdated::All))
                .collect();
            upkeep::drop_slots(context, journal, upkeep::droppable(context, &outdated))?;
        }
        for &(row_id, _) in &step.versions {
            writers[row_id.index()] = position;
        }
        apply_change(context, journal, step, &|row_id| {
            writers[row_id.index()] == position
        })?;
    }
    Ok(())
}

fn apply_change(
    context: &mut Context,
    journal: &mut Journal,
    step: &Step,
    is_fresh: &dyn Fn(RowId) -> bool,
) -> Result<(), Error> {
    let written: Vec<RowId> = step.versions.iter().map(|&(row_id, _)| row_id).collect();
    let mut added = written.clone();
    added.retain(|&row_id| context.present(row_id).is_none());
    let mut carried_over = carried_over(context, step);
    let touches = touches(context, step);
    let keeps_owners = added.is_empty() && touches.has_only_names_and_words();

    let mut prepared = upkeep::prepare(context, journal, &|_| touches.clone())?;
    // Of the values that are carried over, those that have just been dropped are outdated.
    carried_over.retain(|&(row_id, slot)| context.node(row_id).field_at(slot).is_none());
    put_versions(context.dataset_mut_keeping_reach(keeps_owners), step);
    context.refresh_names(written);
    upkeep::drop_slots(context, journal, carried_over)?;
    prepared.add_arrivals(
        added
            .into_iter()
            .filter_map(|row_id| context.present(row_id)),
    );
    prepared.finish(context, journal, is_fresh)
}

/// The values that a step repeats from the rows that it replaces, and that a rule can give again.
fn carried_over(context: &Context, step: &Step) -> Vec<(RowId, Slot)> {
    let store = context.store();
    let mut slots = Vec::new();
    for &(row_id, row) in &step.versions {
        let (Some(old), Some(new)) = (context.present(row_id), row) else {
            continue;
        };
        for slot in old.fields().iter().filter_map(|field| field.slot()) {
            if old.class() == class_of(store, new)
                && let Some((before, after)) = old.supplied_at(slot).zip(value_at(store, new, slot))
                && store.same_cell(before, after)
                && can_be_computed_again(old, slot)
            {
                slots.push((row_id, slot));
            }
        }
    }
    slots
}

fn put_versions(dataset: &mut Dataset, step: &Step) {
    for &(row_id, row) in &step.versions {
        dataset.set_row(row_id, row);
    }
}

fn class_of(store: &Store, row: Row) -> Option<Class> {
    store.shapes.get(row.shape).tag.class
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
        let old = context.present(row_id);
        match (old, row) {
            (Some(old), Some(new)) if old.class() == class_of(context.store(), new) => {
                add_differences(old, new, &mut touches);
                continue;
            }
            (Some(_), _) => touches.add_removal(row_id),
            (None, _) => {}
        }
        if let Some(new) = row {
            for holder in holders(context, new) {
                touches.add_new_content(holder, class_of(context.store(), new));
            }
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
