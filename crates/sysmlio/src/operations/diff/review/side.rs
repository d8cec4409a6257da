//! One of the two models under review: its statements, their partners, and what to call them.

use super::is_at_or_just_inside;
use crate::base::{Map, Set};
use crate::operations::query::label::label;
use crate::operations::query::{naming, outline};
use crate::semantics::notation::write_name;
use crate::semantics::{Context, Node, OwnedAs, names, tree};
use crate::store::{Link, RowId, Stored};
use crate::{Class, Value};

/// A name leads through at most this many owners, so that a review does not grow with the depth of a model.
const MOST_OWNERS: usize = 32;
const TOP: &str = "(top level)";

pub(super) struct Side<'m> {
    context: &'m Context,
    other: &'m Context,
    /// By row, the row of its partner in the other model.
    partners: Vec<Option<RowId>>,
    /// For each element that was asked about, its statement.
    statements: Map<RowId, RowId>,
    /// The statements whose outline is known, and all that those list.
    opened: Set<RowId>,
    listed: Set<RowId>,
    /// The short paths that more than one element has.
    ambiguous: Option<Set<String>>,
}

pub(super) fn is_named(node: Node) -> bool {
    !node.is_owned_relationship()
        && matches!(names::name_or_short_name(node), Ok(Some(name)) if !name.is_empty())
}

impl<'m> Side<'m> {
    pub fn new(context: &'m Context, other: &'m Context, partners: Vec<Option<RowId>>) -> Self {
        let hasher = || context.store().hasher();
        Self {
            context,
            other,
            partners,
            statements: Map::with_hasher(hasher()),
            opened: Set::with_hasher(hasher()),
            listed: Set::with_hasher(hasher()),
            ambiguous: None,
        }
    }

