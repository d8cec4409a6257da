//! What the notation leaves unsaid and the Pilot stores, where that depends on what names mean.

use super::{Found, Number, Query, Resolver};
use crate::base::Map;
use crate::semantics::parsed::{Parsed, Position};
use crate::{Class, Property};

#[derive(Default)]
pub(crate) struct Unsaid {
    /// The usages that the Pilot gives a multiplicity without bounds.
    pub with_default_multiplicity: Vec<Position>,
    /// The ends that are constant without saying so.
    pub constant_ends: Vec<Position>,
    /// The features at the ends of flows, each with the direction of the feature that it redefines.
    pub flow_directions: Vec<(Position, &'static str)>,
    /// The transitions that leave the member before them, each with that.
    pub transition_sources: Vec<(Position, Number)>,
    /// The names that features of a standard package borrow, on which the standard ids depend.
    pub borrowed_names: Map<Position, String>,
}

pub(super) fn find(resolver: &mut Resolver, parsed: &Parsed) -> Found<Unsaid> {
    let mut unsaid = Unsaid::default();
    let mut is_standard = false;
    for position in parsed.positions() {
        let (element, class) = (position.number(), parsed.class(position));
        if parsed.container(position).is_none() {
            is_standard = false;
        }
        is_standard |= parsed.has_flag(position, Property::IsStandard);
        if !class.is_a(Class::Feature) || parsed.container(position).is_none() {
            continue;
        }
        if class.is_a(Class::Usage) {
            if resolver.ask(|query| query.has_default_multiplicity(element))? {
                unsaid.with_default_multiplicity.push(position);
            }
            if parsed.has_flag(position, Property::IsEnd)
                && resolver.ask(|query| query.is_variable(element))?
            {
                unsaid.constant_ends.push(position);
            }
        }
        if let Some(direction) = resolver.ask(|query| query.direction_of_flow_feature(element))? {
            unsaid.flow_directions.push((position, direction));
        }
        if class == Class::TransitionUsage
            && !names_its_source(parsed, position)
            && let Some(source) = resolver.ask(|query| query.previous_step(element))?
        {
            unsaid.transition_sources.push((position, source));
        }
        // Only a member of something that has a name can have a qualified one.
        let has_name = |owner: Position| {
            let names = [Property::DeclaredName, Property::DeclaredShortName];
            names
                .into_iter()
                .any(|name| parsed.string(owner, name).is_some())
                || unsaid.borrowed_names.contains_key(&owner)
        };
        let owner = parsed
            .container(position)
            .and_then(|membership| parsed.container(membership));
        if is_standard
            && owner.is_some_and(has_name)
            && resolver.declared_names(element) == [None; 2]
            && let Some(name) = resolver.any_name(element)?
        {
            unsaid.borrowed_names.insert(position, name.into_owned());
        }
    }
    Ok(unsaid)
}

/// Whether a transition says what it leaves, which then comes before its parameters.
fn names_its_source(parsed: &Parsed, transition: Position) -> bool {
    let contents = parsed.contents(transition);
    let mut before_parameters =
        contents.take_while(|&content| parsed.class(content) != Class::ParameterMembership);
    before_parameters.any(|content| match parsed.class(content) {
        Class::Membership => true,
        Class::OwningMembership => (parsed.first_content(content))
            .is_some_and(|member| parsed.class(member) == Class::Feature),
        _ => false,
    })
}

impl Query<'_> {
    /// Whether a usage that declares no multiplicity has exactly one value. One that subsets a feature of
    /// a type has that feature's multiplicity instead, unless it is an end.
    fn has_default_multiplicity(&mut self, usage: Number) -> Found<bool> {
        let class = self.class(usage);
        let is_end = self.is_true(usage, Property::IsEnd);
        let is_of_counted_kind = class.is_a(Class::AttributeUsage)
            || class.is_a(Class::PortUsage)
            || (class.is_a(Class::ItemUsage) && !class.is_a(Class::ConnectionUsage));
        if !(is_end || is_of_counted_kind)
            || self.owning_type(usage)?.is_none()
            || self.first_member(usage, Class::Multiplicity)?.is_some()
        {
            return Ok(false);
        }
        for general in self.targets_of(usage, Class::Subsetting)?.iter() {
            let general = self.feature_target(general)?;
            if !is_end && self.owning_type(general)?.is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The direction of the feature that a flow's end names, if `feature` stands for that.
    fn direction_of_flow_feature(&mut self, feature: Number) -> Found<Option<&'static str>> {
        if let Some(end) = self.owning(feature, Class::FlowEnd)?
            && let Some(redefined) = self.first_target_of(feature, Class::Redefinition)?
            && let Some(origin) = self.owning_type(redefined)?
            && self.specializes(end, origin)?
        {
            let direction = self.direction_in(end, redefined)?;
            let mut directions = ["in", "out", "inout"].into_iter();
            return Ok(directions.find(|&known| Some(known) == direction));
        }
        Ok(None)
    }
}
