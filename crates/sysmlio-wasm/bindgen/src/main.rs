//! `sysmlio-bindgen MODULE FOLDER` writes `bindings_bg.wasm`, `bindings.js` and `bindings.d.ts` into the folder.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use wasm_bindgen_cli_support::{Bindgen, Output};

/// The functions behind the standard library's own checks, such as that of an index.
const CHECKS: [&str; 8] = [
    "::panic_bounds_check",
    "::slice_index_fail",
    "::slice_error_fail",
    "::len_mismatch_fail",
    "::option::unwrap_failed",
    "::panicking::panic_const::",
    "::panic_already_borrowed",
    "::panic_already_mutably_borrowed",
];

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

/// Makes each failed check call `failCheck`, so that wasm-opt drops the arguments of thousands of calls.
fn shorten_panics(output: &mut Output) -> Result<()> {
    let module = output.wasm_mut();
    let fail = module.exports.get_func("failCheck").context("the module does not export failCheck")?;
    let is_check = |name: &String| CHECKS.iter().any(|check| name.contains(check));
    let checks: Vec<_> =
        module.funcs.iter().filter(|own| own.name.as_ref().is_some_and(is_check)).map(|own| own.id()).collect();
    for check in checks {
        let mut body = module.funcs.get_mut(check).kind.unwrap_local_mut().builder_mut().func_body();
        body.instrs_mut().clear();
        body.call(fail).unreachable();
    }
    Ok(())
}
