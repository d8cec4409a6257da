//! Times each report on Apollo 11 beside its load, as whole processes.

use std::path::Path;

use anyhow::Result;

use crate::process::{Process, measure};
use crate::targets::Bound::AtMost;
use crate::targets::{print_heading, print_row};

const REPORTS: [&str; 5] = [
    "parts",
    "parts --sum dryMass",
    "requirements",
    "connections",
    "transitions",
];

pub fn run(data: &Path, rounds: usize) -> Result<()> {
    let (apollo, folder) = (data.canonicalize()?.join("apollo-11"), tempfile::tempdir()?);
    let lean = sysmlio::Model::open(apollo.join("lean.json.gz"))?;
    lean.save(
        folder.path().join("lean.json"),
        &sysmlio::WriteOptions::default(),
    )?;
    let mut verdicts = Vec::new();
    for input in [
        apollo.join("text"),
        apollo.join("lean.json.gz"),
        "lean.json".into(),
    ] {
        let commands = std::iter::once("info".to_owned())
            .chain(REPORTS.map(|report| format!("report {report}")));
        let name = input.file_name().unwrap_or_default().display().to_string();
        let mut processes = Vec::new();
        for command in commands {
            let mut process = Process::sysmlio(&command)?;
            process.words.push(input.clone().into());
            process.title = format!("`{command} {name}`");
            processes.push(process);
        }
        let costs = measure(&processes, folder.path(), rounds)?;
        for (report, cost) in REPORTS.iter().zip(&costs[1..]) {
            verdicts.push((
                format!("{report} ÷ load, {name}"),
                cost.time_over(&costs[0]),
            ));
        }
    }
    print_heading();
    for (title, ratio) in verdicts {
        print_row(&title, ratio, AtMost(2.0));
    }
    Ok(())
}
