//! A list of references that is either borrowed from the store or computed.
//!
//! Invariant: it never gives the nil link. SysML2.NET writes that for "unset", also in lists.

use std::borrow::Cow;

use crate::store::{Link, LinkList, Word};

/// The references of a property, in order.
#[derive(Clone, Default)]
pub(crate) struct Links<'m>(Cow<'m, [Word]>);

impl<'m> Links<'m> {
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Link> + Clone {
        self.0
            .iter()
            .map(|word| word.link())
            .filter(|&link| link != Link::NIL)
    }

    #[inline]
    pub fn first(&self) -> Option<Link> {
        self.iter().next()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.first().is_none()
    }

    /// These links, and then `more`.
    pub fn followed_by(mut self, more: Links<'m>) -> Self {
        if self.0.is_empty() {
            return more;
        }
        if !more.0.is_empty() {
            self.0.to_mut().extend_from_slice(&more.0);
        }
        self
    }
}

impl<'m> From<LinkList<'m>> for Links<'m> {
    #[inline]
    fn from(list: LinkList<'m>) -> Self {
        Self(list.words().into())
    }
}

impl From<Link> for Links<'_> {
    fn from(link: Link) -> Self {
        Self(vec![link.into()].into())
    }
}

impl From<Option<Link>> for Links<'_> {
    fn from(link: Option<Link>) -> Self {
        link.map(Self::from).unwrap_or_default()
    }
}

impl FromIterator<Link> for Links<'_> {
    fn from_iter<I: IntoIterator<Item = Link>>(links: I) -> Self {
        Self(links.into_iter().map(Word::from).collect())
    }
}

impl<'m> IntoIterator for Links<'m> {
    type Item = Link;
    type IntoIter = IntoLinks<'m>;

    fn into_iter(self) -> IntoLinks<'m> {
        IntoLinks {
            words: self.0,
            next: 0,
        }
    }
}

/// Goes through [`Links`], and owns them.
#[derive(Clone)]
pub(crate) struct IntoLinks<'m> {
    words: Cow<'m, [Word]>,
    next: usize,
}

impl IntoLinks<'_> {
    /// Whether no link is left.
    pub fn is_at_end(&self) -> bool {
        self.words[self.next..]
            .iter()
            .all(|&word| word == Word::NIL_LINK)
    }
}

impl Iterator for IntoLinks<'_> {
    type Item = Link;

    #[inline]
    fn next(&mut self) -> Option<Link> {
        loop {
            let link = self.words.get(self.next)?.link();
            self.next += 1;
            if link != Link::NIL {
                return Some(link);
            }
        }
    }
}
