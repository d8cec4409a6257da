//! Finds the members that a namespace has by inheritance, by import or under an alias.

use super::inheritance::Through;
use super::{Found, List, Number, Obstacle, Query, Stop};
use crate::{Class, Property};

impl Query<'_> {
    /// The ways in which a namespace has members, in the order in which a name is looked for.
    const KINDS_OF_MEMBERSHIP: [fn(&mut Self, Number) -> Found<List>; 4] = [
        |query, namespace| query.owned(namespace, Class::Element),
        Self::imported,
        |query, namespace| query.inherited(namespace, Through::All),
        // Where an implied specialization needs a missing element, declared ones still pass members on.
        |query, namespace| match query.inherited(namespace, Through::All) {
            Err(Stop::Missing(_)) => query.inherited(namespace, Through::Declared),
            _ => Ok(List::Empty),
        },
    ];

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
        let mut first_obstacle = None;
        for kind in Self::KINDS_OF_MEMBERSHIP {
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

    /// The standard library's top-level packages whose name passes a test.
    pub fn library_packages_named(&mut self, fits: &mut dyn FnMut(&str) -> bool) -> Vec<Number> {
        let names = self.outline_package_names().filter(|name| fits(name));
        names
            .filter_map(|name| self.library_package(name))
            .collect()
    }

    /// The own, imported and inherited members whose name passes a test, as far as they can be known. The test is also
    /// told whether the member is of the standard library.
    pub fn members_fitting(
        &mut self,
        namespace: Number,
        fits: &mut dyn FnMut(&str, bool) -> bool,
    ) -> Vec<Number> {
        let mut members = Vec::new();
        for kind in Self::KINDS_OF_MEMBERSHIP {
            let memberships = self.ask(|query| kind(query, namespace)).unwrap_or_default();
            for membership in memberships.iter() {
                let fits = &mut |name: &str| fits(name, membership.is_of_library());
                members.extend(self.member_fitting(membership, fits));
            }
        }
        members
    }

    /// What any of these namespaces imports under a name that passes a test.
    pub fn imported_fitting(
        &mut self,
        namespaces: &[Number],
        fits: &mut dyn FnMut(&str) -> bool,
    ) -> Vec<Number> {
        let mut seen = self.new_set();
        let mut members = Vec::new();
        for &namespace in namespaces {
            let memberships = self
                .ask(|query| query.imported(namespace))
                .unwrap_or_default();
            for membership in memberships.iter().filter(|&it| seen.insert(it)) {
                members.extend(self.member_fitting(membership, fits));
            }
        }
        members
    }

    /// The member of a membership that gives it a name which passes a test.
    pub fn member_fitting(
        &mut self,
        membership: Number,
        fits: &mut dyn FnMut(&str) -> bool,
    ) -> Option<Number> {
        let is_membership = !membership.is_missing() && self.is_a(membership, Class::Membership);
        let has_name =
            is_membership && self.ask(|query| query.gives_name(membership, fits)).ok()?;
        self.target(membership)
            .filter(|it| has_name && !it.is_missing())
    }

    fn member_if_named(&mut self, relationship: Number, name: &str) -> Found<Option<Number>> {
        let is_membership = self.is_a(self.present(relationship)?, Class::Membership);
        if !is_membership || !self.gives_name(relationship, &mut |given| given == name)? {
            return Ok(None);
        }
        let member = self.target(relationship);
        member.map(|member| self.present(member)).transpose()
    }

    fn gives_name(
        &mut self,
        membership: Number,
        fits: &mut dyn FnMut(&str) -> bool,
    ) -> Found<bool> {
        // A reference from an expression or a transition is a membership too, and names nothing.
        let is_alias = [Property::MemberName, Property::MemberShortName]
            .into_iter()
            .any(|property| self.text(membership, property).is_some());
        if !is_alias && self.related_elements(membership).is_empty() {
            return Ok(false);
        }
        for property in [Property::Name, Property::ShortName] {
            if self
                .member_name(membership, property)?
                .is_some_and(|name| fits(&name))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
