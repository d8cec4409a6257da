//! Telling copies of one element from differing elements, without looking at the rest of the model.

use crate::Element;
use crate::sort::Sort;
use crate::store::{Cell, Field};

impl Element<'_> {
    /// Whether it has the stored values and unknown keys of `other`, and every derived value that `other` supplies.
    /// Absent against default, and the name that a value came under, make no difference.
    pub(crate) fn covers(self, other: Self) -> bool {
        let (store, tag) = (self.store(), self.tag());
        let is_same_at = |(slot, declaration): (_, &crate::metamodel::Declaration)| match other
            .supplied_at(slot)
        {
            _ if !declaration.is_derived() => {
                store.same_cell(self.stored_cell(slot), other.stored_cell(slot))
            }
            Some(theirs) => self
                .supplied_at(slot)
                .is_some_and(|own| store.same_cell(own, theirs)),
            None => true,
        };
        let unknown = |element: Self| {
            let mut fields: Vec<_> = element
                .fields()
                .iter()
                .copied()
                .filter(|&field| !tag.understands(field))
                .collect();
            fields.order_by_key(|field| field.key().index());
            fields
        };
        let is_same = |(a, b): (&Field, &Field)| {
            let cells = (store.cell(self.row(), *a), store.cell(other.row(), *b));
            // Under an unknown key, a repetition of the id is text like any other, whose case counts.
            let is_id = matches!(cells, (Cell::OwnId(_), _) | (_, Cell::OwnId(_)));
            a.key() == b.key()
                && if is_id {
                    store.identical(cells.0, cells.1)
                } else {
                    store.same_cell(cells.0, cells.1)
                }
        };
        tag == other.tag() && (0..).zip(tag.reading().properties()).all(is_same_at) && {
            let (own, theirs) = (unknown(self), unknown(other));
            own.len() == theirs.len() && own.iter().zip(&theirs).all(is_same)
        }
    }
}
