//! Finds the members of a namespace that have one name.
//!
//! Two that it owns are an error, if the metaclass of one is that of the other or a kind of it. Every other clash
//! is a warning: with an inherited member, as tools accept and real models often have, or between metaclasses that
//! the specification tells apart although a name in text cannot. An imported member is hidden by any other.

use std::borrow::Cow;
use std::hash::BuildHasher;

use super::verdict::{Fault, Objection, Verdict};
use crate::base::Map;
use crate::semantics::inference::inheritance::Through;
use crate::semantics::inference::number_table::NumberTable;
use crate::semantics::inference::{Found, List, Number, Query};
use crate::{Class, FindingKind, Property};

const NAME_PROPERTIES: [Property; 2] = [Property::Name, Property::ShortName];

/// For each membership, the hashes of its name and its short name. Every type inherits some dozens of the
/// library's members, so their names are compared by the million.
pub(super) type NameHashes = NumberTable<Option<[u32; 2]>>;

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
        let all = owned.followed_by(inherited.as_deref().unwrap_or_default());
        let mut faults = Vec::new();
        for clash in self.clashes(&all)? {
            self.judge_clash(namespace, &clash, &mut faults);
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
        if let Some(known) = self.memory.validation.names.get(membership, 0) {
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
            .set(membership, 0, Some(hashes));
        Ok(hashes)
    }

    fn clashes(&mut self, memberships: &[Number]) -> Found<Vec<Clash<'m>>> {
        let mut hashes = Vec::with_capacity(memberships.len());
        for &membership in memberships {
            hashes.extend(
                self.name_hashes(membership)?
                    .into_iter()
                    .filter(|&it| it != NO_NAME),
            );
        }
        hashes.sort_unstable();
        let repeated = hashes.windows(2).filter(|pair| pair[0] == pair[1]);
        let repeated: Vec<_> = repeated.map(|pair| pair[0]).collect();
        if repeated.is_empty() {
            return Ok(Vec::new());
        }

        let mut clashes: Vec<Clash> = Vec::new();
        let mut positions = Map::with_hasher(self.context.store().hasher());
        for &membership in memberships {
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

    fn judge_clash(&mut self, namespace: Number, clash: &Clash, faults: &mut Vec<Fault>) {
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
                    "{2} is also the name of {1 kind} beside it, so it is unclear which one text means; rename one of them",
                    &[rival],
                ),
                (None, None) => report(
                    FindingKind::RuleWarning,
                    element,
                    "{2} is also the name of the inherited {1}; redefine that with `:>>`, or choose another name",
                    &inherited[..1],
                ),
            }
        }
        if let [first, second, ..] = *inherited {
            let template = "{0} inherits two members named {3}, {1} and {2}; give it one that redefines both, or drop one of its supertypes";
            report(
                FindingKind::RuleWarning,
                namespace,
                template,
                &[first, second],
            );
        }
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
