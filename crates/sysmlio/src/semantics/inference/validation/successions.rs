//! The successions that enter and leave each control node.

use super::verdict::{Verdict, forbid_each};
use crate::Class;
use crate::base::Map;
use crate::semantics::inference::{Found, Number, Query};

/// Which successions of a node are meant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Way {
    Outgoing,
    Incoming,
}

/// Which end of a succession is meant.
#[derive(Clone, Copy)]
pub(super) enum End {
    Source,
    Target,
}

pub(super) type ByNode = Map<(Number, Way), Vec<Number>>;

impl Query<'_> {
    fn successions_of(&mut self, node: Number, way: Way) -> Found<Vec<Number>> {
        if self.memory.validation.successions.is_none() {
            self.memory.validation.successions = Some(self.index_successions()?);
        }
        let index = self.memory.validation.successions.as_ref();
        Ok(index
            .and_then(|it| it.get(&(node, way)))
            .cloned()
            .unwrap_or_default())
    }

    fn index_successions(&mut self) -> Found<ByNode> {
        let mut index = ByNode::with_hasher(self.context.store().hasher());
        for succession in self.context.nodes().map(|node| node.number()) {
            if !self.is_a(succession, Class::Succession) {
                continue;
            }
            // One whose ends are not known is counted by its own rules as not checked.
            let related = self.settle(|query| query.related_features(succession));
            let related = Self::unless_missing(related)?.filter(|it| it.len() == 2);
            for (node, way) in related
                .unwrap_or_default()
                .iter()
                .zip([Way::Outgoing, Way::Incoming])
            {
                if self.is_a(node, Class::ControlNode) {
                    index.entry((node, way)).or_default().push(succession);
                }
            }
        }
        Ok(index)
    }

    /// A fault at each succession after the first. `{1}` is the node.
    pub(super) fn at_most_one_succession(
        &mut self,
        node: Number,
        way: Way,
        template: &'static str,
    ) -> Verdict {
        let successions = self.successions_of(node, way)?;
        forbid_each(successions.get(1..).unwrap_or_default(), template, &[node])
    }

    /// One end of each succession must have these bounds.
    pub(super) fn require_succession_bounds(
        &mut self,
        node: Number,
        (way, end): (Way, End),
        bounds: [f64; 2],
        template: &'static str,
    ) -> Verdict {
        let mut objections = Vec::new();
        for succession in self.successions_of(node, way)? {
            if let Some(end) = self.owned_ends(succession)?.at(end as usize) {
                // An end itself has one value. What text writes before it belongs to its cross feature.
                let counted = self.owned_cross_feature(end)?.unwrap_or(end);
                objections.extend(self.require_bounds(counted, bounds, template)?);
            }
        }
        Ok(objections)
    }
}
