//! Generates the C header from the source of `crates/sysmlio-c`.

use anyhow::{Result, anyhow};

use crate::programs::root;

/// Returns the file's path from the repository's root, and its text.
pub fn generate() -> Result<(&'static str, String)> {
    let folder = root().join("crates/sysmlio-c");
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml"));
    let bindings = cbindgen::Builder::new()
        .with_config(config.map_err(|message| anyhow!(message))?)
        .with_src(folder.join("src/lib.rs"))
        .generate()?;
    let mut header = Vec::new();
    bindings.write(&mut header);
    Ok((
        "crates/sysmlio-c/include/sysmlio.h",
        String::from_utf8(header)?,
    ))
}
