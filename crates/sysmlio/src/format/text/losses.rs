//! Finds what a text does not hold of its model: each element and each value that the printer has not said,
//! unless a reader would put it back.

use crate::base::Set;
use crate::base::finding::Findings;
use crate::base::metamodel::Slot;
use crate::notation::printer::{is_other_key_lost, is_unsaid};
use crate::semantics::supplied::{Standing, standing};
use crate::semantics::{Context, Node, OwnedAs, library};
use crate::store::{Code, Field, RowId, Stored};
use crate::{Class, FindingKind, Property};

/// What the printer has said of one model.
pub(super) struct Account<'m> {
    context: &'m Context,
    /// By row. It is empty if no account is kept.
    is_said: Vec<bool>,
    said_values: Set<(RowId, Slot)>,
    /// The values that have a finding already.
    noted: Set<(RowId, FindingKind, Option<&'static str>)>,
    findings: Findings,
}

impl<'m> Account<'m> {
    pub fn new(context: &'m Context, is_kept: bool) -> Self {
        Self {
            context,
            is_said: vec![
                false;
                if is_kept {
                    context.store().rows.len()
                } else {
                    0
                }
            ],
            said_values: Set::with_hasher(context.store().hasher()),
            noted: Set::with_hasher(context.store().hasher()),
            findings: Findings::default(),
        }
    }

    pub fn is_kept(&self) -> bool {
        !self.is_said.is_empty()
    }

    pub fn note_said(&mut self, element: Node, property: Option<Property>) {
        match property {
            _ if !self.is_kept() => {}
            Some(property) => self
                .said_values
                .extend(element.slot(property).map(|slot| (element.row_id(), slot))),
            None => self.is_said[element.row_id().index()] = true,
        }
    }

    pub fn note(&mut self, kind: FindingKind, element: Node, key: Option<&'static str>) {
        if self.is_kept() && self.noted.insert((element.row_id(), kind, key)) {
            self.findings
                .note(kind, Some(element.class_name()), key, element.id());
        }
    }

    pub fn into_losses(mut self) -> Findings {
        if !self.is_kept() {
            return self.findings;
        }
        let context = self.context;
        let mut waiting: Vec<_> = context
            .nodes()
            .filter(|node| node.container().is_none())
            .collect();
        waiting.reverse();
        while let Some(element) = waiting.pop() {
            let holds_unsaid = element.is_a(Class::OwningMembership)
                && element.contents().next().is_some_and(is_unsaid);
            if is_unsaid(element) || holds_unsaid || is_stub_of_library(element) {
                continue;
            }
            match self.is_said[element.row_id().index()] {
                true => self.find_lost_values(element),
                false => self.note(FindingKind::LostElement, element, None),
            }
            waiting.extend(element.contents().rev());
        }
        let dataset = context.dataset();
        let with_own_id = dataset.len().saturating_sub(dataset.elements_from_text);
        if with_own_id > 0 {
            self.findings
                .note_many(FindingKind::LostId, None, None, None, with_own_id as u64);
        }
        dataset.note_lost_records(&mut self.findings);
        self.findings
    }

    fn find_lost_values(&mut self, element: Node<'m>) {
        for &field in element.fields() {
            if !field.code().is_empty()
                && field.code() != Code::OwnId
                && self.is_lost(element, field)
            {
                let key = element.store().shapes.name(field.key());
                self.findings.note(
                    FindingKind::LostValue,
                    Some(element.class_name()),
                    Some(key),
                    element.id(),
                );
            }
        }
    }

    fn is_lost(&self, element: Node<'m>, field: Field) -> bool {
        let Some(slot) = field.slot() else {
            return is_other_key_lost(element, field);
        };
        let declaration = element.declaration_at(slot);
        let is_at = |property| element.slot(property) == Some(slot);
        if OwnedAs::ALL
            .into_iter()
            .any(|owned_as| is_at(owned_as.list_property()))
        {
            // What it owns is lost only where the model lacks that.
            let mut owned = element.supplied_links(declaration.property()).iter();
            return owned.any(|link| {
                element.store().ids.target_id(link).is_some()
                    && self.context.resolve(link).is_none()
            });
        }
        if self.said_values.contains(&(element.row_id(), slot)) {
            return false;
        }
        if declaration.is_derived() {
            let is_ownership = OwnedAs::ALL
                .into_iter()
                .any(|owned_as| is_at(owned_as.pointer_property()));
            let repeats_membership = is_at(Property::ImportedElement)
                && element.supplied(Property::ImportedMembership).is_some();
            return !is_ownership
                && !repeats_membership
                && !is_at(Property::QualifiedName)
                && standing(element, slot) == Standing::Source;
        }
        let structure = [
            Property::OwningRelationship,
            Property::OwningRelatedElement,
            Property::Source,
            Property::Target,
        ];
        !structure.into_iter().any(is_at)
            && !element
                .store()
                .identical(element.stored_cell(slot), element.default_cell(declaration))
            && !follows_from_notation(element, declaration.property())
    }
}

/// Whether it only repeats the id of an element of the library, which the text names.
fn is_stub_of_library(element: Node) -> bool {
    element.container().is_none()
        && element.contents().next().is_none()
        && element.id().and_then(library::number).is_some()
}

/// Whether a reader gives an element this value without a word for it.
fn follows_from_notation(element: Node, property: Property) -> bool {
    let container = element.container().map(|(container, _)| container);
    let is_in = |class| container.is_some_and(|container| container.is_a(class));
    let owner = container.and_then(Node::container).map(|(owner, _)| owner);
    match property {
        Property::IsImpliedIncluded | Property::Kind | Property::Operator => true,
        Property::IsComposite => element.is_a(Class::Usage),
        Property::IsEnd => is_in(Class::EndFeatureMembership) || element.is_a(Class::FlowEnd),
        Property::IsConstant => element.is_a(Class::Usage) && element.is_true(Property::IsEnd),
        Property::Direction => {
            is_in(Class::ParameterMembership) || owner.is_some_and(|it| it.is_a(Class::FlowEnd))
        }
        Property::Visibility => {
            element.is_a(Class::ParameterMembership) || element.is_a(Class::Expose)
        }
        _ => false,
    }
}
