//! Checks what is stored: metaclasses, mandatory values, references and ownership.
//!
//! Invariant: a finding is something that the model shows. What a tool merely left out, such as one
//! direction of ownership, is not an error.

use super::Report;
use crate::base::finding::Findings;
use crate::base::metamodel::ValueType;
use crate::semantics::{Context, Node, OwnedAs, library, ownership};
use crate::store::{Cell, Field, Key, Stored, is_literal_value};
use crate::{Class, FindingKind, Property};

/// The report also has the warnings of reading. With `lists_all`, a finding names all its elements.
pub(crate) fn run(context: &Context, lists_all: bool) -> Report {
    let mut checker = Checker {
        context,
        findings: context.dataset().warnings_listing(lists_all),
        library_references: 0,
    };
    // Which values are missing depends on the shape alone.
    let mut missing_by_shape = vec![None; context.store().shapes.count()];
    for node in context.nodes() {
        if node.class().is_some_and(Class::is_abstract) {
            checker.note(FindingKind::AbstractClass, node, None);
        }
        let missing =
            missing_by_shape[node.row().shape.index()].get_or_insert_with(|| missing_values(node));
        for &property in missing.iter() {
            checker.note(FindingKind::MissingValue, node, Some(property.into()));
        }
        checker.check_references(node);
    }
    checker.check_ownership();
    Report {
        findings: checker.findings.into_sorted(),
        library_references: checker.library_references,
        additions: None,
    }
}

/// The mandatory stored properties that have no value. `elementId` is not among them, since `@id`
/// serves for it.
fn missing_values(node: Node) -> Vec<Property> {
    let mut missing = Vec::new();
    for (slot, declaration) in node.class().into_iter().flat_map(Class::stored) {
        let is_mandatory =
            declaration.is_required() && declaration.property() != Property::ElementId;
        // Reading has reported a literal's value that is there, but null or of the wrong kind.
        let is_reported = is_literal_value(declaration) && node.mentions(Property::Value);
        if is_mandatory
            && !is_reported
            && matches!(node.stored_cell(slot), Cell::Null | Cell::EmptyList)
        {
            missing.push(declaration.property());
        }
    }
    missing
}

/// Whether the property that `field` gives may lead to `target`. Of an unknown key or metaclass,
/// nothing can be said.
fn may_lead_to(source: Node, field: Field, target: Node) -> bool {
    let declared_type = field
        .slot()
        .map(|slot| source.declaration_at(slot).value_type());
    match (declared_type, target.class()) {
        (Some(ValueType::Reference(wanted)), Some(found)) => found.is_a(wanted),
        _ => true,
    }
}

/// By row, the first element that lists it as owned, and in which way.
type Listings<'m> = Vec<Option<(Node<'m>, OwnedAs)>>;

struct Checker<'m> {
    context: &'m Context,
    findings: Findings,
    library_references: u64,
}

impl<'m> Checker<'m> {
    fn note(&mut self, kind: FindingKind, node: Node, key: Option<Key>) {
        let property = key.map(|key| node.store().shapes.name(key));
        self.findings
            .note(kind, Some(node.class_name()), property, node.id());
    }

    fn check_references(&mut self, source: Node) {
        for (field, link) in source.distinct_links() {
            let kind = match self.context.resolve(link) {
                Some(target) if may_lead_to(source, field, target) => continue,
                Some(_) => FindingKind::WrongTarget,
                None if library::name(source.store().ids.id(link)).is_some() => {
                    self.library_references += 1;
                    continue;
                }
                // Reading has reported a name in text that leads nowhere, with its place.
                None if self.context.dataset().elements_from_text > 0
                    && source.store().ids.is_without_id(link) =>
                {
                    continue;
                }
                None => FindingKind::UnresolvedReference,
            };
            self.note(kind, source, Some(source.effective_key(field)));
        }
    }

    /// This reads the input's lists and back-pointers, since the forest has already settled their
    /// disagreements.
    fn check_ownership(&mut self) {
        let context = self.context;
        let listings = self.check_stored_lists();
        self.check_derived_lists(&listings);
        for owned_as in OwnedAs::STORED {
            self.check_lists_against_pointers(owned_as, &listings);
        }
        for node in context.nodes() {
            let has_pointer =
                |owned_as: OwnedAs| node.supplied_link(owned_as.pointer_property()).is_some();
            if OwnedAs::STORED.into_iter().all(has_pointer) {
                self.note(FindingKind::TwoOwners, node, None);
            }
        }
        for &row_id in ownership::forest(context).cycles() {
            self.note(FindingKind::OwnershipCycle, context.node(row_id), None);
        }
    }

    /// Notes the elements that two owners list, and returns who lists each element.
    fn check_stored_lists(&mut self) -> Listings<'m> {
        let context = self.context;
        let mut listings: Listings = vec![None; context.store().rows.len()];
        for owner in context.nodes() {
            for owned_as in OwnedAs::STORED {
                for owned in owned_as
                    .listed_by(owner)
                    .iter()
                    .filter_map(|link| context.resolve(link))
                {
                    let (first_owner, _) =
                        *listings[owned.row_id().index()].get_or_insert((owner, owned_as));
                    if first_owner != owner {
                        self.note(FindingKind::TwoOwners, owned, None);
                    }
                }
            }
        }
        listings
    }

    /// Notes the elements that are in two owners' `ownedElement`, and in no stored list that would
    /// settle it.
    fn check_derived_lists(&mut self, listings: &Listings) {
        let context = self.context;
        let mut first_owners = vec![None; listings.len()];
        for owner in context.nodes() {
            let listed = OwnedAs::DirectElement.listed_by(owner);
            for owned in listed.iter().filter_map(|link| context.resolve(link)) {
                let index = owned.row_id().index();
                if *first_owners[index].get_or_insert(owner) != owner && listings[index].is_none() {
                    self.note(FindingKind::TwoOwners, owned, None);
                }
            }
        }
    }

    /// Many tools write only one direction of ownership. So an empty list or back-pointer disagrees
    /// only where it was written out, in a model that fills others like it.
    fn check_lists_against_pointers(&mut self, owned_as: OwnedAs, listings: &Listings) {
        let context = self.context;
        let list = owned_as.list_property();
        let pointer = owned_as.pointer_property();
        let model_has_lists = context.nodes().any(|node| node.supplied(list).is_some());
        let model_has_pointers = context.nodes().any(|node| node.supplied(pointer).is_some());

        for owned in context.nodes() {
            let listing_owner = match listings[owned.row_id().index()] {
                Some((owner, listed_as)) if listed_as == owned_as => Some(owner),
                _ => None,
            };
            let disagrees = match (owned.supplied_link(pointer), listing_owner) {
                (Some(link), Some(owner)) => !owner.is_target_of(link),
                (Some(link), None) => {
                    model_has_lists
                        && context
                            .resolve(link)
                            .is_some_and(|owner| owner.mentions(list))
                }
                (None, Some(_)) => model_has_pointers && owned.mentions(pointer),
                (None, None) => false,
            };
            if disagrees {
                self.note(FindingKind::OwnerMismatch, owned, Some(pointer.into()));
            }
        }
    }
}
