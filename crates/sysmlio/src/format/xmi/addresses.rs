//! Turns what a reference says into an id, and gives an id to an element that has none.
//!
//! Where a file has no ids, its references are paths such as `//@ownedRelationship.0/@ownedRelatedElement.0`. Such an
//! element's id is a hash of its owner's id and its last step, so following a path needs no table.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;
use uuid::Uuid;

use crate::Id;

/// The id of an element at the top of a file, which has `position` others before it.
pub(super) fn id_of_root(file: &str, position: &str) -> Uuid {
    let file_name = file.rsplit(['/', '\\']).next().unwrap_or_default();
    Uuid::new_v5(
        &Uuid::NAMESPACE_URL,
        format!("{file_name}#/{position}").as_bytes(),
    )
}

/// The id of what `step`, such as `@ownedRelationship.2`, leads to from its owner.
pub(super) fn id_after_step(owner: Id, step: &str) -> Uuid {
    Uuid::new_v5(&owner.uuid_or_name_based(), step.as_bytes())
}

/// The id in an address such as `id`, `#id` or `other.sysmlx#id`. A path is followed only if `file_without_ids` names
/// the present file. An address such as `other.sysmlx` has no id.
#[inline]
pub(super) fn target_id<'a>(
    address: &'a str,
    file_without_ids: Option<&str>,
) -> Option<Cow<'a, str>> {
    let (file, fragment) = match memchr::memchr(b'#', address.as_bytes()) {
        Some(mark) => (&address[..mark], &address[mark + 1..]),
        None => ("", address),
    };
    match (fragment.strip_prefix('/'), file_without_ids) {
        _ if fragment.is_empty() => None,
        (Some(path), Some(present_file)) => {
            let file = percent_decode_str(file).decode_utf8_lossy();
            let file = if file.is_empty() { present_file } else { &file };
            Some(follow(file, path).to_string().into())
        }
        _ => Some(fragment.into()),
    }
}

fn follow(file: &str, path: &str) -> Uuid {
    let mut steps = path.split('/');
    let position = steps.next().filter(|it| !it.is_empty());
    let root = id_of_root(file, position.unwrap_or("0"));
    steps.fold(root, |owner, step| id_after_step(owner.into(), step))
}

/// The addresses in an attribute. One that leads into another file may have its target's metaclass before it.
pub(super) fn in_attribute(value: &str) -> impl Iterator<Item = &str> {
    let mut words = value.split_ascii_whitespace().peekable();
    std::iter::from_fn(move || {
        let word = words.next()?;
        let is_metaclass =
            |next: &&str| next.contains('#') && word.contains(':') && !word.contains('#');
        Some(words.next_if(is_metaclass).unwrap_or(word))
    })
}
