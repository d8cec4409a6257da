//! The table that judges measurements against the project's targets.

pub enum Bound {
    AtLeast(f64),
    AtMost(f64),
}

pub fn ratio(a: Option<f64>, b: Option<f64>) -> Option<f64> {
    Some(a? / b?)
}

pub fn print_heading() {
    println!(
        "\n| {:<72} | Measured | Target |        |\n|{:-<74}|---------:|-------:|--------|",
        "", ""
    );
}

pub fn row(what: String, measured: Option<f64>, bound: Bound) {
    let (target, is_met) = match bound {
        Bound::AtLeast(least) => (format!("≥ {least}"), measured.map(|value| value >= least)),
        Bound::AtMost(most) => (format!("≤ {most}"), measured.map(|value| value <= most)),
    };
    let verdict = is_met.map_or("absent", |is_met| if is_met { "met" } else { "missed" });
    let measured = measured
        .map(|value| format!("{value:.2}"))
        .unwrap_or_default();
    println!("| {what:<72} | {measured:>8} | {target:>6} | {verdict:<6} |");
}
