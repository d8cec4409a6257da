//! Writing, whatever the format. An [`Encoder`] that gives chunks is the primitive; writers and
//! files are loops over it.

#[cfg(feature = "archive")]
mod archive;
mod encoder;
#[cfg(feature = "fs")]
mod file;
#[cfg(any(
    feature = "archive",
    all(feature = "fs", any(feature = "text", feature = "xmi"))
))]
mod file_names;
#[cfg(all(feature = "fs", any(feature = "text", feature = "xmi")))]
pub(crate) mod folder;
mod full;
#[cfg(feature = "fs")]
mod target;
#[cfg(all(feature = "fs", target_os = "linux"))]
mod unnamed;
#[cfg(feature = "xmi")]
mod xmi;

pub use self::encoder::Encoder;
#[cfg(feature = "fs")]
pub use self::file::save_atomically;
