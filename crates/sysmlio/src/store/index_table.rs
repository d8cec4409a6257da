//! A hash table that holds only indexes into an array, which its owner keeps. That costs four bytes
//! a slot.
//!
//! It is open-addressed, with linear probing. An index is less than the number of slots, so it
//! needs only the low bits of a slot. The bits above them hold the high bits of the hash, which
//! spares nearly every look at a wrong entry. With 256 slots, the index 0x2a with the hash
//! 0x1234_5678 goes into slot 0x78 as 0x1234_562a.
//!
//! Invariant: the owner keeps the table below its [`capacity`](IndexTable::capacity), so every
//! search ends at a free slot.

use std::collections::TryReserveError;

/// A free slot. It is not zero, because a page of zeroes that is first read and then written faults
/// twice.
const FREE: u32 = u32::MAX;

#[derive(Clone)]
pub(super) struct IndexTable {
    /// Their number is a power of two.
    slots: Vec<u32>,
}

/// The slot where an entry that was not found belongs.
pub(super) struct Vacancy {
    slot: usize,
    hash_bits: u32,
}

impl IndexTable {
    pub fn new(capacity: usize) -> Self {
        Self {
            slots: vec![FREE; slots_for(capacity)],
        }
    }

    /// Indexes must stay below this. It is more than was asked for, so that a forecast may fall a
    /// little short.
    #[inline(always)]
    pub fn capacity(&self) -> usize {
        self.slots.len() / 8 * 5
    }

    /// The slot at which the search for this hash begins.
    #[inline(always)]
    pub fn home(&self, hash: u32) -> &u32 {
        &self.slots[hash as usize & (self.slots.len() - 1)]
    }

    /// The address of that slot, for a prefetch, which needs no bounds check.
    #[inline(always)]
    pub fn home_address(&self, hash: u32) -> *const u8 {
        self.slots
            .as_ptr()
            .wrapping_add(hash as usize & (self.slots.len() - 1))
            .cast()
    }

    /// The index in the first slot for this hash, whoever it belongs to. For a free slot it is 0.
    #[inline(always)]
    pub fn first_guess(&self, hash: u32) -> u32 {
        let mask = self.slots.len() as u32 - 1;
        let entry = self.slots[(hash & mask) as usize];
        std::hint::select_unpredictable(entry == FREE, 0, entry & mask)
    }

    /// Finds the index with this hash that `is_wanted` accepts.
    #[inline(always)]
    pub fn find(&self, hash: u32, is_wanted: impl Fn(u32) -> bool) -> Result<u32, Vacancy> {
        let mask = self.slots.len() as u32 - 1;
        let hash_bits = hash & !mask;
        let mut slot = hash & mask;
        loop {
            let entry = self.slots[slot as usize];
            // Equal hash bits cancel and leave the index. Other hash bits, or a free slot, leave
            // `mask` or more.
            let index = entry ^ hash_bits;
            if index < mask && is_wanted(index) {
                return Ok(index);
            }
            if entry == FREE {
                return Err(Vacancy {
                    slot: slot as usize,
                    hash_bits,
                });
            }
            slot = (slot + 1) & mask;
        }
    }

    /// Enters an index where [`IndexTable::find`] has just missed it.
    #[inline(always)]
    pub fn fill(&mut self, vacancy: Vacancy, index: u32) {
        debug_assert!((index as usize) < self.capacity());
        self.slots[vacancy.slot] = vacancy.hash_bits | index;
    }

    /// Starts again with room for `capacity` indexes, and enters these, each with its hash.
    pub fn rebuild(&mut self, capacity: usize, entries: impl Iterator<Item = (u32, u32)>) {
        self.slots.clear();
        self.slots.resize(slots_for(capacity), FREE);
        for (index, hash) in entries {
            if let Err(vacancy) = self.find(hash, |_| false) {
                self.fill(vacancy, index);
            }
        }
    }

    /// Allocates what a rebuild for `capacity` indexes would need.
    pub fn reserve(&mut self, capacity: usize) -> Result<(), TryReserveError> {
        if capacity <= self.capacity() {
            return Ok(());
        }
        self.slots
            .try_reserve_exact(slots_for(capacity).saturating_sub(self.slots.len()))
    }

    pub fn clear(&mut self) {
        self.slots.fill(FREE);
    }

    pub fn shrink_to_fit(&mut self) {
        self.slots.shrink_to_fit();
    }

    pub fn size(&self) -> usize {
        size_of_val(&self.slots[..])
    }
}

fn slots_for(capacity: usize) -> usize {
    (capacity * 2).next_power_of_two().max(8)
}
