//! The index from a name to the members that have it.
//!
//! It is built on first use. An edit then brings just the affected elements up to date, so a loop
//! that finds and edits in turn takes linear time.
//!
//! A member is filed under a hash of its scope and its name, and another of its scope and its short
//! name. Two names may have one hash, so a caller that needs certainty compares them.

use std::hash::BuildHasher;

use super::{Context, Node, OwnedAs, names, ownership, tree};
use crate::Property;
use crate::base::sorting;
use crate::base::{Map, Set};
use crate::store::{RowId, Store, Stored};

/// Where a name is looked up: in an element, or with `None` at the top of the model. The members of
/// a root namespace count as being at the top.
pub(crate) type Scope<'m> = Option<Node<'m>>;

/// The hash for no name.
const UNNAMED: u64 = 0;

/// How one row is filed.
#[derive(Clone, Copy, Default, PartialEq)]
struct Entry {
    /// For its name and for its short name.
    hashes: [u64; 2],
    is_root_namespace: bool,
    /// The element that it takes its name from.
    lender: Option<RowId>,
}

pub(super) struct NameIndex {
    /// By row.
    entries: Vec<Entry>,
    /// By hash, in no particular order.
    members: Map<u64, Vec<RowId>>,
    /// For an element, those that take or once took their name from it.
    borrowers: Map<RowId, Vec<RowId>>,
}

impl NameIndex {
    fn new(context: &Context) -> Self {
        let store = context.store();
        let mut index = Self {
            entries: vec![Entry::default(); store.rows.len()],
            members: Map::with_hasher(store.hasher()),
            borrowers: Map::with_hasher(store.hasher()),
        };
        for node in context.nodes() {
            index.file(node.row_id(), entry_of(node));
        }
        index
    }

    /// Files these rows anew, and those whose name or scope rests on them. They may have been added
    /// or removed.
    pub fn refresh(&mut self, context: &Context, mut rows: Vec<RowId>) {
        self.entries
            .resize(context.store().rows.len(), Entry::default());
        let mut seen = Set::with_hasher(context.store().hasher());
        while let Some(row_id) = rows.pop() {
            let node = context.present(row_id);
            let entry = node.map(entry_of).unwrap_or_default();
            let old_entry = self.file(row_id, entry);
            if let Some(node) = node
                && entry.is_root_namespace != old_entry.is_root_namespace
            {
                rows.extend(tree::children(node).map(Node::row_id));
            }
            if let Some(borrowers) = self.borrowers.get(&row_id)
                && seen.insert(row_id)
            {
                rows.extend(borrowers);
            }
        }
    }

    /// Returns how the row was filed before.
    fn file(&mut self, row_id: RowId, entry: Entry) -> Entry {
        let old_entry = std::mem::replace(&mut self.entries[row_id.index()], entry);
        if entry.hashes != old_entry.hashes {
            for hash in old_entry.hashes {
                if let Some(rows) = self.members.get_mut(&hash) {
                    rows.retain(|&other| other != row_id);
                    if rows.is_empty() {
                        self.members.remove(&hash);
                    }
                }
            }
            let [name, short_name] = entry.hashes;
            let distinct = [
                name,
                if short_name == name {
                    UNNAMED
                } else {
                    short_name
                },
            ];
            for hash in distinct.into_iter().filter(|&hash| hash != UNNAMED) {
                self.members.entry(hash).or_default().push(row_id);
            }
        }
        if let Some(lender) = entry.lender.filter(|_| entry.lender != old_entry.lender) {
            self.borrowers.entry(lender).or_default().push(row_id);
        }
        old_entry
    }

    fn filed_under<'m>(&self, context: &'m Context, hash: u64) -> Vec<Node<'m>> {
        let rows = self.members.get(&hash).into_iter().flatten();
        rows.map(|&row_id| context.node(row_id)).collect()
    }
}

fn entry_of(node: Node) -> Entry {
    let mut entry = Entry::default();
    // An owned relationship is no member, and most elements are one.
    if node.owned_as() == Some(OwnedAs::Relationship) {
        return entry;
    }
    entry.is_root_namespace = names::is_root_namespace(node);
    entry.lender = names::lender(node).map(Node::row_id);
    if entry.lender.is_none() && entry.is_root_namespace {
        return entry;
    }
    entry.hashes =
        [Property::Name, Property::ShortName].map(|property| {
            match names::effective_name(node, property) {
                Ok(Some(name)) if !entry.is_root_namespace => {
                    hash(node.store(), scope_of(node), &name)
                }
                _ => UNNAMED,
            }
        });
    entry
}

fn scope_of(member: Node<'_>) -> Scope<'_> {
    tree::parent(member).filter(|&owner| !names::is_root_namespace(owner))
}

fn hash(store: &Store, scope: Scope, name: &str) -> u64 {
    store.hasher().hash_one((scope.map(Node::row_id), name)) | 1
}

fn index(context: &Context) -> &NameIndex {
    context.cache.names.get_or_init(|| NameIndex::new(context))
}

/// The members of `scope` that may have this name or short name, in the order of the tree.
pub(crate) fn candidates<'m>(context: &'m Context, scope: Scope<'m>, name: &str) -> Vec<Node<'m>> {
    let mut members = index(context).filed_under(context, hash(context.store(), scope, name));
    sort_as_in_tree(&mut members);
    members
}

/// The members that may have the same name and scope as `member`, which is among them if it has a
/// name. They are in no particular order.
pub(super) fn namesakes(member: Node<'_>) -> Vec<Node<'_>> {
    let index = index(member.context());
    let [name_hash, _] = index.entries[member.row_id().index()].hashes;
    index.filed_under(member.context(), name_hash)
}

pub(super) fn sort_as_in_tree(members: &mut [Node]) {
    sorting::sort_by_key(members, |&member| {
        let parent = tree::parent(member);
        let membership = member.container().map(|(container, _)| container);
        let content_of_parent = membership.filter(|_| membership != parent);
        [
            parent.unwrap_or(member).row_id().index() as u64,
            parent.map_or(0, |_| ownership::order(content_of_parent.unwrap_or(member))),
            ownership::order(member),
        ]
    });
}

/// The first element that supplies this qualified name.
pub(crate) fn with_supplied_path<'m>(context: &'m Context, path: &str) -> Option<Node<'m>> {
    let store = context.store();
    let by_hash = context.cache.supplied_paths.get_or_init(|| {
        let mut by_hash: Map<u64, Vec<RowId>> = Map::with_hasher(store.hasher());
        if store.shapes.any_fills(&[Property::QualifiedName]) {
            for node in context.nodes() {
                if let Some(supplied) = node.supplied_text(Property::QualifiedName) {
                    let rows = by_hash.entry(hash(store, None, supplied)).or_default();
                    rows.push(node.row_id());
                }
            }
        }
        by_hash
    });
    // Edits may have removed a row since, or dropped its value.
    let rows = by_hash.get(&hash(store, None, path))?.iter();
    rows.filter_map(|&row_id| context.present(row_id))
        .find(|node| node.supplied_text(Property::QualifiedName) == Some(path))
}
