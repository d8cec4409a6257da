//! The nodes of actions, and the successions and transitions between actions and between states.

use super::members::Place;
use super::{Parse, Parser};
use crate::notation::{Body, Precedence};
use crate::semantics::parsed::{Aim, End, Position};
use crate::{Class, Property};

impl Parser<'_> {
    /// Parses a member that begins with `then`, `transition` or the like, if one comes next. Most of these
    /// leave their source to the member before them.
    pub fn succession_or_transition(&mut self, place: Place) -> Option<Parse> {
        let is_in_action = place.body.has_action_nodes();
        let is_in_state = place.body == Body::State;
        Some(match self.word() {
            "then" => self.then(place),
            "[" if self.word_at(self.after_bounds(self.at)) == "then" => self.then(place),
            "first" if is_in_action && self.is_at_initial_node() => self.initial_node(place),
            "if" if is_in_action => self.guard_or_branch(place),
            "else" if is_in_action => self.transition(place),
            "transition" | "accept" | "if" if is_in_state => self.transition(place),
            "transition" | "else" => Err(self.misplaced(place)),
            _ => return None,
        })
    }

    fn is_at_initial_node(&self) -> bool {
        let after = self.after_name(self.at + 1);
        after.is_some_and(|after| matches!(self.word_at(after), ";" | "{"))
    }

    /// Parses `first start;`.
    fn initial_node(&mut self, place: Place) -> Parse {
        self.advance();
        let membership = self.membership(place, Class::Membership);
        let name = self.qualified_name()?;
        self.parsed.aim(membership, End::Target, Aim::Name(name));
        self.relationship_body(membership)
    }

    fn feature_member(&mut self, place: Place, class: Class) -> Position {
        let membership = self.membership(place, Class::FeatureMembership);
        self.parsed.add_to(membership, class)
    }

    /// Parses `then a;`, or `then` and the member that it leads to.
    fn then(&mut self, mut place: Place) -> Parse {
        let names_target =
            self.word() == "[" || self.after_name(self.after_bounds(self.at + 1)).is_some();
        let is_in_state = place.body == Body::State;
        if place.body == Body::Package
            || (names_target && !is_in_state && !place.body.has_action_nodes())
        {
            return Err(self.misplaced(place));
        }
        if names_target && is_in_state && !place.follows_entry {
            return self.transition(place);
        }
        let succession = self.feature_member(place, Class::SuccessionAsUsage);
        let source = self.empty_end(succession);
        if names_target {
            self.multiplicity(source)?;
            self.expect("then")?;
            self.connector_end(succession)?;
            return self.body(succession);
        }
        self.advance();
        self.multiplicity(source)?;
        self.empty_end(succession);
        place.visibility = self.visibility();
        if matches!(self.word(), "then" | "}" | "first" | "transition") {
            return Err(self.expected("a name, or the declaration of what comes next"));
        }
        self.nested(|parser| parser.sysml_member(place))
    }

    /// In an action, `if` may begin a guard, a branch, or a result. What follows the condition tells.
    fn guard_or_branch(&mut self, place: Place) -> Parse {
        self.advance();
        let condition = self.expression_above(Precedence::NullCoalescing)?;
        match self.word() {
            "?" if place.body.allows(Class::ResultExpressionMembership) => {
                let result = self.conditional(condition)?;
                self.result_expression(place, result)
            }
            "then" => {
                let transition = self.feature_member(place, Class::TransitionUsage);
                self.empty_parameter(transition);
                let guard = self.transition_feature(transition, "guard");
                self.parsed.append(guard, condition);
                self.expect("then")?;
                self.transition_target(transition)?;
                self.complete_usage(transition, false);
                self.transition_body(transition)
            }
            _ => {
                let branch = self.feature_member(place, Class::IfActionUsage);
                self.complete_usage(branch, false);
                self.branches(branch, condition)
            }
        }
    }

    fn transition(&mut self, place: Place) -> Parse {
        let transition = self.feature_member(place, Class::TransitionUsage);
        self.complete_usage(transition, false);
        if self.eat("else") {
            self.empty_parameter(transition);
            self.transition_target(transition)?;
            return self.transition_body(transition);
        }
        let begins_rest = |word| matches!(word, "accept" | "if" | "do" | "then");
        if self.eat("transition") && !begins_rest(self.word()) {
            if !self
                .after_chain(self.at)
                .is_some_and(|after| begins_rest(self.word_at(after)))
            {
                self.declaration(transition)?;
                self.expect("first")?;
            }
            self.relate_to_chain(transition, Class::Membership)?;
        }
        self.transition_rest(transition)?;
        self.transition_body(transition)
    }

    /// Parses `a if guard then b`, which makes a succession a transition.
    pub fn transition_from_source(&mut self, transition: Position) -> Parse {
        self.parsed.set_class(transition, Class::TransitionUsage);
        self.relate_to_chain(transition, Class::Membership)?;
        self.transition_rest(transition)
    }

    /// Parses a transition from after its source up to its body.
    fn transition_rest(&mut self, transition: Position) -> Parse {
        self.empty_parameter(transition);
        if self.eat("accept") {
            // This parameter lets the guard and the effect use the payload by its name.
            let payload_parameter = self.empty_parameter(transition);
            let membership = self.transition_feature(transition, "trigger");
            let trigger = self.parsed.add_to(membership, Class::AcceptActionUsage);
            self.complete_usage(trigger, false);
            let payload = self.accepted(trigger)?;
            if let Some(name) = self.parsed.string(payload, Property::DeclaredName) {
                let name = name.to_owned();
                self.parsed
                    .set_string(payload_parameter, Property::DeclaredName, &name);
            }
        }
        if self.eat("if") {
            let guard = self.transition_feature(transition, "guard");
            self.expression_into(guard)?;
        }
        if self.eat("do") {
            let membership = self.transition_feature(transition, "effect");
            let effect = self.parsed.add_to(membership, Class::PerformActionUsage);
            self.subaction(effect)?;
            self.complete_usage(effect, false);
            if self.word() == "{" {
                self.body(effect)?;
            }
        }
        self.expect("then")?;
        self.transition_target(transition)
    }

    fn transition_feature(&mut self, transition: Position, kind: &str) -> Position {
        let membership = self
            .parsed
            .add_to(transition, Class::TransitionFeatureMembership);
        self.parsed.set_literal(membership, Property::Kind, kind);
        membership
    }

    fn transition_target(&mut self, transition: Position) -> Parse {
        let succession = self.parsed.add_member(
            transition,
            Class::OwningMembership,
            Class::SuccessionAsUsage,
        );
        self.empty_end(succession);
        self.connector_end(succession)
    }

    pub fn transition_body(&mut self, transition: Position) -> Parse {
        self.body(transition)?;
        // The Pilot adds a feature for the succession only if the body has none at all.
        let has_feature = |membership| self.parsed.class(membership) == Class::FeatureMembership;
        if !self.parsed.contents(transition).any(has_feature) {
            self.parsed
                .add_member(transition, Class::FeatureMembership, Class::ReferenceUsage);
        }
        Ok(())
    }

    /// Parses the action after `entry`, `do` or `exit`, up to its body.
    pub fn subaction(&mut self, action: Position) -> Parse {
        let is_node = |word| matches!(word, "send" | "accept" | "assign");
        if matches!(self.word(), ";" | "then") {
            self.parsed.set_class(action, Class::ActionUsage);
            return Ok(());
        }
        if self.eat("action") {
            self.declaration(action)?;
        } else if !is_node(self.word()) {
            self.referred(action, "action")?;
            return self.value(action);
        }
        match is_node(self.word()) {
            true => self.action_node(action),
            false => self.value(action),
        }
    }

    pub fn is_at_action_node(&self) -> bool {
        matches!(
            self.word(),
            "send" | "accept" | "assign" | "terminate" | "if" | "while" | "loop" | "for"
        )
    }

    /// Parses an action from the keyword that says what it does, up to its body.
    pub fn action_node(&mut self, action: Position) -> Parse {
        let word = self.advance();
        let class = match word {
            "send" => Class::SendActionUsage,
            "accept" => Class::AcceptActionUsage,
            "assign" => Class::AssignmentActionUsage,
            "terminate" => Class::TerminateActionUsage,
            "if" => Class::IfActionUsage,
            "for" => Class::ForLoopActionUsage,
            _ => Class::WhileLoopActionUsage,
        };
        self.parsed.set_class(action, class);
        match word {
            "send" => self.send(action),
            "accept" => self.accepted(action).map(drop),
            "assign" => self.assignment(action),
            "terminate" if matches!(self.word(), ";" | "{") => Ok(()),
            "terminate" => self.node_parameter(action),
            "if" => {
                let condition = self.expression()?;
                self.branches(action, condition)
            }
            "for" => self.for_loop(action),
            _ => self.while_loop(action, word == "while"),
        }
    }

    fn empty_parameter(&mut self, owner: Position) -> Position {
        self.parameter(owner, Class::ParameterMembership, Class::ReferenceUsage)
    }

    /// Parses an expression, as the value of a new parameter.
    fn node_parameter(&mut self, owner: Position) -> Parse {
        let parameter = self.empty_parameter(owner);
        let valuation = self.parsed.add_to(parameter, Class::FeatureValue);
        self.expression_into(valuation)
    }

    /// Makes an expression itself a parameter.
    fn expression_parameter(&mut self, owner: Position, expression: Position) {
        let membership = self.parsed.add_to(owner, Class::ParameterMembership);
        self.parsed.append(membership, expression);
        self.direct_as_parameter(expression);
    }

    fn send(&mut self, action: Position) -> Parse {
        match self.word() {
            ";" | "{" => return Ok(()),
            "via" | "to" => _ = self.empty_parameter(action),
            _ => self.node_parameter(action)?,
        }
        if self.eat("via") {
            self.node_parameter(action)?;
        } else if self.word() == "to" {
            self.empty_parameter(action);
        }
        match self.eat("to") {
            true => self.node_parameter(action),
            false => Ok(()),
        }
    }

    /// Parses what follows `accept`, and returns the payload.
    fn accepted(&mut self, action: Position) -> Parse<Position> {
        let payload = self.empty_parameter(action);
        self.payload(payload)?;
        if let kind @ ("at" | "after" | "when") = self.word() {
            self.advance();
            let trigger = self.parsed.add_member(
                payload,
                Class::FeatureValue,
                Class::TriggerInvocationExpression,
            );
            self.parsed.set_literal(trigger, Property::Kind, kind);
            let mut argument = self.expression()?;
            if kind == "when" {
                argument = self.expression_reference(argument);
            }
            self.argument(trigger, argument);
            self.result(trigger);
        }
        if self.eat("via") {
            self.node_parameter(action)?;
        }
        Ok(payload)
    }

    /// Parses `a.b := value`, where `a` is the occurrence whose feature `b` changes.
    fn assignment(&mut self, action: Position) -> Parse {
        let target = self.empty_parameter(action);
        if self
            .after_name(self.at)
            .is_none_or(|after| self.word_at(after) != ":=")
        {
            let valuation = self.parsed.add_to(target, Class::FeatureValue);
            let occurrence = self.primary(true)?;
            self.parsed.append(valuation, occurrence);
            if !self.eat(".") {
                return Err(self.expected("`.` or `:=`"));
            }
        }
        let moment =
            self.parsed
                .add_member(target, Class::FeatureMembership, Class::ReferenceUsage);
        self.parsed
            .add_member(moment, Class::FeatureMembership, Class::ReferenceUsage);
        self.relate_to_chain(action, Class::Membership)?;
        self.expect(":=")?;
        self.node_parameter(action)
    }

    /// Parses the braces of a branch or a loop, which may have a name.
    fn clause(&mut self, owner: Position) -> Parse {
        let clause = self.parameter(owner, Class::ParameterMembership, Class::ActionUsage);
        if self.eat("action") {
            self.declaration(clause)?;
        }
        self.braces(clause, Body::Action)
    }

    /// Parses what follows the condition of `if`.
    fn branches(&mut self, action: Position, condition: Position) -> Parse {
        self.expression_parameter(action, condition);
        self.clause(action)?;
        // `else a;` is a succession of its own.
        if self.word() != "else" || self.after_name(self.at + 1).is_some() {
            return Ok(());
        }
        self.advance();
        let mut after_declaration = self.at;
        while !matches!(self.word_at(after_declaration), "if" | "{" | "}" | ";")
            && after_declaration < self.tokens.len()
        {
            after_declaration += 1;
        }
        if self.word_at(after_declaration) != "if" {
            return self.clause(action);
        }
        let inner = self.parameter(action, Class::ParameterMembership, Class::IfActionUsage);
        if self.eat("action") {
            self.declaration(inner)?;
        }
        self.expect("if")?;
        let condition = self.expression()?;
        self.nested(|parser| parser.branches(inner, condition))
    }

    fn while_loop(&mut self, action: Position, has_condition: bool) -> Parse {
        if has_condition {
            let condition = self.expression()?;
            self.expression_parameter(action, condition);
        } else {
            self.empty_parameter(action);
        }
        self.clause(action)?;
        if !self.eat("until") {
            return Ok(());
        }
        let condition = self.expression()?;
        self.expression_parameter(action, condition);
        self.expect(";")
    }

    fn for_loop(&mut self, action: Position) -> Parse {
        let membership = self.parsed.add_to(action, Class::FeatureMembership);
        self.parsed
            .set_literal(membership, Property::Visibility, "protected");
        let variable = self.parsed.add_to(membership, Class::ReferenceUsage);
        self.declaration(variable)?;
        self.expect("in")?;
        self.node_parameter(action)?;
        self.clause(action)
    }
}
