//! From the binding's Rust to the packed npm tarball.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::toolchain::{TARGET, Toolchain};
use super::{folder, npm, tool};
use crate::shell::{cargo, output, root, run};

/// Its own, because another toolchain may build there.
const BUILD_FOLDER: &str = "target/wasm";
const BINDGEN: [&str; 4] = [
    "--manifest-path",
    "crates/sysmlio-wasm/bindgen/Cargo.toml",
    "--target-dir",
    "target/bindgen",
];
/// Chosen for the speed of a load. The hot loops are inlined at any level, so level 3 gains little once a page is warm,
/// and its longer functions slow the first load, since a browser takes longer to optimise them.
const PROFILE: [&str; 5] = [
    "profile.release.lto='fat'",
    "profile.release.panic='abort'",
    "profile.release.strip='debuginfo'",
    "profile.release.opt-level='s'",
    "profile.release.package.sysmlio-wasm.opt-level='z'",
];
const COMPILER_FLAGS: [&str; 1] = ["-Ctarget-feature=+simd128"];
/// For the same reason, no function is inlined into its one caller.
const OPTIMIZER_FLAGS: [&str; 7] = [
    "-O2",
    "--one-caller-inline-max-function-size=0",
    "--low-memory-unused",
    "--skip-pass=merge-similar-functions",
    "--skip-pass=memory-packing",
    "--reorder-functions-by-name",
    "--strip-producers",
];
/// What rustc emits by default, and vectors.
const FEATURES: [&str; 7] = [
    "--enable-simd",
    "--enable-bulk-memory",
    "--enable-multivalue",
    "--enable-mutable-globals",
    "--enable-nontrapping-float-to-int",
    "--enable-reference-types",
    "--enable-sign-ext",
];

/// Builds `js/sysmlio/dist`.
pub fn build(toolchain: &Toolchain) -> Result<()> {
    install_dependencies()?;
    run(&mut for_wasm(toolchain, "build")?)?;
    let (package, compiled) = (
        folder().join("sysmlio"),
        format!("{BUILD_FOLDER}/{TARGET}/release/sysmlio_wasm.wasm"),
    );
    let (glue, dist) = (package.join("src/wasm"), package.join("dist"));
    run(cargo(["run", "--quiet"])
        .args(BINDGEN)
        .arg(compiled)
        .arg(&glue))?;

    if dist.exists() {
        fs::remove_dir_all(&dist)?;
    }
    fs::create_dir_all(&dist)?;
    let mut optimizer = tool("wasm-opt", FEATURES);
    run(optimizer
        .args(OPTIMIZER_FLAGS)
        .arg("-o")
        .arg(dist.join("sysmlio.wasm"))
        .arg(glue.join("bindings_bg.wasm")))?;
    let names = fs::read_to_string(root().join("crates/sysmlio/src/semantics/library/names.txt"))?;
    let names = names
        .replace('\\', "\\\\")
        .replace('`', "\\`")
        .replace("${", "\\${");
    fs::write(
        glue.join("names.js"),
        format!("export default `{names}`;\n"),
    )?;
    fs::write(
        glue.join("names.d.ts"),
        "declare const names: string;\nexport default names;\n",
    )?;
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        fs::copy(root().join(licence), dist.join(licence))?;
    }
    run(&mut tool("tsc", ["--project", "sysmlio"]))?;
    run(tool("rolldown", ["--config", "--logLevel", "warn"]).current_dir(package))
}

/// Packs what [`build`] left, and returns the tarball's path.
pub fn pack() -> Result<PathBuf> {
    let destination = root().join("target/dist");
    fs::create_dir_all(&destination)?;
    let printed = output(
        npm([
            "pack",
            "--silent",
            "--workspace",
            "sysmlio",
            "--pack-destination",
        ])
        .arg(&destination),
    )?;
    Ok(destination.join(printed.lines().last().context("npm named no tarball")?))
}

pub fn lint(toolchain: &Toolchain) -> Result<()> {
    run(&mut cargo(["fmt", "--check", BINDGEN[0], BINDGEN[1]]))?;
    run(cargo(["clippy", "--quiet"])
        .args(BINDGEN)
        .args(["--", "-D", "warnings"]))?;
    run(for_wasm(toolchain, "clippy")?.args(["--", "-D", "warnings"]))
}

fn for_wasm(toolchain: &Toolchain, subcommand: &str) -> Result<Command> {
    let mut cargo = toolchain.cargo([
        subcommand,
        "--release",
        "--package",
        "sysmlio-wasm",
        "--target",
        TARGET,
    ])?;
    cargo
        .args(["--target-dir", BUILD_FOLDER])
        .args(PROFILE.iter().flat_map(|setting| ["--config", setting]));
    cargo.env("CARGO_ENCODED_RUSTFLAGS", COMPILER_FLAGS.join("\x1f"));
    Ok(cargo)
}

fn install_dependencies() -> Result<()> {
    let modified = |path: &Path| {
        fs::metadata(folder().join(path))
            .and_then(|file| file.modified())
            .ok()
    };
    if modified(Path::new("node_modules/.package-lock.json"))
        < modified(Path::new("package-lock.json"))
    {
        run(&mut npm(["ci", "--no-audit", "--no-fund"]))?;
    }
    Ok(())
}
