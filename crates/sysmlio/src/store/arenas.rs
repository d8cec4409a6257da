//! The store itself: a few long arrays, called arenas, into which rows point.
//!
//! Invariants:
//! - A row's words lie side by side. So a reader finishes or abandons one row before it begins the
//!   next.
//! - A list of several items is a header with its length, and then the items.
//! - A value that a row uses is not overwritten. An edit adds new words and leaves the old ones as
//!   garbage. Only `list_edits.rs` changes a list where it lies.

use super::{
    Code, Field, Ids, Link, LinkList, NumberId, Row, RowId, Shapes, Texts, Word, WordIndex,
};

/// The rows of a model and everything that they point to.
#[derive(Clone)]
pub(crate) struct Store {
    pub rows: Vec<Row>,
    pub(super) words: Vec<Word>,
    /// The lists that have more than one item.
    pub(super) lists: Vec<Word>,
    /// The bits of integers and reals.
    pub(super) numbers: Vec<u64>,
    pub texts: Texts,
    pub ids: Ids,
    pub shapes: Shapes,
    seed: u64,
}

/// The lengths of the arenas of values, to return to when an element is abandoned.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mark {
    words: usize,
    lists: usize,
    numbers: usize,
    texts: usize,
    decorations: usize,
}

/// A list of several items that is still growing.
#[must_use]
pub(crate) struct OpenList {
    start: usize,
}

impl Store {
    /// An empty store whose hash tables use `seed`.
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

    /// The hasher for any table whose keys come from the input, which must not be able to make them
    /// collide.
    pub fn hasher(&self) -> foldhash::fast::FixedState {
        foldhash::fast::FixedState::with_seed(self.seed)
    }

    /// The rows that have not been removed, in their order.
    #[inline]
    pub fn row_ids(&self) -> impl DoubleEndedIterator<Item = RowId> + Clone {
        let rows = self.rows.iter().enumerate();
        rows.filter(|(_, row)| !row.is_removed())
            .map(|(index, _)| RowId::new(index))
    }

    /// The number that the next row will get.
    #[inline(always)]
    pub fn next_row_id(&self) -> RowId {
        RowId::new(self.rows.len())
    }

    /// Adds a row whose id no other row has.
    pub fn push_row(&mut self, row: Row) -> RowId {
        debug_assert!(self.ids.row(row.id).is_none());
        let row_id = self.next_row_id();
        self.ids.set_row(row.id, row_id.into());
        self.rows.push(row);
        row_id
    }

    #[inline(always)]
    pub fn mark(&self) -> Mark {
        Mark {
            words: self.words.len(),
            lists: self.lists.len(),
            numbers: self.numbers.len(),
            texts: self.texts.len(),
            decorations: self.ids.decorations.len(),
        }
    }

    /// Takes back all values that were pushed since `mark`.
    pub fn rewind(&mut self, mark: Mark) {
        self.words.truncate(mark.words);
        self.lists.truncate(mark.lists);
        self.numbers.truncate(mark.numbers);
        self.texts.truncate(mark.texts);
        self.ids.decorations.truncate(mark.decorations);
    }

    /// Forgets every element, and keeps the shapes and the allocations.
    pub fn clear(&mut self) {
        self.rows.clear();
        self.rewind(Mark::default());
        self.ids.clear();
    }

    /// The bytes in use, which include those of replaced and removed elements.
    pub fn size(&self) -> usize {
        size_of_val(&self.rows[..])
            + size_of_val(&self.words[..])
            + size_of_val(&self.lists[..])
            + size_of_val(&self.numbers[..])
            + size_of_val(&self.texts.ends[..])
            + self.texts.text.len()
            + self.ids.size()
            + self.shapes.size()
    }

    /// Where the next word will go, which is the start of a row that begins now.
    #[inline(always)]
    pub fn next_word(&self) -> WordIndex {
        WordIndex::new(self.words.len())
    }

    /// How many words the row that began at `start` has so far.
    #[inline(always)]
    pub fn words_since(&self, start: WordIndex) -> usize {
        self.words.len() - start.get()
    }

    #[inline(always)]
    pub fn push_word(&mut self, word: impl Into<Word>) {
        self.words.push(word.into());
    }

