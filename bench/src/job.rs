//! The jobs that the benchmark times, and how one run of each is measured.

use std::hint::black_box;
use std::io::BufReader;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use serde::de::IgnoredAny;
use sysmlio::prelude::*;
use sysmlio::{Diff, Format, Loader, Matching, Model, ReadOptions, WriteOptions};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Job {
    Load,
    /// A load in a new process, which must get fresh pages from the system.
    LoadFresh,
    LoadScalar,
    ReadBytes,
    SerdeSkip,
    SerdeValue,
    Sonic,
    SimdJsonRs,
    /// simdjson with a parser whose buffers an earlier run has allocated.
    SimdjsonReused,
    SimdjsonFresh,
    Interchange,
    RmpSkip,
    WriteJson,
    WriteMessagePack,
    QualifiedNames,
    Diff,
    Check,
    Inflate,
    /// The whole process of `sysmlio info`.
    Info,
    InfoOneThread,
    /// The whole process of `info` with another build of the command, which `SYSMLIO_BASELINE`
    /// names.
    InfoBaseline,
}

impl Job {
    pub fn name(self) -> &'static str {
        match self {
            Self::Load => "sysmlio",
            Self::LoadFresh => "sysmlio, fresh pages",
            Self::LoadScalar => "sysmlio, scalar",
            Self::ReadBytes => "reading each byte once",
            Self::SerdeSkip => "serde_json IgnoredAny",
            Self::SerdeValue => "serde_json Value",
            Self::Sonic => "sonic-rs Value",
            Self::SimdJsonRs => "simd-json BorrowedValue",
            Self::SimdjsonReused => "simdjson DOM, reused",
            Self::SimdjsonFresh => "simdjson DOM, fresh",
            Self::Interchange => "sysmlv2-interchange",
            Self::RmpSkip => "rmp-serde IgnoredAny",
            Self::WriteJson => "write JSON",
            Self::WriteMessagePack => "write MessagePack",
            Self::QualifiedNames => "all qualified names",
            Self::Diff => "diff of two copies",
            Self::Check => "check",
            Self::Inflate => "inflating alone",
            Self::Info => "sysmlio info",
            Self::InfoOneThread => "sysmlio info --threads 1",
            Self::InfoBaseline => "the baseline's info",
        }
    }

    /// Whether the job builds a document in memory, whose size is worth measuring.
    pub fn keeps_result(self) -> bool {
        matches!(
            self,
            Self::Load | Self::SerdeValue | Self::Sonic | Self::SimdJsonRs | Self::Interchange
        )
    }

    /// Runs the job in this process. A job on a model starts from one that was just loaded, so it
    /// builds its own indexes.
    pub fn run(self, bytes: &[u8]) -> Result<Sample> {
        let write = |format| {
            let model = Model::from_slice(bytes)?;
            timed(|| Ok(model.write(Discard, &WriteOptions::new(format))?))
        };
        match self {
            Self::Load => timed(|| load(bytes, ReadOptions::default())),
            Self::LoadScalar => timed(|| load(bytes, ReadOptions::default().scalar(true))),
            Self::ReadBytes => timed(|| {
                let (words, _rest) = bytes.as_chunks();
                Ok(words
                    .iter()
                    .fold(0, |checksum, &word| checksum ^ u64::from_le_bytes(word)))
            }),
            Self::SerdeSkip => timed(|| Ok(serde_json::from_slice::<IgnoredAny>(bytes)?)),
            Self::SerdeValue => timed(|| Ok(serde_json::from_slice::<serde_json::Value>(bytes)?)),
            Self::Sonic => timed(|| Ok(sonic_rs::from_slice::<sonic_rs::Value>(bytes)?)),
            Self::SimdJsonRs => {
                let mut copy = bytes.to_vec();
                let text = &mut copy[..];
                timed(move || Ok(simd_json::to_borrowed_value(text)?))
            }
            Self::Interchange => {
                timed(|| sysml_interchange::read_json(bytes).map_err(|error| anyhow!("{error}")))
            }
            Self::RmpSkip => {
                let mut corrected = bytes.to_vec();
                // SysML2.NET's array header claims 167 items, but 168 follow.
                corrected[2] += u8::from(bytes.starts_with(&[0xdc, 0, 167]));
                timed(|| Ok(rmp_serde::from_slice::<IgnoredAny>(&corrected)?))
            }
            Self::WriteJson => write(Format::Json),
            Self::WriteMessagePack => write(Format::MessagePack),
            Self::QualifiedNames => {
                let model = Model::from_slice(bytes)?;
                timed(|| {
                    let mut total_length = 0;
                    for element in model.elements() {
                        if let Ok(Some(name)) = element.qualified_name() {
                            total_length += name.len();
                        }
                    }
                    Ok(total_length)
                })
            }
            Self::Diff => {
                let old = Model::from_slice(bytes)?;
                let new = Model::from_slice(bytes)?;
                timed(|| Ok(Diff::new(&old, &new, Matching::Id)))
            }
            Self::Check => {
                let model = Model::from_slice(bytes)?;
                timed(|| Ok(model.check()))
            }
            Self::Inflate => timed(|| {
                let mut inflated = BufReader::with_capacity(
                    128 << 10,
                    flate2::bufread::MultiGzDecoder::new(bytes),
                );
                Ok(std::io::copy(&mut inflated, &mut Discard)?)
            }),
            Self::LoadFresh
            | Self::SimdjsonReused
            | Self::SimdjsonFresh
            | Self::Info
            | Self::InfoOneThread
            | Self::InfoBaseline => Err(anyhow!("{self:?} needs its own process")),
        }
    }

    /// Times `sysmlio info`. Cargo puts the command beside this program.
    pub fn run_command(self, file: &Path) -> Result<Sample> {
        let program = match self {
            Self::InfoBaseline => std::env::var_os("SYSMLIO_BASELINE")
                .context("SYSMLIO_BASELINE is not set")?
                .into(),
            _ => sysmlio_command()?,
        };
        let flags = if self == Self::InfoOneThread {
            &["--threads", "1"][..]
        } else {
            &[]
        };
        timed(|| {
            output_of(Command::new(program).arg("info").args(flags).arg(file))?;
            Ok(())
        })
    }

    /// Runs the job as the first thing that a new process does after reading the file.
    pub fn run_fresh(self, file: &Path) -> Result<Sample> {
        let mut new_process = Command::new(std::env::current_exe()?);
        new_process.args(["--once", &format!("{self:?}")]).arg(file);
        let text = String::from_utf8(output_of(&mut new_process)?)?;
        let (seconds, resident) = text
            .trim()
            .split_once(' ')
            .context("the new process did not print a sample")?;
        Ok(Sample {
            seconds: seconds.parse()?,
            resident: resident.parse()?,
        })
    }
}

