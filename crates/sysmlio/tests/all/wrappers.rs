//! Objects that hold a model in an array, and elements that only look as if they did.

use serde_json::{Value as Json, json};
use sysmlio::{Decoder, Limits, Loader, ReadOptions};

use crate::support::*;

const KEYS: [&str; 3] = ["@graph", "change", "elements"];

fn package(id: &str) -> Json {
    json!({"@type": "Package", "@id": id})
}

/// Texts in which an object with these `members` has `array` under `key`: first or last among its
/// keys, and alone or in an array.
fn placements(members: &str, key: &str, array: &Json) -> [String; 4] {
    let first = format!(r#"{{"{key}": {array}, {members}}}"#);
    let last = format!(r#"{{{members}, "{key}": {array}}}"#);
    [format!("[{first}]"), format!("[{last}]"), first, last]
}

/// Requires the same result in any chunks and on either path.
fn assert_is_read_one_way(input: &str) {
    let options = ReadOptions::default();
    let expected = outcome(
        input.as_bytes(),
        usize::MAX,
        options.clone().without_templates(),
    );
    for chunk_size in [1, 7, usize::MAX] {
        assert_eq!(
            outcome(input.as_bytes(), chunk_size, options.clone()),
            expected
        );
    }
}

#[test]
fn an_element_keeps_an_array_that_holds_no_items() {
    for members in [
        r#""@type": "Mystery", "@id": "x""#,
        r#""@type": "Package", "@id": "x""#,
        r#""@type": "Mystery""#,
        r#""elementId": "x""#,
        r#""@id": "x", "declaredName": "n""#,
        r#""@id": "x""#,
    ] {
        for key in KEYS {
            for array in [json!([]), json!([1, "two"])] {
                for input in placements(members, key, &array) {
                    let model = load(&input);
                    // Servers leave out the type of a commit.
                    let is_commit = key == "change" && members == r#""@id": "x""#;
                    assert_eq!(model.records().len(), usize::from(is_commit), "{input}");
                    if !is_commit {
                        assert_eq!(json(&model)[0][key], array, "{input}");
                    }
                    assert_is_read_one_way(&input);
                }
            }
        }
    }
}

#[test]
fn references_under_the_key_elements_are_not_elements() {
    let members = r#""@type": "Package", "@id": "x""#;
    for input in placements(members, "elements", &json!([{"@id": "a"}, {"@id": "b"}])) {
        assert_eq!(load(&input).len(), 1);
        assert_eq!(warnings(&load(&input)), ["unknown-key"]);
    }
}

#[test]
fn an_element_that_holds_items_is_read_along_with_them() {
    let array = json!([null, {"payload": package("inner")}]);
    for members in [
        r#""@type": "Mystery", "@id": "x""#,
        r#""@type": "sysml:Package", "@id": "x""#,
        r#""@type": "ItemFlow", "@id": "x""#,
        r#""elementId": "x""#,
        r#""@id": "x", "declaredName": "n""#,
        r#""payload": {"@type": "Package", "@id": "x"}"#,
    ] {
        for key in KEYS {
            for input in placements(members, key, &array) {
                let model = load(&input);
                assert!(model.get("x").and(model.get("inner")).is_some(), "{input}");
                assert!(warnings(&model).contains(&"nested-elements"), "{input}");
                assert_is_read_one_way(&input);
            }
        }
    }
}

#[test]
fn the_fast_path_does_not_take_a_wrapper_for_an_element() {
    for key in KEYS {
        let holder = |number, item: Json| json!({"@type": "Package", "@id": uuid(number), key: [item], "body": "x".repeat(200)});
        let mut items: Vec<_> = (0..9)
            .map(|number| holder(number, json!({"a": 1})))
            .collect();
        items.insert(7, holder(9, json!({"payload": package("inner")})));
        assert!(model(json!(items)).get("inner").is_some(), "{key}");
    }
}

#[test]
fn the_elements_wrapper_may_have_other_keys() {
    let elements = json!([package("a"), package("b")]);
    let members = r#""count": 2, "@context": {"elementId": "sysml:elementId"}, "tags": ["x"]"#;
    for array in [&elements, &json!([])] {
        for input in placements(members, "elements", array) {
            let model = load(&input);
            assert_eq!((&json(&model), model.warnings()), (array, vec![]));
            assert_is_read_one_way(&input);
        }
    }
    let project = model(json!({"@type": "Project", "@id": "p", "elements": elements}));
    assert_eq!((project.len(), project.records().len()), (2, 1));
}

#[test]
fn the_elements_wrapper_is_streamed_on_the_fast_path() {
    let elements: Json = (0..5000).map(|number| package(&uuid(number))).collect();
    let input = json!({"tool": "script", "elements": elements, "count": 5000}).to_string();
    let options = ReadOptions::default().limits(Limits::default().max_element_bytes(4000));
    let mut loader = Loader::with_options(options.clone());
    loader.read_slice(input.as_bytes()).unwrap();
    assert_eq!(loader.elements(), 5000);
    assert!(loader.items_on_general_path() < 50);

    let mut streamed = 0;
    let half = &input.as_bytes()[..input.len() / 2];
    Decoder::with_options(options)
        .push(half, |_| streamed += 1)
        .unwrap();
    assert!(streamed > 2400);
}

#[test]
fn elements_under_a_wrappers_other_keys_are_warned_of() {
    for elements in [json!([package("a")]), json!([])] {
        let model =
            model(json!({"elements": elements, "more": {"links": [package("b"), package("c")]}}));
        let [warning] = &model.warnings()[..] else {
            panic!()
        };
        assert_eq!(warning.kind().code(), "skipped-element");
        assert_eq!(warning.property(), Some("more"));
        assert_eq!(warning.elements(), ["b", "c"]);
    }
}

#[test]
fn elements_that_stay_inside_a_record_are_warned_of() {
    for record in [
        json!({"@type": "Commit", "change": [package("a")]}),
        json!({"@type": "Commit", "@id": "c", "change": package("a")}),
        json!({"@type": "Project", "@id": "p", "elements": [[package("a")]]}),
    ] {
        assert_eq!(warnings(&model(record)), ["skipped-element"]);
    }
}

#[test]
fn an_envelope_with_two_payloads_is_warned_of() {
    let envelope = |number| {
        let later = package(&uuid(number));
        format!(r#"{{"payload": {}, "payload": {later}}}"#, package("lost"))
    };
    let input: String = (0..50).map(envelope).collect();
    assert_eq!(warnings(&load(&input)), ["duplicate-key"]);
    assert_eq!(total_count(&load(&input).warnings()), 50);
    assert_is_read_one_way(&input);
}
