//! Anchors: derived values that may be a file's only trace of a name, an owner or a relationship's end.

use crate::metamodel::Declaration;
use crate::store::{Code, Field, TypeTag};
use crate::{Class, Property};

/// Tools that write no memberships leave out the relationships behind these too.
pub(crate) const STAND_INS: [Property; 3] = [Property::Type, Property::Text, Property::Referent];

/// Whether a property is derived under all of its names, and never an anchor.
pub(crate) fn is_never_essential(effective: &Declaration) -> bool {
    let is_anchor = matches!(
        effective.property(),
        Property::Name | Property::ShortName | Property::Owner | Property::OwnedElement
    );
    !is_anchor && !is_stand_in(effective) && effective.chain().all(Declaration::is_derived)
}

pub(crate) fn is_stand_in(effective: &Declaration) -> bool {
    effective
        .chain()
        .any(|own| STAND_INS.contains(&own.property()))
}

/// The derived property that `field` gives a value of the right kind.
pub(crate) fn derived_property(tag: TypeTag, field: Field) -> Option<&'static Declaration> {
    let effective = tag
        .reading()
        .effective(field.key().property()?)
        .filter(|effective| effective.is_derived())?;
    tag.understands(field).then_some(effective)
}

/// Drops the derived values that cannot be anchors.
pub(crate) fn drop_derived(tag: TypeTag, fields: &mut Vec<Field>) {
    let given = Given::of(tag, fields);
    fields.retain(|&field| {
        derived_property(tag, field).is_none_or(|effective| given.may_anchor(field, effective))
    });
}

/// What an element's stored properties say.
pub(crate) struct Given {
    class: Class,
    /// Before 2023 there was no `declaredName`, and `name` was stored.
    mentions_declared_name: bool,
    has_name: bool,
    has_short_name: bool,

    has_relationships: bool,
    has_related_elements: bool,
    has_owning_relationship: bool,
    has_owning_element: bool,
}

impl Given {
    pub fn of(tag: TypeTag, fields: &[Field]) -> Self {
        let find = |property: Property| fields.iter().find(|field| field.key() == property.into());
        let is_filled = |property| find(property).is_some_and(|field| !field.code().is_empty());
        Self {
            class: tag.reading(),
            mentions_declared_name: find(Property::DeclaredName).is_some(),
            has_name: is_filled(Property::DeclaredName),

            has_short_name: is_filled(Property::DeclaredShortName) || is_filled(Property::ReqId),
            has_relationships: is_filled(Property::OwnedRelationship),
            has_related_elements: is_filled(Property::OwnedRelatedElement),
            has_owning_relationship: is_filled(Property::OwningRelationship),
            has_owning_element: is_filled(Property::OwningRelatedElement),
        }
    }

    /// Judges by the element alone. `effective` is the derived property that `field` stands for.
    pub fn may_anchor(&self, field: Field, effective: &Declaration) -> bool {
        let redefines = |property| {
            effective
                .redefines()
                .any(|own| own.property() == property && !own.is_derived())
        };
        let has_owned_ends = [Class::Connector, Class::Association, Class::Annotation]
            .iter()
            .any(|&own| self.class.is_a(own));
        let may_take_name =
            self.class.is_a(Class::Feature) || self.class.is_a(Class::ConjugatedPortDefinition);
        match effective.property() {
            _ if field.code().is_empty() => false,
            _ if is_stand_in(effective) => !self.has_owning_relationship,
            Property::Name => !self.mentions_declared_name || !(self.has_name || may_take_name),
            Property::ShortName => !self.mentions_declared_name && !self.has_short_name,
            Property::OwnedElement => !self.has_relationships,
            Property::Owner => !self.has_owning_relationship && !self.has_owning_element,
            Property::MayTimeVary => {
                field.key() == Property::IsVariable.into() && field.code() == Code::True
            }
            Property::OwnedMemberName | Property::OwnedMemberShortName => {
                field.key() != effective.property().into()
            }
            _ if redefines(Property::Source) => has_owned_ends || !self.has_owning_element,
            _ if redefines(Property::Target) => has_owned_ends || !self.has_related_elements,
            _ => false,
        }
    }
}
