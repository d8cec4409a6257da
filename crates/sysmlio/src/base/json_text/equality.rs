//! Whether two JSON texts are one value.

use super::{JsonNode, Kind, Tape};
use crate::base::simd::Baseline;
use crate::base::sorting;

/// Whether two valid texts are the same value. The order of an object's keys makes no difference,
/// and neither do the escapes in a string. Numbers must be written alike.
pub(crate) fn is_same_value(left: &str, right: &str) -> bool {
    if left == right {
        return true;
    }
    // Only what follows a number shows that it has ended.
    let [left, right] = [left, right].map(|text| [text.as_bytes(), b" "].concat());
    let (mut left_tape, mut right_tape) = (Tape::default(), Tape::default());
    let left = left_tape.leading(Baseline, &left, usize::MAX);
    let right = right_tape.leading(Baseline, &right, usize::MAX);
    let Some(top) = left.zip(right) else {
        return false;
    };

    // A list of what is still to compare, since recursion could overflow the stack.
    let mut pairs = vec![top];
    while let Some((left, right)) = pairs.pop() {
        let (left_parts, right_parts) = (parts(left), parts(right));
        let is_alike = match left.kind() {
            Kind::Object => right.kind() == Kind::Object,
            _ if left.is_array() => right.is_array(),
            _ if left.is_string() => left.text() == right.text(),
            _ => left.source() == right.source(),
        };
        if !is_alike || left_parts.len() != right_parts.len() {
            return false;
        }
        pairs.extend(left_parts.into_iter().zip(right_parts));
    }
    true
}

/// The items of an array, or the keys and values of an object in the order of the keys.
fn parts(value: JsonNode<'_>) -> Vec<JsonNode<'_>> {
    if value.is_array() {
        return value.items().collect();
    }
    let mut members: Vec<_> = value.members().collect();
    sorting::sort_by_key(&mut members, |(key, _)| (key.text(), key.span().start));
    let pairs = members.into_iter().map(|(key, value)| [key, value]);
    pairs.flatten().collect()
}
