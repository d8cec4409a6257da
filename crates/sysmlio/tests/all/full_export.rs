//! `PropertySet::Full`: repeatable, the same in every format, and with no relationship twice.

use sysmlio::{
    Diff, Element, Format, Id, Matching, Model, Property, PropertySet, Value, WriteOptions,
};

use crate::sketch::Sketch;
use crate::support::*;

fn count_implied(model: &Model) -> usize {
    let flags = model.elements().map(|element| element.entry("isImplied"));
    flags
        .filter(|flag| *flag == Some(Value::Boolean(true)))
        .count()
}

#[test]
fn an_export_of_an_export_is_the_same_file() {
    let export = full(&load(EXAMPLE));
    assert!(count_implied(&load(&export)) > 50);
    assert!(full(&load(EXAMPLE)) == export);
    assert!(full(&load(&export)) == export);
}

#[test]
fn added_elements_keep_their_ids_when_the_file_has_another_order() {
    let mut reversed = json(&load(EXAMPLE));
    reversed.as_array_mut().unwrap().reverse();
    let sorted = WriteOptions::default()
        .properties(PropertySet::Full)
        .sort(true);
    assert!(written(&model(reversed), sorted.clone()) == written(&load(EXAMPLE), sorted));
}

#[test]
fn every_format_holds_the_same_export() {
    let lean = load(EXAMPLE);
    let expected = load(full(&lean));
    for format in [Format::JsonLines, Format::MessagePack, Format::Commit] {
        let options = WriteOptions::new(format).properties(PropertySet::Full);
        let export = load(written(&lean, options));
        assert_eq!(export.len(), expected.len());
        assert!(
            Diff::new(&expected, &export, Matching::Id).is_empty(),
            "{format:?}"
        );
        let features = |model: &Model| shown(model.lookup("Battery").unwrap(), Property::Feature);
        assert_eq!(features(&export), features(&expected));
        assert!(export.lookup("Battery").unwrap().entry("feature").is_some());
    }
}

#[test]
fn a_type_that_only_a_supplied_value_gives_becomes_a_typing() {
    let mut sketch = Sketch::new();
    sketch
        .add("PartDefinition", "Engine")
        .add("PartUsage", "Engine::piston")
        .add("PartUsage", "engine")
        .with(serde_json::json!({"type": [{"@id": "Engine"}]}));
    let export = load(full(&sketch.load()));
    let engine = export.get("engine").unwrap();
    assert_eq!(shown(engine, Property::Type), "Engine");
    assert!(shown(engine, Property::Feature).contains("Engine::piston"));
    assert_eq!(engine.label(), "part engine : Engine");
}

#[test]
fn an_export_has_the_outline_of_its_model() {
    fn labels(element: Element, all: &mut Vec<String>) {
        all.push(element.keyword());
        element.outline().for_each(|inner| labels(inner, all));
    }
    let [lean, export] = [load(EXAMPLE), load(full(&load(EXAMPLE)))].map(|model| {
        let mut all = Vec::new();
        model.roots().for_each(|root| labels(root, &mut all));
        all
    });
    assert_eq!(export, lean);
}

#[test]
fn a_recursive_import_leaves_out_the_implied_relationships_of_a_file_too() {
    let mut sketch = Sketch::new();
    sketch
        .add("Package", "All")
        .add("PartDefinition", "All::Engine")
        .add("Package", "Importer")
        .relate("Importer", "NamespaceImport", "All")
        .with(serde_json::json!({"isRecursive": true}));
    let export = load_without_derived(full(&sketch.load()));
    let members = shown(export.get("Importer").unwrap(), Property::Member);
    assert_eq!(members, "All::Engine");
}

#[test]
fn a_tools_own_implied_relationships_are_not_added_again() {
    let data = data!();
    let path = data.join("examples/SimpleVehicleModel.full.json.xz");
    let theirs = load(crate::agreement::read_xz(&path));
    let export = load(full(&theirs));
    let relationships = |model: &Model, id: Id| {
        let owned = model.get(id).unwrap().entry("ownedRelationship");
        owned.unwrap().references().count()
    };
    // The Pilot leaves some relationships out inside the elements that it adds, so those may gain one.
    let lean = load(read(data.join("examples/SimpleVehicleModel.lean.json.gz")));
    for id in lean.elements().filter_map(|element| element.id()) {
        assert_eq!(relationships(&export, id), relationships(&theirs, id));
    }
}

#[test]
fn every_file_of_the_corpus_has_a_full_export_that_is_its_own() {
    let data = data!();
    let mut paths = vec![data.join("cases/owner-as-related-element.json")];
    let corpus = crate::corpus::files(&data).into_iter();
    paths.extend(corpus.map(|(name, _)| data.join("corpus").join(name)));
    for path in paths {
        let original = Model::open(&path).unwrap();
        let export = load(full(&original));
        let again = load(full(&export));
        assert!(export.len() >= original.len());
        let diff = Diff::new(&export, &again, Matching::Id);
        assert!(diff.is_empty(), "{}", path.display());
    }
}
