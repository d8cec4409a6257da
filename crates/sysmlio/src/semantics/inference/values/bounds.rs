//! How many there are of an instance: the bounds of its multiplicity, as numbers.

use std::fmt;

use super::{Evaluator, Failure, Instance, Members, Number, Outcome};
use crate::Class;
use crate::base::Map;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Range {
    pub lower: u64,
    /// `None` is `*`.
    pub upper: Option<u64>,
}

impl Range {
    const ANY: Self = Self {
        lower: 0,
        upper: None,
    };

    pub const fn fixed(count: u64) -> Self {
        Self {
            lower: count,
            upper: Some(count),
        }
    }

    pub fn as_fixed(self) -> Option<u64> {
        self.upper.filter(|&upper| upper == self.lower)
    }

    /// How many there are in all, if each of these has `each`. It is `None` past 63 bits.
    pub fn times(self, each: Self) -> Option<Self> {
        let product =
            |left: u64, right| left.checked_mul(right).filter(|&it| it <= i64::MAX as u64);
        Some(Self {
            lower: product(self.lower, each.lower)?,
            upper: match (self.upper, each.upper) {
                (Some(0), _) | (_, Some(0)) => Some(0),
                (Some(left), Some(right)) => Some(product(left, right)?),
                _ => None,
            },
        })
    }
}

/// Such as `4`, `4..6` or `0..*`.
impl fmt::Display for Range {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.upper {
            Some(upper) if upper == self.lower => write!(formatter, "{upper}"),
            Some(upper) => write!(formatter, "{}..{upper}", self.lower),
            None => write!(formatter, "{}..*", self.lower),
        }
    }
}

