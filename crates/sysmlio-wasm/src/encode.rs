//! The form in which the value of a property crosses to JavaScript.
//!
//! Standard JSON is not enough there: `JSON.parse` rounds large integers, a reference must become
//! an element, and a value may be not available. `js/sysmlio/src/connection.ts` decodes this form.
//!
//! Invariant: every object is one of those below, and its keys tell which. JSON from the input is
//! wrapped, so that it cannot be mistaken for one of them.
//!
//! | Value | Form |
//! |---|---|
//! | A reference to an element of the model | `{"at": index}` |
//! | Any other reference | `{"id": …, "libraryName": …, "displayName": …, "written": …}` |
//! | A number that `JSON.parse` might round | `{"digits": "…"}` |
//! | Other JSON from the input | `{"json": …}` |
//! | Not available | `{"notAvailable": true}` |

use sysmlio::{JsonText, NotAvailable, Reference, References, Value};

/// JavaScript's `Number.MAX_SAFE_INTEGER`.
const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

pub fn value(value: Result<Value, NotAvailable>) -> JsonText {
    let Ok(value) = value else {
        return tagged("notAvailable", true.into());
    };
    match value {
        Value::Reference(target) => reference(target),
        Value::References(targets) => references(targets),
        Value::Integer(integer) if integer.unsigned_abs() > MAX_SAFE_INTEGER => {
            tagged("digits", integer.to_string().into())
        }
        Value::List(items) => JsonText::array(items.into_iter().map(|item| self::value(Ok(item)))),
        Value::Digits(digits) => tagged("digits", digits.into()),
        Value::Json(_) => tagged("json", JsonText::from(&value)),
        _ => JsonText::from(&value),
    }
}

pub fn references(references: References) -> JsonText {
    JsonText::array(references.map(reference))
}

/// `[name, value]`. JavaScript makes a `Map` from an array of these, which keeps any name and their
/// order. An object would not.
pub fn pair(name: &str, value: JsonText) -> JsonText {
    JsonText::array([name.into(), value])
}

fn reference(reference: Reference) -> JsonText {
    match reference.element() {
        Some(element) => tagged("at", element.index().into()),
        None => JsonText::object([
            ("id", reference.id().into()),
            ("libraryName", reference.library_name().into()),
            ("displayName", reference.name().into()),
            ("written", reference.into()),
        ]),
    }
}

fn tagged(tag: &str, content: JsonText) -> JsonText {
    JsonText::object([(tag, content)])
}
