//! The compact store under every model: rows that point into a few arenas.
//!
//! A row is an id, a shape and a run of words. The shape holds the keys and every value that is a constant (`null`,
//! booleans, `[]`, enumeration literals), so only strings, numbers and references cost a word.

mod capacity;
mod cell;
mod deferred;
mod draft;
mod ids;
mod shapes;

pub(crate) use self::capacity::Fill;
pub(crate) use self::cell::{Cell, exact_real};
pub(crate) use self::deferred::Deferred;
pub(crate) use self::draft::Draft;
pub(crate) use self::ids::{Ids, Link};
pub(crate) use self::shapes::{Code, Field, Key, ShapeId, Shapes, TypeTag};

pub(crate) type Map<K, V> = std::collections::HashMap<K, V, foldhash::fast::FixedState>;
pub(crate) type Set<K> = std::collections::HashSet<K, foldhash::fast::FixedState>;

/// Marks a word that points into `lists`. A list of one is the item itself.
const LONG_LIST: u32 = 1 << 31;

#[derive(Clone, Copy)]
pub(crate) struct Row {
    pub id: Link,
    pub shape: ShapeId,
    /// Where its words begin.
    pub start: u32,
}

impl Row {
    /// Holds the place of a removed element, so that other rows keep their numbers.
    pub const REMOVED: Row = Row { id: Link::NIL, shape: ShapeId::MAX, start: 0 };

    pub fn is_removed(&self) -> bool {
        self.shape == ShapeId::MAX
    }
}

#[derive(Clone)]
pub(crate) struct Store {
    pub rows: Vec<Row>,
    pub words: Vec<u32>,
    /// Each list as its length and then its items.
    lists: Vec<u32>,
    pub numbers: Vec<u64>,
    pub texts: Texts,
    pub ids: Ids,
    pub shapes: Shapes,
    seed: u64,
}

/// The lengths of the value arenas, to return to when an element is abandoned.
#[derive(Clone, Copy)]
pub(crate) struct Mark([usize; 4]);

impl Store {
    pub fn new(seed: u64) -> Self {
        Self {
            rows: Vec::new(),
            words: Vec::new(),
            lists: Vec::new(),
            numbers: Vec::new(),
            texts: Texts::default(),
            ids: Ids::new(seed),
            shapes: Shapes::new(seed),
            seed,
        }
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn hasher(&self) -> foldhash::fast::FixedState {
        foldhash::fast::FixedState::with_seed(self.seed)
    }

    #[inline(always)]
    pub fn mark(&self) -> Mark {
        Mark([self.words.len(), self.lists.len(), self.numbers.len(), self.texts.ends.len()])
    }

    pub fn rewind(&mut self, Mark([words, lists, numbers, texts]): Mark) {
        self.words.truncate(words);
        self.lists.truncate(lists);
        self.numbers.truncate(numbers);
        self.texts.truncate(texts);
    }

    /// Forgets every element and keeps the shapes and the allocations.
    pub fn clear(&mut self) {
        self.rows.clear();
        self.rewind(Mark([0; 4]));
        self.ids.clear();
    }

    /// The bytes in use, which include those of replaced and removed elements.
    pub fn size(&self) -> usize {
        let words = self.words.len() + self.lists.len() + self.texts.ends.len() + 2 * self.numbers.len();
        size_of_val(&self.rows[..]) + 4 * words + self.texts.text.len() + self.ids.size() + self.shapes.size()
    }

    #[inline(always)]
    pub fn push_number(&mut self, bits: u64) -> u32 {
        self.numbers.push(bits);
        self.numbers.len() as u32 - 1
    }

    /// Adds an item to the list that is the last word, which must have been the last list to grow.
    #[inline(always)]
    pub fn extend_last_list(&mut self, item: u32) {
        let Some(word) = self.words.last_mut() else { return };
        if *word & LONG_LIST == 0 {
            let first = std::mem::replace(word, LONG_LIST | self.lists.len() as u32);
            self.lists.extend_from_slice(&[2, first, item]);
        } else {
            self.lists[(*word ^ LONG_LIST) as usize] += 1;
            self.lists.push(item);
        }
    }

    /// Adds an item to any list and returns its new word. A list that must move takes spare room with it.
    #[cfg(feature = "edit")]
    pub fn append_to_list(&mut self, index: usize, item: u32) -> u32 {
        const SPARE: u32 = u32::MAX;
        let (word, length) = (self.words[index], self.list(index).len());
        let start = (word & !LONG_LIST) as usize;
        if word & LONG_LIST != 0 && self.lists.get(start + 1 + length) == Some(&SPARE) {
            self.lists[start] += 1;
            self.lists[start + 1 + length] = item;
            return word;
        }
        let (moved, items) = (self.lists.len(), self.list(index).to_vec());
        self.lists.extend([length as u32 + 1].into_iter().chain(items).chain([item]));
        self.lists.resize(self.lists.len() + length / 2, SPARE);
        LONG_LIST | moved as u32
    }

    /// The items of the list that the word at `index` stands for.
    #[inline]
    pub fn list(&self, index: usize) -> &[u32] {
        let word = &self.words[index];
        if word & LONG_LIST == 0 {
            return std::slice::from_ref(word);
        }
        let start = (word ^ LONG_LIST) as usize;
        &self.lists[start + 1..][..self.lists[start] as usize]
    }

    /// Every reference that `row` holds, with its field.
    pub fn links(&self, row: Row) -> impl Iterator<Item = (Field, Link)> + '_ {
        let linking = self.shapes.fields(row.shape).iter().filter(|field| field.code().is_linking());
        linking.flat_map(move |&field| {
            self.list(row.start as usize + field.word()).iter().map(move |&word| (field, Link(word)))
        })
    }
}

/// All strings, end to end.
#[derive(Clone, Default)]
pub(crate) struct Texts {
    /// A string is written here and then closed with [`Texts::end`].
    pub text: String,
    ends: Vec<u32>,
}

impl Texts {
    pub fn push(&mut self, text: &str) -> u32 {
        self.text.push_str(text);
        self.end()
    }

    #[inline]
    pub fn end(&mut self) -> u32 {
        self.ends.push(self.text.len() as u32);
        self.ends.len() as u32 - 1
    }

    #[inline]
    pub fn get(&self, index: u32) -> &str {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.text[start as usize..self.ends[index as usize] as usize]
    }

    fn truncate(&mut self, count: usize) {
        self.ends.truncate(count);
        self.text.truncate(self.ends.last().map_or(0, |&end| end as usize));
    }
}
