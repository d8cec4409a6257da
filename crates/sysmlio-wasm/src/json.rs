//! The JSON in which values and errors cross to JavaScript.

use sysmlio::{Error, NotAvailable, Reference, Value};

pub fn text(text: &str) -> String {
    Value::Text(text.into()).to_json()
}

pub fn array(mut items: impl Iterator<Item = String>) -> String {
    joined(&mut items)
}

/// Not generic, to keep the module small.
fn joined(items: &mut dyn Iterator<Item = String>) -> String {
    let mut out = String::from("[");
    for item in items {
        out.push_str(if out.len() > 1 { "," } else { "" });
        out.push_str(&item);
    }
    out + "]"
}

/// Leaves out the members that have no value.
fn object(members: &[(&str, Option<String>)]) -> String {
    let mut out = String::from("{");
    for (key, value) in members {
        if let Some(value) = value {
            out.extend([if out.len() > 1 { ",\"" } else { "\"" }, key, "\":", value]);
        }
    }
    out + "}"
}

pub fn reference(reference: Reference) -> String {
    match reference.element() {
        Some(element) => object(&[("at", Some(element.index().to_string()))]),
        None => object(&[
            ("id", reference.id().map(|id| text(&id.to_string()))),
            ("libraryName", reference.library_name().map(text)),
            ("displayName", Some(text(&reference.name()))),
            ("written", Some(Value::Reference(reference).to_json())),
        ]),
    }
}

/// Plain values stand as themselves, and all others as an object whose keys tell what it is.
pub fn value(value: Result<Value, NotAvailable>) -> String {
    /// JavaScript's `Number.MAX_SAFE_INTEGER`.
    const SAFE: u64 = (1 << 53) - 1;
    match value {
        Err(_) => r#"{"notAvailable":true}"#.into(),
        Ok(Value::Reference(own)) => reference(own),
        Ok(Value::References(own)) => array(own.map(reference)),
        Ok(Value::Integer(whole)) if whole.unsigned_abs() > SAFE => {
            object(&[("digits", Some(text(&whole.to_string())))])
        }
        Ok(Value::Digits(digits)) => object(&[("digits", Some(text(digits)))]),
        Ok(Value::Json(json)) => object(&[("json", Some(json.into()))]),
        Ok(plain) => plain.to_json(),
    }
}

pub fn pair(key: &str, value: String) -> String {
    array([text(key), value].into_iter())
}

pub fn error(error: &Error) -> String {
    let number = |number: Option<u64>| number.map(|number| number.to_string());
    object(&[
        ("kind", Some(text(error.kind().code()))),
        ("message", Some(text(&error.to_string()))),
        ("input", error.input().map(text)),
        ("offset", number(error.offset())),
        ("line", number(error.line())),
        ("column", number(error.column())),
        ("excerpt", error.excerpt().map(text)),
        ("element", error.element().map(text)),
        ("property", error.property().map(text)),
    ])
}
