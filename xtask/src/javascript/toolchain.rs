//! A Rust toolchain that has the wasm32 standard library.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell::{cargo, command, find, output, root, run};

pub const TARGET: &str = "wasm32-unknown-unknown";
/// What conda-forge has a wasm32 standard library for.
const CONDA_VERSION: &str = "1.96.0";

pub enum Toolchain {
    /// The one that runs this task.
    Present,
    /// One in this folder of `.toolchain/`.
    Private(PathBuf),
}

impl Toolchain {
    /// Installs whatever is missing.
    pub fn set_up() -> Result<Self> {
        if present_has_target()? {
            return Ok(Self::Present);
        }
        let prefix = private_prefix();
        if !prefix.join("lib/rustlib").join(TARGET).is_dir() {
            if find("micromamba").is_none() {
                let advice = "the wasm32 standard library is missing; installing it needs rustup or micromamba";
                run(&mut command("rustup", ["target", "add", TARGET])).context(advice)?;
                return Ok(Self::Present);
            }
            let packages = [
                format!("rust={CONDA_VERSION}"),
                format!("rust-std-{TARGET}={CONDA_VERSION}"),
            ];
            let create = [
                "create",
                "--quiet",
                "--yes",
                "--override-channels",
                "--channel",
                "conda-forge",
                "--prefix",
            ];
            run(command("micromamba", create).arg(&prefix).args(packages))?;
        }
        Ok(Self::Private(prefix))
    }

    pub fn is_obtainable() -> bool {
        let installer = find("micromamba").or_else(|| find("rustup"));
        installer.is_some() || private_prefix().is_dir() || present_has_target().unwrap_or(false)
    }

    pub fn cargo<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> Result<Command> {
        let Self::Private(prefix) = self else {
            return Ok(cargo(arguments));
        };
        let (bin, path) = (
            prefix.join("bin"),
            std::env::var_os("PATH").unwrap_or_default(),
        );
        let mut cargo = command(bin.join("cargo"), arguments);
        cargo.env(
            "PATH",
            std::env::join_paths(
                [bin.clone()]
                    .into_iter()
                    .chain(std::env::split_paths(&path)),
            )?,
        );
        // rustup sets these for the toolchain that runs this task.
        cargo
            .env("RUSTC", bin.join("rustc"))
            .env_remove("CARGO")
            .env_remove("LD_LIBRARY_PATH");
        Ok(cargo)
    }
}

fn private_prefix() -> PathBuf {
    root().join(format!(".toolchain/rust-{CONDA_VERSION}"))
}

fn present_has_target() -> Result<bool> {
    let folder = output(&mut command(
        "rustc",
        ["--print", "target-libdir", "--target", TARGET],
    ))?;
    Ok(Path::new(folder.trim()).is_dir())
}
