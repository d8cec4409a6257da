//! Writing one row, and working out its layout.

use uuid::Uuid;

use super::layout::{Layout, Source};
use super::{value, wire};
use crate::metamodel::{Declaration, Slot, ValueType};
use crate::store::{Cell, Code, Key, Link, Store};
use crate::{Class, Element, Id, Property};

/// Writes any element. Its buffers are reused.
#[derive(Default)]
pub(super) struct RowWriter {
    pub layout: Layout,
    extras: Vec<u8>,
    extra_count: usize,
}

impl RowWriter {
    /// Writes `entries` as one map, for an element whose metaclass has no section.
    pub fn write_map(&mut self, out: &mut Vec<u8>, element: Element, entries: &[(Key, Cell)]) {
        self.begin(element, false);
        for &(key, cell) in entries {
            self.extra(element.store(), key, cell);
            self.layout.entries.push((key, Source::Same));
        }
        wire::write_map(out, self.extra_count);
        out.extend_from_slice(&self.extras);
    }

    /// Writes a row from which its layout gives back `entries`. Returns whether the positions were enough.
    pub fn write_row(&mut self, out: &mut Vec<u8>, element: Element, class: Class, entries: &[(Key, Cell)]) -> bool {
        let store = element.store();
        self.begin(element, true);
        // The row's values as a reader will find them, and whether an extra value must say so.
        let mut held = [(Cell::Null, false); 256];
        for (slot, declaration) in class.stored() {
            let cell = element.stored_cell(slot);
            let is_exact = fits_position(declaration, cell)
                && (element.row().id.is_plain() || declaration.property() != Property::ElementId);
            held[usize::from(slot)] = (cell, !is_exact);
        }
        for &(key, cell) in entries {
            if let Some((slot, _)) = position(class, key).filter(|(_, own)| Key::from(own.property()) == key)
                && constant(cell).is_none()
                && !store.identical(cell, held[usize::from(slot)].0)
            {
                held[usize::from(slot)] = (cell, true);
            }
        }
        for (slot, declaration) in class.stored().filter(|(slot, _)| held[usize::from(*slot)].1) {
            self.extra(store, declaration.property().into(), held[usize::from(slot)].0);
        }
        for &(key, cell) in entries {
            let source = source(store, class, key, cell, &held).unwrap_or_else(|| {
                self.extra(store, key, cell);
                Source::Same
            });
            self.layout.entries.push((key, source));
        }

        wire::write_array(out, 1 + class.stored().count() + usize::from(self.extra_count > 0));
        wire::write_uuid(out, stand_in(store.ids.id(element.row().id)).as_bytes());
        for (slot, declaration) in class.stored() {
            write_position(out, store, declaration, element.stored_cell(slot));
        }
        if self.extra_count > 0 {
            wire::write_heading(out, 1);
            wire::write_map(out, self.extra_count);
            out.extend_from_slice(&self.extras);
        }
        self.extra_count == 0
    }

    fn begin(&mut self, element: Element, has_row: bool) {
        let (store, tag, id) = (element.store(), element.tag(), element.row().id);
        self.layout.entries.clear();
        self.extras.clear();
        self.extra_count = 0;
        if let Some(name) = store.shapes.type_name(tag).filter(|_| !has_row || tag.spelling.is_some()) {
            self.named_extra(store, "@type", Cell::Text(name));
        }
        if let Some(own) = element.id().filter(|_| !has_row || !id.is_plain()) {
            self.named_extra(store, "@id", Cell::OwnId(own));
        }
    }

    fn extra(&mut self, store: &Store, key: Key, cell: Cell) {
        self.named_extra(store, store.shapes.name(key), cell);
    }

    fn named_extra(&mut self, store: &Store, name: &str, cell: Cell) {
        wire::write_text(&mut self.extras, name);
        value::write(&mut self.extras, store, cell);
        self.extra_count += 1;
    }
}

