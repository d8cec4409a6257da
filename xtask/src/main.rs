//! The project's tasks: `cargo xtask --help`.

mod codegen;
mod shell;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Regenerate the code that follows from metamodel/sysml.facts
    Codegen {
        /// First rebuild the facts from the OMG's SysML_xmi.uml
        #[arg(long, value_name = "FILE")]
        uml: Option<PathBuf>,
    },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Codegen { uml } => codegen::run(uml.as_deref()),
    }
}
