//! Evaluates an expression in an instance: literals, references and chains, and the way to the other kinds.

use std::sync::Arc;

use super::{
    Evaluator, Failure, Instance, Item, Items, MAX_DEPTH, Number, Outcome, Quantity, Real,
};
use crate::semantics::Answer;
use crate::semantics::inference::Stop;
use crate::store::{Cell, Stored};
use crate::{Class, Property};

impl<'m> Evaluator<'m> {
    pub(super) fn expression(&mut self, expression: Number, scope: Instance) -> Outcome<Items> {
        self.spend(1)?;
        if self.depth >= MAX_DEPTH {
            return Err(Failure::other("an expression nests too deep"));
        }
        self.depth += 1;
        let items = self.expression_by_kind(expression, scope);
        self.depth -= 1;
        items
    }

    fn expression_by_kind(&mut self, expression: Number, scope: Instance) -> Outcome<Items> {
        let class = self.class(expression)?;
        match class {
            Class::NullExpression => Ok(Arc::new([])),
            Class::FeatureReferenceExpression => {
                let feature = self.referent(expression)?;
                // An operand that an operator may skip is owned by a reference to it.
                match self.query.parent(feature) == Some(expression)
                    && self.query.is_a(feature, Class::Expression)
                {
                    true => self.expression(feature, scope),
                    false => self.reference(feature, scope),
                }
            }
            Class::FeatureChainExpression => {
                let [source] = self.operands(expression)?[..] else {
                    return Err(Failure::other("a chain has nothing before its dot"));
                };
                let sources = self.expression(source, scope)?;
                let target = self.referent(expression)?;
                match self.ask(|query| query.chain(target))? {
                    chain if chain.is_empty() => self.follow_chain(sources, &[target]),
                    chain => self.follow_chain(sources, &chain),
                }
            }
            _ if class.is_a(Class::LiteralExpression) => Ok(self.literal(expression)?.alone()),
            _ if class.is_a(Class::OperatorExpression) => self.operation(expression, scope),
            Class::InvocationExpression => self.invocation(expression, scope),
            _ => Err(Failure::other(format!("{class} cannot be evaluated"))),
        }
    }

    /// The metaclass of an element that must not be missing.
    pub(crate) fn class(&mut self, element: Number) -> Outcome<Class> {
        match element.is_missing() {
            true => Err(self.missing(element)),
            false => Ok(self.query.class(element)),
        }
    }

    pub(super) fn referent(&mut self, expression: Number) -> Outcome<Number> {
        let feature = self.ask(|query| query.referent(expression))?;
        let feature = feature.ok_or_else(|| Failure::other("an expression refers to nothing"))?;
        self.class(feature).map(|_| feature)
    }

