//! Parses the texts of a load, and makes elements of them all.
//!
//! Invariant: every text is parsed before a syntax error ends the load, so that one run reports those of all.

use std::sync::Arc;

use super::inputs::Text;
use super::parser::{self, Bounds, Outcome, Start};
use super::recognition::dialect_by_name;
use super::{ids, rows};
use crate::base::place::Place;
use crate::base::source::Source;
use crate::notation::Dialect;
use crate::semantics::Context;
use crate::semantics::inference::scoping::{self, Linked, UnresolvedName};
use crate::semantics::notation::write_name;
use crate::semantics::parsed::{Aim, End, Parsed, Position};
use crate::store::builder::BuildOptions;
use crate::store::origins::{Origins, Statement};
use crate::store::{Dataset, Intake};
use crate::{Class, Error, ErrorKind, FindingKind, Property};

/// One load reports no more syntax errors than this.
const MAX_ERRORS: usize = 50;

/// The texts that have been parsed.
#[derive(Default)]
struct Reader {
    parsed: Parsed,
    /// Each with its root namespace, which comes before its other elements.
    sources: Vec<(Position, Source)>,
    errors: Vec<Error>,
    notes: u64,
    imports_without_visibility: Vec<(Position, usize)>,
    statements: Vec<Statement>,
}

/// Adds the elements of the texts to the dataset of `context`, into which their names may also lead.
// It is not inlined, so that a browser can fetch it with the library's outline.
#[inline(never)]
pub(super) fn read(
    texts: Vec<Text>,
    context: Context,
    options: BuildOptions,
) -> Result<Dataset, Error> {
    let room = (options.limits.elements).saturating_sub(context.dataset().len() as u64);
    let bounds = Bounds {
        depth: options.limits.depth,
        elements: room.min(Parsed::CAPACITY as u64) as usize,
    };
    let mut reader = Reader::default();
    for text in texts {
        reader.add(text, bounds)?;
    }
    reader.finish(context, options)
}

impl Reader {
    fn add(&mut self, Text { name, bytes }: Text, bounds: Bounds) -> Result<(), Error> {
        let text = match String::from_utf8(bytes) {
            Ok(text) => text,
            Err(error) => {
                let source = Source::new(name, String::from_utf8_lossy(error.as_bytes()).into());
                self.errors.push(source.error(
                    ErrorKind::Syntax,
                    "the text is not valid UTF-8; save the file in that encoding".into(),
                    error.utf8_error().valid_up_to(),
                ));
                return Ok(());
            }
        };
        let outcome = self.parse(&text, name.as_deref().and_then(dialect_by_name), bounds);
        let source = Source::new(name, text);
        for fault in outcome.faults {
            match fault.kind {
                ErrorKind::Limit => return Err(fault.into_error(&source)),
                _ if self.errors.len() < MAX_ERRORS => self.errors.push(fault.into_error(&source)),
                _ => {}
            }
        }
        self.notes += outcome.notes;
        self.imports_without_visibility
            .extend(outcome.imports_without_visibility);
        self.statements.extend(outcome.statements);
        self.parsed.roots.push(outcome.root);
        self.sources.push((outcome.root, source));
        Ok(())
    }

    /// Text that has no name is SysML, unless it is nearer to KerML.
    fn parse(&mut self, text: &str, dialect: Option<Dialect>, bounds: Bounds) -> Outcome {
        let start = self.parsed.mark();
        let first = parser::parse(
            text,
            dialect.unwrap_or(Dialect::SysML),
            Start::FILE,
            bounds,
            &mut self.parsed,
        );
        let Some(first_fault) = first.faults.first().filter(|_| dialect.is_none()) else {
            return first;
        };
        self.parsed.rewind(start);
        let second = parser::parse(text, Dialect::KerML, Start::FILE, bounds, &mut self.parsed);
        match second.faults.first() {
            Some(fault) if fault.offset <= first_fault.offset => first,
            _ => second,
        }
    }

