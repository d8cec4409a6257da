//! Expressions, with brackets only where they are needed.
//!
//! A sum or a sequence may be thousands of levels deep, so this keeps a stack of [`Piece`]s of its own.

use super::parts::{known_links, target_of};
use super::{MAX_DEPTH, Part, Parts, Printer};
use crate::notation::{Body, Precedence};
use crate::semantics::parsed::End;
use crate::semantics::{Answer, Node};
use crate::store::{Cell, Link, Stored};
use crate::{Class, Property};

/// Whether it is an expression that is written in line, and not declared like a feature.
pub(crate) fn is_inline(element: Node) -> bool {
    let classes = [
        Class::LiteralExpression,
        Class::FeatureReferenceExpression,
        Class::InstantiationExpression,
        Class::MetadataAccessExpression,
        Class::NullExpression,
    ];
    classes.into_iter().any(|class| element.is_a(class))
}

/// Whether it is a name or a literal without a sign, which is all that a bound can be.
pub(super) fn is_simple(expression: Node) -> bool {
    match expression.class() {
        Some(Class::FeatureReferenceExpression) => Parts::of(expression)
            .find(&|part| {
                part.member.is_some() && part.via_class() != Class::ReturnParameterMembership
            })
            .is_none(),
        _ => {
            expression.is_a(Class::LiteralExpression)
                && !literal(expression).is_some_and(|it| it.starts_with('-'))
        }
    }
}

