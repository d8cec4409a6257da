//! Instances: paths of features, such as `drone.battery.mass`.
//!
//! One instance stands for all that its path leads to, so `drone.rotors` is one and not four.

use std::sync::Arc;

use super::members::Members;
use super::{Evaluator, Failure, Item, Items, Number, Outcome, Slot};
use crate::Property;

/// Instances and calls nest at most this deep. That ends a value that a recursive structure defines.
const MAX_NESTING: u32 = 10_000;
/// A longer path is shown by its end.
const STEPS_SHOWN: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct Instance(u32);

#[derive(Clone)]
pub(super) struct Record {
    pub parent: Option<Instance>,
    /// A second place to look for names, for an instance that is bound to one from elsewhere.
    pub also_in: Option<Instance>,
    /// The features or the definition that describe it.
    pub facets: Arc<[Number]>,
    pub state: State,
    /// Whether it is known that neither it nor an instance around it leaves a variation open.
    pub has_chosen_variants: bool,
    nesting: u32,
    members: Option<Arc<Members>>,
}

#[derive(Clone)]
pub(super) enum State {
    Unasked,
    /// Its value is being worked out.
    Open,
    Known(Outcome<Items>),
}

impl Evaluator<'_> {
    pub(super) fn record(&self, instance: Instance) -> &Record {
        &self.known.records[instance.0 as usize]
    }

    pub(super) fn record_mut(&mut self, instance: Instance) -> &mut Record {
        &mut self.known.records[instance.0 as usize]
    }

    pub fn parent(&self, instance: Instance) -> Option<Instance> {
        self.record(instance).parent
    }

    pub fn facets(&self, instance: Instance) -> Arc<[Number]> {
        self.record(instance).facets.clone()
    }

    /// The last feature of its path, or else its definition.
    pub fn feature(&self, instance: Instance) -> Number {
        self.record(instance).facets[0]
    }

    pub(crate) fn members_of(&mut self, instance: Instance) -> Outcome<Arc<Members>> {
        if let Some(known) = &self.record(instance).members {
            return Ok(known.clone());
        }
        let members = self.members(&self.facets(instance))?;
        self.record_mut(instance).members = Some(members.clone());
        Ok(members)
    }

    /// Makes an instance. It lies one level deeper than `maker`.
    pub(super) fn add_instance(
        &mut self,
        maker: Option<Instance>,
        parent: Option<Instance>,
        facets: Arc<[Number]>,
    ) -> Outcome<Instance> {
        let nesting = maker.map_or(0, |maker| self.record(maker).nesting + 1);
        if nesting > MAX_NESTING {
            return Err(Failure::other(format!(
                "it recurses more than {MAX_NESTING} deep, and may never end"
            )));
        }
        self.spend(4)?;
        let position = u32::try_from(self.known.records.len()).map_err(|_| Failure::TooMuchWork)?;
        self.known.records.push(Record {
            parent,
            also_in: None,
            facets,
            state: State::Unasked,
            has_chosen_variants: false,
            nesting,
            members: None,
        });
        Ok(Instance(position))
    }

    fn instance(&mut self, parent: Option<Instance>, facets: Arc<[Number]>) -> Outcome<Instance> {
        let key = (parent, facets[0]);
        if let Some(&known) = self.known.instances.get(&key) {
            return Ok(known);
        }
        let instance = self.add_instance(parent, parent, facets)?;
        self.known.instances.insert(key, instance);
        Ok(instance)
    }

    pub(crate) fn child(&mut self, parent: Instance, slot: &Slot) -> Outcome<Instance> {
        self.instance(Some(parent), slot.facets.clone())
    }

    /// What `feature`, or the one that redefines it, is in an instance that has it.
    pub(super) fn child_for(
        &mut self,
        parent: Instance,
        feature: Number,
    ) -> Outcome<Option<Instance>> {
        let members = self.members_of(parent)?;
        match members.by_feature.get(&feature).map(Vec::as_slice) {
            None | Some([]) => Ok(None),
            Some(&[only]) => self.child(parent, &members.slots[only]).map(Some),
            Some(&[first, second, ..]) => {
                let [redefined, first, second] = [
                    feature,
                    members.slots[first].facets[0],
                    members.slots[second].facets[0],
                ]
                .map(|feature| self.step_name(feature));
                let rest = format!("redefines `{redefined}` twice, as `{first}` and as `{second}`");
                Err(Failure::About(parent, rest.into()))
            }
        }
    }

    /// The same, for an instance that must have it.
    pub(super) fn step(&mut self, parent: Instance, feature: Number) -> Outcome<Instance> {
        self.class(feature)?;
        match self.child_for(parent, feature)? {
            Some(child) => Ok(child),
            None if self.is_standard(feature) => self.instance(Some(parent), Arc::new([feature])),
            None => Err(match self.members_of(parent)?.missing {
                Some(missing) => self.missing(missing),
                None => {
                    let rest = format!("has no feature `{}`", self.step_name(feature));
                    Failure::About(parent, rest.into())
                }
            }),
        }
    }

    /// What a path of names leads to from an instance, if each step is there.
    pub fn descendant_named(
        &mut self,
        start: Instance,
        names: &[String],
    ) -> Outcome<Option<Instance>> {
        self.settle(|evaluator| {
            let mut instance = start;
            for name in names {
                let owner = evaluator.object_for(instance)?;
                match evaluator.child_named(owner, name)? {
                    Some(child) => instance = child,
                    None => return Ok(None),
                }
            }
            Ok(Some(instance))
        })
    }

    pub fn feature_names(&mut self, instance: Instance) -> Vec<String> {
        let members = self.settle(|evaluator| evaluator.members_of(instance));
        let slots = members.iter().flat_map(|members| &members.slots);
        slots.filter_map(|slot| self.name(slot.facets[0])).collect()
    }

    /// The instance that a path of elements leads to. Packages on it give no context.
    pub fn instance_at(&mut self, path: &[Number]) -> Outcome<Instance> {
        self.settle(|evaluator| {
            let mut reached = None;
            for &element in path {
                let mut child = None;
                if let Some(instance) = reached {
                    let owner = evaluator.object_for(instance)?;
                    child = evaluator.child_for(owner, element)?;
                }
                reached = Some(child.map_or_else(|| evaluator.as_declared(element), Ok)?);
            }
            reached.ok_or_else(|| Failure::other("the name is empty"))
        })
    }

    /// The one object that an instance is bound to, or else the instance itself.
    fn object_for(&mut self, instance: Instance) -> Outcome<Instance> {
        if self.valuations(instance)?.is_empty() {
            return Ok(instance);
        }
        match self.value(instance)?[..] {
            [Item::Object(object)] => Ok(object),
            _ => Err(Failure::About(instance, "is not one object".into())),
        }
    }

    /// Its feature with this name or short name. One that a type declares hides an inherited one.
    fn child_named(&mut self, parent: Instance, name: &str) -> Outcome<Option<Instance>> {
        for slot in &self.members_of(parent)?.slots {
            for property in [Property::Name, Property::ShortName] {
                let found = self.ask(|query| query.name(slot.facets[0], property));
                if found.is_ok_and(|found| found.as_deref() == Some(name)) {
                    return self.child(parent, slot).map(Some);
                }
            }
        }
        Ok(None)
    }

    /// The instance of an element where it is declared.
    pub(crate) fn as_declared(&mut self, element: Number) -> Outcome<Instance> {
        let mut inner_features = Vec::new();
        let mut outermost = element;
        while let Some(owner) = self.ask(|query| query.owning_type(outermost))? {
            inner_features.push(std::mem::replace(&mut outermost, owner));
        }
        let mut instance = self.instance(None, Arc::new([outermost]))?;
        for feature in inner_features.into_iter().rev() {
            let slot = self.child_for(instance, feature).ok().flatten();
            instance = match slot.filter(|&slot| self.facets(slot).contains(&feature)) {
                Some(child) => child,
                None => self.instance(Some(instance), Arc::new([feature]))?,
            };
        }
        Ok(instance)
    }

    /// What the name of a feature means in `scope`: the feature of the nearest instance around it that has one.
    pub(super) fn locate(&mut self, feature: Number, scope: Instance) -> Outcome<Instance> {
        if self.ask(|query| query.owning_type(feature))?.is_some() {
            let mut places = vec![scope];
            while let Some(place) = places.pop() {
                self.spend(1)?;
                if let Some(found) = self.child_for(place, feature)? {
                    return Ok(found);
                }
                let record = self.record(place);
                places.extend([record.also_in, record.parent].into_iter().flatten());
            }
        }
        self.as_declared(feature)
    }

    /// The same for a feature that may be a chain, such as `axle.wheels`.
    pub(crate) fn locate_chain(&mut self, feature: Number, scope: Instance) -> Outcome<Instance> {
        let chain = self.ask(|query| query.chain(feature))?;
        let mut instance = self.locate(chain.first().unwrap_or(feature), scope)?;
        for feature in chain.iter().skip(1) {
            instance = self.step(instance, feature)?;
        }
        Ok(instance)
    }

    /// The instance and those around it, from the inside out.
    pub fn with_ancestors(&self, instance: Instance) -> impl Iterator<Item = Instance> {
        std::iter::successors(Some(instance), |&inner| self.parent(inner))
    }

    /// The path of an instance, without the steps that also lead to `viewpoint`.
    pub(crate) fn path_from(&mut self, viewpoint: Option<Instance>, instance: Instance) -> String {
        let mut steps: Vec<_> = self.with_ancestors(instance).collect();
        let mut shared: Vec<_> =
            viewpoint.map_or(Vec::new(), |it| self.with_ancestors(it).collect());
        while steps.len() > 1 && steps.last() == shared.pop().as_ref() {
            steps.pop();
        }
        let shown = steps.iter().take(STEPS_SHOWN).rev();
        let names: Vec<_> = shown
            .map(|&step| self.step_name(self.feature(step)))
            .collect();
        let opening = if steps.len() > STEPS_SHOWN { "…" } else { "" };
        format!("{opening}{}", names.join("."))
    }
}
