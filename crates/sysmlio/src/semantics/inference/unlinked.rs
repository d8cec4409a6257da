//! Lets the rules read [parsed](Parsed) elements while their names are still being resolved.
//!
//! To a rule, a relationship whose name is not resolved has no target. An answer that met such a name
//! may be short, so it is *tentative*: it is remembered only until the present attempt ends.

use super::notes::Heading;
use super::{List, Number, Query};
use crate::base::Map;
use crate::semantics::Layer;
use crate::semantics::parsed::{Aim, End, Parsed, Position};
use crate::store::Cell;
use crate::{Class, Property};

/// How far one [mention](crate::semantics::parsed::Mention) has got.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Progress {
    Untried,
    /// It waits for others.
    Waiting,
    Resolved(Number),
    Failed,
}

pub(super) struct Unlinked<'m> {
    pub parsed: &'m Parsed,
    /// By mention.
    pub progress: Vec<Progress>,
    /// The untried mentions that the present attempt has met.
    pub needed: Vec<usize>,
    /// Whether the present attempt has met a mention that is not settled.
    pub is_tentative: bool,
    /// What it has remembered since.
    pub tentative_notes: Vec<(Heading, Number)>,
    /// The specializations and annotations that their subject does not own, by that subject.
    pub unowned: Map<Number, Vec<Number>>,
}

impl<'m> Query<'m> {
    /// The parsed element with this number, if it is one.
    #[inline]
    pub(super) fn parsed(&self, element: Number) -> Option<(&'m Parsed, Position)> {
        match element.layer() {
            Layer::Parsed(index) => Some((self.unlinked.as_ref()?.parsed, Position::new(index))),
            _ => None,
        }
    }

    /// The relationships of the snippet that is being read into this element, if there is one.
    pub(super) fn snippet_in(&self, element: Number) -> impl Iterator<Item = Number> + use<'m> {
        let parsed = self.unlinked.as_ref().map(|unlinked| unlinked.parsed);
        let root =
            parsed.and_then(|parsed| Some((parsed, parsed.host.filter(|it| it.1 == element)?.0)));
        root.into_iter()
            .flat_map(|(parsed, root)| parsed.contents(root).map(Position::number))
    }

    pub(super) fn is_tentative(&self) -> bool {
        (self.unlinked.as_ref()).is_some_and(|unlinked| unlinked.is_tentative)
    }

    /// Forgets the tentative answers.
    pub(super) fn end_attempt(&mut self) {
        let Some(unlinked) = &mut self.unlinked else {
            return;
        };
        unlinked.is_tentative = false;
        for (heading, element) in std::mem::take(&mut unlinked.tentative_notes) {
            self.notes_for(heading, element).set(heading, element, None);
        }
        self.latest_features = None;
    }

    pub(super) fn parsed_target(&mut self, parsed: &Parsed, position: Position) -> Option<Number> {
        let Some(mention) = parsed.target_mention(position) else {
            if parsed.class(position) == Class::PortConjugation {
                return parsed
                    .unsaid_end(position, End::Target)
                    .map(Position::number);
            }
            let owns_target = parsed.class(position) != Class::Annotation;
            let owned = parsed.first_content(position).filter(|_| owns_target);
            return owned.map(Position::number);
        };
        if let Aim::Owned(owned) = parsed.mentions[mention].aim {
            return Some(owned.number());
        }
        let unlinked = self.unlinked.as_mut()?;
        match unlinked.progress[mention] {
            Progress::Resolved(target) => return Some(target),
            Progress::Failed => return None,
            Progress::Untried => unlinked.needed.push(mention),
            Progress::Waiting => {}
        }
        unlinked.is_tentative = true;
        None
    }
}

pub(super) fn parsed_contents(parsed: &Parsed, container: Position, relationships: bool) -> List {
    let contents = parsed.contents(container);
    let wanted = contents.filter(|&content| parsed.is_owned_relationship(content) == relationships);
    wanted.map(Position::number).collect::<Vec<_>>().into()
}

/// The value of a stored property that holds no reference.
pub(super) fn parsed_cell(parsed: &Parsed, element: Position, property: Property) -> Cell<'_> {
    let class = parsed.class(element);
    let Some(declaration) = class.effective(property) else {
        return Cell::Null;
    };
    match (parsed.string(element, property), class) {
        (Some(text), _) if property != Property::Value => Cell::Text(text),
        (Some(text), Class::LiteralBoolean) => Cell::Boolean(text == "true"),
        (Some(text), Class::LiteralInteger) => {
            text.parse().map_or(Cell::Digits(text), Cell::Integer)
        }
        (Some(text), Class::LiteralRational) => text.parse().map_or(Cell::Digits(text), Cell::Real),
        (Some(text), _) => Cell::Text(text),
        (None, _) => parsed.flags(element).cell(declaration),
    }
}
