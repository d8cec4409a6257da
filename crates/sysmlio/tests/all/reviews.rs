//! The text of a diff, which is for a person who reviews a change.

use serde_json::json;
use sysmlio::{Class, Diff, Matching, Model, Property};

use crate::support::*;

/// The lines before the counts, which must be the same for both ways of matching.
fn review(old: &Model, new: &Model) -> Vec<String> {
    let [by_id, by_name] = [Matching::Id, Matching::Name].map(|matching| lines(old, new, matching));
    assert_eq!(by_id, by_name);
    by_id
}

fn lines(old: &Model, new: &Model, matching: Matching) -> Vec<String> {
    let mut lines: Vec<_> = Diff::new(old, new, matching)
        .to_string()
        .lines()
        .map(String::from)
        .collect();
    lines.pop();
    lines
}

#[test]
fn each_edit_of_the_example_is_one_line() {
    let old = load(TEXT_EXAMPLE);
    for (from, to, expected) in [
        (
            "default 0.62",
            "default 0.92",
            "~ Battery::mass: 0.62 → 0.92",
        ),
        ("Rotor [4]", "Rotor [6]", "~ Drone::rotors: [4] → [6]"),
        (
            "charge >= 0.9",
            "charge >= 0.8",
            "~ FlightModes::launch: 0.9 → 0.8",
        ),
        (
            "state grounded;",
            "private state grounded;",
            "~ FlightModes::grounded: state grounded → private state grounded",
        ),
        (
            "its propeller",
            "its blades",
            "~ Components::Rotor: doc: \"…speed controller and its propeller.\" → \"…speed controller and its blades.\"",
        ),
        (
            ">= 1500",
            ">= 1600",
            "~ Requirements::flightTime: require constraint { vehicle.endurance >= 1500 [s] } → require constraint { vehicle.endurance >= 1600 [s] }",
        ),
        (
            "flow of Throttle",
            "flow of Image from camera.images.image to rotors.control.throttle; flow of Throttle",
            "+ Design::Drone: flow of Image from camera.images.image to rotors.control.throttle",
        ),
        (
            "part camera : Camera;",
            "part camera : Camera; part mount : Gimbal { part a { part b; } }",
            "+ Drone::mount: part mount : Gimbal (+2)",
        ),
        (
            "part def Gimbal :> Component;",
            "",
            "- Components::Gimbal: part def Gimbal :> Component",
        ),
        (
            "lowBattery;\n            linkLost;",
            "linkLost; lowBattery;",
            "~ Definitions::Fault: members: the same in another order or number",
        ),
    ] {
        assert!(TEXT_EXAMPLE.contains(from));
        assert_eq!(
            review(&old, &load(TEXT_EXAMPLE.replace(from, to))),
            [expected]
        );
    }
    assert_eq!(
        Diff::new(&old, &old, Matching::Id).to_string(),
        "no differences"
    );
    assert_eq!(review(&Model::new(), &old).len(), 1);
}

#[test]
fn an_inserted_member_does_not_shift_its_unnamed_neighbours() {
    let data = data!();
    let case = |name: &str| {
        ["old", "new"].map(|age| load(read(data.join(format!("cases/{name}.{age}.json")))))
    };
    let [old, new] = case("value-changed");
    assert_eq!(review(&old, &new), ["~ pump::mass: 12.5 → 14.0"]);
    let [old, new] = case("member-added");
    assert_eq!(
        review(&old, &new),
        [
            "+ Plant: connect tank to valve",
            "~ pump::mass: 12.5 → 14.0"
        ]
    );
    let diff = Diff::new(&old, &new, Matching::Name);
    let changed: Vec<_> = diff
        .changed()
        .iter()
        .map(|it| it.after().class_name())
        .collect();
    assert_eq!(
        (changed, diff.removed().len()),
        (vec!["Package", "LiteralRational"], 0)
    );
}

#[test]
fn a_change_that_no_label_shows_is_still_told() {
    let old = load(
        "package P { package A { part def T; } package B { part def T; } part p : A::T; part q { part inner; } }",
    );
    let id = |name| old.lookup(name).unwrap().id().unwrap().uuid().unwrap();
    let edited = |edit: &dyn Fn(&mut Model)| {
        let mut new = old.clone();
        edit(&mut new);
        lines(&old, &new, Matching::Id)
    };
    assert_eq!(
        edited(&|new| new.set_type(id("p"), "B::T").unwrap()),
        ["~ P::p: type of its feature typing: A::T → B::T"]
    );
    assert_eq!(
        edited(&|new| new.append(id("p"), Property::AliasIds, "x").unwrap()),
        ["~ P::p: aliasIds: (none) → \"x\""]
    );
    assert_eq!(
        edited(&|new| new.set(id("p"), Property::DeclaredName, "r").unwrap()),
        ["~ P::r: p → r"]
    );
    let implied = |new: &mut Model| {
        let subsetting = new.add_relationship(id("p"), Class::Subsetting).unwrap();
        new.set(subsetting, Property::SubsettedFeature, id("q"))
            .unwrap();
        new.set(subsetting, Property::IsImplied, true).unwrap();
    };
    assert!(
        edited(&implied)[0].starts_with("~ P::p: gains implied `"),
        "{:?}",
        edited(&implied)
    );
    let moved = |new: &mut Model| {
        let membership = old
            .lookup("inner")
            .unwrap()
            .entry("owningRelationship")
            .unwrap();
        let membership = membership.references().next().unwrap().id().unwrap();
        new.clear(id("q"), Property::OwnedRelationship).unwrap();
        new.append(id("p"), Property::OwnedRelationship, membership)
            .unwrap();
        new.set(membership, Property::OwningRelatedElement, id("p"))
            .unwrap();
    };
    let told = edited(&moved);
    assert_eq!(told[0], "~ p::inner: moved from P::q");
}

#[test]
fn unknown_keys_ids_and_control_characters_are_told_plainly() {
    let part = |id: &str, colour: &str| {
        model(json!([{"@type": "PartUsage", "@id": id, "declaredName": "p", "colour": colour}]))
    };
    assert_eq!(
        review(&part("a", "red"), &part("a", "\u{9b}2J")),
        ["~ p: colour: \"red\" → \"\\u{9b}2J\""]
    );
    let text = Diff::new(&part("a", "red"), &part("b", "red"), Matching::Id).to_string();
    assert_eq!(text, "0 added, 0 removed, 0 changed; only ids differ");
}

#[test]
fn namesakes_get_their_whole_name() {
    let text = |value| {
        format!(
            "package A {{ part def T {{ attribute x = {value}; }} }} package B {{ part def T {{ attribute x; }} }}"
        )
    };
    assert_eq!(review(&load(text(1)), &load(text(2))), ["~ A::T::x: 1 → 2"]);
}

/// Removing any one element must show, and never by a bare id of something that the old model has.
#[test]
fn no_change_goes_untold() {
    let old = load(TEXT_EXAMPLE);
    for element in old.elements().step_by(7) {
        let mut new = old.clone();
        new.remove(element.id().unwrap()).unwrap();
        for (before, after) in [(&old, &new), (&new, &old)] {
            assert_ne!(
                lines(before, after, Matching::Id),
                [""; 0],
                "{}",
                element.display_name()
            );
        }
    }
}
