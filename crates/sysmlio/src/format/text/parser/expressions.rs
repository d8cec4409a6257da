//! Expressions, by precedence climbing.
//!
//! An operand is the value of a parameter, and nearly every expression ends with a parameter for its
//! result. Long sums and sequences are parsed in loops, so only brackets count towards the depth.

use super::super::lexer::Kind;
use super::{Parse, Parser};
use crate::notation::words::is_lazy;
use crate::notation::{Body, Precedence};
use crate::semantics::parsed::{Aim, Position};
use crate::{Class, Property};

impl Parser<'_> {
    pub fn expression(&mut self) -> Parse<Position> {
        self.expression_above(Precedence::Conditional)
    }

    /// Parses an expression, which a relationship then owns.
    pub fn expression_into(&mut self, relationship: Position) -> Parse {
        let expression = self.expression()?;
        self.parsed.append(relationship, expression);
        Ok(())
    }

    /// Parses an expression whose operators hold at least this tightly.
    pub fn expression_above(&mut self, least: Precedence) -> Parse<Position> {
        self.nested(|parser| {
            if least == Precedence::Conditional && parser.eat("if") {
                let condition = parser.expression_above(Precedence::NullCoalescing)?;
                return parser.conditional(condition);
            }
            let mut left = match parser.word() {
                // These are about `self` if nothing stands before them.
                "istype" | "hastype" | "@" | "as" if least <= Precedence::Classification => {
                    let reference = parser.parsed.add(Class::FeatureReferenceExpression);
                    parser.result(reference);
                    reference
                }
                _ => parser.unary()?,
            };
            while let Some([own, _, right]) = Precedence::of_binary(parser.word())
                && own >= least
            {
                let operator = parser.word();
                parser.advance();
                left = parser.binary(left, operator, right)?;
            }
            Ok(left)
        })
    }

    fn binary(&mut self, left: Position, operator: &str, least: Precedence) -> Parse<Position> {
        let operation = self.operation(operator);
        self.operand(operation, left);
        if matches!(operator, "as" | "meta") {
            let result = self.result(operation);
            self.relate_to_name(result, Class::FeatureTyping)?;
            return Ok(operation);
        }
        if least == Precedence::Primary {
            let parameter = self.parameter(operation, Class::ParameterMembership, Class::Feature);
            self.relate_to_name(parameter, Class::FeatureTyping)?;
        } else {
            let mut right = self.expression_above(least)?;
            if is_lazy(operator) {
                right = self.expression_reference(right);
            }
            self.operand(operation, right);
        }
        self.result(operation);
        Ok(operation)
    }

    /// Parses `? a else b`.
    pub fn conditional(&mut self, condition: Position) -> Parse<Position> {
        let operation = self.operation("if");
        self.operand(operation, condition);
        for opening in ["?", "else"] {
            self.expect(opening)?;
            let branch = self.expression()?;
            let branch = self.expression_reference(branch);
            self.operand(operation, branch);
        }
        self.result(operation);
        Ok(operation)
    }

    fn unary(&mut self) -> Parse<Position> {
        let operator = self.word();
        if !matches!(operator, "+" | "-" | "~" | "not" | "all") {
            return self.primary(false);
        }
        self.advance();
        let operation = self.operation(operator);
        if operator == "all" {
            let result = self.result(operation);
            self.relate_to_name(result, Class::FeatureTyping)?;
        } else {
            let operand = self.nested(Self::unary)?;
            self.operand(operation, operand);
            self.result(operation);
        }
        Ok(operation)
    }

    /// Parses an operand with all that follows it directly. In an assignment, that stops at the last dot
    /// before the feature that is assigned.
    pub fn primary(&mut self, is_assigned: bool) -> Parse<Position> {
        let mut operand = self.base()?;
        loop {
            let after_chain = (self.word() == ".")
                .then(|| self.after_chain(self.at + 1))
                .flatten();
            let class = match (self.word(), self.word_at(self.at + 1)) {
                (".", "{") => Class::CollectExpression,
                (".", _)
                    if is_assigned && after_chain.is_some_and(|it| self.word_at(it) == ":=") =>
                {
                    return Ok(operand);
                }
                (".", _) => Class::FeatureChainExpression,
                (".?", _) => Class::SelectExpression,
                ("#", "(") => Class::IndexExpression,
                ("[", _) => Class::OperatorExpression,
                ("->", _) => Class::InvocationExpression,
                _ => return Ok(operand),
            };
            self.advance();
            let expression = self.parsed.add(class);
            let first_parameter = self.operand(expression, operand);
            self.after_operand(expression, first_parameter)?;
            self.result(expression);
            operand = expression;
        }
    }

    /// Parses what follows the `.`, `#`, `[` or `->` after an operand.
    fn after_operand(&mut self, expression: Position, first_parameter: Position) -> Parse {
        let second = match self.parsed.class(expression) {
            Class::FeatureChainExpression => {
                let target = self.parsed.add_member(
                    first_parameter,
                    Class::FeatureMembership,
                    Class::Feature,
                );
                self.parsed.set_string(target, Property::DeclaredName, "");
                return self
                    .relate_to_chain(expression, Class::Membership)
                    .map(drop);
            }
            Class::IndexExpression => {
                self.advance();
                self.sequence(")")?
            }
            Class::OperatorExpression => {
                self.parsed.set_string(expression, Property::Operator, "[");
                self.sequence("]")?
            }
            Class::InvocationExpression => {
                self.relate_to_chain(expression, Class::Membership)?;
                match self.word() {
                    "(" => return self.arguments(expression),
                    "{" => self.body_expression()?,
                    _ => {
                        let function = self.parsed.add(Class::Expression);
                        self.relate_to_name(function, Class::FeatureTyping)?;
                        self.expression_reference(function)
                    }
                }
            }
            _ => self.body_expression()?,
        };
        self.operand(expression, second);
        Ok(())
    }

    fn base(&mut self) -> Parse<Position> {
        if let Some(literal) = self.literal() {
            return Ok(literal);
        }
        if self.eat("null") || self.eat_words("( )") {
            return Ok(self.parsed.add(Class::NullExpression));
        }
        if self.eat("(") {
            return self.sequence(")");
        }
        if self.word() == "{" {
            return self.body_expression();
        }
        let Some(after_name) = self.after_name(self.at) else {
            return Err(self.expected("an expression"));
        };
        // The specification does not reserve this word.
        if self.source() == "new" && self.after_name(self.at + 1).is_some() {
            self.advance();
            let constructor = self.parsed.add(Class::ConstructorExpression);
            self.relate_to_chain(constructor, Class::Membership)?;
            let result = self.result(constructor);
            self.arguments(result)?;
            return Ok(constructor);
        }
        if self
            .after_chain(self.at)
            .is_some_and(|after| self.word_at(after) == "(")
        {
            let invocation = self.parsed.add(Class::InvocationExpression);
            self.relate_to_chain(invocation, Class::Membership)?;
            self.arguments(invocation)?;
            self.result(invocation);
            return Ok(invocation);
        }
        let name = Aim::Name(self.qualified_name()?);
        if matches!(self.word_at(after_name), "meta" | "@@") || self.eat_words(". metadata") {
            let access = self.parsed.add(Class::MetadataAccessExpression);
            self.relate(access, Class::Membership, name);
            return Ok(access);
        }
        Ok(self.feature_reference(name))
    }

    /// Takes a literal, if one comes next.
    pub fn literal(&mut self) -> Option<Position> {
        let class = match (self.kind(), self.word()) {
            (Kind::Integer, _) => Class::LiteralInteger,
            (Kind::Real, _) => Class::LiteralRational,
            (Kind::String, _) => Class::LiteralString,
            (_, "true" | "false") => Class::LiteralBoolean,
            (_, "*") => Class::LiteralInfinity,
            _ => return None,
        };
        let literal = self.parsed.add(class);
        let text = super::super::lexer::unquoted(self.advance());
        if class != Class::LiteralInfinity {
            self.parsed.set_string(literal, Property::Value, &text);
        }
        Some(literal)
    }

    /// Parses `a, b, c` and the bracket after that. It means `a, (b, c)`.
    fn sequence(&mut self, closing: &str) -> Parse<Position> {
        let mut earlier = Vec::new();
        let mut last = self.expression()?;
        while self.eat(",") && self.word() != closing {
            earlier.push(std::mem::replace(&mut last, self.expression()?));
        }
        self.expect(closing)?;
        for item in earlier.into_iter().rev() {
            let pair = self.operation(",");
            self.operand(pair, item);
            self.operand(pair, last);
            self.result(pair);
            last = pair;
        }
        Ok(last)
    }

    /// Parses `(a, b)` or `(x = a, y = b)`.
    fn arguments(&mut self, owner: Position) -> Parse {
        self.expect("(")?;
        if self.eat(")") {
            return Ok(());
        }
        self.comma_separated(|parser| {
            let parameter = parser.parameter(owner, Class::ParameterMembership, Class::Feature);
            if parser
                .after_name(parser.at)
                .is_some_and(|after| parser.word_at(after) == "=")
            {
                parser.relate_to_name(parameter, Class::Redefinition)?;
                parser.advance();
            }
            let valuation = parser.parsed.add_to(parameter, Class::FeatureValue);
            parser.expression_into(valuation)
        })?;
        match self.eat(")") {
            true => Ok(()),
            false => Err(self.expected("`,` or `)`")),
        }
    }

    /// Parses `{ in x; x > 0 }`.
    fn body_expression(&mut self) -> Parse<Position> {
        let body = self.parsed.add(Class::Expression);
        self.braces(body, Body::Calculation)?;
        Ok(self.expression_reference(body))
    }

    fn operation(&mut self, operator: &str) -> Position {
        let operation = self.parsed.add(Class::OperatorExpression);
        self.parsed
            .set_string(operation, Property::Operator, operator);
        operation
    }

    /// Gives an expression a parameter with this value, and returns that parameter.
    pub fn argument(&mut self, expression: Position, value: Position) -> Position {
        let parameter = self.parameter(expression, Class::ParameterMembership, Class::Feature);
        let valuation = self.parsed.add_to(parameter, Class::FeatureValue);
        self.parsed.append(valuation, value);
        parameter
    }

    /// The same for an operator, whose parameters the Pilot makes private.
    fn operand(&mut self, expression: Position, value: Position) -> Position {
        let parameter = self.argument(expression, value);
        if let Some(membership) = self.parsed.container(parameter) {
            self.parsed
                .set_literal(membership, Property::Visibility, "private");
        }
        parameter
    }

    pub fn result(&mut self, expression: Position) -> Position {
        self.parameter(expression, Class::ReturnParameterMembership, Class::Feature)
    }

    pub fn feature_reference(&mut self, target: Aim) -> Position {
        let reference = self.parsed.add(Class::FeatureReferenceExpression);
        self.relate(reference, Class::Membership, target);
        self.result(reference);
        reference
    }

    /// An expression whose value is `expression` itself, and not the value of that.
    pub fn expression_reference(&mut self, expression: Position) -> Position {
        let reference = self.parsed.add(Class::FeatureReferenceExpression);
        let membership = self.parsed.add_to(reference, Class::FeatureMembership);
        self.parsed.append(membership, expression);
        self.result(reference);
        reference
    }
}
