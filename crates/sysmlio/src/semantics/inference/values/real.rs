//! Numbers that stay exact for as long as they can, so that `0.1 + 0.2 == 0.3` holds as it does on paper.

use std::cmp::Ordering;

use num_rational::Rational64;
use num_traits::{CheckedAdd, CheckedDiv, CheckedMul, CheckedSub, ToPrimitive, checked_pow};

use super::{Failure, Outcome};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Real {
    Exact(Rational64),
    /// A finite number that is no fraction of two 64-bit integers, or is not known to be one.
    Rounded(f64),
}

impl Real {
    pub fn whole(number: i64) -> Self {
        match number {
            // It has no negative, which reducing a fraction may need.
            i64::MIN => Self::Rounded(number as f64),
            _ => Self::Exact(number.into()),
        }
    }

    /// The decimal number that a literal was written as, which is the shortest one that rounds to `literal`.
    pub fn from_literal(literal: f64) -> Outcome<Self> {
        let exact = || {
            let text = format!("{literal:?}");
            let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
            let decimals = digits.split_once('.').map_or(0, |(_, after)| after.len());
            let mantissa = Self::whole(digits.replace('.', "").parse().ok()?);
            let scale =
                Self::whole(10).exact_power(exponent.parse::<i64>().ok()? - decimals as i64);
            mantissa.multiply(scale?).ok()
        };
        match exact() {
            Some(number @ Self::Exact(_)) => Ok(number),
            _ => Self::rounded(literal),
        }
    }

    fn rounded(number: f64) -> Outcome<Self> {
        match number {
            _ if number.is_nan() => Err(Failure::other("the result is not a real number")),
            _ if number.is_infinite() => Err(Failure::other("a number is too large for 64 bits")),
            _ => Ok(Self::Rounded(number)),
        }
    }

    pub fn to_f64(self) -> f64 {
        match self {
            Self::Exact(fraction) => fraction.to_f64().unwrap_or(f64::NAN),
            Self::Rounded(number) => number,
        }
    }

    pub fn as_fraction(self) -> Option<Rational64> {
        match self {
            Self::Exact(fraction) => Some(fraction),
            Self::Rounded(_) => None,
        }
    }

    /// Its value, if that is exactly a whole number.
    pub fn as_whole(self) -> Option<i64> {
        let fraction = self.as_fraction().filter(Rational64::is_integer);
        fraction.map(|fraction| fraction.to_integer())
    }

    fn combine(
        self,
        other: Self,
        exact: fn(&Rational64, &Rational64) -> Option<Rational64>,
        rounded: fn(f64, f64) -> f64,
    ) -> Outcome<Self> {
        if let (Self::Exact(left), Self::Exact(right)) = (self, other)
            && let Some(result) = exact(&left, &right).filter(|result| *result.numer() != i64::MIN)
        {
            return Ok(Self::Exact(result));
        }
        Self::rounded(rounded(self.to_f64(), other.to_f64()))
    }

    pub fn add(self, other: Self) -> Outcome<Self> {
        self.combine(other, CheckedAdd::checked_add, |left, right| left + right)
    }

    pub fn subtract(self, other: Self) -> Outcome<Self> {
        self.combine(other, CheckedSub::checked_sub, |left, right| left - right)
    }

    pub fn multiply(self, other: Self) -> Outcome<Self> {
        self.combine(other, CheckedMul::checked_mul, |left, right| left * right)
    }

    pub fn divide(self, divisor: Self) -> Outcome<Self> {
        let divisor = divisor.unless_zero()?;
        self.combine(divisor, CheckedDiv::checked_div, |left, right| left / right)
    }

    /// The remainder, which has the sign of the dividend.
    pub fn remainder(self, divisor: Self) -> Outcome<Self> {
        let exact = |left: &Rational64, right: &Rational64| {
            left.checked_sub(&left.checked_div(right)?.trunc().checked_mul(right)?)
        };
        self.combine(divisor.unless_zero()?, exact, |left, right| left % right)
    }

    fn unless_zero(self) -> Outcome<Self> {
        match self.to_f64() == 0.0 {
            true => Err(Failure::other("it divides by zero")),
            false => Ok(self),
        }
    }

    pub fn power(self, exponent: Self) -> Outcome<Self> {
        if exponent.to_f64() < 0.0 {
            self.unless_zero()?;
        }
        match exponent.as_whole().and_then(|it| self.exact_power(it)) {
            Some(exact) => Ok(exact),
            None => Self::rounded(self.to_f64().powf(exponent.to_f64())),
        }
    }

    fn exact_power(self, exponent: i64) -> Option<Self> {
        let times = usize::try_from(exponent.unsigned_abs()).ok()?;
        let power = Self::Exact(checked_pow(self.as_fraction()?, times)?);
        match exponent < 0 {
            true => Self::whole(1).divide(power).ok(),
            false => Some(power),
        }
    }

    pub fn compare(self, other: Self) -> Ordering {
        match (self, other) {
            (Self::Exact(left), Self::Exact(right)) => left.cmp(&right),
            // Both are finite, so they have an order.
            _ => (self.to_f64().partial_cmp(&other.to_f64())).unwrap_or(Ordering::Equal),
        }
    }
}