    /// Resolves the names, and makes the rows.
    fn finish(mut self, context: Context, options: BuildOptions) -> Result<Dataset, Error> {
        if !self.errors.is_empty() {
            return Err(self.errors.remove(0).followed_by(self.errors));
        }
        let mut linked = scoping::link(&context, &self.parsed)?;
        let written_count = self.parsed.len();
        add_what_is_unsaid(&mut self.parsed, &mut linked);
        let dialects: Vec<_> = (self.sources.iter())
            .map(|(_, source)| source.name.as_deref().and_then(dialect_by_name))
            .collect();
        let mut ids = ids::assign(&self.parsed, &dialects, &linked.unsaid.borrowed_names);

        let mut intake = Intake::new(context.into_dataset(), options);
        intake.check_claim((intake.dataset.len() + self.parsed.len()) as u64)?;
        let length_before = intake.dataset.len();
        rows::add(&mut intake, &self.parsed, &linked.targets, &ids, None)?;
        let (mut dataset, _) = intake.finish();
        dataset.elements_from_text += dataset.len() - length_before;
        dataset.notes_in_inputs += self.notes;
        self.log_findings(&linked, &ids, &mut dataset);
        ids.truncate(written_count);
        let sources = (self.sources.into_iter()).map(|(root, source)| (root.index(), source));
        dataset.origins = Some(Arc::new(Origins {
            sources: sources.collect(),
            ids,
            statements: self.statements,
            earlier: dataset.origins.take(),
        }));
        Ok(dataset)
    }

    fn log_findings(&self, linked: &Linked, ids: &[uuid::Uuid], dataset: &mut Dataset) {
        let mut log = |kind, relationship: Position, offset, describe: &dyn Fn() -> _| {
            let class = self.parsed.class(relationship).name();
            let group = dataset.log.group(kind, Some(class), None);
            dataset
                .log
                .add(group, 1, || Some(ids[relationship.index()].into()));
            dataset.log.add_place(group, || {
                let later = self
                    .sources
                    .partition_point(|(root, _)| root.index() < relationship.index());
                let source = &self.sources[later - 1].1;
                let (name, suggestion) = describe();
                Place::new(
                    source.name.clone(),
                    source.line_and_column(offset),
                    name,
                    suggestion,
                )
            });
        };
        for unresolved in &linked.unresolved {
            let relationship = self.parsed.mentions[unresolved.mention].relationship;
            if let Some((offset, name, suggestion)) = describe_unresolved(&self.parsed, unresolved)
            {
                log(FindingKind::UnresolvedName, relationship, offset, &|| {
                    (name.clone(), suggestion.clone())
                });
            }
        }
        for &(import, offset) in &self.imports_without_visibility {
            let describe = || ("import".to_owned(), Some("public import".to_owned()));
            log(
                FindingKind::ImportWithoutVisibility,
                import,
                offset,
                &describe,
            );
        }
    }
}

/// The offset at which a name goes wrong, the name, and what may have been meant.
pub(super) fn describe_unresolved(
    parsed: &Parsed,
    unresolved: &UnresolvedName,
) -> Option<(usize, String, Option<String>)> {
    let Aim::Name(name) = &parsed.mentions[unresolved.mention].aim else {
        return None;
    };
    let offset = parsed
        .segments(name)
        .nth(unresolved.segment)
        .map_or(0, |it| it.1);
    let suggestion = unresolved.suggestion.as_ref().map(|replacement| {
        let mut suggestion = String::new();
        for (position, (segment, _)) in parsed.segments(name).enumerate() {
            suggestion.push_str(if position > 0 { "::" } else { "" });
            match position == unresolved.segment {
                true => suggestion.push_str(replacement),
                false => write_name(segment, &mut suggestion),
            }
        }
        suggestion
    });
    Some((
        offset as usize,
        rows::written_name(parsed, name),
        suggestion,
    ))
}

pub(super) fn add_what_is_unsaid(parsed: &mut Parsed, linked: &mut Linked) {
    let unsaid = &linked.unsaid;
    for &usage in &unsaid.with_default_multiplicity {
        parsed.add_member(usage, Class::OwningMembership, Class::Multiplicity);
    }
    for &end in &unsaid.constant_ends {
        parsed.set_flag(end, Property::IsConstant);
    }
    for &(feature, direction) in &unsaid.flow_directions {
        parsed.set_literal(feature, Property::Direction, direction);
    }
    for &(transition, source) in &unsaid.transition_sources {
        let membership = parsed.add(Class::Membership);
        parsed.prepend(transition, membership);
        let no_name = parsed.begin_name(false);
        parsed.aim(membership, End::Target, Aim::Name(no_name));
        linked.targets.push(Some(source));
    }
}
