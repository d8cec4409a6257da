//! The subject's node, and the boxes, ports and compartments inside it.

use std::collections::VecDeque;

use super::contents::{self, Member, Role, STATE_ACTIONS, Subject};
use super::{Builder, Compartment, NO_ROOM, Place, SUBJECT, Shape, caption};
use crate::base::sorting;
use crate::operations::query::label;
use crate::semantics::ElementNumber;
use crate::{Class, Element};

const MAX_BOXES: usize = 40;
/// A box has at most this many ports, and then those at which an edge ends.
const MAX_PORTS: usize = 16;
/// A state or an action inside the subject shows its own steps while the diagram has no more nodes than this.
const MAX_NODES_TO_NEST: usize = 32;
const MAX_LINES_OF_SUBJECT: usize = 40;
const MAX_LINES_OF_MEMBER: usize = 5;

/// These compartments come first, in this order.
const FIRST_COMPARTMENTS: [&str; 7] = [
    "text",
    STATE_ACTIONS,
    "subject",
    "parameters",
    "attributes",
    "assumes",
    "requires",
];
/// Keywords that only repeat the title of their compartment.
const REPEATED_KEYWORDS: [&str; 16] = [
    "action",
    "actor",
    "assume",
    "assume constraint",
    "attribute",
    "constraint",
    "enum",
    "objective",
    "part",
    "port",
    "require",
    "require constraint",
    "stakeholder",
    "state",
    "subject",
    "verify",
];

impl<'m> Builder<'m> {
    /// Adds the subject and all that lies in it. Nearer members come first, so that deeper ones give way.
    pub(super) fn add_subject(&mut self, subject: Element<'m>) {
        self.add_node(None, Shape::Box, Some(subject), caption(subject));
        self.add_text(SUBJECT, subject);
        let mut members = self.contents(subject);
        if self.diagram.kind == Subject::Requirement {
            self.add_subject_of_group(subject, &mut members);
        }
        self.add_what_objectives_ask(&mut members);
        let mut closed_boxes = VecDeque::from(self.open(SUBJECT, members));
        while let Some((node, element)) = closed_boxes.pop_front() {
            self.add_text(node, element);
            if !element.is_a(Class::Type) {
                continue;
            }
            let members = self.contents(element);
            if self.shows_steps(element, &members) {
                closed_boxes.extend(self.open(node, members));
            } else {
                self.summarize(node, element, members);
            }
        }
    }

    /// What a case verifies or requires stands inside its objective.
    fn add_what_objectives_ask(&self, members: &mut Vec<Member<'m>>) {
        let objectives = members
            .iter()
            .filter(|member| member.role == Role::Line("objective"));
        let mut asked: Vec<_> = objectives
            .flat_map(|objective| self.contents(objective.element))
            .collect();
        asked.retain(|member| {
            matches!(member.role, Role::Line("verifies" | "requires" | "assumes"))
        });
        members.extend(asked);
    }

    /// A nested requirement that says nothing of its subject has that of its group.
    fn add_subject_of_group(&self, requirement: Element, members: &mut Vec<Member<'m>>) {
        let subject = self.evaluator().subject_of(requirement.number());
        let Some(element) = subject.and_then(|subject| self.present(subject)) else {
            return;
        };
        if members.iter().all(|member| member.element != element) {
            members.retain(|member| member.role != Role::Line("subject"));
            members.push(Member {
                element,
                role: Role::Line("subject"),
                is_inherited: true,
                declarations: vec![element.number()],
            });
        }
    }

    /// Whether a box shows the steps inside it. Only a behavior that declares steps does, and not one that merely has
    /// those of its definition, which has a diagram of its own.
    fn shows_steps(&self, element: Element, members: &[Member]) -> bool {
        let steps: Vec<_> = members
            .iter()
            .filter(|member| matches!(member.role, Role::Node(_)))
            .collect();
        self.diagram.kind != Subject::Package
            && element.is_a(Class::Feature)
            && Subject::of(element).is_behavior()
            && steps.iter().any(|step| !step.is_inherited)
            && self.diagram.nodes.len() + steps.len() <= MAX_NODES_TO_NEST
    }

