//! Finds what a server may refuse in a commit, and what the writer cannot mend.
//!
//! Invariant: it reads the same [`Selection`] as the writer, so it does not warn of a value that
//! the commit leaves out.

use super::Selection;
use crate::base::finding::Findings;
use crate::semantics::{Context, Node};
use crate::store::{Cell, Key, Link, Stored};
use crate::{Finding, FindingKind, Id, Property};

pub(crate) fn find(context: &Context, selection: &Selection) -> Vec<Finding> {
    let mut findings = Findings::default();
    let mut entries = Vec::new();
    for element in selection.nodes(context) {
        check_identity(&mut findings, element);
        selection.entries(element, &mut entries);
        for &(key, cell) in &entries {
            check_value(&mut findings, element, key, cell);
        }
    }
    for id in selection.deleted().iter().map(Id::from) {
        if id.uuid().is_none() {
            findings.note(FindingKind::IdNotUuid, None, None, Some(id));
        }
    }
    check_references_to_deleted(&mut findings, context, selection);
    findings.into_sorted()
}

fn note(findings: &mut Findings, kind: FindingKind, element: Node, key: Option<Key>) {
    let property = key.map(|key| element.store().shapes.name(key));
    findings.note(kind, Some(element.class_name()), property, element.id());
}

fn check_identity(findings: &mut Findings, element: Node) {
    match element.id() {
        None => note(findings, FindingKind::MissingId, element, None),
        Some(id) if id.uuid().is_none() => note(findings, FindingKind::IdNotUuid, element, None),
        Some(_) => {}
    }
    match element.class() {
        None => note(findings, FindingKind::UnknownClass, element, None),
        Some(class) if class.is_abstract() => {
            note(findings, FindingKind::AbstractClass, element, None);
        }
        Some(_) => {}
    }
}

fn check_value(findings: &mut Findings, element: Node, key: Key, cell: Cell) {
    match cell {
        Cell::Link(link) => check_reference(findings, element, key, link),
        Cell::Links(links) => {
            for link in links.iter() {
                check_reference(findings, element, key, link);
            }
        }
        Cell::Text(text)
            if key == Property::ElementId.into()
                && element.id().is_some_and(|id| id != Id::from(text)) =>
        {
            note(findings, FindingKind::ElementIdMismatch, element, Some(key));
        }
        _ => {}
    }
}

/// A reference into the standard library counts too, since a server has the library only if the
/// project uses it.
fn check_reference(findings: &mut Findings, element: Node, key: Key, link: Link) {
    let ids = &element.store().ids;
    // The writer leaves nil references out.
    if link == Link::NIL || ids.row(link).is_some() {
        return;
    }
    let kind = match ids.target_id(link) {
        Some(_) => FindingKind::UnresolvedReference,
        None => FindingKind::ReferenceWithoutId,
    };
    note(findings, kind, element, Some(key));
}

/// A deletion also breaks the references of the elements that the commit does not hold.
fn check_references_to_deleted(findings: &mut Findings, context: &Context, selection: &Selection) {
    if selection.deleted().is_empty() {
        return;
    }
    let store = context.store();
    // By id number.
    let mut is_deleted = vec![false; store.ids.count()];
    for id in selection.deleted() {
        if let Some(link) = store.ids.find(id.into()) {
            is_deleted[store.ids.number(link).index()] = true;
        }
    }
    // By row.
    let mut is_in_commit = vec![false; store.rows.len()];
    for element in selection.nodes(context) {
        is_in_commit[element.row_id().index()] = true;
    }
    for element in context.nodes() {
        if is_in_commit[element.row_id().index()] {
            continue;
        }
        for (field, link) in element.distinct_links() {
            if is_deleted[store.ids.number(link).index()] {
                let key = Some(field.key());
                note(findings, FindingKind::UnresolvedReference, element, key);
            }
        }
    }
}
