//! Gives a stored property the values of an edit, which have been checked already.

use super::NewValue;
use crate::Error;
use crate::base::metamodel::{Declaration, ValueType};
use crate::store::{Code, Draft, Field, Key, Rewriter, RowId, Store, Stored, Word};

/// What becomes of the values that a property had.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Replace,
    Append,
}

pub(super) fn assign(
    mut rewriter: Rewriter,
    row_id: RowId,
    declaration: &Declaration,
    values: &[NewValue],
    mode: Mode,
) -> Result<(), Error> {
    let text_bytes = |value: &NewValue| match value {
        NewValue::Text(text) => text.len(),
        _ => 0,
    };
    rewriter.make_room(values.len(), values.iter().map(text_bytes).sum())?;

    let property = declaration.property();
    let element = rewriter.element(row_id);
    let slot = element.slot(property).expect("the property was checked");
    if let (Mode::Append, Some(field), &[value]) = (mode, element.field_at(slot), values) {
        let item = list_item(&mut rewriter.dataset.store, value);
        return rewriter.append_item(row_id, field, property.into(), list_code(declaration), item);
    }
    rewriter.replace_slot(row_id, slot, &mut |draft, store| {
        put_values(draft, store, declaration, values)
    })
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
