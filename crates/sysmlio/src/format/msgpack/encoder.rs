//! Writes the payload of an output, a chunk at a time.
//!
//! Its *items* are numbered without the timestamp: first the sections, and then the appendices. A
//! *place* is an element's index in the [`Selection`].
//!
//! Invariants: a chunk ends only between two rows or values. Writing an element finds its layout,
//! so all layouts are known before their appendix begins.

use super::layout::Layout;
use super::plan::{Answers, Plan, ShapePlans};
use super::row_writer::RowWriter;
use super::wire::{self, marker};
use super::{Appendix, ext, leb128, section_classes};
use crate::base::Map;
use crate::base::simd::{Kernel, Task};
use crate::format::{CHUNK, Selection};
use crate::semantics::{Context, Node};
use crate::store::{Cell, Key, Stored};
use crate::{Class, PropertySet};

/// The start of 1970, so that equal models give equal bytes.
const TIMESTAMP: [u8; 6] = [marker::FIXEXT_4, ext::TIMESTAMP, 0, 0, 0, 0];
/// How many layout numbers one value of [`Appendix::Order`] holds at most.
const ORDER_BLOCK: usize = 4096;

pub(crate) struct MessagePackEncoder {
    selection: Selection,
    /// The places of the elements in each section, and last of those in [`Appendix::Elements`].
    places_by_section: Vec<Vec<u32>>,
    /// The number of the item that is being written.
    item: usize,
    /// The index of that item's next row or value, if an earlier chunk has begun it.
    resume_at: Option<usize>,
    /// The different layouts so far, by number.
    layouts: Vec<Layout>,
    layout_numbers: Map<Layout, u32>,
    layout_number_by_place: Vec<u32>,
    plans_by_shape: Vec<Option<ShapePlans>>,
    row_writer: RowWriter,
}

impl MessagePackEncoder {
    pub fn new(context: &Context, selection: Selection) -> Self {
        let elements_appendix = section_classes().len();
        let mut section_by_class = [elements_appendix; Class::ALL.len()];
        for (section, &class) in section_classes().iter().enumerate() {
            section_by_class[class as usize] = section;
        }
        let mut places_by_section = vec![Vec::new(); elements_appendix + 1];
        for (place, element) in (0..).zip(selection.nodes(context)) {
            let section = match element.class() {
                Some(class) => section_by_class[class as usize],
                None => elements_appendix,
            };
            places_by_section[section].push(place);
        }
        Self {
            layout_number_by_place: vec![0; selection.len()],
            selection,
            places_by_section,
            item: 0,
            resume_at: None,
            layouts: Vec::new(),
            layout_numbers: Map::with_hasher(context.store().hasher()),
            plans_by_shape: Vec::new(),
            row_writer: RowWriter::default(),
        }
    }

