//! XMI, SysON's storage and archives as real tools wrote them, compared with the Pilot's JSON of the same models.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use serde_json::Value as Json;
use sysmlio::{Format, Loader, Model, WriteOptions};

use crate::support::*;

/// The elements as JSON, in the order of their ids.
fn by_id(model: &Model) -> Json {
    serde_json::from_slice(&written(model, WriteOptions::default().sort(true))).unwrap()
}

fn unpack_library(data: &Path) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let packed = fs::File::open(data.join("library/sysml.library.xmi.tar.xz")).unwrap();
    tar::Archive::new(liblzma::read::XzDecoder::new(packed))
        .unpack(&folder)
        .unwrap();
    folder
}

#[test]
fn each_examples_xmi_has_the_keys_and_values_of_its_lean_json_and_is_written_back() {
    let mut count = 0;
    for entry in fs::read_dir(data!().join("examples")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_none_or(|it| it != "xmi") {
            continue;
        }
        let model = Model::open(&path).unwrap();
        let lean = Model::open(path.with_extension("lean.json.gz")).unwrap();
        assert!(by_id(&model) == by_id(&lean), "{path:?}");
        assert_eq!(model.warnings(), [], "{path:?}");
        assert_eq!(
            lean.losses(&WriteOptions::new(Format::Xmi)).unwrap(),
            [],
            "{path:?}"
        );
        assert!(by_id(&load(xmi(&lean))) == by_id(&lean), "{path:?}");
        count += 1;
    }
    assert_eq!(count, 177);
}

#[test]
fn the_librarys_xmi_and_its_archives_equal_its_json() {
    let data = data!();
    let sparse = Model::open(data.join("models/stdlib-sparse.json.gz")).unwrap();
    let from_xmi = Model::open(unpack_library(&data)).unwrap();
    assert!(by_id(&from_xmi) == by_id(&sparse));

    let from_archives = Model::open(data.join("library/kpar")).unwrap();
    assert!(is_same(&from_archives, &sparse));
    assert_eq!(
        (from_archives.projects().len(), from_archives.warnings()),
        (10, vec![])
    );
    // What the library's own manifests use counts as standard, also where it is not given.
    for path in Loader::files_at(&data.join("library/kpar")).unwrap() {
        assert!(!warnings(&Model::open(path).unwrap()).contains(&"missing-project"));
    }
}

#[test]
fn a_link_to_any_package_of_the_library_leads_to_its_file() {
    let data = data!();
    let folder = unpack_library(&data);
    let packages = Model::open(&folder).unwrap();
    let ids: Vec<_> = (packages.outline().iter())
        .map(|it| serde_json::json!({"@id": it.id().unwrap().to_string()}))
        .collect();
    let written = xmi(&model(
        serde_json::json!([{"@type": "Dependency", "@id": "d", "supplier": ids}]),
    ));
    let mut files = HashSet::new();
    for rest in written.split("href=\"../").skip(1) {
        let (file, id) = rest.split('"').next().unwrap().split_once('#').unwrap();
        let content = fs::read_to_string(folder.path().join(file.replace("%20", " "))).unwrap();
        assert!(content.contains(&format!("xmi:id=\"{id}\"")), "{file}");
        files.insert(file);
    }
    assert_eq!(files.len(), 94);
}

#[test]
fn the_files_of_other_tools_load_with_their_counts_names_and_types() {
    let data = data!();
    let cases = [
        (
            "other-formats/ansys-Computer.xmi",
            119,
            "MyComputer::Screen43",
            "part Screen43 : Screen",
        ),
        (
            "other-formats/ansys-computer.kpar",
            247,
            "MyComputer::Screen43",
            "part Screen43 : Screen",
        ),
        (
            "other-formats/sysand-test_lib.kpar",
            21,
            "Baz::desc",
            "attribute desc = \"Bar Baz!\"",
        ),
        (
            "other-formats/syson-Batmobile.json",
            741,
            "PowerIP::power",
            "out item power : Power",
        ),
        (
            "other-formats/syson-TransitionUsageWithAccept.xmi",
            123,
            "T",
            "transition T first state5.state51 accept s : Sig via p then state6",
        ),
        (
            "corpus/syson-native/2026-08_Flows.json",
            431,
            "Flows::Message",
            "abstract flow def Message :> MessageAction, Transfers::Transfer",
        ),
    ];
    for (path, count, name, label) in cases {
        let model = Model::open(data.join(path)).unwrap();
        assert_eq!(
            (model.len(), model.lookup(name).unwrap().label().as_str()),
            (count, label)
        );
        let is_warning = |it: &sysmlio::Finding| it.kind().severity() == sysmlio::Severity::Warning;
        assert!(model.check().findings().iter().all(is_warning), "{path}");
        assert_eq!(load(xmi(&model)).lookup(name).unwrap().label(), label);
    }
}

#[test]
fn every_metaclass_and_stored_property_survives_xmi() {
    let mut elements = json(&Model::open(data!().join("models/every-class.json")).unwrap());
    // Its references are random, and nesting cannot say an owner that is not there.
    remove_keys(
        &mut elements,
        &[
            "ownedRelationship",
            "ownedRelatedElement",
            "owningRelationship",
            "owningRelatedElement",
        ],
    );
    let model = model(elements);
    assert_eq!(model.losses(&WriteOptions::new(Format::Xmi)).unwrap(), []);
    assert!(is_same(&load(xmi(&model)), &model));
}
