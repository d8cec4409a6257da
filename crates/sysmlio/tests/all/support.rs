//! Helpers that the test modules share: loading, writing and showing models.

use std::collections::HashMap;
use std::io::Read;
use std::path::PathBuf;

use serde_json::Value as Json;
use sysmlio::{
    Diff, Element, Finding, Format, Loader, Matching, Model, Property, PropertySet, ReadOptions,
    WriteOptions,
};

pub const EXAMPLE: &[u8] = include_bytes!("../../../../examples/drone.json");

pub const TEXT_EXAMPLE: &str = include_str!("../../../../examples/drone.sysml");

/// The folder that `SYSMLIO_DATA` names. If that is not set, this returns from the calling test.
macro_rules! data {
    () => {
        match std::env::var_os("SYSMLIO_DATA") {
            Some(folder) => std::path::PathBuf::from(folder),
            None => return eprintln!("skipped: SYSMLIO_DATA is not set"),
        }
    };
}
pub(crate) use data;

/// A file's bytes, unzipped.
pub fn read(path: PathBuf) -> Vec<u8> {
    let bytes = std::fs::read(&path).unwrap();
    if path.extension().is_none_or(|extension| extension != "gz") {
        return bytes;
    }
    let mut plain = Vec::new();
    flate2::read::GzDecoder::new(&bytes[..])
        .read_to_end(&mut plain)
        .unwrap();
    plain
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, bytes).unwrap();
    encoder.finish().unwrap()
}

/// A lower-case UUID that is different for each `number`.
pub fn uuid(number: usize) -> String {
    format!(
        "{:08x}-abcd-4000-8000-{number:012x}",
        number.wrapping_mul(0x9e37_79b1) as u32
    )
}

pub fn load(input: impl AsRef<[u8]>) -> Model {
    Model::from_slice(input.as_ref()).unwrap()
}

fn load_with(input: impl AsRef<[u8]>, options: ReadOptions) -> Model {
    let mut loader = Loader::with_options(options);
    loader.read_slice(input.as_ref()).unwrap();
    loader.finish().unwrap()
}

pub fn load_without_derived(input: impl AsRef<[u8]>) -> Model {
    load_with(input, ReadOptions::default().skip_derived(true))
}

pub fn load_implied(input: impl AsRef<[u8]>) -> Model {
    load_with(input, ReadOptions::default().implied(true))
}

/// The model after each way of dropping derived values.
pub fn lean_forms(bytes: &[u8]) -> [Model; 3] {
    let with = |set| {
        load(written(
            &load(bytes),
            WriteOptions::default().properties(set),
        ))
    };
    [
        with(PropertySet::Minimal),
        with(PropertySet::Stored),
        load_without_derived(bytes),
    ]
}

/// Loads a model from a JSON value.
pub fn model(json: Json) -> Model {
    load(json.to_string())
}

/// Loads several inputs into one model.
pub fn merged(inputs: &[&[u8]]) -> Model {
    let mut loader = Loader::new();
    for input in inputs {
        loader.read_slice(input).unwrap();
    }
    loader.finish().unwrap()
}

pub fn written(model: &Model, options: WriteOptions) -> Vec<u8> {
    let mut out = Vec::new();
    model.write(&mut out, &options).unwrap();
    out
}

/// The model written as JSON with every property and implied relationship.
pub fn full(model: &Model) -> Vec<u8> {
    written(model, WriteOptions::default().properties(PropertySet::Full))
}

/// The model written as compact JSON.
pub fn text(model: &Model) -> String {
    String::from_utf8(written(model, WriteOptions::default())).unwrap()
}

/// The model written in the textual notation of SysML.
pub fn sysml(model: &Model) -> String {
    String::from_utf8(written(model, WriteOptions::new(Format::SysML))).unwrap()
}

/// The model written as XMI.
pub fn xmi(model: &Model) -> String {
    String::from_utf8(written(model, WriteOptions::new(Format::Xmi))).unwrap()
}

/// Whether `diff` finds nothing between the two.
pub fn is_same(left: &Model, right: &Model) -> bool {
    Diff::new(left, right, Matching::Id).is_empty()
}

