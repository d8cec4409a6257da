//! Finds elements by name. Owned members come first, and need neither inference nor the library.

use super::naming::display_name;
use super::outer;
use crate::base::Set;
use crate::base::spelling::did_you_mean;
use crate::semantics::inference::{self, Obstacle, Query};
use crate::semantics::name_index::{self, Scope};
use crate::semantics::notation::split_qualified_name;
use crate::semantics::{Context, ElementNumber, Node, library, names};
use crate::store::Stored;
use crate::{Class, Error, ErrorKind, Model, NotAvailable, Property};

/// How many elements the message about an ambiguous name lists.
const CANDIDATES_SHOWN: usize = 8;

/// The element with this qualified name, in any layer.
pub(crate) fn find(context: &Context, qualified_name: &str) -> Option<ElementNumber> {
    match all_found(context, qualified_name).ok()?[..] {
        [only] => Some(only),
        _ => None,
    }
}

/// The one element with this name from the top of the model or the library. If there is none, all that
/// the name leads to from any element further down. It fails if a missing element or a limit may hide one.
fn all_found(context: &Context, qualified_name: &str) -> Result<Vec<ElementNumber>, Error> {
    if let Some(owned) = find_owned(context, qualified_name) {
        return Ok(vec![owned.number()]);
    }
    if context.dataset().is_stream || !inference::is_available() {
        return Ok(Vec::new());
    }
    all_inferred(context, qualified_name)
}

/// The part of [`all_found`] that needs inference. It is not inlined, so that a browser can fetch it with
/// the library's outline.
#[inline(never)]
fn all_inferred(context: &Context, qualified_name: &str) -> Result<Vec<ElementNumber>, Error> {
    let mut descent = Descent {
        query: Query::new(context),
        obstacle: None,
    };
    let found = descent.search(context, &split_qualified_name(qualified_name));
    match descent.obstacle.filter(|_| found.is_empty()) {
        None => Ok(found),
        Some(obstacle) => {
            let reason = NotAvailable::from_obstacle(context, obstacle).reason();
            let message = format!("`{qualified_name}` cannot be looked up, because {reason}");
            Err(Error::new(ErrorKind::UnknownName, message))
        }
    }
}

/// Follows a path of names through owned, imported and inherited members.
struct Descent<'m> {
    query: Query<'m>,
    /// The first thing that may have hidden a member.
    obstacle: Option<Obstacle>,
}

impl Descent<'_> {
    fn search(&mut self, context: &Context, names: &[String]) -> Vec<ElementNumber> {
        let (first, rest) = (&names[0], &names[1..]);
        let at_top = named(&name_index::candidates(context, None, first), first);
        let mut found = self.descend_from_each(&at_top, rest);
        // All of the library's packages begin with a capital, which spares opening it for most misses.
        if found.is_empty() && first.starts_with(|letter: char| letter.is_ascii_uppercase()) {
            let package = self.query.library_package(first);
            found.extend(package.and_then(|package| self.descend(package, rest)));
        }
        if !found.is_empty() || !at_top.is_empty() || rest.is_empty() {
            found.truncate(1);
            return found;
        }
        let all: Vec<_> = context.nodes().collect();
        // A root namespace may have the first name through an import or an alias.
        let mut roots = all.clone();
        roots.retain(|&node| node.is_a(Class::Namespace) && names::is_root_namespace(node));
        match self.descend_from_each(&roots, names).first() {
            Some(&from_root) => vec![from_root],
            None => self.descend_from_each(&named(&all, first), rest),
        }
    }

    /// The different elements that a path of names leads to from any of `starts`.
    fn descend_from_each(&mut self, starts: &[Node], names: &[String]) -> Vec<ElementNumber> {
        let found = starts
            .iter()
            .filter_map(|start| self.descend(start.number(), names));
        let found = found.collect();
        self.query.distinct(found)
    }

    fn descend(&mut self, start: ElementNumber, names: &[String]) -> Option<ElementNumber> {
        names.iter().try_fold(start, |namespace, name| {
            let member = self.query.member_named(namespace, name);
            self.obstacle = self.obstacle.or(member.err());
            member.ok()?
        })
    }
}

