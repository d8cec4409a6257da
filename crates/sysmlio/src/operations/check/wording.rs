//! Names elements in the messages of a check, and finds their places in text.

use uuid::Uuid;

use crate::base::Map;
use crate::operations::query::label::{label, lower_case_words};
use crate::semantics::inference::Obstacle;
use crate::semantics::inference::validation::{Name, Term};
use crate::semantics::notation::{name_in_reference, write_name};
use crate::semantics::{Context, Node, names, tree};
use crate::store::Stored;
use crate::{Class, NotAvailable, Place};

/// A name has at most this many segments. That keeps the findings of a very deep model from growing with the
/// square of its depth.
const MOST_SEGMENTS: usize = 64;
/// A message quotes this many characters of a declaration.
const LONGEST_QUOTE: usize = 60;

/// The qualified name of the element, or of the nearest one around it that has one. Unlike the property, it is
/// also given to the second of two members with one name.
pub(super) fn nearest_name(node: Node) -> Option<String> {
    let mut outwards = std::iter::successors(Some(node), |&inner| tree::parent(inner));
    let mut segments = Vec::new();
    for element in outwards.by_ref().take(MOST_SEGMENTS) {
        let name = names::name_or_short_name(element).ok().flatten();
        match name.filter(|name| !name.is_empty() && !element.is_a(Class::Membership)) {
            Some(name) => segments.push(name),
            // No name leads through an element that has none. Only a root is passed over.
            None if tree::parent(element).is_some() => segments.clear(),
            None => {}
        }
    }
    let mut name = String::from(if outwards.next().is_some() { "…" } else { "" });
    for segment in segments.iter().rev() {
        if !name.is_empty() {
            name.push_str("::");
        }
        write_name(segment, &mut name);
    }
    Some(name).filter(|_| !segments.is_empty())
}

/// The start of the element's declaration, in backquotes.
pub(super) fn declaration(node: Node) -> String {
    let label = label(node);
    match label.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("`{}…`", &label[..end]),
        None => format!("`{label}`"),
    }
}

/// What stands at a place that reading has noted, and what may have been meant.
pub(super) fn word_at(place: &Place) -> String {
    match place.suggestion() {
        Some(suggestion) => format!("`{}`; did you mean `{suggestion}`?", place.text()),
        None => format!("`{}`", place.text()),
    }
}

/// Why a rule has no answer. A name that leads nowhere is given as it was written.
pub(super) fn obstacle(context: &Context, obstacle: Obstacle) -> String {
    if let Obstacle::Missing(link) = obstacle
        && let Some(name) = name_in_reference(context.store(), link)
    {
        return format!("it needs `{name}`, which is unresolved");
    }
    NotAvailable::from_obstacle(context, obstacle).reason()
}

/// Puts the terms in the places of `{0}`, `{1 kind}` and so on. What a term holds is never taken for such a place.
pub(super) fn fill_in(template: &str, terms: &[Term]) -> String {
    let mut pieces = template.split('{');
    let mut message = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (place, rest) = piece
            .split_once('}')
            .expect("a place in a template is closed");
        let position = place.trim_end_matches(" kind").parse::<usize>();
        let term = &terms[position.expect("a place in a template has a number")];
        message += &match &term.name {
            Name::Written(name) if !place.ends_with("kind") => format!("`{name}`"),
            Name::Declaration(node) if !place.ends_with("kind") => declaration(*node),
            _ => kind(term.class),
        };
        message += rest;
    }
    message
}

/// A metaclass in plain words, such as `an item definition`.
fn kind(class: Class) -> String {
    let words = lower_case_words(class.name());
    // Those that begin with `u` are spoken with a consonant, as `usage` is.
    match words.starts_with(['a', 'e', 'i', 'o']) {
        true => format!("an {words}"),
        false => format!("a {words}"),
    }
}

/// The places in text of some elements.
pub(super) struct Places(Map<Uuid, Option<Place>>);

impl Places {
    pub fn of<'m>(context: &Context, nodes: impl Iterator<Item = Node<'m>>) -> Self {
        let mut places = Map::with_hasher(context.store().hasher());
        if context.dataset().elements_from_text > 0 {
            places.extend(nodes.flat_map(candidates).map(|id| (id, None)));
        }
        #[cfg(feature = "text")]
        if let Some(origins) = &context.dataset().origins {
            origins.fill_in(&mut places);
        }
        Self(places)
    }

    pub fn get(&self, node: Node) -> Option<Place> {
        candidates(node).find_map(|id| self.0.get(&id)?.clone())
    }
}

/// The ids whose place may stand for the element's. What the notation adds by itself, such as a default
/// multiplicity, has no place, and is at most a relationship away from its owner.
fn candidates(node: Node<'_>) -> impl Iterator<Item = Uuid> {
    let is_edited = node.number().index() >= node.context().dataset().first_edited_row;
    let owner = tree::parent(node).filter(|_| !is_edited);
    std::iter::once(node)
        .chain(owner)
        .filter_map(|node| node.id()?.uuid())
}
