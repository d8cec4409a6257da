//! Connections, interfaces, bindings, allocations, flows and messages, with their ends as paths.

use super::{Named, Notes};
use crate::Class;
use crate::semantics::inference::Number;
use crate::semantics::inference::values::{Evaluator, Outcome};

/// What each kind is called. A connector is of the first that fits.
const KINDS: [(Class, &str); 7] = [
    (Class::SuccessionFlow, "succession flow"),
    (Class::Flow, "flow"),
    (Class::BindingConnector, "binding"),
    (Class::InterfaceUsage, "interface"),
    (Class::AllocationUsage, "allocation"),
    (Class::ConnectionUsage, "connection"),
    (Class::Connector, "connector"),
];

#[derive(Clone, Default)]
pub(crate) struct End {
    pub path: Option<Named>,
    pub types: Option<Named>,
}

#[derive(Clone)]
pub(crate) struct ConnectionRow {
    pub element: Number,
    pub kind: &'static str,
    pub name: Option<String>,
    pub owner: Option<Named>,
    pub from: End,
    pub to: End,
    pub payload: Option<Named>,
}

/// What a connector of this metaclass is called. A succession that only orders steps is none of the kinds.
pub(super) fn kind_of(class: Class) -> Option<&'static str> {
    let only_orders = class.is_a(Class::Succession) && !class.is_a(Class::Flow);
    let found = KINDS.iter().find(|(kind, _)| class.is_a(*kind));
    found.filter(|_| !only_orders).map(|&(_, name)| name)
}

impl Evaluator<'_> {
    /// One row for each connector, or for each of its targets if it has several.
    pub fn connections(&mut self, root: Option<Number>, notes: &mut Notes) -> Vec<ConnectionRow> {
        let mut rows = Vec::new();
        let mut scope = self.scope(root, notes);
        self.drop_redefined(root, &mut scope);
        for connector in scope {
            let kind = kind_of(self.query.class(connector));
            let Some(kind) = kind.filter(|_| !self.query.is_implied(connector)) else {
                continue;
            };
            let owner = self.query.parent(connector);
            let row = ConnectionRow {
                element: connector,
                kind,
                name: self.declared_name(connector),
                owner: owner
                    .filter(|&it| self.name(it).is_some() || self.query.is_a(it, Class::Type))
                    .map(|it| self.named_place(it)),
                from: End::default(),
                to: End::default(),
                payload: None,
            };
            match self.settle(|evaluator| evaluator.with_ends(connector, row.clone())) {
                Ok(found) => rows.extend(found),
                Err(failure) => {
                    self.note_failure_at(connector, &failure, notes);
                    rows.push(row);
                }
            }
        }
        rows
    }

    fn with_ends(
        &mut self,
        connector: Number,
        mut row: ConnectionRow,
    ) -> Outcome<Vec<ConnectionRow>> {
        let paths;
        (row.kind, paths) = self.kind_and_paths(connector, row.kind)?;
        if let Some(payload) = self.payload_feature(connector)? {
            let name = self.declared_name(payload).map(|text| Named {
                text,
                element: payload,
            });
            row.payload = self.type_names(&[payload])?.or(name);
        }
        let viewpoint = self.enclosing_type(connector);
        let mut ends = Vec::new();
        for steps in paths {
            ends.push(match steps.last() {
                Some(&last) => End {
                    path: self.named_path(&steps, viewpoint)?,
                    types: self.type_names(&[last])?,
                },
                None => End::default(),
            });
        }
        ends.resize(ends.len().max(2), End::default());
        row.from = ends.remove(0);
        let rows = ends
            .into_iter()
            .map(|to| ConnectionRow { to, ..row.clone() });
        Ok(rows.collect())
    }

    /// The paths to its ends, and its kind, which is `message` for a flow that is one.
    pub(super) fn kind_and_paths(
        &mut self,
        connector: Number,
        kind: &'static str,
    ) -> Outcome<(&'static str, Vec<Vec<Number>>)> {
        let mut paths = self.end_steps(connector)?;
        if !paths.is_empty() || self.query.class(connector) != Class::FlowUsage {
            return Ok((kind, paths));
        }
        // A message has no ends of its own, and names its events by parameters.
        for event in self.ask(|query| query.owned_parameters(connector))?.iter() {
            paths.push(self.steps_of_end(event)?);
        }
        Ok(("message", paths))
    }

    pub(super) fn payload_feature(&mut self, connector: Number) -> Outcome<Option<Number>> {
        if !self.query.is_a(connector, Class::Flow) {
            return Ok(None);
        }
        let members = self.members(&[connector])?;
        let mut features = members.slots.iter().map(|slot| slot.facets[0]);
        Ok(features.find(|&it| self.query.is_a(it, Class::PayloadFeature)))
    }

    /// For each end outside the library, the features that lead to what it is attached to.
    fn end_steps(&mut self, connector: Number) -> Outcome<Vec<Vec<Number>>> {
        let mut paths = Vec::new();
        for end in self.ask(|query| query.ends(connector))?.iter() {
            if !self.is_standard(end) {
                paths.push(self.steps_of_end(end)?);
            }
        }
        if paths.iter().all(Vec::is_empty) {
            let related = self.ask(|query| query.related_features(connector))?;
            if !related.is_empty() {
                return related.iter().map(|feature| self.steps(feature)).collect();
            }
        }
        Ok(paths)
    }

    fn lies_in_connector(&mut self, feature: Number) -> bool {
        let owner = self.enclosing_type(feature);
        owner.is_some_and(|owner| self.query.is_a(owner, Class::Relationship))
    }

    fn steps_of_end(&mut self, end: Number) -> Outcome<Vec<Number>> {
        for declaration in self.with_all_redefined(end)? {
            self.class(declaration)?;
            let mut steps = Vec::new();
            if let Some(&referenced) = self
                .declared_targets(declaration, Class::ReferenceSubsetting)
                .first()
            {
                steps = self.steps(referenced)?;
            } else if let Some(value) = self.ask(|query| query.value_of(declaration))? {
                steps = self.steps_of_expression(value)?;
            } else if let Some(&redefined) = self
                .declared_targets(declaration, Class::Redefinition)
                .first()
                && !self.is_standard(redefined)
                && !self.lies_in_connector(redefined)
            {
                // People also attach an end by redefining, as in `end :>> engine`.
                steps = self.steps(redefined)?;
            }
            // The end of a flow has the last step as a feature of its own.
            if self.query.is_a(declaration, Class::FlowEnd)
                && let Some(&feature) = self.declared_features(declaration).first()
                && let Some(&last) = self.declared_targets(feature, Class::Redefinition).first()
            {
                steps.extend(self.steps(last)?);
            }
            if !steps.is_empty() {
                return Ok(steps);
            }
        }
        Ok(Vec::new())
    }
}
