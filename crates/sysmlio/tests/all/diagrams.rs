//! What diagrams show. Each expected line follows from the source text.

use serde_json::Value as Json;
use sysmlio::{Element, Model};

use crate::reports::{apollo_forms, vehicle_forms};
use crate::support::{data, load, outlined};

/// A diagram without its ids, as one line for each node, compartment, edge and omission.
fn drawn(element: Element) -> Vec<String> {
    let diagram: Json = serde_json::from_str(&element.diagram().unwrap().to_json()).unwrap();
    let items = |json: &Json| json.as_array().unwrap().clone();
    let text = |json: &Json| json.as_str().unwrap().to_owned();
    let mut names: Vec<String> = Vec::new();
    let mut lines = Vec::new();
    for node in items(&diagram["nodes"]) {
        let (shape, title) = (text(&node["shape"]), text(&node["title"]));
        let mut name = title.split(" :").next().unwrap().to_owned();
        if name.is_empty() {
            name = format!("({shape})");
        }
        if let Some(parent) = node["parent"].as_u64().filter(|&parent| parent > 0) {
            name = format!("{}/{name}", names[parent as usize]);
        }
        lines.push(format!("{shape} {name}"));
        for compartment in items(&node["compartments"]) {
            let entries = items(&compartment["lines"]);
            let entries: Vec<_> = entries.iter().map(|line| text(&line["text"])).collect();
            let title = text(&compartment["title"]);
            lines.push(format!("{name} [{title}] {}", entries.join("; ")));
        }
        names.push(name);
    }
    for edge in items(&diagram["edges"]) {
        let [from, to] = ["from", "to"].map(|end| &names[edge[end].as_u64().unwrap() as usize]);
        let (kind, label) = (text(&edge["kind"]), text(&edge["label"]));
        lines.push(format!("{kind} {from} -> {to} {label}").trim().into());
    }
    for omission in items(&diagram["leftOut"]) {
        let (label, reason) = (text(&omission["label"]), text(&omission["reason"]));
        lines.push(format!("left out {label}: {reason}"));
    }
    lines
}

#[track_caller]
fn assert_shows(source: &str, name: &str, expected: &[&str]) {
    let lines = drawn(load(source).lookup(name).unwrap());
    for line in expected {
        assert!(
            lines.contains(&line.to_string()),
            "no `{line}` in {lines:#?}"
        );
    }
}

#[test]
fn a_state_machine_has_a_start_and_labelled_transitions() {
    let source = "item def Go; action warm;
        state def S {
            entry; then off;
            state off;
            accept go : Go if true do action beep then on;
            state on { entry warm; do action run; exit action cool; state idle; }
            transition first on.idle then off;
            transition first on accept after 5 [SI::s] then done;
        }";
    let expected = [
        "box S",
        "box off",
        "box on",
        "on [] entry warm; do action run; exit action cool",
        "box on/idle",
        "start (start)",
        "done (done)",
        "succession (start) -> off",
        "transition off -> on go : Go [true] / action beep",
        "transition on/idle -> off",
        "transition on -> (done) after 5 [s]",
    ];
    assert_eq!(drawn(load(source).lookup("S").unwrap()), expected);
}

#[test]
fn an_entry_action_that_does_something_is_listed_beside_the_start() {
    let source = "action def Init; state def S { entry action init : Init; then a; state a; }";
    let expected = ["S [] entry action init : Init", "succession (start) -> a"];
    assert_shows(source, "S", &expected);
}

#[test]
fn an_action_flow_has_forks_decisions_and_bodies() {
    let source = "item def Part; action def A { in n : ScalarValues::Integer;
        first start; then fork f; then a; then b;
        action a { out made : Part; } then j;
        action b { in used; } then j;
        join j; then decide d; if n > 1 then c; else e;
        action c; then terminate;
        action e; then while n < 3 { action x; then action y; } then done;
        flow a.made to b.used; }";
    let expected = [
        "A [parameters] in n : ScalarValues::Integer",
        "succession (start) -> f",
        "fork f",
        "succession f -> a",
        "succession f -> b",
        "join j",
        "decision d",
        "transition d -> c [n > 1]",
        "transition d -> e [else]",
        "succession c -> (terminate)",
        "succession n < 3/(box)/x -> n < 3/(box)/y",
        "succession n < 3 -> (done)",
        "flow a -> b Part (made → used)",
    ];
    assert_shows(source, "A", &expected);
}

