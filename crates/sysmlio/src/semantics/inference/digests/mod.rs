//! Gathers the facts that reports list and diagrams show. Laying them out is left to `operations`.
//!
//! Invariants:
//! - A digest depends only on what a model means. It is the same for text, a lean export and a full one.
//! - What a missing element hides is said in a note, so a list is never silently shorter.

mod connections;
mod drawing;
mod parts;
mod requirements;
mod roll_up;
mod same_parts;
mod scope;
mod traces;
mod transitions;
mod wording;

pub(crate) use self::drawing::Joint;
pub(crate) use self::parts::{PartRow, PartsList};
pub(crate) use self::roll_up::{PartValue, RollUp};
use super::Number;
use super::values::{Evaluator, Failure};
use crate::base::Set;

/// A name or a path, and the element that it stands for. That may be a missing one.
#[derive(Clone)]
pub(crate) struct Named {
    pub text: String,
    pub element: Number,
}

/// Notes for the reader of a report, each once.
#[derive(Default)]
pub(crate) struct Notes {
    pub sentences: Vec<String>,
    seen: Set<String>,
}

impl Notes {
    pub fn add(&mut self, sentence: String) {
        if self.seen.insert(sentence.clone()) {
            self.sentences.push(sentence);
        }
    }
}

impl Evaluator<'_> {
    /// Notes that something about an element could not be worked out.
    fn note_failure_at(&mut self, element: Number, failure: &Failure, notes: &mut Notes) {
        let name = self.place_name(element);
        self.note_failure(&name, failure, notes);
    }

    /// Notes that something about `subject` could not be worked out.
    fn note_failure(&mut self, subject: &str, failure: &Failure, notes: &mut Notes) {
        let reason = self.explain(failure, None);
        notes.add(format!("`{subject}` may be incomplete: {reason}"));
    }
}
