//! Reads what is declared about an element, in the same way for every layer.
//!
//! Nothing here infers anything, but two things make every model look alike to the rules. A member
//! that a file gives an owner and no membership gets a *stand-in* membership. And a stub, which only
//! repeats the id of an element of the library, counts as that element.

use super::added::Place;
use super::standard::outline;
use super::unlinked::{parsed_cell, parsed_contents};
use super::{Found, List, Number, Query, Question, Stop};
use crate::semantics::library::{self, Entry};
use crate::semantics::ownership::{owned_links, owning_link};
use crate::semantics::{Layer, Links, Node, OwnedAs};
use crate::store::{Cell, IdNumber, Link, Stored};
use crate::{Class, Property};

impl<'m> Query<'m> {
    pub(super) fn node(&self, element: Number) -> Option<Node<'m>> {
        element.row_id().map(|row_id| self.context.node(row_id))
    }

    pub(super) fn entry(&self, element: Number) -> Option<&'static Entry> {
        match element.layer() {
            Layer::Library(position) => Some(outline().entry(position)),
            _ => None,
        }
    }

    /// Its metaclass. That is `Element` if it is unknown, or if the element is missing.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn class(&self, element: Number) -> Class {
        let known = self.memory.classes.borrow().get(element, 0);
        known.unwrap_or_else(|| self.look_up_class(element))
    }

    #[cold]
    fn look_up_class(&self, element: Number) -> Class {
        let class = match element.layer() {
            Layer::Model(row_id) => self.context.node(row_id).class(),
            Layer::Library(position) => Some(outline().entry(position).class),
            Layer::Parsed(_) => {
                (self.parsed(element)).map(|(parsed, position)| parsed.class(position))
            }
            _ => self.added(element).map(|added| added.class),
        };
        let class = class.unwrap_or(Class::Element);
        (self.memory.classes.borrow_mut()).set(element, 0, Some(class));
        class
    }

    #[inline]
    pub(super) fn is_a(&self, element: Number, class: Class) -> bool {
        self.class(element).is_a(class)
    }

    /// The element itself, for a rule that must look into it.
    pub(super) fn present(&self, element: Number) -> Found<Number> {
        match element.is_missing() {
            true => Err(Stop::Missing(element)),
            false => Ok(element),
        }
    }

    /// The value of a stored property that holds no reference, or null if it has no such property.
    #[inline(never)]
    pub(super) fn cell(&self, element: Number, property: Property) -> Cell<'m> {
        if let Some(node) = self.node(element) {
            let slot = node.slot(property);
            return slot.map_or(Cell::Null, |slot| node.stored_cell(slot));
        }
        if let Some((parsed, position)) = self.parsed(element) {
            return parsed_cell(parsed, position, property);
        }
        let Some(declaration) = self.class(element).effective(property) else {
            return Cell::Null;
        };
        let Some(entry) = self.entry(element) else {
            let flags = self.added(element).map(|added| added.flags);
            return flags.unwrap_or_default().cell(declaration);
        };
        let is_alias = entry.class.is_a(Class::Membership);
        let declares_name = !is_alias && !entry.marks.borrows_name;
        let text = match declaration.property() {
            Property::DeclaredName if declares_name => entry.name(),
            Property::DeclaredShortName | Property::ReqId if declares_name => entry.short_name(),
            Property::MemberName => entry.name(),
            Property::MemberShortName => entry.short_name(),
            Property::Operator => entry.text(),
            Property::Value => {
                let integer = entry.text().and_then(|text| text.parse().ok());
                return integer.map_or(Cell::Null, Cell::Integer);
            }
            _ => None,
        };
        text.map_or_else(|| entry.flags.cell(declaration), Cell::Text)
    }

    #[inline(never)]
    pub(super) fn is_true(&self, element: Number, property: Property) -> bool {
        matches!(self.cell(element, property), Cell::Boolean(true))
    }

    /// The string or enumeration literal of a stored property.
    #[inline(never)]
    pub(super) fn text(&self, element: Number, property: Property) -> Option<&'m str> {
        match self.cell(element, property) {
            Cell::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Whether a stored property has this string or enumeration literal.
    #[inline(never)]
    pub(super) fn has_text(&self, element: Number, property: Property, text: &str) -> bool {
        self.text(element, property) == Some(text)
    }

    /// The element that one of the model's references leads to.
    #[inline(never)]
    pub(super) fn follow(&mut self, link: Link) -> Number {
        let ids = &self.context.store().ids;
        let node = self.context.resolve(link);
        let is_stub = |node: Node| node.container().is_none() && node.contents().next().is_none();
        if let Some(node) = node.filter(|&node| !is_stub(node)) {
            return node.number();
        }
        let id_number = ids.number(link);
        if let Some(&known) = self.memory.missing_by_id.get(&id_number) {
            return known;
        }
        let in_library = library::find(ids.id(link));
        let element = match (in_library, node) {
            (Some((_, position)), _) => Number::new(Layer::Library(position)),
            (None, Some(node)) => node.number(),
            (None, None) => {
                self.memory.missing.push(link);
                Number::new(Layer::Missing(self.memory.missing.len() - 1))
            }
        };
        // References by name alone all have the nil number, and need not lead to one element.
        if id_number != IdNumber::NIL {
            self.memory.missing_by_id.insert(id_number, element);
        }
        element
    }

    #[inline(never)]
    pub(super) fn follow_all(&mut self, links: Links) -> Vec<Number> {
        links.iter().map(|link| self.follow(link)).collect()
    }

    /// What directly holds it: a relationship's owner, or any other element's owning relationship.
    #[inline(never)]
    pub fn container(&mut self, element: Number) -> Option<Number> {
        if let Some((parsed, position)) = self.parsed(element) {
            return Some(match (parsed.container(position)?, parsed.host) {
                (container, Some((root, host))) if container == root => host,
                (container, _) => container.number(),
            });
        }
        let Some(node) = self.node(element) else {
            return match self.entry(element) {
                Some(entry) => Some(Number::new(Layer::Library(entry.container? as usize))),
                None => Some(self.added(element)?.container),
            };
        };
        match node.container() {
            Some((_, OwnedAs::DirectElement)) => {
                let listed_as = self.as_owned_relationship(node);
                match listed_as == element {
                    true => node.container().map(|(owner, _)| owner.number()),
                    false => Some(listed_as),
                }
            }
            Some((container, _)) => Some(container.number()),
            // Where the forest has broken a cycle, the pointer leads to an element of the model.
            None => {
                let mut pointers = OwnedAs::ALL.into_iter();
                let pointer = pointers.find_map(|owned_as| owning_link(node, owned_as))?;
                let is_outside = self.context.resolve(pointer).is_none();
                is_outside.then(|| self.follow(pointer))
            }
        }
    }

    /// Whether its container has it as an `ownedRelationship`.
    pub(super) fn is_owned_relationship(&mut self, element: Number) -> bool {
        if let Some((parsed, position)) = self.parsed(element) {
            return parsed.is_owned_relationship(position);
        }
        match self.node(element).and_then(Node::owned_as) {
            Some(OwnedAs::Relationship) => true,
            Some(OwnedAs::RelatedElement) => false,
            _ => {
                let container = self.container(element);
                self.class(element).is_plain_relationship()
                    && container.is_some_and(|container| !self.is_a(container, Class::Membership))
            }
        }
    }

    /// For an element that a file gives an owner and nothing between: itself if it is a relationship,
    /// and otherwise its membership. That is a stand-in, unless the file names one that it lacks.
    fn as_owned_relationship(&mut self, node: Node) -> Number {
        let member = node.number();
        let class = self.class(member);
        let Some((owner, _)) = node.container().filter(|_| !class.is_plain_relationship()) else {
            return member;
        };
        let named = [Property::OwningRelationship, Property::OwningMembership]
            .into_iter()
            .find_map(|property| node.supplied_link(property));
        if let Some(named) = named.filter(|&named| self.context.resolve(named).is_none()) {
            return self.follow(named);
        }
        if let Some(Ok(List::One(known))) = self.recall(Question::StandInMembership.into(), member)
        {
            return known;
        }
        let membership_class = match owner.is_a(Class::Type) && class.is_featured() {
            true => Class::FeatureMembership,
            false => Class::OwningMembership,
        };
        let membership = self.add(owner.number(), membership_class, Place::Above(member));
        self.added_mut(membership).contents = List::One(member);
        let answer = Ok(List::One(membership));
        self.note(Question::StandInMembership.into(), member, answer);
        membership
    }

    /// Its owned relationships, without those that rules imply. Some may be missing.
    #[inline(never)]
    pub(super) fn relationships(&mut self, element: Number) -> List {
        if let Some(Ok(known)) = self.recall(Question::Relationships.into(), element) {
            return known;
        }
        let relationships: List = match self.node(element) {
            Some(node) => {
                let mut listed = self.held_by(node, OwnedAs::Relationship);
                let stored_count = listed.len();
                for content in node.contents() {
                    if content.owned_as() == Some(OwnedAs::DirectElement) {
                        listed.push(self.as_owned_relationship(content));
                    }
                }
                // A file without memberships names its missing members only here.
                if node.supplied(Property::OwnedRelationship).is_none() {
                    let members =
                        self.follow_all(node.supplied_links(Property::OwnedElement).into());
                    listed.extend(members.iter().filter(|member| member.is_missing()));
                }
                // A missing membership may be named both by its owner and by its member.
                if stored_count > 0 && listed.len() > stored_count {
                    listed = self.distinct(listed);
                }
                listed.extend(self.snippet_in(element));
                listed.into()
            }
            None => self.outer_contents(element, true),
        };
        let answer = Ok(relationships.clone());
        self.note(Question::Relationships.into(), element, answer);
        relationships
    }

    /// The `ownedRelatedElement` of a relationship. Some may be missing.
    #[inline(never)]
    pub(super) fn related_elements(&mut self, relationship: Number) -> List {
        match self.node(relationship) {
            Some(node) => self.held_by(node, OwnedAs::RelatedElement).into(),
            None => self.outer_contents(relationship, false),
        }
    }

    fn held_by(&mut self, container: Node, owned_as: OwnedAs) -> Vec<Number> {
        self.follow_all(owned_links(container, owned_as))
    }

    fn outer_contents(&mut self, container: Number, wants_relationships: bool) -> List {
        if let Some((parsed, position)) = self.parsed(container) {
            return parsed_contents(parsed, position, wants_relationships);
        }
        let mut contents: Vec<Number> = match (container.layer(), self.added(container)) {
            (Layer::Library(position), _) => {
                let positions = outline().contents(position);
                positions
                    .map(|content| Number::new(Layer::Library(content)))
                    .collect()
            }
            (_, Some(added)) => added.contents.to_vec(),
            _ => Vec::new(),
        };
        let is_membership = self.is_a(container, Class::Membership);
        contents.retain(|&content| {
            wants_relationships == (!is_membership && self.class(content).is_plain_relationship())
        });
        contents.into()
    }

    /// The first target of a relationship that is no connector or association. It may be missing.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn target(&mut self, relationship: Number) -> Option<Number> {
        let known = self.memory.targets.get(relationship, 0);
        known.or_else(|| {
            let target = self.look_up_target(relationship);
            self.memory.targets.set(relationship, 0, target);
            target
        })
    }

    #[cold]
    fn look_up_target(&mut self, relationship: Number) -> Option<Number> {
        match relationship.layer() {
            Layer::Model(row_id) => {
                let node = self.context.node(row_id);
                let owned = || owned_links(node, OwnedAs::RelatedElement).first();
                let owns_target = !node.is_a(Class::Annotation);
                let supplied = node.supplied_link(Property::Target);
                let link = supplied.or_else(|| owned().filter(|_| owns_target))?;
                Some(self.follow(link))
            }
            Layer::Library(position) => {
                let target = outline().entry(position).target?;
                Some(self.outline_element(target as usize))
            }
            Layer::Parsed(_) => {
                let (parsed, position) = self.parsed(relationship)?;
                self.parsed_target(parsed, position)
            }
            _ => {
                let added = self.added(relationship)?;
                added.target.or(added.contents.first())
            }
        }
    }
}
