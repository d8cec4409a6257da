//! The fast path's loop: takes item after item for as long as each follows a template.

use super::automaton::Target;
use super::holes::{Cursor, IdRule};
use super::{Action, Ending, Known, Layer, ListKind, Templates, Workspace};
use crate::Id;
use crate::base::simd::{Kernel, Task, rarely};
use crate::store::Intake;
use crate::store::{Gap, Ids, Link, Row, Store, WordIndex};

/// The most that stands open around a hole within an item: an envelope, its element and a list.
const DEPTH_AROUND_HOLES: usize = 3;

pub(in crate::format::json) struct Matcher<'a> {
    pub templates: &'a mut Templates,
    pub intake: &'a mut Intake,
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
    /// How many bytes were left where the next item ceased to match.
    pub unmatched: usize,
}

impl Progress {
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
    pub ending: usize,
    /// Nil, if it has no hole for the element's id.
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
            known,
            layers,
            members,
            workspace,
            layer,
        } = templates;
        let (known, members) = (&*known, &*members);
        let mut progress = Progress {
            consumed: 0,
            newlines: 0,
            unmatched: bytes.len(),
        };
        if known.depth > max_depth {
            return progress;
        }
        workspace.max_depth = max_depth.saturating_sub(DEPTH_AROUND_HOLES);
        workspace.values.scalar = intake.options.scalar;
        // What has refused the next item so far: how many layers, and whether the templates of members.
        let (mut refusals, mut members_refused) = (0, members.is_empty());
        while refusals < layers.len() || !members_refused {
            let (input, intake, workspace) =
                (&bytes[progress.consumed..], &mut *intake, &mut *workspace);
            if refusals < layers.len() {
                let current = &layers[*layer];
                let taken = kernel.out_of_line(
                    #[inline(always)]
                    move || match_items(kernel, known, current, workspace, intake, input, in_array),
                );
                progress.advance(&taken);
                if taken.consumed > 0 {
                    (refusals, members_refused) = (0, members.is_empty());
                }
                refusals += 1;
                *layer = (*layer + usize::from(refusals < layers.len())) % layers.len();
            } else {
                let (taken, has_paused) = kernel.out_of_line(
                    #[inline(always)]
                    move || {
                        members.match_elements(kernel, known, workspace, intake, input, in_array)
                    },
                );
                progress.advance(&taken);
                if taken.consumed > 0 {
                    refusals = 0;
                }
                members_refused = !has_paused;
            }
        }
        intake.place_deferred(kernel);
        progress
    }
}

