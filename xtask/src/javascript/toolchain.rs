//! Finds or installs a Rust toolchain that has the wasm32 standard library.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use xshell::{Cmd, Shell, cmd};

use crate::programs::{cargo, find, root, without_package_variables};

pub const TARGET: &str = "wasm32-unknown-unknown";
/// A version of Rust for which conda-forge has the wasm32 standard library.
const CONDA_VERSION: &str = "1.96.0";

pub enum Toolchain {
    /// The toolchain that runs this task.
    Current,
    /// A toolchain in this folder under `.toolchain/`.
    Private(PathBuf),
}

impl Toolchain {
    /// Returns a toolchain that can build for [`TARGET`]. If there is none, it says so and installs
    /// one.
    pub fn set_up(shell: &Shell) -> Result<Self> {
        if current_has_target(shell)? {
            return Ok(Self::Current);
        }
        let prefix = private_prefix();
        if prefix.join("lib/rustlib").join(TARGET).is_dir() {
            return Ok(Self::Private(prefix));
        }
        if find("micromamba").is_some() {
            eprintln!(
                "Installing Rust {CONDA_VERSION} with the {TARGET} target from conda-forge into {}.",
                prefix.display()
            );
            cmd!(
                shell,
                "micromamba create --quiet --yes --override-channels --channel conda-forge --prefix {prefix}
                    rust={CONDA_VERSION} rust-std-{TARGET}={CONDA_VERSION}"
            )
            .run()?;
            return Ok(Self::Private(prefix));
        }
        ensure!(
            find("rustup").is_some(),
            "the wasm32 standard library is missing, and installing it needs rustup or micromamba"
        );
        eprintln!("Installing the {TARGET} target into the current Rust toolchain with rustup.");
        cmd!(shell, "rustup target add {TARGET}").run()?;
        Ok(Self::Current)
    }

    /// Whether [`Self::set_up`] has a toolchain to return or a way to install one.
    pub fn is_obtainable(shell: &Shell) -> bool {
        let has_installer = find("micromamba").is_some() || find("rustup").is_some();
        has_installer || private_prefix().is_dir() || current_has_target(shell).unwrap_or(false)
    }

    /// This toolchain's cargo, without arguments.
    pub fn cargo<'a>(&self, shell: &'a Shell) -> Result<Cmd<'a>> {
        let Self::Private(prefix) = self else {
            return Ok(cargo(shell, ""));
        };
        let bin = prefix.join("bin");
        let mut search_path = vec![bin.clone()];
        search_path.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
        let command = without_package_variables(shell.cmd(bin.join("cargo")))
            .env("PATH", env::join_paths(search_path)?)
            // rustup has pointed these three at the toolchain that runs this task.
            .env("RUSTC", bin.join("rustc"))
            .env_remove("CARGO")
            .env_remove("LD_LIBRARY_PATH");
        Ok(command)
    }

    /// The folder that holds this toolchain's standard library.
    pub fn sysroot(&self, shell: &Shell) -> Result<PathBuf> {
        match self {
            Self::Current => Ok(cmd!(shell, "rustc --print sysroot").read()?.into()),
            Self::Private(prefix) => Ok(prefix.clone()),
        }
    }
}

fn private_prefix() -> PathBuf {
    root().join(format!(".toolchain/rust-{CONDA_VERSION}"))
}

fn current_has_target(shell: &Shell) -> Result<bool> {
    let folder = cmd!(shell, "rustc --print target-libdir --target {TARGET}").read()?;
    Ok(Path::new(&folder).is_dir())
}
