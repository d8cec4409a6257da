//! Handles: names for elements that borrow nothing, and so survive edits.
//!
//! Invariant: a handle leads to its own element or to none, and never to another one.

use std::hash::{Hash, Hasher};

use uuid::Uuid;

use crate::{Element, Id, Model};

/// Finds an element again after its model has been edited. [`Element::handle`] gives one.
///
/// While the model is unchanged it finds the element at once, and after that by its id. So it also
/// finds the element with that id in a copy or a later version of the model. An element without an
/// id is lost with the first edit.
///
/// ```
/// # #[cfg(feature = "edit")] {
/// # use sysmlio::{Model, Property};
/// let mut model = Model::from_slice(br#"[{"@type": "PartUsage", "@id": "a"}]"#)?;
/// let part = model.get("a").unwrap().handle();
/// model.set("a", Property::DeclaredName, "rotor")?;
/// assert_eq!(part.get(&model).unwrap().label(), "part rotor");
/// model.remove("a")?;
/// assert_eq!(part.get(&model), None);
/// # }
/// # Ok::<(), sysmlio::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Handle {
    id: Option<OwnedId>,
    /// The element's [`Element::index`], which holds while the model has this [`Model::revision`].
    index: usize,
    revision: u64,
    origin: Origin,
}

#[derive(Clone, Copy, Debug)]
enum Origin {
    Model,
    Library,
    /// Each copy of a model numbers its implied elements for itself, so only the id is sure.
    Implied,
}

/// Nearly all ids are UUIDs, which need no allocation.
#[derive(Clone, Debug)]
enum OwnedId {
    Uuid(Uuid),
    Text(Box<str>),
}

impl Handle {
    pub(super) fn new(element: Element) -> Self {
        let id = element.id().map(|id| match id.uuid() {
            Some(uuid) => OwnedId::Uuid(uuid),
            None => OwnedId::Text(id.to_text().into()),
        });
        Self {
            id,
            index: element.index(),
            revision: element.model().revision(),
            origin: match element.number() {
                number if number.is_added() => Origin::Implied,
                number if number.is_of_library() => Origin::Library,
                _ => Origin::Model,
            },
        }
    }

    /// The element as it is now, unless it has been removed.
    #[inline]
    pub fn get<'m>(&self, model: &'m Model) -> Option<Element<'m>> {
        match self.origin {
            Origin::Model | Origin::Library if model.revision() == self.revision => {
                model.at(self.index)
            }
            Origin::Model => Some(model.element(model.context().find(self.id()?)?)),
            Origin::Library => model.get_in_any_layer(self.id()?),
            Origin::Implied => {
                let same_place = model
                    .at(self.index)
                    .filter(|element| element.id() == self.id());
                same_place.or_else(|| model.get(self.id()?))
            }
        }
    }

    /// The element's id, even after its removal. A UUID displays in lower case.
    pub fn id(&self) -> Option<Id<'_>> {
        Some(match self.id.as_ref()? {
            OwnedId::Uuid(uuid) => Id::from(*uuid),
            OwnedId::Text(text) => Id::from(&**text),
        })
    }

    fn identity(&self) -> Identity<'_> {
        match self.id() {
            Some(id) => Identity::Id(id),
            None => Identity::Place {
                revision: self.revision,
                index: self.index,
            },
        }
    }
}

#[derive(PartialEq, Hash)]
enum Identity<'a> {
    Id(Id<'a>),
    Place { revision: u64, index: usize },
}

/// Handles are equal if they have the same id, or have none and were taken of one element of an
/// unchanged model.
impl PartialEq for Handle {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Handle {}

impl Hash for Handle {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}
