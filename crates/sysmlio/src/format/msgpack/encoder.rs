//! Writes the sections of a MessagePack output, a chunk at a time.

use super::layout::Layout;
use super::plan::{Answers, Plan, Plans};
use super::row_writer::RowWriter;
use super::{PARTS, Part, sections, wire};
use crate::base::Map;
use crate::base::simd::{Kernel, Task};
use crate::format::{CHUNK, Selection};
use crate::semantics::Context;
use crate::semantics::Node;
use crate::store::Stored;
use crate::store::{Cell, Key};
use crate::{Class, PropertySet};

/// The start of 1970, so that equal models give equal bytes.
const TIMESTAMP: [u8; 6] = [0xd6, 0xff, 0, 0, 0, 0];
const ORDER_BLOCK: usize = 4096;

pub(crate) struct MessagePackEncoder {
    selection: Selection,
    /// For each section, and for the elements without one, their places in the selection.
    places: Vec<Vec<u32>>,
    /// Which item of the payload is being written, not counting the timestamp, and which of its values.
    item: usize,
    next: Option<usize>,
    layouts: Vec<Layout>,
    layout_numbers: Map<Layout, u32>,
    /// By place in the selection.
    layout_of: Vec<u32>,
    /// By shape.
    plans: Vec<Option<Plans>>,
    rows: RowWriter,
}

impl MessagePackEncoder {
    pub fn new(context: &Context, selection: Selection) -> Self {
        let mut section_of = [sections().len(); Class::ALL.len()];
        sections()
            .iter()
            .enumerate()
            .for_each(|(section, &class)| section_of[class as usize] = section);
        let mut places = vec![Vec::new(); sections().len() + 1];
        for (place, element) in (0..).zip(selection.nodes(context)) {
            places[element
                .class()
                .map_or(sections().len(), |class| section_of[class as usize])]
            .push(place);
        }
        Self {
            layout_of: vec![0; selection.len()],
            selection,
            places,
            item: 0,
            next: None,
            layouts: Vec::new(),
            layout_numbers: Map::with_hasher(context.store().hasher()),
            plans: Vec::new(),
            rows: RowWriter::default(),
        }
    }

