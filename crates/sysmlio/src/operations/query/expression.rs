//! Simple expressions and multiplicities as text, for labels. Whatever is too long or too deep
//! becomes `…`.

use super::{known_links, naming};
use crate::semantics::{Answer, Node, features};
use crate::store::{Cell, Stored};
use crate::{Class, JsonText, Property};

const ELLIPSIS: &str = "…";
const MAX_DEPTH: usize = 4;
const MAX_OPERANDS: usize = 6;

/// Whether it is an expression that is written in line, and not declared like a feature.
pub(super) fn is_inline(node: Node) -> bool {
    let classes = [
        Class::LiteralExpression,
        Class::FeatureReferenceExpression,
        Class::InstantiationExpression,
        Class::NullExpression,
    ];
    classes.into_iter().any(|class| node.is_a(class))
}

/// The bounds of a multiplicity range, such as `[0..*]`, if it is one and has any.
pub(super) fn bounds(range: Node) -> Option<String> {
    let links = known_links(range, Property::Bound).into_iter();
    let bounds: Vec<_> = links
        .filter_map(|link| range.context().resolve(link))
        .map(text)
        .collect();
    (!bounds.is_empty()).then(|| format!("[{}]", bounds.join("..")))
}

pub(super) fn text(expression: Node) -> String {
    text_at_depth(expression, 0)
}

fn text_at_depth(expression: Node, depth: usize) -> String {
    match expression.class() {
        Some(Class::LiteralInfinity) => "*".into(),
        Some(Class::NullExpression) => "null".into(),
        Some(Class::FeatureReferenceExpression) => referenced_name(expression, Property::Referent),
        Some(class) if class.is_a(Class::LiteralExpression) => literal(expression),
        Some(class) if class.is_a(Class::OperatorExpression) && depth < MAX_DEPTH => {
            operation(expression, depth)
        }
        _ => ELLIPSIS.into(),
    }
}

fn referenced_name(expression: Node, property: Property) -> String {
    match known_links(expression, property).first() {
        Some(link) => naming::short_target_name(expression.context(), link),
        None => ELLIPSIS.into(),
    }
}

fn literal(expression: Node) -> String {
    let Ok(Answer::Cell(value)) = expression.get(Property::Value) else {
        return ELLIPSIS.into();
    };
    // A value of the wrong kind is shown as it was written.
    match expression.unusable_literal_value().unwrap_or(value) {
        Cell::Boolean(boolean) => boolean.to_string(),
        Cell::Integer(integer) => integer.to_string(),
        Cell::Real(real) => format!("{real:?}"),
        Cell::Digits(digits) | Cell::QuotedDigits(digits) => digits.into(),
        Cell::Text(text) => JsonText::from(text).into(),
        Cell::Null => "null".into(),
        _ => ELLIPSIS.into(),
    }
}

fn operation(expression: Node, depth: usize) -> String {
    let operator = expression
        .get(Property::Operator)
        .ok()
        .and_then(Answer::into_text)
        .unwrap_or_default();
    let operands = features::operands(expression).take(MAX_OPERANDS);
    let operands: Vec<_> = operands
        .map(|operand| text_at_depth(operand, depth + 1))
        .collect();
    match (&*operator, &operands[..]) {
        (".", [owner]) => format!(
            "{owner}.{}",
            referenced_name(expression, Property::TargetFeature)
        ),
        ("[", [amount, unit]) => format!("{amount} [{unit}]"),
        ("-" | "+" | "~", [only]) => format!("{operator}{only}"),
        ("not", [only]) => format!("not {only}"),
        (",", [first, rest]) => format!("{first}, {rest}"),
        (_, [left, right]) if depth == 0 => format!("{left} {operator} {right}"),
        (_, [left, right]) => format!("({left} {operator} {right})"),
        _ => ELLIPSIS.into(),
    }
}
