//! Tells when two features are the same part, so that a parts list counts that once.

use crate::Class;
use crate::base::Map;
use crate::semantics::inference::values::{Evaluator, Failure, Instance, Item, Outcome};

/// The root of a parts list, and what has a row below it so far.
pub(super) struct Listed {
    pub root: Instance,
    /// For each part that a value or a binding leads to, the feature whose row stands for it.
    pub rows_by_part: Map<Instance, Instance>,
}

impl Evaluator<'_> {
    /// What a part with a value stands for, or `None` if that is other parts below `root`.
    pub(super) fn stand_in(
        &mut self,
        part: Instance,
        root: Option<Instance>,
    ) -> Outcome<Option<Instance>> {
        if self.valuations(part)?.is_empty() && self.referenced(part)?.is_none() {
            return Ok(Some(part));
        }
        let items = self.value(part)?;
        let mut are_all_listed = root.is_some();
        for item in items.iter() {
            let Item::Object(object) = *item else {
                return Ok(Some(part));
            };
            are_all_listed &= self.is_part_below(object, root)?;
        }
        Ok(match items[..] {
            _ if are_all_listed => None,
            [Item::Object(only)] => Some(only),
            _ => Some(part),
        })
    }

    fn is_part_below(&mut self, instance: Instance, root: Option<Instance>) -> Outcome<bool> {
        let declarations = self.declarations(instance)?;
        let is_below = self
            .with_ancestors(instance)
            .skip(1)
            .any(|outer| Some(outer) == root);
        Ok(is_below && self.is_part(&declarations))
    }

    /// The feature that already has a row for this part. If there is none, `declared` becomes that.
    pub(super) fn earlier_row(
        &mut self,
        declared: Instance,
        part: Instance,
        listed: &mut Listed,
    ) -> Option<Instance> {
        if let Some(&earlier) = listed
            .rows_by_part
            .get(&declared)
            .or(listed.rows_by_part.get(&part))
        {
            return Some(earlier);
        }
        let mut same = self
            .settle(|it| it.all_bound_to(declared))
            .unwrap_or_default();
        // Two parts that choose the same variant are still two.
        if part != declared && !self.is_variant(part) {
            same.push(part);
        }
        listed
            .rows_by_part
            .extend(same.into_iter().map(|other| (other, declared)));
        None
    }

    /// Fails for a part such as `left :> axle.wheels`, which is among the parts that another row counts.
    pub(super) fn require_own_count(&mut self, part: Instance, root: Instance) -> Outcome<()> {
        let scope = self.parent(part).unwrap_or(part);
        for declaration in self.declarations(part)? {
            for subsetted in self.declared_targets(declaration, Class::Subsetting) {
                if self.steps(subsetted)?.len() < 2 {
                    continue;
                }
                let superset = self.locate_chain(subsetted, scope)?;
                if self.is_part_below(superset, Some(root))? {
                    let path = self.path_from(Some(root), superset);
                    return Err(Failure::other(format!(
                        "it is among `{path}`, and is counted there without what it adds"
                    )));
                }
            }
        }
        Ok(())
    }
}
