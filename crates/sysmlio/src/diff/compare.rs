//! Comparing two paired elements.

use super::{Matching, PropertyChange};
use crate::sort::Sort;
use crate::store::{Cell, Code, Field, Key, Link, ShapeId, exact_real};
use crate::{Element, Id, Model, Property, Value};

pub(super) struct Comparer<'a, 'm> {
    old: &'m Model,
    new: &'m Model,
    matching: Matching,
    partners: &'a [Option<u32>],
    cells: [Vec<(Key, Cell<'m>)>; 2],
    /// By the old model's shape, how it compares with the last one that it met.
    shape_pairs: Vec<Option<ShapePair>>,
}

#[derive(Clone)]
struct ShapePair {
    new_shape: ShapeId,
    /// The fields whose values may differ, if the two shapes are the same.
    varying: Option<Box<[Field]>>,
}

impl ShapePair {
    fn of(before: Element, after: Element) -> Self {
        // Each model numbers its unknown keys for itself.
        let is_same = |(a, b): (&Field, &Field)| match a.key().property() {
            Some(_) => a == b,
            None => {
                a.renamed(b.key()) == *b
                    && before.store().shapes.name(a.key()) == after.store().shapes.name(b.key())
            }
        };
        let is_same_shape = (before.class(), before.class_name())
            == (after.class(), after.class_name())
            && before.fields().len() == after.fields().len()
            && before.fields().iter().zip(after.fields()).all(is_same);
        // An `elementId` that repeats the id makes no difference, however the elements were paired.
        let varies = |field: &Field| {
            field.code().has_word()
                || (field.code() == Code::OwnId && field.key() != Property::ElementId.into())
        };
        let varying =
            is_same_shape.then(|| before.fields().iter().copied().filter(varies).collect());
        Self {
            new_shape: after.row().shape,
            varying,
        }
    }
}

impl<'a, 'm> Comparer<'a, 'm> {
    pub fn new(
        old: &'m Model,
        new: &'m Model,
        matching: Matching,
        partners: &'a [Option<u32>],
    ) -> Self {
        Self {
            old,
            new,
            matching,
            partners,
            cells: Default::default(),
            shape_pairs: vec![None; old.store.shapes.count()],
        }
    }

    pub fn changes(&mut self, before: Element<'m>, after: Element<'m>) -> Vec<PropertyChange<'m>> {
        if self.is_plainly_same(before, after) {
            return Vec::new();
        }
        for (element, cells) in [before, after].into_iter().zip(&mut self.cells) {
            cells.clear();
            element.essential_cells(false, cells);
        }
        let [old, new] = &self.cells;
        let is_same = |(a, b): (&(Key, Cell), &(Key, Cell))| {
            let is_own_id = a.0 == Property::ElementId.into()
                && matches!((a.1, b.1), (Cell::OwnId(_), Cell::OwnId(_)));
            a.0 == b.0 && a.0.property().is_some() && (is_own_id || self.is_same_cell(a.1, b.1))
        };
        if before.class_name() == after.class_name()
            && old.len() == new.len()
            && old.iter().zip(new).all(is_same)
        {
            return Vec::new();
        }

        let sides = [(before, old), (after, new)].into_iter().enumerate();
        let mut all: Vec<_> = sides
            .flat_map(|(side, (own, cells))| {
                cells
                    .iter()
                    .map(move |&(key, cell)| (own.store().shapes.name(key), side, cell))
            })
            .collect();
        all.order_by_key(|&(name, side, _)| (name, side));
        let mut changes = Vec::new();
        if before.class_name() != after.class_name() {
            let [before, after] = [before, after].map(|own| Value::Text(own.class_name().into()));
            changes.push(PropertyChange {
                name: "@type",
                before,
                after,
            });
        }
        for group in all
            .chunk_by(|a, b| a.0 == b.0)
            .filter(|group| self.matching == Matching::Id || group[0].0 != "elementId")
        {
            let name = group[0].0;
            let value = |element: Element<'m>, side| match group.iter().find(|own| own.1 == side) {
                Some(&(_, _, cell)) => Some(Value::from_cell(element.model(), cell)),
                // An anchor on one side may be a derived value on the other, and then makes no difference unless known.
                None => Property::from_name(name)
                    .filter(|&own| element.has(own))
                    .map_or(Some(Value::Null), |own| element.get(own).ok()),
            };
            if let (Some(before), Some(after)) = (value(before, 0), value(after, 1))
                && !self.is_same_value(&before, &after)
                && !(name == "elementId"
                    && before
                        .as_str()
                        .is_some_and(|id| Some(Id::from(id)) == after.as_str().map(Id::from)))
            {
                changes.push(PropertyChange {
                    name,
                    before,
                    after,
                });
            }
        }
        changes
    }

