//! Reading text: its elements, its names and its ids.

use std::collections::HashSet;

use sysmlio::{Diff, Element, FindingKind, Loader, Matching, Model, Property, ReadOptions, Stream};

use crate::support::*;

fn id_of(model: &Model, name: &str) -> String {
    model.lookup(name).unwrap().id().unwrap().to_string()
}

/// The qualified names of what an element specializes.
fn supertypes(model: &Model, name: &str) -> String {
    let supertypes = model.lookup(name).unwrap().supertypes();
    supertypes.map(|it| it.name()).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_example_loads_without_a_finding() {
    let model = load(TEXT_EXAMPLE);
    // The Pilot makes as many elements of it.
    assert_eq!(model.len(), 1390);
    assert_eq!(model.check().findings(), []);
}

#[test]
fn each_spelling_gives_the_same_model() {
    let context = "part def D { port p; } part a : D; part b : D; action x; action y;";
    for (short, long) in [
        (
            "part c : D :> a :>> b;",
            "part c defined by D subsets a redefines b;",
        ),
        ("part def E :> D;", "part def E specializes D;"),
        ("part c ::> a;", "part c references a;"),
        ("part c : D { }", "part 'c' : 'D';"),
        ("connect a.p to b.p;", "connection connect a.p to b.p;"),
        ("bind a = b;", "binding bind a = b;"),
        ("first x then y;", "succession first x then y;"),
        ("metadata def M; @M;", "metadata def M; metadata : M;"),
        ("/* note */", "comment /* note */"),
        ("attribute v = 1 + 2 * 3;", "attribute v = (1 + (2 * 3));"),
        ("part c;", "// one\npart //* two */ c;"),
    ] {
        let lines = |text| lines_without_ids(&load(format!("package P {{ {context} {text} }}")));
        assert_eq!(lines(short), lines(long), "{long}");
    }
}

#[test]
fn a_name_leads_through_imports_aliases_inheritance_and_the_library() {
    let model = load(
        "package A { part def Wheel { attribute size; } alias Tyre for Wheel; private part def Secret; }
         package B { public import A::*; }
         package C {
             private import B::*;
             part def Secret;
             part front : Tyre { attribute wide :>> size; }
             part hidden : Secret;
             attribute weight :> ISQ::mass;
             action step { ref begin :> start; }
         }",
    );
    assert_eq!(supertypes(&model, "front"), "A::Wheel");
    assert_eq!(supertypes(&model, "wide"), "A::Wheel::size");
    assert_eq!(supertypes(&model, "hidden"), "C::Secret");
    assert_eq!(supertypes(&model, "weight"), "ISQBase::mass");
    assert_eq!(supertypes(&model, "begin"), "Actions::Action::start");
}

#[test]
fn the_payload_of_an_accept_action_keeps_that_name_beside_its_own() {
    let model = load("item def V; action a { action t accept signal : V; ref r :> t.payload; }");
    assert_eq!(model.warnings(), []);
    let declared = "part def A { part x; } part def B :> A { part :>> x; } part c : B { part y :>> x; } ref r :> c.x;";
    assert_eq!(warnings(&load(declared)), ["unresolved-name"]);
}

#[test]
fn a_name_leads_into_any_other_input_in_any_order() {
    let user = b"package Fleet { part mine : SurveyDrone::Drone; part spare : Store::Spare; }";
    let store = b"package Store { class Spare; }";
    for inputs in [[user, &store[..], EXAMPLE], [EXAMPLE, store, user]] {
        let model = merged(&inputs);
        assert_eq!(supertypes(&model, "mine"), "SurveyDrone::Drone");
        assert_eq!(supertypes(&model, "spare"), "Store::Spare");
    }
}

#[test]
fn a_name_that_does_not_resolve_is_a_finding_and_survives_writing() {
    let mut loader = Loader::new();
    loader.name_input("pump.sysml");
    let text = "package P {\n    part def Größe;\n    part größe : P::Grösse;\n}\n";
    loader.read_slice(text.as_bytes()).unwrap();
    let model = loader.finish().unwrap();
    let [finding] = &model.warnings()[..] else {
        panic!("{:?}", model.warnings())
    };
    assert_eq!(finding.kind(), FindingKind::UnresolvedName);
    let place = &finding.places()[0];
    assert_eq!(
        (place.input(), place.line(), place.column()),
        (Some("pump.sysml"), 3, 21)
    );
    assert_eq!(place.suggestion(), Some("P::'Größe'"));
    for copy in [load(packed(&model)), load(self::text(&model)), model] {
        assert!(sysml(&copy).contains(": P::'Grösse';"), "{}", sysml(&copy));
    }
}

#[test]
fn a_missing_import_of_the_library_is_suggested() {
    let warnings = load("attribute x : Real;").warnings();
    assert_eq!(
        warnings[0].places()[0].suggestion(),
        Some("ScalarValues::Real")
    );
    let warnings = load("private import ScalarValue::*;").warnings();
    assert_eq!(warnings[0].places()[0].suggestion(), Some("ScalarValues"));
}

/// Other files refer to these ids, so they must never change.
#[test]
fn ids_are_the_same_in_every_release() {
    let model =
        load("package P { part def D { doc /* d */ } part p : D [2] = 1; connect p to p; }");
    let ids: Vec<_> = model
        .elements()
        .map(|it| it.id().unwrap().to_string()[..8].to_owned())
        .collect();
    assert_eq!(
        ids.join(" "),
        "dd0c9010 d80028fa 46375143 c38ae139 5dbd9880 1e63e499 80549d20 cca7f702 52908ebb 622f4c2d \
         0b617a12 955603ab 8000f9b6 1e37800f 60b79eb7 fe80e70e d4b98ae4 4a8ef35d e9975ca1 77a02518 \
         6ba5c492 c97eaf5a 5749d6e3 52a62624 cc915f9d c28060fc 91f1cc99 0fc6b520"
    );
}

#[test]
fn changing_one_declaration_changes_no_other_id() {
    let ids = |model: &Model| -> HashSet<_> {
        model
            .elements()
            .map(|it| it.id().unwrap().to_string())
            .collect()
    };
    let before = load(TEXT_EXAMPLE);
    for (place, addition) in [
        ("part airframe", "part gimbal; connect gimbal to camera;"),
        (
            "flow of Image",
            "flow of Power from battery.output.power to controller.supply.power;",
        ),
        (
            "satisfy Requirements::flightTime by drone",
            "satisfy Requirements::R3 by drone;",
        ),
        (
            "private import Design::Drone",
            "private import Components::*;",
        ),
    ] {
        let after = load(TEXT_EXAMPLE.replace(place, &format!("{addition} {place}")));
        assert!(
            after.len() > before.len() && ids(&before).is_subset(&ids(&after)),
            "{addition}"
        );
    }
    let heavier = load(TEXT_EXAMPLE.replace("default 0.62", "default 0.92"));
    let diff = Diff::new(&before, &heavier, Matching::Id);
    assert_eq!(
        (
            diff.added().len(),
            diff.removed().len(),
            diff.changed().len()
        ),
        (0, 0, 1)
    );
}

#[test]
fn equal_declarations_get_different_ids() {
    let text = b"package P { part a; part a; connect a to a; connect a to a; }";
    assert_eq!(merged(&[text, text]).len(), 2 * load(text).len());
}

#[test]
fn a_standard_library_package_has_the_standard_ids() {
    let model = load("standard library package ScalarValues { datatype Real; }");
    assert_eq!(
        id_of(&model, "Real"),
        "14c0aa22-5489-59b5-b438-ded26e83ba31"
    );
    assert_ne!(
        id_of(&load("package ScalarValues { datatype Real; }"), "Real"),
        id_of(&model, "Real")
    );
}

#[test]
fn text_as_people_save_it_gives_the_same_model() {
    let plain = "package '駆動' {\n\tdoc /* Größe,\n\t * مرحبا */\n\tpart 'Двигатель'; // note\n\tpart m :> 'Двигатель';\n}";
    let expected = text(&load(plain));
    assert!(expected.contains(r"Größe,\nمرحبا"), "{expected}");
    let utf_16 = |bytes_of: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{plain}")
            .encode_utf16()
            .flat_map(bytes_of)
            .collect()
    };
    let variants: [Vec<u8>; 7] = [
        format!("\u{feff}{plain}").into(),
        plain.replace('\n', "\r\n").into(),
        plain.replace('\n', "\r").into(),
        plain.replace('\'', "").into(),
        gzip(plain.as_bytes()),
        utf_16(u16::to_le_bytes),
        utf_16(u16::to_be_bytes),
    ];
    for (number, variant) in variants.iter().enumerate() {
        assert_eq!(text(&load(variant)), expected, "variant {number}");
    }
}

