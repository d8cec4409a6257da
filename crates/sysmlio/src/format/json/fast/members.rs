//! Templates for single members, for inputs in which few elements are alike.
//!
//! A tool that writes keys in no fixed order gives nearly every element a shape of its own, and
//! templates of whole items never match. Its members still repeat. So once an input has shown many
//! shapes, each member is learned by itself, from the comma before it to the end of its value, and
//! an element is matched member by member. That is slower than one template, because the shape must
//! be looked up, and several times faster than the general path.
//!
//! Only elements of a known metaclass that have an `@id`, no envelope and no repair are read this
//! way, and none while derived values are being skipped. Every sixteenth element of one shape is
//! refused on purpose, so that the general path reads it and that shape gets a whole template.
//!
//! Invariant: a member template may have been learned in an element of any metaclass. So an element
//! is accepted only if its own metaclass reads each value in the same way, no key is repeated, and
//! all mentions of its id are equal.

use std::ops::Range;

use super::automaton::{self, Pointer};
use super::cutter::Cutter;
use super::holes::Cursor;
use super::matcher::{Progress, match_template};
use super::{Action, MatchState, ParsedItem, Tables, TemplateSet};
use crate::base::simd::Kernel;
use crate::format::json::element::Outcome;
use crate::store::builder::{Expected, MemberOutcome};
use crate::store::{Code, Draft, Field, Intake, Link, Origin, Row, TypeTag};

/// A shape that has been matched this often is worth a template for the whole item.
const FREQUENT: u8 = 16;

/// What a member template stands for.
#[derive(Clone, Copy)]
enum Member {
    Type(TypeTag),
    Id,
    /// A string that must repeat the id. Its content begins `offset` bytes into the member.
    IdAgain {
        field: Field,
        offset: usize,
    },
    /// A value that was read as `expected` says. The element's metaclass must agree.
    Value {
        field: Field,
        expected: Option<Expected>,
    },
    /// The closing brace.
    End,
}

/// What every member with one template has in common.
#[derive(Clone, Copy)]
struct MemberEnding {
    member: Member,
    /// The line breaks in its runs.
    newlines: u32,
}

/// Why [`MemberTemplates::match_elements`] stopped.
#[derive(PartialEq)]
pub(super) enum StopReason {
    /// The next element is left to the general path.
    Refused,
    /// The last element had a frequent shape, so the next may well match a whole template. It has
    /// not been tried yet.
    FrequentShape,
}

#[derive(Default)]
pub(super) struct MemberTemplates {
    /// Its roots are for an element's first member, whose run includes the opening brace.
    set: TemplateSet,
    /// The root for every other member, and for the closing brace.
    later_members: Pointer,
    endings: Vec<MemberEnding>,
}

impl MemberTemplates {
    pub fn is_empty(&self) -> bool {
        self.endings.is_empty()
    }

    /// Learns each member of the item's element, if that may be read member by member.
    pub fn learn(&mut self, tables: &mut Tables, parsed: &ParsedItem) -> Option<()> {
        let element = parsed.added.element;
        let reader = parsed.reader;
        let is_regular = parsed.added.row.tag.class.is_some()
            && parsed.added.id.is_some()
            && reader.builder.repairs.is_empty();
        if !is_regular || parsed.has_envelope() || parsed.skips_derived {
            return None;
        }
        let mut start = 0;
        for ((key, value), outcome) in element.members().zip(&reader.outcomes) {
            // In another metaclass, a capitalized key might be repaired to the name of a property.
            let name = key.text()?;
            if name.starts_with(|first: char| first.is_ascii_uppercase()) {
                return None;
            }
            let mut cutter = Cutter::new(parsed, tables, start);
            let member = match *outcome {
                Outcome::Type if value.is_string() => Member::Type(parsed.added.row.tag),
                Outcome::Id => {
                    cutter.member(key, value, outcome)?;
                    Member::Id
                }
                Outcome::Member(MemberOutcome::RepeatsId(key)) => {
                    cutter.cut(value.content(), Action::SkipText);
                    Member::IdAgain {
                        field: Field::constant(key, Code::OwnId),
                        offset: value.content().start - start,
                    }
                }
                Outcome::Member(MemberOutcome::Stored {
                    field, expected, ..
                }) => {
                    cutter.member(key, value, outcome)?;
                    Member::Value { field, expected }
                }
                Outcome::Type | Outcome::Member(MemberOutcome::Dropped) => return None,
            };
            let end = value.span().end;
            self.add(cutter, member, start..end)?;
            start = end;
        }
        let cutter = Cutter::new(parsed, tables, start);
        self.add(cutter, Member::End, start..element.span().end)
    }

    /// Adds the template for the bytes at `span` in the item. On a conflict, the earlier template
    /// stays and this one is dropped.
    fn add(&mut self, mut cutter: Cutter, member: Member, span: Range<usize>) -> Option<()> {
        let ending = u16::try_from(self.endings.len()).ok()?;
        // Only the ending of a whole template can compare an `elementId` with the id.
        if cutter.has_other_element_id {
            return None;
        }
        cutter.end(span.end, ending);
        let TemplateSet { roots, separators } = &mut self.set;
        let is_first = span.start == 0;
        let root = if is_first {
            &mut roots[usize::from(cutter.parsed.in_array)]
        } else {
            &mut self.later_members
        };
        if cutter.insert(root, separators) == Some(ending) {
            let newlines = automaton::newlines(&cutter.steps);
            self.endings.push(MemberEnding { member, newlines });
        }
        Some(())
    }

