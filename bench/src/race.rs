//! Runs jobs on workloads, interleaved, and keeps the medians.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sysmlio::Model;

use crate::job::Job;
use crate::simdjson::{self, Simdjson};

struct Entry {
    name: String,
    /// Empty once the entry has been timed.
    bytes: Vec<u8>,
    size: usize,
    file: PathBuf,
    elements: usize,
    simdjson: Option<Simdjson>,
    samples: Vec<(Job, Vec<f64>)>,
    /// By how much a new process grows.
    resident: Vec<(Job, usize)>,
}

pub struct Race {
    entries: Vec<Entry>,
    simdjson: Option<PathBuf>,
    simdjson_version: Option<String>,
    folder: tempfile::TempDir,
}

impl Race {
    pub fn new() -> Result<Self> {
        let folder = tempfile::tempdir()?;
        Ok(Self {
            entries: Vec::new(),
            simdjson: simdjson::build(folder.path()),
            simdjson_version: None,
            folder,
        })
    }

    pub fn add(&mut self, name: &str, bytes: Vec<u8>, jobs: &[Job]) -> Result<()> {
        let file = self.folder.path().join(self.entries.len().to_string());
        let is_simdjson = |job: &Job| matches!(job, Job::SimdjsonFresh | Job::SimdjsonReused);
        let elements = Model::from_slice(&bytes)
            .with_context(|| name.to_owned())?
            .len();
        std::fs::write(&file, &bytes)?;
        let program = self
            .simdjson
            .as_deref()
            .filter(|_| jobs.iter().any(is_simdjson));
        let simdjson = program
            .map(|program| Simdjson::start(program, &as_utf8(&bytes, &file)?))
            .transpose()?;
        self.simdjson_version = simdjson
            .as_ref()
            .map(|peer| peer.version.clone())
            .or(self.simdjson_version.take());
        let samples = jobs
            .iter()
            .filter(|job| simdjson.is_some() || !is_simdjson(job))
            .map(|&job| (job, Vec::new()))
            .collect();
        let kept = jobs.iter().filter(|job| job.keeps_result());
        let resident = kept
            .filter_map(|&job| Some((job, job.run_fresh(&file).ok()?.resident)))
            .collect();
        self.entries.push(Entry {
            name: name.into(),
            size: bytes.len(),
            bytes,
            file,
            elements,
            simdjson,
            samples,
            resident,
        });
        Ok(())
    }

    /// Times the entries that were added since the last call, and lets their inputs go. Every job runs once a round, so
    /// that noise falls on all alike. A peer that refuses an input drops out.
    pub fn run(&mut self, rounds: usize) {
        let mut waiting: Vec<_> = self
            .entries
            .iter_mut()
            .filter(|entry| !entry.bytes.is_empty())
            .collect();
        for _ in 0..rounds {
            for Entry {
                name,
                bytes,
                file,
                simdjson,
                samples,
                ..
            } in &mut waiting
            {
                samples.retain_mut(|(job, seconds)| {
                    let timed =
                        time(*job, bytes, file, simdjson.as_mut()).map(|taken| seconds.push(taken));
                    timed
                        .inspect_err(|error| {
                            eprintln!("{} cannot read {name}: {error}", job.name())
                        })
                        .is_ok()
                });
            }
        }
        for entry in waiting {
            (entry.bytes, entry.simdjson) = (Vec::new(), None);
            // The folder goes at the end in any case.
            std::fs::remove_file(&entry.file).ok();
        }
    }

    fn entry(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.name == name)
    }

    pub fn seconds(&self, name: &str, job: Job) -> Option<f64> {
        let mut seconds = self
            .entry(name)?
            .samples
            .iter()
            .find(|(own, _)| *own == job)?
            .1
            .clone();
        seconds.sort_by(f64::total_cmp);
        seconds.get(seconds.len() / 2).copied()
    }

    pub fn size(&self, name: &str) -> Option<f64> {
        Some(self.entry(name)?.size as f64)
    }

    pub fn resident(&self, name: &str, job: Job) -> Option<f64> {
        Some(
            self.entry(name)?
                .resident
                .iter()
                .find(|(own, _)| *own == job)?
                .1 as f64,
        )
    }

    pub fn bytes_per_element(&self, name: &str, job: Job) -> Option<f64> {
        Some(self.resident(name, job)? / self.entry(name)?.elements as f64)
    }

    pub fn simdjson_version(&self) -> Option<&str> {
        self.simdjson_version.as_deref()
    }

    /// Prints a table for each entry so far.
    pub fn print(&self) {
        for Entry {
            name,
            size,
            elements,
            samples,
            ..
        } in &self.entries
        {
            println!(
                "\n{name}: {:.1} MB, {elements} elements\n",
                *size as f64 / 1e6
            );
            println!(
                "| {:<24} |       ms |   GB/s | × sysmlio | bytes/element |",
                ""
            );
            println!(
                "|{:-<26}|---------:|-------:|----------:|--------------:|",
                ""
            );
            for &(job, _) in samples {
                let (Some(seconds), Some(own)) =
                    (self.seconds(name, job), self.seconds(name, Job::Load))
                else {
                    continue;
                };
                let memory = self
                    .bytes_per_element(name, job)
                    .map(|bytes| format!("{bytes:.0}"))
                    .unwrap_or_default();
                let (milliseconds, speed) = (seconds * 1e3, *size as f64 / seconds / 1e9);
                println!(
                    "| {:<24} | {milliseconds:8.1} | {speed:6.2} | {:9.2} | {memory:>13} |",
                    job.name(),
                    seconds / own
                );
            }
        }
    }
}

/// The file for simdjson, which reads only UTF-8. For UTF-16 that is a copy, so converting costs it nothing.
fn as_utf8(bytes: &[u8], file: &Path) -> Result<PathBuf> {
    let Some(utf16) = bytes.strip_prefix(&[0xff, 0xfe]) else {
        return Ok(file.into());
    };
    let units: Vec<_> = utf16
        .as_chunks()
        .0
        .iter()
        .map(|&pair| u16::from_le_bytes(pair))
        .collect();
    let copy = file.with_extension("utf8");
    std::fs::write(&copy, String::from_utf16(&units)?)?;
    Ok(copy)
}

fn time(job: Job, bytes: &[u8], file: &Path, simdjson: Option<&mut Simdjson>) -> Result<f64> {
    match (job, simdjson) {
        (Job::SimdjsonReused, Some(peer)) => peer.time("reused"),
        (Job::SimdjsonFresh, Some(peer)) => peer.time("fresh"),
        (Job::LoadFresh, _) => Ok(Job::Load.run_fresh(file)?.seconds),
        (Job::Info | Job::InfoOneThread | Job::InfoBaseline, _) => {
            Ok(job.run_command(file)?.seconds)
        }
        _ => Ok(job.run(bytes)?.seconds),
    }
}
