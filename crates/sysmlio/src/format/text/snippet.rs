//! Reads a piece of text as if it stood in an element of a model, which is its *host*.
//!
//! The result is a dataset of its own, whose first row stands for the host. The model is not
//! changed.
//!
//! Invariant: every name in a snippet resolves, or reading it fails.

use uuid::Uuid;

use super::parser::{self, Bounds, Fault, Start};
use super::reader::{add_what_is_unsaid, describe_unresolved};
use super::rows;
use super::writer::{self, Scope};
use crate::base::source::Source;
use crate::notation::{Dialect, Snippet};
use crate::semantics::inference::scoping::{self, Linked};
use crate::semantics::parsed::{Parsed, Position};
use crate::semantics::{Node, tree};
use crate::store::builder::BuildOptions;
use crate::store::{Dataset, Intake, Stored};
use crate::{Error, ErrorKind, Limits};

/// Only where inference is available.
pub(crate) fn read(host: Node, snippet: Snippet, text: &str) -> Result<Dataset, Error> {
    let source = Source::new(None, text.into());
    let (mut parsed, root) = parse(host, snippet, &source)?;
    parsed.host = Some((root, host.number()));
    let mut linked = scoping::link(host.context(), &parsed)?;
    refuse_unresolved(&parsed, &linked, &source)?;
    add_what_is_unsaid(&mut parsed, &mut linked);
    parsed.roots.push(root);

    let ids: Vec<_> = parsed.positions().map(|_| Uuid::new_v4()).collect();
    let options = BuildOptions {
        limits: Limits::default(),
        skip_derived: false,
        scalar: false,
    };
    let mut intake = Intake::new(Dataset::new(host.store().seed()), options);
    rows::add(
        &mut intake,
        &parsed,
        &linked.targets,
        &ids,
        Some(host.store()),
    )?;
    Ok(intake.finish().0)
}

/// The text of an expression, with names that resolve where it stands.
pub(crate) fn expression_text(expression: Node) -> Result<String, Error> {
    let written = writer::write(
        expression.context(),
        Scope::Element(expression),
        None,
        false,
    )?;
    Ok(written.files.iter().map(|file| file.text.trim()).collect())
}

/// Parses it in the notation of its surroundings, or else in whichever gets further.
fn parse(host: Node, snippet: Snippet, source: &Source) -> Result<(Parsed, Position), Error> {
    let mut surroundings = std::iter::successors(Some(host), |&inner| tree::parent(inner));
    let is_type = |node: &Node| node.is_a(crate::Class::Type);
    let dialects = match surroundings
        .find(is_type)
        .and_then(Node::class)
        .and_then(Dialect::of)
    {
        Some(dialect) => vec![dialect],
        // A package may hold either.
        None => vec![Dialect::SysML, Dialect::KerML],
    };
    let bounds = Bounds {
        depth: Limits::default().depth,
        elements: Parsed::CAPACITY,
    };
    let start = Start {
        class: host.tag().effective_class(),
        snippet,
    };
    let mut furthest: Vec<Fault> = Vec::new();
    for dialect in dialects {
        let mut parsed = Parsed::default();
        let outcome = parser::parse(&source.text, dialect, start, bounds, &mut parsed);
        match (outcome.faults.first(), furthest.first()) {
            (None, _) => return Ok((parsed, outcome.root)),
            (Some(fault), Some(earlier)) if fault.offset <= earlier.offset => {}
            _ => furthest = outcome.faults,
        }
    }
    let mut errors: Vec<_> = furthest
        .into_iter()
        .map(|fault| fault.into_error(source))
        .collect();
    Err(errors.remove(0).followed_by(errors))
}

fn refuse_unresolved(parsed: &Parsed, linked: &Linked, source: &Source) -> Result<(), Error> {
    let first = linked
        .unresolved
        .iter()
        .filter_map(|it| describe_unresolved(parsed, it));
    let (offset, message) = match first.min_by_key(|(offset, ..)| *offset) {
        Some((offset, name, Some(meant))) => (
            offset,
            format!("`{name}` is not known there; did you mean `{meant}`?"),
        ),
        Some((offset, name, None)) => (offset, format!("`{name}` is not known there")),
        None if linked.targets.contains(&None) => {
            (0, "a name leads through one that is not resolved".into())
        }
        None => return Ok(()),
    };
    Err(source.error(ErrorKind::UnknownName, message, offset))
}
