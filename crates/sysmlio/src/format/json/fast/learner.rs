//! Decides what to learn from an item that the general path has just read, and where its template goes.

use super::automaton;
use super::cutter::Cutter;
use super::{Action, Ending, Layer, MAX_LAYERS, Templates};

use crate::base::json_text::JsonNode;
use crate::format::json::element::{Added, ElementReader};

/// Within this many bytes of an input's start, a shape is learned only when it comes a second time. Learning costs
/// about as much as reading, which a shape that never comes again does not repay.
const SMALL_INPUT: u64 = 64 << 10;
/// Bounds the memory that the templates' lists of warnings take.
const MAX_WARNINGS: usize = 1 << 20;

/// An item, and how the general path read it.
pub(in crate::format::json) struct Lesson<'a> {
    /// The item with the separator before it.
    pub bytes: &'a [u8],
    pub item: JsonNode<'a>,
    pub added: Added<'a>,
    pub reader: &'a ElementReader,
    pub in_array: bool,
    /// About how much of the input came before it.
    pub offset: u64,
    pub skips_derived: bool,
    /// See [`Learning::many_shapes`](crate::format::json::Learning).
    pub many_shapes: usize,
    /// How deeply the item nests.
    pub depth: usize,
}

impl Lesson<'_> {
    pub(super) fn has_envelope(&self) -> bool {
        self.item.span() != self.added.element.span()
    }
}

impl Templates {
    /// Learns from the item as far as that is worth it and within the limits.
    pub(in crate::format::json) fn learn(&mut self, lesson: &Lesson) {
        if self.known.automaton.is_full() || self.known.warnings.len() >= MAX_WARNINGS {
            return;
        }
        self.known.depth = self.known.depth.max(lesson.depth);
        let has_many_shapes = self.known.endings.len() >= lesson.many_shapes;
        if has_many_shapes {
            self.members.learn(&mut self.known, lesson);
        }
        if !lesson.added.row.is_first_of_shape || (lesson.offset > SMALL_INPUT && !has_many_shapes)
        {
            self.learn_item(lesson);
        }
    }

    fn learn_item(&mut self, lesson: &Lesson) -> Option<()> {
        let ending = u16::try_from(self.known.endings.len()).ok()?;
        let mut cutter = Cutter::new(lesson, &mut self.known, 0);
        cutter.item()?;
        cutter
            .cut(lesson.bytes.len()..lesson.bytes.len(), Action::End)
            .detail = ending;
        if insert(&mut cutter, &mut self.layers)? != ending {
            return Some(());
        }

        let Cutter {
            steps,
            is_counted,
            counted_warnings,
            has_other_id,
            ..
        } = cutter;
        let warnings = &mut self.known.warnings;
        let first = warnings.len() as u32;
        let groups = lesson.reader.builder.groups.iter().zip(is_counted);
        warnings.extend(
            groups
                .filter(|(_, is_counted)| !is_counted)
                .map(|(group, _)| group),
        );
        let middle = warnings.len() as u32;
        warnings.extend(counted_warnings);
        let last = warnings.len() as u32;
        self.known.endings.push(Ending {
            shape: lesson.added.row.shape,
            newlines: automaton::newlines(&steps),
            needs_care: has_other_id || last > first,
            is_change: lesson.has_envelope(),
            has_other_id,
            fixed_warnings: first..middle,
            counted_warnings: middle..last,
        });
        Some(())
    }
}

/// Puts a template into the first layer where it has no conflict. Returns the number of its ending.
fn insert(cutter: &mut Cutter, layers: &mut Vec<Layer>) -> Option<u16> {
    let root = usize::from(cutter.lesson.in_array);
    let known = layers
        .iter_mut()
        .find_map(|layer| cutter.insert(&mut layer.roots[root], &mut layer.separators));
    if known.is_some() || layers.len() == MAX_LAYERS {
        return known;
    }
    let mut layer = Layer::default();
    let ending = cutter.insert(&mut layer.roots[root], &mut layer.separators)?;
    layers.push(layer);
    Some(ending)
}
