//! Answers that are worked out once for each element, so that long chains take linear time.
//!
//! An answer is packed into an atomic number, which lets threads share a memo without a lock. Two
//! threads may work out the same answer at once. That does no harm, since they get the same.

use std::marker::PhantomData;
use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use super::Node;
use crate::store::Stored;

/// An answer that fits a number below `u32::MAX`.
pub(super) trait Packed: Copy {
    fn pack(self) -> u32;

    fn unpack(number: u32) -> Self;
}

impl Packed for bool {
    fn pack(self) -> u32 {
        self.into()
    }

    fn unpack(number: u32) -> Self {
        number != 0
    }
}

/// One answer for each element.
pub(super) struct Memo<T> {
    /// By row, the packed answer plus one, or 0 if there is none yet.
    entries: OnceLock<Vec<AtomicU32>>,
    answer: PhantomData<T>,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self {
            entries: OnceLock::new(),
            answer: PhantomData,
        }
    }
}

impl<T: Packed> Memo<T> {
    #[inline]
    fn entry(&self, node: Node) -> &AtomicU32 {
        let rows = &node.store().rows;
        let entries = self
            .entries
            .get_or_init(|| rows.iter().map(|_| AtomicU32::new(0)).collect());
        debug_assert_eq!(
            entries.len(),
            rows.len(),
            "a memo must be forgotten when rows are added"
        );
        &entries[node.row_id().index()]
    }

    pub fn get(&self, node: Node) -> Option<T> {
        self.entry(node)
            .load(Ordering::Relaxed)
            .checked_sub(1)
            .map(T::unpack)
    }

    pub fn set(&self, node: Node, answer: T) {
        self.entry(node).store(answer.pack() + 1, Ordering::Relaxed);
    }

    /// Steps from element to element until `step` gives an answer, which then holds for every
    /// element on the way. If the steps run in a cycle, the answer is `in_cycle`.
    pub fn follow<'m>(
        &self,
        start: Node<'m>,
        in_cycle: T,
        step: impl Fn(Node<'m>) -> ControlFlow<T, Node<'m>>,
    ) -> T {
        let mut current = start;
        let mut passed = Vec::new();
        let answer = loop {
            if let Some(answer) = self.get(current) {
                break answer;
            }
            let next = match step(current) {
                ControlFlow::Break(answer) => break answer,
                ControlFlow::Continue(next) => next,
            };
            // This is Floyd's method: in a cycle, the walk sooner or later meets the element
            // half-way back.
            if passed.get(passed.len() / 2) == Some(&next) {
                break in_cycle;
            }
            passed.push(current);
            current = next;
        };
        for node in passed.into_iter().chain([current]) {
            self.set(node, answer);
        }
        answer
    }
}
