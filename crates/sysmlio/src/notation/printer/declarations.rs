//! The heads of types and features, in either notation.

use super::members::{Ending, Head};
use super::parts::{has_name, known_links};
use super::{Part, Parts, Printer};
use crate::notation::words::{
    FEATURE_SPECIALIZATIONS, KERML_CLAUSES, KERML_KINDS, REFERRING_USAGES, SYSML_KINDS,
};
use crate::notation::{Body, Dialect, Precedence, is_composite_by_default};
use crate::semantics::parsed::End;
use crate::semantics::{Node, OwnedAs};
use crate::store::Stored;
use crate::{Class, Property};

impl<'m> Printer<'_, 'm> {
    /// Writes what follows the keyword of a membership.
    pub(super) fn declaration(&mut self, head: &mut Head<'m>) -> Option<()> {
        if head.place.body == Body::Metadata
            && head.class.is_featured()
            && super::members::is_metadata_value(head.element)
        {
            self.keyword("");
            self.space();
            self.target(head.parts.take_via(Class::Redefinition)?.via?);
            self.specializations(head);
            self.feature_value(&mut head.parts);
            head.ending = Ending::Body(Body::Metadata);
        } else if self.dialect == Dialect::KerML {
            self.kerml_declaration(head)?;
        } else if head.class.is_a(Class::Definition) {
            self.definition(head);
        } else {
            self.usage(head)?;
        }
        Some(())
    }

    /// Says that an element is written as another metaclass than its own.
    pub(super) fn write_as(&mut self, head: &mut Head<'m>, class: Class) {
        if head.class != class {
            self.medium.note_changed(head.element, None);
            head.class = class;
            head.ending = Ending::Body(Body::of(class));
        }
    }

    fn abstraction(&mut self, element: Node<'m>) {
        match self.flag(element, Property::IsVariation, "variation") {
            true => _ = self.says(element, Property::IsAbstract),
            false => _ = self.flag(element, Property::IsAbstract, "abstract"),
        }
    }

    fn definition(&mut self, head: &mut Head<'m>) {
        let element = head.element;
        if head.class == Class::EnumerationDefinition {
            self.says(element, Property::IsAbstract);
        } else {
            self.abstraction(element);
        }
        let is_individual = self.flag(element, Property::IsIndividual, "individual");
        let has_metadata = self.prefix_metadata(head);
        let kind = SYSML_KINDS.iter().find(|kind| head.class.is_a(kind.1));
        if kind.is_none() && !has_metadata && self.is_file() {
            self.write_as(head, Class::OccurrenceDefinition);
            self.word("occurrence");
        } else if !(is_individual && head.class == Class::OccurrenceDefinition) {
            self.word(kind.map_or("", |kind| kind.0));
        }
        self.keyword("def");
        self.identification(head);
        let generals = head.parts.take_all(&|part| {
            part.member.is_none() && part.via_class().is_a(Class::Specialization)
        });
        self.targets(":>", &generals);
        self.parallel(head);
    }

    fn parallel(&mut self, head: &mut Head<'m>) {
        // The keyword needs braces, even empty ones.
        if self.flag(head.element, Property::IsParallel, "parallel")
            && head.parts.0.is_empty()
            && self.is_file()
        {
            self.text(" { }");
            head.ending = Ending::Nothing;
        }
    }

    fn usage(&mut self, head: &mut Head<'m>) -> Option<()> {
        let element = head.element;
        if head.place.body == Body::Enumeration
            && (self.is_file() || head.class == Class::EnumerationUsage)
        {
            self.write_as(head, Class::EnumerationUsage);
            self.prefix_metadata(head);
            self.keyword("enum");
            self.named_feature(head);
            return Some(());
        }
        if let Some(role) = head.role {
            if role.membership == Class::StateSubactionMembership {
                self.subaction(head);
                return Some(());
            }
            if self.is_file() {
                self.write_as(head, role.member);
            }
            match role.keyword {
                "" => {
                    self.prefix_metadata(head);
                    self.named_feature(head);
                }
                keyword => self.referring_or_named(head, keyword, true),
            }
            return Some(());
        }
        let is_variant = head.part.via_class() == Class::VariantMembership;
        if is_variant
            && head.class == Class::ReferenceUsage
            && self.only_refers(head)
            && !has_value(&head.parts)
        {
            self.referring_or_named(head, "", false);
            return Some(());
        }
        if self.succession_or_transition(head)? {
            return Some(());
        }

        let has_cross_feature = self.usage_prefix(head);
        let has_metadata = head.class != Class::ReferenceUsage && self.prefix_metadata(head);
        if self.connector_usage(head) || self.action_node(head) {
            return Some(());
        }
        if let Some(&(word, keyword, class)) =
            REFERRING_USAGES.iter().find(|it| head.class.is_a(it.2))
        {
            let is_satisfaction = class == Class::SatisfyRequirementUsage;
            self.word(if is_satisfaction { "" } else { word });
            self.flag(element, Property::IsNegated, "not");
            self.word(if is_satisfaction { word } else { "" });
            self.referring_or_named(head, keyword, false);
            if is_satisfaction {
                self.satisfying_feature(head);
            }
        } else {
            let keyword = self.plain_keyword(head, has_metadata, has_cross_feature);
            self.keyword(keyword);
            self.named_feature(head);
        }
        self.parallel(head);
        Some(())
    }

    /// The keyword of a usage that has no special form. It is empty where people leave it out.
    fn plain_keyword(
        &mut self,
        head: &mut Head<'m>,
        has_metadata: bool,
        has_cross_feature: bool,
    ) -> &'static str {
        let element = head.element;
        let kind = SYSML_KINDS.iter().find(|kind| head.class.is_a(kind.2));
        let is_portion_or_individual = element.is_true(Property::IsIndividual)
            || element.supplied(Property::PortionKind).is_some();
        let has_declaration = has_name(element) || head.parts.find(&is_specialization).is_some();
        match kind {
            Some(("occurrence", ..)) if is_portion_or_individual && has_declaration => "",
            Some(&(keyword, _, class)) => {
                self.write_as(head, class);
                keyword
            }
            None if has_metadata => "",
            None => {
                self.write_as(head, Class::ReferenceUsage);
                let is_introduced = element.supplied(Property::Direction).is_some()
                    || head.part.via_class() == Class::ReturnParameterMembership
                    || element.is_true(Property::IsEnd)
                    || (!has_name(element) && head.part.via_class() != Class::VariantMembership);
                let needs_keyword = has_cross_feature
                    || head.place.body == Body::Interface
                    || head.part.via_class() == Class::VariantMembership;
                if is_introduced && has_declaration && !needs_keyword {
                    ""
                } else {
                    "ref"
                }
            }
        }
    }

    fn direction(&mut self, head: &Head<'m>) {
        let direction = self
            .value(head.element, Property::Direction)
            .unwrap_or_default();
        let is_result = head.part.via_class() == Class::ReturnParameterMembership
            && self.out.ends_with("return");
        let is_clause = matches!(
            head.place.owner,
            Class::IfActionUsage | Class::WhileLoopActionUsage | Class::ForLoopActionUsage
        );
        let is_unsaid = (is_result && direction == "out") || (is_clause && !self.is_file());
        self.word(if is_unsaid { "" } else { direction });
    }

    /// Writes `end` and its cross feature. It gives `None` for what is no end, and else whether it has one.
    fn end_prefix(&mut self, head: &mut Head<'m>) -> Option<bool> {
        let is_end = self.says(head.element, Property::IsEnd)
            || head.part.via_class() == Class::EndFeatureMembership;
        if !is_end {
            return None;
        }
        self.word("end");
        let is_cross_feature = |part: &Part| {
            part.via_class() == Class::OwningMembership
                && matches!(part.member_class(), Class::Feature | Class::ReferenceUsage)
        };
        let Some(&part) = head.parts.0.first().filter(|part| is_cross_feature(part)) else {
            return Some(false);
        };
        let mut cross_feature = self.inner_head(head, part)?;
        let has_declaration = has_name(cross_feature.element)
            || cross_feature
                .parts
                .find(&|it| is_specialization(it) || is_bounds(it))
                .is_some();
        if !has_declaration
            || cross_feature
                .parts
                .find(&|it| !is_specialization(it) && !is_bounds(it))
                .is_some()
        {
            return Some(false);
        }
        head.parts.0.remove(0);
        self.said_part(part);
        let keywords_end = self.keywords_end;
        self.direction(&cross_feature);
        self.flag(cross_feature.element, Property::IsDerived, "derived");
        self.flag(cross_feature.element, Property::IsAbstract, "abstract");
        self.identification(&cross_feature);
        self.specializations(&mut cross_feature);
        self.keywords_end = keywords_end;
        Some(true)
    }

    /// The head of a member that is written within the head of its owner.
    pub(super) fn inner_head(&mut self, owner: &Head<'m>, part: Part<'m>) -> Option<Head<'m>> {
        let element = part.member?;
        Some(Head {
            element,
            class: element.class()?,
            part,
            place: owner.place,
            role: None,
            parts: Parts::of(element),
            ending: Ending::Nothing,
        })
    }

    /// Writes the keywords before that of the kind, and returns whether there is a cross feature.
    fn usage_prefix(&mut self, head: &mut Head<'m>) -> bool {
        let element = head.element;
        if let Some(has_cross_feature) = self.end_prefix(head) {
            return has_cross_feature;
        }
        self.direction(head);
        self.flag(element, Property::IsDerived, "derived");
        // A flow without ends is abstract without saying so.
        match head.class.is_a(Class::FlowUsage)
            && !element.is_true(Property::IsVariation)
            && head.parts.find(&super::connectors::is_end).is_none()
        {
            true => _ = self.says(element, Property::IsAbstract),
            false => self.abstraction(element),
        }
        self.flag(element, Property::IsConstant, "constant");
        let is_featured =
            head.place.body != Body::Package && head.part.via_class() != Class::VariantMembership;
        let is_composite_unless_said =
            is_composite_by_default(head.class, is_featured.then_some(head.place.owner))
                && element.supplied(Property::Direction).is_none()
                && head.part.via_class() != Class::ReturnParameterMembership;
        if is_composite_unless_said
            && !element.is_true(Property::IsComposite)
            && self.is_reference(element)
            && !head.class.is_a(Class::ControlNode)
        {
            self.word("ref");
        }
        self.flag(element, Property::IsIndividual, "individual");
        if let Some(portion) = self.value(element, Property::PortionKind) {
            self.says(element, Property::IsPortion);
            self.word(portion);
        }
        false
    }

    /// Whether a usage that is not said to be composite is a reference. Some tools never say it of any usage,
    /// and a label then does not call all of theirs references.
    fn is_reference(&self, usage: Node<'m>) -> bool {
        match usage.supplied(Property::IsReference) {
            Some(_) => usage.is_true(Property::IsReference),
            None => self.is_file() || usage.context().tells_composition(usage.number()),
        }
    }

    /// Whether a usage has no name, and first of all refers to another.
    pub(super) fn only_refers(&mut self, head: &Head<'m>) -> bool {
        let first = head
            .parts
            .find(&|part| is_specialization(part) || is_bounds(part));
        !has_name(head.element)
            && first.is_some_and(|part| part.via_class() == Class::ReferenceSubsetting)
    }

    /// Writes what a usage refers to, or else `keyword` and its own name.
    pub(super) fn referring_or_named(
        &mut self,
        head: &mut Head<'m>,
        keyword: &str,
        takes_metadata: bool,
    ) {
        let has_metadata = takes_metadata && self.prefix_metadata(head);
        if !has_metadata
            && self.only_refers(head)
            && let Some(part) = head.parts.take_via(Class::ReferenceSubsetting)
        {
            self.keyword("");
            self.targets("", &[part]);
            self.specializations(head);
            self.feature_value(&mut head.parts);
        } else {
            self.keyword(keyword);
            self.named_feature(head);
        }
    }

    /// Writes `by` and the feature that satisfies a requirement, if its subject is no more than that.
    fn satisfying_feature(&mut self, head: &mut Head<'m>) -> Option<()> {
        let subject = head
            .parts
            .0
            .first()
            .copied()
            .filter(|part| part.via_class() == Class::SubjectMembership)?;
        let parameter = subject.member.filter(|&parameter| !has_name(parameter))?;
        let [valuation] = Parts::of(parameter).0[..] else {
            return None;
        };
        let reference = valuation
            .member
            .filter(|it| it.class() == Some(Class::FeatureReferenceExpression))?;
        Parts::of(reference).find(&Part::is_reference)?;
        head.parts.0.remove(0);
        self.said_part(subject);
        self.said_part(valuation);
        self.word("by ");
        self.expression(Some(reference), Precedence::Primary);
        Some(())
    }

    /// Writes a feature's name, what it specializes, and its value.
    pub(super) fn named_feature(&mut self, head: &mut Head<'m>) {
        self.identification(head);
        self.specializations(head);
        self.feature_value(&mut head.parts);
    }

    /// Writes typings, subsettings and the like, with the multiplicity in its place among them.
    pub(super) fn specializations(&mut self, head: &mut Head<'m>) {
        let element = head.element;
        let bounds = head.parts.find(&is_bounds).and_then(|part| part.member);
        let parts = head.parts.take_all(&|part| {
            is_specialization(part) || (is_bounds(part) && part.member == bounds)
        });
        if !parts.iter().any(|&part| is_specialization(part))
            && element.owned_as() != Some(OwnedAs::RelatedElement)
        {
            // Tools that write no relationships give a feature only its `type`, or a narrower property.
            for (position, link) in known_links(element, Property::Type).iter().enumerate() {
                self.medium.note_said(element, Some(Property::Type));
                self.list_item(":", position);
                self.end_of(element, End::Target, Some(link), false);
            }
        }
        let mut previous = "";
        for part in parts {
            let Some(relationship) = part.via.filter(|_| !is_bounds(part)) else {
                self.bounds(part);
                self.ordering(element);
                previous = "";
                continue;
            };
            let form = FEATURE_SPECIALIZATIONS
                .iter()
                .find(|form| relationship.is_a(form.2));
            let symbol = form.map_or(":>", |form| form.0);
            let continues_list = symbol == previous && !matches!(symbol, "::>" | "=>");
            self.list_item(symbol, usize::from(continues_list));
            previous = symbol;
            if relationship.is_a(Class::ConjugatedPortTyping) && self.dialect == Dialect::SysML {
                self.text("~");
            }
            self.target(relationship);
        }
        if bounds.is_none() {
            // A partial file may have the range, and not say who owns it.
            let link = known_links(element, Property::Multiplicity).first();
            if let Some(range) = link.and_then(|link| element.context().resolve(link))
                && range.is_a(Class::MultiplicityRange)
                && range.container().is_none()
            {
                self.bounds(Part::of(range));
            }
            self.ordering(element);
        }
    }

    fn ordering(&mut self, feature: Node<'m>) {
        self.flag(feature, Property::IsOrdered, "ordered");
        if !feature.is_true(Property::IsUnique) {
            self.medium.note_said(feature, Some(Property::IsUnique));
            self.word("nonunique");
        }
    }

    /// Writes `[1..*]` for a part whose member is a range.
    pub(super) fn bounds(&mut self, part: Part<'m>) {
        self.said_part(part);
        if let Some(range) = part.member {
            self.bounds_of(range, &mut Parts::of(range));
        }
    }

    fn bounds_of(&mut self, range: Node<'m>, parts: &mut Parts<'m>) {
        let mut bounds = parts.take_all(&|part| part.member_class().is_a(Class::Expression));
        if bounds.is_empty() {
            let supplied = known_links(range, Property::Bound);
            bounds.extend(supplied.iter().map(|link| Part {
                via: None,
                member: range.context().resolve(link),
            }));
        }
        // Some tools have one bound, with the operator `..`.
        if let [only] = bounds[..]
            && let Some(ends) = only.member.and_then(|it| self.ends_of_range(it))
        {
            self.said_part(only);
            bounds = ends.map(|member| Part { via: None, member }).into();
        }
        self.word("[");
        for position in 0..bounds.len().clamp(1, 2) {
            self.text(if position > 0 { ".." } else { "" });
            let bound = bounds.get(position).copied();
            match bound.filter(|it| {
                !self.is_file() || it.member.is_some_and(super::expressions::is_simple)
            }) {
                Some(bound) => {
                    self.said_part(bound);
                    self.expression(bound.member, Precedence::Conditional);
                }
                None => self.missing(),
            }
        }
        self.text("]");
    }

    /// Writes `= value` and the like, if the feature has one.
    pub(super) fn feature_value(&mut self, parts: &mut Parts<'m>) {
        let Some(part) = parts.take(&Part::is_value) else {
            return;
        };
        let Some(valuation) = part.via else {
            self.keyword("default");
            self.space();
            return self.expression(part.member, Precedence::Conditional);
        };
        self.said(valuation);
        let is_default = self.flag(valuation, Property::IsDefault, "default");
        if !self.flag(valuation, Property::IsInitial, ":=") && !is_default {
            self.word("=");
        }
        self.space();
        let elsewhere = || {
            valuation
                .context()
                .resolve(super::parts::target_of(valuation)?)
        };
        self.expression(part.member.or_else(elsewhere), Precedence::Conditional);
    }

    fn kerml_declaration(&mut self, head: &mut Head<'m>) -> Option<()> {
        let element = head.element;
        if head.class.is_a(Class::Multiplicity) {
            self.keyword("multiplicity");
            self.identification(head);
            match head
                .parts
                .take_via(Class::Subsetting)
                .filter(|_| head.class == Class::Multiplicity)
            {
                Some(subsetting) => self.targets("subsets", &[subsetting]),
                None if head.class == Class::Multiplicity && !self.is_file() => {}
                None => self.bounds_of(element, &mut head.parts),
            }
            return Some(());
        }
        let &(keyword, class) = KERML_KINDS.iter().find(|kind| head.class.is_a(kind.1))?;
        self.write_as(head, class);
        self.direction(head);
        self.flag(element, Property::IsDerived, "derived");
        self.flag(element, Property::IsAbstract, "abstract");
        _ = self.flag(element, Property::IsComposite, "composite")
            || self.flag(element, Property::IsPortion, "portion");
        match self.flag(element, Property::IsConstant, "const") {
            true => _ = self.says(element, Property::IsVariable),
            false => _ = self.flag(element, Property::IsVariable, "var"),
        }
        self.end_prefix(head);
        self.prefix_metadata(head);
        let is_parameter =
            element.supplied(Property::Direction).is_some() && !element.is_true(Property::IsEnd);
        let has_declaration = has_name(element) || head.parts.find(&is_specialization).is_some();
        let is_unsaid = class == Class::Feature
            && is_parameter
            && has_declaration
            && !self.out.ends_with(|it: char| !it.is_ascii_lowercase());
        self.word(if is_unsaid { "" } else { keyword });
        self.flag(element, Property::IsNegated, "false");
        self.flag(element, Property::IsSufficient, "all");
        let before_declaration = self.out.len();
        self.identification(head);
        if class.is_a(Class::Feature) {
            self.specializations(head);
        } else {
            if let Some(bounds) = head.parts.take(&is_bounds) {
                self.bounds(bounds);
            }
            let generals = head.parts.take_all(&is_specialization);
            self.targets(":>", &generals);
        }
        self.kerml_clauses(head);
        match class.is_a(Class::Connector) {
            true => self.kerml_ends(head, self.out.len() > before_declaration),
            false if class.is_a(Class::Feature) => self.feature_value(&mut head.parts),
            false => {}
        }
        Some(())
    }

    fn kerml_clauses(&mut self, head: &mut Head<'m>) {
        if let Some(conjugation) = head.parts.take_via(Class::Conjugation) {
            self.targets("~", &[conjugation]);
        }
        let is_chaining = |part: Part| part.via_class() == Class::FeatureChaining;
        let word_of = |part: Part| {
            KERML_CLAUSES
                .iter()
                .find(|it| it.1 == part.via_class())
                .map(|it| it.0)
        };
        let clauses = head
            .parts
            .take_all(&|part| is_chaining(part) || word_of(part).is_some());
        for alike in clauses.chunk_by(|left, right| left.via_class() == right.via_class()) {
            match word_of(alike[0]) {
                Some(word @ "inverse of") => {
                    alike.chunks(1).for_each(|one| self.targets(word, one))
                }
                Some(word) => self.targets(word, alike),
                None => {
                    self.word("chains ");
                    self.chain(alike);
                }
            }
        }
    }
}

pub(super) fn is_specialization(part: Part) -> bool {
    part.via_class().is_a(Class::Specialization)
}

/// Whether its member is a multiplicity that is written as bounds alone.
pub(super) fn is_bounds(part: Part) -> bool {
    part.member_class() == Class::MultiplicityRange
        && part.member.is_some_and(|range| !has_name(range))
}

fn has_value(parts: &Parts) -> bool {
    parts.find(&Part::is_value).is_some()
}
