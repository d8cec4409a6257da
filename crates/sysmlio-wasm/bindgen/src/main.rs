//! Generates the JavaScript glue for the WebAssembly module.
//!
//! `sysmlio-bindgen MODULE FOLDER` writes `bindings_bg.wasm`, `bindings.js` and `bindings.d.ts`
//! into the folder.

mod bounds_checks;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use wasm_bindgen_cli_support::Bindgen;

/// The glue can start from a URL, a response or bytes. The package always has a compiled module, and with
/// the shorter start the bundler drops the rest.
const GENERAL_START: &str = "Object.assign(__wbg_init, { initSync }, exports)";
const SHORT_START: &str = "Object.assign(async ({ module_or_path: module }) => \
    __wbg_finalize_init(await WebAssembly.instantiate(module, __wbg_get_imports()), module), exports)";

fn main() -> Result<()> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(Into::into).collect();
    let [module, folder] = &arguments[..] else {
        bail!("usage: sysmlio-bindgen MODULE FOLDER")
    };
    let mut output = Bindgen::new()
        .input_path(module)
        .out_name("bindings")
        .no_modules(true)?
        .typescript(true)
        .generate_output()?;
    bounds_checks::share_one_panic(output.wasm_mut())?;
    // `split-module` reads these from the linker's module. They no longer fit this one.
    for section in ["linking", "reloc.CODE", "reloc.DATA"] {
        output.wasm_mut().customs.remove_raw(section);
    }
    output.emit(folder)?;
    wrap_in_factory(folder)
}

/// Turns the glue into the body of the function `createBindings`.
///
/// The generated glue holds a single instance of the module. Each call of the function gives new
/// glue, so the package can replace an instance that has failed.
fn wrap_in_factory(folder: &Path) -> Result<()> {
    let script_path = folder.join("bindings.js");
    let glue = fs::read_to_string(&script_path)?;
    ensure!(glue.contains(GENERAL_START), "the glue has changed its end");
    let glue = glue.replace(GENERAL_START, SHORT_START);
    let script = format!("export function createBindings() {{\n{glue}\nreturn wasm_bindgen;\n}}\n");
    fs::write(script_path, script)?;

    let types_path = folder.join("bindings.d.ts");
    let mut types = fs::read_to_string(&types_path)?;
    types.push_str("export type { wasm_bindgen as wasm };\n");
    types.push_str("export function createBindings(): typeof wasm_bindgen;\n");
    fs::write(types_path, types)?;
    Ok(())
}
