//! The transitions of state machines.

use super::{Named, Notes};
use crate::semantics::inference::Number;
use crate::semantics::inference::values::{Evaluator, Outcome};
use crate::store::Stored;
use crate::{Class, Property};

pub(crate) struct TransitionRow {
    /// A transition, or a succession such as the one from `entry` to the first state.
    pub element: Number,
    pub name: Option<String>,
    pub machine: Named,
    pub source: Option<Named>,
    pub target: Option<Named>,
}

impl Evaluator<'_> {
    pub fn transitions(&mut self, root: Option<Number>, notes: &mut Notes) -> Vec<TransitionRow> {
        let mut rows = Vec::new();
        for element in self.scope(root, notes) {
            let class = self.query.class(element);
            if !matches!(class, Class::TransitionUsage | Class::SuccessionAsUsage) {
                continue;
            }
            let Some(machine) = self.enclosing_type(element) else {
                continue;
            };
            if !self.query.is_a(machine, Class::StateUsage)
                && !self.query.is_a(machine, Class::StateDefinition)
            {
                continue;
            }
            let states = self.settle(|evaluator| evaluator.named_states(element, machine));
            let [source, target] = states.unwrap_or_else(|failure| {
                self.note_failure_at(element, &failure, notes);
                [None, None]
            });
            rows.push(TransitionRow {
                element,
                name: self.declared_name(element),
                machine: self.named_place(machine),
                source,
                target,
            });
        }
        rows
    }

    /// What a transition or a succession leaves, and what it leads to. Either may be a chain.
    pub(super) fn source_and_target(&mut self, element: Number) -> Outcome<[Option<Number>; 2]> {
        self.ask(|query| {
            if !query.is_a(element, Class::TransitionUsage) {
                return query
                    .related_features(element)
                    .map(|ends| [ends.at(0), ends.at(1)]);
            }
            let (source, target) = (
                query.transition_source(element)?,
                query.transition_target(element)?,
            );
            // In older exports the ends of its succession refer to nothing, and only the transition names its states.
            let mut supplied =
                |property| Some(query.follow(query.node(element)?.supplied_link(property)?));
            Ok([
                source.or_else(|| supplied(Property::Source)),
                target.or_else(|| supplied(Property::Target)),
            ])
        })
    }

    fn named_states(&mut self, element: Number, machine: Number) -> Outcome<[Option<Named>; 2]> {
        let [source, target] = self.source_and_target(element)?;
        let mut name =
            |state: Option<Number>| state.map_or(Ok(None), |it| self.named_state(it, machine));
        Ok([name(source)?, name(target)?])
    }

    fn named_state(&mut self, state: Number, machine: Number) -> Outcome<Option<Named>> {
        let membership = self.query.container(state);
        if membership.is_some_and(|it| self.query.has_text(it, Property::Kind, "entry"))
            && self.declared_name(state).is_none()
        {
            return Ok(Some(Named {
                text: "entry".into(),
                element: state,
            }));
        }
        let steps = self.steps(state)?;
        self.named_path(&steps, Some(machine))
    }
}
