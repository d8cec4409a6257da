//! The fast path for writing rows.

use super::row_writer::{position, write_position};
use super::{value, wire};
use crate::simd::Kernel;
use crate::store::{Cell, Code, Field, Link, Row, Store};
use crate::{Class, Element};

#[derive(Clone, Copy)]
enum Step {
    Id,
    ElementId,
    Value(Field),
    End,
}

/// The row of every element of one shape whose ids are plain and that needs no extra values.
pub(super) struct Plan {
    pub layout: u32,
    /// Each run of constant bytes, and the value that follows it.
    steps: Vec<(Vec<u8>, Step)>,
    /// Words that must be equal, because the layout takes one for an alias of the other.
    aliases: Vec<(usize, usize)>,
}

impl Plan {
    /// Fails where a value, and not its shape, decides what the row looks like.
    pub fn new(element: Element, class: Class, layout: u32) -> Option<Self> {
        let (store, shape) = (element.store(), element.row().shape);
        let mut steps = vec![(Vec::new(), Step::Id)];
        wire::write_array(&mut steps[0].0, 1 + class.stored().count());
        let mut run = Vec::new();
        for (slot, declaration) in class.stored() {
            let cell = element.stored_cell(slot);
            match store.shapes.field_at(shape, slot).filter(|field| field.code().has_word()) {
                Some(field)
                    if field.code().fits(declaration)
                        && !(field.code() == Code::Integer && matches!(cell, Cell::Real(_))) =>
                {
                    steps.push((std::mem::take(&mut run), Step::Value(field)));
                }
                Some(_) => return None,
                None if matches!(cell, Cell::OwnId(_)) => {
                    steps.push((std::mem::take(&mut run), Step::ElementId));
                }
                None => write_position(&mut run, store, declaration, cell),
            }
        }
        steps.push((run, Step::End));

        let repeats =
            store.shapes.fields(shape).iter().filter(|field| field.code().has_word() && field.slot().is_none());
        let alias =
            |field: &Field| Some((field.word(), store.shapes.field_at(shape, position(class, field.key())?.0)?.word()));
        let is_text = |field: &Field| matches!(field.code(), Code::Text | Code::Texts);
        let aliases = repeats.map(|field| alias(field).filter(|_| !is_text(field))).collect::<Option<_>>()?;
        Some(Self { layout, steps, aliases })
    }

    #[inline(always)]
    pub fn suits(&self, store: &Store, row: Row) -> bool {
        let words = &store.words[row.start as usize..];
        row.id != Link::NIL && self.aliases.iter().all(|&(a, b)| words[a] == words[b])
    }

    #[inline(always)]
    pub fn write<K: Kernel>(&self, kernel: K, out: &mut Vec<u8>, store: &Store, row: Row) {
        for (run, step) in &self.steps {
            out.extend_from_slice(run);
            match *step {
                Step::Id => wire::write_uuid(out, store.ids.plain_uuid(row.id)),
                Step::ElementId => {
                    out.extend_from_slice(&[0xd9, 36]);
                    out.extend_from_slice(&kernel.format_uuid(store.ids.plain_uuid(row.id)));
                }
                Step::Value(field) if matches!(field.code(), Code::Link | Code::Links) => {
                    let links = store.list(row.start as usize + field.word());
                    if field.code() == Code::Links {
                        wire::write_array(out, links.len());
                    }
                    for &link in links {
                        wire::write_uuid(out, store.ids.plain_uuid(Link(link)));
                    }
                }
                Step::Value(field) => value::write(out, store, store.cell(row, field)),
                Step::End => {}
            }
        }
    }
}
