//! What a type specializes, with implied relationships, and what follows from that alone: a feature's
//! types and redefinitions, and the ends and parameters that a type has by position.
//!
//! A list of supertypes may hold a missing element. It then stands for all that is not known.

use super::notes::Heading;
use super::query::Closure;
use super::{Found, List, Number, Query, Question, Stop};
use crate::semantics::{scattered, types};
use crate::{Class, Property};

impl Query<'_> {
    /// What it specializes by its own relationships, without implied ones, even those that a file has.
    pub(super) fn declared_generals(&mut self, element: Number) -> Found<List> {
        let mut relationships = self.relationships(element).to_vec();
        relationships.retain(|&relationship| !self.is_implied(relationship));
        self.generals_through(element, &relationships, &[])
    }

    /// The targets of its own specializations and of the `implied` ones, and then the last feature of
    /// its chain. In that order, a file that has the implied ones gives the same list.
    fn generals_with(&mut self, element: Number, implied: &[Number]) -> Found<List> {
        let relationships = self.relationships(element);
        self.generals_through(element, &relationships, implied)
    }

    fn generals_through(
        &mut self,
        element: Number,
        relationships: &[Number],
        implied: &[Number],
    ) -> Found<List> {
        let mut generals = Vec::new();
        let mut last_in_chain = None;
        for &relationship in relationships {
            let class = self.class(relationship);
            if relationship.is_missing() {
                generals.push(relationship);
            } else if class.is_a(Class::Conjugation) {
                let original = self.target(relationship);
                return Ok(original.filter(|&original| original != element).into());
            } else if class.is_a(Class::Specialization) {
                generals.extend(self.target(relationship));
            } else if class == Class::FeatureChaining {
                last_in_chain = self.target(relationship);
            }
        }
        if generals.is_empty() && implied.is_empty() {
            generals = self.types_without_typing(element);
        }
        for &relationship in implied {
            generals.push(self.target(relationship).unwrap_or(relationship));
        }
        generals.extend(last_in_chain);
        generals.retain(|&general| general != element);
        Ok(self.distinct(generals).into())
    }

    /// Tools that write no relationships give a feature only its `type`, or a narrower property.
    pub(super) fn types_without_typing(&mut self, feature: Number) -> Vec<Number> {
        let Some(node) = self.node(feature) else {
            return Vec::new();
        };
        let links = types::types_as_only_source(node);
        let types = self.follow_all(links);
        self.distinct(types)
    }

    /// All that it directly specializes, with every implied general, redundant or not.
    pub(super) fn supertypes(&mut self, element: Number) -> Found<List> {
        self.remember(Question::Supertypes, element, |query, element| {
            let candidates = query.candidates(element)?;
            query.generals_with(element, &candidates)
        })
    }

    /// The same, without the implied generals that another general already specializes.
    pub(super) fn generals(&mut self, element: Number) -> Found<List> {
        self.remember(Question::Generals, element, |query, element| {
            let implied = query.implied_specializations(element)?;
            query.generals_with(element, &implied)
        })
    }

    /// The length of the longest chain of supertypes above it. The types of a cycle count as one.
    pub(super) fn height(&mut self, element: Number) -> Found<usize> {
        self.close(&Ancestry, element)?;
        Ok(self.notes(element).heights.get(element, 0) as usize)
    }

    /// Whether it is known to be `general` or to specialize that, directly or not.
    #[inline(never)]
    pub(super) fn specializes(&mut self, element: Number, general: Number) -> Found<bool> {
        if element == general {
            return Ok(true);
        }
        let height = self.height(general)?;
        Ok(self.height(element)? >= height
            && !self
                .close(&Specializes { general, height }, element)?
                .is_empty())
    }

    /// Whether it specializes an element of the library. A missing supertype may leave that open.
    #[inline(never)]
    pub(super) fn specializes_library(
        &mut self,
        element: Number,
        path: &'static str,
    ) -> Found<bool> {
        let general = self.library(path)?;
        self.conforms(element, general)
    }

    /// Whether it is `general` or specializes that. A missing supertype may leave that open.
    pub(super) fn conforms(&mut self, element: Number, general: Number) -> Found<bool> {
        if self.specializes(element, general)? {
            return Ok(true);
        }
        self.require_supertypes(element)?;
        Ok(false)
    }

    /// Stops a rule if any of the element's supertypes is missing, direct or not.
    pub(super) fn require_supertypes(&mut self, element: Number) -> Found<()> {
        match self.close(&Ancestry, element)?.first() {
            Some(missing) => Err(Stop::Missing(missing)),
            None => Ok(()),
        }
    }

    /// Whether it specializes `general`, which does not specialize it in turn.
    pub(super) fn is_below(&mut self, element: Number, general: Number) -> Found<bool> {
        Ok(self.height(element)? > self.height(general)? && self.specializes(element, general)?)
    }

    /// The specializations that have `feature` at their specific end, whoever owns them. One that is
    /// missing may be among them.
    fn all_specializations(&mut self, feature: Number) -> Found<Vec<Number>> {
        let mut relationships = self.relationships(feature).to_vec();
        relationships.extend(self.unowned_relationships(feature));
        relationships.extend_from_slice(&self.candidates(feature)?);
        relationships.retain(|&relationship| {
            relationship.is_missing() || self.is_a(relationship, Class::Specialization)
        });
        Ok(relationships)
    }

    pub(super) fn unowned_relationships(&self, source: Number) -> Vec<Number> {
        let relationships = self.node(source).map(scattered::unowned_relationships);
        let relationships = relationships.unwrap_or_default().into_iter();
        let parsed = self.unlinked.as_ref();
        let parsed = parsed.and_then(|unlinked| unlinked.unowned.get(&source));
        let stored = relationships.map(|node| node.number());
        stored
            .chain(parsed.into_iter().flatten().copied())
            .collect()
    }

    /// A feature's `type`: its own and those of what it subsets, without any that another specializes.
    pub(super) fn types(&mut self, feature: Number) -> Found<List> {
        self.close(&Types, feature)
    }

    /// Whether it is of `class`, or is a feature with a type of that class.
    #[inline(never)]
    pub(super) fn is_or_has_type(&mut self, element: Number, class: Class) -> Found<bool> {
        if !self.is_a(element, Class::Feature) {
            return Ok(self.is_a(element, class));
        }
        let types = self.types(element)?;
        Ok(!self.select(types, class)?.is_empty())
    }

    /// The features that it directly redefines, by declaration or by its role.
    pub(super) fn redefined(&mut self, feature: Number) -> Found<List> {
        self.remember(Question::Redefined, feature, |query, feature| {
            if feature.is_missing() {
                return Ok(List::Empty);
            }
            let declared = query.targets_of(feature, Class::Redefinition)?;
            let by_role = query.redefined_by_role(feature)?;
            Ok(query
                .distinct([&declared[..], &by_role[..]].concat())
                .into())
        })
    }

    /// The features at which its redefinitions end. Two features with no root in common do not
    /// redefine each other or a third, which spares most searches.
    pub(super) fn redefinition_roots(&mut self, feature: Number) -> Found<List> {
        self.close(&RedefinitionRoots, feature)
    }

    /// The feature and all that it redefines, directly or not, nearest first.
    pub(super) fn all_redefined(&mut self, feature: Number) -> Found<Vec<Number>> {
        self.reachable(&[feature], Self::redefined)
    }

    /// `starts`, and all that `step` leads to from them, nearest first.
    #[inline(never)]
    pub(super) fn reachable(
        &mut self,
        starts: &[Number],
        step: fn(&mut Self, Number) -> Found<List>,
    ) -> Found<Vec<Number>> {
        let mut seen = self.new_set();
        let mut found = starts.to_vec();
        found.retain(|&start| seen.insert(start));
        let mut next = 0;
        while let Some(&element) = found.get(next) {
            next += 1;
            self.spend(1)?;
            found.extend(
                step(self, element)?
                    .iter()
                    .filter(|&next| seen.insert(next)),
            );
        }
        Ok(found)
    }

    /// Its ends in their order: its own, and then those of its supertypes beyond that number.
    pub(super) fn ends(&mut self, owner: Number) -> Found<List> {
        self.close(&ByPosition(Question::Ends), owner)
    }

    /// Likewise its parameters, without the result.
    pub(super) fn parameters(&mut self, owner: Number) -> Found<List> {
        self.close(&ByPosition(Question::Parameters), owner)
    }

    /// Its own result parameter, or else that of its first supertype with one.
    #[inline(never)]
    pub(super) fn result(&mut self, owner: Number) -> Found<Option<Number>> {
        match self.first_target_of(owner, Class::ReturnParameterMembership)? {
            Some(result) => Ok(Some(result)),
            None => Ok(self.close(&ByPosition(Question::Result), owner)?.first()),
        }
    }

    /// Whether it or any supertype owns a result expression. That is far less work than all that it inherits.
    #[cfg(feature = "rules")]
    pub(super) fn may_have_result_expression(&mut self, owner: Number) -> Found<bool> {
        let closure = OwnedAbove(
            Question::ResultExpressions,
            Class::ResultExpressionMembership,
        );
        Ok(!self.close(&closure, owner)?.is_empty())
    }

    /// The direction that one of its features has in `owner`. Each conjugation on the way to the
    /// feature's own type swaps `in` and `out`.
    pub(super) fn direction_in(&mut self, owner: Number, feature: Number) -> Found<Option<&str>> {
        let direction = self.direction(feature);
        let opposite = match direction {
            Some("in") => "out",
            Some("out") => "in",
            _ => return Ok(direction),
        };
        let mut is_swapped = false;
        let mut current = owner;
        while !self.close(&CONJUGATIONS, current)?.is_empty()
            && let Some(origin) = self
                .owning_type(feature)?
                .filter(|&origin| origin != current)
        {
            is_swapped ^= !self.owned(current, Class::Conjugation)?.is_empty();
            let generals = self.generals(current)?;
            let leads_there = self.filter(&generals, &|query, general| {
                Ok(query.is_below(current, general)? && query.specializes(general, origin)?)
            })?;
            match leads_there.first() {
                Some(general) => current = general,
                None => break,
            }
        }
        Ok(if is_swapped {
            Some(opposite)
        } else {
            direction
        })
    }
}

