//! What satisfies and what verifies each requirement.
//!
//! A requirement that a definition declares is one element, however many usages have it. So a report on one usage
//! passes its *context*, which is all that the usage owns and inherits, and leaves out what is said of other usages.
//! An empty context leaves out nothing.

use super::{Named, Notes};
use crate::base::{Map, Set};
use crate::semantics::inference::Number;
use crate::semantics::inference::values::{Evaluator, Outcome};
use crate::{Class, Property};

/// For each requirement, the names of what satisfies it, of what is said not to, and of what verifies it.
pub(super) struct Traces {
    satisfiers: Map<Number, Vec<Named>>,
    deniers: Map<Number, Vec<Named>>,
    verifiers: Map<Number, Vec<Named>>,
}

impl Traces {
    /// The satisfiers, deniers and verifiers of one requirement, each once. What denies it is not among its satisfiers.
    pub fn take(&mut self, requirement: Number) -> [Vec<Named>; 3] {
        let all = [&mut self.satisfiers, &mut self.deniers, &mut self.verifiers];
        let [mut satisfiers, deniers, verifiers] = all.map(|traces| {
            let mut tracers = traces.remove(&requirement).unwrap_or_default();
            let mut seen = std::collections::BTreeSet::new();
            tracers.retain(|tracer| seen.insert(tracer.text.clone()));
            tracers
        });
        satisfiers.retain(|satisfier| deniers.iter().all(|denier| denier.text != satisfier.text));
        [satisfiers, deniers, verifiers]
    }
}

/// The name of a satisfier or a case, and the requirements that it is about.
type Trace = (Named, Vec<Number>);

