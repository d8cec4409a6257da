//! Building, testing and timing the python package.

use anyhow::{Result, bail};

#[derive(clap::Subcommand)]
pub enum Task {}

impl Task {
    pub fn run(self) -> Result<()> {
        match self {}
    }
}

/// A program that the checks need and this machine lacks.
pub fn lacks() -> Option<&'static str> {
    None
}

pub fn test() -> Result<()> {
    bail!("this package is not built yet")
}
