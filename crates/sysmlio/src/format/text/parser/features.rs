//! What features and usages have in common: specializations, multiplicities, values, and the ends of
//! connectors and flows.

use super::super::lexer::Kind;
use super::{Parse, Parser};
use crate::notation::Dialect;
use crate::notation::words::FEATURE_SPECIALIZATIONS;
use crate::semantics::parsed::{Aim, Position};
use crate::{Class, Property};

impl Parser<'_> {
    pub fn direction(&mut self, feature: Position) {
        if let direction @ ("in" | "out" | "inout") = self.word() {
            self.advance();
            self.parsed
                .set_literal(feature, Property::Direction, direction);
        }
    }

    /// Adds a member with the direction that a parameter has by its membership.
    pub fn parameter(&mut self, owner: Position, membership: Class, class: Class) -> Position {
        let parameter = self.parsed.add_member(owner, membership, class);
        self.direct_as_parameter(parameter);
        parameter
    }

    /// Gives a parameter the direction of its membership, unless it has declared one.
    pub fn direct_as_parameter(&mut self, feature: Position) {
        let direction = match self
            .parsed
            .container(feature)
            .map(|it| self.parsed.class(it))
        {
            Some(Class::ReturnParameterMembership) => "out",
            Some(membership) if membership.is_a(Class::ParameterMembership) => "in",
            _ => return,
        };
        self.parsed
            .set_literal(feature, Property::Direction, direction);
    }

    /// Takes `:`, or the words that mean the same.
    pub fn eat_typing_words(&mut self) -> bool {
        self.eat(":") || self.eat_words("defined by") || self.eat_words("typed by")
    }

    /// Whether a typing, a subsetting or the like begins at this position.
    pub fn begins_specialization(&self, position: usize) -> bool {
        let word = self.word_at(position);
        let mut specializations = FEATURE_SPECIALIZATIONS.iter();
        matches!(word, "defined" | "typed")
            || (!word.is_empty() && specializations.any(|it| word == it.0 || word == it.1))
    }

    /// Parses a name, and what it specializes.
    pub fn declaration(&mut self, feature: Position) -> Parse {
        self.identification(feature)?;
        self.specializations(feature)
    }

    /// Parses typings, subsettings and the like, and one multiplicity among them.
    pub fn specializations(&mut self, feature: Position) -> Parse {
        let mut has_multiplicity = false;
        loop {
            let word = self.word();
            if matches!(word, "[" | "ordered" | "nonunique") && !has_multiplicity {
                has_multiplicity = true;
                self.multiplicity(feature)?;
                let is_ordered = self.eat_flag("ordered", feature, Property::IsOrdered);
                if self.eat_flag("nonunique", feature, Property::IsUnique) && !is_ordered {
                    self.eat_flag("ordered", feature, Property::IsOrdered);
                }
            } else if matches!(word, "" | ";" | "{" | "=") {
                return Ok(());
            } else if self.eat_typing_words() {
                self.comma_separated(|parser| parser.typing(feature))?;
            } else if let Some(&(_, _, class)) =
                (FEATURE_SPECIALIZATIONS.iter()).find(|it| word == it.0 || word == it.1)
            {
                self.advance();
                match class {
                    Class::Subsetting | Class::Redefinition => {
                        self.comma_separated(|parser| parser.relate_to_chain(feature, class))?;
                    }
                    _ => _ = self.relate_to_chain(feature, class)?,
                }
            } else {
                return Ok(());
            }
        }
    }

    pub fn typing(&mut self, feature: Position) -> Parse<Position> {
        match self.dialect == Dialect::SysML && self.eat("~") {
            true => self.relate_to_name(feature, Class::ConjugatedPortTyping),
            false => self.relate_to_chain(feature, Class::FeatureTyping),
        }
    }

    /// Parses `[1..*]`, if that comes next.
    pub fn multiplicity(&mut self, owner: Position) -> Parse {
        if self.word() != "[" {
            return Ok(());
        }
        let range =
            self.parsed
                .add_member(owner, Class::OwningMembership, Class::MultiplicityRange);
        self.bounds(range)
    }

    pub fn bounds(&mut self, range: Position) -> Parse {
        self.expect("[")?;
        self.bound(range)?;
        if self.eat("..") {
            self.bound(range)?;
        }
        self.expect("]")
    }

    fn bound(&mut self, range: Position) -> Parse {
        let membership = self.parsed.add_to(range, Class::OwningMembership);
        let bound = match self.literal() {
            Some(literal) => literal,
            None if self.is_at_name() => {
                let name = self.qualified_name()?;
                self.feature_reference(Aim::Name(name))
            }
            None => return Err(self.expected("a number, `*` or a name")),
        };
        self.parsed.append(membership, bound);
        Ok(())
    }

    /// Parses `= value` and the like, if that comes next.
    pub fn value(&mut self, feature: Position) -> Parse {
        if !matches!(self.word(), "=" | ":=" | "default") {
            return Ok(());
        }
        let valuation = self.parsed.add_to(feature, Class::FeatureValue);
        self.eat_flag("default", valuation, Property::IsDefault);
        _ = self.eat("=") || self.eat_flag(":=", valuation, Property::IsInitial);
        self.expression_into(valuation)
    }

    /// Whether `end` is followed by a feature of its own before the keyword for which `is_keyword` holds.
    pub fn is_at_cross_feature(&self, is_keyword: impl Fn(&str) -> bool) -> bool {
        if self.word() == "#" || (is_keyword(self.word()) && self.word() != "ref") {
            return false;
        }
        let mut position = self.at + 1;
        loop {
            match self.word_at(position) {
                ";" | "{" | "}" | "=" | "end" => return false,
                _ if self.kind_at(position) == Kind::End => return false,
                // `end ref part` and `end ref #word` have no cross feature.
                word if word == "#" || is_keyword(word) => {
                    let is_only_prefix =
                        |position| self.word_at(position).starts_with(char::is_alphabetic);
                    return !(self.at..position).all(is_only_prefix);
                }
                _ => position += 1,
            }
        }
    }

    /// Whether the end of a connector comes next, and then this keyword or symbol.
    pub fn is_at_end_before(&self, separator: &str) -> bool {
        let mut position = self.after_bounds(self.at);
        if matches!(self.word_at(position + 1), "::>" | "references") {
            position += 2;
        }
        self.after_chain(position)
            .is_some_and(|after| self.word_at(after) == separator)
    }

    /// Adds an end that refers to nothing so far.
    pub fn empty_end(&mut self, connector: Position) -> Position {
        let class = match self.parsed.class(connector) {
            Class::InterfaceUsage => Class::PortUsage,
            connector if connector.is_a(Class::Flow) => Class::FlowEnd,
            _ => self.plain_feature_class(),
        };
        let end = self
            .parsed
            .add_member(connector, Class::EndFeatureMembership, class);
        self.parsed.set_flag(end, Property::IsEnd);
        end
    }

    /// Parses `[1] name ::> a.b`, of which only the last part is needed.
    pub fn connector_end(&mut self, connector: Position) -> Parse {
        let end = self.empty_end(connector);
        if self.word() == "[" {
            let cross_feature =
                self.parsed
                    .add_member(end, Class::OwningMembership, Class::Feature);
            self.multiplicity(cross_feature)?;
        }
        if matches!(self.word_at(self.at + 1), "::>" | "references") {
            self.string_into(Kind::Name, end, Property::DeclaredName)?;
            self.advance();
        }
        self.relate_to_chain(end, Class::ReferenceSubsetting)?;
        Ok(())
    }

    /// Parses two ends with this keyword or symbol between them.
    pub fn two_ends(&mut self, connector: Position, separator: &str) -> Parse {
        self.connector_end(connector)?;
        self.expect(separator)?;
        self.connector_end(connector)
    }

    /// Parses `a to b`, or `(a, b, c)`.
    pub fn connected_ends(&mut self, connector: Position) -> Parse {
        if !self.eat("(") {
            return self.two_ends(connector, "to");
        }
        self.connector_end(connector)?;
        self.expect(",")?;
        self.comma_separated(|parser| parser.connector_end(connector))?;
        self.expect(")")
    }

    /// Parses what follows `flow` or `message`, up to the body. `declare` parses its name and types.
    pub fn flow(
        &mut self,
        flow: Position,
        is_message: bool,
        declare: fn(&mut Self, Position) -> Parse,
    ) -> Parse {
        if !self.is_at_end_before("to") {
            declare(self, flow)?;
            self.value(flow)?;
            if self.eat("of") {
                let payload =
                    self.parsed
                        .add_member(flow, Class::FeatureMembership, Class::PayloadFeature);
                self.payload(payload)?;
            }
            if !self.eat("from") {
                return Ok(());
            }
        }
        self.flow_end(flow, is_message)?;
        self.expect("to")?;
        self.flow_end(flow, is_message)
    }

    fn flow_end(&mut self, flow: Position, is_message: bool) -> Parse {
        if is_message {
            let event = self.parameter(
                flow,
                Class::ParameterMembership,
                Class::EventOccurrenceUsage,
            );
            self.relate_to_chain(event, Class::ReferenceSubsetting)?;
            return Ok(());
        }
        // In `a.b.c`, the end is `a.b`, and its one feature redefines `c`.
        let end = self.empty_end(flow);
        let mut names = self.dotted_names()?;
        let last = names.remove(names.len() - 1);
        if !names.is_empty() {
            let target = self.aim_at(names);
            self.relate(end, Class::ReferenceSubsetting, target);
        }
        let feature =
            self.parsed
                .add_member(end, Class::FeatureMembership, self.plain_feature_class());
        self.relate(feature, Class::Redefinition, Aim::Name(last));
        Ok(())
    }

    /// Parses what flows or is accepted. A name alone is its type.
    pub fn payload(&mut self, payload: Position) -> Parse {
        let after_name = self.at + usize::from(self.kind() == Kind::Name);
        let next = self.after_bounds(after_name);
        let is_declared = self.word() == "<"
            || self.begins_specialization(next)
            || matches!(
                self.word_at(next),
                "ordered" | "nonunique" | "=" | ":=" | "default"
            )
            || matches!(self.word_at(after_name), "at" | "after" | "when");
        if is_declared {
            self.declaration(payload)?;
            return self.value(payload);
        }
        let has_bounds_first = self.word() == "[";
        self.multiplicity(payload)?;
        self.relate_to_chain(payload, Class::FeatureTyping)?;
        match has_bounds_first {
            true => Ok(()),
            false => self.multiplicity(payload),
        }
    }
}
