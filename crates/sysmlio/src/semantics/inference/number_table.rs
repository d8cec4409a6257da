//! A table from elements to small values, for lookups that a full export makes by the million.
//!
//! Rules mostly ask about neighbouring elements in turn, and here those share a cache line, which they
//! would not in a hash table. Pages are made on demand, so a few questions about a large model stay
//! cheap.

use super::Number;

const PAGE: usize = 512;
/// Each layer's numbers begin at a multiple of this, so only the start of a region is ever in use.
const REGION: usize = 1 << 27;

/// Each element has `COLUMNS` values, which are the default until they are set.
#[derive(Default)]
pub(super) struct NumberTable<T, const COLUMNS: usize = 1> {
    /// For each region, by page and column, the position in `pages` plus one, or 0.
    directories: [Vec<u32>; 16],
    pages: Vec<Box<[T; PAGE]>>,
}

impl<T: Copy + Default, const COLUMNS: usize> NumberTable<T, COLUMNS> {
    /// The region, the place in its directory, and the place on the page.
    #[inline(always)]
    fn locate(element: Number, column: usize) -> (usize, usize, usize) {
        let index = element.index();
        let page = index % REGION / PAGE;
        (index / REGION % 16, page * COLUMNS + column, index % PAGE)
    }

    #[inline(always)]
    pub fn get(&self, element: Number, column: usize) -> T {
        let (region, entry, place) = Self::locate(element, column);
        let page = self.directories[region].get(entry);
        let page = page.and_then(|&page| self.pages.get((page as usize).wrapping_sub(1)));
        page.map_or(T::default(), |page| page[place])
    }

    pub fn set(&mut self, element: Number, column: usize, value: T) {
        let (region, entry, place) = Self::locate(element, column);
        let directory = &mut self.directories[region];
        if directory.len() <= entry {
            directory.resize(entry + 1, 0);
        }
        if directory[entry] == 0 {
            self.pages.push(Box::new([T::default(); PAGE]));
            directory[entry] = self.pages.len() as u32;
        }
        self.pages[directory[entry] as usize - 1][place] = value;
    }
}
