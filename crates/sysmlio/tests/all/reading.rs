//! Reading JSON: agreement with serde_json, independence of layout and chunks, streams and views.

use proptest::prelude::*;
use serde_json::{Map, Value as Json, json};
use sysmlio::prelude::*;
use sysmlio::{Class, Decoder, Loader, Model, Property, ReadOptions, Stream, Value, views};

use crate::generator::{damaged, models};
use crate::support::*;

/// The items of an array one at a time, since a tree of the largest file would take gigabytes.
fn items(array: &[u8]) -> impl Iterator<Item = Map<String, Json>> {
    let mut rest = array.trim_ascii();
    std::iter::from_fn(move || {
        let mut values = serde_json::Deserializer::from_slice(rest.get(1..)?).into_iter();
        let item = values.next()?.unwrap();
        rest = rest[1 + values.byte_offset()..].trim_ascii();
        Some(item)
    })
}

fn assert_agrees_with_serde_json(bytes: &[u8], count: usize) {
    let model = load(bytes);
    let output = text(&model);
    assert!(
        output == text(&load(packed(&model))),
        "MessagePack lost something"
    );
    assert_eq!(model.len(), count);
    assert_eq!(items(bytes).count(), count);
    assert_eq!(warnings(&model), [""; 0]);
    for ((expected, written), element) in items(bytes)
        .zip(items(output.as_bytes()))
        .zip(model.elements())
    {
        assert_eq!(written, expected);
        // `@type` and `@id` are not among the entries.
        assert_eq!(element.entries().count() + 2, expected.len());
    }
}

#[test]
fn every_value_of_the_library_is_what_serde_json_reads() {
    assert_agrees_with_serde_json(&read(data!().join("models/stdlib.json.gz")), 109_673);
}

#[test]
fn every_value_of_the_sparse_library_and_of_every_class_is_what_serde_json_reads() {
    let data = data!();
    assert_agrees_with_serde_json(&read(data.join("models/stdlib-sparse.json.gz")), 109_673);
    assert_agrees_with_serde_json(&read(data.join("models/every-class.json")), 1002);
}

#[test]
fn every_value_of_the_library_with_derived_keys_is_what_serde_json_reads() {
    assert_agrees_with_serde_json(
        &read(data!().join("models/stdlib-derived.json.gz")),
        109_673,
    );
}

#[test]
fn the_library_reads_the_same_in_any_layout() {
    let path = data!().join("models/stdlib.json.gz");
    let zipped = Model::open(&path).unwrap();
    assert_eq!(zipped.len(), 109_673);
    assert_eq!(zipped.counts().len(), 127);
    assert_eq!(zipped.unresolved().len(), 0);

    let mut pretty = Vec::new();
    let mut reversed_keys = Vec::new();
    let mut sorted_keys = Vec::new();
    for mut item in items(&read(path)) {
        serde_json::to_writer_pretty(&mut pretty, &item).unwrap();
        let reversed: Map<_, _> = item.clone().into_iter().rev().collect();
        serde_json::to_writer(&mut reversed_keys, &reversed).unwrap();
        item.sort_keys();
        serde_json::to_writer(&mut sorted_keys, &item).unwrap();
    }
    let canonical = |model: &Model| written(model, sysmlio::WriteOptions::default().sort(true));
    let expected = canonical(&zipped);
    for layout in [pretty, reversed_keys, sorted_keys] {
        assert!(canonical(&load(layout)) == expected);
    }
}

