//! Checking a model against the metamodel and against itself.

use crate::derived::Way;
use crate::finding::Findings;
use crate::metamodel::ValueType;
use crate::store::{Cell, Key, Link};
use crate::{Class, Element, Finding, FindingKind, Model, Property, Severity, library};

/// The result of [`Model::check`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    findings: Vec<Finding>,
    library_references: u64,
}

impl Report {
    /// The errors, and then the warnings.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// How many occurrences have this severity.
    pub fn count(&self, severity: Severity) -> u64 {
        self.findings
            .iter()
            .filter(|finding| finding.kind().severity() == severity)
            .map(Finding::count)
            .sum()
    }

    /// How many references lead out of the model into the standard library. They are no findings.
    pub fn library_references(&self) -> u64 {
        self.library_references
    }
}

impl Model {
    /// Finds what contradicts the metamodel or the model itself, beside the [`warnings`](Self::warnings) of reading.
    pub fn check(&self) -> Report {
        let mut checker = Checker {
            findings: self.findings(),
            library_references: 0,
        };
        let mut missing_by_shape = vec![None; self.store.shapes.count()];
        for element in self.elements() {
            if element.class().is_some_and(Class::is_abstract) {
                checker.note(FindingKind::AbstractClass, element, None);
            }
            for &property in missing_by_shape[element.row().shape as usize]
                .get_or_insert_with(|| missing_values(element))
                .iter()
            {
                checker.note(FindingKind::MissingValue, element, Some(property.into()));
            }
            checker.references(element);
        }
        checker.ownership(self);
        for &row in &self.ownership().cycles {
            checker.note(FindingKind::OwnershipCycle, Element::new(self, row), None);
        }
        Report {
            findings: checker.findings.into_sorted(),
            library_references: checker.library_references,
        }
    }
}

/// Without `elementId`, the `@id` stands in.
fn missing_values(element: Element) -> Vec<Property> {
    let required = element
        .class()
        .into_iter()
        .flat_map(Class::stored)
        .filter(|(_, own)| own.is_required() && own.property() != Property::ElementId);
    let missing = required
        .filter(|(slot, _)| matches!(element.stored_cell(*slot), Cell::Null | Cell::EmptyList));
    missing.map(|(_, own)| own.property()).collect()
}

struct Checker {
    findings: Findings,
    library_references: u64,
}

impl Checker {
    fn note(&mut self, kind: FindingKind, element: Element, key: Option<Key>) {
        let property = key.map(|key| element.store().shapes.name(key));
        self.findings
            .note(kind, Some(element.class_name()), property, element.id());
    }

    fn references(&mut self, element: Element) {
        for (field, link) in element.distinct_links() {
            let declared = field
                .slot()
                .map(|slot| element.tag().reading().declaration_at(slot).value_type());
            let kind = match (element.model().resolve(link).map(Element::class), declared) {
                (Some(Some(found)), Some(ValueType::Reference(wanted))) if !found.is_a(wanted) => {
                    FindingKind::WrongTarget
                }
                (Some(_), _) => continue,
                (None, _) if library::entry(element.store().ids.id(link)).is_some() => {
                    self.library_references += 1;
                    continue;
                }
                (None, _) => FindingKind::UnresolvedReference,
            };
            self.note(kind, element, Some(element.own_key(field)));
        }
    }

    /// Many tools write only one direction of ownership. So an empty list or pointer disagrees only where it was
    /// written out, in a model that fills others like it.
    fn ownership(&mut self, model: &Model) {
        let mut listers: Vec<Option<(Element, Way)>> = vec![None; model.store.rows.len()];
        let ways = [Way::Relationship, Way::RelatedElement];
        for (owner, way) in model
            .elements()
            .flat_map(|owner| ways.map(|way| (owner, way)))
        {
            for owned in way
                .listed(owner)
                .iter()
                .filter_map(|&word| model.resolve(Link(word)))
            {
                if listers[owned.index()].get_or_insert((owner, way)).0 != owner {
                    self.note(FindingKind::TwoOwners, owned, None);
                }
            }
        }
        let mut direct_owners = vec![None; listers.len()];
        for owner in model.elements() {
            for owned in Way::Element
                .listed(owner)
                .iter()
                .filter_map(|&word| model.resolve(Link(word)))
            {
                if *direct_owners[owned.index()].get_or_insert(owner) != owner
                    && listers[owned.index()].is_none()
                {
                    self.note(FindingKind::TwoOwners, owned, None);
                }
            }
        }
        for way in ways {
            let (list, pointer) = way.properties();
            let (has_lists, has_pointers) = [list, pointer]
                .map(|own| {
                    model
                        .elements()
                        .any(|element| element.supplied(own).is_some())
                })
                .into();
            let mentions = |element: Element, property: Property| {
                element
                    .fields()
                    .iter()
                    .any(|field| field.key() == property.into())
            };
            for owned in model.elements() {
                let lister = listers[owned.index()]
                    .filter(|(_, own)| *own == way)
                    .map(|(owner, _)| owner);
                let disagrees = match (
                    owned.supplied_link(pointer).map(|link| model.resolve(link)),
                    lister,
                ) {
                    (Some(owner), Some(lister)) => owner != Some(lister),
                    (Some(Some(owner)), None) => has_lists && mentions(owner, list),
                    (None, Some(_)) => has_pointers && mentions(owned, pointer),
                    (Some(None) | None, None) => false,
                };
                if disagrees {
                    self.note(FindingKind::OwnerMismatch, owned, Some(pointer.into()));
                }
            }
        }
        let has_both = |element: &Element| {
            ways.iter()
                .all(|&way| element.supplied_link(way.properties().1).is_some())
        };
        model
            .elements()
            .filter(has_both)
            .for_each(|element| self.note(FindingKind::TwoOwners, element, None));
    }
}
