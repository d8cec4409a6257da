//! Finds what XMI in the Pilot's form does not hold of a model.

use super::writer::{tag_of_content, written_class_name, written_id, written_value};
use super::{markup, supplements};
use crate::base::finding::Findings;
use crate::notation::printer::is_other_key_lost;
use crate::semantics::supplied::{Standing, standing};
use crate::semantics::{Context, Node, OwnedAs};
use crate::store::{Cell, Field, Link, Stored};
use crate::{FindingKind, Property};

// It is not inlined, so that a browser can fetch it with the library's outline.
#[inline(never)]
pub(crate) fn find(context: &Context, findings: &mut Findings) {
    for element in context.nodes() {
        let mut note = |kind, key: &str| {
            findings.note(kind, Some(element.class_name()), Some(key), element.id());
        };
        if element.id().is_some_and(|id| written_id(id) != id) {
            note(FindingKind::LostValue, "@id");
        }
        if written_class_name(element) != element.class_name() {
            note(FindingKind::LostValue, "@type");
        }
        if let Some((container, _)) = element.container()
            && tag_of_content(container, element).is_none()
        {
            note(FindingKind::AddedRelationship, "owner");
        }
        let supplemented = supplements::for_element(element).map(|it| it.derived);
        if let Some(property) = supplemented {
            note(FindingKind::AddedRelationship, property.name());
        }
        let supplemented_slot = supplemented.and_then(|property| element.slot(property));
        for &field in element.fields() {
            let is_supplemented = supplemented_slot.is_some() && field.slot() == supplemented_slot;
            if !field.code().is_empty() && !is_supplemented && is_lost(element, field) {
                note(
                    FindingKind::LostValue,
                    element.store().shapes.name(field.key()),
                );
            }
        }
    }
    context.dataset().note_lost_records(findings);
}

fn is_lost(element: Node, field: Field) -> bool {
    let store = element.store();
    let Some(slot) = field.slot() else {
        return is_other_key_lost(element, field);
    };
    let property = element.declaration_at(slot).property();
    // Nesting says only what the forest of ownership has. That lacks the elements outside the model, and second owners.
    let links = || (element.supplied_links(property).iter()).filter(|&link| link != Link::NIL);
    for owned_as in OwnedAs::STORED {
        if property == owned_as.list_property() {
            return links().any(|link| !element.holds(link));
        }
        if property == owned_as.pointer_property() {
            let container = element.container().map(|(container, _)| container);
            return links().any(|link| !container.is_some_and(|it| it.is_target_of(link)));
        }
    }
    let is_changed = |text: &str| !text.chars().all(markup::is_allowed);
    // A reference that gives more than an id loses the rest.
    let is_decorated = |link| store.ids.decorations.pattern(link).is_some();
    match written_value(element, slot) {
        Some((_, Cell::Text(text))) => is_changed(text),
        Some((_, Cell::Texts(texts))) => store.texts.get_all(texts).any(is_changed),
        Some(_) => links().any(is_decorated),
        None if property == Property::ElementId => (element.supplied_text(property))
            .is_some_and(|it| is_changed(it) || element.id().is_none()),
        None if !element.declaration_at(slot).is_derived() => false,
        None if property == Property::Owner => element.container().is_none(),
        None if property == Property::QualifiedName => false,
        None if is_said_by_nesting(element, property) => false,
        None if property == Property::ImportedElement => {
            element.supplied(Property::Target).is_none()
        }
        // A stub of a library's element has no package that would say so.
        None if property == Property::IsLibraryElement => {
            matches!(element.cell(field), Cell::Boolean(true))
                && standing(element, slot) != Standing::Redundant
        }
        None => standing(element, slot) == Standing::Source,
    }
}

/// Whether this list of an older file names only what stands within `element`.
fn is_said_by_nesting(element: Node, property: Property) -> bool {
    matches!(property, Property::OwnedElement | Property::OwnedMember)
        && (element.supplied_links(property).iter()).all(|link| element.holds(link))
}
