//! The project's tasks: `cargo xtask --help`.

mod codegen;
mod javascript;
mod python;
mod shell;
mod test;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run every check
    Test(test::Arguments),
    /// Regenerate the code that follows from metamodel/sysml.facts
    Codegen {
        /// First rebuild the facts from the OMG's SysML_xmi.uml
        #[arg(long, value_name = "FILE")]
        uml: Option<PathBuf>,
        /// Also rebuild the table of library names from an export of the standard library
        #[arg(long, value_name = "FILE")]
        library: Option<PathBuf>,
    },
    /// Time sysmlio beside other parsers
    #[command(disable_help_flag = true)]
    Bench {
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        arguments: Vec<OsString>,
    },
    #[command(flatten)]
    JavaScript(javascript::Task),
    #[command(flatten)]
    Python(python::Task),
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Test(arguments) => test::run(&arguments),
        Task::Codegen { uml, library } => codegen::run(uml.as_deref(), library.as_deref()),
        Task::Bench { arguments } => {
            // It times the command too.
            shell::run(&mut shell::cargo([
                "build",
                "--release",
                "-p",
                "sysmlio-cli",
            ]))?;
            shell::run(
                shell::cargo(["run", "--release", "-p", "sysmlio-bench", "--"])
                    .args(arguments)
                    .current_dir("."),
            )
        }
        Task::JavaScript(task) => task.run(),
        Task::Python(task) => task.run(),
    }
}
