//! A model and its elements, as a file gave them.

pub(crate) mod anchors;
mod copies;
mod element;
mod essential;
mod reference;
mod value;
mod warnings;

use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};

pub use self::element::{Element, NotAvailable};
pub use self::reference::{Reference, References};
pub use self::value::Value;
use crate::derived::Indexes;
use crate::finding::Findings;
use crate::sort::Sort;
use crate::store::{Draft, Link, Row, Set, Store};
use crate::views::View;
use crate::{Class, Error, Id, ReadOptions, Record};

/// Elements that are linked to each other, and any API records that came with them.
///
/// ```
/// use sysmlio::{Model, prelude::*, views::PartUsage};
///
/// let model = Model::from_slice(br#"[{"@type": "PartUsage", "@id": "a", "declaredName": "rotor"}]"#)?;
/// let names: Vec<_> = model.all::<PartUsage>().filter_map(|part| part.declared_name()).collect();
/// assert_eq!(names, ["rotor"]);
/// # Ok::<(), sysmlio::Error>(())
/// ```
#[derive(Clone)]
pub struct Model {
    pub(crate) store: Store,
    /// The repairs made while reading.
    pub(crate) log: Findings,
    /// Whether it holds just the latest elements of a stream.
    pub(crate) is_batch: bool,
    /// Rows that were replaced, and whose values still take room.
    pub(crate) superseded: usize,
    pub(crate) indexes: Indexes,
    /// The store's size when it last held no garbage, or 0 before the first edit.
    pub(crate) compact_size: usize,
    removed: usize,
    records: Vec<Record>,
    record_texts: Set<String>,
    revision: usize,
}

impl Default for Model {
    fn default() -> Self {
        Self::new()
    }
}

impl Model {
    /// An empty model.
    pub fn new() -> Self {
        Self::with_seed(ReadOptions::default().seed)
    }

    pub(crate) fn with_seed(seed: u64) -> Self {
        let store = Store::new(seed);
        Self {
            record_texts: Set::with_hasher(store.hasher()),
            store,
            log: Findings::default(),
            is_batch: false,
            superseded: 0,
            indexes: Indexes::default(),
            compact_size: 0,
            removed: 0,
            records: Vec::new(),
            revision: next_revision(),
        }
    }

    /// How many elements it has.
    pub fn len(&self) -> usize {
        self.store.rows.len() - self.removed
    }

    /// Whether it has no element.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Every element, in the order of reading.
    pub fn elements(&self) -> impl DoubleEndedIterator<Item = Element<'_>> + Clone {
        (0..self.store.rows.len()).filter_map(|index| self.at(index))
    }

    /// The element with this id.
    pub fn get<'a>(&self, id: impl Into<Id<'a>>) -> Option<Element<'_>> {
        self.resolve(self.store.ids.find(id.into())?)
    }

    /// The element with this [`Element::index`].
    #[inline]
    pub fn at(&self, index: usize) -> Option<Element<'_>> {
        self.store
            .rows
            .get(index)
            .filter(|row| !row.is_removed())
            .map(|_| Element::new(self, index as u32))
    }

    /// The elements of a metaclass and its subclasses, as typed views.
    pub fn all<'m, T: View<'m>>(&'m self) -> impl Iterator<Item = T> {
        self.elements().filter_map(Element::cast)
    }

    /// The elements of a metaclass and its subclasses.
    pub fn instances(&self, class: Class) -> impl Iterator<Item = Element<'_>> {
        self.elements().filter(move |element| element.is_a(class))
    }

    /// How many elements have each metaclass, commonest first.
    pub fn counts(&self) -> Vec<(&str, usize)> {
        let mut by_shape = vec![(0, 0); self.store.shapes.count()];
        for element in self.elements() {
            let entry = &mut by_shape[element.row().shape as usize];
            *entry = (element.index() as u32, entry.1 + 1);
        }
        let mut by_name = crate::store::Map::with_hasher(self.store.hasher());
        for (example, count) in by_shape.into_iter().filter(|(_, count)| *count > 0) {
            *by_name
                .entry(Element::new(self, example).class_name())
                .or_default() += count;
        }
        let mut counts: Vec<(&str, usize)> = by_name.into_iter().collect();
        counts.order_by(|a, b| b.1.cmp(&a.1).then(a.0.cmp(b.0)));
        counts
    }

    /// The distinct ids that are referred to and belong to no element of the model.
    pub fn unresolved(&self) -> Vec<Id<'_>> {
        self.store.unresolved()
    }

    /// The API records, in the order of reading.
    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// A number that changes with every edit. While it stays the same, so does every [`Element::index`].
    pub fn revision(&self) -> u64 {
        self.revision as u64
    }

    #[inline]
    pub(crate) fn resolve(&self, link: Link) -> Option<Element<'_>> {
        self.store.ids.row(link).map(|row| Element::new(self, row))
    }

    pub(crate) fn add_record(&mut self, record: Record) {
        if self.record_texts.insert(record.json().to_owned()) {
            self.records.push(record);
        }
    }

    pub(crate) fn remove_row(&mut self, index: usize) {
        let row = std::mem::replace(&mut self.store.rows[index], Row::REMOVED);
        self.store.ids.set_row(row.id, None);
        self.removed += 1;
    }

    /// Comes with every change.
    pub(crate) fn forget_indexes(&mut self) {
        self.indexes = Indexes::default();
        self.revision = next_revision();
    }

    /// Ends a load.
    pub(crate) fn settle(&mut self) -> Result<(), Error> {
        if self.superseded + self.removed > self.len() {
            self.compact()?;
        }
        self.store.shrink_to_fit();
        Ok(())
    }

    /// Copies what is still in use to a new store.
    pub(crate) fn compact(&mut self) -> Result<(), Error> {
        let (mut store, mut draft) = (Store::new(self.store.seed()), Draft::default());
        for element in self.elements() {
            let row = draft.copy(&mut store, &self.store, element.row())?;
            store.ids.set_row(row.id, Some(store.rows.len() as u32));
            store.rows.push(row);
        }
        (self.compact_size, self.superseded, self.removed) = (store.size(), 0, 0);
        self.store = store;
        self.forget_indexes();
        Ok(())
    }
}

fn next_revision() -> usize {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Model")
            .field("elements", &self.len())
            .field("records", &self.records.len())
            .finish()
    }
}
