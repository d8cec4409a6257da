//! The table of UUIDs. It is the largest that a load searches, so most of this is about not waiting
//! for memory.
//!
//! Invariant: the table holds the number of every UUID but the nil one, and is never more than five
//! eighths full.

use foldhash::fast::FixedState;

use super::Locality;
use super::index_table::IndexTable;
use crate::base::simd::Kernel;

/// A larger table is mostly outside the fast caches.
const CACHED_TABLE_BYTES: usize = 1 << 20;
const FIRST_CAPACITY: usize = 1 << 9;

/// The UUID of each number, and the number of each UUID.
#[derive(Clone)]
pub(super) struct Uuids {
    /// All zeroes for the nil UUID, and for ids that are not UUIDs. Those are not in the table.
    pub by_number: Vec<[u8; 16]>,
    pub table: IndexTable,
    /// Random, so that no input can be made to collide.
    seeds: [u64; 2],
}

impl Uuids {
    pub fn new(hasher: &FixedState) -> Self {
        let seeds = [1u64, 2].map(|salt| std::hash::BuildHasher::hash_one(hasher, salt));
        Self {
            by_number: vec![[0; 16]],
            table: IndexTable::new(FIRST_CAPACITY),
            seeds,
        }
    }

    #[inline(always)]
    fn make_room(&mut self, more: usize) {
        if self.by_number.len() + more > self.table.capacity() {
            self.rebuild(self.by_number.len() + more);
        }
    }

    /// Interns a UUID that is not nil, and returns its number.
    #[inline]
    pub fn intern(&mut self, uuid: &[u8; 16]) -> u32 {
        self.make_room(1);
        intern(
            &mut self.table,
            &mut self.by_number,
            uuid,
            hash(self.seeds, uuid),
        )
    }

    #[cfg(feature = "xmi")]
    #[inline(always)]
    pub fn prefetch<K: Kernel>(&self, kernel: K, uuid: &[u8; 16]) {
        kernel.prefetch(self.table.home_address(hash(self.seeds, uuid)));
    }

    /// Interns UUIDs that are not nil, and puts each one's number into `numbers`.
    #[inline(always)]
    pub fn intern_all<K: Kernel, T>(
        &mut self,
        kernel: K,
        mentions: &[([u8; 16], T)],
        numbers: &mut [u32],
        locality: Locality,
    ) {
        self.make_room(mentions.len());
        if K::CAN_PREFETCH
            && locality == Locality::Clustered
            && self.table.size() > CACHED_TABLE_BYTES
        {
            return intern_while_fetching(
                kernel,
                &mut self.table,
                &mut self.by_number,
                self.seeds,
                mentions,
                numbers,
            );
        }
        // Until a UUID has its number, its place in `numbers` holds its hash.
        let table = &self.table;
        let seeds = self.seeds;
        for ((uuid, _), hash_of_uuid) in mentions.iter().zip(&mut *numbers) {
            *hash_of_uuid = hash(seeds, uuid);
            kernel.prefetch(table.home_address(*hash_of_uuid));
        }
        // A short loop over the slots has many reads under way at once, even on a CPU without a
        // prefetch. It also tells where the known UUIDs lie, so that those can be fetched.
        if locality == Locality::Scattered || !K::CAN_PREFETCH {
            for &hash in &numbers[..mentions.len()] {
                kernel.fetch(&self.by_number[table.first_guess(hash) as usize][0]);
            }
        }
        intern_hashed(&mut self.table, &mut self.by_number, mentions, numbers);
    }

    #[inline]
    pub fn find(&self, uuid: &[u8; 16]) -> Option<u32> {
        self.table
            .find(hash(self.seeds, uuid), |number| {
                self.by_number.get(number as usize) == Some(uuid)
            })
            .ok()
    }

    pub fn shrink_to_fit(&mut self) {
        let enough = self.by_number.len().max(FIRST_CAPACITY);
        if self.table.capacity() > enough * 5 {
            self.rebuild(enough);
        }
        self.by_number.shrink_to_fit();
        self.table.shrink_to_fit();
    }

    /// Enters every UUID into a new table with room for `capacity`.
    #[cold]
    pub fn rebuild(&mut self, capacity: usize) {
        let uuids = (0..)
            .zip(&self.by_number)
            .filter(|(_, uuid)| **uuid != [0; 16]);
        self.table.rebuild(
            capacity,
            uuids.map(|(number, uuid)| (number, hash(self.seeds, uuid))),
        );
    }
}

/// Replaces each hash by its UUID's number. As a function of its own, it can keep its arguments in
/// registers.
#[inline(never)]
fn intern_hashed<T>(
    table: &mut IndexTable,
    by_number: &mut Vec<[u8; 16]>,
    mentions: &[([u8; 16], T)],
    hashes: &mut [u32],
) {
    for ((uuid, _), hash) in mentions.iter().zip(hashes) {
        *hash = intern(table, by_number, uuid, *hash);
    }
}

/// For a large table, asking for all slots at once would leave the CPU idle. This asks for each a
/// little ahead of its turn instead.
#[inline(never)]
fn intern_while_fetching<K: Kernel, T>(
    kernel: K,
    table: &mut IndexTable,
    by_number: &mut Vec<[u8; 16]>,
    seeds: [u64; 2],
    mentions: &[([u8; 16], T)],
    numbers: &mut [u32],
) {
    const AHEAD: usize = 16;
    // Until a UUID has its number, its place holds its hash.
    let numbers = &mut numbers[..mentions.len()];
    for ((uuid, _), hash_of_uuid) in mentions.iter().zip(&mut *numbers) {
        *hash_of_uuid = hash(seeds, uuid);
    }
    for &hash in numbers.iter().take(AHEAD) {
        kernel.prefetch(table.home_address(hash));
    }
    for (index, (uuid, _)) in mentions.iter().enumerate() {
        if let Some(&later) = numbers.get(index + AHEAD) {
            kernel.prefetch(table.home_address(later));
            // A search may run on into the next line of the cache.
            kernel.prefetch(table.home_address(later).wrapping_add(16));
        }
        numbers[index] = intern(table, by_number, uuid, numbers[index]);
    }
}

/// The table must have room, and the UUID must not be nil.
#[inline(always)]
fn intern(
    table: &mut IndexTable,
    by_number: &mut Vec<[u8; 16]>,
    uuid: &[u8; 16],
    hash: u32,
) -> u32 {
    debug_assert!(*uuid != [0; 16]);
    match table.find(hash, |number| by_number.get(number as usize) == Some(uuid)) {
        Ok(number) => number,
        Err(vacancy) => {
            let number = by_number.len() as u32;
            table.fill(vacancy, number);
            by_number.push(*uuid);
            number
        }
    }
}

/// Multiplies the two halves and folds the product, so that every bit of the UUID moves every bit
/// of the hash.
#[inline(always)]
fn hash(seeds: [u64; 2], uuid: &[u8; 16]) -> u32 {
    let bits = u128::from_le_bytes(*uuid);
    let low = bits as u64 ^ seeds[0];
    let high = (bits >> 64) as u64 ^ seeds[1];
    // WebAssembly has no 128-bit product.
    if cfg!(target_pointer_width = "64") {
        let product = u128::from(low) * u128::from(high);
        let folded = product as u64 ^ (product >> 64) as u64;
        folded as u32 ^ (folded >> 32) as u32
    } else {
        let cross = |left: u64, right: u64| (left & 0xffff_ffff) * (right >> 32);
        let mixed = (cross(low, high) ^ cross(high, low).rotate_left(32))
            .wrapping_add(low ^ high.rotate_left(17));
        (mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
    }
}
