//! The ids of parsed elements. They are hashes, so the same text always gives the same ids.
//!
//! An id follows from its owner's id and a key. Adding, removing, moving or changing one declaration
//! therefore changes the id of no other, apart from those inside it.
//!
//! | Element | Key |
//! |---|---|
//! | A member with a name, also one that it takes by `:>>` or `perform` | That name. At the top, no owner counts, so neither does the file |
//! | Any other declaration, such as an import or `connect a to b` | What it says, apart from the declarations inside it |
//! | A part of a declaration, such as its type, its value or its `doc` | Its metaclass |
//! | The membership that owns a declaration | It follows from its member's id |
//!
//! Where keys are equal, the later ones also have a number. A standard library package has the ids that
//! the specification gives it, which `semantics/library/ids.rs` describes.

use std::fmt::Write;

use uuid::Uuid;

use crate::base::Map;
use crate::notation::Dialect;
use crate::semantics::library;
use crate::semantics::notation::write_name;
use crate::semantics::parsed::{Aim, Parsed, Position};
use crate::{Class, Property};

/// What stands for the owner of a top-level member. It was chosen at random, and must never change.
const TOP: Uuid = Uuid::from_u128(0x6f1c_0b52_93d4_4c7e_a1f8_52e7_0d39_b6a4);
/// A membership's id is its member's with these bits changed, which spares half of all hashing. They leave
/// the version and the variant alone, and must never change either.
const MEMBERSHIP_BITS: u128 = 0x9e37_79b9_7f4a_0c15_339c_c060_5ced_c834;
/// The standard ids hash a whole path each, so below this length they give way to ours.
const LONGEST_STANDARD_PATH: usize = 4096;

/// The id of each element. `dialects` is by root, as far as it is known.
pub(super) fn assign(
    parsed: &Parsed,
    dialects: &[Option<Dialect>],
    borrowed_names: &Map<Position, String>,
) -> Vec<Uuid> {
    let mut assigner = Assigner {
        parsed,
        borrowed_names,
        ids: vec![Uuid::nil(); parsed.len()],
        waiting: Vec::new(),
        key: String::new(),
        uses: Map::with_hasher(foldhash::fast::FixedState::with_seed(
            crate::base::random_seed(),
        )),
    };
    for (&root, &dialect) in parsed.roots.iter().zip(dialects) {
        assigner.assign_root(root, dialect);
        while let Some(owner) = assigner.waiting.pop() {
            assigner.assign_contents(owner, assigner.ids[owner.index()]);
        }
    }
    assigner.ids
}

struct Assigner<'a> {
    parsed: &'a Parsed,
    borrowed_names: &'a Map<Position, String>,
    ids: Vec<Uuid>,
    /// The elements that have an id, and whose contents have none.
    waiting: Vec<Position>,
    key: String,
    /// How often the key of a declaration has been used, by the id that it first gave.
    uses: Map<Uuid, u32>,
}

fn hash(owner: Uuid, key: &str) -> Uuid {
    Uuid::new_v5(&owner, key.as_bytes())
}

impl<'a> Assigner<'a> {
    fn assign_root(&mut self, root: Position, dialect: Option<Dialect>) {
        let parsed = self.parsed;
        let members = parsed
            .contents(root)
            .filter_map(|it| parsed.first_content(it));
        let first_name = members
            .clone()
            .find_map(|member| self.declared_name(member));
        self.key = format!("root of {}", first_name.unwrap_or_default());
        self.ids[root.index()] = self.unique(TOP);
        let standard = members.filter(|&member| parsed.has_flag(member, Property::IsStandard));
        for (position, package) in standard.enumerate() {
            self.assign_standard(package, dialect, position == 0);
        }
        self.assign_contents(root, self.ids[root.index()]);
    }

    /// The id for the present key, with a number if that has been used.
    fn unique(&mut self, owner: Uuid) -> Uuid {
        let first = hash(owner, &self.key);
        let uses = self.uses.entry(first).or_default();
        *uses += 1;
        match *uses {
            1 => first,
            number => hash(first, &format!("#{number}")),
        }
    }

