//! Answers that are worked out once for each element, so that long chains take linear time.
//!
//! An answer is packed into an atomic number, which lets threads share a memo without a lock. Two
//! threads may work out the same answer at once. That does no harm, since they get the same.
//!
//! Each answer is stamped with the memo's generation. So an edit forgets them all by beginning the
//! next one, at no cost for each row.

use std::marker::PhantomData;
use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use super::Node;
use crate::store::Stored;

/// An answer that fits 32 bits.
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
    /// By row, a generation in the upper half and a packed answer in the lower.
    entries: OnceLock<Vec<AtomicU64>>,
    /// Entries begin with generation 0, so this never is.
    generation: u32,
    answer: PhantomData<T>,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self {
            entries: OnceLock::new(),
            generation: 1,
            answer: PhantomData,
        }
    }
}

impl<T: Packed> Memo<T> {
    /// Forgets every answer, and makes room for this many rows.
    pub fn forget(&mut self, row_count: usize) {
        match (self.entries.get_mut(), self.generation.checked_add(1)) {
            (Some(entries), Some(next_generation)) => {
                entries.resize_with(row_count, AtomicU64::default);
                self.generation = next_generation;
            }
            _ => *self = Self::default(),
        }
    }

    #[inline]
    fn entry(&self, node: Node) -> &AtomicU64 {
        let rows = &node.store().rows;
        let entries = self
            .entries
            .get_or_init(|| rows.iter().map(|_| AtomicU64::new(0)).collect());
        debug_assert_eq!(
            entries.len(),
            rows.len(),
            "a memo must be forgotten when rows are added"
        );
        &entries[node.row_id().index()]
    }

    pub fn get(&self, node: Node) -> Option<T> {
        let entry = self.entry(node).load(Ordering::Relaxed);
        ((entry >> 32) as u32 == self.generation).then(|| T::unpack(entry as u32))
    }

    pub fn set(&self, node: Node, answer: T) {
        let entry = u64::from(self.generation) << 32 | u64::from(answer.pack());
        self.entry(node).store(entry, Ordering::Relaxed);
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
