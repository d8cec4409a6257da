//! Simple expressions as text, for labels.

use crate::{Class, Element, Property, Reference};

const MAX_DEPTH: usize = 4;
const MAX_OPERANDS: usize = 6;

/// Whether it is written in line, and not declared like a feature.
pub(super) fn is_inline(expression: Element) -> bool {
    let kinds = [
        Class::LiteralExpression,
        Class::FeatureReferenceExpression,
        Class::InstantiationExpression,
        Class::NullExpression,
    ];
    kinds.iter().any(|&class| expression.is_a(class))
}

pub(super) fn text(expression: Element) -> String {
    nested(expression, 0)
}

fn nested(expression: Element, depth: usize) -> String {
    let name = |property| {
        expression
            .reference(property)
            .map_or("…".into(), Reference::short_name)
    };
    match expression.class() {
        Some(Class::LiteralInfinity) => "*".into(),
        Some(Class::NullExpression) => "null".into(),
        Some(Class::FeatureReferenceExpression) => name(Property::Referent),
        Some(class) if class.is_a(Class::LiteralExpression) => expression
            .get(Property::Value)
            .map_or("…".into(), |own| own.to_json()),
        Some(class) if class.is_a(Class::OperatorExpression) && depth < MAX_DEPTH => {
            let operator = expression
                .get(Property::Operator)
                .map(|own| own.to_string())
                .unwrap_or_default();
            let operands: Vec<_> = operands(expression)
                .take(MAX_OPERANDS)
                .map(|own| nested(own, depth + 1))
                .collect();
            match (&*operator, &operands[..]) {
                (".", [owner]) => format!("{owner}.{}", name(Property::TargetFeature)),
                ("[", [amount, unit]) => format!("{amount} [{unit}]"),
                ("-" | "+" | "~", [only]) => format!("{operator}{only}"),
                ("not", [only]) => format!("not {only}"),
                (",", [first, rest]) => format!("{first}, {rest}"),
                (_, [left, right]) if depth == 0 => format!("{left} {operator} {right}"),
                (_, [left, right]) => format!("({left} {operator} {right})"),
                _ => "…".into(),
            }
        }
        _ => "…".into(),
    }
}

/// Each operand is the value of a parameter.
fn operands(expression: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    let is_input = |own: &Element| {
        own.is_a(Class::ParameterMembership) && !own.is_a(Class::ReturnParameterMembership)
    };
    let parameters = expression
        .contents()
        .filter(is_input)
        .flat_map(Element::contents);
    parameters.filter_map(|own| {
        own.contents()
            .find(|own| own.is_a(Class::FeatureValue))?
            .contents()
            .next()
    })
}
