//! `cargo xtask test`: runs the linters and the tests of every language, and says what it had to
//! skip.

use std::time::Instant;

use anyhow::{Result, bail};
use clap::ValueEnum;
use xshell::Shell;

use crate::programs::cargo;
use crate::{c_interface, dotnet, javascript, python};

/// The packages and features that the Rust tests are built with. Another build that names the same
/// ones reuses theirs.
pub const TESTED_PACKAGES: &str = "--all-features -p sysmlio -p sysmlio-c -p sysmlio-cli -p xtask";

#[derive(clap::Args)]
pub struct Arguments {
    /// Run only these parts
    parts: Vec<Part>,
    /// Fail instead of skipping when a part's programs or SYSMLIO_DATA are missing
    #[arg(long)]
    no_skip: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
#[value(rename_all = "lower")]
enum Part {
    Lint,
    Rust,
    C,
    JavaScript,
    Python,
    Dotnet,
}

impl Part {
    /// A program that this part needs and this machine lacks.
    fn missing_program(self, shell: &Shell) -> Option<&'static str> {
        match self {
            Self::Lint | Self::Rust => None,
            Self::JavaScript => javascript::missing_program(shell),
            Self::Python => python::missing_program(shell),
            Self::C => c_interface::missing_program(),
            Self::Dotnet => dotnet::missing_program(shell),
        }
    }

    fn run(self, shell: &Shell) -> Result<()> {
        match self {
            Self::Lint => lint(shell),
            Self::Rust => Ok(cargo(shell, &format!("test {TESTED_PACKAGES}")).run()?),
            Self::JavaScript => javascript::test(shell),
            Self::Python => python::test(shell),
            Self::C => c_interface::test(shell),
            Self::Dotnet => dotnet::test(shell),
        }
    }
}

pub fn run(shell: &Shell, arguments: &Arguments) -> Result<()> {
    let mut skipped = Vec::new();
    if shell.var_os("SYSMLIO_DATA").is_none() {
        skipped.push("the tests on real models, because SYSMLIO_DATA is not set".to_owned());
    }
    let parts = if arguments.parts.is_empty() {
        Part::value_variants()
    } else {
        &arguments.parts
    };
    for part in parts {
        if let Some(program) = part.missing_program(shell) {
            skipped.push(format!("the {part:?} checks, because {program} is missing"));
            continue;
        }
        let start = Instant::now();
        part.run(shell)?;
        eprintln!("{part:?} passed in {} s", start.elapsed().as_secs());
    }
    for checks in &skipped {
        eprintln!("skipped {checks}");
    }
    if arguments.no_skip && !skipped.is_empty() {
        bail!("some checks were skipped");
    }
    Ok(())
}

fn lint(shell: &Shell) -> Result<()> {
    cargo(shell, "fmt --check --all").run()?;
    cargo(shell, "fmt --check --manifest-path fuzz/Cargo.toml").run()?;
    for scope in [
        "--workspace --all-targets --all-features",
        "-p sysmlio --no-default-features",
        "--manifest-path fuzz/Cargo.toml --no-default-features --bins --examples --target-dir target",
    ] {
        cargo(shell, &format!("clippy {scope} -- -D warnings")).run()?;
    }
    // If the library compiles without its top layer, nothing below calls the methods that this
    // layer adds. Much is unused then, so warnings are off.
    let check_library = "rustc -p sysmlio --lib --all-features --profile check";
    cargo(
        shell,
        &format!("{check_library} -- --cfg without_api -A warnings"),
    )
    .run()?;
    Ok(())
}
