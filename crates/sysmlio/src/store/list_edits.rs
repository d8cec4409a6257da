//! Lengthening and shortening a list where it lies, so that a loop of edits on one long list takes
//! linear time.
//!
//! Such a change shows in the old row too. So each gives a value with which the journal undoes it.

use super::{Field, Row, Store, Word};

/// A list that [`Store::append_to_list`] has lengthened where it lay.
pub(crate) struct GrownList {
    #[cfg(feature = "edit")]
    start: usize,
}

/// A list from which [`Store::shorten_list`] has taken an item.
#[cfg(feature = "edit")]
pub(crate) struct ShortenedList {
    /// Where the list began, and how long it was.
    start: usize,
    length: usize,
    index: usize,
    item: Word,
}

#[cfg(feature = "edit")]
impl ShortenedList {
    /// Whether the gap is closed by moving the items before it, because they are fewer.
    fn moves_front(&self) -> bool {
        self.index < self.length / 2
    }
}

impl Store {
    /// Adds an item to the list under `field`, and returns the word for the longer list. A list
    /// that has to move takes spare room with it.
    pub(super) fn append_to_list(
        &mut self,
        row: Row,
        field: Field,
        item: Word,
    ) -> (Word, Option<GrownList>) {
        let word = self.word(row, field);
        let length = self.items(row, field).len();
        if let Some(start) = word.list_start()
            && self.lists.get(start + 1 + length) == Some(&Word::SPARE)
        {
            self.lists[start] = Word::list_header(length + 1);
            self.lists[start + 1 + length] = item;
            let grown = GrownList {
                #[cfg(feature = "edit")]
                start,
            };
            return (word, Some(grown));
        }
        let items = self.items(row, field).to_vec();
        let start = self.lists.len();
        self.lists.push(Word::list_header(length + 1));
        self.lists.extend(items);
        self.lists.push(item);
        self.lists
            .resize(self.lists.len() + length / 2, Word::SPARE);
        (Word::pointing_to_list(start), None)
    }
}

#[cfg(feature = "edit")]
impl Store {
    /// Takes back the item that [`Store::append_to_list`] added last to this list.
    pub(super) fn undo_append(&mut self, list: GrownList) {
        let length = self.lists[list.start].list_length();
        self.lists[list.start] = Word::list_header(length - 1);
        self.lists[list.start + length] = Word::SPARE;
    }

    /// Takes an item out of the list under `field`, and returns the word for the shorter list. It
    /// does nothing if fewer than two items would remain, since those are stored in another way, or
    /// if another field shares the list, as it may after reading MessagePack.
    pub(super) fn shorten_list(
        &mut self,
        row: Row,
        field: Field,
        index: usize,
    ) -> Option<(Word, ShortenedList)> {
        let word = self.word(row, field);
        let start = word.list_start()?;
        let length = self.lists[start].list_length();
        let shares_list = |other: &Field| {
            other.key() != field.key() && other.code().has_word() && self.word(row, *other) == word
        };
        if length <= 2 || self.shapes.fields(row.shape).iter().any(shares_list) {
            return None;
        }
        let list = &mut self.lists[start..=start + length];
        let shortened = ShortenedList {
            start,
            length,
            index,
            item: list[1 + index],
        };
        let header_at = usize::from(shortened.moves_front());
        if shortened.moves_front() {
            list.copy_within(1..1 + index, 2);
        } else {
            list.copy_within(2 + index.., 1 + index);
            list[length] = Word::SPARE;
        }
        list[header_at] = Word::list_header(length - 1);
        Some((Word::pointing_to_list(start + header_at), shortened))
    }

    /// Undoes [`Store::shorten_list`].
    pub(super) fn undo_shortening(&mut self, shortened: ShortenedList) {
        let ShortenedList {
            start,
            length,
            index,
            item,
        } = shortened;
        let list = &mut self.lists[start..=start + length];
        if shortened.moves_front() {
            list.copy_within(2..2 + index, 1);
        } else {
            list.copy_within(1 + index..length, 2 + index);
        }
        list[0] = Word::list_header(length);
        list[1 + index] = item;
    }
}