/// Notes each element's height. Its answer is a missing supertype, if there is one.
struct Ancestry;

impl Closure for Ancestry {
    fn heading(&self) -> Heading {
        Question::Ancestry.into()
    }

    fn step(&self, query: &mut Query, element: Number) -> Found<List> {
        query.supertypes(element)
    }

    fn combine(&self, query: &mut Query, elements: &[Number], beyond: &[Number]) -> Found<List> {
        let mut height = 0;
        let mut missing = Some(elements[0]).filter(|element| element.is_missing());
        for &supertype in beyond {
            height = height.max(query.height(supertype)? + 1);
            missing = missing.or(query.close(self, supertype)?.first());
        }
        for &element in elements {
            query.notes(element).heights.set(element, 0, height as u32);
        }
        Ok(missing.into())
    }
}

/// The first answer that is not empty.
fn first_answer(closure: &dyn Closure, query: &mut Query, elements: &[Number]) -> Found<List> {
    for &element in elements {
        let answer = query.close(closure, element)?;
        if !answer.is_empty() {
            return Ok(answer);
        }
    }
    Ok(List::Empty)
}

/// Its answer is `general` for the elements that specialize that.
struct Specializes {
    general: Number,
    height: usize,
}

impl Closure for Specializes {
    fn heading(&self) -> Heading {
        Heading::Specializes(self.general)
    }