/// Runs one job and prints its sample. This is what the new process of [`Job::run_fresh`] does.
pub fn run_once(name: &str, file: &Path) -> Result<()> {
    let jobs = [
        Job::Load,
        Job::SerdeValue,
        Job::Sonic,
        Job::SimdJsonRs,
        Job::Interchange,
    ];
    let job = jobs
        .into_iter()
        .find(|job| format!("{job:?}") == name)
        .with_context(|| format!("{name} is not a job that runs in a new process"))?;
    let Sample { seconds, resident } = job.run(&std::fs::read(file)?)?;
    println!("{seconds} {resident}");
    Ok(())
}

/// The `sysmlio` command that was built beside this program.
pub fn sysmlio_command() -> Result<std::path::PathBuf> {
    let name = format!("sysmlio{}", std::env::consts::EXE_SUFFIX);
    Ok(std::env::current_exe()?.with_file_name(name))
}

/// A full load on one thread, which includes knowing which references are unresolved.
fn load(bytes: &[u8], options: ReadOptions) -> Result<Model> {
    let mut loader = Loader::with_options(options.threads(1));
    loader.read_slice(bytes)?;
    let model = loader.finish()?;
    black_box(model.unresolved());
    Ok(model)
}

/// The measurements of one run.
pub struct Sample {
    pub seconds: f64,
    /// By how many bytes the process grew.
    pub resident: usize,
}

/// Measures `work`. Dropping its result is not timed.
fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<Sample> {
    let resident = || memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem);
    let resident_before = resident();
    let start = Instant::now();
    let _result = black_box(work()?);
    Ok(Sample {
        seconds: start.elapsed().as_secs_f64(),
        resident: resident().saturating_sub(resident_before),
    })
}

/// A writer that drops its bytes. Unlike with `io::sink`, the compiler cannot skip the work of
/// making them.
struct Discard;

impl std::io::Write for Discard {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        Ok(black_box(bytes).len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// Runs a program and returns its standard output. If it fails, its standard error is the message.
fn output_of(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output()?;
    ensure!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(output.stdout)
}
