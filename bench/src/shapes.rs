//! The workloads in the shapes that real tools write, and the project's targets for them.

use std::path::Path;

use anyhow::Result;
use sysmlio_shapes::{BASE_EXPORT, EXPORTS, Shape, variations};

use crate::job::Job::{self, *};
use crate::race::Race;
use crate::targets::Bound::{AtLeast, AtMost};
use crate::targets::{ratio, row};
use crate::workload;

const SIZE: usize = 60_000_000;
const AFTER_THE_LOAD: [Job; 3] = [WriteJson, WriteMessagePack, Diff];
/// These need only reach a third of simdjson's speed.
const HARD: [&str; 2] = ["shuffled keys", "UTF-16"];

/// Times one shape after another, since all together would take gigabytes. Returns their names.
pub fn run(race: &mut Race, data: &Path, rounds: usize) -> Result<Vec<&'static str>> {
    let export = |name, path| {
        anyhow::Ok(Shape::of_export(
            name,
            &workload::read(&data.join("corpus").join(path))?,
        )?)
    };
    let mut shapes = EXPORTS
        .into_iter()
        .map(|(name, path)| export(name, path))
        .collect::<Result<Vec<_>>>()?;
    shapes.extend(variations(&export("", BASE_EXPORT)?.elements()));
    for shape in &shapes {
        race.add(
            shape.name,
            shape.of_size(SIZE),
            &[&[Load, SimdjsonReused, LoadFresh], &AFTER_THE_LOAD[..]].concat(),
        )?;
        race.run(rounds);
    }
    Ok(shapes.iter().map(|shape| shape.name).collect())
}

fn to_load(race: &Race, name: &str, job: Job) -> Option<f64> {
    ratio(race.seconds(name, job), race.seconds(name, Load))
}

fn share_of_file(race: &Race, name: &str) -> Option<f64> {
    ratio(race.resident(name, Load), race.size(name))
}

pub fn print(race: &Race, names: &[&str]) {
    println!(
        "\n| Shape | Load, ms | Fresh pages, ms | simdjson ÷ load | Model ÷ file | JSON | MessagePack | Diff |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    for name in names {
        let cell = |value: Option<f64>, digits: usize| {
            value
                .map(|value| format!("{value:.digits$}"))
                .unwrap_or_default()
        };
        let times = [Load, LoadFresh]
            .map(|job| cell(race.seconds(name, job).map(|seconds| seconds * 1e3), 0));
        let ratios = [
            to_load(race, name, SimdjsonReused),
            share_of_file(race, name),
        ]
        .map(|value| cell(value, 2));
        let after = AFTER_THE_LOAD.map(|job| cell(to_load(race, name, job), 1));
        println!(
            "| {name} | {} |",
            [&times[..], &ratios, &after].concat().join(" | ")
        );
    }
}

pub fn print_targets(race: &Race, names: &[&str]) {
    // Each target has a row for every shape that misses it, or else one for the shape that comes nearest to that.
    let judge = |what: &str,
                 names: &[&str],
                 measure: &dyn Fn(&str) -> Option<f64>,
                 limit: f64,
                 is_floor: bool| {
        let margin = |name: &str| {
            measure(name).map_or(0.0, |value| {
                if is_floor {
                    value - limit
                } else {
                    limit - value
                }
            })
        };
        let mut worst_first = names.to_vec();
        worst_first.sort_by(|a, b| margin(a).total_cmp(&margin(b)));
        let misses = worst_first.iter().filter(|name| margin(name) < 0.0).count();
        for name in worst_first.into_iter().take(misses.max(1)) {
            row(
                format!("{what}, at worst: {name}"),
                measure(name),
                if is_floor {
                    AtLeast(limit)
                } else {
                    AtMost(limit)
                },
            );
        }
    };
    let speed = |name: &str| to_load(race, name, SimdjsonReused);
    let (hard, others): (Vec<_>, Vec<_>) = names.iter().partition(|name| HARD.contains(name));
    judge("simdjson ÷ load", &others, &speed, 1.0, true);
    judge("simdjson ÷ load, hard shapes", &hard, &speed, 0.33, true);
    let logarithms: Option<f64> = names.iter().map(|name| speed(name).map(f64::ln)).sum();
    let mean = logarithms.map(|sum| (sum / names.len() as f64).exp());
    row(
        "simdjson ÷ load, geometric mean of all shapes".into(),
        mean,
        AtLeast(1.5),
    );
    judge(
        "model ÷ file",
        names,
        &|name| share_of_file(race, name),
        0.5,
        false,
    );
    for job in AFTER_THE_LOAD {
        judge(
            &format!("{} ÷ load", job.name()),
            names,
            &|name| to_load(race, name, job),
            3.0,
            false,
        );
    }
}
