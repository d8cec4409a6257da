//! Evaluates the expressions on which a model's structure depends: the conditions of filters, and the
//! `baseType` of semantic metadata.

use std::borrow::Cow;

use super::{Found, List, Number, Query, Question, Stop};
use crate::semantics::Answer;
use crate::store::Cell;
use crate::{Class, Property};

/// An expression that nests deeper is past the limit. That also ends a value that refers to itself.
const MAX_DEPTH: usize = 64;

/// The library's functions that can be evaluated on a model, by KerML 7.4.9.
const MODEL_LEVEL_OPERATORS: &str = "== != === !== istype hastype @ @@ as meta , # + - * / % ^ ** .. < > <= >= not xor | & if ?? and or implies . collect select";

#[derive(Clone, PartialEq)]
enum Value<'m> {
    Null,
    Boolean(bool),
    Number(f64),
    Text(Cow<'m, str>),
    /// A feature or other element, such as the literal of an enumeration.
    Element(Number),
}

/// What an expression is evaluated for.
#[derive(Clone, Copy)]
struct Frame {
    subject: Number,
    depth: usize,
}

impl<'m> Query<'m> {
    /// Whether an element meets the condition of a filter.
    pub(super) fn meets(&mut self, subject: Number, condition: Number) -> Found<bool> {
        let frame = Frame { subject, depth: 0 };
        Ok(self.evaluate(Some(condition), frame)? == Value::Boolean(true))
    }

    /// The `baseType` of a metadata feature about `subject`, if that is semantic metadata.
    pub(super) fn base_type(&mut self, metadata: Number, subject: Number) -> Found<Option<Number>> {
        if !self.specializes_library(metadata, "Metaobjects::SemanticMetadata")? {
            return Ok(None);
        }
        let base_type = self.library("Metaobjects::SemanticMetadata::baseType")?;
        match self.value_in(metadata, base_type, Frame { subject, depth: 0 })? {
            Value::Element(base) if self.is_a(self.present(base)?, Class::Type) => Ok(Some(base)),
            _ => Ok(None),
        }
    }

    /// The number that an expression gives on the model alone, if it gives one. `*` is infinite.
    #[cfg(feature = "rules")]
    pub(super) fn model_level_number(&mut self, expression: Number) -> Found<Option<f64>> {
        if !self.is_evaluable(expression)? {
            return Ok(None);
        }
        let frame = Frame {
            subject: expression,
            depth: 0,
        };
        Ok(match self.evaluate(Some(expression), frame)? {
            Value::Number(number) => Some(number),
            _ => None,
        })
    }

