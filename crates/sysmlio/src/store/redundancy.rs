//! The derived values that a load can skip at sight, without knowing the rest of the model.
//!
//! These are the long ones, which make up most of a full export. Any other may be the only source
//! of a fact. So it is read, and `semantics::supplied` judges it when the load ends.

use super::{Field, TypeTag};
use crate::Property;
use crate::base::metamodel::Declaration;

/// Whether it is a list that a tool gathers from supertypes, imports or owners.
pub(crate) fn is_gathered(effective: &Declaration) -> bool {
    use Property::*;
    effective.is_derived()
        && matches!(
            effective.property(),
            DirectedFeature
                | DirectedUsage
                | EndFeature
                | Feature
                | FeatureMembership
                | FeaturingType
                | ImportedMembership
                | InheritedFeature
                | InheritedMembership
                | Input
                | Member
                | Membership
                | Output
                | Parameter
                | Step
                | Usage
        )
}

/// Whether a load that skips derived values drops this one, whatever else the element holds.
pub(crate) fn is_always_redundant(effective: &Declaration) -> bool {
    is_gathered(effective) || effective.property() == Property::IsModelLevelEvaluable
}

/// The derived property to which `field` gives a value of the right kind, if it does.
pub(crate) fn derived_property(tag: TypeTag, field: Field) -> Option<&'static Declaration> {
    let effective = tag.effective_class().effective(field.key().property()?)?;
    (effective.is_derived() && tag.understands(field)).then_some(effective)
}

/// Drops the derived values that are empty or [always redundant](is_always_redundant).
pub(crate) fn drop_redundant(tag: TypeTag, fields: &mut Vec<Field>) {
    fields.retain(|&field| {
        derived_property(tag, field)
            .is_none_or(|effective| !field.code().is_empty() && !is_always_redundant(effective))
    });
}
