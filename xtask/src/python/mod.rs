//! Builds, tests and benchmarks the Python package.

mod environment;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use xshell::{Cmd, Shell};

use self::environment::Environment;
use crate::programs::{cargo, executable, find, root};
use crate::test::TESTED_PACKAGES;

const MATURIN_BUILD: &str = "-m maturin build --quiet";

#[derive(clap::Subcommand)]
pub enum Task {
    /// Build the Python wheel into target/dist
    Wheel,
    /// Time the Python package beside json and orjson
    #[command(disable_help_flag = true)]
    BenchPython {
        /// Judge instead how the time for loops of edits and searches grows with the model
        #[arg(long)]
        growth: bool,
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        arguments: Vec<OsString>,
    },
}

impl Task {
    pub fn run(self, shell: &Shell) -> Result<()> {
        match self {
            Self::Wheel => {
                let environment = Environment::new(shell, &[])?;
                let wheel = build_release_wheel(shell, &environment)?;
                let dist = shell.create_dir("target/dist")?;
                let destination = dist.join(wheel.file_name().unwrap_or_default());
                shell.copy_file(wheel, &destination)?;
                println!("{}", destination.display());
            }
            Self::BenchPython { growth, arguments } => {
                let environment = Environment::new(shell, &["orjson"])?;
                let wheel = build_release_wheel(shell, &environment)?;
                environment.pip_install().arg(wheel).run()?;
                // Paths among the arguments are relative to the caller's folder.
                shell.change_dir(std::env::current_dir()?);
                let name = if growth { "growth.py" } else { "load.py" };
                let script = root().join("crates/sysmlio-py/bench").join(name);
                environment.python("").arg(script).args(arguments).run()?;
            }
        }
        Ok(())
    }
}

/// A program that the checks need and this machine lacks.
pub fn missing_program(shell: &Shell) -> Option<&'static str> {
    if environment::interpreter(shell).is_none() {
        return Some("Python 3.10 or later with venv");
    }
    // longeron, the server that the tests pull from, does not start without it.
    find("git").is_none().then_some("git")
}

pub fn test(shell: &Shell) -> Result<()> {
    let requirements = ["--requirement", "crates/sysmlio-py/requirements-test.txt"];
    let environment = Environment::new(shell, &requirements)?;
    environment
        .python("-m ruff format --check --no-cache")
        .run()?;
    environment.python("-m ruff check --no-cache").run()?;
    environment.python("-m mypy").run()?;

    let maturin = prepare_quick_build(shell, environment.python(MATURIN_BUILD))?;
    let wheel = build_wheel(shell, &environment, maturin)?;
    environment.pip_install().arg(wheel).run()?;

    let command = build_command(shell)?;

    // Outside the checkout, only the installed package can be imported.
    let outside_checkout = shell.push_dir(environment.folder());
    let tests = root().join("crates/sysmlio-py/tests");
    environment
        .python("-m pytest")
        .arg(tests)
        .env("SYSMLIO_COMMAND", command)
        .run()?;
    drop(outside_checkout);

    test_install_from_git(shell, &environment)
}

/// Builds the `sysmlio` command, which the tests also run against longeron, and returns its path.
fn build_command(shell: &Shell) -> Result<PathBuf> {
    // Built for one of its own tests, it is the same file that the Rust tests have built already.
    cargo(
        shell,
        &format!("test {TESTED_PACKAGES} --no-run --test commands"),
    )
    .run()?;
    let target_folder = shell.var_os("CARGO_TARGET_DIR").unwrap_or("target".into());
    Ok(root()
        .join(target_folder)
        .join("debug")
        .join(executable("sysmlio")))
}

/// Installs the last commit as a user would, through pip's own build, and loads a model with it.
fn test_install_from_git(shell: &Shell, environment: &Environment) -> Result<()> {
    if !root().join(".git").exists() {
        eprintln!("skipped the install from a git URL, because this is not a git checkout");
        return Ok(());
    }
    environment
        .python("-m pip uninstall --quiet --yes sysmlio")
        .run()?;
    let print_url = "import pathlib; print(pathlib.Path.cwd().as_uri())";
    let checkout_url = environment.python("-c").arg(print_url).read()?;
    prepare_quick_build(shell, environment.pip_install())?
        .env("MATURIN_PEP517_ARGS", "--profile dev")
        .arg(format!("git+{checkout_url}"))
        .run()?;

    let _outside_checkout = shell.push_dir(environment.folder());
    let outline = environment
        .python("-c")
        .arg("import sys, sysmlio; print(sysmlio.load(sys.argv[1]).outline)")
        .arg(root().join("examples/drone.sysml"))
        .read()?;
    ensure!(
        outline.contains("SurveyDrone"),
        "the package from the git URL gave the wrong outline for the example: {outline}"
    );
    Ok(())
}

/// Makes `command` compile without optimisation, in a target folder that the checkout and pip's
/// clone of it share.
///
/// They reuse each other's dependencies. Cargo cannot tell their copies of the project's crates
/// apart, so this first removes those from the folder.
fn prepare_quick_build<'a>(shell: &Shell, command: Cmd<'a>) -> Result<Cmd<'a>> {
    let target_folder = root().join("target/python/build");
    if target_folder.exists() {
        cargo(shell, "clean --quiet -p sysmlio -p sysmlio-py --target-dir")
            .arg(&target_folder)
            .run()?;
    }
    Ok(command
        .env("CARGO_TARGET_DIR", target_folder)
        .env("CARGO_PROFILE_DEV_OPT_LEVEL", "0")
        .env("CARGO_PROFILE_DEV_DEBUG", "0")
        .env("CARGO_INCREMENTAL", "0"))
}

fn build_release_wheel(shell: &Shell, environment: &Environment) -> Result<PathBuf> {
    let maturin = environment.python(MATURIN_BUILD).arg("--release");
    build_wheel(shell, environment, maturin)
}

/// Runs `maturin`, and returns the path of the wheel, which is deleted with the environment.
fn build_wheel(shell: &Shell, environment: &Environment, maturin: Cmd) -> Result<PathBuf> {
    let folder = environment.folder().join("wheel");
    maturin.arg("--out").arg(&folder).run()?;
    shell
        .read_dir(folder)?
        .pop()
        .context("maturin did not write a wheel")
}
