//! Tells the user what an output that a command has written lacks, or what a server may refuse in it.

use sysmlio::{Finding, FindingKind, Place};

use crate::terminal;

/// A line about losses names this many metaclasses and keys.
const LOSSES_NAMED: usize = 8;

/// Prints one line for each kind of finding, since a large model has hundreds of findings of a few
/// kinds. They come sorted by kind.
pub fn warn_about_commit(findings: &[Finding]) {
    for of_one_kind in findings.chunk_by(|left, right| left.kind() == right.kind()) {
        let count: u64 = of_one_kind.iter().map(Finding::count).sum();
        let example = &of_one_kind[0];
        terminal::note(format_args!(
            "warning: a server may refuse this commit: {} ({count}×, such as {})",
            example.kind().message(),
            place_of(example)
        ));
    }
}

/// Likewise prints one line for each kind of loss, with the keys or else the metaclasses concerned.
pub fn mention_losses(losses: &[Finding]) {
    for of_one_kind in losses.chunk_by(|left, right| left.kind() == right.kind()) {
        let kind = of_one_kind[0].kind();
        let count: u64 = of_one_kind.iter().map(Finding::count).sum();
        let mut line = format!("warning[{}] {} ({count}×", kind.code(), kind.message());
        if !matches!(
            kind,
            FindingKind::LostId
                | FindingKind::LostNotes
                | FindingKind::LostProject
                | FindingKind::LostFile
        ) {
            let mut names = Vec::new();
            for name in of_one_kind
                .iter()
                .filter_map(|loss| loss.property().or(loss.class()))
            {
                if !names.contains(&name) {
                    names.push(name);
                }
            }
            line += &format!(": {}", names[..names.len().min(LOSSES_NAMED)].join(", "));
            if let more @ 1.. = names.len().saturating_sub(LOSSES_NAMED) {
                line += &format!(" and {more} more");
            }
            line += &format!("; such as {}", place_of(&of_one_kind[0]));
        }
        terminal::note(format_args!("{line})"));
    }
}

/// The places of these findings, by file and line.
pub fn in_order<'a>(findings: impl Iterator<Item = &'a Finding>) -> Vec<&'a Place> {
    let mut places: Vec<_> = findings.flat_map(Finding::places).collect();
    places.sort_by_key(|place| (place.input(), place.line(), place.column()));
    places
}

/// The metaclass, the id and the key of the finding's first occurrence, as far as it has them.
fn place_of(finding: &Finding) -> String {
    let id = finding.elements().first().map(String::as_str);
    let element: Vec<_> = finding.class().into_iter().chain(id).collect();
    match finding.property() {
        Some(property) => format!("{property} of {}", element.join(" ")),
        None => element.join(" "),
    }
}
