//! Names, short names and qualified names.

use std::borrow::Cow;
use std::ops::ControlFlow::{self, Break, Continue};

use super::{Known, Way};
use crate::store::{Link, Set};
use crate::{Class, Element, NotAvailable, Property, library};

type Name<'m> = Known<Option<Cow<'m, str>>>;

/// In the memo of naming, these stand beside row numbers.
const UNNAMED: u32 = u32::MAX - 1;
const UNKNOWN: u32 = u32::MAX - 2;

const SHADOWED: u32 = 1;

/// A name as the textual notation writes it: in single quotes, unless it is a basic name.
pub(crate) fn escape(name: &str, out: &mut String) {
    let is_basic = name
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if is_basic
        && name
            .bytes()
            .next()
            .is_some_and(|first| !first.is_ascii_digit())
    {
        return out.push_str(name);
    }
    out.push('\'');
    for character in name.chars() {
        match "\u{8}\t\n\u{c}\r'\\"
            .chars()
            .position(|special| special == character)
        {
            Some(index) => out.extend(['\\', char::from(b"btnfr'\\"[index])]),
            None => out.push(character),
        }
    }
    out.push('\'');
}

impl<'m> Element<'m> {
    #[inline]
    pub(super) fn has_own_name(self) -> bool {
        [
            Property::DeclaredName,
            Property::Name,
            Property::DeclaredShortName,
            Property::ShortName,
        ]
        .into_iter()
        .any(|property| self.supplied(property).is_some())
    }

