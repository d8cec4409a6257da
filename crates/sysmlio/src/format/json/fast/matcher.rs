//! The fast path's loop, which takes item after item for as long as each follows a template.
//!
//! It stays with one template set until an item misses there, and then tries that item in the other
//! sets in turn, and last with the member templates. It returns when all of them have refused the
//! same item.
//!
//! Invariants: an item is taken whole or not at all, so a miss rewinds the store and drops the
//! item's mentions of ids. No row or link is pending when the matcher returns.

use std::ops::Range;

use super::automaton::{Exit, Pointer};
use super::holes::{Cursor, IdRule};
use super::members::StopReason;
use super::{Action, Ending, ListKind, MatchState, Tables, TemplateSet, Templates};
use crate::Id;
use crate::base::simd::{Kernel, Task, rarely};
use crate::store::{Gap, Ids, Intake, Link, Row, Store, WordIndex};

/// The deepest nesting around a hole within an item: an envelope, its element and a list.
const DEPTH_AROUND_HOLES: usize = 3;

/// One call of the fast path. It is a [`Task`], so that it is compiled once for each kernel.
pub(in crate::format::json) struct Matcher<'a> {
    pub templates: &'a mut Templates,
    pub intake: &'a mut Intake,
    /// The input, from the separator before the next item.
    pub bytes: &'a [u8],
    pub in_array: bool,
    /// How deeply an item may nest.
    pub max_depth: usize,
}

/// How far the matcher came.
pub(in crate::format::json) struct Progress {
    /// The length of the items that were taken.
    pub consumed: usize,
    pub newlines: u64,
    /// How many bytes of the input lay beyond the point where the next item ceased to match. If
    /// they are few, the item may only have been cut off.
    pub unmatched: usize,
}

impl Progress {
    /// The progress before anything of `bytes` has matched.
    #[inline(always)]
    pub(super) fn none(bytes: &[u8]) -> Self {
        Self {
            consumed: 0,
            newlines: 0,
            unmatched: bytes.len(),
        }
    }

    /// Adds one more attempt. Of several attempts at the same item, the one that came furthest
    /// gives `unmatched`.
    fn advance(&mut self, taken: &Progress) {
        self.unmatched = if taken.consumed > 0 {
            taken.unmatched
        } else {
            self.unmatched.min(taken.unmatched)
        };
        self.consumed += taken.consumed;
        self.newlines += taken.newlines;
    }
}

/// A template whose runs and holes have all matched.
pub(super) struct Matched<'b> {
    /// The index of its ending.
    pub ending: usize,
    /// The element's id, which may be pending. It is nil if the template has no hole for it.
    pub id: Link,
    /// The id as it stands between its quotes.
    pub id_source: &'b [u8],
}

impl Task for Matcher<'_> {
    type Output = Progress;

    #[inline(always)]
    fn run<K: Kernel>(self, kernel: K) -> Progress {
        let Self {
            templates,
            intake,
            bytes,
            in_array,
            max_depth,
        } = self;
        let Templates {
            tables,
            sets,
            members,
            state,
            current_set,
        } = templates;
        let tables = &*tables;
        let members = &*members;
        let mut progress = Progress::none(bytes);
        // The nesting within runs is not counted while matching, so every template must fit.
        if tables.depth > max_depth {
            return progress;
        }
        state.max_depth = max_depth.saturating_sub(DEPTH_AROUND_HOLES);
        state.values.scalar = intake.options.scalar;
        // How many sets have refused the next item, and whether the member templates have.
        let mut refusals = 0;
        let mut members_refused = members.is_empty();
        while refusals < sets.len() || !members_refused {
            let input = &bytes[progress.consumed..];
            let intake = &mut *intake;
            let state = &mut *state;
            if refusals < sets.len() {
                let set = &sets[*current_set];
                let taken = kernel.out_of_line(
                    #[inline(always)]
                    move || match_items(kernel, tables, set, state, intake, input, in_array),
                );
                progress.advance(&taken);
                if taken.consumed > 0 {
                    refusals = 0;
                    members_refused = members.is_empty();
                }
                // However many items the set took, it has refused the one that comes next.
                refusals += 1;
                if refusals < sets.len() {
                    *current_set = (*current_set + 1) % sets.len();
                }
            } else {
                let (taken, reason) = kernel.out_of_line(
                    #[inline(always)]
                    move || members.match_elements(kernel, tables, state, intake, input, in_array),
                );
                progress.advance(&taken);
                if taken.consumed > 0 {
                    refusals = 0;
                }
                members_refused = reason == StopReason::Refused;
            }
        }
        intake.place_deferred(kernel);
        debug_assert!(intake.deferred.is_empty());
        progress
    }
}

/// Takes items for as long as they follow a template of `set`.
#[inline(always)]
fn match_items<K: Kernel>(
    kernel: K,
    tables: &Tables,
    set: &TemplateSet,
    state: &mut MatchState,
    intake: &mut Intake,
    bytes: &[u8],
    in_array: bool,
) -> Progress {
    let root = set.roots[usize::from(in_array)];
    let mut rest = bytes;
    let mut newlines = 0;
    state.repair_counts.clear();
    loop {
        let store = &mut intake.dataset.store;
        let deferred = &mut intake.deferred;
        let mark = store.mark();
        let start = store.next_word();
        let mut cursor = Cursor {
            kernel,
            store,
            deferred,
            rest,
            newlines,
        };
        let matched = match_template(&mut cursor, tables, set, state, bytes, root);
        let after = cursor.rest;
        let newlines_after = cursor.newlines;
        if let Some(matched) = matched
            && let Some(ending) = tables.endings.get(matched.ending)
            && rest.len() - after.len() <= intake.options.limits.element_bytes
            && add_row(intake, tables, state, ending, &matched, start)
        {
            rest = after;
            newlines = newlines_after + u64::from(ending.newlines);
            if intake.deferred.is_full() {
                rarely();
                intake.place_deferred(kernel);
            }
        } else {
            intake.dataset.store.rewind(mark);
            intake.deferred.abandon_row();
            return Progress {
                consumed: bytes.len() - rest.len(),
                newlines,
                unmatched: after.len(),
            };
        }
    }
}

