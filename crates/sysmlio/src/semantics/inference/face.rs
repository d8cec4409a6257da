//! What the layers above ask of a [`Query`]: the values and the neighbours of any element.

use uuid::Uuid;

use super::properties::Value;
use super::{Found, List, Number, Query, Stop};
use crate::base::metamodel::Declaration;
use crate::semantics::supplied::{Standing, standing};
use crate::semantics::{Answer, Layer, Node, library};
use crate::store::{Link, Stored};
use crate::{Class, Id, Property};

/// Whether a model shows what rules add to it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum View {
    /// Implied relationships count in what is inferred, but no value lists them.
    Declared,
    /// They are elements like any other, and so are those of the library.
    Implied,
}

/// What a reference leads to.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Target {
    /// An id that the model mentions. It need not have that element.
    Link(Link),
    /// An element of the library, or an added one.
    Outer(Number),
}

/// The value of a property.
pub(crate) enum Inferred<'m> {
    Targets(Vec<Target>),
    /// Anything but inferred references.
    Other(Answer<'m>),
}

/// Why there is no value.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Obstacle {
    /// It needs the element that this leads to.
    Missing(Link),
    NoLibrary,
    /// It needs what the outline leaves out of the library's element with this id.
    Abridged(Uuid),
    Limit,
}

/// Whether the input's value for a derived property may say something that no rule can know.
pub(super) fn has_value_of_its_own(node: Node, slot: u8) -> bool {
    match standing(node, slot) {
        Standing::Source | Standing::Unconfirmed => true,
        // The element has all its implied relationships, so inference would not find more behind the value.
        Standing::Implied => node.is_true(Property::IsImpliedIncluded),
        Standing::Redundant => false,
    }
}

/// Whether inference adds to what the input gives for a stored property: the implied relationships, and
/// what only points back at its owner.
pub(crate) fn is_extended(property: Property) -> bool {
    matches!(
        property,
        Property::OwnedRelationship | Property::OwnedRelatedElement | Property::IsImpliedIncluded
    )
}

impl<'m> Query<'m> {
    pub(super) fn ask<T>(&mut self, ask: impl FnMut(&mut Self) -> Found<T>) -> Result<T, Obstacle> {
        self.settle(ask).map_err(|stop| self.obstacle(stop))
    }

    pub(super) fn obstacle(&mut self, stop: Stop) -> Obstacle {
        match stop {
            Stop::Missing(element) => match self.target_for(element) {
                Target::Link(link) => Obstacle::Missing(link),
                Target::Outer(_) => Obstacle::NoLibrary,
            },
            Stop::NoLibrary => Obstacle::NoLibrary,
            Stop::Abridged(element) => Obstacle::Abridged(self.outer_id(element)),
            Stop::Limit | Stop::Deferred => Obstacle::Limit,
        }
    }

    pub(super) fn target_for(&self, element: Number) -> Target {
        match element.layer() {
            Layer::Model(row_id) => Target::Link(self.context.node(row_id).as_link()),
            Layer::Missing(position) => Target::Link(self.memory.missing[position]),
            _ => Target::Outer(element),
        }
    }

    /// References to these elements. One without an id is left out, and so is one that `view` hides.
    fn targets_for(&self, elements: &[Number], view: View) -> Vec<Target> {
        let mut targets = Vec::with_capacity(elements.len());
        for &element in elements {
            let target = self.target_for(element);
            if target != Target::Link(Link::NIL) && (view == View::Implied || !element.is_added()) {
                targets.push(target);
            }
        }
        targets
    }

