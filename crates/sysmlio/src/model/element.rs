//! The untyped element, and the reading of its properties.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::View;
use crate::semantics::Node;
use crate::store::{RowId, Stored};
use crate::{Class, Error, Handle, Id, Model, NotAvailable, Property, Value, printable};

/// An element of a [`Model`], of any metaclass. [`cast`](Self::cast) gives a typed view of it.
#[derive(Clone, Copy)]
pub struct Element<'m> {
    model: &'m Model,
    row_id: RowId,
}

impl<'m> Element<'m> {
    #[inline(always)]
    pub(crate) fn new(model: &'m Model, row_id: RowId) -> Self {
        Self { model, row_id }
    }

    /// The element as the lower layers see it.
    #[inline(always)]
    pub(crate) fn node(self) -> Node<'m> {
        self.model.context().node(self.row_id)
    }

    /// The model that holds it.
    pub fn model(self) -> &'m Model {
        self.model
    }

    /// A small number for [`Model::at`]. Numbers grow in the order of the elements, and hold until
    /// the next edit.
    #[inline]
    pub fn index(self) -> usize {
        self.row_id.index()
    }

    /// What finds it again after an edit.
    pub fn handle(self) -> Handle {
        Handle::new(self)
    }

    /// Its `@id`. A few tools write elements without one.
    pub fn id(self) -> Option<Id<'m>> {
        self.node().id()
    }

    /// Its metaclass, unless that is unknown.
    #[inline]
    pub fn class(self) -> Option<Class> {
        self.node().class()
    }

    /// The name of its metaclass, known or not. It is `Element` where the file gave none.
    pub fn class_name(self) -> &'m str {
        self.node().class_name()
    }

    /// Whether it is of this metaclass or a subclass.
    #[inline]
    pub fn is_a(self, class: Class) -> bool {
        self.node().is_a(class)
    }

    /// A typed view, if it is of that metaclass or a subclass.
    #[inline]
    pub fn cast<T: View<'m>>(self) -> Option<T> {
        T::from_element(self)
    }

    /// Whether it has a property of this name. An unknown metaclass has those of a `Relationship`.
    pub fn has(self, property: Property) -> bool {
        self.node().slot(property).is_some()
    }

    /// The value of a property under any of its names: the one in the input, else the computed one
    /// or the default. A property that it does not [have](Self::has) is not available either.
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
        let node = self.node();
        let named = node
            .tag()
            .effective_class()
            .declaration(property)
            .ok_or(NotAvailable)?;
        Ok(Value::from_answer(self.model, node.get(property)?, named))
    }

    /// The value of the property with this name, or else of an unknown key that the element was
    /// read with. This is for names that a user gives. The error says that there is neither, and
    /// suggests a spelling.
    ///
    /// ```
    /// # use sysmlio::{Model, Value};
    /// let model = Model::from_slice(br#"[{"@type": "PartUsage", "@id": "a", "colour": "red"}]"#)?;
    /// let part = model.get("a").unwrap();
    /// assert_eq!(part.get_by_name("isUnique")?, Ok(Value::Boolean(true)));
    /// assert_eq!(part.get_by_name("colour")?, Ok(Value::Text("red".into())));
    /// assert!(part.get_by_name("isUniqe").is_err());
    /// # Ok::<(), sysmlio::Error>(())
    /// ```
    pub fn get_by_name(self, name: &str) -> Result<Result<Value<'m>, NotAvailable>, Error> {
        if let Some(value) = self.property_or_unknown_key(Property::from_name(name), name) {
            return Ok(value);
        }
        let class = self.class().unwrap_or(Class::Element);
        class
            .property_named(name)
            .map(|property| self.get(property))
    }

    /// [`Element::get_by_name`] without the error, for a caller that has looked up the `property`
    /// of that name.
    pub(crate) fn property_or_unknown_key(
        self,
        property: Option<Property>,
        name: &str,
    ) -> Option<Result<Value<'m>, NotAvailable>> {
        match property {
            Some(property) if self.has(property) => Some(self.get(property)),
            _ => self.entry(name).map(Ok),
        }
    }

    /// Each property of its metaclass with what [`get`](Self::get) gives, and then its unknown
    /// keys.
    pub fn properties(self) -> impl Iterator<Item = (&'m str, Result<Value<'m>, NotAvailable>)> {
        let class = self.class().unwrap_or(Class::Element);
        let properties = class.properties().map(move |declaration| {
            let property = declaration.property();
            (property.name(), self.get(property))
        });
        let is_property = move |key| {
            Property::from_name(key).is_some_and(|property| class.slot(property).is_some())
        };
        let unknown_keys = self.entries().filter(move |(key, _)| !is_property(key));
        properties.chain(unknown_keys.map(|(key, value)| (key, Ok(value))))
    }

    /// Its keys and values as they were read, unknown ones too, without `@type` and `@id`.
    pub fn entries(self) -> impl Iterator<Item = (&'m str, Value<'m>)> {
        let shapes = &self.model.store().shapes;
        self.node()
            .cells()
            .map(move |(key, cell)| (shapes.name(key), Value::from_cell(self.model, cell)))
    }

    /// The value that was read under exactly this key. It tells absent (`None`) from `null` from a
    /// default.
    pub fn entry(self, key: &str) -> Option<Value<'m>> {
        self.node()
            .cell_named(key)
            .map(|cell| Value::from_cell(self.model, cell))
    }
}

/// The same element of the same model.
impl PartialEq for Element<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.node() == other.node()
    }
}

impl Eq for Element<'_> {}

impl Hash for Element<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.row_id.hash(state);
    }
}

impl fmt::Debug for Element<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let id = self.id().map(Id::to_text).unwrap_or_default();
        write!(formatter, "{}({id:?})", printable(self.class_name()))
    }
}
