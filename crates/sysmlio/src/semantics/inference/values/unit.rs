//! Units of measurement, as products of powers.
//!
//! Two units are *alike* if they are the same product of base units, as `J/s` and `W` are. No number is ever
//! scaled, so `km` and `m` are unlike.

use std::fmt;
use std::sync::Arc;

use num_rational::Rational64;

use super::{Evaluator, Failure, Instance, Item, Number, Outcome};
use crate::{Class, Property};

/// The SI's derived units that have a symbol of their own. The library's outline has no definitions.
const DERIVED_UNITS: [(&str, &str); 13] = [
    ("C", "A⋅s"),
    ("F", "C/V"),
    ("H", "Wb/A"),
    ("Hz", "s⁻¹"),
    ("J", "N⋅m"),
    ("N", "kg⋅m/s²"),
    ("Pa", "N/m²"),
    ("S", "A/V"),
    ("T", "Wb/m²"),
    ("V", "W/A"),
    ("W", "J/s"),
    ("Wb", "V⋅s"),
    ("Ω", "V/A"),
];
const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
/// A unit may be defined by others down to this depth. That also ends a cycle.
const MAX_NESTING: usize = 32;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Debug)]
struct Factor {
    symbol: Arc<str>,
    /// For a unit that the model defines. It differs from every other, whatever its symbol.
    definition: Option<Number>,
    exponent: i32,
}

/// The default is the unit of a plain number.
#[derive(Clone, Default, Debug)]
pub(crate) struct Unit {
    written: Product,
    base: Product,
}

/// No two factors are of one unit, and none has the exponent 0.
#[derive(Clone, Default, Debug)]
struct Product(Arc<[Factor]>);

impl Product {
    fn of(symbol: &str, definition: Option<Number>) -> Self {
        Self(Arc::new([Factor {
            symbol: symbol.into(),
            definition,
            exponent: 1,
        }]))
    }

    /// This times a power of `other`, if that leaves every exponent whole.
    fn times(&self, other: &Self, power: Rational64) -> Option<Self> {
        let mut factors = self.0.to_vec();
        for factor in other.0.iter() {
            let scaled = power.numer().checked_mul(factor.exponent.into())?;
            let exponent = (scaled % power.denom() == 0).then(|| scaled / power.denom())?;
            let exponent = i32::try_from(exponent).ok()?;
            let same = factors
                .iter_mut()
                .find(|it| it.symbol == factor.symbol && it.definition == factor.definition);
            match same {
                Some(same) => same.exponent = same.exponent.checked_add(exponent)?,
                None => factors.push(Factor {
                    exponent,
                    ..factor.clone()
                }),
            }
        }
        factors.retain(|factor| factor.exponent != 0);
        Some(Self(factors.into()))
    }

    /// The base units in a symbol of the library, such as `kg⋅m⁻³` or `J/(kg⋅K)`.
    fn from_symbol(symbol: &str) -> Option<Self> {
        let (above, below) = symbol.split_once('/').unwrap_or((symbol, ""));
        let in_brackets = below.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
        // It is not clear where the `c` of `a/b⋅c` belongs.
        if in_brackets.is_none() && below.contains('⋅') {
            return None;
        }
        let mut product = Self::default();
        for (factors, sign) in [(above, 1), (in_brackets.unwrap_or(below), -1)] {
            for factor in factors.split_terminator('⋅') {
                let (name, exponent) = split_exponent(factor)?;
                let base = match DERIVED_UNITS.iter().find(|(derived, _)| *derived == name) {
                    Some((_, definition)) => Self::from_symbol(definition)?,
                    None => Self::of(name, None),
                };
                product = product.times(&base, (sign * exponent).into())?;
            }
        }
        Some(product)
    }
}

/// Splits `s⁻²` into `s` and -2.
fn split_exponent(factor: &str) -> Option<(&str, i64)> {
    let without_digits = factor.trim_end_matches(SUPERSCRIPTS);
    let name = without_digits.trim_end_matches('⁻');
    let sign = if name == without_digits { 1 } else { -1 };
    let mut digits = factor[without_digits.len()..].chars();
    let exponent = match (digits.next(), digits.next()) {
        (None, _) => 1,
        (Some(digit), None) => SUPERSCRIPTS.iter().position(|&it| it == digit)? as i64,
        _ => return None,
    };
    (!name.contains(['/', '(', ')'])).then_some((name, sign * exponent))
}

impl Unit {
    pub fn is_none(&self) -> bool {
        self.written.0.is_empty()
    }

    pub fn is_like(&self, other: &Self) -> bool {
        let (factors, other_factors) = (&self.base.0, &other.base.0);
        factors.len() == other_factors.len()
            && factors.iter().all(|factor| other_factors.contains(factor))
    }

    /// This times a power of `other`, as it would be written.
    fn times_as_written(&self, other: &Self, power: Rational64) -> Outcome<Self> {
        let base = self.base.times(&other.base, power).ok_or_else(|| {
            Failure::other(format!("`{other}` to the power {power} is not a unit"))
        })?;
        Ok(Self {
            written: (self.written.times(&other.written, power)).unwrap_or_else(|| base.clone()),
            base,
        })
    }

