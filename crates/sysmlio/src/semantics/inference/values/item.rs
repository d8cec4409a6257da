//! The items that a value is a sequence of, and arithmetic with units.

use std::cmp::Ordering;
use std::sync::Arc;

use super::unit::Unit;
use super::{Failure, Instance, Outcome, Real};

/// Every value is a sequence. A single number is one of length 1, and `null` is the empty one.
pub(crate) type Items = Arc<[Item]>;

#[derive(Clone, Debug)]
pub(crate) enum Item {
    Boolean(bool),
    Number(Quantity),
    Text(Arc<str>),
    /// A literal of an enumeration, or else whatever an instance without a value stands for.
    Object(Instance),
}

impl Item {
    pub(super) fn alone(self) -> Items {
        Arc::new([self])
    }

    pub(super) fn whole(number: i64) -> Self {
        Self::Number(Real::whole(number).into())
    }
}

/// A number, with or without a unit.
#[derive(Clone, Debug)]
pub(crate) struct Quantity {
    pub number: Real,
    pub unit: Unit,
    /// The sum of nothing is zero in any unit.
    fits_any_unit: bool,
}

impl From<Real> for Quantity {
    fn from(number: Real) -> Self {
        Self::new(number, Unit::default())
    }
}

impl Quantity {
    pub fn new(number: Real, unit: Unit) -> Self {
        Self {
            number,
            unit,
            fits_any_unit: false,
        }
    }

    pub fn empty_sum() -> Self {
        Self {
            fits_any_unit: true,
            ..Real::whole(0).into()
        }
    }

    /// The one of the two that has the unit of both. It fails if their units are unlike.
    fn common<'a>(&'a self, other: &'a Self) -> Outcome<&'a Self> {
        let describe = |unit: &Unit| match unit.is_none() {
            true => "a number without a unit".to_owned(),
            false => format!("`{unit}`"),
        };
        match () {
            _ if self.fits_any_unit => Ok(other),
            _ if other.fits_any_unit || self.unit.is_like(&other.unit) => Ok(self),
            _ => Err(Failure::other(format!(
                "it mixes unlike units: {} and {}",
                describe(&self.unit),
                describe(&other.unit)
            ))),
        }
    }

    /// Adds, subtracts or takes the remainder, which all need like units.
    pub fn combine(
        &self,
        other: &Self,
        operation: fn(Real, Real) -> Outcome<Real>,
    ) -> Outcome<Self> {
        let common = self.common(other)?.clone();
        Ok(Self {
            number: operation(self.number, other.number)?,
            ..common
        })
    }

    pub fn compare(&self, other: &Self) -> Outcome<Ordering> {
        self.common(other)?;
        Ok(self.number.compare(other.number))
    }

    pub fn multiply(&self, other: &Self) -> Outcome<Self> {
        Ok(Self {
            number: self.number.multiply(other.number)?,
            unit: self.unit.times(&other.unit, 1.into())?,
            fits_any_unit: self.fits_any_unit || other.fits_any_unit,
        })
    }

    pub fn divide(&self, divisor: &Self) -> Outcome<Self> {
        Ok(Self {
            number: self.number.divide(divisor.number)?,
            unit: self.unit.times(&divisor.unit, (-1).into())?,
            fits_any_unit: self.fits_any_unit,
        })
    }

    pub fn power(&self, exponent: &Self) -> Outcome<Self> {
        exponent.common(&Real::whole(1).into())?;
        let unit = match exponent.number.as_fraction() {
            Some(fraction) => Unit::default().times(&self.unit, fraction)?,
            None if self.unit.is_none() => Unit::default(),
            None => return Err(Failure::other("the exponent of a unit is not exact")),
        };
        Ok(Self::new(self.number.power(exponent.number)?, unit))
    }
}
