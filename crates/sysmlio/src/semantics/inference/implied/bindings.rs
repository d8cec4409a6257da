//! The implied binding connectors of an element, by the `check…BindingConnector` rules.

use crate::semantics::inference::added::Place;
use crate::semantics::inference::{Found, List, Number, Query, Question};
use crate::{Class, Property};

/// The two ends of a connector. Each is one feature, or the features of a chain.
type Binding = [List; 2];

impl Query<'_> {
    /// The memberships that own its implied binding connectors.
    pub(in super::super) fn implied_bindings(&mut self, owner: Number) -> Found<List> {
        if self.needs_none_implied(owner) || owner.is_added() {
            return Ok(List::Empty);
        }
        self.remember(Question::ImpliedBindings, owner, |query, owner| {
            let memberships = query.owned(owner, Class::OwningMembership)?;
            if memberships
                .iter()
                .any(|membership| query.holds_implied_binding(membership))
            {
                return Ok(List::Empty);
            }
            let mut bindings = query.bindings_within(owner)?;
            let value = query.bound_value(owner)?;
            bindings.extend(value.map(|value| [value[..].into(), List::One(owner)]));
            let mut memberships = Vec::new();
            for (index, binding) in bindings.iter().enumerate() {
                memberships.push(query.add_binding(owner, index, binding));
            }
            Ok(memberships.into())
        })
    }

    fn add_binding(&mut self, owner: Number, index: usize, binding: &Binding) -> Number {
        let membership = self.add(owner, Class::OwningMembership, Place::Implied(index));
        // Otherwise every type that specializes the owner would inherit it.
        self.set_flag(membership, Property::Visibility, "private");
        let connector = self.add_content(membership, Class::BindingConnector);
        self.set_flag(connector, Property::IsImplied, "");
        for chain in binding {
            let end_membership = self.add_content(connector, Class::EndFeatureMembership);
            let end = self.add_content(end_membership, Class::Feature);
            self.set_flag(end, Property::IsEnd, "");
            self.add_relationship(end, Class::ReferenceSubsetting, chain);
        }
        membership
    }

    /// The connector that is added to bind a feature to its value.
    pub(super) fn value_binding(&mut self, feature: Number) -> Found<Option<Number>> {
        if self.bound_value(feature)?.is_none() {
            return Ok(None);
        }
        let last_membership = self.implied_bindings(feature)?.last().copied();
        Ok(last_membership.and_then(|membership| self.target(membership)))
    }

    /// Those that connect the parts of an expression, a function or an action.
    fn bindings_within(&mut self, owner: Number) -> Found<Vec<Binding>> {
        let mut pairs = Vec::new();
        for expression in self
            .targets_of(owner, Class::ResultExpressionMembership)?
            .iter()
        {
            pairs.push((self.result(expression)?, self.result(owner)?));
        }
        match self.class(owner) {
            Class::FeatureReferenceExpression => {
                pairs.push((self.referent(owner)?, self.result(owner)?))
            }
            Class::InvocationExpression if self.invoked_behavior(owner)?.is_some() => {
                pairs.push((Some(owner), self.result(owner)?));
            }
            Class::TransitionUsage => {
                let link = match self.transition_link(owner)? {
                    Some(link) => link,
                    None => self
                        .library("TransitionPerformances::TransitionPerformance::transitionLink")?,
                };
                pairs.push((self.first_member(owner, Class::Succession)?, Some(link)));
                pairs.push((self.transition_source(owner)?, self.input(owner, 0)?));
            }
            Class::AcceptActionUsage => {
                // A time or change trigger is sent to the action's own receiver.
                if let Some(trigger) = self.argument(owner, 0)?
                    && self.is_a(self.present(trigger)?, Class::TriggerInvocationExpression)
                {
                    pairs.push((
                        self.parameters(owner)?.at(1),
                        self.parameters(trigger)?.at(1),
                    ));
                }
            }
            _ => {}
        }
        let pairs = pairs.into_iter();
        Ok(pairs
            .filter_map(|(first, second)| Some([List::One(first?), List::One(second?)]))
            .collect())
    }
}
