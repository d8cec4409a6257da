//! The elements that rules add: implied relationships, and what those own.
//!
//! Invariant: an added element's id follows from its container's id, its metaclass and its place, so
//! it is the same whichever questions were asked before.

use uuid::Uuid;

use super::{List, Number, Query};
use crate::semantics::Layer;
use crate::semantics::flags::Flags;
use crate::store::Stored;
use crate::{Class, Property};

pub(super) struct Added {
    pub class: Class,
    pub flags: Flags,
    pub container: Number,
    /// What it was made with. It may have implied relationships too, like any other element.
    pub contents: List,
    /// For a relationship that does not own its target.
    pub target: Option<Number>,
    place: Place,
    id: Option<Uuid>,
}

/// What tells an added element from the others of its metaclass in one container.
#[derive(Clone, Copy)]
pub(super) enum Place {
    /// Its position among those that one rule implies for the container.
    Implied(usize),
    /// Its position among the contents of an added container.
    Content(usize),
    /// It is the membership that a file left out above this member.
    Above(Number),
}

impl Query<'_> {
    pub(super) fn added(&self, element: Number) -> Option<&Added> {
        match element.layer() {
            Layer::AddedToLibrary(position) => self.memory.about_library.added.get(position),
            Layer::AddedToModel(position) => self.memory.about_model.added.get(position),
            _ => None,
        }
    }

    /// An element that [`Query::add`] gave.
    pub(super) fn added_mut(&mut self, element: Number) -> &mut Added {
        let (Layer::AddedToLibrary(position) | Layer::AddedToModel(position)) = element.layer()
        else {
            unreachable!("only added elements change");
        };
        &mut self.notes(element).added[position]
    }

    /// Makes an element. The caller sees to it that `container` lists it.
    #[inline(never)]
    pub(super) fn add(&mut self, container: Number, class: Class, place: Place) -> Number {
        let added = &mut self.notes(container).added;
        added.push(Added {
            class,
            flags: Flags::default(),
            container,
            contents: List::Empty,
            target: None,
            place,
            id: None,
        });
        Number::new(match container.is_of_library() {
            true => Layer::AddedToLibrary(added.len() - 1),
            false => Layer::AddedToModel(added.len() - 1),
        })
    }

    /// Makes an element at the end of an added container's contents.
    #[inline(never)]
    pub(super) fn add_content(&mut self, container: Number, class: Class) -> Number {
        let contents = self.added_mut(container).contents.clone();
        let content = self.add(container, class, Place::Content(contents.len()));
        self.added_mut(container).contents = contents.followed_by(&[content]);
        content
    }

    /// Gives an added element a relationship to the one feature of `chain`, or to all as a chain.
    pub(super) fn add_relationship(
        &mut self,
        owner: Number,
        class: Class,
        chain: &[Number],
    ) -> Number {
        let relationship = self.add_content(owner, class);
        self.aim(relationship, chain);
        relationship
    }

    /// Makes the `index`th implied relationship of one rule.
    pub(super) fn add_implied(&mut self, owner: Number, class: Class, index: usize) -> Number {
        let relationship = self.add(owner, class, Place::Implied(index));
        self.set_flag(relationship, Property::IsImplied, "");
        relationship
    }

    /// Sets the target of an added relationship. A chain of several features is a new feature, which
    /// the relationship owns.
    #[inline(never)]
    pub(super) fn aim(&mut self, relationship: Number, chain: &[Number]) {
        if let [only] = *chain {
            self.added_mut(relationship).target = Some(only);
            return;
        }
        let feature = self.add_content(relationship, Class::Feature);
        for &link in chain {
            self.add_relationship(feature, Class::FeatureChaining, &[link]);
        }
    }

    /// Gives an added element its one value that is not a default. See [`Flags::of`].
    #[inline(never)]
    pub(super) fn set_flag(&mut self, element: Number, property: Property, literal: &str) {
        self.added_mut(element).flags = Flags::of(property, literal);
    }

    /// The id of an element that the model does not have.
    pub fn outer_id(&mut self, element: Number) -> Uuid {
        match element.layer() {
            Layer::Library(position) => super::standard::outline().id(position),
            _ => self.added_id(element),
        }
    }

    /// Of the elements added to the library, the one that has been given this id.
    pub(super) fn added_to_library_with_id(&self, id: Uuid) -> Option<Number> {
        let mut added = self.memory.about_library.added.iter();
        let position = added.position(|added| added.id == Some(id))?;
        Some(Number::new(Layer::AddedToLibrary(position)))
    }

    fn added_id(&mut self, element: Number) -> Uuid {
        let added = self.added_mut(element);
        if let Some(id) = added.id {
            return id;
        }
        let (anchor, kind, position) = match added.place {
            Place::Implied(position) => (added.container, "implied", position),
            Place::Content(position) => (added.container, "content", position),
            Place::Above(member) => (member, "above", 0),
        };
        let name = format!("{kind}/{}/{position}", added.class);
        // Added elements nest only a few levels deep, which bounds this recursion.
        let mut id = match anchor.row_id() {
            Some(row_id) => match self.context.node(row_id).id() {
                Some(id) => id.uuid_or_name_based(),
                None => Uuid::from_u128(row_id.index() as u128),
            },
            None => self.outer_id(anchor),
        };
        // A model that was written in full and then edited may have such an id already.
        loop {
            id = Uuid::new_v5(&id, name.as_bytes());
            if element.is_of_library() || self.context.find(id.into()).is_none() {
                self.added_mut(element).id = Some(id);
                return id;
            }
        }
    }
}
