//! Times loading the standard library's XMI, beside quick-xml only walking it.

use std::fs::{self, File};
use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use quick_xml::events::Event;
use sysmlio::{Loader, Model};

use crate::process::{Process, measure};
use crate::race::median;
use crate::targets::Bound::AtMost;
use crate::targets::{print_heading, print_row};

const FOLDER: &str = "sysml.library.xmi";

pub fn run(data: &Path, rounds: usize) -> Result<()> {
    let (data, folder) = (data.canonicalize()?, tempfile::tempdir()?);
    let packed = File::open(data.join("library/sysml.library.xmi.tar.xz"))?;
    tar::Archive::new(liblzma::read::XzDecoder::new(packed)).unpack(folder.path())?;
    let library = folder.path().join(FOLDER);
    let paths = Loader::files_at(&library)?;
    let read_files = || paths.iter().map(fs::read);
    let files = read_files().collect::<Result<Vec<_>, _>>()?;

    let load_from_memory = || {
        let mut loader = Loader::new();
        files.iter().try_for_each(|file| loader.read_slice(file))?;
        Ok(loader.finish()?.len())
    };
    let walk_all = |has_checks| files.iter().map(|file| walk(file, has_checks)).sum();
    let jobs: [(&str, &dyn Fn() -> Result<usize>); 5] = [
        ("sysmlio, from memory", &load_from_memory),
        ("quick-xml, from memory", &|| walk_all(true)),
        ("quick-xml without its checks", &|| walk_all(false)),
        ("sysmlio, from files", &|| Ok(Model::open(&library)?.len())),
        ("quick-xml, from files", &|| {
            read_files().map(|file| walk(&file?, true)).sum()
        }),
    ];
    let mut samples = jobs.map(|_| Vec::new());
    for _ in 0..rounds {
        for ((title, job), samples) in jobs.iter().zip(&mut samples) {
            let start = Instant::now();
            ensure!(job()? > 0, "{title} found nothing");
            samples.push(start.elapsed().as_secs_f64() * 1e3);
        }
    }
    println!("| Job | ms |\n|---|--:|");
    let mut times = Vec::new();
    for ((title, _), samples) in jobs.iter().zip(samples) {
        let milliseconds = median(samples).context("there was no round")?;
        println!("| {title} | {milliseconds:.1} |");
        times.push(milliseconds);
    }

    println!();
    let mut of_archives = Process::sysmlio("info")?;
    of_archives.words.push(data.join("library/kpar").into());
    of_archives.title = "`info library/kpar`".into();
    let processes = [
        Process::sysmlio(&format!("info {FOLDER}"))?,
        Process::sysmlio(&format!("convert {FOLDER} --to xmi"))?,
        of_archives,
    ];
    let costs = measure(&processes, folder.path(), rounds)?;
    print_heading();
    for (title, measured, most) in [
        ("load ÷ walk, from memory", times[0] / times[1], 1.5),
        ("load ÷ walk without checks", times[0] / times[2], 1.5),
        ("load ÷ walk, from files", times[3] / times[4], 1.5),
        ("peak of `info`, MB", costs[0].peak_megabytes, 48.0),
    ] {
        print_row(title, Some(measured), AtMost(most));
    }
    Ok(())
}

/// Visits each event and attribute, decodes nothing, and returns the number of attributes. The checks are quick-xml's
/// default ones, for end tags and repeated attributes.
fn walk(xml: &[u8], has_checks: bool) -> Result<usize> {
    let mut reader = quick_xml::Reader::from_reader(xml);
    reader.config_mut().check_end_names = has_checks;
    let mut count = 0;
    loop {
        match reader.read_event()? {
            Event::Start(tag) | Event::Empty(tag) => {
                for attribute in tag.attributes().with_checks(has_checks) {
                    black_box(attribute?);
                    count += 1;
                }
            }
            Event::Eof => return Ok(count),
            _ => {}
        }
    }
}
