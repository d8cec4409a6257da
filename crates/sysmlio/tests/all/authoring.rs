//! Adding members from text, and setting values and types.

use sysmlio::{Class, Diff, ErrorKind, Matching, Model, NewValue, Property, Uuid};

use crate::support::*;

const MOUNT: &str = "part mount : Gimbal [1] { attribute :>> mass = 0.3 [kg]; }";

fn id(model: &Model, name: &str) -> Uuid {
    model.lookup(name).unwrap().id().unwrap().uuid().unwrap()
}

fn label(model: &Model, name: &str) -> String {
    model.lookup(name).unwrap().label()
}

fn assert_equals_text(model: &Model, text: &str) {
    assert_eq!(
        Diff::new(&load(text), model, Matching::Name).to_string(),
        "no differences",
        "{text}"
    );
    assert_eq!(model.check().findings().len(), 0, "{text}");
}

#[test]
fn a_snippet_gives_what_the_same_text_gives_in_a_file() {
    for (host, before, snippet) in [
        ("Drone", "        }\n\n        part drone :", MOUNT),
        (
            "Drone",
            "        }\n\n        part drone :",
            "part a : Camera; connect a.images to controller.images; doc /* Hello. */ attribute total = mass + a.mass;",
        ),
        (
            "FlightModes",
            "        }\n    }\n\n    package Design",
            "state lost; accept Alarm then grounded; transition first grounded then lost;",
        ),
        (
            "Survey",
            "        }\n\n        state def",
            "action extra; then done;",
        ),
        (
            "Fault",
            "        }\n\n        item def Power",
            "overheated;",
        ),
        (
            "returnOnLinkLoss",
            "        }\n    }\n\n    package Verification",
            "require constraint { vehicle.mass > 0 [kg] }",
        ),
        (
            "Design",
            "    }\n\n    package Requirements",
            "private import ISQ::*; alias D for Drone; port def Q; part spare : D { port q : ~Q; }",
        ),
    ] {
        assert_eq!(TEXT_EXAMPLE.matches(before).count(), 1, "{before}");
        let expected = TEXT_EXAMPLE.replace(before, &format!("{snippet}\n{before}"));
        for mut model in [load(TEXT_EXAMPLE), load(text(&load(TEXT_EXAMPLE)))] {
            model.add_text(id(&model, host), snippet).unwrap();
            assert_equals_text(&model, &expected);
        }
    }
}

#[test]
fn what_is_added_can_be_found_and_evaluated_at_once() {
    let text = load(TEXT_EXAMPLE);
    for mut model in [load(full(&text)), text] {
        assert_eq!(model.eval("drone.mass").unwrap().to_string(), "1.66 [kg]");
        let added = model
            .add_text(
                id(&model, "Drone"),
                &format!("{MOUNT} attribute loaded = mass + mount.mass;"),
            )
            .unwrap();
        assert_eq!(
            added,
            [id(&model, "Drone::mount"), id(&model, "Drone::loaded")]
        );
        assert_eq!(label(&model, "mount"), "part mount : Gimbal [1]");
        assert_eq!(
            model.eval("longRangeDrone.loaded").unwrap().to_string(),
            "2.44 [kg]"
        );
    }
}

#[test]
fn any_namespace_takes_text_in_its_notation() {
    let mut model = Model::new();
    let root = model.create(Class::Namespace).unwrap();
    model
        .add_text(root, "package P; calc def Twice { in x; }")
        .unwrap();
    model.add_text(id(&model, "P"), "class C;").unwrap();
    model
        .add_text(id(&model, "C"), "feature f = Twice(2);")
        .unwrap();
    model.add_text(id(&model, "Twice"), "2 * x").unwrap();
    assert_eq!(model.eval("f").unwrap().to_string(), "4");
    assert_eq!(
        model.add_text(root, "// nothing").unwrap(),
        Vec::<Uuid>::new()
    );
}

#[test]
fn a_refused_snippet_changes_nothing_and_says_where() {
    let mut model = load(TEXT_EXAMPLE);
    let (drone, before, revision) = (id(&model, "Drone"), text(&model), model.revision());
    for (snippet, kind, expected) in [
        (
            "part a;\npart b : Gimbl;",
            ErrorKind::UnknownName,
            "`Gimbl` is not known there; did you mean `Gimbal`?",
        ),
        ("part a;\npart b :;", ErrorKind::Syntax, "expected"),
        (
            "part a;\n} part def Outside {",
            ErrorKind::Syntax,
            "closes nothing",
        ),
        (
            "part a; attribute b = 99999999999999999999;",
            ErrorKind::InvalidEdit,
            "does not fit 64 bits",
        ),
    ] {
        let error = model.add_text(drone, snippet).unwrap_err();
        assert_eq!(error.kind(), kind, "{error}");
        assert!(error.to_string().contains(expected), "{error}");
        assert_eq!(error.line(), snippet.contains('\n').then_some(2));
        assert_eq!((text(&model), model.revision()), (before.clone(), revision));
        assert!(model.find("Drone::a").is_none());
    }
    // A transaction may go on after a refusal.
    model
        .transaction(|edits| {
            assert!(
                edits
                    .add_text(drone, "part a; attribute b = 99999999999999999999;")
                    .is_err()
            );
            edits.add_text(drone, "part c;")
        })
        .unwrap();
    assert!(model.find("Drone::a").is_none() && model.find("Drone::c").is_some());
    let comment = model
        .instances(Class::Comment)
        .next()
        .unwrap()
        .id()
        .unwrap()
        .to_string();
    assert_eq!(
        model.add_text(&comment, "part a;").unwrap_err().kind(),
        ErrorKind::InvalidEdit
    );
}

