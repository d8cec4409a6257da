//! Templates for single members, for inputs in which few elements are alike.
//!
//! A tool that writes keys in no fixed order gives nearly every element a shape of its own, and templates of whole
//! items never match. Its members still repeat. So once an input has shown many shapes, each member is learned by
//! itself, from the comma before it to the end of its value, and an element is matched member by member. That is slower
//! than one template, because the shape must be looked up, and several times faster than the general path.
//!
//! Only elements of a known metaclass that have an `@id`, no envelope and no repair are read this way.

use super::automaton::{self, Target};
use super::cutter::Cutter;
use super::holes::Cursor;
use super::matcher::{Progress, match_template};
use super::{Action, Known, Layer, Lesson, Workspace};
use crate::base::json_text::JsonNode;
use crate::base::simd::Kernel;
use crate::format::json::element::Outcome;
use crate::store::Intake;
use crate::store::builder::{Expected, MemberOutcome};
use crate::store::{Code, Draft, Field, Link, Row, TypeTag};

/// A shape that has come this often is worth a template of its own.
const FREQUENT: u8 = 16;

/// What one member is.
#[derive(Clone, Copy)]
enum Member {
    Type(TypeTag),
    Id,
    /// A string that must repeat the id, from this far into the member.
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

#[derive(Default)]
pub(super) struct MemberTemplates {
    /// Its roots are those of an element's first member.
    layer: Layer,
    later_members: Target,
    /// Each with the line breaks in its runs.
    endings: Vec<(Member, u32)>,
}

impl MemberTemplates {
    pub fn is_empty(&self) -> bool {
        self.endings.is_empty()
    }

    /// Learns each member of the lesson's element, if that may be read member by member.
    pub fn learn(&mut self, known: &mut Known, lesson: &Lesson) -> Option<()> {
        let (element, reader) = (lesson.added.element, lesson.reader);
        let is_tidy = lesson.added.row.tag.class.is_some()
            && lesson.added.id.is_some()
            && reader.builder.repairs.is_empty();
        if !is_tidy || lesson.has_envelope() || lesson.skips_derived {
            return None;
        }
        let mut start = 0;
        for ((key, value), outcome) in element.members().zip(&reader.outcomes) {
            // Another metaclass might repair such a key.
            if key
                .text()?
                .starts_with(|first: char| first.is_ascii_uppercase())
            {
                return None;
            }
            let mut cutter = Cutter::new(lesson, known, start);
            let member = match *outcome {
                Outcome::Type if value.is_string() => Member::Type(lesson.added.row.tag),
                Outcome::Id => cutter.member(key, value, outcome).map(|()| Member::Id)?,
                Outcome::Member(MemberOutcome::RepeatsId(key)) => {
                    cutter.cut(value.content(), Action::SkipText);
                    Member::IdAgain {
                        field: Field::constant(key, Code::OwnId),
                        offset: value.content().start - start,
                    }
                }
                Outcome::Member(MemberOutcome::Stored {
                    field, expected, ..
                }) => cutter
                    .member(key, value, outcome)
                    .map(|()| Member::Value { field, expected })?,
                Outcome::Type | Outcome::Member(MemberOutcome::Dropped) => return None,
            };
            self.add(cutter, member, start == 0, value)?;
            start = value.span().end;
        }
        self.add(
            Cutter::new(lesson, known, start),
            Member::End,
            false,
            element,
        )
    }

    /// Adds a template that ends where `last` does. On a conflict the earlier template stays.
    fn add(
        &mut self,
        mut cutter: Cutter,
        member: Member,
        is_first: bool,
        last: JsonNode,
    ) -> Option<()> {
        let ending = u16::try_from(self.endings.len())
            .ok()
            .filter(|_| !cutter.has_other_id)?;
        cutter
            .cut(last.span().end..last.span().end, Action::End)
            .detail = ending;
        let (Layer { roots, separators }, in_array) = (&mut self.layer, cutter.lesson.in_array);
        let root = if is_first {
            &mut roots[usize::from(in_array)]
        } else {
            &mut self.later_members
        };
        if cutter.insert(root, separators) == Some(ending) {
            self.endings
                .push((member, automaton::newlines(&cutter.steps)));
        }
        Some(())
    }

