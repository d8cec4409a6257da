//! The definitions and usages of SysML, and the keywords that give a usage a role in its owner.

use super::super::lexer::Kind;
use super::members::Place;
use super::{Parse, Parser};
use crate::notation::words::{CONTROL_NODES, REFERRING_USAGES, ROLES, Role, SYSML_KINDS};
use crate::notation::{Body, is_composite_by_default};
use crate::semantics::parsed::Position;
use crate::{Class, Property};

impl Parser<'_> {
    pub fn sysml_member(&mut self, place: Place) -> Parse {
        if self.is_at_shared_element() {
            let membership = self.membership(place, Class::OwningMembership);
            return self.shared_element(membership);
        }
        if place.body == Body::Enumeration {
            return self.enumerated_value(place);
        }
        if let Some(parsed) = self.succession_or_transition(place) {
            return parsed;
        }
        let word = self.word();
        let role = ROLES.iter().find(|role| role.word == word);
        let class = match (role, word) {
            (Some(role), _) => role.membership,
            (_, "return") => Class::ReturnParameterMembership,
            (_, "variant") => Class::VariantMembership,
            _ if place.body == Body::Package => Class::OwningMembership,
            _ => Class::FeatureMembership,
        };
        if !place.body.allows(class) {
            return Err(self.misplaced(place));
        }
        if !matches!(class, Class::OwningMembership | Class::FeatureMembership) {
            self.advance();
        }
        let membership = self.membership(place, class);
        let element = self.parsed.add_to(membership, Class::ReferenceUsage);
        match role {
            Some(role) => self.usage_in_role(membership, element, role),
            None if word == "variant" && self.is_at_name() => {
                self.relate_to_chain(element, Class::ReferenceSubsetting)?;
                self.specializations(element)?;
                self.body(element)
            }
            None => self.definition_or_usage(place, membership, element),
        }
    }

    /// Notes that the next keyword may not stand in this body.
    pub fn misplaced(&mut self, place: Place) -> super::Failed {
        let (word, owner) = (self.word(), self.parsed.class(place.owner));
        let mut message = format!("`{word}` may not stand in the body of this {owner}");
        if owner == Class::Namespace {
            message = format!("`{word}` may not stand at the top of a file");
        }
        self.fail(message)
    }

    fn enumerated_value(&mut self, place: Place) -> Parse {
        let membership = self.membership(place, Class::VariantMembership);
        let value = self.parsed.add_to(membership, Class::EnumerationUsage);
        self.prefix_metadata(value)?;
        self.eat("enum");
        self.declaration(value)?;
        self.value(value)?;
        self.body(value)
    }

    fn usage_in_role(&mut self, membership: Position, usage: Position, role: &Role) -> Parse {
        if !role.kind.is_empty() {
            self.parsed
                .set_literal(membership, Property::Kind, role.kind);
        }
        self.parsed.set_class(usage, role.member);
        if role.membership == Class::StateSubactionMembership {
            self.subaction(usage)?;
        } else {
            let has_metadata = self.prefix_metadata(usage)?;
            if self.eat_words(role.keyword) || role.keyword.is_empty() || has_metadata {
                self.declaration(usage)?;
            } else {
                self.referred(usage, role.keyword)?;
            }
            self.value(usage)?;
        }
        self.complete_usage(usage, false);
        self.body(usage)
    }

    /// Parses what a usage refers to in place of a name of its own, for which it would need `keyword`.
    pub fn referred(&mut self, usage: Position, keyword: &str) -> Parse {
        if !self.is_at_name() {
            return Err(self.expected(&format!("a name or `{keyword}`")));
        }
        self.relate_to_chain(usage, Class::ReferenceSubsetting)?;
        self.specializations(usage)
    }

    /// Parses the keywords such as `in` and `abstract`, and returns whether `ref` was among them.
    fn usage_prefix(&mut self, element: Position) -> bool {
        self.direction(element);
        self.eat_flag("derived", element, Property::IsDerived);
        if self.eat("abstract") || self.eat_flag("variation", element, Property::IsVariation) {
            self.parsed.set_flag(element, Property::IsAbstract);
        }
        self.eat_flag("constant", element, Property::IsConstant);
        self.eat("ref")
    }

    fn definition_or_usage(
        &mut self,
        place: Place,
        membership: Position,
        element: Position,
    ) -> Parse {
        let start = self.at;
        let is_end = self.eat_flag("end", element, Property::IsEnd);
        if is_end && self.is_at_cross_feature(begins_usage) {
            let cross_feature =
                self.parsed
                    .add_member(element, Class::OwningMembership, Class::ReferenceUsage);
            self.usage_prefix(cross_feature);
            self.declaration(cross_feature)?;
        }
        let is_reference = self.usage_prefix(element);
        let mut is_occurrence = self.eat_flag("individual", element, Property::IsIndividual);
        if let portion @ ("snapshot" | "timeslice") = self.word() {
            self.advance();
            self.parsed
                .set_literal(element, Property::PortionKind, portion);
            self.parsed.set_flag(element, Property::IsPortion);
            is_occurrence = true;
        }
        let after_metadata = self.after_prefix_metadata(self.at);
        let is_def = |offset| self.word_at(after_metadata + offset) == "def";
        let is_definition =
            is_def(0) || is_def(1) || (is_def(2) && self.word_at(after_metadata) == "use");
        if is_definition {
            return self.definition(membership, element, start);
        }

        let has_metadata = self.prefix_metadata(element)?;
        if !self.usage_with_keyword(place, element)? {
            self.parsed.set_class(
                element,
                match () {
                    _ if is_occurrence => Class::OccurrenceUsage,
                    _ if has_metadata => Class::Usage,
                    _ if is_end && !is_reference && place.body == Body::Interface => {
                        Class::PortUsage
                    }
                    _ => Class::ReferenceUsage,
                },
            );
            self.declaration(element)?;
            if self.at == start && self.parsed.class(membership) != Class::ReturnParameterMembership
            {
                return Err(self.expected("a declaration"));
            }
            self.value(element)?;
        }
        self.complete_usage(element, is_reference);
        self.usage_body(element)
    }

    fn usage_body(&mut self, usage: Position) -> Parse {
        match self.parsed.class(usage) {
            // These have had their bodies as parameters.
            Class::IfActionUsage | Class::WhileLoopActionUsage | Class::ForLoopActionUsage => {
                Ok(())
            }
            Class::TransitionUsage => self.transition_body(usage),
            class => {
                if class.is_a(Class::StateUsage) {
                    self.eat_flag("parallel", usage, Property::IsParallel);
                }
                self.body(usage)?;
                if class.is_a(Class::FlowUsage) && !self.has_two_ends(usage) {
                    self.parsed.set_flag(usage, Property::IsAbstract);
                }
                Ok(())
            }
        }
    }

    /// A flow that does not say what it connects is abstract.
    fn has_two_ends(&self, flow: Position) -> bool {
        let members = self
            .parsed
            .contents(flow)
            .filter_map(|it| self.parsed.first_content(it));
        members
            .filter(|&member| self.parsed.has_flag(member, Property::IsEnd))
            .count()
            >= 2
    }

    fn definition(&mut self, membership: Position, definition: Position, start: usize) -> Parse {
        let allowed = |word| matches!(word, "abstract" | "variation" | "individual");
        if let Some(wrong) = (start..self.at).find(|&position| !allowed(self.word_at(position))) {
            self.at = wrong;
            return Err(self.fail(format!(
                "`{}` is for usages, and not for a definition",
                self.source()
            )));
        }
        match self.parsed.class(membership) {
            Class::OwningMembership | Class::FeatureMembership => {
                self.parsed.set_class(membership, Class::OwningMembership);
            }
            _ => return Err(self.fail("expected a usage, found a definition".into())),
        }
        let is_individual = self.parsed.has_flag(definition, Property::IsIndividual);
        if is_individual {
            self.parsed
                .add_member(definition, Class::OwningMembership, Class::Multiplicity);
        }
        let has_metadata = self.prefix_metadata(definition)?;
        let class = match SYSML_KINDS.iter().find(|kind| self.eat_words(kind.0)) {
            Some(kind) => kind.1,
            None if self.word() == "def" && is_individual => Class::OccurrenceDefinition,
            None if self.word() == "def" && has_metadata => Class::Definition,
            None => {
                let keywords = SYSML_KINDS.iter().map(|kind| kind.0);
                let suggestion = crate::base::spelling::did_you_mean(self.source(), keywords);
                let found = self.source();
                return Err(self.fail(format!(
                    "expected a keyword such as `part` before `def`, found `{found}`{suggestion}"
                )));
            }
        };
        self.expect("def")?;
        self.parsed.set_class(definition, class);
        self.identification(definition)?;
        if class == Class::EnumerationDefinition {
            self.parsed.set_flag(definition, Property::IsAbstract);
        }
        if self.eat(":>") || self.eat("specializes") {
            self.comma_separated(|parser| {
                parser.relate_to_name(definition, Class::Subclassification)
            })?;
        }
        if class == Class::StateDefinition {
            self.eat_flag("parallel", definition, Property::IsParallel);
        }
        self.body(definition)?;
        if class == Class::PortDefinition {
            let conjugate = self.parsed.add_member(
                definition,
                Class::OwningMembership,
                Class::ConjugatedPortDefinition,
            );
            self.parsed.add_to(conjugate, Class::PortConjugation);
        }
        Ok(())
    }

    /// Gives a usage the values that it has without saying so.
    pub fn complete_usage(&mut self, usage: Position, is_reference: bool) {
        self.direct_as_parameter(usage);
        let has = |property| self.parsed.has_flag(usage, property);
        let class = self.parsed.class(usage);
        let may_be_composite = !is_reference && !has(Property::Direction) && !has(Property::IsEnd);
        if may_be_composite && is_composite_by_default(class, self.featuring_class(usage)) {
            self.parsed.set_flag(usage, Property::IsComposite);
        }
    }

    /// The metaclass of the type that has a usage as its feature.
    fn featuring_class(&self, usage: Position) -> Option<Class> {
        let membership = self.parsed.container(usage)?;
        let is_feature = self.parsed.class(membership).is_a(Class::FeatureMembership);
        Some(
            self.parsed
                .class(self.parsed.container(membership).filter(|_| is_feature)?),
        )
    }

    /// Parses a usage from its keyword up to its body. Returns `false` if no keyword comes next.
    fn usage_with_keyword(&mut self, place: Place, usage: Position) -> Parse<bool> {
        if self.kind() != Kind::Word {
            return Ok(false);
        }
        if self.connector_usage(place, usage)? || self.referring_usage(usage)? {
            return Ok(true);
        }
        let word = self.word();
        if let Some(&(_, class)) = CONTROL_NODES.iter().find(|node| node.0 == word) {
            if !place.body.has_action_nodes() {
                return Err(self.misplaced(place));
            }
            self.advance();
            self.parsed.set_class(usage, class);
            self.declaration(usage)?;
            return Ok(true);
        }
        let kind = SYSML_KINDS
            .iter()
            .find(|kind| kind.0 != "metadata" && self.eat_words(kind.0));
        if let Some(&(_, _, class)) = kind {
            self.parsed.set_class(usage, class);
            self.declaration(usage)?;
            self.value(usage)?;
        }
        let may_be_node = kind.is_none_or(|kind| kind.2 == Class::ActionUsage);
        if may_be_node && self.is_at_action_node() {
            if place.body.has_action_nodes() {
                self.action_node(usage)?;
                return Ok(true);
            } else if kind.is_none() {
                return Err(self.misplaced(place));
            }
        }
        Ok(kind.is_some())
    }

    /// Parses `perform`, `satisfy` and the like.
    fn referring_usage(&mut self, usage: Position) -> Parse<bool> {
        let mut word = self.word();
        if matches!(word, "assert" | "not") {
            let is_asserted = self.eat("assert");
            self.eat_flag("not", usage, Property::IsNegated);
            if self.eat("satisfy") {
                word = "satisfy";
            } else if !is_asserted {
                return Err(self.expected("`satisfy`"));
            }
        } else if REFERRING_USAGES.iter().any(|it| it.0 == word) {
            self.advance();
        }
        let Some(&(_, keyword, class)) = REFERRING_USAGES.iter().find(|it| it.0 == word) else {
            return Ok(false);
        };
        self.parsed.set_class(usage, class);
        match self.eat_words(keyword) {
            true => self.declaration(usage)?,
            false => self.referred(usage, keyword)?,
        }
        self.value(usage)?;
        if class == Class::SatisfyRequirementUsage && self.eat("by") {
            let subject = self.parameter(usage, Class::SubjectMembership, Class::ReferenceUsage);
            let valuation = self.parsed.add_to(subject, Class::FeatureValue);
            let target = self.name_or_chain()?;
            let reference = self.feature_reference(target);
            self.parsed.append(valuation, reference);
        }
        Ok(true)
    }

    /// Parses a connection, a flow, a succession and the like.
    fn connector_usage(&mut self, place: Place, usage: Position) -> Parse<bool> {
        let word = self.word();
        let (class, keyword, opening) = match word {
            "connection" | "connect" => (Class::ConnectionUsage, "connection", "connect"),
            "interface" => (Class::InterfaceUsage, "interface", "connect"),
            "allocation" | "allocate" => (Class::AllocationUsage, "allocation", "allocate"),
            "binding" | "bind" => (Class::BindingConnectorAsUsage, "binding", "bind"),
            "succession" if self.eat_words("succession flow") => {
                (Class::SuccessionFlowUsage, "", "")
            }
            "succession" | "first" => (Class::SuccessionAsUsage, "succession", "first"),
            "flow" | "message" => (Class::FlowUsage, word, ""),
            _ => return Ok(false),
        };
        self.parsed.set_class(usage, class);
        let has_keyword = self.eat_words(keyword);
        if class.is_a(Class::FlowUsage) {
            self.flow(usage, word == "message", Self::declaration)?;
            return Ok(true);
        }
        let has_only_ends =
            class == Class::InterfaceUsage && (self.word() == "(" || self.is_at_end_before("to"));
        if has_keyword && !has_only_ends {
            self.declaration(usage)?;
            self.value(usage)?;
        }
        match class {
            Class::BindingConnectorAsUsage => {
                self.expect(opening)?;
                self.two_ends(usage, "=")?;
            }
            Class::SuccessionAsUsage => {
                self.expect(opening)?;
                match place.body.has_action_nodes() && self.is_at_end_before("if") {
                    true => self.transition_from_source(usage)?,
                    false => self.two_ends(usage, "then")?,
                }
            }
            _ if has_only_ends || self.eat(opening) => self.connected_ends(usage)?,
            _ => {}
        }
        Ok(true)
    }
}

/// Whether a usage may begin with this keyword, after its prefixes.
fn begins_usage(word: &str) -> bool {
    matches!(
        word,
        "ref" | "use" | "connect" | "message" | "individual" | "snapshot" | "timeslice"
    ) || SYSML_KINDS.iter().any(|kind| kind.0 == word)
        || REFERRING_USAGES.iter().any(|it| it.0 == word)
}
