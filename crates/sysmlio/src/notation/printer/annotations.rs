//! The members that are no types: packages, comments, metadata, and relationships that stand alone.

use super::members::{Ending, Head, Place};
use super::parts::{has_name, is_public, known_links, target_of};
use super::{Part, Parts, Printer};
use crate::notation::words::KERML_RELATIONSHIPS;
use crate::notation::{Body, Dialect, Precedence};
use crate::semantics::Node;
use crate::semantics::parsed::End;
use crate::store::Stored;
use crate::{Class, Property};

impl<'m> Printer<'_, 'm> {
    pub(super) fn other_member(&mut self, head: &mut Head<'m>) -> Option<()> {
        let (element, class) = (head.element, head.class);
        if class.is_a(Class::Relationship) {
            return self.relationship(head);
        }
        if class.is_a(Class::MetadataFeature) {
            self.metadata(head);
        } else if class.is_a(Class::Namespace) {
            self.flag(element, Property::IsStandard, "standard");
            self.word(if class == Class::LibraryPackage {
                "library"
            } else {
                ""
            });
            self.prefix_metadata(head);
            self.keyword(if class == Class::Namespace {
                "namespace"
            } else {
                "package"
            });
            self.identification(head);
        } else if class.is_a(Class::AnnotatingElement) {
            self.comment(head);
        } else {
            return None;
        }
        Some(())
    }

    /// Takes the annotations that say what an element is about, unless that is only its owner.
    fn take_subjects(&mut self, head: &mut Head<'m>) -> Vec<Part<'m>> {
        head.parts
            .take_all(&|part| part.via_class() == Class::Annotation && part.member.is_none())
    }

    fn comment(&mut self, head: &mut Head<'m>) {
        let element = head.element;
        head.ending = Ending::Nothing;
        let is_representation = head.class == Class::TextualRepresentation;
        let mut subjects = Vec::new();
        if head.class == Class::Documentation {
            self.keyword("doc");
        } else if is_representation {
            self.keyword("rep");
        } else {
            subjects = self.take_subjects(head);
            let needs_keyword = has_name(element)
                || !subjects.is_empty()
                || element.supplied(Property::Name).is_some();
            self.keyword(if needs_keyword || !self.is_file() {
                "comment"
            } else {
                ""
            });
        }
        self.identification(head);
        self.targets("about", &subjects);
        let (word, property) = match is_representation {
            true => ("language", Property::Language),
            false => ("locale", Property::Locale),
        };
        if let Some(text) = self
            .value(element, property)
            .or(is_representation.then_some(""))
        {
            self.word(word);
            self.space();
            self.string(text);
        }
        self.space();
        let body = self.value(element, Property::Body).unwrap_or_default();
        self.medium
            .write_comment(element, body, &self.indent, &mut self.out);
    }

    /// Writes `#safety` for each metadata feature that has only its type and comes before all else.
    pub(super) fn prefix_metadata(&mut self, head: &mut Head<'m>) -> bool {
        let mut count = 0;
        for &part in &head.parts.0 {
            let metadata = part
                .member
                .filter(|it| it.is_a(Class::MetadataFeature) && !has_name(*it) && is_public(part));
            let parts = metadata
                .map(|metadata| Parts::of(metadata).0)
                .unwrap_or_default();
            let [
                Part {
                    via: Some(typing), ..
                },
            ] = parts[..]
            else {
                break;
            };
            if !typing.is_a(Class::FeatureTyping) {
                break;
            }
            self.said_part(part);
            self.word("#");
            self.end_of(typing, End::Target, target_of(typing), true);
            count += 1;
        }
        head.parts.0.drain(..count);
        count > 0
    }

    fn metadata(&mut self, head: &mut Head<'m>) {
        self.prefix_metadata(head);
        if has_name(head.element) {
            self.keyword("metadata");
            self.identification(head);
            self.text(" : ");
        } else {
            self.keyword("@");
        }
        match head
            .parts
            .take_via(Class::FeatureTyping)
            .and_then(|part| part.via)
        {
            Some(typing) => self.target(typing),
            None => {
                let link = known_links(head.element, Property::Type).first();
                self.medium.note_said(head.element, Some(Property::Type));
                self.end_of(head.element, End::Target, link, false);
            }
        }
        let subjects = self.take_subjects(head);
        self.targets("about", &subjects);
    }

    fn relationship(&mut self, head: &mut Head<'m>) -> Option<()> {
        let (relationship, class) = (head.element, head.class);
        if class.is_a(Class::Import) {
            self.import(head)?;
        } else if class == Class::Membership && head.part.member.is_none() {
            let is_initial_node = !head.part.is_alias()
                && head.place.body.has_action_nodes()
                && !head.place.owner.is_a(Class::TransitionUsage)
                && !relationship
                    .container()
                    .is_some_and(|it| super::is_inline(it.0))
                && self.dialect == Dialect::SysML;
            // Without a name, an alias is a part of an expression whose owner the model lacks.
            if !is_initial_node && !head.part.is_alias() {
                return None;
            }
            self.keyword(if is_initial_node { "first" } else { "alias" });
            self.identification(head);
            self.word(if is_initial_node { "" } else { "for" });
            self.space();
            self.target(relationship);
        } else if class == Class::Dependency {
            self.dependency(head);
        } else {
            let &(heading, opening, separator, _) =
                KERML_RELATIONSHIPS.iter().find(|form| class.is_a(form.3))?;
            if self.dialect == Dialect::SysML || head.part.member.is_none() {
                return None;
            }
            let is_named = has_name(relationship);
            if is_named || class == Class::TypeFeaturing {
                self.keyword(heading);
                self.identification(head);
            }
            self.keyword(if is_named || class != Class::TypeFeaturing {
                opening
            } else {
                ""
            });
            self.space();
            self.end_of(
                relationship,
                End::Source,
                known_links(relationship, Property::Source).first(),
                false,
            );
            self.word(separator);
            self.space();
            self.target(relationship);
        }
        self.relationship_body(head);
        Some(())
    }

    fn dependency(&mut self, head: &mut Head<'m>) {
        self.prefix_metadata(head);
        self.keyword("dependency");
        self.identification(head);
        for (word, end, property) in [
            ("from", End::Source, Property::Source),
            ("to", End::Target, Property::Target),
        ] {
            let links = known_links(head.element, property);
            let none = links.is_empty().then_some(None);
            for (position, link) in links.iter().map(Some).chain(none).enumerate() {
                self.list_item(word, position);
                self.end_of(head.element, end, link, false);
            }
        }
    }

    fn import(&mut self, head: &mut Head<'m>) -> Option<()> {
        let mut import = head.element;
        if import.is_a(Class::Expose)
            && self.allows(head.place.body, Class::ViewRenderingMembership)
        {
            self.keyword("expose");
        } else {
            if import.is_a(Class::Expose) {
                self.medium.note_changed(import, None);
                self.word("protected");
            }
            self.keyword("import");
            self.flag(import, Property::IsImportAll, "all");
        }
        self.space();

        // A filtered import owns a package, which has the import that is written and the conditions.
        let mut filters = Vec::new();
        if let Some(package) = head
            .parts
            .take(&|part| part.member_class() == Class::Package)
            .and_then(|part| part.member)
        {
            let mut parts = Parts::of(package);
            import = parts.take_via(Class::Import)?.via?;
            filters = parts.take_all(&|part| part.via_class() == Class::ElementFilterMembership);
            self.said(package);
            self.value(import, Property::Visibility);
        }
        self.target(import);
        // Old files have one metaclass for both kinds, and mean a namespace unless they name a member.
        self.text(if import.is_a(Class::MembershipImport) {
            ""
        } else {
            "::*"
        });
        if self.says(import, Property::IsRecursive) {
            self.text("::**");
        }
        for filter in filters {
            self.said_part(filter);
            self.value(filter.via?, Property::Visibility);
            self.text("[");
            self.expression(filter.member, Precedence::Conditional);
            self.text("]");
        }
        Some(())
    }

    /// A relationship's body has only annotations and, in KerML, what else the relationship owns.
    fn relationship_body(&mut self, head: &mut Head<'m>) {
        let (relationship, dialect) = (head.element, self.dialect);
        let is_end = |member: Node| {
            relationship
                .store()
                .links(relationship.row())
                .any(|(field, link)| {
                    field.key() != Property::OwnedRelatedElement.into()
                        && member.is_target_of(link)
                        && super::parts::is_chain(member)
                })
        };
        head.parts.0.retain(|part| {
            part.member.is_some_and(|member| {
                member.is_a(Class::AnnotatingElement)
                    || (dialect == Dialect::KerML && !is_end(member))
            })
        });
        head.ending = Ending::Body(Body::Package);
        head.place = Place::within(head.class, Body::Package);
    }
}
