//! Settings for reading.

use crate::Limits;
use crate::base::{random_seed, simd};
use crate::format::json::Learning;
use crate::store::builder::BuildOptions;

/// How to read.
#[derive(Clone, Debug)]
#[must_use]
pub struct ReadOptions {
    pub(super) build: BuildOptions,
    pub(super) learning: Learning,
    pub(super) seed: u64,
    pub(super) implied: bool,
    pub(super) lists_all_repairs: bool,
    /// 0 leaves it to the input and the number of cores.
    #[cfg_attr(target_family = "wasm", expect(dead_code))]
    pub(super) threads: usize,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            build: BuildOptions {
                limits: Limits::default(),
                skip_derived: false,
                scalar: simd::scalar_by_default(),
            },
            learning: Learning::default(),
            seed: random_seed(),
            implied: false,
            lists_all_repairs: false,
            threads: 0,
        }
    }
}

impl ReadOptions {
    /// Sets the limits.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.build.limits = limits;
        self
    }

    /// Checks derived values and drops those that the rest of the model holds. A stream drops only
    /// the long lists, such as `inheritedFeature`, and empty values.
    pub fn skip_derived(mut self, skip_derived: bool) -> Self {
        self.build.skip_derived = skip_derived;
        self
    }

    /// Makes implied relationships and the standard library's elements visible in the model. Every value
    /// is then the specification's: an untyped part has the `type` `Parts::Part`, and a reference to that
    /// leads to an element. It costs a load nothing, and has no effect on a stream.
    ///
    /// Such elements are reached through references, ids and names. They never count for
    /// [`Model::len`](crate::Model::len), iteration, roots, checks, differences or writing, and cannot be
    /// edited.
    pub fn implied(self, implied: bool) -> Self {
        Self { implied, ..self }
    }

    /// Keeps the id of every element that is repaired, and not of the first five, for `check --all`.
    #[doc(hidden)]
    pub fn list_all_repairs(mut self, lists_all: bool) -> Self {
        self.lists_all_repairs = lists_all;
        self
    }

    /// How many threads a load may use. 1 keeps all work on the calling thread. With more, a large
    /// input is read and inflated on the calling thread and parsed on a second. The default, 0,
    /// does that where there are two cores and the input's size is known, as for files and slices.
    /// A source that stalls would delay an error of the parser.
    ///
    /// The result is the same either way. Chunks that are pushed, streams and WebAssembly always
    /// use one thread.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Uses no vector instructions. The environment variable `SYSMLIO_SCALAR=1` makes this the
    /// default.
    pub fn scalar(mut self, scalar: bool) -> Self {
        self.build.scalar = scalar;
        self
    }

    /// Seeds the hashing of ids. The default is random, but on WebAssembly, which has no source of
    /// randomness.
    pub fn hash_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The vector instructions that these options use on this CPU: `avx2`, `neon`, `simd128` or
    /// `scalar`.
    pub fn kernel(&self) -> &'static str {
        simd::kernel_name(self.build.scalar)
    }
}
