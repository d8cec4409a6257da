//! A row under construction. Readers and edits build every row of a new shape through it.
//!
//! The draft collects the fields, while their words go straight to the store. [`Draft::finish`]
//! then looks the fields up as a shape. Invariant: no key stands twice among the fields.

use super::{Cell, Code, Field, Key, Link, Row, Store, TypeTag, Word, WordIndex};
use crate::base::metamodel::{Declaration, ValueType};
use crate::{Error, ErrorKind};

/// Its buffers are reused from row to row.
#[derive(Clone, Default)]
pub(crate) struct Draft {
    pub fields: Vec<Field>,
    /// The keys that were given more than once.
    pub repeated: Vec<Key>,
    start: WordIndex,
    /// By key, its position in `fields`. This is never cleared, so an entry counts only if that
    /// field has the key.
    positions: Vec<u32>,
}

impl Draft {
    /// Begins a row whose words are still to be pushed.
    pub fn begin(&mut self, store: &Store) {
        self.begin_at(store.next_word());
    }

    /// Begins a row whose words from `start` on are in the store already.
    pub fn begin_at(&mut self, start: WordIndex) {
        self.fields.clear();
        self.repeated.clear();
        self.start = start;
    }

    /// Adds a field. It replaces an earlier one with its key.
    #[inline(always)]
    pub fn put(&mut self, field: Field) {
        let key = field.key();
        if self.positions.len() <= key.index() {
            self.positions.resize(key.index() + 1, 0);
        }
        match self.fields.get_mut(self.positions[key.index()] as usize) {
            Some(earlier) if earlier.key() == key => {
                *earlier = field;
                self.repeated.push(key);
            }
            _ => {
                self.positions[key.index()] = self.fields.len() as u32;
                self.fields.push(field);
            }
        }
    }

    /// Adds a value that needs no word.
    pub fn put_constant(&mut self, key: Key, code: Code) {
        debug_assert!(!code.has_word());
        self.put(Field::constant(key, code));
    }

    /// Adds a value and pushes its word.
    pub fn put_word(&mut self, store: &mut Store, key: Key, code: Code, word: impl Into<Word>) {
        debug_assert!(code.has_word());
        self.put(Field::new(key, code, store.words_since(self.start)));
        store.push_word(word);
    }

    /// Adds a field whose word, if it has one, was the last to be pushed.
    #[inline(always)]
    pub fn put_pushed(&mut self, store: &Store, field: Field) {
        let placed = if field.code().has_word() {
            Field::new(field.key(), field.code(), store.words_since(self.start) - 1)
        } else {
            field
        };
        self.put(placed);
    }

    /// Adds a reference.
    #[cfg(feature = "edit")]
    pub fn put_link(&mut self, store: &mut Store, key: Key, link: Link) {
        let code = store.push_link(link);
        self.put_pushed(store, Field::constant(key, code));
    }

    /// Adds a list of links or of texts.
    pub fn put_list(&mut self, store: &mut Store, key: Key, code: Code, items: &[Word]) {
        let code = store.push_list(code, items);
        self.put_pushed(store, Field::constant(key, code));
    }

    /// Adds a field of another row of this store. The two rows share its value.
    pub fn put_shared(&mut self, store: &mut Store, row: Row, field: Field) {
        if field.code().has_word() {
            let word = store.word(row, field);
            self.put_word(store, field.key(), field.code(), word);
        } else {
            self.put(field);
        }
    }

    /// Makes the row. The caller adds it to the store.
    pub fn finish(&mut self, store: &mut Store, tag: TypeTag, id: Link) -> Result<Row, Error> {
        if store.words_since(self.start) >= Field::LIMIT {
            let message = "an element has more keys than the store's capacity of 2^24";
            return Err(Error::new(ErrorKind::Limit, message));
        }
        let shape = store.shapes.intern(tag, &self.fields);
        Ok(Row {
            id,
            shape,
            start: self.start,
        })
    }

