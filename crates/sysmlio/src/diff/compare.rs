//! Comparing two paired elements.

use super::{Matching, PropertyChange};
use crate::sort::Sort;
use crate::store::{Cell, Key, Link, exact_real};
use crate::{Element, Id, Model, Property, Value};

pub(super) struct Comparer<'a, 'm> {
    old: &'m Model,
    new: &'m Model,
    matching: Matching,
    partners: &'a [Option<u32>],
    cells: [Vec<(Key, Cell<'m>)>; 2],
}

impl<'a, 'm> Comparer<'a, 'm> {
    pub fn new(old: &'m Model, new: &'m Model, matching: Matching, partners: &'a [Option<u32>]) -> Self {
        Self { old, new, matching, partners, cells: Default::default() }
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
            a.0 == b.0 && a.0.property().is_some() && self.is_same_cell(a.1, b.1)
        };
        if before.class_name() == after.class_name() && old.len() == new.len() && old.iter().zip(new).all(is_same) {
            return Vec::new();
        }

        let sides = [(before, old), (after, new)].into_iter().enumerate();
        let mut all: Vec<_> = sides
            .flat_map(|(side, (own, cells))| {
                cells.iter().map(move |&(key, cell)| (own.store().shapes.name(key), side, cell))
            })
            .collect();
        all.order_by_key(|&(name, side, _)| (name, side));
        let mut changes = Vec::new();
        if before.class_name() != after.class_name() {
            let [before, after] = [before, after].map(|own| Value::Text(own.class_name().into()));
            changes.push(PropertyChange { name: "@type", before, after });
        }
        for group in
            all.chunk_by(|a, b| a.0 == b.0).filter(|group| self.matching == Matching::Id || group[0].0 != "elementId")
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
                    && before.as_str().is_some_and(|id| Some(Id::from(id)) == after.as_str().map(Id::from)))
            {
                changes.push(PropertyChange { name, before, after });
            }
        }
        changes
    }

    /// Two exports of one tool mostly repeat each other field by field.
    fn is_plainly_same(&self, before: Element<'m>, after: Element<'m>) -> bool {
        let (fields, (old, new)) = (before.fields(), (before.row(), after.row()));
        let is_same = |&field: &crate::store::Field| {
            field.key().property().is_some()
                && (!field.code().has_word()
                    || self.is_same_cell(self.old.store.cell(old, field), self.new.store.cell(new, field)))
        };
        before.class().is_some()
            && before.class() == after.class()
            && fields == after.fields()
            && fields.iter().all(is_same)
    }

    /// May say no for values that are the same, which then take the slow way.
    fn is_same_cell(&self, a: Cell, b: Cell) -> bool {
        match (a, b) {
            (Cell::OwnId(_), Cell::OwnId(_)) => true,
            (Cell::Boolean(a), Cell::Boolean(b)) => a == b,
            (Cell::Integer(a), Cell::Integer(b)) => a == b,
            (Cell::Text(a), Cell::Text(b)) => a == b,
            (Cell::Link(a), Cell::Link(b)) => self.is_same_link(a, b),
            (Cell::Links(a), Cell::Links(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| self.is_same_link(Link(a), Link(b)))
            }
            _ => false,
        }
    }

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
            (&Value::Integer(whole), &Value::Real(real)) | (&Value::Real(real), &Value::Integer(whole)) => {
                exact_real(whole) == Some(real)
            }
            (Value::Reference(_) | Value::References(_), Value::Reference(_) | Value::References(_)) => {
                let (a, b) = (links(a), links(b));
                a.len() == b.len() && a.into_iter().zip(b).all(|(a, b)| self.is_same_link(a, b))
            }
            _ => a == b,
        }
    }
}
