//! Reading zip archives and their manifests, and writing a `.kpar`.

use std::io::{Read, Write};

use serde_json::{Value as Json, json};
use sysmlio::{Error, ErrorKind, Format, Limits, Loader, Model, ReadOptions, WriteOptions};

use crate::support::*;

const PUMPS: &[u8] = b"package Pumps { part def Pump; }";
/// By `sha256sum`.
const SHA256_OF_PUMPS: &str = "f796e0161190274320d996e5dbad2081786fcd64ecb6c3483801d5a5e048dc21";

/// An archive whose entries are stored, so that a test can find and change their bytes.
fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = rawzip::ZipArchiveWriter::new(Vec::new());
    for (path, content) in entries {
        let path = rawzip::path::EntryPath::verbatim(path.as_bytes());
        let (mut entry, config) = archive.new_file(path).start().unwrap();
        let mut writer = config.wrap(&mut entry);
        writer.write_all(content).unwrap();
        let (_, descriptor) = writer.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap()
}

fn unzip(bytes: &[u8]) -> Vec<(String, String)> {
    let archive = rawzip::ZipArchive::from_slice(bytes).unwrap();
    let unpack = |header: rawzip::ZipFileHeaderRecord| {
        let mut content = String::new();
        let entry = archive.get_entry(header.wayfinder()).unwrap();
        flate2::read::DeflateDecoder::new(entry.data())
            .read_to_string(&mut content)
            .unwrap();
        (
            String::from_utf8_lossy(header.file_path().as_bytes()).into(),
            content,
        )
    };
    archive
        .entries()
        .map(|header| unpack(header.unwrap()))
        .collect()
}

fn load_named(name: &str, bytes: &[u8], limits: Limits) -> Result<Model, Error> {
    let mut loader = Loader::with_options(ReadOptions::default().limits(limits));
    loader.name_input(name);
    loader.read_slice(bytes)?;
    loader.finish()
}

fn error(bytes: &[u8]) -> Error {
    load_named("a.kpar", bytes, Limits::default()).unwrap_err()
}

fn top_level(model: &Model) -> Vec<String> {
    let mut labels: Vec<_> = model.outline().iter().map(|it| it.label()).collect();
    labels.sort();
    labels
}

fn kpar(model: &Model) -> Vec<u8> {
    written(model, WriteOptions::new(Format::Kpar))
}

