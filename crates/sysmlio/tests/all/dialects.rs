//! What real tools write: accepted, repaired or kept.

use serde_json::{Value as Json, json};
use sysmlio::{Model, Property, Value};

use crate::support::*;

const SOME_UUID: &str = "14c0aa22-5489-49b5-b438-ded26e83ba31";
const NIL: &str = "00000000-0000-0000-0000-000000000000";

/// Reads `input`, checks its warnings and what is written back, and that MessagePack keeps the
/// same.
#[track_caller]
fn assert_reads(input: impl ToString, expected: Json, codes: &[&str]) -> Model {
    let model = load(input.to_string());
    assert_eq!(json(&model), expected);
    assert_eq!(warnings(&model), codes);
    assert_eq!(text(&load(packed(&model))), text(&model));
    model
}

/// A part with these members.
fn part(mut members: Json) -> Json {
    members["@type"] = "PartUsage".into();
    members["@id"] = "p".into();
    json!([members])
}

/// Like [`assert_reads`], for an input that must be written back unchanged.
#[track_caller]
fn assert_keeps(input: Json, codes: &[&str]) -> Model {
    assert_reads(&input, input.clone(), codes)
}

/// The value of `property` on the model's first element.
fn shown_on_first(model: &Model, property: Property) -> String {
    shown(model.at(0).unwrap(), property)
}

#[test]
fn white_space_byte_order_marks_and_escapes() {
    let input = "\u{feff}[\r\n\t{ \"\\u0040type\" : \"Part\\u0055sage\" , \"@id\" : \"\\u0070\", \"declaredN\\u0061me\": \"\\u0027\" }\r\n]";
    assert_reads(input, part(json!({"declaredName": "'"})), &[]);
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let utf16: Vec<_> =
            "\u{feff}{\"@type\": \"PartUsage\", \"@id\": \"p\", \"declaredName\": \"ロ🚁\"}"
                .encode_utf16()
                .flat_map(bytes)
                .collect();
        assert_eq!(json(&load(utf16)), part(json!({"declaredName": "ロ🚁"})));
    }
}