impl Evaluator<'_> {
    pub(super) fn traces(
        &mut self,
        elements: &[Number],
        context: &Set<Number>,
        notes: &mut Notes,
    ) -> Traces {
        let [mut satisfiers, mut deniers, mut verifiers] =
            [(); 3].map(|()| Map::<_, Vec<_>>::with_hasher(self.query.context.store().hasher()));
        for &element in elements {
            let (traced, traces) = match self.query.class(element) {
                Class::SatisfyRequirementUsage
                    if self.query.is_true(element, Property::IsNegated) =>
                {
                    (self.settle(|it| it.denial(element, context)), &mut deniers)
                }
                Class::SatisfyRequirementUsage => (
                    self.settle(|it| it.satisfaction(element, context)),
                    &mut satisfiers,
                ),
                Class::VerificationCaseDefinition | Class::VerificationCaseUsage => (
                    self.settle(|it| it.verification(element, context)),
                    &mut verifiers,
                ),
                _ => continue,
            };
            match traced {
                Ok((name, requirements)) => {
                    for requirement in requirements {
                        traces.entry(requirement).or_default().push(name.clone());
                    }
                }
                Err(failure) => {
                    self.note_failure_at(element, &failure, notes);
                }
            }
        }
        Traces {
            satisfiers,
            deniers,
            verifiers,
        }
    }

    fn satisfaction(&mut self, satisfy: Number, context: &Set<Number>) -> Outcome<Trace> {
        Ok((
            self.satisfier(satisfy)?,
            self.covered_by(vec![satisfy], context)?,
        ))
    }

    /// A group that is not satisfied may still have satisfied members, so this covers only what it names.
    fn denial(&mut self, satisfy: Number, context: &Set<Number>) -> Outcome<Trace> {
        let mut denied = vec![satisfy];
        denied.extend(self.named_requirement(satisfy, context)?);
        Ok((self.satisfier(satisfy)?, denied))
    }

    /// The path after `by`, or else that of the element that holds the satisfaction.
    fn satisfier(&mut self, satisfy: Number) -> Outcome<Named> {
        let subject = self.ask(|query| query.first_target_of(satisfy, Class::SubjectMembership))?;
        let mut steps = Vec::new();
        if let Some(subject) = subject {
            steps = match self.ask(|query| query.value_of(subject))? {
                Some(value) => self.steps_of_expression(value)?,
                None => match self.ask(|query| query.satisfying_feature(satisfy))? {
                    Some(bound) if bound != subject => self.steps(bound)?,
                    _ => Vec::new(),
                },
            };
        }
        // What is not in the model satisfies nothing.
        for &step in &steps {
            self.class(step)?;
        }
        if steps.is_empty() {
            steps.extend(self.query.parent(satisfy));
        }
        Ok(Named {
            text: self.path(&steps, None)?,
            element: steps.last().copied().unwrap_or(satisfy),
        })
    }

    fn verification(&mut self, case: Number, context: &Set<Number>) -> Outcome<Trace> {
        let mut verified = Vec::new();
        for objective in self.members_through(case, Class::ObjectiveMembership)? {
            verified
                .extend(self.members_through(objective, Class::RequirementVerificationMembership)?);
        }
        Ok((self.named_place(case), self.covered_by(verified, context)?))
    }

    /// These requirements, those that they refer to or redefine, and those nested in or required by any of them.
    fn covered_by(
        &mut self,
        mut pending: Vec<Number>,
        context: &Set<Number>,
    ) -> Outcome<Vec<Number>> {
        let mut seen = self.query.new_set();
        let mut covered = Vec::new();
        while let Some(requirement) = pending.pop() {
            if requirement.is_missing()
                || self.is_standard(requirement)
                || !seen.insert(requirement)
            {
                continue;
            }
            covered.push(requirement);
            pending.extend(self.named_requirement(requirement, context)?);
            for redefined in self.declared_targets(requirement, Class::Redefinition) {
                let holder = self.enclosing_type(requirement).unwrap_or(requirement);
                if !self.is_of_another_usage(redefined, holder, context)? {
                    pending.push(redefined);
                }
            }
            if self.may_be_group(requirement)? {
                let members = self.members(&[requirement])?;
                for &nested in members.slots.iter().flat_map(|slot| slot.facets.iter()) {
                    if self.must_hold(nested)
                        && !self.is_of_another_usage(nested, requirement, context)?
                    {
                        pending.push(nested);
                    }
                }
            }
        }
        Ok(covered)
    }

    /// The requirement after `satisfy`, `verify` or `require`, unless the path to it leads through another usage.
    fn named_requirement(
        &mut self,
        usage: Number,
        context: &Set<Number>,
    ) -> Outcome<Option<Number>> {
        if !context.is_empty()
            && let Some(&named) = self
                .declared_targets(usage, Class::ReferenceSubsetting)
                .first()
        {
            let mut steps = self.steps(named)?;
            if let (Some(holder), Some(owner)) =
                (self.enclosing_type(usage), self.enclosing_type(steps[0]))
                && self.lineage(&[holder])?.contains(&owner)
            {
                steps.insert(0, holder);
            }
            for pair in steps.windows(2) {
                if self.is_of_another_usage(pair[1], pair[0], context)? {
                    return Ok(None);
                }
            }
        }
        self.ask(|query| query.referenced_target(usage))
    }

    /// Whether the context has a feature too, and `holder` is something else that has it.
    fn is_of_another_usage(
        &mut self,
        feature: Number,
        holder: Number,
        context: &Set<Number>,
    ) -> Outcome<bool> {
        if context.is_empty()
            || !self
                .enclosing_type(feature)
                .is_some_and(|owner| context.contains(&owner))
        {
            return Ok(false);
        }
        let referenced = self.ask(|query| query.referenced_target(holder))?;
        Ok(!context.contains(&holder) && !referenced.is_some_and(|it| context.contains(&it)))
    }

    /// Most requirements have no nested ones, and this tells so without applying redefinitions.
    fn may_be_group(&mut self, requirement: Number) -> Outcome<bool> {
        // What a plain `satisfy` inherits is found through the requirement that it names.
        let owners = match self.only_names_a_requirement(requirement)? {
            true => [requirement].into(),
            false => self.lineage(&[requirement])?,
        };
        Ok(owners.iter().any(|&owner| {
            let features = self.declared_features(owner);
            features.into_iter().any(|feature| self.must_hold(feature))
        }))
    }

    /// Whether it is a satisfaction that inherits from the requirement that it names, and from nothing else.
    fn only_names_a_requirement(&mut self, usage: Number) -> Outcome<bool> {
        self.ask(|query| {
            Ok(query.is_a(usage, Class::SatisfyRequirementUsage)
                && query.declared_generals(usage)?[..]
                    == *query.referenced_target(usage)?.as_slice()
                && query.metadata(usage)?.is_empty())
        })
    }

    /// Whether a feature of a requirement is met whenever that is.
    fn must_hold(&mut self, feature: Number) -> bool {
        let Some(membership) = self.query.container(feature) else {
            return false;
        };
        match self.query.class(membership) {
            Class::RequirementConstraintMembership => {
                !self
                    .query
                    .has_text(membership, Property::Kind, "assumption")
            }
            Class::FeatureMembership => {
                self.query.class(feature) == Class::RequirementUsage && self.is_composite(feature)
                    || !self
                        .declared_targets(feature, Class::Redefinition)
                        .is_empty()
                        && self.query.class(feature) == Class::ReferenceUsage
            }
            _ => false,
        }
    }
}
