//! Writing one row, and working out its layout.

use super::layout::{Layout, Source};
use super::name_based_uuids::StandIns;
use super::{value_writer, wire};
use crate::base::metamodel::{Declaration, Slot, ValueType};
use crate::base::simd::Scalar;
use crate::semantics::Node;
use crate::store::Stored;
use crate::store::{Cell, Code, Key, Link, LinkList, Store};
use crate::{Class, Property};

/// A value that a row's positions cannot hold, or not exactly.
#[derive(Clone, Copy)]
pub(super) enum Extra {
    Type,
    Id,
    /// The value of a stored property.
    Stored(Slot),
    /// One of the entries that were written, by its index.
    Entry(usize),
}

impl Extra {
    pub fn name_and_value<'m>(
        self,
        element: Node<'m>,
        entry: impl Fn(usize) -> (Key, Cell<'m>),
    ) -> (&'m str, Cell<'m>) {
        let (store, tag) = (element.store(), element.tag());
        match self {
            Self::Type => (
                "@type",
                store.shapes.type_name(tag).map_or(Cell::Null, Cell::Text),
            ),
            Self::Id => ("@id", Cell::OwnId(store.ids.id(element.row().id))),
            Self::Stored(slot) => (
                tag.effective_class().declaration_at(slot).property().name(),
                element.stored_cell(slot),
            ),
            Self::Entry(index) => {
                let (key, cell) = entry(index);
                (store.shapes.name(key), cell)
            }
        }
    }
}

/// Writes any element. Its buffers are reused, and describe the last one.
#[derive(Default)]
pub(super) struct RowWriter {
    pub layout: Layout,
    pub extras: Vec<Extra>,
    pub stand_ins: StandIns,
}

