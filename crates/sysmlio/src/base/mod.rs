//! The bottom layer: what every other layer may use.
//!
//! Nothing here knows how a model is stored. It holds the metamodel's tables, the vector kernels,
//! the JSON grammar, and small types such as errors and ids.

pub(crate) mod error;
pub(crate) mod finding;
pub(crate) mod id;
pub(crate) mod json_text;
pub mod metamodel;
pub(crate) mod place;
pub(crate) mod printable;
#[allow(unsafe_code)]
pub(crate) mod simd;
pub(crate) mod sorting;
#[cfg(feature = "text")]
pub(crate) mod source;
pub(crate) mod spelling;

use std::hash::{BuildHasher, RandomState};

pub(crate) use self::error::Stop;

/// A seed for the hash tables of one model, so that no input can be made to collide in them.
/// WebAssembly has no source of randomness, so there it is always the same unless the caller gives
/// one.
pub(crate) fn random_seed() -> u64 {
    if cfg!(all(target_family = "wasm", target_os = "unknown")) {
        return 0x9e37_79b9_7f4a_7c15;
    }
    RandomState::new().hash_one(0u8)
}

/// A map with a fast hash. Where an input chooses the keys, build it with the store's randomly
/// seeded hasher.
pub(crate) type Map<K, V> = std::collections::HashMap<K, V, foldhash::fast::FixedState>;
/// A set with the same hash as [`Map`].
pub(crate) type Set<K> = std::collections::HashSet<K, foldhash::fast::FixedState>;
