//! What type the result of an expression has, and what bounds a multiplicity has, as far as a model shows that.

use super::verdict::{Verdict, require, undecided};
use crate::semantics::inference::{Found, List, Number, Query, Stop};
use crate::{Class, Property};

/// An expression that nests deeper is past the limit.
const MAX_DEPTH: usize = 64;

/// The library's functions for operators have such results, whatever their operands are.
const VAGUE_TYPES: [&str; 4] = [
    "Base::Anything",
    "Base::DataValue",
    "ScalarValues::ScalarValue",
    "ScalarValues::NumericalValue",
];

/// What a result must be.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    Boolean,
    Integer,
    Duration,
    TimeInstant,
}

impl Wanted {
    fn path(self) -> &'static str {
        match self {
            Self::Boolean => "ScalarValues::Boolean",
            Self::Integer => "ScalarValues::Integer",
            Self::Duration => "ISQBase::DurationValue",
            Self::TimeInstant => "Time::TimeInstantValue",
        }
    }
}

impl Query<'_> {
    /// The result of an expression, which is `{1}`, must be as wanted.
    pub(super) fn require_result(
        &mut self,
        expression: Number,
        wanted: Wanted,
        template: &'static str,
    ) -> Verdict {
        match self.gives(expression, wanted, 0)? {
            Some(is_as_wanted) => require(is_as_wanted, template, &[expression]),
            None => undecided("the type of the expression's result is not declared"),
        }
    }

    /// It is `None` where neither the result's type nor the operands tell.
    fn gives(&mut self, expression: Number, wanted: Wanted, depth: usize) -> Found<Option<bool>> {
        if depth > MAX_DEPTH {
            return Err(Stop::Limit);
        }
        let Some(result) = self.yielded_by(self.present(expression)?)? else {
            return Ok(None);
        };
        if self.is_a(self.present(result)?, Class::Expression) {
            return self.gives(result, wanted, depth + 1);
        }
        if self.specializes_library(result, wanted.path())?
            || (wanted == Wanted::Duration && self.is_measured_in_time(result)?)
        {
            return Ok(Some(true));
        }
        let mut types = self.types(result)?.to_vec();
        for path in VAGUE_TYPES {
            let vague = self.library(path)?;
            types.retain(|&declared| declared != vague);
        }
        if matches!(wanted, Wanted::Duration | Wanted::TimeInstant) {
            // A quantity of no particular kind may be one of time.
            let of_time = self.library(wanted.path())?;
            types =
                (self.filter(&types, &|query, it| Ok(!query.specializes(of_time, it)?))?).to_vec();
        }
        if !types.is_empty() {
            return Ok(Some(false));
        }
        if let Some(body) = self.first_target_of(expression, Class::ResultExpressionMembership)? {
            return self.gives(body, wanted, depth + 1);
        }
        match self.text(expression, Property::Operator) {
            Some(operator) => self.operator_gives(expression, operator, wanted, depth + 1),
            None => Ok(None),
        }
    }

    /// The feature whose values an expression yields. Its own result will not always do: that of a guard redefines
    /// the library's, and so is a boolean whatever is written.
    fn yielded_by(&mut self, expression: Number) -> Found<Option<Number>> {
        let class = self.class(expression);
        let function = match class {
            Class::FeatureReferenceExpression | Class::FeatureChainExpression => {
                let referent = self.referent(expression)?;
                let features = self.select(referent.into(), Class::Feature)?;
                return features
                    .first()
                    .map(|it| self.feature_target(it))
                    .transpose();
            }
            Class::LiteralBoolean => self.library("Performances::LiteralBooleanEvaluation")?,
            Class::LiteralInteger | Class::LiteralInfinity => {
                self.library("Performances::LiteralIntegerEvaluation")?
            }
            Class::LiteralRational => self.library("Performances::LiteralRationalEvaluation")?,
            Class::LiteralString => self.library("Performances::LiteralStringEvaluation")?,
            // The result of a cast has its type.
            Class::OperatorExpression if self.has_text(expression, Property::Operator, "as") => {
                expression
            }
            Class::OperatorExpression | Class::InvocationExpression => {
                self.instantiated_type(expression)?.unwrap_or(expression)
            }
            _ => expression,
        };
        self.result(self.present(function)?)
    }

    fn operator_gives(
        &mut self,
        expression: Number,
        operator: &str,
        wanted: Wanted,
        depth: usize,
    ) -> Found<Option<bool>> {
        use Wanted::{Boolean, Duration, Integer};

        let operands = self.arguments(expression)?;
        let is_logical = matches!(operator, "not" | "xor" | "&" | "|");
        let is_arithmetic = matches!(operator, "+" | "-" | "*" | "/" | "%" | "^" | "**");
        match (operator, wanted, &operands[..]) {
            ("[", Duration, &[_, unit]) => self.is_unit_of_time(unit),
            ("[", Boolean | Integer, _) => Ok(Some(false)),
            // The difference of two points in time is a duration too.
            ("+" | "-", Duration, _) => {
                Ok(self.all_give(&operands, wanted, depth)?.filter(|&it| it))
            }
            ("+" | "-" | "*" | "%" | "^" | "**", Integer, _) => {
                self.all_give(&operands, wanted, depth)
            }
            (_, Boolean, _) if is_logical => self.all_give(&operands, wanted, depth),
            (_, Boolean, _) if is_arithmetic => Ok(Some(false)),
            _ if is_logical => Ok(Some(false)),
            _ => Ok(None),
        }
    }

    fn all_give(
        &mut self,
        operands: &[Number],
        wanted: Wanted,
        depth: usize,
    ) -> Found<Option<bool>> {
        let mut answer = Some(true);
        for &operand in operands {
            match self.gives(operand, wanted, depth)? {
                Some(true) => {}
                Some(false) => return Ok(Some(false)),
                None => answer = None,
            }
        }
        Ok(answer)
    }

    /// Whether a quantity's measurement reference is a unit of duration.
    fn is_measured_in_time(&mut self, quantity: Number) -> Found<bool> {
        let reference = self.library("Quantities::TensorQuantityValue::mRef")?;
        let features = self.features(quantity)?;
        let found = self.find_first(&features, &|query, feature| {
            Ok(query.specializes(feature, reference)?
                && query.specializes_library(feature, "ISQBase::DurationUnit")?)
        })?;
        Ok(found.is_some())
    }

    /// Only a unit that is named tells by its type. One such as `m / (m/s)` would have to be worked out.
    fn is_unit_of_time(&mut self, unit: Number) -> Found<Option<bool>> {
        if !self.is_a(self.present(unit)?, Class::FeatureReferenceExpression) {
            return Ok(None);
        }
        let named = self.referent(unit)?;
        (named.map(|named| self.specializes_library(named, "ISQBase::DurationUnit"))).transpose()
    }

    /// A feature that declares bounds must have these. Where it declares none, the notation implies them.
    pub(super) fn require_bounds(
        &mut self,
        feature: Number,
        wanted: [f64; 2],
        template: &'static str,
    ) -> Verdict {
        let range = self.declared_range(feature)?;
        let bounds = self.gather(range.as_slice(), &Self::bounds)?;
        let mut numbers = Vec::new();
        for bound in bounds.iter() {
            match self.model_level_number(bound)? {
                Some(number) => numbers.push(number),
                None => return undecided("a bound of the multiplicity is not a constant"),
            }
        }
        let is_as_wanted = match numbers[..] {
            [] => true,
            [only] => [only, only] == wanted,
            _ => numbers == wanted,
        };
        require(is_as_wanted, template, &[])
    }

    /// Its own multiplicity if that has bounds, or else the named one from which that takes them.
    fn declared_range(&mut self, feature: Number) -> Found<Option<Number>> {
        let Some(multiplicity) = self.first_member(feature, Class::Multiplicity)? else {
            return Ok(None);
        };
        let subsettings = self.declared(multiplicity, Class::Subsetting)?;
        let candidates = List::One(multiplicity).followed_by(&self.targets(&subsettings)?);
        Ok(self.select(candidates, Class::MultiplicityRange)?.first())
    }
}
