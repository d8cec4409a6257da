//! What to call an element, or the target of a reference, in text for people. Unlike its `name`,
//! this always exists.

use crate::notation::printer::known_links;
use crate::semantics::notation::{name_in_reference, split_qualified_name, write_name};
use crate::semantics::{Answer, Context, Node, inference, library, names, tree};
use crate::store::{Link, Stored};
use crate::{Class, Property};

/// Deeper than this, a qualified name is no help, and a list of them would grow with the square of
/// the depth.
const DEEPEST_QUALIFIED: usize = 64;

/// Its qualified name, or else its name, or else its metaclass and id.
pub(crate) fn display_name(node: Node) -> String {
    let mut ancestors = std::iter::successors(Some(node), |&descendant| tree::parent(descendant));
    if ancestors.nth(DEEPEST_QUALIFIED).is_none()
        && let Some(qualified_name) = node
            .get(Property::QualifiedName)
            .ok()
            .and_then(Answer::into_text)
    {
        return qualified_name.into_owned();
    }
    if let Some(name) = quoted_name(node) {
        return name;
    }
    match node.id() {
        Some(id) => format!("{} {id}", node.class_name()),
        None => node.class_name().to_owned(),
    }
}

/// Its name or short name, in quotes if the notation needs them.
fn quoted_name(node: Node) -> Option<String> {
    let name = names::name_or_short_name(node).ok()??;
    let mut quoted = String::new();
    write_name(&name, &mut quoted);
    Some(quoted)
}

/// The [`display_name`] of a link's target, or else its name in the standard library, or else its
/// id. An unnamed multiplicity shows as its bounds.
pub(crate) fn target_name(context: &Context, link: Link) -> String {
    if let Some(target) = context.resolve(link) {
        if target.is_a(Class::MultiplicityRange)
            && quoted_name(target).is_none()
            && let Some(bounds) = super::label::label(target).strip_prefix("multiplicity ")
        {
            return bounds.to_owned();
        }
        return display_name(target);
    }
    let ids = &context.store().ids;
    match ids.target_id(link) {
        Some(id) => library::name(id).map_or_else(|| id.to_string(), str::to_owned),
        None => name_in_reference(context.store(), link)
            .or(ids.json(link))
            .unwrap_or_default(),
    }
}

/// Like [`target_name`], but without the names of owners, and with a feature chain spelled out as
/// `a.b`.
pub(super) fn short_target_name(context: &Context, link: Link) -> String {
    let unqualified = |link| match context.resolve(link) {
        Some(target) => quoted_name(target)
            .or_else(|| inference::is_available().then(|| super::outer::borrowed_name(target))?)
            .unwrap_or_else(|| display_name(target)),
        None => {
            // A package of the library says where a name is from. Anything inside that has mostly been
            // inherited, as `start` has.
            let name = target_name(context, link);
            let is_of_library = context
                .store()
                .ids
                .target_id(link)
                .and_then(library::name)
                .is_some();
            let mut last_name = String::new();
            match &split_qualified_name(&name)[..] {
                [_, _, .., last] if is_of_library => write_name(last, &mut last_name),
                _ => return name,
            }
            last_name
        }
    };
    if let Some(target) = context.resolve(link)
        && target.supplied(Property::DeclaredName).is_none()
    {
        let chain: Vec<_> = known_links(target, Property::ChainingFeature)
            .iter()
            .map(unqualified)
            .collect();
        if !chain.is_empty() {
            return chain.join(".");
        }
    }
    unqualified(link)
}
