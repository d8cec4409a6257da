//! SysML2.NET's MessagePack layout, and the extension that makes it lossless. docs/msgpack.md describes both.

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

/// Every extension item begins with this name and a format version.
const MARK: &str = "sysmlio";
const VERSION: i64 = 1;

/// The types of MessagePack's `ext` values, whose data is always UTF-8.
mod ext {
    pub const SPELLED_ID: u8 = 1;
    pub const WHOLE_REFERENCE: u8 = 2;
    pub const DIGITS: u8 = 3;
    pub const QUOTED_DIGITS: u8 = 4;
    pub const JSON: u8 = 5;
}

/// The extension items after the metaclasses, in their order.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Elements,
    Records,
    Layouts,
    Order,
}

const PARTS: [(Part, &str); 4] = [
    (Part::Elements, "elements"),
    (Part::Records, "records"),
    (Part::Layouts, "layouts"),
    (Part::Order, "order"),
];

/// The metaclasses that have a section, in their order. The section after the last is [`Part::Elements`].
fn sections() -> &'static [Class] {
    static SECTIONS: OnceLock<Vec<Class>> = OnceLock::new();
    SECTIONS.get_or_init(|| {
        Class::ALL
            .iter()
            .copied()
            .filter(|class| !class.is_abstract())
            .collect()
    })
}
