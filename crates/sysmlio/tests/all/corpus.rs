//! Real files from many tools.

use std::path::Path;

use serde_json::Value as Json;
use sysmlio::{Diff, Matching, Model, PropertySet, WriteOptions};

use crate::support::*;

/// Each file that lists its elements, with their count. SysON's storage nests them, and has tests of its own.
pub fn files(data: &Path) -> Vec<(String, usize)> {
    let sources = std::fs::read_to_string(data.join("corpus/SOURCES.tsv")).unwrap();
    let mut files = Vec::new();
    for line in sources.lines().skip(1) {
        let columns: Vec<_> = line.split('\t').collect();
        if !columns[0].starts_with("syson-native/") {
            files.push((columns[0].to_owned(), columns[1].parse().unwrap()));
        }
    }
    files
}

/// The objects of a file without their envelopes, found without the library's help.
fn objects(json: Json) -> Vec<Json> {
    match json {
        Json::Array(items) => items.into_iter().flat_map(objects).collect(),
        Json::Object(mut object) if object.contains_key("payload") => {
            let mut payload = object.remove("payload").unwrap();
            if payload["@id"].is_null() {
                payload["@id"] = object["identity"]["@id"].clone();
            }
            vec![payload]
        }
        Json::Object(mut object)
            if object
                .get("change")
                .is_some_and(|changes| changes[0].get("payload").is_some()) =>
        {
            let changes = objects(object.remove("change").unwrap());
            changes
                .into_iter()
                .chain(object.contains_key("@id").then(|| object.into()))
                .collect()
        }
        other => vec![other],
    }
}

/// Whether `after` is `before` with one of the repairs that a model's warnings name.
fn is_repair(before: &Json, after: &Json, codes: &[&str]) -> bool {
    let without_null = |items: &Vec<Json>| {
        items
            .iter()
            .filter(|item| !item.is_null())
            .cloned()
            .collect::<Vec<_>>()
    };
    codes.iter().any(|&code| match (code, before, after) {
        ("null-in-array", Json::Array(before), Json::Array(after)) => {
            without_null(before) == *after
        }
        ("scalar-for-array", _, Json::Array(after)) => *after == [before.clone()],
        ("array-for-scalar", Json::Array(before), _) => {
            before.len() <= 1 && before.first().unwrap_or(&Json::Null) == after
        }
        ("quoted-value", Json::String(before), _) => {
            before.parse::<Json>().is_ok_and(|parsed| parsed == *after)
        }
        ("literal-case", Json::String(before), Json::String(after)) => {
            before.to_lowercase() == *after
        }
        _ => false,
    })
}

#[test]
fn every_file_loads_and_comes_back_but_for_its_repairs() {
    let data = data!();
    assert!(files(&data).len() >= 39);
    for (name, count) in files(&data) {
        let bytes = read(data.join("corpus").join(&name));
        let model = load(&bytes);
        assert_eq!(model.len(), count, "{name}");
        assert!(text(&load(packed(&model))) == text(&model), "{name}");

        let codes = warnings(&model);
        let given = objects(
            serde_json::from_slice(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes)).unwrap(),
        );
        let Json::Array(output) = json(&model) else {
            panic!()
        };
        assert_eq!(given.len(), output.len(), "{name}");
        for (before, after) in given.iter().zip(&output) {
            let members: Vec<_> = before
                .as_object()
                .unwrap()
                .iter()
                .filter(|(key, value)| *key != "@id" || !value.is_null())
                .collect();
            assert_eq!(
                members.len(),
                after.as_object().unwrap().len(),
                "{name}: {before}"
            );
            for (key, value) in members {
                let lower_case_key = key[..1].to_lowercase() + &key[1..];
                let written_value = after
                    .get(key)
                    .or(after
                        .get(lower_case_key)
                        .filter(|_| codes.contains(&"key-case")))
                    .unwrap();
                let is_renamed = key == "@type"
                    && codes.contains(&"renamed-class")
                    && value.as_str().and_then(sysmlio::Class::from_name).is_none();
                assert!(
                    value == written_value || is_renamed || is_repair(value, written_value, &codes),
                    "{name}: {key}: {value} became {written_value}"
                );
            }
        }
    }
}

#[test]
fn leaner_forms_of_every_file_are_the_same_model_with_the_same_owners() {
    let data = data!();
    for (name, _) in files(&data) {
        let model = Model::open(data.join("corpus").join(&name)).unwrap();
        let owners = |model: &Model| {
            model
                .elements()
                .map(|element| element.parent().map(|owner| owner.index()))
                .collect::<Vec<_>>()
        };
        let mut skipping_loader =
            sysmlio::Loader::with_options(sysmlio::ReadOptions::default().skip_derived(true));
        skipping_loader
            .read_path(data.join("corpus").join(&name))
            .unwrap();
        let skipped = skipping_loader.finish().unwrap();
        let diff = Diff::new(&model, &skipped, Matching::Id);
        assert!(diff.is_empty(), "{name}: {:.600}", diff.to_json());
        let sorted = load(written(&model, WriteOptions::default().sort(true)));
        let diff = Diff::new(&model, &sorted, Matching::Name);
        assert!(
            diff.is_empty() || warnings(&model).contains(&"null-in-array"),
            "{name}: {:.600}",
            diff.to_json()
        );
        for set in [PropertySet::Stored, PropertySet::Minimal] {
            let lean = load(written(&model, WriteOptions::default().properties(set)));
            let diff = Diff::new(&model, &lean, Matching::Id);
            assert!(diff.is_empty(), "{name}: {:.600}", diff.to_json());
            // In one page of a reply, only derived values reach over the memberships that are
            // missing.
            assert!(
                owners(&model) == owners(&lean) || !lean.unresolved().is_empty(),
                "{name}"
            );
        }
    }
}