#[test]
fn json_test_suite_cases_are_judged_rightly_as_an_unknown_value() {
    let mut judged = 0;
    for entry in std::fs::read_dir(data!().join("json-test-suite"))
        .unwrap()
        .map(Result::unwrap)
    {
        let name = entry.file_name().into_string().unwrap();
        // The first element teaches the fast path, which then meets the case.
        let start = format!(
            r#"[{{"@id":"{}","x":0}},{{"@id":"{}","x":0}},{{"@id":"{}","x":"a"}},{{"@id":"{}","x":"#,
            uuid(1),
            uuid(2),
            uuid(3),
            uuid(4)
        );
        let input = [start.as_bytes(), &read(entry.path()), b"}]"].concat();
        let result = Model::from_slice(&input);
        assert_eq!(
            outcome(&input, 1, ReadOptions::default()),
            outcome(&input, usize::MAX, ReadOptions::default()),
            "{name}"
        );
        // The suite marks valid JSON with `y_`, invalid with `n_`, and leaves the rest to the
        // parser.
        match &name[..2] {
            "y_" => assert_eq!(
                json(&result.unwrap())[3]["x"],
                serde_json::from_slice::<Json>(&read(entry.path())).unwrap(),
                "{name}"
            ),
            "n_" => assert!(result.is_err(), "{name}"),
            _ => continue,
        }
        judged += 1;
    }
    assert!(judged > 270);
}

/// The elements in one of six forms: compact JSON, indented JSON, a commit, JSON Lines, UTF-16, or
/// MessagePack.
fn encoded(elements: &[Json], form: u8) -> Vec<u8> {
    let compact = serde_json::to_vec(elements).unwrap();
    match form {
        0 => compact,
        1 => serde_json::to_vec_pretty(elements).unwrap(),
        2 => {
            let change =
                |element: &Json| json!({"payload": element, "identity": {"@id": element["@id"]}});
            let changes: Json = elements.iter().map(change).collect();
            json!({"@type": "Commit", "change": changes})
                .to_string()
                .into_bytes()
        }
        3 => elements
            .iter()
            .flat_map(|element| format!("{element}\r\n").into_bytes())
            .collect(),
        4 => format!("\u{feff}{}", json!(elements))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
        _ => packed(&load(compact)),
    }
}

/// Whether serde_json refuses `input` for another reason than a number out of range or a lone
/// surrogate, both of which sysmlio keeps. serde_json tells those apart only in its messages.
fn serde_json_refuses(input: &[u8]) -> bool {
    let excuses = ["range", "surrogate", "hex escape"];
    for value in serde_json::Deserializer::from_slice(input).into_iter::<Json>() {
        if let Err(error) = value
            && !excuses.iter().any(|word| error.to_string().contains(word))
        {
            return true;
        }
    }
    false
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn chunks_and_vectors_change_neither_result_nor_error(
        elements in models(),
        form in 0..6u8,
        seed: u64,
        chunk_size in 2..300usize,
    ) {
        let input = damaged(encoded(&elements, form), seed);
        let expected = outcome(&input, usize::MAX, ReadOptions::default().scalar(true));
        for size in [usize::MAX, chunk_size, 1] {
            let found = outcome(&input, size, ReadOptions::default().scalar(false));
            prop_assert_eq!(&found, &expected);
        }
    }

    #[test]
    fn json_that_serde_json_refuses_is_refused(elements in models(), seed: u64) {
        let input = damaged(encoded(&elements, 0), seed);
        prop_assert!(!serde_json_refuses(&input) || Model::from_slice(&input).is_err());
    }

    #[test]
    fn a_stream_gives_the_elements_of_the_model(
        elements in models(),
        form in 0..5u8,
        chunk_size in 1..300usize,
    ) {
        prop_assume!(!elements.is_empty());
        let input = gzip(&encoded(&elements, form));
        let mut decoder = Decoder::new();
        let mut streamed = Vec::new();
        for chunk in input.chunks(chunk_size) {
            decoder.push(chunk, |element| streamed.push(element.to_json())).unwrap();
        }
        decoder.finish(|element| streamed.push(element.to_json())).unwrap();

        let model = load(&input);
        let loaded: Vec<_> = model.elements().map(|element| element.to_json()).collect();
        prop_assert_eq!(streamed, loaded);
        prop_assert_eq!(total_count(&decoder.warnings()), total_count(&model.warnings()));
    }
}

