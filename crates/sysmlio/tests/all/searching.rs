//! Searching for elements, and finding what uses one.

use sysmlio::{Element, Model};

use crate::reports::vehicle_forms;
use crate::support::{data, load, outlined};

const MODEL: &str = "package Top {
    public import Parts2::*;
    private import SI::*;
    package Parts2 {
        part def Vehicle { attribute mass; attribute dryMass; part 'front-axle'; }
        alias Auto for Vehicle;
    }
    part car : Vehicle;
    part 'Straße'; part 'οδός'; part 'İzmir'; part 'ЖУК';
}";

fn found(model: &Model, text: &str) -> String {
    let labels: Vec<_> = model.search(text).map(Element::label).collect();
    labels.join(", ")
}

#[test]
fn a_search_takes_partial_paths_imports_aliases_and_quotes() {
    let model = load(MODEL);
    for (text, expected) in [
        ("Vehicle::mass", "attribute mass, attribute dryMass"),
        ("vehicle::DRY", "attribute dryMass"),
        ("Top::Vehicle", "part def Vehicle"),
        ("car.dryMass", "attribute dryMass"),
        ("car::'front-axle'", "part 'front-axle'"),
        ("'front-ax", "part 'front-axle'"),
        ("auto", "alias Auto for Vehicle"),
        ("Auto :: dry", "attribute dryMass"),
        ("Vehicle::nothing", ""),
        ("nothing::mass", ""),
    ] {
        assert_eq!(found(&model, text), expected, "{text}");
    }
    let first_name = |text| model.search(text).next().unwrap().display_name();
    assert_eq!(first_name("KG"), "SI::kilogram");
    assert_eq!(first_name("si::kilogram"), "SI::kilogram");
}

#[test]
fn a_search_ignores_letter_case_in_any_script() {
    let model = load(MODEL);
    for (text, name) in [
        ("STRASSE", "Straße"),
        ("ΟΔΌΣ", "οδός"),
        ("izmir", "İzmir"),
        ("жук", "ЖУК"),
    ] {
        assert_eq!(found(&model, text), format!("part '{name}'"));
    }
}

fn users(element: Element) -> Vec<String> {
    element.used_by().into_iter().map(Element::label).collect()
}

#[test]
fn a_user_is_the_declaration_and_not_the_relationship() {
    let model = load(
        "package P {
            port def Plug; item def Go; attribute limit = 2;
            part a { port p : Plug; attribute twice = 2 * (limit + limit); }
            part b { port q : ~Plug; part many [limit]; }
            connect a.p to b.q;
            flow of Go from a.p to b.q;
            alias Socket for Plug;
            state s { state x; accept go : Go if limit > 1 then y; state y; }
        }
        package Q { private import P::Plug; }",
    );
    let transition = "transition first x accept go : Go if limit > 1 then y";
    let flow = "flow of Go from a.p to b.q";
    let of = |name| users(model.lookup(name).unwrap());
    assert_eq!(
        of("Plug"),
        [
            "port p : Plug",
            "port q : ~Plug",
            "alias Socket for Plug",
            "package Q"
        ]
    );
    assert_eq!(
        of("limit"),
        [
            "attribute twice = 2 * (limit + limit)",
            "part many [limit]",
            transition
        ]
    );
    assert_eq!(of("P::a::p"), ["connect a.p to b.q", flow]);
    assert_eq!(of("Go"), [flow, transition]);
    assert_eq!(of("x"), [transition]);
    assert_eq!(of("P"), [""; 0]);
}

#[test]
fn users_are_the_same_for_text_and_for_lean_and_full_exports() {
    let [of_text, of_lean, of_full] = vehicle_forms(&data!()).map(|model| {
        let mut all = Vec::new();
        for (path, element) in outlined(&model) {
            let mut labels = users(element);
            labels.sort();
            if !labels.is_empty() {
                all.push((path, labels));
            }
        }
        all.sort();
        all
    });
    assert!(of_text.len() > 400, "{}", of_text.len());
    for of_export in [of_lean, of_full] {
        for (expected, actual) in of_text.iter().zip(&of_export) {
            assert_eq!(actual, expected);
        }
        assert_eq!(of_export.len(), of_text.len());
    }
}
