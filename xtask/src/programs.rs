//! Finds the programs that the tasks run, and the folders that they need. `xshell` runs them.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Cmd, Shell};

/// The repository's root, which is the shell's folder unless a task changes it.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("xtask is a folder of the repository")
}

/// A shell in the repository's root.
pub fn new_shell() -> Result<Shell> {
    let shell = Shell::new()?;
    shell.change_dir(root());
    // The tests run in other folders, where a relative path would no longer lead to the data.
    if let Some(data) = env::var_os("SYSMLIO_DATA") {
        shell.set_var("SYSMLIO_DATA", std::path::absolute(data)?);
    }
    Ok(shell)
}

/// The cargo that runs this task. `arguments` are separated by spaces.
pub fn cargo<'a>(shell: &'a Shell, arguments: &str) -> Cmd<'a> {
    let program = env::var_os("CARGO").unwrap_or("cargo".into());
    without_package_variables(shell.cmd(program)).args(arguments.split_whitespace())
}

/// Removes the variables in which cargo describes the xtask package. Any command that starts cargo
/// needs this, because build scripts that watch these variables would otherwise run again.
pub fn without_package_variables(mut command: Cmd<'_>) -> Cmd<'_> {
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command = command.env_remove(&name);
        }
    }
    command
}

/// The name of a program's file on this system.
pub fn executable(program: &str) -> String {
    format!("{program}{}", env::consts::EXE_SUFFIX)
}

/// Where a program is on the PATH.
pub fn find(program: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?)
        .map(|folder| folder.join(executable(program)))
        .find(|path| path.is_file())
}
