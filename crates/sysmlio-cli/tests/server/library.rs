//! Pulls the OMG's whole standard library, as a test of a large model.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::api::{Api, HEAD, Style, TOKEN};
use crate::{User, elements_of, serve};

fn source() -> Option<PathBuf> {
    let data = std::env::var_os("SYSMLIO_DATA");
    if data.is_none() {
        eprintln!("skipped: SYSMLIO_DATA is not set");
    }
    Some(Path::new(&data?).join("models/stdlib.json.gz"))
}

#[test]
fn it_arrives_equal_over_one_connection() {
    let Some(source) = source() else { return };
    let api = Api::new(Style::Reference, elements_of(&source));
    for size in [100, 10_000] {
        let server = serve(api.clone());
        let user = User::new();
        let run = user.run(&format!(
            "pull {} --project Drone --page-size {size} -o out.msgpack",
            server.url
        ));
        let summary = format!(
            "sysmlio: pulled {} elements of Drone at commit {HEAD}\n",
            api.elements.len()
        );
        assert_eq!(run.succeeds_with("").stderr, summary);
        user.assert_has("out.msgpack", &source);
        assert_eq!(
            server.element_requests().len(),
            api.elements.len() / size + 1
        );
        assert_eq!(server.connections(), 1);
    }
}

/// `cargo test --release -p sysmlio-cli --test server -- --ignored --nocapture`
#[test]
#[ignore = "a benchmark, for Linux"]
fn it_peaks_below_64_mb() {
    let api = Api::new(Style::Reference, elements_of(&source().unwrap()));
    println!(
        "| Server | Page size | Connections | Seconds | Peak RSS, MB |\n|---|--:|--:|--:|--:|"
    );
    for (style, name, prefix, size) in [
        (Style::Reference, "reference", "", 100),
        (Style::Reference, "reference", "", 10_000),
        (Style::Flexo, "Flexo, gzip", "", 10_000),
        (Style::SysOn, "SysON, unpaged", "/api/rest", 10_000),
    ] {
        let server = serve(Api {
            elements: api.elements.clone(),
            ..Api::new(style, Vec::new())
        });
        let user = User::new();
        let line = format!(
            "pull {}{prefix} --project Drone --page-size {size} -o out.msgpack",
            server.url
        );
        let start = Instant::now();
        let mut peak = 0.0;
        let mut child = user
            .command(&line)
            .env("SYSMLIO_TOKEN", TOKEN)
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap();
        while let Some(megabytes) = high_water_mark(child.id()) {
            peak = megabytes;
            std::thread::sleep(Duration::from_millis(1));
        }
        assert!(child.wait().unwrap().success());
        println!(
            "| {name} | {size} | {} | {:.2} | {peak:.1} |",
            server.connections(),
            start.elapsed().as_secs_f64()
        );
        assert!(peak > 0.0 && peak < 64.0);
    }
}

/// The most memory that a process has held so far, in megabytes, or `None` once it has ended.
fn high_water_mark(process: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kibibytes = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?;
    Some(kibibytes.trim().parse::<f64>().ok()? * 1024.0 / 1e6)
}
