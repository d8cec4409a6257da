//! Writing models: round trips through every format, the property sets, and saving to a file.

use proptest::prelude::*;
use serde_json::{Value as Json, json};
use sysmlio::{Class, Diff, Encoder, Format, Matching, Model, PropertySet, WriteOptions};

use crate::generator::{self, models};
use crate::support::*;

/// The elements as text, with sorted keys. Unlike `==` on values, comparing this tells 1 from 1.0
/// and 0.0 from -0.0.
fn exact(elements: &Json) -> String {
    let mut sorted = elements.clone();
    for element in sorted.as_array_mut().unwrap() {
        element.as_object_mut().unwrap().sort_keys();
    }
    sorted.to_string()
}

fn assert_round_trips(elements: Json) {
    let model = model(elements.clone());
    assert_eq!(exact(&json(&model)), exact(&elements));
    for format in [
        Format::Json,
        Format::JsonLines,
        Format::MessagePack,
        Format::Commit,
    ] {
        for pretty in [false, true] {
            let options = WriteOptions::new(format).pretty(pretty).gzip(pretty);
            let loaded = load(written(&model, options));
            if format == Format::Commit {
                // A commit spells references in its own way, which must not change their meaning.
                assert!(Diff::new(&model, &loaded, Matching::Id).is_empty());
                let commit = |model| written(model, WriteOptions::new(format));
                assert_eq!(commit(&loaded), commit(&model));
            } else {
                assert_eq!(text(&loaded), text(&model));
            }
        }
    }
}

#[test]
fn every_metaclass_round_trips() {
    for seed in 0..6 {
        let elements = Class::ALL.iter().zip(0..).map(|(&class, number)| {
            generator::element(
                class,
                number as usize,
                seed * 999 + number,
                number,
                seed % 2 == 0,
            )
        });
        assert_round_trips(elements.collect());
    }
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn random_models_round_trip(elements in models()) {
        assert_round_trips(elements.into());
    }

    #[test]
    fn reals_come_back_bit_for_bit(
        reals in prop::collection::vec(any::<u64>().prop_map(f64::from_bits), 4),
    ) {
        let mut literals = Vec::new();
        for (number, real) in reals.into_iter().enumerate() {
            if real.is_finite() {
                let id = uuid(number);
                literals.push(json!({"@type": "LiteralRational", "@id": id, "value": real}));
            }
        }
        assert_round_trips(literals.into());
    }

    #[test]
    fn leaner_property_sets_lose_nothing_in_either_format(elements in models(), minimal: bool) {
        let set = if minimal { PropertySet::Minimal } else { PropertySet::Stored };
        let model = model(elements.into());
        let lean = load(written(&model, WriteOptions::default().properties(set)));
        prop_assert_eq!(
            Diff::new(&model, &lean, Matching::Id).to_json(),
            r#"{"added":[],"removed":[],"changed":[]}"#
        );
        let packed = written(&model, WriteOptions::new(Format::MessagePack).properties(set));
        prop_assert_eq!(text(&load(packed)), text(&lean));
    }

    #[test]
    fn sorting_gives_equal_models_equal_bytes(elements in models(), binary: bool) {
        let mut reversed = Vec::new();
        for element in elements.iter().rev() {
            let members = element.as_object().unwrap().clone();
            reversed.push(Json::Object(members.into_iter().rev().collect()));
        }
        let format = if binary { Format::MessagePack } else { Format::Json };
        let sorted = |elements: Vec<Json>| {
            written(&model(elements.into()), WriteOptions::new(format).sort(true))
        };
        prop_assert!(sorted(reversed) == sorted(elements));
    }
}

fn with_set(elements: Json, set: PropertySet) -> Json {
    serde_json::from_slice(&written(
        &model(elements),
        WriteOptions::default().properties(set),
    ))
    .unwrap()
}

#[test]
fn stored_fills_in_defaults_and_minimal_leaves_them_out() {
    let input = json!({"@type": "Package", "@id": "p", "declaredName": "A", "name": "A", "isImpliedIncluded": false, "x": null});
    let minimal =
        json!([{"@type": "Package", "@id": "p", "declaredName": "A", "elementId": "p", "x": null}]);
    assert_eq!(with_set(input.clone(), PropertySet::Minimal), minimal);
    let stored = json!([{"@type": "Package", "@id": "p", "aliasIds": [], "declaredName": "A", "declaredShortName": null, "elementId": "p",
        "isImpliedIncluded": false, "ownedRelationship": [], "owningRelationship": null, "x": null}]);
    assert_eq!(with_set(input, PropertySet::Stored), stored);
}

#[test]
fn a_value_that_nothing_else_holds_survives() {
    let source = json!([{"@id": "a"}]);
    let target = json!([{"@id": "b"}]);
    let input = json!([
        {"@type": "Subclassification", "@id": "s", "source": source, "target": target},
        {"@type": "ConnectionUsage", "@id": "c", "source": source, "target": target, "name": "old"},
        {"@type": "OwningMembership", "@id": "m", "ownedRelatedElement": source, "memberElement": source[0], "target": source},
    ]);
    let expected = json!([
        {"@type": "Subclassification", "@id": "s", "elementId": "s", "subclassifier": source[0], "superclassifier": target[0]},
        {"@type": "ConnectionUsage", "@id": "c", "elementId": "c", "source": source, "target": target, "name": "old"},
        {"@type": "OwningMembership", "@id": "m", "elementId": "m", "ownedRelatedElement": source},
    ]);
    assert_eq!(
        with_set(with_set(input, PropertySet::Stored), PropertySet::Minimal),
        expected
    );
}

#[test]
fn without_memberships_a_type_and_a_text_survive() {
    let input = json!([
        {"@type": "Package", "@id": "p", "elementId": "p", "ownedElement": [{"@id": "x"}]},
        {"@type": "RequirementUsage", "@id": "x", "elementId": "x", "definition": [{"@id": "t"}], "text": ["shall"]},
    ]);
    let through_message_pack = json(&load(packed(&model(input.clone()))));
    assert_eq!(with_set(through_message_pack, PropertySet::Minimal), input);
    assert_eq!(model(input).at(1).unwrap().label(), "requirement : t");
}

#[test]
fn pretty_output_is_laid_out_as_usual() {
    let model = load(EXAMPLE);
    assert_eq!(
        written(&model, WriteOptions::default().pretty(true)),
        format!("{:#}\n", json(&model)).into_bytes()
    );
}

#[test]
fn a_failed_save_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.msgpack.gz");
    load(EXAMPLE)
        .save(&path, &WriteOptions::for_path(&path, None).unwrap())
        .unwrap();
    let failed = sysmlio::save_atomically(&path, |file| {
        std::io::Write::write_all(file, b"half")?;
        Err(std::io::Error::from(std::io::ErrorKind::StorageFull).into())
    });
    assert!(failed.is_err() && std::fs::read_dir(folder.path()).unwrap().count() == 1);
    assert_eq!(text(&Model::open(path).unwrap()), text(&load(EXAMPLE)));
}

#[test]
fn an_encoder_refuses_a_model_that_changed() {
    let mut model = load(EXAMPLE);
    let mut encoder = Encoder::new(&model, &WriteOptions::default());
    model.create(Class::Package).unwrap();
    assert!(encoder.next_chunk(&model, &mut Vec::new()).is_err());
}

#[cfg(feature = "serde")]
#[test]
fn serde_gives_the_standard_form() {
    let model = load(EXAMPLE);
    assert_eq!(
        serde_json::to_value(model.elements().collect::<Vec<_>>()).unwrap(),
        json(&model)
    );
}
