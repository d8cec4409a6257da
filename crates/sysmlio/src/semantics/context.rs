//! A dataset together with what has been worked out about it.
//!
//! Invariant: the remembered answers are those for the dataset as it is now. The dataset is
//! private, and every way of changing it forgets the answers that the change may outdate. The
//! exceptions are those that take long to build: whoever uses [`Context::rewriter`] brings the
//! forest and the indexes up to date, and [`Reach`] is about the model as it was read.

use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, OnceLock};

use super::incoming::Incoming;
use super::inference::Memory;
use super::memo::Memo;
use super::name_index::NameIndex;
use super::names::{LibraryStatus, NameSource};
use super::ownership::Forest;
use super::scattered::Scattered;
use super::supertypes::Height;
use super::supplied::Reach;
use super::types::RememberedTypes;
use super::{ElementNumber, Node};
use crate::base::Map;
use crate::store::{Dataset, Field, Journal, Link, Rewriter, RowId, Store, redundancy};
use crate::{Id, Property};

pub(crate) struct Context {
    dataset: Dataset,
    pub(super) cache: Cache,
}

/// The answers that are worked out on first use. Any number of threads may ask at once.
#[derive(Default)]
pub(super) struct Cache {
    pub forest: OnceLock<Forest>,
    pub names: OnceLock<NameIndex>,
    /// By the hash of a qualified name, the rows that supply or supplied it.
    pub supplied_paths: OnceLock<Map<u64, Vec<RowId>>>,
    pub reach: Option<Reach>,
    pub scattered: OnceLock<Scattered>,
    /// An edit forgets what this holds about the model, and keeps what it holds about the library.
    pub inferred: OnceLock<Box<Mutex<Memory>>>,
    may_have_supplied_values: OnceLock<bool>,
    /// Whether there has been an edit, so that more are likely.
    pub is_being_edited: bool,

    // Every edit forgets the rest.
    pub incoming: OnceLock<Incoming>,
    pub has_searched_incoming: AtomicBool,
    tells_composition: OnceLock<bool>,
    pub types: RememberedTypes,
    pub heights: Memo<Height>,
    pub height_search: Mutex<()>,
    /// Whether a feature's chain of naming features ends at a name that is not just supplied.
    pub is_name_grounded: Memo<bool>,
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

    /// The dataset, for any change that [`upkeep`](super::supplied::upkeep) has been told of.
    pub(super) fn dataset_mut_keeping_reach(&mut self, keeps_owners: bool) -> &mut Dataset {
        if !keeps_owners {
            self.forget_ownership();
        }
        self.cache.supplied_paths.take();
        self.forget_passing_answers();
        &mut self.dataset
    }

    /// Begins a change of some rows. If that alters who owns what, the caller then tells the forest
    /// or forgets it. If it alters a name or an owner, the caller then refreshes the names.
    pub fn rewriter<'a>(&'a mut self, journal: &'a mut Journal) -> Rewriter<'a> {
        self.forget_passing_answers();
        Rewriter {
            dataset: &mut self.dataset,
            journal,
        }
    }

    /// Adds an element that has only its id.
    #[cfg(feature = "edit")]
    pub fn add_row(
        &mut self,
        journal: &mut Journal,
        class: crate::Class,
        id: Id<'_>,
    ) -> Result<(), crate::Error> {
        let is_referred_to = self.store().ids.find(id).is_some();
        let row_id = self.rewriter(journal).add_row(class, id)?;
        self.forget_passing_answers();
        self.update_forest(|forest| {
            forest.add_row();
            !is_referred_to
        });
        self.refresh_names(vec![row_id]);
        Ok(())
    }

    /// Lets `update` tell the forest of a change, and forgets the forest if that returns `false`.
    #[cfg(feature = "edit")]
    pub fn update_forest(&mut self, update: impl FnOnce(&mut Forest) -> bool) {
        if !self.cache.forest.get_mut().is_some_and(update) {
            self.forget_ownership();
        }
    }

    pub fn forget_ownership(&mut self) {
        self.cache.forest.take();
        self.cache.names.take();
    }

    /// Whether there is an index of names to keep up to date.
    #[cfg(feature = "edit")]
    pub fn has_name_index(&self) -> bool {
        self.cache.names.get().is_some()
    }

    /// Tells the index of names that these rows may have another name or owner, or are gone.
    pub fn refresh_names(&mut self, rows: Vec<RowId>) {
        self.refresh_scattered(&rows);
        if let Some(mut index) = self.cache.names.take() {
            index.refresh(self, rows);
            self.cache.names = index.into();
        }
    }

    /// Tells the index of scattered elements that these rows may have other values.
    pub fn refresh_scattered(&mut self, rows: &[RowId]) {
        if let Some(mut index) = self.cache.scattered.take() {
            for node in rows.iter().filter_map(|&row_id| self.present(row_id)) {
                index.note(node);
            }
            self.cache.scattered = index.into();
        }
    }

    /// Forgets the answers that are cheaper to work out again than to keep up to date.
    fn forget_passing_answers(&mut self) {
        let row_count = self.store().rows.len();
        let cache = &mut self.cache;
        cache.is_being_edited = true;
        cache.incoming.take();
        cache.tells_composition.take();
        *cache.has_searched_incoming.get_mut() = false;
        if let Some(Ok(memory)) = cache.inferred.get_mut().map(|lock| lock.get_mut()) {
            memory.forget_model();
        }
        cache.types = RememberedTypes::default();
        cache.heights.forget(row_count);
        cache.is_name_grounded.forget(row_count);
        cache.name_sources.forget(row_count);
        cache.is_shadowed.forget(row_count);
        cache.library_status.forget(row_count);
    }

    /// Whether any element has or had a derived value from the input. No edit adds one.
    pub fn may_have_supplied_values(&self) -> bool {
        let is_derived = |tag, field| redundancy::derived_property(tag, field).is_some();
        let answer = &self.cache.may_have_supplied_values;
        *answer.get_or_init(|| self.store().shapes.any_field(is_derived))
    }

    /// Whether what made an element says of any usage whether that is composite. An edit always does.
    pub fn tells_composition(&self, element: ElementNumber) -> bool {
        let is_about_it = |_, field: Field| field.key() == Property::IsComposite.into();
        let answer = &self.cache.tells_composition;
        self.dataset.elements_from_text > 0
            || element.index() >= self.dataset.first_edited_row
            || *answer.get_or_init(|| self.store().shapes.any_field(is_about_it))
    }

    #[cfg(all(feature = "edit", feature = "text"))]
    pub fn keep_row_numbers(&mut self) {
        self.dataset.keeps_row_numbers = true;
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

    /// The element with this number, which must be one of the model's own.
    #[inline(always)]
    pub(super) fn numbered(&self, element: ElementNumber) -> Node<'_> {
        debug_assert!(element.row_id().is_some());
        self.node(RowId::new(element.index()))
    }

    /// The element in a row, unless it has been removed.
    pub fn present(&self, row_id: RowId) -> Option<Node<'_>> {
        (!self.store().rows[row_id.index()].is_removed()).then(|| self.node(row_id))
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
