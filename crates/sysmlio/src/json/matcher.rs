//! The fast path. It accepts only bytes that equal those of a checked item, and checks every hole itself.

use super::templates::{Action, NOWHERE, SWITCHES, Target, Templates};
use super::{Number, number, string};
use crate::Error;
use crate::read::Intake;
use crate::simd::{BLOCK, Kernel, Task, UuidText, chunk_at};
use crate::store::{Deferred, ShapeId, Store};

const NIL: &UuidText = b"00000000-0000-0000-0000-000000000000";

/// Takes items from `at` on for as long as they follow a template.
pub(super) struct Matcher<'a> {
    pub templates: &'a Templates,
    pub intake: &'a mut Intake,
    pub bytes: &'a [u8],
    pub in_array: bool,
    pub at: &'a mut usize,
    pub newlines: &'a mut u64,
}

/// How far ahead the input is asked for. The CPU's own prefetching stops at every page.
const LOOK_AHEAD: usize = 1024;

struct Matched {
    id: [u8; 16],
    shape: ShapeId,
    is_change: bool,

    newlines: u64,
}

impl Task for Matcher<'_> {
    /// How many bytes were left where an item ceased to match.
    type Output = Result<usize, Error>;

    #[inline(always)]
    fn run<K: Kernel>(self, kernel: K) -> Self::Output {
        let Self { templates, intake, bytes, at, newlines, .. } = self;
        let (root, max_bytes) = (templates.roots[usize::from(self.in_array)], intake.options.limits.element_bytes);
        loop {
            let (mark, start) = (intake.model.store.mark(), intake.model.store.words.len() as u32);
            let mut rest = &bytes[*at..];
            let matched = item(kernel, templates, root, &mut intake.model.store, &mut intake.deferred, &mut rest);
            let end = bytes.len() - rest.len();
            match matched {
                Some(matched) if end - *at <= max_bytes && !intake.is_at_limit() => {
                    intake.count_one()?;
                    intake.deferred.end_row(
                        kernel,
                        &intake.model.store,
                        matched.id,
                        matched.shape,
                        start,
                        matched.is_change,
                    );
                    *at = end;
                    *newlines += matched.newlines;
                    if intake.deferred.is_full() {
                        intake.place_deferred();
                    }
                }
                _ => {
                    intake.model.store.rewind(mark);
                    intake.place_deferred();
                    return Ok(rest.len());
                }
            }
        }
    }
}

#[inline(always)]
fn item<K: Kernel>(
    kernel: K,
    templates: &Templates,
    mut state: Target,
    store: &mut Store,
    deferred: &mut Deferred,
    rest: &mut &[u8],
) -> Option<Matched> {
    let (mut id_text, mut newlines) = (NIL, 0);

    loop {
        let mut target = state;
        while target >= SWITCHES {
            let switch = usize::from(target - SWITCHES);
            let byte = rest.get(usize::from(*templates.offsets.get(switch)?))?;
            target = templates.switches.get(switch)?[usize::from(byte & 0x7f)];
        }
        let edge = templates.edges.get(usize::from(target)).filter(|_| target != NOWHERE)?;
        let (length, first) = (usize::from(edge.length), edge.first_block as usize);
        let full = length / BLOCK;
        let (expected, found) = (templates.blocks.get(first..=first + full)?, rest.as_chunks().0.get(..=full)?);
        kernel.prefetch(rest.as_ptr().wrapping_add(LOOK_AHEAD));
        for index in 0..full {
            kernel.prefetch(found[index].as_ptr().wrapping_add(LOOK_AHEAD + 2 * BLOCK));
            if !kernel.equal(&expected[index], &found[index]) {
                return None;
            }
        }
        if kernel.equal_prefix(&expected[full], &found[full]) < length % BLOCK {
            return None;
        }
        let before = *rest;
        *rest = rest.get(length..)?;
        newlines += u64::from(edge.newlines);

        match edge.action {
            Action::OwnId => {
                (id_text, *rest) = rest.split_first_chunk()?;
                state = edge.next[0];
            }
            Action::OwnIdAgain => {
                if !kernel.same_uuid(chunk_at(rest, 0)?, id_text) {
                    return None;
                }
                (*rest, state) = (&rest[36..], edge.next[0]);
            }
            Action::Link => {
                let text;
                (text, *rest) = rest.split_first_chunk()?;
                if kernel.same_uuid(text, NIL) {
                    state = edge.next[1];
                } else {
                    deferred.link(kernel, store, kernel.parse_uuid(text)?);
                    state = edge.next[0];
                }
            }
            Action::NextLink => loop {
                let text;
                (text, *rest) = rest.split_first_chunk()?;
                deferred.next_link(kernel, store, kernel.parse_uuid(text)?);
                // Most likely this edge follows again.
                if full > 0 || kernel.equal_prefix(&expected[0], chunk_at(rest, 0)?) < length {
                    break;
                }
                kernel.prefetch(rest.as_ptr().wrapping_add(LOOK_AHEAD));
                *rest = &rest[length..];
                newlines += u64::from(edge.newlines);
            },
            Action::Text => {
                let (quote, escaped) = string::scan(kernel, rest, 0).ok()?;
                push_text(store, &rest[..quote], escaped)?;
                (*rest, state) = (&rest[quote..], edge.next[0]);
            }
            Action::Skip | Action::NextSkip => {
                *rest = &rest[string::scan(kernel, rest, 0).ok()?.0..];
                state = if edge.action == Action::Skip { edge.next[0] } else { state };
            }
            Action::Number => {
                let digits = &before[length - 1..];
                let (end, is_real) = push_number(store, digits)?;
                (*rest, state) = (&digits[end..], edge.next[usize::from(is_real)]);
            }
            Action::Element | Action::Change => {
                let id = kernel.parse_uuid(id_text).filter(|id| *id != [0; 16])?;
                let is_change = edge.action == Action::Change;
                return Some(Matched { id, shape: edge.shape(), is_change, newlines });
            }
        }
    }
}

#[inline(never)]
fn push_text(store: &mut Store, raw: &[u8], escaped: bool) -> Option<()> {
    let raw = str::from_utf8(raw).ok()?;
    if escaped {
        string::unescape(raw, &mut store.texts.text)?;
    } else {
        store.texts.text.push_str(raw);
    }
    store.words.push(store.texts.end());
    Some(())
}

/// Returns the number's length, and whether it is a real.
#[inline(never)]
fn push_number(store: &mut Store, bytes: &[u8]) -> Option<(usize, bool)> {
    let text = str::from_utf8(&bytes[..number::scan(bytes, 0).ok()?]).ok()?;
    let (bits, is_real) = match Number::from_checked(text) {
        Number::Integer(integer) => (integer as u64, false),
        Number::Real(real) => (real.to_bits(), true),
        Number::Inexact => return None,
    };
    let word = store.push_number(bits);
    store.words.push(word);
    Some((text.len(), is_real))
}