#[test]
fn the_size_of_the_chunks_makes_no_difference() {
    let text = format!("\u{feff} // a note\n/* a comment */ {TEXT_EXAMPLE}");
    let in_chunks = |size| outcome(text.as_bytes(), size, ReadOptions::default());
    assert!(in_chunks(1) == in_chunks(usize::MAX) && in_chunks(7).contains("SurveyDrone"));
}

#[test]
fn a_stream_gives_the_elements_of_a_text() {
    let mut stream = Stream::new(TEXT_EXAMPLE.as_bytes());
    let mut objects = Vec::new();
    while let Some(element) = stream.next_element().unwrap() {
        objects.push(element.to_json());
    }
    assert!(
        objects
            == load(TEXT_EXAMPLE)
                .elements()
                .map(Element::to_json)
                .collect::<Vec<_>>()
    );
}

#[test]
fn a_number_that_64_bits_cannot_hold_keeps_its_digits() {
    for number in ["99999999999999999999", "1e999", "12.5"] {
        let model = load(format!("attribute x = {number};"));
        let literal = model.lookup("x").unwrap().children().next().unwrap();
        assert_eq!(shown(literal, Property::Value), number);
    }
}

#[test]
fn long_and_wide_texts_load() {
    const COUNT: usize = 5000;
    let repeated = |item: &dyn Fn(usize) -> String| (1..COUNT).map(item).collect::<String>();
    for text in [
        format!("attribute sum = 0{};", repeated(&|n| format!(" + {n}"))),
        format!("attribute list = (0{});", repeated(&|n| format!(", {n}"))),
        format!(
            "part def D0 {{ part x; }} {}",
            repeated(&|n| format!("part def D{n} :> D{} {{ part :>> x; }}", n - 1))
        ),
        format!(
            "package P0 {{ part x; }} {} part y :> P{}::x;",
            repeated(&|n| format!("package P{n} {{ public import P{}::*; }}", n - 1)),
            COUNT - 1
        ),
        format!(
            "part a0; {}",
            repeated(&|n| format!("alias a{n} for a{};", n - 1))
        ),
    ] {
        let model = load(&text);
        assert_eq!(model.warnings(), [], "{text:.60}");
        assert_eq!(load(sysml(&model)).len(), model.len(), "{text:.60}");
    }
}

#[test]
fn circles_end() {
    for text in [
        "alias a for b; alias b for a; part p : a;",
        "package A { public import B::*; part p : X; } package B { public import A::*; }",
        "part def A :> B { part :>> x; } part def B :> A;",
        "part a :> a.b; part def D :> D::E;",
    ] {
        assert_eq!(warnings(&load(text)), ["unresolved-name"], "{text}");
    }
}
