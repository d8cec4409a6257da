//! Makes the workloads that are based on the standard library, and judges the project's targets for
//! them.

use std::path::Path;

use anyhow::Result;

use crate::job::Job::{self, *};
use crate::race::Race;
use crate::targets::Bound::{AtLeast, AtMost};
use crate::targets::{print_row, ratio};
use crate::{JSON_JOBS, MESSAGE_PACK_JOBS, ZIPPED_JOBS, workload};

const BASE: &str = "stdlib.json";
const ZIPPED: &str = "stdlib.json.gz";
/// The MessagePack file that SysML2.NET wrote.
const PACKED: &str = "stdlib.msgpack";
const SYSMLIO_PACKED: &str = "sysmlio's MessagePack";
const PRETTY: &str = "pretty-printed";
const REVERSED: &str = "reversed keys";
const ENVELOPED: &str = "envelope";
const SORTED: &str = "sorted keys";
const LONG_ARRAYS: &str = "long arrays";
const SPARSE: &str = "sparse";
const DERIVED: &str = "derived keys";
const TENFOLD: &str = "ten times the size";
/// This export has 38 elements with some 2,900 references.
const LONG_ARRAYS_EXPORT: &str = "corpus/syside/2025-08_commit_full.json";

/// The jobs for a variant of the standard library's JSON.
const VARIANT_JOBS: &[Job] = &[Load, LoadFresh, SerdeSkip, SimdjsonReused, SimdjsonFresh];
const TENFOLD_JOBS: &[Job] = &[Load, LoadFresh, SimdjsonReused, QualifiedNames, Diff];
const COMMAND_JOBS: &[Job] = &[Info, InfoOneThread, InfoBaseline];

/// Adds every workload of the suite. `data` is the folder of the reference data.
pub fn add(race: &mut Race, data: &Path) -> Result<()> {
    let read_model = |name: &str| workload::read(&data.join(format!("models/{name}.gz")));
    let base = read_model(BASE)?;
    race.add(BASE, base.clone(), &[JSON_JOBS, COMMAND_JOBS].concat())?;
    let zipped = std::fs::read(data.join("models").join(ZIPPED))?;
    race.add(ZIPPED, zipped, ZIPPED_JOBS)?;
    let packed_jobs = [MESSAGE_PACK_JOBS, COMMAND_JOBS].concat();
    race.add(PACKED, read_model(PACKED)?, &packed_jobs)?;
    race.add(
        SYSMLIO_PACKED,
        workload::message_pack(&base)?,
        &[Load, RmpSkip],
    )?;

    race.add(PRETTY, workload::pretty(&base)?, VARIANT_JOBS)?;
    race.add(REVERSED, workload::reversed(&base)?, VARIANT_JOBS)?;
    race.add(ENVELOPED, workload::enveloped(&base)?, VARIANT_JOBS)?;
    race.add(SORTED, workload::sorted(&base)?, VARIANT_JOBS)?;
    race.add(LONG_ARRAYS, long_arrays(data, base.len())?, VARIANT_JOBS)?;
    let sparse_jobs = [VARIANT_JOBS, &[Interchange]].concat();
    race.add(SPARSE, read_model("stdlib-sparse.json")?, &sparse_jobs)?;
    race.add(DERIVED, read_model("stdlib-derived.json")?, VARIANT_JOBS)?;
    let tenfold_jobs = [TENFOLD_JOBS, COMMAND_JOBS].concat();
    race.add(TENFOLD, workload::repeat(&base, 10), &tenfold_jobs)
}

/// The export with long arrays of references, repeated to about `size` bytes.
fn long_arrays(data: &Path, size: usize) -> Result<Vec<u8>> {
    let export = workload::read(&data.join(LONG_ARRAYS_EXPORT))?;
    let commit: serde_json::Value = serde_json::from_slice(&export)?;
    let changes = serde_json::to_vec(commit.get("change").unwrap_or(&commit))?;
    Ok(workload::repeat(&changes, size / changes.len()))
}

pub fn print_targets(race: &Race) {
    print_json_targets(race);
    print_scaling_targets(race);
    print_message_pack_targets(race);
    print_command_targets(race);
    print_format_targets(race);
    print_query_targets(race);
}

