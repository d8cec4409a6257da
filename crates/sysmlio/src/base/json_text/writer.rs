//! Building JSON text for results.
//!
//! Invariant: a [`JsonText`] always holds exactly one valid JSON value. So users' text
//! cannot break out of its string, however values are nested.

use std::fmt;

use super::{Tape, string};
use crate::base::simd::Baseline;

/// One JSON value as compact text. The library and every front end write their results with it.
///
/// It is made `from` a string, a `u64` or `usize`, a boolean, an `Option`, an [`Id`](crate::Id), a
/// [`Value`](crate::Value), an [`Element`](crate::Element), a [`Finding`](crate::Finding) or an
/// [`Error`](crate::Error).
///
/// ```
/// use sysmlio::JsonText;
///
/// let result = JsonText::object([
///     ("name", "a \"b\"".into()),
///     ("sizes", JsonText::array([1u64.into(), None::<u64>.into()])),
/// ]);
/// assert_eq!(result.as_str(), r#"{"name":"a \"b\"","sizes":[1,null]}"#);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JsonText(String);

impl JsonText {
    /// `null`.
    pub fn null() -> Self {
        Self("null".into())
    }

    /// An array of these items.
    pub fn array(items: impl IntoIterator<Item = JsonText>) -> Self {
        Self::join_items(&mut items.into_iter())
    }

    /// An object with these keys and values, in their order.
    pub fn object<'a>(members: impl IntoIterator<Item = (&'a str, JsonText)>) -> Self {
        Self::join_members(&mut members.into_iter())
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// `json` itself if it is one valid value, and otherwise a string that holds it.
    pub(crate) fn checked(json: &str) -> Self {
        // Only what follows a number shows that it has ended.
        let terminated = [json.as_bytes(), b" "].concat();
        let mut tape = Tape::default();
        match tape.leading(Baseline, &terminated, usize::MAX) {
            Some(value) if value.span().end == json.trim_ascii_end().len() => Self::trusted(json),
            _ => json.into(),
        }
    }

    /// The caller promises that `json` is one valid, compact value.
    pub(crate) fn trusted(json: impl Into<String>) -> Self {
        Self(json.into())
    }

    /// The caller promises that `print` appends one valid, compact value.
    pub(crate) fn printed(print: impl FnOnce(&mut Vec<u8>)) -> Self {
        let mut bytes = Vec::new();
        print(&mut bytes);
        let Ok(text) = String::from_utf8(bytes) else {
            unreachable!("JSON is printed from strings and ASCII")
        };
        Self(text)
    }

    // The two functions below are not generic, so that a browser downloads only one copy of each.

    fn join_items(items: &mut dyn Iterator<Item = JsonText>) -> Self {
        let mut text = String::from("[");
        for (index, item) in items.enumerate() {
            if index > 0 {
                text.push(',');
            }
            text.push_str(item.as_str());
        }
        text.push(']');
        Self(text)
    }

    fn join_members(members: &mut dyn Iterator<Item = (&str, JsonText)>) -> Self {
        let mut text = String::from("{");
        for (index, (key, value)) in members.enumerate() {
            if index > 0 {
                text.push(',');
            }
            text.push_str(Self::from(key).as_str());
            text.push(':');
            text.push_str(value.as_str());
        }
        text.push('}');
        Self(text)
    }
}

impl From<&str> for JsonText {
    fn from(text: &str) -> Self {
        Self::printed(|out| string::write(Baseline, text, out))
    }
}

impl From<String> for JsonText {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<bool> for JsonText {
    fn from(value: bool) -> Self {
        Self(value.to_string())
    }
}

impl From<u64> for JsonText {
    fn from(number: u64) -> Self {
        Self(number.to_string())
    }
}

impl From<usize> for JsonText {
    fn from(number: usize) -> Self {
        (number as u64).into()
    }
}

/// `None` becomes `null`.
impl<T: Into<JsonText>> From<Option<T>> for JsonText {
    fn from(value: Option<T>) -> Self {
        value.map_or_else(Self::null, Into::into)
    }
}

impl From<JsonText> for String {
    fn from(json: JsonText) -> Self {
        json.0
    }
}

impl fmt::Display for JsonText {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}
