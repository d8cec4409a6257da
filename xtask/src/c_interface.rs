//! Builds the native library of `crates/sysmlio-c`, and tests it from C.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::PathBuf;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::programs::{cargo, executable, find, root};
use crate::test::TESTED_PACKAGES;

/// Builds the library that users get, and returns its path.
pub fn build_release(shell: &Shell) -> Result<PathBuf> {
    cargo(shell, "build --release -p sysmlio-c").run()?;
    Ok(library_path(shell, "release"))
}

/// Builds the library with its assertions, and returns its path.
pub fn build_for_tests(shell: &Shell) -> Result<PathBuf> {
    // Naming an example brings in the dev-dependencies, so the features match and the Rust tests'
    // build is reused.
    cargo(
        shell,
        &format!("build {TESTED_PACKAGES} --lib --example library_outline"),
    )
    .run()?;
    Ok(library_path(shell, "debug"))
}

fn library_path(shell: &Shell, profile: &str) -> PathBuf {
    let target_folder = shell.var_os("CARGO_TARGET_DIR").unwrap_or("target".into());
    let name = format!("{DLL_PREFIX}sysmlio_c{DLL_SUFFIX}");
    root().join(target_folder).join(profile).join(name)
}

/// A program that the checks need and this machine lacks.
pub fn missing_program() -> Option<&'static str> {
    find("cc").is_none().then_some("cc")
}

pub fn test(shell: &Shell) -> Result<()> {
    let library = build_for_tests(shell)?;
    let folder = tempfile::tempdir()?;
    let program = folder.path().join(executable("smoke"));
    cmd!(
        shell,
        "cc -std=c11 -Wall -Wextra -Wpedantic -Werror -I crates/sysmlio-c/include
            crates/sysmlio-c/tests/smoke.c {library} -o {program}"
    )
    .run()?;
    Ok(cmd!(shell, "{program} examples/drone.json").run()?)
}
