//! What the subject and its members specialize, and what satisfies and verifies a requirement.

use super::contents::Subject;
use super::{Builder, Edge, NO_ROOM, Place, SUBJECT, Shape, caption};
use crate::operations::query::outer;
use crate::semantics::ElementNumber;
use crate::{Class, Element};

/// The subject has at most this many supertypes around it, and as many of each kind of trace.
const MAX_NEIGHBOURS: usize = 12;

impl<'m> Builder<'m> {
    /// Adds an edge from each box in the subject to each other one there that it specializes.
    pub(super) fn add_specializations_among_members(&mut self) {
        // They would cut across connections and the order of steps, and the titles say as much.
        if self.diagram.kind != Subject::Package && !self.diagram.edges.is_empty() {
            return;
        }
        for position in 0..self.diagram.nodes.len() {
            let node = &self.diagram.nodes[position];
            let is_member = node.parent == Some(SUBJECT) && node.shape == Shape::Box;
            let Some(member) = node.element.filter(|_| is_member) else {
                continue;
            };
            let generals = self.evaluator().generals_of(member.number());
            for general in generals {
                if let Some(&Place::Node(target)) = self.places.get(&(SUBJECT, general))
                    && target != position
                    && self.diagram.nodes[target].element == self.present(general)
                {
                    self.add_specialization(position, member, target, general);
                }
            }
        }
    }

    pub(super) fn add_surroundings(&mut self, subject: Element<'m>) {
        let generals = self.evaluator().generals_of(subject.number());
        for (position, general) in generals.into_iter().enumerate() {
            if position >= MAX_NEIGHBOURS {
                self.leave_out_if_present(general);
                continue;
            }
            let node = self.add_general(general);
            self.add_specialization(SUBJECT, subject, node, general);
        }
        if self.diagram.kind == Subject::Requirement {
            self.add_traces(subject);
        }
    }

    fn add_general(&mut self, general: ElementNumber) -> usize {
        let element = self.present(general);
        let heading = match element {
            None => (
                "not in this model".into(),
                self.evaluator().plain_name(general),
            ),
            Some(element) if general.is_of_library() => {
                ("standard library".into(), outer::display_name(element))
            }
            Some(element) => caption(element),
        };
        let node = self.add_node(None, Shape::Elsewhere, element, heading);
        // The subject shows only its nearest text, and its definition may have another.
        if let Some(element) = element
            && self.diagram.kind == Subject::Requirement
        {
            self.add_text(node, element);
            let text_of = |node: usize| {
                let first = self.diagram.nodes[node].compartments.first();
                first.map(|compartment| &compartment.lines)
            };
            if text_of(node) == text_of(SUBJECT) {
                self.diagram.nodes[node].compartments.clear();
            }
        }
        node
    }

    fn add_specialization(
        &mut self,
        from: usize,
        specific: Element,
        to: usize,
        general: ElementNumber,
    ) {
        let is_typing = specific.is_a(Class::Feature)
            && match self.present(general) {
                Some(general) => !general.is_a(Class::Feature),
                None => self.evaluator().is_typed_by(specific.number(), general),
            };
        let conjugated = self
            .evaluator()
            .declared_targets(specific.number(), Class::Conjugation);
        let (kind, label) = match (conjugated.contains(&general), is_typing) {
            (true, _) => ("conjugation", "«conjugate»"),
            (false, true) => ("typing", ""),
            (false, false) => ("specialization", ""),
        };
        self.diagram.edges.push(Edge {
            kind,
            from,
            to,
            label: label.into(),
            element: None,
        });
    }

    fn add_traces(&mut self, requirement: Element<'m>) {
        let traces = self.evaluator().traces_of(requirement.number());
        for (kind, tracers) in traces {
            for (position, tracer) in tracers.into_iter().enumerate() {
                if position >= MAX_NEIGHBOURS {
                    self.leave_out_if_present(tracer.element);
                    continue;
                }
                let element = self.present(tracer.element);
                let keyword = element.map(|it| caption(it).0).unwrap_or_default();
                let from = self.add_node(None, Shape::Elsewhere, element, (keyword, tracer.text));
                self.diagram.edges.push(Edge {
                    kind,
                    from,
                    to: SUBJECT,
                    label: format!("«{kind}»"),
                    element: None,
                });
            }
        }
    }

    fn leave_out_if_present(&mut self, number: ElementNumber) {
        if let Some(element) = self.present(number) {
            self.leave_out(element, NO_ROOM);
        }
    }
}
