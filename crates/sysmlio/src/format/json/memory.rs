//! What the JSON reader keeps from one input of a load to the next.
//!
//! Invariant: templates refer to the shapes, patterns and warnings of one dataset by number, so
//! they must be forgotten whenever those are renumbered or cleared.

use super::fast::Templates;

/// More templates than real exports need, unless their keys stand in no fixed order.
const MANY_TEMPLATES: usize = 2048;

/// How the fast path learns. Only the tests change this.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Learning {
    pub is_enabled: bool,
    /// Once there are this many templates of whole items, single members are learned too.
    pub many_templates: usize,
}

impl Default for Learning {
    fn default() -> Self {
        Self {
            is_enabled: true,
            many_templates: MANY_TEMPLATES,
        }
    }
}

/// What the fast path has learned about one dataset.
pub(crate) struct JsonMemory {
    pub learning: Learning,
    /// `None` until there is something to learn, so that a small input does not pay for the tables.
    pub(super) templates: Option<Box<Templates>>,
    #[cfg(feature = "test-hooks")]
    pub items_on_general_path: u64,
}

impl JsonMemory {
    pub fn new(learning: Learning) -> Self {
        Self {
            learning,
            templates: None,
            #[cfg(feature = "test-hooks")]
            items_on_general_path: 0,
        }
    }

    /// Forgets the templates. This must follow any change to the shapes, patterns or warnings that
    /// they name.
    pub fn forget(&mut self) {
        self.templates = None;
    }
}
