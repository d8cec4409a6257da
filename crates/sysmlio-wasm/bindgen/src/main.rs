//! `sysmlio-bindgen MODULE FOLDER` writes `bindings_bg.wasm`, `bindings.js` and `bindings.d.ts` into the folder.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use wasm_bindgen_cli_support::{Bindgen, Output};

/// Parts of the names of the standard library's functions that only panic.
const PANICS: [&str; 10] = [
    "::panicking::panic_fmt",
    "::panicking::panic_bounds_check",
    "::panicking::panic_const::",
    "::panicking::assert_failed",
    "::panic_already_",
    "::slice_index_fail",
    "::slice_error_fail",
    "::len_mismatch_fail",
    "::unwrap_failed",
    "::expect_failed",
];
/// Those that mean that memory ran out. They become a bare trap.
const EXHAUSTIONS: [&str; 2] = ["::capacity_overflow", "::handle_alloc_error"];

fn main() -> Result<()> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(Into::into).collect();
    let [module, folder] = &arguments[..] else { bail!("usage: sysmlio-bindgen MODULE FOLDER") };
    let mut output =
        Bindgen::new().input_path(module).out_name("bindings").no_modules(true)?.typescript(true).generate_output()?;
    shorten_panics(&mut output)?;
    output.emit(folder)?;

    // The glue holds one instance. As a function's body it gives a new one with each call, to replace one that failed.
    let (script, types) = (folder.join("bindings.js"), folder.join("bindings.d.ts"));
    let glue = fs::read_to_string(&script)?;
    fs::write(script, format!("export function createBindings() {{\n{glue}\nreturn wasm_bindgen;\n}}\n"))?;
    let exports = "export type { wasm_bindgen as wasm };\nexport function createBindings(): typeof wasm_bindgen;\n";
    Ok(fs::write(&types, fs::read_to_string(&types)? + exports)?)
}

/// Makes each panic call `panicked`, so that wasm-opt drops the arguments of thousands of calls, and their printing.
fn shorten_panics(output: &mut Output) -> Result<()> {
    let module = output.wasm_mut();
    let panicked = module.exports.get_func("panicked").context("the module does not export `panicked`")?;
    for function in module.funcs.iter_mut() {
        let is_among =
            |parts: &[&str]| parts.iter().any(|part| function.name.as_ref().is_some_and(|name| name.contains(part)));
        let (is_panic, is_exhaustion) = (is_among(&PANICS), is_among(&EXHAUSTIONS));
        if is_panic || is_exhaustion {
            let mut body = function.kind.unwrap_local_mut().builder_mut().func_body();
            body.instrs_mut().clear();
            if is_panic {
                body.call(panicked);
            }
            body.unreachable();
        }
    }
    Ok(())
}
