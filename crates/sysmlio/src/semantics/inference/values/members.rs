//! The features of a type, without those that it inherits from the standard library.
//!
//! Unlike the specification's `feature`, this has private features too, since they have values like any other. It
//! also goes on past a missing element, and says that it met one.

use std::sync::Arc;

use super::{Evaluator, Failure, Number, Outcome};
use crate::base::Map;
use crate::semantics::inference::{Obstacle, Stop, Target};
use crate::semantics::library;
use crate::semantics::notation::{name_in_reference, write_name};
use crate::store::Stored;
use crate::{Class, Property};

/// One feature of a type, as redefinitions have left it.
pub(crate) struct Slot {
    /// The declarations that no other redefines. There are several where two supertypes redefine one feature.
    pub facets: Arc<[Number]>,
    /// Those and all that they redefine, nearest first.
    pub declarations: Vec<Number>,
}

pub(crate) struct Members {
    /// The type's own come first.
    pub slots: Vec<Slot>,
    /// The positions of the slots that are or redefine a feature.
    pub(super) by_feature: Map<Number, Vec<usize>>,
    /// For each slot, the positions of those that subset it.
    pub subsets: Vec<Vec<usize>>,
    /// The binding connectors among them.
    pub(super) bindings: Vec<Number>,
    /// Whether they are those of a calculation that changes values as it runs.
    pub(super) has_assignments: bool,
    /// A missing supertype or member, which may hide further features.
    pub missing: Option<Number>,
}

