//! Small questions that several rules ask, and rules that several metaclasses share.

use super::verdict::{HOLDS, Verdict, forbid, forbid_each, require, undecided};
use crate::semantics::inference::inheritance::Through;
use crate::semantics::inference::{Found, List, Number, Query};
use crate::{Class, Property};

pub(super) const LACKS_REDEFINITION: &str =
    "the file leaves out the redefinition that a parameter has by its position";

impl Query<'_> {
    pub(super) fn is_any_of(&self, element: Number, classes: &[Class]) -> bool {
        classes.iter().any(|&class| self.is_a(element, class))
    }

    /// The first of `elements` that passes a test.
    pub(super) fn find_first(
        &mut self,
        elements: &[Number],
        passes: &dyn Fn(&mut Self, Number) -> Found<bool>,
    ) -> Found<Option<Number>> {
        for &element in elements {
            if passes(self, self.present(element)?)? {
                return Ok(Some(element));
            }
        }
        Ok(None)
    }

    /// The first of `elements` that is not of `class`.
    pub(super) fn first_other_than(
        &mut self,
        elements: &[Number],
        class: Class,
    ) -> Found<Option<Number>> {
        self.find_first(elements, &|query, element| Ok(!query.is_a(element, class)))
    }

    /// The first of `elements` that has this boolean property.
    pub(super) fn first_with(
        &mut self,
        elements: &[Number],
        flag: Property,
    ) -> Found<Option<Number>> {
        self.find_first(elements, &|query, element| Ok(query.is_true(element, flag)))
    }

    /// Judges the target of a relationship. One without a target is not checked.
    pub(super) fn judge_target(
        &mut self,
        relationship: Number,
        judge: fn(&mut Self, Number) -> Verdict,
    ) -> Verdict {
        match self.target(relationship) {
            Some(target) => judge(self, self.present(target)?),
            None => undecided("the relationship has no target"),
        }
    }

    /// Judges the source and the target of a relationship.
    pub(super) fn judge_ends(
        &mut self,
        relationship: Number,
        judge: fn(&mut Self, Number, Number) -> Verdict,
    ) -> Verdict {
        let source = self.elements(relationship, Property::Source)?.first();
        match (source, self.target(relationship)) {
            (Some(source), Some(target)) => {
                judge(self, self.present(source)?, self.present(target)?)
            }
            _ => undecided("the relationship lacks an end"),
        }
    }

    /// Judges the owner of a relationship, which is `{1}` in the message.
    pub(super) fn require_owner_that(
        &mut self,
        relationship: Number,
        passes: &dyn Fn(&mut Self, Number) -> Found<bool>,
        template: &'static str,
    ) -> Verdict {
        match self.container(relationship) {
            Some(owner) => require(passes(self, self.present(owner)?)?, template, &[owner]),
            None => undecided("the relationship has no owner"),
        }
    }

    /// The owner of a relationship must be of one of these metaclasses.
    pub(super) fn require_owner(
        &mut self,
        relationship: Number,
        classes: &[Class],
        template: &'static str,
    ) -> Verdict {
        self.require_owner_that(
            relationship,
            &|query, owner| Ok(query.is_any_of(owner, classes)),
            template,
        )
    }

    /// A feature must have an owning type of one of these metaclasses.
    pub(super) fn require_owning_type(
        &mut self,
        feature: Number,
        classes: &[Class],
        template: &'static str,
    ) -> Verdict {
        if self.container(feature).is_none() {
            return undecided("it has no owner");
        }
        let owner = self.owning_type(feature)?;
        require(
            owner.is_some_and(|owner| self.is_any_of(owner, classes)),
            template,
            &[],
        )
    }

    /// What a usage refers to, which is `{1}`, must be of `class`.
    pub(super) fn require_referenced(
        &mut self,
        usage: Number,
        class: Class,
        template: &'static str,
    ) -> Verdict {
        let referenced = self.referenced_target(usage)?;
        forbid(
            self.first_other_than(referenced.as_slice(), class)?,
            template,
        )
    }

    pub(super) fn require_composite(&mut self, usage: Number, template: &'static str) -> Verdict {
        if !self.context.tells_composition(usage) {
            return undecided("the file says of no usage whether it is composite");
        }
        require(self.is_true(usage, Property::IsComposite), template, &[])
    }

    /// A fault at each relationship of `class` that `owner` has after its first, which is `{1}`.
    pub(super) fn at_most_one_owned(
        &mut self,
        owner: Number,
        class: Class,
        template: &'static str,
    ) -> Verdict {
        match &self.owned(owner, class)?[..] {
            [first, further @ ..] => forbid_each(further, template, &[*first]),
            [] => HOLDS,
        }
    }

    /// A type may have one membership of `class`, own or inherited. `{1}` and `{2}` are two that it has. The fault
    /// lies at each of its own that is one too many, or else at the type.
    pub(super) fn at_most_one(
        &mut self,
        owner: Number,
        class: Class,
        template: &'static str,
    ) -> Verdict {
        let owned = self.owned(owner, class)?;
        let inherited = self.inherited(owner, Through::All)?;
        let inherited = self.select(inherited, class)?;
        let all = inherited.followed_by(&owned);
        let [first, second, ..] = all[..] else {
            return HOLDS;
        };
        if owned.is_empty() {
            return require(false, template, &[first, second]);
        }
        if let [only] = owned[..]
            && class != Class::ResultExpressionMembership
            && let Some(member) = self.target(only)
            && self.lacks_implied_redefinition(member)?
        {
            return undecided(LACKS_REDEFINITION);
        }
        let mut objections = Vec::new();
        for surplus in owned.iter().filter(|&membership| membership != first) {
            objections.extend(forbid_each(&[surplus], template, &[first, surplus])?);
        }
        Ok(objections)
    }

    /// Whether a parameter redefines nothing only because of how its tool writes files. Some claim to include all
    /// implied relationships and leave this one out, and earlier ones gave a parameter no direction.
    pub(super) fn lacks_implied_redefinition(&mut self, parameter: Number) -> Found<bool> {
        let lacks_direction = self.direction(parameter).is_none()
            && self
                .membership(parameter, Class::ParameterMembership)?
                .is_some();
        Ok(
            (lacks_direction || self.is_true(parameter, Property::IsImpliedIncluded))
                && self.redefined(parameter)?.is_empty(),
        )
    }

    /// The input parameters that it owns.
    pub(super) fn owned_inputs(&mut self, owner: Number) -> Found<List> {
        let parameters = self.owned_parameters(owner)?;
        self.filter(&parameters, &|query, parameter| {
            Ok(query.direction(parameter) != Some("out"))
        })
    }

    /// An action must own at least this many inputs.
    pub(super) fn require_inputs(
        &mut self,
        action: Number,
        count: usize,
        template: &'static str,
    ) -> Verdict {
        require(self.owned_inputs(action)?.len() >= count, template, &[])
    }

    /// The relationships of `class` that it owns and that somebody declared.
    pub(super) fn declared(&mut self, element: Number, class: Class) -> Found<List> {
        let relationships = self.owned(element, class)?;
        self.filter(&relationships, &|query, it| Ok(!query.is_implied(it)))
    }

    /// The features that it says it redefines.
    pub(super) fn declared_redefined(&mut self, feature: Number) -> Found<List> {
        let redefinitions = self.declared(feature, Class::Redefinition)?;
        self.targets(&redefinitions)
    }

    /// A fault at each declared specialization whose general, which is `{2}`, passes a test. `{1}` is the type.
    pub(super) fn forbid_generals(
        &mut self,
        specific: Number,
        is_forbidden: &dyn Fn(&mut Self, Number) -> bool,
        template: &'static str,
    ) -> Verdict {
        let mut objections = Vec::new();
        for specialization in self.declared(specific, Class::Specialization)?.iter() {
            if let Some(general) = self.target(specialization)
                && is_forbidden(self, self.present(general)?)
            {
                objections.extend(forbid_each(
                    &[specialization],
                    template,
                    &[specific, general],
                )?);
            }
        }
        Ok(objections)
    }

    pub(super) fn has_same_elements(left: &[Number], right: &[Number]) -> bool {
        left.iter().all(|it| right.contains(it)) && right.iter().all(|it| left.contains(it))
    }
}
