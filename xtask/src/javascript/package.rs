//! Builds the npm package: compiles the binding to WebAssembly, generates its glue, and bundles the
//! TypeScript.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use xshell::{Cmd, Shell};

use super::toolchain::{TARGET, Toolchain};
use super::{folder, npm, tool};
use crate::programs::{cargo, root};

/// The module has a target folder to itself, because it may be built with another toolchain than
/// the rest.
const BUILD_FOLDER: &str = "target/wasm";
const BINDGEN_MANIFEST: &str = "--manifest-path crates/sysmlio-wasm/bindgen/Cargo.toml";
const BINDGEN_BUILD_FOLDER: &str = "--target-dir target/bindgen";
/// These settings are chosen for the speed of a load. The hot loops are inlined at any level, so
/// level 3 gains little once a page is warm. Its longer functions also slow the first load, since a
/// browser takes longer to optimise them.
const PROFILE: [&str; 5] = [
    "profile.release.lto='fat'",
    "profile.release.panic='abort'",
    "profile.release.strip='debuginfo'",
    "profile.release.opt-level='s'",
    "profile.release.package.sysmlio-wasm.opt-level='z'",
];
/// The flags of rustc.
const COMPILER_FLAGS: [&str; 10] = [
    // `split-module` goes by the names of functions, and only these say whose method or closure each is.
    "-Csymbol-mangling-version=v0",
    // The relocations tell it which code needs which constants.
    "-Clink-arg=--emit-relocs",
    "-Ctarget-feature=+simd128",
    // Inlining less than is usual at level `s` makes the download a tenth smaller at the same speed.
    // Below these thresholds, `Vec::push` and `extend_from_slice` become calls in the hot loops.
    "-Cllvm-args=-inline-threshold=2500",
    "-Cllvm-args=-inlinehint-threshold=5500",
    "-Cllvm-args=-inlinecold-threshold=2500",
    "-Cllvm-args=-inline-cold-callsite-threshold=2500",
    // These costs are a hundred times LLVM's own, and the thresholds are on that scale. It shrinks
    // the fixed bonus for inlining a function into its only caller, which no flag sets. Separate
    // functions compress better.
    "-Cllvm-args=-inline-instr-cost=500",
    "-Cllvm-args=-inline-call-penalty=2500",
    // Strength reduction gives loops more variables, which lengthens them and gains no speed here.
    "-Cllvm-args=-disable-lsr",
];
/// The flags of wasm-opt. To keep functions short for the first load, only a tiny one is inlined into
/// its only caller.
const OPTIMIZER_FLAGS: [&str; 10] = [
    // Rebuilding the control flow makes the download smaller. The code then needs two rounds of
    // optimisation.
    "--flatten",
    "--rereloop",
    "-Os",
    "-Os",
    "--one-caller-inline-max-function-size=25",
    "--low-memory-unused",
    "--skip-pass=merge-similar-functions",
    "--skip-pass=memory-packing",
    "--strip-producers",
    // This keeps the names of functions for `split-module`, which drops them.
    "--debuginfo",
];
/// The flags of wasm-opt's run on each part. The levels add no pass, but without them it would write the
/// same code less compactly.
const REORDERING_FLAGS: [&str; 10] = [
    "--strip-target-features",
    // These tidy up within each function, and so need not see both parts.
    "--simplify-locals",
    "--optimize-instructions",
    "--remove-unused-brs",
    "--vacuum",
    "--coalesce-locals",
    "--reorder-locals",
    "--reorder-functions-by-name",
    "--optimize-level=2",
    "--shrink-level=1",
];
/// The WebAssembly features that rustc uses by default, and SIMD.
const FEATURES: [&str; 7] = [
    "--enable-simd",
    "--enable-bulk-memory",
    "--enable-multivalue",
    "--enable-mutable-globals",
    "--enable-nontrapping-float-to-int",
    "--enable-reference-types",
    "--enable-sign-ext",
];

/// Builds `js/sysmlio/dist`, once for each run of xtask. The checks of JavaScript and of .NET both
/// need it, and wasm-opt takes a minute even when nothing has changed.
pub fn build(shell: &Shell, toolchain: &Toolchain) -> Result<()> {
    static IS_BUILT: AtomicBool = AtomicBool::new(false);
    if !IS_BUILT.load(Ordering::Relaxed) {
        rebuild(shell, toolchain)?;
        IS_BUILT.store(true, Ordering::Relaxed);
    }
    Ok(())
}

