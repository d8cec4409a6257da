//! Finding the ids that are referred to and belong to no element.

use std::ops::Range;

use super::{Link, Store};
use crate::Id;

impl Store {
    /// Each id that is referred to and has no row, in the order and the spelling of its first
    /// mention.
    pub fn unresolved(&self) -> Vec<Id<'_>> {
        // By id number. An id is accounted for if it has a row or has been listed already.
        let mut is_accounted_for = self.ids.resolved_by_number();
        let most_missing = is_accounted_for
            .iter()
            .filter(|&&is_resolved| !is_resolved)
            .count();
        if most_missing == 0 {
            return Vec::new();
        }

        // A branch on whether a link is a first mention could not be predicted. So every link is
        // written after the last one found, and only a first mention moves `found` past it.
        let mut first_mentions = vec![Link::NIL; most_missing + 1];
        let mut found = 0;
        let mut link_positions = LinkPositions::new(self);
        for &row in self.rows.iter().filter(|row| !row.is_removed()) {
            for &position in link_positions.of(row.shape) {
                for word in self.items_at(row, position as usize) {
                    let link = word.link();
                    let is_known = &mut is_accounted_for[self.ids.number(link).index()];
                    first_mentions[found] = link;
                    found += usize::from(!*is_known);
                    *is_known = true;
                }
            }
            if found == most_missing {
                break;
            }
        }
        first_mentions[..found]
            .iter()
            .map(|&link| self.ids.id(link))
            .collect()
    }
}

/// For each shape, which of a row's words hold references. Most fields hold none, so this saves
/// looking at them all.
struct LinkPositions<'s> {
    store: &'s Store,
    /// By shape, its part of `positions`, once that was asked for.
    ranges: Vec<Option<Range<u32>>>,
    positions: Vec<u32>,
}

impl<'s> LinkPositions<'s> {
    fn new(store: &'s Store) -> Self {
        Self {
            store,
            ranges: vec![None; store.shapes.count()],
            positions: Vec::new(),
        }
    }

    #[inline]
    fn of(&mut self, shape: super::ShapeId) -> &[u32] {
        let range = self.ranges[shape.index()].get_or_insert_with(|| {
            let start = self.positions.len() as u32;
            for field in self.store.shapes.fields(shape) {
                if field.code().is_linking() {
                    self.positions.push(field.word() as u32);
                }
            }
            start..self.positions.len() as u32
        });
        &self.positions[range.start as usize..range.end as usize]
    }
}
