//! Compares two paired elements.
//!
//! Most pairs are equal, so there are three steps, each slower and more exact than the one before:
//!
//! 1. Rows of the same shape are compared word by word.
//! 2. The [essential] values are compared in order.
//! 3. They are compared by name, which also finds what the changes are.
//!
//! Invariant: the first two steps may miss that a pair is equal, but never call a pair equal that
//! the third would not.

use super::{Matching, PropertyChange};
use crate::base::json_text;
use crate::base::sorting;
use crate::semantics::Node;
use crate::semantics::supplied::essential::{self, Defaults};
use crate::semantics::supplied::{Standing, standing};
use crate::store::{
    Cell, Code, Field, Key, Link, LinkList, RowId, ShapeId, Store, Stored, exact_real,
};
use crate::{Element, Id, Model, Property, Value};

pub(super) struct Comparer<'a, 'm> {
    old: &'m Store,
    new: &'m Store,
    matching: Matching,
    /// By the old model's row, the row of its partner.
    partners: &'a [Option<RowId>],
    /// The essential values of the present pair.
    old_cells: Vec<(Key, Cell<'m>)>,
    new_cells: Vec<(Key, Cell<'m>)>,
    /// By the old model's shape, how it compares with the last shape of the new model that it met.
    shape_pairs: Vec<Option<ShapePair>>,
}

#[derive(Clone)]
struct ShapePair {
    new_shape: ShapeId,
    /// If the two shapes are the same, the fields whose values may still differ.
    varying_fields: Option<Box<[Field]>>,
}

impl ShapePair {
    fn of(before: Node, after: Node) -> Self {
        // An `elementId` that repeats the id makes no difference, however the elements were paired.
        let may_vary = |field: &Field| {
            field.code().has_word()
                || (field.code() == Code::OwnId && field.key() != Property::ElementId.into())
        };
        let varying_fields = have_same_shape(before, after)
            .then(|| before.fields().iter().copied().filter(may_vary).collect());
        Self {
            new_shape: after.row().shape,
            varying_fields,
        }
    }
}

fn have_same_shape(before: Node, after: Node) -> bool {
    let is_same_field = |(old_field, new_field): (&Field, &Field)| {
        if old_field.key().property().is_some() {
            return old_field == new_field;
        }
        // Each store numbers its unknown keys for itself.
        old_field.renamed(new_field.key()) == *new_field
            && before.store().shapes.name(old_field.key())
                == after.store().shapes.name(new_field.key())
    };
    before.class() == after.class()
        && before.class_name() == after.class_name()
        && before.fields().len() == after.fields().len()
        && before
            .fields()
            .iter()
            .zip(after.fields())
            .all(is_same_field)
}

impl<'a, 'm> Comparer<'a, 'm> {
    pub fn new(
        old: &'m Model,
        new: &'m Model,
        matching: Matching,
        partners: &'a [Option<RowId>],
    ) -> Self {
        Self {
            old: old.store(),
            new: new.store(),
            matching,
            partners,
            old_cells: Vec::new(),
            new_cells: Vec::new(),
            shape_pairs: vec![None; old.store().shapes.count()],
        }
    }

    /// The values that differ, sorted by name.
    pub fn changes(&mut self, before: Element<'m>, after: Element<'m>) -> Vec<PropertyChange<'m>> {
        if self.have_same_rows(before.node(), after.node()) {
            return Vec::new();
        }
        self.old_cells.clear();
        self.new_cells.clear();
        essential::append_cells(before.node(), Defaults::LeaveOut, &mut self.old_cells);
        essential::append_cells(after.node(), Defaults::LeaveOut, &mut self.new_cells);
        if before.class_name() == after.class_name() && self.have_same_cells_in_order() {
            return Vec::new();
        }
        self.changes_by_name(before, after)
    }

    /// Step 1. Two exports of one tool mostly repeat each other field by field.
    fn have_same_rows(&mut self, before: Node<'m>, after: Node<'m>) -> bool {
        let old_row = before.row();
        let new_row = after.row();
        let known = &mut self.shape_pairs[old_row.shape.index()];
        if known
            .as_ref()
            .is_none_or(|pair| pair.new_shape != new_row.shape)
        {
            *known = Some(ShapePair::of(before, after));
        }
        let Some(ShapePair {
            varying_fields: Some(fields),
            ..
        }) = &self.shape_pairs[old_row.shape.index()]
        else {
            return false;
        };
        fields.iter().all(|&field| {
            if field.code().is_linking() {
                self.are_same_links(
                    self.old.link_list(old_row, field),
                    self.new.link_list(new_row, field),
                )
            } else {
                self.is_plainly_same(self.old.cell(old_row, field), self.new.cell(new_row, field))
            }
        })
    }

    /// Step 2. It leaves unknown keys to step 3, since their numbers differ from store to store.
    fn have_same_cells_in_order(&self) -> bool {
        let mut pairs = self.old_cells.iter().zip(&self.new_cells);
        self.old_cells.len() == self.new_cells.len()
            && pairs.all(|(&(old_key, old_cell), &(new_key, new_cell))| {
                let both_repeat_id = old_key == Property::ElementId.into()
                    && matches!((old_cell, new_cell), (Cell::OwnId(_), Cell::OwnId(_)));
                old_key == new_key
                    && old_key.property().is_some()
                    && (both_repeat_id || self.is_plainly_same(old_cell, new_cell))
            })
    }

    /// Step 3.
    fn changes_by_name(&self, before: Element<'m>, after: Element<'m>) -> Vec<PropertyChange<'m>> {
        let mut changes = Vec::new();
        if before.class_name() != after.class_name() {
            changes.push(PropertyChange {
                name: "@type",
                before: Value::Text(before.class_name().into()),
                after: Value::Text(after.class_name().into()),
            });
        }

        let mut entries = Vec::new();
        for &(key, cell) in &self.old_cells {
            entries.push((self.old.shapes.name(key), Some(cell), None));
        }
        for &(key, cell) in &self.new_cells {
            entries.push((self.new.shapes.name(key), None, Some(cell)));
        }
        // The sort is stable, so of two entries with one name the old one comes first.
        sorting::sort_by_key(&mut entries, |&(name, ..)| name);
        for of_one_name in entries.chunk_by(|left, right| left.0 == right.0) {
            let (name, old_cell, _) = of_one_name[0];
            let (_, _, new_cell) = of_one_name[of_one_name.len() - 1];
            let is_element_id = name == Property::ElementId.name();
            if is_element_id && (self.matching == Matching::Name || before.id() != after.id()) {
                continue;
            }
            if let Some(old_value) = comparable_value(before, name, old_cell, after)
                && let Some(new_value) = comparable_value(after, name, new_cell, before)
                && !self.is_same_value(&old_value, &new_value)
                && !(is_element_id && spell_same_id(&old_value, &new_value))
            {
                changes.push(PropertyChange {
                    name,
                    before: old_value,
                    after: new_value,
                });
            }
        }
        changes
    }

