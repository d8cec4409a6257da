//! Reads the content of each kind of hole, and pushes its word into the store.
//!
//! Invariant: a hole checks its content as the general path would, and returns `None` for anything
//! that the general path would reject or read in another way. It need not clean up after itself,
//! because the matcher rewinds the store.
//!
//! Several methods take `bytes`, which is the whole input of the present match. The cursor's `rest`
//! is always a suffix of it, so a hole can look back into the run before it.

use super::automaton::{Automaton, Edge, Exit, Pointer, starts_number};
use super::run::Separator;
use super::{Action, CachedValue, ListKind, MatchState, Tables, TemplateSet, ValueHole};
use crate::Id;
use crate::base::json_text::{Number, number, string};
use crate::base::simd::{Case, Kernel, UuidText, chunk_at, rarely};
use crate::store::{Deferred, Form, Gap, Link, Store};

const UUID_LENGTH: usize = size_of::<UuidText>();

/// Which ids a hole takes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum IdRule {
    Any,
    /// Only a UUID, in any spelling.
    Uuid,
    /// Any id that is written without an escape sequence.
    WithoutEscapes,
}

/// A position in the input, and the store that its values go to. On the hot path its address is
/// never passed to a function that is not inlined, so that it can stay in registers. That is why
/// the rarer paths work on a copy.
pub(super) struct Cursor<'s, 'b, K> {
    pub kernel: K,
    pub store: &'s mut Store,
    pub deferred: &'s mut Deferred,
    pub rest: &'b [u8],
    /// How many line breaks it has passed in holes, which the line number of a later error needs.
    pub newlines: u64,
}

/// The length of a list, and the state of the cursor that read it.
struct ListEnd<'b> {
    count: u32,
    rest: &'b [u8],
    newlines: u64,
}

