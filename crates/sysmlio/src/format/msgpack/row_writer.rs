//! The general path for writing: writes any element, and works out its layout.
//!
//! An element's *entries* are the keys and values that are to be written. Each position gets the
//! nearest value that SysML2.NET can read there, and the extras get whatever that loses.
//!
//! Invariant: the layout has one source for each entry, and together with the row gives back
//! exactly the entries, in their order.

use super::layout::{Layout, Source};
use super::name_based_uuids::NameBasedUuids;
use super::{value_writer, wire};
use crate::base::json_text::number::nearest_real;
use crate::base::metamodel::{Declaration, Slot, ValueType};
use crate::base::simd::Baseline;
use crate::semantics::Node;
use crate::store::{Cell, Code, Key, Link, LinkList, Store, Stored};
use crate::{Class, Property};

/// A value that a row's positions cannot hold, or not exactly.
#[derive(Clone, Copy)]
pub(super) enum Extra {
    Type,
    Id,
    /// The value of a stored property.
    Stored(Slot),
    /// One of the element's entries, by its index.
    Entry(usize),
}

impl Extra {
    /// `entry_at` gives the element's entry with a certain index.
    pub fn name_and_value<'m>(
        self,
        element: Node<'m>,
        entry_at: impl Fn(usize) -> (Key, Cell<'m>),
    ) -> (&'m str, Cell<'m>) {
        let store = element.store();
        let tag = element.tag();
        match self {
            Self::Type => {
                let type_name = store.shapes.type_name(tag);
                ("@type", type_name.map_or(Cell::Null, Cell::Text))
            }
            Self::Id => ("@id", Cell::OwnId(store.ids.id(element.row().id))),
            Self::Stored(slot) => {
                let property = tag.effective_class().declaration_at(slot).property();
                (property.name(), element.stored_cell(slot))
            }
            Self::Entry(index) => {
                let (key, cell) = entry_at(index);
                (store.shapes.name(key), cell)
            }
        }
    }
}

/// The stored property that one position of a row holds.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub slot: Slot,
    pub declaration: &'static Declaration,
}

impl Position {
    /// The position for `key`, which may be any of its property's names. An unknown key or a
    /// derived property has none.
    pub fn find(class: Class, key: Key) -> Option<Self> {
        let slot = class.slot(key.property()?)?;
        let declaration = class.declaration_at(slot);
        (!declaration.is_derived()).then_some(Self { slot, declaration })
    }

    /// The key under which a reader finds its value.
    fn key(self) -> Key {
        self.declaration.property().into()
    }
}

/// The value that a reader of the row will find for one stored property.
#[derive(Clone, Copy)]
struct RowValue<'m> {
    cell: Cell<'m>,
    /// The extra that holds it, if the position cannot.
    extra: Option<Extra>,
}

/// How an element is written.
#[derive(Clone, Copy, PartialEq)]
enum Container {
    /// As a row, whose section gives the metaclass and whose first value is the id as a UUID.
    Row,
    /// As one map, in which every value is an extra.
    Map,
}

/// Its buffers are reused from element to element. They describe the last one, from which a plan
/// can be made.
#[derive(Default)]
pub(super) struct RowWriter {
    /// The caller sets its section.
    pub layout: Layout,
    pub extras: Vec<Extra>,
    pub uuids: NameBasedUuids,
}

