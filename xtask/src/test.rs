//! `cargo xtask test`: every check, part by part.

use std::time::Instant;

use anyhow::{Result, bail};
use clap::ValueEnum;

use crate::shell::{cargo, run as execute};
use crate::{javascript, python};

#[derive(clap::Args)]
pub struct Arguments {
    /// Run only these parts
    parts: Vec<Part>,
    /// Fail, and do not skip, when a part's programs or SYSMLIO_DATA are missing
    #[arg(long)]
    no_skip: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
#[value(rename_all = "lower")]
enum Part {
    Lint,
    Rust,
    JavaScript,
    Python,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let mut skipped = Vec::new();
    if std::env::var_os("SYSMLIO_DATA").is_none() {
        skipped.push("the tests on real models, because SYSMLIO_DATA is not set".to_owned());
    }
    for &part in if arguments.parts.is_empty() {
        Part::value_variants()
    } else {
        &arguments.parts
    } {
        let (lacks, test): (_, fn() -> Result<()>) = match part {
            Part::Lint => (None, lint),
            Part::Rust => (None, rust),
            Part::JavaScript => (javascript::lacks(), javascript::test),
            Part::Python => (python::lacks(), python::test),
        };
        if let Some(program) = lacks {
            skipped.push(format!("the {part:?} checks, because {program} is missing"));
            continue;
        }
        let start = Instant::now();
        test()?;
        eprintln!("{part:?} passed in {} s", start.elapsed().as_secs());
    }
    skipped.iter().for_each(|what| eprintln!("skipped {what}"));
    if arguments.no_skip && !skipped.is_empty() {
        bail!("some checks were skipped");
    }
    Ok(())
}

fn lint() -> Result<()> {
    let fuzz = ["--manifest-path", "fuzz/Cargo.toml"];
    execute(&mut cargo(["fmt", "--all", "--check"]))?;
    execute(cargo(["fmt", "--check"]).args(fuzz))?;
    let clippy =
        |scope: &[&str]| execute(cargo(["clippy"]).args(scope).args(["--", "-D", "warnings"]));
    clippy(&["--workspace", "--all-targets", "--all-features"])?;
    clippy(&["-p", "sysmlio", "--no-default-features"])?;
    clippy(&[
        fuzz[0],
        fuzz[1],
        "--no-default-features",
        "--bins",
        "--examples",
        "--target-dir",
        "target",
    ])
}

fn rust() -> Result<()> {
    let mut test = cargo([
        "test",
        "--all-features",
        "-p",
        "sysmlio",
        "-p",
        "sysmlio-cli",
        "-p",
        "xtask",
    ]);
    // Each crate's tests run in its own folder.
    if let Some(data) = std::env::var_os("SYSMLIO_DATA") {
        test.env("SYSMLIO_DATA", std::path::absolute(data)?);
    }
    execute(&mut test)
}
