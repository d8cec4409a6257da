//! Adds an attribute up over a tree of parts.
//!
//! A part's own value covers the parts inside it, so nothing counts twice. A part without one has the sum of its parts.

use super::PartRow;
use crate::semantics::inference::values::{Evaluator, Failure, Items, Outcome, Quantity, Real};

/// What an attribute is for one row.
pub(crate) enum PartValue {
    Known(Items),
    /// The part has no such attribute, or nothing gives that a value.
    Absent,
    /// Its formula cannot be worked out.
    Failed,
}

/// The result for each row of a parts list.
pub(crate) struct RollUp {
    /// What all of a row's quantity adds to its root. It is `None` where nothing in the row has a value.
    pub totals: Vec<Option<Outcome<Quantity>>>,
    /// Whether a row's value is wanting from its root's total. The rows inside such a row are not marked too.
    pub is_lacking: Vec<bool>,
    /// How many rows lack a value in that way, at or inside each row.
    pub lacking_counts: Vec<usize>,
}

impl Evaluator<'_> {
    pub fn roll_up(&mut self, rows: &[PartRow], values: &[PartValue]) -> RollUp {
        let mut totals: Vec<Option<Outcome<Quantity>>> = vec![None; rows.len()];
        let mut lacking_counts = vec![0; rows.len()];
        let mut is_covered = vec![false; rows.len()];
        // Whether the parts inside a row add up to less than the row has.
        let mut is_partial = vec![false; rows.len()];
        for (position, row) in rows.iter().enumerate().rev() {
            let count = row.quantity.and_then(|quantity| quantity.as_fixed());
            let stated_total = match (&values[position], count) {
                (_, Some(0)) => Some(Ok(Quantity::empty_sum())),
                (PartValue::Known(value), Some(count)) => Some(self.times(value, count)),
                _ => None,
            };
            is_covered[position] = stated_total.is_some();
            if stated_total.is_some() {
                (totals[position], lacking_counts[position]) = (stated_total, 0);
            } else if totals[position].is_none() {
                (is_covered[position], lacking_counts[position]) = (true, 1);
            } else if row.is_cut_short
                // A formula mostly fails for a part that lacks a value, and that part is then the one to name.
                || matches!(values[position], PartValue::Failed) && lacking_counts[position] == 0
            {
                is_partial[position] = true;
                lacking_counts[position] += 1;
            }
            if let Some(parent) = row.parent {
                lacking_counts[parent] += lacking_counts[position];
                // Parts that are not there give their parent no value.
                if let Some(total) = totals[position].clone().filter(|_| count != Some(0)) {
                    totals[parent] = Some(add(total, totals[parent].take()));
                }
            }
        }
        let mut is_lacking = vec![false; rows.len()];
        for (position, row) in rows.iter().enumerate() {
            let is_inside_covered = row.parent.is_some_and(|parent| is_covered[parent]);
            let has_gap = totals[position].is_none() || is_partial[position];
            is_lacking[position] = has_gap && !is_inside_covered;
            is_covered[position] |= is_inside_covered;
        }
        RollUp {
            totals,
            is_lacking,
            lacking_counts,
        }
    }

    fn times(&mut self, value: &Items, count: u64) -> Outcome<Quantity> {
        let count = i64::try_from(count).map_err(|_| Failure::other("a quantity is too large"))?;
        self.quantity(value)?.multiply(&Real::whole(count).into())
    }
}

fn add(total: Outcome<Quantity>, later_rows: Option<Outcome<Quantity>>) -> Outcome<Quantity> {
    match later_rows {
        Some(later_rows) => total?.combine(&later_rows?, Real::add),
        None => total,
    }
}
