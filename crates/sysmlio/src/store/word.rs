//! Words: the 32-bit units in which rows hold their values.
//!
//! A word does not say what it is. The [`Code`](super::Code) of its field does:
//!
//! | Code | The word is |
//! |---|---|
//! | `Link` | a [`Link`] |
//! | `Text`, `Digits`, `QuotedDigits`, `Json` | a [`TextId`] |
//! | `Integer`, `Real` | a [`NumberId`] |
//! | `Links`, `Texts` | the only item of the list, or else a pointer to the list |
//!
//! Invariant: only a pointer to a list has its top bit set. Most lists have one item, which so
//! costs no more than a single value.

use super::Link;

/// Marks a word that points to a list of several items.
const LIST_BIT: u32 = 1 << 31;

/// One value of a row, or one item of a list.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Word(u32);

/// The position of a word among all words of a store.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub(crate) struct WordIndex(u32);

/// The number of a string in [`Texts`](super::Texts).
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub(crate) struct TextId(pub(super) u32);

/// The position of a 64-bit integer or real among the numbers of a store.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct NumberId(pub(super) u32);

impl Word {
    /// The word of [`Link::NIL`].
    pub const NIL_LINK: Self = Self(Link::NIL.to_bits());
    /// Fills the unused room after a list that an edit has grown. No item and no length has this
    /// value.
    pub(super) const SPARE: Self = Self(u32::MAX);

    #[inline(always)]
    pub fn link(self) -> Link {
        debug_assert!(self.list_start().is_none());
        Link::from_bits(self.0)
    }

    #[inline(always)]
    pub fn text(self) -> TextId {
        debug_assert!(self.list_start().is_none());
        TextId(self.0)
    }

    #[inline(always)]
    pub fn number(self) -> NumberId {
        debug_assert!(self.list_start().is_none());
        NumberId(self.0)
    }

    /// A pointer to the list that begins at `start` in the store's lists.
    #[inline(always)]
    pub(super) fn pointing_to_list(start: usize) -> Self {
        debug_assert!(start < LIST_BIT as usize);
        Self(LIST_BIT | start as u32)
    }

    /// Where the list begins, if this word points to one.
    #[inline(always)]
    pub(super) fn list_start(self) -> Option<usize> {
        (self.0 & LIST_BIT != 0).then_some((self.0 & !LIST_BIT) as usize)
    }

    /// The word that stands before the items of a list, and counts them.
    #[inline(always)]
    pub(super) fn list_header(length: usize) -> Self {
        Self(length as u32)
    }

    /// The count in a [`Word::list_header`].
    #[inline(always)]
    pub(super) fn list_length(self) -> usize {
        self.0 as usize
    }
}

impl From<Link> for Word {
    #[inline(always)]
    fn from(link: Link) -> Self {
        Self(link.to_bits())
    }
}

impl From<TextId> for Word {
    #[inline(always)]
    fn from(text: TextId) -> Self {
        Self(text.0)
    }
}

impl From<NumberId> for Word {
    #[inline(always)]
    fn from(number: NumberId) -> Self {
        Self(number.0)
    }
}

impl WordIndex {
    #[inline(always)]
    pub(super) fn new(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline(always)]
    pub(super) fn get(self) -> usize {
        self.0 as usize
    }
}

/// The references under one key, as the input gave them. Nil ones may stand among them.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub(crate) struct LinkList<'s>(pub(super) &'s [Word]);

impl<'s> LinkList<'s> {
    /// A list of just the nil UUID.
    pub const NIL: LinkList<'static> = LinkList(&[Word::NIL_LINK]);

    #[inline(always)]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Link> + ExactSizeIterator + Clone + 's {
        self.0.iter().map(|word| word.link())
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    #[inline(always)]
    pub fn words(self) -> &'s [Word] {
        self.0
    }
}

/// The strings under one key.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TextList<'s>(pub(super) &'s [Word]);

impl<'s> TextList<'s> {
    #[inline(always)]
    pub fn iter(self) -> impl ExactSizeIterator<Item = TextId> + Clone + 's {
        self.0.iter().map(|word| word.text())
    }
}