    pub fn chunk<'a>(
        &'a mut self,
        context: &'a Context,
        out: &'a mut Vec<u8>,
    ) -> impl Task<Output = bool> {
        Chunk {
            encoder: self,
            context,
            out,
        }
    }

    fn part(&self) -> Option<(Part, &'static str)> {
        PARTS.get(self.item.checked_sub(sections().len())?).copied()
    }

    fn item_length(&self, context: &Context) -> usize {
        match self.part() {
            None | Some((Part::Elements, _)) => self.places[self.item].len(),
            Some((Part::Records, _)) => context.dataset().records().len(),
            Some((Part::Layouts, _)) => self.layouts.len(),
            Some((Part::Order, _)) => self.layout_of.len().div_ceil(ORDER_BLOCK),
        }
    }

    fn begin_item(&self, out: &mut Vec<u8>, length: usize) {
        if self.item == 0 {
            wire::write_array(out, 1 + sections().len() + PARTS.len());
            out.extend(TIMESTAMP);
        }
        match self.part() {
            None => wire::write_array(out, length),
            Some((_, name)) => {
                wire::write_heading(out, length + 1);
                wire::write_text(out, name);
            }
        }
    }

    /// Returns the number of the element's layout.
    #[inline(always)]
    fn write_element<'m, K: Kernel>(
        &mut self,
        kernel: K,
        out: &mut Vec<u8>,
        element: Node<'m>,
        entries: &mut Vec<(Key, Cell<'m>)>,
    ) -> u32 {
        let shape = element.row().shape;
        let is_shared = || element.store().shapes.is_shared(shape);
        let plans = match self.plans.get(shape.index()) {
            Some(Some(plans)) => plans,
            _ if self.selection.properties() == PropertySet::AsRead && is_shared() => {
                self.plans
                    .resize_with(self.plans.len().max(shape.index() + 1), || None);
                self.plans[shape.index()]
                    .insert(Plans::new(element, sections().get(self.item).copied()))
            }
            _ => return self.write_without_plan(out, element, entries, None),
        };
        let answers = plans.answers(element);
        let Some(plan) = answers.and_then(|answers| plans.find(answers)) else {
            return self.write_without_plan(out, element, entries, answers);
        };
        plan.write(kernel, out, element, &mut self.rows.stand_ins);
        plan.layout
    }

    /// The general path. With `answers`, it leaves a plan for elements like this one.
    #[inline(never)]
    fn write_without_plan<'m>(
        &mut self,
        out: &mut Vec<u8>,
        element: Node<'m>,
        entries: &mut Vec<(Key, Cell<'m>)>,
        answers: Option<Answers>,
    ) -> u32 {
        self.selection.entries(element, entries);
        let class = sections().get(self.item).copied();
        match class {
            Some(class) => self.rows.write_row(out, element, class, entries),
            None => self.rows.write_map(out, element, entries),
        }
        self.rows.layout.section = self.item;
        let layout = self
            .layout_numbers
            .get(&self.rows.layout)
            .copied()
            .unwrap_or_else(|| {
                self.layouts.push(self.rows.layout.clone());
                self.layout_numbers
                    .insert(self.rows.layout.clone(), self.layouts.len() as u32 - 1);
                self.layouts.len() as u32 - 1
            });
        if let (Some(answers), Some(Some(plans))) =
            (answers, self.plans.get_mut(element.row().shape.index()))
        {
            plans.add(answers, || {
                Plan::new(
                    element,
                    class,
                    &self.selection.fields_as_read(element),
                    &mut self.rows,
                    layout,
                )
            });
        }
        layout
    }

    #[inline(never)]
    fn write_part_value(&self, out: &mut Vec<u8>, context: &Context, part: Part, index: usize) {
        match part {
            Part::Elements => {}
            Part::Records => {
                let record = self.selection.record(context, index);
                wire::write_array(out, 2);
                wire::write_text(out, record.kind().name());
                wire::write_text(out, record.json());
            }
            Part::Layouts => self.layouts[index].write(out, context.store()),
            Part::Order => {
                let mut block = Vec::with_capacity(2 * ORDER_BLOCK);
                for mut layout in self.layout_of[index * ORDER_BLOCK..]
                    .iter()
                    .take(ORDER_BLOCK)
                    .copied()
                {
                    while layout >= 0x80 {
                        block.push(layout as u8 | 0x80);
                        layout >>= 7;
                    }
                    block.push(layout as u8);
                }
                wire::write_binary(out, &block);
            }
        }
    }
}

struct Chunk<'a> {
    encoder: &'a mut MessagePackEncoder,
    context: &'a Context,
    out: &'a mut Vec<u8>,
}

impl Task for Chunk<'_> {
    /// Whether more is to come.
    type Output = bool;

    #[inline(always)]
    fn run<K: Kernel>(self, kernel: K) -> bool {
        let Self {
            encoder,
            context,
            out,
        } = self;
        let (full, mut entries) = (out.len() + CHUNK, Vec::new());
        while encoder.item < sections().len() + PARTS.len() {
            let (length, part) = (
                encoder.item_length(context),
                encoder.part().filter(|(part, _)| *part != Part::Elements),
            );
            if encoder.next.is_none() {
                encoder.begin_item(out, length);
            }
            for index in encoder.next.unwrap_or(0)..length {
                if out.len() >= full {
                    encoder.next = Some(index);
                    return true;
                }
                if let Some((part, _)) = part {
                    encoder.write_part_value(out, context, part, index);
                    continue;
                }
                let place = encoder.places[encoder.item][index] as usize;
                let element = encoder.selection.node(context, place);
                encoder.layout_of[place] =
                    encoder.write_element(kernel, out, element, &mut entries);
            }
            (encoder.item, encoder.next) = (encoder.item + 1, None);
        }
        false
    }
}