/// The element that this qualified name leads to through owned members alone.
fn find_owned<'m>(context: &'m Context, qualified_name: &str) -> Option<Node<'m>> {
    // Members may share a name, so every element that fits the path so far is followed.
    let mut scopes: Vec<Scope> = vec![None];
    for name in split_qualified_name(qualified_name) {
        let in_scope = |scope| name_index::candidates(context, scope, &name);
        let candidates: Vec<_> = scopes.into_iter().flat_map(in_scope).collect();
        let mut matches = named(&candidates, &name);
        // An element whose name and short name are equal is found twice, which would double at
        // every level.
        let mut seen = Set::with_hasher(context.store().hasher());
        matches.retain(|node| seen.insert(node.row_id()));
        scopes = matches.into_iter().map(Some).collect();
    }
    // In one page of a server's reply the owners are missing, and only the supplied qualified names
    // tell.
    let found = scopes.into_iter().flatten().next();
    found.or_else(|| name_index::with_supplied_path(context, qualified_name))
}

/// The candidates that have this name, and then those that have it as their short name.
pub(crate) fn named<'m>(candidates: &[Node<'m>], name: &str) -> Vec<Node<'m>> {
    let mut matches = Vec::new();
    for property in [Property::Name, Property::ShortName] {
        for &candidate in candidates {
            if names::effective_name(candidate, property)
                .is_ok_and(|found| found.as_deref() == Some(name))
            {
                matches.push(candidate);
            }
        }
    }
    matches
}

/// The element with this id, this qualified name, or this name that no other has.
pub(crate) fn lookup(model: &Model, id_or_name: &str) -> Result<ElementNumber, Error> {
    let context = model.context();
    if let Some(element) = model.get(id_or_name) {
        return Ok(element.number());
    }
    let is_qualified = id_or_name.contains("::");
    // A plain name means an element of the model before a package of the library.
    let found = match is_qualified {
        true => all_found(context, id_or_name)?,
        false => find_owned(context, id_or_name)
            .map(Node::number)
            .into_iter()
            .collect(),
    };
    match found[..] {
        [] => {}
        [only] => return Ok(only),
        _ => {
            let shown = found.iter().take(CANDIDATES_SHOWN);
            let names: Vec<_> = shown
                .map(|&number| outer::display_name(model.numbered(number)))
                .collect();
            let message = format!(
                "`{id_or_name}` leads to {} elements, among them {}",
                found.len(),
                names.join(", ")
            );
            return Err(Error::new(ErrorKind::UnknownName, message));
        }
    }
    let name = split_qualified_name(id_or_name).pop().unwrap_or_default();
    let all: Vec<_> = context.nodes().collect();
    let mut matches = named(&all, &name);
    matches.dedup();

    let shown = || {
        matches
            .iter()
            .take(CANDIDATES_SHOWN)
            .map(|&node| display_name(node))
            .collect::<Vec<_>>()
    };
    let message = match matches[..] {
        [only] if !is_qualified => return Ok(only.number()),
        [] => {
            if let Some(in_library) =
                library::number(id_or_name.into()).or_else(|| find(context, id_or_name))
            {
                return Ok(in_library);
            }
            let known_names = all.iter().filter_map(|node| {
                node.supplied_text(Property::DeclaredName)
                    .or(node.supplied_text(Property::Name))
            });
            format!(
                "no element has the id or name `{id_or_name}`{}",
                did_you_mean(&name, known_names)
            )
        }
        _ if is_qualified => format!(
            "no element is `{id_or_name}`; did you mean {}?",
            shown().join(" or ")
        ),
        _ => format!(
            "{} elements are named `{name}`, among them {}",
            matches.len(),
            shown().join(", ")
        ),
    };
    Err(Error::new(ErrorKind::UnknownName, message))
}
