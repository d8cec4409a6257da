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
    let models = [load(bytes), load(packed(&load(bytes)))];
    let outputs = models.each_ref().map(text);
    assert!(outputs[0] == outputs[1], "MessagePack lost something");
    assert_eq!(
        (models[0].len(), items(bytes).count(), warnings(&models[0])),
        (count, count, vec![])
    );
    for ((expected, output), element) in items(bytes)
        .zip(items(outputs[0].as_bytes()))
        .zip(models[0].elements())
    {
        assert_eq!(output, expected);
        assert_eq!(element.entries().count() + 2, expected.len());
    }
}

#[test]
fn every_value_of_the_library_is_what_serde_json_reads() {
    assert_agrees_with_serde_json(&read(data!().join("models/stdlib.json.gz")), 109_673);
}

#[test]
fn so_is_every_value_of_the_sparse_library_and_of_every_class() {
    let data = data!();
    assert_agrees_with_serde_json(&read(data.join("models/stdlib-sparse.json.gz")), 109_673);
    assert_agrees_with_serde_json(&read(data.join("models/every-class.json")), 1002);
}

#[test]
fn so_is_every_value_of_the_library_with_derived_keys() {
    assert_agrees_with_serde_json(
        &read(data!().join("models/stdlib-derived.json.gz")),
        109_673,
    );
}

#[test]
fn the_library_reads_the_same_in_any_layout() {
    let path = data!().join("models/stdlib.json.gz");
    let (zipped, bytes) = (Model::open(&path).unwrap(), read(path));
    assert_eq!(
        (
            zipped.len(),
            zipped.counts().len(),
            zipped.unresolved().len()
        ),
        (109_673, 127, 0)
    );
    let mut layouts = [Vec::new(), Vec::new(), Vec::new()];
    for mut item in items(&bytes) {
        serde_json::to_writer_pretty(&mut layouts[0], &item).unwrap();
        serde_json::to_writer(
            &mut layouts[1],
            &item.clone().into_iter().rev().collect::<Map<_, _>>(),
        )
        .unwrap();
        item.sort_keys();
        serde_json::to_writer(&mut layouts[2], &item).unwrap();
    }
    let canonical = |model: &Model| written(model, sysmlio::WriteOptions::default().sort(true));
    let expected = canonical(&zipped);
    assert!(
        layouts
            .iter()
            .all(|layout| canonical(&load(layout)) == expected)
    );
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

fn encodings(elements: &[Json], form: u8) -> Vec<u8> {
    let compact = serde_json::to_vec(elements).unwrap();
    match form {
        0 => compact,
        1 => serde_json::to_vec_pretty(elements).unwrap(),
        2 => json!({"@type": "Commit", "change": elements.iter().map(|own| json!({"payload": own, "identity": {"@id": own["@id"]}})).collect::<Json>()}).to_string().into_bytes(),
        3 => elements.iter().flat_map(|own| format!("{own}\r\n").into_bytes()).collect(),
        4 => format!("\u{feff}{}", json!(elements)).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ => packed(&load(compact)),
    }
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn chunks_and_vectors_change_neither_result_nor_error(elements in models(), form in 0..6u8, seed: u64, chunk in 2..300usize) {
        let input = damaged(encodings(&elements, form), seed);
        let expected = outcome(&input, usize::MAX, ReadOptions::default().scalar(true));
        for size in [usize::MAX, chunk, 1] {
            prop_assert_eq!(&outcome(&input, size, ReadOptions::default().scalar(false)), &expected);
        }
    }

    #[test]
    fn json_that_serde_json_refuses_is_refused(elements in models(), seed: u64) {
        let input = damaged(encodings(&elements, 0), seed);
        let mut values = serde_json::Deserializer::from_slice(&input).into_iter::<serde_json::Value>();
        let is_broken = values.any(|value| value.is_err_and(|error| !["range", "surrogate", "hex escape"].iter().any(|word| error.to_string().contains(word))));
        prop_assert!(!is_broken || Model::from_slice(&input).is_err());
    }

    #[test]
    fn a_stream_gives_the_elements_of_the_model(elements in models(), form in 0..5u8, chunk in 1..300usize) {
        prop_assume!(!elements.is_empty());
        let input = gzip(&encodings(&elements, form));
        let (mut decoder, mut seen) = (Decoder::new(), Vec::new());
        input.chunks(chunk).for_each(|chunk| decoder.push(chunk, |element| seen.push(element.to_json())).unwrap());
        decoder.finish(|element| seen.push(element.to_json())).unwrap();
        let whole = load(&input);
        prop_assert_eq!(seen, whole.elements().map(|element| element.to_json()).collect::<Vec<_>>());
        prop_assert_eq!(decoder.warnings().iter().map(|own| own.count()).sum::<u64>(), whole.warnings().iter().map(|own| own.count()).sum::<u64>());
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
    assert_eq!(
        (
            part.element().entry("isComposite"),
            part.element().entry("isUnique")
        ),
        (Some(Value::Null), None)
    );
    assert_eq!(model.all::<views::Feature>().count(), 3);
    assert!(model.get("d").unwrap().cast::<views::Usage>().is_none());
    assert_eq!(
        shown(model.get("e").unwrap(), Property::Visibility),
        "protected"
    );
    assert_eq!(
        model
            .all::<views::LiteralRational>()
            .next()
            .unwrap()
            .value(),
        Some(2.0)
    );
    assert_eq!(
        model
            .all::<views::RequirementUsage>()
            .next()
            .unwrap()
            .req_id(),
        Some("R1")
    );
    assert_eq!(
        (
            Class::ALL.len(),
            Class::ALL
                .iter()
                .filter(|class| class.is_abstract())
                .count()
        ),
        (175, 8)
    );
}

#[test]
fn inputs_link_in_any_order() {
    fn is_shareable(_: &(impl Send + Sync)) {}
    let (a, b) = (
        br#"[{"@type":"Membership","@id":"m","memberElement":{"@id":"p"}}]"#,
        br#"[{"@type":"Package","@id":"p"}]"#,
    );
    assert_eq!(load(a).unresolved(), ["p".into()]);
    for model in [merged(&[a, b]), merged(&[b, a])] {
        assert_eq!((model.len(), model.unresolved().len()), (2, 0));
        is_shareable(&model);
    }
}

#[test]
fn skipping_derived_values_keeps_anchors_and_still_checks_them() {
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