    /// The same, in base units where those are fewer. So `J` divided by `W` is `s`.
    pub fn times(&self, other: &Self, power: Rational64) -> Outcome<Self> {
        if other.is_none() {
            return Ok(self.clone());
        }
        let mut product = self.times_as_written(other, power)?;
        if product.base.0.len() < product.written.0.len() && !self.is_none() {
            product.written = product.base.clone();
        }
        Ok(product)
    }
}

/// Such as `kg`, `1/h` or `kg*m/s^2`.
impl fmt::Display for Unit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let factors = &self.written.0;
        let write = |factor: &Factor| {
            let is_alone = factors.len() == 1 && factor.exponent == 1;
            let symbol = match !is_alone && factor.symbol.contains(['/', '⋅', ' ']) {
                true => format!("({})", factor.symbol),
                false => factor.symbol.to_string(),
            };
            match factor.exponent.unsigned_abs() {
                1 => symbol,
                exponent => format!("{symbol}^{exponent}"),
            }
        };
        let above = factors.iter().filter(|factor| factor.exponent > 0);
        let below = factors.iter().filter(|factor| factor.exponent < 0);
        let (above, below): (Vec<_>, Vec<_>) =
            (above.map(write).collect(), below.map(write).collect());
        match above.is_empty() {
            true => formatter.write_str("1")?,
            false => formatter.write_str(&above.join("*"))?,
        }
        match &below[..] {
            [] => Ok(()),
            [only] => write!(formatter, "/{only}"),
            _ => write!(formatter, "/({})", below.join("*")),
        }
    }
}

impl Evaluator<'_> {
    /// The unit that an expression in square brackets stands for.
    pub(super) fn unit(&mut self, expression: Number, scope: Instance) -> Outcome<Unit> {
        self.nested_unit(expression, scope, 0)
    }

    fn nested_unit(
        &mut self,
        expression: Number,
        scope: Instance,
        nesting: usize,
    ) -> Outcome<Unit> {
        let no_unit = || Failure::other("what stands in square brackets is not a unit");
        self.spend(1)?;
        if nesting > MAX_NESTING {
            return Err(no_unit());
        }
        if self.class(expression)? == Class::FeatureReferenceExpression {
            let feature = self.referent(expression)?;
            return self.named_unit(feature, scope, nesting);
        }
        let (left, right, power) =
            match (self.operator(expression), &self.operands(expression)?[..]) {
                (Some(operator @ ("*" | "/")), &[left, right]) => {
                    let left = self.nested_unit(left, scope, nesting + 1)?;
                    (left, right, if operator == "*" { 1 } else { -1 }.into())
                }
                (Some("^" | "**"), &[base, exponent]) => {
                    let exponent = self.plain_number(exponent, scope)?.as_fraction();
                    (Unit::default(), base, exponent.ok_or_else(no_unit)?)
                }
                _ => {
                    return match &self.expression(expression, scope)?[..] {
                        [Item::Number(one)] if one.number.as_whole() == Some(1) => {
                            Ok(one.unit.clone())
                        }
                        &[Item::Object(unit)] => {
                            self.named_unit(self.feature(unit), unit, nesting + 1)
                        }
                        _ => Err(no_unit()),
                    };
                }
            };
        left.times_as_written(&self.nested_unit(right, scope, nesting + 1)?, power)
    }

    fn named_unit(&mut self, feature: Number, scope: Instance, nesting: usize) -> Outcome<Unit> {
        if let Some(known) = self.known.units.get(&feature) {
            return Ok(known.clone());
        }
        let short_name = self.ask(|query| query.name(feature, Property::ShortName))?;
        let symbol = short_name.map_or_else(|| self.plain_name(feature), Into::into);
        let is_standard = self.is_standard(feature);
        let written = Product::of(&symbol, Some(feature).filter(|_| !is_standard));
        if self.ask(|query| query.owning_type(feature))?.is_some() {
            // A feature of a type may stand for another unit in each instance.
            let instance = self.locate(feature, scope)?;
            if let Some(&(valued, definition)) = self.valuations(instance)?.first() {
                let scope = self.scope_of_value(instance, valued)?;
                return self.nested_unit(definition, scope, nesting + 1);
            }
        }
        let base = match self.ask(|query| query.value_of(feature))? {
            _ if is_standard => Product::from_symbol(&symbol),
            Some(definition) => match self.nested_unit(definition, scope, nesting + 1) {
                Ok(unit) => Some(unit.base),
                // A unit such as `1000 * W` is like no other.
                Err(Failure::Other(_)) => None,
                Err(failure) => return Err(failure),
            },
            None => None,
        };
        let unit = Unit {
            base: base.unwrap_or_else(|| written.clone()),
            written,
        };
        self.known.units.insert(feature, unit.clone());
        Ok(unit)
    }
}
