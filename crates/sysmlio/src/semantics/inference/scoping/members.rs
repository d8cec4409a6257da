//! What a namespace owns or inherits under one name.
//!
//! A search for an inherited member goes from supertype to supertype. It does not ask for all that a
//! type inherits, since that depends on the redefinitions of every feature on the way, and so on
//! nearly all other names.

use std::borrow::Cow;

use super::{Access, Found, Key, List, NameId, Number, Resolver, Site, Wish};
use crate::base::sorting;
use crate::{Class, Property};

/// A valid namespace has one member of each name. This bounds the work for one that has thousands.
const MAX_NAMESAKES: usize = 16;
/// A borrowed name that has come this far is taken as it is.
const MAX_LENDERS: usize = 32;

impl<'m> Resolver<'m> {
    /// The name and the short name that a binding has without a look at any other declaration.
    pub(super) fn declared_names(&mut self, binding: Number) -> [Option<&'m str>; 2] {
        let class = self.query.class(binding);
        let member = if class.is_a(Class::OwningMembership) {
            self.query.target(binding)
        } else if class.is_a(Class::Membership) {
            return [Property::MemberName, Property::MemberShortName]
                .map(|property| self.query.text(binding, property));
        } else {
            Some(binding).filter(|_| !self.query.is_owned_relationship(binding))
        };
        [Property::Name, Property::ShortName].map(|property| self.query.own_name(member?, property))
    }

    /// The names of a binding, with those that its member borrows.
    pub(super) fn names(&mut self, binding: Number) -> Found<[Option<Cow<'m, str>>; 2]> {
        let declared = self.declared_names(binding);
        let class = self.query.class(binding);
        let may_borrow = class.is_a(Class::OwningMembership) && class != Class::FeatureValue;
        let borrower = (declared == [None; 2] && may_borrow).then(|| self.query.target(binding));
        let Some(member) = borrower.flatten() else {
            return Ok(declared.map(|name| name.map(Cow::from)));
        };
        if let Some((parsed, position)) = self.query.parsed(member)
            && self.is_guessing
            && parsed.class(position).is_a(Class::Feature)
        {
            return Ok([parsed.apparent_name(position).map(Cow::from), None]);
        }
        Ok([
            self.ask(|query| query.name(member, Property::Name))?,
            self.ask(|query| query.name(member, Property::ShortName))?,
        ])
    }

    /// Calls `each` for every name of each membership that a namespace owns.
    pub(super) fn for_each_own(
        &mut self,
        namespace: Number,
        each: &mut dyn FnMut(&mut Self, NameId, Number),
    ) -> Found<()> {
        for membership in self.query.relationships(namespace).iter() {
            self.step(1)?;
            if !self.query.is_a(membership, Class::Membership) {
                continue;
            }
            for name in self.names(membership)?.into_iter().flatten() {
                let name = self.name_id(name);
                each(self, name, membership);
            }
        }
        Ok(())
    }

    /// The memberships with this name that a namespace owns.
    pub(super) fn own(&mut self, namespace: Number, name: NameId) -> Found<List> {
        if !self.is_indexed.get(namespace, 0) {
            self.is_indexed.set(namespace, 0, true);
            self.for_each_own(namespace, &mut |resolver, name, membership| {
                let namesakes = resolver.own.entry((namespace, name)).or_default();
                if namesakes.is_empty() {
                    *namesakes = List::One(membership);
                } else if namesakes.len() < MAX_NAMESAKES {
                    *namesakes = namesakes.clone().followed_by(&[membership]);
                }
            })?;
        }
        let found = self.own.get(&(namespace, name));
        Ok(found.cloned().unwrap_or_default())
    }

    /// Whether a binding that has the name can be what it means at this site. A borrowed name cannot if
    /// it comes from the very declaration that is being resolved, as in `perform start;`.
    pub(super) fn suits(&mut self, site: &Site, binding: Number, wish: Wish) -> Found<bool> {
        if !self.fits(binding, wish.class) {
            return Ok(false);
        }
        if site.declarer.is_none() || self.declared_names(binding) != [None; 2] {
            return Ok(true);
        }
        let mut lender = self.member(binding);
        for _ in 0..MAX_LENDERS {
            let Some(feature) = lender.filter(|_| lender != site.declarer) else {
                return Ok(false);
            };
            if !self.query.is_a(feature, Class::Feature)
                || self.declared_names(feature) != [None; 2]
            {
                break;
            }
            lender = self.ask(|query| query.naming_feature(feature))?;
        }
        Ok(true)
    }

