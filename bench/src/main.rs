//! Times sysmlio beside other parsers: `cargo xtask bench --help`.

mod growth;
mod job;
mod process;
mod race;
mod reports;
mod semantics;
mod shapes;
mod simdjson;
mod suite;
mod targets;
mod text;
mod workload;
mod xmi;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use clap::builder::RangedU64ValueParser;

use self::job::Job::{self, *};
use self::race::Race;

const JSON_JOBS: &[Job] = &[
    Load,
    LoadFresh,
    LoadScalar,
    ReadBytes,
    SimdjsonReused,
    SimdjsonFresh,
    SerdeSkip,
    Sonic,
    SimdJsonRs,
    SerdeValue,
    WriteJson,
    WriteMessagePack,
    QualifiedNames,
    Diff,
    Check,
];
const MESSAGE_PACK_JOBS: &[Job] = &[Load, LoadFresh, ReadBytes, RmpSkip, WriteMessagePack];
const ZIPPED_JOBS: &[Job] = &[Load, Inflate, Info, InfoOneThread, InfoBaseline];

/// Time sysmlio beside other parsers, from memory and interleaved in one run
///
/// simdjson takes part if its C++ library is installed, on the system or under SIMDJSON_PREFIX. The
/// suite and gzipped files also time the `sysmlio` command, beside another build of it if
/// SYSMLIO_BASELINE names one.
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Arguments {
    /// JSON or MessagePack, gzipped or not. Without any, a synthetic model is made
    files: Vec<PathBuf>,
    /// Run every workload made from the reference data in this folder, and judge the targets
    #[arg(long, value_name = "FOLDER", conflicts_with = "files")]
    suite: Option<PathBuf>,
    /// Judge how the time for the types of all features grows with the model, and nothing else
    #[arg(long, conflicts_with_all = ["files", "suite"])]
    growth: bool,
    /// Judge the targets for inference, on the reference data in this folder
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["files", "suite", "growth"])]
    semantics: Option<PathBuf>,
    /// Judge the targets for text, on the reference data in this folder. PyPI's `sysml` takes part if
    /// SYSML_PYTHON names a Python that has it
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["files", "suite", "growth", "semantics"])]
    text: Option<PathBuf>,
    /// Judge the targets for XMI, on the reference data in this folder
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["files", "suite", "growth", "semantics", "text"])]
    xmi: Option<PathBuf>,
    /// Judge the targets for reports, on the reference data in this folder
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["files", "suite", "growth", "semantics", "text", "xmi"])]
    reports: Option<PathBuf>,
    /// How often each job is timed
    #[arg(long, default_value_t = 11, value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    rounds: usize,
    /// Run this one job on the first file and print its sample. The benchmark starts itself with
    /// this flag
    #[arg(long, hide = true, requires = "files")]
    once: Option<String>,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    if let Some(job) = &arguments.once {
        return job::run_once(job, &arguments.files[0]);
    }
    if arguments.growth {
        return growth::run(arguments.rounds);
    }
    if let Some(data) = &arguments.semantics {
        return semantics::run(data, arguments.rounds);
    }
    if let Some(data) = &arguments.text {
        return text::run(data, arguments.rounds);
    }
    if let Some(data) = &arguments.xmi {
        return xmi::run(data, arguments.rounds);
    }
    if let Some(data) = &arguments.reports {
        return reports::run(data, arguments.rounds);
    }
    let mut race = Race::new()?;
    match &arguments.suite {
        Some(data) => suite::add(&mut race, data)?,
        None if arguments.files.is_empty() => {
            let json = workload::synthetic()?;
            let packed = workload::message_pack(&json)?;
            race.add("synthetic JSON", json, JSON_JOBS)?;
            race.add("synthetic MessagePack", packed, MESSAGE_PACK_JOBS)?;
        }
        None => {}
    }
    for file in &arguments.files {
        let bytes = workload::read(file)?;
        let is_message_pack = bytes.starts_with(&[0xdc]);
        let jobs = if is_message_pack {
            MESSAGE_PACK_JOBS
        } else {
            JSON_JOBS
        };
        race.add(&file.display().to_string(), bytes, jobs)?;
        if file.extension().is_some_and(|extension| extension == "gz") {
            race.add(
                &format!("{}, zipped", file.display()),
                std::fs::read(file)?,
                ZIPPED_JOBS,
            )?;
        }
    }
    race.run(arguments.rounds);
    println!(
        "CPU: {}",
        cpu_name().unwrap_or(std::env::consts::ARCH.into())
    );
    println!("Kernel: {}", sysmlio::ReadOptions::default().kernel());
    println!(
        "simdjson: {}",
        race.simdjson_version().unwrap_or("not found")
    );
    println!("Medians of {} rounds", arguments.rounds);
    race.print();
    if let Some(data) = &arguments.suite {
        let names = shapes::run(&mut race, data, arguments.rounds)?;
        shapes::print(&race, &names);
        targets::print_heading();
        suite::print_targets(&race);
        shapes::print_targets(&race, &names);
    }
    Ok(())
}

/// The name of the processor, on Linux.
fn cpu_name() -> Option<String> {
    let cpu_info = std::fs::read_to_string("/proc/cpuinfo").ok()?;
    let line = cpu_info
        .lines()
        .find(|line| line.starts_with("model name"))?;
    let (_key, name) = line.split_once(':')?;
    Some(name.trim().to_owned())
}
