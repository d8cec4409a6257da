//! Which elements and values an output holds, and in what order.

use std::cmp::Ordering;

use crate::sort::Sort;
use crate::store::{Cell, Field, Key, Store};
use crate::{Element, Model, PropertySet, Record, WriteOptions};

pub(crate) struct Selection {
    rows: Vec<u32>,
    records: Vec<usize>,
    /// The ids that a commit deletes.
    deleted: Vec<String>,
    properties: PropertySet,
    sort: bool,
}

impl Selection {
    pub fn all(model: &Model, options: &WriteOptions) -> Self {
        Self::new(
            model,
            model
                .elements()
                .map(|element| element.index() as u32)
                .collect(),
            Vec::new(),
            options,
        )
    }

    pub fn new(
        model: &Model,
        rows: Vec<u32>,
        deleted: Vec<String>,
        options: &WriteOptions,
    ) -> Self {
        let records = (0..model.records().len()).collect();
        let mut selection = Self {
            rows,
            records,
            deleted,
            properties: options.properties,
            sort: options.sort,
        };
        if options.sort {
            selection.put_in_order(model);
        }
        selection
    }

    fn put_in_order(&mut self, model: &Model) {
        let (mut with_id, mut without_id) = (Vec::new(), Vec::new());
        for element in self.elements(model) {
            match element.id() {
                Some(id) => with_id.push((id, element.index() as u32)),
                None => without_id.push((self.canonical_text(element), element.index() as u32)),
            }
        }
        with_id.order();
        without_id.order();
        self.rows = with_id
            .iter()
            .map(|&(_, row)| row)
            .chain(without_id.iter().map(|&(_, row)| row))
            .collect();
        self.records
            .order_by_key(|&index| model.records()[index].json());
        self.deleted.order();
    }

    fn canonical_text(&self, element: Element) -> Vec<u8> {
        let (mut entries, mut text) = (Vec::new(), Vec::new());
        self.entries(element, &mut entries);
        crate::json::Printer::new(false, 0).element(&mut text, element, &entries);
        text
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn properties(&self) -> PropertySet {
        self.properties
    }

    pub fn deleted(&self) -> &[String] {
        &self.deleted
    }

    #[inline(always)]
    pub fn element<'m>(&self, model: &'m Model, place: usize) -> Element<'m> {
        Element::new(model, self.rows[place])
    }

    pub fn elements<'m>(&self, model: &'m Model) -> impl Iterator<Item = Element<'m>> {
        self.rows.iter().map(move |&row| Element::new(model, row))
    }

    pub fn record<'m>(&self, model: &'m Model, place: usize) -> &'m Record {
        &model.records()[self.records[place]]
    }

    /// Replaces `entries` with the keys and values to write for `element`.
    pub fn entries<'m>(&self, element: Element<'m>, entries: &mut Vec<(Key, Cell<'m>)>) {
        entries.clear();
        match self.properties {
            PropertySet::AsRead => entries.extend(element.cells()),
            set => element.essential_cells(set == PropertySet::Stored, entries),
        }
        if self.sort || self.properties != PropertySet::AsRead {
            entries.order_by(|a, b| by_name(element.store(), a.0, b.0));
        }
    }

    pub fn fields_as_read(&self, element: Element) -> Vec<Field> {
        let mut fields = element.fields().to_vec();
        if self.sort {
            fields.order_by(|a, b| by_name(element.store(), a.key(), b.key()));
        }
        fields
    }
}

/// Without regard to case, which is the order of [`Property`](crate::Property).
fn by_name(store: &Store, a: Key, b: Key) -> Ordering {
    if let (Some(a), Some(b)) = (a.property(), b.property()) {
        return a.cmp(&b);
    }
    let (a, b) = (store.shapes.name(a), store.shapes.name(b));
    a.bytes()
        .map(|byte| byte.to_ascii_lowercase())
        .cmp(b.bytes().map(|byte| byte.to_ascii_lowercase()))
        .then(a.cmp(b))
}