#[test]
fn ends_are_found_however_they_are_written() {
    let source = "part outside { port o; }
        part def Base { part a { port p; part deep { port q; } attribute x; } }
        part top : Base {
            port edge { port inner; } attribute y;
            part :>> a;
            bind top.edge = a.deep.q;
            bind y = a.x;
            connect a::p to edge.inner;
            connection far connect a.p to outside.o;
            allocate a to far;
            connection loose;
        }";
    let expected = [
        "binding edge -> :>> a/deep.q =",
        "binding y -> :>> a/x =",
        "connection :>> a/p -> edge.inner",
        "connection :>> a/p -> outside.o far",
        "elsewhere outside.o",
        "top [connections] connection loose",
        "left out allocate a to far: one of its ends is itself a connection",
        "typing top -> Base",
    ];
    assert_shows(source, "top", &expected);
    // A connection is shown in its owner.
    assert_shows(source, "far", &expected);
}

#[test]
fn a_message_is_found_by_the_events_that_name_it() {
    let source = "item def Ping; occurrence talk {
        part a { event ping.sourceEvent; } part b { event ping.targetEvent; } message ping of Ping; }";
    let lines = drawn(load(source).lookup("talk").unwrap());
    let is_arrow = |line: &String| line.starts_with("message a -> b ping of Ping");
    assert!(lines.iter().any(is_arrow), "{lines:#?}");
}

#[test]
fn a_requirement_has_its_text_constraints_and_traces() {
    let source = "requirement def Limit { doc /* Light\n * enough. */ subject s; require constraint { 1 < 2 } }
        requirement r : Limit { assume constraint { doc /* Dry weather. */ } requirement inner; }
        part light; part heavy; satisfy r by light; not satisfy r by heavy;
        verification weigh { objective { verify r; } }";
    let expected = [
        "r [text] Light enough.",
        "r [subject] ^s",
        "r [assumes] Dry weather.",
        "r [requires] ^{ 1 < 2 }",
        "box inner",
        "satisfy light -> r «satisfy»",
        "not satisfy heavy -> r «not satisfy»",
        "verify weigh -> r «verify»",
    ];
    assert_shows(source, "r", &expected);
}

#[test]
fn what_has_no_room_is_named() {
    let parts: String = (0..42).map(|number| format!("part p{number};")).collect();
    let source = format!("part top {{ {parts} connect p0 to p41; }}");
    let expected = [
        "box p39",
        "left out part p40: there is no room for it",
        "left out connect p0 to p41: there is no room for one of its ends",
    ];
    assert_shows(&source, "top", &expected);
}

#[test]
fn steps_that_a_box_only_inherits_are_listed() {
    let expected = ["box again", "again [actions] ^again : A"];
    assert_shows("action def A { action again : A; }", "A", &expected);
}

#[test]
fn an_end_that_the_model_lacks_is_named_as_the_cause() {
    let source = r#"[{"@type": "PartUsage", "@id": "top", "declaredName": "top"},
        {"@type": "PartUsage", "@id": "a", "declaredName": "a", "owner": {"@id": "top"}},
        {"@type": "ConnectionUsage", "@id": "c", "owner": {"@id": "top"}, "source": [{"@id": "a"}], "target": [{"@id": "gone"}]}]"#;
    let lines = drawn(load(source).lookup("top").unwrap());
    let omission = lines.last().unwrap();
    assert!(omission.starts_with("left out"), "{lines:#?}");
    assert!(omission.contains("not in the model"), "{omission}");
}

/// The diagram of each element with members. It is sorted, because the order of files is chance.
fn all_diagrams(model: &Model) -> Vec<(String, Vec<String>)> {
    let mut diagrams = Vec::new();
    for (path, element) in outlined(model) {
        if element.outline().next().is_some() {
            let mut lines = drawn(element);
            lines.sort();
            diagrams.push((path, lines));
        }
    }
    diagrams.sort();
    diagrams
}