    /// The value of the property that `effective` declares for the element's metaclass.
    pub fn get(
        &mut self,
        element: Number,
        effective: &'static Declaration,
        view: View,
    ) -> Result<Inferred<'m>, Obstacle> {
        let property = effective.property();
        let supplied = self.node(element).and_then(|node| {
            let slot = node.slot(property).filter(|_| effective.is_derived())?;
            Some((node, slot, node.supplied_at(slot)?))
        });
        if let Some((node, slot, cell)) = supplied
            && has_value_of_its_own(node, slot)
        {
            return Ok(Inferred::Other(Answer::Cell(cell)));
        }
        let value = self.ask(|query| match (query.value(element, effective)?, view) {
            (Value::Elements(types), View::Declared)
                if matches!(
                    property,
                    Property::FeaturingType | Property::DefaultFeaturingType
                ) =>
            {
                query
                    .gather(&types, &Self::declared_featuring_types)
                    .map(Value::Elements)
            }
            (Value::Other(_), View::Declared) if property == Property::IsImpliedIncluded => {
                Ok(Value::Other(Answer::boolean(false)))
            }
            (value, _) => Ok(value),
        });
        Ok(match (value, supplied) {
            (Ok(Value::Elements(elements)), _) => {
                Inferred::Targets(self.targets_for(&elements, view))
            }
            (Ok(Value::Other(answer)), _) => Inferred::Other(answer),
            (Err(_), Some((_, _, cell))) => Inferred::Other(Answer::Cell(cell)),
            (Err(obstacle), None) => return Err(obstacle),
        })
    }

    /// What stands for a featuring type where added elements are hidden. An added one is the snapshots
    /// of a type, or a product of types.
    pub(super) fn declared_featuring_types(&mut self, featuring_type: Number) -> Found<List> {
        if !featuring_type.is_added() {
            return Ok(List::One(featuring_type));
        }
        let outer = self.targets_of(featuring_type, Class::TypeFeaturing)?;
        let outer = self.gather(&outer, &Self::declared_featuring_types)?;
        Ok(outer.followed_by(&self.targets_of(featuring_type, Class::FeatureTyping)?))
    }

    /// Whether a number outside the model's rows stands for an element.
    pub fn has_outer(&self, element: Number) -> bool {
        match element.layer() {
            Layer::Library(position) => {
                library::outline().is_some_and(|outline| position < outline.len())
            }
            _ => self.added(element).is_some(),
        }
    }

    /// The element of the library or the added one with this id. Looking for an added one makes all
    /// that the model has.
    pub fn find_outer(&mut self, id: Id<'_>, view: View) -> Option<Number> {
        if let Some((_, position)) = library::find(id) {
            return Some(Number::new(Layer::Library(position)));
        }
        let uuid = id
            .uuid()
            .filter(|uuid| uuid.get_version_num() == 5 && view == View::Implied)?;
        if self.memory.added_by_id.is_none() {
            let mut added = Vec::new();
            for node in self.context.nodes() {
                // What cannot be worked out for one element does not hide the others.
                _ = self.append_added(node.number(), &mut added);
            }
            let mut by_id = crate::base::Map::with_hasher(self.context.store().hasher());
            by_id.extend(added.into_iter().map(|added| (self.outer_id(added), added)));
            self.memory.added_by_id = Some(by_id);
        }
        let of_model = self.memory.added_by_id.as_ref()?.get(&uuid).copied();
        of_model.or_else(|| self.added_to_library_with_id(uuid))
    }

    /// Appends all that is added below an element, each after its container.
    pub(super) fn append_added(
        &mut self,
        owner: Number,
        added: &mut Vec<Number>,
    ) -> Result<(), Obstacle> {
        let mut next = added.len();
        let mut container = owner;
        loop {
            let relationships = self.ask(|query| query.all_relationships(container))?;
            let contents = match container.is_added() {
                true => self.related_elements(container).followed_by(&relationships),
                false => relationships,
            };
            added.extend(contents.iter().filter(|content| content.is_added()));
            let Some(&following) = added.get(next) else {
                return Ok(());
            };
            container = following;
            next += 1;
        }
    }

    /// Its name, also where it has that only by an implied redefinition.
    pub fn inferred_name(&mut self, element: Number) -> Option<String> {
        let name = self.settle(|query| query.name(element, Property::Name));
        Some(name.ok()??.into_owned())
    }

    /// What owns an element, with the relationship between them skipped.
    pub fn parent(&mut self, element: Number) -> Option<Number> {
        let container = self.container(element)?;
        match self.is_owned_relationship(element) {
            true => Some(container),
            false => self.container(container),
        }
    }

    /// What an element's relationships own. Those that cannot be worked out are left out.
    pub fn children(&mut self, element: Number, view: View) -> Vec<Number> {
        let mut relationships = self.relationships(element);
        if view == View::Implied {
            relationships = self
                .ask(|query| query.all_relationships(element))
                .unwrap_or(relationships);
        }
        let mut children = Vec::new();
        for relationship in relationships.iter() {
            children.extend_from_slice(&self.related_elements(relationship));
        }
        children.retain(|child| !child.is_missing());
        children
    }

    /// What an element directly specializes, and if `is_transitive` is set all that those do.
    pub fn supertypes_of(
        &mut self,
        element: Number,
        is_transitive: bool,
        view: View,
    ) -> Result<Vec<Target>, Obstacle> {
        let step = match view {
            View::Declared => Self::declared_generals,
            View::Implied => Self::generals,
        };
        let supertypes = self.ask(|query| match is_transitive {
            true => Ok(query.reachable(&[element], step)?[1..].to_vec()),
            false => Ok(step(query, element)?.to_vec()),
        })?;
        Ok(self.targets_for(&supertypes, view))
    }
}
