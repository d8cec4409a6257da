//! How a change reaches the store: as a new row that shares the old one's other values.
//!
//! Invariants: the change has been checked already, and all that it does to the dataset is recorded
//! in the journal.

use super::journal::{Entry, Journal};
use super::redundancy;
use super::{Code, Dataset, Draft, Field, Key, Link, Row, RowId, RowRef, Store, Stored, Word};
use crate::Error;
use crate::base::metamodel::Slot;

/// For [`Store::make_room`], how much input a change counts as, beside its values.
const BYTES_FOR_CHANGE: usize = 1024;
/// The same for each value, beside its text.
const BYTES_FOR_VALUE: usize = 64;

pub(crate) struct Rewriter<'a> {
    pub dataset: &'a mut Dataset,
    pub journal: &'a mut Journal,
}

impl Rewriter<'_> {
    pub fn element(&self, row_id: RowId) -> RowRef<'_> {
        RowRef {
            store: &self.dataset.store,
            row_id,
        }
    }

    /// Fails unless the store can take a change with this many values, and this much text in them.
    pub fn make_room(&mut self, values: usize, text_bytes: usize) -> Result<(), Error> {
        let bytes = BYTES_FOR_CHANGE + BYTES_FOR_VALUE * values + text_bytes;
        self.dataset.store.make_room(bytes)
    }

    /// Drops the derived values in the slots for which `is_doomed` holds, under all of their names.
    /// Returns whether there were any.
    pub fn drop_derived(
        &mut self,
        row_id: RowId,
        is_doomed: &dyn Fn(Slot) -> bool,
    ) -> Result<bool, Error> {
        let element = self.element(row_id);
        let (old_row, tag) = (element.row(), element.tag());
        let mut kept = element.fields().to_vec();
        kept.retain(|&field| {
            let derived = redundancy::derived_property(tag, field);
            let slot = derived.and_then(|declaration| element.slot(declaration.property()));
            !slot.is_some_and(is_doomed)
        });
        if kept.len() == element.fields().len() {
            return Ok(false);
        }
        self.make_room(kept.len(), 0)?;
        // The other fields still know their words, so only the shape changes.
        let shape = self.dataset.store.shapes.intern(tag, &kept);
        self.put_row(row_id, Row { shape, ..old_row });
        Ok(true)
    }

    /// Replaces the strings that the row has for `slot`, under the name that they came with.
    pub fn replace_texts(
        &mut self,
        row_id: RowId,
        slot: Slot,
        texts: &[String],
    ) -> Result<(), Error> {
        self.make_room(texts.len(), texts.iter().map(String::len).sum())?;
        let store = &mut self.dataset.store;
        let items = texts.iter().map(|text| store.texts.push(text).into());
        let items: Vec<Word> = items.collect();
        self.replace_items(row_id, slot, &items)
    }

    /// Replaces the references that the row has for `slot`, under the name that they came with.
    pub fn replace_links(
        &mut self,
        row_id: RowId,
        slot: Slot,
        links: &[Link],
    ) -> Result<(), Error> {
        self.make_room(links.len(), 0)?;
        let items: Vec<Word> = links.iter().map(|&link| link.into()).collect();
        self.replace_items(row_id, slot, &items)
    }

    /// A name that takes one value gets the last of `items`, and without any it is left out.
    fn replace_items(&mut self, row_id: RowId, slot: Slot, items: &[Word]) -> Result<(), Error> {
        let Some(field) = self.element(row_id).field_at(slot) else {
            return Ok(());
        };
        let (key, code) = (field.key(), field.code());
        self.replace_slot(
            row_id,
            slot,
            &mut |draft, store| match (code, items.last()) {
                (Code::Links | Code::Texts, _) => draft.put_list(store, key, code, items),
                (_, Some(&item)) => draft.put_word(store, key, code, item),
                (_, None) => {}
            },
        )
    }

    /// Adds a reference to those that the row has for `slot`.
    pub fn append_link(&mut self, row_id: RowId, slot: Slot, link: Link) -> Result<(), Error> {
        self.make_room(1, 0)?;
        match self.element(row_id).field_at(slot) {
            Some(field) if field.code() == Code::Links => {
                self.append_item(row_id, field, field.key(), Code::Links, link.into())
            }
            _ => self.replace_items(row_id, slot, &[link.into()]),
        }
    }

    /// Adds an item to the values under `field`, which then are a list under `key`.
    pub fn append_item(
        &mut self,
        row_id: RowId,
        field: Field,
        key: Key,
        code: Code,
        item: Word,
    ) -> Result<(), Error> {
        let row = self.element(row_id).row();
        let (list, grown_in_place) = self.dataset.store.append_to_list(row, field, item);
        if let Some(grown) = grown_in_place {
            self.journal.record(Entry::Appended(grown));
        }
        self.replace_list(row_id, field, key, code, list)
    }

    fn replace_list(
        &mut self,
        row_id: RowId,
        field: Field,
        key: Key,
        code: Code,
        list: Word,
    ) -> Result<(), Error> {
        let slot = field.slot().expect("the field gives a property its value");
        self.replace_slot(row_id, slot, &mut |draft, store| {
            draft.put_word(store, key, code, list)
        })
    }

    /// Drops a property under all of its names. Whatever `put_new` adds takes the place of the
    /// first.
    pub fn replace_slot(
        &mut self,
        row_id: RowId,
        slot: Slot,
        put_new: &mut dyn FnMut(&mut Draft, &mut Store),
    ) -> Result<(), Error> {
        let element = self.element(row_id);
        let (old_row, tag) = (element.row(), element.tag());
        let is_replaced = |field: &Field| {
            let property = field.key().property();
            property.is_some_and(|property| element.slot(property) == Some(slot))
        };
        let mut kept = element.fields().to_vec();
        let position = kept.iter().position(is_replaced).unwrap_or(kept.len());
        kept.retain(|field| !is_replaced(field));

        let store = &mut self.dataset.store;
        let mut draft = Draft::default();
        draft.begin(store);
        for &field in &kept[..position] {
            draft.put_shared(store, old_row, field);
        }
        put_new(&mut draft, store);
        for &field in &kept[position..] {
            draft.put_shared(store, old_row, field);
        }
        let row = draft.finish(store, tag, old_row.id)?;
        self.put_row(row_id, row);
        Ok(())
    }

    fn put_row(&mut self, row_id: RowId, row: Row) {
        let old_row = std::mem::replace(&mut self.dataset.store.rows[row_id.index()], row);
        self.journal.record(Entry::Replaced { row_id, old_row });
    }
}

