//! Times the C++ library simdjson. It runs in a separate process, the driver in `simdjson.cpp`,
//! which times one parse for each line that it is sent.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result};

/// Builds the driver against the library under `SIMDJSON_PREFIX`, or else the system's. Returns
/// `None` if that fails.
pub fn build(folder: &Path) -> Option<PathBuf> {
    let source = folder.join("simdjson.cpp");
    let program = folder.join("simdjson");
    std::fs::write(&source, include_str!("simdjson.cpp")).ok()?;
    let mut compiler = Command::new("c++");
    compiler
        .args(["-O3", "-DNDEBUG", "-std=c++17", "-o"])
        .args([&program, &source]);
    if let Ok(prefix) = std::env::var("SIMDJSON_PREFIX") {
        compiler.args([
            format!("-I{prefix}/include"),
            format!("-L{prefix}/lib"),
            format!("-Wl,-rpath,{prefix}/lib"),
        ]);
    }
    let output = compiler.arg("-lsimdjson").output().ok()?;
    output.status.success().then_some(program)
}

/// A running driver that has read one file.
pub struct Simdjson {
    process: Child,
    replies: BufReader<ChildStdout>,
    pub version: String,
}

impl Simdjson {
    pub fn start(program: &Path, file: &Path) -> Result<Self> {
        let mut process = Command::new(program)
            .arg(file)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let replies = BufReader::new(
            process
                .stdout
                .take()
                .context("the driver has no output pipe")?,
        );
        let mut driver = Self {
            process,
            replies,
            version: String::new(),
        };
        driver.version = driver.reply()?;
        Ok(driver)
    }

    /// The seconds that one parse takes. `mode` is `fresh` for a new parser, or `reused`.
    pub fn time(&mut self, mode: &str) -> Result<f64> {
        let requests = self
            .process
            .stdin
            .as_mut()
            .context("the driver has no input pipe")?;
        writeln!(requests, "{mode}")?;
        self.reply()?.parse().context("simdjson refused the file")
    }

    fn reply(&mut self) -> Result<String> {
        let mut line = String::new();
        self.replies.read_line(&mut line)?;
        Ok(line.trim().to_owned())
    }
}

impl Drop for Simdjson {
    fn drop(&mut self) {
        // `wait` closes the driver's input, which makes it exit.
        self.process.wait().ok();
    }
}