    /// Takes elements until one does not match, or until one has a frequent shape.
    #[inline(always)]
    pub fn match_elements<K: Kernel>(
        &self,
        kernel: K,
        tables: &Tables,
        state: &mut MatchState,
        intake: &mut Intake,
        bytes: &[u8],
        in_array: bool,
    ) -> (Progress, StopReason) {
        let mut progress = Progress::none(bytes);
        loop {
            let store = &mut intake.dataset.store;
            let deferred = &mut intake.deferred;
            let draft = &mut intake.draft;
            let mark = store.mark();
            draft.begin(store);
            let mut cursor = Cursor {
                kernel,
                store,
                deferred,
                rest: &bytes[progress.consumed..],
                newlines: 0,
            };
            let type_and_id =
                self.match_element(&mut cursor, tables, state, draft, bytes, in_array);
            let end = bytes.len() - cursor.rest.len();
            let newlines = cursor.newlines;
            progress.unmatched = bytes.len() - end;
            let fits = end - progress.consumed <= intake.options.limits.element_bytes
                && !intake.is_at_limit();
            let mut accepted = None;
            if let Some((tag, id)) = type_and_id
                && fits
                && let Ok(row) = intake.finish_draft(tag, id)
            {
                let match_count = state.count_match(intake, row);
                // Now and then an element of a frequent shape is left to the general path, so that
                // a whole template is learned for it.
                if !match_count.is_multiple_of(FREQUENT) {
                    accepted = Some((row, match_count));
                }
            }
            let Some((row, match_count)) = accepted else {
                intake.dataset.store.rewind(mark);
                intake.deferred.abandon_row();
                return (progress, StopReason::Refused);
            };
            intake.count_below_limit();
            intake.deferred.end_row(row, Origin::Plain);
            progress.consumed = end;
            progress.newlines += newlines;
            if intake.deferred.is_full() {
                intake.place_deferred(kernel);
            }
            if match_count > FREQUENT {
                return (progress, StopReason::FrequentShape);
            }
        }
    }

    /// Fills `draft`, and returns the element's type and id.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    fn match_element<'b, K: Kernel>(
        &self,
        cursor: &mut Cursor<'_, 'b, K>,
        tables: &Tables,
        state: &mut MatchState,
        draft: &mut Draft,
        bytes: &'b [u8],
        in_array: bool,
    ) -> Option<(TypeTag, Link)> {
        let mut tag = None;
        let mut id = None;
        let mut id_source = None;
        let mut root = self.set.roots[usize::from(in_array)];
        state.expectations.clear();
        loop {
            let before = cursor.rest;
            let matched = match_template(cursor, tables, &self.set, state, bytes, root)?;
            let MemberEnding { member, newlines } = *self.endings.get(matched.ending)?;
            cursor.newlines += u64::from(newlines);
            root = self.later_members;
            // A repeated key fails here, because it needs a warning that only the general path
            // gives.
            let source = match member {
                Member::Value { field, expected } => {
                    draft.put_pushed(cursor.store, field);
                    state.expectations.push((field, expected));
                    continue;
                }
                Member::Type(found) if tag.is_none() => {
                    tag = Some(found);
                    continue;
                }
                Member::Id if id.is_none() => {
                    id = Some(matched.id);
                    matched.id_source
                }
                Member::IdAgain { field, offset } => {
                    draft.put(field);
                    let closing_quote = before.len() - cursor.rest.len() - 1;
                    before.get(offset..closing_quote)?
                }
                Member::End if draft.repeated.is_empty() => break,
                Member::Type(_) | Member::Id | Member::End => return None,
            };
            if *id_source.get_or_insert(source) != source {
                return None;
            }
        }
        let tag = tag?;
        for &(field, expected) in &state.expectations {
            if !is_read_alike(tag, field, expected) {
                return None;
            }
        }
        Some((tag, id?))
    }
}

/// Whether the metaclass `tag` reads the value of `field` as it was read when its template was
/// learned. Every metaclass reads `null` alike.
#[inline(always)]
fn is_read_alike(tag: TypeTag, field: Field, learned: Option<Expected>) -> bool {
    let type_and_multiplicity = |expected: Expected| (expected.value_type, expected.is_many);
    let declared = tag.declaration(field.key()).map(Expected::from);
    declared.map(type_and_multiplicity) == learned.map(type_and_multiplicity)
        || field.code() == Code::Null
}

impl MatchState {
    /// Counts one more match of the row's shape, and returns its count so far, which wraps around.
    /// A shape that is not shared never comes again.
    fn count_match(&mut self, intake: &Intake, row: Row) -> u8 {
        let shape = row.shape.index();
        if !intake.dataset.store.shapes.is_shared(row.shape) {
            return 1;
        }
        self.match_counts
            .resize(self.match_counts.len().max(shape + 1), 0);
        self.match_counts[shape] = self.match_counts[shape].wrapping_add(1);
        self.match_counts[shape]
    }
}
