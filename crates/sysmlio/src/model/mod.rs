//! The public face of the two layers below: [`Model`], [`Element`], [`Value`] and [`Reference`].
//!
//! These types hold no logic. They turn rows and links, which users never see, into values that are
//! safe to keep: each borrows its model, so none can outlive an edit. A [`Handle`] is for what
//! must.
//!
//! The methods that need a higher layer, such as loading, checking and editing, are in `api`.

mod element;
mod handle;
mod reference;
mod value;
mod view;

use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};

pub use self::element::Element;
pub use self::handle::Handle;
pub use self::reference::{Reference, References};
pub use self::value::Value;
pub(crate) use self::view::Sealed;
pub use self::view::View;
use crate::semantics::{Context, Node};
use crate::store::{Dataset, RowId, Store, Stored};
use crate::{Class, Finding, Id, Record};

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
    context: Context,
    /// No two models have the same, unless one is an unchanged copy of the other.
    revision: u64,
}

impl Default for Model {
    fn default() -> Self {
        Self::new()
    }
}

impl Model {
    /// An empty model.
    pub fn new() -> Self {
        Self::from_dataset(Dataset::new(crate::base::random_seed()))
    }

    /// How many elements it has.
    pub fn len(&self) -> usize {
        self.dataset().len()
    }

    /// Whether it has no element.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Every element, in the order of reading.
    pub fn elements(&self) -> impl DoubleEndedIterator<Item = Element<'_>> + Clone {
        self.store()
            .row_ids()
            .map(|row_id| Element::new(self, row_id))
    }

    /// The element with this id.
    pub fn get<'a>(&self, id: impl Into<Id<'a>>) -> Option<Element<'_>> {
        self.dataset()
            .find(id.into())
            .map(|row_id| Element::new(self, row_id))
    }

    /// The element with this [`Element::index`].
    #[inline]
    pub fn at(&self, index: usize) -> Option<Element<'_>> {
        let row = self.store().rows.get(index)?;
        (!row.is_removed()).then(|| Element::new(self, RowId::new(index)))
    }

    /// The elements of a metaclass and its subclasses, as typed views.
    pub fn all<'m, T: View<'m>>(&'m self) -> impl Iterator<Item = T> {
        self.elements().filter_map(Element::cast)
    }

    /// The elements of a metaclass and its subclasses.
    pub fn instances(&self, class: Class) -> impl Iterator<Item = Element<'_>> {
        self.elements().filter(move |element| element.is_a(class))
    }

    /// The distinct ids that are referred to and belong to no element of the model.
    pub fn unresolved(&self) -> Vec<Id<'_>> {
        self.store().unresolved()
    }

    /// What reading repaired, and what the model keeps without understanding it. [`Model::check`]
    /// looks further.
    pub fn warnings(&self) -> Vec<Finding> {
        self.dataset().warnings().into_sorted()
    }

    /// The API records, in the order of reading.
    pub fn records(&self) -> &[Record] {
        self.dataset().records()
    }

    /// A number that changes with every edit. While it stays the same, so does every
    /// [`Element::index`].
    pub fn revision(&self) -> u64 {
        self.revision
    }
}

/// What the higher layers use to reach the lower ones.
impl Model {
    pub(crate) fn from_dataset(dataset: Dataset) -> Self {
        Self {
            context: Context::new(dataset),
            revision: next_revision(),
        }
    }

    pub(crate) fn into_dataset(self) -> Dataset {
        self.context.into_dataset()
    }

    #[inline(always)]
    pub(crate) fn context(&self) -> &Context {
        &self.context
    }

    #[inline(always)]
    pub(crate) fn dataset(&self) -> &Dataset {
        self.context.dataset()
    }

    #[inline(always)]
    pub(crate) fn store(&self) -> &Store {
        self.context.store()
    }

    /// The public form of one of its nodes.
    #[inline(always)]
    pub(crate) fn element(&self, node: Node) -> Element<'_> {
        debug_assert!(std::ptr::eq(node.context(), &self.context));
        Element::new(self, node.row_id())
    }

    /// Begins a new revision. Every change goes through here.
    pub(crate) fn context_mut(&mut self) -> &mut Context {
        self.revision = next_revision();
        &mut self.context
    }

    /// Says that every change since the model had this revision has been undone.
    #[cfg(feature = "edit")]
    pub(crate) fn return_to_revision(&mut self, revision: u64) {
        self.revision = revision;
    }
}

fn next_revision() -> u64 {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed) as u64
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Model")
            .field("elements", &self.len())
            .field("records", &self.records().len())
            .finish()
    }
}