    /// Whether two values are of one kind and equal. It may say no for values that step 3 finds to
    /// be the same.
    fn is_plainly_same(&self, old_cell: Cell, new_cell: Cell) -> bool {
        match (old_cell, new_cell) {
            (Cell::OwnId(old), Cell::OwnId(new)) => {
                old.text(&mut [0; 36]) == new.text(&mut [0; 36])
            }
            (Cell::Boolean(old), Cell::Boolean(new)) => old == new,
            (Cell::Integer(old), Cell::Integer(new)) => old == new,
            (Cell::Real(old), Cell::Real(new)) => old.to_bits() == new.to_bits(),
            (Cell::Text(old), Cell::Text(new))
            | (Cell::Digits(old), Cell::Digits(new))
            | (Cell::QuotedDigits(old), Cell::QuotedDigits(new))
            | (Cell::Json(old), Cell::Json(new)) => old == new,
            (Cell::Texts(old), Cell::Texts(new)) => {
                let old_texts = old.iter().map(|text| self.old.texts.bytes(text));
                old_texts.eq(new.iter().map(|text| self.new.texts.bytes(text)))
            }
            (Cell::Link(old), Cell::Link(new)) => self.is_same_link(old, new),
            (Cell::Links(old), Cell::Links(new)) => self.are_same_links(old, new),
            _ => false,
        }
    }

