//! The containment tree. It has no cycles, whatever the input.

use crate::derived::Way;
use crate::{Class, Element, Model, Property};

impl Model {
    /// The elements whose owner is not in the model, and one of each ownership cycle.
    pub fn roots(&self) -> impl Iterator<Item = Element<'_>> {
        let has_member = |element: &Element| {
            element.is_link()
                && element
                    .contents()
                    .any(|own| own.way() == Some(Way::RelatedElement))
        };
        self.elements()
            .filter(move |element| element.parent().is_none() && !has_member(element))
    }

    /// Counts memberships as levels too.
    pub(super) fn is_deeper_than(&self, depth: usize) -> bool {
        let mut level: Vec<_> = self
            .elements()
            .filter(|element| element.container().is_none())
            .collect();
        for _ in 0..depth {
            level = level.into_iter().flat_map(Element::contents).collect();
        }
        !level.is_empty()
    }

    /// The top of the model as an engineer thinks of it: the roots, with an unnamed root namespace's members in
    /// its place.
    pub fn outline(&self) -> Vec<Element<'_>> {
        let mut top = Vec::new();
        for root in self.roots() {
            let before = top.len();
            if root.class() == Some(Class::Namespace) && root.any_name() == Ok(None) {
                top.extend(root.outline());
            }
            top.extend((top.len() == before).then_some(root));
        }
        top
    }
}

impl<'m> Element<'m> {
    /// Its owner, if the model has it. For an owned relationship, that is the element that owns it.
    pub fn parent(self) -> Option<Self> {
        match self.container()? {
            (link, Way::RelatedElement) if link.is_link() => {
                link.container().map(|(owner, _)| owner)
            }
            (owner, _) => Some(owner),
        }
    }

    /// The elements that it owns and that the model has, without the relationships through which it owns them.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.contents().flat_map(move |own| self.shown_for(own))
    }

    /// What an engineer would list inside it: its members, imports and aliases, but not the multiplicities, values
    /// and connector ends that its [`label`](Self::label) shows.
    pub fn outline(self) -> impl Iterator<Item = Self> {
        let is_opaque = self.is_a(Class::Expression) && !self.is_a(Class::Usage);
        self.contents()
            .filter(move |_| !is_opaque)
            .flat_map(move |own| {
                let is_alias = own.class() == Some(Class::Membership)
                    && own.contents().next().is_none()
                    && own.supplied(Property::MemberName).is_some();
                let is_entry =
                    own.way() == Some(Way::Relationship) && (own.is_a(Class::Import) || is_alias);
                let holds_detail = own.is_link()
                    && [Class::FeatureValue, Class::Specialization, Class::Import]
                        .iter()
                        .any(|&class| own.is_a(class));
                let members = self
                    .shown_for(own)
                    .filter(move |member| !holds_detail && !self.has_in_label(*member));
                is_entry.then_some(own).into_iter().chain(members)
            })
    }

    fn has_in_label(self, member: Self) -> bool {
        let is_plain_end = || {
            self.is_a(Class::Connector)
                && member.is_true(Property::IsEnd)
                && member.supplied(Property::DeclaredName).is_none()
        };
        let is_multiplicity = member.is_a(Class::Multiplicity) && self.is_a(Class::Type);
        is_multiplicity || member.is_a(Class::ConjugatedPortDefinition) || is_plain_end()
    }

    /// The children that one of its contents stands for.
    fn shown_for(self, content: Self) -> impl Iterator<Item = Self> {
        let (is_child, is_link) = match content.way() {
            Some(Way::Relationship) => (false, true),
            Some(Way::RelatedElement) => (!self.is_link(), false),
            _ => (true, false),
        };
        let members = content
            .contents()
            .take(if is_link { usize::MAX } else { 0 });
        is_child
            .then_some(content)
            .into_iter()
            .chain(members.filter(|own| own.way() == Some(Way::RelatedElement)))
    }

    /// Whether it is a relationship that only stands between an owner and what that owns.
    pub(crate) fn is_link(self) -> bool {
        self.way().map_or_else(
            || self.is_a(Class::Membership),
            |way| way == Way::Relationship,
        )
    }
}
