//! Input that cannot be read: each error has the right kind and place, and says what is wrong.

use sysmlio::{Error, ErrorKind, Limits, Loader, Model, ReadOptions, Stream};

use crate::support::*;

fn error(input: impl AsRef<[u8]>) -> Error {
    Model::from_slice(input.as_ref()).unwrap_err()
}

#[test]
fn an_error_says_where_and_why() {
    let error = error("[\n {\"@type\": \"Package\", \"@id\": \"p\",\n  \"declaredName\": tru }]");
    assert_eq!(error.kind(), ErrorKind::Syntax);
    assert_eq!(error.line(), Some(3));
    assert_eq!(error.element(), Some("p"));
    assert_eq!(error.property(), Some("declaredName"));
    assert_eq!(error.offset().unwrap() - error.column().unwrap(), 35);
    assert!(error.excerpt().unwrap().contains("declaredName"));
}

#[test]
fn common_mistakes_in_hand_written_json_are_named() {
    let cases = [
        ("[{},\n]", "trailing comma"),
        (r#"{"a": 1, }"#, "trailing comma"),
        ("[ // none\n]", "comments"),
        ("// mine\n[]", "comment"),
        ("```json", "Markdown"),
        ("\0\0\0[", "UTF-32"),
    ];
    for (input, words) in cases {
        assert!(error(input).message().contains(words), "{input}");
    }
}

#[test]
fn a_truncated_file_never_reads_as_a_smaller_model() {
    let small = model(serde_json::Value::Array(
        json(&load(EXAMPLE)).as_array().unwrap()[..4].to_vec(),
    ));
    for whole in [
        text(&small).trim().as_bytes().to_vec(),
        packed(&small),
        gzip(&packed(&small)),
    ] {
        for length in 2..whole.len() {
            assert_eq!(
                error(&whole[..length]).kind(),
                ErrorKind::Truncated,
                "at {length}"
            );
        }
    }
}

#[test]
fn a_stream_gives_the_elements_before_a_fault_and_then_the_fault() {
    let mut stream = Stream::new(&br#"[{"@id": "a"}, {"@id": "b"}, {"@id"}]"#[..]);
    assert!(stream.next_element().unwrap().is_some() && stream.next_element().unwrap().is_some());
    assert_eq!(stream.next_element().unwrap_err().kind(), ErrorKind::Syntax);
}

#[test]
fn a_failed_loader_gives_no_model() {
    let mut loader = Loader::new();
    loader.push(br#"[{"@id": "a"}, x"#).unwrap_err();
    assert!(loader.finish().is_err());
}

#[test]
fn an_input_that_is_not_a_model_is_recognized() {
    let cases: [(&[u8], &str); 8] = [
        (br#"{"json": {}, "ns": {}, "content": 7}"#, "SysON"),
        (
            b"Dear colleague, here is the model.",
            "begins with a keyword",
        ),
        (b"<?xml version=\"1.0\"?><xmi:XMI/>", "XMI"),
        (b"<!DOCTYPE html><html>Sign in</html>", "HTML"),
        (br#"{"@type": "Error", "description": "gone"}"#, "gone"),
        (b" \n", "empty"),
        (
            br#"{"name": "package", "version": 1}"#,
            "not a SysML v2 model",
        ),
        (b"[1, 2]", "not a SysML v2 model"),
    ];
    for (input, word) in cases {
        let error = error(input);
        assert_eq!(error.kind(), ErrorKind::NotAModel, "{error}");
        assert!(error.message().contains(word), "{error}");
    }
}

#[test]
fn each_limit_is_named_and_can_be_set() {
    let input = format!(
        r#"[{{"@id": "a", "x": [[[]]]}}, {{"@id": "b", "x": "{}"}}]"#,
        "y".repeat(100)
    );
    let outcome_with =
        |limits: Limits, input: &[u8]| outcome(input, 64, ReadOptions::default().limits(limits));
    let cases = [
        (
            Limits::default().max_depth(4),
            Limits::default().max_depth(5),
            "max-depth",
        ),
        (
            Limits::default().max_element_bytes(100),
            Limits::default().max_element_bytes(130),
            "max-element-bytes",
        ),
        (
            Limits::default().max_elements(1),
            Limits::default().max_elements(2),
            "max-elements",
        ),
    ];
    for (tight, enough, name) in cases {
        for input in [input.as_bytes().to_vec(), gzip(input.as_bytes())] {
            assert!(
                outcome_with(tight, &input).starts_with("Error(Limit")
                    && outcome_with(tight, &input).contains(name),
                "{name}"
            );
            assert!(outcome_with(enough, &input).starts_with('['), "{name}");
        }
    }
    let nested = |depth: usize| {
        format!(
            r#"[{{"@id": "a", "x": {}{}}}]"#,
            "[".repeat(depth - 2),
            "]".repeat(depth - 2)
        )
    };
    assert_eq!(load(nested(256)).len(), 1);
    assert_eq!(error(nested(257)).kind(), ErrorKind::Limit);
}

#[test]
fn errors_and_findings_display_no_control_character() {
    assert!(
        !error("[{\"@id\": \"\\u001b[2J\", \"\\u009b\": \x1b}]")
            .to_string()
            .contains(char::is_control)
    );
    assert!(
        !load(r#"[{"@type": "\u001b[2J", "@id": "a"}]"#).warnings()[0]
            .to_string()
            .contains(char::is_control)
    );
}