    fn step(&self, query: &mut Query, element: Number) -> Found<List> {
        // Supertypes only get lower, so the search ends below the general.
        if element == self.general || query.height(element)? < self.height {
            return Ok(List::Empty);
        }
        // An answer of its own takes as much room as this many items of a list.
        query.spend(16)?;
        query.supertypes(element)
    }

    fn combine(&self, query: &mut Query, elements: &[Number], beyond: &[Number]) -> Found<List> {
        match elements[0] == self.general {
            true => Ok(List::One(self.general)),
            false => first_answer(self, query, beyond),
        }
    }
}

/// Its answer is a relationship of this metaclass that the element or any supertype owns.
struct OwnedAbove(Question, Class);

const CONJUGATIONS: OwnedAbove = OwnedAbove(Question::Conjugations, Class::Conjugation);

impl Closure for OwnedAbove {
    fn heading(&self) -> Heading {
        self.0.into()
    }

    fn step(&self, query: &mut Query, element: Number) -> Found<List> {
        query.generals(element)
    }

    fn combine(&self, query: &mut Query, elements: &[Number], beyond: &[Number]) -> Found<List> {
        let owned = query.gather(elements, &|query, element| query.owned(element, self.1))?;
        match owned.first() {
            Some(relationship) => Ok(List::One(relationship)),
            None => first_answer(self, query, beyond),
        }
    }
}

