//! Answers that are worked out once for each element, so that long chains stay linear.

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::Element;

/// By row, the answer plus one.
#[derive(Default)]
pub(super) struct Memo(OnceLock<Vec<AtomicU32>>);

impl Memo {
    #[inline]
    fn cell(&self, element: Element) -> &AtomicU32 {
        &self.0.get_or_init(|| {
            element
                .store()
                .rows
                .iter()
                .map(|_| AtomicU32::new(0))
                .collect()
        })[element.index()]
    }

    pub fn get(&self, element: Element) -> Option<u32> {
        self.cell(element).load(Ordering::Relaxed).checked_sub(1)
    }

    pub fn set(&self, element: Element, answer: u32) {
        self.cell(element).store(answer + 1, Ordering::Relaxed);
    }

    /// Steps on until there is an answer, which then holds for every element on the way.
    pub fn follow<'m>(
        &self,
        start: Element<'m>,
        in_cycle: u32,
        step: impl Fn(Element<'m>) -> ControlFlow<u32, Element<'m>>,
    ) -> u32 {
        let (mut current, mut passed) = (start, Vec::new());
        let answer = loop {
            match self
                .get(current)
                .map_or_else(|| step(current), ControlFlow::Break)
            {
                ControlFlow::Break(answer) => break answer,
                // Comparing with the element half-way back finds any cycle.
                ControlFlow::Continue(next) if passed.get(passed.len() / 2) == Some(&next) => {
                    break in_cycle;
                }
                ControlFlow::Continue(next) => passed.push(std::mem::replace(&mut current, next)),
            }
        };
        passed
            .into_iter()
            .chain([current])
            .for_each(|element| self.set(element, answer));
        answer
    }
}
