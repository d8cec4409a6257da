//! The untyped element, and the reading of its properties.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::View;
use super::not_available::Cause;
use crate::base::metamodel::Declaration;
use crate::semantics::inference::{self, Inferred, Obstacle};
use crate::semantics::{ElementNumber, Known, Node, Unknown, rules};
use crate::store::{RowId, Stored};
use crate::{Class, Error, Handle, Id, Model, NotAvailable, Property, Value, printable};

/// An element of a [`Model`], of any metaclass. [`cast`](Self::cast) gives a typed view of it.
///
/// It may also be an implied element, or one of the standard library. See
/// [`ReadOptions::implied`](crate::ReadOptions::implied) and [`Model::find`].
#[derive(Clone, Copy)]
pub struct Element<'m> {
    model: &'m Model,
    number: ElementNumber,
}

impl<'m> Element<'m> {
    #[inline(always)]
    pub(crate) fn new(model: &'m Model, number: ElementNumber) -> Self {
        Self { model, number }
    }

    #[inline(always)]
    pub(crate) fn number(self) -> ElementNumber {
        self.number
    }

    /// The element as the lower layers see it, if it is one of the model's own.
    #[inline(always)]
    pub(crate) fn stored(self) -> Option<Node<'m>> {
        Some(self.model.context().node(self.number.row_id()?))
    }

    /// The same, for an element that came from going through the model's own.
    #[inline(always)]
    pub(crate) fn node(self) -> Node<'m> {
        debug_assert!(self.number.row_id().is_some());
        self.model.context().node(RowId::new(self.number.index()))
    }

    /// The model that holds it.
    pub fn model(self) -> &'m Model {
        self.model
    }

    /// A number for [`Model::at`], which holds until the next edit. Those of the model's own elements
    /// are small and grow in their order. Any other is at least 2^29 and below 2^31.
    #[inline]
    pub fn index(self) -> usize {
        self.number.index()
    }

    /// What finds it again after an edit.
    pub fn handle(self) -> Handle {
        Handle::new(self)
    }

    /// Its `@id`. A few tools write elements without one.
    pub fn id(self) -> Option<Id<'m>> {
        match self.stored() {
            Some(node) => node.id(),
            None => Some(self.model.query().outer_id(self.number).into()),
        }
    }

    /// Its metaclass, unless that is unknown.
    #[inline]
    pub fn class(self) -> Option<Class> {
        match self.stored() {
            Some(node) => node.class(),
            None => Some(self.outer_class()),
        }
    }

    #[cold]
    fn outer_class(self) -> Class {
        self.model.query().class(self.number)
    }

    /// The metaclass by which its properties are named. An unknown one counts as `Relationship`.
    #[inline]
    fn effective_class(self) -> Class {
        self.class().unwrap_or(Class::Relationship)
    }

    /// The name of its metaclass, known or not. It is `Element` where the file gave none.
    pub fn class_name(self) -> &'m str {
        match self.stored() {
            Some(node) => node.class_name(),
            None => self.outer_class().name(),
        }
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
        self.effective_class().slot(property).is_some()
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
    /// assert!(rotor.get(Property::Body).is_err());
    /// # Ok::<(), sysmlio::Error>(())
    /// ```
    pub fn get(self, property: Property) -> Result<Value<'m>, NotAvailable> {
        if !self.model.implied()
            && !rules::is_corrected_by_inference(property)
            && let Ok(value) = self.get_without_inference(property)
        {
            return Ok(value);
        }
        self.infer(property)
    }

    /// What the input gives, or what follows from the element's own relationships.
    #[inline]
    pub(crate) fn get_without_inference(self, property: Property) -> Known<Value<'m>> {
        let node = self.stored().ok_or(Unknown)?;
        let named = node
            .tag()
            .effective_class()
            .declaration(property)
            .ok_or(Unknown)?;
        Ok(Value::from_answer(self.model, node.get(property)?, named))
    }

    #[inline(never)]
    fn infer(self, property: Property) -> Result<Value<'m>, NotAvailable> {
        let class = self.effective_class();
        let (Some(named), Some(effective)) =
            (class.declaration(property), class.effective(property))
        else {
            return Err(NotAvailable::new(Cause::NoSuchProperty));
        };
        let plain = || self.get_without_inference(property);
        if self.model.dataset().is_stream {
            return plain().map_err(|Unknown| NotAvailable::new(Cause::Stream));
        }
        if self.reads_as_supplied(effective)
            && let Ok(value) = plain()
        {
            return Ok(value);
        }
        let inferred = match inference::is_available() {
            true => (self.model.query()).get(self.number, effective, self.model.view()),
            false => Err(Obstacle::NoLibrary),
        };
        match inferred {
            Ok(Inferred::Targets(targets)) => Ok(Value::from_targets(self.model, targets, named)),
            Ok(Inferred::Other(answer)) => Ok(Value::from_answer(self.model, answer, named)),
            // A stored property always has a value, if only the one that was read.
            Err(obstacle) => (plain().ok())
                .filter(|_| !effective.is_derived() || !self.model.implied())
                .ok_or_else(|| NotAvailable::from_obstacle(self.model.context(), obstacle)),
        }
    }

    /// Whether the input gives a value, and that holds whatever inference would say.
    fn reads_as_supplied(self, effective: &Declaration) -> bool {
        let property = effective.property();
        let may_be_inferred = effective.is_derived() || inference::is_extended(property);
        self.stored()
            .is_some_and(|node| node.supplied(property).is_some())
            && !(self.model.implied() && may_be_inferred)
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

    /// Its keys and values as they were read, unknown ones too, without `@type` and `@id`. An element
    /// that was not read has the stored properties that differ from their default.
    pub fn entries(self) -> impl Iterator<Item = (&'m str, Value<'m>)> {
        let shapes = &self.model.store().shapes;
        let cells = self.stored().into_iter().flat_map(Stored::cells);
        let as_read =
            cells.map(move |(key, cell)| (shapes.name(key), Value::from_cell(self.model, cell)));
        as_read.chain(self.outer_entries())
    }

    fn outer_entries(self) -> Vec<(&'m str, Value<'m>)> {
        match self.stored() {
            Some(_) => Vec::new(),
            None => self.inferred_entries(),
        }
    }

    // It is not inlined, so that a browser can fetch it with the library's outline.
    #[inline(never)]
    fn inferred_entries(self) -> Vec<(&'m str, Value<'m>)> {
        let mut entries = Vec::new();
        for (_, declaration) in self.outer_class().stored() {
            let value = self.get(declaration.property()).unwrap_or(Value::Null);
            let is_default = match &value {
                Value::Boolean(value) => *value == (declaration.default() == Some("true")),
                Value::Text(text) => declaration.default() == Some(text),
                other => other.is_empty(),
            };
            if !is_default {
                entries.push((declaration.property().name(), value));
            }
        }
        entries
    }

    /// The value that was read under exactly this key. It tells absent (`None`) from `null` from a
    /// default.
    pub fn entry(self, key: &str) -> Option<Value<'m>> {
        match self.stored() {
            Some(node) => Some(Value::from_cell(self.model, node.cell_named(key)?)),
            None => Some(
                self.outer_entries()
                    .into_iter()
                    .find(|entry| entry.0 == key)?
                    .1,
            ),
        }
    }
}

/// The same element of the same model.
impl PartialEq for Element<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number && std::ptr::eq(self.model, other.model)
    }
}

impl Eq for Element<'_> {}

impl Hash for Element<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.number.hash(state);
    }
}

impl fmt::Debug for Element<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let id = self.id().map(Id::to_text).unwrap_or_default();
        write!(formatter, "{}({id:?})", printable(self.class_name()))
    }
}
