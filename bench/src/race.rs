//! Runs jobs on workloads in interleaved rounds, and reports the median times.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sysmlio::Model;

use crate::job::Job;
use crate::simdjson::{self, Simdjson};
use crate::targets::cell;

/// One input, with the jobs to run on it and their results.
struct Workload {
    name: String,
    /// The input. It is emptied once the workload has been timed.
    bytes: Vec<u8>,
    size: usize,
    /// A copy of the input, for jobs that run in another process.
    file: PathBuf,
    element_count: usize,
    simdjson: Option<Simdjson>,
    /// For each job, the seconds that it took in each round.
    timings: Vec<(Job, Vec<f64>)>,
    /// For each job that keeps its result, the bytes by which a new process grows when it runs that
    /// job.
    resident: Vec<(Job, usize)>,
}

impl Workload {
    /// Times every job once. A job that refuses the input is reported and left out from then on.
    fn run_round(&mut self) {
        self.timings.retain_mut(|(job, rounds)| {
            match time(*job, &self.bytes, &self.file, self.simdjson.as_mut()) {
                Ok(seconds) => {
                    rounds.push(seconds);
                    true
                }
                Err(error) => {
                    eprintln!("{} cannot read {}: {error}", job.name(), self.name);
                    false
                }
            }
        });
    }

    fn release_input(&mut self) {
        self.bytes = Vec::new();
        self.simdjson = None;
        // A failure does no harm, since the whole folder is deleted at the end.
        std::fs::remove_file(&self.file).ok();
    }
}

/// All workloads of one run of the benchmark.
pub struct Race {
    workloads: Vec<Workload>,
    /// The program that times simdjson, if it could be built.
    simdjson_driver: Option<PathBuf>,
    simdjson_version: Option<String>,
    folder: tempfile::TempDir,
}

impl Race {
    pub fn new() -> Result<Self> {
        let folder = tempfile::tempdir()?;
        Ok(Self {
            workloads: Vec::new(),
            simdjson_driver: simdjson::build(folder.path()),
            simdjson_version: None,
            folder,
        })
    }

    /// Adds a workload, and measures the memory that its jobs take. [`Self::run`] times them.
    pub fn add(&mut self, name: &str, bytes: Vec<u8>, jobs: &[Job]) -> Result<()> {
        let element_count = Model::from_slice(&bytes)
            .with_context(|| name.to_owned())?
            .len();
        let file = self.folder.path().join(self.workloads.len().to_string());
        std::fs::write(&file, &bytes)?;

        let needs_simdjson = |job: &Job| matches!(job, Job::SimdjsonFresh | Job::SimdjsonReused);
        let mut simdjson = None;
        if let Some(driver) = &self.simdjson_driver
            && jobs.iter().any(needs_simdjson)
        {
            let process = Simdjson::start(driver, &utf8_file(&bytes, &file)?)?;
            self.simdjson_version = Some(process.version.clone());
            simdjson = Some(process);
        }

        let mut timings = Vec::new();
        let mut resident = Vec::new();
        for &job in jobs {
            if simdjson.is_some() || !needs_simdjson(&job) {
                timings.push((job, Vec::new()));
            }
            if job.keeps_result()
                && let Ok(sample) = job.run_fresh(&file)
            {
                resident.push((job, sample.resident));
            }
        }
        self.workloads.push(Workload {
            name: name.into(),
            size: bytes.len(),
            bytes,
            file,
            element_count,
            simdjson,
            timings,
            resident,
        });
        Ok(())
    }

    /// Times the workloads that were added since the last call, and then frees their inputs. Every
    /// job runs once in each round, so that noise affects all jobs alike.
    pub fn run(&mut self, rounds: usize) {
        let mut waiting: Vec<_> = self
            .workloads
            .iter_mut()
            .filter(|workload| !workload.bytes.is_empty())
            .collect();
        for _ in 0..rounds {
            for workload in &mut waiting {
                workload.run_round();
            }
        }
        for workload in waiting {
            workload.release_input();
        }
    }

