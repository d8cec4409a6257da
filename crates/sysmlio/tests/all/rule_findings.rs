//! What a check with rules reports: names, places, what is not checked, and the options.

use serde_json::json;
use sysmlio::{CheckOptions, ErrorKind, Loader, Model, Severity};

use crate::rules::{codes, with_rules};
use crate::support::*;

const DISTINCT_NAMES: &str = "validateNamespaceDistinguishibility";

/// Each occurrence's line, column, source line and name.
fn places(model: &Model) -> Vec<(u64, u64, String, String)> {
    let report = with_rules(model);
    let errors = report
        .findings()
        .iter()
        .filter(|it| it.kind().severity() == Severity::Error);
    let places = errors.flat_map(|it| it.occurrences()).map(|occurrence| {
        let (place, name) = (occurrence.place().unwrap(), occurrence.name().unwrap());
        (
            place.line(),
            place.column(),
            place.text().into(),
            name.into(),
        )
    });
    places.collect()
}

#[test]
fn the_example_passes() {
    assert_eq!(with_rules(&load(TEXT_EXAMPLE)).to_string(), "");
    // The JSON leaves out what text implies, as small tools do.
    let report = with_rules(&load(EXAMPLE));
    assert_eq!(report.count(Severity::Error), 0);
    assert_eq!(
        codes(&report),
        [
            "validateFeatureEndIsConstant",
            "validatePortDefinitionConjugatedPortDefinition"
        ]
    );
}

#[test]
fn a_place_is_that_of_the_statement_however_the_file_was_saved() {
    let text = "package 'Größe' {\n  attribute 质量;  attribute 质量;\n  part def A {\n    part p;\n  }\n  attribute a :\n    A;\n}"
        .replace("质量", "'质量'");
    let line = "attribute '质量';  attribute '质量';";
    let expected = [
        (2, 3, line.into(), "'Größe'::'质量'".into()),
        (2, 20, line.into(), "'Größe'::'质量'".into()),
        (6, 3, "attribute a :".into(), "'Größe'::a".into()),
    ];
    for saved in [
        text.clone(),
        format!("\u{feff}{}", text.replace('\n', "\r\n")),
        text.replace('\n', "\r"),
    ] {
        assert_eq!(places(&load(saved)), expected);
    }
}

#[test]
fn a_place_is_in_its_own_file_also_after_an_edit_and_a_further_load() {
    let mut model = Model::default();
    for (name, text) in [
        ("a.sysml", "part def A;\nattribute a : A;"),
        ("b.sysml", "\n\nattribute b : A;"),
    ] {
        let mut loader = Loader::extending(model, Default::default());
        loader.name_input(name);
        loader.read_slice(text.as_bytes()).unwrap();
        model = loader.finish().unwrap();
    }
    let owner = model.lookup("A").unwrap().id().unwrap().to_string();
    model.add_text(&owner, "attribute c : A;").unwrap();
    let report = with_rules(&model);
    let occurrences = report.findings()[0].occurrences().iter();
    let places: Vec<_> = occurrences
        .map(|it| {
            it.place()
                .map(|place| (place.input().unwrap(), place.line()))
        })
        .collect();
    assert_eq!(places, [Some(("a.sysml", 2)), Some(("b.sysml", 3)), None]);
}

#[test]
fn a_rule_that_needs_a_missing_element_is_counted_and_is_no_fault() {
    // Each of these would be a fault if `Gone` were nothing at all.
    let model = load(
        "part def A { part x; }
         part def B :> Gone { part y; connect y to A::x; }
         individual i : Gone;
         attribute n : Gone; part p [n];
         ref r = Gone(1, 2);
         action a { perform Gone; assign Gone := 1; }",
    );
    let report = with_rules(&model);
    assert!(
        codes(&report).iter().all(|&code| code == "unresolved-name"),
        "{report:#}"
    );
    for code in [
        "validateSubsettingFeaturingTypes",
        "validateOccurrenceUsageIndividualUsage",
        "validateMultiplicityRangeBoundResultTypes",
        "validateInvocationExpressionParameterRedefinition",
        "validatePerformActionUsageReference",
        "validateAssignmentActionUsageReferentIsTimeVarying",
    ] {
        let open = report.not_checked().iter().find(|it| it.code() == code);
        assert_eq!(
            open.expect(code).message(),
            "not checked: it needs `Gone`, which is unresolved"
        );
    }
    let json: serde_json::Value = serde_json::from_str(&report.to_json()).unwrap();
    assert_eq!(json["notChecked"], total_count(report.not_checked()));
    assert_eq!(json["warnings"], 0);
}

