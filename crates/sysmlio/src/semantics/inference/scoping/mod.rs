//! Name resolution, by KerML 8.2.3.5: which element a name means where it is written.
//!
//! The reader of text asks that for each name. The writer asks it for the names that it might write.
//!
//! | Module | Job |
//! |---|---|
//! | [`sites`] | Where the search for a name begins, which depends on the relationship that has it |
//! | [`members`] | What a namespace owns or inherits under a name |
//! | [`imports`] | What it imports under a name |
//! | [`linking`] | Resolves all names of some text, each of which may depend on others |
//! | [`suggestions`] | What a name that does not resolve may have meant |
//! | [`unsaid`] | What else a reader of text can know only once its names are resolved |
//! | [`shortest`] | The shortest name that leads to an element |
//!
//! A search gives a *binding*: the membership that has the name. A top-level element of a partial
//! model has none, and is its own binding.
//!
//! Where the specification calls a name ambiguous, the first member wins, as in the OMG's Pilot
//! Implementation: owned ones, then inherited ones, then imported ones. Like that, a search passes over
//! a member of the wrong metaclass.

mod imports;
mod linking;
mod members;
mod shortest;
mod sites;
mod suggestions;
mod unsaid;

use std::borrow::Cow;

pub(crate) use self::linking::{Linked, UnresolvedName, link};
pub(crate) use self::shortest::Preference;
use self::sites::Site;
use super::number_table::NumberTable;
use super::{Found, List, Number, Query, Stop};
use crate::base::{Map, Set};
use crate::semantics::{Context, names, tree};
use crate::{Class, Property};

/// Stands for one name, so that tables need not hash its text again.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct NameId(u32);

/// What a search is for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Wish {
    name: NameId,
    class: Class,
}

/// Which members of a namespace a search may see.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Access {
    All,
    NotPrivate,
    Public,
}

/// What is remembered about a namespace.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    /// The binding that a type passes on to those that specialize it.
    Offered(Number, Wish),
    Imported(Number, Wish, Access),
    /// A type among its supertypes, or itself, that has imports. Once this is known, they are all indexed.
    Importer(Number),
    /// The features that a type's own redefine, each followed by the one that does.
    Replaced(Number),
}

/// A qualified name.
#[derive(Clone, Copy)]
struct Path<'a> {
    segments: &'a [NameId],
    is_global: bool,
}

/// How a search ended.
#[derive(Clone, Copy)]
enum Outcome {
    Bound(Number),
    /// The segment at this position is not in this namespace, or for the first, in any around it.
    Stuck(usize, Option<Number>),
}

/// Answers questions about the names of one model.
pub(crate) struct Resolver<'m> {
    query: Query<'m>,
    name_ids: Map<Cow<'m, str>, NameId>,
    /// The public bindings of all root namespaces.
    globals: Map<NameId, Vec<Number>>,
    /// The own memberships of each namespace that is marked in `is_indexed`, by name.
    own: Map<(Number, NameId), List>,
    is_indexed: NumberTable<bool>,
    /// By name, whether any of those namespaces that is a type has it. Most names are of no type's member.
    is_in_a_type: Vec<bool>,
    /// For a namespace inside an expression, the nearest one outside.
    outside_expression: NumberTable<Option<Number>>,
    /// Whether a namespace has imports, once that is known.
    has_imports: NumberTable<Option<bool>>,
    import_indexes: imports::Indexes,
    answers: Map<Key, List>,
    /// The answers that hold only for the present attempt.
    tentative: Vec<Key>,
    /// Whether it takes shortcuts that do not depend on other names. See [`linking`].
    is_guessing: bool,
    /// Whether the present attempt has taken a shortcut through imports, and the answers that have.
    is_unsure: bool,
    unsure: Set<Key>,
    /// The memberships whose members were guessed to have a name, each with that.
    guessed_names: Vec<(Number, NameId)>,
    /// How many searches of imports are under way. Each may need an inherited member, and that another.
    import_depth: usize,
    steps_left: usize,
}

impl<'m> Resolver<'m> {
    /// Only where inference [is available](super::is_available).
    pub fn new(context: &'m Context) -> Self {
        Self::with_query(Query::new(context))
    }

