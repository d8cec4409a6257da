//! XMI, as the Pilot, SysON and Ansys write it. docs/formats.md describes the dialects.
//!
//! | Module | Job |
//! |---|---|
//! | [`decoder`] | Has quick-xml cut a chunk into events, and says where an error is |
//! | [`plain_tags`] | Takes the usual tags without quick-xml, for speed |
//! | [`tag`] | Sorts the attributes of a tag |
//! | [`document`] | Decides what each tag stands for, and feeds the row builder |
//! | [`addresses`] | Turns what a reference says into an id |
//! | [`foreign`] | Keeps XML that is not understood, as JSON |
//! | [`writer`], [`markup`], [`supplements`], [`losses`] | Write the Pilot's form, and find what that cannot hold |

mod addresses;
mod decoder;
mod document;
mod foreign;
mod losses;
mod markup;
mod plain_tags;
mod supplements;
mod tag;
pub(crate) mod writer;

pub(crate) use self::decoder::{XmiDecoder, is_xml};
