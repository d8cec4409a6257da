//! `sysmlio show`.

use anyhow::Result;
use serde_json::{Map, json};
use sysmlio::{Element, Property, Value};

use super::Outcome;
use crate::input::Inputs;
use crate::terminal::{Out, json_line, line, print};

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
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let model = arguments.inputs.load()?;
    let details = Details::of(model.lookup(&arguments.element)?);
    print(|out| {
        if arguments.json {
            Ok(json_line(out, &details.to_json().to_string())?)
        } else {
            details.print(out)
        }
    })?;
    Ok(Outcome::Fine)
}

struct Details<'m> {
    element: Element<'m>,
    values: Vec<(&'m str, Value<'m>)>,
    not_available: Vec<&'m str>,
}

impl<'m> Details<'m> {
    fn of(element: Element<'m>) -> Self {
        let (mut values, mut not_available) = (Vec::new(), Vec::new());
        for (name, value) in element.properties() {
            match value {
                Ok(value) => values.push((name, value)),
                Err(_) => not_available.push(name),
            }
        }
        Self {
            element,
            values,
            not_available,
        }
    }

    fn print(&self, out: &mut Out) -> Result<()> {
        let element = self.element;
        line(out, element.label())?;
        let heading = [
            ("@type", element.class_name().to_owned()),
            (
                "@id",
                element.id().map(|id| id.to_string()).unwrap_or_default(),
            ),
        ];
        let filled = self
            .values
            .iter()
            .filter(|(_, value)| !value.is_empty() && *value != Value::Boolean(false));
        let rows: Vec<_> = heading
            .map(|(name, text)| (name, vec![text]))
            .into_iter()
            .chain(filled.map(|(name, value)| (*name, lines(value))))
            .collect();
        let width = rows
            .iter()
            .map(|(name, _)| name.chars().count())
            .max()
            .unwrap_or(0)
            .min(32);
        for (name, lines) in rows {
            for (index, text) in lines.iter().enumerate() {
                line(
                    out,
                    format_args!("  {:width$}  {text}", if index == 0 { name } else { "" }),
                )?;
            }
        }
        if !self.not_available.is_empty() {
            line(out, "")?;
            line(
                out,
                format_args!("Not available: {}", self.not_available.join(", ")),
            )?;
        }
        if element.incoming().len() > 0 {
            line(out, "")?;
            line(out, "Referred to by")?;
        }
        element.incoming().try_for_each(|(source, property)| {
            Ok(line(
                out,
                format_args!("  {property:width$}  {}", describe(source)),
            )?)
        })
    }

    fn to_json(&self) -> serde_json::Value {
        let heading = |element: Element| json!({"@id": element.id(), "@type": element.class_name(), "name": element.display_name()});
        let incoming = self.element.incoming().map(|(source, property)| {
            let mut entry = heading(source);
            entry["property"] = property.into();
            entry
        });
        let mut all = heading(self.element);
        all["label"] = self.element.label().into();
        all["properties"] = self
            .values
            .iter()
            .map(|(name, value)| ((*name).to_owned(), named_json(value)))
            .collect::<Map<_, _>>()
            .into();
        all["notAvailable"] = self.not_available.clone().into();
        all["incoming"] = incoming.collect();
        all
    }
}

/// A relationship has no name, so its owner's says more than its id.
fn describe(element: Element) -> String {
    let is_unnamed = |own: &Element| own.get(Property::Name).is_ok_and(|name| name.is_empty());
    match element
        .parent()
        .filter(|owner| is_unnamed(&element) && !is_unnamed(owner))
    {
        Some(owner) => format!("{} of {}", element.display_name(), owner.display_name()),
        None => element.display_name(),
    }
}

fn lines(value: &Value) -> Vec<String> {
    match value {
        Value::References(references) => references.clone().map(|own| own.name()).collect(),
        Value::Texts(texts) => texts
            .iter()
            .flat_map(|text| text.lines())
            .map(Into::into)
            .collect(),
        other => other.to_string().lines().map(Into::into).collect(),
    }
}

fn named_json(value: &Value) -> serde_json::Value {
    let mut named = value
        .references()
        .map(|own| json!({"@id": own.id(), "name": own.name()}));
    match value {
        Value::Reference(_) => named.next().into(),
        Value::References(_) => named.collect(),
        // What serde_json cannot hold stays as its JSON text.
        other => serde_json::to_value(other).unwrap_or_else(|_| other.to_json().into()),
    }
}
