//! The values of literals, which are repaired or kept but never invented.

use serde_json::{Value as Json, json};
use sysmlio::prelude::*;
use sysmlio::views::{LiteralInteger, LiteralRational};
use sysmlio::{
    Diff, Format, Matching, Model, Property, PropertySet, ReadOptions, Stream, Value, WriteOptions,
};

use crate::support::*;

const CLASSES: [&str; 4] = [
    "LiteralBoolean",
    "LiteralInteger",
    "LiteralRational",
    "LiteralString",
];

/// The JSON of a literal whose value is written as `value`.
fn literal_text(class: &str, number: usize, value: &str) -> String {
    format!(
        r#"{{"@type":"{class}","@id":"{}","value":{value}}}"#,
        uuid(number)
    )
}

fn literal(class: &str, value: &str) -> Model {
    load(literal_text(class, 1, value))
}

fn value_of(model: &Model) -> Value<'_> {
    model.at(0).unwrap().get(Property::Value).unwrap()
}

#[track_caller]
fn assert_label_shows(model: &Model, expected: &str) {
    let label = model.at(0).unwrap().label();
    assert_eq!(label, expected);
}

/// Requires that the value reads as none, is reported as `code`, and survives every output.
#[track_caller]
fn assert_is_kept_but_not_used(class: &str, value: &str, code: &str) {
    let model = literal(class, value);
    let expected: Json = serde_json::from_str(value).unwrap();
    assert_eq!(value_of(&model), Value::Null);
    let report = model.check();
    let codes: Vec<_> = report
        .findings()
        .iter()
        .map(|finding| finding.kind().code())
        .collect();
    assert_eq!(codes, [code]);
    for format in [
        Format::Json,
        Format::JsonLines,
        Format::Commit,
        Format::MessagePack,
    ] {
        for properties in [
            PropertySet::AsRead,
            PropertySet::Stored,
            PropertySet::Minimal,
        ] {
            let output = written(&model, WriteOptions::new(format).properties(properties));
            let context = format!("{class} {value} {format:?} {properties:?}");
            assert_eq!(
                json(&load(&output))[0].get("value"),
                Some(&expected),
                "{context}"
            );
            let mut stream = Stream::new(&output[..]);
            let streamed = stream.next_element().unwrap().unwrap();
            assert_eq!(streamed.get(Property::Value), Ok(Value::Null), "{context}");
        }
    }
}

#[test]
fn null_is_kept_and_is_not_zero() {
    for class in CLASSES {
        assert_is_kept_but_not_used(class, "null", "null-value");
        assert_label_shows(&literal(class, "null"), "null");
    }
    let integer = literal("LiteralInteger", "null");
    let rational = literal("LiteralRational", "null");
    assert_eq!(
        integer.all::<LiteralInteger>().next().unwrap().value(),
        None
    );
    assert_eq!(
        rational.all::<LiteralRational>().next().unwrap().value(),
        None
    );
    let zero = literal("LiteralInteger", "0");
    assert_eq!(Diff::new(&integer, &zero, Matching::Id).changed().len(), 1);
}

#[test]
fn an_absent_value_is_zero_or_false_and_never_becomes_null() {
    let defaults = [
        Value::Boolean(false),
        Value::Integer(0),
        Value::Real(0.0),
        Value::Null,
    ];
    for (class, expected) in CLASSES.into_iter().zip(defaults) {
        let absent = model(json!({"@type": class, "@id": uuid(1)}));
        assert_eq!(value_of(&absent), expected);
        for format in [Format::Json, Format::MessagePack] {
            let options = WriteOptions::new(format).properties(PropertySet::Stored);
            assert_eq!(load(written(&absent, options)).warnings(), []);
        }
    }
}

#[test]
fn a_value_of_the_wrong_kind_is_kept_and_is_not_zero() {
    for (class, value) in [
        ("LiteralInteger", "4.5"),
        ("LiteralInteger", "1e20"),
        ("LiteralInteger", r#""4.5""#),
        ("LiteralInteger", r#""four""#),
        ("LiteralRational", "true"),
        ("LiteralBoolean", r#""maybe""#),
        ("LiteralString", "7"),
    ] {
        assert_is_kept_but_not_used(class, value, "wrong-kind");
        assert_label_shows(&literal(class, value), value);
    }
    let huge = "99999999999999999999";
    assert_eq!(
        value_of(&literal("LiteralInteger", huge)),
        Value::Digits(huge)
    );
}

#[test]
fn a_whole_number_that_is_written_as_a_real_is_repaired() {
    for (value, expected) in [
        ("4.0", 4),
        ("4e0", 4),
        ("0.4E+1", 4),
        ("400e-2", 4),
        (r#""4.0""#, 4),
        ("-1.5e3", -1500),
        ("-0.0", 0),
        ("0e99999999999999999999", 0),
        ("9007199254740993.0", 9_007_199_254_740_993),
        ("-9223372036854775808.0", i64::MIN),
    ] {
        let model = literal("LiteralInteger", value);
        assert_eq!(value_of(&model), Value::Integer(expected), "{value}");
        assert_eq!(json(&model)[0]["value"], json!(expected));
        assert_eq!(warnings(&model).last(), Some(&"real-for-integer"));
    }
}

#[test]
fn a_bound_shows_what_the_file_says() {
    for (value, expected) in [("4.0", "[4]"), ("4.5", "[4.5]"), ("null", "[null]")] {
        let bound = literal_text("LiteralInteger", 1, value);
        let others = json!([
            {"@type": "PartUsage", "@id": "p", "multiplicity": {"@id": "m"}},
            {"@type": "MultiplicityRange", "@id": "m", "bound": [{"@id": uuid(1)}]},
        ]);
        let label = load(format!("{others}{bound}")).at(0).unwrap().label();
        assert!(label.ends_with(expected), "{label}");
    }
}

#[test]
fn negative_zero_without_a_fraction_does_not_gain_one() {
    let integer = literal("LiteralInteger", "-0");
    assert_eq!(
        (value_of(&integer), integer.warnings()),
        (Value::Integer(0), vec![])
    );
    assert!(text(&integer).contains(r#""value":0}"#));
    let unknown = literal("Package", "-0");
    assert!(text(&load(packed(&unknown))).contains(r#""value":-0}"#));
    assert_eq!(
        value_of(&literal("LiteralRational", "-0")).to_json(),
        "-0.0"
    );
}

#[test]
fn the_fast_path_repairs_and_keeps_the_same_values() {
    let values = [
        "4", "4.0", "4.5", "-0", "null", r#""4.0""#, r#""4.5""#, "1e400", "[4.0]",
    ];
    for (first, second) in values
        .iter()
        .flat_map(|first| values.map(|second| (*first, second)))
    {
        let mut input = String::new();
        for number in 0..60 {
            let class = ["LiteralInteger", "LiteralRational"][number % 2];
            let value = if number % 20 < 10 { first } else { second };
            input += &literal_text(class, number, value);
        }
        let read = |options| outcome(input.as_bytes(), usize::MAX, options);
        let expected = read(ReadOptions::default().without_templates());
        assert_eq!(read(ReadOptions::default()), expected);
        assert_eq!(
            read(ReadOptions::default().with_member_templates()),
            expected
        );
    }
}
