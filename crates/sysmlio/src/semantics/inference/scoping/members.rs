//! What a namespace owns or inherits under one name.
//!
//! A search for an inherited member goes from supertype to supertype. It does not ask for all that a
//! type inherits, since that depends on the redefinitions of every feature on the way, and so on
//! nearly all other names.

use std::borrow::Cow;

use super::{Access, Found, Key, List, NameId, Number, Resolver, Site, Wish};
use crate::base::sorting;
use crate::semantics::{Node, names};
use crate::store::Stored;
use crate::{Class, Property};

/// A valid namespace has one member of each name. This bounds the work for one that has thousands.
const MAX_NAMESAKES: usize = 16;
/// A borrowed name that has come this far is taken as it is.
const MAX_LENDERS: usize = 32;

/// See [`Resolver::answer_upwards`].
type Answer<'a, 'm> =
    dyn Fn(&mut Resolver<'m>, Number, Option<&[Number]>) -> Found<Option<Number>> + 'a;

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
            let name = parsed.apparent_name(position);
            if let Some(name) = name {
                let name = self.name_id(name.into());
                self.guessed_names.push((binding, name));
            }
            return Ok([name.map(Cow::from), None]);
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
        self.index(namespace)?;
        let found = self.own.get(&(namespace, name));
        Ok(found.cloned().unwrap_or_default())
    }

    fn index(&mut self, namespace: Number) -> Found<()> {
        if self.is_indexed.get(namespace, 0) {
            return Ok(());
        }
        self.is_indexed.set(namespace, 0, true);
        let is_type = self.query.is_a(namespace, Class::Type);
        self.for_each_own(namespace, &mut |resolver, name, membership| {
            let namesakes = resolver.own.entry((namespace, name)).or_default();
            if namesakes.is_empty() {
                *namesakes = List::One(membership);
            } else if namesakes.len() < MAX_NAMESAKES {
                *namesakes = namesakes.clone().followed_by(&[membership]);
            }
            if is_type {
                resolver.is_in_a_type.resize(resolver.name_ids.len(), false);
                resolver.is_in_a_type[name.0 as usize] = true;
            }
        })
    }

    /// Whether a type may inherit anything of this name. This spares most searches of its supertypes.
    fn may_inherit(&mut self, heir: Number, name: NameId) -> Found<bool> {
        let is_in_a_type =
            |resolver: &Self| resolver.is_in_a_type.get(name.0 as usize) == Some(&true);
        if is_in_a_type(self) {
            return Ok(true);
        }
        self.answer_upwards(heir, &Key::Importer, &|resolver, general, supertypes| {
            let Some(supertypes) = supertypes else {
                resolver.index(general)?;
                return Ok(None);
            };
            let own = (!resolver.imports_of(general)?.is_empty()).then_some(general);
            let mut inherited = supertypes
                .iter()
                .map(|&it| resolver.answers.get(&Key::Importer(it))?.first());
            Ok(own.or_else(|| inherited.find_map(|importer| importer)))
        })
        .map(|importer| importer.is_some() || is_in_a_type(self))
    }

    /// The answer to a question about a type that may depend on the answers for its supertypes. It walks
    /// those without recursion, and remembers each.
    ///
    /// `answer` is first called without the supertypes. If it gives nothing, it is called again with them,
    /// once they have their answers. In a cycle, one that is still waiting has none.
    fn answer_upwards(
        &mut self,
        top: Number,
        key_for: &dyn Fn(Number) -> Key,
        answer: &Answer<'_, 'm>,
    ) -> Found<Option<Number>> {
        if let Some(known) = self.recall(key_for(top)) {
            return Ok(known);
        }
        let mut waiting: Vec<(Number, Option<List>)> = vec![(top, None)];
        while let Some((general, supertypes)) = waiting.pop() {
            self.step(1)?;
            let key = key_for(general);
            if supertypes.is_none() && self.recall(key).is_some() {
                continue;
            }
            let found = answer(self, general, supertypes.as_deref())?;
            if found.is_some() || supertypes.is_some() || general.is_missing() {
                self.remember(key, found.into());
                continue;
            }
            self.answers.insert(key, List::Empty);
            let supertypes = self.ask(|query| query.supertypes(general))?;
            waiting.push((general, Some(supertypes.clone())));
            waiting.extend(supertypes.iter().map(|supertype| (supertype, None)));
        }
        Ok(self.answers[&key_for(top)].first())
    }

    /// Whether a binding that has the name can be what it means at this site. A borrowed name cannot if
    /// it comes from the very declaration that is being resolved, as in `perform start;`.
    pub(super) fn suits(&mut self, site: &Site, binding: Number, wish: Wish) -> Found<bool> {
        if !self.fits(binding, wish.class) {
            return Ok(false);
        }
        // A full export gives a borrowed name as if it were the feature's own.
        let is_unnamed = |node: Node| {
            !names::has_declared_name(node) && node.contents().any(|it| it.is_a(Class::Subsetting))
        };
        if self.member(binding) == site.declarer
            && site
                .declarer
                .and_then(|it| self.query.node(it))
                .is_some_and(is_unnamed)
        {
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
        if !self.query.is_a(namespace, Class::Type) || !self.may_inherit(namespace, wish.name)? {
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

    /// The binding that a type passes on.
    fn offered(&mut self, general: Number, wish: Wish) -> Found<Option<Number>> {
        let key_for = |general| Key::Offered(general, wish);
        self.answer_upwards(
            general,
            &key_for,
            &|resolver, general, supertypes| match supertypes {
                None => resolver.first_own(general, wish, Access::NotPrivate),
                Some(_) => resolver.offered_from_elsewhere(general, wish),
            },
        )
    }

    /// What a type inherits or imports and passes on, once its supertypes have been answered.
    fn offered_from_elsewhere(&mut self, general: Number, wish: Wish) -> Found<Option<Number>> {
        if let Some(inherited) = self.inherited(general, wish, None)?
            && let Some(kept) = self.unless_replaced(general, inherited, wish.name, None)?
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
    /// that feature has no name of its own, it has mostly taken this one.
    pub(super) fn unless_replaced(
        &mut self,
        owner: Number,
        inherited: Number,
        name: NameId,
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
        let Some(&[_, feature]) = redefining.find(|&&[_, feature]| Some(feature) != declarer)
        else {
            return Ok(Some(inherited));
        };
        let Some(membership) = self
            .query
            .container(feature)
            .filter(|_| self.declared_names(feature) == [None; 2])
        else {
            return self.hidden_behind(member, name, feature);
        };
        if self.is_guessing {
            self.guessed_names.push((membership, name));
            return Ok(Some(membership));
        }
        Ok((self.name_ids_of(membership)?.contains(&Some(name))).then_some(membership))
    }

    /// What has the name further up, where `feature` redefines `member` only by its position. The Pilot hides
    /// just that one member then, and models rely on it for the `payload` of `accept signal : Signal`.
    fn hidden_behind(
        &mut self,
        member: Number,
        name: NameId,
        feature: Number,
    ) -> Found<Option<Number>> {
        let declared = self.ask(|query| query.owned(feature, Class::Redefinition))?;
        let is_declared = declared.iter().any(|it| !self.query.is_implied(it));
        let Some(owner) = self.query.parent(member).filter(|_| !is_declared) else {
            return Ok(None);
        };
        let class = Class::Feature;
        self.inherited(owner, Wish { name, class }, None)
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
