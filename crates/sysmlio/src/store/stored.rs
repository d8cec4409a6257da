//! Reading one row: its metaclass, its id, and the values that the input gave.
//!
//! A value is *supplied* if the input gave it and it is not empty. Nothing here computes a derived
//! value or looks at another row.

use super::{
    Cell, Field, Key, Link, LinkList, Row, RowId, Store, TypeTag, exact_real, is_literal_value,
};
use crate::base::metamodel::{Declaration, Slot, ValueType};
use crate::{Class, Id, Property};

/// A row of a store, and no more.
#[derive(Clone, Copy)]
pub(crate) struct RowRef<'s> {
    pub store: &'s Store,
    pub row_id: RowId,
}

impl<'s> Stored<'s> for RowRef<'s> {
    #[inline(always)]
    fn store(self) -> &'s Store {
        self.store
    }

    #[inline(always)]
    fn row_id(self) -> RowId {
        self.row_id
    }
}

/// Anything that stands for one row of a store, such as a [`RowRef`] or a node of the `semantics`
/// layer.
pub(crate) trait Stored<'s>: Copy {
    fn store(self) -> &'s Store;

    fn row_id(self) -> RowId;

    #[inline(always)]
    fn row(self) -> Row {
        let row = self.store().rows[self.row_id().index()];
        debug_assert!(!row.is_removed());
        row
    }

    /// Its `@id`, if it has one.
    fn id(self) -> Option<Id<'s>> {
        let link = self.row().id;
        (link != Link::NIL).then(|| self.store().ids.id(link))
    }

    /// What its `@type` said.
    #[inline(always)]
    fn tag(self) -> TypeTag {
        self.store().shapes.get(self.row().shape).tag
    }

    /// Its metaclass, unless that is unknown.
    #[inline]
    fn class(self) -> Option<Class> {
        self.tag().class
    }

    /// The name of its metaclass, known or not. It is `Element` where the input gave none.
    fn class_name(self) -> &'s str {
        self.store()
            .shapes
            .class_name(self.tag())
            .unwrap_or("Element")
    }

    /// Whether it is of this metaclass or a subclass.
    #[inline]
    fn is_a(self, class: Class) -> bool {
        self.class().unwrap_or(Class::Element).is_a(class)
    }

    /// Its keys, in the order of the input.
    fn fields(self) -> &'s [Field] {
        self.store().shapes.fields(self.row().shape)
    }

    /// The value of one of its fields.
    #[inline]
    fn cell(self, field: Field) -> Cell<'s> {
        self.store().cell(self.row(), field)
    }

    /// Its keys and values, in the order of the input.
    fn cells(self) -> impl Iterator<Item = (Key, Cell<'s>)> {
        self.fields()
            .iter()
            .map(move |&field| (field.key(), self.cell(field)))
    }

    /// The value under exactly this key, which may be an unknown one.
    fn cell_named(self, name: &str) -> Option<Cell<'s>> {
        let key = self.store().shapes.find_key(name)?;
        let field = self.fields().iter().find(|field| field.key() == key)?;
        Some(self.cell(*field))
    }

    /// Whether the input has this key for it, even if with an empty value.
    fn mentions(self, property: Property) -> bool {
        let mut keys = self.fields().iter().map(|field| field.key());
        keys.any(|key| key == property.into())
    }

    /// The slot that its metaclass has for a property, under any of the property's names.
    #[inline]
    fn slot(self, property: Property) -> Option<Slot> {
        self.tag().effective_class().slot(property)
    }

    /// How its metaclass declares the property in `slot`.
    #[inline]
    fn declaration_at(self, slot: Slot) -> &'static Declaration {
        self.tag().effective_class().declaration_at(slot)
    }

    /// The field that gives `slot` a value, if any does.
    #[inline]
    fn field_at(self, slot: Slot) -> Option<Field> {
        self.store().shapes.field_at(self.row().shape, slot)
    }

    /// The value that was supplied for `slot`, under whichever name. Some tools write `""` for a
    /// derived string that they have not computed, so that counts as nothing.
    #[inline]
    fn supplied_at(self, slot: Slot) -> Option<Cell<'s>> {
        match self.cell(self.field_at(slot)?) {
            Cell::Text("") if self.declaration_at(slot).is_derived() => None,
            cell => Some(cell),
        }
    }

    #[inline]
    fn supplied(self, property: Property) -> Option<Cell<'s>> {
        self.supplied_at(self.slot(property)?)
    }

    #[inline]
    fn supplied_text(self, property: Property) -> Option<&'s str> {
        match self.supplied(property)? {
            Cell::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The references that were supplied for a property. Nil ones may stand among them.
    #[inline]
    fn supplied_links(self, property: Property) -> LinkList<'s> {
        match self.slot(property).and_then(|slot| self.field_at(slot)) {
            Some(field) if field.code().is_linking() => self.store().link_list(self.row(), field),
            _ => LinkList::default(),
        }
    }

    /// The first of those references that is not nil.
    #[inline]
    fn supplied_link(self, property: Property) -> Option<Link> {
        self.supplied_links(property)
            .iter()
            .find(|&link| link != Link::NIL)
    }

    /// Whether it has this boolean property, and that is true as supplied or by default.
    fn is_true(self, property: Property) -> bool {
        self.slot(property)
            .is_some_and(|slot| matches!(self.stored_cell(slot), Cell::Boolean(true)))
    }

    /// The supplied or default value of a stored property.
    ///
    /// A value may have come under the name of a redefined property, which can differ in holding
    /// one value or many. The result has the form that the metaclass's own name for the property
    /// takes.
    #[inline]
    fn stored_cell(self, slot: Slot) -> Cell<'s> {
        let declaration = self.declaration_at(slot);
        let Some(field) = self.field_at(slot) else {
            return self.default_cell(declaration);
        };
        match self.cell(field) {
            Cell::Links(_) if !declaration.is_many() => self
                .supplied_link(declaration.property())
                .map_or(Cell::Null, Cell::Link),
            Cell::Link(_) if declaration.is_many() => {
                Cell::Links(self.supplied_links(declaration.property()))
            }
            Cell::Integer(integer) if declaration.value_type() == ValueType::Real => {
                exact_real(integer).map_or(Cell::Integer(integer), Cell::Real)
            }
            cell => cell,
        }
    }

    /// What the input gave for a literal's `value`, if that is null or of the wrong kind.
    fn unusable_literal_value(self) -> Option<Cell<'s>> {
        let is_unusable =
            |field: &&Field| field.key() == Property::Value.into() && field.slot().is_none();
        Some(self.cell(*self.fields().iter().find(is_unusable)?))
    }

    /// The value that a stored property has when the input gives none that it can take.
    fn default_cell(self, declaration: &Declaration) -> Cell<'s> {
        match declaration.value_type() {
            _ if declaration.is_many() => Cell::EmptyList,
            _ if is_literal_value(declaration) && self.unusable_literal_value().is_some() => {
                Cell::Null
            }
            ValueType::Boolean => Cell::Boolean(declaration.default() == Some("true")),
            ValueType::Integer => Cell::Integer(0),
            ValueType::Real => Cell::Real(0.0),
            _ if declaration.property() == Property::ElementId => {
                self.id().map_or(Cell::Null, Cell::OwnId)
            }
            _ => declaration.default().map_or(Cell::Null, Cell::Text),
        }
    }

    /// Its references, without nil ones and without those that repeat a property under another of
    /// its names.
    fn distinct_links(self) -> impl Iterator<Item = (Field, Link)> {
        let tag = self.tag();
        self.store()
            .links(self.row())
            .filter(move |&(field, link)| {
                let is_unknown_key = || tag.declaration(field.key()).is_none();
                link != Link::NIL && (field.slot().is_some() || is_unknown_key())
            })
    }

    /// The name that its metaclass has for the property which `field` gives, or else the field's
    /// unknown key.
    fn effective_key(self, field: Field) -> Key {
        match field.slot() {
            Some(slot) => self.declaration_at(slot).property().into(),
            None => field.key(),
        }
    }
}