#[test]
fn a_diagram_is_the_same_for_text_and_for_lean_and_full_exports() {
    let data = data!();
    for forms in [&vehicle_forms(&data)[..], &apollo_forms(&data)] {
        let of_text = all_diagrams(&forms[0]);
        assert!(of_text.len() > 200, "{}", of_text.len());
        for export in &forms[1..] {
            let of_export = all_diagrams(export);
            assert_eq!(of_export.len(), of_text.len());
            for (expected, actual) in of_text.iter().zip(&of_export) {
                assert_eq!(actual, expected);
            }
        }
    }
}

#[test]
fn what_the_subject_itself_depends_on_stands_outside_it() {
    let model = load("part def Goal; part def Step { dependency Step to Goal; }");
    let json = model.lookup("Step").unwrap().diagram().unwrap().to_json();
    assert!(
        json.contains(r#""shape":"elsewhere","parent":null"#),
        "{json}"
    );
    assert!(
        json.contains(r#""kind":"dependency","from":0,"to":1"#),
        "{json}"
    );
}

#[test]
fn other_tools_give_a_text_without_documentation_and_a_target_without_an_end() {
    let corpus = data!().join("corpus");
    let bike = Model::open(corpus.join("ansys-sam/2026-05_requirements.json")).unwrap();
    let lines = drawn(bike.lookup("BikeWeightValuesRedefined").unwrap());
    let has_text =
        |line: &String| line.ends_with("[text] Weight of bike shall be less than 12 kg.");
    assert!(lines.iter().any(has_text), "{lines:#?}");

    let flashlight = Model::open(corpus.join("api-services/2021-05_flashlight.json")).unwrap();
    let lines = drawn(flashlight.lookup("States::flashlightStates").unwrap());
    for arrow in ["transition off -> on", "transition on -> off"] {
        assert!(
            lines.iter().any(|line| line.starts_with(arrow)),
            "{lines:#?}"
        );
    }
}

#[test]
fn a_constraint_keeps_its_formula_beside_its_words() {
    let source =
        "requirement r { attribute m; require constraint light { doc /* Not heavy. */ m < 5 } }
        verification v { objective { verify r; } }";
    assert_shows(source, "r", &["r [requires] light { m < 5 } Not heavy."]);
    assert_shows(source, "v", &["v [verifies] r"]);
}

#[test]
fn a_line_that_has_only_a_value_keeps_its_keyword() {
    let source = "part car; requirement r { subject = car; }";
    assert_shows(source, "r", &["r [subject] subject = car"]);
}

#[test]
fn nothing_is_drawn_that_the_source_does_not_say() {
    let model = load("part def Two { part t; } part def Sub :> Two { part u :>> t; part v :>> t; }
        part talk { part a { port p; } part b { port p; } message n from a to b; flow f { end ::> a.p; end ::> b.p; } }
        part tank { port p; } part spare :> tank { part e; connect tank.p to e; }
        state def Base { state a; state b; transition t first a then b; }
        state def Derived :> Base { state c; transition t first a then c; }");
    let edges = |name| {
        let mut lines = drawn(model.lookup(name).unwrap());
        lines.retain(|line| line.contains(" -> ") && !line.contains(&format!(" {name} -> ")));
        lines
    };
    assert_eq!(edges("Sub"), [""; 0]);
    assert_eq!(edges("talk"), ["message a -> b n", "flow a/p -> b/p f"]);
    assert_eq!(edges("spare"), ["connection tank.p -> e"]);
    assert_eq!(edges("Derived"), ["transition a -> c", "transition a -> b"]);
    assert_shows(
        "class A; type F conjugates A;",
        "F",
        &["conjugation F ~ A -> A «conjugate»"],
    );
}

#[test]
fn an_inherited_connection_that_names_its_owner_ends_at_the_heir() {
    let source = "part car { port p; part e; connect car.p to e; } part mine :> car;";
    assert_shows(source, "mine", &["connection p -> e"]);
}

#[test]
fn a_connection_inside_another_is_named_as_left_out() {
    let source = "part top { part a { part x; } part b; allocate a to b { allocate a.x to b; } }";
    let expected = ["left out allocate a.x to b: it lies inside another connection"];
    assert_shows(source, "top", &expected);
}
