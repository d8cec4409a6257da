//! One number for any element that a rule can meet, whichever layer it lies in.
//!
//! Invariant: a number is below 2^31, and that of a model's own element is its row. So front ends
//! can pass it on as an index, and one that the release gave out has not changed.

use crate::store::{Link, RowId};

/// An element of any layer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub(crate) struct ElementNumber(u32);

/// Where an element lies, with its position there.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Layer {
    /// It was read or made by an edit.
    Model(RowId),
    /// It is in the outline of the standard library.
    Library(usize),
    /// A rule implies it for an element of that outline.
    AddedToLibrary(usize),
    /// The model refers to it, and no layer has it.
    Missing(usize),
    /// A rule implies it for an element of the model.
    AddedToModel(usize),
    /// It was parsed from text, and has no row yet. Only a load meets such an element.
    Parsed(usize),
}

// Where each layer's numbers begin.
const LIBRARY: usize = Link::LIMIT + 1;
const ADDED_TO_LIBRARY: usize = LIBRARY + (1 << 27);
const MISSING: usize = LIBRARY + (1 << 28);
const ADDED_TO_MODEL: usize = 1 << 30;
const PARSED: usize = (1 << 31) - (1 << 28);

impl ElementNumber {
    #[inline(always)]
    pub fn new(layer: Layer) -> Self {
        Self(match layer {
            Layer::Model(row_id) => row_id.index(),
            Layer::Library(position) => LIBRARY + position,
            Layer::AddedToLibrary(position) => ADDED_TO_LIBRARY + position,
            Layer::Missing(position) => MISSING + position,
            Layer::AddedToModel(position) => ADDED_TO_MODEL + position,
            Layer::Parsed(position) => PARSED + position,
        } as u32)
    }

    /// The number with this [`index`](Self::index). There need be no such element.
    #[inline(always)]
    pub fn from_index(index: usize) -> Option<Self> {
        (index < 2 * ADDED_TO_MODEL).then_some(Self(index as u32))
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub fn layer(self) -> Layer {
        match self.index() {
            index @ ..LIBRARY => Layer::Model(RowId::new(index)),
            index @ LIBRARY..ADDED_TO_LIBRARY => Layer::Library(index - LIBRARY),
            index @ ADDED_TO_LIBRARY..MISSING => Layer::AddedToLibrary(index - ADDED_TO_LIBRARY),
            index @ MISSING..ADDED_TO_MODEL => Layer::Missing(index - MISSING),
            index @ ADDED_TO_MODEL..PARSED => Layer::AddedToModel(index - ADDED_TO_MODEL),
            index => Layer::Parsed(index - PARSED),
        }
    }

    /// Its row, if it is one of the model's own elements.
    #[inline(always)]
    pub fn row_id(self) -> Option<RowId> {
        (self.index() < LIBRARY).then(|| RowId::new(self.index()))
    }

    /// Whether it is in the library's outline, or implied for something in there.
    #[inline(always)]
    pub fn is_of_library(self) -> bool {
        (LIBRARY..MISSING).contains(&self.index())
    }

    pub fn is_added(self) -> bool {
        matches!(
            self.layer(),
            Layer::AddedToLibrary(_) | Layer::AddedToModel(_)
        )
    }

    pub fn is_missing(self) -> bool {
        matches!(self.layer(), Layer::Missing(_))
    }
}

impl From<RowId> for ElementNumber {
    #[inline(always)]
    fn from(row_id: RowId) -> Self {
        Self::new(Layer::Model(row_id))
    }
}