    fn evaluate(&mut self, expression: Option<Number>, mut frame: Frame) -> Found<Value<'m>> {
        let Some(expression) = expression else {
            return Ok(Value::Null);
        };
        frame.depth += 1;
        if frame.depth > MAX_DEPTH {
            return Err(Stop::Limit);
        }
        self.spend(1)?;
        let class = self.class(self.present(expression)?);
        if class.is_a(Class::LiteralExpression) {
            return match self.cell(expression, Property::Value) {
                _ if class == Class::LiteralInfinity => Ok(Value::Number(f64::INFINITY)),
                Cell::Null if expression.is_of_library() => Err(Stop::Abridged(expression)),
                cell => Ok(Value::from_cell(cell)),
            };
        }
        if class == Class::FeatureReferenceExpression {
            let feature = self.referent_or_self(expression)?;
            return self.evaluate_feature(feature, frame);
        }
        if class == Class::MetadataAccessExpression {
            return Ok(self
                .referent(expression)?
                .map_or(Value::Null, Value::Element));
        }
        if self
            .entry(expression)
            .is_some_and(|entry| entry.marks.lacks_arguments)
        {
            return Err(Stop::Abridged(expression));
        }
        match self.text(expression, Property::Operator) {
            Some(operator) => self.evaluate_operator(expression, operator, frame),
            None => {
                let result = self.first_target_of(expression, Class::ResultExpressionMembership)?;
                self.evaluate(result, frame)
            }
        }
    }

    /// A feature of a metaclass has the value that the subject's metadata gives it.
    fn evaluate_feature(&mut self, feature: Number, frame: Frame) -> Found<Value<'m>> {
        let owner = self.owning_type(feature)?;
        if self.is_a(feature, Class::Expression) && !self.is_a(feature, Class::Usage) {
            // An operator has an operand that it may skip in this form.
            return self.evaluate(Some(feature), frame);
        }
        match owner {
            Some(owner) if self.is_a(owner, Class::Metaclass) => {
                let annotated = self.library("Metaobjects::Metaobject::annotatedElement")?;
                if self.specializes(feature, annotated)? {
                    return Ok(Value::Element(frame.subject));
                }
                let metadata = self.metadata_of_type(frame.subject, owner)?;
                self.feature_of(metadata, feature, frame)
            }
            _ if self.is_a(feature, Class::EnumerationUsage) && owner.is_none() => {
                Ok(Value::Element(feature))
            }
            _ => match self.value_of(feature)? {
                Some(value) => self.evaluate(Some(value), frame),
                None if self.own_name(feature, Property::Name) == Some("self") => {
                    Ok(Value::Element(frame.subject))
                }
                None => Ok(Value::Element(feature)),
            },
        }
    }

    /// The value of `feature` in `owner`. Where the feature is one of a reflective metaclass, such as
    /// `KerML::Type::isAbstract`, that is the owner's property.
    fn feature_of(
        &mut self,
        owner: Option<Number>,
        feature: Number,
        frame: Frame,
    ) -> Found<Value<'m>> {
        let Some(owner) = owner else {
            return Ok(Value::Null);
        };
        let metaclass = self.owning_type(feature)?;
        if metaclass
            .map(|metaclass| self.reflected_class(metaclass))
            .transpose()?
            .flatten()
            .is_none()
        {
            return self.value_in(owner, feature, frame);
        }
        let name = self.name(feature, Property::Name)?;
        let property = name.and_then(|name| Property::from_name(&name));
        let Some(effective) = property.and_then(|property| self.class(owner).effective(property))
        else {
            return Ok(Value::Null);
        };
        Ok(match self.value(owner, effective)? {
            super::properties::Value::Elements(elements) => {
                elements.first().map_or(Value::Null, Value::Element)
            }
            super::properties::Value::Other(Answer::Cell(cell)) => Value::from_cell(cell),
            super::properties::Value::Other(other) => {
                other.into_text().map_or(Value::Null, Value::Text)
            }
        })
    }

    /// The value of the feature of `owner` that is or redefines `wanted`.
    fn value_in(&mut self, owner: Number, wanted: Number, frame: Frame) -> Found<Value<'m>> {
        for feature in self.features(owner)?.iter() {
            let redefined = self.all_redefined(feature)?;
            if redefined.contains(&wanted) {
                let values = self.gather(&redefined, &|query, feature| {
                    Ok(query.value_of(feature)?.into())
                })?;
                return self.evaluate(values.first(), frame);
            }
        }
        Ok(Value::Null)
    }

    /// The metaclass that a type of the library's packages `KerML` and `SysML` reflects.
    pub(super) fn reflected_class(&mut self, metaclass: Number) -> Found<Option<Class>> {
        let Some(class) = self
            .own_name(metaclass, Property::Name)
            .and_then(Class::from_name)
        else {
            return Ok(None);
        };
        let element = self.library("KerML::Root::Element")?;
        let is_reflective =
            self.is_library_element(metaclass)? && self.specializes(metaclass, element)?;
        Ok(is_reflective.then_some(class))
    }

    /// The subject's metadata of this type. For a reflective metaclass, that is the subject itself.
    fn metadata_of_type(&mut self, subject: Number, metaclass: Number) -> Found<Option<Number>> {
        if let Some(class) = self.reflected_class(metaclass)? {
            return Ok(self.is_a(self.present(subject)?, class).then_some(subject));
        }
        let metadata = self
            .metadata(subject)?
            .followed_by(&self.metadata_from_elsewhere(subject));
        let matching = self.filter(&metadata, &|query, feature| {
            query.specializes(feature, metaclass)
        })?;
        Ok(matching.first())
    }

    /// The metadata that names the subject after `about`.
    fn metadata_from_elsewhere(&mut self, subject: Number) -> Vec<Number> {
        let mut annotating = self.unowned_relationships(subject);
        annotating.retain(|&annotation| self.is_a(annotation, Class::Annotation));
        let owners = annotating
            .into_iter()
            .filter_map(|annotation| self.container(annotation));
        let mut metadata: Vec<_> = owners.collect();
        metadata.retain(|&owner| self.is_a(owner, Class::MetadataFeature));
        metadata
    }

    fn operand(&mut self, expression: Number, position: usize, frame: Frame) -> Found<Value<'m>> {
        let argument = self.argument(expression, position)?;
        self.evaluate(argument, frame)
    }

    fn evaluate_operator(
        &mut self,
        expression: Number,
        operator: &str,
        frame: Frame,
    ) -> Found<Value<'m>> {
        use Value::{Boolean, Null, Number as Real};

        if matches!(operator, "@" | "@@" | "istype" | "hastype" | "as" | "meta") {
            return self.classify(expression, operator, frame);
        }
        let left = self.operand(expression, 0, frame)?;
        match (operator, &left) {
            (".", &Value::Element(source)) => {
                let Some(feature) = self.referent(expression)? else {
                    return Ok(Null);
                };
                return self.feature_of(Some(source), feature, frame);
            }
            ("if", &Boolean(holds)) => {
                return self.operand(expression, if holds { 1 } else { 2 }, frame);
            }
            ("not", &Boolean(holds)) => return Ok(Boolean(!holds)),
            ("and", Boolean(false)) | ("or", Boolean(true)) => return Ok(left),
            ("implies", Boolean(false)) => return Ok(Boolean(true)),
            ("??", _) if left != Null => return Ok(left),
            _ => {}
        }
        let is_unary = self.argument(expression, 1)?.is_none();
        Ok(
            match (operator, left, self.operand(expression, 1, frame)?) {
                ("==" | "===", left, right) => Boolean(left == right),
                ("!=" | "!==", left, right) => Boolean(left != right),
                ("??", _, right) | ("and" | "or" | "implies", Boolean(_), right) => right,
                // An element without the metadata that one side asks about may still meet the other.
                ("or" | "|", _, Boolean(true)) | ("|", Boolean(true), _) => Boolean(true),
                ("|", Boolean(_), Boolean(_)) => Boolean(false),
                ("&", Boolean(left), Boolean(right)) => Boolean(left && right),
                ("xor", Boolean(left), Boolean(right)) => Boolean(left != right),
                ("-", Real(only), _) if is_unary => Real(-only),
                ("+", Real(only), _) if is_unary => Real(only),
                ("+", Value::Text(left), Value::Text(right)) => Value::Text(left + right),
                (_, Real(left), Real(right)) => calculate(operator, left, right),
                _ => Null,
            },
        )
    }

    /// Evaluates a test or cast, whose type is that of a parameter with no value. Without an operand
    /// it is about the subject.
    fn classify(&mut self, expression: Number, operator: &str, frame: Frame) -> Found<Value<'m>> {
        let operand = match self.argument(expression, 0)? {
            Some(argument) => self.evaluate(Some(argument), frame)?,
            None => Value::Element(frame.subject),
        };
        let features = self.owned_features(expression)?;
        let types = self.gather(&features, &|query, feature| {
            query.targets_of(feature, Class::FeatureTyping)
        })?;
        let (Value::Element(element), Some(wanted)) = (operand, types.first()) else {
            return Ok(Value::Null);
        };
        let found = match self.is_a(self.present(wanted)?, Class::Metaclass) {
            true => self.metadata_of_type(element, wanted)?,
            false => self.specializes(element, wanted)?.then_some(element),
        };
        Ok(match operator {
            "as" | "meta" => found.map_or(Value::Null, Value::Element),
            _ => Value::Boolean(found.is_some()),
        })
    }

    /// The `isModelLevelEvaluable` of an expression or a function.
    pub(super) fn is_evaluable(&mut self, element: Number) -> Found<bool> {
        let answer = self.remember(Question::Evaluable, element, |query, element| {
            Ok(List::from(
                query.work_out_evaluable(element)?.then_some(element),
            ))
        });
        Ok(!answer?.is_empty())
    }

    fn are_all_evaluable(&mut self, elements: &[Number]) -> Found<bool> {
        Ok(self.filter(elements, &Self::is_evaluable)?.len() == elements.len())
    }

    fn work_out_evaluable(&mut self, element: Number) -> Found<bool> {
        use Class as C;

        if let Some(entry) = self
            .entry(element)
            .filter(|entry| entry.marks.lacks_arguments)
        {
            return Ok(entry.marks.is_evaluable);
        }
        let class = self.class(self.present(element)?);
        Ok(match class {
            C::NullExpression | C::MetadataAccessExpression => true,
            _ if class.is_a(C::LiteralExpression) => true,
            _ if class.is_a(C::Usage) => false,
            _ if class.is_a(C::Function) => self.is_evaluable_function(element)?,
            C::FeatureReferenceExpression => {
                let referent = self.referent_or_self(element)?;
                self.is_evaluable_referent(referent)?
            }
            _ if class.is_a(C::InstantiationExpression) => {
                let function = match class {
                    C::ConstructorExpression => None,
                    _ => Some(self.instantiated_type(element)?.unwrap_or(element)),
                };
                if !self.are_all_evaluable(function.as_slice())? {
                    return Ok(false);
                }
                let arguments = self.arguments(element)?;
                self.are_all_evaluable(&arguments)?
            }
            _ => self.is_evaluable_body(element)?,
        })
    }

    fn is_evaluable_function(&mut self, function: Number) -> Found<bool> {
        let name = self.own_name(function, Property::Name).unwrap_or_default();
        let package = self.owning_namespace(function)?;
        let package_name = package.and_then(|package| self.own_name(package, Property::Name));
        Ok(matches!(
            package_name,
            Some("BaseFunctions" | "DataFunctions" | "ControlFunctions")
        ) && MODEL_LEVEL_OPERATORS
            .split(' ')
            .any(|operator| operator == name)
            && self.is_library_element(function)?)
    }

    fn is_evaluable_referent(&mut self, referent: Number) -> Found<bool> {
        if self.specializes_library(referent, "Base::Anything::self")? {
            return Ok(true);
        }
        if self.is_a(referent, Class::Expression) && self.is_evaluable(referent)? {
            return Ok(true);
        }
        if let Some(owner) = self.owning_type(referent)? {
            return Ok(
                self.is_a(owner, Class::Metaclass) || self.is_a(owner, Class::MetadataFeature)
            );
        }
        let value = self.value_of(referent)?;
        Ok(self.featuring_types(referent)?.is_empty()
            && self.are_all_evaluable(value.as_slice())?)
    }

    /// A plain expression may have only bare parameters and a result expression.
    fn is_evaluable_body(&mut self, expression: Number) -> Found<bool> {
        let specializations = self.owned(expression, Class::Specialization)?;
        let features = self.owned_features(expression)?;
        let allowed = self.filter(&features, &|query, feature| {
            if query
                .membership(feature, Class::ResultExpressionMembership)?
                .is_some()
            {
                return query.is_evaluable(feature);
            }
            Ok(
                (query.direction(feature) == Some("in") || query.is_result(feature)?)
                    && query.owned_features(feature)?.is_empty()
                    && query.value_of(feature)?.is_none(),
            )
        })?;
        Ok(allowed.len() == features.len()
            && specializations
                .iter()
                .all(|specialization| self.is_implied(specialization)))
    }
}

fn calculate(operator: &str, left: f64, right: f64) -> Value<'static> {
    match operator {
        "<" => Value::Boolean(left < right),
        ">" => Value::Boolean(left > right),
        "<=" => Value::Boolean(left <= right),
        ">=" => Value::Boolean(left >= right),
        "+" => Value::Number(left + right),
        "-" => Value::Number(left - right),
        "*" => Value::Number(left * right),
        "/" => Value::Number(left / right),
        "%" => Value::Number(left % right),
        "^" | "**" => Value::Number(left.powf(right)),
        _ => Value::Null,
    }
}

impl<'m> Value<'m> {
    fn from_cell(cell: Cell<'m>) -> Self {
        match cell {
            Cell::Boolean(value) => Self::Boolean(value),
            Cell::Integer(integer) => Self::Number(integer as f64),
            Cell::Real(real) => Self::Number(real),
            other => Answer::Cell(other)
                .into_text()
                .map_or(Self::Null, Self::Text),
        }
    }
}
