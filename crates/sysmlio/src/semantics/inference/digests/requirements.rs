//! Requirements, with what satisfies and what verifies each.

use super::Notes;
use crate::base::Map;
use crate::semantics::inference::Number;
use crate::semantics::inference::values::{Evaluator, Outcome};
use crate::{Class, Property};

#[derive(Default)]
pub(crate) struct RequirementRow {
    pub id: Option<String>,
    pub name: Option<String>,
    pub qualified_name: Option<String>,
    pub text: Option<String>,
    pub subject: Option<String>,
    pub satisfied_by: Vec<String>,
    pub verified_by: Vec<String>,
}

/// For each requirement, the names of what satisfies or verifies it.
type Traces = Map<Number, Vec<String>>;

impl Evaluator<'_> {
    /// The requirements in `root`, or else in the whole model. What satisfies or verifies them may lie anywhere.
    pub fn requirements(&mut self, root: Option<Number>, notes: &mut Notes) -> Vec<RequirementRow> {
        let everything = self.scope(None, notes);
        let [mut satisfiers, mut deniers, mut verifiers] =
            [(); 3].map(|()| Traces::with_hasher(self.query.context.store().hasher()));
        for &element in &everything {
            let (traced, traces) = match self.query.class(element) {
                Class::SatisfyRequirementUsage
                    if self.query.is_true(element, Property::IsNegated) =>
                {
                    (self.settle(|it| it.denial(element)), &mut deniers)
                }
                Class::SatisfyRequirementUsage => {
                    (self.settle(|it| it.satisfaction(element)), &mut satisfiers)
                }
                Class::VerificationCaseDefinition | Class::VerificationCaseUsage => {
                    (self.settle(|it| it.verification(element)), &mut verifiers)
                }
                _ => continue,
            };
            match traced {
                Ok((name, requirements)) => {
                    for requirement in requirements {
                        traces.entry(requirement).or_default().push(name.clone());
                    }
                }
                Err(failure) => {
                    let name = self.place_name(element);
                    self.note_failure(&name, &failure, notes);
                }
            }
        }

        let mut listed = root.map_or(everything, |_| self.scope(root, notes));
        self.note_unused_definitions(&listed, notes);
        listed.retain(|&element| self.declares_requirement(element));
        let mut rows = Vec::new();
        for requirement in listed {
            let described = self.settle(|evaluator| evaluator.requirement_row(requirement));
            let mut row = described.unwrap_or_else(|failure| {
                let name = self.place_name(requirement);
                self.note_failure(&name, &failure, notes);
                RequirementRow::default()
            });
            row.name = self.name(requirement);
            let qualified_name = self.ask(|query| query.qualified_name(requirement));
            row.qualified_name = qualified_name.ok().flatten().map(Into::into);
            row.verified_by = each_once(verifiers.remove(&requirement));
            row.satisfied_by = each_once(satisfiers.remove(&requirement));
            let denying = deniers.remove(&requirement).unwrap_or_default();
            row.satisfied_by.retain(|name| !denying.contains(name));
            rows.push(row);
        }
        rows
    }

    /// Whether a usage states a requirement, and does not only mention one or adapt it to a satisfaction or a case.
    fn declares_requirement(&mut self, usage: Number) -> bool {
        let is_candidate = match self.query.class(usage) {
            Class::RequirementUsage | Class::SatisfyRequirementUsage => self
                .declared_targets(usage, Class::ReferenceSubsetting)
                .is_empty(),
            _ => false,
        };
        let Some(membership) = self.query.container(usage).filter(|_| is_candidate) else {
            return is_candidate;
        };
        let is_plain_member = match self.query.class(membership) {
            Class::FeatureMembership => {
                self.is_composite(usage) || self.query.is_a(usage, Class::SatisfyRequirementUsage)
            }
            class => !class.is_a(Class::FeatureMembership),
        };
        let mut outer = usage;
        while let Some(owner) = self.enclosing_type(outer) {
            if !self
                .declared_targets(owner, Class::ReferenceSubsetting)
                .is_empty()
            {
                return false;
            }
            outer = owner;
        }
        is_plain_member
    }

    /// Only usages are listed, so a definition without one would be a gap that nobody sees.
    fn note_unused_definitions(&mut self, elements: &[Number], notes: &mut Notes) {
        let mut used = self.query.new_set();
        for &element in elements {
            let class = self.query.class(element);
            if class.is_a(Class::ConstraintUsage) || class.is_a(Class::RequirementDefinition) {
                used.extend(
                    self.query
                        .declared_generals(element)
                        .unwrap_or_default()
                        .iter(),
                );
            }
        }
        let mut unused = elements.iter().copied().filter(|element| {
            self.query.class(*element) == Class::RequirementDefinition && !used.contains(element)
        });
        if let Some(first) = unused.next() {
            let others = match unused.count() {
                0 => " is".to_owned(),
                count => format!(" and {count} more are"),
            };
            let name = self.place_name(first);
            notes.add(format!(
                "the requirement definition `{name}`{others} not listed, for lack of a usage"
            ));
        }
    }

    fn requirement_row(&mut self, requirement: Number) -> Outcome<RequirementRow> {
        let mut row = RequirementRow::default();
        for &general in self.lineage(&[requirement])?.iter() {
            self.class(general)?;
            let id = || {
                Some(
                    self.query
                        .own_name(general, Property::ShortName)?
                        .to_owned(),
                )
            };
            row.id = row.id.or_else(id);
            if row.text.is_none() {
                row.text = self.documentation(general);
            }
        }
        // A nested requirement is about the subject of its group, unless it has its own.
        let mut group = Some(requirement);
        while let Some(current) = group.filter(|_| row.subject.is_none()) {
            row.subject = self.subject(current)?;
            let owner = self.enclosing_type(current);
            group = owner.filter(|&owner| {
                self.query.is_a(owner, Class::RequirementUsage)
                    || self.query.is_a(owner, Class::RequirementDefinition)
            });
        }
        Ok(row)
    }

    fn documentation(&mut self, element: Number) -> Option<String> {
        let mut comments = self
            .query
            .children(element, crate::semantics::inference::View::Declared);
        comments.retain(|&child| self.query.is_a(child, Class::Documentation));
        let bodies = comments
            .into_iter()
            .filter_map(|it| self.query.text(it, Property::Body));
        let text = bodies.map(str::trim).collect::<Vec<_>>().join("\n\n");
        Some(text.replace("\r\n", "\n")).filter(|text| !text.is_empty())
    }

    /// Such as `vehicle : Drone`. An empty `subject;` is none.
    fn subject(&mut self, requirement: Number) -> Outcome<Option<String>> {
        let Some(&subject) = self
            .members_through(requirement, Class::SubjectMembership)?
            .first()
        else {
            return Ok(None);
        };
        let name = self.declared_name(subject);
        Ok(match (name, self.type_names(&[subject])?) {
            (Some(name), Some(types)) => Some(format!("{name} : {types}")),
            (name, types) => name.or(types),
        })
    }

    /// The own and inherited features that have, or redefine one that has, a membership of this metaclass.
    pub(super) fn members_through(&mut self, owner: Number, class: Class) -> Outcome<Vec<Number>> {
        let mut found = Vec::new();
        for slot in &self.members(&[owner])?.slots {
            let has_role = slot.declarations.iter().any(|&declaration| {
                let membership = self.query.container(declaration);
                membership.is_some_and(|membership| self.query.is_a(membership, class))
            });
            found.extend(Some(slot.facets[0]).filter(|_| has_role));
        }
        Ok(found)
    }

    fn satisfaction(&mut self, satisfy: Number) -> Outcome<(String, Vec<Number>)> {
        Ok((self.satisfier(satisfy)?, self.covered_by(vec![satisfy])?))
    }

    /// A group that is not satisfied may still have satisfied members, so this covers only what it names.
    fn denial(&mut self, satisfy: Number) -> Outcome<(String, Vec<Number>)> {
        let named = self.ask(|query| query.referenced_target(satisfy))?;
        Ok((self.satisfier(satisfy)?, vec![named.unwrap_or(satisfy)]))
    }

    /// The path after `by`, or else that of the element that holds the satisfaction.
    fn satisfier(&mut self, satisfy: Number) -> Outcome<String> {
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
        if steps.is_empty() {
            steps.extend(self.query.parent(satisfy));
        }
        self.path(&steps, None)
    }

    fn verification(&mut self, case: Number) -> Outcome<(String, Vec<Number>)> {
        let mut verified = Vec::new();
        for objective in self.members_through(case, Class::ObjectiveMembership)? {
            verified
                .extend(self.members_through(objective, Class::RequirementVerificationMembership)?);
        }
        Ok((self.place_name(case), self.covered_by(verified)?))
    }

    /// These requirements, those that they refer to or redefine, and those nested in or required by any of them.
    fn covered_by(&mut self, mut pending: Vec<Number>) -> Outcome<Vec<Number>> {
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
            pending.extend(self.ask(|query| query.referenced_target(requirement))?);
            pending.extend(self.declared_targets(requirement, Class::Redefinition));
            if self.may_be_group(requirement)? {
                for slot in &self.members(&[requirement])?.slots {
                    pending.extend(slot.facets.iter().filter(|&&facet| self.must_hold(facet)));
                }
            }
        }
        Ok(covered)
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

/// The names in their order, without repetitions.
fn each_once(names: Option<Vec<String>>) -> Vec<String> {
    let mut names = names.unwrap_or_default();
    let mut seen = std::collections::BTreeSet::new();
    names.retain(|name| seen.insert(name.clone()));
    names
}
