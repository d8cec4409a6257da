//! Building and editing models.

use serde_json::json;
use sysmlio::{Class, ErrorKind, Model, Property, Severity};

use crate::support::*;

#[test]
fn a_built_model_is_linked_both_ways_and_checks_clean() {
    let mut model = Model::new();
    let package = model.create(Class::Package).unwrap();
    let definition = model.add_member(package, Class::PartDefinition).unwrap();
    let part = model.add_member(definition, Class::PartUsage).unwrap();
    for (id, name) in [(package, "Drone"), (definition, "Frame"), (part, "spare")] {
        model.set(id, Property::DeclaredName, name).unwrap();
    }
    let typing = model.add_relationship(part, Class::FeatureTyping).unwrap();
    model.set(typing, Property::General, definition).unwrap();
    model.set(part, Property::Direction, "in").unwrap();

    let model = load(packed(&model));
    let part = model.find("Drone::Frame::spare").unwrap();
    assert_eq!(part.label(), "in part spare : Frame");
    assert_eq!(shown(part, Property::OwningType), "Drone::Frame");
    assert_eq!(model.check().findings(), []);
}

#[test]
fn setting_replaces_every_name_of_a_property() {
    let mut model = model(
        json!({"@type": "FeatureTyping", "@id": "t", "general": {"@id": "a"}, "target": [{"@id": "a"}], "x": 1}),
    );
    model
        .set("t", Property::Target, sysmlio::Id::from("b"))
        .unwrap();
    model.append("t", Property::AliasIds, "one").unwrap();
    model.append("t", Property::AliasIds, "two").unwrap();
    assert_eq!(
        json(&model),
        json!([{"@type": "FeatureTyping", "@id": "t", "type": {"@id": "b"}, "x": 1, "aliasIds": ["one", "two"]}])
    );
    model.clear("t", Property::General).unwrap();
    assert_eq!(shown(model.at(0).unwrap(), Property::Type), "");
    assert_eq!(model.unresolved().len(), 0);
}

#[test]
fn a_refused_edit_changes_nothing() {
    let mut model = model(
        json!([{"@type": "PartUsage", "@id": "p"}, {"@type": "LiteralRational", "@id": "r"}, {"@type": "Comment", "@id": "c"}]),
    );
    let before = text(&model);
    let refusals = [
        model.set("p", Property::IsEnd, "yes"),
        model.set("p", Property::Direction, "sideways"),
        model.set("p", Property::Name, "derived"),
        model.set("p", Property::Body, "of another metaclass"),
        model.set("p", Property::OwningRelationship, sysmlio::Id::from("r")),
        model.set("r", Property::Value, f64::NAN),
        model.set_all("p", Property::DeclaredName, ["a", "b"]),
        model.append("p", Property::DeclaredName, "a"),
        model.create(Class::Element).map(drop),
        model.create_with_id(Class::Package, "p"),
        model.add_member("c", Class::Package).map(drop),
        model
            .add_member_through("p", Class::FeatureMembership, Class::Package)
            .map(drop),
        model
            .add_relationship("p", Class::Subclassification)
            .map(drop),
    ];
    for refusal in refusals {
        assert_eq!(refusal.unwrap_err().kind(), ErrorKind::InvalidEdit);
    }
    assert_eq!(
        model.remove("absent").unwrap_err().kind(),
        ErrorKind::UnknownName
    );
    assert_eq!(text(&model), before);
}

#[test]
fn removing_takes_what_is_owned_and_the_membership() {
    let mut model = load(EXAMPLE);
    let count_before = model.len();
    let motor = model.find("SurveyDrone::Components::Motor").unwrap();
    let id = motor.id().unwrap().to_string();
    assert_eq!(model.remove(&id).unwrap(), 8);
    assert_eq!(model.len(), count_before - 8);
    assert_eq!(model.get(&id), None);
    assert!(model.unresolved().contains(&(&id).into()));
    assert_eq!(model.unresolved().len(), 3);
    assert_eq!(model.check().count(Severity::Error), 0);
    assert_eq!(load(packed(&model)).len(), model.len());
}

#[test]
fn supplied_derived_values_do_not_outlive_a_rename() {
    let mut model = model(json!([
        {"@type": "Package", "@id": "p", "declaredName": "Old", "name": "Old", "qualifiedName": "Old", "ownedRelationship": [{"@id": "m"}]},
        {"@type": "OwningMembership", "@id": "m", "ownedRelatedElement": [{"@id": "q"}]},
        {"@type": "Package", "@id": "q", "declaredName": "Inner", "qualifiedName": "Old::Inner"},
    ]));
    model.set("p", Property::DeclaredName, "New").unwrap();
    assert_eq!(
        shown(model.get("q").unwrap(), Property::QualifiedName),
        "New::Inner"
    );
}

#[test]
fn members_added_in_turn_keep_their_order_through_compaction() {
    let mut model = Model::new();
    let packages = [(); 2].map(|()| model.create(Class::Package).unwrap());
    let added: Vec<_> = (0..20_000)
        .map(|number| {
            model
                .add_member(packages[number % 2], Class::PartUsage)
                .unwrap()
        })
        .collect();
    let children = model
        .get(packages[1])
        .unwrap()
        .children()
        .map(|child| child.id().unwrap().uuid().unwrap());
    assert!(children.eq(added.into_iter().skip(1).step_by(2)));
}
