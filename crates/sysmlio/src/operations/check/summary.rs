//! A report as text for people: one line for each code, and its occurrences below that if they fit a screen or are
//! asked for.

use std::fmt::{self, Write};

use super::Report;
use crate::{Finding, Severity, printable};

/// The line of a code names this many of its metaclasses or keys.
const MOST_NAMED: usize = 3;
/// The lines of a small terminal, without those that a command adds.
const SCREEN_LINES: usize = 21;

/// Each line ends with a line break, and has no raw control characters.
impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let wants_all = formatter.alternate();
        let mut text = String::new();
        self.write_lines(&mut text, write_with_places, wants_all)?;
        if !wants_all && text.lines().count() > SCREEN_LINES {
            text.clear();
            self.write_lines(&mut text, write_one_line, false)?;
        }
        formatter.write_str(&text)
    }
}

impl Report {
    /// `write_code` writes the findings that share a code and a severity.
    fn write_lines(
        &self,
        text: &mut String,
        write_code: fn(&mut String, &[Finding]) -> fmt::Result,
        lists_not_checked: bool,
    ) -> fmt::Result {
        let has_one_code = |left: &Finding, right: &Finding| {
            (left.kind(), left.code()) == (right.kind(), right.code())
        };
        for findings in self.findings.chunk_by(has_one_code) {
            write_code(text, findings)?;
        }
        if lists_not_checked {
            (self.not_checked().chunks(1)).try_for_each(|finding| write_code(text, finding))?;
        } else if let Some(first) = self.not_checked().first() {
            let count = self.count(Severity::Note);
            write!(text, "note[not-checked] {count}×, such as {}", first.code())?;
            write_first(text, first)?;
        }
        (self.notes().iter()).try_for_each(|note| writeln!(text, "note: {}", printable(note)))
    }
}

/// Writes the severity, the code and the count, and what the findings mean unless each place says that itself.
fn write_heading(text: &mut String, findings: &[Finding]) -> fmt::Result {
    let first = &findings[0];
    let count: u64 = findings.iter().map(Finding::count).sum();
    write!(
        text,
        "{}[{}] ",
        first.kind().severity().name(),
        first.code()
    )?;
    match findings {
        _ if first.rule().is_some() => write!(text, "{count}×"),
        [only] => write!(text, "{only}"),
        _ => write!(
            text,
            "{} ({count}×): {}",
            first.message(),
            subjects(findings)
        ),
    }
}

fn write_one_line(text: &mut String, findings: &[Finding]) -> fmt::Result {
    write_heading(text, findings)?;
    match findings[0].rule().is_some() || !findings[0].places().is_empty() {
        true => write_first(text, &findings[0]),
        false => writeln!(text),
    }
}

/// Ends a line with the first occurrence. Where that has a name, its id is left to the details.
fn write_first(text: &mut String, finding: &Finding) -> fmt::Result {
    let Some(mut first) = finding.occurrences().first().cloned() else {
        return writeln!(text);
    };
    first.element.take_if(|_| first.name.is_some());
    writeln!(text, ", first at {first}")
}

fn write_with_places(text: &mut String, findings: &[Finding]) -> fmt::Result {
    write_heading(text, findings)?;
    writeln!(text)?;
    if let [only] = findings {
        return write_occurrences(text, only, "    ");
    }
    for finding in findings {
        writeln!(
            text,
            "    {} ({}×)",
            printable(&finding.subject()),
            finding.count()
        )?;
        write_occurrences(text, finding, "        ")?;
    }
    Ok(())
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

fn write_occurrences(text: &mut String, finding: &Finding, indent: &str) -> fmt::Result {
    for occurrence in finding.occurrences() {
        writeln!(text, "{indent}{occurrence}")?;
        if let Some(place) = occurrence.place().filter(|_| finding.rule().is_some()) {
            writeln!(
                text,
                "{indent}    {}",
                printable(&place.text().replace('\t', " "))
            )?;
        }
    }
    Ok(())
}
