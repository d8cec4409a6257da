//! Tells the user what a server may refuse in a commit that a command has written.

use sysmlio::Finding;

use crate::terminal;

/// Prints one line for each kind of finding, since a large model has hundreds of findings of a few
/// kinds. They come sorted by kind.
pub fn warn(findings: &[Finding]) {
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

/// The metaclass, the id and the key of the finding's first occurrence, as far as it has them.
fn place_of(finding: &Finding) -> String {
    let id = finding.elements().first().map(String::as_str);
    let element: Vec<_> = finding.class().into_iter().chain(id).collect();
    match finding.property() {
        Some(property) => format!("{property} of {}", element.join(" ")),
        None => element.join(" "),
    }
}
