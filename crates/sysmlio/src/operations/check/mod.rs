//! Checks a model against the metamodel and against itself.
//!
//! | Module | Job |
//! |---|---|
//! | [`structure`] | The plain check, of what is stored |
//! | `options` | A check with options: it adds the other modules' work to the plain one |
//! | `rules` | Turns what the validation rules find into findings |
//! | `wording` | Names elements in messages, and finds their places in text |
//! | `notes` | What is worth saying once about the inputs |
//! | `summary` | A report as text for people |

#[cfg(feature = "rules")]
mod notes;
#[cfg(feature = "rules")]
pub(crate) mod options;
#[cfg(feature = "rules")]
mod rules;
pub(crate) mod structure;
#[cfg(feature = "rules")]
mod summary;
#[cfg(feature = "rules")]
mod wording;

use std::sync::Arc;

#[cfg(feature = "rules")]
pub use self::options::CheckOptions;
use crate::{Finding, Severity};

/// The result of [`Model::check`](crate::Model::check) or [`Model::check_with`](crate::Model::check_with).
///
/// It displays as one line for each code, errors first, with the occurrences below it if all fit a screen. The
/// alternate form, `{:#}`, always has them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    findings: Vec<Finding>,
    library_references: u64,
    /// Sharing these keeps the code that frees them out of a browser's first download.
    pub(crate) additions: Option<Arc<Additions>>,
}

/// What a check with options has beside its findings.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Additions {
    /// `None` unless the rules were run.
    not_checked: Option<Vec<Finding>>,
    notes: Vec<String>,
    /// The name of the model's input, if there was just one.
    pub only_input: Option<String>,
}

impl Report {
    /// The errors, and then the warnings.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// How many occurrences have this severity. Those of [`Severity::Note`] are the ones [not
    /// checked](Self::not_checked).
    pub fn count(&self, severity: Severity) -> u64 {
        (self.findings.iter().chain(self.not_checked()))
            .filter(|finding| finding.kind().severity() == severity)
            .map(Finding::count)
            .sum()
    }

    /// How many references lead out of the model into the standard library. These are not findings.
    pub fn library_references(&self) -> u64 {
        self.library_references
    }

    /// For each validation rule that could not be decided for some elements, those elements and why.
    /// Mostly the rule needs an element that the model lacks.
    pub fn not_checked(&self) -> &[Finding] {
        let not_checked = self.additions.as_ref().map(|it| &it.not_checked);
        not_checked.and_then(Option::as_deref).unwrap_or_default()
    }

    pub(crate) fn has_run_rules(&self) -> bool {
        (self.additions.as_ref()).is_some_and(|it| it.not_checked.is_some())
    }

    /// What is no finding, but worth knowing: that a file is of an older metamodel, or holds no element.
    /// Only [`Model::check_with`](crate::Model::check_with) gives these.
    pub fn notes(&self) -> &[String] {
        self.additions.as_ref().map_or(&[], |it| &it.notes)
    }
}
