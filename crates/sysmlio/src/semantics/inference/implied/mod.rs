//! The relationships that the metamodel's `check…` rules imply for an element.
//!
//! | Module | Implies |
//! |---|---|
//! | [`bases`] | The library's types and features that an element specializes for what it is and where it stands |
//! | [`redefinitions`] | What a feature redefines by its role, as an end, a parameter or a part of an action |
//! | [`specializations`] | All other generals, and which of them are left out as redundant |
//! | [`featurings`] | The types that feature a feature |
//! | [`bindings`] | The connectors that bind a feature to its value, and the like |
//!
//! Invariant: an element gets no relationship that it has already.

mod bases;
mod bindings;
mod featurings;
mod redefinitions;
mod specializations;

use super::{Found, List, Number, Query, Question, Stop};
use crate::{Class, Property};

impl Query<'_> {
    /// Whether a file says that it has all implied relationships of this element, or none can be.
    fn needs_none_implied(&self, element: Number) -> bool {
        !self.is_a(element, Class::Type) || self.is_true(element, Property::IsImpliedIncluded)
    }

    /// Its owned relationships, and then the implied ones. Where a rule needs a missing element, that
    /// stands in the list for what the rule would add.
    pub(super) fn all_relationships(&mut self, element: Number) -> Found<List> {
        if self.needs_none_implied(element) {
            return Ok(self.relationships(element));
        }
        self.remember(Question::AllRelationships, element, |query, element| {
            let mut relationships = query.relationships(element).to_vec();
            let rules = [
                Self::implied_bindings,
                Self::implied_specializations,
                Self::implied_featurings,
            ];
            for rule in rules {
                match rule(query, element) {
                    Ok(implied) => relationships.extend_from_slice(&implied),
                    Err(Stop::Missing(missing)) => relationships.push(missing),
                    Err(stop) => return Err(stop),
                }
            }
            Ok(relationships.into())
        })
    }

    /// Its owned relationships of `class`, with the implied ones. This runs only the rules that could
    /// add one.
    pub(super) fn all_owned(&mut self, element: Number, class: Class) -> Found<List> {
        let declared = self.owned(element, class)?;
        let implied = match class {
            Class::Element | Class::Relationship => {
                let all = self.all_relationships(element)?;
                return self.select(all, Class::Relationship);
            }
            Class::Membership | Class::OwningMembership => self.implied_bindings(element)?,
            Class::TypeFeaturing => self.implied_featurings(element)?,
            _ if class.is_a(Class::Specialization) => self.implied_specializations(element)?,
            _ => List::Empty,
        };
        Ok(declared.followed_by(&self.select(implied, class)?))
    }
}