    pub(super) fn operator(&self, expression: Number) -> Option<&'m str> {
        match self.query.class(expression) {
            Class::IndexExpression => Some("#"),
            Class::FeatureChainExpression => None,
            Class::CollectExpression => Some("collect"),
            Class::SelectExpression => Some("select"),
            _ => self.query.text(expression, Property::Operator),
        }
    }

    pub(crate) fn operands(&mut self, expression: Number) -> Outcome<Vec<Number>> {
        let arguments = self.ask(|query| query.arguments(expression))?;
        if !arguments.is_empty() {
            return Ok(arguments.to_vec());
        }
        // Before 2023, an expression owned its operands without parameters.
        let mut operands = self.declared_features(expression);
        operands
            .retain(|&operand| operand.is_missing() || self.query.is_a(operand, Class::Expression));
        Ok(operands)
    }

    fn literal(&mut self, literal: Number) -> Outcome<Item> {
        let class = self.query.class(literal);
        let number = match (class, self.query.cell(literal, Property::Value)) {
            (Class::LiteralInfinity, _) => {
                return Err(Failure::other("`*` is not a finite number"));
            }
            (_, Cell::Null) if literal.is_of_library() => {
                return Err(Failure::Obstacle(
                    self.query.obstacle(Stop::Abridged(literal)),
                ));
            }
            (_, Cell::Null) if !self.is_value_absent(literal) => None,
            (Class::LiteralString, cell) => {
                return Ok(Item::Text(
                    Answer::Cell(cell).into_text().unwrap_or_default().into(),
                ));
            }
            (_, Cell::Boolean(boolean)) => return Ok(Item::Boolean(boolean)),
            (_, Cell::Integer(integer)) => Some(Real::whole(integer)),
            (_, Cell::Real(real)) => Some(Real::from_literal(real)?),
            (_, Cell::Digits(digits) | Cell::QuotedDigits(digits)) => {
                digits.parse().ok().map(Real::from_literal).transpose()?
            }
            _ => None,
        };
        let number =
            number.ok_or_else(|| Failure::other(format!("a {class} has no value of its kind")))?;
        Ok(Item::Number(number.into()))
    }

    /// Files leave out an empty string, but `null` there is no value.
    fn is_value_absent(&self, literal: Number) -> bool {
        let node = self.query.node(literal);
        node.is_some_and(|node| node.cell_named(Property::Value.name()).is_none())
    }

    /// The value of a feature, or of a chain of them, that an expression in `scope` names.
    pub(super) fn reference(&mut self, feature: Number, scope: Instance) -> Outcome<Items> {
        let chain = self.ask(|query| query.chain(feature))?;
        let first = chain.first().unwrap_or(feature);
        let items = match self.is_standard_feature(first, "self") {
            true => Item::Object(scope).alone(),
            false => {
                let instance = self.locate(first, scope)?;
                self.value(instance)?
            }
        };
        self.follow_chain(items, chain.get(1..).unwrap_or_default())
    }

    fn is_standard_feature(&mut self, feature: Number, name: &str) -> bool {
        self.is_standard(feature) && self.name(feature).as_deref() == Some(name)
    }

    pub(super) fn follow_chain(&mut self, mut items: Items, chain: &[Number]) -> Outcome<Items> {
        for &feature in chain {
            let mut reached = Vec::new();
            for item in items.iter() {
                let found = match item {
                    &Item::Object(instance) => {
                        let child = self.step(instance, feature)?;
                        self.value(child)?
                    }
                    Item::Number(quantity) if self.is_standard_feature(feature, "num") => {
                        Item::Number(quantity.number.into()).alone()
                    }
                    _ => {
                        let name = self.step_name(feature);
                        return Err(Failure::other(format!("a plain value has no `{name}`")));
                    }
                };
                self.spend(found.len().max(1))?;
                reached.extend_from_slice(&found);
            }
            items = reached.into();
        }
        Ok(items)
    }

    /// The only item of an operand, which must be data.
    pub(super) fn single(&mut self, items: &[Item]) -> Outcome<Item> {
        for item in items {
            self.require_data(item)?;
        }
        match items {
            [only] => Ok(only.clone()),
            _ => Err(Failure::other(format!(
                "one value is needed where there are {}",
                items.len()
            ))),
        }
    }

    pub(crate) fn quantity(&mut self, items: &[Item]) -> Outcome<Quantity> {
        match self.single(items)? {
            Item::Number(quantity) => Ok(quantity),
            other => Err(self.wrong_kind("a number", &other)),
        }
    }

    pub(super) fn boolean(&mut self, items: &[Item]) -> Outcome<bool> {
        match self.single(items)? {
            Item::Boolean(boolean) => Ok(boolean),
            other => Err(self.wrong_kind("a boolean", &other)),
        }
    }

    pub(super) fn plain_number(&mut self, expression: Number, scope: Instance) -> Outcome<Real> {
        let items = self.expression(expression, scope)?;
        self.without_unit(&items)
    }

    pub(super) fn without_unit(&mut self, items: &[Item]) -> Outcome<Real> {
        match self.quantity(items)? {
            plain if plain.unit.is_none() => Ok(plain.number),
            other => Err(Failure::other(format!(
                "a number without a unit is needed where there is one in `{}`",
                other.unit
            ))),
        }
    }

    pub(super) fn wrong_kind(&mut self, wanted: &str, found: &Item) -> Failure {
        let found = match *found {
            Item::Boolean(_) => "a boolean".into(),
            Item::Number(_) => "a number".into(),
            Item::Text(_) => "a string".into(),
            Item::Object(variant) => format!("`{}`", self.variant_name(variant)),
        };
        Failure::other(format!("{wanted} is needed where there is {found}"))
    }
}