    /// Takes elements until one does not match, or until one has a frequent shape. Returns whether it was the latter,
    /// so that the next element is still to be tried.
    #[inline(always)]
    pub fn match_elements<K: Kernel>(
        &self,
        kernel: K,
        known: &Known,
        workspace: &mut Workspace,
        intake: &mut Intake,
        bytes: &[u8],
        in_array: bool,
    ) -> (Progress, bool) {
        let mut progress = Progress {
            consumed: 0,
            newlines: 0,
            unmatched: bytes.len(),
        };
        loop {
            let (store, deferred, draft) = (
                &mut intake.dataset.store,
                &mut intake.deferred,
                &mut intake.draft,
            );
            let mark = store.mark();
            draft.begin(store);
            let mut cursor = Cursor {
                kernel,
                store,
                deferred,
                rest: &bytes[progress.consumed..],
                newlines: 0,
            };
            let heading = self.match_element(&mut cursor, known, workspace, draft, bytes, in_array);
            let (end, newlines) = (bytes.len() - cursor.rest.len(), cursor.newlines);
            progress.unmatched = bytes.len() - end;
            let fits = end - progress.consumed <= intake.options.limits.element_bytes
                && !intake.is_at_limit();
            let row = heading
                .filter(|_| fits)
                .and_then(|(tag, id)| intake.finish_draft(tag, id).ok());
            // Now and then an element of a frequent shape is left to the general path, which then learns that shape.
            let sighted = row.map(|row| (row, workspace.sight(intake, row)));
            let Some((row, sightings)) = sighted.filter(|(_, sightings)| sightings % FREQUENT != 0)
            else {
                intake.dataset.store.rewind(mark);
                intake.deferred.abandon_row();
                return (progress, false);
            };
            intake.count_below_limit();
            intake.deferred.end_row(row, false);
            (progress.consumed, progress.newlines) = (end, progress.newlines + newlines);
            if intake.deferred.is_full() {
                intake.place_deferred(kernel);
            }
            if sightings > FREQUENT {
                return (progress, true);
            }
        }
    }

    /// Fills `draft`, and returns the element's type and id.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    fn match_element<'b, K: Kernel>(
        &self,
        cursor: &mut Cursor<'_, 'b, K>,
        known: &Known,
        workspace: &mut Workspace,
        draft: &mut Draft,
        bytes: &'b [u8],
        in_array: bool,
    ) -> Option<(TypeTag, Link)> {
        let (mut tag, mut id, mut id_source) = (None, None, None);
        let mut root = self.layer.roots[usize::from(in_array)];
        workspace.expectations.clear();
        loop {
            let before = cursor.rest;
            let matched = match_template(cursor, known, &self.layer, workspace, bytes, root)?;
            let (member, newlines) = *self.endings.get(matched.ending)?;
            cursor.newlines += u64::from(newlines);
            root = self.later_members;
            // A repeated key needs a warning, which only the general path gives.
            let source = match member {
                Member::Value { field, expected } => {
                    draft.put_pushed(cursor.store, field);
                    workspace.expectations.push((field, expected));
                    continue;
                }
                Member::Type(found) if tag.replace(found).is_none() => continue,
                Member::Id if id.replace(matched.id).is_none() => matched.id_source,
                Member::IdAgain { field, offset } => {
                    draft.put(field);
                    before.get(offset..before.len() - cursor.rest.len() - 1)?
                }
                Member::End if draft.repeated.is_empty() => break,
                Member::Type(_) | Member::Id | Member::End => return None,
            };
            if *id_source.get_or_insert(source) != source {
                return None;
            }
        }
        let tag = tag?;
        let reading = |expected: Option<Expected>| {
            expected.map(|expected| (expected.value_type, expected.is_many))
        };
        let is_read_alike = |&(field, expected): &(Field, Option<Expected>)| {
            reading(tag.declaration(field.key()).map(Expected::from)) == reading(expected)
                || field.code() == Code::Null
        };
        workspace
            .expectations
            .iter()
            .all(is_read_alike)
            .then_some((tag, id?))
    }
}

impl Workspace {
    /// Counts how often the row's shape has been read member by member. The count wraps around.
    fn sight(&mut self, intake: &Intake, row: Row) -> u8 {
        let shape = row.shape.index();
        if !intake.dataset.store.shapes.is_shared(row.shape) {
            return 1;
        }
        self.sightings
            .resize(self.sightings.len().max(shape + 1), 0);
        self.sightings[shape] = self.sightings[shape].wrapping_add(1);
        self.sightings[shape]
    }
}
