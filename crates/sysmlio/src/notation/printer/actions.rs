//! The nodes of actions, and the successions and transitions between actions and between states.

use super::connectors::{Connected, is_end, is_said_as_payload, reference_of};
use super::declarations::is_bounds;
use super::members::{Ending, Head};
use super::parts::{has_name, is_public, known_links, target_of};
use super::{Part, Parts, Printer, Purpose};
use crate::notation::words::CONTROL_NODES;
use crate::notation::{Body, Precedence};
use crate::semantics::{Node, names};
use crate::store::{Link, Stored};
use crate::{Class, Property};

/// The value of a parameter, or the parameter itself if that is an expression.
fn argument_of(parameter: Part<'_>) -> Option<Part<'_>> {
    if parameter.member_class().is_a(Class::Expression) {
        return Some(parameter);
    }
    Parts::of(parameter.member?).take_via(Class::FeatureValue)
}

/// Whether a parameter has no more than the value that a node's head says. The nameless features inside are
/// those that a reader adds.
fn is_plain_parameter(part: Part) -> bool {
    let is_plain = |parameter: Node| {
        !has_name(parameter)
            && Parts::of(parameter)
                .find(&super::declarations::is_specialization)
                .is_none()
    };
    part.is_parameter() && part.member.is_some_and(is_plain)
}

/// Whether a member can have `then` before it.
fn may_follow_then(part: Part) -> bool {
    let class = part.member_class();
    part.via_class() == Class::FeatureMembership
        && class.is_a(Class::OccurrenceUsage)
        && class != Class::TransitionUsage
}

/// Whether a link of `source` leads to an element that a name can stand for, or out of the model.
fn is_named(source: Node, link: Option<Link>) -> bool {
    let has_name = |target| !matches!(names::name_or_short_name(target), Ok(None));
    link.is_some_and(|link| source.context().resolve(link).is_none_or(has_name))
}

impl<'m> Printer<'_, 'm> {
    fn has_action_nodes(&self, head: &Head<'m>) -> bool {
        !self.is_file()
            || (head.place.body.has_action_nodes()
                && head.part.via_class() != Class::VariantMembership
                && head.part.via_class() != Class::ReturnParameterMembership)
    }

    /// Writes a transition, or a succession that leaves an end to its place. It gives whether the usage is
    /// one of those, or `None` if that cannot be said here.
    pub(super) fn succession_or_transition(&mut self, head: &mut Head<'m>) -> Option<bool> {
        if head.class == Class::TransitionUsage {
            return Some(self.transition(head));
        }
        let ends: Vec<_> = head
            .parts
            .0
            .iter()
            .copied()
            .filter(|&part| is_end(part))
            .collect();
        let (Class::SuccessionAsUsage, &[source, target]) = (head.class, &ends[..]) else {
            return Some(false);
        };
        // A tool may give the ends only as the connector's related features. A full export has those too, and
        // then has an implied reference in the end.
        let has_bare_source = source
            .member
            .is_some_and(|end| !end.contents().any(|it| it.is_a(Class::ReferenceSubsetting)));
        let has_related_features =
            || !known_links(head.element, Property::RelatedFeature).is_empty();
        if reference_of(source).is_some() || (has_bare_source && has_related_features()) {
            return Some(false);
        }
        head.parts.take_all(&is_end);
        self.said_part(source);
        self.said_part(target);
        let place = head.place;
        let names_target = reference_of(target).is_some();
        let next = place.next.and_then(|next| next.member);
        let is_short = !self.has_declaration(head)
            && match (self.is_file(), names_target) {
                (true, _) if head.part.via_class() != Class::FeatureMembership => false,
                (true, true) => {
                    place.may_continue && (place.body.has_action_nodes() || place.follows_entry)
                }
                (true, false) => {
                    head.parts.0.is_empty()
                        && is_public(head.part)
                        && place.next.is_some_and(may_follow_then)
                }
                // A label has the neighbours, if they have names.
                (false, _) => {
                    place.follows_entry
                        || !is_named(head.element, place.previous)
                        || !(names_target || is_named(head.element, next.map(Node::as_link)))
                }
            };
        let source_bounds = source
            .member
            .and_then(|end| Parts::of(end).take(&is_bounds));
        if is_short && names_target {
            source_bounds
                .into_iter()
                .for_each(|bounds| self.bounds(bounds));
            self.keyword("then");
            self.connected(Connected::Part(target));
            head.place.previous = None;
        } else if is_short {
            self.keyword("then");
            source_bounds
                .into_iter()
                .for_each(|bounds| self.bounds(bounds));
            head.ending = Ending::NextMember;
        } else {
            if self.has_declaration(head) {
                self.keyword("succession");
                self.identification(head);
                self.specializations(head);
            }
            let next = Connected::Feature(head.element, next.map(Node::as_link));
            let target = if names_target {
                Connected::Part(target)
            } else {
                next
            };
            self.ends(
                "first",
                "then",
                &[Connected::Feature(head.element, place.previous), target],
            );
        }
        Some(true)
    }

    /// Returns `false` if the body cannot have this transition.
    fn transition(&mut self, head: &mut Head<'m>) -> bool {
        let place = head.place;
        let has = |kind| head.parts.find(&|part| part.kind() == kind).is_some();
        let (has_trigger, has_guard, has_effect) = (has("trigger"), has("guard"), has("effect"));
        let source = head
            .parts
            .find(&Part::is_reference)
            .and_then(|part| part.via);
        let has_declaration = self.has_declaration(head);
        let is_after_source = source.is_none_or(|source| target_of(source) == place.previous);
        let is_only_guarded = !has_trigger && !has_effect;
        let is_in_action = place.body.has_action_nodes() && is_only_guarded;
        let may_be_short = if place.body == Body::State {
            !place.follows_entry || (is_only_guarded && has_guard)
        } else {
            is_in_action
        };
        let is_short = !has_declaration
            && match self.is_file() {
                true => may_be_short && place.may_continue && is_after_source,
                // A label has the source if that has a name, but `else` says more.
                false => {
                    (is_in_action && !has_guard)
                        || (place.follows_entry
                            && is_after_source
                            && !is_named(head.element, place.previous))
                }
            };
        let is_allowed = is_short || place.body == Body::State || (is_in_action && has_guard);
        if self.is_file()
            && (!is_allowed
                || head.part.via_class().is_a(Class::ParameterMembership)
                || head.part.via_class() == Class::VariantMembership)
        {
            return false;
        }

        let succession = head
            .parts
            .take(&|part| part.member_class().is_a(Class::Succession));
        let ends = succession
            .and_then(|part| Some(Parts::of(part.member?).take_all(&is_end)))
            .unwrap_or_default();
        let named_end = |position: usize| {
            ends.get(position)
                .copied()
                .filter(|&end| reference_of(end).is_some())
        };
        if let Some(part) = head.parts.take(&Part::is_reference) {
            self.said_part(part);
        }
        if is_short {
            head.place.previous = None;
            self.keyword(if has_effect && !has_trigger && !has_guard {
                "transition"
            } else {
                ""
            });
        } else {
            let is_guarded_succession = is_in_action && has_guard;
            self.keyword(match (is_guarded_succession, has_declaration) {
                (true, true) => "succession",
                (true, false) => "first",
                _ => "transition",
            });
            self.identification(head);
            self.specializations(head);
            self.word(if is_guarded_succession && !has_declaration {
                ""
            } else {
                "first"
            });
            self.space();
            match (
                source,
                named_end(0)
                    .and_then(reference_of)
                    .and_then(|part| part.via),
            ) {
                (Some(source), _) | (None, Some(source)) => self.target(source),
                _ => {
                    let supplied = head.element.supplied_link(Property::Source);
                    self.connected(Connected::Feature(
                        head.element,
                        supplied.or(place.previous),
                    ));
                }
            }
        }

        // A reader adds a parameter, another for a trigger, and a feature for the succession.
        for _ in 0..1 + usize::from(has_trigger) {
            if let Some(parameter) = head.parts.take(&Part::is_parameter) {
                self.said_part(parameter);
                parameter
                    .member
                    .and_then(|it| self.value(it, Property::DeclaredName));
            }
        }
        let is_link = |part: Part| {
            part.member_class() == Class::ReferenceUsage
                && part
                    .member
                    .is_some_and(|it| !has_name(it) && Parts::of(it).0.is_empty())
        };
        for part in head
            .parts
            .take(&is_link)
            .into_iter()
            .chain(succession)
            .chain(ends.first().copied())
        {
            self.said_part(part);
        }
        self.transition_features(head);
        self.word(if is_short && is_in_action && !has_guard {
            "else"
        } else {
            "then"
        });
        self.connected(match named_end(1) {
            Some(target) => Connected::Part(target),
            None => {
                let of_succession = succession.and_then(|it| {
                    known_links(it.member?, Property::RelatedFeature)
                        .iter()
                        .nth(1)
                });
                Connected::Feature(
                    head.element,
                    of_succession.or(head.element.supplied_link(Property::Target)),
                )
            }
        });
        if is_in_action && !head.parts.0.is_empty() {
            head.ending = Ending::Body(Body::Type);
        }
        true
    }

    fn transition_features(&mut self, head: &mut Head<'m>) {
        if let Some(part) = head.parts.take(&|part| part.kind() == "trigger")
            && let Some(mut trigger) = self.inner_head(head, part)
        {
            self.said_part(part);
            self.word("accept");
            let start = self.out.len();
            self.accepted(&mut trigger);
            self.clauses[0] = start..self.out.len();
        }
        if let Some(guard) = head.parts.take(&|part| part.kind() == "guard") {
            self.said_part(guard);
            self.word("if ");
            let start = self.out.len();
            self.expression(guard.member, Precedence::NullCoalescing);
            self.clauses[1] = start..self.out.len();
        }
        if let Some(part) = head.parts.take(&|part| part.kind() == "effect")
            && let Some(mut effect) = self.inner_head(head, part)
        {
            self.said_part(part);
            self.word("do");
            let start = self.out.len();
            self.subaction(&mut effect);
            if !effect.parts.0.is_empty() && self.purpose != Purpose::Outline {
                self.braces(effect.class, Body::Action, &mut effect.parts);
            }
            self.clauses[2] = start..self.out.len();
        }
    }

    /// Writes the action after `entry`, `do` or `exit`.
    pub(super) fn subaction(&mut self, head: &mut Head<'m>) {
        if matches!(
            head.class,
            Class::SendActionUsage | Class::AcceptActionUsage | Class::AssignmentActionUsage
        ) {
            return self.node(head);
        }
        if head.class == Class::ActionUsage
            && head.parts.0.is_empty()
            && !self.has_declaration(head)
        {
            return self.keyword("");
        }
        self.write_as(head, Class::PerformActionUsage);
        self.referring_or_named(head, "action", false);
    }

    /// Writes a control node, or an action that says what it does, if the usage is one and may stand here.
    pub(super) fn action_node(&mut self, head: &mut Head<'m>) -> bool {
        let is_node = head.class.is_a(Class::ControlNode)
            || head.class.is_a(Class::LoopActionUsage)
            || matches!(
                head.class,
                Class::SendActionUsage
                    | Class::AcceptActionUsage
                    | Class::AssignmentActionUsage
                    | Class::TerminateActionUsage
                    | Class::IfActionUsage
            );
        if !is_node || !self.has_action_nodes(head) {
            return false;
        }
        match CONTROL_NODES.iter().find(|node| node.1 == head.class) {
            Some(&(keyword, _)) => {
                self.keyword(keyword);
                self.identification(head);
                self.specializations(head);
            }
            None => self.node(head),
        }
        true
    }

    fn node(&mut self, head: &mut Head<'m>) {
        if self.has_declaration(head) {
            self.keyword("action");
            self.identification(head);
            self.specializations(head);
        }
        match head.class {
            Class::AcceptActionUsage => {
                self.keyword("accept");
                self.accepted(head);
            }
            Class::AssignmentActionUsage => self.assignment(head),
            Class::SendActionUsage => {
                self.keyword("send");
                ["", "via", "to"]
                    .into_iter()
                    .for_each(|word| _ = self.next_argument(head, word));
            }
            Class::TerminateActionUsage => {
                self.keyword("terminate");
                self.next_argument(head, "");
            }
            _ => self.structured(head),
        }
    }

    /// Takes the next parameter if it has no more than a value, and writes that after `word`. Returns
    /// whether there was a value.
    fn next_argument(&mut self, head: &mut Head<'m>, word: &str) -> bool {
        let next = head.parts.find(&Part::is_parameter);
        let Some(parameter) = next.filter(|&it| is_plain_parameter(it)) else {
            return false;
        };
        head.parts.take(&Part::is_parameter);
        self.said_part(parameter);
        let Some(argument) = argument_of(parameter) else {
            return false;
        };
        self.said_part(argument);
        self.word(word);
        self.space();
        self.expression(argument.member, Precedence::NullCoalescing);
        true
    }

    /// The same where the grammar needs a value.
    fn needed_argument(&mut self, head: &mut Head<'m>, word: &str) {
        if !self.next_argument(head, word) {
            self.word(word);
            self.space();
            self.missing();
        }
    }

    /// Writes what follows `accept`.
    fn accepted(&mut self, head: &mut Head<'m>) {
        let parameter = head.parts.take(&Part::is_parameter);
        let Some(mut payload) = parameter
            .and_then(|part| self.inner_head(head, part))
            .filter(is_said_as_payload)
        else {
            self.space();
            return self.missing();
        };
        self.payload(&mut payload);
        let is_trigger = |part: Part| part.member_class() == Class::TriggerInvocationExpression;
        match payload.parts.take(&is_trigger) {
            Some(valuation) => {
                self.said_part(valuation);
                self.trigger(valuation.member);
            }
            None => self.feature_value(&mut payload.parts),
        }
        self.next_argument(head, "via");
    }

    fn assignment(&mut self, head: &mut Head<'m>) {
        self.keyword("assign");
        self.space();
        if let Some(target) = head.parts.take(&Part::is_parameter) {
            self.said_part(target);
            let mut inner = Some(target);
            while let Some(part) = inner {
                self.said_part(part);
                inner = part
                    .member
                    .and_then(|it| Parts::of(it).take_via(Class::FeatureMembership));
            }
            if let Some(occurrence) = argument_of(target) {
                self.said_part(occurrence);
                self.operand_before_dot(occurrence.member);
                self.text(".");
            }
        }
        match head
            .parts
            .take(&Part::is_reference)
            .and_then(|part| part.via)
        {
            Some(referent) => self.target(referent),
            None => self.missing(),
        }
        self.needed_argument(head, ":=");
    }

    /// Writes a branch or a loop, whose parameters are its bodies.
    fn structured(&mut self, head: &mut Head<'m>) {
        head.ending = Ending::Nothing;
        match head.class {
            Class::IfActionUsage => {
                self.keyword("if");
                self.needed_argument(head, "");
            }
            Class::ForLoopActionUsage => {
                self.keyword("for");
                let variable = head
                    .parts
                    .take(&|part| part.via_class() == Class::FeatureMembership);
                if let Some(mut variable) = variable.and_then(|part| self.inner_head(head, part)) {
                    self.said_part(variable.part);
                    variable
                        .part
                        .via
                        .and_then(|via| self.value(via, Property::Visibility));
                    self.identification(&variable);
                    self.specializations(&mut variable);
                }
                self.needed_argument(head, "in");
            }
            _ => {
                let has_condition = head
                    .parts
                    .find(&Part::is_parameter)
                    .is_some_and(|it| is_plain_parameter(it) && argument_of(it).is_some());
                self.keyword(if has_condition { "while" } else { "loop" });
                self.next_argument(head, "");
            }
        }
        // The outline shows the clauses below the label.
        let is_clause =
            |part: Part| part.is_parameter() && part.member_class().is_a(Class::ActionUsage);
        let mut clauses = head.parts.take_all(&is_clause);
        if self.is_file() {
            self.clause(head, clauses.first().copied());
            if let (Class::IfActionUsage, Some(&other)) = (head.class, clauses.get(1)) {
                self.word("else");
                self.clause(head, Some(other));
            }
        }
        if head.class == Class::WhileLoopActionUsage
            && self.next_argument(head, "until")
            && self.is_file()
        {
            self.text(";");
        }
        head.parts.0.append(&mut clauses);
    }

    // It is not inlined, so that a browser can fetch it with the library's outline.
    #[inline(never)]
    fn clause(&mut self, owner: &Head<'m>, part: Option<Part<'m>>) {
        let Some(mut clause) = part.and_then(|part| self.inner_head(owner, part)) else {
            return self.word("{ }");
        };
        self.said_part(clause.part);
        if clause.class == Class::IfActionUsage && self.out.ends_with("else") {
            return self.nested(&mut |printer| printer.node(&mut clause));
        }
        if self.has_declaration(&clause) {
            self.word("action");
            self.identification(&clause);
            self.specializations(&mut clause);
        }
        self.write_as(&mut clause, Class::ActionUsage);
        self.braces(clause.class, Body::Action, &mut clause.parts);
    }
}
