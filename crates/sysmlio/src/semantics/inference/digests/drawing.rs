//! The facts that a diagram needs, one question at a time.
//!
//! A diagram shows what is known. So where a missing element hides something, these give what they have found.

use super::{Named, Notes};
use crate::semantics::inference::values::{Evaluator, Outcome};
use crate::semantics::inference::{Number, View};
use crate::{Class, Property};

/// What a connector, a transition or a dependency joins.
pub(crate) struct Joint {
    pub kind: &'static str,
    pub name: Option<String>,
    /// For each end, the features that lead to what it is attached to.
    pub paths: Vec<Vec<Number>>,
    /// How many of the first paths are sources. Only a dependency has several.
    pub sources: usize,
    /// What a flow or a message carries.
    pub payload: Option<String>,
}

impl Evaluator<'_> {
    /// The element, and all that it specializes outside the standard library, nearest first. Some may be missing.
    pub fn with_generals(&mut self, element: Number) -> Vec<Number> {
        if !self.query.is_a(element, Class::Type) {
            return vec![element];
        }
        let lineage = self.settle(|evaluator| evaluator.lineage(&[element]));
        lineage.map_or_else(|_| vec![element], |lineage| lineage.to_vec())
    }

    /// The element and all that it redefines, nearest first.
    pub fn with_redefined(&mut self, element: Number) -> Vec<Number> {
        if !self.query.is_a(element, Class::Feature) {
            return vec![element];
        }
        let declarations = self.settle(|evaluator| evaluator.with_all_redefined(element));
        declarations.unwrap_or_else(|_| vec![element])
    }

    /// What it is declared to specialize directly. A chain of features gives its last one.
    pub fn generals_of(&mut self, element: Number) -> Vec<Number> {
        if !self.query.is_a(element, Class::Type) {
            return Vec::new();
        }
        let generals = self.ask(|query| {
            let declared = query.declared_generals(element)?;
            declared.iter().map(|it| query.feature_target(it)).collect()
        });
        self.query.distinct(generals.unwrap_or_default())
    }

    pub fn is_typed_by(&mut self, feature: Number, general: Number) -> bool {
        let mut types = self.declared_targets(feature, Class::FeatureTyping);
        types.extend(self.query.types_without_typing(feature));
        types.contains(&general)
    }

    /// Whether a connector is attached to anything, or may be if the model were whole.
    pub fn has_ends(&mut self, connector: Number) -> bool {
        let joint = self.joint(connector);
        joint.map_or(true, |it| it.paths.iter().any(|path| !path.is_empty()))
    }

    /// The error says why its ends cannot be worked out.
    pub fn joint(&mut self, element: Number) -> Result<Joint, String> {
        let joint = self.settle(|evaluator| evaluator.work_out_joint(element));
        joint.map_err(|failure| self.explain(&failure, None))
    }

    fn work_out_joint(&mut self, element: Number) -> Outcome<Joint> {
        let class = self.query.class(element);
        let mut joint = Joint {
            kind: "dependency",
            name: self.declared_name(element),
            paths: Vec::new(),
            sources: 1,
            payload: None,
        };
        if class == Class::Dependency {
            let clients = self.ask(|query| query.elements(element, Property::Client))?;
            let suppliers = self.ask(|query| query.elements(element, Property::Supplier))?;
            joint.sources = clients.len();
            let ends = clients.iter().chain(suppliers.iter());
            joint.paths = ends.map(|end| vec![end]).collect();
            if clients.is_empty() || suppliers.is_empty() {
                joint.paths.clear();
            }
        } else if let Some(kind) = super::connections::kind_of(class) {
            (joint.kind, joint.paths) = self.kind_and_paths(element, kind)?;
            if class.is_a(Class::Flow) {
                if joint.paths.is_empty() {
                    joint.paths = self.events_of_message(element)?;
                }
                joint.payload = self.carried(element, &joint)?;
            }
        } else {
            joint.kind = match class {
                Class::TransitionUsage => "transition",
                _ => "succession",
            };
            for end in self.source_and_target(element)? {
                let path = end.map(|end| self.steps(end)).transpose()?;
                joint.paths.push(path.unwrap_or_default());
            }
        }
        Ok(joint)
    }

    /// The payload with its name. A flow that declares none carries the values of the feature that it comes from, unless
    /// that is only a place such as a port.
    fn carried(&mut self, flow: Number, joint: &Joint) -> Outcome<Option<String>> {
        if let Some(payload) = self.payload_feature(flow)? {
            return self.name_and_types(payload);
        }
        let source = joint.paths.first().and_then(|path| path.last().copied());
        let Some(source) = source.filter(|it| !it.is_missing() && joint.kind != "message") else {
            return Ok(None);
        };
        let places = [Class::PortUsage, Class::PartUsage, Class::ActionUsage];
        let is_place = places
            .into_iter()
            .any(|class| self.query.is_a(source, class));
        if is_place && self.query.direction(source).is_none() {
            return Ok(None);
        }
        Ok(self.type_names(&[source])?.map(|types| types.text))
    }

    /// The ends of a message that names none. Its events then name it, as `event request.sourceEvent;` does. Each path
    /// leads from the message's owner to such an event.
    fn events_of_message(&mut self, message: Number) -> Outcome<Vec<Vec<Number>>> {
        let mut paths = vec![Vec::new(); 2];
        let mut pending = Vec::from_iter(self.query.parent(message).map(|it| (it, Vec::new())));
        while let Some((owner, path)) = pending.pop() {
            for child in self.query.children(owner, View::Declared) {
                self.spend(1 + path.len())?;
                let class = self.query.class(child);
                if !class.is_a(Class::OccurrenceUsage) || class.is_a(Class::Connector) {
                    continue;
                }
                let longer = [&path[..], &[child]].concat();
                for named in self.declared_targets(child, Class::ReferenceSubsetting) {
                    if let [first, event] = self.steps(named)?[..]
                        && first == message
                    {
                        match self.name(event).as_deref() {
                            Some("sourceEvent") => paths[0] = longer.clone(),
                            Some("targetEvent") => paths[1] = longer.clone(),
                            _ => {}
                        }
                    }
                }
                pending.push((child, longer));
            }
        }
        Ok(paths)
    }

    /// The subject of a requirement, which may be that of a group around it.
    pub fn subject_of(&mut self, requirement: Number) -> Option<Number> {
        let subject = self.settle(|evaluator| evaluator.subject_in_effect(requirement));
        Some(subject.ok()??.element)
    }

    /// What satisfies a requirement, what is said not to, and what verifies it, each after the keyword that says so.
    pub fn traces_of(&mut self, requirement: Number) -> [(&'static str, Vec<Named>); 3] {
        let notes = &mut Notes::default();
        let everything = self.scope(None, notes);
        let mut traces = self.traces(&everything, &self.query.new_set(), notes);
        let [satisfiers, deniers, verifiers] = traces.take(requirement);
        [
            ("satisfy", satisfiers),
            ("not satisfy", deniers),
            ("verify", verifiers),
        ]
    }
}
