//! *Decorated* references: those with more keys than `@id`.
//!
//! What surrounds the id mostly repeats, so it is kept once, as a *pattern*: the reference's
//! compact JSON with a mark wherever the id stood. `{"@id":"X","@uri":"lib.json#X"}` is the link to
//! `X` and the pattern `{"@id":"␀","@uri":"lib.json#␀"}`. Each mention then costs eight bytes.

use foldhash::fast::FixedState;

use super::texts::TextSet;
use super::{Form, Link, Word};

/// Stands for the id in a pattern. Valid JSON never holds this character unescaped.
pub(crate) const ID_MARK: char = '\0';

/// The number of a pattern. It stays valid even when a stream clears its store.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Pattern(u32);

#[derive(Clone)]
pub(crate) struct Decorations {
    /// By the index of a decorated link, its link without the decoration.
    pub(super) targets: Vec<Word>,
    /// By the same index, its pattern.
    pattern_numbers: Vec<Pattern>,
    patterns: TextSet,
}

impl Decorations {
    pub(super) fn new(hasher: FixedState) -> Self {
        Self {
            targets: Vec::new(),
            pattern_numbers: Vec::new(),
            patterns: TextSet::new(hasher),
        }
    }

    /// How many decorated links there are.
    pub fn len(&self) -> usize {
        self.targets.len()
    }

    pub fn pattern_count(&self) -> usize {
        self.patterns.len()
    }

    pub fn intern_pattern(&mut self, text: &str) -> Pattern {
        Pattern(
            self.patterns
                .intern(text, self.patterns.hash(text.as_bytes())),
        )
    }

    /// A link to `target` that is written as `pattern`.
    #[inline(always)]
    pub fn decorate(&mut self, target: Link, pattern: Pattern) -> Link {
        debug_assert!(target.form() != Form::Decorated);
        self.targets.push(target.into());
        self.pattern_numbers.push(pattern);
        Link::new(Form::Decorated, self.targets.len() as u32 - 1)
    }

    /// The link without its decoration, if it has one.
    #[inline(always)]
    pub fn target(&self, link: Link) -> Link {
        if link.form() == Form::Decorated {
            self.targets[link.index() as usize].link()
        } else {
            link
        }
    }

    #[inline(always)]
    pub fn pattern(&self, link: Link) -> Option<Pattern> {
        (link.form() == Form::Decorated).then(|| self.pattern_numbers[link.index() as usize])
    }

    pub fn text(&self, pattern: Pattern) -> &str {
        self.patterns.get(pattern.0)
    }

    /// Keeps the first `count` mentions, and all patterns.
    pub(super) fn truncate(&mut self, count: usize) {
        self.targets.truncate(count);
        self.pattern_numbers.truncate(count);
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.targets.shrink_to_fit();
        self.pattern_numbers.shrink_to_fit();
        self.patterns.shrink_to_fit();
    }

    /// The bytes that it takes.
    pub(super) fn size(&self) -> usize {
        size_of_val(&self.targets[..])
            + size_of_val(&self.pattern_numbers[..])
            + self.pattern_size()
    }

    /// The bytes that the patterns take.
    pub fn pattern_size(&self) -> usize {
        self.patterns.size()
    }
}
