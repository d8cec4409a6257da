//! Reading the content of each kind of hole.
//!
//! A hole checks its content as the general path would, and fails on anything that the general path would refuse or
//! read in another way. What it has pushed by then is taken back by the matcher.

use super::automaton::{Automaton, Edge, Target, starts_number};
use super::run::Separator;
use super::{Action, Known, Layer, ListKind, Sample, ValueHole, Workspace};
use crate::Id;
use crate::base::json_text::{Number, number, string};
use crate::base::simd::{Case, Kernel, UuidText, chunk_at, rarely};
use crate::store::{Deferred, Form, Gap, Link, Store};

const UUID_LENGTH: usize = size_of::<UuidText>();

/// Which ids a hole takes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum IdRule {
    Any,
    Uuid,
    WithoutEscapes,
}

/// A place in the input, and where its values go. Its address is never handed to a function that is not inlined, so
/// that it can stay in registers.
pub(super) struct Cursor<'s, 'b, K> {
    pub kernel: K,
    pub store: &'s mut Store,
    pub deferred: &'s mut Deferred,
    pub rest: &'b [u8],
    /// How many line breaks it has passed in holes, which the line number of a later error needs.
    pub newlines: u64,
}

impl<'b, K: Kernel> Cursor<'_, 'b, K> {
    /// Passes the run of one of the edges at `target`.
    #[inline(always)]
    pub fn follow<'a>(&mut self, automaton: &'a Automaton, target: Target) -> Option<&'a Edge> {
        let edge;
        (edge, self.rest) = automaton.follow(self.kernel, target, self.rest)?;
        Some(edge)
    }

    /// Reads an id up to its closing quote. The link may be pending, and must then be stored at `gap`.
    #[inline(always)]
    pub fn id(&mut self, rule: IdRule, gap: Gap) -> Option<Link> {
        let (kernel, rest) = (self.kernel, self.rest);
        if let Some((text, after @ [b'"', ..])) = rest.split_first_chunk::<UUID_LENGTH>() {
            if let Some(uuid) = kernel.parse_uuid(text, Case::Lower) {
                self.rest = after;
                return Some(if uuid == [0; 16] {
                    Link::NIL
                } else {
                    self.deferred.mention_uuid(uuid, Form::Plain, gap)
                });
            }
            rarely();
            if let Some(link) = upper_case_id(kernel, self.deferred, text, gap) {
                self.rest = after;
                return Some(link);
            }
        }
        rarely();
        let (store, deferred) = (&mut *self.store, &mut *self.deferred);
        let (link, length) = kernel.out_of_line(
            #[inline(always)]
            move || spelled_id(kernel, store, deferred, rest, rule, gap),
        )?;
        self.rest = rest.get(length as usize..)?;
        Some(link)
    }

    /// Passes a repetition of the bytes that an id was read from.
    #[inline(always)]
    pub fn same_id(&mut self, source: &[u8]) -> Option<()> {
        let is_same = match source.try_into() {
            Ok(uuid) => self.kernel.same_uuid(chunk_at(self.rest, 0)?, uuid),
            Err(_) => {
                rarely();
                self.rest.starts_with(source)
            }
        };
        self.rest = self.rest.get(source.len()..).filter(|_| is_same)?;
        Some(())
    }

    /// Pushes the word of a reference, and returns true, unless it is the nil UUID.
    #[inline(always)]
    pub fn push_link(&mut self, link: Link) -> bool {
        self.store.push_link(link).has_word()
    }

    /// Reads a list of references and pushes its word. Returns their number, or 0 for just the nil UUID, which needs
    /// no word.
    #[inline(always)]
    pub fn links(
        &mut self,
        separator: &Separator,
        mut read: impl FnMut(&mut Cursor<'_, 'b, K>, Gap) -> Option<Link>,
    ) -> Option<u32> {
        let first = read(self, Gap::next_word(self.store))?;
        if !self.separator(separator) {
            return Some(self.push_link(first).into());
        }
        let copy = Cursor {
            store: &mut *self.store,
            deferred: &mut *self.deferred,
            ..*self
        };
        let count;
        (count, self.rest, self.newlines) = copy.long_list(first, separator, read)?;
        Some(count)
    }

    /// Goes on with a list whose first separator has been passed. Returns its length, and the cursor's new `rest` and
    /// `newlines`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    fn long_list(
        self,
        first: Link,
        separator: &Separator,
        mut read: impl FnMut(&mut Cursor<'_, 'b, K>, Gap) -> Option<Link>,
    ) -> Option<(u32, &'b [u8], u64)> {
        // Unlike an argument, a cursor of its own can stay in registers.
        let mut cursor = Cursor {
            store: &mut *self.store,
            deferred: &mut *self.deferred,
            ..self
        };
        let list = cursor.store.open_list();
        cursor
            .deferred
            .redirect(first, Gap::next_item(cursor.store));
        cursor.store.push_item(first);
        loop {
            let gap = Gap::next_item(cursor.store);
            let link = read(&mut cursor, gap)?;
            cursor.store.push_item(link);
            if !cursor.separator(separator) {
                return Some((cursor.store.close_list(list), cursor.rest, cursor.newlines));
            }
        }
    }

    /// Passes the separator, if the list goes on.
    #[inline(always)]
    fn separator(&mut self, separator: &Separator) -> bool {
        let Some(rest) = separator.strip(self.kernel, self.rest) else {
            return false;
        };
        self.rest = rest;
        self.newlines += separator.newlines;
        true
    }

    /// Writes a string to the store's texts, where it is still to be closed.
    #[inline(always)]
    pub fn copy_text(&mut self) -> Option<()> {
        self.rest = self
            .rest
            .get(string::copy(self.kernel, self.rest, &mut self.store.texts.text)?..)?;
        Some(())
    }

    #[inline(always)]
    pub fn skip_text(&mut self) -> Option<()> {
        self.rest = self
            .rest
            .get(string::scan(self.kernel, self.rest, 0).ok()?.0..)?;
        Some(())
    }

    /// Reads a hole that the matcher's own loop does not, and returns the exit to take. `bytes` end as `rest` does.
    #[inline(always)]
    pub fn rarer_hole(
        &mut self,
        edge: &Edge,
        known: &Known,
        layer: &Layer,
        workspace: &mut Workspace,
        bytes: &'b [u8],
    ) -> Option<Target> {
        let (kernel, rest, store, deferred) = (
            self.kernel,
            self.rest,
            &mut *self.store,
            &mut *self.deferred,
        );
        let (takes_second_exit, left, newlines) = kernel.out_of_line(
            #[inline(always)]
            move || {
                let mut cursor = Cursor {
                    kernel,
                    store,
                    deferred,
                    rest,
                    newlines: 0,
                };
                let takes_second_exit = cursor.read_rarer(edge, known, layer, workspace, bytes)?;
                Some((takes_second_exit, cursor.rest, cursor.newlines))
            },
        )?;
        self.rest = left;
        self.newlines += newlines;
        Some(edge.exits[usize::from(takes_second_exit)])
    }

    /// Returns whether the second exit is taken.
    #[inline(always)]
    fn read_rarer(
        &mut self,
        edge: &Edge,
        known: &Known,
        layer: &Layer,
        workspace: &mut Workspace,
        bytes: &'b [u8],
    ) -> Option<bool> {
        if edge.is_before_number && !starts_number(*self.rest.first()?) {
            return None;
        }
        // One item alone is a list whose separator never comes.
        let separator = |is_list: bool, kind: ListKind| {
            if is_list {
                &layer.separators[kind as usize]
            } else {
                Separator::NEVER
            }
        };
        match edge.action {
            Action::BareLink | Action::BareLinks => {
                let count = self.links(
                    separator(edge.action == Action::BareLinks, ListKind::Strings),
                    #[inline(always)]
                    |cursor, gap| cursor.id(IdRule::Uuid, gap),
                )?;
                workspace.repair_counts.push(count.max(1));
                return Some(count == 0);
            }
            Action::Reference | Action::References => {
                let count = self.links(
                    separator(edge.action == Action::References, ListKind::References),
                    #[inline(always)]
                    |cursor, gap| cursor.reference(workspace, bytes, gap),
                )?;
                return Some(count == 0);
            }
            Action::OtherElementId => {
                self.copy_text()?;
                workspace.other_id = self.store.texts.end();
                self.store.push_word(workspace.other_id);
            }
            Action::Texts => self.texts(separator(true, ListKind::Strings))?,
            Action::Number => return self.number(),
            Action::Value => self.value(
                known.values.get(usize::from(edge.detail))?,
                workspace,
                bytes,
            )?,
            Action::SkipLinks => loop {
                self.skip_text()?;
                if !self.separator(separator(true, ListKind::Links)) {
                    break;
                }
            },
            Action::SkipValue => {
                let source = self.with_lead(bytes, edge.detail)?;
                let value = workspace
                    .tape
                    .leading(self.kernel, source, workspace.max_depth)?;
                self.pass_value(value.span().end, edge.detail)?;
            }
            _ => return None,
        }
        Some(false)
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    fn texts(&mut self, separator: &Separator) -> Option<()> {
        let mut list = None;
        loop {
            self.copy_text()?;
            let (word, has_more) = (self.store.texts.end(), self.separator(separator));
            if has_more && list.is_none() {
                list = Some(self.store.open_list());
            }
            if list.is_some() {
                self.store.push_item(word)
            } else {
                self.store.push_word(word)
            }
            if !has_more {
                if let Some(list) = list {
                    self.store.close_list(list);
                }
                return Some(());
            }
        }
    }

    /// Returns whether it is a real.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    fn number(&mut self) -> Option<bool> {
        let (number, length) = number::read(self.rest)?;
        let (bits, is_real) = match number {
            Number::Integer(integer) => (integer as u64, false),
            Number::Real(real) => (real.to_bits(), true),
            Number::Inexact => return None,
        };
        let word = self.store.push_number(bits);
        self.store.push_word(word);
        self.rest = &self.rest[length..];
        Some(is_real)
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    fn value(
        &mut self,
        (hole, sample): &(ValueHole, Option<Sample>),
        workspace: &mut Workspace,
        bytes: &'b [u8],
    ) -> Option<()> {
        let source = self.with_lead(bytes, hole.lead)?;
        if let Some(sample) = sample
            .as_ref()
            .filter(|sample| source.starts_with(sample.source.as_bytes()))
        {
            let word = self.store.texts.push_shared(&sample.compact);
            self.store.push_word(word);
            return self.pass_value(sample.source.len(), hole.lead);
        }
        let value = workspace
            .tape
            .leading(self.kernel, source, workspace.max_depth)?;
        let field = workspace
            .values
            .store(self.store, hole.field.key(), hole.expected, value);
        let repairs = &workspace.values.repairs;
        if field != hole.field || !repairs.iter().all(|kind| hole.repairs.contains(kind)) {
            return None;
        }
        for kind in &hole.repairs {
            let count = repairs.iter().filter(|&repair| repair == kind).count() as u32;
            workspace
                .repair_counts
                .push(Some(count).filter(|&count| count > 0)?);
        }
        self.pass_value(value.span().end, hole.lead)
    }

    /// The rest of the input, from `lead` bytes back.
    #[inline(always)]
    pub fn with_lead(&self, bytes: &'b [u8], lead: u16) -> Option<&'b [u8]> {
        bytes.get((bytes.len() - self.rest.len()).checked_sub(lead.into())?..)
    }

    /// Passes a value of `length` bytes, of which the first `lead` were passed already.
    #[inline(always)]
    pub fn pass_value(&mut self, length: usize, lead: u16) -> Option<()> {
        let passed;
        (passed, self.rest) = self
            .rest
            .split_at_checked(length.checked_sub(lead.into())?)?;
        self.newlines += self.kernel.count_newlines(passed);
        Some(())
    }
}

#[cfg_attr(not(target_family = "wasm"), inline(always))]
#[cfg_attr(target_family = "wasm", inline(never))]
fn upper_case_id<K: Kernel>(
    kernel: K,
    deferred: &mut Deferred,
    text: &UuidText,
    gap: Gap,
) -> Option<Link> {
    if text[8] != b'-' {
        return None;
    }
    Some(deferred.mention_uuid(kernel.parse_uuid(text, Case::Upper)?, Form::UpperCase, gap))
}

/// Reads an id that is not written as a UUID in lower or upper case. Returns its link and its length in `bytes`.
#[inline(always)]
fn spelled_id<K: Kernel>(
    kernel: K,
    store: &mut Store,
    deferred: &mut Deferred,
    bytes: &[u8],
    rule: IdRule,
    gap: Gap,
) -> Option<(Link, u32)> {
    let start = deferred.texts.len();
    let length = string::copy(kernel, bytes, &mut deferred.texts)?;
    // Every escape is longer than what it stands for.
    let has_escapes = deferred.texts.len() - start < length;
    if !has_escapes && rule != IdRule::Uuid {
        return Some((deferred.mention_text(gap), length as u32));
    }
    let id = Id::from(&deferred.texts[start..]);
    if rule == IdRule::WithoutEscapes || (rule == IdRule::Uuid && id.uuid().is_none()) {
        return None;
    }
    let link = store.ids.intern_id(id);
    deferred.discard_text();
    Some((link, length as u32))
}