/// Follows one template from `pointer` to its end. Only the commonest holes are read here. On a
/// miss, the caller must take back what the holes have pushed.
#[inline(always)]
pub(super) fn match_template<'b, K: Kernel>(
    cursor: &mut Cursor<'_, 'b, K>,
    tables: &Tables,
    set: &TemplateSet,
    state: &mut MatchState,
    bytes: &'b [u8],
    mut pointer: Pointer,
) -> Option<Matched<'b>> {
    let mut id = Link::NIL;
    let mut id_source = &bytes[..0];
    loop {
        let edge = cursor.follow(&tables.automaton, pointer)?;
        pointer = edge.next(Exit::First);
        match edge.action {
            Action::OwnId => {
                let before = cursor.rest;
                id = cursor.id(IdRule::Any, Gap::next_row_id(cursor.deferred))?;
                // The nil UUID as an element's id is stored as text, which the general path does.
                if id == Link::NIL {
                    return None;
                }
                id_source = &before[..before.len() - cursor.rest.len()];
            }
            Action::OwnIdAgain => cursor.same_id(id_source)?,
            Action::Link => {
                let link = cursor.id(IdRule::Any, Gap::next_word(cursor.store))?;
                let has_word = cursor.push_link(link);
                if !has_word {
                    pointer = edge.next(Exit::Second);
                }
            }
            Action::Links => {
                let count = cursor.links(
                    &set.separators[ListKind::Links as usize],
                    #[inline(always)]
                    |cursor, gap| cursor.id(IdRule::Any, gap),
                )?;
                if count == 0 {
                    pointer = edge.next(Exit::Second);
                }
            }
            Action::Text | Action::SharedText => {
                cursor.copy_text()?;
                let texts = &mut cursor.store.texts;
                let word = if edge.action == Action::Text {
                    texts.end()
                } else {
                    texts.end_shared()
                };
                cursor.store.push_word(word);
            }
            Action::SkipText => cursor.skip_text()?,
            Action::End => {
                return Some(Matched {
                    ending: edge.operand.into(),
                    id,
                    id_source,
                });
            }
            _ => {
                rarely();
                pointer = cursor.rarer_hole(edge, tables, set, state, bytes)?;
            }
        }
    }
}

/// Makes the last checks on a matched item and adds its row to the batch. Returns false if the item
/// must be left to the general path after all.
#[inline(always)]
fn add_row(
    intake: &mut Intake,
    tables: &Tables,
    state: &mut MatchState,
    ending: &Ending,
    matched: &Matched,
    start: WordIndex,
) -> bool {
    let Matched { id, id_source, .. } = *matched;
    if intake.is_at_limit() {
        return false;
    }
    if ending.has_check_or_warnings {
        rarely();
        if !check_and_warn(intake, tables, state, ending, id, id_source) {
            return false;
        }
    }
    intake.count_below_limit();
    let row = Row {
        id,
        shape: ending.shape,
        start,
    };
    intake.deferred.end_row(row, ending.origin);
    true
}

/// The id that was read from `source`, for a warning to name. A pending link has no number to look
/// up yet, but its source has no escapes and so is the id itself.
fn id_of<'a>(ids: &'a Ids, link: Link, source: &'a [u8]) -> Option<Id<'a>> {
    match link {
        Link::NIL => None,
        _ if link.is_pending() => str::from_utf8(source).ok().map(Id::from),
        _ => Some(ids.id(link)),
    }
}

/// Adds the ending's warnings and returns true. Returns false and adds none if an `elementId` that
/// should differ from the id equals it, because such an element has another shape.
#[inline(never)]
fn check_and_warn(
    intake: &mut Intake,
    tables: &Tables,
    state: &mut MatchState,
    ending: &Ending,
    link: Link,
    source: &[u8],
) -> bool {
    let log = &mut intake.dataset.log;
    let Store { ids, texts, .. } = &intake.dataset.store;
    if ending.has_other_element_id {
        let element_id = texts.bytes(state.other_element_id);
        let mut buffer = [0; 36];
        let id_text = if link.is_pending() {
            source
        } else {
            ids.id(link).text(&mut buffer).as_bytes()
        };
        if element_id == id_text {
            return false;
        }
    }
    let groups = |range: &Range<u32>| &tables.warnings[range.start as usize..range.end as usize];
    let id = || id_of(ids, link, source);
    for &group in groups(&ending.fixed_warnings) {
        log.add(group, 1, id);
    }
    debug_assert_eq!(ending.counted_warnings.len(), state.repair_counts.len());
    let counted_groups = groups(&ending.counted_warnings);
    for (&group, &count) in counted_groups.iter().zip(&state.repair_counts) {
        log.add(group, count.into(), id);
    }
    state.repair_counts.clear();
    true
}
