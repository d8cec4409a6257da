//! Reading a map of values: the extras of a row, or all of an element that has no section.

use super::value_reader::{self, ValueReader};
use super::wire::{Cursor, Token};
use crate::base::Stop;
use crate::base::simd::Kernel;
use crate::store::{Deferred, Field, Gap, Key, Link, Store, TypeTag, WordIndex};
use crate::{Id, Property};

/// What a row and its maps say of an element beside its positions.
pub(super) struct Heading<'b> {
    pub tag: TypeTag,
    /// `None` for no id.
    pub id: Option<Id<'b>>,
    /// Where its words begin.
    pub start: WordIndex,
}

impl Heading<'_> {
    /// The link for the element's row, which must be the next to end.
    pub fn link(&self, store: &mut Store, deferred: &mut Deferred) -> Link {
        self.id.map_or(Link::NIL, |id| {
            value_reader::mention(
                store,
                deferred,
                id.as_element_id(),
                Gap::next_row_id(deferred),
            )
        })
    }
}

/// It names keys and patterns of one store.
#[derive(Default)]
pub(super) struct MapReader {
    /// Those of the maps that were read since this was cleared, in their order.
    pub fields: Vec<Field>,
    /// By key, the one that came after it last time, which saves looking most keys up. A map's first key counts as
    /// coming after `elementId`, which is as good as any.
    successors: Vec<Option<Key>>,
    pub values: ValueReader,
}

impl MapReader {
    #[inline(always)]
    pub fn read<'b, K: Kernel>(
        &mut self,
        kernel: K,
        cursor: &mut Cursor<'b>,
        store: &mut Store,
        deferred: &mut Deferred,
        heading: &mut Heading<'b>,
    ) -> Result<(), Stop> {
        let mut previous = Key::from(Property::ElementId);
        for _ in 0..cursor.map("a map of values")? {
            let expected = self.successors.get(previous.index()).copied().flatten();
            let key = match expected.filter(|&key| cursor.skip_short_text(store.shapes.name(key))) {
                Some(key) => key,
                None => {
                    let Some(key) =
                        self.unexpected_key(kernel, cursor, store, heading, previous)?
                    else {
                        continue;
                    };
                    key
                }
            };
            let word = store.words_since(heading.start);
            let field = match value_reader::read_common(kernel, cursor.rest(), store, deferred) {
                Some((code, rest)) => {
                    cursor.at = cursor.bytes.len() - rest.len();
                    Field::new(key, code, if code.has_word() { word } else { 0 })
                }
                None => {
                    let enumeration = value_reader::enumeration_at(heading.tag, key);
                    self.values
                        .read(kernel, cursor, store, deferred, (key, enumeration), word)?
                }
            };
            self.fields.push(field);
            previous = key;
        }
        Ok(())
    }

    /// Reads a key. If that is `@type` or `@id`, it reads the value too and returns `None`.
    #[inline(always)]
    fn unexpected_key<'b, K: Kernel>(
        &mut self,
        kernel: K,
        cursor: &mut Cursor<'b>,
        store: &mut Store,
        heading: &mut Heading<'b>,
        previous: Key,
    ) -> Result<Option<Key>, Stop> {
        let name = cursor.text("a key")?;
        if !matches!(name, "@type" | "@id") {
            let key = store.shapes.key(name)?;
            self.successors
                .resize(self.successors.len().max(previous.index() + 1), None);
            self.successors[previous.index()] = Some(key);
            return Ok(Some(key));
        }
        let mut ahead = *cursor;
        match (name, ahead.token()?) {
            ("@type", Token::Text(text)) => heading.tag = store.shapes.tag(text)?,
            ("@id", Token::Text(text)) => heading.id = Some(Id::parse(kernel, text)),
            ("@id", Token::Nil) => heading.id = None,
            _ => return Ok(Some(store.shapes.key(name)?)),
        }
        *cursor = ahead;
        Ok(None)
    }
}