#[test]
fn views_answer_under_every_name_and_with_defaults() {
    let model = model(json!([
        {"@type": "FeatureTyping", "@id": "t", "target": [{"@id": "d"}], "type": null, "specific": {"@id": "p"}},
        {"@type": "PartUsage", "@id": "p", "declaredName": "rotor", "isComposite": null},
        {"@type": "PartDefinition", "@id": "d"},
        {"@type": "MembershipExpose", "@id": "e"},
        {"@type": "LiteralRational", "@id": "r", "value": 2},
        {"@type": "RequirementUsage", "@id": "q", "declaredShortName": "R1"},
    ]));
    let typing: views::FeatureTyping = model.get("t").unwrap().cast().unwrap();
    assert_eq!(typing.r#type().unwrap().element(), model.get("d"));
    assert_eq!(typing.general().unwrap().element(), model.get("d"));
    assert_eq!(
        typing
            .typed_feature()
            .unwrap()
            .get()
            .unwrap()
            .declared_name(),
        Some("rotor")
    );
    let part = model.all::<views::PartUsage>().next().unwrap();
    assert!(part.is_unique() && !part.is_composite() && !part.is_variation());
    assert_eq!(part.element().entry("isComposite"), Some(Value::Null));
    assert_eq!(part.element().entry("isUnique"), None);
    assert_eq!(model.all::<views::Feature>().count(), 3);
    assert!(model.get("d").unwrap().cast::<views::Usage>().is_none());
    assert_eq!(
        shown(model.get("e").unwrap(), Property::Visibility),
        "protected"
    );
    let literal = model.all::<views::LiteralRational>().next().unwrap();
    assert_eq!(literal.value(), Some(2.0));
    let requirement = model.all::<views::RequirementUsage>().next().unwrap();
    assert_eq!(requirement.req_id(), Some("R1"));
    assert_eq!(Class::ALL.len(), 175);
    let abstract_classes = Class::ALL.iter().filter(|class| class.is_abstract());
    assert_eq!(abstract_classes.count(), 8);
}

#[test]
fn inputs_link_in_any_order() {
    fn is_shareable(_: &(impl Send + Sync)) {}
    let membership = br#"[{"@type":"Membership","@id":"m","memberElement":{"@id":"p"}}]"#;
    let package = br#"[{"@type":"Package","@id":"p"}]"#;
    assert_eq!(load(membership).unresolved(), ["p".into()]);
    for model in [
        merged(&[membership, package]),
        merged(&[package, membership]),
    ] {
        assert_eq!((model.len(), model.unresolved().len()), (2, 0));
        is_shareable(&model);
    }
}

#[test]
fn skipping_derived_values_keeps_irreplaceable_ones_and_still_checks_the_syntax() {
    let skipping = |input: &str| {
        let mut loader = Loader::with_options(ReadOptions::default().skip_derived(true));
        loader
            .read_slice(input.as_bytes())
            .and_then(|()| loader.finish())
    };
    let element = |number| json!({"@type": "PartUsage", "@id": uuid(number), "name": "old", "qualifiedName": "a::b", "feature": [{"@id": uuid(9)}]});
    let input = json!([element(1), element(2), element(3)]).to_string();
    assert_eq!(
        json(&skipping(&input).unwrap())[2],
        json!({"@type": "PartUsage", "@id": uuid(3), "name": "old"})
    );
    let at = input.rfind("a::b").unwrap();
    assert!(skipping(&format!("{}\\x{}", &input[..at], &input[at..])).is_err());
}

#[test]
fn a_streamed_element_does_not_pretend_to_know_its_surroundings() {
    let mut stream = Stream::new(EXAMPLE);
    let mut parts = 0;
    while let Some(element) = stream.next_element().unwrap() {
        if let Some(part) = element.cast::<views::PartUsage>() {
            assert!(
                part.name().unwrap().is_some()
                    && part.qualified_name().is_err()
                    && part.owned_element().is_err()
            );
            parts += 1;
        }
    }
    assert_eq!(parts, load(EXAMPLE).all::<views::PartUsage>().count());
}
