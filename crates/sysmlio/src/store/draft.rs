//! A row under construction. Both formats' general paths and all edits build rows through it.

use super::{Code, Field, Key, Link, Row, Store, TypeTag};
use crate::{Error, ErrorKind};

#[derive(Clone, Default)]
pub(crate) struct Draft {
    pub fields: Vec<Field>,
    start: usize,
    /// By key, where it may stand in `fields`. Stale entries are told by looking there.
    places: Vec<u32>,
    /// Keys that were given more than once.
    pub repeated: Vec<Key>,
}

impl Draft {
    pub fn begin(&mut self, store: &Store) {
        self.begin_at(store.words.len());
    }

    /// Begins a row whose words from `start` on are in the store already.
    pub fn begin_at(&mut self, start: usize) {
        self.fields.clear();
        self.repeated.clear();
        self.start = start;
    }

    /// Adds a field. It replaces an earlier one with its key.
    #[inline(always)]
    pub fn put(&mut self, field: Field) {
        let key = field.key();
        if self.places.len() <= key.index() {
            self.places.resize(key.index() + 1, 0);
        }
        match self
            .fields
            .get_mut(self.places[key.index()] as usize)
            .filter(|earlier| earlier.key() == key)
        {
            Some(earlier) => {
                *earlier = field;
                self.repeated.push(key);
            }
            None => {
                self.places[key.index()] = self.fields.len() as u32;
                self.fields.push(field);
            }
        }
    }

    pub fn constant(&mut self, key: Key, code: Code) {
        self.put(Field::constant(key, code));
    }

    pub fn word(&mut self, store: &mut Store, key: Key, code: Code, word: u32) {
        self.put(Field::new(key, code, store.words.len() - self.start));
        store.words.push(word);
    }

    #[cfg(feature = "edit")]
    pub fn text(&mut self, store: &mut Store, key: Key, code: Code, text: &str) {
        let word = store.texts.push(text);
        self.word(store, key, code, word);
    }

    #[cfg(feature = "edit")]
    pub fn number(&mut self, store: &mut Store, key: Key, code: Code, bits: u64) {
        let word = store.push_number(bits);
        self.word(store, key, code, word);
    }

    /// Adds a field whose word, if it has one, was the last to be pushed.
    #[inline(always)]
    pub fn put_pushed(&mut self, store: &Store, field: Field) {
        let (key, code) = (field.key(), field.code());
        self.put(if code.has_word() {
            Field::new(key, code, store.words.len() - 1 - self.start)
        } else {
            field
        });
    }

    #[cfg(feature = "edit")]
    pub fn link(&mut self, store: &mut Store, key: Key, link: Link) {
        let code = store.push_link(link);
        self.put_pushed(store, Field::constant(key, code));
    }

    /// Adds a list of links or of texts.
    #[cfg(feature = "edit")]
    pub fn list(&mut self, store: &mut Store, key: Key, code: Code, items: &[u32]) {
        let code = store.push_list(code, items);
        self.put_pushed(store, Field::constant(key, code));
    }

    /// Adds a field of another row of this store. The two rows share its value.
    #[cfg(feature = "edit")]
    pub fn share(&mut self, store: &mut Store, row: Row, field: Field) {
        if field.code().has_word() {
            let word = store.words[row.start as usize + field.word()];
            self.word(store, field.key(), field.code(), word);
        } else {
            self.put(field);
        }
    }

    pub fn finish(&mut self, store: &mut Store, tag: TypeTag, id: Link) -> Result<Row, Error> {
        if store.words.len() - self.start >= Field::LIMIT {
            return Err(Error::new(
                ErrorKind::Limit,
                "an element is past the store's capacity of 2^24 keys",
            ));
        }
        Ok(Row {
            id,
            shape: store.shapes.intern(tag, &self.fields),
            start: self.start as u32,
        })
    }

    /// Copies a row of another store, values and all.
    pub fn copy(&mut self, store: &mut Store, source: &Store, row: Row) -> Result<Row, Error> {
        self.begin(store);
        for &field in source.shapes.fields(row.shape) {
            let (code, index) = (field.code(), row.start as usize + field.word());
            let key = store.shapes.key(source.shapes.name(field.key()))?;
            if !code.has_word() {
                self.put(field.renamed(key));
                continue;
            }
            for (place, &item) in source.list(index).iter().enumerate() {
                let item = match code {
                    Code::Link | Code::Links => store.ids.adopt(&source.ids, Link(item)).0,
                    Code::Integer | Code::Real => store.push_number(source.numbers[item as usize]),
                    _ if key.property().is_none() => {
                        store.texts.push_shared(source.texts.get(item))
                    }
                    _ => store.texts.push(source.texts.get(item)),
                };
                if place == 0 {
                    self.word(store, key, code, item)
                } else {
                    store.extend_last_list(item)
                }
            }
        }
        let tag = source.shapes.get(row.shape).tag;
        let spelling = tag
            .spelling
            .map(|key| store.shapes.key(source.shapes.name(key)))
            .transpose()?;
        let id = store.ids.adopt(&source.ids, row.id);
        self.finish(store, TypeTag { spelling, ..tag }, id)
    }
}
