//! How an edit reaches the store: as a new row that shares the old one's other values.
//!
//! Invariants: the edit has been checked already, and every change to the dataset is recorded in
//! the journal.

use super::NewValue;
use super::journal::{Entry, Journal};
use crate::base::metamodel::{Declaration, ValueType};
use crate::semantics::OwnedAs;
use crate::store::{
    Code, Dataset, Draft, Field, Key, Link, RowId, RowRef, Store, Stored, Word, redundancy,
};
use crate::{Class, Error, Id, Property};

/// For [`Store::make_room`], how much input an edit counts as, beside its values.
const BYTES_FOR_EDIT: usize = 1024;
/// The same for each value, beside its text.
const BYTES_FOR_VALUE: usize = 64;

/// What becomes of the values that a property had.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Replace,
    Append,
}

pub(super) struct Rewriter<'a> {
    pub dataset: &'a mut Dataset,
    pub journal: &'a mut Journal,
}

impl Rewriter<'_> {
    fn element(&self, row_id: RowId) -> RowRef<'_> {
        RowRef {
            store: &self.dataset.store,
            row_id,
        }
    }

    /// Adds an element that has only its id.
    pub fn add_row(&mut self, class: Class, id: Id<'_>) -> Result<(), Error> {
        let store = &mut self.dataset.store;
        store.make_room(BYTES_FOR_EDIT + id.borrowed_text().map_or(0, str::len))?;
        let link = store.ids.intern_element_id(id);
        let mut draft = Draft::default();
        draft.begin(store);
        draft.put_constant(Property::ElementId.into(), Code::OwnId);
        let row = draft.finish(store, class.into(), link)?;
        store.push_row(row);
        self.journal.record(Entry::Added);
        Ok(())
    }

    pub fn remove_row(&mut self, row_id: RowId) {
        let old_row = self.dataset.remove_row(row_id);
        self.journal.record(Entry::Removed { row_id, old_row });
    }

    /// Gives a stored property these values.
    pub fn set_values(
        &mut self,
        row_id: RowId,
        declaration: &Declaration,
        values: &[NewValue],
        mode: Mode,
    ) -> Result<(), Error> {
        let bytes_for = |value: &NewValue| match value {
            NewValue::Text(text) => BYTES_FOR_VALUE + text.len(),
            _ => BYTES_FOR_VALUE,
        };
        self.dataset
            .store
            .make_room(BYTES_FOR_EDIT + values.iter().map(bytes_for).sum::<usize>())?;

        let property = declaration.property();
        let element = self.element(row_id);
        let row = element.row();
        let present_field = element
            .slot(property)
            .and_then(|slot| element.field_at(slot));
        if let (Mode::Append, Some(field), &[value]) = (mode, present_field, values) {
            let store = &mut self.dataset.store;
            let item = list_item(store, value);
            let (list, grown_in_place) = store.append_to_list(row, field, item);
            if let Some(grown) = grown_in_place {
                self.journal.record(Entry::Appended(grown));
            }
            return self.replace_property(row_id, property, |draft, store| {
                draft.put_word(store, property.into(), list_code(declaration), list);
            });
        }
        self.replace_property(row_id, property, |draft, store| {
            put_values(draft, store, declaration, values)
        })
    }

    /// Takes `owned` out of every list of owned elements that `container` has.
    pub fn remove_from_lists(&mut self, container: RowId, owned: Link) -> Result<(), Error> {
        for owned_as in OwnedAs::ALL {
            let property = owned_as.list_property();
            let ids = &self.dataset.store.ids;
            let listed = self.element(container).supplied_links(property);
            let others = listed
                .iter()
                .filter(|&link| ids.number(link) != ids.number(owned));
            let remaining: Vec<Word> = others.map(Word::from).collect();
            if remaining.len() < listed.len() {
                self.replace_property(container, property, |draft, store| {
                    draft.put_list(store, property.into(), Code::Links, &remaining);
                })?;
            }
        }
        Ok(())
    }

    /// Drops the supplied derived values of a row, so that they are computed anew. Those that may
    /// be the only source of a fact stay.
    pub fn drop_derived_values(&mut self, row_id: RowId) -> Result<(), Error> {
        let element = self.element(row_id);
        let mut kept = element.fields().to_vec();
        redundancy::drop_redundant(element.tag(), &mut kept);
        if kept.len() == element.fields().len() {
            return Ok(());
        }
        self.replace_row(row_id, &kept, |_, _| {}, &[])
    }

    /// Drops a property under all of its names. Whatever `put_new` adds takes the place of the
    /// first.
    fn replace_property(
        &mut self,
        row_id: RowId,
        property: Property,
        put_new: impl FnOnce(&mut Draft, &mut Store),
    ) -> Result<(), Error> {
        let element = self.element(row_id);
        let slot = element.slot(property);
        debug_assert!(slot.is_some());
        // An old file's `name` would outlive the clearing of `declaredName`, so it goes too.
        let older_name = if slot == element.slot(Property::DeclaredName) {
            Some(Property::Name)
        } else if slot == element.slot(Property::DeclaredShortName) {
            Some(Property::ShortName)
        } else {
            None
        };
        let is_replaced = |field: &Field| {
            field
                .key()
                .property()
                .is_some_and(|name| element.slot(name) == slot || Some(name) == older_name)
        };

        let mut kept = element.fields().to_vec();
        let position = kept.iter().position(is_replaced).unwrap_or(kept.len());
        kept.retain(|field| !is_replaced(field));
        let (before, after) = kept.split_at(position);
        self.replace_row(row_id, before, put_new, after)
    }

    /// Replaces a row by one with its fields `before`, whatever `put_new` adds, and its fields
    /// `after`.
    fn replace_row(
        &mut self,
        row_id: RowId,
        before: &[Field],
        put_new: impl FnOnce(&mut Draft, &mut Store),
        after: &[Field],
    ) -> Result<(), Error> {
        let old_row = self.element(row_id).row();
        let tag = self.element(row_id).tag();
        let store = &mut self.dataset.store;
        let mut draft = Draft::default();
        draft.begin(store);
        for &field in before {
            draft.put_shared(store, old_row, field);
        }
        put_new(&mut draft, store);
        for &field in after {
            draft.put_shared(store, old_row, field);
        }
        store.rows[row_id.index()] = draft.finish(store, tag, old_row.id)?;
        self.journal.record(Entry::Replaced { row_id, old_row });
        Ok(())
    }
}

