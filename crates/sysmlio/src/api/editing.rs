//! Building and editing a [`Model`]. Each edit is a transaction of its own.

use uuid::Uuid;

use crate::operations::edit;
use crate::{Class, Error, Id, Model, NewValue, Property, Transaction};

/// An edit that is refused changes nothing. One that succeeds leaves no derived value of the input
/// out of date. It drops those that it may affect, so that they are computed anew, and changes those
/// that are the only source of a fact.
///
/// ```
/// use sysmlio::{Class, Model, Property};
///
/// let mut model = Model::new();
/// let package = model.create(Class::Package)?;
/// model.set(package, Property::DeclaredName, "Drone")?;
/// let rotor = model.add_member(package, Class::PartUsage)?;
/// model.set(rotor, Property::DeclaredName, "rotor")?;
/// assert_eq!(model.find("Drone::rotor"), model.get(rotor));
/// # Ok::<(), sysmlio::Error>(())
/// ```
impl Model {
    /// Makes several edits, all or none. If `edits` fails or panics, the model is as it was before,
    /// and has the same [`revision`](Self::revision). It does not copy the model.
    ///
    /// ```
    /// # use sysmlio::{Class, Model, Property};
    /// let mut model = Model::new();
    /// let refused = model.transaction(|edits| {
    ///     let part = edits.create(Class::PartUsage)?;
    ///     edits.set(part, Property::IsEnd, "a string")
    /// });
    /// assert!(refused.is_err() && model.is_empty());
    /// ```
    pub fn transaction<T, E: From<Error>>(
        &mut self,
        edits: impl FnOnce(&mut Transaction<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        edit::run(self, edits)
    }

    /// Adds an element with a new random id.
    pub fn create(&mut self, class: Class) -> Result<Uuid, Error> {
        self.transaction(|edits| edits.create(class))
    }

    /// Adds an element with an id that no other has.
    pub fn create_with_id<'a>(&mut self, class: Class, id: impl Into<Id<'a>>) -> Result<(), Error> {
        self.transaction(|edits| edits.create_with_id(class, id))
    }

    /// Makes `value` the only value of a stored property, under any of its names.
    pub fn set<'a>(
        &mut self,
        id: impl Into<Id<'a>>,
        property: Property,
        value: impl Into<NewValue<'a>>,
    ) -> Result<(), Error> {
        self.transaction(|edits| edits.set(id, property, value))
    }

    /// Replaces all values of a stored property.
    pub fn set_all<'a, V: Into<NewValue<'a>>>(
        &mut self,
        id: impl Into<Id<'a>>,
        property: Property,
        values: impl IntoIterator<Item = V>,
    ) -> Result<(), Error> {
        self.transaction(|edits| edits.set_all(id, property, values))
    }

    /// Returns a stored property to its default.
    pub fn clear<'a>(&mut self, id: impl Into<Id<'a>>, property: Property) -> Result<(), Error> {
        self.transaction(|edits| edits.clear(id, property))
    }

    /// Adds a value to the end of a stored, many-valued property.
    pub fn append<'a>(
        &mut self,
        id: impl Into<Id<'a>>,
        property: Property,
        value: impl Into<NewValue<'a>>,
    ) -> Result<(), Error> {
        self.transaction(|edits| edits.append(id, property, value))
    }

    /// Adds a new element to a namespace, with its membership and all back-pointers, and returns
    /// the element's id. The membership is a `FeatureMembership` for a feature of a type, and else
    /// an `OwningMembership`.
    ///
    /// Every property has its default, so a `PartUsage` in a type is a reference: `ref part`. For a part, also set
    /// [`Property::IsComposite`], or use `add_text`.
    pub fn add_member<'a>(
        &mut self,
        namespace: impl Into<Id<'a>>,
        class: Class,
    ) -> Result<Uuid, Error> {
        self.transaction(|edits| edits.add_member(namespace, class))
    }

    /// Like [`add_member`](Self::add_member), through a chosen kind of `OwningMembership`.
    pub fn add_member_through<'a>(
        &mut self,
        namespace: impl Into<Id<'a>>,
        membership: Class,
        class: Class,
    ) -> Result<Uuid, Error> {
        self.transaction(|edits| edits.add_member_through(namespace, membership, class))
    }

    /// Adds a new relationship that `source` owns and is the source of, such as a `FeatureTyping`,
    /// and returns its id. Its target is left to [`set`](Self::set).
    pub fn add_relationship<'a>(
        &mut self,
        source: impl Into<Id<'a>>,
        class: Class,
    ) -> Result<Uuid, Error> {
        self.transaction(|edits| edits.add_relationship(source, class))
    }

    /// Removes an element with all that it owns and with its owning membership, and returns how
    /// many went. Its owner's list forgets it, and other references to it become unresolved.
    pub fn remove<'a>(&mut self, id: impl Into<Id<'a>>) -> Result<usize, Error> {
        self.transaction(|edits| edits.remove(id))
    }
}
