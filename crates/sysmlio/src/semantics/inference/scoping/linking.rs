//! Resolves all names of some text.
//!
//! What a name means may depend on any other: on an import, on a supertype, or on the name that a
//! feature takes from the one it redefines. Such dependencies form cycles. So there are rounds:
//!
//! 1. The first *guesses*. A name that needs another waits for it, on a stack of its own, and one that
//!    is waiting itself counts as absent. A feature without a name is taken to have the one that it
//!    seems to borrow, and imports are not filtered.
//! 2. The guesses that took a shortcut are checked by the full rules. Nearly always they were right.
//! 3. If not, every name is resolved again, given what the others mean so far, until that changes nothing.

use super::super::unlinked::{Progress, Unlinked};
use super::unsaid::{self, Unsaid};
use super::{Found, NameId, Number, Outcome, Path, Query, Resolver, Site};
use crate::base::{Map, Set};
use crate::semantics::Context;
use crate::semantics::parsed::{Aim, End, Parsed, WrittenName};
use crate::{Class, Error, ErrorKind};

/// Names that keep changing each other's meaning stay as this round leaves them.
const MAX_ROUNDS: usize = 12;
/// Looking for a suggestion compares a name with all that are visible, so only this many get one.
const MAX_SUGGESTIONS: usize = 200;

/// A name that leads nowhere.
pub(crate) struct UnresolvedName {
    pub mention: usize,
    /// The position of the first segment that was not found.
    pub segment: usize,
    /// What may have been meant in place of that segment.
    pub suggestion: Option<String>,
}

/// What was found out about parsed elements.
#[derive(Default)]
pub(crate) struct Linked {
    /// By mention, what it leads to.
    pub targets: Vec<Option<Number>>,
    /// These leave out a name after a dot whose left side is not resolved.
    pub unresolved: Vec<UnresolvedName>,
    pub unsaid: Unsaid,
}

/// Resolves the names of `parsed`, which may also lead into `context`. Only where inference
/// [is available](super::super::is_available).
pub(crate) fn link(context: &Context, parsed: &Parsed) -> Result<Linked, Error> {
    let unlinked = Unlinked {
        parsed,
        progress: (parsed.mentions.iter())
            .map(|mention| match mention.aim {
                Aim::Name(_) => Progress::Untried,
                Aim::Owned(owned) => Progress::Resolved(owned.number()),
            })
            .collect(),
        needed: Vec::new(),
        is_tentative: false,
        tentative_notes: Vec::new(),
        unowned: Map::with_hasher(context.store().hasher()),
    };
    let mut linker = Linker {
        resolver: Resolver::with_query(Query::with_unlinked(context, unlinked)),
        parsed,
        unsure: Vec::new(),
        written: Set::with_hasher(context.store().hasher()),
        segments: Vec::new(),
    };
    let linked = linker.run();
    // A model that an edit reads a snippet for lives on, and must not remember the snippet's elements.
    if parsed.host.is_some() {
        let query = &mut linker.resolver.query;
        query.forget_answers();
        query.unlinked = None;
        query.forget_answers();
    }
    linked.map_err(|_| {
        let message = "resolving the names takes more work than is allowed for a model of this size; \
                       it may have very long chains of specializations or imports";
        Error::new(ErrorKind::Limit, message)
    })
}

/// How one search for a mention's target went.
struct Attempt {
    target: Option<Number>,
    site: Site,
    outcome: Outcome,
    is_unsure: bool,
}

struct Linker<'m> {
    resolver: Resolver<'m>,
    parsed: &'m Parsed,
    /// The mentions whose guess may be wrong.
    unsure: Vec<usize>,
    /// Each segment of any name.
    written: Set<NameId>,
    /// A buffer for the name at hand.
    segments: Vec<NameId>,
}

