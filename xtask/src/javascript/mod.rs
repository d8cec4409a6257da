//! Builds, tests and benchmarks the npm package and the viewer.

mod package;
mod toolchain;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use xshell::{Cmd, Shell, cmd};

use self::toolchain::Toolchain;
use crate::programs::{cargo, executable, find, root};
use crate::test::TESTED_PACKAGES;

/// The programs that count as Chromium. `js/tools/browser.ts` has the same list.
const BROWSERS: [&str; 3] = ["chromium", "chromium-browser", "google-chrome"];

#[derive(clap::Subcommand)]
pub enum Task {
    /// Build the npm package into target/dist/
    Npm,
    /// Time the npm package and the viewer in Chromium, on the models in SYSMLIO_DATA
    BenchWeb {
        /// Run only these parts
        #[arg(value_parser = ["load", "sizes", "large", "memory", "growth", "viewer"])]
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
    pub fn run(self, shell: &Shell) -> Result<()> {
        let _in_js = shell.push_dir(folder());
        package::build(shell, &Toolchain::set_up(shell)?)?;
        match self {
            Self::Npm => println!("{}", package::pack(shell)?.display()),
            Self::BenchWeb { parts } => {
                build_viewer(shell)?;
                tool(shell, "tsc").run()?;
                cmd!(shell, "node build/bench/main.js {parts...}").run()?;
            }
            Self::Viewer { build: true } => {
                build_viewer(shell)?;
                println!("{}", root().join("target/dist/viewer").display());
            }
            Self::Viewer { build: false } => {
                build_viewer(shell)?;
                // Vite takes key commands from standard input, which `xshell` would close.
                let status = Command::from(tool(shell, "vite preview viewer")).status()?;
                ensure!(status.success(), "the viewer's server failed ({status})");
            }
        }
        Ok(())
    }
}

/// A program that the checks need and this machine lacks.
pub fn missing_program(shell: &Shell) -> Option<&'static str> {
    let has_browser = shell.var_os("SYSMLIO_CHROMIUM").is_some()
        || BROWSERS.into_iter().any(|browser| find(browser).is_some());
    if find("node").is_none() {
        Some("node")
    } else if !has_browser {
        Some("chromium")
    } else if !Toolchain::is_obtainable(shell) {
        Some("rustup or micromamba")
    } else {
        None
    }
}

pub fn test(shell: &Shell) -> Result<()> {
    let _in_js = shell.push_dir(folder());
    let toolchain = Toolchain::set_up(shell)?;
    package::build(shell, &toolchain)?;
    let tarball = package::pack(shell)?;
    package::lint(shell, &toolchain)?;
    build_viewer(shell)?;
    tool(shell, "tsc").run()?;
    tool(shell, "tsc --project viewer").run()?;
    tool(shell, "tsc --project blazor").run()?;
    tool(shell, "prettier --check --log-level warn .").run()?;
    tool(shell, "eslint --max-warnings 0").run()?;

    let mut test_files = shell.read_dir("test")?;
    test_files.retain(|path| path.to_string_lossy().ends_with(".test.js"));
    let mut tests = cmd!(
        shell,
        "node --test --test-reporter spec --test-concurrency 2 {test_files...}"
    );
    // On real models, the tests compare the package with the command.
    if shell.var_os("SYSMLIO_DATA").is_some() {
        tests = tests.env("SYSMLIO_COMMAND", build_command(shell)?);
    }
    tests.env("SYSMLIO_TARBALL", tarball).run()?;
    Ok(())
}

/// Fills `wwwroot` with the scripts of Sysmlio.Blazor and the npm package, and compiles the tools
/// that drive its sample.
pub fn build_blazor_scripts(shell: &Shell, wwwroot: &Path) -> Result<()> {
    let _in_js = shell.push_dir(folder());
    package::build(shell, &Toolchain::set_up(shell)?)?;
    tool(shell, "tsc").run()?;
    shell.remove_path(wwwroot)?;
    let package = shell.create_dir(wwwroot.join("sysmlio"))?;
    for file in [
        "index.js",
        "core.js",
        "library.js",
        "library.wasm",
        "sysmlio.wasm",
    ] {
        shell.copy_file(Path::new("sysmlio/dist").join(file), &package)?;
    }
    let _in_blazor = shell.push_dir("blazor");
    Ok(tool(shell, "rolldown --config --logLevel warn --dir")
        .arg(wwwroot)
        .run()?)
}

/// Builds the `sysmlio` command, and returns its path.
fn build_command(shell: &Shell) -> Result<PathBuf> {
    let _in_root = shell.push_dir(root());
    // Naming an example brings in the dev-dependencies, so the features match and the Rust tests'
    // build is reused.
    let arguments = format!("build {TESTED_PACKAGES} --bin sysmlio --example library_outline");
    cargo(shell, &arguments).run()?;
    // Cargo puts the command beside this program, wherever its target folder is.
    Ok(std::env::current_exe()?.with_file_name(executable("sysmlio")))
}

fn build_viewer(shell: &Shell) -> Result<()> {
    Ok(tool(shell, "vite build viewer --logLevel warn").run()?)
}

/// The npm workspace. The shell is in this folder during every task of this module.
fn folder() -> PathBuf {
    root().join("js")
}

fn npm(shell: &Shell) -> Cmd<'_> {
    shell.cmd(if cfg!(windows) { "npm.cmd" } else { "npm" })
}

/// A program from the npm dependencies. `line` is its name and its arguments, separated by spaces.
fn tool<'a>(shell: &'a Shell, line: &str) -> Cmd<'a> {
    let (name, arguments) = line.split_once(' ').unwrap_or((line, ""));
    let file = Path::new(name).with_extension(if cfg!(windows) { "cmd" } else { "" });
    let program = folder().join("node_modules/.bin").join(file);
    shell.cmd(program).args(arguments.split_whitespace())
}
