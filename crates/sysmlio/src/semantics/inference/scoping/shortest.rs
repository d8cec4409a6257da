//! The shortest name that leads from a relationship to its end.

use std::borrow::Cow;

use super::super::standard::outline;
use super::{Found, Number, Outcome, Path, Resolver, Site};
use crate::semantics::number::Layer;
use crate::semantics::parsed::End;
use crate::semantics::{Node, names};
use crate::store::Link;
use crate::{Class, Property};

/// No name has more segments than this, however deep its element lies.
const MAX_SEGMENTS: usize = 256;

const FRONT_PACKAGES: [&str; 3] = ["ISQ", "KerML", "SysML"];

/// Which of an element's two names to try first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Preference {
    Name,
    /// People write `[kg]` and `#moe`.
    ShortName,
}

/// A qualified name to write.
pub(crate) struct Spelled<'m> {
    pub segments: Vec<Cow<'m, str>>,
    pub is_global: bool,
    /// Whether it leads to the element. If no name does, this is the most telling one.
    pub resolves: bool,
}

impl<'m> Resolver<'m> {
    /// The name to write for `link`, which is at this end of `relationship`. There is none if the element
    /// is missing or has no name.
    pub fn shortest_name(
        &mut self,
        relationship: Node,
        end: End,
        link: Link,
        preference: Preference,
    ) -> Option<Spelled<'m>> {
        let target = self.query.follow(link);
        let mut spelled = Spelled {
            segments: Vec::new(),
            is_global: false,
            resolves: false,
        };
        // Past the limits on work, the name is left as far as it has got.
        _ = self.spell(relationship.number(), end, target, preference, &mut spelled);
        Some(spelled).filter(|spelled| !spelled.segments.is_empty())
    }

    /// Puts the names of ever more owners before the target's own, until the whole resolves.
    fn spell(
        &mut self,
        relationship: Number,
        end: End,
        target: Number,
        preference: Preference,
        spelled: &mut Spelled<'m>,
    ) -> Found<()> {
        let mut named = target;
        if self.query.class(relationship) == Class::ConjugatedPortTyping {
            named = self.parent_namespace(target).unwrap_or(target);
        }
        let mut names = self.names_of(named)?;
        if preference == Preference::ShortName {
            names.reverse();
        }
        let last_names: Vec<_> = names.into_iter().flatten().collect();
        let Some(preferred) = last_names.first() else {
            return Ok(());
        };
        spelled.segments.push(preferred.clone());
        let site = self.site(relationship, end)?;
        let attempt = |resolver: &mut Self, spelled: &mut Spelled<'m>| -> Found<bool> {
            let last = spelled.segments.len() - 1;
            for name in last_names.iter().chain([preferred]) {
                spelled.segments[last] = name.clone();
                spelled.resolves = resolver.leads_to(&site, relationship, spelled, target)?;
                if spelled.resolves {
                    break;
                }
            }
            Ok(spelled.resolves)
        };

        while !attempt(self, spelled)? {
            if let Some(front) = self
                .front_package(named)
                .filter(|_| spelled.segments.len() == 1)
            {
                spelled.segments.insert(0, front.into());
                if attempt(self, spelled)? {
                    break;
                }
                spelled.segments.remove(0);
            }
            let owner = self.parent_namespace(named);
            let Some(owner) = owner.filter(|&owner| !self.is_root_namespace(owner)) else {
                spelled.is_global = true;
                spelled.is_global = attempt(self, spelled)?;
                break;
            };
            match self.any_name(owner)? {
                Some(name) if spelled.segments.len() < MAX_SEGMENTS => {
                    spelled.segments.insert(0, name)
                }
                // No qualified name leads through an owner without a name.
                _ => {
                    spelled.segments.drain(..spelled.segments.len() - 1);
                    break;
                }
            }
            named = owner;
        }
        Ok(())
    }

    /// For a member of one of the library's packages, the package that may import it for people to use, as
    /// `ISQ` does for `ISQBase::mass` and `SysML` for `SysML::Systems::PartUsage`.
    fn front_package(&mut self, member: Number) -> Option<&'static str> {
        let Layer::Library(position) = member.layer() else {
            return None;
        };
        let top = outline().package_name(position);
        FRONT_PACKAGES
            .into_iter()
            .find(|front| top.starts_with(front))
    }

    fn is_root_namespace(&mut self, namespace: Number) -> bool {
        match self.query.node(namespace) {
            Some(node) => names::is_root_namespace(node),
            None => self.query.container(namespace).is_none(),
        }
    }

    /// The name and the short name of an element, or those that a membership gives.
    fn names_of(&mut self, element: Number) -> Found<[Option<Cow<'m, str>>; 2]> {
        let is_membership = self.query.is_a(element, Class::Membership);
        let mut name = |property| {
            self.ask(|query| match is_membership {
                true => query.member_name(element, property),
                false => query.name(element, property),
            })
        };
        Ok([name(Property::Name)?, name(Property::ShortName)?])
    }

    fn leads_to(
        &mut self,
        site: &Site,
        relationship: Number,
        spelled: &Spelled<'m>,
        target: Number,
    ) -> Found<bool> {
        let segments = spelled.segments.iter();
        let segments: Vec<_> = segments.map(|name| self.name_id(name.clone())).collect();
        let path = Path {
            segments: &segments,
            is_global: spelled.is_global,
        };
        // An import does without the others, since tools differ in which of those it can use.
        let without_imports = site.import.map(|_| Site {
            ignores_imports: true,
            ..*site
        });
        for site in without_imports.iter().chain([site]) {
            match self.resolve(site, path, &spelled.segments[0])? {
                Outcome::Bound(binding)
                    if self.target_through(relationship, binding) == Some(target) => {}
                _ => return Ok(false),
            }
        }
        Ok(true)
    }
}
