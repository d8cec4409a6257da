//! Keeps what has been worked out, either about the library or about the model.

use foldhash::fast::FixedState;

use super::added::Added;
use super::number_table::NumberTable;
use super::{Found, List, Number};
use crate::base::Map;

/// What is remembered about an element. Each is explained at the method that asks it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Question {
    Relationships,
    AllRelationships,
    StandInMembership,
    OwnedFeatures,
    OwnedEnds,
    OwnedParameters,
    RedefinedByRole,
    Redefined,
    RedefinitionRoots,
    Candidates,
    ImpliedSpecializations,
    ImpliedFeaturings,
    ImpliedBindings,
    Supertypes,
    Generals,
    Ancestry,
    Conjugations,
    #[cfg(feature = "rules")]
    ResultExpressions,
    Types,
    Ends,
    Parameters,
    Result,
    Inheritable,
    InheritableAsDeclared,
    Inherited,
    InheritedAsDeclared,
    Exposed,
    Imported,
    PassedOnImports,
    FeaturingTypes,
    NameSource,
    Shadowed,
    Evaluable,
    DefaultFeaturingType,
    // This one stays last, since `QUESTIONS` counts up to it.
    InLibrary,
}

const QUESTIONS: usize = Question::InLibrary as usize + 1;

/// What an answer is filed under, besides its element.
#[derive(Clone, Copy)]
pub(super) enum Heading {
    Question(Question),
    /// Whether it specializes this other element.
    Specializes(Number),
}

impl From<Question> for Heading {
    fn from(question: Question) -> Self {
        Self::Question(question)
    }
}

// Most answers fit into the code that stands for them. Any other code is a position in
// `Notes::long_answers`, counted from `FIRST_LONG`.
const UNASKED: u32 = 0;
const EMPTY: u32 = 1;
const FIRST_LONG: u32 = 2;
/// This bit marks a list of one element, whose number is in the other bits.
const SINGLE: u32 = 1 << 31;

pub(super) struct Notes {
    codes: NumberTable<u32, QUESTIONS>,
    /// By the specific element and the general one.
    specialization_codes: Map<(Number, Number), u32>,
    long_answers: Vec<Found<List>>,
    pub heights: NumberTable<u32>,
    pub added: Vec<Added>,
}

impl Notes {
    pub fn new(hasher: FixedState) -> Self {
        Self {
            codes: NumberTable::default(),
            specialization_codes: Map::with_hasher(hasher),
            long_answers: Vec::new(),
            heights: NumberTable::default(),
            added: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn get(&self, heading: Heading, element: Number) -> Option<Found<List>> {
        let code = match heading {
            Heading::Question(question) => self.codes.get(element, question as usize),
            Heading::Specializes(general) => *self.specialization_codes.get(&(element, general))?,
        };
        Some(match code {
            UNASKED => return None,
            EMPTY => Ok(List::Empty),
            SINGLE.. => Ok(Number::from_index((code - SINGLE) as usize).into()),
            _ => self.long_answers[(code - FIRST_LONG) as usize].clone(),
        })
    }

    /// `None` forgets the answer.
    pub fn set(&mut self, heading: Heading, element: Number, answer: Option<Found<List>>) {
        let code = match answer {
            None => UNASKED,
            Some(Ok(List::Empty)) => EMPTY,
            Some(Ok(List::One(only))) => SINGLE + only.index() as u32,
            Some(long) => {
                self.long_answers.push(long);
                FIRST_LONG + self.long_answers.len() as u32 - 1
            }
        };
        match heading {
            Heading::Question(question) => self.codes.set(element, question as usize, code),
            Heading::Specializes(general) => {
                self.specialization_codes.insert((element, general), code);
            }
        }
    }
}
