//! Writes the value under one key.
//!
//! Invariant: [`value_reader`](super::value_reader) gives back exactly the value that was written.
//! One that MessagePack has no token for becomes an [`ext`] value.

use super::wire::{self, marker};
use super::{UUID_TEXT_BYTES, ext};
use crate::base::simd::{Baseline, Kernel};
use crate::store::{Cell, Form, Link, Store};

pub(super) fn write(out: &mut Vec<u8>, store: &Store, cell: Cell) {
    match cell {
        Cell::Null => out.push(marker::NIL),
        Cell::EmptyList => out.push(marker::EMPTY_ARRAY),
        Cell::Boolean(value) => out.push(if value { marker::TRUE } else { marker::FALSE }),
        Cell::OwnId(id) => wire::write_text(out, id.text(&mut [0; UUID_TEXT_BYTES])),
        Cell::Text(text) => wire::write_text(out, text),
        Cell::Texts(texts) => {
            wire::write_array(out, texts.iter().len());
            for text_id in texts.iter() {
                wire::write_text(out, store.texts.get(text_id));
            }
        }
        Cell::Link(link) => write_link(Baseline, out, store, link),
        Cell::Links(links) => {
            wire::write_array(out, links.len());
            for link in links.iter() {
                write_link(Baseline, out, store, link);
            }
        }
        Cell::Integer(integer) => wire::write_integer(out, integer),
        Cell::Real(real) => wire::write_real(out, real),
        Cell::Digits(digits) => wire::write_ext(out, ext::DIGITS, digits.as_bytes()),
        Cell::QuotedDigits(digits) => wire::write_ext(out, ext::QUOTED_DIGITS, digits.as_bytes()),
        Cell::Json(json) => wire::write_ext(out, ext::JSON, json.as_bytes()),
    }
}

#[cfg_attr(not(target_family = "wasm"), inline(always))]
#[cfg_attr(target_family = "wasm", inline(never))]
pub(super) fn write_link<K: Kernel>(kernel: K, out: &mut Vec<u8>, store: &Store, link: Link) {
    debug_assert!(!link.is_pending());
    match link.form() {
        Form::Plain => wire::write_uuid(kernel, out, store.ids.plain_uuid(link)),
        Form::UpperCase | Form::Spelled => {
            let mut buffer = [0; UUID_TEXT_BYTES];
            let spelling = store.ids.text(kernel, link, &mut buffer);
            wire::write_ext(out, ext::SPELLED_ID, spelling);
        }
        Form::Decorated => wire::write_ext_with(
            out,
            ext::DECORATED_REFERENCE,
            #[inline(always)]
            |out| store.ids.write_json(kernel, link, out),
        ),
    }
}
