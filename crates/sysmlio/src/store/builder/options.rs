//! The settings that the row builder follows.

/// Bounds on an input, far above real use. Past one, reading fails with
/// [`ErrorKind::Limit`](crate::ErrorKind).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Limits {
    pub(crate) depth: usize,
    pub(crate) element_bytes: usize,
    pub(crate) elements: u64,
    pub(crate) archive_entries: u64,
    pub(crate) unpacked_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            depth: 256,
            element_bytes: 128 << 20,
            elements: 50_000_000,
            archive_entries: 65_535,
            unpacked_bytes: 1 << 30,
        }
    }
}

impl Limits {
    /// How deeply arrays, objects or XML tags may nest. The default is 256.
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

    /// How many elements, deletions and records all inputs together may hold. The default is 50
    /// million.
    pub fn max_elements(self, elements: u64) -> Self {
        Self { elements, ..self }
    }

    /// How many entries an archive may have, with those of the archives inside it. The default is 65,535.
    pub fn max_archive_entries(self, archive_entries: u64) -> Self {
        Self {
            archive_entries,
            ..self
        }
    }

    /// How many bytes may be unpacked from one archive. The default is 1 GiB.
    pub fn max_unpacked_bytes(self, unpacked_bytes: u64) -> Self {
        Self {
            unpacked_bytes,
            ..self
        }
    }
}

/// The part of [`ReadOptions`](crate::ReadOptions) that concerns every format.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BuildOptions {
    pub limits: Limits,
    /// Whether to drop the derived values that are [redundant](crate::store::redundancy).
    pub skip_derived: bool,
    /// Whether to do without vector instructions.
    pub scalar: bool,
}
