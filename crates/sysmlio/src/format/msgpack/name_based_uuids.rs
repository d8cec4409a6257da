//! Gives a UUID to each id that is not one, since a position can hold nothing else.
//!
//! It is the name-based (version 5) UUID of the id's text, which lets other readers follow
//! references. The id itself goes into the row's extras.
//!
//! Invariant: the UUID depends on the text alone, so it is the same in every file.

use super::NIL_UUID;
use crate::store::{IdNumber, Ids, Link};

/// A cache, since hashing an id takes longer than writing a whole row.
#[derive(Default)]
pub(super) struct NameBasedUuids {
    /// The nil UUID marks one that has not been made yet.
    by_id_number: Vec<[u8; 16]>,
}

impl NameBasedUuids {
    /// The link's own UUID if it has one, and otherwise its name-based one.
    #[inline(always)]
    pub fn uuid<'a>(&'a mut self, ids: &'a Ids, link: Link) -> &'a [u8; 16] {
        if let Some(id_number) = link.direct_id_number() {
            ids.uuid(id_number)
        } else {
            self.uuid_of_indirect(ids, link)
        }
    }

    /// The same for a spelled or decorated link.
    fn uuid_of_indirect<'a>(&'a mut self, ids: &'a Ids, link: Link) -> &'a [u8; 16] {
        debug_assert!(link.direct_id_number().is_none());
        let id_number = ids.number(link);
        if id_number == IdNumber::NIL || *ids.uuid(id_number) != NIL_UUID {
            return ids.uuid(id_number);
        }
        self.by_id_number.resize(ids.count(), NIL_UUID);
        let cached = &mut self.by_id_number[id_number.index()];
        if *cached == NIL_UUID {
            *cached = ids.id(link).uuid_or_name_based().into_bytes();
        }
        cached
    }
}
