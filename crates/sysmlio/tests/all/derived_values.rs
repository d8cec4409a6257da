//! Derived values that a file supplied: none goes out of date, and none is lost or overlooked.

use serde_json::{Value as Json, json};
use sysmlio::{Class, Diff, Id, Matching, Model, Property, WriteOptions};

use crate::support::*;

const ANSYS: &str = "corpus/ansys-sam/2026-05_requirements.json";

fn id_of(model: &Model, name: &str) -> String {
    model.lookup(name).unwrap().id().unwrap().to_string()
}

fn value(model: &Model, id: &str, property: Property) -> String {
    shown(model.get(id).unwrap(), property)
}

fn commit_between(old: &Model, new: &Model) -> Vec<u8> {
    let mut commit = Vec::new();
    let diff = Diff::new(old, new, Matching::Id);
    diff.write_commit(&mut commit, &WriteOptions::default())
        .unwrap();
    commit
}

/// The names of the properties that differ.
fn changed_properties(old: Json, new: Json) -> Vec<String> {
    let (old, new) = (model(old), model(new));
    let diff = Diff::new(&old, &new, Matching::Id);
    let properties = diff.changed().iter().flat_map(|change| change.properties());
    properties
        .map(|property| property.name().to_owned())
        .collect()
}

fn count_names_with(model: &Model, part: &str) -> usize {
    let names = model
        .elements()
        .map(|element| shown(element, Property::QualifiedName));
    names.filter(|name| name.contains(part)).count()
}

/// A package `P` with a part `a`, which has a part `b`, as a tool with derived values writes it.
fn full_export() -> Json {
    let member = |id: &str, owner: &str, path: &str, owned: &[&str]| {
        let memberships: Vec<_> = owned
            .iter()
            .map(|id| json!({"@id": format!("m{id}")}))
            .collect();
        let owned: Vec<_> = owned.iter().map(|id| json!({"@id": id})).collect();
        [
            json!({"@type": "OwningMembership", "@id": format!("m{id}"), "memberName": id,
                "owningRelatedElement": {"@id": owner}, "ownedRelatedElement": [{"@id": id}]}),
            json!({"@type": "PartUsage", "@id": id, "declaredName": id, "name": id,
                "qualifiedName": path, "owningRelationship": {"@id": format!("m{id}")},
                "ownedRelationship": memberships, "ownedElement": owned}),
        ]
    };
    let package = json!({"@type": "Package", "@id": "P", "declaredName": "P", "qualifiedName": "P",
        "ownedRelationship": [{"@id": "ma"}], "ownedElement": [{"@id": "a"}]});
    let members = [
        member("a", "P", "P::a", &["b"]),
        member("b", "a", "P::a::b", &[]),
    ];
    std::iter::once(package)
        .chain(members.into_iter().flatten())
        .collect()
}

#[test]
fn renaming_a_package_renames_all_below_it_directly_and_through_a_commit() {
    let bytes = read(data!().join(ANSYS));
    let (old, mut new) = (load(&bytes), load(&bytes));
    assert!(count_names_with(&old, "::Usage::") >= 65);
    new.set(&*id_of(&old, "Usage"), Property::DeclaredName, "Renamed")
        .unwrap();
    let applied = merged(&[&bytes, &commit_between(&old, &new)]);
    for model in [new, applied] {
        assert!(!text(&model).contains("::Usage::"));
        assert_eq!(count_names_with(&model, "Usage::"), 0);
        assert!(count_names_with(&model, "Renamed::myBikeInheritance") > 0);
    }
}