    /// The task that appends the next chunk to `out`, and returns whether more are to come.
    pub fn chunk<'a>(
        &'a mut self,
        context: &'a Context,
        out: &'a mut Vec<u8>,
    ) -> impl Task<Output = bool> {
        WriteChunk {
            encoder: self,
            context,
            out,
        }
    }

    /// The metaclass of the present item, if that is a section.
    #[inline(always)]
    fn section_class(&self) -> Option<Class> {
        section_classes().get(self.item).copied()
    }

    /// The present item, if that is an appendix.
    fn appendix(&self) -> Option<Appendix> {
        let index = self.item.checked_sub(section_classes().len())?;
        Appendix::ALL.get(index).copied()
    }

    /// How many rows or values the present item has.
    fn value_count(&self, context: &Context) -> usize {
        match self.appendix() {
            None | Some(Appendix::Elements) => self.places_by_section[self.item].len(),
            Some(Appendix::Records) => context.dataset().records().len(),
            Some(Appendix::Layouts) => self.layouts.len(),
            Some(Appendix::Order) => self.layout_number_by_place.len().div_ceil(ORDER_BLOCK),
        }
    }

    /// Writes the header of the present item, and before the first also that of the payload.
    fn begin_item(&self, out: &mut Vec<u8>, value_count: usize) {
        if self.item == 0 {
            wire::write_array(out, 1 + item_count());
            out.extend(TIMESTAMP);
        }
        match self.appendix() {
            None => wire::write_array(out, value_count),
            Some(appendix) => {
                wire::begin_extension_item(out, 1 + value_count);
                wire::write_text(out, appendix.name());
            }
        }
    }

    /// Writes an element, by a plan if it has one, and returns the number of its layout. `entries`
    /// is a buffer.
    #[inline(always)]
    fn write_element<'m, K: Kernel>(
        &mut self,
        kernel: K,
        out: &mut Vec<u8>,
        element: Node<'m>,
        entries: &mut Vec<(Key, Cell<'m>)>,
    ) -> u32 {
        let shape = element.row().shape;
        let plans = match self.plans_by_shape.get(shape.index()) {
            Some(Some(plans)) => plans,
            // With any other set of properties, the shape does not decide which keys are written.
            _ if self.selection.properties() == PropertySet::AsRead
                && element.store().shapes.is_shared(shape) =>
            {
                let length = self.plans_by_shape.len().max(shape.index() + 1);
                self.plans_by_shape.resize_with(length, || None);
                let plans = ShapePlans::new(element, self.section_class());
                self.plans_by_shape[shape.index()].insert(plans)
            }
            _ => return self.write_without_plan(out, element, entries, None),
        };
        let answers = plans.answers(element);
        let Some(plan) = answers.and_then(|answers| plans.find(answers)) else {
            return self.write_without_plan(out, element, entries, answers);
        };
        plan.write(kernel, out, element, &mut self.row_writer.uuids);
        plan.layout_number
    }

    /// The general path. Given `answers`, it also makes a plan for elements like this one.
    #[inline(never)]
    fn write_without_plan<'m>(
        &mut self,
        out: &mut Vec<u8>,
        element: Node<'m>,
        entries: &mut Vec<(Key, Cell<'m>)>,
        answers: Option<Answers>,
    ) -> u32 {
        self.selection.entries(element, entries);
        let class = self.section_class();
        match class {
            Some(class) => self.row_writer.write_row(out, element, class, entries),
            None => self.row_writer.write_element_map(out, element, entries),
        }
        let layout_number = self.intern_last_layout();
        if let Some(answers) = answers
            && let Some(Some(plans)) = self.plans_by_shape.get_mut(element.row().shape.index())
            && plans.has_room()
        {
            let fields = self.selection.fields_as_read(element);
            let plan = Plan::new(element, class, &fields, &mut self.row_writer, layout_number);
            plans.add(answers, plan);
        }
        layout_number
    }

    /// The number of the layout that the row writer has just worked out. A new one is added.
    fn intern_last_layout(&mut self) -> u32 {
        debug_assert!(matches!(self.appendix(), None | Some(Appendix::Elements)));
        self.row_writer.layout.section = self.item;
        let layout = &self.row_writer.layout;
        if let Some(&number) = self.layout_numbers.get(layout) {
            return number;
        }
        let number = self.layouts.len() as u32;
        self.layouts.push(layout.clone());
        self.layout_numbers.insert(layout.clone(), number);
        number
    }

    #[inline(never)]
    fn write_appendix_value(
        &self,
        out: &mut Vec<u8>,
        context: &Context,
        appendix: Appendix,
        index: usize,
    ) {
        match appendix {
            Appendix::Elements => debug_assert!(false, "elements go through `write_element`"),
            Appendix::Records => {
                let record = self.selection.record(context, index);
                wire::write_array(out, 2);
                wire::write_text(out, record.kind().name());
                wire::write_text(out, record.json());
            }
            Appendix::Layouts => self.layouts[index].write(out, context.store()),
            Appendix::Order => {
                let numbers_left = &self.layout_number_by_place[index * ORDER_BLOCK..];
                let mut block = Vec::with_capacity(2 * ORDER_BLOCK);
                for &number in numbers_left.iter().take(ORDER_BLOCK) {
                    write_leb128(&mut block, number);
                }
                wire::write_binary(out, &block);
            }
        }
    }
}

/// How many items follow the timestamp.
#[inline(always)]
fn item_count() -> usize {
    section_classes().len() + Appendix::ALL.len()
}

#[inline(always)]
fn write_leb128(out: &mut Vec<u8>, mut number: u32) {
    while number >= u32::from(leb128::CONTINUES) {
        out.push(number as u8 | leb128::CONTINUES);
        number >>= leb128::BITS_PER_BYTE;
    }
    out.push(number as u8);
}

struct WriteChunk<'a> {
    encoder: &'a mut MessagePackEncoder,
    context: &'a Context,
    out: &'a mut Vec<u8>,
}

impl Task for WriteChunk<'_> {
    /// Whether more is to come.
    type Output = bool;

    #[inline(always)]
    fn run<K: Kernel>(self, kernel: K) -> bool {
        let Self {
            encoder,
            context,
            out,
        } = self;
        let chunk_end = out.len() + CHUNK;
        let mut entries = Vec::new();
        while encoder.item < item_count() {
            let value_count = encoder.value_count(context);
            // The appendix of elements is written like a section.
            let appendix = encoder
                .appendix()
                .filter(|&appendix| appendix != Appendix::Elements);
            if encoder.resume_at.is_none() {
                encoder.begin_item(out, value_count);
            }
            for index in encoder.resume_at.unwrap_or(0)..value_count {
                if out.len() >= chunk_end {
                    encoder.resume_at = Some(index);
                    return true;
                }
                if let Some(appendix) = appendix {
                    encoder.write_appendix_value(out, context, appendix, index);
                    continue;
                }
                let place = encoder.places_by_section[encoder.item][index] as usize;
                let element = encoder.selection.node(context, place);
                encoder.layout_number_by_place[place] =
                    encoder.write_element(kernel, out, element, &mut entries);
            }
            encoder.item += 1;
            encoder.resume_at = None;
        }
        false
    }
}
