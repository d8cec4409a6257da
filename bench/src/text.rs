//! Times reading and writing text, as whole processes of the `sysmlio` command.

use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::process::{Process, measure};
use crate::targets::Bound::{AtLeast, AtMost};
use crate::targets::{print_heading, print_row};
use crate::workload;

const VEHICLE: &str =
    "examples/SimpleVehicleModel.text/SysML v2 Spec Annex A SimpleVehicleModel.sysml";
/// What PyPI's `sysml` does to load the vehicle with its standard library.
const PEER_SCRIPT: &str =
    "import sysml; sysml.Model.from_toolkit('1.sysml', library_dir=sysml.standard_library())";

pub fn run(data: &Path, rounds: usize) -> Result<()> {
    let (data, folder) = (data.canonicalize()?, tempfile::tempdir()?);
    write_inputs(&data, folder.path())?;
    let of_folder = |path: &str| -> Result<Process> {
        let mut process = Process::sysmlio("info")?;
        process.words.push(data.join(path).into());
        process.title = format!("`info {path}`");
        Ok(process)
    };
    let mut processes = vec![
        Process::sysmlio("info 1.sysml")?,
        Process::sysmlio("info 10.sysml")?,
        Process::sysmlio("info 100.sysml")?,
        of_folder("library/text")?,
        Process::sysmlio("info stdlib.json")?,
        of_folder("apollo-11/text")?,
        Process::sysmlio("convert stdlib.json --to sysml")?,
    ];
    let peer_position = processes.len();
    processes.extend(std::env::var_os("SYSML_PYTHON").map(|python| Process {
        title: "PyPI's `sysml` on 1.sysml".into(),
        words: vec![python, "-c".into(), PEER_SCRIPT.into()],
    }));

    let costs = measure(&processes, folder.path(), rounds)?;
    let [one, ten, hundred, library, json] = [0, 1, 2, 3, 4].map(|index| &costs[index]);
    let lead = costs
        .get(peer_position)
        .and_then(|peer| peer.time_over(one));
    print_heading();
    for (title, measured, bound) in [
        (
            "PyPI's `sysml` ÷ `info`, on the vehicle",
            lead,
            AtLeast(10.0),
        ),
        (
            "the library's text ÷ stdlib.json",
            library.time_over(json),
            AtMost(10.0),
        ),
        (
            "time for ten copies ÷ one",
            ten.time_over(one),
            AtMost(12.0),
        ),
        (
            "memory for ten copies ÷ one",
            ten.memory_over(one),
            AtMost(12.0),
        ),
        // Opening the standard library costs the same for any size, which flatters the ratios above.
        (
            "time for a hundred copies ÷ ten",
            hundred.time_over(ten),
            AtMost(12.0),
        ),
        (
            "memory for a hundred copies ÷ ten",
            hundred.memory_over(ten),
            AtMost(12.0),
        ),
    ] {
        print_row(title, measured, bound);
    }
    Ok(())
}

fn write_inputs(data: &Path, folder: &Path) -> Result<()> {
    let library = workload::read(&data.join("models/stdlib.json.gz"))?;
    fs::write(folder.join("stdlib.json"), library)?;
    let vehicle = fs::read_to_string(data.join(VEHICLE))?;
    fs::write(folder.join("1.sysml"), &vehicle)?;
    for count in [10, 100] {
        let copy = |number| vehicle.replace("SimpleVehicleModel", &format!("Copy{number}"));
        let copies: Vec<_> = (0..count).map(copy).collect();
        fs::write(folder.join(format!("{count}.sysml")), copies.join("\n"))?;
    }
    Ok(())
}
