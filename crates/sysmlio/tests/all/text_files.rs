//! Folders as input and as output, and the guard on a text that was read.

use std::fs;
use std::path::Path;

use sysmlio::{Class, Element, ErrorKind, Format, Model, WriteOptions};

use crate::support::*;

fn folder_with(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

fn file_names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries
        .map(|it| it.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn a_folder_gives_its_model_files_at_any_depth() {
    let folder = folder_with(&[
        ("a.sysml", b"package A { part mine : SurveyDrone::Drone; }"),
        ("deep/er/B.KERML", b"package B { class C; }"),
        ("deep/c.sysml.gz", &gzip(b"package C;")),
        ("drone.json", EXAMPLE),
        ("empty.sysml", b""),
        ("README.md", b"package is not a model"),
        ("package.json", br#"{"name": "tool"}"#),
        (".git/old.sysml", b"broken {"),
    ]);
    #[cfg(unix)]
    std::os::unix::fs::symlink(&folder, folder.path().join("deep/circle")).unwrap();
    let model = Model::open(&folder).unwrap();
    let mut names: Vec<_> = model
        .instances(Class::Package)
        .filter(|it| it.parent().unwrap().parent().is_none())
        .map(Element::display_name)
        .collect();
    names.sort();
    assert_eq!(names, ["A", "B", "C", "SurveyDrone"]);
    assert_eq!(model.warnings(), []);
}

#[test]
fn a_folder_with_a_broken_model_or_none_is_an_error() {
    let broken = folder_with(&[("a.sysml", b"package A;"), ("b.json", &EXAMPLE[..60])]);
    assert!(
        Model::open(&broken)
            .unwrap_err()
            .input()
            .unwrap()
            .ends_with("b.json")
    );
    let error = Model::open(folder_with(&[("notes.txt", b"")])).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotAModel);
}

#[test]
fn each_root_gets_a_file_inside_the_folder() {
    let model = merged(&[
        b"package P { part a; }",
        b"package p;",
        b"package '../K' { class C; }",
        b"package CON;",
    ]);
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("new/out");
    assert_eq!(model.save_folder(&out, None).unwrap(), []);
    assert_eq!(
        file_names(&out),
        ["CON_.sysml", "P.sysml", "___K.kerml", "p-2.sysml"]
    );
    assert_eq!(
        lines_without_ids(&Model::open(&out).unwrap()),
        lines_without_ids(&model)
    );
}

#[test]
fn a_text_is_never_overwritten_with_its_own_conversion() {
    let text = b"package P; // keep me";
    let folder = folder_with(&[("P.sysml", text)]);
    let model = Model::open(&folder).unwrap();
    let roundabout = folder.path().join(".").join("P.sysml");
    for format in [Format::SysML, Format::Json] {
        model
            .save(&roundabout, &WriteOptions::new(format))
            .unwrap_err();
    }
    model.save_folder(&folder, None).unwrap_err();
    assert_eq!(fs::read(roundabout).unwrap(), text);
}
