//! The value of a feature, and the bounds of its multiplicity, in the form that users get them.

use std::fmt;

use super::query::lookup;
use crate::semantics::inference::values::{Evaluator, Instance, Item, Quantity, Real};
use crate::semantics::inference::{self, Obstacle};
use crate::semantics::notation::{split_path, write_name, write_quoted};
use crate::semantics::{Context, ElementNumber, names, tree};
use crate::store::Stored;
use crate::{Class, Element, Error, ErrorKind, Model, NotAvailable, Value};

/// The value of a feature, or the reason why it has none. [`Model::eval`] and [`Element::eval`] give it.
///
/// It displays as the notation would write the value, such as `1.66 [kg]`, or as the reason.
#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    value: Value<'static>,
    unit: Value<'static>,
    /// The value in the notation, or the reason.
    text: Result<String, String>,
}

impl Evaluation {
    /// A number, a boolean, a string, or a [list](Value::List) of those for a sequence. The literal of an enumeration
    /// is its name, such as `Colors::red`. It is null for `null`, and where there is a [`reason`](Self::reason).
    pub fn value(&self) -> &Value<'static> {
        &self.value
    }

    /// The unit as text, such as `kg` or `m/s^2`, or null. For a sequence with several units, it is a list with one for
    /// each item.
    pub fn unit(&self) -> &Value<'static> {
        &self.unit
    }

    /// Why there is no value, if there is none.
    pub fn reason(&self) -> Option<&str> {
        self.text.as_ref().err().map(String::as_str)
    }

    pub(super) fn without_value(reason: String) -> Self {
        Self {
            value: Value::Null,
            unit: Value::Null,
            text: Err(reason),
        }
    }

    pub(super) fn of_items(evaluator: &mut Evaluator, items: &[Item]) -> Self {
        let (mut values, mut units, mut texts) = (Vec::new(), Vec::new(), Vec::new());
        for item in items {
            let mut text = String::new();
            let (value, unit) = match item {
                Item::Boolean(boolean) => (Value::Boolean(*boolean), Value::Null),
                Item::Number(quantity) => (number_value(quantity.number), unit_value(quantity)),
                Item::Text(string) => (Value::Text(string.to_string().into()), Value::Null),
                Item::Object(variant) => (
                    Value::Text(evaluator.variant_name(*variant).into()),
                    Value::Null,
                ),
            };
            match (item, &value) {
                (Item::Text(string), _) => write_quoted(string, '"', &mut text),
                (_, Value::Text(name)) => text.push_str(name),
                (_, Value::Real(real)) => text = format!("{real:?}"),
                (_, Value::Integer(integer)) => text = integer.to_string(),
                _ => text = (value == Value::Boolean(true)).to_string(),
            }
            if let Value::Text(unit) = &unit {
                text.extend([" [", unit, "]"]);
            }
            values.push(value);
            units.push(unit);
            texts.push(text);
        }
        if units.windows(2).all(|pair| pair[0] == pair[1]) {
            units.truncate(1);
        }
        Self {
            value: one_or_list(values),
            unit: one_or_list(units),
            text: Ok(match texts.len() {
                0 => "null".into(),
                1 => texts.remove(0),
                _ => format!("({})", texts.join(", ")),
            }),
        }
    }

    pub(super) fn into_value_and_unit(self) -> [Value<'static>; 2] {
        [self.value, self.unit]
    }
}

impl fmt::Display for Evaluation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Ok(text) | Err(text)) = &self.text;
        formatter.write_str(text)
    }
}

fn one_or_list(mut values: Vec<Value<'static>>) -> Value<'static> {
    match values.len() {
        0 | 1 => values.pop().unwrap_or(Value::Null),
        _ => Value::List(values),
    }
}

fn number_value(number: Real) -> Value<'static> {
    (number.as_whole()).map_or_else(|| Value::Real(number.to_f64()), Value::Integer)
}

fn unit_value(quantity: &Quantity) -> Value<'static> {
    match quantity.unit.is_none() {
        true => Value::Null,
        false => Value::Text(quantity.unit.to_string().into()),
    }
}

/// The bounds of a feature's multiplicity. [`Element::bounds`] gives them.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Bounds {
    /// The fewest values that it may have.
    pub lower: u64,
    /// The most, or `None` for `*`.
    pub upper: Option<u64>,
}

fn obstacle_words(context: &Context, obstacle: Obstacle) -> String {
    NotAvailable::from_obstacle(context, obstacle).reason()
}

/// Fails where nothing can be inferred.
pub(super) fn require_inference(model: &Model) -> Result<(), Error> {
    if inference::is_available() {
        return Ok(());
    }
    let reason = obstacle_words(model.context(), Obstacle::NoLibrary);
    Err(Error::new(
        ErrorKind::UnknownName,
        format!("this cannot be worked out, because {reason}"),
    ))
}

/// Only after [`require_inference`], and likewise for every function below.
pub(super) fn evaluator(model: &Model) -> Evaluator<'_> {
    Evaluator::new(model.context(), obstacle_words)
}

/// The value of an instance. A reason gives paths as they are seen from the instance's parent.
pub(super) fn evaluate(evaluator: &mut Evaluator, instance: Instance) -> Evaluation {
    match evaluator.evaluate(instance) {
        Ok(items) => Evaluation::of_items(evaluator, &items),
        Err(failure) => {
            Evaluation::without_value(evaluator.explain(&failure, evaluator.parent(instance)))
        }
    }
}