#[test]
fn an_archive_holds_any_format_at_any_depth_and_its_other_files_are_passed_over() {
    let in_format =
        |name: &str, format| written(&load(format!("package {name};")), WriteOptions::new(format));
    let archive = zip(&[
        (
            "./top\\deep/A.sysml",
            b"package A { part p : Pumps::Pump; }",
        ),
        ("../b.json.gz", &gzip(&in_format("B", Format::Json))),
        ("c.msgpack", &in_format("C", Format::MessagePack)),
        ("d.XMI", &in_format("D", Format::Xmi)),
        (
            "lib/pumps.zip",
            &zip(&[("größe.kerml", b"package E;"), ("pumps.sysml", PUMPS)]),
        ),
        ("other.zip", &zip(&[("photo.png", b"x")])),
        ("model.bin", b"\x89emf"),
        ("settings.json", br#"{"theme": "dark"}"#),
        ("pom.xml", b"<project/>"),
        ("__MACOSX/._A.sysml", b"\0\x05"),
        (".git/old.sysml", b"package Old;"),
    ]);
    let model = load(&archive);
    assert_eq!(
        top_level(&model),
        ["A", "B", "C", "D", "E", "Pumps"].map(|it| format!("package {it}"))
    );
    assert_eq!((warnings(&model), model.projects().len()), (vec![], 0));
    let in_chunks = |bytes: &[u8], size| outcome(bytes, size, ReadOptions::default());
    assert_eq!(
        in_chunks(&gzip(&archive), 1),
        in_chunks(&archive, usize::MAX)
    );
}

#[test]
fn a_used_project_is_a_warning_unless_it_is_given_or_standard() {
    let resources = [
        "https://www.omg.org/spec/SysML/20250201/Systems-Library.kpar",
        "urn:kpar:quantities-and-units-library",
        "pkg:sysand/acme/pump-library",
        "https://example.org/Systems-Library.kpar",
    ];
    let usage = resources.map(|it| json!({"resource": it, "versionConstraint": "^1"}));
    let manifest = format!(
        "\u{feff}{:#}",
        json!({"name": "Plant", "version": "2.0.0", "usage": usage})
    );
    let plant = zip(&[
        ("plant/.project.json", manifest.as_bytes()),
        ("plant/a.sysml", b"package A;"),
    ]);
    let pumps = zip(&[
        (".project.json", br#"{"name": "Pump Library"}"#),
        ("pumps.sysml", PUMPS),
    ]);
    let missing = |model: Model| {
        Vec::from_iter(
            model
                .warnings()
                .iter()
                .map(|it| it.property().unwrap().to_owned()),
        )
    };

    let model = load(&plant);
    let project = &model.projects()[0];
    assert_eq!(
        (project.name(), project.version()),
        (Some("Plant"), Some("2.0.0"))
    );
    assert_eq!(
        (
            project.usage()[2].resource(),
            project.usage()[2].version_constraint()
        ),
        (resources[2], Some("^1"))
    );
    assert_eq!(warnings(&model), ["missing-project"]);
    assert_eq!(missing(model), [resources[3], resources[2]]);
    assert_eq!(missing(merged(&[&plant, &pumps])), [resources[3]]);
}

#[test]
fn the_files_are_compared_with_the_manifest() {
    let findings = |path: &str, algorithm: &str, value: &str| {
        let meta = json!({"index": {"Pumps": "pumps"}, "checksum": {path: {"algorithm": algorithm, "value": value}}}).to_string();
        let archive = zip(&[("in/.meta.json", meta.as_bytes()), ("in/pumps", PUMPS)]);
        let model = load_named("a.kpar", &archive, Limits::default()).unwrap();
        assert_eq!(top_level(&model), ["package Pumps"]);
        let describe =
            |it: &sysmlio::Finding| format!("{} {}", it.kind().code(), it.property().unwrap());
        model.warnings().iter().map(describe).collect::<String>()
    };
    assert_eq!(findings("pumps", "SHA256", SHA256_OF_PUMPS), "");
    assert_eq!(
        findings("./pumps", "sha-256", &SHA256_OF_PUMPS.to_uppercase()),
        ""
    );
    assert_eq!(findings("pumps", "NONE", ""), "");
    assert_eq!(
        findings("pumps", "SHA256", "00"),
        "wrong-checksum a.kpar!/in/pumps"
    );
    assert_eq!(
        findings("pumps", "MD6", "00"),
        "unchecked-file a.kpar!/in/pumps"
    );
    assert_eq!(
        findings("gone.sysml", "SHA256", "00"),
        "missing-file a.kpar!/in/gone.sysml"
    );
}

#[test]
fn an_error_names_the_entry_the_line_and_the_column() {
    let cases: [(&str, &[u8]); 4] = [
        ("in/b.sysml", b"package B {\n  ) }"),
        ("b.json", b"[{\"@type\": \"Package\",\n  ]"),
        ("b.xmi", b"<sysml:Namespace xmi:id='a'>\n  </b>"),
        (".project.json", b"{\"name\":\n  ?}"),
    ];
    for (path, content) in cases {
        let error = error(&zip(&[("a.sysml", PUMPS), (path, content)]));
        assert_eq!(error.input(), Some(&*format!("a.kpar!/{path}")));
        assert_eq!(
            (error.line(), error.column()),
            (Some(2), Some(3)),
            "{error}"
        );
    }
    let error = error(&zip(&[(".project.json", b"{}"), ("model.bin", b"x")]));
    assert_eq!(error.kind(), ErrorKind::NotAModel);
}

#[test]
fn a_cut_off_or_damaged_archive_is_an_error() {
    let archive = zip(&[
        ("inner.kpar", &zip(&[("pumps.sysml", PUMPS)])),
        ("b.sysml", b"package Boats;"),
    ]);
    for length in 2..archive.len() {
        assert_eq!(
            error(&archive[..length]).kind(),
            ErrorKind::Truncated,
            "{length}"
        );
    }
    let mut damaged = archive.clone();
    damaged[archive.windows(5).position(|it| it == b"Boats").unwrap()] = b'G';
    let error = error(&damaged);
    assert!(
        error.message().contains("damaged") && error.input() == Some("a.kpar!/b.sysml"),
        "{error}"
    );
}

#[test]
fn the_limits_count_what_is_inside_inner_archives_and_gzip() {
    let spaces = gzip(&[PUMPS, &[b' '; 100_000]].concat());
    let archive = zip(&[(
        "inner.zip",
        &zip(&[("a.sysml.gz", &spaces), ("b.txt", b"")]),
    )]);
    let limits = Limits::default();
    let cases = [
        (
            limits.max_archive_entries(2),
            limits.max_archive_entries(3),
            "max-archive-entries",
        ),
        (
            limits.max_unpacked_bytes(100_000),
            limits.max_unpacked_bytes(110_000),
            "max-unpacked-bytes",
        ),
    ];
    for (tight, enough, name) in cases {
        let error = load_named("a.zip", &archive, tight).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Limit && error.message().contains(name),
            "{error}"
        );
        assert_eq!(load_named("a.zip", &archive, enough).unwrap().len(), 5);
    }
    let nested = (0..4).fold(archive, |inner, _| zip(&[("a.zip", &inner)]));
    assert!(error(&nested).message().contains("nest"));
}

#[test]
fn a_written_archive_has_both_manifests_and_the_same_bytes_each_time() {
    let inputs: [&[u8]; 2] = [
        PUMPS,
        b"package <k> K { feature f : ScalarValues::Real; } alias L for K;",
    ];
    let archive = kpar(&merged(&inputs));
    assert_eq!(kpar(&merged(&inputs)), archive);
    let (paths, contents): (Vec<_>, Vec<_>) = unzip(&archive).into_iter().unzip();
    assert_eq!(
        paths,
        [".project.json", ".meta.json", "Pumps.sysml", "K.kerml"]
    );
    let [project, meta] = [0, 1].map(|it| serde_json::from_str::<Json>(&contents[it]).unwrap());
    let usage =
        [json!({"resource": "https://www.omg.org/spec/KerML/20250201/Data-Type-Library.kpar"})];
    assert_eq!(
        project,
        json!({"name": "Pumps", "version": "0.0.1", "usage": usage})
    );
    assert_eq!(
        meta["index"],
        json!({"Pumps": "Pumps.sysml", "K": "K.kerml", "k": "K.kerml", "L": "K.kerml"})
    );
    assert_eq!(meta["checksum"]["K.kerml"]["algorithm"], "SHA256");

    let read_again = load(&archive);
    assert_eq!(warnings(&read_again), [""; 0]);
    assert_eq!(
        lines_without_ids(&read_again),
        lines_without_ids(&merged(&inputs))
    );
    assert!(load(kpar(&load("[]"))).is_empty());
}

#[test]
fn a_folders_manifest_goes_into_an_archive_and_is_a_loss_elsewhere() {
    let folder = tempfile::tempdir().unwrap();
    let manifest = r#"{"name":"Acme","version":"3.1.0","license":"MIT","usage":[]}"#;
    std::fs::write(folder.path().join(".project.json"), manifest).unwrap();
    std::fs::write(folder.path().join("pumps.sysml"), PUMPS).unwrap();
    let model = Model::open(&folder).unwrap();
    assert_eq!(unzip(&kpar(&model))[0].1, manifest);
    assert_eq!(model.losses(&WriteOptions::new(Format::Kpar)).unwrap(), []);
    assert_eq!(
        model.losses(&WriteOptions::default()).unwrap()[0]
            .kind()
            .code(),
        "lost-project"
    );
}

#[test]
fn a_broken_manifest_or_xml_in_a_folder_is_not_passed_over() {
    let cases: [(&str, &[u8], &str); 3] = [
        (".project.json", br#"{"name": "A",}"#, "trailing comma"),
        (".project.json", b"\xff\xfe{\0}\0", "UTF-16"),
        ("b.xml", b"<?xml version='1.0'?><!-- made by", "cut off"),
    ];
    for (name, content, words) in cases {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("pumps.sysml"), PUMPS).unwrap();
        std::fs::write(folder.path().join(name), content).unwrap();
        let error = Model::open(&folder).unwrap_err();
        assert!(error.message().contains(words), "{error}");
    }
}

#[test]
fn what_only_begins_or_is_named_like_an_archive_or_a_manifest_is_a_model() {
    let load = |name, bytes| load_named(name, bytes, Limits::default()).unwrap();
    assert_eq!(
        top_level(&load(
            "my.project.json",
            br#"{"@type": "Package", "@id": "p"}"#
        )),
        ["package"]
    );
    for bytes in [&b"PKW;"[..], &zip(&[("a.sysml", b"PKW;")])] {
        assert_eq!(top_level(&load("a.sysml", bytes)), ["ref PKW"]);
    }
}

#[test]
fn a_name_in_another_encoding_is_not_missing_and_other_files_are_a_loss() {
    let meta = r#"{"index": {"Pumps": "Größe.sysml"}}"#.as_bytes();
    let model = load(zip(&[
        (".meta.json", meta),
        ("Gro\u{308}ße.sysml", PUMPS),
        ("LICENSE", b"MIT"),
    ]));
    assert_eq!(warnings(&model), ["unchecked-file"]);
    assert_eq!(
        model.losses(&WriteOptions::new(Format::Kpar)).unwrap()[0]
            .kind()
            .code(),
        "lost-file"
    );
}

#[test]
fn an_archive_of_text_is_not_saved_over() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("pumps.kpar");
    std::fs::write(&path, zip(&[("pumps.sysml", PUMPS)])).unwrap();
    let error = Model::open(&path)
        .unwrap()
        .save(&path, &WriteOptions::new(Format::Kpar))
        .unwrap_err();
    assert!(error.message().contains("choose another name"), "{error}");
}
