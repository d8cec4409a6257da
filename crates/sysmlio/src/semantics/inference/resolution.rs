//! Finds the members that a namespace has by inheritance, by import or under an alias.

use super::inheritance::Through;
use super::{Found, List, Number, Query, Stop};
use crate::{Class, Property};

impl Query<'_> {
    /// The standard library's top-level package with this name.
    pub fn library_package(&mut self, name: &str) -> Option<Number> {
        self.library_member(name, "")
    }

    /// The first member of `namespace` that has this name or short name. Its own come first, then the
    /// imported ones, and then the inherited ones. Visibility hides only what is not passed on to it.
    pub fn member_named(&mut self, namespace: Number, name: &str) -> Option<Number> {
        let kinds: [fn(&mut Self, Number) -> Found<List>; 3] = [
            |query, namespace| query.owned(namespace, Class::Membership),
            Self::imported,
            Self::inherited_as_far_as_known,
        ];
        for kind in kinds {
            // A missing element may hide some members, and others are still found.
            let memberships = self.ask(|query| kind(query, namespace)).unwrap_or_default();
            for membership in memberships.iter() {
                if self
                    .ask(|query| query.gives_name(membership, name))
                    .unwrap_or(false)
                {
                    return self
                        .target(membership)
                        .filter(|member| !member.is_missing());
                }
            }
        }
        None
    }

    /// Where an implied specialization needs a missing element, declared ones still pass members on.
    fn inherited_as_far_as_known(&mut self, namespace: Number) -> Found<List> {
        match self.inherited(namespace, Through::All) {
            Err(Stop::Missing(_)) => self.inherited(namespace, Through::Declared),
            inherited => inherited,
        }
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