fn rebuild(shell: &Shell, toolchain: &Toolchain) -> Result<()> {
    let package = folder().join("sysmlio");
    let glue = package.join("src/wasm");
    let dist = package.join("dist");

    install_dependencies(shell)?;
    compile_module(shell, toolchain, &glue)?;
    shell.remove_path(&dist)?;
    shell.create_dir(&dist)?;
    optimize_and_split(shell, &glue, &dist.join("sysmlio.wasm"))?;
    let outline = root().join("crates/sysmlio/src/semantics/library/outline.txt");
    let outline = fs::read_to_string(outline)?;
    write_outline_script(&outline, &glue)?;
    write_library_module(&outline, &glue, &dist.join("library.wasm"))?;
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        shell.copy_file(root().join(licence), &dist)?;
    }
    tool(shell, "tsc --project sysmlio").run()?;
    let _in_package = shell.push_dir(package);
    tool(shell, "rolldown --config --logLevel warn").run()?;
    Ok(())
}

/// Compiles the module, and writes it with its JavaScript glue into the folder `glue`.
fn compile_module(shell: &Shell, toolchain: &Toolchain, glue: &Path) -> Result<()> {
    let _in_root = shell.push_dir(root());
    cargo_for_module(shell, toolchain, "build")?.run()?;
    bindgen_program(shell, "sysmlio-bindgen")
        .arg(linked_module())
        .arg(glue)
        .run()?;
    Ok(())
}

/// The module as the linker writes it.
fn linked_module() -> PathBuf {
    root().join(format!("{BUILD_FOLDER}/{TARGET}/release/sysmlio_wasm.wasm"))
}

/// Shrinks the compiled module and splits it. Inference and text go into the folder `glue`, from
/// where `library.js` embeds them, and all else into `primary`.
fn optimize_and_split(shell: &Shell, glue: &Path, primary: &Path) -> Result<()> {
    let _in_root = shell.push_dir(root());
    let wasm_opt = |input: &Path, flags: &[&str], output: &Path| {
        let command = tool(shell, "wasm-opt").args(FEATURES).args(flags);
        command.arg(input).arg("-o").arg(output).run()
    };
    // Optimising comes first, since it could not inline or drop arguments across the split.
    let whole = glue.join("whole.wasm");
    wasm_opt(&glue.join("bindings_bg.wasm"), &OPTIMIZER_FLAGS, &whole)?;
    let rules = glue.join("rules.wasm");
    bindgen_program(shell, "split-module")
        .args([&linked_module(), &whole, primary, &rules])
        .run()?;
    // Functions that resemble each other compress better side by side.
    for part in [primary, &rules] {
        bindgen_program(shell, "rank-functions").arg(part).run()?;
        wasm_opt(part, &REORDERING_FLAGS, part)?;
    }
    fs::write(
        glue.join("rules.d.wasm.ts"),
        "declare const base64: string;\nexport default base64;\n",
    )?;
    Ok(())
}

/// A program of the crate that generates the glue. The shell must be in the repository's root.
fn bindgen_program<'a>(shell: &'a Shell, name: &str) -> Cmd<'a> {
    let arguments = format!("run --quiet {BINDGEN_MANIFEST} {BINDGEN_BUILD_FOLDER} --bin {name}");
    cargo(shell, &arguments)
}

/// Writes the outline of the standard library as a JavaScript module that exports one string.
fn write_outline_script(outline: &str, glue: &Path) -> Result<()> {
    let outline = outline
        .replace('\\', "\\\\")
        .replace('`', "\\`")
        .replace("${", "\\${");
    fs::write(
        glue.join("outline.js"),
        format!("export default `{outline}`;\n"),
    )?;
    fs::write(
        glue.join("outline.d.ts"),
        "declare const outline: string;\nexport default outline;\n",
    )?;
    Ok(())
}

