//! One module for each command, with its arguments and a `run` function.
//!
//! The comments on the arguments are the text of `--help`.
//!
//! Invariant: results go to standard output, and notes and progress to standard error. Programs
//! read the `--json` output, so a key that was released is never renamed or dropped.

pub mod check;
pub mod convert;
pub mod diff;
pub mod eval;
pub mod info;
pub mod report;
pub mod server;
pub mod show;
pub mod table;
pub mod tree;

/// How a command ended, if it did not fail.
#[derive(Debug)]
pub enum Outcome {
    Fine,
    Findings,
}

impl Outcome {
    pub fn findings_if(condition: bool) -> Self {
        if condition {
            Self::Findings
        } else {
            Self::Fine
        }
    }
}
