//! Building and editing. Every edit is checked first, so a refused one changes nothing.

mod new_value;
mod rewrite;

use uuid::Uuid;

pub use self::new_value::NewValue;
use crate::derived::Way;
use crate::metamodel::Declaration;
use crate::store::{Code, Draft, Link};
use crate::{Class, Element, Error, ErrorKind, Id, Model, Property};

/// An edit drops the derived values that the input supplied for the element and its owner, and a change of name or
/// owner drops the supplied qualified names below it, so that they are computed anew.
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
    /// Adds an element with a new random id.
    pub fn create(&mut self, class: Class) -> Result<Uuid, Error> {
        let id = Uuid::new_v4();
        self.create_with_id(class, id).map(|()| id)
    }

    /// Adds an element with an id that no other has.
    pub fn create_with_id<'a>(&mut self, class: Class, id: impl Into<Id<'a>>) -> Result<(), Error> {
        let id = id.into();
        if class.is_abstract() {
            return Err(refusal(format!("{class} is abstract")));
        }
        if self.get(id).is_some() {
            return Err(refusal(format!(
                "there already is an element with the id `{id}`"
            )));
        }
        self.store
            .make_room(rewrite::ROOM + id.borrowed_text().map_or(0, str::len))?;
        let (link, mut draft) = (self.store.ids.intern_own(id), Draft::default());
        draft.begin(&self.store);
        draft.constant(Property::ElementId.into(), Code::OwnId);
        let row = draft.finish(&mut self.store, class.into(), link)?;
        self.store
            .ids
            .set_row(link, Some(self.store.rows.len() as u32));
        self.store.rows.push(row);
        self.end_edit()
    }

    /// Makes `value` the only value of a stored property, under any of its names.
    pub fn set<'a>(
        &mut self,
        id: impl Into<Id<'a>>,
        property: Property,
        value: impl Into<NewValue<'a>>,
    ) -> Result<(), Error> {
        self.set_all(id, property, [value.into()])
    }

    /// Replaces all values of a stored property.
    pub fn set_all<'a, V: Into<NewValue<'a>>>(
        &mut self,
        id: impl Into<Id<'a>>,
        property: Property,
        values: impl IntoIterator<Item = V>,
    ) -> Result<(), Error> {
        let values: Vec<_> = values.into_iter().map(Into::into).collect();
        let (index, declaration) = self.checked(id.into(), property, &values)?;
        self.change(index, declaration, &values, false)
    }

    /// Returns a stored property to its default.
    pub fn clear<'a>(&mut self, id: impl Into<Id<'a>>, property: Property) -> Result<(), Error> {
        self.set_all::<NewValue>(id, property, [])
    }

    /// Adds a value to the end of a stored, many-valued property.
    pub fn append<'a>(
        &mut self,
        id: impl Into<Id<'a>>,
        property: Property,
        value: impl Into<NewValue<'a>>,
    ) -> Result<(), Error> {
        let values = [value.into()];
        let (index, declaration) = self.checked(id.into(), property, &values)?;
        if !declaration.is_many() {
            return Err(refusal(format!(
                "`{}` holds one value, so set it",
                declaration.property()
            )));
        }
        self.change(index, declaration, &values, true)
    }

    /// Adds a new element to a namespace, with its membership and all back-pointers, and returns the element's id.
    /// The membership is a `FeatureMembership` for a feature of a type, and else an `OwningMembership`.
    pub fn add_member<'a>(
        &mut self,
        namespace: impl Into<Id<'a>>,
        class: Class,
    ) -> Result<Uuid, Error> {
        let namespace = namespace.into();
        let is_featured = class.is_featured() && self.existing(namespace)?.is_a(Class::Type);
        self.add_member_through(
            namespace,
            if is_featured {
                Class::FeatureMembership
            } else {
                Class::OwningMembership
            },
            class,
        )
    }

    /// Like [`add_member`](Self::add_member), through a chosen kind of `OwningMembership`.
    pub fn add_member_through<'a>(
        &mut self,
        namespace: impl Into<Id<'a>>,
        membership: Class,
        class: Class,
    ) -> Result<Uuid, Error> {
        let namespace = namespace.into();
        if !membership.is_a(Class::OwningMembership) || class.is_abstract() {
            return Err(refusal(format!("{membership} cannot own a new {class}")));
        }
        new_value::check_class(membership, Property::Target, class)?;
        let membership = self.add_relationship(namespace, membership)?;
        let member = self.create(class)?;
        self.append(membership, Property::OwnedRelatedElement, member)?;
        self.set(member, Property::OwningRelationship, membership)
            .map(|()| member)
    }

    /// Adds a new relationship that `source` owns and is the source of, such as a `FeatureTyping`, and returns its
    /// id. Its target is left to [`set`](Self::set).
    pub fn add_relationship<'a>(
        &mut self,
        source: impl Into<Id<'a>>,
        class: Class,
    ) -> Result<Uuid, Error> {
        let source = source.into();
        let Some(end) = class
            .effective(Property::Source)
            .filter(|_| class.is_a(Class::Relationship))
        else {
            return Err(refusal(format!("{class} is no relationship")));
        };
        self.existing(source)?.class().map_or(Ok(()), |own| {
            new_value::check_class(class, Property::Source, own)
        })?;
        let relationship = self.create(class)?;
        if !end.is_derived() {
            self.set(relationship, Property::Source, source)?;
        }
        self.set(relationship, Property::OwningRelatedElement, source)?;
        self.append(source, Property::OwnedRelationship, relationship)
            .map(|()| relationship)
    }

    /// Removes an element with all that it owns and with its owning membership, and returns how many went. Its
    /// owner's list forgets it, and other references to it become unresolved.
    pub fn remove<'a>(&mut self, id: impl Into<Id<'a>>) -> Result<usize, Error> {
        let mut top = self.existing(id.into())?;
        if let Some((membership, Way::RelatedElement)) = top
            .container()
            .filter(|(own, _)| own.is_a(Class::Membership))
            && membership.contents().all(|own| own == top || own.is_link())
        {
            top = membership;
        }
        let (doomed, link) = (rewrite::subtree(top), top.row().id);
        let (owner, above) = (
            top.container().map(|(owner, _)| owner.index()),
            top.parent().map(Element::index),
        );
        if let Some(owner) = owner {
            self.forget_owned(owner, link)?;
        }
        owner
            .into_iter()
            .chain(above)
            .try_for_each(|index| self.drop_derived(index))?;
        doomed.iter().for_each(|&index| self.remove_row(index));
        self.end_edit().map(|()| doomed.len())
    }

    fn forget_owned(&mut self, owner: usize, owned: Link) -> Result<(), Error> {
        for way in [Way::Relationship, Way::RelatedElement, Way::Element] {
            let (list, ids) = (way.properties().0, &self.store.ids);
            let listed = Element::new(self, owner as u32).supplied_links(list);
            let left: Vec<_> = listed
                .iter()
                .copied()
                .filter(|&word| ids.handle(Link(word)) != ids.handle(owned))
                .collect();
            if left.len() < listed.len() {
                self.rewrite(owner, Some(list), |draft, store| {
                    draft.list(store, list.into(), Code::Links, &left)
                })?;
            }
        }
        Ok(())
    }

    fn existing(&self, id: Id<'_>) -> Result<Element<'_>, Error> {
        self.get(id).ok_or_else(|| {
            Error::new(
                ErrorKind::UnknownName,
                format!("no element has the id `{id}`"),
            )
        })
    }

    fn checked(
        &self,
        id: Id<'_>,
        property: Property,
        values: &[NewValue<'_>],
    ) -> Result<(usize, &'static Declaration), Error> {
        let element = self.existing(id)?;
        let class = element.tag().reading();
        let declaration = match class.effective(property) {
            None => Err(refusal(format!(
                "{} has no property `{property}`",
                element.class_name()
            ))),
            Some(own) if own.is_derived() => Err(refusal(format!(
                "`{property}` is derived in {class}, and follows from other properties"
            ))),
            Some(own) if values.len() > 1 && !own.is_many() => Err(refusal(format!(
                "`{property}` holds only one value in {class}"
            ))),
            Some(own) => values
                .iter()
                .try_for_each(|value| value.check(self, class, own))
                .map(|()| own),
        };
        declaration
            .map(|own| (element.index(), own))
            .map_err(|error| error.about(Some(id.to_string()), None))
    }
}

fn refusal(message: String) -> Error {
    Error::new(ErrorKind::InvalidEdit, message)
}
