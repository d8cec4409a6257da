//! Building, testing and timing the npm package and the viewer.

mod package;
mod toolchain;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use self::toolchain::Toolchain;
use crate::shell::{cargo, command, find, root, run};

/// The names that `js/tools/browser.ts` looks for too.
const BROWSERS: [&str; 3] = ["chromium", "chromium-browser", "google-chrome"];

#[derive(clap::Subcommand)]
pub enum Task {
    /// Build the npm package into target/dist/
    Npm,
    /// Time the npm package and the viewer in Chromium, on the models in SYSMLIO_DATA
    BenchWeb {
        /// Run only these parts
        #[arg(value_parser = ["load", "sizes", "large", "memory", "viewer"])]
        parts: Vec<String>,
    },
    /// Build the viewer into target/dist/viewer/, and serve it on loopback
    Viewer {
        /// Only build it
        #[arg(long)]
        build: bool,
    },
}

impl Task {
    pub fn run(self) -> Result<()> {
        package::build(&Toolchain::set_up()?)?;
        match self {
            Self::Npm => println!("{}", package::pack()?.display()),
            Self::BenchWeb { parts } => {
                build_viewer()?;
                run(&mut tool("tsc", []))?;
                run(node(["build/bench/main.js"])?.args(parts))?;
            }
            Self::Viewer { build: true } => {
                build_viewer()?;
                println!("{}", root().join("target/dist/viewer").display());
            }
            Self::Viewer { build: false } => {
                build_viewer()?;
                run(&mut tool("vite", ["preview", "viewer"]))?;
            }
        }
        Ok(())
    }
}

/// A program that the checks need and this machine lacks.
pub fn lacks() -> Option<&'static str> {
    let has_browser = std::env::var_os("SYSMLIO_CHROMIUM").is_some()
        || BROWSERS.into_iter().any(|own| find(own).is_some());
    let needs = [
        ("node", find("node").is_some()),
        ("chromium", has_browser),
        ("rustup or micromamba", Toolchain::is_obtainable()),
    ];
    needs
        .into_iter()
        .find(|(_, is_there)| !is_there)
        .map(|(program, _)| program)
}

pub fn test() -> Result<()> {
    let toolchain = Toolchain::set_up()?;
    package::build(&toolchain)?;
    let tarball = package::pack()?;
    package::lint(&toolchain)?;
    build_viewer()?;
    run(&mut tool("tsc", []))?;
    run(&mut tool("tsc", ["--project", "viewer"]))?;
    run(&mut tool(
        "prettier",
        ["--check", "--log-level", "warn", "."],
    ))?;
    run(&mut tool("eslint", ["--max-warnings", "0"]))?;

    let mut tests = node([
        "--test",
        "--test-reporter",
        "spec",
        "--test-concurrency",
        "2",
    ])?;
    if std::env::var_os("SYSMLIO_DATA").is_some() {
        // The packages and features of the Rust tests, dev-dependencies included, so that their build is reused.
        let mut build = cargo([
            "build",
            "--all-features",
            "-p",
            "sysmlio",
            "-p",
            "sysmlio-cli",
            "-p",
            "xtask",
        ]);
        run(build.args(["--bin", "sysmlio", "--example", "library_names"]))?;
        // The command lies beside this task, wherever cargo builds.
        let name = format!("sysmlio{}", std::env::consts::EXE_SUFFIX);
        tests.env(
            "SYSMLIO_COMMAND",
            std::env::current_exe()?.with_file_name(name),
        );
    }
    for entry in std::fs::read_dir(folder().join("test"))? {
        tests.args(Some(entry?.path()).filter(|path| path.to_string_lossy().ends_with(".test.js")));
    }
    run(tests.env("SYSMLIO_TARBALL", tarball))
}

fn build_viewer() -> Result<()> {
    run(&mut tool("vite", ["build", "viewer", "--logLevel", "warn"]))
}

fn folder() -> PathBuf {
    root().join("js")
}

fn npm<'a>(arguments: impl IntoIterator<Item = &'a str>) -> Command {
    let mut npm = command(if cfg!(windows) { "npm.cmd" } else { "npm" }, arguments);
    npm.current_dir(folder());
    npm
}

/// A program that one of the npm dependencies brings.
fn tool<'a>(name: &str, arguments: impl IntoIterator<Item = &'a str>) -> Command {
    let file = Path::new(name).with_extension(if cfg!(windows) { "cmd" } else { "" });
    let mut tool = command(folder().join("node_modules/.bin").join(file), arguments);
    tool.current_dir(folder());
    tool
}

fn node<'a>(arguments: impl IntoIterator<Item = &'a str>) -> Result<Command> {
    let mut node = command("node", arguments);
    if let Some(data) = std::env::var_os("SYSMLIO_DATA") {
        node.env("SYSMLIO_DATA", std::path::absolute(data)?);
    }
    node.current_dir(folder());
    Ok(node)
}
