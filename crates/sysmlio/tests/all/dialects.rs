//! What real tools write: accepted, repaired or kept.

use serde_json::{Value as Json, json};
use sysmlio::{Model, Property, Value};

use crate::support::*;

const A: &str = "14c0aa22-5489-49b5-b438-ded26e83ba31";
const NIL: &str = "00000000-0000-0000-0000-000000000000";

/// Reads `input`, checks its warnings and what is written back, and that MessagePack keeps the same.
#[track_caller]
fn reads(input: impl ToString, expected: Json, codes: &[&str]) -> Model {
    let model = load(input.to_string());
    assert_eq!((json(&model), warnings(&model)), (expected, codes.to_vec()));
    assert_eq!(text(&load(packed(&model))), text(&model));
    model
}

/// A part with these members.
fn part(mut members: Json) -> Json {
    (members["@type"], members["@id"]) = ("PartUsage".into(), "p".into());
    json!([members])
}

#[track_caller]
fn keeps(input: Json, codes: &[&str]) -> Model {
    reads(&input, input.clone(), codes)
}

fn first(model: &Model, property: Property) -> String {
    shown(model.at(0).unwrap(), property)
}

#[test]
fn white_space_byte_order_marks_and_escapes() {
    let input = "\u{feff}[\r\n\t{ \"\\u0040type\" : \"Part\\u0055sage\" , \"@id\" : \"\\u0070\", \"declaredN\\u0061me\": \"\\u0027\" }\r\n]";
    reads(input, part(json!({"declaredName": "'"})), &[]);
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
        text(&keeps(part(json!({"isEnd": true})), &[]))
            .starts_with(r#"[{"@type":"PartUsage","@id":"p","isEnd""#)
    );
}

#[test]
fn containers() {
    let (one, other) = (
        json!({"@type": "PartUsage", "@id": "p"}),
        json!({"@type": "Package", "@id": "q"}),
    );
    reads(&one, json!([one]), &[]);
    reads(format!("{one}\n{other}\n"), json!([one, other]), &[]);
    reads(format!("[{one}][]\n[{other}]"), json!([one, other]), &[]);
    reads(
        json!([{"payload": {"@type": "PartUsage"}, "identity": {"@id": "p"}}]),
        json!([one]),
        &[],
    );
    let version = json!({"@type": "DataVersion", "identity": {"@id": "another"}, "payload": one});
    reads(json!([version]), json!([one]), &[]);
    reads(json!({"change": [version]}), json!([one]), &[]);
    reads(
        json!({"@type": "Commit", "change": [version]}),
        json!([one]),
        &[],
    );
    reads(
        json!({"change": [version], "@id": "c", "@type": "Commit"}),
        json!([one, {"@id": "c", "@type": "Commit"}]),
        &[],
    );
}

#[test]
fn a_change_without_payload_deletes() {
    let input =
        json!([{"@type": "PartUsage", "@id": "p"}, {"identity": {"@id": "p"}, "payload": null}]);
    reads(input, json!([]), &[]);
    reads(
        json!([{"@type": "DataVersion", "identity": {"@id": "p"}}]),
        json!([]),
        &["nothing-to-delete"],
    );
}

#[test]
fn outside_and_nil_references() {
    let model = keeps(
        part(
            json!({"owningRelationship": {"@id": NIL}, "ownedRelationship": [{"@id": A}, {"@id": NIL}]}),
        ),
        &[],
    );
    assert_eq!(
        (
            model.unresolved(),
            first(&model, Property::OwningRelationship)
        ),
        (vec![A.into()], String::new())
    );
}

#[test]
fn ids_in_upper_case_and_ids_that_are_no_uuids() {
    let input = json!([
        {"@type": "Membership", "@id": A.to_uppercase(), "memberElement": {"@id": "/?uuid/?uuid"}},
        {"@type": "Package", "@id": "/?uuid/?uuid", "elementId": "other", "ownedRelationship": [{"@id": A}]},
    ]);
    let model = keeps(input, &[]);
    assert_eq!(
        (model.unresolved().len(), model.get(A), model.get("other")),
        (0, model.at(0), None)
    );
}

#[test]
fn an_element_id_in_another_case_keeps_its_spelling() {
    keeps(
        json!([{"@type": "Package", "@id": A, "elementId": A.to_uppercase()}]),
        &[],
    );
    keeps(
        json!([{"@type": "Package", "@id": A.to_uppercase(), "elementId": A}]),
        &[],
    );
}

#[test]
fn missing_ids() {
    reads(
        json!({"@type": "Package", "elementId": "e"}),
        json!([{"@type": "Package", "@id": "e", "elementId": "e"}]),
        &["id-from-element-id"],
    );
    assert_eq!(
        keeps(
            json!([{"@type": "Package"}, {"@type": "Package"}]),
            &["missing-id"]
        )
        .len(),
        2
    );
}

#[test]
fn references_with_more_or_less_than_an_id() {
    let model = keeps(
        part(
            json!({"owningRelationship": {"@id": "p", "@uri": "a.json"}, "ownedRelationship": [{"@ref": "A::b"}]}),
        ),
        &[],
    );
    assert_eq!(
        model
            .at(0)
            .unwrap()
            .get(Property::OwningRelationship)
            .unwrap()
            .references()
            .next()
            .unwrap()
            .element(),
        model.at(0)
    );
    reads(
        part(json!({"owningRelationship": A})),
        part(json!({"owningRelationship": {"@id": A}})),
        &["bare-id"],
    );
    keeps(
        part(json!({"owningRelationship": "a name"})),
        &["wrong-kind"],
    );
}