#[test]
fn type_and_id_stand_anywhere_and_are_written_first() {
    assert!(
        text(&assert_keeps(part(json!({"isEnd": true})), &[]))
            .starts_with(r#"[{"@type":"PartUsage","@id":"p","isEnd""#)
    );
}

#[test]
fn containers() {
    let usage = json!({"@type": "PartUsage", "@id": "p"});
    let package = json!({"@type": "Package", "@id": "q"});
    assert_reads(&usage, json!([usage]), &[]);
    assert_reads(
        format!("{usage}\n{package}\n"),
        json!([usage, package]),
        &[],
    );
    assert_reads(
        format!("[{usage}][]\n[{package}]"),
        json!([usage, package]),
        &[],
    );
    assert_reads(
        json!([{"payload": {"@type": "PartUsage"}, "identity": {"@id": "p"}}]),
        json!([usage]),
        &[],
    );
    let version = json!({"@type": "DataVersion", "identity": {"@id": "another"}, "payload": usage});
    assert_reads(json!([version]), json!([usage]), &[]);
    assert_reads(json!({"change": [version]}), json!([usage]), &[]);
    assert_reads(
        json!({"@type": "Commit", "change": [version]}),
        json!([usage]),
        &[],
    );
    assert_reads(
        json!({"change": [version], "@id": "c", "@type": "Commit"}),
        json!([usage, {"@id": "c", "@type": "Commit"}]),
        &[],
    );
}

#[test]
fn a_change_without_payload_deletes() {
    let input =
        json!([{"@type": "PartUsage", "@id": "p"}, {"identity": {"@id": "p"}, "payload": null}]);
    assert_reads(input, json!([]), &[]);
    assert_reads(
        json!([{"@type": "DataVersion", "identity": {"@id": "p"}}]),
        json!([]),
        &["nothing-to-delete"],
    );
}

#[test]
fn outside_and_nil_references() {
    let model = assert_keeps(
        part(
            json!({"owningRelationship": {"@id": NIL}, "ownedRelationship": [{"@id": SOME_UUID}, {"@id": NIL}]}),
        ),
        &[],
    );
    assert_eq!(model.unresolved(), [SOME_UUID.into()]);
    assert_eq!(shown_on_first(&model, Property::OwningRelationship), "");
}

#[test]
fn ids_in_upper_case_and_ids_that_are_no_uuids() {
    let input = json!([
        {"@type": "Membership", "@id": SOME_UUID.to_uppercase(), "memberElement": {"@id": "/?uuid/?uuid"}},
        {"@type": "Package", "@id": "/?uuid/?uuid", "elementId": "other", "ownedRelationship": [{"@id": SOME_UUID}]},
    ]);
    let model = assert_keeps(input, &[]);
    assert_eq!(model.unresolved().len(), 0);
    assert_eq!(model.get(SOME_UUID), model.at(0));
    assert_eq!(model.get("other"), None);
}

#[test]
fn an_element_id_in_another_case_keeps_its_spelling() {
    assert_keeps(
        json!([{"@type": "Package", "@id": SOME_UUID, "elementId": SOME_UUID.to_uppercase()}]),
        &[],
    );
    assert_keeps(
        json!([{"@type": "Package", "@id": SOME_UUID.to_uppercase(), "elementId": SOME_UUID}]),
        &[],
    );
}

#[test]
fn missing_ids() {
    assert_reads(
        json!({"@type": "Package", "elementId": "e"}),
        json!([{"@type": "Package", "@id": "e", "elementId": "e"}]),
        &["id-from-element-id"],
    );
    assert_eq!(
        assert_keeps(
            json!([{"@type": "Package"}, {"@type": "Package"}]),
            &["missing-id"]
        )
        .len(),
        2
    );
}

#[test]
fn references_with_more_or_less_than_an_id() {
    let model = assert_keeps(
        part(
            json!({"owningRelationship": {"@id": "p", "@uri": "a.json"}, "ownedRelationship": [{"@ref": "A::b"}]}),
        ),
        &[],
    );
    let usage = model.at(0).unwrap();
    let value = usage.get(Property::OwningRelationship).unwrap();
    assert_eq!(value.references().next().unwrap().element(), Some(usage));
    assert_reads(
        part(json!({"owningRelationship": SOME_UUID})),
        part(json!({"owningRelationship": {"@id": SOME_UUID}})),
        &["bare-id"],
    );
    assert_keeps(
        part(json!({"owningRelationship": "a name"})),
        &["wrong-kind"],
    );
}

#[test]
fn json_ld() {
    let element =
        json!({"@type": "sysml:PartUsage", "@id": "p", "@context": {"@vocab": "urn:sysml:"}});
    let model = assert_reads(
        json!({"@context": {}, "@graph": [element]}),
        json!([element]),
        &[],
    );
    assert_eq!(model.counts(), [("PartUsage", 1)]);
}

#[test]
fn null_reads_as_the_default() {
    assert_eq!(
        shown_on_first(
            &assert_keeps(part(json!({"isUnique": null})), &[]),
            Property::IsUnique
        ),
        "true"
    );
}

#[test]
fn repairs() {
    let link = json!({"@id": "r"});
    let cases = [
        (
            json!({"ownedRelationship": [null, link]}),
            json!({"ownedRelationship": [link]}),
            "null-in-array",
        ),
        (
            json!({"ownedRelationship": link}),
            json!({"ownedRelationship": [link]}),
            "scalar-for-array",
        ),
        (
            json!({"owningRelationship": [link]}),
            json!({"owningRelationship": link}),
            "array-for-scalar",
        ),
        (
            json!({"aliasIds": "[]"}),
            json!({"aliasIds": []}),
            "quoted-value",
        ),
        (
            json!({"isEnd": "true", "isUnique": "false"}),
            json!({"isEnd": true, "isUnique": false}),
            "quoted-value",
        ),
        (
            json!({"direction": "INOUT"}),
            json!({"direction": "inout"}),
            "literal-case",
        ),
        (
            json!({"DeclaredName": "a"}),
            json!({"declaredName": "a"}),
            "key-case",
        ),
    ];
    for (given, repaired, code) in cases {
        assert_reads(part(given), part(repaired), &[code]);
    }
    assert_reads(
        json!({"@type": "ItemFlow", "@id": "f"}),
        json!([{"@type": "Flow", "@id": "f"}]),
        &["renamed-class"],
    );
    assert_reads(
        r#"{"@type": "PartUsage", "@id": "p", "isEnd": false, "isEnd": true}"#,
        part(json!({"isEnd": true})),
        &["duplicate-key"],
    );
}

#[test]
fn a_repair_is_counted_each_time() {
    let model = model(
        (0..9).map(|number| json!({"@type": "Membership", "@id": uuid(number), "visibility": "PUBLIC"})).collect(),
    );
    let [finding] = &model.warnings()[..] else {
        panic!()
    };
    assert_eq!(finding.count(), 9);
    assert_eq!(finding.elements().len(), 5);
    assert_eq!(finding.class(), Some("Membership"));
    assert_eq!(finding.property(), Some("visibility"));
}

#[test]
fn what_is_not_understood_is_kept() {
    assert_eq!(
        shown_on_first(
            &assert_keeps(part(json!({"direction": "none"})), &["unknown-literal"]),
            Property::Direction
        ),
        ""
    );
    assert_keeps(
        part(json!({"sysx:layout": {"x": [1, 2.5]}, "body": "on the wrong metaclass"})),
        &["unknown-key"],
    );
    let model = assert_keeps(
        json!([{"@type": "LifeClass", "@id": "l", "declaredName": "life", "owningRelationship": {"@id": "m"}}]),
        &["unknown-class"],
    );
    assert_eq!(shown_on_first(&model, Property::Name), "life");
    assert_eq!(model.unresolved(), ["m".into()]);
}

#[test]
fn numbers_that_do_not_fit_keep_their_text() {
    for number in [
        "1e400",
        "\"1e400\"",
        "123456789012345678901234567890",
        "0.12345678901234567890123",
    ] {
        let input =
            format!("[{{\"@type\":\"LiteralRational\",\"@id\":\"r\",\"value\":{number}}}]\n");
        let model = load(&input);
        assert_eq!(text(&model), input);
        assert_eq!(text(&load(packed(&model))), input);
        assert_eq!(warnings(&model), ["inexact-number"]);
        assert_eq!(
            model.at(0).unwrap().get(Property::Value),
            Ok(Value::Digits(number.trim_matches('"')))
        );
    }
}

#[test]
fn an_old_name_is_the_name_and_a_named_top_begins_qualified_names() {
    let input = json!([{"@type": "PartUsage", "@id": "p", "name": "rotor", "owner": {"@id": "q"}}, {"@type": "Package", "@id": "q", "name": "Drone"}]);
    assert_eq!(
        shown_on_first(&assert_keeps(input, &[]), Property::QualifiedName),
        "Drone::rotor"
    );
}

#[test]
fn copies_in_another_form_merge_into_the_fuller() {
    let lean = json!({"@type": "FeatureTyping", "@id": "t", "general": {"@id": "a"}});
    let full = json!({"@type": "FeatureTyping", "@id": "t", "type": {"@id": "a"}, "isImplied": false, "isLibraryElement": true});
    assert_reads(json!([lean, full]), json!([full]), &[]);
    assert_reads(json!([full, lean]), json!([full]), &[]);
    let other = json!({"@type": "FeatureTyping", "@id": "t", "general": {"@id": "a"}, "x": 1});
    assert_reads(
        json!([full, other]),
        json!([other]),
        &["duplicate-id", "unknown-key"],
    );
    let options = sysmlio::WriteOptions::default().properties(sysmlio::PropertySet::Stored);
    let stored = written(&load(EXAMPLE), options);
    assert_eq!(warnings(&merged(&[EXAMPLE, &stored])), [""; 0]);
}

#[test]
fn commits_in_json_ld_and_with_a_lone_change() {
    let element = json!({"@type": "Package", "@id": "p"});
    let commit = json!({"@context": "c", "@type": "sysml:Commit", "@id": "c"});
    let mut input = commit.clone();
    input["change"] = json!([{"@type": "sysml:DataVersion", "payload": element}]);
    assert_eq!(
        assert_reads(&input, json!([element, commit]), &[])
            .records()
            .len(),
        1
    );
    input["change"] = json!({"payload": element});
    assert_reads(input, json!([element, commit]), &["scalar-for-array"]);
}

#[test]
fn the_same_id_twice() {
    let [old, new] =
        ["old", "new"].map(|name| json!({"@type": "Package", "@id": "p", "declaredName": name}));
    assert_reads(
        json!([old, {"declaredName": "old", "@id": "p", "@type": "Package"}]),
        json!([old]),
        &[],
    );
    assert_eq!(
        assert_reads(json!([old, new]), json!([new]), &["duplicate-id"]).warnings()[0].elements(),
        ["p"]
    );
}

#[test]
fn elements_without_an_id_do_not_use_up_a_warnings_examples() {
    let element = |id: Option<&str>| json!({"@type": "Package", "@id": id, "x": 1});
    let model = model(
        [None; 6]
            .into_iter()
            .chain([Some("p")])
            .map(element)
            .collect(),
    );
    let unknown = model.warnings().pop().unwrap();
    assert_eq!(unknown.kind().code(), "unknown-key");
    assert_eq!(unknown.count(), 7);
    assert_eq!(unknown.elements(), ["p"]);
}

#[test]
fn an_unknown_key_that_repeats_the_id_is_text_like_any_other() {
    let element =
        |id: &str| json!({"@type": "Package", "@id": id, "declaredName": "p", "identifier": id});
    let [old, new] =
        [SOME_UUID, "other"].map(|id| assert_keeps(json!([element(id)]), &["unknown-key"]));
    assert_eq!(
        old.at(0).unwrap().entry("identifier"),
        Some(Value::Text(SOME_UUID.into()))
    );
    let diff = sysmlio::Diff::new(&old, &new, sysmlio::Matching::Name);
    assert_eq!(diff.changed()[0].properties()[0].name(), "identifier");
    let upper = element(&SOME_UUID.to_uppercase());
    assert_reads(
        json!([element(SOME_UUID), upper]),
        json!([upper]),
        &["duplicate-id", "unknown-key"],
    );
}