impl<'m> Linker<'m> {
    fn unlinked(&mut self) -> &mut Unlinked<'m> {
        let unlinked = self.resolver.query.unlinked.as_mut();
        unlinked.expect("the query was made with it")
    }

    fn run(&mut self) -> Found<Linked> {
        let order = self.order();
        self.resolver.is_guessing = true;
        for &mention in &order {
            self.guess(mention)?;
        }
        self.resolver.is_guessing = false;
        let mut is_settled = self.check_guesses()?;
        for _ in 0..MAX_ROUNDS {
            if is_settled {
                break;
            }
            self.forget_names();
            self.resolver.query.forget_answers();
            is_settled = self.resolve_again(&order)?;
        }

        let progress = self.unlinked().progress.iter();
        let mut linked = Linked {
            targets: (progress.map(|&progress| match progress {
                Progress::Resolved(target) => Some(target),
                _ => None,
            }))
            .collect(),
            ..Linked::default()
        };
        self.explain_failures(&mut linked)?;
        linked.unsaid = unsaid::find(&mut self.resolver, self.parsed)?;
        Ok(linked)
    }

    /// Returns whether every guess was right.
    fn check_guesses(&mut self) -> Found<bool> {
        let resolver = &mut self.resolver;
        for (membership, name) in std::mem::take(&mut resolver.guessed_names) {
            // It may have a second name, which matters only if the text has that anywhere.
            let names = resolver.name_ids_of(membership)?;
            let is_missed = |&other: &NameId| other != name && self.written.contains(&other);
            if !names.contains(&Some(name)) || names.iter().flatten().any(is_missed) {
                return Ok(false);
            }
        }
        resolver.import_indexes = Default::default();
        for key in resolver.unsure.drain() {
            resolver.answers.remove(&key);
        }
        let unsure = std::mem::take(&mut self.unsure);
        self.resolve_again(&unsure)
    }

    /// Returns whether these mentions all keep their targets.
    fn resolve_again(&mut self, mentions: &[usize]) -> Found<bool> {
        self.index_unowned_relationships();
        let mut has_changed = false;
        for &mention in mentions {
            let target = self.attempt(mention)?.target;
            has_changed |= self.settle(mention, target);
        }
        Ok(!has_changed)
    }

    /// The mentions that are names. Imports come first, since nearly all others need them.
    fn order(&self) -> Vec<usize> {
        let mentions = &self.parsed.mentions;
        let names =
            (0..mentions.len()).filter(|&index| matches!(mentions[index].aim, Aim::Name(_)));
        let (mut order, others): (Vec<_>, Vec<_>) = names.partition(|&index| self.is_import(index));
        order.extend(others);
        order
    }

    fn is_import(&self, mention: usize) -> bool {
        let relationship = self.parsed.mentions[mention].relationship;
        self.parsed.class(relationship).is_a(Class::Import)
    }

    fn forget_names(&mut self) {
        let resolver = &mut self.resolver;
        resolver.own.clear();
        resolver.is_indexed = Default::default();
        resolver.import_indexes = Default::default();
        resolver.answers.clear();
    }

    /// Resolves one mention for the first time, after those that it needs.
    fn guess(&mut self, first: usize) -> Found<()> {
        let mut stack = vec![first];
        while let Some(&mention) = stack.last() {
            let progress = &mut self.unlinked().progress[mention];
            if !matches!(progress, Progress::Untried | Progress::Waiting) {
                stack.pop();
                continue;
            }
            *progress = Progress::Waiting;
            let Attempt {
                target, is_unsure, ..
            } = self.attempt(mention)?;
            let needed = std::mem::take(&mut self.unlinked().needed);
            self.resolver.step(needed.len())?;
            if needed.is_empty() {
                self.settle(mention, target);
                if is_unsure || target.is_none() || self.is_import(mention) {
                    self.unsure.push(mention);
                }
            } else {
                stack.extend(needed.into_iter().rev());
            }
        }
        Ok(())
    }

    /// Gives a mention its target, and returns whether that is a change.
    fn settle(&mut self, mention: usize, target: Option<Number>) -> bool {
        let progress = target.map_or(Progress::Failed, Progress::Resolved);
        let previous = std::mem::replace(&mut self.unlinked().progress[mention], progress);
        let relationship = self.parsed.mentions[mention].relationship.number();
        self.resolver
            .query
            .memory
            .targets
            .set(relationship, 0, None);
        previous != progress
    }

    fn name_of(&self, mention: usize) -> &'m WrittenName {
        match &self.parsed.mentions[mention].aim {
            Aim::Name(name) => name,
            Aim::Owned(_) => unreachable!("only names are resolved"),
        }
    }

    /// What a mention leads to as things stand.
    fn attempt(&mut self, index: usize) -> Found<Attempt> {
        let mention = &self.parsed.mentions[index];
        let (relationship, name) = (mention.relationship.number(), self.name_of(index));
        let resolver = &mut self.resolver;
        self.segments.clear();
        let texts = self.parsed.segments(name);
        (self.segments).extend(texts.map(|(text, _)| resolver.name_id(text.into())));
        self.written.extend(&self.segments);
        let path = Path {
            segments: &self.segments,
            is_global: name.is_global,
        };
        let first_text = self
            .parsed
            .segments(name)
            .next()
            .map_or("", |(text, _)| text);

        let mut site = resolver.site(relationship, mention.end)?;
        // In `import A::*; import A::b;` the first may bring another `A`, which has no `b`. So an import
        // gets a second try without the others. A guess begins with that try, so that the
        // imports of a namespace do not all wait for each other.
        site.ignores_imports = site.import.is_some() && resolver.is_guessing;
        let mut outcome = resolver.resolve(&site, path, first_text)?;
        if site.import.is_some() && matches!(outcome, Outcome::Stuck(..)) {
            site.ignores_imports ^= true;
            if let bound @ Outcome::Bound(_) = resolver.resolve(&site, path, first_text)? {
                outcome = bound;
            }
        }
        let target = match outcome {
            Outcome::Bound(binding) => resolver.target_through(relationship, binding),
            Outcome::Stuck(..) => None,
        };
        Ok(Attempt {
            target,
            site,
            outcome,
            is_unsure: resolver.end_attempt(),
        })
    }

    fn index_unowned_relationships(&mut self) {
        let parsed = self.parsed;
        let unlinked = self.unlinked();
        unlinked.unowned.clear();
        for (mention, &progress) in parsed.mentions.iter().zip(&unlinked.progress) {
            let class = parsed.class(mention.relationship);
            let names_subject = match mention.end {
                End::Source => class.is_a(Class::Specialization) || class == Class::TypeFeaturing,
                End::Target => class == Class::Annotation,
            };
            if let (true, Progress::Resolved(subject)) = (names_subject, progress) {
                let relationships = unlinked.unowned.entry(subject).or_default();
                relationships.push(mention.relationship.number());
            }
        }
    }

    fn explain_failures(&mut self, linked: &mut Linked) -> Found<()> {
        let mut suggestions_left = MAX_SUGGESTIONS;
        for (mention, target) in linked.targets.iter().enumerate() {
            if target.is_some() {
                continue;
            }
            // The other outcome is an alias whose own name has failed.
            let Attempt {
                site,
                outcome: Outcome::Stuck(segment, namespace),
                ..
            } = self.attempt(mention)?
            else {
                continue;
            };
            if self.follows_unresolved_name(&site, segment, namespace)? {
                continue;
            }
            let text = self.parsed.segments(self.name_of(mention)).nth(segment);
            let suggestion = match text.filter(|_| suggestions_left > 0) {
                Some((text, _)) => self.resolver.suggest(&site, namespace, text)?,
                None => None,
            };
            suggestions_left = suggestions_left.saturating_sub(1);
            linked.unresolved.push(UnresolvedName {
                mention,
                segment,
                suggestion,
            });
        }
        Ok(())
    }

    /// Whether a search failed only because the name to its left has.
    fn follows_unresolved_name(
        &mut self,
        site: &Site,
        segment: usize,
        namespace: Option<Number>,
    ) -> Found<bool> {
        if segment > 0 || site.looks_outwards {
            return Ok(segment > 0 && namespace.is_none());
        }
        let Some(start) = site.start else {
            return Ok(true);
        };
        self.resolver.ask(|query| {
            let expression = query.owner_through(start, Class::ReturnParameterMembership)?;
            match expression.filter(|&it| query.class(it) == Class::FeatureReferenceExpression) {
                Some(reference) => Ok(query.referent(reference)?.is_none()),
                None => Ok(false),
            }
        })
    }
}

impl Resolver<'_> {
    /// What a relationship leads to if its name has this binding.
    pub(super) fn target_through(
        &mut self,
        relationship: Number,
        binding: Number,
    ) -> Option<Number> {
        match self.query.class(relationship) {
            class if class.is_a(Class::MembershipImport) => Some(binding),
            Class::ConjugatedPortTyping => {
                let original = self.member(binding)?;
                let query = &mut self.query;
                let conjugate = query.first_member(original, Class::ConjugatedPortDefinition);
                conjugate.ok().flatten()
            }
            _ => self.member(binding),
        }
    }
}
