//! Building, testing and timing the Python package.

mod environment;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use self::environment::Environment;
use crate::shell::{cargo, find, output, root, run};

#[derive(clap::Subcommand)]
pub enum Task {
    /// Build the Python wheel into target/dist
    Wheel,
    /// Time the Python package beside json and orjson
    #[command(disable_help_flag = true)]
    BenchPython {
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        arguments: Vec<OsString>,
    },
}

impl Task {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Wheel => {
                let environment = Environment::new(&[])?;
                let (wheel, folder) = (release_wheel(&environment)?, root().join("target/dist"));
                let kept = folder.join(wheel.file_name().unwrap_or_default());
                fs::create_dir_all(folder).and_then(|()| fs::copy(wheel, &kept))?;
                println!("{}", kept.display());
                Ok(())
            }
            Self::BenchPython { arguments } => {
                let environment = Environment::new(&["orjson"])?;
                run(environment.install().arg(release_wheel(&environment)?))?;
                let script = root().join("crates/sysmlio-py/bench/load.py");
                run(environment
                    .python([])
                    .arg(script)
                    .args(arguments)
                    .current_dir("."))
            }
        }
    }
}

/// A program that the checks need and this machine lacks.
pub fn lacks() -> Option<&'static str> {
    environment::interpreter()
        .is_none()
        .then_some("Python 3.10 or later with venv")
}

pub fn test() -> Result<()> {
    let environment =
        Environment::new(&["--requirement", "crates/sysmlio-py/requirements-test.txt"])?;
    run(&mut environment.python(["-m", "ruff", "format", "--check", "--no-cache"]))?;
    run(&mut environment.python(["-m", "ruff", "check", "--no-cache"]))?;
    run(&mut environment.python(["-m", "mypy"]))?;

    let wheel = build(&environment, unoptimized(&mut maturin(&environment))?)?;
    run(environment.install().arg(wheel))?;
    let tests = root().join("crates/sysmlio-py/tests");
    run(environment
        .python(["-m", "pytest"])
        .arg(tests)
        .current_dir(environment.folder()))?;
    install_from_git(&environment)
}

/// Installs the last commit as a user would, through pip's own build, and loads a model with it.
fn install_from_git(environment: &Environment) -> Result<()> {
    if find("git").is_none() || !root().join(".git").exists() {
        eprintln!("skipped the install from a git URL, because this is no git checkout");
        return Ok(());
    }
    run(&mut environment.python(["-m", "pip", "uninstall", "--quiet", "--yes", "sysmlio"]))?;
    let as_url = "import pathlib; print(pathlib.Path.cwd().as_uri(), end='')";
    let url = format!("git+{}", output(&mut environment.python(["-c", as_url]))?);
    run(unoptimized(&mut environment.install())?
        .env("MATURIN_PEP517_ARGS", "--profile dev")
        .arg(url))?;
    let mut load = environment.python([
        "-c",
        "import sys, sysmlio; print(sysmlio.load(sys.argv[1]).outline)",
    ]);
    let outline = output(
        load.arg(root().join("examples/drone.json"))
            .current_dir(environment.folder()),
    )?;
    ensure!(
        outline.contains("SurveyDrone"),
        "the package from the git URL loaded {outline}"
    );
    Ok(())
}

/// Makes a build quick to compile. The checkout and pip's clone of it share their dependencies in a folder apart.
/// Cargo cannot tell their own crates apart, so those are always built anew.
fn unoptimized(command: &mut Command) -> Result<&mut Command> {
    let folder = root().join("target/python/build");
    if folder.exists() {
        run(cargo([
            "clean",
            "--quiet",
            "-p",
            "sysmlio",
            "-p",
            "sysmlio-py",
            "--target-dir",
        ])
        .arg(&folder))?;
    }
    let settings = [
        ("CARGO_PROFILE_DEV_OPT_LEVEL", "0"),
        ("CARGO_PROFILE_DEV_DEBUG", "0"),
        ("CARGO_INCREMENTAL", "0"),
    ];
    Ok(command.env("CARGO_TARGET_DIR", folder).envs(settings))
}

fn maturin(environment: &Environment) -> Command {
    environment.python(["-m", "maturin", "build", "--quiet"])
}

fn release_wheel(environment: &Environment) -> Result<PathBuf> {
    build(environment, maturin(environment).arg("--release"))
}

fn build(environment: &Environment, maturin: &mut Command) -> Result<PathBuf> {
    let folder = environment.folder().join("wheel");
    run(maturin.arg("--out").arg(&folder))?;
    only_file(&folder)
}

fn only_file(folder: &Path) -> Result<PathBuf> {
    Ok(fs::read_dir(folder)?
        .next()
        .context("maturin made no wheel")??
        .path())
}
