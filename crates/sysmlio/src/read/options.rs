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
        Self {
            depth: 256,
            element_bytes: 128 << 20,
            elements: 50_000_000,
        }
    }
}

impl Limits {
    /// How deeply arrays and objects may nest. The default is 256.
    pub fn max_depth(self, depth: usize) -> Self {
        Self {
            depth: depth.min(u32::MAX as usize / 2),
            ..self
        }
    }

    /// How many bytes one element may take, with the white space before it. The default is 128 MiB.
    pub fn max_element_bytes(self, element_bytes: usize) -> Self {
        Self {
            element_bytes,
            ..self
        }
    }

    /// How many elements, deletions and records all inputs together may hold. The default is 50 million.
    pub fn max_elements(self, elements: u64) -> Self {
        Self { elements, ..self }
    }
}

/// More than real exports have, unless their keys stand in no fixed order.
const MANY_SHAPES: usize = 2048;

/// How to read.
#[derive(Clone, Debug)]
#[must_use]
pub struct ReadOptions {
    pub(crate) limits: Limits,
    pub(crate) skip_derived: bool,
    pub(crate) scalar: bool,
    pub(crate) seed: u64,
    /// 0 leaves it to the input and the number of cores.
    #[cfg_attr(target_family = "wasm", expect(dead_code))]
    pub(crate) threads: usize,
    /// Whether the fast path for JSON is used.
    pub(crate) learns: bool,
    /// From how many templates on that path learns single members too.
    pub(crate) many_shapes: usize,
}

impl Default for ReadOptions {
    fn default() -> Self {
        let seed = RandomState::new().hash_one(0u8);
        Self {
            limits: Limits::default(),
            skip_derived: false,
            scalar: simd::scalar_by_default(),
            seed,
            threads: 0,
            learns: true,
            many_shapes: MANY_SHAPES,
        }
    }
}

impl ReadOptions {
    /// Sets the limits.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Checks derived values and drops them, but for those that may be the only trace of a stored one.
    pub fn skip_derived(self, skip_derived: bool) -> Self {
        Self {
            skip_derived,
            ..self
        }
    }

    /// How many threads a load may use. 1 keeps all work on the calling thread. With more, a large input is read and
    /// inflated on the calling thread and parsed on a second. The default, 0, does that where there are two cores and
    /// the input's size is known, as for files and slices. A source that stalls would delay an error of the parser.
    ///
    /// The result is the same either way. Chunks that are pushed, streams and WebAssembly always use one thread.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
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
