//! Which instances `bind` makes the same.

use super::{Evaluator, Instance, Number, Outcome};

impl Evaluator<'_> {
    /// The nearest instance with a value that bindings lead to. A bound value comes before a default.
    pub(super) fn bound_partner(&mut self, instance: Instance) -> Outcome<Option<Instance>> {
        let mut with_default = None;
        for partner in self.all_bound_to(instance)? {
            if self.has_only_defaults(partner)? {
                with_default = with_default.or(Some(partner));
            } else if !self.valuations(partner)?.is_empty() {
                return Ok(Some(partner));
            }
        }
        Ok(with_default)
    }

    /// The other instances that bindings lead to, nearest first.
    pub(crate) fn all_bound_to(&mut self, instance: Instance) -> Outcome<Vec<Instance>> {
        let mut reached = vec![instance];
        let mut next = 0;
        while let Some(&current) = reached.get(next) {
            next += 1;
            for partner in self.binding_partners(current)? {
                self.spend(reached.len())?;
                if !reached.contains(&partner) {
                    reached.push(partner);
                }
            }
        }
        Ok(reached.split_off(1))
    }

    fn binding_partners(&mut self, instance: Instance) -> Outcome<Vec<Instance>> {
        let mut partners = Vec::new();
        let scopes: Vec<_> = self.with_ancestors(instance).skip(1).collect();
        for scope in scopes {
            for &binding in &self.members_of(scope)?.bindings {
                // A binding that cannot be followed says nothing about this instance.
                match self.bound_instances(binding, scope).as_deref() {
                    Ok(&[left, right]) if left == instance => partners.push(right),
                    Ok(&[left, right]) if right == instance => partners.push(left),
                    _ => self.spend(1)?,
                }
            }
        }
        Ok(partners)
    }

    fn bound_instances(&mut self, binding: Number, scope: Instance) -> Outcome<Vec<Instance>> {
        let mut instances = Vec::new();
        for end in self.ask(|query| query.related_features(binding))?.iter() {
            instances.push(self.locate_chain(end, scope)?);
        }
        Ok(instances)
    }
}