    #[inline]
    fn are_same_links(&self, old_links: LinkList, new_links: LinkList) -> bool {
        let mut pairs = old_links.iter().zip(new_links.iter());
        old_links.len() == new_links.len()
            && pairs.all(|(old_link, new_link)| self.is_same_link(old_link, new_link))
    }

    /// A reference to a paired element must lead to its partner. Any other must name the same id.
    #[inline]
    fn is_same_link(&self, old_link: Link, new_link: Link) -> bool {
        match self
            .old
            .ids
            .row(old_link)
            .and_then(|row_id| self.partners[row_id.index()])
        {
            Some(partner) => self.new.ids.row(new_link) == Some(partner),
            None => self.old.ids.same_target(old_link, &self.new.ids, new_link),
        }
    }

    /// Null and an empty list are the same, and so are one reference and a list of just that.
    fn is_same_value(&self, old_value: &Value, new_value: &Value) -> bool {
        match (old_value, new_value) {
            _ if old_value.is_empty() || new_value.is_empty() => {
                old_value.is_empty() && new_value.is_empty()
            }
            (Value::Real(old), Value::Real(new)) => old.to_bits() == new.to_bits(),
            (&Value::Integer(integer), &Value::Real(real))
            | (&Value::Real(real), &Value::Integer(integer)) => exact_real(integer) == Some(real),
            (
                Value::Reference(_) | Value::References(_),
                Value::Reference(_) | Value::References(_),
            ) => {
                let mut pairs = old_value.references().zip(new_value.references());
                old_value.references().count() == new_value.references().count()
                    && pairs.all(|(old, new)| {
                        old.link()
                            .zip(new.link())
                            .is_some_and(|(old, new)| self.is_same_link(old, new))
                    })
            }
            (Value::Json(old), Value::Json(new)) => json_text::is_same_value(old, new),
            _ => old_value == new_value,
        }
    }
}

/// The value to compare under `name`, of which `essential` is the element's essential one.
///
/// A derived value may be essential for `partner` alone. It is then compared with what this element
/// gives, unless another export of the same model could well lack it.
fn comparable_value<'m>(
    element: Element<'m>,
    name: &str,
    essential: Option<Cell<'m>>,
    partner: Element,
) -> Option<Value<'m>> {
    if let Some(cell) = essential {
        return Some(Value::from_cell(element.model(), cell));
    }
    let Some(property) = Property::from_name(name).filter(|&property| element.has(property)) else {
        return Some(Value::Null);
    };
    let value = element.get_without_inference(property);
    let partner = partner.node();
    let derived_slot = partner
        .slot(property)
        .filter(|&slot| partner.declaration_at(slot).is_derived());
    match derived_slot.map(|slot| standing(partner, slot)) {
        Some(Standing::Implied) => None,
        Some(Standing::Unconfirmed) => value.ok().filter(|value| !value.is_empty()),
        _ => Some(value.unwrap_or(Value::Null)),
    }
}

/// Whether two strings are one id, which for a UUID holds in any letter case.
fn spell_same_id(old_value: &Value, new_value: &Value) -> bool {
    match (old_value.as_str(), new_value.as_str()) {
        (Some(old), Some(new)) => Id::from(old) == Id::from(new),
        _ => false,
    }
}
