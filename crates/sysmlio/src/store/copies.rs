//! Telling copies of one element from differing elements with one id.
//!
//! Files overlap: two exports may both hold an element, one of them with its derived values. That
//! is not a conflict. This runs during a load, so it looks at the two rows alone.

use super::{Cell, Field, Row, RowRef, Store, Stored};

/// How a row compares with an earlier one that has its id.
#[derive(PartialEq)]
pub(super) enum Comparison {
    /// The earlier says all that it does.
    AddsNothing,
    /// It says all that the earlier does, and more.
    Fuller,
    Differs,
}

/// Compares two rows whose values lie in `store`. The rows themselves need not.
pub(super) fn compare(store: &mut Store, earlier: Row, later: Row) -> Comparison {
    // To be read, the rows need a place for a moment.
    let row_count = store.rows.len();
    let row_ids = [earlier, later].map(|row| {
        let row_id = store.next_row_id();
        store.rows.push(row);
        row_id
    });
    let [earlier, later] = row_ids.map(|row_id| RowRef { store, row_id });
    let comparison = if covers(earlier, later) {
        Comparison::AddsNothing
    } else if covers(later, earlier) {
        Comparison::Fuller
    } else {
        Comparison::Differs
    };
    store.rows.truncate(row_count);
    comparison
}

/// Whether `fuller` says all that `other` does: it has the same stored values and unknown keys, and
/// every derived value that `other` supplies. Absent against default, and the name that a value
/// came under, make no difference.
fn covers(fuller: RowRef, other: RowRef) -> bool {
    fuller.tag() == other.tag()
        && covers_properties(fuller, other)
        && has_same_unrecognized(fuller, other)
}

fn covers_properties(fuller: RowRef, other: RowRef) -> bool {
    let store = fuller.store;
    let declarations = fuller.tag().effective_class().properties();
    (0..).zip(declarations).all(|(slot, declaration)| {
        if !declaration.is_derived() {
            return store.same_cell(fuller.stored_cell(slot), other.stored_cell(slot));
        }
        let Some(wanted) = other.supplied_at(slot) else {
            return true;
        };
        fuller
            .supplied_at(slot)
            .is_some_and(|found| store.same_cell(found, wanted))
    })
}

fn has_same_unrecognized(left: RowRef, right: RowRef) -> bool {
    let left_fields = unrecognized_fields(left);
    let right_fields = unrecognized_fields(right);
    let is_same = |(&left_field, &right_field): (&Field, &Field)| {
        left_field.key() == right_field.key()
            && match (left.cell(left_field), right.cell(right_field)) {
                // Under an unknown key, a repetition of the id is text like any other, whose case
                // counts.
                (id @ Cell::OwnId(_), other) | (other, id @ Cell::OwnId(_)) => {
                    left.store.identical(id, other)
                }
                (left_cell, right_cell) => left.store.same_cell(left_cell, right_cell),
            }
    };
    left_fields.len() == right_fields.len() && left_fields.iter().zip(&right_fields).all(is_same)
}

/// The fields with an unknown key or a value of the wrong kind, sorted by key.
fn unrecognized_fields(element: RowRef) -> Vec<Field> {
    let mut fields = element.fields().to_vec();
    fields.retain(|&field| !element.tag().understands(field));
    Field::sort_by_key_number(&mut fields);
    fields
}
