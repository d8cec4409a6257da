//! How an edit reaches the store: as a new row that shares the old one's other values.

use super::NewValue;
use crate::derived::Way;
use crate::metamodel::{Declaration, ValueType};
use crate::model::anchors;
use crate::store::{Code, Draft, Field, Key, Store};
use crate::{Element, Error, Model, Property};

/// What an edit may add to the store beside its values.
pub(super) const ROOM: usize = 1024;
/// Garbage below this is not worth a copy.
const SLACK: usize = 256 << 10;

impl Model {
    pub(super) fn change(
        &mut self,
        index: usize,
        declaration: &Declaration,
        values: &[NewValue],
        appends: bool,
    ) -> Result<(), Error> {
        let text_length = |value: &NewValue| {
            if let NewValue::Text(text) = value {
                text.len()
            } else {
                0
            }
        };
        self.store.make_room(
            ROOM + values
                .iter()
                .map(|value| 64 + text_length(value))
                .sum::<usize>(),
        )?;
        let (property, element) = (declaration.property(), Element::new(self, index as u32));
        let earlier = element
            .slot(property)
            .and_then(|slot| element.field_at(slot))
            .filter(|_| appends);
        let earlier = earlier.map(|field| element.row().start as usize + field.word());
        for stale in stale_after(element, declaration) {
            self.drop_derived(stale)?;
        }
        self.rewrite(index, Some(property), |draft, store| {
            put(draft, store, declaration, values, earlier)
        })?;
        self.drop_derived(index)?;
        let kept = std::mem::take(&mut self.indexes).after_edit(declaration);
        self.forget_indexes();
        self.indexes = kept;
        self.bound_garbage()
    }

    /// Replaces a row by one with whatever `add` puts in place of `property` under all of its names.
    pub(super) fn rewrite(
        &mut self,
        index: usize,
        property: Option<Property>,
        add: impl FnOnce(&mut Draft, &mut Store),
    ) -> Result<(), Error> {
        let element = Element::new(self, index as u32);
        let (row, tag, slot) = (
            element.row(),
            element.tag(),
            property.and_then(|own| element.slot(own)),
        );
        // An old file's `name` would outlive the clearing of `declaredName`.
        let old_name = [
            (Property::DeclaredName, Property::Name),
            (Property::DeclaredShortName, Property::ShortName),
        ]
        .into_iter()
        .find_map(|(declared, name)| (element.slot(declared) == slot).then_some(name));
        let is_replaced = |field: &Field| {
            slot.is_some()
                && field
                    .key()
                    .property()
                    .is_some_and(|own| element.slot(own) == slot || Some(own) == old_name)
        };
        let place = element
            .fields()
            .iter()
            .position(is_replaced)
            .unwrap_or(element.fields().len());
        let mut kept: Vec<_> = element
            .fields()
            .iter()
            .copied()
            .filter(|field| !is_replaced(field))
            .collect();
        if property.is_none() {
            anchors::drop_derived(tag, &mut kept);
            if kept.len() == element.fields().len() {
                return Ok(());
            }
        }

        let (mut draft, store) = (Draft::default(), &mut self.store);
        let (before, after) = kept.split_at(place.min(kept.len()));
        draft.begin(store);
        before
            .iter()
            .for_each(|&field| draft.share(store, row, field));
        add(&mut draft, store);
        after
            .iter()
            .for_each(|&field| draft.share(store, row, field));
        store.rows[index] = draft.finish(store, tag, row.id)?;
        Ok(())
    }

    pub(super) fn drop_derived(&mut self, index: usize) -> Result<(), Error> {
        self.rewrite(index, None, |_, _| {})
    }

    pub(super) fn end_edit(&mut self) -> Result<(), Error> {
        self.forget_indexes();
        self.bound_garbage()
    }

    /// Compacts whenever the store has doubled, which keeps both the garbage and the cost of an edit bounded.
    fn bound_garbage(&mut self) -> Result<(), Error> {
        if self.compact_size == 0 {
            self.compact_size = self.store.size();
        }
        if self.store.size() > 2 * self.compact_size + SLACK {
            self.compact()
        } else {
            Ok(())
        }
    }
}

/// The rows whose supplied derived values an edit of `element` is likely to outdate.
fn stale_after(element: Element, declaration: &Declaration) -> Vec<usize> {
    let owner = |own: &Element<'_>| {
        [Way::RelatedElement, Way::Relationship]
            .into_iter()
            .find_map(|way| own.supplied_link(way.properties().1))
    };
    let owners = std::iter::successors(Some(element), |own| element.model().resolve(owner(own)?));
    let mut stale: Vec<_> = owners.skip(1).take(2).map(Element::index).collect();
    let naming = [
        Property::DeclaredName,
        Property::DeclaredShortName,
        Property::OwningRelationship,
        Property::OwningRelatedElement,
    ];
    let owns_anything = || {
        element
            .supplied(Property::OwnedRelationship)
            .or(element.supplied(Property::OwnedRelatedElement))
            .is_some()
    };
    if declaration
        .chain()
        .any(|own| naming.contains(&own.property()))
        && owns_anything()
        && element.store().shapes.any_fills(&[Property::QualifiedName])
    {
        stale.extend(subtree(element).into_iter().skip(1));
    }
    stale
}

pub(super) fn subtree(top: Element) -> Vec<usize> {
    let (mut all, mut next) = (vec![top], 0);
    while let Some(&current) = all.get(next) {
        all.extend(current.contents());
        next += 1;
    }
    all.into_iter().map(Element::index).collect()
}

/// The values were checked. `earlier` is the word of the list that they extend.
fn put(
    draft: &mut Draft,
    store: &mut Store,
    declaration: &Declaration,
    values: &[NewValue],
    earlier: Option<usize>,
) {
    let key = Key::from(declaration.property());
    let word = |store: &mut Store, value: &NewValue| match *value {
        NewValue::Reference(id) => store.ids.intern_id(id).0,
        NewValue::Text(text) => store.texts.push(text),
        _ => 0,
    };
    let list_code = if declaration.value_type() == ValueType::String {
        Code::Texts
    } else {
        Code::Links
    };
    match (values, declaration.value_type(), earlier) {
        ([], ..) => {}
        ([value], _, Some(earlier)) => {
            let item = word(store, value);
            let list = store.append_to_list(earlier, item);
            draft.word(store, key, list_code, list);
        }
        _ if declaration.is_many() => {
            let items: Vec<_> = values.iter().map(|value| word(store, value)).collect();
            draft.list(store, key, list_code, &items);
        }
        (&[NewValue::Boolean(value), ..], ..) => {
            draft.constant(key, if value { Code::True } else { Code::False })
        }
        (&[NewValue::Integer(whole), ..], ..) => {
            draft.number(store, key, Code::Integer, whole as u64)
        }
        (&[NewValue::Real(real), ..], ..) => draft.number(store, key, Code::Real, real.to_bits()),
        (&[NewValue::Text(name), ..], ValueType::Enumeration(own), _) => {
            Field::literal(key, own, name)
                .into_iter()
                .for_each(|field| draft.put(field))
        }
        (&[NewValue::Text(text), ..], ..) => draft.text(store, key, Code::Text, text),
        (&[NewValue::Reference(id), ..], ..) => {
            let link = store.ids.intern_id(id);
            draft.link(store, key, link);
        }
    }
}