struct Types;

impl Closure for Types {
    fn heading(&self) -> Heading {
        Question::Types.into()
    }

    fn step(&self, query: &mut Query, feature: Number) -> Found<List> {
        let mut generals = Vec::new();
        for relationship in query.all_specializations(feature)? {
            let class = query.class(relationship);
            if relationship.is_missing() {
                generals.push(relationship);
            } else if class.is_a(Class::Subsetting) && class != Class::CrossSubsetting {
                generals.extend(query.target(relationship));
            }
        }
        if !generals.iter().any(|general| general.is_missing()) {
            generals.extend(query.chain(feature)?.last());
            generals.extend(query.first_target_of(feature, Class::Conjugation)?);
        }
        Ok(generals.into())
    }

    fn combine(&self, query: &mut Query, features: &[Number], beyond: &[Number]) -> Found<List> {
        let mut types = Vec::new();
        for &feature in features {
            let specializations = query.all_specializations(query.present(feature)?)?;
            let typings = query.select(specializations.into(), Class::FeatureTyping)?;
            types.extend_from_slice(&query.targets(&typings)?);
            if query.owned(feature, Class::Specialization)?.is_empty() {
                types.extend(query.types_without_typing(feature));
            }
        }
        if let ([], &[only]) = (&types[..], beyond) {
            return query.types(only);
        }
        types.extend_from_slice(&query.gather(beyond, &Query::types)?);
        let types = query.distinct(types);
        query.spend(types.len().saturating_mul(types.len()))?;

        let mut most_specific = Vec::new();
        'types: for &candidate in &types {
            for &other in &types {
                if other != candidate && query.is_below(other, candidate)? {
                    continue 'types;
                }
            }
            most_specific.push(query.present(candidate)?);
        }
        Ok(most_specific.into())
    }
}

struct RedefinitionRoots;

impl Closure for RedefinitionRoots {
    fn heading(&self) -> Heading {
        Question::RedefinitionRoots.into()
    }

    fn step(&self, query: &mut Query, feature: Number) -> Found<List> {
        query.redefined(feature)
    }

    fn combine(&self, query: &mut Query, features: &[Number], beyond: &[Number]) -> Found<List> {
        let mut roots = Vec::new();
        for &redefined in beyond {
            roots.extend_from_slice(&query.redefinition_roots(redefined)?);
        }
        if beyond.is_empty() {
            roots.push(features[0]);
        }
        query.spend(roots.len())?;
        Ok(query.distinct(roots).into())
    }
}

/// Ends, parameters or the result.
struct ByPosition(Question);

impl Closure for ByPosition {
    fn heading(&self) -> Heading {
        self.0.into()
    }

    fn step(&self, query: &mut Query, owner: Number) -> Found<List> {
        query.supertypes(owner)
    }

    fn combine(&self, query: &mut Query, owners: &[Number], beyond: &[Number]) -> Found<List> {
        let mut features = List::Empty;
        for (index, &owner) in owners.iter().chain(beyond).enumerate() {
            let more = match self.0 {
                _ if index >= owners.len() => query.close(self, owner)?,
                Question::Ends => query.owned_ends(owner)?,
                Question::Parameters => query.owned_parameters(owner)?,
                _ => query.targets_of(owner, Class::ReturnParameterMembership)?,
            };
            if features.is_empty() {
                features = more;
            } else if let Some(further) = more.get(features.len()..) {
                query.spend(more.len())?;
                features = features.followed_by(further);
            }
        }
        Ok(features)
    }
}

impl Query<'_> {
    /// Whether a feature's values may change over the life of its owner.
    pub(super) fn is_variable(&mut self, feature: Number) -> Found<bool> {
        if !self.is_a(feature, Class::Usage) {
            return Ok(self.is_true(feature, Property::IsVariable));
        }
        let Some(owner) = self.owning_type(feature)? else {
            return Ok(false);
        };
        let is_fixed = self.is_true(feature, Property::IsPortion)
            || self.text(feature, Property::PortionKind).is_some()
            || !self.specializes_library(owner, "Occurrences::Occurrence")?
            || self.specializes_library(feature, "Links::SelfLink")?
            || self.specializes_library(feature, "Occurrences::HappensLink")?
            || (self.is_true(feature, Property::IsComposite)
                && self.specializes_library(feature, "Actions::Action")?);
        Ok(!is_fixed)
    }
}