impl<'b, K: Kernel> Cursor<'_, 'b, K> {
    /// Passes the run of one of the edges at `pointer`.
    #[inline(always)]
    pub fn follow<'a>(&mut self, automaton: &'a Automaton, pointer: Pointer) -> Option<&'a Edge> {
        let (edge, rest) = automaton.follow(self.kernel, pointer, self.rest)?;
        self.rest = rest;
        Some(edge)
    }

    /// Reads an id up to its closing quote. The link may be pending, and must then be stored at
    /// `gap`.
    #[inline(always)]
    pub fn id(&mut self, rule: IdRule, gap: Gap) -> Option<Link> {
        let kernel = self.kernel;
        let rest = self.rest;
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
        let store = &mut *self.store;
        let deferred = &mut *self.deferred;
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
        let rest = self.rest.get(source.len()..)?;
        if !is_same {
            return None;
        }
        self.rest = rest;
        Some(())
    }

    /// Pushes the word of a reference, and returns whether there was one. The nil UUID has none.
    #[inline(always)]
    pub fn push_link(&mut self, link: Link) -> bool {
        self.store.push_link(link).has_word()
    }

    /// Reads a list of references and pushes its word. Returns their number, or 0 for just the nil
    /// UUID, which needs no word.
    #[inline(always)]
    pub fn links(
        &mut self,
        separator: &Separator,
        mut read: impl FnMut(&mut Cursor<'_, 'b, K>, Gap) -> Option<Link>,
    ) -> Option<u32> {
        let first = read(self, Gap::next_word(self.store))?;
        if !self.pass_separator(separator) {
            return Some(self.push_link(first).into());
        }
        let copy = Cursor {
            store: &mut *self.store,
            deferred: &mut *self.deferred,
            ..*self
        };
        let end = copy.long_list(first, separator, read)?;
        self.rest = end.rest;
        self.newlines = end.newlines;
        Some(end.count)
    }

    /// Reads the rest of a list whose first item and first separator have been passed.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    fn long_list(
        self,
        first: Link,
        separator: &Separator,
        mut read: impl FnMut(&mut Cursor<'_, 'b, K>, Gap) -> Option<Link>,
    ) -> Option<ListEnd<'b>> {
        // A local copy of the cursor can stay in registers, which the argument cannot.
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
            if !cursor.pass_separator(separator) {
                return Some(ListEnd {
                    count: cursor.store.close_list(list),
                    rest: cursor.rest,
                    newlines: cursor.newlines,
                });
            }
        }
    }

    /// Passes the separator if it comes next, and returns whether it did.
    #[inline(always)]
    fn pass_separator(&mut self, separator: &Separator) -> bool {
        let Some(rest) = separator.strip(self.kernel, self.rest) else {
            return false;
        };
        self.rest = rest;
        self.newlines += separator.newlines;
        true
    }

    /// Appends a string to the store's texts. The caller must end that text.
    #[inline(always)]
    pub fn copy_text(&mut self) -> Option<()> {
        let length = string::copy(self.kernel, self.rest, &mut self.store.texts.text)?;
        self.rest = self.rest.get(length..)?;
        Some(())
    }

    #[inline(always)]
    pub fn skip_text(&mut self) -> Option<()> {
        let end = string::scan(self.kernel, self.rest, 0).ok()?;
        self.rest = self.rest.get(end.quote..)?;
        Some(())
    }

    /// Reads a hole that the matcher's own loop does not, and returns where matching goes on. This
    /// is done out of line, to keep that loop small.
    #[inline(always)]
    pub fn rarer_hole(
        &mut self,
        edge: &Edge,
        tables: &Tables,
        set: &TemplateSet,
        state: &mut MatchState,
        bytes: &'b [u8],
    ) -> Option<Pointer> {
        let kernel = self.kernel;
        let rest = self.rest;
        let store = &mut *self.store;
        let deferred = &mut *self.deferred;
        let (exit, rest_after, newlines) = kernel.out_of_line(
            #[inline(always)]
            move || {
                let mut cursor = Cursor {
                    kernel,
                    store,
                    deferred,
                    rest,
                    newlines: 0,
                };
                let exit = cursor.read_rarer(edge, tables, set, state, bytes)?;
                Some((exit, cursor.rest, cursor.newlines))
            },
        )?;
        self.rest = rest_after;
        self.newlines += newlines;
        Some(edge.next(exit))
    }

    #[inline(always)]
    fn read_rarer(
        &mut self,
        edge: &Edge,
        tables: &Tables,
        set: &TemplateSet,
        state: &mut MatchState,
        bytes: &'b [u8],
    ) -> Option<Exit> {
        if edge.is_before_number && !starts_number(*self.rest.first()?) {
            return None;
        }
        // A single reference is read as a list whose separator never comes.
        let separator = |is_list: bool, kind: ListKind| {
            if is_list {
                &set.separators[kind as usize]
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
                // A lone nil UUID has the count 0, but is one repair too.
                state.repair_counts.push(count.max(1));
                return Some(Exit::second_if(count == 0));
            }
            Action::Reference | Action::References => {
                let count = self.links(
                    separator(edge.action == Action::References, ListKind::References),
                    #[inline(always)]
                    |cursor, gap| cursor.reference(state, bytes, gap),
                )?;
                return Some(Exit::second_if(count == 0));
            }
            Action::OtherElementId => {
                self.copy_text()?;
                state.other_element_id = self.store.texts.end();
                self.store.push_word(state.other_element_id);
            }
            Action::Texts => self.texts(separator(true, ListKind::Strings))?,
            Action::Number => return self.number(),
            Action::Value => {
                let hole = tables.value_holes.get(usize::from(edge.operand))?;
                self.value(hole, state, bytes)?;
            }
            Action::SkipLinks => loop {
                self.skip_text()?;
                if !self.pass_separator(separator(true, ListKind::Links)) {
                    break;
                }
            },
            Action::SkipValue => {
                let source = self.with_prefix(bytes, edge.operand)?;
                let value = state.tape.leading(self.kernel, source, state.max_depth)?;
                self.pass_value(value.span().end, edge.operand)?;
            }
            _ => return None,
        }
        Some(Exit::First)
    }

    /// Reads a list of strings. A list of one is stored as a single word.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    fn texts(&mut self, separator: &Separator) -> Option<()> {
        let mut list = None;
        loop {
            self.copy_text()?;
            let word = self.store.texts.end();
            let has_more = self.pass_separator(separator);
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

    /// Reads a number that 64 bits hold exactly.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    fn number(&mut self) -> Option<Exit> {
        let (number, length) = number::read(self.rest)?;
        let (bits, exit) = match number {
            Number::Integer(integer) => (integer as u64, Exit::First),
            Number::Real(real) => (real.to_bits(), Exit::Second),
            Number::Inexact => return None,
        };
        let word = self.store.push_number(bits);
        self.store.push_word(word);
        self.rest = &self.rest[length..];
        Some(exit)
    }

    /// Parses and stores one value as the general path does, and checks that the result is the one
    /// that `hole` requires.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    fn value(
        &mut self,
        (hole, cached): &(ValueHole, Option<CachedValue>),
        state: &mut MatchState,
        bytes: &'b [u8],
    ) -> Option<()> {
        let source = self.with_prefix(bytes, hole.prefix_length)?;
        if let Some(cached) = cached
            && source.starts_with(cached.source.as_bytes())
        {
            let word = self.store.texts.push_shared(&cached.compact);
            self.store.push_word(word);
            return self.pass_value(cached.source.len(), hole.prefix_length);
        }
        let value = state.tape.leading(self.kernel, source, state.max_depth)?;
        let field = state
            .values
            .store(self.store, hole.field.key(), hole.expected, value);
        let repairs = &state.values.repairs;
        if field != hole.field || !repairs.iter().all(|kind| hole.repairs.contains(kind)) {
            return None;
        }
        for kind in &hole.repairs {
            let count = repairs.iter().filter(|&repair| repair == kind).count() as u32;
            if count == 0 {
                return None;
            }
            state.repair_counts.push(count);
        }
        self.pass_value(value.span().end, hole.prefix_length)
    }

    /// The input from the start of a value whose first `prefix_length` bytes were passed with the
    /// run.
    #[inline(always)]
    pub fn with_prefix(&self, bytes: &'b [u8], prefix_length: u16) -> Option<&'b [u8]> {
        debug_assert_eq!(bytes.as_ptr_range().end, self.rest.as_ptr_range().end);
        let position = bytes.len() - self.rest.len();
        bytes.get(position.checked_sub(prefix_length.into())?..)
    }

    /// Passes a value of `length` bytes, of which the first `prefix_length` were passed already.
    #[inline(always)]
    pub fn pass_value(&mut self, length: usize, prefix_length: u16) -> Option<()> {
        let remaining = length.checked_sub(prefix_length.into())?;
        let (passed, rest) = self.rest.split_at_checked(remaining)?;
        self.rest = rest;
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
    let uuid = kernel.parse_uuid(text, Case::Upper)?;
    Some(deferred.mention_uuid(uuid, Form::UpperCase, gap))
}

/// Reads an id that is not written as a UUID in lower or upper case. Returns its link and its
/// length in `bytes`.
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
    // Every escape sequence is longer than the character that it stands for.
    let has_escapes = deferred.texts.len() - start < length;
    if !has_escapes && rule != IdRule::Uuid {
        return Some((deferred.mention_text(gap), length as u32));
    }
    // What is left is rare, and is interned at once.
    let id = Id::from(&deferred.texts[start..]);
    if rule == IdRule::WithoutEscapes || (rule == IdRule::Uuid && id.uuid().is_none()) {
        return None;
    }
    let link = store.ids.intern_id(id);
    deferred.discard_text();
    Some((link, length as u32))
}
