//! `sysmlio show`: prints one element's properties, and the elements that refer to it.
//!
//! Invariant: a property that is not available is listed as such, and never shown as empty.

use anyhow::Result;
use sysmlio::{Element, JsonText, NotAvailable, Property, Reference, Value};

use super::Outcome;
use crate::input::Inputs;
use crate::output::print_model;
use crate::terminal::{Out, json_line, line, print};

/// The column of property names is at most this wide. A longer name pushes its value to the right.
const MAX_NAME_WIDTH: usize = 32;

/// Show one element's properties, and what refers to it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sysmlio show model.json --element SurveyDrone::Drone::battery")]
pub struct Arguments {
    /// An id, a qualified name, or a name that is unique
    #[arg(long, value_name = "ID_OR_NAME")]
    element: String,
    /// Print one JSON object, with the empty properties too
    #[arg(long)]
    json: bool,
    /// Print it in the textual notation, with all that is inside it
    #[arg(long, conflicts_with = "json")]
    text: bool,
    /// Print the nodes and edges of its diagram, as one JSON object
    #[arg(long, conflicts_with = "text")]
    diagram: bool,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let model = arguments.inputs.load()?;
    let element = model.lookup(&arguments.element)?;
    if arguments.text {
        let text = element.to_text()?;
        print_model(|out| Ok(out.write_all(text.as_bytes())?))?;
        return Ok(Outcome::Fine);
    }
    if arguments.diagram {
        let diagram = element.diagram()?.to_json();
        print(|out| Ok(json_line(out, &diagram)?))?;
        return Ok(Outcome::Fine);
    }
    let details = Details::of(element);
    if arguments.json {
        print(|out| Ok(json_line(out, details.to_json().as_str())?))?;
    } else {
        print(|out| details.print(out))?;
    }
    Ok(Outcome::Fine)
}

/// An element's properties, divided into those that have a value and those that are not available.
struct Details<'m> {
    element: Element<'m>,
    values: Vec<(&'m str, Value<'m>)>,
    not_available: Vec<(&'m str, NotAvailable)>,
}

impl<'m> Details<'m> {
    fn of(element: Element<'m>) -> Self {
        let mut values = Vec::new();
        let mut not_available = Vec::new();
        for (name, value) in element.properties() {
            match value {
                Ok(value) => values.push((name, value)),
                Err(cause) => not_available.push((name, cause)),
            }
        }
        Self {
            element,
            values,
            not_available,
        }
    }

    /// The name and the lines of text of each row. Values that are empty or false are left out.
    fn rows(&self) -> Vec<(&'m str, Vec<String>)> {
        let id = self.element.id().map(|id| id.to_string());
        let mut rows = vec![
            ("@type", vec![self.element.class_name().to_owned()]),
            ("@id", vec![id.unwrap_or_default()]),
        ];
        for (name, value) in &self.values {
            if !value.is_empty() && *value != Value::Boolean(false) {
                rows.push((name, value_lines(value)));
            }
        }
        rows
    }

    fn print(&self, out: &mut Out) -> Result<()> {
        line(out, self.element.label())?;

        let rows = self.rows();
        let longest_name = rows.iter().map(|(name, _)| name.chars().count()).max();
        let width = longest_name.unwrap_or(0).min(MAX_NAME_WIDTH);
        // The formatter would pad an empty title one space at a time, on each of a thousand lines.
        let blank = " ".repeat(width);
        for (name, lines) in rows {
            for (index, text) in lines.iter().enumerate() {
                let title = if index == 0 { name } else { &blank };
                line(out, format_args!("  {title:width$}  {text}"))?;
            }
        }

        for (reason, names) in self.not_available_by_reason() {
            line(out, "")?;
            line(out, format_args!("Not available: {}", names.join(", ")))?;
            line(out, format_args!("  because {reason}"))?;
        }

        let users = self.element.used_by();
        if !users.is_empty() {
            line(out, "")?;
            line(out, "Used by")?;
        }
        for user in users {
            match user.parent().filter(|&owner| !is_unnamed(owner)) {
                Some(owner) => line(
                    out,
                    format_args!("  {}  (in {})", user.label(), owner.display_name()),
                )?,
                None => line(out, format_args!("  {}", user.label()))?,
            }
        }

        let incoming = self.element.incoming();
        if incoming.len() > 0 {
            line(out, "")?;
            line(out, "Referred to by")?;
        }
        for (source, property) in incoming {
            line(
                out,
                format_args!("  {property:width$}  {}", describe(source)),
            )?;
        }
        Ok(())
    }

    fn not_available_by_reason(&self) -> Vec<(String, Vec<&'m str>)> {
        let mut groups: Vec<(String, Vec<&str>)> = Vec::new();
        for &(name, cause) in &self.not_available {
            let reason = cause.reason();
            match groups.iter_mut().find(|(known, _)| *known == reason) {
                Some((_, names)) => names.push(name),
                None => groups.push((reason, vec![name])),
            }
        }
        groups
    }

    fn to_json(&self) -> JsonText {
        let properties = self
            .values
            .iter()
            .map(|(name, value)| (*name, value_json(value)));
        let not_available = self.not_available.iter().map(|&(name, _)| name.into());
        let missing = (self.not_available.iter())
            .filter_map(|(name, cause)| Some((*name, cause.missing()?.into())));
        let mut incoming = Vec::new();
        for (source, property) in self.element.incoming() {
            let mut members = identifying_members(source);
            members.push(("property", property.into()));
            incoming.push(JsonText::object(members));
        }

        let users = self.element.used_by().into_iter();
        let users = users.map(|user| JsonText::object(identifying_members(user)));
        let mut members = identifying_members(self.element);
        members.extend([
            ("label", self.element.label().into()),
            ("properties", JsonText::object(properties)),
            ("notAvailable", JsonText::array(not_available)),
            ("missing", JsonText::object(missing)),
            ("usedBy", JsonText::array(users)),
            ("incoming", JsonText::array(incoming)),
        ]);
        JsonText::object(members)
    }
}

/// The element's display name. An unnamed one, such as a relationship, is followed by the name of
/// its owner, which tells a reader more than an id does.
fn describe(element: Element) -> String {
    match element.parent() {
        Some(owner) if is_unnamed(element) && !is_unnamed(owner) => {
            format!("{} of {}", element.display_name(), owner.display_name())
        }
        _ => element.display_name(),
    }
}

fn is_unnamed(element: Element) -> bool {
    element
        .get(Property::Name)
        .is_ok_and(|name| name.is_empty())
}

fn value_lines(value: &Value) -> Vec<String> {
    match value {
        Value::References(references) => references.clone().map(Reference::name).collect(),
        Value::Texts(texts) => texts
            .iter()
            .flat_map(|text| text.lines())
            .map(String::from)
            .collect(),
        other => other.to_string().lines().map(String::from).collect(),
    }
}

fn identifying_members(element: Element) -> Vec<(&'static str, JsonText)> {
    vec![
        ("@id", element.id().into()),
        ("@type", element.class_name().into()),
        ("name", element.display_name().into()),
    ]
}

/// The value's standard JSON form, with two exceptions: a reference also has its target's name, and
/// a number that 64 bits cannot hold is a string.
fn value_json(value: &Value) -> JsonText {
    match value {
        Value::Reference(reference) => reference_json(*reference),
        Value::References(references) => JsonText::array(references.clone().map(reference_json)),
        Value::Digits(digits) => JsonText::from(*digits),
        other => other.into(),
    }
}

fn reference_json(reference: Reference) -> JsonText {
    JsonText::object([
        ("@id", reference.id().into()),
        ("name", reference.name().into()),
    ])
}
