//! Finds the elements that fit what a person has typed.
//!
//! Invariant: the elements whose own name, metaclass or id fits come first, in the order of the model.

use std::borrow::Cow;

use super::outline;
use crate::base::spelling::without_case;
use crate::semantics::inference::{self, Query};
use crate::semantics::notation::split_path;
use crate::semantics::{Context, ElementNumber, Node, names, tree};
use crate::store::Stored;
use crate::{Class, Property};

/// A shorter text would match many ids by chance.
const SHORTEST_ID_PREFIX: usize = 4;

/// Replaces the content of a buffer with a text in which letter case makes no difference.
type Fold = fn(&str, &mut String);

pub(crate) fn search(context: &Context, text: &str) -> Vec<ElementNumber> {
    if inference::is_available() && !context.dataset().is_stream {
        return search_with_inference(context, text.trim());
    }
    let lower_case: Fold = |text, folded| *folded = without_case(text);
    Words::new(text.trim(), lower_case).find_in(context)
}

/// Also takes quoted names, paths, aliases and imported names. It is not inlined, so that a browser can fetch it with the
/// library's outline.
#[inline(never)]
fn search_with_inference(context: &Context, text: &str) -> Vec<ElementNumber> {
    let steps: Vec<_> = split_path(text, true)
        .iter()
        .map(|step| step.trim().to_owned())
        .collect();
    let name = match &steps[..] {
        [unquoted] if !unquoted.is_empty() => unquoted,
        _ => text,
    };
    let mut words = Words::new(name, fold_case);
    let mut found = words.find_in(context);
    let aliases = context.nodes().filter(|&node| words.is_in_alias(node));
    found.extend(aliases.map(Node::number));
    let mut query = Query::new(context);
    if steps.len() > 1 {
        found.extend(follow_path(context, &mut query, &steps));
    } else if found.is_empty() {
        found = imported_under(context, &mut query, name);
    }
    query.distinct(found)
}

/// Going through upper case makes one letter of `σ` and `ς`, and likewise `ss` of `ß`. The dot that `İ` leaves is dropped.
fn fold_case(text: &str, folded: &mut String) {
    const DOT_ABOVE: char = '\u{307}';

    folded.clear();
    if text.is_ascii() {
        folded.push_str(text);
        return folded.make_ascii_lowercase();
    }
    let upper = text
        .chars()
        .flat_map(char::to_lowercase)
        .flat_map(char::to_uppercase);
    for letter in upper.flat_map(char::to_lowercase) {
        if letter != DOT_ABOVE || !folded.ends_with('i') {
            folded.push(letter);
        }
    }
}

/// What a path leads to from any element with its first name. The last step may be any part of a name.
fn follow_path(context: &Context, query: &mut Query, steps: &[String]) -> Vec<ElementNumber> {
    let mut first = Words::new(&steps[0], fold_case);
    let starts = context.nodes().filter(|&node| first.is_name_of(node));
    let mut reached: Vec<_> = starts.map(Node::number).collect();
    for alias in context.nodes().filter(|&node| first.is_whole_alias(node)) {
        reached.extend(query.member_fitting(alias.number(), &mut |_| true));
    }
    reached.extend(query.library_packages_named(&mut |name| first.equals(name)));
    for (position, step) in steps.iter().enumerate().skip(1) {
        let is_last = position + 1 == steps.len();
        let mut words = Words::new(step, fold_case);
        let mut members = Vec::new();
        for namespace in reached {
            // Every part inherits much from the library, so that counts only under its whole name.
            let mut fits = |name: &str, is_from_library: bool| match is_last {
                true if !is_from_library || namespace.is_of_library() => words.is_in(name),
                _ => words.equals(name),
            };
            members.extend(query.members_fitting(namespace, &mut fits));
            // Some tools write no memberships.
            let owner = namespace.row_id().map(|row_id| context.node(row_id));
            for child in owner.into_iter().flat_map(tree::children) {
                if names_of(child).any(|name| fits(&name, false)) {
                    members.push(child.number());
                }
            }
        }
        reached = query.distinct(members);
    }
    reached
}

/// What the model imports under this whole name, such as `kg` from the library.
fn imported_under(context: &Context, query: &mut Query, name: &str) -> Vec<ElementNumber> {
    let imports = context.nodes().filter(|node| node.is_a(Class::Import));
    let importers = imports.filter_map(tree::parent).map(Node::number);
    let mut words = Words::new(name, fold_case);
    let importers = query.distinct(importers.collect());
    query.imported_fitting(&importers, &mut |name| words.equals(name))
}

fn names_of(node: Node<'_>) -> impl Iterator<Item = Cow<'_, str>> {
    [Property::Name, Property::ShortName]
        .into_iter()
        .filter_map(move |property| names::effective_name(node, property).ok()?)
}

/// The names that a membership which may be an alias gives to its member.
fn given_names(node: Node<'_>) -> impl Iterator<Item = &str> {
    let properties = [Property::MemberName, Property::MemberShortName].into_iter();
    let properties = properties.filter(move |_| node.class() == Some(Class::Membership));
    properties.filter_map(move |property| node.supplied_text(property))
}

/// Compares names with one text.
struct Words {
    fold: Fold,
    /// The text, folded.
    wanted: String,
    /// Whether a UUID could begin with it. If not, no UUID needs to be turned into text.
    may_begin_uuid: bool,
    /// A buffer for a folded name.
    folded: String,
}

impl Words {
    fn new(text: &str, fold: Fold) -> Self {
        let mut wanted = String::new();
        fold(text, &mut wanted);
        let may_begin_uuid = wanted
            .bytes()
            .all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
        Self {
            fold,
            wanted,
            may_begin_uuid,
            folded: String::new(),
        }
    }

    /// The elements that have the text in a name, as their metaclass, or at the start of their id.
    #[inline(never)]
    fn find_in(&mut self, context: &Context) -> Vec<ElementNumber> {
        let mut found = Vec::new();
        for node in context.nodes() {
            if node.class_name().eq_ignore_ascii_case(&self.wanted)
                || self.is_in_name(node, Property::Name)
                || self.is_in_name(node, Property::ShortName)
                || self.begins_id(node)
            {
                found.push(node.number());
            }
        }
        found
    }

    fn is_in(&mut self, name: &str) -> bool {
        (self.fold)(name, &mut self.folded);
        self.folded.contains(&self.wanted)
    }

    fn equals(&mut self, name: &str) -> bool {
        (self.fold)(name, &mut self.folded);
        self.folded == self.wanted
    }

    fn is_in_name(&mut self, node: Node, property: Property) -> bool {
        matches!(names::effective_name(node, property), Ok(Some(name)) if self.is_in(&name))
    }

    fn is_name_of(&mut self, node: Node) -> bool {
        node.is_a(Class::Namespace) && names_of(node).any(|name| self.equals(&name))
    }

    fn is_in_alias(&mut self, node: Node) -> bool {
        given_names(node).any(|name| self.is_in(name)) && outline::is_alias(node)
    }

    fn is_whole_alias(&mut self, node: Node) -> bool {
        given_names(node).any(|name| self.equals(name)) && outline::is_alias(node)
    }

    fn begins_id(&self, node: Node) -> bool {
        let Some(id) = node.id() else { return false };
        if self.wanted.len() < SHORTEST_ID_PREFIX || (!self.may_begin_uuid && id.uuid().is_some()) {
            return false;
        }
        let mut buffer = [0; 36];
        let start = id.text(&mut buffer).get(..self.wanted.len());
        start.is_some_and(|start| start.eq_ignore_ascii_case(&self.wanted))
    }
}