/// The stored property that answers to `key`.
pub(super) fn position(class: Class, key: Key) -> Option<(Slot, &'static Declaration)> {
    let slot = class.slot(key.property()?)?;
    Some((slot, class.declaration_at(slot))).filter(|(_, declaration)| !declaration.is_derived())
}

fn constant(cell: Cell) -> Option<Code> {
    match cell {
        Cell::Null => Some(Code::Null),
        Cell::EmptyList => Some(Code::EmptyList),
        Cell::Link(Link::NIL) => Some(Code::NilLink),
        Cell::Links(&[only]) if Link(only) == Link::NIL => Some(Code::NilList),
        _ => None,
    }
}

/// Where a reader finds `cell` without an extra value of its own.
fn source(store: &Store, class: Class, key: Key, cell: Cell, held: &[(Cell, bool)]) -> Option<Source> {
    let named = class.declaration(key.property()?)?;
    if let Some(code) = constant(cell) {
        return Some(Source::Constant(code));
    }
    let Some((slot, own)) = position(class, key) else {
        return (!named.is_derived() && matches!(cell, Cell::Boolean(false))).then_some(Source::Constant(Code::False));
    };
    let (value, is_extra) = held[usize::from(slot)];
    if Key::from(own.property()) == key {
        let is_whole = matches!((cell, value), (Cell::Integer(_), Cell::Real(_))) && !is_extra;
        return Some(if is_whole { Source::Whole } else { Source::Same });
    }
    let repeats = match (cell, value) {
        (Cell::Links(&[only]), Cell::Link(link)) => named.is_many() && Link(only) == link,
        (Cell::Link(a), Cell::Link(b)) => !named.is_many() && a == b,
        (Cell::Links(_), Cell::Links(_)) | (Cell::Text(_), Cell::Text(_)) => store.identical(cell, value),
        _ => false,
    };
    repeats.then_some(Source::Alias(own.property().into()))
}

/// Whether SysML2.NET's layout can say exactly this.
fn fits_position(declaration: &Declaration, cell: Cell) -> bool {
    match (cell, declaration.value_type()) {
        (Cell::Link(link), _) => link.is_plain(),
        (Cell::Links(links), _) => links.iter().all(|&link| Link(link).is_plain()),
        (Cell::Null, ValueType::Enumeration(_)) => !declaration.is_required(),
        (Cell::Digits(_) | Cell::QuotedDigits(_), _) | (Cell::Integer(_), ValueType::Real) => false,
        _ => true,
    }
}

/// Writes the nearest value that SysML2.NET can read there.
pub(super) fn write_position(out: &mut Vec<u8>, store: &Store, declaration: &Declaration, cell: Cell) {
    let write_link = |out: &mut Vec<u8>, link| wire::write_uuid(out, stand_in(store.ids.id(link)).as_bytes());
    match (cell, declaration.value_type()) {
        (Cell::Link(link), _) => write_link(out, link),
        (Cell::Links(links), _) => {
            wire::write_array(out, links.len());
            links.iter().for_each(|&link| write_link(out, Link(link)));
        }
        (Cell::Null, ValueType::Reference(_)) if declaration.is_required() => write_link(out, Link::NIL),
        (Cell::Null, ValueType::Enumeration(own)) if declaration.is_required() => {
            wire::write_text(out, own.literals()[0])
        }
        (Cell::Integer(whole), ValueType::Real) => wire::write_real(out, whole as f64),
        (Cell::Digits(text) | Cell::QuotedDigits(text), ValueType::Real) => {
            wire::write_real(out, text.parse().unwrap_or(0.0))
        }
        (Cell::Digits(_) | Cell::QuotedDigits(_), _) => wire::write_integer(out, 0),
        _ => value::write(out, store, cell),
    }
}

/// An id that is no UUID gets one made from its text, so that other readers can still follow references.
fn stand_in(id: Id) -> Uuid {
    id.uuid().unwrap_or_else(|| Uuid::new_v5(&Uuid::NAMESPACE_URL, id.spelling().unwrap_or_default().as_bytes()))
}
