//! Times inference on the specification's vehicle, as whole processes of the `sysmlio` command.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::Path;

use anyhow::Result;
use serde_json::Value;
use uuid::Uuid;

use crate::process::{Process, measure};
use crate::targets::Bound::AtMost;
use crate::targets::{print_heading, print_row};
use crate::workload;

const PART: &str =
    "SimpleVehicleModel::VehicleConfigurations::VehicleConfiguration_b::PartsTree::vehicle_b";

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
        "check --rules stdlib.json",
        "check --rules lean.json",
        "check --rules ten.json",
    ];

    let processes: Result<Vec<_>> = commands.into_iter().map(Process::sysmlio).collect();
    let costs = measure(&processes?, folder.path(), rounds)?;
    let [to_full, plain, ten, show, info] = [0, 1, 2, 3, 4].map(|index| &costs[index]);
    let [library_rules, rules, ten_rules] = [5, 6, 7].map(|index| &costs[index]);
    print_heading();
    for (title, measured, most) in [
        ("lean to full ÷ full to full", to_full.time_over(plain), 3.0),
        (
            "`show` of a part ÷ `info` of stdlib.json",
            show.time_over(info),
            0.5,
        ),
        ("time for ten copies ÷ one", ten.time_over(to_full), 12.0),
        (
            "memory for ten copies ÷ one",
            ten.memory_over(to_full),
            12.0,
        ),
        (
            "the rules on stdlib.json ÷ its `info`",
            library_rules.time_over(info),
            20.0,
        ),
        (
            "the rules on ten copies ÷ one",
            ten_rules.time_over(rules),
            12.0,
        ),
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
