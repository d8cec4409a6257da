//! Writing text, and what that loses.

use serde_json::json;
use sysmlio::{ErrorKind, Format, Model, WriteOptions};

use crate::support::*;

/// Each has every form of a part of the grammar, as the writer spells it, and makes no sense otherwise. The
/// number is that of the Pilot's elements.
const FORMS: [(&str, Format, usize); 6] = [
    (include_str!("../text/behavior.sysml"), Format::SysML, 719),
    (
        include_str!("../text/expressions.sysml"),
        Format::SysML,
        646,
    ),
    (include_str!("../text/imports.sysml"), Format::SysML, 78),
    (include_str!("../text/kernel.kerml"), Format::KerML, 314),
    (include_str!("../text/scopes.sysml"), Format::SysML, 410),
    (include_str!("../text/structure.sysml"), Format::SysML, 651),
];

/// The code and the property of each loss.
fn losses(model: &Model, format: Format) -> Vec<String> {
    let losses = model.losses(&WriteOptions::new(format)).unwrap();
    let describe =
        |it: &sysmlio::Finding| format!("{} {}", it.kind().code(), it.property().unwrap_or("-"));
    let mut described: Vec<_> = losses.iter().map(describe).collect();
    described.dedup();
    described
}

#[test]
fn every_form_is_written_as_it_was_read() {
    for (text, format, count) in FORMS {
        let model = load(text);
        assert_eq!((model.len(), model.warnings()), (count, vec![]));
        // The copy no longer knows that it was text.
        let copy = load(packed(&model));
        assert_eq!(
            String::from_utf8(written(&copy, WriteOptions::new(format))).unwrap(),
            text
        );
        assert_eq!(losses(&model, format), [""; 0]);
    }
}

#[test]
fn what_is_implied_is_left_out() {
    let model = load(TEXT_EXAMPLE);
    assert_eq!(sysml(&load(full(&model))), sysml(&model));
    assert_eq!(
        lines_without_ids(&load(sysml(&model))),
        lines_without_ids(&model)
    );
}

#[test]
fn brackets_stand_only_where_they_are_needed() {
    for (given, expected) in [
        ("((1 + 2)) * (3)", "(1 + 2) * 3"),
        ("(1 - 2) - (3 - 4)", "1 - 2 - (3 - 4)"),
        ("(2 ** 3) ** (4 ** 5)", "(2 ** 3) ** 4 ** 5"),
        (
            "(not true) or (not (true and false))",
            "not true or not (true and false)",
        ),
        ("(if true ? 1 else 2) + (-3)", "(if true ? 1 else 2) + -3"),
    ] {
        assert_eq!(
            sysml(&load(format!("attribute x = {given};"))),
            format!("attribute x = {expected};\n")
        );
    }
}

#[test]
fn a_name_is_the_shortest_that_resolves() {
    let model = load(
        "package A { part def D; package B { part def D; part near : A::B::D; part far : A::D; } }
         package C { private import A::B::*; part imported : A::B::D; package A; part hidden : $::A::D; }",
    );
    let text_of = |name| model.lookup(name).unwrap().to_text().unwrap();
    let quantity = "attribute m :> ISQ::mass;\n";
    assert_eq!(sysml(&load(quantity)), quantity);
    assert_eq!(text_of("near"), "part near : D;\n");
    assert_eq!(text_of("far"), "part far : A::D;\n");
    assert_eq!(text_of("hidden"), "part hidden : $::A::D;\n");
}

#[test]
fn a_users_text_stays_text() {
    for odd in [
        "part",
        "a b",
        "it's",
        "back\\slash",
        "line\nbreak",
        "'; part x; '",
        "*/ part x; /*",
        "\"",
        "名",
        "1st",
        "",
    ] {
        let model = model(json!([
            {"@type": "Package", "@id": "p", "declaredName": odd, "ownedRelationship": [{"@id": "m"}]},
            {"@type": "OwningMembership", "@id": "m", "ownedRelatedElement": [{"@id": "c"}]},
            {"@type": "Comment", "@id": "c", "body": odd, "locale": odd},
        ]));
        let again = load(sysml(&model));
        assert_eq!(again.len(), 5, "{odd}");
        let value = |class: &str, key| {
            let element = again
                .elements()
                .find(|it| it.class_name() == class)
                .unwrap();
            element.entry(key).unwrap().to_string()
        };
        assert_eq!(
            [value("Package", "declaredName"), value("Comment", "locale")],
            [odd, odd]
        );
        let is_reported = losses(&model, Format::SysML).contains(&"lost-value body".into());
        assert_eq!(value("Comment", "body") != odd, is_reported, "{odd}");
    }
}

#[test]
fn what_text_cannot_hold_is_reported() {
    let model = model(json!([
        {"@type": "PartUsage", "@id": "p", "declaredName": "p", "colour": "red", "aliasIds": ["q"],
         "ownedRelationship": [{"@id": "t"}]},
        {"@type": "FeatureTyping", "@id": "t", "typedFeature": {"@id": "p"}, "type": {"@id": "elsewhere"}},
        {"@type": "Gadget", "@id": "g"},
    ]));
    assert_eq!(sysml(&model), "part p : elsewhere;\n");
    assert_eq!(
        losses(&model, Format::SysML),
        [
            "lost-id -",
            "lost-element -",
            "lost-value aliasIds",
            "lost-value colour",
            "lost-target -"
        ]
    );
    assert_eq!(losses(&model, Format::Json), [""; 0]);
}

#[test]
fn merging_texts_into_one_loses_nothing() {
    assert_eq!(
        losses(&merged(&[b"package A;", b"package B;"]), Format::SysML),
        [""; 0]
    );
}

#[test]
fn notes_are_reported_for_every_format() {
    let model = load("part a; // why");
    for format in [Format::Json, Format::MessagePack, Format::SysML] {
        assert_eq!(losses(&model, format), ["lost-notes -"]);
    }
}

#[test]
fn the_other_notation_gets_the_nearest_metaclass_and_a_report() {
    let model = load("part def D;");
    assert_eq!(
        written(&model, WriteOptions::new(Format::KerML)),
        b"struct D;\n"
    );
    assert_eq!(losses(&model, Format::KerML), ["lost-value @type"]);
}

#[test]
fn an_element_that_text_does_not_declare_has_none() {
    let model = load("part a;");
    let error = model.at(1).unwrap().to_text().unwrap_err();
    assert!(error.kind() == ErrorKind::UnknownName && error.message().contains("OwningMembership"));
}
