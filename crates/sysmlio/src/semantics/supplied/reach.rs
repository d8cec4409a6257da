//! Finds the elements whose supplied derived values a change may outdate.
//!
//! A supplied value was computed for the model as it was read. So it is enough to know what
//! depended on what at that time: this is built once, before the first change. It gives each
//! element only once for each kind of outdating, which keeps any number of changes linear.
//!
//! It errs on the side of giving too many. An element depends on what it refers to and on what it
//! holds. Within a type it also depends on its owner, since a parameter or an end silently
//! redefines one of the owner's supertypes.

use super::standing::{Standing, is_end, may_redefine_implicitly, standing};
use crate::base::{Map, sorting};
use crate::semantics::grouped::GroupedByRow;
use crate::semantics::notation::split_qualified_name;
use crate::semantics::{Context, Node, names, supertypes, tree};
use crate::store::{Field, RowId, Stored};
use crate::{Class, Property};

/// The ways in which a row may have been given already.
#[derive(Clone, Copy, Default)]
struct Given {
    as_dependent: bool,
    as_dependent_of_members: bool,
    as_moved: bool,
    as_renamed: bool,
    as_below_renamed: bool,
}

pub(crate) struct Reach {
    /// By row. Later rows have no entry, since they came with no derived values.
    given: Vec<Given>,
    /// For each row, those that depend on it directly.
    dependents: GroupedByRow<RowId>,
    /// For each row, those that take their name from it.
    borrowers: GroupedByRow<RowId>,
    /// The features with an [implied](Standing::Implied) name, by that name.
    implicitly_named: Map<String, Vec<RowId>>,
    /// The namespaces with imports, whose members depend on which names collide.
    importers: Vec<RowId>,
    /// See [`Reach::add_outside_path`]. Each is filed under every name of its path.
    outside_paths: Map<String, Vec<RowId>>,
}

impl Reach {
    pub(super) fn new(context: &Context) -> Self {
        let store = context.store();
        let mut dependencies = Vec::new();
        let mut loans = Vec::new();
        let mut implicitly_named: Map<_, Vec<_>> = Map::with_hasher(store.hasher());
        let mut importers = Vec::new();
        let mut with_outside_path = Vec::new();
        for node in context.nodes() {
            let row_id = node.row_id();
            add_dependencies(node, &mut dependencies);
            loans.extend(names::lender(node).map(|lender| (lender.row_id(), row_id)));
            let standing_of = |property| node.slot(property).map(|slot| standing(node, slot));
            if let Some(name) = node.supplied_text(Property::Name)
                && standing_of(Property::Name) == Some(Standing::Implied)
            {
                let named = implicitly_named.entry(name.to_owned()).or_default();
                named.push(row_id);
            }
            if standing_of(Property::QualifiedName) != Some(Standing::Redundant) {
                with_outside_path.push(node);
            }
            if node.is_a(Class::Import) {
                importers.extend(tree::parent(node).map(Node::row_id));
            }
        }
        let row_count = store.rows.len();
        let mut reach = Self {
            given: vec![Given::default(); row_count],
            dependents: GroupedByRow::new(row_count, dependencies.iter().copied()),
            borrowers: GroupedByRow::new(row_count, loans.iter().copied()),
            implicitly_named,
            importers,
            outside_paths: Map::with_hasher(store.hasher()),
        };
        for node in with_outside_path {
            let path = node.supplied_text(Property::QualifiedName);
            reach.add_outside_path(node.row_id(), path.unwrap_or_default());
        }
        reach
    }

    /// Whether the row was added after this was built.
    pub(super) fn is_new(&self, row_id: RowId) -> bool {
        row_id.index() >= self.given.len()
    }

    /// `start`, and all that depends on it.
    pub(super) fn dependents(&mut self, start: RowId, on_members_only: bool) -> Vec<RowId> {
        let flag: fn(&mut Given) -> &mut bool = match on_members_only {
            true => |given| &mut given.as_dependent_of_members,
            false => |given| &mut given.as_dependent,
        };
        let edges = &self.dependents;
        spread(&mut self.given, start, flag, &|row_id, next| {
            next.extend(edges.get(row_id))
        })
    }

    /// `start`, and all that takes its name from it, directly or not.
    pub(super) fn borrowers(&mut self, start: RowId) -> Vec<RowId> {
        let edges = &self.borrowers;
        spread(
            &mut self.given,
            start,
            |given| &mut given.as_renamed,
            &|row_id, next| next.extend(edges.get(row_id)),
        )
    }

