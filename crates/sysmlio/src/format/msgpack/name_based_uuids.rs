//! A position can hold only a UUID. An id that is none gets one made from its text, so that other readers can still
//! follow references.

use uuid::Uuid;

use crate::store::{IdNumber, Ids, Link};

/// The UUIDs made so far, by handle, since hashing an id takes longer than writing a whole row.
#[derive(Default)]
pub(super) struct StandIns(Vec<[u8; 16]>);

impl StandIns {
    /// The link's UUID, or the one that stands in for it.
    #[inline(always)]
    pub fn uuid<'a>(&'a mut self, ids: &'a Ids, link: Link) -> &'a [u8; 16] {
        if let Some(number) = link.direct_id_number() {
            ids.uuid(number)
        } else {
            self.uuid_of_spelled(ids, link)
        }
    }

    fn uuid_of_spelled<'a>(&'a mut self, ids: &'a Ids, link: Link) -> &'a [u8; 16] {
        let handle = ids.number(link);
        if handle == IdNumber::NIL || *ids.uuid(handle) != [0; 16] {
            return ids.uuid(handle);
        }
        self.0.resize(ids.count(), [0; 16]);
        let made = &mut self.0[handle.index()];
        if *made == [0; 16] {
            *made = Uuid::new_v5(
                &Uuid::NAMESPACE_URL,
                ids.id(link).text(&mut [0; 36]).as_bytes(),
            )
            .into_bytes();
        }
        made
    }
}
