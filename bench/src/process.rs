//! Measures whole processes, which take turns.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::job;
use crate::race::median;

/// A command line, and what the table calls it.
pub struct Process {
    pub title: String,
    pub words: Vec<OsString>,
}

/// What one process takes.
pub struct Cost {
    /// The median of all rounds.
    pub milliseconds: f64,
    pub peak_megabytes: f64,
}

impl Cost {
    pub fn time_over(&self, other: &Self) -> Option<f64> {
        Some(self.milliseconds / other.milliseconds)
    }

    pub fn memory_over(&self, other: &Self) -> Option<f64> {
        Some(self.peak_megabytes / other.peak_megabytes)
    }
}

impl Process {
    /// The `sysmlio` command with these arguments.
    pub fn sysmlio(arguments: &str) -> Result<Self> {
        let mut words = vec![job::sysmlio_command()?.into()];
        words.extend(arguments.split(' ').map(OsString::from));
        Ok(Self {
            title: format!("`{arguments}`"),
            words,
        })
    }

    fn run(&self, before: &[&str], folder: &Path) -> Result<f64> {
        let mut words: Vec<OsString> = before.iter().map(OsString::from).collect();
        words.extend_from_slice(&self.words);
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(folder);
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let start = Instant::now();
        let status =
            (command.status()).with_context(|| format!("cannot start {}", words[0].display()))?;
        let elapsed = start.elapsed();
        ensure!(status.success(), "{} failed", self.title);
        // Otherwise the next command would pay for removing a large file.
        _ = fs::remove_file(folder.join("out.json"));
        Ok(elapsed.as_secs_f64() * 1e3)
    }

    /// GNU time starts the command, because a process's peak counts the memory of the one that started it.
    fn peak_megabytes(&self, folder: &Path) -> Result<f64> {
        self.run(
            &["/usr/bin/time", "--format=%M", "--output=peak.txt"],
            folder,
        )?;
        let kibibytes: f64 = fs::read_to_string(folder.join("peak.txt"))?
            .trim()
            .parse()?;
        Ok(kibibytes * 1024.0 / 1e6)
    }
}

/// Runs the processes in `folder`, and prints a table of their costs.
pub fn measure(processes: &[Process], folder: &Path, rounds: usize) -> Result<Vec<Cost>> {
    let mut samples = vec![Vec::new(); processes.len()];
    for _ in 0..rounds {
        for (process, samples) in processes.iter().zip(&mut samples) {
            samples.push(process.run(&[], folder)?);
        }
    }
    println!("| Command | ms | Peak RSS, MB |\n|---|--:|--:|");
    let mut costs = Vec::new();
    for (process, samples) in processes.iter().zip(samples) {
        let milliseconds = median(samples).context("there was no round")?;
        let peak_megabytes = process.peak_megabytes(folder)?;
        println!(
            "| {} | {milliseconds:.1} | {peak_megabytes:.1} |",
            process.title
        );
        costs.push(Cost {
            milliseconds,
            peak_megabytes,
        });
    }
    Ok(costs)
}
