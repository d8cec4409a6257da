//! Runs jobs on workloads, interleaved, and keeps the medians.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sysmlio::Model;

use crate::job::Job;
use crate::simdjson::{self, Simdjson};

struct Entry {
    name: String,
    bytes: Vec<u8>,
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
    folder: tempfile::TempDir,
}

impl Race {
    pub fn new() -> Result<Self> {
        let folder = tempfile::tempdir()?;
        Ok(Self { entries: Vec::new(), simdjson: simdjson::build(folder.path()), folder })
    }

    pub fn add(&mut self, name: &str, bytes: Vec<u8>, jobs: &[Job]) -> Result<()> {
        let file = self.folder.path().join(self.entries.len().to_string());
        let is_simdjson = |job: &Job| matches!(job, Job::SimdjsonFresh | Job::SimdjsonReused);
        let elements = Model::from_slice(&bytes).with_context(|| name.to_owned())?.len();
        std::fs::write(&file, &bytes)?;
        let program = self.simdjson.as_deref().filter(|_| jobs.iter().any(is_simdjson));
        let simdjson = program.map(|program| Simdjson::start(program, &file)).transpose()?;
        let samples =
            jobs.iter().filter(|job| simdjson.is_some() || !is_simdjson(job)).map(|&job| (job, Vec::new())).collect();
        let kept = jobs.iter().filter(|job| job.keeps_result());
        let resident = kept.filter_map(|&job| Some((job, job.run_fresh(&file).ok()?.resident))).collect();
        self.entries.push(Entry { name: name.into(), bytes, file, elements, simdjson, samples, resident });
        Ok(())
    }

    /// Every job runs once a round, so that noise falls on all alike. A peer that refuses an input drops out.
    pub fn run(&mut self, rounds: usize) {
        for _ in 0..rounds {
            for Entry { name, bytes, file, simdjson, samples, .. } in &mut self.entries {
                samples.retain_mut(|(job, seconds)| {
                    let timed = time(*job, bytes, file, simdjson.as_mut()).map(|taken| seconds.push(taken));
                    timed.inspect_err(|error| eprintln!("{} cannot read {name}: {error}", job.name())).is_ok()
                });
            }
        }
    }

    fn entry(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.name == name)
    }

    pub fn seconds(&self, name: &str, job: Job) -> Option<f64> {
        let mut seconds = self.entry(name)?.samples.iter().find(|(own, _)| *own == job)?.1.clone();
        seconds.sort_by(f64::total_cmp);
        seconds.get(seconds.len() / 2).copied()
    }

    pub fn size(&self, name: &str) -> Option<f64> {
        Some(self.entry(name)?.bytes.len() as f64)
    }

    pub fn resident(&self, name: &str, job: Job) -> Option<f64> {
        Some(self.entry(name)?.resident.iter().find(|(own, _)| *own == job)?.1 as f64)
    }

    pub fn bytes_per_element(&self, name: &str, job: Job) -> Option<f64> {
        Some(self.resident(name, job)? / self.entry(name)?.elements as f64)
    }

    pub fn simdjson_version(&self) -> Option<&str> {
        self.entries.iter().find_map(|entry| Some(entry.simdjson.as_ref()?.version.as_str()))
    }

    pub fn print(&self) {
        for Entry { name, bytes, elements, samples, .. } in &self.entries {
            println!("\n{name}: {:.1} MB, {elements} elements\n", bytes.len() as f64 / 1e6);
            println!("| {:<24} |       ms |   GB/s | × sysmlio | bytes/element |", "");
            println!("|{:-<26}|---------:|-------:|----------:|--------------:|", "");
            for &(job, _) in samples {
                let (Some(seconds), Some(own)) = (self.seconds(name, job), self.seconds(name, Job::Load)) else {
                    continue;
                };
                let memory = self.bytes_per_element(name, job).map(|bytes| format!("{bytes:.0}")).unwrap_or_default();
                let (milliseconds, speed) = (seconds * 1e3, bytes.len() as f64 / seconds / 1e9);
                println!(
                    "| {:<24} | {milliseconds:8.1} | {speed:6.2} | {:9.2} | {memory:>13} |",
                    job.name(),
                    seconds / own
                );
            }
        }
    }
}

fn time(job: Job, bytes: &[u8], file: &Path, simdjson: Option<&mut Simdjson>) -> Result<f64> {
    match (job, simdjson) {
        (Job::SimdjsonReused, Some(peer)) => peer.time("reused"),
        (Job::SimdjsonFresh, Some(peer)) => peer.time("fresh"),
        (Job::LoadFresh, _) => Ok(Job::Load.run_fresh(file)?.seconds),
        _ => Ok(job.run(bytes)?.seconds),
    }
}