/// Adds all values of a property to the draft. Without any, the key is left out.
fn put_values(
    draft: &mut Draft,
    store: &mut Store,
    declaration: &Declaration,
    values: &[NewValue],
) {
    debug_assert!(!declaration.is_derived() && (declaration.is_many() || values.len() <= 1));
    let key = Key::from(declaration.property());
    let Some(&first) = values.first() else { return };
    if declaration.is_many() {
        let items: Vec<_> = values
            .iter()
            .map(|&value| list_item(store, value))
            .collect();
        draft.put_list(store, key, list_code(declaration), &items);
        return;
    }
    match (first, declaration.value_type()) {
        (NewValue::Boolean(true), _) => draft.put_constant(key, Code::True),
        (NewValue::Boolean(false), _) => draft.put_constant(key, Code::False),
        (NewValue::Integer(integer), _) => {
            let number = store.push_number(integer as u64);
            draft.put_word(store, key, Code::Integer, number);
        }
        (NewValue::Real(real), _) => {
            let number = store.push_number(real.to_bits());
            draft.put_word(store, key, Code::Real, number);
        }
        (NewValue::Text(name), ValueType::Enumeration(enumeration)) => {
            draft.put(Field::literal(key, enumeration, name).expect("the literal was checked"));
        }
        (NewValue::Text(text), _) => {
            let stored = store.texts.push(text);
            draft.put_word(store, key, Code::Text, stored);
        }
        (NewValue::Reference(id), _) => {
            let link = store.ids.intern_id(id);
            draft.put_link(store, key, link);
        }
    }
}

fn list_code(declaration: &Declaration) -> Code {
    if declaration.value_type() == ValueType::String {
        Code::Texts
    } else {
        Code::Links
    }
}

fn list_item(store: &mut Store, value: NewValue) -> Word {
    match value {
        NewValue::Reference(id) => store.ids.intern_id(id).into(),
        NewValue::Text(text) => store.texts.push(text).into(),
        _ => unreachable!("the metamodel has lists of references and of strings only"),
    }
}
