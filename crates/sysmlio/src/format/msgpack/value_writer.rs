//! Writing any value of an element.

use super::{ext, wire};
use crate::base::simd::{Kernel, Scalar};
use crate::store::{Cell, Form, Link, Store};

/// Writes a value so that reading gives it back exactly.
pub(super) fn write(out: &mut Vec<u8>, store: &Store, cell: Cell) {
    match cell {
        Cell::Null => out.push(wire::NIL),
        Cell::EmptyList => out.push(wire::EMPTY_ARRAY),
        Cell::Boolean(value) => out.push(if value { wire::TRUE } else { wire::FALSE }),
        Cell::OwnId(id) => wire::write_text(out, id.text(&mut [0; 36])),
        Cell::Text(text) => wire::write_text(out, text),
        Cell::Texts(texts) => {
            wire::write_array(out, texts.iter().len());
            texts
                .iter()
                .for_each(|text| wire::write_text(out, store.texts.get(text)));
        }
        Cell::Link(link) => write_link(Scalar, out, store, link),
        Cell::Links(links) => {
            wire::write_array(out, links.len());
            links
                .iter()
                .for_each(|link| write_link(Scalar, out, store, link));
        }
        Cell::Integer(integer) => wire::write_integer(out, integer),
        Cell::Real(real) => wire::write_real(out, real),
        Cell::Digits(text) => wire::write_extension(out, ext::DIGITS, text.as_bytes()),
        Cell::QuotedDigits(text) => wire::write_extension(out, ext::QUOTED_DIGITS, text.as_bytes()),
        Cell::Json(text) => wire::write_extension(out, ext::JSON, text.as_bytes()),
    }
}

#[cfg_attr(not(target_family = "wasm"), inline(always))]
#[cfg_attr(target_family = "wasm", inline(never))]
pub(super) fn write_link<K: Kernel>(kernel: K, out: &mut Vec<u8>, store: &Store, link: Link) {
    match link.form() {
        Form::Plain => wire::write_uuid(kernel, out, store.ids.uuid(store.ids.number(link))),
        Form::UpperCase | Form::Spelled => {
            wire::write_extension(
                out,
                ext::SPELLED_ID,
                store.ids.text(kernel, link, &mut [0; 36]),
            );
        }
        Form::Decorated => wire::write_extension_with(
            out,
            ext::WHOLE_REFERENCE,
            #[inline(always)]
            |out| store.ids.write_json(kernel, link, out),
        ),
    }
}