#[test]
fn a_membership_does_not_save_the_old_name_of_its_member() {
    let mut model = Model::open(data!().join("corpus/pilot/2026-06_order.json")).unwrap();
    let id = id_of(&model, "LineItem");
    assert!(text(&model).contains(r#""memberName":"LineItem""#));
    model.set(&*id, Property::DeclaredName, "Position").unwrap();
    assert!(!text(&model).contains(r#""LineItem""#));
    let membership = model
        .get(&*id)
        .unwrap()
        .get(Property::OwningMembership)
        .unwrap();
    let membership = membership.references().next().unwrap().element().unwrap();
    assert_eq!(shown(membership, Property::MemberName), "Position");
}

#[test]
fn a_removed_member_is_mentioned_no_more() {
    let mut model = Model::open(data!().join("corpus/syside/2026-06_full.json")).unwrap();
    let package = model.instances(Class::Package).next().unwrap();
    let members: Vec<_> = package
        .children()
        .map(|member| member.id().unwrap().to_string())
        .collect();
    let package = package.id().unwrap().to_string();
    for member in &members {
        model.remove(&**member).unwrap();
        assert!(!text(&model).contains(member));
    }
    assert!(!members.is_empty() && value(&model, &package, Property::OwnedElement).is_empty());
}

#[test]
fn a_usage_does_not_keep_the_old_features_of_its_definition() {
    let path = data!().join("corpus/syside/2026-06_commit_full.json");
    let mut model = Model::open(path).unwrap();
    let definition = model.instances(Class::PartDefinition).next().unwrap();
    let is_its_usage = |usage: &sysmlio::Element| {
        let types = usage.get(Property::Type).unwrap();
        types
            .references()
            .any(|reference| reference.element() == Some(definition))
    };
    let usage = model
        .instances(Class::PartUsage)
        .find(is_its_usage)
        .unwrap();
    assert!(!usage.get(Property::Feature).unwrap().is_empty());
    let [definition, usage] = [definition, usage].map(|element| element.id().unwrap().to_string());
    let added = model
        .add_member(&*definition, Class::AttributeUsage)
        .unwrap();
    model.set(added, Property::DeclaredName, "added").unwrap();
    for property in [
        Property::Feature,
        Property::InheritedFeature,
        Property::Member,
    ] {
        assert!(value(&model, &usage, property).contains("::added"));
        assert_eq!(model.get(&*usage).unwrap().entry(property.name()), None);
    }
}

#[test]
fn an_edit_leaves_the_values_that_it_cannot_affect_and_a_failed_one_leaves_all() {
    let mut model = model(full_export());
    let before = text(&model);
    let refused = model.transaction(|edits| {
        edits.add_member("a", Class::PartUsage)?;
        edits.remove("b")?;
        edits.set("P", Property::DeclaredName, "Q")?;
        edits.set("P", Property::DeclaredName, 1)
    });
    assert!(refused.is_err());
    assert_eq!(text(&model), before);
    assert_eq!(model.find("P::a::b"), model.get("b"));

    model.set("b", Property::DeclaredName, "c").unwrap();
    assert_eq!(value(&model, "b", Property::QualifiedName), "P::a::c");
    assert_eq!(json(&model)[2], full_export()[2]);
}

#[test]
fn commits_in_any_order_leave_no_old_name() {
    let base = full_export();
    let commit = |id: &str, previous: Option<&str>, position: usize, name: &str| {
        let mut element = base[position].clone();
        let keys = element.as_object_mut().unwrap();
        keys.retain(|key, _| key != "name" && key != "qualifiedName");
        keys["declaredName"] = name.into();
        json!({"@type": "Commit", "@id": id, "previousCommit": previous.map(|id| json!({"@id": id})),
            "change": [{"identity": {"@id": element["@id"]}, "payload": element}]})
        .to_string()
    };
    let (first, second) = (commit("1", None, 0, "Q"), commit("2", Some("1"), 2, "x"));
    for commits in [[&first, &second], [&second, &first]] {
        let model = merged(&[
            base.to_string().as_bytes(),
            commits[0].as_bytes(),
            commits[1].as_bytes(),
        ]);
        assert_eq!(value(&model, "b", Property::QualifiedName), "Q::x::b");
        assert_eq!(value(&model, "ma", Property::MemberName), "x");
    }
}

#[test]
fn a_commit_sends_again_what_a_server_would_keep_out_of_date() {
    let (old, mut new) = (model(full_export()), model(full_export()));
    new.set("a", Property::DeclaredName, "x").unwrap();
    let commit = load(commit_between(&old, &new));
    let ids: Vec<_> = commit
        .elements()
        .map(|element| element.id().unwrap().to_string())
        .collect();
    assert_eq!(ids, ["ma", "a", "b"]);
    assert!(!text(&commit).contains("P::a"));
}

#[test]
fn a_name_changed_by_hand_does_not_bring_its_old_derived_values_along() {
    let mut edited = full_export();
    edited[2]["declaredName"] = "x".into();
    let change = json!([{"identity": {"@id": "a"}, "payload": edited[2]}]);
    let by_hand = json!({"@type": "Commit", "change": change}).to_string();
    let by_diff = commit_between(&model(full_export()), &model(edited));
    assert!(!String::from_utf8_lossy(&by_diff).contains("P::a"));
    for commit in [by_hand.as_bytes(), &by_diff] {
        let model = merged(&[full_export().to_string().as_bytes(), commit]);
        assert_eq!(value(&model, "a", Property::Name), "x");
        assert_eq!(value(&model, "b", Property::QualifiedName), "P::x::b");
    }
}

#[test]
fn the_last_of_many_commits_decides_a_name() {
    let renaming = |number: usize| {
        let package = json!({"@type": "Package", "declaredName": format!("P{number}"),
            "ownedRelationship": [{"@id": "ma"}]});
        json!({"@type": "Commit", "change": [{"identity": {"@id": "P"}, "payload": package}]})
    };
    let commits: Json = (1..=300).map(renaming).collect();
    let inputs = [full_export(), commits].map(|input| input.to_string());
    let model = merged(&[inputs[0].as_bytes(), inputs[1].as_bytes()]);
    assert_eq!(value(&model, "b", Property::QualifiedName), "P300::a::b");
}

#[test]
fn a_new_comment_leaves_the_types_that_a_tool_implied() {
    let mut model = Model::open(data!().join("corpus/opensysml/2026_enums_full.json")).unwrap();
    model.add_member("Colors__Color", Class::Comment).unwrap();
    assert_eq!(
        value(&model, "Colors__Color__red", Property::Type),
        "Colors::Color"
    );
}

#[test]
fn renaming_a_result_leaves_the_results_of_unrelated_expressions() {
    let mut model = Model::open(data!().join("corpus/pilot/2023-07_annexA_bike.json")).unwrap();
    let count_results = |model: &Model| {
        let names = model
            .elements()
            .map(|element| shown(element, Property::Name));
        names.filter(|name| name == "result").count()
    };
    let calculation = model.create(Class::CalculationDefinition).unwrap();
    let result = model
        .add_member(calculation, Class::AttributeUsage)
        .unwrap();
    model.set(result, Property::DeclaredName, "result").unwrap();
    let before = count_results(&model);
    model.set(result, Property::DeclaredName, "sum").unwrap();
    assert!(before > 2);
    assert_eq!(count_results(&model), before - 1);
}

#[test]
fn a_text_that_differs_from_the_documentation_survives() {
    let requirement = |text| {
        json!([
            {"@type": "RequirementUsage", "@id": "r", "text": [text], "ownedRelationship": [{"@id": "m"}]},
            {"@type": "OwningMembership", "@id": "m", "ownedRelatedElement": [{"@id": "d"}]},
            {"@type": "Documentation", "@id": "d", "body": "It shall\n   fly."},
        ])
    };
    let cases = [
        ("It shall swim.", "It shall swim."),
        ("It shall fly.", "It shall\n   fly."),
    ];
    for (text, expected) in cases {
        for lean in lean_forms(requirement(text).to_string().as_bytes()) {
            assert_eq!(value(&lean, "r", Property::Text), expected);
        }
    }
}

#[test]
fn the_texts_of_old_requirements_survive() {
    let bytes = read(data!().join("corpus/api-services/2021-07_fuel_economy.json"));
    let texts = |model: &Model| {
        let requirements = model
            .elements()
            .filter(|element| element.has(Property::Text));
        let texts = requirements.map(|requirement| shown(requirement, Property::Text));
        texts.filter(|text| !text.is_empty()).collect::<Vec<_>>()
    };
    let expected = texts(&load(&bytes));
    assert!(expected.len() >= 3);
    for lean in lean_forms(&bytes) {
        assert_eq!(texts(&lean), expected);
    }
}

#[test]
fn a_value_that_nothing_else_holds_survives() {
    let input = json!([
        {"@type": "PartDefinition", "@id": "named", "declaredName": null, "name": "A"},
        {"@type": "RequirementUsage", "@id": "worded", "text": ["It shall fly."]},
        {"@type": "PartUsage", "@id": "typed", "partDefinition": [{"@id": "named"}]},
        {"@type": "OwningMembership", "@id": "stub", "memberName": "sqrt"},
        {"@type": "Feature", "@id": "copy", "declaredName": "things", "qualifiedName": "Base::things",
            "isLibraryElement": true},
    ]);
    for lean in lean_forms(input.to_string().as_bytes()) {
        assert_eq!(value(&lean, "named", Property::Name), "A");
        assert_eq!(value(&lean, "worded", Property::Text), "It shall fly.");
        assert_eq!(value(&lean, "typed", Property::PartDefinition), "A");
        assert_eq!(lean.get("typed").unwrap().label(), "part : A");
        assert_eq!(value(&lean, "stub", Property::MemberName), "sqrt");
        assert_eq!(
            value(&lean, "copy", Property::QualifiedName),
            "Base::things"
        );
        assert_eq!(value(&lean, "copy", Property::IsLibraryElement), "true");
    }
}

#[test]
fn a_value_that_stored_ones_hold_is_dropped() {
    for lean in lean_forms(full_export().to_string().as_bytes()) {
        for key in ["name", "qualifiedName", "ownedElement", "memberName"] {
            assert!(
                lean.elements().all(|element| element.entry(key).is_none()),
                "{key}"
            );
        }
    }
}

#[test]
fn diff_sees_a_change_in_a_value_that_nothing_else_holds() {
    let named =
        |name| json!({"@type": "PartDefinition", "@id": "d", "declaredName": null, "name": name});
    assert_eq!(changed_properties(named("A"), named("B")), ["name"]);
    let worded = |text| json!({"@type": "RequirementUsage", "@id": "r", "text": [text]});
    assert_eq!(changed_properties(worded("fly"), worded("swim")), ["text"]);
    let typed = |definition| {
        json!([
            {"@type": "OwningMembership", "@id": "m", "ownedRelatedElement": [{"@id": "p"}]},
            {"@type": "PartUsage", "@id": "p", "partDefinition": [{"@id": definition}]},
        ])
    };
    assert_eq!(
        changed_properties(typed("A"), typed("B")),
        ["partDefinition"]
    );
    let joined = json!({"@type": "ConnectionUsage", "@id": "c", "source": [{"@id": "a"}], "target": [{"@id": "b"}]});
    let loose = json!({"@type": "ConnectionUsage", "@id": "c"});
    assert_eq!(changed_properties(joined, loose), ["source", "target"]);
}

#[test]
fn diff_ignores_the_order_of_keys_in_an_unknown_object() {
    let with = |extra| json!({"@type": "Package", "@id": "p", "extra": extra});
    let original = with(json!([{"a": 1, "b": {"c": 2, "d": 3}}]));
    let reordered = with(json!([{"b": {"d": 3, "c": 2}, "a": 1}]));
    assert_eq!(changed_properties(original.clone(), reordered), [""; 0]);
    let changed = with(json!([{"b": {"d": 2, "c": 3}, "a": 1}]));
    assert_eq!(changed_properties(original, changed), ["extra"]);
}

#[test]
fn the_type_is_not_available_when_a_part_of_it_may_be_missing() {
    let mut model = Model::new();
    let definition = model.create(Class::PartDefinition).unwrap();
    model.set(definition, Property::DeclaredName, "D").unwrap();
    model.create_with_id(Class::PartUsage, "part").unwrap();
    let typing = model
        .add_relationship("part", Class::FeatureTyping)
        .unwrap();
    model.set(typing, Property::Type, definition).unwrap();
    assert_eq!(value(&model, "part", Property::Type), "D");
    let subsetting = model.add_relationship("part", Class::Subsetting).unwrap();
    model
        .set(
            subsetting,
            Property::SubsettedFeature,
            Id::from("elsewhere"),
        )
        .unwrap();
    assert_eq!(value(&model, "part", Property::Type), "?");
}

#[test]
fn an_owner_may_stand_in_owning_related_element() {
    let bytes = read(data!().join("cases/owner-as-related-element.json"));
    for model in lean_forms(&bytes).into_iter().chain([load(&bytes)]) {
        assert_eq!(
            model.find("Plant::pump").unwrap().label(),
            "part pump : Pump"
        );
        assert_eq!(model.roots().count(), 1);
    }
}