/// Takes items for as long as they follow a template of `layer`.
#[inline(always)]
fn match_items<K: Kernel>(
    kernel: K,
    known: &Known,
    layer: &Layer,
    workspace: &mut Workspace,
    intake: &mut Intake,
    bytes: &[u8],
    in_array: bool,
) -> Progress {
    let (root, mut rest, mut newlines) = (layer.roots[usize::from(in_array)], bytes, 0);
    workspace.repair_counts.clear();
    loop {
        let (store, deferred) = (&mut intake.dataset.store, &mut intake.deferred);
        let (mark, start) = (store.mark(), store.next_word());
        let mut cursor = Cursor {
            kernel,
            store,
            deferred,
            rest,
            newlines,
        };
        let matched = match_template(&mut cursor, known, layer, workspace, bytes, root);
        let (after, newlines_after) = (cursor.rest, cursor.newlines);
        if let Some(matched) = matched
            && let Some(ending) = known.endings.get(matched.ending)
            && rest.len() - after.len() <= intake.options.limits.element_bytes
            && add_row(intake, known, workspace, ending, &matched, start)
        {
            (rest, newlines) = (after, newlines_after + u64::from(ending.newlines));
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

/// Follows one template from `target` to its end. Only the commonest holes are read here.
#[inline(always)]
pub(super) fn match_template<'b, K: Kernel>(
    cursor: &mut Cursor<'_, 'b, K>,
    known: &Known,
    layer: &Layer,
    workspace: &mut Workspace,
    bytes: &'b [u8],
    mut target: Target,
) -> Option<Matched<'b>> {
    let (mut id, mut id_source) = (Link::NIL, &bytes[..0]);
    loop {
        let edge = cursor.follow(&known.automaton, target)?;
        target = edge.exits[0];
        match edge.action {
            Action::OwnId => {
                let before = cursor.rest;
                // As an element's own id the nil UUID is text, which is left to the general path.
                id = cursor
                    .id(IdRule::Any, Gap::next_row_id(cursor.deferred))
                    .filter(|&id| id != Link::NIL)?;
                id_source = &before[..before.len() - cursor.rest.len()];
            }
            Action::OwnIdAgain => cursor.same_id(id_source)?,
            Action::Link => {
                let link = cursor.id(IdRule::Any, Gap::next_word(cursor.store))?;
                if !cursor.push_link(link) {
                    target = edge.exits[1];
                }
            }
            Action::Links => {
                let count = cursor.links(
                    &layer.separators[ListKind::Links as usize],
                    #[inline(always)]
                    |cursor, gap| cursor.id(IdRule::Any, gap),
                )?;
                if count == 0 {
                    target = edge.exits[1];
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
                    ending: edge.detail.into(),
                    id,
                    id_source,
                });
            }
            _ => {
                rarely();
                target = cursor.rarer_hole(edge, known, layer, workspace, bytes)?;
            }
        }
    }
}

/// Makes the last checks, and returns whether the row was added.
#[inline(always)]
fn add_row(
    intake: &mut Intake,
    known: &Known,
    workspace: &mut Workspace,
    ending: &Ending,
    matched: &Matched,
    start: WordIndex,
) -> bool {
    let Matched { id, id_source, .. } = *matched;
    if intake.is_at_limit() {
        return false;
    }
    if ending.needs_care {
        rarely();
        if !check_and_warn(intake, known, workspace, ending, id, id_source) {
            return false;
        }
    }
    intake.count_below_limit();
    intake.deferred.end_row(
        Row {
            id,
            shape: ending.shape,
            start,
        },
        ending.is_change,
    );
    true
}

/// The id that was read from `source`. Only one without escapes is left pending.
fn id_of<'a>(ids: &'a Ids, link: Link, source: &'a [u8]) -> Option<Id<'a>> {
    match link {
        Link::NIL => None,
        _ if link.is_pending() => str::from_utf8(source).ok().map(Id::from),
        _ => Some(ids.id(link)),
    }
}

/// Adds the ending's warnings and returns true, unless its `elementId` repeats the id after all.
#[inline(never)]
fn check_and_warn(
    intake: &mut Intake,
    known: &Known,
    workspace: &mut Workspace,
    ending: &Ending,
    link: Link,
    source: &[u8],
) -> bool {
    let (log, Store { ids, texts, .. }) = (&mut intake.dataset.log, &intake.dataset.store);
    if ending.has_other_id {
        let other = texts.bytes(workspace.other_id);
        let mut buffer = [0; 36];
        if other
            == if link.is_pending() {
                source
            } else {
                ids.id(link).text(&mut buffer).as_bytes()
            }
        {
            return false;
        }
    }
    let groups =
        |range: &std::ops::Range<u32>| &known.warnings[range.start as usize..range.end as usize];
    let id = || id_of(ids, link, source);
    for &group in groups(&ending.fixed_warnings) {
        log.add(group, 1, id);
    }
    debug_assert_eq!(ending.counted_warnings.len(), workspace.repair_counts.len());
    for (&group, &count) in groups(&ending.counted_warnings)
        .iter()
        .zip(&workspace.repair_counts)
    {
        log.add(group, count.into(), id);
    }
    workspace.repair_counts.clear();
    true
}