#[test]
fn own_names_clash_even_if_a_supertype_is_missing() {
    let report = with_rules(&load("part def A :> Gone { part x; part x; }"));
    assert_eq!(codes(&report), ["unresolved-name", DISTINCT_NAMES]);
}

/// Leaving out any one element must not make up a fault.
#[test]
fn a_piece_of_a_sound_model_has_no_fault() {
    let whole = json(&load(
        "port def P { in item i; } part def A { port p : P; attribute m default 1; }
         calc def C { in x; x + 1 } requirement def R { subject s : A; require constraint { s.m > 0 } }
         part a : A { :>> m = C(2); port q : ~P [1]; connect p to q; flow q.i to p.i;
             state s { entry; then t; state t; accept after 1 [SI::s] if m > 1 then t; }
             action b { action c; then fork f; then decide; } }
         requirement r : R; satisfy r by a; metadata def M { attribute v; } @M { v = 1; }",
    ));
    assert_eq!(codes(&with_rules(&model(whole.clone()))), [""; 0]);
    for position in 0..whole.as_array().unwrap().len() {
        let mut piece = whole.clone();
        let left_out = piece.as_array_mut().unwrap().remove(position);
        let report = with_rules(&model(piece));
        assert_eq!(
            codes(&report)
                .iter()
                .find(|&&it| it != "unresolved-reference"),
            None,
            "{left_out}\n{report:#}"
        );
    }
}

#[test]
fn what_a_tool_leaves_out_is_no_fault() {
    let mut elements = json(&load("action a { fork f; } attribute x = 1 + 2;"));
    remove_keys(&mut elements, &["isComposite"]);
    for element in elements.as_array_mut().unwrap() {
        if element["direction"] == "in" {
            element["isImpliedIncluded"] = true.into();
        }
    }
    let report = with_rules(&model(elements));
    assert_eq!(codes(&report), [""; 0]);
    let open: Vec<_> = report.not_checked().iter().map(|it| it.code()).collect();
    assert_eq!(
        open,
        [
            "validateInvocationExpressionParameterRedefinition",
            "validateControlNodeIsComposite"
        ]
    );
}

#[test]
fn only_own_members_of_one_kind_are_an_error() {
    for (text, expected) in [
        ("part <x> a; item x;", [2, 0]),
        ("part a; part b; alias a for b;", [2, 0]),
        ("part a; attribute a;", [0, 2]),
        ("part def A { part x; } part a : A { part x; }", [0, 1]),
        (
            "part def A { part x; } part def B { part x; } part a : A, B;",
            [0, 1],
        ),
        ("part def A { part x; } part a : A { part :>> x; }", [0, 0]),
        (
            "package P { part x; } package Q { private import P::*; part x; part <y> y; }",
            [0, 0],
        ),
    ] {
        let report = with_rules(&load(text));
        let counts = [Severity::Error, Severity::Warning].map(|severity| report.count(severity));
        assert_eq!(counts, expected, "{text}");
    }
}

#[test]
fn a_name_is_never_taken_for_a_part_of_the_message() {
    let report = with_rules(&load(
        "part def '{0}\u{1b}[2J'; attribute '{9}' : '{0}\u{1b}[2J';",
    ));
    assert!(
        report.findings()[0]
            .message()
            .starts_with("the attribute `'{9}'` is typed by `'{0}")
    );
    assert!(!format!("{report}{report:#}").contains('\u{1b}'));
}

#[test]
fn a_finding_lists_five_elements_or_all() {
    let abstract_elements =
        (0..9).map(|number| json!({"@type": "Import", "@id": uuid(number), "x": 1}));
    let elements = serde_json::Value::from_iter(abstract_elements).to_string();
    let model = merged(&[elements.as_bytes(), "part x;".repeat(9).as_bytes()]);
    for (all, expected) in [(false, 5), (true, 9)] {
        let report = model
            .check_with(&CheckOptions::default().rules(true).all(all))
            .unwrap();
        for code in ["abstract-class", "unknown-key", DISTINCT_NAMES] {
            let finding = report
                .findings()
                .iter()
                .find(|it| it.code() == code)
                .unwrap();
            let counts = (
                finding.count(),
                finding.elements().len(),
                finding.occurrences().len(),
            );
            assert_eq!(counts, (9, expected, expected), "{code}");
        }
    }
}

