//! The workloads that are made from the standard library, and the project's targets for them.

use std::path::Path;

use anyhow::Result;

use crate::job::Job::{self, *};
use crate::race::Race;
use crate::targets::Bound::{AtLeast, AtMost};
use crate::targets::{ratio, row};
use crate::{JSON_JOBS, MESSAGE_PACK_JOBS, ZIPPED_JOBS, workload};

const BASE: &str = "stdlib.json";
const ZIPPED: &str = "stdlib.json.gz";
const PACKED: &str = "stdlib.msgpack";
const OWN_PACKED: &str = "sysmlio's MessagePack";
const TENFOLD: &str = "ten times the size";
const OTHERS: [&str; 8] = [
    "pretty-printed",
    "reversed keys",
    "envelope",
    "sorted keys",
    "long arrays",
    "sparse",
    "derived keys",
    TENFOLD,
];
/// This export has 38 elements with some 2,900 references.
const LONG_ARRAYS: &str = "corpus/syside/2025-08_commit_full.json";

pub fn add(race: &mut Race, data: &Path) -> Result<()> {
    let model = |name: &str| workload::read(&data.join(format!("models/{name}.gz")));
    let (base, few) = (
        model(BASE)?,
        [Load, LoadFresh, SerdeSkip, SimdjsonReused, SimdjsonFresh],
    );
    let with = |more: &[Job]| [&few, more].concat();
    let commands = [Info, InfoOneThread, InfoBaseline];
    race.add(BASE, base.clone(), &[JSON_JOBS, &commands].concat())?;
    race.add(
        ZIPPED,
        std::fs::read(data.join("models").join(ZIPPED))?,
        ZIPPED_JOBS,
    )?;
    race.add(
        PACKED,
        model(PACKED)?,
        &[MESSAGE_PACK_JOBS, &commands].concat(),
    )?;
    race.add(OWN_PACKED, workload::message_pack(&base)?, &[Load, RmpSkip])?;
    let shapes = [
        workload::pretty,
        workload::reversed,
        workload::enveloped,
        workload::sorted,
    ];
    for (name, shape) in OTHERS.into_iter().zip(shapes) {
        race.add(name, shape(&base)?, &few)?;
    }
    let commit: serde_json::Value =
        serde_json::from_slice(&workload::read(&data.join(LONG_ARRAYS))?)?;
    let changes = serde_json::to_vec(commit.get("change").unwrap_or(&commit))?;
    race.add(
        "long arrays",
        workload::repeat(&changes, base.len() / changes.len()),
        &few,
    )?;
    race.add(
        "sparse",
        model("stdlib-sparse.json")?,
        &with(&[Interchange]),
    )?;
    race.add("derived keys", model("stdlib-derived.json")?, &few)?;
    let jobs = [Load, LoadFresh, SimdjsonReused, QualifiedNames, Diff];
    race.add(
        TENFOLD,
        workload::repeat(&base, 10),
        &[&jobs[..], &commands].concat(),
    )
}

pub fn print_targets(race: &Race) {
    let times =
        |a: (&str, Job), b: (&str, Job)| ratio(race.seconds(a.0, a.1), race.seconds(b.0, b.1));
    let to_load = |name, job| times((name, job), (name, Load));
    let speed = |name| ratio(race.size(name), race.seconds(name, Load));
    for (job, least) in [(SimdjsonReused, 2.2), (SerdeSkip, 1.6), (Sonic, 2.5)] {
        row(
            format!("{BASE}: {} ÷ load", job.name()),
            to_load(BASE, job),
            AtLeast(least),
        );
    }
    for name in OTHERS {
        let least = if name == "sparse" { 1.4 } else { 1.0 };
        row(
            format!("{name}: {} ÷ load", SimdjsonReused.name()),
            to_load(name, SimdjsonReused),
            AtLeast(least),
        );
    }
    for name in &OTHERS[..3] {
        row(
            format!("{name}: bytes per second ÷ {BASE}'s"),
            ratio(speed(name), speed(BASE)),
            AtLeast(0.6),
        );
    }
    row(
        format!("{BASE}: bytes per element"),
        race.bytes_per_element(BASE, Load),
        AtMost(128.0),
    );
    for (pages, job) in [("warm", Load), ("fresh pages", LoadFresh)] {
        row(
            format!("{TENFOLD}: time, {pages}"),
            times((TENFOLD, job), (BASE, job)),
            AtMost(12.0),
        );
    }
    row(
        format!("{TENFOLD}: memory"),
        ratio(race.resident(TENFOLD, Load), race.resident(BASE, Load)),
        AtMost(11.0),
    );
    for (name, least) in [(PACKED, 1.3), (OWN_PACKED, 0.8)] {
        row(
            format!("{name}: {} ÷ load", RmpSkip.name()),
            to_load(name, RmpSkip),
            AtLeast(least),
        );
    }
    let speed_up = times((TENFOLD, InfoBaseline), (TENFOLD, Info));
    row(
        format!("{TENFOLD}: {} ÷ {}", InfoBaseline.name(), Info.name()),
        speed_up,
        AtLeast(1.4),
    );
    row(
        format!("{ZIPPED}: {} ÷ {}", Info.name(), Inflate.name()),
        times((ZIPPED, Info), (ZIPPED, Inflate)),
        AtMost(1.2),
    );
    row(
        "JSON load ÷ MessagePack load".into(),
        times((BASE, Load), (OWN_PACKED, Load)),
        AtMost(2.5),
    );
    row(
        "write JSON ÷ its load".into(),
        to_load(BASE, WriteJson),
        AtMost(1.0),
    );
    row(
        "write MessagePack ÷ its load".into(),
        times((BASE, WriteMessagePack), (OWN_PACKED, Load)),
        AtMost(1.0),
    );
    row(
        "size of sysmlio's MessagePack ÷ SysML2.NET's".into(),
        ratio(race.size(OWN_PACKED), race.size(PACKED)),
        AtMost(1.1),
    );
    for (job, most) in [(QualifiedNames, 2.0), (Diff, 5.0)] {
        row(
            format!("{} ÷ load", job.name()),
            to_load(BASE, job),
            AtMost(most),
        );
        row(
            format!("{}: {TENFOLD}", job.name()),
            times((TENFOLD, job), (BASE, job)),
            AtMost(12.0),
        );
    }
}
