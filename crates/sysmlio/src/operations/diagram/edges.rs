//! Turns connectors, transitions and dependencies into edges.
//!
//! An end is a path of features, such as `software.controller.speedPort`. It is followed as far as there are nodes. What
//! is left of it becomes a port with that rest as its name, which the graphical notation calls a proxy.

use super::contents::{self, Subject};
use super::{Builder, Edge, NO_ROOM, Place, SUBJECT, Shape, caption};
use crate::operations::query::{label, outer};
use crate::semantics::inference::digests::Joint;
use crate::semantics::{ElementNumber, Node, tree};
use crate::{Class, Element, Property};

const MAX_EDGES: usize = 100;

/// The kinds of edge that lead from one step to the next, and so end at a box and not at a feature of it.
const ORDERING_KINDS: [&str; 2] = ["succession", "transition"];
/// The kinds of edge that carry a payload. They end at the last port on their path, or else at a box.
const CARRYING_KINDS: [&str; 3] = ["flow", "succession flow", "message"];

/// Where an edge ends.
struct End {
    node: usize,
    /// The features inside the node that the path goes on to.
    rest: Vec<ElementNumber>,
}

/// Why an edge is left out.
type Reason = &'static str;

impl<'m> Builder<'m> {
    pub(super) fn add_connectors(&mut self) {
        for (holder, connector) in std::mem::take(&mut self.connectors) {
            if self.diagram.edges.len() >= MAX_EDGES {
                self.leave_out(connector, NO_ROOM);
                continue;
            }
            let joint = self.evaluator().joint(connector.number());
            let drawn = joint.and_then(|it| Ok(self.add_connector(holder, connector, &it)?));
            if let Err(reason) = drawn {
                self.leave_out(connector, reason);
            }
            if connector.is_a(Class::Connector) {
                for inner in contents::listed_in(connector)
                    .into_iter()
                    .filter(|&it| contents::is_edge(it))
                {
                    self.leave_out(inner, "it lies inside another connection");
                }
            }
        }
    }

    /// Adds an edge from each source to each target.
    fn add_connector(
        &mut self,
        holder: usize,
        connector: Element<'m>,
        joint: &Joint,
    ) -> Result<(), Reason> {
        if joint.paths.len() < 2 || joint.paths.iter().any(Vec::is_empty) {
            return Err("it does not say what each of its ends is attached to");
        }
        if joint.paths.iter().flatten().any(|step| step.is_missing()) {
            return Err("one of its ends is not in the model");
        }
        if joint.sources * (joint.paths.len() - joint.sources) > MAX_EDGES {
            return Err(NO_ROOM);
        }
        let paths: Vec<_> = (joint.paths.iter())
            .map(|path| self.with_owners(holder, &self.as_inherited(holder, connector, path)))
            .collect();
        // No node is made for an edge that is then left out.
        let mut far_side = Some(holder);
        for path in &paths {
            match self.first_place(holder, path) {
                Some((_, Place::Unreachable(reason), _)) => return Err(reason),
                // What the subject itself is joined to stands outside it.
                Some((_, Place::Node(SUBJECT), [])) if holder == SUBJECT => far_side = None,
                _ => {}
            }
        }
        let mut ends = Vec::new();
        for path in &paths {
            ends.push(match self.first_place(holder, path) {
                Some((_, Place::Node(node), rest)) => self.end_below(node, rest, joint.kind),
                Some((scope, Place::WithoutNode(member), rest)) => {
                    let node = self.promote(scope, member);
                    self.end_below(node, rest, joint.kind)
                }
                _ => End {
                    node: self.node_from_elsewhere(holder, far_side, path),
                    rest: Vec::new(),
                },
            });
        }
        let (sources, targets) = ends.split_at(joint.sources);
        for from in sources {
            for to in targets {
                let label = self.edge_label(connector, joint, from, to);
                self.diagram.edges.push(Edge {
                    kind: joint.kind,
                    from: from.node,
                    to: to.node,
                    label,
                    element: Some(connector),
                });
            }
        }
        Ok(())
    }

    /// A path that names the connector's owner means whatever has inherited the connector.
    fn as_inherited(
        &self,
        holder: usize,
        connector: Element,
        path: &[ElementNumber],
    ) -> Vec<ElementNumber> {
        let owner = connector.stored().and_then(tree::parent).map(Node::number);
        let heir = self.diagram.nodes[holder].element.map(Element::number);
        let in_heir = |&step: &ElementNumber| heir.filter(|_| Some(step) == owner).unwrap_or(step);
        path.iter().map(in_heir).collect()
    }

