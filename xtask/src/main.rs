//! The project's tasks for testing, generating code, packaging and benchmarking.
//! `cargo xtask --help` lists them.

mod c_interface;
mod codegen;
mod dotnet;
mod javascript;
mod programs;
mod python;
mod semver;
mod test;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use xshell::Shell;

use self::programs::cargo;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run every check
    Test(test::Arguments),
    /// Compare the library's public API with the release's, installing cargo-semver-checks if it is
    /// missing
    Semver,
    /// Regenerate the C header, and the code that is generated from metamodel/sysml.facts
    Codegen {
        /// First rebuild the facts from the OMG's SysML_xmi.uml
        #[arg(long, value_name = "FILE")]
        uml: Option<PathBuf>,
        /// Also rebuild the outline of the standard library from an export of it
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
    #[command(flatten)]
    Dotnet(dotnet::Task),
}

fn main() -> Result<()> {
    let task = Task::parse();
    let shell = &programs::new_shell()?;
    match task {
        Task::Test(arguments) => test::run(shell, &arguments),
        Task::Semver => semver::run(shell),
        Task::Codegen { uml, library } => codegen::run(shell, uml.as_deref(), library.as_deref()),
        Task::Bench { arguments } => bench(shell, &arguments),
        Task::JavaScript(task) => task.run(shell),
        Task::Python(task) => task.run(shell),
        Task::Dotnet(task) => task.run(shell),
    }
}

fn bench(shell: &Shell, arguments: &[OsString]) -> Result<()> {
    // The benchmark also times the `sysmlio` command.
    cargo(shell, "build --release -p sysmlio-cli").run()?;
    // Paths among the arguments are relative to the caller's folder.
    shell.change_dir(std::env::current_dir()?);
    cargo(shell, "run --release -p sysmlio-bench --")
        .args(arguments)
        .run()?;
    Ok(())
}
