//! Which elements and values an output holds, and in what order. Every format writes from this.
//!
//! Invariant: when sorted, the order depends on the content of the model alone, and not on how that
//! was read.

use std::cmp::Ordering;

use crate::base::sorting;
use crate::semantics::supplied::essential::{self, Defaults};
use crate::semantics::{Context, Node};
use crate::store::{Cell, Field, Key, Record, RowId, Store, Stored};
use crate::{PropertySet, WriteOptions};

/// Appends a text that depends only on an element's type and these entries.
pub(crate) type Describe = fn(Node, &[(Key, Cell)], &mut Vec<u8>);

pub(crate) struct Selection {
    rows: Vec<RowId>,
    /// Positions among the model's API records.
    records: Vec<usize>,
    /// The ids that a commit deletes.
    deleted_ids: Vec<String>,
    properties: PropertySet,
    is_sorted: bool,
}

impl Selection {
    /// Selects `rows` and all API records. Where the options ask for sorting, elements without an
    /// id are ordered by what `describe` gives.
    pub fn new(
        context: &Context,
        rows: Vec<RowId>,
        deleted_ids: Vec<String>,
        options: &WriteOptions,
        describe: Describe,
    ) -> Self {
        let mut selection = Self {
            rows,
            records: (0..context.dataset().records().len()).collect(),
            deleted_ids,
            properties: options.properties,
            is_sorted: options.sort,
        };
        if options.sort {
            selection.sort(context, describe);
        }
        selection
    }

    fn sort(&mut self, context: &Context, describe: Describe) {
        let mut with_id = Vec::new();
        let mut without_id = Vec::new();
        let mut entries = Vec::new();
        for node in self.nodes(context) {
            if let Some(id) = node.id() {
                with_id.push((id, node.row_id()));
                continue;
            }
            let mut description = Vec::new();
            self.entries(node, &mut entries);
            describe(node, &entries, &mut description);
            without_id.push((description, node.row_id()));
        }
        sorting::sort(&mut with_id);
        sorting::sort(&mut without_id);
        self.rows.clear();
        self.rows.extend(with_id.iter().map(|&(_, row_id)| row_id));
        self.rows
            .extend(without_id.iter().map(|&(_, row_id)| row_id));

        let records = context.dataset().records();
        sorting::sort_by_key(&mut self.records, |&position| records[position].json());
        sorting::sort(&mut self.deleted_ids);
    }

    /// How many elements it has.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn properties(&self) -> PropertySet {
        self.properties
    }

    /// The ids that a commit deletes.
    pub fn deleted(&self) -> &[String] {
        &self.deleted_ids
    }

    /// The element at this place of the output.
    #[inline(always)]
    pub fn node<'m>(&self, context: &'m Context, place: usize) -> Node<'m> {
        context.node(self.rows[place])
    }

    pub fn nodes<'m>(&self, context: &'m Context) -> impl Iterator<Item = Node<'m>> {
        self.rows.iter().map(move |&row_id| context.node(row_id))
    }

    /// The API record at this place among the records.
    pub fn record<'m>(&self, context: &'m Context, place: usize) -> &'m Record {
        &context.dataset().records()[self.records[place]]
    }

    /// Replaces `entries` with the keys and values to write for `node`.
    pub fn entries<'m>(&self, node: Node<'m>, entries: &mut Vec<(Key, Cell<'m>)>) {
        entries.clear();
        match self.properties {
            PropertySet::AsRead => entries.extend(node.cells()),
            // A full export is written from rows of its own. Of the model's rows, it has at least these.
            PropertySet::Stored | PropertySet::Full => {
                essential::append_cells(node, Defaults::FillIn, entries)
            }
            PropertySet::Minimal => essential::append_cells(node, Defaults::LeaveOut, entries),
        }
        if self.is_sorted || self.properties != PropertySet::AsRead {
            sorting::sort_by(entries, |(left, _), (right, _)| {
                compare_names(node.store(), *left, *right)
            });
        }
    }

    /// The fields behind the [`entries`](Self::entries) of [`PropertySet::AsRead`], in the same
    /// order. They are the same for all elements of one shape, so a writer can make a plan from
    /// them.
    pub fn fields_as_read(&self, node: Node) -> Vec<Field> {
        debug_assert!(self.properties == PropertySet::AsRead);
        let mut fields = node.fields().to_vec();
        if self.is_sorted {
            sorting::sort_by(&mut fields, |left, right| {
                compare_names(node.store(), left.key(), right.key())
            });
        }
        fields
    }
}

/// Compares keys by name without regard to case, which is also the order of
/// [`Property`](crate::Property).
fn compare_names(store: &Store, left: Key, right: Key) -> Ordering {
    if let (Some(left), Some(right)) = (left.property(), right.property()) {
        return left.cmp(&right);
    }
    let left = store.shapes.name(left);
    let right = store.shapes.name(right);
    let lower_case = |byte: u8| byte.to_ascii_lowercase();
    left.bytes()
        .map(lower_case)
        .cmp(right.bytes().map(lower_case))
        .then(left.cmp(right))
}