    /// Completes a path that begins deeper than the holder's members, as `engine::fuelPort` does. Some tools also name a
    /// port of a definition alone, which is enough where only one part has it.
    fn with_owners(&self, holder: usize, path: &[ElementNumber]) -> Vec<ElementNumber> {
        let mut longer = path.to_vec();
        while self.first_place(holder, &longer).is_none() {
            let first = self.model.numbered(longer[0]);
            let owner = first.stored().and_then(tree::parent);
            match owner.map(|owner| self.model.element(owner)) {
                Some(owner) if owner.is_a(Class::Feature) => longer.insert(0, owner.number()),
                _ => return self.through_only_part(holder, path),
            }
        }
        longer
    }

    fn through_only_part(&self, holder: usize, path: &[ElementNumber]) -> Vec<ElementNumber> {
        let nodes = self.diagram.nodes.iter().enumerate();
        let mut parts = nodes.filter_map(|(position, node)| {
            let has_feature = self.places.contains_key(&(position, path[0]));
            node.element
                .filter(|_| node.parent == Some(holder) && has_feature)
        });
        match (parts.next(), parts.next()) {
            (Some(only), None) => [&[only.number()], path].concat(),
            _ => path.to_vec(),
        }
    }

    /// Where a path enters the diagram: the node that has its first step as a member, the place of that, and the further
    /// steps. A path may also begin at that node itself, as `vehicle.port` does inside `vehicle`.
    fn first_place<'p>(
        &self,
        holder: usize,
        path: &'p [ElementNumber],
    ) -> Option<(usize, Place<'m>, &'p [ElementNumber])> {
        for scope in self.with_outer_nodes(holder) {
            if let Some(&place) = self.places.get(&(scope, path[0])) {
                return Some((scope, place, &path[1..]));
            }
        }
        for scope in self.with_outer_nodes(holder) {
            let element = self.diagram.nodes[scope].element?;
            let itself = self.evaluator().with_redefined(element.number());
            if let Some(position) = path.iter().position(|step| itself.contains(step)) {
                return Some((scope, Place::Node(scope), &path[position + 1..]));
            }
        }
        None
    }

    /// Follows the rest of a path from a node.
    fn end_below(&mut self, mut node: usize, mut rest: &[ElementNumber], kind: &str) -> End {
        while let Some((&step, further)) = rest.split_first() {
            node = match self.places.get(&(node, step)) {
                Some(&Place::Node(inner)) => inner,
                Some(&Place::WithoutNode(member)) if node == SUBJECT => self.promote(node, member),
                _ => break,
            };
            rest = further;
        }
        let is_port = |&step: &ElementNumber| self.model.numbered(step).is_a(Class::PortUsage);
        let proxy_length = match kind {
            _ if ORDERING_KINDS.contains(&kind) => 0,
            _ if CARRYING_KINDS.contains(&kind) => {
                rest.iter().rposition(is_port).map_or(0, |last| last + 1)
            }
            _ => rest.len(),
        };
        let (to_proxy, rest) = rest.split_at(proxy_length);
        End {
            node: self.proxy(node, to_proxy),
            rest: rest.to_vec(),
        }
    }

    /// Gives a node to a member that a compartment would otherwise list.
    fn promote(&mut self, holder: usize, member: Element<'m>) -> usize {
        let is_in_package = self.diagram.kind == Subject::Package;
        let (shape, heading) = if contents::is_entry(member) {
            (Shape::Start, Default::default())
        } else if is_in_package || is_drawn_as_box(member) {
            (Shape::Box, caption(member))
        } else {
            let name = self.evaluator().step_name(member.number());
            (Shape::Port, (caption(member).0, name))
        };
        // An entry action that does something stays listed beside the start that stands for it.
        let stays_listed = match shape {
            Shape::Start => self.does_something(member),
            _ => shape == Shape::Port,
        };
        if !stays_listed {
            self.remove_line(holder, member);
        }
        let node = self.add_node(Some(holder), shape, Some(member), heading);
        for ((owner, _), place) in &mut self.places {
            if *owner == holder && matches!(*place, Place::WithoutNode(listed) if listed == member)
            {
                *place = Place::Node(node);
            }
        }
        node
    }

    fn does_something(&self, action: Element<'m>) -> bool {
        let is_plain =
            action.is_a(Class::PerformActionUsage) || action.class() == Some(Class::ActionUsage);
        !is_plain
            || !self.evaluator().generals_of(action.number()).is_empty()
            || !contents::listed_in(action).is_empty()
    }

    /// The node for a path that begins outside the diagram. Every behavior inherits `start` and `done` from the library.
    fn node_from_elsewhere(
        &mut self,
        holder: usize,
        far_side: Option<usize>,
        path: &[ElementNumber],
    ) -> usize {
        let title = self.path_text(path);
        let last = self.model.numbered(path[path.len() - 1]);
        let is_standard = self.evaluator().is_standard(path[0]);
        let shape = match title.as_str() {
            "start" if is_standard => Shape::Start,
            "done" if is_standard => Shape::Done,
            _ => Shape::Elsewhere,
        };
        let key = (
            holder,
            outer::display_name(self.model.numbered(path[0])) + &title,
        );
        if let Some(&node) = self.end_nodes.get(&key) {
            return node;
        }
        let (parent, heading) = match shape {
            Shape::Elsewhere if self.diagram.nodes.iter().any(|node| node.title == title) => {
                (far_side, (caption(last).0, outer::display_name(last)))
            }
            Shape::Elsewhere => (far_side, (caption(last).0, title)),
            _ => (Some(holder), Default::default()),
        };
        let node = self.add_node(parent, shape, Some(last), heading);
        self.end_nodes.insert(key, node);
        node
    }

    /// A port that stands for a feature somewhere inside a node, or that node itself if the path is empty.
    fn proxy(&mut self, node: usize, path: &[ElementNumber]) -> usize {
        let Some(&last) = path.last() else {
            return node;
        };
        let mut title = self.path_text(path);
        let mut holder = node;
        match (
            self.diagram.nodes[node].shape,
            self.diagram.nodes[node].parent,
        ) {
            (Shape::Box, _) => {}
            (Shape::Port, Some(parent)) => {
                title = format!("{}.{title}", self.diagram.nodes[node].title);
                holder = parent;
            }
            _ => return node,
        }
        if let Some(&known) = self.end_nodes.get(&(holder, title.clone())) {
            return known;
        }
        let feature = self.model.numbered(last);
        let heading = (caption(feature).0, title.clone());
        let proxy = self.add_node(Some(holder), Shape::Port, Some(feature), heading);
        self.end_nodes.insert((holder, title), proxy);
        proxy
    }

    fn path_text(&self, path: &[ElementNumber]) -> String {
        let names = path.iter().map(|&step| self.evaluator().step_name(step));
        names.collect::<Vec<_>>().join(".")
    }

    fn edge_label(&self, connector: Element, joint: &Joint, from: &End, to: &End) -> String {
        let name = joint.name.clone().unwrap_or_default();
        if CARRYING_KINDS.contains(&joint.kind) {
            return self.label_with_payload(joint, from, to);
        }
        let mut words = match joint.kind {
            "binding" => vec![name, "=".into()],
            "allocation" => vec!["«allocate»".into(), name],
            "transition" => self.transition_words(connector, from),
            _ => vec![name],
        };
        // The edge ends at a box, so its label says which step inside is meant.
        for (preposition, end) in [("from", from), ("to", to)] {
            if !end.rest.is_empty() {
                words.push(format!("{preposition} {}", self.path_text(&end.rest)));
            }
        }
        words.retain(|word| !word.is_empty());
        words.join(" ")
    }

    /// Such as `supply of Fuel (drawn → taken)`. The features at the ends tell apart two flows between the same boxes.
    fn label_with_payload(&self, joint: &Joint, from: &End, to: &End) -> String {
        let carried: Vec<_> = joint.name.iter().chain(&joint.payload).cloned().collect();
        let carried = carried.join(" of ");
        let mut ends = [from, to].map(|end| self.path_text(&end.rest)).to_vec();
        ends.dedup();
        let ends = ends.join(" → ");
        // `Fuel (fuel)` would say nothing more.
        let is_said = ends.is_empty()
            || carried
                .split(' ')
                .any(|word| word.eq_ignore_ascii_case(&ends));
        match (carried.is_empty(), is_said) {
            (_, true) => carried,
            (true, false) => ends.trim().into(),
            (false, false) => format!("{carried} ({})", ends.trim()),
        }
    }

    /// `trigger [guard] / effect`, with those of the three that it has.
    fn transition_words(&self, transition: Element, from: &End) -> Vec<String> {
        let clauses = transition.stored().map(label::transition_clauses);
        let [trigger, guard, effect] = clauses.unwrap_or_default();
        let leaves_decision = self.diagram.nodes[from.node].shape == Shape::Decision;
        let guard = guard.or_else(|| leaves_decision.then(|| "else".into()));
        let words = [
            trigger,
            guard.map(|guard| format!("[{guard}]")),
            effect.map(|effect| format!("/ {effect}")),
        ];
        words.into_iter().flatten().collect()
    }
}

/// Attributes, ports and parameters sit on the border of their owner.
fn is_drawn_as_box(member: Element) -> bool {
    let has_direction = member
        .get(Property::Direction)
        .is_ok_and(|direction| !direction.is_empty());
    !member.is_a(Class::AttributeUsage) && !member.is_a(Class::PortUsage) && !has_direction
}
