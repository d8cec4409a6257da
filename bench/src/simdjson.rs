//! simdjson as a peer. It runs in a process of its own, which times itself on request.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result};

/// Builds the driver against the library under `SIMDJSON_PREFIX`, or else the system's, if there is one.
pub fn build(folder: &Path) -> Option<PathBuf> {
    let (source, program) = (folder.join("simdjson.cpp"), folder.join("simdjson"));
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
    compiler
        .arg("-lsimdjson")
        .output()
        .ok()?
        .status
        .success()
        .then_some(program)
}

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
        let replies = BufReader::new(process.stdout.take().context("no pipe")?);
        let mut peer = Self {
            process,
            replies,
            version: String::new(),
        };
        peer.version = peer.reply()?;
        Ok(peer)
    }

    pub fn time(&mut self, mode: &str) -> Result<f64> {
        writeln!(self.process.stdin.as_mut().context("no pipe")?, "{mode}")?;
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
        // Closing its input ends it.
        self.process.wait().ok();
    }
}
