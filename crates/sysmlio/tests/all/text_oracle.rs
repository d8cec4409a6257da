//! Text against the Pilot's own exports of it, and the writer against the reader.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use sysmlio::{
    Class, Diff, FindingKind, Format, Matching, Model, Property, PropertySet, WriteOptions,
};

use crate::support::*;

/// A model that is read differently from the Pilot. docs/text.md gives the causes.
struct Difference {
    model: &'static str,
    /// The metaclasses of all elements that only the Pilot has.
    only_in_pilot: &'static [&'static str],
    /// What each expression refers to that the Pilot makes refer to itself.
    referents: &'static [&'static str],
}

const KNOWN_DIFFERENCES: [Difference; 1] = [Difference {
    model: "examples-AHFSequences",
    only_in_pilot: &[
        "Multiplicity",
        "Multiplicity",
        "OwningMembership",
        "OwningMembership",
    ],
    referents: &["AHFNorway::AHFNorway_LocalCloudDD::APISProducer::giveItems::itms"],
}];

/// The items of `all` that are left when one is taken away for each of `others`, sorted.
fn without(mut all: Vec<String>, others: Vec<String>) -> Vec<String> {
    for other in others {
        if let Some(position) = all.iter().position(|item| *item == other) {
            all.swap_remove(position);
        }
    }
    all.sort_unstable();
    all
}

/// Each model's name, the folder of its text, and its lean export.
fn pairs(data: &Path) -> Vec<(String, PathBuf, PathBuf)> {
    let apollo = data.join("apollo-11");
    let mut pairs = vec![(
        "apollo-11".to_owned(),
        apollo.join("text"),
        apollo.join("lean.json.gz"),
    )];
    for entry in std::fs::read_dir(data.join("examples")).unwrap() {
        let folder = entry.unwrap().path();
        if folder
            .extension()
            .is_some_and(|extension| extension == "text")
        {
            let name = folder.file_stem().unwrap().to_str().unwrap().to_owned();
            pairs.push((name, folder.clone(), folder.with_extension("lean.json.gz")));
        }
    }
    assert_eq!(pairs.len(), 178);
    pairs
}

/// Requires that two models differ only in their ids, or as the list says.
fn assert_is_as_the_pilot_has_it(name: &str, ours: &Model, pilots: &Model) {
    let (our_lines, pilot_lines) = (lines_without_ids(ours), lines_without_ids(pilots));
    let Some(known) = KNOWN_DIFFERENCES.iter().find(|known| known.model == name) else {
        assert_eq!(our_lines.len(), pilot_lines.len(), "{name}");
        for (our_line, pilot_line) in our_lines.iter().zip(&pilot_lines) {
            assert_eq!(our_line, pilot_line, "{name}");
        }
        return;
    };
    let classes = |model: &Model| {
        model
            .elements()
            .map(|it| it.class_name().to_owned())
            .collect()
    };
    assert_eq!(without(classes(pilots), classes(ours)), known.only_in_pilot);
    assert_eq!(ours.len() + known.only_in_pilot.len(), pilots.len());
    let referents = |model: &Model| {
        let expressions = model.instances(Class::FeatureReferenceExpression);
        let mut names: Vec<_> = expressions
            .map(|it| shown(it, Property::Referent))
            .collect();
        // The others have no name, and show their ids.
        names.retain(|name| name.contains("::"));
        names
    };
    assert_eq!(without(referents(ours), referents(pilots)), known.referents);
    let texts = |model: &Model| -> BTreeSet<_> {
        model.roots().map(|root| root.to_text().unwrap()).collect()
    };
    assert!(texts(ours) == texts(pilots), "{name}");
}

#[test]
fn every_example_gives_the_pilots_model() {
    for (name, text, lean) in pairs(&data!()) {
        assert_is_as_the_pilot_has_it(
            &name,
            &Model::open(text).unwrap(),
            &Model::open(lean).unwrap(),
        );
    }
}

#[test]
fn every_example_is_the_same_after_writing_and_reading() {
    for (name, _, lean) in pairs(&data!()) {
        let (lean, folder) = (Model::open(lean).unwrap(), tempfile::tempdir().unwrap());
        let losses = lean.save_folder(&folder, None).unwrap();
        let is_listed = KNOWN_DIFFERENCES.iter().any(|known| known.model == name);
        let loses_only_ids = losses.iter().all(|loss| loss.kind() == FindingKind::LostId);
        assert!(loses_only_ids || is_listed, "{name}: {losses:?}");
        assert_is_as_the_pilot_has_it(&name, &Model::open(&folder).unwrap(), &lean);
    }
}

#[test]
fn the_librarys_text_gives_the_standard_ids() {
    let data = data!();
    let from_text = Model::open(data.join("library/text")).unwrap();
    let published = Model::open(data.join("models/stdlib-sparse.json.gz")).unwrap();
    let minimal = |model| {
        load(written(
            model,
            WriteOptions::default().properties(PropertySet::Minimal),
        ))
    };
    let (from_text, published) = (minimal(&from_text), minimal(&published));
    let diff = Diff::new(&published, &from_text, Matching::Id);
    assert!(diff.is_empty(), "{:.2000}", diff.to_json());
    assert_eq!(from_text.len(), 109_673);
}

#[test]
fn every_corpus_file_is_written_as_text_that_parses() {
    let data = data!();
    for (name, _) in crate::corpus::files(&data) {
        let model = Model::open(data.join("corpus").join(&name)).unwrap();
        for format in [Format::SysML, Format::KerML] {
            let options = WriteOptions::new(format);
            let mut loader = sysmlio::Loader::new();
            loader.name_input(if format == Format::SysML {
                "it.sysml"
            } else {
                "it.kerml"
            });
            loader
                .read_slice(&written(&model, options.clone()))
                .unwrap();
            let again = loader
                .finish()
                .unwrap_or_else(|error| panic!("{name}: {error}"));

            // A named element is in the text, or its loss is reported.
            let names = |model: &Model| {
                let name_of = |it: sysmlio::Element| {
                    it.entry("declaredName")
                        .filter(|name| !name.is_empty())
                        .is_some()
                };
                model.elements().filter(|&it| name_of(it)).count() as u64
            };
            let mut losses = model.losses(&options).unwrap();
            losses.retain(|loss| {
                loss.kind() == FindingKind::LostElement || loss.property() == Some("declaredName")
            });
            assert!(
                names(&again) + total_count(&losses) >= names(&model),
                "{name}"
            );
        }
    }
}

#[test]
fn a_full_export_is_written_like_the_lean_one() {
    let lean = Model::open(data!().join("examples/SimpleVehicleModel.lean.json.gz")).unwrap();
    let exported = load(written(
        &lean,
        WriteOptions::new(Format::MessagePack).properties(PropertySet::Full),
    ));
    assert!(sysml(&exported) == sysml(&lean));
    let losses = exported.losses(&WriteOptions::new(Format::SysML)).unwrap();
    assert!(
        losses.len() == 1 && losses[0].kind() == FindingKind::LostId,
        "{losses:?}"
    );
}
