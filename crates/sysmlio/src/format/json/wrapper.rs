//! Recognizes a *wrapper*: an object that holds items in one of its arrays, such as JSON-LD's
//! `{"@graph": […]}`, a script's `{"elements": […]}`, or a commit with its `change`.
//!
//! The keys that say what the object itself is may follow that array, which may be too long to
//! keep. So the array's content alone decides. An array that is empty, or that holds only plain
//! values, is a value like any other.

use super::heading::Heading;
use crate::base::json_text::{JsonNode, Wrappers};
use crate::store::Intake;
use crate::{Class, FindingKind, Property};

pub(super) const CHANGE_KEY: &str = "change";
const GRAPH_KEY: &str = "@graph";
const ELEMENTS_KEY: &str = "elements";

pub(super) const WRAPPERS: Wrappers = Wrappers {
    certain_key: GRAPH_KEY,
    possible_keys: [
        (CHANGE_KEY, |item| Heading::of(item).is_change()),
        (ELEMENTS_KEY, |item| {
            let heading = Heading::of(item);
            heading.type_name.is_some() || heading.element_id.is_some() || heading.is_change()
        }),
    ],
};

pub(super) fn is_wrapping_key(key: JsonNode) -> bool {
    [CHANGE_KEY, GRAPH_KEY, ELEMENTS_KEY]
        .iter()
        .any(|name| key.is(name))
}

/// Whether this member, with other content in its array, could make its object a wrapper.
pub(super) fn may_hold_items(key: JsonNode, value: JsonNode) -> bool {
    value.items().next().is_some() && is_wrapping_key(key)
}

/// Whether an object that has no type or id is the wrapper of a model without elements.
pub(super) fn is_empty_wrapper(object: JsonNode) -> bool {
    let is_empty_array = |value: JsonNode| value.is_array() && value.items().next().is_none();
    [GRAPH_KEY, ELEMENTS_KEY]
        .iter()
        .any(|key| object.member(key).is_some_and(is_empty_array))
}

/// Whether an object without a type has a key that only an element would have. Its `change` does
/// not make it a commit then.
pub(super) fn has_key_of_element(object: JsonNode) -> bool {
    object.members().any(|(key, _)| {
        let property = key.text().and_then(|name| Property::from_name(&name));
        // Every API record may have a name.
        property.is_some_and(|property| property != Property::Name)
    })
}

/// Warns of each element that lies anywhere under a wrapper's other keys, where none is read.
pub(super) fn warn_of_skipped_elements(intake: &mut Intake, wrapper: JsonNode) {
    // JSON-LD's context names the keys of elements, but holds none.
    for (key, value) in wrapper.members().filter(|(key, _)| !key.is("@context")) {
        warn_of_elements_in(intake, key, value);
    }
}

/// Warns of each element anywhere in the value of a member that is not read.
pub(super) fn warn_of_elements_in(intake: &mut Intake, key: JsonNode, value: JsonNode) {
    let key = key.text();
    let mut unvisited = vec![value];
    while let Some(node) = unvisited.pop() {
        let heading = Heading::of(node);
        let type_name = heading.type_name.and_then(JsonNode::text);
        let has_metaclass = type_name.is_some_and(|name| {
            Class::from_name(name.strip_prefix("sysml:").unwrap_or(&name)).is_some()
        });
        if has_metaclass || heading.element_id.is_some() {
            let id = heading.id.or(heading.element_id).and_then(JsonNode::text);
            let id = id.as_deref().map(Into::into);
            let log = &mut intake.dataset.log;
            log.note(FindingKind::SkippedElement, None, key.as_deref(), id);
        } else {
            let first_child = unvisited.len();
            unvisited.extend(node.children());
            unvisited[first_child..].reverse();
        }
    }
}