impl Evaluator<'_> {
    /// Whether an element is of the standard library, in its outline or in the model.
    pub fn is_standard(&mut self, element: Number) -> bool {
        let mut passed = Vec::new();
        let mut next = Some(element);
        let answer = loop {
            let Some(current) = next.filter(|it| !it.is_missing()) else {
                break false;
            };
            if let Some(&known) = self.known.is_standard.get(&current) {
                break known;
            }
            if current.is_of_library() || self.query.is_true(current, Property::IsStandard) {
                break true;
            }
            next = self.query.container(current);
            // Looking an id up may open a package of the outline, so the ids inside a package are not looked up.
            let is_outermost = next.is_none_or(Number::is_missing);
            if is_outermost || self.query.is_a(current, Class::Package) {
                let id = self.query.node(current).and_then(Stored::id);
                if id.and_then(library::find).is_some() {
                    break true;
                }
            }
            passed.push(current);
        };
        let answers = passed.into_iter().map(|element| (element, answer));
        self.known.is_standard.extend(answers);
        answer
    }

    /// These types, and all that they specialize outside the standard library, nearest first. Some may be missing.
    pub(crate) fn lineage(&mut self, types: &[Number]) -> Outcome<Arc<[Number]>> {
        if let Some(known) = self.known.lineages.get(types) {
            return Ok(known.clone());
        }
        let mut seen = self.query.new_set();
        seen.extend(types);
        let mut lineage = types.to_vec();
        let mut next = 0;
        while let Some(&specific) = lineage.get(next) {
            next += 1;
            if specific.is_missing() {
                continue;
            }
            let generals = self.ask(|query| match query.supertypes(specific) {
                Err(Stop::Missing(missing)) => {
                    Ok(query.declared_generals(specific)?.followed_by(&[missing]))
                }
                generals => generals,
            })?;
            for general in generals.iter() {
                if !self.is_standard(general) && seen.insert(general) {
                    lineage.push(general);
                }
            }
        }
        self.spend(lineage.len())?;
        let lineage: Arc<[Number]> = lineage.into();
        self.known.lineages.insert(types.into(), lineage.clone());
        Ok(lineage)
    }

    /// The features that a type declares. A missing membership stands for its member.
    pub(crate) fn declared_features(&mut self, owner: Number) -> Vec<Number> {
        if owner.is_missing() {
            return vec![owner];
        }
        let mut features = Vec::new();
        for relationship in self.query.relationships(owner).iter() {
            if relationship.is_missing() {
                features.push(relationship);
            } else if self.query.is_a(relationship, Class::FeatureMembership) {
                features.extend(self.query.target(relationship));
            }
        }
        features.retain(|&feature| !self.query.is_implied(feature));
        features
    }

    /// The features of something that is of all these types.
    pub(crate) fn members(&mut self, types: &[Number]) -> Outcome<Arc<Members>> {
        let mut owners = self.lineage(types)?.to_vec();
        owners.retain(|&owner| self.may_declare_features(owner));
        if let Some(known) = self.known.members.get(&owners) {
            return Ok(known.clone());
        }
        let members = Arc::new(self.work_out_members(&owners)?);
        self.known.members.insert(owners, members.clone());
        Ok(members)
    }

    pub(super) fn may_declare_features(&mut self, owner: Number) -> bool {
        let owned = self.query.owned(owner, Class::FeatureMembership);
        owned.map_or(true, |memberships| !memberships.is_empty())
    }

    fn work_out_members(&mut self, owners: &[Number]) -> Outcome<Members> {
        let mut missing = None;
        let mut candidates = Vec::new();
        let mut redefined = self.query.new_set();
        for &owner in owners {
            for feature in self.declared_features(owner) {
                if feature.is_missing() {
                    missing = missing.or(Some(feature));
                    continue;
                }
                let declarations = self.with_all_redefined(feature)?;
                // Of features that redefine each other, the first stays.
                if !redefined.contains(&feature) {
                    redefined.extend(&declarations[1..]);
                    candidates.push(declarations);
                }
            }
        }
        let mut members = Members {
            slots: Vec::new(),
            by_feature: Map::with_hasher(self.query.context.store().hasher()),
            subsets: Vec::new(),
            bindings: Vec::new(),
            has_assignments: owners
                .iter()
                .any(|&owner| self.calculates_by_assigning(owner)),
            missing,
        };
        for declarations in candidates {
            if !redefined.contains(&declarations[0]) {
                self.add_to_slots(declarations, &mut members);
            }
        }
        members.subsets = self.find_subsets(&members);
        let features = members.slots.iter().map(|slot| slot.facets[0]);
        let is_binding = |&feature: &Number| self.query.is_a(feature, Class::BindingConnector);
        members.bindings = features.filter(is_binding).collect();
        Ok(members)
    }

    fn calculates_by_assigning(&mut self, owner: Number) -> bool {
        if !self.is_calculation(owner) {
            return false;
        }
        let mut pending = self.declared_features(owner);
        let mut seen = self.query.new_set();
        while let Some(step) = pending.pop() {
            if self.query.is_a(step, Class::AssignmentActionUsage) {
                return true;
            }
            if self.query.is_a(step, Class::ActionUsage) && seen.insert(step) {
                pending.extend(self.declared_features(step));
            }
        }
        false
    }

    /// Whether it is a calculation, a constraint or a case, as a definition or a usage.
    pub(super) fn is_calculation(&self, element: Number) -> bool {
        self.query.is_a(element, Class::Expression) || self.query.is_a(element, Class::Function)
    }

    /// A feature and all that it redefines, nearest first.
    pub(crate) fn with_all_redefined(&mut self, feature: Number) -> Outcome<Vec<Number>> {
        let declarations = self.ask(|query| match query.all_redefined(feature) {
            Err(Stop::Missing(missing)) => Ok(vec![feature, missing]),
            declarations => declarations,
        })?;
        self.spend(declarations.len())?;
        Ok(declarations)
    }

    /// Gives a feature a slot, which it shares with a namesake that redefines the same feature.
    fn add_to_slots(&mut self, declarations: Vec<Number>, members: &mut Members) {
        let feature = declarations[0];
        let mut relatives = declarations[1..]
            .iter()
            .filter_map(|redefined| members.by_feature.get(redefined)?.first().copied());
        let namesake = relatives.find(|&relative| {
            let name = self.name(feature);
            name.is_some() && name == self.name(members.slots[relative].facets[0])
        });
        let position = namesake.unwrap_or(members.slots.len());
        for &declaration in &declarations {
            let positions = members.by_feature.entry(declaration).or_default();
            if positions.last() != Some(&position) && positions.first() != Some(&position) {
                positions.push(position);
            }
        }
        match members.slots.get_mut(position) {
            Some(slot) => {
                slot.facets = [&slot.facets[..], &[feature]].concat().into();
                let all = [&slot.declarations[..], &declarations].concat();
                slot.declarations = self.query.distinct(all);
            }
            None => members.slots.push(Slot {
                facets: Arc::new([feature]),
                declarations,
            }),
        }
    }

    fn find_subsets(&mut self, members: &Members) -> Vec<Vec<usize>> {
        let mut subsets = vec![Vec::new(); members.slots.len()];
        for (position, slot) in members.slots.iter().enumerate() {
            for &declaration in &slot.declarations {
                for subsetted in self.declared_targets(declaration, Class::Subsetting) {
                    for &superset in members.by_feature.get(&subsetted).into_iter().flatten() {
                        if superset != position && subsets[superset].last() != Some(&position) {
                            subsets[superset].push(position);
                        }
                    }
                }
            }
        }
        subsets
    }

    /// The targets of its relationships of exactly this metaclass, without implied ones.
    pub(crate) fn declared_targets(&mut self, element: Number, class: Class) -> Vec<Number> {
        let mut targets = Vec::new();
        for relationship in self.query.relationships(element).iter() {
            if self.query.class(relationship) == class && !self.query.is_implied(relationship) {
                targets.extend(self.query.target(relationship));
            }
        }
        targets
    }

    /// The features of a type, without those from the standard library. It fails if a missing element may hide some.
    pub fn features(&mut self, owner: Number) -> Result<Vec<Number>, Obstacle> {
        let features = self.settle(|evaluator| {
            let members = evaluator.members(&[owner])?;
            if let Some(missing) = members.missing {
                return Err(evaluator.missing(missing));
            }
            let facets = members.slots.iter().flat_map(|slot| slot.facets.iter());
            Ok(facets.copied().collect())
        });
        features.map_err(|failure| match failure {
            Failure::Obstacle(obstacle) => obstacle,
            _ => Obstacle::Limit,
        })
    }

    /// The failure of whatever needs this missing element.
    pub(crate) fn missing(&mut self, element: Number) -> Failure {
        Failure::Obstacle(self.query.obstacle(Stop::Missing(element)))
    }

    /// Its name or short name, if it has one and that can be known.
    pub(crate) fn name(&mut self, element: Number) -> Option<String> {
        if let Target::Link(link) = self.query.target_for(element)
            && element.is_missing()
        {
            let store = self.query.context.store();
            let id = || store.ids.target_id(link).map(|id| id.to_string());
            return name_in_reference(store, link).or_else(id);
        }
        [Property::Name, Property::ShortName]
            .into_iter()
            .find_map(|property| self.ask(|query| query.name(element, property)).ok()?)
            .map(Into::into)
    }

    /// The same, with a stand-in for an element that has none.
    pub(crate) fn plain_name(&mut self, element: Number) -> String {
        self.name(element).unwrap_or_else(|| "(unnamed)".into())
    }

    /// Its name as one step of a path, in quotes if the notation needs them.
    pub(crate) fn step_name(&mut self, element: Number) -> String {
        match self.name(element).filter(|_| !element.is_missing()) {
            Some(name) => {
                let mut quoted = String::new();
                write_name(&name, &mut quoted);
                quoted
            }
            None => self.plain_name(element),
        }
    }
}