    /// Stores the bits of an integer or a real. The caller pushes the word.
    #[inline(always)]
    pub fn push_number(&mut self, bits: u64) -> NumberId {
        self.numbers.push(bits);
        NumberId(self.numbers.len() as u32 - 1)
    }

    /// Pushes the word of a reference, unless it is the nil UUID. Returns the code for its field.
    #[inline(always)]
    pub fn push_link(&mut self, link: Link) -> Code {
        if link == Link::NIL {
            return Code::NilLink;
        }
        self.push_word(link);
        Code::Link
    }

    /// Pushes the word of a list, unless the list is a constant. Returns the code for its field.
    pub fn push_list(&mut self, code: Code, items: &[Word]) -> Code {
        debug_assert!(matches!(code, Code::Links | Code::Texts));
        match *items {
            [] => return Code::EmptyList,
            [Word::NIL_LINK] if code == Code::Links => return Code::NilList,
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
        self.words.push(Word::pointing_to_list(start));
        self.lists.push(Word::list_header(0));
        OpenList { start }
    }

    /// Adds an item to the list that is open.
    #[inline(always)]
    pub fn push_item(&mut self, item: impl Into<Word>) {
        self.lists.push(item.into());
    }

    /// Ends the open list, and returns how many items it has.
    #[inline(always)]
    pub fn close_list(&mut self, list: OpenList) -> u32 {
        let length = self.lists.len() - list.start - 1;
        self.lists[list.start] = Word::list_header(length);
        length as u32
    }

    /// Adds an item to the list that the last word stands for. No other list may have been begun
    /// after that one.
    #[inline(always)]
    pub fn extend_last_list(&mut self, item: Word) {
        let Some(word) = self.words.last_mut() else {
            return;
        };
        match word.list_start() {
            None => {
                let first = std::mem::replace(word, Word::pointing_to_list(self.lists.len()));
                self.lists
                    .extend_from_slice(&[Word::list_header(2), first, item]);
            }
            Some(start) => {
                let length = self.lists[start].list_length();
                debug_assert_eq!(start + 1 + length, self.lists.len());
                self.lists[start] = Word::list_header(length + 1);
                self.lists.push(item);
            }
        }
    }

    /// The word of a field that has one.
    #[inline(always)]
    pub fn word(&self, row: Row, field: Field) -> Word {
        debug_assert!(field.code().has_word());
        self.words[row.start.get() + field.word()]
    }

    /// The items that the `position`th word of `row` stands for. A single value is a list of one.
    #[inline(always)]
    pub(super) fn items_at(&self, row: Row, position: usize) -> &[Word] {
        let word = &self.words[row.start.get() + position];
        match word.list_start() {
            None => std::slice::from_ref(word),
            Some(start) => &self.lists[start + 1..][..self.lists[start].list_length()],
        }
    }

    /// The items under a field that has a word.
    #[inline(always)]
    pub(super) fn items(&self, row: Row, field: Field) -> &[Word] {
        debug_assert!(field.code().has_word());
        self.items_at(row, field.word())
    }

    /// The one or many references under a field whose code is `Link` or `Links`.
    #[inline]
    pub fn link_list(&self, row: Row, field: Field) -> LinkList<'_> {
        debug_assert!(field.code().is_linking());
        LinkList(self.items(row, field))
    }

    /// The bits of a number.
    #[inline(always)]
    pub fn number(&self, number: NumberId) -> u64 {
        self.numbers[number.0 as usize]
    }

    /// Turns the real under `field` into the integer of the same value, for a row that is still
    /// being read.
    pub fn real_to_integer(&mut self, row: Row, field: Field) {
        let number = self.word(row, field).number();
        let real = f64::from_bits(self.number(number));
        self.numbers[number.0 as usize] = real as i64 as u64;
    }

    /// Every reference that `row` holds, with its field.
    pub fn links(&self, row: Row) -> impl Iterator<Item = (Field, Link)> + '_ {
        let fields = self
            .shapes
            .fields(row.shape)
            .iter()
            .filter(|field| field.code().is_linking());
        fields.flat_map(move |&field| {
            self.link_list(row, field)
                .iter()
                .map(move |link| (field, link))
        })
    }
}
