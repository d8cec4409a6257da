//! A new virtual environment outside the checkout.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell::{command, find, run};

/// It is deleted when it is dropped.
pub struct Environment {
    folder: PathBuf,
}

/// A Python on the PATH that is new enough and can make environments.
pub fn interpreter() -> Option<PathBuf> {
    let probe = "import ensurepip, sys, venv; sys.exit(sys.version_info < (3, 10))";
    let fits = |python: &PathBuf| {
        command(python, ["-c", probe])
            .output()
            .is_ok_and(|own| own.status.success())
    };
    ["python3", "python"]
        .into_iter()
        .filter_map(find)
        .find(fits)
}

impl Environment {
    /// An environment with maturin, and with whatever else `pip install` makes of `requirements`.
    pub fn new(requirements: &[&str]) -> Result<Self> {
        let python =
            interpreter().context("this needs Python 3.10 or later, with venv, on the PATH")?;
        let folder = std::env::temp_dir().join(format!("sysmlio-python-{}", std::process::id()));
        std::fs::create_dir(&folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        let environment = Self { folder };
        run(command(python, ["-m", "venv"]).arg(environment.folder.join("venv")))?;
        run(environment
            .install()
            .arg("maturin>=1.9.4,<2")
            .args(requirements))?;
        Ok(environment)
    }

    /// A place for other temporary files.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Its Python, started in the repository's root.
    pub fn python<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> Command {
        let program = if cfg!(windows) {
            "venv/Scripts/python.exe"
        } else {
            "venv/bin/python"
        };
        let mut python = command(self.folder.join(program), arguments);
        python.env_remove("PYTHONPATH");
        python
    }

    pub fn install(&self) -> Command {
        self.python([
            "-m",
            "pip",
            "install",
            "--quiet",
            "--no-compile",
            "--disable-pip-version-check",
        ])
    }
}

impl Drop for Environment {
    fn drop(&mut self) {
        if let Err(error) = std::fs::remove_dir_all(&self.folder) {
            eprintln!("cannot delete {}: {error}", self.folder.display());
        }
    }
}
