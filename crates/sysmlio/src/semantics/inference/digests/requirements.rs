//! The rows of requirements. What satisfies and what verifies each is left to [`super::traces`].

use super::{Named, Notes};
use crate::semantics::inference::values::{Evaluator, Outcome};
use crate::semantics::inference::{Number, View};
use crate::store::{Cell, Stored};
use crate::{Class, Property};

#[derive(Default)]
pub(crate) struct RequirementRow {
    pub element: Option<Number>,
    pub id: Option<String>,
    pub name: Option<String>,
    pub qualified_name: Option<String>,
    pub text: Option<String>,
    pub subject: Option<Named>,
    pub satisfied_by: Vec<Named>,
    pub verified_by: Vec<Named>,
}

impl Evaluator<'_> {
    /// The requirements in `root`, or else in the whole model. What satisfies or verifies them may lie anywhere.
    pub fn requirements(&mut self, root: Option<Number>, notes: &mut Notes) -> Vec<RequirementRow> {
        let everything = self.scope(None, notes);
        let mut listed = root.map_or_else(|| everything.clone(), |_| self.scope(root, notes));
        let mut context = self.query.new_set();
        if root.is_some_and(|root| self.query.is_a(root, Class::Feature)) {
            context.extend(&listed);
        }
        let mut traces = self.traces(&everything, &context, notes);
        self.note_unused_definitions(&listed, notes);
        listed.retain(|&element| self.declares_requirement(element));
        self.drop_redefined(root, &mut listed);
        if listed.is_empty() {
            let place = if root.is_some() { "root" } else { "model" };
            notes.add(format!("the {place} holds no requirement"));
        }
        let mut rows = Vec::new();
        for requirement in listed {
            let described = self.settle(|evaluator| evaluator.requirement_row(requirement));
            let mut row = described.unwrap_or_else(|failure| {
                self.note_failure_at(requirement, &failure, notes);
                RequirementRow::default()
            });
            row.name = self.name(requirement);
            let qualified_name = self.ask(|query| query.qualified_name(requirement));
            row.qualified_name = qualified_name.ok().flatten().map(Into::into);
            row.element = Some(requirement);
            [row.satisfied_by, _, row.verified_by] = traces.take(requirement);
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
                let bodies = self
                    .documentation(general)
                    .into_iter()
                    .map(|body| body.text);
                row.text = bodies.reduce(|text, further| text + "\n\n" + &further);
            }
        }
        row.subject = self.subject_in_effect(requirement)?;
        Ok(row)
    }

    /// A nested requirement is about the subject of its group, unless it has its own.
    pub(super) fn subject_in_effect(&mut self, requirement: Number) -> Outcome<Option<Named>> {
        let mut group = Some(requirement);
        while let Some(current) = group {
            if let Some(subject) = self.subject(current)? {
                return Ok(Some(subject));
            }
            let owner = self.enclosing_type(current);
            group = owner.filter(|&owner| {
                self.query.is_a(owner, Class::RequirementUsage)
                    || self.query.is_a(owner, Class::RequirementDefinition)
            });
        }
        Ok(None)
    }

    /// The bodies of an element's documentation, each with its comment. Some tools give a requirement only its `text`.
    pub fn documentation(&mut self, element: Number) -> Vec<Named> {
        let mut bodies = Vec::new();
        for child in self.query.children(element, View::Declared) {
            if self.query.is_a(child, Class::Documentation) {
                bodies.extend(
                    self.query
                        .text(child, Property::Body)
                        .map(|body| (body, child)),
                );
            }
        }
        let supplied = self
            .query
            .node(element)
            .and_then(|node| node.supplied(Property::Text));
        if let (Some(Cell::Texts(texts)), true) = (supplied, bodies.is_empty()) {
            let texts = self.query.context.store().texts.get_all(texts);
            bodies.extend(texts.map(|text| (text, element)));
        }
        bodies.retain(|(body, _)| !body.trim().is_empty());
        let named = |(body, element): (&str, Number)| Named {
            text: body.trim().replace("\r\n", "\n"),
            element,
        };
        bodies.into_iter().map(named).collect()
    }

    /// Such as `vehicle : Drone`. An empty `subject;` is none.
    fn subject(&mut self, requirement: Number) -> Outcome<Option<Named>> {
        let Some(&subject) = self
            .members_through(requirement, Class::SubjectMembership)?
            .first()
        else {
            return Ok(None);
        };
        let text = self.name_and_types(subject)?;
        Ok(text.map(|text| Named {
            text,
            element: subject,
        }))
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
}
