//! Makes a temporary Python virtual environment outside the checkout.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;
use xshell::{Cmd, Shell, cmd};

use crate::programs::{find, without_package_variables};

/// A virtual environment, which is deleted when this is dropped.
pub struct Environment<'a> {
    shell: &'a Shell,
    folder: TempDir,
}

/// A Python on the PATH that is new enough and can make virtual environments.
pub fn interpreter(shell: &Shell) -> Option<PathBuf> {
    let probe = "import ensurepip, sys, venv; sys.exit(sys.version_info < (3, 10))";
    ["python3", "python"]
        .into_iter()
        .filter_map(find)
        .find(|python| cmd!(shell, "{python} -c {probe}").output().is_ok())
}

impl<'a> Environment<'a> {
    /// Makes an environment with maturin. `requirements` are further arguments for `pip install`.
    pub fn new(shell: &'a Shell, requirements: &[&str]) -> Result<Self> {
        let python = interpreter(shell)
            .context("this needs Python 3.10 or later, with venv, on the PATH")?;
        let folder = TempDir::with_prefix("sysmlio-python-")?;
        let venv = folder.path().join("venv");
        eprintln!(
            "Installing maturin and this task's other Python tools from PyPI into the temporary environment {}.",
            venv.display()
        );
        cmd!(shell, "{python} -m venv {venv}").run()?;
        let environment = Self { shell, folder };
        environment
            .pip_install()
            .arg("maturin>=1.9.4,<2")
            .args(requirements)
            .run()?;
        Ok(environment)
    }

    /// A folder for other temporary files, which is deleted with the environment.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The environment's Python. `arguments` are separated by spaces.
    pub fn python(&self, arguments: &str) -> Cmd<'a> {
        let program = if cfg!(windows) {
            "venv/Scripts/python.exe"
        } else {
            "venv/bin/python"
        };
        // Both maturin and pip start cargo.
        without_package_variables(self.shell.cmd(self.folder().join(program)))
            .env_remove("PYTHONPATH")
            .args(arguments.split_whitespace())
    }

    pub fn pip_install(&self) -> Cmd<'a> {
        self.python("-m pip install --quiet --no-compile --disable-pip-version-check")
    }
}
