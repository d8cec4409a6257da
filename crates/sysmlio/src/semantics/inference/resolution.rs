//! Finds the members that a namespace has by inheritance, by import or under an alias.

use super::inheritance::Through;
use super::{Found, List, Number, Obstacle, Query, Stop};
use crate::{Class, Property};

impl Query<'_> {
    /// The standard library's top-level package with this name.
    pub fn library_package(&mut self, name: &str) -> Option<Number> {
        self.library_member(name, "")
    }

    /// The first member of `namespace` that has this name or short name. Its own come first, then the
    /// imported ones, and then the inherited ones. Visibility hides only what is not passed on to it.
    ///
    /// A missing element may hide some members, and others are still found. It is an error only if it may
    /// have hidden this one.
    pub fn member_named(
        &mut self,
        namespace: Number,
        name: &str,
    ) -> Result<Option<Number>, Obstacle> {
        let kinds: [fn(&mut Self, Number) -> Found<List>; 4] = [
            |query, namespace| query.owned(namespace, Class::Element),
            Self::imported,
            |query, namespace| query.inherited(namespace, Through::All),
            // Where an implied specialization needs a missing element, declared ones still pass members on.
            |query, namespace| match query.inherited(namespace, Through::All) {
                Err(Stop::Missing(_)) => query.inherited(namespace, Through::Declared),
                _ => Ok(List::Empty),
            },
        ];
        let mut first_obstacle = None;
        for kind in kinds {
            let memberships = self.ask(|query| kind(query, namespace));
            first_obstacle = first_obstacle.or(memberships.as_ref().err().copied());
            for membership in memberships.unwrap_or_default().iter() {
                match self.ask(|query| query.member_if_named(membership, name)) {
                    Ok(None) => {}
                    Ok(member) => return Ok(member),
                    Err(obstacle) => first_obstacle = first_obstacle.or(Some(obstacle)),
                }
            }
        }
        first_obstacle.map_or(Ok(None), Err)
    }

    fn member_if_named(&mut self, relationship: Number, name: &str) -> Found<Option<Number>> {
        let is_membership = self.is_a(self.present(relationship)?, Class::Membership);
        if !is_membership || !self.gives_name(relationship, name)? {
            return Ok(None);
        }
        let member = self.target(relationship);
        member.map(|member| self.present(member)).transpose()
    }

    fn gives_name(&mut self, membership: Number, name: &str) -> Found<bool> {
        // A reference from an expression or a transition is a membership too, and names nothing.
        let is_alias = [Property::MemberName, Property::MemberShortName]
            .into_iter()
            .any(|property| self.text(membership, property).is_some());
        if !is_alias && self.related_elements(membership).is_empty() {
            return Ok(false);
        }
        Ok(
            self.member_name(membership, Property::Name)?.as_deref() == Some(name)
                || self
                    .member_name(membership, Property::ShortName)?
                    .as_deref()
                    == Some(name),
        )
    }
}
