//! Brings the forest up to date after the common edits, so that it need not be built again.
//!
//! Invariant: a method that returns `true` leaves the forest as a new one would be. One that returns
//! `false` has met a rarer case, such as a move, and the forest must be discarded.

use super::{Forest, OwnedAs, Place};
use crate::store::{MaybeRow, RowId};

/// The contents of a container that has been edited.
#[derive(Default)]
pub(super) struct EditedContents {
    rows: Vec<RowId>,
    /// How many rows at the start are gone. Taking the first of many then moves nothing.
    start: usize,
}

impl EditedContents {
    pub fn rows(&self) -> &[RowId] {
        &self.rows[self.start..]
    }

    fn remove(&mut self, index: usize) {
        if index < self.rows().len() / 2 {
            self.rows
                .copy_within(self.start..self.start + index, self.start + 1);
            self.start += 1;
        } else {
            self.rows.remove(self.start + index);
        }
    }
}

impl Forest {
    /// A row was added that nothing refers to.
    pub fn add_row(&mut self) {
        self.places.push(Place {
            has_edited_contents: true,
            ..Place::ROOT
        });
    }

    /// `owned` was appended to one of the container's stored lists.
    pub fn list(&mut self, container: RowId, owned: RowId, owned_as: OwnedAs) -> bool {
        let place = self.places[owned.index()];
        if place.container == container.into() && !place.is_listed && place.owned_as == owned_as {
            self.detach(owned);
        } else if !self.may_attach(container, owned) {
            return false;
        }
        self.attach(container, owned, owned_as, true);
        true
    }

    /// `owned` had no back-pointer, and got one that leads to `container`.
    pub fn point(&mut self, owned: RowId, container: RowId, owned_as: OwnedAs) -> bool {
        let place = self.places[owned.index()];
        if place.container == container.into() && place.owned_as == owned_as {
            return true;
        }
        if !self.may_attach(container, owned) {
            return false;
        }
        self.attach(container, owned, owned_as, false);
        self.places[container.index()].has_unlisted_contents = true;
        true
    }

    /// An element was removed with all that it holds, which is `subtree`. It is the first of them.
    pub fn remove(&mut self, subtree: &[RowId]) -> bool {
        if !self.cycles.is_empty() {
            return false;
        }
        self.detach(subtree[0]);
        for row_id in subtree {
            self.edited_contents.remove(row_id);
            self.places[row_id.index()] = Place {
                has_edited_contents: true,
                ..Place::ROOT
            };
        }
        true
    }

    /// Where `owned` stands among the contents that its container lists in the same way, unless it
    /// is listed more than once. That is its place in the list, if the model has all that is listed.
    pub fn only_listing(&self, owned: RowId) -> Option<usize> {
        let place = self.places[owned.index()];
        let container = place.container.get()?;
        let first_of_list = Place { rank: 0, ..place };
        (place.is_listed && !place.is_listed_again)
            .then(|| self.position(container, place) - self.position(container, first_of_list))
    }

    /// Whether `owned` is a root, and giving it this container closes no cycle.
    fn may_attach(&self, container: RowId, owned: RowId) -> bool {
        let mut ancestors = std::iter::successors(Some(container), |row_id| {
            self.places[row_id.index()].container.get()
        });
        let is_leaf = self.contents(owned).is_empty();
        self.cycles.is_empty()
            && self.places[owned.index()].container == MaybeRow::NONE
            && container != owned
            && (is_leaf || ancestors.all(|ancestor| ancestor != owned))
    }

    fn attach(&mut self, container: RowId, owned: RowId, owned_as: OwnedAs, is_listed: bool) {
        let rank = if is_listed {
            self.last_rank += 1;
            self.last_rank
        } else {
            owned.index() as u32
        };
        let place = Place {
            container: container.into(),
            owned_as,
            is_listed,
            rank,
            ..self.places[owned.index()]
        };
        self.places[owned.index()] = place;
        let index = self.position(container, place);
        let contents = self.contents_mut(container);
        contents.rows.insert(contents.start + index, owned);
    }

    fn detach(&mut self, owned: RowId) {
        let place = self.places[owned.index()];
        if let Some(container) = place.container.get() {
            let index = self.position(container, place);
            debug_assert_eq!(self.contents(container)[index], owned);
            self.contents_mut(container).remove(index);
        }
    }

    /// How many of the container's contents come before a row with this place.
    fn position(&self, container: RowId, place: Place) -> usize {
        self.contents(container)
            .partition_point(|content| self.places[content.index()].order() < place.order())
    }

    fn contents_mut(&mut self, container: RowId) -> &mut EditedContents {
        let place = &mut self.places[container.index()];
        let was_edited = std::mem::replace(&mut place.has_edited_contents, true);
        let contents = self.edited_contents.entry(container).or_default();
        if !was_edited {
            contents.rows = self.contents.get(container).to_vec();
        }
        contents
    }
}
