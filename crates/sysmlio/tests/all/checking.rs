//! `Model::check` finds each kind of fault, and none in a sound model.

use serde_json::{Value as Json, json};
use sysmlio::{Model, Severity};

use crate::support::*;

/// The codes that `check` reports once `plant_fault` has changed a sound model.
fn codes_after(plant_fault: impl FnOnce(&mut Json)) -> Vec<&'static str> {
    let mut elements = json!([
        {"@type": "Package", "@id": "p", "owningRelationship": null, "ownedRelationship": [{"@id": "m"}]},
        {"@type": "OwningMembership", "@id": "m", "owningRelatedElement": {"@id": "p"}, "ownedRelatedElement": [{"@id": "u"}]},
        {"@type": "PartUsage", "@id": "u", "owningRelationship": {"@id": "m"}, "ownedRelationship": [{"@id": "t"}]},
        {"@type": "FeatureTyping", "@id": "t", "owningRelatedElement": {"@id": "u"}, "typedFeature": {"@id": "u"}, "type": {"@id": "u"}},
        {"@type": "Package", "@id": "q"},
    ]);
    plant_fault(&mut elements);
    model(elements)
        .check()
        .findings()
        .iter()
        .map(|finding| finding.kind().code())
        .collect()
}

#[test]
fn each_planted_fault_is_found() {
    assert_eq!(codes_after(|_| {}), [""; 0]);
    assert_eq!(
        codes_after(|elements| elements
            .as_array_mut()
            .unwrap()
            .push(json!({"@type": "Namespace", "@id": "q"}))),
        ["duplicate-id"]
    );
    assert_eq!(
        codes_after(|elements| elements[4]["@id"] = Json::Null),
        ["missing-id"]
    );
    assert_eq!(
        codes_after(|elements| elements[2]["isEnd"] = json!(7)),
        ["wrong-kind"]
    );
    assert_eq!(
        codes_after(|elements| elements[3]["type"] = json!({"@id": "q"})),
        ["wrong-target"]
    );
    assert_eq!(
        codes_after(|elements| elements[4]["@type"] = json!("Element")),
        ["abstract-class"]
    );
    assert_eq!(
        codes_after(|elements| elements[4]["ownedRelationship"] = json!([{"@id": "m"}])),
        ["two-owners"]
    );
    assert_eq!(
        codes_after(|elements| elements[1]["owningRelatedElement"] = json!({"@id": "q"})),
        ["owner-mismatch"]
    );
    assert_eq!(
        codes_after(|elements| elements[0]["ownedRelationship"] = json!([])),
        ["owner-mismatch"]
    );
    assert_eq!(
        codes_after(|elements| elements[1]["owningRelatedElement"] = Json::Null),
        ["owner-mismatch"]
    );
    assert_eq!(
        codes_after(|elements| elements[3]["type"] = Json::Null),
        ["missing-value"]
    );
    assert_eq!(
        codes_after(|elements| elements[3]["type"] = json!({"@id": "elsewhere"})),
        ["unresolved-reference"]
    );
    let cycle = |elements: &mut Json| {
        elements[0]["owningRelationship"] = json!({"@id": "t"});
        elements[3]["ownedRelatedElement"] = json!([{"@id": "p"}]);
    };
    assert_eq!(codes_after(cycle), ["ownership-cycle"]);
}

#[test]
fn two_owners_are_found_in_every_form_of_ownership() {
    for (class, key, owned) in [
        ("OwningMembership", "memberElement", json!({"@id": "x"})),
        ("Package", "ownedElement", json!([{"@id": "x"}])),
    ] {
        let model = model(
            json!([{"@type": class, "@id": "a", key: owned}, {"@type": class, "@id": "b", key: owned}, {"@type": "Package", "@id": "x"}]),
        );
        assert_eq!(model.check().findings()[0].kind().code(), "two-owners");
    }
}

#[test]
fn one_direction_of_ownership_is_no_fault() {
    for keys in [
        ["ownedRelationship", "ownedRelatedElement"],
        ["owningRelationship", "owningRelatedElement"],
    ] {
        assert_eq!(
            codes_after(|elements| remove_keys(elements, &keys)),
            [""; 0]
        );
    }
}

#[test]
fn a_reference_into_the_library_is_no_warning() {
    let report = load(EXAMPLE).check();
    assert_eq!(report.findings(), []);
    assert_eq!(report.library_references(), 4);
}

#[test]
fn the_standard_library_checks_clean() {
    let models = data!().join("models");
    for name in ["stdlib.json.gz", "stdlib-sparse.json.gz"] {
        let report = Model::open(models.join(name)).unwrap().check();
        assert_eq!(report.count(Severity::Error), 0);
        assert_eq!(report.count(Severity::Warning), 0);
    }
}
