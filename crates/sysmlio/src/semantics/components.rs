//! Works out an answer for an element from the answers for those that it leads to, where such steps
//! may run in cycles.
//!
//! The elements of a cycle all reach each other, so they are answered together. This is Tarjan's
//! search for strongly connected components, with a stack of its own so that no chain can overflow
//! the thread's.

use foldhash::fast::FixedState;

use super::ElementNumber;
use crate::base::Map;

/// An element, and those that it leads to directly.
pub(super) struct Visit {
    pub element: ElementNumber,
    pub successors: Vec<ElementNumber>,
}

/// A question whose answers are remembered.
pub(super) trait Question {
    fn is_answered(&mut self, element: ElementNumber) -> bool;

    /// `None` ends the search, and leaves the rest unanswered.
    fn successors(&mut self, element: ElementNumber) -> Option<Vec<ElementNumber>>;

    /// Answers for all elements of one component. Their successors outside it have been answered.
    /// `None` ends the search.
    fn answer(&mut self, component: &[Visit]) -> Option<()>;
}

/// An element whose successors are being gone through.
struct Frame {
    /// Its place among the unanswered visits.
    place: usize,
    next_successor: usize,
    /// The earliest such place that it is known to lead to.
    earliest: usize,
}

/// Answers `question` for `start`, and for all that it leads to and that has no answer yet.
pub(super) fn answer_from(
    start: ElementNumber,
    question: &mut dyn Question,
    hasher: FixedState,
) -> Option<()> {
    let mut unanswered: Vec<Visit> = Vec::new();
    let mut places: Map<ElementNumber, usize> = Map::with_hasher(hasher);
    let mut path: Vec<Frame> = Vec::new();
    let mut entering = Some(start).filter(|&start| !question.is_answered(start));
    loop {
        if let Some(element) = entering.take() {
            let place = unanswered.len();
            places.insert(element, place);
            let successors = question.successors(element)?;
            unanswered.push(Visit {
                element,
                successors,
            });
            path.push(Frame {
                place,
                next_successor: 0,
                earliest: place,
            });
        }
        let Some(frame) = path.last_mut() else {
            return Some(());
        };
        if let Some(&successor) = unanswered[frame.place].successors.get(frame.next_successor) {
            frame.next_successor += 1;
            match places.get(&successor) {
                _ if question.is_answered(successor) => {}
                Some(&place) => frame.earliest = frame.earliest.min(place),
                None => entering = Some(successor),
            }
            continue;
        }
        let (place, earliest) = (frame.place, frame.earliest);
        path.pop();
        if earliest == place {
            question.answer(&unanswered[place..])?;
            unanswered.truncate(place);
        } else if let Some(caller) = path.last_mut() {
            caller.earliest = caller.earliest.min(earliest);
        }
    }
}
