//! Links: one mention of an id in 32 bits, which say how the id was written and lead to it.
//!
//! ```text
//! bit 31    always clear, because a word uses it to mark a list
//! 30 to 29  the form
//! 28 to 0   the index, which for most links is the number of the id. All ones mean "pending"
//! ```
//!
//! Keeping the form in the link is what lets a file be written back as it was read, at no cost for
//! an upper-case UUID.

use super::IdNumber;

/// One mention of an id. Equal links are written the same way. Links that differ may still name one
/// element.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct Link(u32);

/// How an id was written, which also says what a link's index counts.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Form {
    /// A UUID in lower case. The index is its [`IdNumber`].
    Plain,
    /// A UUID in upper case. The index is its [`IdNumber`].
    UpperCase,
    /// Any other text. The index is that of its spelling in [`Ids`](super::Ids).
    Spelled,
    /// A reference with more keys than `@id`. The index is that of its decoration.
    Decorated,
}

const INDEX_BITS: u32 = 29;
const INDEX_MASK: u32 = (1 << INDEX_BITS) - 1;

impl Link {
    /// The nil UUID, which stands for "unset".
    pub const NIL: Link = Link(0);
    /// Every index is below this. As an index it marks a pending link.
    pub const LIMIT: usize = INDEX_MASK as usize;

    #[inline(always)]
    pub(super) fn new(form: Form, index: u32) -> Self {
        debug_assert!((index as usize) < Self::LIMIT);
        Self((form as u32) << INDEX_BITS | index)
    }

    /// The link that [`Link::to_bits`] gave these bits for.
    #[inline(always)]
    pub(super) const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    #[inline(always)]
    pub(super) const fn to_bits(self) -> u32 {
        self.0
    }

    /// A link whose index [`Deferred`](super::Deferred) is yet to fill in.
    #[inline(always)]
    pub fn pending(form: Form) -> Self {
        Self((form as u32) << INDEX_BITS | INDEX_MASK)
    }

    #[inline(always)]
    pub fn is_pending(self) -> bool {
        self.index() == INDEX_MASK
    }

    /// Gives a pending link its index. That is all ones so far, so one `and` sets it and keeps the
    /// form.
    #[inline(always)]
    pub(super) fn with_index(self, index: u32) -> Self {
        debug_assert!(self.is_pending());
        Self(self.0 & (index | !INDEX_MASK))
    }

    #[inline(always)]
    pub fn form(self) -> Form {
        match self.0 >> INDEX_BITS & 3 {
            0 => Form::Plain,
            1 => Form::UpperCase,
            2 => Form::Spelled,
            _ => Form::Decorated,
        }
    }

    #[inline(always)]
    pub(super) fn index(self) -> u32 {
        self.0 & INDEX_MASK
    }

    /// The number of its id, if the link holds that itself, as those to a UUID in lower or upper
    /// case do.
    #[inline(always)]
    pub fn direct_id_number(self) -> Option<IdNumber> {
        let is_direct = self.0 < (Form::Spelled as u32) << INDEX_BITS;
        is_direct.then(|| IdNumber::new(self.index()))
    }

    /// Whether it is written as `{"@id": …}` with a UUID in lower case, and nothing more.
    #[inline(always)]
    pub fn is_plain(self) -> bool {
        self.form() == Form::Plain
    }
}
