//! `sysmlio-bindgen MODULE FOLDER` writes `bindings_bg.wasm`, `bindings.js` and `bindings.d.ts` into the folder.

mod panics;

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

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
    panics::shorten(output.wasm_mut())?;
    panics::erase_locations(output.wasm_mut());
    output.emit(folder)?;

    // The glue holds one instance. As a function's body it gives a new one with each call, to replace one that failed.
    let (script, types) = (folder.join("bindings.js"), folder.join("bindings.d.ts"));
    let glue = fs::read_to_string(&script)?;
    fs::write(
        script,
        format!("export function createBindings() {{\n{glue}\nreturn wasm_bindgen;\n}}\n"),
    )?;
    let exports = "export type { wasm_bindgen as wasm };\nexport function createBindings(): typeof wasm_bindgen;\n";
    Ok(fs::write(&types, fs::read_to_string(&types)? + exports)?)
}