#[test]
fn a_value_keeps_its_unit_and_its_kind() {
    let text = |declaration: &str| {
        format!(
            "package P {{ private import SI::*; enum def C {{ red; }} part p {{ attribute x {declaration} {{ doc /* d */ }} }} }}"
        )
    };
    let red = id(&load(text("")), "red");
    let cases: [(&str, NewValue, &str); 11] = [
        ("default 0.62 [kg]", 0.92.into(), "default 0.92 [kg]"),
        ("= 0.62 [kg]", 1.into(), "= 1.0 [kg]"),
        ("= 2 [m / s]", 2.5.into(), "= 2.5 [m / s]"),
        (":= 2 [m]", (-3).into(), ":= -3 [m]"),
        ("= -2 [m]", 1e-7.into(), "= 1e-7 [m]"),
        ("default 1", "2 [kg] * 3".into(), "default 2 [kg] * 3"),
        ("default 1", "= 2".into(), "= 2"),
        ("= 1 [kg]", true.into(), "= true"),
        (": C [1]", "C::red".into(), ": C [1] = C::red"),
        ("", red.into(), "= C::red"),
        ("", "\"text\"".into(), "= \"text\""),
    ];
    for (old, value, new) in cases {
        let mut model = load(text(old));
        model.set_value(id(&model, "x"), value).unwrap();
        assert_equals_text(&model, &text(new));
    }
    let mut model = load(text("= 1"));
    for refused in [
        NewValue::Text("1; part injected"),
        "nowhere".into(),
        "".into(),
        f64::NAN.into(),
    ] {
        assert!(model.set_value(id(&model, "x"), refused).is_err());
        assert_equals_text(&model, &text("= 1"));
    }
}

#[test]
fn a_type_is_set_by_name_or_by_id() {
    let text = |declaration: &str| {
        format!("part def A; part def B; port def Q; part p {declaration} {{ doc /* d */ }}")
    };
    let b = id(&load(text("")), "B");
    let cases: [(&str, NewValue, &str); 3] = [
        (": A [2]", "B".into(), ": B [2]"),
        ("[2]", b.into(), ": B [2]"),
        (": A, B", "B, A".into(), ": B, A"),
    ];
    for (old, new_type, new) in cases {
        let mut model = load(text(old));
        model.set_type(id(&model, "p"), new_type).unwrap();
        assert_equals_text(&model, &text(new));
    }
    let mut model = load(text(": A"));
    assert!(
        model.set_type(id(&model, "p"), "C").is_err()
            && model.set_type(id(&model, "A"), "B").is_err()
    );
    assert_eq!(label(&model, "p"), "part p : A");
}

#[test]
fn a_full_export_keeps_no_relationship_to_the_old_value() {
    let mut model = load(full(&load(TEXT_EXAMPLE)));
    let unresolved = model.unresolved().len();
    model
        .set_value(id(&model, "Camera::mass"), "2 * 0.2 [kg]")
        .unwrap();
    assert_eq!(model.eval("drone.mass").unwrap().to_string(), "1.83 [kg]");
    assert!(model.unresolved().len() <= unresolved);
    assert_eq!(model.check().findings().len(), 0);
}

#[test]
fn a_new_part_usage_is_labelled_as_the_reference_that_it_is() {
    let mut model = load(r#"[{"@type": "PartDefinition", "@id": "d"}]"#);
    let part = model.add_member("d", Class::PartUsage).unwrap();
    assert_eq!(model.get(part).unwrap().label(), "ref part");
    model.set(part, Property::IsComposite, true).unwrap();
    assert_eq!(model.get(part).unwrap().label(), "part");
}

#[test]
fn edits_by_request_leave_every_index_alone() {
    let mut model = load(TEXT_EXAMPLE);
    let [first, drone] = ["Definitions", "Verification"].map(|name| id(&model, name));
    let index = model.get(drone).unwrap().index();
    model
        .edit_by_request(&format!(r#"{{"edit": "remove", "element": "{first}"}}"#))
        .unwrap();
    // These leave enough garbage for several collections.
    for round in 0..40 {
        let name = round.to_string().repeat(50_000);
        let request = format!(
            r#"{{"edit": "set", "element": "{drone}", "properties": {{"declaredName": "{name}"}}}}"#
        );
        model.edit_by_request(&request).unwrap();
    }
    assert_eq!(model.get(drone).unwrap().index(), index);
    assert_eq!(model.len(), model.elements().count());
    assert!(is_same(&model, &load(packed(&model))));
    for request in [
        "[]",
        r#"{"edit": "set"}"#,
        r#"{"edit": "x", "element": "y"}"#,
        r#"{"edit": "create", "class": "Type", "properties": {"isAbstract": [[]]}}"#,
    ] {
        assert_eq!(
            model.edit_by_request(request).unwrap_err().kind(),
            ErrorKind::InvalidEdit
        );
    }
}