    /// Two exports of one tool mostly repeat each other field by field.
    fn is_plainly_same(&mut self, before: Element<'m>, after: Element<'m>) -> bool {
        let (old, new) = (before.row(), after.row());
        let known = &mut self.shape_pairs[old.shape as usize];
        if known
            .as_ref()
            .is_none_or(|pair| pair.new_shape != new.shape)
        {
            *known = Some(ShapePair::of(before, after));
        }
        let Some(ShapePair {
            varying: Some(fields),
            ..
        }) = &self.shape_pairs[old.shape as usize]
        else {
            return false;
        };
        let (old_store, new_store) = (&self.old.store, &self.new.store);
        fields.iter().all(|&field| {
            if !field.code().is_linking() {
                return self.is_same_cell(old_store.cell(old, field), new_store.cell(new, field));
            }
            let [old_word, new_word] = [old, new].map(|row| row.start as usize + field.word());
            self.are_same_links(old_store.list(old_word), new_store.list(new_word))
        })
    }

    /// May say no for values that are the same, which then take the slow way.
    fn is_same_cell(&self, a: Cell, b: Cell) -> bool {
        match (a, b) {
            (Cell::OwnId(a), Cell::OwnId(b)) => a.text(&mut [0; 36]) == b.text(&mut [0; 36]),
            (Cell::Boolean(a), Cell::Boolean(b)) => a == b,
            (Cell::Integer(a), Cell::Integer(b)) => a == b,
            (Cell::Real(a), Cell::Real(b)) => a.to_bits() == b.to_bits(),
            (Cell::Text(a), Cell::Text(b))
            | (Cell::Digits(a), Cell::Digits(b))
            | (Cell::QuotedDigits(a), Cell::QuotedDigits(b))
            | (Cell::Json(a), Cell::Json(b)) => a == b,
            (Cell::Texts(a), Cell::Texts(b)) => {
                let (old, new) = (&self.old.store.texts, &self.new.store.texts);
                a.iter()
                    .map(|&text| old.bytes(text))
                    .eq(b.iter().map(|&text| new.bytes(text)))
            }
            (Cell::Link(a), Cell::Link(b)) => self.is_same_link(a, b),
            (Cell::Links(a), Cell::Links(b)) => self.are_same_links(a, b),
            _ => false,
        }
    }

    #[inline]
    fn are_same_links(&self, a: &[u32], b: &[u32]) -> bool {
        a.len() == b.len()
            && a.iter()
                .zip(b)
                .all(|(&a, &b)| self.is_same_link(Link(a), Link(b)))
    }

    #[inline]
    fn is_same_link(&self, a: Link, b: Link) -> bool {
        let (old, new) = (&self.old.store.ids, &self.new.store.ids);
        match old.row(a).and_then(|row| self.partners[row as usize]) {
            Some(partner) => new.row(b) == Some(partner),
            None if old.handle(a) == 0 => new.handle(b) == 0 && old.json(a) == new.json(b),
            None => old.id(a) == new.id(b),
        }
    }

    fn is_same_value(&self, a: &Value, b: &Value) -> bool {
        let links = |value: &Value| value.references().map(|own| own.link).collect::<Vec<_>>();
        match (a, b) {
            _ if a.is_empty() || b.is_empty() => a.is_empty() && b.is_empty(),
            (Value::Real(a), Value::Real(b)) => a.to_bits() == b.to_bits(),
            (&Value::Integer(whole), &Value::Real(real))
            | (&Value::Real(real), &Value::Integer(whole)) => exact_real(whole) == Some(real),
            (
                Value::Reference(_) | Value::References(_),
                Value::Reference(_) | Value::References(_),
            ) => {
                let (a, b) = (links(a), links(b));
                a.len() == b.len() && a.into_iter().zip(b).all(|(a, b)| self.is_same_link(a, b))
            }
            _ => a == b,
        }
    }
}