/// How many times as long a job takes on ten times the input.
fn tenfold_growth(race: &Race, job: Job) -> Option<f64> {
    ratio(race.seconds(TENFOLD, job), race.seconds(BASE, job))
}

/// Prints the target that another parser takes at least `least` times as long as sysmlio's load.
fn print_lead(race: &Race, name: &str, other_parser: Job, least: f64) {
    let title = format!("{name}: {} ÷ load", other_parser.name());
    print_row(
        &title,
        race.relative_to_load(name, other_parser),
        AtLeast(least),
    );
}

fn print_json_targets(race: &Race) {
    print_lead(race, BASE, SimdjsonReused, 2.2);
    print_lead(race, BASE, SerdeSkip, 1.6);
    print_lead(race, BASE, Sonic, 2.5);
    for name in [
        PRETTY,
        REVERSED,
        ENVELOPED,
        SORTED,
        LONG_ARRAYS,
        SPARSE,
        DERIVED,
        TENFOLD,
    ] {
        let least = if name == SPARSE { 1.4 } else { 1.0 };
        print_lead(race, name, SimdjsonReused, least);
    }
    let speed = |name| ratio(race.size(name), race.seconds(name, Load));
    for name in [PRETTY, REVERSED, ENVELOPED] {
        let title = format!("{name}: bytes per second ÷ {BASE}'s");
        print_row(&title, ratio(speed(name), speed(BASE)), AtLeast(0.6));
    }
    let title = format!("{BASE}: bytes per element");
    print_row(&title, race.bytes_per_element(BASE, Load), AtMost(128.0));
}

fn print_scaling_targets(race: &Race) {
    for (pages, job) in [("warm", Load), ("fresh pages", LoadFresh)] {
        let title = format!("{TENFOLD}: time, {pages}");
        print_row(&title, tenfold_growth(race, job), AtMost(12.0));
    }
    let memory_growth = ratio(race.resident(TENFOLD, Load), race.resident(BASE, Load));
    print_row(&format!("{TENFOLD}: memory"), memory_growth, AtMost(11.0));
}

fn print_message_pack_targets(race: &Race) {
    print_lead(race, PACKED, RmpSkip, 1.3);
    print_lead(race, SYSMLIO_PACKED, RmpSkip, 0.8);
}

fn print_command_targets(race: &Race) {
    let title = format!("{TENFOLD}: {} ÷ {}", InfoBaseline.name(), Info.name());
    let speed_up = ratio(
        race.seconds(TENFOLD, InfoBaseline),
        race.seconds(TENFOLD, Info),
    );
    print_row(&title, speed_up, AtLeast(1.4));

    let title = format!("{ZIPPED}: {} ÷ {}", Info.name(), Inflate.name());
    let overhead = ratio(race.seconds(ZIPPED, Info), race.seconds(ZIPPED, Inflate));
    print_row(&title, overhead, AtMost(1.2));
}

/// Prints the targets that compare the two formats, and writing with loading.
fn print_format_targets(race: &Race) {
    let packed_load = race.seconds(SYSMLIO_PACKED, Load);
    let json_load = ratio(race.seconds(BASE, Load), packed_load);
    print_row("JSON load ÷ MessagePack load", json_load, AtMost(2.5));
    let json_write = race.relative_to_load(BASE, WriteJson);
    print_row("write JSON ÷ its load", json_write, AtMost(1.0));
    let packed_write = ratio(race.seconds(BASE, WriteMessagePack), packed_load);
    print_row("write MessagePack ÷ its load", packed_write, AtMost(1.0));
    let packed_size = ratio(race.size(SYSMLIO_PACKED), race.size(PACKED));
    print_row(
        "size of sysmlio's MessagePack ÷ SysML2.NET's",
        packed_size,
        AtMost(1.1),
    );
}

fn print_query_targets(race: &Race) {
    for (job, most) in [(QualifiedNames, 2.0), (Diff, 5.0)] {
        let title = format!("{} ÷ load", job.name());
        print_row(&title, race.relative_to_load(BASE, job), AtMost(most));
        let title = format!("{}: {TENFOLD}", job.name());
        print_row(&title, tenfold_growth(race, job), AtMost(12.0));
    }
}
