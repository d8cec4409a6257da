//! Makes the *pattern* of a reference that has more keys than `@id`, by cutting the id out of its
//! JSON.
//!
//! Invariant: putting the id back at every mark gives the reference as it was, but for white space.

use std::ops::Range;

use super::{ID_MARK, Ids, Link};
use crate::base::json_text::{JsonNode, Kind};

/// A shorter id might stand within another string by chance, which would only make more patterns.
const SHORTEST_EMBEDDED_ID: usize = 8;

/// The string under a reference's `@id`.
#[inline]
pub(crate) fn id_of(reference: JsonNode) -> Option<JsonNode> {
    reference
        .lone_id()
        .or_else(|| reference.member("@id").filter(|id| id.is_string()))
}

/// Where in the input `id` stands within `value`, which is one of the reference's members.
///
/// Strings with escapes are left alone, so that any other id that needs none can stand in the same
/// place.
pub(crate) fn place_of_id(value: JsonNode, id: JsonNode) -> Option<Range<usize>> {
    if value.kind() != Kind::String || id.kind() != Kind::String {
        return None;
    }
    let text = value.text()?;
    let id = id.text()?;
    let offset = match text.len().checked_sub(id.len())? {
        0 if text == id => 0,
        0 => return None,
        _ if id.len() < SHORTEST_EMBEDDED_ID => return None,
        // A URI ends with its id, which is quicker to check than to search for.
        prefix_length if text.ends_with(&*id) => prefix_length,
        _ => text.find(&*id)?,
    };
    let start = value.content().start + offset;
    Some(start..start + id.len())
}

/// A link to `target` that keeps all of `reference`. `scratch` is a buffer.
pub(crate) fn decorate(
    ids: &mut Ids,
    target: Link,
    reference: JsonNode,
    scratch: &mut String,
) -> Link {
    scratch.clear();
    write_pattern(reference, scratch);
    let pattern = ids.decorations.intern_pattern(scratch);
    ids.decorations.decorate(target, pattern)
}

fn write_pattern(reference: JsonNode, out: &mut String) {
    let id = id_of(reference);
    out.push('{');
    for (position, (key, value)) in reference.members().enumerate() {
        if position > 0 {
            out.push(',');
        }
        out.push_str(key.source());
        out.push(':');
        match id.and_then(|id| place_of_id(value, id)) {
            Some(place) => {
                let source = value.source();
                let source_start = value.span().start;
                out.push_str(&source[..place.start - source_start]);
                out.push(ID_MARK);
                out.push_str(&source[place.end - source_start..]);
            }
            None => value.write_compact(out),
        }
    }
    out.push('}');
}