pub(crate) fn of_element(element: Element) -> Evaluation {
    match require_inference(element.model()) {
        Ok(()) => inferred::of_element(element),
        Err(error) => Evaluation::without_value(error.to_string()),
    }
}

pub(crate) fn of_name(model: &Model, name: &str) -> Result<Evaluation, Error> {
    require_inference(model)?;
    inferred::of_name(model, name)
}

pub(crate) fn bounds(element: Element) -> Result<Bounds, Error> {
    require_inference(element.model())?;
    inferred::bounds(element)
}

pub(crate) fn features(element: Element<'_>) -> Result<Vec<Element<'_>>, NotAvailable> {
    let features = match inference::is_available() {
        true => inferred::features(element),
        false => Err(Obstacle::NoLibrary),
    };
    features.map_err(|obstacle| NotAvailable::from_obstacle(element.model().context(), obstacle))
}

/// What needs the library's outline. Nothing here is inlined, so that a browser can fetch it with that.
mod inferred {
    use super::*;

    #[inline(never)]
    pub(super) fn of_element(element: Element) -> Evaluation {
        let mut evaluator = evaluator(element.model());
        match evaluator.instance_at(&[element.number()]) {
            Ok(instance) => evaluate(&mut evaluator, instance),
            Err(failure) => Evaluation::without_value(evaluator.explain(&failure, None)),
        }
    }

    #[inline(never)]
    pub(super) fn of_name(model: &Model, name: &str) -> Result<Evaluation, Error> {
        let path = Path::new(model, name)?;
        let mut evaluator = evaluator(model);
        Ok(match evaluator.instance_at(&path.elements) {
            Ok(instance) => evaluate(&mut evaluator, instance),
            Err(failure) => Evaluation::without_value(evaluator.explain(&failure, None)),
        })
    }

    #[inline(never)]
    pub(super) fn bounds(element: Element) -> Result<Bounds, Error> {
        let is_feature = element.is_a(Class::Feature);
        let mut evaluator = evaluator(element.model());
        let range = evaluator.instance_at(&[element.number()]);
        let reason = match range.and_then(|instance| evaluator.bounds(instance)) {
            _ if !is_feature => "only a feature has them".into(),
            Ok(range) => {
                return Ok(Bounds {
                    lower: range.lower,
                    upper: range.upper,
                });
            }
            Err(failure) => evaluator.explain(&failure, None),
        };
        Err(Error::new(
            ErrorKind::UnknownName,
            format!("the bounds are not known: {reason}"),
        ))
    }

    #[inline(never)]
    pub(super) fn features(element: Element<'_>) -> Result<Vec<Element<'_>>, Obstacle> {
        let features = evaluator(element.model()).features(element.number())?;
        Ok(features
            .into_iter()
            .map(|it| element.model().numbered(it))
            .collect())
    }
}

/// The elements that a name such as `drone::battery::mass` or `drone.battery.mass` leads through.
pub(super) struct Path {
    pub elements: Vec<ElementNumber>,
}

impl Path {
    pub fn new(model: &Model, name: &str) -> Result<Self, Error> {
        if let Some(element) = model.get(name) {
            return Ok(Self {
                elements: vec![element.number()],
            });
        }
        // A name may have a dot in it, so it is tried whole too.
        let found = Self::search(model, &split_path(name, true))
            .or_else(|| Self::search(model, &split_path(name, false)));
        found.map_or_else(|| Self::explain_miss(model, name), Ok)
    }

    /// Uses the wording and the further ways of `lookup`.
    fn explain_miss(model: &Model, name: &str) -> Result<Self, Error> {
        let mut qualified_name = String::new();
        let names = split_path(name, true);
        for name in &names {
            qualified_name += if qualified_name.is_empty() { "" } else { "::" };
            write_name(name, &mut qualified_name);
        }
        let name = if names.len() > 1 {
            &qualified_name
        } else {
            name
        };
        Ok(Self {
            elements: vec![lookup::lookup(model, name)?],
        })
    }

    /// The one path with these names. Among several, one that begins at the top is best, and then one that begins in
    /// a package.
    fn search(model: &Model, names: &[String]) -> Option<Self> {
        let context = model.context();
        let nodes: Vec<_> = context.nodes().collect();
        let mut starts = lookup::named(&nodes, &names[0]);
        starts.dedup();
        let mut query = model.query();
        let mut paths: [Vec<Vec<ElementNumber>>; 3] = Default::default();
        for start in starts {
            let mut elements = vec![start.number()];
            for name in &names[1..] {
                match query.member_named(elements[elements.len() - 1], name) {
                    Ok(Some(member)) => elements.push(member),
                    _ => break,
                }
            }
            let rank = match tree::parent(start) {
                Some(owner) if owner.is_a(Class::Type) => 2,
                Some(owner) if !names::is_root_namespace(owner) => 1,
                _ => 0,
            };
            paths[rank].extend(Some(elements).filter(|elements| elements.len() == names.len()));
        }
        let [only] = <[_; 1]>::try_from(paths.into_iter().find(|it| !it.is_empty())?).ok()?;
        Some(Self { elements: only })
    }
}
