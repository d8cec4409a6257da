//! A dataset together with what has been worked out about it.
//!
//! Invariant: the remembered answers are those for the dataset as it is now. The dataset is
//! private, and every way of changing it forgets the answers that the change may outdate.

use std::sync::OnceLock;

use super::Node;
use super::incoming::Incoming;
use super::memo::Memo;
use super::names::{LibraryStatus, NameSource};
use super::ownership::Forest;
use crate::Id;
use crate::store::{Dataset, Link, RowId, Store};

pub(crate) struct Context {
    dataset: Dataset,
    pub(super) cache: Cache,
}

/// The answers that are worked out on first use. Any number of threads may ask at once.
#[derive(Default)]
pub(super) struct Cache {
    pub forest: OnceLock<Forest>,
    pub incoming: OnceLock<Incoming>,
    /// For a feature without a name of its own, where it takes one from.
    pub name_sources: Memo<NameSource>,
    /// Whether an earlier member of an element's namespace has its name.
    pub is_shadowed: Memo<bool>,
    pub library_status: Memo<LibraryStatus>,
}

impl Context {
    pub fn new(dataset: Dataset) -> Self {
        Self {
            dataset,
            cache: Cache::default(),
        }
    }

    #[inline(always)]
    pub fn dataset(&self) -> &Dataset {
        &self.dataset
    }

    #[inline(always)]
    pub fn store(&self) -> &Store {
        &self.dataset.store
    }

    pub fn into_dataset(self) -> Dataset {
        self.dataset
    }

    /// The dataset, for any change.
    pub fn dataset_mut(&mut self) -> &mut Dataset {
        self.cache = Cache::default();
        &mut self.dataset
    }

    /// The dataset, for a change that adds and removes no row, and alters no stored reference. Such
    /// a change leaves the forest as it is, unless that rests on derived values, which any edit may
    /// drop.
    #[cfg(feature = "edit")]
    pub fn dataset_mut_keeping_ownership(&mut self) -> &mut Dataset {
        let forest = self
            .cache
            .forest
            .take()
            .filter(|forest| !forest.rests_on_derived_values());
        self.cache = Cache {
            forest: forest.map(OnceLock::from).unwrap_or_default(),
            ..Cache::default()
        };
        &mut self.dataset
    }

    /// Compacts the store if edits have left much garbage. That renumbers the rows.
    #[cfg(feature = "edit")]
    pub fn collect_garbage(&mut self) -> Result<(), crate::Error> {
        if self.dataset.collect_garbage()? {
            self.cache = Cache::default();
        }
        Ok(())
    }

    /// The element in a row that has not been removed.
    #[inline(always)]
    pub fn node(&self, row_id: RowId) -> Node<'_> {
        Node::new(self, row_id)
    }

    /// Every element, in the order of reading.
    #[inline]
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node<'_>> + Clone {
        self.store().row_ids().map(|row_id| self.node(row_id))
    }

    /// The element with this id.
    pub fn find(&self, id: Id<'_>) -> Option<Node<'_>> {
        self.dataset.find(id).map(|row_id| self.node(row_id))
    }

    /// The element that `link` leads to, if the dataset has it.
    #[inline]
    pub fn resolve(&self, link: Link) -> Option<Node<'_>> {
        self.store().ids.row(link).map(|row_id| self.node(row_id))
    }
}

/// A copy works its answers out anew, since it is most likely about to be edited.
impl Clone for Context {
    fn clone(&self) -> Self {
        Self::new(self.dataset.clone())
    }
}