    /// A node and those that it lies in, from the inside out.
    pub(super) fn with_outer_nodes(&self, node: usize) -> impl Iterator<Item = usize> + use<'_> {
        std::iter::successors(Some(node), |&inner| self.diagram.nodes[inner].parent)
    }

    /// Shows all members of a node, and returns the boxes that it has made for them.
    fn open(&mut self, node: usize, members: Vec<Member<'m>>) -> Vec<(usize, Element<'m>)> {
        let mut boxes = Vec::new();
        let (mut box_count, mut port_count) = (0, 0);
        for member in members {
            let element = member.element;
            let place = match member.role {
                Role::Hidden => continue,
                Role::Edge => {
                    self.connectors.push((node, element));
                    Place::Unreachable("one of its ends is itself a connection")
                }
                Role::Line(title) => self.add_line(node, title, &member),
                Role::Node(Shape::Port) => self.add_port_if_room(node, &member, &mut port_count),
                Role::Node(_) if box_count == MAX_BOXES => {
                    self.leave_out(element, NO_ROOM);
                    Place::Unreachable("there is no room for one of its ends")
                }
                Role::Node(shape) => {
                    box_count += 1;
                    let inner = self.add_node(Some(node), shape, Some(element), caption(element));
                    boxes.extend((shape == Shape::Box).then_some((inner, element)));
                    Place::Node(inner)
                }
            };
            self.record_place(node, &member.declarations, place);
        }
        self.sort_compartments(node);
        boxes
    }

    /// Shows as much of a member's own members as helps to read the diagram around it.
    fn summarize(&mut self, node: usize, element: Element<'m>, members: Vec<Member<'m>>) {
        let is_in_package = self.diagram.kind == Subject::Package;
        let is_behavior = Subject::of(element).is_behavior();
        let mut port_count = 0;
        for member in members {
            let title = match member.role {
                Role::Hidden | Role::Edge => continue,
                Role::Line(title) => title,
                Role::Node(_) => contents::compartment_by_class(member.element),
            };
            let is_listed = match member.role {
                _ if is_in_package => !member.is_inherited,
                Role::Line(STATE_ACTIONS | "parameters") => is_behavior,
                Role::Line(_) => is_behavior && !member.is_inherited,
                _ => is_behavior,
            };
            let place = if member.role == Role::Node(Shape::Port) && !is_in_package {
                self.add_port_if_room(node, &member, &mut port_count)
            } else if is_listed {
                self.add_line(node, title, &member)
            } else {
                Place::WithoutNode(member.element)
            };
            self.record_place(node, &member.declarations, place);
        }
        self.sort_compartments(node);
    }

    /// Records where a member is shown. Of two that redefine one feature, the first stands for it.
    fn record_place(&mut self, node: usize, declarations: &[ElementNumber], place: Place<'m>) {
        self.places.insert((node, declarations[0]), place);
        for &redefined in &declarations[1..] {
            self.places.entry((node, redefined)).or_insert(place);
        }
    }

    fn add_port_if_room(
        &mut self,
        node: usize,
        member: &Member<'m>,
        port_count: &mut usize,
    ) -> Place<'m> {
        let port = member.element;
        *port_count += 1;
        if *port_count > MAX_PORTS {
            return self.add_line(node, "further ports", member);
        }
        let name = self.evaluator().step_name(port.number());
        Place::Node(self.add_node(Some(node), Shape::Port, Some(port), ("port".into(), name)))
    }

    /// Gives a requirement its text: its own documentation, or else that of its nearest general with any.
    pub(super) fn add_text(&mut self, node: usize, element: Element<'m>) {
        if Subject::of(element) != Subject::Requirement {
            return;
        }
        let generals = self.evaluator().with_generals(element.number());
        let owners = generals.into_iter().filter_map(|it| self.present(it));
        let mut texts = owners.map(contents::documentation);
        if let Some(lines) = texts.find(|lines| !lines.is_empty()) {
            self.diagram.nodes[node].compartments.push(Compartment {
                title: "text",
                lines,
                more: 0,
            });
        }
    }

    /// Adds a member to a compartment, which only counts it if it is full.
    fn add_line(&mut self, node: usize, title: &'static str, member: &Member<'m>) -> Place<'m> {
        let compartments = &mut self.diagram.nodes[node].compartments;
        let position = compartments.iter().position(|it| it.title == title);
        let position = position.unwrap_or_else(|| {
            compartments.push(Compartment {
                title,
                lines: Vec::new(),
                more: 0,
            });
            compartments.len() - 1
        });
        let compartment = &mut compartments[position];
        let room = match node {
            SUBJECT => MAX_LINES_OF_SUBJECT,
            _ => MAX_LINES_OF_MEMBER,
        };
        if compartment.lines.len() < room {
            compartment.lines.push((line_text(member), member.element));
        } else {
            compartment.more += 1;
            if node == SUBJECT {
                self.leave_out(member.element, NO_ROOM);
            }
        }
        Place::WithoutNode(member.element)
    }

    /// Takes a member out of its compartment, because it has got a node.
    pub(super) fn remove_line(&mut self, node: usize, member: Element<'m>) {
        let compartments = &mut self.diagram.nodes[node].compartments;
        for compartment in compartments.iter_mut() {
            compartment.lines.retain(|&(_, listed)| listed != member);
        }
        compartments.retain(|compartment| compartment.lines.len() + compartment.more > 0);
    }

    fn sort_compartments(&mut self, node: usize) {
        let rank = |compartment: &Compartment| {
            let position = FIRST_COMPARTMENTS
                .iter()
                .position(|&it| it == compartment.title);
            position.unwrap_or(FIRST_COMPARTMENTS.len())
        };
        sorting::sort_by_key(&mut self.diagram.nodes[node].compartments, rank);
    }
}

/// A member's label. As in the graphical notation, `^` marks one that is inherited.
fn line_text(member: &Member) -> String {
    let (keyword, rest) = caption(member.element);
    let is_repeated = REPEATED_KEYWORDS.contains(&keyword.as_str());
    let mut text = match is_repeated {
        true => rest,
        false => label::without_implied(member.element),
    };
    // A label has the formula of a constraint only if the body has nothing else, and never has its words.
    if member.element.is_a(Class::ConstraintUsage) {
        let words = contents::documentation(member.element)
            .into_iter()
            .map(|(words, _)| words);
        let formula = contents::formula(member.element)
            .map(|it| format!("{{ {} }}", label::without_implied(it)));
        for addition in formula.into_iter().chain(words) {
            text = format!("{text} {addition}").trim_start().into();
        }
    }
    // Without a name or a type, only the keyword says what has the value.
    if text.is_empty() || text.starts_with('=') {
        text = format!("{keyword} {text}").trim_end().into();
    }
    match member.is_inherited {
        true => format!("^{text}"),
        false => text,
    }
}
