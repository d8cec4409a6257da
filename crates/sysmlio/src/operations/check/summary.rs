//! A report as text for people: one line for each code, and on request its occurrences below that.

use std::fmt::{self, Formatter};

use super::Report;
use crate::{Finding, Severity, printable};

/// The line of a code names this many of its metaclasses or keys.
const MOST_NAMED: usize = 3;

/// Each line ends with a line break, and has no raw control characters.
impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        let has_one_code = |left: &Finding, right: &Finding| {
            (left.kind(), left.code()) == (right.kind(), right.code())
        };
        for findings in self.findings.chunk_by(has_one_code) {
            write_code(formatter, findings)?;
        }
        match self.not_checked() {
            findings if formatter.alternate() => {
                (findings.chunks(1)).try_for_each(|finding| write_code(formatter, finding))?;
            }
            [] => {}
            findings => {
                let count = self.count(Severity::Note);
                write!(
                    formatter,
                    "note[not-checked] {count}×, such as {}",
                    findings[0].code()
                )?;
                write_first(formatter, &findings[0])?;
            }
        }
        (self.notes().iter()).try_for_each(|note| writeln!(formatter, "note: {}", printable(note)))
    }
}

/// Writes the findings that share a code and a severity.
fn write_code(formatter: &mut Formatter<'_>, findings: &[Finding]) -> fmt::Result {
    let first = &findings[0];
    let severity = first.kind().severity().name();
    write!(formatter, "{severity}[{}] ", first.code())?;
    let count: u64 = findings.iter().map(Finding::count).sum();
    match findings {
        _ if first.rule().is_some() && formatter.alternate() => writeln!(formatter, "{count}×")?,
        _ if first.rule().is_some() => {
            write!(formatter, "{count}×")?;
            write_first(formatter, first)?;
        }
        [only] => writeln!(formatter, "{only}")?,
        _ => writeln!(
            formatter,
            "{} ({count}×): {}",
            first.message(),
            subjects(findings)
        )?,
    }
    if !formatter.alternate() {
        return Ok(());
    }
    if let [only] = findings {
        return write_occurrences(formatter, only, "    ");
    }
    for finding in findings {
        let subject: Vec<_> = finding
            .class()
            .into_iter()
            .chain(finding.property())
            .collect();
        let subject = subject.join(".");
        writeln!(
            formatter,
            "    {} ({}×)",
            printable(&subject),
            finding.count()
        )?;
        write_occurrences(formatter, finding, "        ")?;
    }
    Ok(())
}

/// Ends a line with the first occurrence. Where that has a name, its id is left to the details.
fn write_first(formatter: &mut Formatter<'_>, finding: &Finding) -> fmt::Result {
    let Some(mut first) = finding.occurrences().first().cloned() else {
        return writeln!(formatter);
    };
    first.element.take_if(|_| first.name.is_some());
    writeln!(formatter, ", first at {first}")
}

/// The first few keys, or else metaclasses, that these findings are about.
fn subjects(findings: &[Finding]) -> String {
    let mut names = Vec::new();
    for finding in findings {
        let name = finding.property().or(finding.class());
        names.extend(name.filter(|name| !names.contains(name)));
    }
    let listed = names[..names.len().min(MOST_NAMED)].join(", ");
    match names.len().saturating_sub(MOST_NAMED) {
        0 => printable(&listed).to_string(),
        more => format!("{} and {more} more", printable(&listed)),
    }
}

fn write_occurrences(
    formatter: &mut Formatter<'_>,
    finding: &Finding,
    indent: &str,
) -> fmt::Result {
    for occurrence in finding.occurrences() {
        writeln!(formatter, "{indent}{occurrence}")?;
        if let Some(place) = occurrence.place().filter(|_| finding.rule().is_some()) {
            writeln!(
                formatter,
                "{indent}    {}",
                printable(&place.text().replace('\t', " "))
            )?;
        }
    }
    Ok(())
}
