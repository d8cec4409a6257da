//! Where the value of an instance comes from.
//!
//! The first of these that applies gives it: a value of its feature or of one that this redefines, the feature that
//! it refers to, the result of a calculation or a constraint, and a binding. Failing all, an instance stands for
//! itself, as many times as its multiplicity says. A default gives way to a binding, and holds only where nothing that
//! is left open could replace it.

use super::{Evaluator, Failure, Instance, Item, Items, Number, Outcome};
use crate::{Class, Property};

impl Evaluator<'_> {
    pub(super) fn work_out_value(&mut self, instance: Instance) -> Outcome<Items> {
        if self.has_only_defaults(instance)? {
            if !self.is_occurrence(instance)?
                && let Some(partner) = self.bound_partner(instance)?
                && !self.has_only_defaults(partner)?
            {
                return self.value(partner);
            }
            if let Some(parent) = self.parent(instance) {
                self.require_no_assignments(parent)?;
                self.require_chosen_variants(parent)?;
            }
        }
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
                let list = match self.is_overridable(value) {
                    true => &mut overridable,
                    false => &mut bound,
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

    /// Whether a `FeatureValue` is a default or an initial value.
    fn is_overridable(&self, value: Number) -> bool {
        self.query.is_true(value, Property::IsDefault)
            || self.query.is_true(value, Property::IsInitial)
    }

    /// Whether it has a default or an initial value, and no bound one.
    pub(super) fn has_only_defaults(&mut self, instance: Instance) -> Outcome<bool> {
        let Some(&(declaration, _)) = self.valuations(instance)?.first() else {
            return Ok(false);
        };
        let values = self.ask(|query| query.owned(declaration, Class::FeatureValue))?;
        Ok(values.iter().all(|value| self.is_overridable(value)))
    }

    fn require_no_assignments(&mut self, calculation: Instance) -> Outcome<()> {
        match self.members_of(calculation)?.has_assignments {
            true => Err(Failure::About(
                calculation,
                "has assignments, which are not carried out".into(),
            )),
            false => Ok(()),
        }
    }

    /// Fails if the instance, or one around it, is a variation for which no variant is chosen.
    fn require_chosen_variants(&mut self, instance: Instance) -> Outcome<()> {
        let unchecked = |outer: &Instance| !self.record(*outer).has_chosen_variants;
        let unchecked: Vec<_> = self
            .with_ancestors(instance)
            .take_while(unchecked)
            .collect();
        for outer in unchecked.into_iter().rev() {
            let lineage = self.lineage(&self.facets(outer))?;
            let is_variation =
                |&general: &Number| self.query.is_true(general, Property::IsVariation);
            if lineage.iter().any(is_variation)
                && !lineage
                    .iter()
                    .any(|&general| self.declares_variant(general))
            {
                return Err(Failure::About(
                    outer,
                    "has variants, and none is chosen".into(),
                ));
            }
            self.record_mut(outer).has_chosen_variants = true;
        }
        Ok(())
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
        let Some((declaration, referenced)) = self.referenced(instance)? else {
            return Ok(None);
        };
        let scope = self.scope_of_value(instance, declaration)?;
        self.reference(referenced, scope).map(Some)
    }

    /// The nearest of its declarations with a `::>`, and the feature after that.
    pub(crate) fn referenced(&mut self, instance: Instance) -> Outcome<Option<(Number, Number)>> {
        Ok(self
            .declarations(instance)?
            .into_iter()
            .find_map(|declaration| {
                let referenced = self.declared_targets(declaration, Class::ReferenceSubsetting);
                Some((declaration, *referenced.first()?))
            }))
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
            .any(|&general| self.may_declare_features(general) && !known_types.contains(&general));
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
        if !self.is_calculation(self.feature(instance)) {
            return Ok(None);
        }
        self.require_no_assignments(instance)?;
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
    pub(crate) fn is_variant(&mut self, instance: Instance) -> bool {
        self.declares_variant(self.feature(instance))
    }

    fn declares_variant(&mut self, element: Number) -> bool {
        let membership = self.query.container(element);
        membership.is_some_and(|membership| self.query.is_a(membership, Class::VariantMembership))
    }

    /// Fails for an item that only stands for an instance without a value.
    pub(super) fn require_data(&mut self, item: &Item) -> Outcome<()> {
        match *item {
            Item::Object(instance) if !self.is_variant(instance) => Err(Failure::NoValue(instance)),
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