impl RowWriter {
    /// Writes an element whose metaclass has no section.
    pub fn write_element_map<'m>(
        &mut self,
        out: &mut Vec<u8>,
        element: Node<'m>,
        entries: &[(Key, Cell<'m>)],
    ) {
        self.begin_element(element, Container::Map);
        for (index, &(key, _)) in entries.iter().enumerate() {
            self.extras.push(Extra::Entry(index));
            self.layout.entries.push((key, Source::SameKey));
        }
        self.write_extras(out, element, entries);
    }

    /// Writes an element of the section for `class`.
    pub fn write_row<'m>(
        &mut self,
        out: &mut Vec<u8>,
        element: Node<'m>,
        class: Class,
        entries: &[(Key, Cell<'m>)],
    ) {
        debug_assert!(element.class() == Some(class));
        let store = element.store();
        self.begin_element(element, Container::Row);
        let values_by_slot = row_values(element, class, entries);
        for value in &values_by_slot {
            if let Some(extra) = value.extra {
                self.extras.push(extra);
            }
        }
        for (index, &(key, cell)) in entries.iter().enumerate() {
            let source = match find_source(store, class, key, cell, &values_by_slot) {
                Some(source) => source,
                None => {
                    self.extras.push(Extra::Entry(index));
                    Source::SameKey
                }
            };
            self.layout.entries.push((key, source));
        }
        debug_assert_eq!(self.layout.entries.len(), entries.len());

        let has_extras = !self.extras.is_empty();
        begin_row(out, class, has_extras);
        wire::write_uuid(Baseline, out, self.uuids.uuid(&store.ids, element.row().id));
        for (slot, declaration) in class.stored() {
            let cell = element.stored_cell(slot);
            write_position(out, store, &mut self.uuids, declaration, cell);
        }
        if has_extras {
            wire::begin_extension_item(out, 1);
            self.write_extras(out, element, entries);
        }
    }

    /// Clears the buffers, and adds `@type` and `@id` to the extras unless the container says them.
    fn begin_element(&mut self, element: Node, container: Container) {
        let tag = element.tag();
        let id = element.row().id;
        let is_map = container == Container::Map;
        self.layout.entries.clear();
        self.extras.clear();
        if tag.spelling.is_some() || (is_map && tag.class.is_some()) {
            self.extras.push(Extra::Type);
        }
        if id != Link::NIL && (is_map || !id.is_plain()) {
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

/// Decides, by slot, which value the row holds for each stored property.
fn row_values<'m>(
    element: Node<'m>,
    class: Class,
    entries: &[(Key, Cell<'m>)],
) -> Vec<RowValue<'m>> {
    let unset = RowValue {
        cell: Cell::Null,
        extra: None,
    };
    let mut values_by_slot = vec![unset; class.properties().len()];
    for (slot, declaration) in class.stored() {
        let cell = element.stored_cell(slot);
        let is_exact = fits_position(declaration, cell)
            && (element.row().id.is_plain() || declaration.property() != Property::ElementId);
        let extra = (!is_exact).then_some(Extra::Stored(slot));
        values_by_slot[usize::from(slot)] = RowValue { cell, extra };
    }
    // An entry can differ from the value of its property, for example by being of the wrong kind.
    // If it has the position's own key, it must replace that value.
    for (index, &(key, cell)) in entries.iter().enumerate() {
        if let Some(position) = Position::find(class, key)
            && position.key() == key
            && layout_constant(cell).is_none()
        {
            let value = &mut values_by_slot[usize::from(position.slot)];
            if !reads_back_as(element.store(), value.cell, cell) {
                let extra = Some(Extra::Entry(index));
                *value = RowValue { cell, extra };
            }
        }
    }
    values_by_slot
}

/// The code of an empty value, which a layout can give without help from the row.
fn layout_constant(cell: Cell) -> Option<Code> {
    match cell {
        Cell::Null => Some(Code::Null),
        Cell::EmptyList => Some(Code::EmptyList),
        Cell::Link(Link::NIL) => Some(Code::NilLink),
        Cell::Links(links) if links == LinkList::NIL => Some(Code::NilList),
        _ => None,
    }
}

/// Whether a row that holds `row_cell` can give `entry_cell` back. A layout can turn a real into an
/// integer, but not the reverse.
fn reads_back_as(store: &Store, row_cell: Cell, entry_cell: Cell) -> bool {
    store.identical(entry_cell, row_cell)
        && !matches!((row_cell, entry_cell), (Cell::Integer(_), Cell::Real(_)))
}

/// Where a reader finds the entry of `key` and `cell`. Returns `None` if it needs an extra.
fn find_source(
    store: &Store,
    class: Class,
    key: Key,
    cell: Cell,
    values_by_slot: &[RowValue],
) -> Option<Source> {
    let key_declaration = class.declaration(key.property()?)?;
    if let Some(code) = layout_constant(cell) {
        return Some(Source::Constant(code));
    }
    let Some(position) = Position::find(class, key) else {
        // A stored property has no position where the metaclass redefines it as a derived one.
        let is_stored_false = !key_declaration.is_derived() && matches!(cell, Cell::Boolean(false));
        return is_stored_false.then_some(Source::Constant(Code::False));
    };
    let row_value = values_by_slot[usize::from(position.slot)];
    if position.key() == key {
        return Some(match (cell, row_value.cell) {
            (Cell::Integer(_), Cell::Real(_)) if row_value.extra.is_none() => Source::RealAsInteger,
            _ => Source::SameKey,
        });
    }
    let repeats_row_value = match (cell, row_value.cell) {
        (Cell::Links(links), Cell::Link(row_link)) => {
            key_declaration.is_many() && links.iter().eq([row_link])
        }
        (Cell::Link(link), Cell::Link(row_link)) => !key_declaration.is_many() && link == row_link,
        (Cell::Links(_), Cell::Links(_)) | (Cell::Text(_), Cell::Text(_)) => {
            store.identical(cell, row_value.cell)
        }
        _ => false,
    };
    repeats_row_value.then_some(Source::Alias(position.key()))
}

/// Whether [`write_position`] writes exactly this value.
fn fits_position(declaration: &Declaration, cell: Cell) -> bool {
    match (cell, declaration.value_type()) {
        (Cell::Link(link), _) => link.is_plain(),
        (Cell::Links(links), _) => links.iter().all(Link::is_plain),
        (Cell::Null, ValueType::Boolean | ValueType::Integer | ValueType::Real) => false,
        (Cell::Null, ValueType::Enumeration(_)) => !declaration.is_required(),
        (Cell::Digits(_) | Cell::QuotedDigits(_), _) | (Cell::Integer(_), ValueType::Real) => false,
        _ => true,
    }
}

/// Writes the header of a row's array, which counts the id, the positions and the extras.
pub(super) fn begin_row(out: &mut Vec<u8>, class: Class, has_extras: bool) {
    wire::write_array(out, 1 + class.stored().count() + usize::from(has_extras));
}

/// Writes the nearest value to `cell` that SysML2.NET can read in the position of `declaration`.
pub(super) fn write_position(
    out: &mut Vec<u8>,
    store: &Store,
    uuids: &mut NameBasedUuids,
    declaration: &Declaration,
    cell: Cell,
) {
    let mut write_link =
        |out: &mut Vec<u8>, link| wire::write_uuid(Baseline, out, uuids.uuid(&store.ids, link));
    match (cell, declaration.value_type()) {
        (Cell::Link(link), _) => write_link(out, link),
        (Cell::Links(links), _) => {
            wire::write_array(out, links.len());
            for link in links.iter() {
                write_link(out, link);
            }
        }
        (Cell::Null, ValueType::Reference(_)) if declaration.is_required() => {
            write_link(out, Link::NIL);
        }
        (Cell::Null, ValueType::Enumeration(enumeration)) if declaration.is_required() => {
            wire::write_text(out, enumeration.literals()[0]);
        }
        (Cell::Null, ValueType::Boolean) => value_writer::write(out, store, Cell::Boolean(false)),
        (Cell::Null, ValueType::Integer) => wire::write_integer(out, 0),
        (Cell::Null, ValueType::Real) => wire::write_real(out, 0.0),
        (Cell::Integer(integer), ValueType::Real) => wire::write_real(out, integer as f64),
        (Cell::Digits(digits) | Cell::QuotedDigits(digits), ValueType::Real) => {
            wire::write_real(out, nearest_real(digits).unwrap_or(0.0));
        }
        (Cell::Digits(_) | Cell::QuotedDigits(_), _) => wire::write_integer(out, 0),
        _ => value_writer::write(out, store, cell),
    }
}
