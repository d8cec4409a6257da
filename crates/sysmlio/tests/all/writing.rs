use proptest::prelude::*;
use serde_json::{Value as Json, json};
use sysmlio::{Class, Diff, Encoder, Format, Matching, Model, PropertySet, WriteOptions};

use crate::generator::{self, models};
use crate::support::*;

/// Unlike `==`, this tells 1 from 1.0 and 0.0 from -0.0.
fn exact(elements: &Json) -> String {
    let mut sorted = elements.clone();
    sorted
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|element| element.as_object_mut().unwrap().sort_keys());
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
            assert_eq!(
                text(&load(written(
                    &model,
                    WriteOptions::new(format).pretty(pretty).gzip(pretty)
                ))),
                text(&model)
            );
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
    fn reals_come_back_bit_for_bit(reals in prop::collection::vec(any::<u64>().prop_map(f64::from_bits), 4)) {
        let finite = reals.iter().enumerate().filter(|(_, real)| real.is_finite());
        assert_round_trips(finite.map(|(number, real)| json!({"@type": "LiteralRational", "@id": uuid(number), "value": real})).collect());
    }

    #[test]
    fn leaner_property_sets_lose_nothing_and_settle(elements in models(), minimal: bool) {
        let options = WriteOptions::default().properties(if minimal { PropertySet::Minimal } else { PropertySet::Stored });
        let model = model(elements.into());
        let lean = load(written(&model, options.clone()));
        prop_assert_eq!(Diff::new(&model, &lean, Matching::Id).to_json(), r#"{"added":[],"removed":[],"changed":[]}"#);
        let through_message_pack = load(written(&model, WriteOptions::new(Format::MessagePack).properties(if minimal { PropertySet::Minimal } else { PropertySet::Stored })));
        prop_assert_eq!(text(&through_message_pack), text(&lean));
    }

    #[test]
    fn sorting_gives_equal_models_equal_bytes(elements in models(), binary: bool) {
        let reversed = elements.iter().rev().map(|own| own.as_object().unwrap().clone().into_iter().rev().collect::<serde_json::Map<_, _>>());
        let options = WriteOptions::new(if binary { Format::MessagePack } else { Format::Json }).sort(true);
        prop_assert!(written(&model(reversed.collect()), options.clone()) == written(&model(elements.clone().into()), options));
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
    let (a, b) = (json!([{"@id": "a"}]), json!([{"@id": "b"}]));
    let input = json!([
        {"@type": "Subclassification", "@id": "s", "source": a, "target": b},
        {"@type": "ConnectionUsage", "@id": "c", "source": a, "target": b, "name": "old"},
        {"@type": "OwningMembership", "@id": "m", "ownedRelatedElement": a, "memberElement": a[0], "target": a},
    ]);
    let expected = json!([
        {"@type": "Subclassification", "@id": "s", "elementId": "s", "subclassifier": a[0], "superclassifier": b[0]},
        {"@type": "ConnectionUsage", "@id": "c", "elementId": "c", "source": a, "target": b, "name": "old"},
        {"@type": "OwningMembership", "@id": "m", "elementId": "m", "ownedRelatedElement": a},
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