/// What is still to be written.
#[derive(Clone, Copy)]
enum Piece<'m> {
    Text(&'m str),
    /// An operand, which gets brackets if it holds together less than this.
    Operand(Option<Node<'m>>, Precedence),
    /// The items of a sequence without its brackets.
    Items(Option<Node<'m>>),
    /// The name that a relationship leads to.
    Target(Node<'m>, Option<Link>),
    /// `{ … }` with the members of an expression.
    Body(Node<'m>),
    Literal(Node<'m>),
    /// Names from here on are units, or no longer are.
    Units(bool),
}

/// An expression, taken apart.
struct Operation<'m> {
    /// The value of each parameter that has one, with the redefinition that names that parameter.
    arguments: Vec<(Option<Node<'m>>, Option<Node<'m>>)>,
    /// What it names by a membership or by the type of a parameter.
    named: Option<Node<'m>>,
    /// Whether its first argument comes before that, as in `a->f(b)`.
    has_operand_first: bool,
}

impl<'m> Operation<'m> {
    fn operand(&self, position: usize) -> Option<Node<'m>> {
        self.arguments.get(position)?.0
    }

    /// The piece for what it names. Some tools give that only as the value of `property`, or as a `member`.
    fn name(&self, expression: Node<'m>, property: Property) -> Piece<'m> {
        match self.named {
            Some(relationship) => Piece::Target(relationship, target_of(relationship)),
            None => {
                let member = || expression.supplied_link(Property::Member);
                let is_outside = |&link: &Link| !expression.holds(link);
                let target = known_links(expression, property).first();
                Piece::Target(expression, target.or_else(|| member().filter(is_outside)))
            }
        }
    }
}

impl<'m> Printer<'_, 'm> {
    pub(super) fn expression(&mut self, expression: Option<Node<'m>>, least: Precedence) {
        self.pieces(&[Piece::Operand(expression, least)]);
    }

    /// Writes the `a` of `a.b`.
    pub(super) fn operand_before_dot(&mut self, operand: Option<Node<'m>>) {
        self.pieces(&before_dot(operand));
    }

    /// The operands of an expression, if it is `a..b`.
    pub(super) fn ends_of_range(&mut self, expression: Node<'m>) -> Option<[Option<Node<'m>>; 2]> {
        let range = (operator_of(expression) == "..").then(|| self.take_apart(expression))?;
        Some([range.operand(0), range.operand(1)])
    }

    /// Writes `at time`, `after duration` or `when condition`.
    pub(super) fn trigger(&mut self, trigger: Option<Node<'m>>) {
        if let Some(trigger) = trigger {
            self.word(trigger.supplied_text(Property::Kind).unwrap_or("when"));
            self.space();
            let argument = self.take_apart(trigger).operand(0);
            self.expression(argument, Precedence::Conditional);
        }
    }

    fn pieces(&mut self, pieces: &[Piece<'m>]) {
        // Each has the depth at which a parser will meet it.
        let mut waiting: Vec<_> = pieces
            .iter()
            .rev()
            .map(|&piece| (piece, self.depth))
            .collect();
        let mut is_unit = false;
        while let Some((piece, depth)) = waiting.pop() {
            self.is_too_deep |= depth > MAX_DEPTH;
            if self.pieces_left == 0 {
                return self.missing();
            }
            self.pieces_left -= 1;
            let mut inner = Vec::new();
            match piece {
                Piece::Text(text) => self.text(text),
                Piece::Units(are_units) => is_unit = are_units,
                Piece::Target(relationship, link) => {
                    self.end_of(relationship, End::Target, link, is_unit)
                }
                Piece::Literal(expression) => self.literal(expression),
                Piece::Body(body) => {
                    let was_on_one_line = std::mem::replace(&mut self.is_on_one_line, true);
                    self.braces(Class::Expression, Body::Calculation, &mut Parts::of(body));
                    self.is_on_one_line = was_on_one_line;
                }
                Piece::Items(Some(pair)) if operator_of(pair) == "," => {
                    let items = self.take_apart(pair).arguments;
                    for (position, &(item, _)) in items.iter().enumerate() {
                        push_item(&mut inner, position, item, position + 1 == items.len());
                    }
                    if items.is_empty() {
                        self.missing();
                    }
                }
                Piece::Items(only) => inner.push(Piece::Operand(only, Precedence::Conditional)),
                Piece::Operand(Some(expression), least) => {
                    if self.expand(expression, least, &mut inner) < least {
                        inner.insert(0, Piece::Text("("));
                        inner.push(Piece::Text(")"));
                    }
                }
                Piece::Operand(None, _) => self.missing(),
            }
            // A parser loops over left operands and over items, and recurses into all else.
            for (position, &inner) in inner.iter().enumerate().rev() {
                let is_level =
                    position == 0 || matches!((piece, inner), (Piece::Items(_), Piece::Items(_)));
                waiting.push((inner, depth + usize::from(!is_level)));
            }
        }
    }

    #[inline(never)]
    fn take_apart(&mut self, expression: Node<'m>) -> Operation<'m> {
        self.said(expression);
        let mut operation = Operation {
            arguments: Vec::new(),
            named: None,
            has_operand_first: false,
        };
        let mut parts = Parts::of(expression).0;
        let mut position = 0;
        while let Some(&part) = parts.get(position) {
            position += 1;
            let is_typing = part.via_class().is_a(Class::FeatureTyping);
            if (part.is_reference() || is_typing) && operation.named.is_none() {
                operation.named = part.via;
                operation.has_operand_first = !operation.arguments.is_empty();
            } else if part.member_class().is_a(Class::Expression) {
                // Old files have no parameter between an expression and its operands.
                self.said_part(part);
                operation.arguments.push((part.member, None));
            } else if let Some(parameter) = part.member.filter(|it| it.is_a(Class::Feature)) {
                self.said_part(part);
                let mut inside = Parts::of(parameter);
                if let Some(valuation) = inside.take(&Part::is_value) {
                    self.said_part(valuation);
                    let redefinition = inside.take_via(Class::Redefinition).and_then(|it| it.via);
                    operation.arguments.push((valuation.member, redefinition));
                }
                // That is the type of a test, or the arguments of a constructor.
                parts.append(&mut inside.0);
                // A chain expression has a feature whose name is empty.
                if parameter.supplied_text(Property::DeclaredName) == Some("") {
                    self.value(parameter, Property::DeclaredName);
                }
            }
        }
        operation
    }

    /// Appends the pieces of an expression, and returns how tightly they hold together.
    fn expand(
        &mut self,
        expression: Node<'m>,
        least: Precedence,
        pieces: &mut Vec<Piece<'m>>,
    ) -> Precedence {
        use Piece::{Items, Operand, Text};
        use Precedence::Primary;

        let class = expression.class().unwrap_or(Class::Element);
        if !is_inline(expression) {
            self.said(expression);
            pieces.push(Piece::Body(expression));
            return Primary;
        }
        let operation = self.take_apart(expression);
        let first = operation.operand(0);
        match class {
            Class::NullExpression => pieces.push(Text("null")),
            Class::FeatureReferenceExpression if first.is_some() => {
                pieces.push(Operand(first, least))
            }
            Class::FeatureReferenceExpression => {
                pieces.push(operation.name(expression, Property::Referent))
            }
            Class::MetadataAccessExpression => pieces.extend([
                operation.name(expression, Property::ReferencedElement),
                Text(".metadata"),
            ]),
            Class::FeatureChainExpression => {
                pieces.extend(before_dot(first));
                pieces.extend([
                    Text("."),
                    operation.name(expression, Property::TargetFeature),
                ]);
            }
            Class::IndexExpression => pieces.extend([
                Operand(first, Primary),
                Text("#("),
                Items(operation.operand(1)),
                Text(")"),
            ]),
            Class::CollectExpression | Class::SelectExpression => {
                match body_in(operation.operand(1)) {
                    Some(_) => {
                        let symbol = if class == Class::CollectExpression {
                            "."
                        } else {
                            ".?"
                        };
                        pieces.extend([
                            Operand(first, Primary),
                            Text(symbol),
                            Operand(operation.operand(1), Primary),
                        ]);
                    }
                    None => return self.expand_operator(expression, &operation, pieces),
                }
            }
            _ if class.is_a(Class::OperatorExpression) => {
                return self.expand_operator(expression, &operation, pieces);
            }
            _ if class.is_a(Class::InstantiationExpression) => {
                self.expand_invocation(expression, &operation, pieces)
            }
            _ => {
                pieces.push(Piece::Literal(expression));
                return if is_simple(expression) {
                    Primary
                } else {
                    Precedence::Unary
                };
            }
        }
        Primary
    }

    fn expand_operator(
        &mut self,
        expression: Node<'m>,
        operation: &Operation<'m>,
        pieces: &mut Vec<Piece<'m>>,
    ) -> Precedence {
        use Piece::{Items, Operand, Text};
        use Precedence::*;

        let operator = operator_of(expression);
        let operand = |position, least| Operand(operation.operand(position), least);
        let first = operation.operand(0);
        match (
            operator,
            operation.arguments.len(),
            Precedence::of_binary(operator),
        ) {
            (",", ..) => pieces.extend([Text("("), Items(Some(expression)), Text(")")]),
            ("#", ..=2, _) => pieces.extend([
                operand(0, Primary),
                Text("#("),
                Items(operation.operand(1)),
                Text(")"),
            ]),
            ("[", ..=2, _) => {
                let unit = [
                    Piece::Units(true),
                    Items(operation.operand(1)),
                    Piece::Units(false),
                ];
                pieces.extend(
                    [operand(0, Primary), Text(" [")]
                        .into_iter()
                        .chain(unit)
                        .chain([Text("]")]),
                );
            }
            ("if", ..=3, _) => {
                pieces.extend([
                    Text("if "),
                    operand(0, NullCoalescing),
                    Text(" ? "),
                    operand(1, Conditional),
                ]);
                pieces.extend([Text(" else "), operand(2, Conditional)]);
                return Conditional;
            }
            ("all", ..) => {
                pieces.extend([Text("all "), operation.name(expression, Property::Type)]);
                return Extent;
            }
            ("+" | "-" | "~" | "not", ..=1, _) => {
                pieces.extend([
                    Text(operator),
                    Text(if operator == "not" { " " } else { "" }),
                    operand(0, Extent),
                ]);
                return Unary;
            }
            (_, _, Some([Classification, left, _])) => {
                let inner = first.map(|it| (it.class(), self.take_apart(it)));
                match (first, inner) {
                    (Some(access), Some((Some(Class::MetadataAccessExpression), inner)))
                        if matches!(operator, "meta" | "@@") =>
                    {
                        pieces.extend([inner.name(access, Property::ReferencedElement), Text(" ")]);
                    }
                    // Without an operand, a test is about `self`.
                    (None, _)
                    | (
                        _,
                        Some((
                            Some(Class::FeatureReferenceExpression),
                            Operation { named: None, .. },
                        )),
                    ) if !matches!(operator, "meta" | "@@")
                        && first.is_none_or(is_reference_to_nothing) => {}
                    _ => pieces.extend([operand(0, left), Text(" ")]),
                }
                let is_bare = pieces.is_empty() && operator == "@";
                pieces.extend([
                    Text(operator),
                    Text(if is_bare { "" } else { " " }),
                    operation.name(expression, Property::Type),
                ]);
                return Classification;
            }
            (_, ..=2, Some([own, left, right])) => {
                let space = Text(if operator == ".." { "" } else { " " });
                pieces.extend([
                    operand(0, left),
                    space,
                    Text(operator),
                    space,
                    operand(1, right),
                ]);
                return own;
            }
            _ => {
                // An operator is the name of a function, and can be invoked like any other.
                self.medium
                    .note_changed(expression, Some(Property::Operator));
                let is_plain = !operator.contains(['\'', '\\', '\n', '\r']);
                pieces.extend([
                    Text("'"),
                    Text(if is_plain { operator } else { "…" }),
                    Text("'"),
                ]);
                push_arguments(&operation.arguments, pieces);
            }
        }
        Primary
    }

    fn expand_invocation(
        &mut self,
        expression: Node<'m>,
        operation: &Operation<'m>,
        pieces: &mut Vec<Piece<'m>>,
    ) {
        let is_constructor = expression.is_a(Class::ConstructorExpression);
        let mut arguments = &operation.arguments[..];
        let is_arrow = operation.has_operand_first && !is_constructor;
        if is_arrow {
            pieces.extend([
                Piece::Operand(operation.operand(0), Precedence::Primary),
                Piece::Text("->"),
            ]);
            arguments = &arguments[1..];
        }
        pieces.extend(is_constructor.then_some(Piece::Text("new ")));
        pieces.push(operation.name(expression, Property::InstantiatedType));

        // After an arrow, an argument that is a body or a function may stand without brackets. It is then
        // an operand, whose membership is private.
        let is_operand = |argument: Node<'m>| {
            let membership = argument
                .container()
                .and_then(|it| it.0.container())
                .and_then(|it| it.0.container());
            membership.is_some_and(|it| it.0.supplied_text(Property::Visibility) == Some("private"))
        };
        if let (true, &[(Some(argument), None)]) = (is_arrow, arguments)
            && let Some(body) = body_in(Some(argument)).filter(|_| is_operand(argument))
        {
            pieces.push(Piece::Text(" "));
            match Parts::of(body).0[..] {
                [
                    Part {
                        via: Some(typing),
                        member: None,
                    },
                ] if typing.is_a(Class::FeatureTyping) => {
                    self.take_apart(argument);
                    pieces.push(Piece::Target(typing, target_of(typing)));
                }
                _ => pieces.push(Piece::Operand(Some(argument), Precedence::Primary)),
            }
            return;
        }
        push_arguments(arguments, pieces);
    }

    fn literal(&mut self, expression: Node<'m>) {
        self.medium.note_said(expression, Some(Property::Value));
        let unusable = expression.unusable_literal_value();
        match (unusable, expression.get(Property::Value)) {
            (Some(_), _) if self.is_file() => {}
            (Some(Cell::Text(text)), _) | (None, Ok(Answer::Cell(Cell::Text(text)))) => {
                return self.string(text);
            }
            // A string has no default, and tools leave an empty one out.
            (None, _) if expression.is_a(Class::LiteralString) => return self.string(""),
            _ => {
                if let Some(text) = literal(expression) {
                    return self.text(&text);
                }
            }
        }
        self.medium.note_changed(expression, Some(Property::Value));
        self.missing();
    }
}

fn operator_of(expression: Node<'_>) -> &str {
    match expression.get(Property::Operator) {
        Ok(Answer::Cell(Cell::Text(operator))) => operator,
        _ => "",
    }
}

/// The text of a literal other than a string. A value of the wrong kind is shown as it was given.
fn literal(expression: Node) -> Option<String> {
    if expression.is_a(Class::LiteralInfinity) {
        return Some("*".into());
    }
    let Ok(Answer::Cell(value)) = expression.get(Property::Value) else {
        return None;
    };
    Some(match expression.unusable_literal_value().unwrap_or(value) {
        Cell::Boolean(boolean) => boolean.to_string(),
        Cell::Integer(integer) => integer.to_string(),
        Cell::Real(real) => format!("{real:?}"),
        Cell::Digits(digits) | Cell::QuotedDigits(digits) => digits.into(),
        Cell::Null => "null".into(),
        _ => return None,
    })
}

/// A full export gives such a reference the library's `self` as its derived `referent`.
fn is_reference_to_nothing(reference: Node) -> bool {
    let is_self = |link| {
        let id = reference.store().ids.target_id(link);
        id.and_then(crate::semantics::library::name) == Some("Base::Anything::self")
    };
    is_simple(reference)
        && known_links(reference, Property::Referent)
            .iter()
            .all(is_self)
}

/// The plain expression that a reference has as its value, such as `{ in x; x > 0 }`.
fn body_in(reference: Option<Node<'_>>) -> Option<Node<'_>> {
    let reference = reference.filter(|it| it.class() == Some(Class::FeatureReferenceExpression))?;
    Parts::of(reference)
        .take(&|part| part.member_class() == Class::Expression)?
        .member
}

/// `a.b.c` is one chain expression, so one inside another needs brackets.
fn before_dot(operand: Option<Node<'_>>) -> [Piece<'_>; 3] {
    let is_chain = operand.is_some_and(|it| it.is_a(Class::FeatureChainExpression));
    let [opening, closing] = if is_chain { ["(", ")"] } else { ["", ""] }.map(Piece::Text);
    let operand = Piece::Operand(operand, Precedence::Primary);
    if is_chain {
        [opening, operand, closing]
    } else {
        [operand, opening, closing]
    }
}

/// Appends one item of a sequence. The last may be the rest of that sequence.
fn push_item<'m>(
    pieces: &mut Vec<Piece<'m>>,
    position: usize,
    item: Option<Node<'m>>,
    is_last: bool,
) {
    pieces.extend((position > 0).then_some(Piece::Text(", ")));
    pieces.push(if is_last {
        Piece::Items(item)
    } else {
        Piece::Operand(item, Precedence::Conditional)
    });
}

fn push_arguments<'m>(
    arguments: &[(Option<Node<'m>>, Option<Node<'m>>)],
    pieces: &mut Vec<Piece<'m>>,
) {
    pieces.push(Piece::Text("("));
    for (position, &(value, redefinition)) in arguments.iter().enumerate() {
        pieces.extend((position > 0).then_some(Piece::Text(", ")));
        if let Some(redefinition) = redefinition {
            pieces.extend([
                Piece::Target(redefinition, target_of(redefinition)),
                Piece::Text(" = "),
            ]);
        }
        pieces.push(Piece::Operand(value, Precedence::Conditional));
    }
    pieces.push(Piece::Text(")"));
}
