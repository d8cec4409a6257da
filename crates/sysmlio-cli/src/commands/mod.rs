//! One module for each command.

pub mod check;
pub mod convert;
pub mod diff;
pub mod info;
pub mod server;
pub mod show;
pub mod table;
pub mod tree;

/// How a command that could run has ended.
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
