//! Writing, whatever the format. An [`Encoder`] that gives chunks is the primitive; writers and
//! files are loops over it.

mod encoder;
#[cfg(feature = "fs")]
mod file;
mod full;
#[cfg(feature = "fs")]
mod target;
#[cfg(all(feature = "fs", feature = "text"))]
pub(crate) mod text_files;
#[cfg(all(feature = "fs", target_os = "linux"))]
mod unnamed;

pub use self::encoder::Encoder;
#[cfg(feature = "fs")]
pub use self::file::save_atomically;