    /// `Name` or `ShortName`, supplied or computed.
    pub(crate) fn effective_name(self, property: Property) -> Name<'m> {
        self.supplied_text(property).map_or_else(
            || self.computed_name(property),
            |name| Ok(Some(name.into())),
        )
    }

    pub(super) fn computed_name(self, property: Property) -> Name<'m> {
        let declared = if property == Property::Name {
            Property::DeclaredName
        } else {
            Property::DeclaredShortName
        };
        let own = |element: Element<'m>| {
            element
                .supplied_text(property)
                .or_else(|| element.supplied_text(declared))
        };
        if let Some(name) = self.supplied_text(declared) {
            return Ok(Some(name.into()));
        }
        if self.is_a(Class::ConjugatedPortDefinition) && property == Property::Name {
            return Ok(self
                .target(Property::OwningNamespace)?
                .and_then(own)
                .map(|name| format!("~{name}").into()));
        }
        if !self.is_a(Class::Feature) || self.has_own_name() {
            return Ok(None);
        }
        let source = match self
            .model()
            .indexes
            .naming
            .follow(self, UNNAMED, Self::naming_step)
        {
            UNNAMED => return Ok(None),
            UNKNOWN => return Err(NotAvailable),
            row => Element::new(self.model(), row),
        };
        if source.has_own_name() {
            return Ok(own(source).map(Cow::from));
        }
        let outside = source
            .naming_feature()?
            .and_then(|link| library::entry(self.store().ids.id(link)));
        outside
            .filter(|_| property == Property::Name)
            .map(|entry| Some(entry.name.clone().into()))
            .ok_or(NotAvailable)
    }

    /// Ends at the feature that has a name, or that takes one from outside the model.
    fn naming_step(self) -> ControlFlow<u32, Self> {
        if self.has_own_name() {
            return Break(self.index() as u32);
        }
        match self.naming_feature() {
            Ok(Some(link)) => self.open(link).map_or(Break(self.index() as u32), Continue),
            Ok(None) => Break(UNNAMED),
            Err(NotAvailable) => Break(UNKNOWN),
        }
    }

    fn naming_feature(self) -> Known<Option<Link>> {
        let is_member_by = |class| {
            self.container()
                .is_some_and(|(membership, _)| membership.is_a(class))
        };
        if self.is_a(Class::Usage) && is_member_by(Class::VariantMembership) {
            return Ok(self
                .first_owned(Class::ReferenceSubsetting)?
                .and_then(|own| own.supplied_link(Property::Target)));
        }
        let is_required = self.is_a(Class::ConstraintUsage)
            && is_member_by(Class::RequirementConstraintMembership);
        if (is_required || self.is_a(Class::PerformActionUsage))
            && let Some(referenced) = super::features::referenced_feature_target(self)?
        {
            return Ok(Some(referenced));
        }
        Ok(self
            .first_owned(Class::Redefinition)?
            .and_then(|own| own.supplied_link(Property::Target)))
    }

    /// The name, or else the short name.
    pub(crate) fn any_name(self) -> Name<'m> {
        self.effective_name(Property::Name)?.map_or_else(
            || self.effective_name(Property::ShortName),
            |name| Ok(Some(name)),
        )
    }

    /// The namespace that owns it as a member. Files from before 2022 own through plain memberships.
    pub(super) fn owning_namespace_link(self) -> Known<Option<Link>> {
        let Some(link) = self.owning_link(Way::RelatedElement) else {
            return Ok(self.owning_link(Way::Element));
        };
        let membership = self.open(link)?;
        Ok(membership
            .owning_link(Way::Relationship)
            .filter(|_| membership.is_a(Class::Membership)))
    }

    pub(super) fn computed_qualified_name(self) -> Name<'m> {
        let (mut names, mut current, mut text) = (Vec::new(), self, String::new());
        loop {
            let Some(name) = current.any_name()? else {
                return Ok(None);
            };
            names.push(name);
            let Some(namespace) = current.parent_namespace()? else {
                break;
            };
            if namespace == current || current.is_shadowed(namespace) {
                return Ok(None);
            }
            if namespace.is_root_namespace() {
                break;
            }
            if let Some(supplied) = namespace.supplied_text(Property::QualifiedName) {
                text.push_str(supplied);
                break;
            }
            current = namespace;
        }
        for name in names.iter().rev() {
            text.push_str(if text.is_empty() { "" } else { "::" });
            escape(name, &mut text);
        }
        Ok(Some(text.into()))
    }

    /// Climbs the forest, and so ends. `None` is the top, and the element itself means that it is no member.
    fn parent_namespace(self) -> Known<Option<Self>> {
        let (membership, way) = match self.container() {
            None if self.is_top() => return Ok(None),
            None => return Err(NotAvailable),
            Some((owner, Way::Element)) => return Ok(Some(owner)),
            Some(found) => found,
        };
        match membership.container() {
            _ if way != Way::RelatedElement || !membership.is_a(Class::Membership) => {
                Ok(Some(self))
            }
            None if membership.is_top() => Ok(None),
            None => Err(NotAvailable),
            Some((namespace, _)) => Ok(Some(namespace)),
        }
    }

    pub(super) fn is_top(self) -> bool {
        [Way::Relationship, Way::RelatedElement, Way::Element]
            .into_iter()
            .all(|way| self.owning_link(way).is_none())
    }

    /// The unnamed namespace around a file's top-level elements. Some tools name it after the file.
    pub(crate) fn is_root_namespace(self) -> bool {
        self.container().is_none()
            && self.is_top()
            && (self.class() == Some(Class::Namespace) || !self.has_own_name())
    }

    /// Of members with one name, only the first has a qualified name.
    fn is_shadowed(self, namespace: Self) -> bool {
        let memo = &self.model().indexes.shadowing;
        if memo.get(self).is_none() {
            let mut seen = Set::with_hasher(self.store().hasher());
            for member in namespace.children() {
                let name = member
                    .effective_name(Property::Name)
                    .ok()
                    .flatten()
                    .filter(|_| member.parent_namespace() == Ok(Some(namespace)));
                memo.set(member, name.is_some_and(|name| !seen.insert(name)).into());
            }
        }
        memo.get(self) == Some(SHADOWED)
    }

    pub(super) fn computed_is_library_element(self) -> Known<bool> {
        let step = |element: Self| match element.container() {
            _ if element.is_a(Class::LibraryPackage) => Break(1),
            Some((container, _)) => Continue(container),
            None => Break(if element.is_top() { 0 } else { UNKNOWN }),
        };
        Some(self.model().indexes.library.follow(self, 0, step))
            .filter(|&answer| answer != UNKNOWN)
            .map(|answer| answer == 1)
            .ok_or(NotAvailable)
    }
}