    fn with_query(query: Query<'m>) -> Self {
        let hasher = query.context.store().hasher();
        let mut resolver = Self {
            steps_left: query.size_limit().saturating_mul(10),
            query,
            name_ids: Map::with_hasher(hasher.clone()),
            globals: Map::with_hasher(hasher.clone()),
            own: Map::with_hasher(hasher.clone()),
            is_indexed: NumberTable::default(),
            is_in_a_type: Vec::new(),
            outside_expression: NumberTable::default(),
            has_imports: NumberTable::default(),
            import_indexes: imports::Indexes::default(),
            answers: Map::with_hasher(hasher.clone()),
            is_unsure: false,
            unsure: Set::with_hasher(hasher),
            guessed_names: Vec::new(),
            tentative: Vec::new(),
            is_guessing: false,
            import_depth: 0,
        };
        resolver.index_globals();
        resolver
    }

    fn index_globals(&mut self) {
        let parsed = self.query.unlinked.iter();
        let parsed = parsed.flat_map(|unlinked| &unlinked.parsed.roots);
        let mut tops: Vec<_> = parsed.map(|root| (root.number(), true)).collect();
        let stored = tree::roots(self.query.context);
        tops.extend(stored.map(|top| (top.number(), names::is_root_namespace(top))));
        for (top, is_root_namespace) in tops {
            let bindings = match is_root_namespace {
                true => self.query.relationships(top),
                false => List::One(top),
            };
            for binding in bindings.iter() {
                if !self.may_see(binding, Access::Public) {
                    continue;
                }
                for name in self.declared_names(binding).into_iter().flatten() {
                    let name = self.name_id(name.into());
                    self.globals.entry(name).or_default().push(binding);
                }
            }
        }
    }

    fn name_id(&mut self, name: Cow<'m, str>) -> NameId {
        let next = NameId(self.name_ids.len() as u32);
        *self.name_ids.entry(name).or_insert(next)
    }

    /// Counts work that can grow faster than the model.
    fn step(&mut self, count: usize) -> Found<()> {
        self.steps_left = self.steps_left.checked_sub(count).ok_or(Stop::Limit)?;
        Ok(())
    }

