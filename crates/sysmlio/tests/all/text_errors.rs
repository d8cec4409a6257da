//! Text that cannot be read.

use sysmlio::{Error, ErrorKind, Limits, Loader, Model, ReadOptions};

use crate::support::*;

fn load_named(inputs: &[(&str, &[u8])], options: ReadOptions) -> Result<Model, Error> {
    let mut loader = Loader::with_options(options);
    for (name, bytes) in inputs {
        loader.name_input(name);
        loader.read_slice(bytes)?;
    }
    loader.finish()
}

fn error(text: impl AsRef<[u8]>) -> Error {
    load_named(&[("a.sysml", text.as_ref())], ReadOptions::default()).unwrap_err()
}

#[test]
fn a_syntax_error_shows_its_place_and_what_was_expected() {
    let error = error("package P {\r\n  part 'größe' : ;\r\n}");
    assert_eq!(
        (error.kind(), error.line(), error.column()),
        (ErrorKind::Syntax, Some(2), Some(18))
    );
    assert_eq!(
        error.to_string(),
        "a.sysml:2:18: expected a name, found `;`\n      part 'größe' : ;\n                     ^"
    );
}

#[test]
fn one_run_reports_the_errors_of_every_file() {
    let inputs: [(&str, &[u8]); 3] = [
        (
            "a.sysml",
            b"package A {\n part def { x y }\n part fine;\n attribute z = ;\n}",
        ),
        ("b.sysml", b"package B;"),
        ("c.kerml", b"package C { part def D; }"),
    ];
    let first = load_named(&inputs, ReadOptions::default()).unwrap_err();
    let all = std::iter::once(&first).chain(first.further());
    let places: Vec<_> = all
        .map(|it| (it.input().unwrap(), it.line().unwrap()))
        .collect();
    assert_eq!(places, [("a.sysml", 2), ("a.sysml", 4), ("c.kerml", 1)]);
}

#[test]
fn common_mistakes_are_named() {
    for (text, words) in [
        (&b"part frame;"[..], "write it `'frame'`"),
        (b"part a part b;", "expected `;`"),
        (
            b"package P {\n  /* a\n */\n  part a {\n    part b;\n}\n",
            "the `{` in line 4",
        ),
        (b"package P {\n  part a { }\n", "the `{` in line 1"),
        (b"doc /* never closed", "comment"),
        (b"attribute s = \"never closed;", "quote is not closed"),
        (b"part 'Gr\xf6\xdfe';", "UTF-8"),
        (b"<!DOCTYPE html><html>", "HTML"),
        (b"version https://git-lfs.github.com/spec/v1", "Git LFS"),
    ] {
        assert!(error(text).message().contains(words), "{}", error(text));
    }
}

#[test]
fn a_cut_off_text_is_never_a_smaller_model() {
    assert_eq!(error("package P { part a;").kind(), ErrorKind::Truncated);
    let whole = TEXT_EXAMPLE.trim_end();
    for length in (1..whole.len()).step_by(13) {
        let kind = error(&whole[..length]).kind();
        assert!(
            matches!(kind, ErrorKind::Syntax | ErrorKind::Truncated),
            "at {length}"
        );
    }
}

#[test]
fn an_error_shows_no_control_character() {
    let shown = error("part \x1b[2J x \u{202e};").to_string();
    assert!(!shown.contains(['\x1b', '\u{202e}']), "{shown:?}");
}

#[test]
fn nesting_has_a_limit() {
    for (before, opening) in [
        ("", "package P { "),
        ("action a { ", "if true { "),
        ("action a { ", "if true { } else "),
        ("attribute x = ", "("),
        ("attribute x = ", "not "),
        ("attribute x = ", "f("),
        ("attribute x = ", "2 ** "),
        ("attribute x = ", "if a ? b else "),
        ("attribute x = ", "a.{ "),
    ] {
        let error = error(before.to_owned() + &opening.repeat(100_000));
        assert_eq!(error.kind(), ErrorKind::Limit, "{opening}: {error}");
    }
}

#[test]
fn the_limits_on_size_hold() {
    for (limits, name) in [
        (Limits::default().max_elements(100), "max-elements"),
        (
            Limits::default().max_element_bytes(100),
            "max-element-bytes",
        ),
        (Limits::default().max_depth(2), "max-depth"),
    ] {
        let options = ReadOptions::default().limits(limits);
        let error = load_named(&[("a.sysml", TEXT_EXAMPLE.as_bytes())], options).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Limit && error.message().contains(name),
            "{error}"
        );
    }
}
