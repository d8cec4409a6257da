//! The body of a commit, and the warnings about what a server may refuse in it.

use serde_json::{Value as Json, json};
use sysmlio::{Diff, Finding, Format, Matching, PropertySet, WriteOptions};

use crate::support::*;

const NIL: &str = "00000000-0000-0000-0000-000000000000";

fn parsed(bytes: &[u8]) -> Json {
    serde_json::from_slice(bytes).unwrap()
}

fn reference(number: usize) -> Json {
    json!({"@id": uuid(number)})
}

/// Each finding as its code, its place and its count.
fn described(findings: Vec<Finding>) -> Vec<String> {
    let describe = |finding: &Finding| {
        let class = finding.class().unwrap_or_default();
        let property = finding.property().unwrap_or_default();
        let code = finding.kind().code();
        format!("{code} {class}.{property} {}", finding.count())
    };
    findings.iter().map(describe).collect()
}

#[test]
fn every_identity_has_a_type() {
    let old = model(json!([{"@type": "Package", "@id": "gone"}]));
    let added = json!({"@type": "Package", "@id": "added"});
    let new = model(added.clone());
    let change = |id: &str, payload: &Json| {
        let identity = json!({"@type": "DataIdentity", "@id": id});
        json!({"@type": "DataVersion", "identity": identity, "payload": payload})
    };
    let changes = [change("gone", &Json::Null), change("added", &added)];
    let expected = json!({"@type": "Commit", "change": changes});
    for (pretty, text) in [
        (false, format!("{expected}\n")),
        (true, format!("{expected:#}\n")),
    ] {
        let mut commit = Vec::new();
        let options = WriteOptions::default().pretty(pretty);
        let diff = Diff::new(&old, &new, Matching::Id);
        diff.write_commit(&mut commit, &options).unwrap();
        assert_eq!(String::from_utf8(commit).unwrap(), text);
    }
}

#[test]
fn references_have_only_an_id_and_unset_ones_are_left_out() {
    let with_more_keys = json!({"@type": "Package", "@id": uuid(9), "@uri": "other.json"});
    let by_name = json!({"@ref": "Other::Package"});
    let nil = json!({"@id": NIL});
    // They have one shape, and only some need mending.
    let suppliers = [
        (json!([reference(8)]), json!([reference(8)])),
        (
            json!([with_more_keys, reference(8)]),
            json!([reference(9), reference(8)]),
        ),
        (json!([nil, reference(8), nil]), json!([reference(8)])),
        (
            json!([by_name, with_more_keys]),
            json!([by_name, reference(9)]),
        ),
        (json!([nil]), json!([])),
    ];
    let mut elements = Vec::new();
    for (number, (supplier, _)) in suppliers.iter().enumerate() {
        elements.push(json!({
            "@type": "sysml:Dependency", "@id": uuid(number), "supplier": supplier,
            "owningRelationship": nil,
            "owningRelatedElement": if number == 1 { with_more_keys.clone() } else { reference(9) },
        }));
    }
    let model = model(elements.clone().into());
    for properties in [PropertySet::AsRead, PropertySet::Stored] {
        for pretty in [false, true] {
            let options = WriteOptions::new(Format::Commit).properties(properties);
            let commit = parsed(&written(&model, options.pretty(pretty)));
            for (number, (_, expected)) in suppliers.iter().enumerate() {
                let payload = &commit["change"][number]["payload"];
                assert_eq!(payload["@type"], "Dependency");
                assert_eq!(&payload["supplier"], expected);
                assert_eq!(payload["owningRelationship"], Json::Null);
                assert_eq!(payload["owningRelatedElement"], reference(9));
            }
        }
    }
    assert_eq!(json(&model), Json::from(elements), "other formats keep all");
}

#[test]
fn what_a_server_may_refuse_gets_a_warning() {
    let library_real = json!({"@id": "14c0aa22-5489-59b5-b438-ded26e83ba31"});
    let model = model(json!([
        {"@type": "Package", "@id": uuid(1), "elementId": uuid(1).to_uppercase()},
        {"@type": "Package", "@id": uuid(2), "elementId": uuid(1)},
        {"@type": "Package", "@id": "p", "owningRelationship": {"@id": NIL}},
        {"@type": "Comment"},
        {"@type": "Gadget", "@id": uuid(3)},
        {"@type": "Relationship", "@id": uuid(4)},
        {"@type": "Dependency", "@id": uuid(5), "client": [reference(1), {"@ref": "Other"}],
         "supplier": [reference(99), library_real]},
    ]));
    assert_eq!(
        described(model.commit_warnings(&WriteOptions::default())),
        [
            "missing-id Comment. 1",
            "abstract-class Relationship. 1",
            "unknown-class Gadget. 1",
            "unresolved-reference Dependency.supplier 2",
            "id-not-uuid Package. 1",
            "element-id-mismatch Package.elementId 1",
            "reference-without-id Dependency.client 1",
        ]
    );
}

#[test]
fn a_value_that_is_not_written_gets_no_warning() {
    let model = model(json!([
        {"@type": "PartUsage", "@id": uuid(1), "inheritedFeature": [reference(99)]},
    ]));
    let minimal = WriteOptions::new(Format::Commit).properties(PropertySet::Minimal);
    for options in [WriteOptions::new(Format::Commit), minimal] {
        let commit = String::from_utf8(written(&model, options.clone())).unwrap();
        let has_warnings = !model.commit_warnings(&options).is_empty();
        assert_eq!(has_warnings, commit.contains(&uuid(99)));
    }
}

#[test]
fn a_diff_warns_of_what_it_writes_and_of_what_it_breaks() {
    let dependency = |number: usize, supplier: Json| json!({"@type": "Dependency", "@id": uuid(number), "supplier": [supplier]});
    let unchanged = vec![
        json!({"@type": "Package", "@id": "unchanged"}),
        dependency(1, reference(99)),
        dependency(2, json!({"@id": "gone"})),
    ];
    let removed = vec![json!({"@type": "Package", "@id": "gone"})];
    let added = vec![dependency(3, reference(1)), dependency(4, reference(99))];
    let old = model([unchanged.clone(), removed].concat().into());
    let new = model([unchanged, added].concat().into());
    let options = WriteOptions::default();
    let warnings = Diff::new(&old, &new, Matching::Id).commit_warnings(&options);
    let warnings = warnings.unwrap();
    assert_eq!(warnings[0].elements(), [uuid(4), uuid(2)]);
    assert_eq!(
        described(warnings),
        [
            "unresolved-reference Dependency.supplier 2",
            "id-not-uuid . 1"
        ]
    );
    let by_name = Diff::new(&old, &new, Matching::Name);
    assert!(by_name.commit_warnings(&options).is_err());
}
