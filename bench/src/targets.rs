//! Prints the table that compares measurements with the project's targets.
//!
//! A measurement is `None` where its job did not run, for example because simdjson is not
//! installed.

/// A target for a measurement.
#[derive(Clone, Copy)]
pub enum Bound {
    AtLeast(f64),
    AtMost(f64),
}

impl Bound {
    /// By how much the value beats the target. It is negative if the value misses it.
    pub fn margin(self, value: f64) -> f64 {
        match self {
            Self::AtLeast(least) => value - least,
            Self::AtMost(most) => most - value,
        }
    }
}

pub fn ratio(numerator: Option<f64>, denominator: Option<f64>) -> Option<f64> {
    Some(numerator? / denominator?)
}

/// The text of a table's cell, which is empty for a missing measurement.
pub fn cell(value: Option<f64>, decimals: usize) -> String {
    match value {
        Some(value) => format!("{value:.decimals$}"),
        None => String::new(),
    }
}

pub fn print_heading() {
    println!("\n| {:<72} | Measured | Target |        |", "");
    println!("|{:-<74}|---------:|-------:|--------|", "");
}

pub fn print_row(title: &str, measured: Option<f64>, bound: Bound) {
    let target = match bound {
        Bound::AtLeast(least) => format!("≥ {least}"),
        Bound::AtMost(most) => format!("≤ {most}"),
    };
    let verdict = match measured {
        None => "absent",
        Some(value) if bound.margin(value) >= 0.0 => "met",
        Some(_) => "missed",
    };
    let measured = cell(measured, 2);
    println!("| {title:<72} | {measured:>8} | {target:>6} | {verdict:<6} |");
}
