//! Finds the members of a namespace that have one name.
//!
//! Two that it owns are an error, if the metaclass of one is that of the other or a kind of it. Every other clash
//! is a warning: with an inherited member, as tools accept and real models often have, or between metaclasses that
//! the specification tells apart although a name in text cannot. An imported member is hidden by any other.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::sync::Arc;

use super::verdict::{Fault, Objection, Verdict};
use crate::base::Map;
use crate::semantics::inference::inheritance::Through;
use crate::semantics::inference::number_table::NumberTable;
use crate::semantics::inference::{Found, List, Number, Query};
use crate::{Class, FindingKind, Property};

const NAME_PROPERTIES: [Property; 2] = [Property::Name, Property::ShortName];

/// Every type inherits some dozens of the library's members, so names are compared by the million. Hashes come
/// first, and only those that repeat are followed up.
#[derive(Default)]
pub(super) struct NameHashes {
    /// Those of the name and the short name.
    by_membership: NumberTable<Option<[u32; 2]>>,
    /// By the address of a long list of memberships, which is kept so that no other gets that. The usages of one
    /// definition, and the literals of an enumeration, all inherit the same list.
    by_list: Map<usize, (List, Arc<SortedHashes>)>,
}

struct SortedHashes {
    all: Vec<u32>,
    repeated: Vec<u32>,
}

const NO_NAME: u32 = 0;

/// The memberships that have one name, own ones first.
struct Clash<'m> {
    name: Cow<'m, str>,
    memberships: Vec<Number>,
}

impl<'m> Query<'m> {
    pub(super) fn require_distinct_names(&mut self, namespace: Number) -> Verdict {
        if self.is_inside_of_expression(namespace)? {
            return Ok(Vec::new());
        }
        let owned = self.owned(namespace, Class::Membership)?;
        let inherited = match self.is_a(namespace, Class::Type) {
            true => Self::unless_missing(self.inherited(namespace, Through::All))?,
            false => Some(List::Empty),
        };
        let mut faults = Vec::new();
        let mut has_mixed_kinds = false;
        for clash in self.clashes(&owned, inherited.as_ref().unwrap_or(&List::Empty))? {
            self.judge_owned(namespace, &clash, &mut faults);
            faults.extend(self.judge_inherited(namespace, &clash, &mut has_mixed_kinds)?);
        }
        // Its own members can clash whatever it inherits. If they do not, the rule stays open.
        if faults.is_empty() && inherited.is_none() {
            self.inherited(namespace, Through::All)?;
        }
        Ok(faults.into_iter().map(Objection::Fault).collect())
    }

    /// Whether it is an operation, a reference or a literal, or a parameter of one. The notation gives these their
    /// members, and nothing can refer to those.
    fn is_inside_of_expression(&mut self, namespace: Number) -> Found<bool> {
        const WITHOUT_BODY: [Class; 5] = [
            Class::InstantiationExpression,
            Class::FeatureReferenceExpression,
            Class::LiteralExpression,
            Class::NullExpression,
            Class::MetadataAccessExpression,
        ];
        let owner = self.owning_type(namespace)?.unwrap_or(namespace);
        Ok(self.is_any_of(namespace, &WITHOUT_BODY)
            || (self.class(namespace) == Class::Feature && self.is_any_of(owner, &WITHOUT_BODY)))
    }

