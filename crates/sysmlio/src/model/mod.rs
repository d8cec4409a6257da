//! The public face of the two layers below: [`Model`], [`Element`], [`Value`] and [`Reference`].
//!
//! These types hold no logic. They turn rows and links, which users never see, into values that are
//! safe to keep: each borrows its model, so none can outlive an edit. A [`Handle`] is for what
//! must.
//!
//! The methods that need a higher layer, such as loading, checking and editing, are in `api`.

mod element;
mod handle;
mod not_available;
mod reference;
mod value;
mod view;

use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};

pub use self::element::Element;
pub use self::handle::Handle;
pub use self::not_available::NotAvailable;
pub use self::reference::{Reference, References};
pub use self::value::Value;
pub(crate) use self::view::Sealed;
pub use self::view::View;
use crate::semantics::inference::{self, Query};
use crate::semantics::{Context, ElementNumber, Node};
use crate::store::{Dataset, Store};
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
    view: inference::View,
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

    /// Whether it shows implied relationships and the library's elements, as
    /// [`ReadOptions::implied`](crate::ReadOptions::implied) chooses.
    #[inline]
    pub fn implied(&self) -> bool {
        self.view == inference::View::Implied
    }

    /// Every element, in the order of reading.
    pub fn elements(&self) -> impl DoubleEndedIterator<Item = Element<'_>> + Clone {
        self.store()
            .row_ids()
            .map(|row_id| Element::new(self, row_id.into()))
    }

    /// The element with this id. If the model is [`implied`](Self::implied), that may be an implied one
    /// or one of the library.
    pub fn get<'a>(&self, id: impl Into<Id<'a>>) -> Option<Element<'_>> {
        let id = id.into();
        match self.dataset().find(id) {
            Some(row_id) => Some(Element::new(self, row_id.into())),
            None if self.implied() => self.get_in_any_layer(id),
            None => None,
        }
    }

    /// The element with this [`Element::index`].
    #[inline]
    pub fn at(&self, index: usize) -> Option<Element<'_>> {
        let number = ElementNumber::from_index(index)?;
        let exists = match self.store().rows.get(index) {
            Some(row) => !row.is_removed(),
            None => {
                number.row_id().is_none()
                    && inference::is_available()
                    && self.query().has_outer(number)
            }
        };
        exists.then(|| Element::new(self, number))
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

    /// The projects whose manifests were read, from archives or folders, in the order of reading.
    pub fn projects(&self) -> &[crate::Project] {
        &self.dataset().projects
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
            view: inference::View::Declared,
        }
    }

    pub(crate) fn with_implied(mut self, implied: bool) -> Self {
        if implied {
            self.view = inference::View::Implied;
        }
        self
    }

    #[inline(always)]
    pub(crate) fn view(&self) -> inference::View {
        self.view
    }

    /// Whether it is [`implied`](Self::implied), and has what it takes to show that.
    #[inline]
    pub(crate) fn shows_implied(&self) -> bool {
        self.implied() && inference::is_available()
    }

    /// Only where inference is available, as it is wherever there is an element that is not stored.
    pub(crate) fn query(&self) -> Query<'_> {
        Query::new(&self.context)
    }

    /// The public form of an element of any layer.
    #[inline(always)]
    pub(crate) fn numbered(&self, number: ElementNumber) -> Element<'_> {
        Element::new(self, number)
    }

    /// The element with this id, which may be one of the library even if the model does not show those.
    pub(crate) fn get_in_any_layer(&self, id: Id<'_>) -> Option<Element<'_>> {
        let number = self.dataset().find(id).map(ElementNumber::from);
        Some(self.numbered(number.or_else(|| {
            inference::is_available().then(|| self.query().find_outer(id, self.view))?
        })?))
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
        Element::new(self, node.number())
    }

    /// Begins a new revision. Every change goes through here.
    pub(crate) fn context_mut(&mut self) -> &mut Context {
        self.revision = next_revision();
        &mut self.context
    }

    /// Makes every later edit leave the indexes of its own elements as they are.
    #[cfg(all(feature = "edit", feature = "text"))]
    pub(crate) fn keep_indexes(&mut self) {
        self.context.keep_row_numbers();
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