    /// An element that moves, and all that it holds.
    pub(super) fn moving_with(&mut self, top: Node) -> Vec<RowId> {
        self.subtree(top, |given| &mut given.as_moved)
    }

    /// An element whose qualified name changes, and all that it holds.
    pub(super) fn named_through(&mut self, top: Node) -> Vec<RowId> {
        self.subtree(top, |given| &mut given.as_below_renamed)
    }

    /// The features that may have the name of `feature` because they implicitly redefine it.
    pub(super) fn implicitly_named_after(&self, feature: Node, name: &str) -> Vec<RowId> {
        let mut rows = self.implicitly_named.get(name).cloned().unwrap_or_default();
        let lending_type = tree::parent(feature);
        rows.retain(|&row_id| {
            let namesake = feature.context().present(row_id);
            namesake.and_then(tree::parent).is_some_and(|owner| {
                let mut generals = supertypes::all(owner).into_iter();
                // An owner that has a role may itself redefine without saying so.
                (may_redefine_implicitly(owner) && !owner.is_a(Class::Expression))
                    || generals.any(|general| {
                        lending_type.is_some_and(|wanted| wanted.is_target_of(general))
                    })
            })
        });
        rows
    }

    /// Files an element whose supplied qualified name tells of owners that the model lacks.
    pub(super) fn add_outside_path(&mut self, row_id: RowId, path: &str) {
        for name in split_qualified_name(path) {
            self.outside_paths.entry(name).or_default().push(row_id);
        }
    }

    pub(super) fn has_outside_paths(&self) -> bool {
        !self.outside_paths.is_empty()
    }

    /// Those of them whose path has or once had this name in it, each once.
    pub(super) fn with_outside_path_through(&self, name: &str) -> Vec<RowId> {
        let mut rows = self.outside_paths.get(name).cloned().unwrap_or_default();
        sorting::sort(&mut rows);
        rows.dedup();
        rows
    }

    pub(super) fn take_importers(&mut self) -> Vec<RowId> {
        std::mem::take(&mut self.importers)
    }

    /// What was put below a row after that was given has been given itself, as it moved there.
    fn subtree(&mut self, top: Node, flag: fn(&mut Given) -> &mut bool) -> Vec<RowId> {
        spread(&mut self.given, top.row_id(), flag, &|row_id, next| {
            next.extend(top.context().node(row_id).contents().map(Node::row_id))
        })
    }
}

/// The rows that `start` leads to and whose `flag` is not yet set. It sets that flag.
fn spread(
    given: &mut [Given],
    start: RowId,
    flag: fn(&mut Given) -> &mut bool,
    add_successors: &dyn Fn(RowId, &mut Vec<RowId>),
) -> Vec<RowId> {
    let mut found = Vec::new();
    let mut waiting = vec![start];
    while let Some(row_id) = waiting.pop() {
        if let Some(entry) = given.get_mut(row_id.index())
            && !std::mem::replace(flag(entry), true)
        {
            found.push(row_id);
            add_successors(row_id, &mut waiting);
        }
    }
    found
}

/// Adds a pair for each dependency that `node` shows: first what is depended on, then the dependent.
fn add_dependencies(node: Node, dependencies: &mut Vec<(RowId, RowId)>) {
    let container = node.container().map(|(container, _)| container);
    if let Some(container) = container {
        dependencies.push((node.row_id(), container.row_id()));
        let is_within_type = container.is_a(Class::Type)
            || tree::parent(node).is_some_and(|owner| owner.is_a(Class::Type));
        if is_within_type {
            dependencies.push((container.row_id(), node.row_id()));
        }
    }
    for (field, link) in node.distinct_links() {
        if may_be_followed_by_rules(node, field)
            && let Some(target) = node.context().resolve(link)
            && Some(target) != container
        {
            dependencies.push((target.row_id(), node.row_id()));
        }
    }
}

/// Whether `field` gives a stored reference, or one that tools write in place of a relationship.
fn may_be_followed_by_rules(node: Node, field: Field) -> bool {
    field.slot().is_some_and(|slot| {
        let declaration = node.declaration_at(slot);
        !declaration.is_derived()
            || is_end(declaration)
            || crate::semantics::types::holds_types(node, declaration)
    })
}
