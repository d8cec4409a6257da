//! Diagrams, and their JSON form.

use crate::operations::diagram::{self, Compartment, DiagramNode, Edge, Omission, Shape, Subject};
use crate::{Diagram, Element, Error, JsonText};

impl<'m> Element<'m> {
    /// What a diagram of it shows: a state machine, an action flow, a requirement, or the parts and connections of
    /// anything else. A connection or a transition gives the diagram of its owner. The choice of what is shown, and its
    /// wording, may improve.
    ///
    /// ```
    /// let model = sysmlio::Model::from_slice(b"
    ///     item def Start;
    ///     state modes { state off; accept Start if true then on; state on; }")?;
    /// let diagram = model.lookup("modes")?.diagram()?.to_json();
    /// assert!(diagram.contains(r#""kind":"transition","from":1,"to":2,"label":"Start [true]""#));
    /// # Ok::<(), sysmlio::Error>(())
    /// ```
    pub fn diagram(self) -> Result<Diagram<'m>, Error> {
        diagram::of_element(self)
    }
}

impl Diagram<'_> {
    /// An object with `kind`, `nodes`, `edges` and `leftOut`. docs/diagrams.md has their keys.
    pub fn to_json(&self) -> String {
        let kind = match self.kind {
            Subject::Package => "package",
            Subject::Structure => "structure",
            Subject::States => "states",
            Subject::Actions => "actions",
            Subject::Requirement => "requirement",
        };
        let omissions = self.left_out.iter().map(omission_json);
        let diagram = JsonText::object([
            ("kind", kind.into()),
            ("nodes", JsonText::array(self.nodes.iter().map(node_json))),
            ("edges", JsonText::array(self.edges.iter().map(edge_json))),
            ("leftOut", JsonText::array(omissions)),
        ]);
        diagram.into()
    }
}

fn node_json(node: &DiagramNode) -> JsonText {
    let shape = match node.shape {
        Shape::Box => "box",
        Shape::Elsewhere => "elsewhere",
        Shape::Port => "port",
        Shape::Start => "start",
        Shape::Done => "done",
        Shape::Terminate => "terminate",
        Shape::Decision => "decision",
        Shape::Merge => "merge",
        Shape::Fork => "fork",
        Shape::Join => "join",
    };
    let compartments = node.compartments.iter().map(compartment_json);
    JsonText::object([
        ("shape", shape.into()),
        ("parent", node.parent.into()),
        ("keyword", node.keyword.as_str().into()),
        ("title", node.title.as_str().into()),
        ("compartments", JsonText::array(compartments)),
        ("element", node.element.and_then(Element::id).into()),
    ])
}

fn compartment_json(compartment: &Compartment) -> JsonText {
    let lines = compartment.lines.iter().map(|(text, element)| {
        JsonText::object([
            ("text", text.as_str().into()),
            ("element", element.id().into()),
        ])
    });
    JsonText::object([
        ("title", compartment.title.into()),
        ("lines", JsonText::array(lines)),
        ("more", compartment.more.into()),
    ])
}

fn edge_json(edge: &Edge) -> JsonText {
    JsonText::object([
        ("kind", edge.kind.into()),
        ("from", edge.from.into()),
        ("to", edge.to.into()),
        ("label", edge.label.as_str().into()),
        ("element", edge.element.and_then(Element::id).into()),
    ])
}

fn omission_json(omission: &Omission) -> JsonText {
    JsonText::object([
        ("label", omission.element.label().into()),
        ("reason", omission.reason.as_str().into()),
        ("element", omission.element.id().into()),
    ])
}
