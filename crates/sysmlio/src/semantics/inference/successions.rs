//! The ends of successions and transitions, which the notation may leave to the order of members:
//! `action a; then action b;` names neither end.

use super::{Found, Number, Query};
use crate::Class;

impl Query<'_> {
    /// The feature that an end of a connector refers to.
    pub(super) fn referenced_by_end(&mut self, end: Number) -> Found<Option<Number>> {
        if let Some(declared) = self.first_target_of(end, Class::ReferenceSubsetting)? {
            return Ok(Some(declared));
        }
        let Some(succession) = self.owning(end, Class::SuccessionAsUsage)? else {
            return Ok(None);
        };
        let transition = self.owning_namespace(succession)?;
        let transition = transition.filter(|&owner| self.is_a(owner, Class::TransitionUsage));
        match (self.owned_ends(succession)?.position(end), transition) {
            (Some(0), Some(transition)) => self.transition_source(transition),
            (Some(0), None) => self.previous_step(succession),
            (Some(1), _) => self.next_member(succession),
            _ => Ok(None),
        }
    }

    /// The feature that a transition leaves, which may be a chain.
    pub(super) fn transition_source(&mut self, transition: Number) -> Found<Option<Number>> {
        for member in self
            .members_beside(transition, Class::FeatureMembership)?
            .iter()
        {
            let named = self.feature_target(member)?;
            if named.is_missing() || self.is_a(named, Class::ActionUsage) {
                return Ok(Some(member));
            }
        }
        // Some tools give the source only as the first end of the succession.
        if let Some(succession) = self.first_member(transition, Class::Succession)?
            && let Some(end) = self.owned_ends(succession)?.first()
            && let Some(source) = self.first_target_of(end, Class::ReferenceSubsetting)?
        {
            return Ok(Some(source));
        }
        self.previous_step(transition)
    }

    /// The feature that a transition leads to, which may be a chain.
    pub(super) fn transition_target(&mut self, transition: Number) -> Found<Option<Number>> {
        match self.first_member(transition, Class::Succession)? {
            Some(succession) => match self.owned_ends(succession)?.at(1) {
                Some(end) => self.referenced_by_end(end),
                None => Ok(self.related_features(succession)?.at(1)),
            },
            None => Ok(None),
        }
    }

    /// Its owner's relationships, and the position among them of its membership.
    fn place_among_members(&mut self, member: Number) -> Found<Option<(super::List, usize)>> {
        let (Some(membership), Some(owner)) =
            (self.container(member), self.owning_namespace(member)?)
        else {
            return Ok(None);
        };
        let relationships = self.relationships(owner);
        let position = relationships.position(membership);
        Ok(position.map(|position| (relationships, position)))
    }

    /// The nearest feature before it that can be left: no parameter, transition or connector, unless
    /// that is a message.
    pub(super) fn previous_step(&mut self, member: Number) -> Found<Option<Number>> {
        let Some((relationships, position)) = self.place_among_members(member)? else {
            return Ok(None);
        };
        for &membership in relationships[..position].iter().rev() {
            let class = self.class(self.present(membership)?);
            let is_member = class.is_a(Class::Membership) && class != Class::FeatureValue;
            let Some(previous) = self.target(membership).filter(|_| is_member) else {
                continue;
            };
            let class = self.class(self.present(previous)?);
            let is_message = class.is_a(Class::FlowUsage) && self.owned_ends(previous)?.is_empty();
            if class.is_featured()
                && self.direction(previous).is_none()
                && !class.is_a(Class::TransitionUsage)
                && (is_message || !class.is_a(Class::Connector))
            {
                return Ok(Some(previous));
            }
        }
        Ok(None)
    }

    /// The first feature that its owner has after it.
    fn next_member(&mut self, member: Number) -> Found<Option<Number>> {
        let Some((relationships, position)) = self.place_among_members(member)? else {
            return Ok(None);
        };
        for &membership in &relationships[position + 1..] {
            if self.is_a(self.present(membership)?, Class::Membership)
                && let Some(next) = self.target(membership)
                && self.class(self.present(next)?).is_featured()
            {
                return Ok(Some(next));
            }
        }
        Ok(None)
    }
}
