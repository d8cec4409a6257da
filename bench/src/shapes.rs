//! Times the workloads in the shapes that real tools write, and judges the project's targets for
//! them.

use std::path::Path;

use anyhow::Result;
use sysmlio_shapes::{BASE_EXPORT, EXPORTS, Shape, variations};

use crate::job::Job::{self, *};
use crate::race::Race;
use crate::targets::Bound::{self, AtLeast, AtMost};
use crate::targets::{cell, print_row, ratio};
use crate::workload;

/// The size of each input in bytes.
const SIZE: usize = 60_000_000;
const JOBS_ON_THE_MODEL: [Job; 3] = [WriteJson, WriteMessagePack, Diff];
/// These shapes need only reach a third of simdjson's speed.
const HARD_SHAPES: [&str; 2] = ["shuffled keys", "UTF-16"];

/// Times one shape after another, since all together would take gigabytes. Returns their names.
pub fn run(race: &mut Race, data: &Path, rounds: usize) -> Result<Vec<&'static str>> {
    let read_export = |path| workload::read(&data.join("corpus").join(path));
    let mut shapes = Vec::new();
    for (name, path) in EXPORTS {
        shapes.push(Shape::of_export(name, &read_export(path)?)?);
    }
    let base = Shape::of_export("base", &read_export(BASE_EXPORT)?)?;
    shapes.extend(variations(&base.elements()));

    let jobs = [[Load, SimdjsonReused, LoadFresh], JOBS_ON_THE_MODEL].concat();
    for shape in &shapes {
        race.add(shape.name, shape.of_size(SIZE), &jobs)?;
        race.run(rounds);
    }
    Ok(shapes.iter().map(|shape| shape.name).collect())
}

/// The memory that the loaded model takes, as a share of its file's size.
fn share_of_file(race: &Race, name: &str) -> Option<f64> {
    ratio(race.resident(name, Load), race.size(name))
}

/// Prints one table with a row for each shape.
pub fn print(race: &Race, names: &[&str]) {
    println!(
        "\n| Shape | Load, ms | Fresh pages, ms | simdjson ÷ load | Model ÷ file | JSON | MessagePack | Diff |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    for name in names {
        let milliseconds = |job| race.seconds(name, job).map(|seconds| seconds * 1e3);
        let mut cells = vec![
            cell(milliseconds(Load), 0),
            cell(milliseconds(LoadFresh), 0),
            cell(race.relative_to_load(name, SimdjsonReused), 2),
            cell(share_of_file(race, name), 2),
        ];
        for job in JOBS_ON_THE_MODEL {
            cells.push(cell(race.relative_to_load(name, job), 1));
        }
        println!("| {name} | {} |", cells.join(" | "));
    }
}

pub fn print_targets(race: &Race, names: &[&str]) {
    let lead_over_simdjson = |name: &str| race.relative_to_load(name, SimdjsonReused);
    let (hard, ordinary): (Vec<_>, Vec<_>) =
        names.iter().partition(|name| HARD_SHAPES.contains(name));
    print_worst(
        "simdjson ÷ load",
        &ordinary,
        lead_over_simdjson,
        AtLeast(1.0),
    );
    print_worst(
        "simdjson ÷ load, hard shapes",
        &hard,
        lead_over_simdjson,
        AtLeast(0.33),
    );

    let sum_of_logarithms: Option<f64> = names
        .iter()
        .map(|name| lead_over_simdjson(name).map(f64::ln))
        .sum();
    let geometric_mean = sum_of_logarithms.map(|sum| (sum / names.len() as f64).exp());
    print_row(
        "simdjson ÷ load, geometric mean of all shapes",
        geometric_mean,
        AtLeast(1.5),
    );

    print_worst(
        "model ÷ file",
        names,
        |name| share_of_file(race, name),
        AtMost(0.5),
    );
    for job in JOBS_ON_THE_MODEL {
        let title = format!("{} ÷ load", job.name());
        print_worst(
            &title,
            names,
            |name| race.relative_to_load(name, job),
            AtMost(3.0),
        );
    }
}

/// Prints a row for every shape that misses the target. If none does, prints the one with the
/// smallest margin.
fn print_worst(title: &str, names: &[&str], measure: impl Fn(&str) -> Option<f64>, bound: Bound) {
    let margin = |name: &str| measure(name).map_or(0.0, |value| bound.margin(value));
    let mut worst_first = names.to_vec();
    worst_first.sort_by(|left, right| margin(left).total_cmp(&margin(right)));
    let miss_count = worst_first.iter().filter(|name| margin(name) < 0.0).count();
    for name in worst_first.into_iter().take(miss_count.max(1)) {
        print_row(&format!("{title}, at worst: {name}"), measure(name), bound);
    }
}