    pub fn partner(&self, node: Node) -> Option<Node<'m>> {
        self.partners[node.row_id().index()].map(|row_id| self.other.node(row_id))
    }

    /// The nearest element at or above this one that the outline lists. A membership goes with its member.
    pub fn statement(&mut self, node: Node<'m>) -> Node<'m> {
        let is_member = |content: &Node| content.owned_as() == Some(OwnedAs::RelatedElement);
        let member = node
            .contents()
            .find(is_member)
            .filter(|_| node.is_owned_relationship());
        let start = member.filter(|_| !node.is_a(Class::Import)).unwrap_or(node);
        let mut unknown = Vec::new();
        let mut next = Some(start);
        let mut statement = None;
        while let Some(current) = next.filter(|_| statement.is_none()) {
            statement = self
                .statements
                .get(&current.row_id())
                .map(|&it| self.context.node(it));
            unknown.extend(Some(current).filter(|_| statement.is_none()));
            next = tree::parent(current);
        }
        let mut outer = statement;
        for current in unknown.into_iter().rev() {
            let owner = outer.filter(|&owner| !self.lists(owner, current));
            outer = owner.or(Some(current));
            self.statements
                .insert(current.row_id(), owner.unwrap_or(current).row_id());
        }
        outer.unwrap_or(start)
    }

    /// Whether an element below a statement is a statement itself. What a hidden element has in its body is, since
    /// no label shows that.
    fn lists(&mut self, statement: Node<'m>, node: Node<'m>) -> bool {
        let owner = tree::parent(node).unwrap_or(statement);
        if owner != statement && (!owner.is_a(Class::Usage) || !is_named(node)) {
            return false;
        }
        if self.opened.insert(owner.row_id()) {
            self.listed.extend(outline::inside(owner).map(Node::row_id));
        }
        self.listed.contains(&node.row_id())
    }

    /// Whether a statement without a partner is the top of what was added or removed. A root namespace is no more than
    /// a file, so its members are.
    pub fn begins_subtree(&mut self, statement: Node<'m>) -> bool {
        match tree::parent(statement) {
            Some(owner) => {
                names::is_root_namespace(owner) || {
                    let owner = self.statement(owner);
                    self.partner(owner).is_some()
                }
            }
            None => {
                !names::is_root_namespace(statement) || outline::inside(statement).next().is_none()
            }
        }
    }

    /// Whether it has a partner with another owner. Root namespaces count as one.
    pub fn has_moved(&self, node: Node<'m>) -> bool {
        let owner = |node| tree::parent(node).filter(|&owner| !names::is_root_namespace(owner));
        self.partner(node)
            .is_some_and(|partner| match (owner(node), owner(partner)) {
                (Some(owner_here), Some(partners_owner)) => {
                    self.partner(owner_here) != Some(partners_owner)
                }
                (owner_here, partners_owner) => owner_here.is_some() != partners_owner.is_some(),
            })
    }

    /// The label of a statement, and how many it has inside.
    pub fn summary(&self, statement: Node<'m>) -> String {
        let mut pending = vec![statement];
        let mut count = 0;
        while let Some(next) = pending.pop() {
            let before = pending.len();
            pending.extend(outline::inside(next));
            count += pending.len() - before;
        }
        match count {
            0 => label(statement),
            _ => format!("{} (+{count})", label(statement)),
        }
    }

    /// The name of the nearest named element at or above this one, such as `Battery::mass`. It leaves out as many
    /// packages as it can.
    pub fn place(&mut self, node: Node<'m>) -> String {
        let ambiguous = self.ambiguous.get_or_insert_with(|| {
            let mut seen = Set::with_hasher(self.context.store().hasher());
            let mut repeated = seen.clone();
            let paths = self
                .context
                .nodes()
                .filter(|&it| is_named(it))
                .map(|it| path(it, false));
            repeated.extend(paths.filter(|path| !seen.insert(path.clone())));
            repeated
        });
        match path(node, false) {
            short if short.is_empty() => TOP.into(),
            short if ambiguous.contains(&short) => path(node, true),
            short => short,
        }
    }

    pub fn owner_place(&mut self, node: Node<'m>) -> String {
        tree::parent(node).map_or_else(|| TOP.into(), |owner| self.place(owner))
    }

    /// The targets of one of an element's values, without those whose coming or going has a line of its own.
    pub fn untold_targets(&mut self, node: Node<'m>, value: &Value<'m>) -> Vec<Link> {
        let statement = self.statement(node);
        let mut links: Vec<_> = value.references().filter_map(|it| it.link()).collect();
        links.retain(|&link| {
            let Some(target) = self.context.resolve(link) else {
                return true;
            };
            let is_container = node
                .container()
                .is_some_and(|(container, _)| container == target);
            if is_container || tree::parent(node) == Some(target) {
                // An element points back at what holds it.
                return !self.has_moved(statement)
                    && (self.partner(target).is_some()
                        || !node.is_owned_relationship() && !is_container);
            }
            let is_held = target
                .container()
                .is_some_and(|(container, _)| container == node)
                || tree::parent(target) == Some(node);
            let inner = self.statement(target);
            let is_told =
                self.partner(target).is_none() || inner != statement && self.has_moved(inner);
            !(is_held && is_at_or_just_inside(inner, statement) && is_told)
        });
        links
    }

    /// Whether a link of this model and one of the other lead to partners, or else name the same id.
    pub fn is_same_target(&self, link: Link, others: Link) -> bool {
        match self
            .context
            .resolve(link)
            .and_then(|target| self.partner(target))
        {
            Some(partner) => self.other.resolve(others) == Some(partner),
            None => (self.context.store().ids).same_target(link, &self.other.store().ids, others),
        }
    }

    pub fn target_name(&mut self, link: Link) -> String {
        let Some(target) = self.context.resolve(link) else {
            return naming::target_name(self.context, link);
        };
        match self.statement(target) {
            statement if is_named(statement) => self.place(statement),
            statement => format!("`{}`", label(statement)),
        }
    }
}

/// The names from the outermost type down to an element, and at least two. Or else all of them.
fn path(node: Node, has_packages: bool) -> String {
    let mut names = Vec::new();
    let owners = std::iter::successors(Some(node), |&inner| tree::parent(inner));
    for owner in owners.take(MOST_OWNERS).filter(|&owner| is_named(owner)) {
        if !has_packages && names.len() >= 2 && !owner.is_a(Class::Type) {
            break;
        }
        let mut quoted = String::new();
        write_name(
            &names::name_or_short_name(owner)
                .ok()
                .flatten()
                .unwrap_or_default(),
            &mut quoted,
        );
        names.push(quoted);
    }
    names.reverse();
    names.join("::")
}