    /// A rule's answer. One that needs a missing element is empty, so other names still resolve.
    fn ask<T: Default>(&mut self, rule: impl FnMut(&mut Query<'m>) -> Found<T>) -> Found<T> {
        match self.query.settle(rule) {
            Err(Stop::Limit) => Err(Stop::Limit),
            answer => Ok(answer.unwrap_or_default()),
        }
    }

    fn recall(&mut self, key: Key) -> Option<Option<Number>> {
        let answer = self.answers.get(&key)?.first();
        self.is_unsure |= !self.unsure.is_empty() && self.unsure.contains(&key);
        Some(answer)
    }

    fn remember(&mut self, key: Key, answer: List) {
        if self.is_unsure {
            self.unsure.insert(key);
        }
        if self.query.is_tentative() {
            self.tentative.push(key);
        }
        self.answers.insert(key, answer);
    }

    /// Returns whether the attempt's result may be wrong.
    fn end_attempt(&mut self) -> bool {
        let is_unsure = std::mem::take(&mut self.is_unsure) || self.query.is_tentative();
        self.query.end_attempt();
        for key in self.tentative.drain(..) {
            self.answers.remove(&key);
        }
        is_unsure
    }

    /// The element that a binding names.
    fn member(&mut self, binding: Number) -> Option<Number> {
        match self.query.is_a(binding, Class::Membership) {
            true => self.query.target(binding),
            false => Some(binding),
        }
    }

    fn may_see(&self, relationship: Number, access: Access) -> bool {
        access == Access::All
            || match self.query.text(relationship, Property::Visibility) {
                Some("private") => false,
                Some("protected") => access == Access::NotPrivate,
                _ => true,
            }
    }

    /// Whether a binding names an element of this metaclass. An unknown element may be of any.
    fn fits(&mut self, binding: Number, class: Class) -> bool {
        class == Class::Element
            || self.member(binding).is_some_and(|member| {
                let found = self.query.class(member);
                found.is_a(class) || found == Class::Element
            })
    }

    /// What a name means at a site.
    fn resolve(&mut self, site: &Site, path: Path, first_text: &str) -> Found<Outcome> {
        let first = self.wish_at(site, path, 0);
        let mut scope = site.start.filter(|_| !path.is_global);
        let mut inner = None;
        while let Some(namespace) = scope {
            self.step(1)?;
            if let Some(binding) = self.local(site, namespace, inner, first)? {
                let mut outcome = self.descend(site, path, binding)?;
                // A namespace that is not valid may have several members of one name.
                for namesake in self.own(namespace, first.name)?.iter().skip(1) {
                    if matches!(outcome, Outcome::Stuck(..)) && self.fits(namesake, first.class) {
                        outcome = self.descend(site, path, namesake)?;
                    }
                }
                return Ok(outcome);
            }
            inner = Some(namespace);
            scope = self.parent_namespace(namespace);
            scope = scope.filter(|_| site.looks_outwards);
        }
        let mut outcome = Outcome::Stuck(0, None);
        if !site.looks_outwards && !path.is_global {
            return Ok(outcome);
        }
        // Several files may each have a part of one package.
        let mut index = 0;
        while let Some(binding) = self.global(first.name, first_text, index) {
            self.step(1)?;
            index += 1;
            if self.fits(binding, first.class) {
                outcome = self.descend(site, path, binding)?;
                if matches!(outcome, Outcome::Bound(_)) {
                    break;
                }
            }
        }
        Ok(outcome)
    }

    /// One of the top-level bindings with this name. The standard library's is the last.
    fn global(&mut self, name: NameId, text: &str, index: usize) -> Option<Number> {
        let of_model = self.globals.get(&name).map_or(&[][..], Vec::as_slice);
        if index != of_model.len() {
            return of_model.get(index).copied();
        }
        let package = self.query.outline_package(text)?;
        self.query.container(package)
    }

    fn wish_at(&self, site: &Site, path: Path, position: usize) -> Wish {
        Wish {
            name: path.segments[position],
            class: match position + 1 == path.segments.len() {
                true => site.class,
                false => Class::Namespace,
            },
        }
    }

    /// Follows the segments after the first, which has led to `binding`.
    fn descend(&mut self, site: &Site, path: Path, mut binding: Number) -> Found<Outcome> {
        let site = &Site {
            ignores_imports: false,
            ..*site
        };
        for position in 1..path.segments.len() {
            let Some(namespace) = self.member(binding) else {
                return Ok(Outcome::Stuck(position, None));
            };
            let wish = self.wish_at(site, path, position);
            match self.any_member(site, namespace, wish, site.qualified_access, None)? {
                Some(found) => binding = found,
                None => return Ok(Outcome::Stuck(position, Some(namespace))),
            }
        }
        Ok(Outcome::Bound(binding))
    }

    /// Looks in one of the namespaces around a site. `inner` is the element that the search comes from.
    fn local(
        &mut self,
        site: &Site,
        namespace: Number,
        inner: Option<Number>,
        wish: Wish,
    ) -> Found<Option<Number>> {
        if site.is_redefinition
            && site.start == Some(namespace)
            && self.query.is_a(namespace, Class::Type)
        {
            return self.inherited(namespace, wish, None);
        }
        let access = match site.looks_outwards {
            true => Access::All,
            false => Access::NotPrivate,
        };
        self.any_member(site, namespace, wish, access, inner)
    }

    /// The owned, inherited or imported member.
    fn any_member(
        &mut self,
        site: &Site,
        namespace: Number,
        wish: Wish,
        access: Access,
        inner: Option<Number>,
    ) -> Found<Option<Number>> {
        for membership in self.own(namespace, wish.name)?.iter() {
            if self.may_see(membership, access) && self.suits(site, membership, wish)? {
                return Ok(Some(membership));
            }
        }
        if let Some(inherited) = self.inherited(namespace, wish, inner)?
            && self.may_see(inherited, access)
            && let Some(kept) = self.unless_replaced(
                namespace,
                inherited,
                wish.name,
                site.declarer.filter(|_| site.is_redefinition),
            )?
            && self.suits(site, kept, wish)?
        {
            return Ok(Some(kept));
        }
        if site.ignores_imports {
            return Ok(None);
        }
        match self.imported(namespace, wish, access, site.import)? {
            Some(imported) if self.suits(site, imported, wish)? => Ok(Some(imported)),
            _ => Ok(None),
        }
    }
}
