//! The index of what refers to each element.
//!
//! It leaves out properties that are derived under all of their names, so that a full export and a
//! lean one of the same model give the same answers.

use std::sync::atomic::Ordering;

use super::grouped::GroupedByRow;
use super::{Context, Node};
use crate::Id;
use crate::base::metamodel::Declaration;
use crate::store::{Field, Key, Link, RowId, Stored};

/// For each row, the rows that refer to it, each with the key of that reference.
pub(super) struct Incoming(GroupedByRow<(RowId, Key)>);

impl Incoming {
    fn new(context: &Context) -> Self {
        let mut references = Vec::new();
        for source in context.nodes() {
            for (field, link) in source.distinct_links() {
                if !is_only_derived(source, field)
                    && let Some(target) = context.store().ids.row(link)
                {
                    references.push((target, (source.row_id(), source.effective_key(field))));
                }
            }
        }
        Self(GroupedByRow::new(
            context.store().rows.len(),
            references.iter().copied(),
        ))
    }
}

fn is_only_derived(node: Node, field: Field) -> bool {
    field.slot().is_some_and(|slot| {
        node.declaration_at(slot)
            .chain()
            .all(Declaration::is_derived)
    })
}

/// The elements that refer to `target`, each with the name of its property. The first call searches the
/// model, which is quicker than building the index, and the second builds that.
pub(crate) fn references_to(target: Node<'_>) -> Vec<(Node<'_>, &str)> {
    let context = target.context();
    let (cache, store) = (&context.cache, context.store());
    if !cache.has_searched_incoming.swap(true, Ordering::Relaxed) {
        return search(context, &|link| {
            store.ids.row(link) == Some(target.row_id())
        });
    }
    let Incoming(index) = cache.incoming.get_or_init(|| Incoming::new(context));
    let references = index.get(target.row_id()).iter();
    references
        .map(|&(source, key)| (context.node(source), store.shapes.name(key)))
        .collect()
}

/// The same for an element outside the model, which the index does not cover.
pub(crate) fn references_to_id<'m>(context: &'m Context, id: Id<'_>) -> Vec<(Node<'m>, &'m str)> {
    let ids = &context.store().ids;
    match ids.find(id).map(|link| ids.number(link)) {
        Some(wanted) => search(context, &|link| ids.number(link) == wanted),
        None => Vec::new(),
    }
}

fn search<'m>(context: &'m Context, is_wanted: &dyn Fn(Link) -> bool) -> Vec<(Node<'m>, &'m str)> {
    let shapes = &context.store().shapes;
    let mut references = Vec::new();
    for source in context.nodes() {
        for (field, link) in source.distinct_links() {
            if is_wanted(link) && !is_only_derived(source, field) {
                references.push((source, shapes.name(source.effective_key(field))));
            }
        }
    }
    references
}
