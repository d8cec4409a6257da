//! The compact store under every model: rows that point into a few arenas.
//!
//! A row is an id, a shape and a run of words. The shape holds the keys and every value that is a constant (`null`,
//! booleans, `[]`, enumeration literals), so only strings, numbers and references cost a word.

mod capacity;
mod cell;
mod decorations;
mod deferred;
mod draft;
mod ids;
mod index_table;
mod link;
mod shapes;
mod texts;
mod uuids;

pub(crate) use self::capacity::Fill;
pub(crate) use self::cell::{Cell, exact_real};
pub(crate) use self::decorations::{ID_MARK, Pattern};
pub(crate) use self::deferred::{Deferred, Gap, Locality};
pub(crate) use self::draft::Draft;
pub(crate) use self::ids::Ids;
pub(crate) use self::link::{Form, Link};
pub(crate) use self::shapes::{Code, Field, Key, ShapeId, Shapes, TypeTag};
pub(crate) use self::texts::Texts;
use crate::Id;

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
    pub const REMOVED: Row = Row {
        id: Link::NIL,
        shape: ShapeId::MAX,
        start: 0,
    };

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
pub(crate) struct Mark([usize; 5]);

/// A list of several items that is still growing.
pub(crate) struct OpenList(usize);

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
        Mark([
            self.words.len(),
            self.lists.len(),
            self.numbers.len(),
            self.texts.len(),
            self.ids.decorations.len(),
        ])
    }

    pub fn rewind(&mut self, Mark([words, lists, numbers, texts, decorations]): Mark) {
        self.words.truncate(words);
        self.lists.truncate(lists);
        self.numbers.truncate(numbers);
        self.texts.truncate(texts);
        self.ids.decorations.truncate(decorations);
    }

    /// Forgets every element and keeps the shapes and the allocations.
    pub fn clear(&mut self) {
        self.rows.clear();
        self.rewind(Mark([0; 5]));
        self.ids.clear();
    }

    /// The bytes in use, which include those of replaced and removed elements.
    pub fn size(&self) -> usize {
        let words =
            self.words.len() + self.lists.len() + self.texts.ends.len() + 2 * self.numbers.len();
        size_of_val(&self.rows[..])
            + 4 * words
            + self.texts.text.len()
            + self.ids.size()
            + self.shapes.size()
    }

    #[inline(always)]
    pub fn push_number(&mut self, bits: u64) -> u32 {
        self.numbers.push(bits);
        self.numbers.len() as u32 - 1
    }

    /// Pushes the word of a reference, unless it is the nil UUID. Returns the code for its field.
    #[inline(always)]
    pub fn push_link(&mut self, link: Link) -> Code {
        if link == Link::NIL {
            return Code::NilLink;
        }
        self.words.push(link.0);
        Code::Link
    }

    /// Pushes the word of a list of links or of texts, unless it is a constant. Returns the code for its field.
    pub fn push_list(&mut self, code: Code, items: &[u32]) -> Code {
        match *items {
            [] => return Code::EmptyList,
            [only] if code == Code::Links && Link(only) == Link::NIL => return Code::NilList,
            [only] => self.words.push(only),
            _ => {
                let list = self.open_list();
                self.lists.extend_from_slice(items);
                self.close_list(list);
            }
        }
        code
    }

    /// Pushes the word of a list whose items follow through [`Store::push_item`].
    #[inline(always)]
    pub fn open_list(&mut self) -> OpenList {
        let start = self.lists.len();
        self.words.push(LONG_LIST | start as u32);
        self.lists.push(0);
        OpenList(start)
    }

    #[inline(always)]
    pub fn push_item(&mut self, item: u32) {
        self.lists.push(item);
    }

    /// Returns how many items the list has.
    #[inline(always)]
    pub fn close_list(&mut self, OpenList(start): OpenList) -> u32 {
        let length = (self.lists.len() - start - 1) as u32;
        self.lists[start] = length;
        length
    }

    /// Adds an item to the list that is the last word, which must have been the last list to grow.
    #[inline(always)]
    pub fn extend_last_list(&mut self, item: u32) {
        let Some(word) = self.words.last_mut() else {
            return;
        };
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
        self.lists
            .extend([length as u32 + 1].into_iter().chain(items).chain([item]));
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

    /// Each id that is referred to and has no row, as it is first spelled.
    pub fn unresolved(&self) -> Vec<Id<'_>> {
        let mut is_accounted_for = self.ids.is_resolved_by_handle();
        let missing = is_accounted_for
            .iter()
            .filter(|&&is_accounted_for| !is_accounted_for)
            .count();
        if missing == 0 {
            return Vec::new();
        }
        // Each link is written here, and stays if it is a first mention. A branch on that could not be predicted.
        let (mut firsts, mut found) = (vec![0; missing + 1], 0);
        // By shape, the part of `link_words` that lists its words with references. Most of its fields have none.
        let (mut by_shape, mut link_words) = (vec![None; self.shapes.count()], Vec::new());
        for row in self.rows.iter().filter(|row| !row.is_removed()) {
            let (first, end) = *by_shape[row.shape as usize].get_or_insert_with(|| {
                let (first, fields) = (link_words.len(), self.shapes.fields(row.shape));
                link_words.extend(
                    fields
                        .iter()
                        .filter(|field| field.code().is_linking())
                        .map(|field| field.word() as u32),
                );
                (first as u32, link_words.len() as u32)
            });
            for &word in &link_words[first as usize..end as usize] {
                for &link in self.list((row.start + word) as usize) {
                    let is_accounted_for =
                        &mut is_accounted_for[self.ids.handle(Link(link)) as usize];
                    firsts[found] = link;
                    found += usize::from(!std::mem::replace(is_accounted_for, true));
                }
            }
            if found == missing {
                break;
            }
        }
        firsts[..found]
            .iter()
            .map(|&link| self.ids.id(Link(link)))
            .collect()
    }

    /// Every reference that `row` holds, with its field.
    pub fn links(&self, row: Row) -> impl Iterator<Item = (Field, Link)> + '_ {
        let linking = self
            .shapes
            .fields(row.shape)
            .iter()
            .filter(|field| field.code().is_linking());
        linking.flat_map(move |&field| {
            self.list(row.start as usize + field.word())
                .iter()
                .map(move |&word| (field, Link(word)))
        })
    }
}
