//! The memberships that a type inherits: all that its supertypes pass on, without the features that
//! are redefined on the way.
//!
//! Types that redefine nothing and have the same supertypes share one list, so many usages of one
//! definition cost no more than one.

use super::notes::Heading;
use super::query::Closure;
use super::{Found, List, Number, Query, Question};
use crate::base::Map;
use crate::{Class, Property};

/// Which specializations pass memberships on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Through {
    All,
    /// A recursive import leaves out implied ones, or every element would bring in the library.
    Declared,
}

impl Query<'_> {
    /// Its `inheritedMembership`.
    pub(super) fn inherited(&mut self, owner: Number, through: Through) -> Found<List> {
        match through {
            Through::All => self.remember(Question::Inherited, owner, |query, owner| {
                query.work_out_inherited(owner, Through::All)
            }),
            Through::Declared => {
                self.remember(Question::InheritedAsDeclared, owner, |query, owner| {
                    query.work_out_inherited(owner, Through::Declared)
                })
            }
        }
    }

    fn work_out_inherited(&mut self, owner: Number, through: Through) -> Found<List> {
        let generals = through.step(self, owner)?;
        let mut memberships = self.passed_on_by(&generals, through)?;
        // In a cycle of specializations, its own memberships come back to it.
        let height = self.height(owner)?;
        let as_high = self.filter(&generals, &|query, general| {
            Ok(query.height(general)? == height)
        })?;
        if !as_high.is_empty() {
            self.spend(memberships.len())?;
            memberships = self.filter(&memberships, &|query, membership| {
                Ok(query.container(membership) != Some(owner))
            })?;
        }
        self.without_those_replaced_in(owner, memberships)
    }

    /// The memberships that these supertypes pass on together.
    fn passed_on_by(&mut self, generals: &[Number], through: Through) -> Found<List> {
        let gather = |query: &mut Self| {
            query.gather(generals, &|query, general| query.close(&through, general))
        };
        if generals.len() <= 1 {
            return gather(self);
        }
        let key = (generals.to_vec(), through);
        if let Some(known) = self.memory.merged.get(&key) {
            return Ok(known.clone());
        }
        let all = gather(self)?;
        let merged = self.without_those_redefined(all.to_vec())?;
        if !self.is_tentative() {
            self.memory.merged.insert(key, merged.clone());
        }
        Ok(merged)
    }

    /// The feature of a membership, with its [`redefinition_roots`](Self::redefinition_roots).
    fn feature_with_roots(&mut self, membership: Number) -> Found<Option<(Number, List)>> {
        match self.target(membership) {
            Some(member) if self.is_a(member, Class::Feature) => {
                Ok(Some((member, self.redefinition_roots(member)?)))
            }
            _ => Ok(None),
        }
    }

    /// Leaves out repetitions, and each feature that another of these redefines.
    fn without_those_redefined(&mut self, memberships: Vec<Number>) -> Found<List> {
        self.spend(memberships.len())?;
        let mut memberships = self.distinct(memberships);
        // Only features that have a root in common can redefine each other.
        let mut first_with_root = Map::with_hasher(self.context.store().hasher());
        let mut rivals = Vec::new();
        for &membership in &memberships {
            let Some((feature, roots)) = self.feature_with_roots(membership)? else {
                continue;
            };
            for root in roots.iter() {
                let first = *first_with_root.entry(root).or_insert(feature);
                if first != feature {
                    rivals.extend([first, feature]);
                }
            }
        }
        if !rivals.is_empty() {
            let rivals = self.distinct(rivals);
            let directly_redefined = self.gather(&rivals, &Self::redefined)?;
            let mut redefined = self.new_set();
            redefined.extend(self.reachable(&directly_redefined, Self::redefined)?);
            memberships.retain(|&membership| {
                let member = self.target(membership);
                !member.is_some_and(|member| redefined.contains(&member))
            });
        }
        Ok(memberships.into())
    }

    /// Leaves out each feature that one of `owner`'s own redefines, or that redefines such a feature.
    fn without_those_replaced_in(&mut self, owner: Number, memberships: List) -> Found<List> {
        let own_features = self.owned_features(owner)?;
        let mut replaced = self.new_set();
        let mut replaced_roots = self.new_set();
        for feature in self.gather(&own_features, &Self::redefined)?.iter() {
            replaced.insert(feature);
            replaced_roots.extend(self.redefinition_roots(feature)?.iter());
        }
        if replaced.is_empty() {
            return Ok(memberships);
        }
        self.spend(memberships.len())?;
        self.filter(&memberships, &|query, membership| {
            let Some((feature, roots)) = query.feature_with_roots(membership)? else {
                return Ok(true);
            };
            let is_replaced = replaced.contains(&feature)
                || (roots.iter().any(|root| replaced_roots.contains(&root))
                    && (query.all_redefined(feature)?.iter())
                        .any(|redefined| replaced.contains(redefined)));
            Ok(!is_replaced)
        })
    }

    /// Its own and its imported memberships that are not private.
    fn not_private(&mut self, owner: Number) -> Found<List> {
        let memberships = self.owned(owner, Class::Membership)?;
        let memberships = self.filter(&memberships, &|query, membership| {
            Ok(!query.has_text(membership, Property::Visibility, "private")
                && !query.holds_implied_binding(membership))
        })?;
        Ok(memberships.followed_by(&self.passed_on_imports(owner)?))
    }

    /// An implied binding connector is no part of what a namespace offers. Those that we add are
    /// private, and those that a file has count as such too.
    pub(super) fn holds_implied_binding(&mut self, membership: Number) -> bool {
        let member = self.target(membership);
        member.is_some_and(|member| {
            self.is_a(member, Class::BindingConnector) && self.is_implied(member)
        })
    }

    /// Its `featureMembership`: its own and then the inherited ones.
    pub(super) fn feature_memberships(&mut self, owner: Number) -> Found<List> {
        let inherited = self.inherited(owner, Through::All)?;
        let inherited = self.select(inherited, Class::FeatureMembership)?;
        let owned = self.owned(owner, Class::FeatureMembership)?;
        Ok(owned.followed_by(&inherited))
    }

    /// Its `feature`.
    pub(super) fn features(&mut self, owner: Number) -> Found<List> {
        if let Some((latest, features)) = &self.latest_features
            && *latest == owner
        {
            return Ok(features.clone());
        }
        let memberships = self.feature_memberships(owner)?;
        let features = self.targets(&memberships)?;
        if !self.is_nested() {
            self.latest_features = Some((owner, features.clone()));
        }
        Ok(features)
    }

    /// The members of its own and inherited feature memberships of `class`.
    pub(super) fn features_through(&mut self, owner: Number, class: Class) -> Found<List> {
        let memberships = self.feature_memberships(owner)?;
        let memberships = self.select(memberships, class)?;
        self.targets(&memberships)
    }

    /// The first of those. One of its own needs no inheritance.
    pub(super) fn first_feature_through(
        &mut self,
        owner: Number,
        class: Class,
    ) -> Found<Option<Number>> {
        match self.first_target_of(owner, class)? {
            Some(own) => Ok(Some(own)),
            None => Ok(self.features_through(owner, class)?.first()),
        }
    }
}

/// The answer is what a type passes on to those that specialize it.
impl Closure for Through {
    fn heading(&self) -> Heading {
        match self {
            Self::All => Question::Inheritable.into(),
            Self::Declared => Question::InheritableAsDeclared.into(),
        }
    }

    fn step(&self, query: &mut Query, owner: Number) -> Found<List> {
        match self {
            Self::All => query.generals(owner),
            Self::Declared => query.declared_generals(owner),
        }
    }

    fn combine(&self, query: &mut Query, owners: &[Number], beyond: &[Number]) -> Found<List> {
        let own = query.gather(owners, &Query::not_private)?;
        let inherited = match *owners {
            [only] => query.inherited(only, *self)?,
            _ => query.gather(beyond, &|query, general| query.close(self, general))?,
        };
        if own.is_empty() && owners.len() == 1 {
            return Ok(inherited);
        }
        query.without_those_redefined([&own[..], &inherited[..]].concat())
    }
}