/// Each element's stored values as one line, owners first, with positions in place of ids. Two models that
/// differ only in their ids give the same lines.
pub fn lines_without_ids(model: &Model) -> Vec<String> {
    let minimal = WriteOptions::default().properties(PropertySet::Minimal);
    let Json::Array(objects) = serde_json::from_slice(&written(model, minimal)).unwrap() else {
        panic!("a model is an array");
    };
    let by_id: HashMap<_, _> = objects.iter().map(|it| (&it["@id"], it)).collect();
    let mut trees = Vec::new();
    for root in model.roots() {
        let mut tree = Vec::new();
        let mut waiting = vec![by_id[&Json::from(root.id().unwrap().to_string())]];
        while let Some(object) = waiting.pop() {
            tree.push(object);
            let owned = ["ownedRelationship", "ownedRelatedElement"]
                .into_iter()
                .flat_map(|key| object[key].as_array().into_iter().flatten());
            waiting.extend(owned.rev().map(|reference| by_id[&reference["@id"]]));
        }
        trees.push(tree);
    }
    trees.sort_by_cached_key(|tree| {
        let names = tree.iter().filter_map(|it| it["declaredName"].as_str());
        names.collect::<Vec<_>>()
    });
    let ordered = trees.concat();
    let positions: HashMap<_, _> = ordered.iter().map(|it| &it["@id"]).zip(0_u64..).collect();
    let mut lines = Vec::new();
    for object in ordered {
        let mut object = object.as_object().unwrap().clone();
        object.retain(|key, _| {
            !matches!(key.as_str(), "@id" | "elementId") && !key.starts_with("owning")
        });
        object.sort_keys();
        for value in object.values_mut() {
            let items = match value {
                Json::Array(items) => &mut items[..],
                one => std::slice::from_mut(one),
            };
            for item in items {
                if let Some(&position) = item.get("@id").and_then(|id| positions.get(id)) {
                    *item = Json::from(position);
                }
            }
        }
        lines.push(Json::Object(object).to_string());
    }
    lines
}

/// The model written as JSON, and parsed again by serde_json.
pub fn json(model: &Model) -> Json {
    serde_json::from_str(&text(model)).unwrap()
}

/// The model written as MessagePack.
pub fn packed(model: &Model) -> Vec<u8> {
    written(model, WriteOptions::new(Format::MessagePack))
}

/// The codes of the model's warnings, without consecutive repeats.
pub fn warnings(model: &Model) -> Vec<&'static str> {
    let mut codes: Vec<_> = model
        .warnings()
        .iter()
        .map(|finding| finding.kind().code())
        .collect();
    codes.dedup();
    codes
}

/// How many times these findings occurred in all.
pub fn total_count(findings: &[Finding]) -> u64 {
    findings.iter().map(Finding::count).sum()
}

/// A property's value for people, with `?` for one that is not available.
pub fn shown(element: Element, property: Property) -> String {
    element
        .get(property)
        .map_or("?".into(), |value| value.to_string())
}

/// Loads `input` in chunks, and gives the model with its warnings, or else the error, as text that
/// tests can compare.
pub fn outcome(input: &[u8], chunk_size: usize, options: ReadOptions) -> String {
    let load_in_chunks = || {
        let mut loader = Loader::with_options(options);
        for chunk in input.chunks(chunk_size) {
            loader.push(chunk)?;
        }
        loader.end_input()?;
        loader.finish()
    };
    match load_in_chunks() {
        Ok(model) => format!(
            "{} {:?} {:?}",
            text(&model),
            model.warnings(),
            model.unresolved()
        ),
        Err(error) => format!("{error:?}"),
    }
}

/// Removes these keys from each object of an array.
pub fn remove_keys(elements: &mut Json, keys: &[&str]) {
    for element in elements.as_array_mut().unwrap() {
        let members = element.as_object_mut().unwrap();
        members.retain(|key, _| !keys.contains(&key.as_str()));
    }
}

/// Settings for proptest with a fixed seed, so that every run tries the same cases.
pub fn config(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(20_250_201);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}

/// Every element of the outline, with the labels that lead to it. Those are the same in each form of a model.
pub fn outlined(model: &Model) -> Vec<(String, Element<'_>)> {
    let mut found: Vec<_> = (model.outline().into_iter())
        .map(|top| (top.label(), top))
        .collect();
    let mut next = 0;
    while let Some((path, owner)) = found.get(next).cloned() {
        found.extend(
            owner
                .outline()
                .map(|inner| (format!("{path} / {}", inner.label()), inner)),
        );
        next += 1;
    }
    found
}
