//! Reads a map of keys and values: the extras of a row, or all of an element that has no section.
//!
//! Invariant: each field that it makes names the word that its value pushed, if any, counted from
//! the start of the row.

use super::value_reader::{self, ValueKey, ValueReader};
use super::wire::{Cursor, Token};
use crate::base::Stop;
use crate::base::simd::Kernel;
use crate::store::{Deferred, Field, Gap, Key, Link, Store, TypeTag, WordIndex};
use crate::{Id, Property};

/// A row that is still being read. `@type` and `@id` in a map replace its tag and id.
pub(super) struct OpenRow<'b> {
    pub tag: TypeTag,
    pub id: Option<Id<'b>>,
    /// Where its words begin.
    pub start: WordIndex,
}

impl OpenRow<'_> {
    /// The link for its id. That may be pending, so this must be the next row to end.
    pub fn mention_id(&self, store: &mut Store, deferred: &mut Deferred) -> Link {
        let Some(id) = self.id else {
            return Link::NIL;
        };
        let gap = Gap::next_row_id(deferred);
        value_reader::mention(store, deferred, id.as_element_id(), gap)
    }
}

/// It remembers keys and patterns, so it must not outlive the store that it reads into.
#[derive(Default)]
pub(super) struct MapReader {
    /// The fields of the maps that were read since this was cleared, in their order.
    pub fields: Vec<Field>,
    /// For each key, the one that followed it last time, which saves looking most keys up. A map's
    /// first key is filed under `elementId`, an arbitrary choice.
    successors: Vec<Option<Key>>,
    pub value_reader: ValueReader,
}

impl MapReader {
    /// Reads one map, pushes the words of its values, and appends to [`MapReader::fields`].
    #[inline(always)]
    pub fn read<'b, K: Kernel>(
        &mut self,
        kernel: K,
        cursor: &mut Cursor<'b>,
        store: &mut Store,
        deferred: &mut Deferred,
        row: &mut OpenRow<'b>,
    ) -> Result<(), Stop> {
        let mut previous_key = Key::from(Property::ElementId);
        for _ in 0..cursor.map("a map of values")? {
            let predicted = self.successors.get(previous_key.index()).copied().flatten();
            let key = if let Some(key) = predicted
                && cursor.skip_short_text(store.shapes.name(key))
            {
                key
            } else {
                match self.read_unpredicted_key(kernel, cursor, store, row, previous_key)? {
                    Some(key) => key,
                    None => continue,
                }
            };
            let word = store.words_since(row.start);
            let field = match value_reader::read_common(kernel, cursor.rest(), store, deferred) {
                Some(parsed) => {
                    cursor.advance_to(parsed.rest);
                    value_reader::field_for(key, parsed.value, word)
                }
                None => {
                    let value_key = ValueKey::new(row.tag, key);
                    self.value_reader
                        .read(kernel, cursor, store, deferred, value_key, word)?
                }
            };
            debug_assert_eq!(
                store.words_since(row.start),
                word + usize::from(field.code().has_word())
            );
            self.fields.push(field);
            previous_key = key;
        }
        Ok(())
    }

    /// Reads a key and looks it up. For a well-formed `@type` or `@id`, it reads the value into
    /// `row` as well and returns `None`.
    #[inline(always)]
    fn read_unpredicted_key<'b, K: Kernel>(
        &mut self,
        kernel: K,
        cursor: &mut Cursor<'b>,
        store: &mut Store,
        row: &mut OpenRow<'b>,
        previous_key: Key,
    ) -> Result<Option<Key>, Stop> {
        let name = cursor.text("a key")?;
        if !matches!(name, "@type" | "@id") {
            let key = store.shapes.key(name)?;
            let length = self.successors.len().max(previous_key.index() + 1);
            self.successors.resize(length, None);
            self.successors[previous_key.index()] = Some(key);
            return Ok(Some(key));
        }
        let mut ahead = *cursor;
        match (name, ahead.token()?) {
            ("@type", Token::Text(text)) => row.tag = store.shapes.tag(text)?,
            ("@id", Token::Text(text)) => row.id = Some(Id::parse(kernel, text)),
            ("@id", Token::Nil) => row.id = None,
            // A value of any other kind is kept, like that of an unknown key.
            _ => return Ok(Some(store.shapes.key(name)?)),
        }
        *cursor = ahead;
        Ok(None)
    }
}
