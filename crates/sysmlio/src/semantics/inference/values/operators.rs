//! The operators of the notation.

use std::cmp::Ordering;

use super::{Evaluator, Failure, Instance, Item, Items, Number, Outcome, Quantity, Real};
use crate::Class;

const BINARY_OPERATORS: [&str; 24] = [
    "+", "-", "*", "/", "%", "^", "**", "<", "<=", ">", ">=", "==", "!=", "===", "!==", "and",
    "or", "implies", "&", "|", "xor", "??", "#", "..",
];

impl Evaluator<'_> {
    pub(super) fn operation(&mut self, expression: Number, scope: Instance) -> Outcome<Items> {
        let operator = self.operator(expression).unwrap_or_default();
        match (operator, &self.operands(expression)?[..]) {
            (",", [_, _]) => self.sequence(expression, scope),
            ("if", &[condition, when_true, when_false]) => {
                let condition = self.expression(condition, scope)?;
                let chosen = if self.boolean(&condition)? {
                    when_true
                } else {
                    when_false
                };
                self.expression(chosen, scope)
            }
            ("[", &[numbers, unit]) => {
                let numbers = self.expression(numbers, scope)?;
                let unit = self.unit(unit, scope)?;
                let with_unit = numbers.iter().map(|number| {
                    let number = self.without_unit(std::slice::from_ref(number))?;
                    Ok(Item::Number(Quantity::new(number, unit.clone())))
                });
                with_unit.collect()
            }
            ("not" | "-" | "+", &[operand]) => {
                let operand = self.expression(operand, scope)?;
                let sign = Real::whole(if operator == "-" { -1 } else { 1 });
                Ok(match operator {
                    "not" => Item::Boolean(!self.boolean(&operand)?),
                    _ => Item::Number(self.quantity(&operand)?.multiply(&sign.into())?),
                }
                .alone())
            }
            (_, [_, _]) if BINARY_OPERATORS.contains(&operator) => {
                self.binary_run(expression, scope)
            }
            _ => Err(Failure::other(format!(
                "the operator `{operator}` is not supported"
            ))),
        }
    }

    /// The two operands of an expression whose operator is one of these.
    fn pair(&mut self, expression: Number, operators: &[&str]) -> Outcome<Option<[Number; 2]>> {
        let is_operation = self.class(expression)?.is_a(Class::OperatorExpression);
        match self.operator(expression) {
            Some(operator) if is_operation && operators.contains(&operator) => {
                self.spend(1)?;
                Ok(self.operands(expression)?.try_into().ok())
            }
            _ => Ok(None),
        }
    }

    /// Evaluates `a, b, c` in a loop, since a long sequence nests as deep as it is long.
    fn sequence(&mut self, expression: Number, scope: Instance) -> Outcome<Items> {
        let mut items = Vec::new();
        let mut pending = vec![expression];
        while let Some(next) = pending.pop() {
            match self.pair(next, &[","])? {
                Some([first, rest]) => pending.extend([rest, first]),
                None => {
                    let more = self.expression(next, scope)?;
                    self.spend(more.len())?;
                    items.extend_from_slice(&more);
                }
            }
        }
        Ok(items.into())
    }

    /// Likewise `a + b - c`, which nests to the left.
    fn binary_run(&mut self, expression: Number, scope: Instance) -> Outcome<Items> {
        let mut later_steps = Vec::new();
        let mut first = expression;
        while let Some([left, right]) = self.pair(first, &BINARY_OPERATORS)? {
            later_steps.push((self.operator(first).unwrap_or_default(), right));
            first = left;
        }
        let mut result = self.expression(first, scope)?;
        for (operator, right) in later_steps.into_iter().rev() {
            result = match self.shortcut(operator, &result)? {
                Some(settled) => settled,
                None => {
                    let right = self.expression(right, scope)?;
                    self.binary(operator, &result, right)?
                }
            };
        }
        Ok(result)
    }

    /// The result, where the left operand settles it.
    fn shortcut(&mut self, operator: &str, left: &Items) -> Outcome<Option<Items>> {
        Ok(match operator {
            "and" if !self.boolean(left)? => Some(left.clone()),
            "or" if self.boolean(left)? => Some(left.clone()),
            "implies" if !self.boolean(left)? => Some(Item::Boolean(true).alone()),
            "??" if !left.is_empty() => Some(left.clone()),
            _ => None,
        })
    }

    fn binary(&mut self, operator: &str, left: &[Item], right: Items) -> Outcome<Items> {
        let holds = match operator {
            "??" => return Ok(right),
            "#" => return self.item_at(left, &right),
            ".." => return self.whole_numbers(left, &right),
            "==" | "===" => self.are_equal(left, &right)?,
            "!=" | "!==" => !self.are_equal(left, &right)?,
            "and" | "or" | "implies" => self.boolean(&right)?,
            "&" => self.boolean(left)? & self.boolean(&right)?,
            "|" => self.boolean(left)? | self.boolean(&right)?,
            "xor" => self.boolean(left)? != self.boolean(&right)?,
            "<" => self.order(left, &right)?.is_lt(),
            "<=" => self.order(left, &right)?.is_le(),
            ">" => self.order(left, &right)?.is_gt(),
            ">=" => self.order(left, &right)?.is_ge(),
            _ => return Ok(self.arithmetic(operator, left, &right)?.alone()),
        };
        Ok(Item::Boolean(holds).alone())
    }

    fn arithmetic(&mut self, operator: &str, left: &[Item], right: &[Item]) -> Outcome<Item> {
        if let ("+", [Item::Text(left)], [Item::Text(right)]) = (operator, left, right) {
            self.spend(left.len() + right.len())?;
            return Ok(Item::Text([&**left, right].concat().into()));
        }
        let (left, right) = (self.quantity(left)?, self.quantity(right)?);
        Ok(Item::Number(match operator {
            "+" => left.combine(&right, Real::add)?,
            "-" => left.combine(&right, Real::subtract)?,
            "%" => left.combine(&right, Real::remainder)?,
            "*" => left.multiply(&right)?,
            "/" => left.divide(&right)?,
            _ => left.power(&right)?,
        }))
    }

    fn order(&mut self, left: &[Item], right: &[Item]) -> Outcome<Ordering> {
        match (left, right) {
            ([Item::Text(left)], [Item::Text(right)]) => Ok(left.cmp(right)),
            _ => self.quantity(left)?.compare(&self.quantity(right)?),
        }
    }

    pub(super) fn are_equal(&mut self, left: &[Item], right: &[Item]) -> Outcome<bool> {
        if left.len() != right.len() {
            return Ok(false);
        }
        self.spend(left.len())?;
        for (left, right) in left.iter().zip(right) {
            self.require_data(left)?;
            self.require_data(right)?;
            let is_equal = match (left, right) {
                (Item::Number(left), Item::Number(right)) => left.compare(right)?.is_eq(),
                (Item::Boolean(left), Item::Boolean(right)) => left == right,
                (Item::Text(left), Item::Text(right)) => left == right,
                (&Item::Object(left), &Item::Object(right)) => {
                    self.feature(left) == self.feature(right)
                }
                _ => false,
            };
            if !is_equal {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn whole_number(&mut self, items: &[Item]) -> Outcome<i64> {
        let whole = self.without_unit(items)?.as_whole();
        whole.ok_or_else(|| Failure::other("a whole number is needed where there is a fraction"))
    }

    /// Positions begin at 1.
    fn item_at(&mut self, items: &[Item], position: &[Item]) -> Outcome<Items> {
        let position = self.whole_number(position)?;
        let index = usize::try_from(position)
            .ok()
            .and_then(|it| it.checked_sub(1));
        match index.and_then(|index| items.get(index)) {
            Some(item) => Ok(item.clone().alone()),
            None => Err(Failure::other(format!(
                "a sequence of {} has no item {position}",
                items.len()
            ))),
        }
    }

    fn whole_numbers(&mut self, first: &[Item], last: &[Item]) -> Outcome<Items> {
        let numbers = self.whole_number(first)?..=self.whole_number(last)?;
        self.spend(numbers.size_hint().0)?;
        Ok(numbers.map(Item::whole).collect())
    }
}
