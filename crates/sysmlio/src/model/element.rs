//! The untyped element, and the reading of its properties.

use std::fmt;
use std::hash::{Hash, Hasher};

use crate::metamodel::{Declaration, Slot, ValueType};
use crate::store::{Cell, Field, Key, Link, Row, Store, TypeTag, exact_real};
use crate::views::View;
use crate::{Class, Id, Model, Property, Value};

/// An element of a [`Model`], of any metaclass. [`cast`](Self::cast) gives a typed view of it.
#[derive(Clone, Copy)]
pub struct Element<'m> {
    model: &'m Model,
    index: u32,
}

/// A property's value is neither in the input nor computable from it, because it needs inheritance, implied
/// relationships or elements outside the model. It is not known to be empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NotAvailable;

impl fmt::Display for NotAvailable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad("not available")
    }
}

impl std::error::Error for NotAvailable {}

impl<'m> Element<'m> {
    #[inline(always)]
    pub(crate) fn new(model: &'m Model, index: u32) -> Self {
        Self { model, index }
    }

    /// The model that holds it.
    pub fn model(self) -> &'m Model {
        self.model
    }

    /// A small number for [`Model::at`]. Numbers grow in the order of the elements, and hold until the next edit.
    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// Its `@id`. A few tools write elements without one.
    pub fn id(self) -> Option<Id<'m>> {
        Some(self.row().id)
            .filter(|&link| link != Link::NIL)
            .map(|link| self.store().ids.id(link))
    }

    /// Its metaclass, unless that is unknown.
    #[inline]
    pub fn class(self) -> Option<Class> {
        self.tag().class
    }

    /// The name of its metaclass, known or not. It is `Element` where the file gave none.
    pub fn class_name(self) -> &'m str {
        self.class()
            .map(Class::name)
            .or_else(|| self.store().shapes.type_name(self.tag()))
            .unwrap_or("Element")
    }

    /// Whether it is of this metaclass or a subclass.
    #[inline]
    pub fn is_a(self, class: Class) -> bool {
        self.class().unwrap_or(Class::Element).is_a(class)
    }

    /// A typed view, if it is of that metaclass or a subclass.
    #[inline]
    pub fn cast<T: View<'m>>(self) -> Option<T> {
        T::from_element(self)
    }

    /// Whether it has a property of this name. An unknown metaclass has those of a `Relationship`.
    pub fn has(self, property: Property) -> bool {
        self.slot(property).is_some()
    }

    /// The value of a property under any of its names: the one in the input, else the computed one or the default.
    /// A property that it does not [have](Self::has) is not available either.
    ///
    /// ```
    /// # use sysmlio::{Model, Property, Value};
    /// let model = Model::from_slice(br#"[{"@type": "PartUsage", "@id": "a", "declaredName": "rotor"}]"#)?;
    /// let rotor = model.get("a").unwrap();
    /// assert_eq!(rotor.get(Property::IsUnique), Ok(Value::Boolean(true)));
    /// assert_eq!(rotor.get(Property::Name).unwrap().as_str(), Some("rotor"));
    /// assert!(rotor.get(Property::InheritedFeature).is_err());
    /// # Ok::<(), sysmlio::Error>(())
    /// ```
    pub fn get(self, property: Property) -> Result<Value<'m>, NotAvailable> {
        let (class, slot) = (
            self.tag().reading(),
            self.slot(property).ok_or(NotAvailable)?,
        );
        let effective = class.declaration_at(slot);
        let value = match self.supplied_at(slot) {
            Some(Cell::Integer(_)) => Value::from_cell(self.model, self.stored_cell(slot)),
            Some(cell) => Value::from_cell(self.model, cell),
            None if effective.is_derived() => crate::derived::compute(self, effective)?,
            None => Value::from_cell(self.model, self.default_cell(effective)),
        };
        let named = if effective.property() == property {
            effective
        } else {
            class.declaration(property).ok_or(NotAvailable)?
        };
        Ok(value.shaped_for(named, self.model))
    }

    /// Each property of its metaclass with what [`get`](Self::get) gives, and then its unknown keys.
    pub fn properties(self) -> impl Iterator<Item = (&'m str, Result<Value<'m>, NotAvailable>)> {
        let class = self.class().unwrap_or(Class::Element);
        let known = class
            .properties()
            .map(move |own| (own.property().name(), self.get(own.property())));
        let is_unknown = move |key| {
            Property::from_name(key)
                .and_then(|own| class.effective(own))
                .is_none()
        };
        known.chain(
            self.entries()
                .filter(move |(key, _)| is_unknown(key))
                .map(|(key, value)| (key, Ok(value))),
        )
    }

    /// Its keys and values as they were read, unknown ones too, without `@type` and `@id`.
    pub fn entries(self) -> impl Iterator<Item = (&'m str, Value<'m>)> {
        self.cells().map(move |(key, cell)| {
            (
                self.store().shapes.name(key),
                Value::from_cell(self.model, cell),
            )
        })
    }

    /// The value that was read under exactly this key. It tells absent (`None`) from `null` from a default.
    pub fn entry(self, key: &str) -> Option<Value<'m>> {
        let key = self.store().shapes.find_key(key)?;
        let field = self.fields().iter().find(|field| field.key() == key)?;
        Some(Value::from_cell(
            self.model,
            self.store().cell(self.row(), *field),
        ))
    }

    #[inline(always)]
    pub(crate) fn store(self) -> &'m Store {
        &self.model.store
    }

    #[inline(always)]
    pub(crate) fn row(self) -> Row {
        self.model.store.rows[self.index as usize]
    }

    #[inline(always)]
    pub(crate) fn tag(self) -> TypeTag {
        self.store().shapes.get(self.row().shape).tag
    }

    pub(crate) fn fields(self) -> &'m [Field] {
        self.store().shapes.fields(self.row().shape)
    }

    pub(crate) fn cells(self) -> impl Iterator<Item = (Key, Cell<'m>)> {
        self.fields()
            .iter()
            .map(move |&field| (field.key(), self.store().cell(self.row(), field)))
    }

    #[inline]
    pub(crate) fn slot(self, property: Property) -> Option<Slot> {
        self.tag().reading().slot(property)
    }

    #[inline]
    pub(crate) fn field_at(self, slot: Slot) -> Option<Field> {
        self.store().shapes.field_at(self.row().shape, slot)
    }

    /// The filled value that the input gave, under whichever name.
    #[inline]
    pub(crate) fn supplied_at(self, slot: Slot) -> Option<Cell<'m>> {
        let cell = self.store().cell(self.row(), self.field_at(slot)?);
        (!(matches!(cell, Cell::Text(""))
            && self.tag().reading().declaration_at(slot).is_derived()))
        .then_some(cell)
    }

    #[inline]
    pub(crate) fn supplied(self, property: Property) -> Option<Cell<'m>> {
        self.supplied_at(self.slot(property)?)
    }

    #[inline]
    pub(crate) fn supplied_text(self, property: Property) -> Option<&'m str> {
        if let Cell::Text(text) = self.supplied(property)? {
            Some(text)
        } else {
            None
        }
    }

    /// The references that the input gave. Nil ones may stand among them.
    #[inline]
    pub(crate) fn supplied_links(self, property: Property) -> &'m [u32] {
        let field = self
            .slot(property)
            .and_then(|slot| self.field_at(slot))
            .filter(|field| field.code().is_linking());
        field.map_or(&[], |field| {
            self.store().list(self.row().start as usize + field.word())
        })
    }

    #[inline]
    pub(crate) fn supplied_link(self, property: Property) -> Option<Link> {
        self.supplied_links(property)
            .iter()
            .map(|&word| Link(word))
            .find(|&link| link != Link::NIL)
    }

    pub(crate) fn is_true(self, property: Property) -> bool {
        self.slot(property)
            .is_some_and(|slot| matches!(self.stored_cell(slot), Cell::Boolean(true)))
    }

    /// The value of a stored property, in the form that its own name takes.
    #[inline]
    pub(crate) fn stored_cell(self, slot: Slot) -> Cell<'m> {
        let declaration = self.tag().reading().declaration_at(slot);
        let Some(field) = self.field_at(slot) else {
            return self.default_cell(declaration);
        };
        match self.store().cell(self.row(), field) {
            Cell::Links(_) if !declaration.is_many() => self
                .supplied_link(declaration.property())
                .map_or(Cell::Null, Cell::Link),
            Cell::Link(_) if declaration.is_many() => {
                Cell::Links(self.supplied_links(declaration.property()))
            }
            Cell::Integer(whole) if declaration.value_type() == ValueType::Real => {
                exact_real(whole).map_or(Cell::Integer(whole), Cell::Real)
            }
            cell => cell,
        }
    }

    pub(crate) fn default_cell(self, declaration: &Declaration) -> Cell<'m> {
        match declaration.value_type() {
            _ if declaration.is_many() => Cell::EmptyList,
            ValueType::Boolean => Cell::Boolean(declaration.default() == Some("true")),
            ValueType::Integer => Cell::Integer(0),
            ValueType::Real => Cell::Real(0.0),
            _ if declaration.property() == Property::ElementId => {
                self.id().map_or(Cell::Null, Cell::OwnId)
            }
            _ => declaration.default().map_or(Cell::Null, Cell::Text),
        }
    }
}

/// The same element of the same model.
impl PartialEq for Element<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && std::ptr::eq(self.model, other.model)
    }
}

impl Eq for Element<'_> {}

impl Hash for Element<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.index.hash(state);
    }
}

impl fmt::Debug for Element<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "{}({:?})",
            crate::printable(self.class_name()),
            self.id().map(|id| id.to_string()).unwrap_or_default()
        )
    }
}
