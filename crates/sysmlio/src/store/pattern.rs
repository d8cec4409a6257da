//! References as JSON objects: finding the id, and cutting it out of whatever else the object holds.

use std::ops::Range;

use super::{ID_MARK, Ids, Link};
use crate::base::json_text::{JsonNode, Kind};

/// A shorter id might stand within another string by chance, which would only make more patterns.
const SHORTEST_EMBEDDED_ID: usize = 8;

/// The string under `@id`.
#[inline]
pub(crate) fn id_of(reference: JsonNode) -> Option<JsonNode> {
    reference
        .lone_id()
        .or_else(|| reference.member("@id").filter(|id| id.is_string()))
}

/// Where `id` stands in the value of one of a reference's members. Strings with escapes are left alone, so that any
/// other id which needs none can stand in the same place.
pub(crate) fn place_of_id(value: JsonNode, id: JsonNode) -> Option<Range<usize>> {
    if value.kind() != Kind::String || id.kind() != Kind::String {
        return None;
    }
    let (text, id) = (value.text()?, id.text()?);
    let offset = match text.len().checked_sub(id.len())? {
        0 => (text == id).then_some(0)?,
        _ if id.len() < SHORTEST_EMBEDDED_ID => return None,
        before if text.ends_with(&*id) => before,
        _ => text.find(&*id)?,
    };
    let start = value.content().start + offset;
    Some(start..start + id.len())
}

/// A link to `target` that keeps all of `reference`. `pattern` is only a buffer.
pub(crate) fn decorate(
    ids: &mut Ids,
    target: Link,
    reference: JsonNode,
    pattern: &mut String,
) -> Link {
    let id = id_of(reference);
    pattern.clear();
    pattern.push('{');
    for (key, value) in reference.members() {
        if pattern.len() > 1 {
            pattern.push(',');
        }
        pattern.push_str(key.source());
        pattern.push(':');
        match id.and_then(|id| place_of_id(value, id)) {
            Some(place) => {
                let (source, start) = (value.source(), value.span().start);
                pattern.push_str(&source[..place.start - start]);
                pattern.push(ID_MARK);
                pattern.push_str(&source[place.end - start..]);
            }
            None => value.write_compact(pattern),
        }
    }
    pattern.push('}');
    let pattern = ids.decorations.intern_pattern(pattern);
    ids.decorations.decorate(target, pattern)
}