#[test]
fn json_ld() {
    let element =
        json!({"@type": "sysml:PartUsage", "@id": "p", "@context": {"@vocab": "urn:sysml:"}});
    let model = reads(
        json!({"@context": {}, "@graph": [element]}),
        json!([element]),
        &[],
    );
    assert_eq!(model.counts(), [("PartUsage", 1)]);
}

#[test]
fn null_reads_as_the_default() {
    assert_eq!(
        first(
            &keeps(part(json!({"isUnique": null})), &[]),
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
        reads(part(given), part(repaired), &[code]);
    }
    reads(
        json!({"@type": "ItemFlow", "@id": "f"}),
        json!([{"@type": "Flow", "@id": "f"}]),
        &["renamed-class"],
    );
    reads(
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
    assert_eq!(
        (
            finding.count(),
            finding.elements().len(),
            finding.class(),
            finding.property()
        ),
        (9, 5, Some("Membership"), Some("visibility"))
    );
}

#[test]
fn what_is_not_understood_is_kept() {
    assert_eq!(
        first(
            &keeps(part(json!({"direction": "none"})), &["unknown-literal"]),
            Property::Direction
        ),
        ""
    );
    keeps(
        part(json!({"sysx:layout": {"x": [1, 2.5]}, "body": "on the wrong metaclass"})),
        &["unknown-key"],
    );
    let model = keeps(
        json!([{"@type": "LifeClass", "@id": "l", "declaredName": "life", "owningRelationship": {"@id": "m"}}]),
        &["unknown-class"],
    );
    assert_eq!(
        (first(&model, Property::Name), model.unresolved()),
        ("life".into(), vec!["m".into()])
    );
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
        assert_eq!(
            (text(&model), text(&load(packed(&model))), warnings(&model)),
            (input.clone(), input, vec!["inexact-number"])
        );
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
        first(&keeps(input, &[]), Property::QualifiedName),
        "Drone::rotor"
    );
}

#[test]
fn copies_in_another_form_merge_into_the_fuller() {
    let lean = json!({"@type": "FeatureTyping", "@id": "t", "general": {"@id": "a"}});
    let full = json!({"@type": "FeatureTyping", "@id": "t", "type": {"@id": "a"}, "isImplied": false, "isLibraryElement": true});
    reads(json!([lean, full]), json!([full]), &[]);
    reads(json!([full, lean]), json!([full]), &[]);
    let other = json!({"@type": "FeatureTyping", "@id": "t", "general": {"@id": "a"}, "x": 1});
    reads(
        json!([full, other]),
        json!([other]),
        &["duplicate-id", "unknown-key"],
    );
    assert_eq!(
        warnings(&merged(&[
            EXAMPLE,
            &written(
                &load(EXAMPLE),
                sysmlio::WriteOptions::default().properties(sysmlio::PropertySet::Stored)
            )
        ])),
        [""; 0]
    );
}

#[test]
fn commits_in_json_ld_and_with_a_lone_change() {
    let (element, commit) = (
        json!({"@type": "Package", "@id": "p"}),
        json!({"@context": "c", "@type": "sysml:Commit", "@id": "c"}),
    );
    let mut input = commit.clone();
    input["change"] = json!([{"@type": "sysml:DataVersion", "payload": element}]);
    assert_eq!(
        reads(&input, json!([element, commit]), &[]).records().len(),
        1
    );
    input["change"] = json!({"payload": element});
    reads(input, json!([element, commit]), &["scalar-for-array"]);
}

#[test]
fn the_same_id_twice() {
    let [old, new] =
        ["old", "new"].map(|name| json!({"@type": "Package", "@id": "p", "declaredName": name}));
    reads(
        json!([old, {"declaredName": "old", "@id": "p", "@type": "Package"}]),
        json!([old]),
        &[],
    );
    assert_eq!(
        reads(json!([old, new]), json!([new]), &["duplicate-id"]).warnings()[0].elements(),
        ["p"]
    );
}

#[test]
fn a_real_where_an_integer_belongs_is_kept_even_if_it_equals_the_default() {
    keeps(
        json!([{"@type": "LiteralInteger", "@id": "l", "value": 0.0}]),
        &["wrong-kind"],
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
    assert_eq!(
        (unknown.kind().code(), unknown.count(), unknown.elements()),
        ("unknown-key", 7, &["p".to_owned()][..])
    );
}

#[test]
fn an_unknown_key_that_repeats_the_id_is_text_like_any_other() {
    let element =
        |id: &str| json!({"@type": "Package", "@id": id, "declaredName": "p", "identifier": id});
    let [old, new] = [A, "other"].map(|id| keeps(json!([element(id)]), &["unknown-key"]));
    assert_eq!(
        old.at(0).unwrap().entry("identifier"),
        Some(Value::Text(A.into()))
    );
    let diff = sysmlio::Diff::new(&old, &new, sysmlio::Matching::Name);
    assert_eq!(diff.changed()[0].properties()[0].name(), "identifier");
    let upper = element(&A.to_uppercase());
    reads(
        json!([element(A), upper]),
        json!([upper]),
        &["duplicate-id", "unknown-key"],
    );
}