impl Evaluator<'_> {
    /// The bounds by the specification. Those that it or a redefined feature declares come first. Else a subset has
    /// at most as many as its superset, an attribute, item or port of a type has one, and all else has any number.
    pub fn bounds(&mut self, instance: Instance) -> Outcome<Range> {
        self.settle(|evaluator| evaluator.specified_bounds(instance))
    }

    fn specified_bounds(&mut self, instance: Instance) -> Outcome<Range> {
        if let Some(declared) = self.declared_bounds(instance)? {
            return Ok(declared);
        }
        let mut bounds = Range::ANY;
        for declaration in self.declarations(instance)? {
            for subsetted in self.declared_targets(declaration, Class::Subsetting) {
                if self.ask(|query| query.owning_type(subsetted))?.is_some() {
                    let superset =
                        self.locate(subsetted, self.parent(instance).unwrap_or(instance))?;
                    let upper = self.declared_bounds(superset)?.and_then(|it| it.upper);
                    return Ok(Range { lower: 0, upper });
                }
            }
            let class = self.class(declaration)?;
            let is_single = [Class::AttributeUsage, Class::ItemUsage, Class::PortUsage]
                .into_iter()
                .any(|kind| class.is_a(kind));
            if is_single && !class.is_a(Class::ConnectionUsage) && self.parent(instance).is_some() {
                bounds = Range::fixed(1);
            }
        }
        Ok(bounds)
    }

    /// How many there are to count with. Where no multiplicity is declared, people mean one.
    pub(crate) fn count(&mut self, instance: Instance) -> Outcome<Range> {
        Ok(self.declared_bounds(instance)?.unwrap_or(Range::fixed(1)))
    }

    /// What all the multiplicities of its declarations allow, without those that a redefinition replaces.
    fn declared_bounds(&mut self, instance: Instance) -> Outcome<Option<Range>> {
        let mut allowed: Option<Range> = None;
        let mut replaced = self.query.new_set();
        for declaration in self.declarations(instance)? {
            if replaced.contains(&declaration) || !self.class(declaration)?.is_a(Class::Feature) {
                continue;
            }
            let scope = self.scope_of_value(instance, declaration)?;
            if let Some(declared) = self.own_bounds(declaration, scope)? {
                replaced.extend(self.with_all_redefined(declaration)?);
                allowed = Some(allowed.map_or(declared, |earlier| Range {
                    lower: earlier.lower.max(declared.lower),
                    upper: earlier.upper.into_iter().chain(declared.upper).min(),
                }));
            }
        }
        if allowed.is_some_and(|it| it.upper.is_some_and(|upper| upper < it.lower)) {
            let rest = "has a lower bound above its upper bound";
            return Err(Failure::About(instance, rest.into()));
        }
        Ok(allowed)
    }

    fn own_bounds(&mut self, feature: Number, scope: Instance) -> Outcome<Option<Range>> {
        let multiplicity = self.ask(|query| query.first_member(feature, Class::Multiplicity))?;
        let Some(multiplicity) = multiplicity else {
            return Ok(None);
        };
        // In KerML, a multiplicity may take its bounds from a named one.
        let named = self.declared_targets(multiplicity, Class::Subsetting);
        for range in std::iter::once(multiplicity).chain(named) {
            let (lower, upper) = match self.ask(|query| query.bounds(range))?[..] {
                [] => continue,
                [only] => {
                    let upper = self.bound(only, scope)?;
                    (upper.or(Some(0)), upper)
                }
                [lower, upper, ..] => (self.bound(lower, scope)?, self.bound(upper, scope)?),
            };
            let lower = lower.ok_or_else(|| Failure::other("a lower bound is `*`"))?;
            return Ok(Some(Range { lower, upper }));
        }
        Ok(None)
    }

    fn bound(&mut self, expression: Number, scope: Instance) -> Outcome<Option<u64>> {
        if self.class(expression)? == Class::LiteralInfinity {
            return Ok(None);
        }
        let whole = self.plain_number(expression, scope)?.as_whole();
        match whole.and_then(|whole| u64::try_from(whole).ok()) {
            Some(bound) => Ok(Some(bound)),
            None => Err(Failure::other(
                "a bound of a multiplicity is not a natural number",
            )),
        }
    }

    /// The features beside it that subset it, and so name some of its members.
    pub(crate) fn subsets(&mut self, instance: Instance) -> Outcome<Vec<Instance>> {
        let Some(parent) = self.parent(instance) else {
            return Ok(Vec::new());
        };
        let members = self.members_of(parent)?;
        let slots = members.by_feature.get(&self.feature(instance));
        let Some(&position) = slots.and_then(|slots| slots.first()) else {
            return Ok(Vec::new());
        };
        let direct = &members.subsets[position];
        // People also write `dryMass :> mass` to say what kind of quantity that is.
        if direct.is_empty()
            || !self.is_occurrence(instance)? && self.declared_bounds(instance)?.is_none()
        {
            return Ok(Vec::new());
        }
        // A subset of another subset is counted there.
        let nested: crate::base::Set<_> =
            direct.iter().flat_map(|&it| &members.subsets[it]).collect();
        let mut outermost = direct.clone();
        outermost.retain(|subset| !nested.contains(subset));
        if let Some(shared) = self.shared_subset(&members, &outermost)? {
            let name = self.step_name(members.slots[shared].facets[0]);
            let rest = format!("has subsets that overlap in `{name}`");
            return Err(Failure::About(instance, rest.into()));
        }
        (outermost.into_iter())
            .map(|subset| self.child(parent, &members.slots[subset]))
            .collect()
    }

    /// A slot that subsets two of these slots, directly or not.
    fn shared_subset(&mut self, members: &Members, slots: &[usize]) -> Outcome<Option<usize>> {
        let mut reached_from = Map::with_hasher(self.query.context.store().hasher());
        for &start in slots {
            let mut pending = members.subsets[start].clone();
            while let Some(slot) = pending.pop() {
                self.spend(1)?;
                match reached_from.insert(slot, start) {
                    None => pending.extend(&members.subsets[slot]),
                    Some(other) if other != start => return Ok(Some(slot)),
                    Some(_) => {}
                }
            }
        }
        Ok(None)
    }

    /// How many of its members no [subset](Self::subsets) names. Subsets are taken to be apart from each other, and
    /// those of a collection without an upper bound to be all of it.
    pub(crate) fn unnamed_share(&mut self, instance: Instance) -> Outcome<Range> {
        let subsets = self.subsets(instance)?;
        let declared = self.declared_bounds(instance)?;
        if subsets.is_empty() {
            return Ok(declared.unwrap_or(Range::fixed(1)));
        }
        let all = declared.unwrap_or(Range::ANY);
        let mut named = Range::fixed(0);
        for subset in subsets {
            let count = self.count(subset)?;
            named.lower = named.lower.saturating_add(count.lower);
            named.upper =
                (named.upper.zip(count.upper)).map(|(sum, more)| sum.saturating_add(more));
        }
        let lower = named.upper.map_or(0, |most| all.lower.saturating_sub(most));
        let upper = match all.upper {
            Some(upper) => Some(upper.checked_sub(named.lower).ok_or_else(|| {
                let rest = format!("has {all}, but its subsets have {named}");
                Failure::About(instance, rest.into())
            })?),
            None => Some(0).filter(|_| lower == 0),
        };
        Ok(Range { lower, upper })
    }
}