#[test]
fn an_allowed_code_is_not_counted_and_must_exist() {
    let model = load("part x; part x : Gone;");
    let options = CheckOptions::default().rules(true);
    let allowing = options
        .clone()
        .allow(DISTINCT_NAMES)
        .allow("unresolved-name");
    assert_eq!(
        model.check_with(&allowing).unwrap().count(Severity::Error),
        0
    );
    let error = model
        .check_with(&options.allow("validateNamespaceDistinguishability"))
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::UnknownName);
    assert!(
        error
            .to_string()
            .ends_with(&format!("did you mean `{DISTINCT_NAMES}`?"))
    );
}

#[test]
fn long_chains_and_cycles_are_checked_to_their_end() {
    let chain: String = (0..3000)
        .map(|at| format!("part def D{} :> D{at};\n", at + 1))
        .collect();
    let model = load(format!(
        "part def D0 :> D3000;\n{chain} attribute a : D3000; attribute n = n; part p [n];"
    ));
    assert!(codes(&with_rules(&model)).contains(&"validateAttributeUsageType"));
}

#[test]
fn a_message_tells_the_cause_and_names_what_was_written() {
    for (text, expected) in [
        (
            "action def A { in a; out b; } action x : A { out :>> b; }",
            "`b` has the position of `A::a`",
        ),
        (
            "calc def K { in m = 1; in v; } calc k : K { in :>> v = 3; }",
            "by its position it redefines `K::m`",
        ),
        (
            "part c; requirement r { subject = c; } satisfy r by c;",
            "remove `by`",
        ),
        (
            "item def F; part def X { port p; port q; flow of F from p to q; }",
            "write each end with a dot",
        ),
        (
            "action b { if 1 { action a; } }",
            "`1` stands where another kind of value is needed",
        ),
        (
            "part def A { attribute m; } part def B { attribute :>> A::m; }",
            "let the owner specialize",
        ),
        ("part a; part b : a;", "subset that with `:>`"),
        (
            "item def I; state s { action a; state b; transition first a accept I then b; }",
            "remove `accept I`",
        ),
    ] {
        let report = with_rules(&load(text));
        assert!(
            report.findings().len() == 1 && report.findings()[0].message().contains(expected),
            "{report:#}"
        );
    }
}

#[test]
fn one_mistake_is_not_repeated_for_each_name_or_heir() {
    for (text, expected) in [
        ("part def A; action x : A;", [1, 1]),
        ("enum def E { a; a; b; }", [2, 0]),
    ] {
        let report = with_rules(&load(text));
        let counts = [Severity::Error, Severity::Warning].map(|severity| report.count(severity));
        assert_eq!(counts, expected, "{report:#}");
    }
}

#[test]
fn a_quantity_that_may_be_a_duration_is_no_fault() {
    let report = with_rules(&load(
        "action a { attribute t : Time::TimeInstantValue; attribute d : Quantities::ScalarQuantityValue;
             accept after t - t; accept after QuantityCalculations::max(d, d); accept after 1 [SI::s] + 2 [SI::s]; }",
    ));
    assert_eq!(
        (codes(&report).len(), report.count(Severity::Note)),
        (0, 2),
        "{report:#}"
    );
}

#[test]
fn a_name_is_one_that_leads_to_an_element() {
    let model = load(
        "package P { metadata def M { attribute d; } calc def C; part x { @M { d = C(); } } }",
    );
    assert_eq!(
        with_rules(&model).findings()[0].occurrences()[0].name(),
        Some("P::x")
    );
}

#[test]
fn the_heirs_of_a_wide_type_each_have_their_own_clashes() {
    let attributes: String = (0..300).map(|at| format!("attribute a{at};")).collect();
    let model = load(format!(
        "part def W {{ {attributes} }} part p : W; part q : W {{ attribute a7; }} part r : W;"
    ));
    let report = with_rules(&model);
    let names: Vec<_> = report.findings()[0]
        .occurrences()
        .iter()
        .map(|it| it.name())
        .collect();
    assert_eq!(names, [Some("q::a7")]);
}
