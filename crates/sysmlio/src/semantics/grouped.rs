//! A list for each row, with all lists in one array.

use crate::store::RowId;

/// For each row, any number of items.
pub(super) struct GroupedByRow<T> {
    /// By row, where its items begin. They end where those of the next row begin.
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> GroupedByRow<T> {
    /// Groups `entries` by a counting sort, which keeps the order of each row's items.
    pub fn new(
        row_count: usize,
        entries: impl DoubleEndedIterator<Item = (RowId, T)> + Clone,
    ) -> Self {
        // First each entry of `bounds` counts its row's items, and then says where they end.
        let mut bounds = vec![0u32; row_count + 1];
        for (row_id, _) in entries.clone() {
            bounds[row_id.index()] += 1;
        }
        for index in 1..bounds.len() {
            bounds[index] += bounds[index - 1];
        }
        let Some((_, filler)) = entries.clone().next() else {
            return Self {
                starts: bounds,
                items: Vec::new(),
            };
        };

        // Filling each group from its end moves its bound to its start.
        let mut items = vec![filler; bounds[row_count] as usize];
        for (row_id, item) in entries.rev() {
            let bound = &mut bounds[row_id.index()];
            *bound -= 1;
            items[*bound as usize] = item;
        }
        Self {
            starts: bounds,
            items,
        }
    }

    #[inline]
    pub fn get(&self, row_id: RowId) -> &[T] {
        let start = self.starts[row_id.index()] as usize;
        let end = self.starts[row_id.index() + 1] as usize;
        &self.items[start..end]
    }
}
