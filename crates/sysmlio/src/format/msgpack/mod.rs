//! SysML2.NET's MessagePack format, and the extension that makes it lossless. docs/msgpack.md
//! specifies both.
//!
//! ```text
//! payload  = [ timestamp, section × 167, appendix × 4 ]    a section for each concrete metaclass
//! section  = [ row, … ]
//! row      = [ id, position, …, extras? ]                  a position for each stored property
//! extras   = [ "sysmlio", version, {key: value} ]          what the positions cannot hold
//! appendix = [ "sysmlio", version, name, value, … ]        see `Appendix`
//! ```
//!
//! The extras and the appendices are sysmlio's *extension items*, which SysML2.NET's reader skips.
//! Rows are grouped by metaclass and have every position, so the last two appendices record the
//! order of the elements, and the *layout* of each: which keys it had, in which order.
//!
//! | Unit | Read by | Written by |
//! |---|---|---|
//! | payload, section, appendix | [`decoder`] | [`encoder`] |
//! | row | [`row_reader`] | [`row_writer`], or [`plan`] on the fast path |
//! | positions | [`position_reader`] | the same, with [`name_based_uuids`] |
//! | extras | [`map_reader`] | the same |
//! | value of a property | [`value_reader`] | [`value_writer`] |
//! | layout | [`layout`] | [`layout`] |
//! | MessagePack token | [`wire`] | [`wire`] |
//!
//! Invariants: a model that is written and read again is unchanged, and equal models give equal
//! bytes.

mod decoder;
mod encoder;
mod layout;
mod map_reader;
mod name_based_uuids;
mod plan;
mod position_reader;
mod row_reader;
mod row_writer;
mod value_reader;
mod value_writer;
mod wire;

use std::sync::OnceLock;

pub(crate) use self::decoder::MessagePackDecoder;
pub(crate) use self::encoder::MessagePackEncoder;
pub(crate) use self::row_reader::RowShapes;
use crate::Class;
use crate::base::simd::UuidText;

/// Every extension item begins with this name and the format version.
const EXTENSION_NAME: &str = "sysmlio";
const FORMAT_VERSION: i64 = 1;

const NIL_UUID: [u8; 16] = [0; 16];
/// The length of a UUID in its hyphenated form.
const UUID_TEXT_BYTES: usize = size_of::<UuidText>();

/// The types of MessagePack's `ext` values. The data of all but the timestamp is UTF-8.
mod ext {
    /// A reference's id as it was spelled.
    pub const SPELLED_ID: u8 = 1;
    /// The JSON of a reference that has more to it than `@id`.
    pub const DECORATED_REFERENCE: u8 = 2;
    /// A number that 64 bits cannot hold.
    pub const DIGITS: u8 = 3;
    /// Such a number that stood in a string.
    pub const QUOTED_DIGITS: u8 = 4;
    /// Any other value, as JSON.
    pub const JSON: u8 = 5;
    /// MessagePack's own type -1.
    pub const TIMESTAMP: u8 = 0xff;
}

/// An extension item that follows the sections.
#[derive(Clone, Copy, PartialEq)]
enum Appendix {
    /// The elements of unknown or abstract metaclasses, each as one map. Layouts treat this as one
    /// more section, after the last.
    Elements,
    /// The API records.
    Records,
    /// The different layouts of the elements.
    Layouts,
    /// The number of each element's layout, in the order of the model.
    Order,
}

impl Appendix {
    /// In the order of the file.
    const ALL: [Self; 4] = [Self::Elements, Self::Records, Self::Layouts, Self::Order];

    fn name(self) -> &'static str {
        match self {
            Self::Elements => "elements",
            Self::Records => "records",
            Self::Layouts => "layouts",
            Self::Order => "order",
        }
    }
}

/// The encoding of the numbers in [`Appendix::Order`]: seven bits in each byte, the lowest first.
mod leb128 {
    pub const BITS_PER_BYTE: u32 = 7;
    /// Set in every byte of a number but its last.
    pub const CONTINUES: u8 = 1 << BITS_PER_BYTE;
    /// The shift of the fifth byte, after which a 32-bit number cannot go on.
    pub const MAX_SHIFT: u32 = 4 * BITS_PER_BYTE;
}

/// The metaclass of each section, in the order of the file.
fn section_classes() -> &'static [Class] {
    static CLASSES: OnceLock<Vec<Class>> = OnceLock::new();
    CLASSES.get_or_init(|| {
        Class::ALL
            .iter()
            .copied()
            .filter(|class| !class.is_abstract())
            .collect()
    })
}
