//! What a message calls an element.

use super::verdict::Fault;
use crate::semantics::Node;
use crate::semantics::inference::{Found, Number, Query};
use crate::semantics::notation::write_name;
use crate::{Class, Property};

pub(crate) struct Term<'m> {
    pub name: Name<'m>,
    pub class: Class,
}

pub(crate) enum Name<'m> {
    /// As the notation writes it.
    Written(String),
    /// It has none, so its declaration stands for it.
    Declaration(Node<'m>),
    /// It has none, and is not the model's.
    Unknown,
}

impl<'m> Query<'m> {
    /// The terms of a fault that is reported at `element`.
    pub(super) fn terms(&mut self, element: Number, fault: &Fault) -> Vec<Term<'m>> {
        let mut terms = vec![self.term(element, false)];
        for &other in &fault.others {
            terms.push(self.term(other, true));
        }
        terms.extend(fault.name.iter().map(|name| Term {
            name: Name::Written(in_notation(name)),
            class: Class::Element,
        }));
        terms
    }

    /// A reader knows a membership by its member. With `names_owner`, a feature has its owner's name before its
    /// own, since a redefinition or a rival often has the same.
    fn term(&mut self, mut element: Number, names_owner: bool) -> Term<'m> {
        if self.is_a(element, Class::OwningMembership) {
            element = self.target(element).unwrap_or(element);
        }
        // An end without a name of its own borrows `source` or `target`, which nobody wrote.
        if self.is_true(element, Property::IsEnd)
            && self.own_name(element, Property::Name).is_none()
            && let Ok(Some(connected)) = self.first_target_of(element, Class::ReferenceSubsetting)
            && let Ok(Some(written)) = self.settle(|query| query.written_name(connected, false))
        {
            let name = Name::Written(format!("end ::> {written}"));
            let class = self.class(element);
            return Term { name, class };
        }
        let written = self.settle(|query| query.written_name(element, names_owner));
        let name = match (written, self.node(element)) {
            (Ok(Some(written)), _) => Name::Written(written),
            (_, Some(node)) => Name::Declaration(node),
            _ => Name::Unknown,
        };
        let class = self.class(element);
        Term { name, class }
    }

    fn written_name(&mut self, element: Number, names_owner: bool) -> Found<Option<String>> {
        // A declaration says more than a name that comes with a role, such as `guard` or `accepter`.
        if self.own_name(element, Property::Name).is_none()
            && self.declared(element, Class::Subsetting)?.is_empty()
            && self.naming_feature(element)?.is_some()
            && self.node(element).is_some()
        {
            return Ok(None);
        }
        let Some(name) = self.name_for_people(element)? else {
            let mut steps = Vec::new();
            for step in self.chain(element)?.iter() {
                steps.push(self.name_for_people(step)?.unwrap_or("…".into()));
            }
            return Ok(Some(steps.join(".")).filter(|_| !steps.is_empty()));
        };
        if names_owner
            && let Some(owner) = self.owning_type(element)?
            && let Some(owner_name) = self.name_for_people(owner)?
        {
            return Ok(Some(format!("{owner_name}::{name}")));
        }
        Ok(Some(name))
    }

    fn name_for_people(&mut self, element: Number) -> Found<Option<String>> {
        let name = match self.name(element, Property::Name)? {
            Some(name) => Some(name),
            None => self.name(element, Property::ShortName)?,
        };
        Ok(name.map(|name| in_notation(&name)))
    }
}

fn in_notation(name: &str) -> String {
    let mut written = String::new();
    write_name(name, &mut written);
    written
}
