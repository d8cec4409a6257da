//! Times inference on the specification's vehicle, as whole processes of the `sysmlio` command.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use uuid::Uuid;

use crate::race::median;
use crate::targets::Bound::AtMost;
use crate::targets::{print_heading, print_row};
use crate::{job, workload};

const PART: &str =
    "SimpleVehicleModel::VehicleConfigurations::VehicleConfiguration_b::PartsTree::vehicle_b";

/// What one command takes.
struct Cost {
    /// The median of all rounds.
    milliseconds: f64,
    peak_megabytes: f64,
}

pub fn run(data: &Path, rounds: usize) -> Result<()> {
    let folder = tempfile::tempdir()?;
    write_inputs(data, folder.path())?;
    let show = format!("show lean.json --element {PART}");
    let commands = [
        "convert lean.json -o out.json --properties full",
        "convert full.json -o out.json",
        "convert ten.json -o out.json --properties full",
        &show,
        "info stdlib.json",
    ];

    let mut samples = commands.map(|_| Vec::new());
    for _ in 0..rounds {
        for (command, samples) in commands.iter().zip(&mut samples) {
            samples.push(milliseconds(command, folder.path())?);
        }
    }
    let mut costs = Vec::new();
    for (command, samples) in commands.iter().zip(samples) {
        costs.push(Cost {
            milliseconds: median(samples).context("there was no round")?,
            peak_megabytes: peak_megabytes(command, folder.path())?,
        });
    }
    println!("| Command | ms | Peak RSS, MB |\n|---|--:|--:|");
    for (command, cost) in commands.iter().zip(&costs) {
        let (time, memory) = (cost.milliseconds, cost.peak_megabytes);
        println!("| `{command}` | {time:.1} | {memory:.1} |");
    }

    let [to_full, plain, ten, show, info] = [0, 1, 2, 3, 4].map(|index| &costs[index]);
    let time_ratio = |left: &Cost, right: &Cost| Some(left.milliseconds / right.milliseconds);
    let memory_ratio = Some(ten.peak_megabytes / to_full.peak_megabytes);
    print_heading();
    for (title, measured, most) in [
        (
            "lean to full ÷ full to full",
            time_ratio(to_full, plain),
            3.0,
        ),
        (
            "`show` of a part ÷ `info` of stdlib.json",
            time_ratio(show, info),
            0.5,
        ),
        ("time for ten copies ÷ one", time_ratio(ten, to_full), 12.0),
        ("memory for ten copies ÷ one", memory_ratio, 12.0),
    ] {
        print_row(title, measured, AtMost(most));
    }
    Ok(())
}

fn write_inputs(data: &Path, folder: &Path) -> Result<()> {
    let full = File::open(data.join("examples/SimpleVehicleModel.full.json.xz"))?;
    std::io::copy(
        &mut liblzma::read::XzDecoder::new(full),
        &mut File::create(folder.join("full.json"))?,
    )?;
    let library = workload::read(&data.join("models/stdlib.json.gz"))?;
    fs::write(folder.join("stdlib.json"), library)?;
    let lean = workload::read(&data.join("examples/SimpleVehicleModel.lean.json.gz"))?;
    fs::write(folder.join("lean.json"), &lean)?;
    fs::write(folder.join("ten.json"), copies(&lean, 10)?)?;
    Ok(())
}

/// Each copy has new ids for its own elements, and refers to the same library. [`workload::repeat`] would
/// renew the library's ids too.
fn copies(array: &[u8], count: u8) -> Result<Vec<u8>> {
    fn renew(value: &mut Value, new_ids: &HashMap<String, String>) {
        match value {
            Value::String(text) => {
                if let Some(new_id) = new_ids.get(text) {
                    text.clone_from(new_id);
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| renew(item, new_ids)),
            Value::Object(members) => members.values_mut().for_each(|item| renew(item, new_ids)),
            _ => {}
        }
    }

    let elements: Vec<Value> = serde_json::from_slice(array)?;
    let mut all = Vec::new();
    for copy in 0..count {
        let mut new_ids = HashMap::new();
        for id in elements
            .iter()
            .filter_map(|element| element["@id"].as_str())
        {
            let new_id = Uuid::new_v5(&id.parse()?, &[copy]);
            new_ids.insert(id.to_owned(), new_id.to_string());
        }
        for mut element in elements.iter().cloned() {
            renew(&mut element, &new_ids);
            all.push(element);
        }
    }
    Ok(serde_json::to_vec(&all)?)
}

fn milliseconds(arguments: &str, folder: &Path) -> Result<f64> {
    let mut command = Command::new(job::sysmlio_command()?);
    command.args(arguments.split(' ')).current_dir(folder);
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let start = Instant::now();
    let status = command.status()?;
    let elapsed = start.elapsed();
    ensure!(status.success(), "`sysmlio {arguments}` failed");
    // Otherwise the next command would pay for removing a large file.
    _ = fs::remove_file(folder.join("out.json"));
    Ok(elapsed.as_secs_f64() * 1e3)
}

/// GNU time starts the command, because a process's peak counts the memory of the one that started it.
fn peak_megabytes(arguments: &str, folder: &Path) -> Result<f64> {
    let mut command = Command::new("/usr/bin/time");
    command.args(["--format=%M", "--output=peak.txt"]);
    command.arg(job::sysmlio_command()?);
    command.args(arguments.split(' ')).current_dir(folder);
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let status = command.status().context("this needs GNU time")?;
    ensure!(status.success(), "`sysmlio {arguments}` failed");
    let kibibytes: f64 = fs::read_to_string(folder.join("peak.txt"))?
        .trim()
        .parse()?;
    Ok(kibibytes * 1024.0 / 1e6)
}
