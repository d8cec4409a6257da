//! Decides what the diagram of an element shows. Placing and painting that is left to a front end.
//!
//! The element is the *subject*. Its members are nodes inside it, and what it specializes and what satisfies it are
//! nodes outside it. Members that need no node, such as attributes, are lines in a *compartment*.
//!
//! | Module | Job |
//! |---|---|
//! | [`contents`] | What an element contains, and how each member is shown |
//! | [`nodes`] | Boxes, ports and compartments |
//! | [`edges`] | Connections, flows and transitions, and the nodes at which they end |
//! | [`surroundings`] | The nodes outside the subject |
//!
//! Invariants:
//! - The subject is the first node, a node comes after its parent, and both ends of an edge are nodes.
//! - A member of the subject is a node, an edge, a line of a compartment, or named as left out. Only comments, imports,
//!   aliases and metadata are none of these.
//! - Labels and the evaluator both take the model's lock, so an evaluator never lives longer than one statement.

mod contents;
mod edges;
mod nodes;
mod surroundings;

use std::collections::BTreeMap;

pub(crate) use self::contents::Subject;
use super::evaluation;
use super::query::label;
use crate::semantics::inference::values::Evaluator;
use crate::semantics::{ElementNumber, tree};
use crate::{Class, Element, Error, Model};

/// What the diagram of an element shows, without positions. [`Element::diagram`] gives it.
#[derive(Clone, Debug)]
pub struct Diagram<'m> {
    pub(crate) kind: Subject,
    pub(crate) nodes: Vec<DiagramNode<'m>>,
    pub(crate) edges: Vec<Edge<'m>>,
    pub(crate) left_out: Vec<Omission<'m>>,
}

/// The symbol of a node.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Shape {
    Box,
    /// A box for something that is not a member, such as a supertype or the far end of a connection.
    Elsewhere,
    /// A port on the border of its parent, or any other feature there at which an edge ends.
    Port,
    Start,
    Done,
    Terminate,
    Decision,
    Merge,
    Fork,
    Join,
}

#[derive(Clone, Debug)]
pub(crate) struct DiagramNode<'m> {
    /// The position of the node that it lies in or on.
    pub parent: Option<usize>,
    pub shape: Shape,
    /// It is `None` for what is not in the model.
    pub element: Option<Element<'m>>,
    pub keyword: String,
    pub title: String,
    pub compartments: Vec<Compartment<'m>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Compartment<'m> {
    pub title: &'static str,
    pub lines: Vec<(String, Element<'m>)>,
    /// How many further lines there was no room for.
    pub more: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Edge<'m> {
    pub kind: &'static str,
    /// The positions of the nodes at its ends.
    pub from: usize,
    pub to: usize,
    pub label: String,
    pub element: Option<Element<'m>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Omission<'m> {
    pub element: Element<'m>,
    pub reason: String,
}

const SUBJECT: usize = 0;
const NO_ROOM: &str = "there is no room for it";

struct Builder<'m> {
    model: &'m Model,
    diagram: Diagram<'m>,
    /// Where each member of a node is shown, by that node and by the member or a feature that it redefines.
    places: BTreeMap<(usize, ElementNumber), Place<'m>>,
    /// The nodes that were made only for the ends of edges, by their parent and their title.
    end_nodes: BTreeMap<(usize, String), usize>,
    /// The connectors that are still to be drawn, each with the node of which it is a member.
    connectors: Vec<(usize, Element<'m>)>,
}

#[derive(Clone, Copy)]
enum Place<'m> {
    Node(usize),
    /// In a compartment, or nowhere. It gets a node once an edge ends at it.
    WithoutNode(Element<'m>),
    /// It is a box that there was no room for, or itself an edge.
    Unreachable(&'static str),
}

pub(crate) fn of_element(element: Element<'_>) -> Result<Diagram<'_>, Error> {
    let model = element.model();
    evaluation::require_inference(model)?;
    let subject = subject_for(element);
    let mut builder = Builder {
        model,
        diagram: Diagram {
            kind: Subject::of(subject),
            nodes: Vec::new(),
            edges: Vec::new(),
            left_out: Vec::new(),
        },
        places: BTreeMap::new(),
        end_nodes: BTreeMap::new(),
        connectors: Vec::new(),
    };
    builder.add_subject(subject);
    builder.add_connectors();
    builder.add_specializations_among_members();
    builder.add_surroundings(subject);
    Ok(builder.diagram)
}

/// A connection or a transition means something only between its ends, so it is shown in its owner.
fn subject_for(element: Element<'_>) -> Element<'_> {
    let model = element.model();
    let mut subject = element;
    while contents::is_edge(subject)
        && let Some(owner) = subject.stored().and_then(tree::parent)
        && model.element(owner).is_a(Class::Namespace)
    {
        subject = model.element(owner);
        // The succession inside a transition stands for that transition.
        if !subject.is_a(Class::TransitionUsage) {
            break;
        }
    }
    subject
}

impl<'m> Builder<'m> {
    fn evaluator(&self) -> Evaluator<'m> {
        evaluation::evaluator(self.model)
    }

    /// The element with this number, unless it stands for one that the model lacks.
    fn present(&self, number: ElementNumber) -> Option<Element<'m>> {
        (!number.is_missing()).then(|| self.model.numbered(number))
    }

    fn add_node(
        &mut self,
        parent: Option<usize>,
        shape: Shape,
        element: Option<Element<'m>>,
        (keyword, title): (String, String),
    ) -> usize {
        self.diagram.nodes.push(DiagramNode {
            parent,
            shape,
            element,
            keyword,
            title,
            compartments: Vec::new(),
        });
        self.diagram.nodes.len() - 1
    }

    fn leave_out(&mut self, element: Element<'m>, reason: impl Into<String>) {
        let reason = reason.into();
        self.diagram.left_out.push(Omission { element, reason });
    }
}

/// The keywords of an element's label, and the rest of it.
fn caption(element: Element) -> (String, String) {
    let keyword = label::keyword_in_any_layer(element);
    let whole = label::without_implied(element);
    let rest = whole.strip_prefix(&keyword).unwrap_or(&whole).trim_start();
    (keyword, rest.to_owned())
}
