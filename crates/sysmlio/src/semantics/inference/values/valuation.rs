//! Where the value of an instance comes from.
//!
//! The first of these that applies gives it: a value of its feature or of one that this redefines, the feature that
//! it refers to, the result of a calculation or a constraint, and a binding. Failing all, an instance stands for
//! itself, as many times as its multiplicity says.

use super::{Evaluator, Failure, Instance, Item, Items, Number, Outcome};
use crate::{Class, Property};

impl Evaluator<'_> {
    pub(super) fn work_out_value(&mut self, instance: Instance) -> Outcome<Items> {
        if let Some(items) = self.given_value(instance)? {
            return self.described_by(instance, items);
        }
        if let Some(items) = self.result_value(instance)? {
            return Ok(items);
        }
        if !self.is_occurrence(instance)?
            && let Some(partner) = self.bound_partner(instance)?
        {
            return self.value(partner);
        }
        self.objects(instance)
    }

    /// The features of an instance and all that they redefine, nearest first.
    pub(crate) fn declarations(&mut self, instance: Instance) -> Outcome<Vec<Number>> {
        let mut declarations = Vec::new();
        for &facet in self.facets(instance).iter() {
            match self.query.is_a(facet, Class::Feature) {
                true => declarations.extend(self.with_all_redefined(facet)?),
                false => declarations.push(facet),
            }
        }
        Ok(self.query.distinct(declarations))
    }

    /// The declarations whose values count, each with its expression. A bound value wins over a default or
    /// initial one, and then that of a redefinition over the one that it redefines.
    pub(crate) fn valuations(&mut self, instance: Instance) -> Outcome<Vec<(Number, Number)>> {
        let (mut bound, mut overridable) = (Vec::new(), Vec::new());
        for declaration in self.declarations(instance)? {
            if declaration.is_missing() {
                continue;
            }
            let values = self.ask(|query| query.owned(declaration, Class::FeatureValue))?;
            for value in values.iter() {
                let is_overridable = [Property::IsDefault, Property::IsInitial]
                    .into_iter()
                    .any(|flag| self.query.is_true(value, flag));
                let list = if is_overridable {
                    &mut overridable
                } else {
                    &mut bound
                };
                list.extend(self.query.target(value).map(|it| (declaration, it)));
            }
        }
        let mut valuations = if bound.is_empty() { overridable } else { bound };
        if valuations.len() > 1 {
            let mut overridden = self.query.new_set();
            for &(declaration, _) in &valuations {
                if !overridden.contains(&declaration) {
                    overridden.extend(&self.with_all_redefined(declaration)?[1..]);
                }
            }
            valuations.retain(|(declaration, _)| !overridden.contains(declaration));
        }
        Ok(valuations)
    }

    /// The instance in which the expressions of one of an instance's declarations are evaluated.
    pub(super) fn scope_of_value(
        &mut self,
        instance: Instance,
        declaration: Number,
    ) -> Outcome<Instance> {
        match self.parent(instance) {
            Some(parent) => Ok(parent),
            None => self.as_declared(declaration),
        }
    }

    fn given_value(&mut self, instance: Instance) -> Outcome<Option<Items>> {
        let mut value: Option<Items> = None;
        for (declaration, expression) in self.valuations(instance)? {
            let scope = self.scope_of_value(instance, declaration)?;
            let items = self.expression(expression, scope)?;
            if let Some(earlier) = &value
                && !self.are_equal(earlier, &items)?
            {
                return Err(Failure::About(
                    instance,
                    "is given two different values".into(),
                ));
            }
            value = Some(items);
        }
        if value.is_some() {
            return Ok(value);
        }
        for declaration in self.declarations(instance)? {
            let referenced = self.declared_targets(declaration, Class::ReferenceSubsetting);
            if let Some(&referenced) = referenced.first() {
                let scope = self.scope_of_value(instance, declaration)?;
                return self.reference(referenced, scope).map(Some);
            }
        }
        Ok(None)
    }

    /// Where an instance is bound to one object and says more about that, the object with both descriptions.
    pub(super) fn described_by(&mut self, instance: Instance, items: Items) -> Outcome<Items> {
        let [Item::Object(object)] = items[..] else {
            return Ok(items);
        };
        if !self.is_occurrence(object)? {
            return Ok(items);
        }
        let (own_facets, facets) = (self.facets(instance), self.facets(object));
        let known_types = self.lineage(&facets)?;
        let says_more = (self.lineage(&own_facets)?.iter())
            .any(|&own| self.may_declare_features(own) && !known_types.contains(&own));
        if !says_more {
            return Ok(items);
        }
        let both = self.query.distinct([&facets[..], &own_facets].concat());
        let described = self.add_instance(Some(instance), self.parent(object), both.into())?;
        self.record_mut(described).also_in = self.parent(instance);
        Ok(Item::Object(described).alone())
    }

    /// What a calculation or a constraint gives.
    pub(super) fn result_value(&mut self, instance: Instance) -> Outcome<Option<Items>> {
        let class = self.query.class(self.feature(instance));
        if !class.is_a(Class::Expression) && !class.is_a(Class::Function) {
            return Ok(None);
        }
        let members = self.members_of(instance)?;
        for membership in [
            Class::ResultExpressionMembership,
            Class::ReturnParameterMembership,
        ] {
            for slot in &members.slots {
                let feature = slot.facets[0];
                if self
                    .ask(|query| query.membership(feature, membership))?
                    .is_none()
                {
                    continue;
                }
                if membership == Class::ResultExpressionMembership {
                    return self.expression(feature, instance).map(Some);
                }
                let result = self.child(instance, slot)?;
                if !self.valuations(result)?.is_empty() || self.bound_partner(result)?.is_some() {
                    return self.value(result).map(Some);
                }
            }
        }
        Ok(None)
    }

    /// The nearest instance with a value that bindings lead to.
    fn bound_partner(&mut self, instance: Instance) -> Outcome<Option<Instance>> {
        let mut reached = vec![instance];
        let mut next = 0;
        while let Some(&current) = reached.get(next) {
            next += 1;
            for partner in self.binding_partners(current)? {
                self.spend(reached.len())?;
                if reached.contains(&partner) {
                    continue;
                }
                if !self.valuations(partner)?.is_empty() {
                    return Ok(Some(partner));
                }
                reached.push(partner);
            }
        }
        Ok(None)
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
            let chain = self.ask(|query| query.chain(end))?;
            let mut instance = self.locate(chain.first().unwrap_or(end), scope)?;
            for feature in chain.iter().skip(1) {
                instance = self.step(instance, feature)?;
            }
            instances.push(instance);
        }
        Ok(instances)
    }

    /// What an instance without a value stands for: the features that subset it, and itself for the rest.
    fn objects(&mut self, instance: Instance) -> Outcome<Items> {
        let declarations = self.declarations(instance)?;
        if let Some(&missing) = declarations.iter().find(|it| it.is_missing()) {
            return Err(self.missing(missing));
        }
        if self.is_open_parameter(instance)? {
            return Err(Failure::NoValue(instance));
        }
        let rest = self.unnamed_share(instance)?;
        let Some(count) = rest.as_fixed() else {
            return Err(match self.is_occurrence(instance)? {
                true => {
                    let rest = format!("has no fixed number, but {}", self.count(instance)?);
                    Failure::About(instance, rest.into())
                }
                false => Failure::NoValue(instance),
            });
        };
        let mut items = Vec::new();
        for subset in self.subsets(instance)? {
            let named = self.value(subset)?;
            self.spend(named.len())?;
            items.extend_from_slice(&named);
        }
        let count = usize::try_from(count).unwrap_or(usize::MAX);
        self.spend(count)?;
        items.extend(std::iter::repeat_n(Item::Object(instance), count));
        Ok(items.into())
    }

    /// Whether it is a parameter of which only the type is known. The defaults of that type need not hold for what
    /// is passed.
    fn is_open_parameter(&mut self, instance: Instance) -> Outcome<bool> {
        if self.query.direction(self.feature(instance)).is_none() {
            return Ok(false);
        }
        for declaration in self.declarations(instance)? {
            let subsetted = self.declared_targets(declaration, Class::Subsetting);
            if !self.is_standard(declaration)
                && (self.may_declare_features(declaration)
                    || subsetted.into_iter().any(|it| !self.is_standard(it)))
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether it is a part, a port, an action or the like, and so no data.
    pub(super) fn is_occurrence(&mut self, instance: Instance) -> Outcome<bool> {
        let declarations = self.declarations(instance)?;
        Ok(declarations.into_iter().any(|declaration| {
            self.query.is_a(declaration, Class::OccurrenceUsage)
                || self.query.is_a(declaration, Class::Class)
        }))
    }

    /// Whether it is one of the variants of an enumeration or a variation.
    pub(super) fn is_variant(&mut self, instance: Instance) -> Outcome<bool> {
        let feature = self.feature(instance);
        let membership = self.ask(|query| query.membership(feature, Class::VariantMembership))?;
        Ok(membership.is_some())
    }

    /// Fails for an item that only stands for an instance without a value.
    pub(super) fn require_data(&mut self, item: &Item) -> Outcome<()> {
        match *item {
            Item::Object(instance) if !self.is_variant(instance)? => {
                Err(Failure::NoValue(instance))
            }
            _ => Ok(()),
        }
    }

    /// The name of a literal or another variant, such as `Colors::red`.
    pub fn variant_name(&mut self, variant: Instance) -> String {
        let feature = self.feature(variant);
        let name = self.step_name(feature);
        match self.ask(|query| query.owning_namespace(feature)) {
            Ok(Some(owner)) => format!("{}::{name}", self.step_name(owner)),
            _ => name,
        }
    }
}
