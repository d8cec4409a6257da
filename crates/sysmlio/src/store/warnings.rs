//! The warnings about what a store keeps without recognizing it: unknown metaclasses and keys, and
//! values of the wrong kind.
//!
//! These are found on request and not logged during a load, because they follow from the shapes
//! alone. Repairs leave no such trace, and are logged as they are made.

use super::{Code, Field, Link, RowId, RowRef, Store, Stored, TypeTag};
use crate::base::Map;
use crate::base::finding::Findings;
use crate::base::metamodel::ValueType;
use crate::base::sorting;
use crate::{FindingKind, Id};

/// The elements of one shape that has something unrecognized.
struct Tally {
    first_row: RowId,
    /// How many of them a finding names.
    named: usize,
    /// How many more there are.
    unnamed: u64,
}

/// Adds the warnings about all rows of `store`.
///
/// Elements of one shape have the same warnings. So past the first few, which a finding names, they
/// are only counted.
pub(super) fn find_unrecognized(store: &Store, findings: &mut Findings) {
    let mut tallies = Map::with_hasher(store.hasher());
    for row_id in store.row_ids() {
        let element = RowRef { store, row_id };
        let row = element.row();
        if row.id == Link::NIL {
            findings.note(
                FindingKind::MissingId,
                Some(element.class_name()),
                None,
                None,
            );
        }
        if !store.shapes.get(row.shape).has_unrecognized {
            continue;
        }
        let tally = tallies.entry(row.shape).or_insert(Tally {
            first_row: row_id,
            named: 0,
            unnamed: 0,
        });
        if tally.named < findings.most_named() && row.id != Link::NIL {
            tally.named += 1;
            note_shape(findings, element, element.id(), 1);
        } else {
            tally.unnamed += 1;
        }
    }

    // The map's order is random, and the order of first mention decides which findings get a group
    // of their own.
    let mut first_rows: Vec<RowId> = tallies.values().map(|tally| tally.first_row).collect();
    sorting::sort(&mut first_rows);
    for row_id in first_rows {
        let element = RowRef { store, row_id };
        let unnamed = tallies[&element.row().shape].unnamed;
        if unnamed > 0 {
            note_shape(findings, element, None, unnamed);
        }
    }
}

/// Counts the warnings of the element's shape `count` times.
fn note_shape(findings: &mut Findings, element: RowRef, id: Option<Id>, count: u64) {
    let class = Some(element.class_name());
    if element.class().is_none() {
        findings.note_many(FindingKind::UnknownClass, class, None, id, count);
        return;
    }
    for &field in element.fields() {
        let name = element.store.shapes.name(field.key());
        // JSON-LD's `@context` is expected on any element.
        if let Some(kind) = warning_about(element.tag(), field)
            && name != "@context"
        {
            findings.note_many(kind, class, Some(name), id, count);
        }
    }
}

fn warning_about(tag: TypeTag, field: Field) -> Option<FindingKind> {
    let Some(declaration) = tag.declaration(field.key()) else {
        return Some(FindingKind::UnknownKey);
    };
    let code = field.code();
    if code.fits(declaration) {
        return matches!(code, Code::Digits | Code::QuotedDigits)
            .then_some(FindingKind::InexactNumber);
    }
    match (code, declaration.value_type()) {
        (Code::Text, ValueType::Enumeration(_)) => Some(FindingKind::UnknownLiteral),
        (Code::Null, _) => Some(FindingKind::NullValue),
        _ => Some(FindingKind::WrongKind),
    }
}
