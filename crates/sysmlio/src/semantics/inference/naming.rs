//! Names, with those that a feature takes through an implied redefinition.

use std::borrow::Cow;

use super::standard::outline;
use super::{Found, List, Number, Query, Question};
use crate::base::Set;
use crate::semantics::notation::write_name;
use crate::semantics::{Layer, names};
use crate::store::Stored;
use crate::{Class, Property};

type Name<'m> = Found<Option<Cow<'m, str>>>;

impl<'m> Query<'m> {
    /// The `name` or `shortName` that it has without a look at any other element.
    pub(super) fn own_name(&self, element: Number, property: Property) -> Option<&'m str> {
        if let Some(node) = self.node(element) {
            let declared = node.supplied_text(names::declared_twin(property));
            return declared.or_else(|| node.supplied_text(property));
        }
        if let Some((parsed, position)) = self.parsed(element) {
            return parsed.string(position, names::declared_twin(property));
        }
        let entry = self.entry(element)?;
        match property {
            _ if entry.class.is_a(Class::Membership) => None,
            Property::Name => entry.name(),
            _ => entry.short_name(),
        }
    }

    /// Its `name` or `shortName`, whichever `property` is.
    #[inline(never)]
    pub(super) fn name(&mut self, element: Number, property: Property) -> Name<'m> {
        let own_name = self.own_name(self.present(element)?, property);
        if own_name.is_none()
            && property == Property::Name
            && self.is_a(element, Class::ConjugatedPortDefinition)
        {
            let original = self.owning_namespace(element)?;
            let original_name = original.and_then(|original| self.own_name(original, property));
            return Ok(original_name.map(|name| format!("~{name}").into()));
        }
        if own_name.is_some() || !self.is_a(element, Class::Feature) {
            return Ok(own_name.map(Cow::from));
        }
        let source = self.name_source(element)?.first();
        Ok(source
            .and_then(|source| self.own_name(source, property))
            .map(Cow::from))
    }

    /// The feature at which the chain of its naming features comes to a name.
    fn name_source(&mut self, feature: Number) -> Found<List> {
        self.remember(Question::NameSource, feature, |query, feature| {
            let is_named = |property| query.own_name(feature, property).is_some();
            // The outline has each feature's effective names.
            if is_named(Property::Name)
                || is_named(Property::ShortName)
                || query.entry(feature).is_some()
            {
                return Ok(List::One(feature));
            }
            match query.naming_feature(feature)? {
                Some(lender) => query.name_source(lender),
                None => Ok(List::Empty),
            }
        })
    }

    /// The feature whose name it takes if it has none.
    pub(super) fn naming_feature(&mut self, feature: Number) -> Found<Option<Number>> {
        let class = self.class(self.present(feature)?);
        if let Some([_, payload]) = self.trigger_payload(feature)? {
            return Ok(Some(payload));
        }
        let is_required = self
            .membership(feature, Class::RequirementConstraintMembership)?
            .is_some();
        if (is_required || class.is_a(Class::PerformActionUsage))
            && let Some(referenced) = self.referenced_target(feature)?
        {
            return Ok(Some(referenced));
        }
        if self
            .membership(feature, Class::VariantMembership)?
            .is_some()
        {
            return self.first_target_of(feature, Class::ReferenceSubsetting);
        }
        match self.first_target_of(feature, Class::Redefinition)? {
            Some(declared) => Ok(Some(declared)),
            None => Ok(self.redefined_by_role(feature)?.first()),
        }
    }

    /// The `memberName` or `memberShortName` of a membership, by `name` or `shortName`. One that
    /// gives no alias has its member's.
    pub(super) fn member_name(&mut self, membership: Number, property: Property) -> Name<'m> {
        if !self.is_a(self.present(membership)?, Class::OwningMembership) {
            let alias = [Property::MemberName, Property::MemberShortName]
                .map(|property| self.text(membership, property));
            if alias != [None, None] {
                return Ok(alias[usize::from(property == Property::ShortName)].map(Cow::from));
            }
        }
        match self.target(membership) {
            Some(member) => self.name(member, property),
            None => Ok(None),
        }
    }

    /// Its `qualifiedName`. As in [`names`], a named element at the top begins the names below it.
    pub(super) fn qualified_name(&mut self, element: Number) -> Name<'m> {
        if let Layer::Library(position) = element.layer() {
            return Ok(outline().qualified_name(position).map(Cow::from));
        }
        // From the element outwards.
        let mut path = Vec::new();
        let mut member = element;
        loop {
            match self.name(member, Property::Name)? {
                Some(name) => path.push(name),
                None => match self.name(member, Property::ShortName)? {
                    Some(short_name) => path.push(short_name),
                    None => return Ok(None),
                },
            }
            let Some(namespace) = self.owning_namespace(member)? else {
                match self.container(member) {
                    Some(container) if !self.is_a(container, Class::Membership) => return Ok(None),
                    _ => break,
                }
            };
            if self.shadowed(namespace)?.binary_search(&member).is_ok() {
                return Ok(None);
            }
            let is_root = match self.node(namespace) {
                Some(node) => names::is_root_namespace(node),
                None => self.container(namespace).is_none(),
            };
            if is_root {
                break;
            }
            member = namespace;
        }
        let mut qualified_name = String::new();
        for name in path.iter().rev() {
            if !qualified_name.is_empty() {
                qualified_name.push_str("::");
            }
            write_name(name, &mut qualified_name);
        }
        Ok(Some(qualified_name.into()))
    }

    /// The owned members that have the name of an earlier one, in the order of their numbers.
    fn shadowed(&mut self, namespace: Number) -> Found<List> {
        self.remember(Question::Shadowed, namespace, |query, namespace| {
            let mut names = Set::with_hasher(query.context.store().hasher());
            let mut shadowed = Vec::new();
            for membership in query.relationships(namespace).iter() {
                for member in query.related_elements(membership).iter() {
                    // A member whose name is not known is taken to have another.
                    let name = Self::unless_missing(query.name(member, Property::Name))?;
                    if name.flatten().is_some_and(|name| !names.insert(name)) {
                        shadowed.push(member);
                    }
                }
            }
            crate::base::sorting::sort(&mut shadowed);
            Ok(shadowed.into())
        })
    }
}
