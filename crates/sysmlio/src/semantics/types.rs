//! The types of a feature: its own, and those of the features that it subsets, conjugates or chains.
//!
//! Chains of such features can be long, so the answer for each link of a chain is remembered.

use std::sync::{Mutex, PoisonError};

use super::components::{self, Question, Visit};
use super::{Context, ElementNumber, Known, Links, Node, Unknown, scattered, supertypes, supplied};
use crate::base::metamodel::Declaration;
use crate::base::sorting;
use crate::base::{Map, Set};
use crate::store::{IdNumber, Link, Stored};
use crate::{Class, Property};

/// The types of one feature.
#[derive(Clone, Default)]
struct Types {
    /// Each type with the number of features that lie between, nearest first.
    found: Vec<(Link, usize)>,
    /// Whether there may be more, because the model lacks a feature or a relationship.
    is_incomplete: bool,
    /// Whether it lacks only features that an implied relationship leads to. Those give the
    /// library's most general types, which matter only where there is no other.
    lacks_implied: bool,
    /// Whether they rest on a relationship that its source does not own.
    has_unowned_relationship: bool,
}

/// The answers for the features that others take their types from.
#[derive(Default)]
pub(super) struct RememberedTypes(Mutex<Map<ElementNumber, Types>>);

/// Its `type` by the rule. Some tools give a type only under a narrower name, such as
/// `partDefinition`, and that counts too.
pub(super) fn computed(feature: Node<'_>) -> Known<Links<'_>> {
    let from_relationships = all_types(feature).into_links()?;
    let narrower = supplied_types(feature, false);
    if narrower.is_empty() {
        return Ok(from_relationships);
    }
    let mut types = Types::default();
    let all = narrower.into_iter().chain(from_relationships);
    types.found.extend(all.map(|link| (link, 0)));
    tidy(feature.context(), &mut types);
    Ok(types.found.into_iter().map(|(link, _)| link).collect())
}

/// The types that owned relationships give it, whatever it supplies itself. It gives none where
/// other relationships add to them.
pub(super) fn from_owned_relationships(feature: Node<'_>) -> Known<Links<'_>> {
    let mut types = all_types(feature);
    if types.has_unowned_relationship {
        // A supplied `type` then counts as more than the relationships say, and lean forms keep it.
        types.found.clear();
    }
    types.into_links()
}

fn all_types(feature: Node<'_>) -> Types {
    let context = feature.context();
    let (mut types, generals) = own_types_and_generals(feature);
    if !generals.is_empty() {
        let RememberedTypes(answers) = &context.cache.types;
        // An answer is whole before it is inserted, so a panic elsewhere leaves nothing wrong.
        let answers = &mut *answers.lock().unwrap_or_else(PoisonError::into_inner);
        for general in generals {
            let question = &mut TypesOfGenerals { context, answers };
            components::answer_from(general, question, feature.store().hasher());
            types.inherit(&answers[&general]);
        }
    }
    tidy(context, &mut types);
    types
}

/// Whether a derived property of `node` is a feature's `type`, or a subset such as `partDefinition`.
pub(super) fn holds_types(node: Node, effective: &Declaration) -> bool {
    fn is_within_type(declaration: &Declaration) -> bool {
        declaration.chain().any(|name| {
            (name.owner(), name.property()) == (Class::Feature, Property::Type)
                || name.subsets().any(is_within_type)
        })
    }
    // All of these hold classifiers or other types, which rules out most properties at once.
    let holds_classifiers = match effective.value_type() {
        crate::base::metamodel::ValueType::Reference(class) => {
            class == Class::Type || class.is_a(Class::Classifier)
        }
        _ => false,
    };
    holds_classifiers && node.is_a(Class::Feature) && is_within_type(effective)
}

/// The types that it supplies, unless its tool derived them from relationships.
pub(super) fn types_as_only_source(feature: Node<'_>) -> Links<'_> {
    let is_source = |slot| supplied::standing(feature, slot) == supplied::Standing::Source;
    if !feature.context().may_have_supplied_values()
        || (supplied::shows_inheritance(feature)
            && !feature.slot(Property::Type).is_some_and(is_source))
    {
        return Links::default();
    }
    supplied_types(feature, true).into_iter().collect()
}

/// What it supplies under the subsets of `type`, and if `with_type` is set under that too.
fn supplied_types(feature: Node, with_type: bool) -> Vec<Link> {
    let mut links = Vec::new();
    for &field in feature.fields() {
        if field.code().is_linking()
            && let Some(slot) = field.slot()
            && (with_type || Some(slot) != feature.slot(Property::Type))
            && holds_types(feature, feature.declaration_at(slot))
        {
            links.extend(Links::from(feature.store().link_list(feature.row(), field)));
        }
    }
    links
}

impl Types {
    fn inherit(&mut self, general: &Types) {
        let further = general.found.iter();
        self.found
            .extend(further.map(|&(link, distance)| (link, distance + 1)));
        self.is_incomplete |= general.is_incomplete;
        self.lacks_implied |= general.lacks_implied;
        self.has_unowned_relationship |= general.has_unowned_relationship;
    }

    fn into_links<'m>(self) -> Known<Links<'m>> {
        if self.is_incomplete || (self.lacks_implied && self.found.is_empty()) {
            return Err(Unknown);
        }
        Ok(self.found.into_iter().map(|(link, _)| link).collect())
    }
}

/// What its typings give, and the features from which it has more.
fn own_types_and_generals(feature: Node<'_>) -> (Types, Vec<ElementNumber>) {
    let mut types = Types::default();
    let mut generals = Vec::new();
    let Ok(mut relationships) = feature.owned(Class::Relationship) else {
        types.is_incomplete = true;
        return (types, generals);
    };
    let mut unowned = scattered::unowned_relationships(feature);
    unowned.retain(|relationship| relationship.is_a(Class::Specialization));
    types.has_unowned_relationship = !unowned.is_empty();
    relationships.extend(unowned);
    let all = relationships.iter().copied();
    let last_chaining = all
        .clone()
        .rfind(|relationship| relationship.is_a(Class::FeatureChaining));
    let giving_types = all.filter(|relationship| {
        relationship.is_a(Class::FeatureTyping)
            || relationship.is_a(Class::Conjugation)
            || (relationship.is_a(Class::Subsetting) && !relationship.is_a(Class::CrossSubsetting))
    });
    for relationship in giving_types.chain(last_chaining) {
        let Some(link) = relationship.supplied_link(Property::Target) else {
            continue;
        };
        if relationship.is_a(Class::FeatureTyping) {
            types.found.push((link, 0));
        } else if let Some(general) = feature.context().resolve(link) {
            generals.push(general.number());
        } else if relationship.is_true(Property::IsImplied) {
            types.lacks_implied = true;
        } else {
            types.is_incomplete = true;
        }
    }
    (types, generals)
}

struct TypesOfGenerals<'a> {
    context: &'a Context,
    answers: &'a mut Map<ElementNumber, Types>,
}

impl Question for TypesOfGenerals<'_> {
    fn is_answered(&mut self, feature: ElementNumber) -> bool {
        self.answers.contains_key(&feature)
    }

    fn successors(&mut self, feature: ElementNumber) -> Option<Vec<ElementNumber>> {
        Some(own_types_and_generals(self.context.numbered(feature)).1)
    }

    fn answer(&mut self, component: &[Visit]) -> Option<()> {
        let mut types = Types::default();
        for visit in component {
            let feature = self.context.numbered(visit.element);
            let (mut own, _) = own_types_and_generals(feature);
            // A tool that writes no typings has only the derived value.
            if own.found.is_empty() && visit.successors.is_empty() && !own.lacks_implied {
                let supplied = supplied_types(feature, true).into_iter();
                own.found.extend(supplied.map(|link| (link, 0)));
            }
            types.found.extend(own.found);
            types.is_incomplete |= own.is_incomplete;
            types.lacks_implied |= own.lacks_implied;
            types.has_unowned_relationship |= own.has_unowned_relationship;
            for general in &visit.successors {
                if let Some(inherited) = self.answers.get(general) {
                    types.inherit(inherited);
                }
            }
        }
        tidy(self.context, &mut types);
        for visit in component {
            self.answers.insert(visit.element, types.clone());
        }
        Some(())
    }
}

/// Puts the nearest types first, and drops repetitions and each type that another specializes.
fn tidy(context: &Context, types: &mut Types) {
    let found = &mut types.found;
    if found.len() < 2 {
        return;
    }
    let ids = &context.store().ids;
    sorting::sort_by_key(found, |&(_, distance)| distance);
    let mut seen = Set::with_hasher(context.store().hasher());
    // References by name alone all have the nil number, and are not repetitions of each other.
    found.retain(|&(link, _)| ids.number(link) == IdNumber::NIL || seen.insert(ids.number(link)));
    if found.len() < 2 {
        return;
    }

    let links: Vec<Link> = found.iter().map(|&(link, _)| link).collect();
    let specialized = supertypes::specialized_among(context, &links);
    let is_most_specific = |&(link, _): &(Link, usize)| !specialized.contains(&ids.number(link));
    // Types that specialize each other in a cycle all stay.
    if found.iter().any(is_most_specific) {
        found.retain(is_most_specific);
    }
}
