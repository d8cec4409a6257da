//! Works out an answer for an element from the answers for those that it leads to, where such steps
//! may run in cycles.
//!
//! The elements of a cycle all reach each other, so they are answered together. This is Tarjan's
//! search for strongly connected components, with a stack of its own so that no chain can overflow
//! the thread's.

use super::Node;
use crate::base::Map;
use crate::store::{RowId, Stored};

/// An element, and those that it leads to directly.
pub(super) struct Visit<'m> {
    pub node: Node<'m>,
    pub successors: Vec<Node<'m>>,
}

/// A question whose answers are remembered.
pub(super) trait Question<'m> {
    fn is_answered(&self, node: Node<'m>) -> bool;

    fn successors(&self, node: Node<'m>) -> Vec<Node<'m>>;

    /// Answers for all elements of one component. Their successors outside it have been answered.
    fn answer(&mut self, component: &[Visit<'m>]);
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
pub(super) fn answer_from<'m>(start: Node<'m>, question: &mut dyn Question<'m>) {
    let mut unanswered: Vec<Visit> = Vec::new();
    let mut places: Map<RowId, usize> = Map::with_hasher(start.store().hasher());
    let mut path: Vec<Frame> = Vec::new();
    let mut entering = Some(start).filter(|&start| !question.is_answered(start));
    loop {
        if let Some(node) = entering.take() {
            let place = unanswered.len();
            places.insert(node.row_id(), place);
            let successors = question.successors(node);
            unanswered.push(Visit { node, successors });
            path.push(Frame {
                place,
                next_successor: 0,
                earliest: place,
            });
        }
        let Some(frame) = path.last_mut() else {
            return;
        };
        if let Some(&successor) = unanswered[frame.place].successors.get(frame.next_successor) {
            frame.next_successor += 1;
            match places.get(&successor.row_id()) {
                _ if question.is_answered(successor) => {}
                Some(&place) => frame.earliest = frame.earliest.min(place),
                None => entering = Some(successor),
            }
            continue;
        }
        let (place, earliest) = (frame.place, frame.earliest);
        path.pop();
        if earliest == place {
            question.answer(&unanswered[place..]);
            unanswered.truncate(place);
        } else if let Some(caller) = path.last_mut() {
            caller.earliest = caller.earliest.min(earliest);
        }
    }
}
