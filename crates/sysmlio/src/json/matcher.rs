//! The fast path. It accepts only bytes that equal those of a checked item, and checks every hole itself.

use super::templates::{Action, NOWHERE, SWITCHES, Target, Templates};
use super::{Number, number, string};
use crate::Error;
use crate::read::Intake;
use crate::simd::{BLOCK, Kernel, Task, UuidText, chunk_at};
use crate::store::{Link, Row, Store};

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

struct Matched {
    row: Row,
    is_change: bool,
    end: usize,
    newlines: u64,
}

impl Task for Matcher<'_> {
    type Output = Result<(), Error>;

    #[inline(always)]
    fn run<K: Kernel>(self, kernel: K) -> Self::Output {
        let root = self.templates.roots[usize::from(self.in_array)];
        let max_bytes = self.intake.options.limits.element_bytes;
        loop {
            let store = &mut self.intake.model.store;
            let mark = store.mark();
            match item(kernel, self.templates, root, store, self.bytes, *self.at) {
                Some(matched) if matched.end - *self.at <= max_bytes && !self.intake.is_at_limit() => {
                    self.intake.add(matched.row, matched.is_change)?;
                    *self.at = matched.end;
                    *self.newlines += matched.newlines;
                }
                _ => {
                    self.intake.model.store.rewind(mark);
                    return Ok(());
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
    bytes: &[u8],
    at: usize,
) -> Option<Matched> {
    let start = store.words.len() as u32;
    let (mut id, mut id_text, mut newlines) = (Link::NIL, NIL, 0);
    let mut rest = bytes.get(at..)?;
    loop {
        let mut target = state;
        while target >= SWITCHES {
            let switch = templates.switches.get(usize::from(target - SWITCHES))?;
            target = switch.children[usize::from(rest.get(usize::from(switch.offset))? & 0x7f)];
        }
        if target == NOWHERE {
            return None;
        }
        let edge = templates.edges.get(usize::from(target))?;
        let (length, first) = (usize::from(edge.length), edge.first_block as usize);
        let full = length / BLOCK;
        let (expected, found) = (templates.blocks.get(first..=first + full)?, rest.as_chunks().0.get(..=full)?);
        for index in 0..full {
            if !kernel.equal(&expected[index], &found[index]) {
                return None;
            }
        }
        if kernel.equal_prefix(&expected[full], &found[full]) < length % BLOCK {
            return None;
        }
        let before = rest;
        rest = rest.get(length..)?;
        newlines += u64::from(edge.newlines);

        match edge.action {
            Action::OwnId => {
                (id_text, rest) = rest.split_first_chunk()?;
                id = store.ids.intern(kernel.parse_uuid(id_text)?);
                if id == Link::NIL {
                    return None;
                }
                state = edge.next[0];
            }
            Action::OwnIdAgain => {
                if !kernel.same_uuid(chunk_at(rest, 0)?, id_text) {
                    return None;
                }
                (rest, state) = (&rest[36..], edge.next[0]);
            }
            Action::Link => {
                let text;
                (text, rest) = rest.split_first_chunk()?;
                if kernel.same_uuid(text, NIL) {
                    state = edge.next[1];
                } else {
                    let link = store.ids.intern(kernel.parse_uuid(text)?);
                    store.words.push(link.0);
                    state = edge.next[0];
                }
            }
            Action::NextLink => {
                let text;
                (text, rest) = rest.split_first_chunk()?;
                let link = store.ids.intern(kernel.parse_uuid(text)?);
                store.extend_last_list(link.0);
            }
            Action::Text => {
                let (quote, escaped) = string::scan(kernel, rest, 0).ok()?;
                push_text(store, &rest[..quote], escaped)?;
                (rest, state) = (&rest[quote..], edge.next[0]);
            }
            Action::Skip | Action::NextSkip => {
                rest = &rest[string::scan(kernel, rest, 0).ok()?.0..];
                state = if edge.action == Action::Skip { edge.next[0] } else { state };
            }
            Action::Number => {
                let digits = &before[length - 1..];
                let (end, is_real) = push_number(store, digits)?;
                (rest, state) = (&digits[end..], edge.next[usize::from(is_real)]);
            }
            Action::Element | Action::Change => {
                let row = Row { id, shape: edge.shape(), start };
                return Some(Matched {
                    row,
                    is_change: edge.action == Action::Change,
                    end: bytes.len() - rest.len(),
                    newlines,
                });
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
