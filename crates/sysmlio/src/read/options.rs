//! Settings for reading.

use std::hash::{BuildHasher, RandomState};

use crate::simd;

/// Bounds on an input, far above real use. Past one, reading fails with [`ErrorKind::Limit`](crate::ErrorKind).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Limits {
    pub(crate) depth: usize,
    pub(crate) element_bytes: usize,
    pub(crate) elements: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { depth: 256, element_bytes: 128 << 20, elements: 50_000_000 }
    }
}

impl Limits {
    /// How deeply arrays and objects may nest. The default is 256.
    pub fn max_depth(self, depth: usize) -> Self {
        Self { depth: depth.min(u32::MAX as usize / 2), ..self }
    }

    /// How many bytes one element may take, with the white space before it. The default is 128 MiB.
    pub fn max_element_bytes(self, element_bytes: usize) -> Self {
        Self { element_bytes, ..self }
    }

    /// How many elements, deletions and records all inputs together may hold. The default is 50 million.
    pub fn max_elements(self, elements: u64) -> Self {
        Self { elements, ..self }
    }
}

/// How to read.
#[derive(Clone, Debug)]
#[must_use]
pub struct ReadOptions {
    pub(crate) limits: Limits,
    pub(crate) skip_derived: bool,
    pub(crate) scalar: bool,
    pub(crate) seed: u64,
}

impl Default for ReadOptions {
    fn default() -> Self {
        let seed = RandomState::new().hash_one(0u8);
        Self { limits: Limits::default(), skip_derived: false, scalar: simd::scalar_by_default(), seed }
    }
}

impl ReadOptions {
    /// Sets the limits.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Checks derived values and drops them, but for those that may be the only trace of a stored one.
    pub fn skip_derived(self, skip_derived: bool) -> Self {
        Self { skip_derived, ..self }
    }

    /// Uses no vector instructions. The environment variable `SYSMLIO_SCALAR=1` makes this the default.
    pub fn scalar(self, scalar: bool) -> Self {
        Self { scalar, ..self }
    }

    /// Seeds the hashing of ids. The default is random, but on WebAssembly, which has no source of randomness.
    pub fn hash_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The vector instructions that these options use on this CPU: `avx2`, `neon`, `simd128` or `scalar`.
    pub fn kernel(&self) -> &'static str {
        simd::kernel_name(self.scalar)
    }
}
