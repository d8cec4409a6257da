//! One field's value, read from the store.

use super::{Code, Field, Link, Row, Store};
use crate::Id;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Cell<'s> {
    Null,
    EmptyList,
    Boolean(bool),
    OwnId(Id<'s>),
    /// A string, or an enumeration's literal.
    Text(&'s str),
    /// Indexes into the store's texts.
    Texts(&'s [u32]),
    Link(Link),
    Links(&'s [u32]),
    Integer(i64),
    Real(f64),
    Digits(&'s str),
    QuotedDigits(&'s str),
    Json(&'s str),
}

/// The same number as a real, if one can hold it.
pub(crate) fn exact_real(whole: i64) -> Option<f64> {
    Some(whole as f64).filter(|&real| real as i128 == i128::from(whole))
}

impl Store {
    #[inline]
    pub fn cell(&self, row: Row, field: Field) -> Cell<'_> {
        let index = row.start as usize + field.word();
        let text = || self.texts.get(self.words[index]);
        let number = || self.numbers[self.words[index] as usize];
        match field.code() {
            Code::Null => Cell::Null,
            Code::EmptyList => Cell::EmptyList,
            Code::NilLink => Cell::Link(Link::NIL),
            Code::NilList => Cell::Links(&[Link::NIL.0]),
            Code::False => Cell::Boolean(false),
            Code::True => Cell::Boolean(true),
            Code::OwnId => Cell::OwnId(self.ids.id(row.id)),
            Code::Literal => Cell::Text(field.literal_name()),
            Code::Text => Cell::Text(text()),
            Code::Texts => Cell::Texts(self.list(index)),
            Code::Link => Cell::Link(Link(self.words[index])),
            Code::Links => Cell::Links(self.list(index)),
            Code::Integer => Cell::Integer(number() as i64),
            Code::Real => Cell::Real(f64::from_bits(number())),
            Code::Digits => Cell::Digits(text()),
            Code::QuotedDigits => Cell::QuotedDigits(text()),
            Code::Json => Cell::Json(text()),
        }
    }

    /// Whether two values are the same down to the spelling of their ids.
    pub fn identical(&self, a: Cell<'_>, b: Cell<'_>) -> bool {
        match (a, b) {
            (Cell::Link(a), Cell::Link(b)) => a == b,
            (Cell::Links(a), Cell::Links(b)) => a == b,
            (Cell::OwnId(a), Cell::OwnId(b)) => a.text(&mut [0; 36]) == b.text(&mut [0; 36]),
            (Cell::OwnId(id), Cell::Text(text)) | (Cell::Text(text), Cell::OwnId(id)) => {
                id.text(&mut [0; 36]) == text
            }
            _ => self.same_cell(a, b),
        }
    }

    pub fn same_cell(&self, a: Cell<'_>, b: Cell<'_>) -> bool {
        let same_link = |a: Link, b: Link| {
            self.ids.handle(a) == self.ids.handle(b) && self.ids.json(a) == self.ids.json(b)
        };
        match (a, b) {
            (Cell::Null, Cell::Null)
            | (Cell::EmptyList, Cell::EmptyList)
            | (Cell::OwnId(_), Cell::OwnId(_)) => true,
            (Cell::OwnId(id), Cell::Text(text)) | (Cell::Text(text), Cell::OwnId(id)) => {
                id == Id::from(text)
            }
            (Cell::Boolean(a), Cell::Boolean(b)) => a == b,
            (Cell::Integer(a), Cell::Integer(b)) => a == b,
            (Cell::Real(a), Cell::Real(b)) => a.to_bits() == b.to_bits(),
            (Cell::Integer(whole), Cell::Real(real)) | (Cell::Real(real), Cell::Integer(whole)) => {
                exact_real(whole) == Some(real)
            }
            (Cell::Text(a), Cell::Text(b))
            | (Cell::Digits(a), Cell::Digits(b))
            | (Cell::QuotedDigits(a), Cell::QuotedDigits(b))
            | (Cell::Json(a), Cell::Json(b)) => a == b,
            (Cell::Texts(a), Cell::Texts(b)) => a
                .iter()
                .map(|&text| self.texts.get(text))
                .eq(b.iter().map(|&text| self.texts.get(text))),
            (Cell::Link(a), Cell::Link(b)) => same_link(a, b),
            (Cell::Links(a), Cell::Links(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| same_link(Link(a), Link(b)))
            }
            _ => false,
        }
    }
}