    /// The binding that the supertypes of a namespace pass on to it. A name inside its member `inner`
    /// does not see what the namespace has only because that member is its value.
    pub(super) fn inherited(
        &mut self,
        namespace: Number,
        wish: Wish,
        inner: Option<Number>,
    ) -> Found<Option<Number>> {
        if !self.query.is_a(namespace, Class::Type) {
            return Ok(None);
        }
        let mut offers = Vec::new();
        for general in self.ask(|query| query.supertypes(namespace))?.iter() {
            let is_value = inner.is_some()
                && general.is_added()
                && self.ask(|query| query.chain(general))?.first() == inner;
            if !is_value {
                offers.extend(self.offered(general, wish)?);
            }
        }
        self.most_specific(&offers)
    }

    /// The binding that a type passes on. This walks its supertypes without recursion.
    fn offered(&mut self, top: Number, wish: Wish) -> Found<Option<Number>> {
        if let Some(known) = self.answers.get(&Key::Offered(top, wish)) {
            return Ok(known.first());
        }
        // Each type comes up twice: before its supertypes are answered, and after.
        let mut waiting = vec![(top, false)];
        while let Some((general, is_open)) = waiting.pop() {
            self.step(1)?;
            let key = Key::Offered(general, wish);
            if is_open {
                let offer = self.offered_from_elsewhere(general, wish)?;
                self.remember(key, offer.into());
            } else if !self.answers.contains_key(&key) {
                let own = self.first_own(general, wish, Access::NotPrivate)?;
                // While it is open, a cycle of specializations finds nothing here.
                self.answers.insert(key, own.into());
                if own.is_some() || general.is_missing() {
                    self.remember(key, own.into());
                    continue;
                }
                waiting.push((general, true));
                let supertypes = self.ask(|query| query.supertypes(general))?;
                waiting.extend(supertypes.iter().map(|supertype| (supertype, false)));
            }
        }
        Ok(self.answers[&Key::Offered(top, wish)].first())
    }

    /// What a type inherits or imports and passes on, once its supertypes have been answered.
    fn offered_from_elsewhere(&mut self, general: Number, wish: Wish) -> Found<Option<Number>> {
        if let Some(inherited) = self.inherited(general, wish, None)?
            && let Some(kept) = self.unless_replaced(general, inherited, None)?
        {
            return Ok(Some(kept));
        }
        self.imported(general, wish, Access::NotPrivate, None)
    }

    pub(super) fn first_own(
        &mut self,
        namespace: Number,
        wish: Wish,
        access: Access,
    ) -> Found<Option<Number>> {
        let namesakes = self.own(namespace, wish.name)?;
        let mut namesakes = namesakes.iter();
        Ok(namesakes.find(|&own| self.may_see(own, access) && self.fits(own, wish.class)))
    }

    /// The first of several inherited bindings whose member no other's redefines.
    fn most_specific(&mut self, offers: &[Number]) -> Found<Option<Number>> {
        let Some((&first, others)) = offers.split_first() else {
            return Ok(None);
        };
        let mut best = first;
        for &other in others {
            if other != best
                && let (Some(rival), Some(member)) = (self.member(other), self.member(best))
                && (self.ask(|query| query.all_redefined(rival))?).contains(&member)
            {
                best = other;
            }
        }
        Ok(Some(best))
    }

    /// An inherited binding, unless a feature of `owner` other than `declarer` redefines its member. If
    /// that feature has no name of its own, it has taken this one.
    pub(super) fn unless_replaced(
        &mut self,
        owner: Number,
        inherited: Number,
        declarer: Option<Number>,
    ) -> Found<Option<Number>> {
        let Some(member) = self.member(inherited) else {
            return Ok(Some(inherited));
        };
        if !self.query.is_a(member, Class::Feature) {
            return Ok(Some(inherited));
        }
        let replaced = self.replaced(owner)?;
        let (pairs, _) = replaced.as_chunks::<2>();
        let start = pairs.partition_point(|&[redefined, _]| redefined < member);
        let redefining = pairs[start..].iter();
        let mut redefining = redefining.take_while(|&&[redefined, _]| redefined == member);
        Ok(
            match redefining.find(|&&[_, feature]| Some(feature) != declarer) {
                None => Some(inherited),
                Some(&[_, feature])
                    if self.is_guessing && self.declared_names(feature) == [None; 2] =>
                {
                    self.query.container(feature)
                }
                Some(_) => None,
            },
        )
    }

    /// See [`Key::Replaced`]. The pairs are sorted.
    fn replaced(&mut self, owner: Number) -> Found<List> {
        if let Some(known) = self.answers.get(&Key::Replaced(owner)) {
            return Ok(known.clone());
        }
        let mut pairs = Vec::new();
        for feature in self.ask(|query| query.owned_features(owner))?.iter() {
            self.step(1)?;
            let redefined = self.ask(|query| query.redefined(feature))?;
            pairs.extend(redefined.iter().map(|redefined| [redefined, feature]));
        }
        sorting::sort(&mut pairs);
        let pairs = List::from(pairs.as_flattened());
        self.remember(Key::Replaced(owner), pairs.clone());
        Ok(pairs)
    }
}
