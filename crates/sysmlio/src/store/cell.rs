//! Cells: the value under one key, read from the store just as the input gave it.

use super::{Code, Field, Link, LinkList, Row, Store, TextList};
use crate::Id;
use crate::base::json_text::is_same_value;

/// The value of one field. There is a variant for each kind of [`Code`].
#[derive(Clone, Copy, Debug)]
pub(crate) enum Cell<'s> {
    Null,
    EmptyList,
    Boolean(bool),
    /// A string that repeats the element's own id.
    OwnId(Id<'s>),
    /// A string, or an enumeration's literal.
    Text(&'s str),
    Texts(TextList<'s>),
    Link(Link),
    Links(LinkList<'s>),
    Integer(i64),
    Real(f64),
    /// A number that 64 bits cannot hold exactly.
    Digits(&'s str),
    /// Such a number that stood in a string.
    QuotedDigits(&'s str),
    /// Any other value, as compact JSON.
    Json(&'s str),
}

/// The same number as a real, if a real can hold it exactly.
pub(crate) fn exact_real(integer: i64) -> Option<f64> {
    let real = integer as f64;
    (real as i128 == i128::from(integer)).then_some(real)
}

impl Store {
    /// The value of one of the row's fields.
    #[inline]
    pub fn cell(&self, row: Row, field: Field) -> Cell<'_> {
        match field.code() {
            Code::Null => Cell::Null,
            Code::EmptyList => Cell::EmptyList,
            Code::NilLink => Cell::Link(Link::NIL),
            Code::NilList => Cell::Links(LinkList::NIL),
            Code::False => Cell::Boolean(false),
            Code::True => Cell::Boolean(true),
            Code::OwnId => Cell::OwnId(self.ids.id(row.id)),
            Code::Literal => Cell::Text(field.literal_name()),
            Code::Text => Cell::Text(self.text_under(row, field)),
            Code::Texts => Cell::Texts(TextList(self.items(row, field))),
            Code::Link => Cell::Link(self.word(row, field).link()),
            Code::Links => Cell::Links(self.link_list(row, field)),
            Code::Integer => Cell::Integer(self.number_under(row, field) as i64),
            Code::Real => Cell::Real(f64::from_bits(self.number_under(row, field))),
            Code::Digits => Cell::Digits(self.text_under(row, field)),
            Code::QuotedDigits => Cell::QuotedDigits(self.text_under(row, field)),
            Code::Json => Cell::Json(self.text_under(row, field)),
        }
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn text_under(&self, row: Row, field: Field) -> &str {
        self.texts.get(self.word(row, field).text())
    }

    #[inline(always)]
    fn number_under(&self, row: Row, field: Field) -> u64 {
        self.number(self.word(row, field).number())
    }

    /// Whether two values of this store are the same, down to the spelling of their ids.
    pub fn identical(&self, left: Cell<'_>, right: Cell<'_>) -> bool {
        match (left, right) {
            (Cell::Link(left), Cell::Link(right)) => left == right,
            (Cell::Json(left), Cell::Json(right)) => left == right,
            (Cell::Links(left), Cell::Links(right)) => left == right,
            (Cell::OwnId(left), Cell::OwnId(right)) => {
                left.text(&mut [0; 36]) == right.text(&mut [0; 36])
            }
            (Cell::OwnId(id), Cell::Text(text)) | (Cell::Text(text), Cell::OwnId(id)) => {
                id.text(&mut [0; 36]) == text
            }
            _ => self.same_cell(left, right),
        }
    }

    /// Whether two values of this store, of elements with one id, mean the same. The case of a UUID
    /// makes no difference, and neither does writing a whole number as a real, or the order of keys.
    pub fn same_cell(&self, left: Cell<'_>, right: Cell<'_>) -> bool {
        match (left, right) {
            (Cell::Null, Cell::Null)
            | (Cell::EmptyList, Cell::EmptyList)
            | (Cell::OwnId(_), Cell::OwnId(_)) => true,
            (Cell::OwnId(id), Cell::Text(text)) | (Cell::Text(text), Cell::OwnId(id)) => {
                id == Id::from(text)
            }
            (Cell::Boolean(left), Cell::Boolean(right)) => left == right,
            (Cell::Integer(left), Cell::Integer(right)) => left == right,
            (Cell::Real(left), Cell::Real(right)) => left.to_bits() == right.to_bits(),
            (Cell::Integer(integer), Cell::Real(real))
            | (Cell::Real(real), Cell::Integer(integer)) => exact_real(integer) == Some(real),
            (Cell::Text(left), Cell::Text(right))
            | (Cell::Digits(left), Cell::Digits(right))
            | (Cell::QuotedDigits(left), Cell::QuotedDigits(right)) => left == right,
            (Cell::Json(left), Cell::Json(right)) => is_same_value(left, right),
            (Cell::Texts(left), Cell::Texts(right)) => {
                self.texts.get_all(left).eq(self.texts.get_all(right))
            }
            (Cell::Link(left), Cell::Link(right)) => self.same_link(left, right),
            (Cell::Links(left), Cell::Links(right)) => {
                let mut pairs = left.iter().zip(right.iter());
                left.len() == right.len() && pairs.all(|(left, right)| self.same_link(left, right))
            }
            _ => false,
        }
    }

    /// Whether two references name one id and have the same further keys.
    fn same_link(&self, left: Link, right: Link) -> bool {
        self.ids.number(left) == self.ids.number(right)
            && self.ids.same_json(left, &self.ids, right)
    }
}