/// Writes what `library.js` embeds as one module, with the outline in a custom section. The package fetches
/// that for text. A dynamic import of `library.js` would do, but some bundlers refuse one in a Worker.
fn write_library_module(outline: &str, glue: &Path, destination: &Path) -> Result<()> {
    const CUSTOM_SECTION: u8 = 0;
    let section = [b"\x07outline", outline.as_bytes()].concat();
    let mut module = fs::read(glue.join("rules.wasm"))?;
    module.push(CUSTOM_SECTION);
    // The length is in LEB128, padded to five bytes.
    for shift in [0, 7, 14, 21] {
        module.push((section.len() >> shift) as u8 | 0x80);
    }
    module.push(0);
    module.extend(section);
    Ok(fs::write(destination, module)?)
}

/// Packs the result of [`build`], and returns the tarball's path.
pub fn pack(shell: &Shell) -> Result<PathBuf> {
    let destination = shell.create_dir(root().join("target/dist"))?;
    let printed = npm(shell)
        .args([
            "pack",
            "--silent",
            "--workspace",
            "sysmlio",
            "--pack-destination",
        ])
        .arg(&destination)
        .read()?;
    let file_name = printed
        .lines()
        .last()
        .context("`npm pack` did not print the tarball's name")?;
    Ok(destination.join(file_name))
}

/// Lints the Rust that the workspace's own lint does not reach: the glue's generator, and the
/// module for its target.
pub fn lint(shell: &Shell, toolchain: &Toolchain) -> Result<()> {
    let _in_root = shell.push_dir(root());
    let deny_warnings = ["--", "-D", "warnings"];
    cargo(shell, &format!("fmt --check {BINDGEN_MANIFEST}")).run()?;
    cargo(
        shell,
        &format!("clippy --quiet {BINDGEN_MANIFEST} {BINDGEN_BUILD_FOLDER}"),
    )
    .args(deny_warnings)
    .run()?;
    cargo_for_module(shell, toolchain, "clippy")?
        .args(deny_warnings)
        .run()?;
    Ok(())
}

/// A cargo subcommand with all the settings that the module is built with.
fn cargo_for_module<'a>(
    shell: &'a Shell,
    toolchain: &Toolchain,
    subcommand: &str,
) -> Result<Cmd<'a>> {
    let mut command = toolchain
        .cargo(shell)?
        .args([subcommand, "--release", "--package", "sysmlio-wasm"])
        .args(["--target", TARGET, "--target-dir", BUILD_FOLDER]);
    for setting in PROFILE {
        command = command.args(["--config", setting]);
    }
    let mut compiler_flags = COMPILER_FLAGS.map(String::from).to_vec();
    for (folder, replacement) in builder_folders(shell, toolchain)? {
        compiler_flags.push(format!(
            "--remap-path-prefix={}={replacement}",
            folder.display()
        ));
    }
    Ok(command.env("CARGO_ENCODED_RUSTFLAGS", compiler_flags.join("\x1f")))
}

/// The folders of this machine that hold source code, each with the name that panic messages show
/// in its place. Where several match a path, rustc takes the last.
fn builder_folders(shell: &Shell, toolchain: &Toolchain) -> Result<Vec<(PathBuf, &'static str)>> {
    let cargo_home = match env::var_os("CARGO_HOME") {
        Some(folder) => PathBuf::from(folder),
        None => env::home_dir()
            .context("neither CARGO_HOME nor a home folder is set")?
            .join(".cargo"),
    };
    let mut folders = vec![
        (root().to_owned(), "sysmlio"),
        (cargo_home.clone(), "cargo"),
        (toolchain.sysroot(shell)?, "rust"),
    ];
    // A registry's folder is named after its host, which may be a private mirror. A vendored build
    // has none.
    for registry in shell
        .read_dir(cargo_home.join("registry/src"))
        .unwrap_or_default()
    {
        folders.push((registry, "registry"));
    }
    Ok(folders)
}

/// Installs the npm dependencies, unless they were installed after the lock file last changed.
fn install_dependencies(shell: &Shell) -> Result<()> {
    let modified = |path| fs::metadata(folder().join(path)).ok()?.modified().ok();
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        eprintln!(
            "Installing the tools and dependencies of js/package-lock.json from npm into js/node_modules."
        );
        npm(shell).args(["ci", "--no-audit", "--no-fund"]).run()?;
    }
    Ok(())
}