    fn workload(&self, name: &str) -> Option<&Workload> {
        self.workloads.iter().find(|workload| workload.name == name)
    }

    /// The median time of a job on the workload with this name.
    pub fn seconds(&self, name: &str, job: Job) -> Option<f64> {
        median(result_of(&self.workload(name)?.timings, job)?.clone())
    }

    /// How many times as long as sysmlio's load a job takes.
    pub fn relative_to_load(&self, name: &str, job: Job) -> Option<f64> {
        Some(self.seconds(name, job)? / self.seconds(name, Job::Load)?)
    }

    /// The size of a workload's input in bytes.
    pub fn size(&self, name: &str) -> Option<f64> {
        Some(self.workload(name)?.size as f64)
    }

    /// The bytes of memory that a job's result takes.
    pub fn resident(&self, name: &str, job: Job) -> Option<f64> {
        let bytes = result_of(&self.workload(name)?.resident, job)?;
        Some(*bytes as f64)
    }

    pub fn bytes_per_element(&self, name: &str, job: Job) -> Option<f64> {
        Some(self.resident(name, job)? / self.workload(name)?.element_count as f64)
    }

    pub fn simdjson_version(&self) -> Option<&str> {
        self.simdjson_version.as_deref()
    }

    /// Prints a table for each workload that has been added so far.
    pub fn print(&self) {
        for workload in &self.workloads {
            self.print_table(workload);
        }
    }

    fn print_table(&self, workload: &Workload) {
        let name = &workload.name;
        let megabytes = workload.size as f64 / 1e6;
        println!(
            "\n{name}: {megabytes:.1} MB, {} elements\n",
            workload.element_count
        );
        println!(
            "| {:<24} |       ms |   GB/s | × sysmlio | bytes/element |",
            ""
        );
        println!(
            "|{:-<26}|---------:|-------:|----------:|--------------:|",
            ""
        );
        for &(job, _) in &workload.timings {
            let Some(seconds) = self.seconds(name, job) else {
                continue;
            };
            let Some(relative) = self.relative_to_load(name, job) else {
                continue;
            };
            let milliseconds = seconds * 1e3;
            let speed = workload.size as f64 / seconds / 1e9;
            let memory = cell(self.bytes_per_element(name, job), 0);
            println!(
                "| {:<24} | {milliseconds:8.1} | {speed:6.2} | {relative:9.2} | {memory:>13} |",
                job.name()
            );
        }
    }
}

fn result_of<T>(results: &[(Job, T)], wanted: Job) -> Option<&T> {
    let (_, result) = results.iter().find(|(job, _)| *job == wanted)?;
    Some(result)
}

/// The file to give to simdjson, which reads only UTF-8. An input in UTF-16 is converted into a
/// second file, so the conversion does not count towards simdjson's time.
fn utf8_file(bytes: &[u8], file: &Path) -> Result<PathBuf> {
    let Some(utf16) = bytes.strip_prefix(&[0xff, 0xfe]) else {
        return Ok(file.into());
    };
    let (pairs, _rest) = utf16.as_chunks();
    let units: Vec<_> = pairs.iter().map(|&pair| u16::from_le_bytes(pair)).collect();
    let converted = file.with_extension("utf8");
    std::fs::write(&converted, String::from_utf16(&units)?)?;
    Ok(converted)
}

/// Runs a job once, in the process where it belongs, and returns the seconds that it took.
fn time(job: Job, bytes: &[u8], file: &Path, simdjson: Option<&mut Simdjson>) -> Result<f64> {
    match (job, simdjson) {
        (Job::SimdjsonReused, Some(simdjson)) => simdjson.time("reused"),
        (Job::SimdjsonFresh, Some(simdjson)) => simdjson.time("fresh"),
        (Job::LoadFresh, _) => Ok(Job::Load.run_fresh(file)?.seconds),
        (Job::Info | Job::InfoOneThread | Job::InfoBaseline, _) => {
            Ok(job.run_command(file)?.seconds)
        }
        _ => Ok(job.run(bytes)?.seconds),
    }
}

pub fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}