    /// Adds a field of a row of the store `source`, with a copy of its value.
    pub fn copy_field(
        &mut self,
        store: &mut Store,
        source: &Store,
        row: Row,
        field: Field,
    ) -> Result<(), Error> {
        // Each store numbers its unknown keys for itself.
        let key = store.shapes.key(source.shapes.name(field.key()))?;
        let code = field.code();
        if !code.has_word() {
            self.put(field.renamed(key));
            return Ok(());
        }
        for (position, &item) in source.items(row, field).iter().enumerate() {
            let copy = copy_item(store, source, key, code, item);
            if position == 0 {
                self.put_word(store, key, code, copy);
            } else {
                store.extend_last_list(copy);
            }
        }
        Ok(())
    }

    /// Adds references of this store, as one or as a list, whichever `named` takes.
    pub fn put_links(&mut self, store: &mut Store, named: &Declaration, links: &[Word]) {
        let key = named.property().into();
        match links.first() {
            _ if named.is_many() => self.put_list(store, key, Code::Links, links),
            Some(&link) => self.put_word(store, key, Code::Link, link),
            None => self.put_constant(key, Code::Null),
        }
    }

    /// Adds a copy of a value of the store `source`, in the form that `named` takes.
    pub fn put_cell(&mut self, store: &mut Store, source: &Store, named: &Declaration, cell: Cell) {
        let key = named.property().into();
        let (code, word): (Code, Word) = match cell {
            Cell::Null | Cell::EmptyList => return self.put_links(store, named, &[]),
            Cell::Boolean(true) => return self.put_constant(key, Code::True),
            Cell::Boolean(false) => return self.put_constant(key, Code::False),
            Cell::OwnId(_) => return self.put_constant(key, Code::OwnId),
            Cell::Link(link) => return self.put_adopted(store, source, named, &[link.into()]),
            Cell::Links(links) => return self.put_adopted(store, source, named, links.words()),
            Cell::Texts(texts) => {
                let texts = source.texts.get_all(texts);
                let words: Vec<Word> = texts.map(|text| store.texts.push(text).into()).collect();
                return self.put_list(store, key, Code::Texts, &words);
            }
            Cell::Text(text) => {
                if let ValueType::Enumeration(enumeration) = named.value_type()
                    && let Some(literal) = Field::literal(key, enumeration, text)
                {
                    return self.put(literal);
                }
                (Code::Text, store.texts.push(text).into())
            }
            Cell::Integer(integer) => (Code::Integer, store.push_number(integer as u64).into()),
            Cell::Real(real) => (Code::Real, store.push_number(real.to_bits()).into()),
            Cell::Digits(text) => (Code::Digits, store.texts.push(text).into()),
            Cell::QuotedDigits(text) => (Code::QuotedDigits, store.texts.push(text).into()),
            Cell::Json(text) => (Code::Json, store.texts.push(text).into()),
        };
        self.put_word(store, key, code, word);
    }

    fn put_adopted(
        &mut self,
        store: &mut Store,
        source: &Store,
        named: &Declaration,
        links: &[Word],
    ) {
        let mut adopted = Vec::with_capacity(links.len());
        for &word in links.iter().filter(|&&word| word != Word::NIL_LINK) {
            adopted.push(store.ids.adopt(&source.ids, word.link()).into());
        }
        self.put_links(store, named, &adopted);
    }

    /// Copies a row of the store `source`, with all of its values.
    pub fn copy(&mut self, store: &mut Store, source: &Store, row: Row) -> Result<Row, Error> {
        self.begin(store);
        for &field in source.shapes.fields(row.shape) {
            self.copy_field(store, source, row, field)?;
        }
        let mut tag = source.shapes.get(row.shape).tag;
        if let Some(spelling) = tag.spelling {
            tag.spelling = Some(store.shapes.key(source.shapes.name(spelling))?);
        }
        let id = store.ids.adopt(&source.ids, row.id);
        self.finish(store, tag, id)
    }
}

/// Copies what one word of `source` stands for, and returns the word for the copy.
fn copy_item(store: &mut Store, source: &Store, key: Key, code: Code, item: Word) -> Word {
    match code {
        Code::Link | Code::Links => store.ids.adopt(&source.ids, item.link()).into(),
        Code::Integer | Code::Real => store.push_number(source.number(item.number())).into(),
        _ if key.property().is_none() => store
            .texts
            .push_shared(source.texts.get(item.text()))
            .into(),
        _ => store.texts.push(source.texts.get(item.text())).into(),
    }
}