    /// A membership that neither owns its member nor gives it an alias only points at it, and names nothing.
    fn given_name(
        &mut self,
        membership: Number,
        property: Property,
    ) -> Found<Option<Cow<'m, str>>> {
        if self.is_a(membership, Class::OwningMembership) {
            return self.member_name(membership, property);
        }
        let alias = match property {
            Property::Name => Property::MemberName,
            _ => Property::MemberShortName,
        };
        Ok(self.text(membership, alias).map(Cow::from))
    }

    fn name_hashes(&mut self, membership: Number) -> Found<[u32; 2]> {
        if let Some(known) = self
            .memory
            .validation
            .names
            .by_membership
            .get(membership, 0)
        {
            return Ok(known);
        }
        let mut hashes = [NO_NAME; 2];
        for (hash, property) in hashes.iter_mut().zip(NAME_PROPERTIES) {
            // A member whose name is not known is taken to have another. Its own rules are not checked.
            let name = Self::unless_missing(self.given_name(membership, property))?.flatten();
            if let Some(name) = name.filter(|name| !name.is_empty()) {
                *hash = self.context.store().hasher().hash_one(name) as u32 | 1;
            }
        }
        self.memory
            .validation
            .names
            .by_membership
            .set(membership, 0, Some(hashes));
        Ok(hashes)
    }

    fn sorted_hashes(&mut self, memberships: &List) -> Found<Arc<SortedHashes>> {
        /// A shorter list is sorted faster than it is remembered.
        const LONG: usize = 200;

        let address = memberships.as_ptr().addr();
        if let Some((_, known)) = self.memory.validation.names.by_list.get(&address) {
            return Ok(known.clone());
        }
        let mut all = Vec::with_capacity(memberships.len());
        for membership in memberships.iter() {
            all.extend(
                self.name_hashes(membership)?
                    .into_iter()
                    .filter(|&it| it != NO_NAME),
            );
        }
        all.sort_unstable();
        let pairs = all.windows(2).filter(|pair| pair[0] == pair[1]);
        let repeated = pairs.map(|pair| pair[0]).collect();
        let hashes = Arc::new(SortedHashes { all, repeated });
        if memberships.len() >= LONG {
            let by_list = &mut self.memory.validation.names.by_list;
            by_list.insert(address, (memberships.clone(), hashes.clone()));
        }
        Ok(hashes)
    }

    fn clashes(&mut self, owned: &List, inherited: &List) -> Found<Vec<Clash<'m>>> {
        let (of_owned, of_inherited) = (self.sorted_hashes(owned)?, self.sorted_hashes(inherited)?);
        let mut repeated = [&of_owned.repeated[..], &of_inherited.repeated].concat();
        let is_inherited = |hash: &&u32| of_inherited.all.binary_search(hash).is_ok();
        repeated.extend(of_owned.all.iter().filter(is_inherited));
        repeated.sort_unstable();
        if repeated.is_empty() {
            return Ok(Vec::new());
        }

        let mut clashes: Vec<Clash> = Vec::new();
        let mut positions = Map::with_hasher(self.context.store().hasher());
        for membership in owned.iter().chain(inherited.iter()) {
            for (hash, property) in self
                .name_hashes(membership)?
                .into_iter()
                .zip(NAME_PROPERTIES)
            {
                if repeated.binary_search(&hash).is_ok()
                    && let Some(name) = self.given_name(membership, property)?
                {
                    let position = *positions.entry(name.clone()).or_insert(clashes.len());
                    if position == clashes.len() {
                        let memberships = Vec::new();
                        clashes.push(Clash { name, memberships });
                    }
                    clashes[position].memberships.push(membership);
                }
            }
        }
        for clash in &mut clashes {
            // An element may have one word as both its names, and may come by two memberships.
            let mut members = self.new_set();
            clash
                .memberships
                .retain(|&it| members.insert(self.target(it).unwrap_or(it)));
        }
        clashes.retain(|clash| clash.memberships.len() > 1);
        Ok(clashes)
    }

    /// A fault at each of its own members that has the name.
    fn judge_owned(&mut self, namespace: Number, clash: &Clash, faults: &mut Vec<Fault>) {
        let memberships = &clash.memberships[..];
        let own_count = memberships.partition_point(|&it| self.container(it) == Some(namespace));
        let (owned, inherited) = memberships.split_at(own_count);
        let mut report = |kind, element, template, others: &[Number]| {
            let name = Some(clash.name.to_string());
            faults.push(Fault {
                kind,
                name,
                ..Fault::new(template, others).at(element)
            });
        };
        // Two of each metaclass are enough to find any member a rival of its kind.
        let mut samples: Vec<(Class, Number)> = Vec::new();
        for &membership in owned {
            let class = self.member_class(membership);
            if samples.iter().filter(|sample| sample.0 == class).count() < 2 {
                samples.push((class, membership));
            }
        }
        for &membership in owned {
            let class = self.member_class(membership);
            let mut rivals = samples.iter().filter(|sample| sample.1 != membership);
            let any_rival = rivals.clone().next();
            let of_its_kind = rivals.find(|sample| sample.0.is_a(class) || class.is_a(sample.0));
            let element = self.member_or_alias(membership);
            match (of_its_kind, any_rival) {
                (Some(&(_, rival)), _) => report(
                    FindingKind::RuleError,
                    element,
                    "{2} is also the name of {1 kind} beside it; rename or remove one of them",
                    &[rival],
                ),
                (None, Some(&(_, rival))) => report(
                    FindingKind::RuleWarning,
                    element,
                    "{2} is also the name of {1 kind} beside it, so it is unclear which one text \
                     means; rename one of them",
                    &[rival],
                ),
                (None, None) => report(
                    FindingKind::RuleWarning,
                    element,
                    "{2} is also the name of the inherited {1}; \
                     choose another name, or if it is the same thing redefine that with `:>>`",
                    &inherited[..1],
                ),
            }
        }
    }

    /// A type that inherits a name twice. Two members of one supertype are reported there, and not again in each heir.
    fn judge_inherited(
        &mut self,
        namespace: Number,
        clash: &Clash,
        has_mixed_kinds: &mut bool,
    ) -> Found<Option<Fault>> {
        let mut inherited = clash.memberships.clone();
        inherited.retain(|&it| self.container(it) != Some(namespace));
        let Some(&first) = inherited.first() else {
            return Ok(None);
        };
        let origin = self.container(first);
        let Some(&second) = inherited.iter().find(|&&it| self.container(it) != origin) else {
            return Ok(None);
        };
        let is_standard = matches!(&*clash.name, "self" | "start" | "done")
            && self.is_library_element(first)?
            && self.is_library_element(second)?;
        let template = match is_standard {
            // Such names clash together, and have one cause.
            true if std::mem::replace(has_mixed_kinds, true) => return Ok(None),
            true => {
                "{0} is two kinds of thing at once, and so inherits both {1} and {2}; \
                 give it only types of its own kind"
            }
            false => {
                "{0} inherits two members named {3}, {1} and {2}; \
                 give it one that redefines both, or drop one of its supertypes"
            }
        };
        Ok(Some(Fault {
            kind: FindingKind::RuleWarning,
            name: Some(clash.name.to_string()),
            ..Fault::new(template, &[first, second]).at(namespace)
        }))
    }

    fn member_class(&mut self, membership: Number) -> Class {
        let member = self.target(membership);
        member.map_or(Class::Element, |member| self.class(member))
    }

    fn member_or_alias(&mut self, membership: Number) -> Number {
        let member = self.target(membership);
        let owned = member.filter(|_| self.is_a(membership, Class::OwningMembership));
        owned.unwrap_or(membership)
    }
}
