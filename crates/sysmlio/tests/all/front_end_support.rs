//! What the library offers so that front ends need not write it themselves.

use std::error::Error as _;

use serde_json::json;
use sysmlio::{Decoder, ErrorKind, JsonText, Model, Value, suggest};

use crate::support::*;

#[test]
fn a_name_gives_a_property_or_else_an_unknown_key() {
    // `body` is a property, but not one of a part.
    let model = model(
        json!({"@type": "PartUsage", "@id": "a", "declaredName": "rotor", "body": "b", "größe": 2}),
    );
    let part = model.get("a").unwrap();
    let get = |name| part.get_by_name(name).unwrap();
    assert_eq!(get("name"), Ok(Value::Text("rotor".into())));
    assert!(get("inheritedFeature").is_ok());
    assert_eq!(get("body"), Ok(Value::Text("b".into())));
    assert_eq!(get("größe"), Ok(Value::Integer(2)));

    let error = part.get_by_name("declaredNam").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::UnknownName);
    assert!(
        error.message().contains("did you mean `declaredName`?"),
        "{error}"
    );
}

#[test]
fn the_nearest_spelling_is_suggested_in_any_case_and_script() {
    assert_eq!(
        suggest("BATERY", ["batch", "Battery", "butter"]),
        Some("Battery")
    );
    assert_eq!(
        suggest("ДВИГАТЛЬ", ["крыло", "двигатель"]),
        Some("двигатель")
    );
    assert_eq!(suggest("rotor", []), None);
}

#[test]
fn text_stays_text_in_json_results() {
    let hostile = "\"},\\\n\u{0}é😀";
    let result = JsonText::object([
        (hostile, hostile.into()),
        (
            "empty",
            JsonText::array([JsonText::array([]), JsonText::object([])]),
        ),
        (
            "values",
            JsonText::array([
                true.into(),
                u64::MAX.into(),
                (&Value::Real(f64::NAN)).into(),
            ]),
        ),
    ]);
    let parsed: serde_json::Value = serde_json::from_str(result.as_str()).unwrap();
    assert_eq!(
        parsed,
        json!({hostile: hostile, "empty": [[], {}], "values": [true, u64::MAX, null]})
    );
}

#[test]
fn a_value_that_is_not_valid_json_becomes_a_string() {
    for valid in ["1e999", "true", r#"{"a":[1]}"#] {
        assert_eq!(Value::Json(valid).to_json(), valid);
    }
    for invalid in ["", r#"1,"b":2"#, "[1", "01"] {
        for value in [Value::Json(invalid), Value::Digits(invalid)] {
            assert_eq!(JsonText::from(&value), JsonText::from(invalid));
        }
    }
}

#[test]
fn an_error_as_json_has_only_the_keys_that_are_known() {
    let error = Model::from_slice(b"[\n{]").unwrap_err();
    let parsed: serde_json::Value = serde_json::from_str(JsonText::from(&error).as_str()).unwrap();
    let message = error.to_string();
    assert_eq!(
        parsed,
        json!({"kind": "syntax", "message": message, "offset": 3, "line": 2, "column": 2, "excerpt": "{]"})
    );
}

#[test]
fn the_source_of_an_error_is_the_systems_error() {
    let folder = tempfile::tempdir().unwrap();
    let missing = Model::open(folder.path().join("missing.json")).unwrap_err();
    let source = missing
        .source()
        .unwrap()
        .downcast_ref::<std::io::Error>()
        .unwrap();
    assert_eq!(source.kind(), std::io::ErrorKind::NotFound);
    assert!(Model::from_slice(b"[").unwrap_err().source().is_none());
}

#[test]
fn a_label_begins_with_its_keyword() {
    let model = model(json!([
        {"@type": "PartDefinition", "@id": "a", "isAbstract": true, "declaredName": "def"},
        {"@type": "UseCaseUsage", "@id": "b", "direction": "in", "declaredName": "case"},
        {"@type": "Gadget", "@id": "c", "declaredName": "g"},
    ]));
    let parts: Vec<_> = model
        .elements()
        .map(|element| [element.keyword(), element.label()])
        .collect();
    assert_eq!(
        parts,
        [
            ["abstract part def", "abstract part def 'def'"],
            ["in use case", "in use case 'case'"],
            ["Gadget", "Gadget g"]
        ]
    );
}

#[test]
fn nothing_worked_out_for_one_batch_of_a_stream_is_applied_to_the_next() {
    let mut handles = Vec::new();
    let mut labels = Vec::new();
    let mut decoder = Decoder::new();
    let chunks = [
        r#"[{"@type": "Package", "@id": "a", "declaredName": "a"}"#,
        r#",{"@type": "Package", "@id": "b", "declaredName": "b"},{"@type": "Package", "@id": "c"}]"#,
    ];
    for chunk in chunks {
        let visit = |element: sysmlio::Element| {
            handles.push(element.handle());
            assert_eq!(element.parent(), None);
            labels.push(handles[0].get(element.model()).map(|first| first.label()));
        };
        decoder.push(chunk.as_bytes(), visit).unwrap();
    }
    assert_eq!(labels, [Some("package a".to_owned()), None, None]);
}

#[test]
fn one_push_of_some_gives_one_small_batch_however_well_the_input_is_compressed() {
    const ELEMENT_COUNT: usize = 100_000;
    let element = r#"{"@type": "Package", "@id": "p"}"#;
    let compressed = gzip(format!("[{}]", vec![element; ELEMENT_COUNT].join(",")).as_bytes());

    let mut decoder = Decoder::new();
    let mut rest = &compressed[..];
    let mut batch_sizes = Vec::new();
    while !rest.is_empty() {
        let mut revisions = Vec::new();
        let note_revision = |element: sysmlio::Element| revisions.push(element.model().revision());
        rest = &rest[decoder.push_some(rest, note_revision).unwrap()..];
        assert!(revisions.iter().all(|revision| *revision == revisions[0]));
        batch_sizes.push(revisions.len());
    }
    let mut last_batch_size = 0;
    decoder.finish(|_| last_batch_size += 1).unwrap();
    batch_sizes.push(last_batch_size);

    assert_eq!(batch_sizes.iter().sum::<usize>(), ELEMENT_COUNT);
    assert!(batch_sizes.iter().all(|&size| size < ELEMENT_COUNT / 4));
}
