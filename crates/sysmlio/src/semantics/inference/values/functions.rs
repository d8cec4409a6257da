//! Calls of the model's own calculations, and of the few functions of the library that are built in.

use std::sync::Arc;

use super::instances::State;
use super::{Evaluator, Failure, Instance, Item, Items, Number, Outcome, Quantity, Real};
use crate::Class;

const BUILT_IN: [&str; 9] = [
    "sum", "product", "min", "max", "size", "isEmpty", "notEmpty", "abs", "sqrt",
];

impl Evaluator<'_> {
    pub(super) fn invocation(&mut self, expression: Number, scope: Instance) -> Outcome<Items> {
        let function = self.ask(|query| query.instantiated_type(expression))?;
        let function = function.ok_or_else(|| Failure::other("a call names no function"))?;
        let class = self.class(function)?;
        // `min` is also the unit of minutes, so this is an easy slip.
        if class.is_a(Class::AttributeUsage) {
            let name = self
                .ask(|query| query.qualified_name(function))?
                .unwrap_or_default();
            return Err(Failure::other(format!(
                "a call leads to the attribute `{name}`; give the function's qualified name"
            )));
        }
        if !self.is_standard(function) {
            let call = self.call(expression, function, scope)?;
            let result = self.value(call)?;
            return match result[..] {
                [Item::Object(only)] if only == call => Err(Failure::About(
                    call,
                    "does not say how it is calculated".into(),
                )),
                _ => Ok(result),
            };
        }
        let name = self.plain_name(function);
        if !BUILT_IN.contains(&name.as_str()) {
            return Err(Failure::other(format!(
                "the function `{name}` is not supported"
            )));
        }
        let mut items = Vec::new();
        for argument in self.operands(expression)? {
            let more = self.expression(argument, scope)?;
            self.spend(more.len())?;
            items.extend_from_slice(&more);
        }
        Ok(self.built_in(&name, &items)?.alone())
    }

    fn built_in(&mut self, name: &str, items: &[Item]) -> Outcome<Item> {
        match name {
            "size" => return Ok(Item::whole(items.len() as i64)),
            "isEmpty" => return Ok(Item::Boolean(items.is_empty())),
            "notEmpty" => return Ok(Item::Boolean(!items.is_empty())),
            "sqrt" => {
                let half = Real::whole(1).divide(Real::whole(2))?;
                return Ok(Item::Number(self.quantity(items)?.power(&half.into())?));
            }
            "abs" => {
                let quantity = self.quantity(items)?;
                let sign = if quantity.number.to_f64() < 0.0 {
                    -1
                } else {
                    1
                };
                return Ok(Item::Number(quantity.multiply(&Real::whole(sign).into())?));
            }
            _ => {}
        }
        let mut result = match name {
            "sum" => Some(Quantity::empty_sum()),
            "product" => Some(Real::whole(1).into()),
            _ => None,
        };
        for item in items {
            let next = self.quantity(std::slice::from_ref(item))?;
            result = Some(match (name, result) {
                ("sum", Some(sum)) => sum.combine(&next, Real::add)?,
                ("product", Some(product)) => product.multiply(&next)?,
                ("min", Some(least)) if least.compare(&next)?.is_le() => least,
                ("max", Some(greatest)) if greatest.compare(&next)?.is_ge() => greatest,
                _ => next,
            });
        }
        let nothing = || Failure::other(format!("`{name}` is given no value"));
        result.map(Item::Number).ok_or_else(nothing)
    }

    /// An instance of a calculation whose parameters have the values of the call's arguments.
    fn call(&mut self, expression: Number, function: Number, scope: Instance) -> Outcome<Instance> {
        let key = (Some(scope), expression);
        if let Some(&known) = self.known.instances.get(&key) {
            return Ok(known);
        }
        let mut arguments = Vec::new();
        for parameter in self.ask(|query| query.owned_parameters(expression))?.iter() {
            if let Some(argument) = self.ask(|query| query.value_of(parameter))? {
                arguments.push((parameter, self.expression(argument, scope)?));
            }
        }
        let callee = self.callee(function, scope)?;
        let call = self.add_instance(Some(scope), self.parent(callee), self.facets(callee))?;
        for (parameter, items) in arguments {
            let mut receiver = None;
            for redefined in self.ask(|query| query.redefined(parameter))?.iter() {
                receiver = receiver.or(self.child_for(call, redefined)?);
            }
            let receiver = receiver.ok_or_else(|| {
                Failure::About(call, "is given an argument that it does not take".into())
            })?;
            self.record_mut(receiver).state = State::Known(Ok(Arc::clone(&items)));
        }
        self.known.instances.insert(key, call);
        Ok(call)
    }

    /// A calculation that is a feature sees the other features of its owner.
    fn callee(&mut self, function: Number, scope: Instance) -> Outcome<Instance> {
        let chain = self.ask(|query| query.chain(function))?;
        let Some((&last, owners)) = chain.split_last() else {
            return self.locate(function, scope);
        };
        let first = owners.first().copied().unwrap_or(last);
        let start = self.reference(first, scope)?;
        match self.follow_chain(start, owners.get(1..).unwrap_or_default())?[..] {
            [Item::Object(owner)] => self.step(owner, last),
            _ => Err(Failure::other(
                "a calculation is called on something that is not one object",
            )),
        }
    }
}
