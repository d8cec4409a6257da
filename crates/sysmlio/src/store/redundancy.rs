//! Which supplied derived values can be dropped, judged by the element alone.
//!
//! A derived value usually follows from stored ones, and is then *redundant*. But some tools leave
//! the stored ones out. A file from 2021 has `name` and no `declaredName`. Others have `owner` and
//! no memberships, or a `type` and no `FeatureTyping`. There the derived value is the *only source*
//! of a fact, and dropping it would lose that fact.
//!
//! The functions here decide while a row is being built, so they err on the side of keeping a
//! value. The `semantics` layer, which sees the whole model, can drop more.

use super::{Code, Field, TypeTag};
use crate::base::metamodel::Declaration;
use crate::{Class, Property};

/// *Shortcuts*: derived properties that skip over a relationship, as `type` skips over a
/// `FeatureTyping`. Tools that write no memberships leave out those relationships too.
pub(crate) const SHORTCUTS: [Property; 3] = [Property::Type, Property::Text, Property::Referent];

/// Whether a property is one of the [`SHORTCUTS`], or redefines one.
pub(crate) fn is_shortcut(effective: &Declaration) -> bool {
    effective
        .chain()
        .any(|declaration| SHORTCUTS.contains(&declaration.property()))
}

/// Whether a property is a derived name, or a derived form of ownership.
pub(crate) fn is_name_or_ownership(effective: &Declaration) -> bool {
    matches!(
        effective.property(),
        Property::Name | Property::ShortName | Property::Owner | Property::OwnedElement
    )
}

/// Whether a property is derived under all of its names, and never the only source of anything.
pub(crate) fn is_always_redundant(effective: &Declaration) -> bool {
    !is_name_or_ownership(effective)
        && !is_shortcut(effective)
        && effective.chain().all(Declaration::is_derived)
}

/// The derived property to which `field` gives a value of the right kind, if it does.
pub(crate) fn derived_property(tag: TypeTag, field: Field) -> Option<&'static Declaration> {
    let effective = tag.effective_class().effective(field.key().property()?)?;
    (effective.is_derived() && tag.understands(field)).then_some(effective)
}

/// Drops the derived values that cannot be the only source of anything.
pub(crate) fn drop_redundant(tag: TypeTag, fields: &mut Vec<Field>) {
    let stored = StoredFacts::of(tag, fields);
    fields.retain(|&field| match derived_property(tag, field) {
        Some(effective) => stored.may_be_only_source(field, effective),
        None => true,
    });
}

/// What an element's stored properties say about its name and its ownership.
pub(crate) struct StoredFacts {
    class: Class,
    /// Whether the key is there at all. Before 2023 there was no `declaredName`, and `name` was
    /// stored.
    mentions_declared_name: bool,
    has_name: bool,
    has_short_name: bool,
    has_owned_relationships: bool,
    has_owned_related_elements: bool,
    has_owning_relationship: bool,
    has_owning_related_element: bool,
}

impl StoredFacts {
    pub fn of(tag: TypeTag, fields: &[Field]) -> Self {
        let find = |property: Property| fields.iter().find(|field| field.key() == property.into());
        let is_filled = |property| find(property).is_some_and(|field| !field.code().is_empty());
        Self {
            class: tag.effective_class(),
            mentions_declared_name: find(Property::DeclaredName).is_some(),
            has_name: is_filled(Property::DeclaredName),
            has_short_name: is_filled(Property::DeclaredShortName) || is_filled(Property::ReqId),
            has_owned_relationships: is_filled(Property::OwnedRelationship),
            has_owned_related_elements: is_filled(Property::OwnedRelatedElement),
            has_owning_relationship: is_filled(Property::OwningRelationship),
            has_owning_related_element: is_filled(Property::OwningRelatedElement),
        }
    }

    /// Whether `field`, which gives the derived property `effective`, may say something that the
    /// stored ones do not.
    pub fn may_be_only_source(&self, field: Field, effective: &Declaration) -> bool {
        if field.code().is_empty() {
            return false;
        }
        if is_shortcut(effective) {
            return !self.has_owning_relationship;
        }
        match effective.property() {
            Property::Name => {
                !self.mentions_declared_name
                    || !(self.has_name || self.may_take_name_from_another())
            }
            Property::ShortName => !self.mentions_declared_name && !self.has_short_name,
            Property::OwnedElement => !self.has_owned_relationships,
            Property::Owner => !self.has_owning_relationship && !self.has_owning_related_element,
            // These three redefine a property that a superclass stores, and may have come under
            // that name.
            Property::MayTimeVary => {
                field.key() == Property::IsVariable.into() && field.code() == Code::True
            }
            Property::OwnedMemberName | Property::OwnedMemberShortName => {
                field.key() != effective.property().into()
            }
            // Most relationships lead from their owner to what they own.
            _ if redefines_stored(effective, Property::Source) => {
                self.has_ends_elsewhere() || !self.has_owning_related_element
            }
            _ if redefines_stored(effective, Property::Target) => {
                self.has_ends_elsewhere() || !self.has_owned_related_elements
            }
            _ => false,
        }
    }

    fn may_take_name_from_another(&self) -> bool {
        self.class.is_a(Class::Feature) || self.class.is_a(Class::ConjugatedPortDefinition)
    }

    /// Whether it is a relationship whose ends need be neither its owner nor what it owns.
    fn has_ends_elsewhere(&self) -> bool {
        [Class::Connector, Class::Association, Class::Annotation]
            .iter()
            .any(|&class| self.class.is_a(class))
    }
}

/// Whether `effective` redefines a stored property of this name.
fn redefines_stored(effective: &Declaration, property: Property) -> bool {
    effective
        .redefines()
        .any(|redefined| redefined.property() == property && !redefined.is_derived())
}