    fn declared_name(&self, element: Position) -> Option<&'a str> {
        let properties = [
            Property::DeclaredName,
            Property::DeclaredShortName,
            Property::MemberName,
            Property::MemberShortName,
        ];
        (properties.into_iter()).find_map(|property| self.parsed.string(element, property))
    }

    /// Gives ids to what `owner` directly holds, and to the members of its declarations.
    fn assign_contents(&mut self, owner: Position, owner_id: Uuid) {
        let parsed = self.parsed;
        let mut counts: Vec<((Class, Option<&str>), u32)> = Vec::new();
        for content in parsed.contents(owner) {
            if !self.ids[content.index()].is_nil() {
                continue;
            }
            self.key.clear();
            let is_owning = parsed.class(content).is_a(Class::OwningMembership);
            let member = parsed.first_content(content).filter(|_| is_owning);
            let declared = member.unwrap_or(content);
            let is_declaration = self.is_declaration(content);
            let name = self.declared_name(declared).filter(|name| !name.is_empty());
            let name = name.or_else(|| parsed.apparent_name(member.filter(|_| is_declaration)?));
            let id = if let Some(name) = name {
                self.key.extend(["::", name]);
                self.unique(if parsed.container(owner).is_some() {
                    owner_id
                } else {
                    TOP
                })
            } else if is_declaration {
                self.write_what_it_says(content);
                self.unique(owner_id)
            } else {
                let kind = (
                    parsed.class(declared),
                    parsed.literal(content, Property::Kind),
                );
                let kind = if kind.0.is_a(Class::Expression) {
                    (parsed.class(content), kind.1)
                } else {
                    kind
                };
                let position = counts
                    .iter()
                    .position(|&(other, _)| other == kind)
                    .unwrap_or(counts.len());
                if position == counts.len() {
                    counts.push((kind, 0));
                }
                counts[position].1 += 1;
                // Writing to a string cannot fail.
                _ = write!(
                    self.key,
                    "/{}{}/{}",
                    kind.0.name(),
                    kind.1.unwrap_or_default(),
                    counts[position].1
                );
                hash(owner_id, &self.key)
            };
            self.ids[declared.index()] = id;
            self.waiting.push(declared);
            if member.is_some() {
                self.ids[content.index()] = Uuid::from_u128(id.as_u128() ^ MEMBERSHIP_BITS);
            }
        }
    }

    /// Whether a relationship stands for one of any number of declarations in a body.
    fn is_declaration(&self, relationship: Position) -> bool {
        use crate::Class::*;
        let parsed = self.parsed;
        let Some(owner) = parsed
            .container(relationship)
            .map(|owner| parsed.class(owner))
        else {
            return false;
        };
        if matches!(
            owner,
            FeatureReferenceExpression | MetadataAccessExpression | FlowEnd | MultiplicityRange
        ) || owner.is_a(InstantiationExpression)
        {
            return false;
        }
        let member = parsed
            .first_content(relationship)
            .map(|member| parsed.class(member));
        match (parsed.class(relationship), member) {
            (Membership, _) => !matches!(owner, TransitionUsage | AssignmentActionUsage),
            (OwningMembership, Some(SuccessionAsUsage)) => owner != TransitionUsage,
            (OwningMembership, Some(Feature)) => !owner.is_a(Usage),
            (
                _,
                Some(
                    Documentation
                    | Multiplicity
                    | MultiplicityRange
                    | PayloadFeature
                    | ConjugatedPortDefinition,
                ),
            ) => false,
            (
                OwningMembership | FeatureMembership | VariantMembership | ElementFilterMembership,
                _,
            ) => true,
            (class, _) => class.is_a(Import) || class.is_a(RequirementConstraintMembership),
        }
    }

    /// Makes the key from the metaclasses, names and strings of a declaration.
    fn write_what_it_says(&mut self, relationship: Position) {
        let parsed = self.parsed;
        let mut waiting = vec![relationship];
        while let Some(element) = waiting.pop() {
            let class = parsed.class(element);
            // Whether these are there depends on other declarations.
            if class == Class::Multiplicity || class == Class::OwningMembership {
                waiting.extend(parsed.first_content(element));
                continue;
            }
            self.key.extend(["/", class.name()]);
            for (_, text) in parsed.strings(element) {
                self.key.extend([" ", text]);
            }
            for mention in &parsed.mentions[parsed.mentions_of(element)] {
                if let Aim::Name(name) = &mention.aim {
                    parsed
                        .segments(name)
                        .for_each(|(segment, _)| self.key.extend([" ", segment]));
                }
            }
            waiting.extend(
                parsed
                    .contents(element)
                    .filter(|&content| !self.is_declaration(content)),
            );
        }
        // The `then` before a declaration says nothing by itself.
        if parsed
            .first_content(relationship)
            .is_some_and(|it| self.leads_to_next_member(it))
            && let Some(next) = parsed
                .next_sibling(relationship)
                .and_then(|it| parsed.first_content(it))
        {
            let name = self
                .declared_name(next)
                .or_else(|| parsed.apparent_name(next));
            self.key
                .extend([" then ", name.unwrap_or(parsed.class(next).name())]);
        }
    }

    fn leads_to_next_member(&self, succession: Position) -> bool {
        let parsed = self.parsed;
        let target = parsed
            .contents(succession)
            .nth(1)
            .and_then(|it| parsed.first_content(it));
        parsed.class(succession) == Class::SuccessionAsUsage
            && target.is_some_and(|end| {
                parsed
                    .contents(end)
                    .all(|it| parsed.mentions_of(it).is_empty())
            })
    }

    /// Gives the standard ids to a top-level package and all inside it, and perhaps to its root namespace.
    fn assign_standard(&mut self, package: Position, dialect: Option<Dialect>, names_root: bool) {
        let parsed = self.parsed;
        let (Some(name), Some(membership)) =
            (self.declared_name(package), parsed.container(package))
        else {
            return;
        };
        let is_kerml = dialect.map_or_else(
            || library::is_package_of_kerml(name),
            |it| it == Dialect::KerML,
        );
        let specification = if is_kerml { "KerML" } else { "SysML" };
        let mut path = String::new();
        write_name(name, &mut path);
        let package_id = hash(
            Uuid::NAMESPACE_URL,
            &format!("https://www.omg.org/spec/{specification}/{path}"),
        );
        self.ids[package.index()] = package_id;
        self.ids[membership.index()] = hash(package_id, &format!("{path}/owningMembership"));
        if let Some(root) = parsed.container(membership).filter(|_| names_root) {
            self.ids[root.index()] = hash(package_id, &format!("{path}/owner"));
        }

        // Each element has its path, and whether that is a qualified name.
        let mut owners = vec![(package, path, true)];
        let mut names = crate::base::Set::with_hasher(self.uses.hasher().clone());
        while let Some((owner, owner_path, is_qualified)) = owners.pop() {
            if owner_path.len() > LONGEST_STANDARD_PATH {
                self.waiting.push(owner);
                continue;
            }
            let mut counts = [0, 0];
            for content in parsed.contents(owner) {
                let count = &mut counts[usize::from(parsed.is_owned_relationship(content))];
                *count += 1;
                let mut path = String::with_capacity(owner_path.len() + 32);
                path.push_str(&owner_path);
                let is_owning = is_qualified && parsed.class(content).is_a(Class::OwningMembership);
                let member = parsed.first_content(content).filter(|_| is_owning);
                let name = member.and_then(|member| self.standard_name(member, owner));
                // Only the first member with a name has the qualified name.
                if let (Some(member), Some(name)) =
                    (member, name.filter(|it| names.insert((owner, it.clone()))))
                {
                    path.push_str("::");
                    write_name(&name, &mut path);
                    self.ids[member.index()] = hash(package_id, &path);
                    self.ids[content.index()] =
                        hash(package_id, &format!("{path}/owningMembership"));
                    owners.push((member, path, true));
                } else {
                    _ = write!(path, "/{count}");
                    self.ids[content.index()] = hash(package_id, &path);
                    owners.push((content, path, false));
                }
            }
        }
    }

    fn standard_name(
        &self,
        member: Position,
        owner: Position,
    ) -> Option<std::borrow::Cow<'a, str>> {
        if self.parsed.class(member) == Class::ConjugatedPortDefinition {
            return Some(format!("~{}", self.declared_name(owner)?).into());
        }
        let borrowed = || self.borrowed_names.get(&member).map(String::as_str);
        self.declared_name(member).or_else(borrowed).map(Into::into)
    }
}
