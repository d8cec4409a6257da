//! Decides what to learn from an item that the general path has just read, and where its template
//! goes.
//!
//! Learning is optional. Any step may give up, and such items then stay on the general path.
//!
//! Invariant: an `End` edge is added together with its [`Ending`], and its operand is the index of
//! that ending.

use super::automaton;
use super::cutter::Cutter;
use super::{Ending, MAX_SETS, TemplateSet, Templates};
use crate::base::json_text::JsonNode;
use crate::format::json::element::{AddedElement, ElementReader};

/// In a chunk that begins within this many bytes of an input's start, a shape is learned only when
/// it comes a second time. Learning an item costs about as much as reading it, which is wasted if
/// the shape never comes again.
const SMALL_INPUT: u64 = 64 << 10;
/// Bounds the memory that the templates' lists of warnings take.
const MAX_WARNINGS: usize = 1 << 20;

/// An item, and the record of how the general path read it. The spans of its nodes are offsets into
/// `bytes`.
pub(in crate::format::json) struct ParsedItem<'a> {
    /// The item with the separator before it.
    pub bytes: &'a [u8],
    pub item: JsonNode<'a>,
    pub added: AddedElement<'a>,
    pub reader: &'a ElementReader,
    pub in_array: bool,
    /// How much of the input was consumed before the present chunk.
    pub offset: u64,
    pub skips_derived: bool,
    /// See [`Learning::many_templates`](crate::format::json::Learning).
    pub many_templates: usize,
    /// How deeply the item nests.
    pub depth: usize,
}

impl ParsedItem<'_> {
    pub(super) fn has_envelope(&self) -> bool {
        self.item.span() != self.added.element.span()
    }
}

impl Templates {
    /// Learns from the item as far as that is worth it and within the limits.
    pub(in crate::format::json) fn learn(&mut self, parsed: &ParsedItem) {
        if self.tables.automaton.is_full() || self.tables.warnings.len() >= MAX_WARNINGS {
            return;
        }
        self.tables.depth = self.tables.depth.max(parsed.depth);
        let has_many_templates = self.tables.endings.len() >= parsed.many_templates;
        if has_many_templates {
            self.members.learn(&mut self.tables, parsed);
        }
        // In a large input a new shape will probably come again, unless hardly any shape has.
        let expects_repetition = parsed.offset > SMALL_INPUT && !has_many_templates;
        if !parsed.added.row.is_first_of_shape || expects_repetition {
            self.learn_item(parsed);
        }
    }

    /// Adds the template of the whole item. Returns `None` if it gives up.
    fn learn_item(&mut self, parsed: &ParsedItem) -> Option<()> {
        let new_ending = u16::try_from(self.tables.endings.len()).ok()?;
        let mut cutter = Cutter::new(parsed, &mut self.tables, 0);
        cutter.item()?;
        cutter.end(parsed.bytes.len(), new_ending);
        let ending = insert(&mut cutter, &mut self.sets)?;
        if ending != new_ending {
            // The template exists. The item missed for another reason, such as the end of a chunk.
            return Some(());
        }

        let Cutter {
            steps,
            is_counted,
            counted_warnings,
            has_other_element_id,
            ..
        } = cutter;
        let warnings = &mut self.tables.warnings;
        let fixed_start = warnings.len() as u32;
        for (&group, is_counted) in parsed.reader.builder.groups.iter().zip(is_counted) {
            if !is_counted {
                warnings.push(group);
            }
        }
        let counted_start = warnings.len() as u32;
        warnings.extend(counted_warnings);
        let counted_end = warnings.len() as u32;
        debug_assert_eq!(self.tables.endings.len(), usize::from(ending));
        self.tables.endings.push(Ending {
            shape: parsed.added.row.shape,
            newlines: automaton::newlines(&steps),
            has_check_or_warnings: has_other_element_id || counted_end > fixed_start,
            origin: parsed.added.origin,
            has_other_element_id,
            fixed_warnings: fixed_start..counted_start,
            counted_warnings: counted_start..counted_end,
        });
        Some(())
    }
}

/// Puts a template into the first set where it has no conflict, or else into a new set. Returns the
/// index of its ending.
fn insert(cutter: &mut Cutter, sets: &mut Vec<TemplateSet>) -> Option<u16> {
    let root = usize::from(cutter.parsed.in_array);
    for set in sets.iter_mut() {
        if let Some(ending) = cutter.insert(&mut set.roots[root], &mut set.separators) {
            return Some(ending);
        }
    }
    if sets.len() == MAX_SETS {
        return None;
    }
    let mut set = TemplateSet::default();
    let ending = cutter.insert(&mut set.roots[root], &mut set.separators)?;
    sets.push(set);
    Some(ending)
}
