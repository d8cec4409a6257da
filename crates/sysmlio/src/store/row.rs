//! Rows: the twelve bytes that the store keeps for each element.

use super::{Link, ShapeId, WordIndex};

/// The position of a row in its store. Rows are numbered in the order of reading.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub(crate) struct RowId(u32);

impl RowId {
    #[inline(always)]
    pub fn new(index: usize) -> Self {
        debug_assert!(index < MaybeRow::NONE.0 as usize);
        Self(index as u32)
    }

    /// The position, for tables that have an entry for each row.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// An `Option<RowId>` in four bytes, for tables that have an entry for each id or row.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct MaybeRow(u32);

impl MaybeRow {
    pub const NONE: Self = Self(u32::MAX);

    #[inline(always)]
    pub fn get(self) -> Option<RowId> {
        (self != Self::NONE).then_some(RowId(self.0))
    }
}

impl From<RowId> for MaybeRow {
    #[inline(always)]
    fn from(row: RowId) -> Self {
        Self(row.0)
    }
}

/// One element. Its shape says which keys it has, and which of its words holds the value of each.
#[derive(Clone, Copy)]
pub(crate) struct Row {
    /// [`Link::NIL`] for an element without an id.
    pub id: Link,
    pub shape: ShapeId,
    /// Where its words begin.
    pub start: WordIndex,
}

impl Row {
    /// What holds the place of a removed element, so that the other rows keep their numbers.
    pub fn removed() -> Self {
        Self {
            id: Link::NIL,
            shape: ShapeId::NONE,
            start: WordIndex::default(),
        }
    }

    #[inline(always)]
    pub fn is_removed(&self) -> bool {
        self.shape == ShapeId::NONE
    }
}
