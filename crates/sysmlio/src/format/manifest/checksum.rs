//! The checksums of a project's files.

use sha2::digest::DynDigest;
use sha2::{Sha224, Sha256, Sha384, Sha512};

/// A checksum of the bytes so far.
pub(crate) struct Checksum(Box<dyn DynDigest>);

impl Checksum {
    pub fn sha256() -> Self {
        Self(Box::new(Sha256::default()))
    }

    /// The standard writes some names with a hyphen, and some without.
    pub fn named(algorithm: &str) -> Option<Self> {
        Some(match &*algorithm.replace('-', "").to_ascii_uppercase() {
            "SHA224" => Self(Box::new(Sha224::default())),
            "SHA256" => Self::sha256(),
            "SHA384" => Self(Box::new(Sha384::default())),
            "SHA512" => Self(Box::new(Sha512::default())),
            _ => return None,
        })
    }

    pub fn add(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    /// In lower-case hexadecimal digits.
    pub fn finish(mut self) -> String {
        let mut bytes = vec![0; self.0.output_size()];
        // It fails only for a buffer of another size.
        _ = self.0.finalize_into_reset(&mut bytes);
        bytes.iter().map(|byte| format!("{byte:02x}")).collect()
    }
}
