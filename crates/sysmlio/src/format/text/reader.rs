//! Collects the text inputs of a load, parses each, and at the end makes elements of them all.
//!
//! Invariant: a syntax error waits for the end of the load, so that one run reports those of every file.

use super::parser::{self, Bounds, Fault, Outcome};
use super::recognition::dialect_by_name;
use super::sources::Source;
use super::{ids, rows};
use crate::base::finding::Place;
use crate::notation::Dialect;
use crate::semantics::inference::scoping::{self, Linked};
use crate::semantics::notation::write_name;
use crate::semantics::parsed::{Aim, End, Parsed, Position};
use crate::semantics::{Context, inference};
use crate::store::builder::BuildOptions;
use crate::store::{Dataset, Intake};
use crate::{Class, Error, ErrorKind, FindingKind, Property};

/// One load reports no more syntax errors than this.
const MAX_ERRORS: usize = 50;
/// Offsets into a text have 32 bits.
const MAX_BYTES: usize = 1 << 31;

/// The reader for one input.
#[derive(Default)]
pub(crate) struct TextDecoder {
    bytes: Vec<u8>,
}

/// The text inputs of one load so far.
#[derive(Default)]
pub(crate) struct TextInputs {
    /// The name of the present input, whatever its format.
    pub present_name: Option<String>,
    parsed: Parsed,
    /// Each with its root namespace, which comes before its other elements.
    sources: Vec<(Position, Source)>,
    errors: Vec<Error>,
    notes: u64,
    imports_without_visibility: Vec<(Position, usize)>,
}

impl TextDecoder {
    /// Takes all of `bytes`. See `FormatReader::parse`.
    pub fn parse(
        &mut self,
        intake: &Intake,
        inputs: &mut TextInputs,
        bytes: &[u8],
        is_last: bool,
    ) -> Result<usize, Error> {
        if !inference::is_available() {
            return Err(inference::outline_is_needed("reading text"));
        }
        let limit = intake.options.limits.element_bytes;
        let length = self.bytes.len() + bytes.len();
        if length > limit || inputs.parsed.text_bytes() + length > MAX_BYTES {
            let message = format!(
                "a text is larger than the limit `max-element-bytes` of {limit}, or all are over 2 GiB"
            );
            return Err(Error::new(ErrorKind::Limit, message));
        }
        self.bytes.try_reserve(bytes.len())?;
        self.bytes.extend_from_slice(bytes);
        if is_last {
            inputs.add(std::mem::take(&mut self.bytes), intake)?;
        }
        Ok(bytes.len())
    }
}

impl TextInputs {
    /// Whether the present input has the name of a text file.
    pub fn expects_text(&self) -> bool {
        self.present_name
            .as_deref()
            .and_then(dialect_by_name)
            .is_some()
    }

    /// The names of the texts so far.
    #[cfg(feature = "fs")]
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.sources
            .iter()
            .filter_map(|(_, source)| source.name.as_deref())
    }

    pub fn is_empty(&self) -> bool {
        self.sources.is_empty() && self.errors.is_empty()
    }

    // It is not inlined, so that a browser can fetch it with the library's outline.
    #[inline(never)]
    fn add(&mut self, bytes: Vec<u8>, intake: &Intake) -> Result<(), Error> {
        let name = self.present_name.clone();
        let text = match String::from_utf8(bytes) {
            Ok(text) => text,
            Err(error) => {
                let source = Source::new(name, String::from_utf8_lossy(error.as_bytes()).into());
                self.errors.push(source.error(Fault {
                    kind: ErrorKind::Syntax,
                    message: "the text is not valid UTF-8; save the file in that encoding".into(),
                    offset: error.utf8_error().valid_up_to(),
                }));
                return Ok(());
            }
        };
        let limits = intake.options.limits;
        let bounds = Bounds {
            depth: limits.depth,
            elements: (limits.elements - intake.count()).min(Parsed::CAPACITY as u64) as usize,
        };
        let outcome = self.parse(&text, name.as_deref().and_then(dialect_by_name), bounds);
        let source = Source::new(name, text);
        for fault in outcome.faults {
            match fault.kind {
                ErrorKind::Limit => return Err(source.error(fault)),
                _ if self.errors.len() < MAX_ERRORS => self.errors.push(source.error(fault)),
                _ => {}
            }
        }
        self.notes += outcome.notes;
        self.imports_without_visibility
            .extend(outcome.imports_without_visibility);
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
            bounds,
            &mut self.parsed,
        );
        let Some(first_fault) = first.faults.first().filter(|_| dialect.is_none()) else {
            return first;
        };
        self.parsed.rewind(start);
        let second = parser::parse(text, Dialect::KerML, bounds, &mut self.parsed);
        match second.faults.first() {
            Some(fault) if fault.offset <= first_fault.offset => first,
            _ => second,
        }
    }

    /// Resolves the names, which may also lead into `context`, and adds the elements to its dataset.
    // It is not inlined, so that a browser can fetch it with the library's outline.
    #[inline(never)]
    pub fn finish(&mut self, context: Context, options: BuildOptions) -> Result<Dataset, Error> {
        let mut inputs = std::mem::take(self);
        if !inputs.errors.is_empty() {
            return Err(inputs.errors.remove(0).followed_by(inputs.errors));
        }
        let mut linked = scoping::link(&context, &inputs.parsed)?;
        add_what_is_unsaid(&mut inputs.parsed, &mut linked);
        let dialects: Vec<_> = (inputs.sources.iter())
            .map(|(_, source)| source.name.as_deref().and_then(dialect_by_name))
            .collect();
        let ids = ids::assign(&inputs.parsed, &dialects, &linked.unsaid.borrowed_names);

        let mut intake = Intake::new(context.into_dataset(), options);
        intake.check_claim((intake.dataset.len() + inputs.parsed.len()) as u64)?;
        let length_before = intake.dataset.len();
        rows::add(&mut intake, &inputs.parsed, &linked.targets, &ids)?;
        let (mut dataset, _) = intake.finish();
        dataset.elements_from_text += dataset.len() - length_before;
        dataset.notes_in_text += inputs.notes;
        inputs.log_findings(&linked, &ids, &mut dataset);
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
            let mention = &self.parsed.mentions[unresolved.mention];
            let Aim::Name(name) = &mention.aim else {
                continue;
            };
            let offset = self
                .parsed
                .segments(name)
                .nth(unresolved.segment)
                .map_or(0, |it| it.1);
            log(
                FindingKind::UnresolvedName,
                mention.relationship,
                offset as usize,
                &|| {
                    let written = rows::written_name(&self.parsed, name);
                    let suggestion = unresolved.suggestion.as_ref().map(|replacement| {
                        let mut suggestion = String::new();
                        for (position, (segment, _)) in self.parsed.segments(name).enumerate() {
                            suggestion.push_str(if position > 0 { "::" } else { "" });
                            match position == unresolved.segment {
                                true => suggestion.push_str(replacement),
                                false => write_name(segment, &mut suggestion),
                            }
                        }
                        suggestion
                    });
                    (written, suggestion)
                },
            );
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

fn add_what_is_unsaid(parsed: &mut Parsed, linked: &mut Linked) {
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