/// What only edits do.
#[cfg(feature = "edit")]
impl Rewriter<'_> {
    /// Adds an element that has only its id.
    pub fn add_row(&mut self, class: crate::Class, id: crate::Id<'_>) -> Result<RowId, Error> {
        self.make_room(0, id.borrowed_text().map_or(0, str::len))?;
        let store = &mut self.dataset.store;
        self.dataset.first_edited_row = self.dataset.first_edited_row.min(store.rows.len());
        let link = store.ids.intern_element_id(id);
        let mut draft = Draft::default();
        draft.begin(store);
        draft.put_constant(crate::Property::ElementId.into(), Code::OwnId);
        let row = draft.finish(store, class.into(), link)?;
        self.journal.record(Entry::Added);
        Ok(store.push_row(row))
    }

    pub fn remove_row(&mut self, row_id: RowId) {
        let old_row = self.dataset.remove_row(row_id);
        self.journal.record(Entry::Removed { row_id, old_row });
    }

    /// Takes the reference at `index` out of the list that the row has for `slot`.
    pub fn remove_link_at(&mut self, row_id: RowId, slot: Slot, index: usize) -> Result<(), Error> {
        self.make_room(0, 0)?;
        let element = self.element(row_id);
        let row = element.row();
        let Some(field) = element.field_at(slot) else {
            return Ok(());
        };
        if let Some((list, shortened)) = self.dataset.store.shorten_list(row, field, index) {
            self.journal.record(Entry::Shortened(shortened));
            return self.replace_list(row_id, field, field.key(), Code::Links, list);
        }
        let mut links: Vec<Link> = self.dataset.store.link_list(row, field).iter().collect();
        links.remove(index);
        self.replace_links(row_id, slot, &links)
    }
}