impl RowWriter {
    /// Writes `entries` as one map, for an element whose metaclass has no section.
    pub fn write_map<'m>(
        &mut self,
        out: &mut Vec<u8>,
        element: Node<'m>,
        entries: &[(Key, Cell<'m>)],
    ) {
        self.begin(element, false);
        self.extras.extend((0..entries.len()).map(Extra::Entry));
        self.layout
            .entries
            .extend(entries.iter().map(|&(key, _)| (key, Source::Same)));
        self.write_extras(out, element, entries);
    }

    /// Writes a row from which its layout gives back `entries`.
    pub fn write_row<'m>(
        &mut self,
        out: &mut Vec<u8>,
        element: Node<'m>,
        class: Class,
        entries: &[(Key, Cell<'m>)],
    ) {
        let store = element.store();
        self.begin(element, true);
        // By slot, the row's value as a reader will find it, and the extra value that must say so.
        let mut held = vec![(Cell::Null, None); class.properties().len()];
        for (slot, declaration) in class.stored() {
            let cell = element.stored_cell(slot);
            let is_exact = fits_position(declaration, cell)
                && (element.row().id.is_plain() || declaration.property() != Property::ElementId);
            held[usize::from(slot)] = (cell, (!is_exact).then_some(Extra::Stored(slot)));
        }
        for (index, &(key, cell)) in entries.iter().enumerate() {
            if let Some((slot, _)) =
                position(class, key).filter(|(_, stored)| Key::from(stored.property()) == key)
                && constant(cell).is_none()
                && !reads_back_as(store, held[usize::from(slot)].0, cell)
            {
                held[usize::from(slot)] = (cell, Some(Extra::Entry(index)));
            }
        }
        self.extras
            .extend(held.iter().filter_map(|&(_, extra)| extra));
        for (index, &(key, cell)) in entries.iter().enumerate() {
            let source = source(store, class, key, cell, &held).unwrap_or_else(|| {
                self.extras.push(Extra::Entry(index));
                Source::Same
            });
            self.layout.entries.push((key, source));
        }

        wire::write_array(
            out,
            1 + class.stored().count() + usize::from(!self.extras.is_empty()),
        );
        wire::write_uuid(
            Scalar,
            out,
            self.stand_ins.uuid(&store.ids, element.row().id),
        );
        for (slot, declaration) in class.stored() {
            write_position(
                out,
                store,
                &mut self.stand_ins,
                declaration,
                element.stored_cell(slot),
            );
        }
        if !self.extras.is_empty() {
            wire::write_heading(out, 1);
            self.write_extras(out, element, entries);
        }
    }

    fn begin(&mut self, element: Node, has_row: bool) {
        let (tag, id) = (element.tag(), element.row().id);
        self.layout.entries.clear();
        self.extras.clear();
        if tag.spelling.is_some() || (!has_row && tag.class.is_some()) {
            self.extras.push(Extra::Type);
        }
        if id != Link::NIL && (!has_row || !id.is_plain()) {
            self.extras.push(Extra::Id);
        }
    }

    fn write_extras<'m>(&self, out: &mut Vec<u8>, element: Node<'m>, entries: &[(Key, Cell<'m>)]) {
        wire::write_map(out, self.extras.len());
        for extra in &self.extras {
            let (name, cell) = extra.name_and_value(element, |index| entries[index]);
            wire::write_text(out, name);
            value_writer::write(out, element.store(), cell);
        }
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
        Cell::Links(links) if links == LinkList::NIL => Some(Code::NilList),
        _ => None,
    }
}

/// Whether a position that holds `held` gives `cell` back. A layout can make an integer of a real, but not the reverse.
fn reads_back_as(store: &Store, held: Cell, cell: Cell) -> bool {
    store.identical(cell, held) && !matches!((held, cell), (Cell::Integer(_), Cell::Real(_)))
}

/// Where a reader finds `cell` without an extra value of its own.
fn source(
    store: &Store,
    class: Class,
    key: Key,
    cell: Cell,
    held: &[(Cell, Option<Extra>)],
) -> Option<Source> {
    let named = class.declaration(key.property()?)?;
    if let Some(code) = constant(cell) {
        return Some(Source::Constant(code));
    }
    let Some((slot, own)) = position(class, key) else {
        return (!named.is_derived() && matches!(cell, Cell::Boolean(false)))
            .then_some(Source::Constant(Code::False));
    };
    let (value, extra) = held[usize::from(slot)];
    if Key::from(own.property()) == key {
        let is_whole =
            matches!((cell, value), (Cell::Integer(_), Cell::Real(_))) && extra.is_none();
        return Some(if is_whole {
            Source::Whole
        } else {
            Source::Same
        });
    }
    let repeats = match (cell, value) {
        (Cell::Links(links), Cell::Link(link)) => named.is_many() && links.iter().eq([link]),
        (Cell::Link(a), Cell::Link(b)) => !named.is_many() && a == b,
        (Cell::Links(_), Cell::Links(_)) | (Cell::Text(_), Cell::Text(_)) => {
            store.identical(cell, value)
        }
        _ => false,
    };
    repeats.then_some(Source::Alias(own.property().into()))
}

/// Whether SysML2.NET's layout can say exactly this.
fn fits_position(declaration: &Declaration, cell: Cell) -> bool {
    match (cell, declaration.value_type()) {
        (Cell::Link(link), _) => link.is_plain(),
        (Cell::Links(links), _) => links.iter().all(Link::is_plain),
        (Cell::Null, ValueType::Enumeration(_)) => !declaration.is_required(),
        (Cell::Digits(_) | Cell::QuotedDigits(_), _) | (Cell::Integer(_), ValueType::Real) => false,
        _ => true,
    }
}

/// Writes the nearest value that SysML2.NET can read there.
pub(super) fn write_position(
    out: &mut Vec<u8>,
    store: &Store,
    stand_ins: &mut StandIns,
    declaration: &Declaration,
    cell: Cell,
) {
    let mut write_link =
        |out: &mut Vec<u8>, link| wire::write_uuid(Scalar, out, stand_ins.uuid(&store.ids, link));
    match (cell, declaration.value_type()) {
        (Cell::Link(link), _) => write_link(out, link),
        (Cell::Links(links), _) => {
            wire::write_array(out, links.len());
            links.iter().for_each(|link| write_link(out, link));
        }
        (Cell::Null, ValueType::Reference(_)) if declaration.is_required() => {
            write_link(out, Link::NIL)
        }
        (Cell::Null, ValueType::Enumeration(own)) if declaration.is_required() => {
            wire::write_text(out, own.literals()[0])
        }
        (Cell::Integer(whole), ValueType::Real) => wire::write_real(out, whole as f64),
        (Cell::Digits(text) | Cell::QuotedDigits(text), ValueType::Real) => {
            wire::write_real(out, text.parse().unwrap_or(0.0))
        }
        (Cell::Digits(_) | Cell::QuotedDigits(_), _) => wire::write_integer(out, 0),
        _ => value_writer::write(out, store, cell),
    }
}
