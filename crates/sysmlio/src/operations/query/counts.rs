//! Counts the elements of each metaclass.

use crate::base::Map;
use crate::base::sorting;
use crate::semantics::Context;
use crate::store::Stored;

/// The name of each metaclass with its number of elements, commonest first.
pub(crate) fn by_class(context: &Context) -> Vec<(&str, usize)> {
    // Counting by shape first saves hashing a name for every element. Each shape keeps one row to
    // ask for the name.
    let mut by_shape = vec![(None, 0); context.store().shapes.count()];
    for node in context.nodes() {
        let (example, count) = &mut by_shape[node.row().shape.index()];
        *example = Some(node.row_id());
        *count += 1;
    }
    let mut by_name = Map::with_hasher(context.store().hasher());
    for (example, count) in by_shape {
        if let Some(row_id) = example {
            *by_name
                .entry(context.node(row_id).class_name())
                .or_default() += count;
        }
    }
    let mut counts: Vec<(&str, usize)> = by_name.into_iter().collect();
    sorting::sort_by_key(&mut counts, |&(name, count)| {
        (std::cmp::Reverse(count), name)
    });
    counts
}
