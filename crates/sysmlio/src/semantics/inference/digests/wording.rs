//! What digests call features, their types and their owners.

use super::Named;
use crate::semantics::inference::Number;
use crate::semantics::inference::values::{Evaluator, Failure, Outcome};
use crate::{Class, Property};

/// A name leads through at most this many owners, so that names do not grow with the depth of a model.
const MOST_OWNERS: usize = 64;

impl Evaluator<'_> {
    /// Its qualified name without the packages, such as `Vehicle::states`. A package has its own name.
    pub(super) fn place_name(&mut self, element: Number) -> String {
        let mut names = vec![self.step_name(element)];
        let mut inner = element;
        while let Some(owner) = self
            .enclosing_type(inner)
            .filter(|_| names.len() < MOST_OWNERS)
        {
            names.push(self.step_name(owner));
            inner = owner;
        }
        names.reverse();
        names.join("::")
    }

    pub(super) fn named_place(&mut self, element: Number) -> Named {
        let text = self.place_name(element);
        Named { text, element }
    }

    /// A [path](Self::path) with the feature that it ends at. There is none without steps.
    pub(super) fn named_path(
        &mut self,
        steps: &[Number],
        viewpoint: Option<Number>,
    ) -> Outcome<Option<Named>> {
        let text = self.path(steps, viewpoint)?;
        Ok(steps.last().map(|&element| Named { text, element }))
    }

    /// Its name, unless that is only borrowed from the library. A full export supplies such names too.
    pub(super) fn declared_name(&mut self, feature: Number) -> Option<String> {
        let name = self.name(feature)?;
        let mut lenders = self
            .ask(|query| query.all_redefined(feature))
            .unwrap_or_default();
        lenders.retain(|&lender| self.name(lender).as_ref() == Some(&name));
        let (of_library, of_model): (Vec<_>, Vec<_>) =
            lenders.into_iter().partition(|&it| self.is_standard(it));
        let is_declared =
            |&lender: &Number| self.query.text(lender, Property::DeclaredName).is_some();
        (of_library.is_empty() || of_model.iter().any(is_declared)).then_some(name)
    }

    pub(super) fn enclosing_type(&mut self, element: Number) -> Option<Number> {
        let owner = self.query.parent(element);
        owner.filter(|&owner| self.query.is_a(owner, Class::Type))
    }

    /// The names of the most specific types that these features declare or inherit, with commas between. The element is
    /// the first of them.
    pub(super) fn type_names(&mut self, features: &[Number]) -> Outcome<Option<Named>> {
        let mut types = Vec::new();
        for &feature in self.lineage(features)?.iter() {
            if self.query.is_a(feature, Class::Feature) {
                types.extend(self.declared_targets(feature, Class::FeatureTyping));
                types.extend(self.declared_targets(feature, Class::ConjugatedPortTyping));
                types.extend(self.query.types_without_typing(feature));
            }
        }
        let types = self.query.distinct(types);
        let mut general = self.query.new_set();
        for &specific in &types {
            if !general.contains(&specific) {
                general.extend(&self.lineage(&[specific])?[1..]);
            }
        }
        let most_specific: Vec<_> = types
            .into_iter()
            .filter(|it| !general.contains(it))
            .collect();
        let names: Vec<_> = most_specific
            .iter()
            .map(|&it| self.plain_name(it))
            .collect();
        let text = names.join(", ");
        let first = most_specific.first().filter(|_| !text.is_empty());
        Ok(first.map(|&element| Named { text, element }))
    }

    /// Such as `vehicle : Drone`, or the half of that which the feature has.
    pub(super) fn name_and_types(&mut self, feature: Number) -> Outcome<Option<String>> {
        let types = self.type_names(&[feature])?.map(|types| types.text);
        Ok(match (self.declared_name(feature), types) {
            (Some(name), Some(types)) => Some(format!("{name} : {types}")),
            (name, types) => name.or(types),
        })
    }

    /// The features of a chain, or else the feature alone.
    pub(super) fn steps(&mut self, feature: Number) -> Outcome<Vec<Number>> {
        if feature.is_missing() {
            return Ok(vec![feature]);
        }
        Ok(match self.ask(|query| query.chain(feature))? {
            chain if chain.is_empty() => vec![feature],
            chain => chain.to_vec(),
        })
    }

    /// The features that an expression such as `a.b.c` names.
    pub(super) fn steps_of_expression(&mut self, mut expression: Number) -> Outcome<Vec<Number>> {
        let mut reversed = Vec::new();
        loop {
            let class = self.class(expression)?;
            if !matches!(
                class,
                Class::FeatureReferenceExpression | Class::FeatureChainExpression
            ) {
                return Err(Failure::other("it has an expression that is no path"));
            }
            if let Some(named) = self.ask(|query| query.referent(expression))? {
                reversed.extend(self.steps(named)?.into_iter().rev());
            }
            match self.operands(expression)?.first() {
                Some(&source) if class == Class::FeatureChainExpression => expression = source,
                _ => return Ok(reversed.into_iter().rev().collect()),
            }
            self.spend(1)?;
        }
    }

    /// Steps as a path such as `engine.fuelPort`. It begins at a feature of `viewpoint` or of a type around that, or
    /// else at the outermost type.
    pub(super) fn path(&mut self, steps: &[Number], viewpoint: Option<Number>) -> Outcome<String> {
        let mut reversed: Vec<_> = steps.iter().rev().copied().collect();
        while let Some(&first) = reversed.last().filter(|_| reversed.len() < MOST_OWNERS)
            && self.query.direction(first).is_none()
            && !self.is_standard(first)
            && let Some(owner) = self.enclosing_type(first)
            && !self.is_seen_from(owner, viewpoint)?
        {
            reversed.push(owner);
        }
        let names = reversed.into_iter().rev().map(|it| self.step_name(it));
        Ok(names.collect::<Vec<_>>().join("."))
    }

    fn is_seen_from(&mut self, owner: Number, mut viewpoint: Option<Number>) -> Outcome<bool> {
        while let Some(place) = viewpoint {
            self.spend(1)?;
            if place == owner || self.lineage(&[place])?.contains(&owner) {
                return Ok(true);
            }
            viewpoint = self.enclosing_type(place);
        }
        Ok(false)
    }
}
