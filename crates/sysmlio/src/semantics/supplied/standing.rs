//! Decides whether the rest of the model holds what a supplied derived value says.
//!
//! Invariants:
//! - All redundant values can be dropped together. So where two rules read each other, as those for
//!   `owner` and `ownedElement` do, the verdict rests on stored values alone.
//! - A value does not become redundant because a rule was added for it. One that the metamodel
//!   derives from relationships which the model has, such as `inheritedFeature`, is so already.

use crate::base::Set;
use crate::base::metamodel::{Declaration, Slot, ValueType};
use crate::semantics::notation::split_qualified_name;
use crate::semantics::ownership::{is_unowned, owning_link};
use crate::semantics::{
    Answer, Known, Links, Node, OwnedAs, Unknown, features, names, rules, tree, types,
};
use crate::store::{Cell, IdNumber, Link, Stored, redundancy};
use crate::{Class, Property};

/// What a supplied derived value adds to the stored ones.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Standing {
    /// Nothing. It follows from stored values that the model has.
    Redundant,
    /// Its tool worked it out from what the rules lack: implied relationships, elements outside the
    /// model, or an older metamodel. It is kept, but only until something that it may rest on
    /// changes.
    Implied,
    /// It may be either implied or a source, or it follows from elements outside the model. So
    /// another export of the same model need not have it.
    Unconfirmed,
    /// It is the only source of a fact.
    Source,
}

use Standing::{Implied, Redundant, Source, Unconfirmed};

/// The standing of what the input gave for the derived property in `slot`.
pub(crate) fn standing(node: Node, slot: Slot) -> Standing {
    let Some(supplied) = node.supplied_at(slot) else {
        return Redundant;
    };
    let effective = node.declaration_at(slot);
    let verdict = match effective.property() {
        Property::Name | Property::ShortName => of_name(node, effective.property()),
        Property::QualifiedName => return of_qualified_name(node, supplied),
        Property::OwnedMemberName | Property::OwnedMemberShortName => {
            of_member_name(node, effective)
        }
        Property::MemberElementId | Property::OwnedMemberElementId => {
            source_unless(has_member(node))
        }
        Property::Text => of_text(node, supplied, effective),
        _ if effective.value_type() == ValueType::Boolean => of_boolean(node, supplied, effective),
        _ => of_references(node, &Answer::Cell(supplied).into_links(), effective),
    };
    let lacks_elements = || rules::has_rule(effective) && rules::compute(node, effective).is_err();
    match verdict {
        Redundant if lacks_elements() => Implied,
        verdict => verdict,
    }
}

/// Whether dropping the value in `slot` loses nothing, not even an answer.
pub(super) fn can_be_computed_again(node: Node, slot: Slot) -> bool {
    rules::has_rule(node.declaration_at(slot)) && standing(node, slot) == Redundant
}

/// Whether the rule for the property in `slot` gives another value than the supplied one.
pub(super) fn differs_from_rule(node: Node, slot: Slot) -> bool {
    let Some(supplied) = node.supplied_at(slot) else {
        return false;
    };
    rules::compute(node, node.declaration_at(slot))
        .is_ok_and(|computed| !is_same_answer(node, supplied, computed))
}

fn source_unless(is_held_elsewhere: bool) -> Standing {
    if is_held_elsewhere { Redundant } else { Source }
}

fn of_name(node: Node, property: Property) -> Standing {
    let declared = names::declared_twin(property);
    if node
        .supplied_text(declared)
        .is_some_and(|name| !name.is_empty())
    {
        return Redundant;
    }
    // Before 2023 `name` was stored, and there was no `declaredName`.
    let is_from_modern_tool = node.mentions(Property::DeclaredName);
    match names::repeats_borrowed_names(node) {
        Ok(true) => Redundant,
        Err(Unknown) if is_from_modern_tool => Unconfirmed,
        _ if !may_redefine_implicitly(node) => Source,
        _ if is_from_modern_tool && shows_inheritance(node) => Implied,
        _ => Unconfirmed,
    }
}

fn of_qualified_name(node: Node, supplied: Cell) -> Standing {
    let tells_of_owners =
        || matches!(supplied, Cell::Text(path) if split_qualified_name(path).len() > 1);
    match names::computed_qualified_name(node) {
        Err(Unknown) => Unconfirmed,
        // This is a stub, which stands for an element of another file by that name alone.
        Ok(None) if node.container().is_none() && node.contents().next().is_none() => Source,
        Ok(Some(_)) if names::is_at_top_level(node) && tells_of_owners() => Unconfirmed,
        Ok(_) => Redundant,
    }
}

fn has_member(membership: Node) -> bool {
    matches!(membership.link(Property::Target), Ok(Some(_)))
}

fn of_member_name(membership: Node, effective: &'static Declaration) -> Standing {
    if !has_member(membership) {
        return Source;
    }
    let Ok(Some(name)) = rules::compute(membership, effective).map(Answer::into_text) else {
        return Unconfirmed;
    };
    // Under the name that a plain membership stores, a differing value is an alias.
    let alias = effective
        .redefines()
        .find_map(|stored| membership.cell_named(stored.property().name()));
    source_unless(!matches!(alias, Some(Cell::Text(alias)) if !alias.is_empty() && alias != name))
}

fn of_text(requirement: Node, supplied: Cell, effective: &'static Declaration) -> Standing {
    let Ok(computed) = rules::compute(requirement, effective) else {
        return Unconfirmed;
    };
    // Tools differ in the white space that they keep.
    let has_same_words =
        |text: &str, body: &&str| text.split_whitespace().eq(body.split_whitespace());
    source_unless(match (supplied, &computed) {
        (Cell::Texts(texts), Answer::Texts(bodies)) => {
            let mut texts = requirement.store().texts.get_all(texts);
            texts.all(|text| bodies.iter().any(|body| has_same_words(text, body)))
        }
        _ => is_same_answer(requirement, supplied, computed),
    })
}

fn of_boolean(node: Node, supplied: Cell, effective: &'static Declaration) -> Standing {
    let is_true = |cell| matches!(cell, Cell::Boolean(true));
    let agrees =
        || rules::compute(node, effective).map(|computed| is_same_answer(node, supplied, computed));
    match effective.property() {
        // A plain feature stores this as `isVariable`, and it may have come under that name.
        Property::MayTimeVary
            if node
                .cell_named(Property::IsVariable.name())
                .is_some_and(is_true) =>
        {
            Unconfirmed
        }
        Property::IsReference if !node.mentions(Property::IsComposite) => {
            source_unless(agrees() == Ok(true))
        }
        Property::IsConjugated if is_true(supplied) => agrees().map_or(Unconfirmed, source_unless),
        // This was copied out of a library without the package around it.
        Property::IsLibraryElement if is_true(supplied) && node.container().is_none() => {
            if node.is_a(Class::LibraryPackage) {
                Redundant
            } else {
                Unconfirmed
            }
        }
        _ => Redundant,
    }
}

fn of_references(node: Node, supplied: &Links, effective: &'static Declaration) -> Standing {
    if supplied.is_empty() {
        return Redundant;
    }
    if redundancy::is_gathered(effective) {
        return of_gathered_list(node, supplied, effective);
    }
    match effective.property() {
        Property::Owner => of_owner(node),
        Property::OwnedElement => of_owned_elements(node, supplied, effective),
        _ if is_end(effective) => of_end(node, supplied, effective),
        _ if types::holds_types(node, effective) => of_types(node, supplied, effective),
        _ => of_other_references(node, supplied, effective),
    }
}

/// Such a list holds a fact of its own only where a script has used it to say what it owns.
fn of_gathered_list(node: Node, supplied: &Links, effective: &Declaration) -> Standing {
    let may_stand_for_ownership = matches!(
        effective.property(),
        Property::Member | Property::Feature | Property::Usage
    ) && node.supplied(Property::OwnedRelationship).is_none()
        && !shows_inheritance(node);
    let has_no_owner = |link| {
        let target = node.context().resolve(link);
        target.is_some_and(|target| target.container().is_none() && is_unowned(target))
    };
    source_unless(!may_stand_for_ownership || !supplied.iter().any(has_no_owner))
}

fn of_owner(node: Node) -> Standing {
    if owning_link(node, OwnedAs::Relationship).is_some() {
        return Redundant;
    }
    let Some(membership) = owning_link(node, OwnedAs::RelatedElement) else {
        return Source;
    };
    let membership = node.context().resolve(membership);
    match membership.and_then(|membership| owning_link(membership, OwnedAs::Relationship)) {
        Some(_) => Redundant,
        None => Unconfirmed,
    }
}

fn of_owned_elements(owner: Node, supplied: &Links, effective: &'static Declaration) -> Standing {
    let Ok(computed) = rules::compute(owner, effective) else {
        return Unconfirmed;
    };
    // The rule reads the forest, which then rests on this very list, if only for the order.
    if owner
        .contents()
        .any(|content| content.owned_as() == Some(OwnedAs::DirectElement))
    {
        return Source;
    }
    let has_place = |link| owner.context().resolve(link).is_some();
    source_unless(
        not_among(owner, supplied, computed.into_links().iter())
            .into_iter()
            .all(has_place),
    )
}

/// Whether it is a relationship's `source` or `target`, which a subclass has made derived.
pub(super) fn is_end(effective: &Declaration) -> bool {
    redefines_stored(effective, Property::Source) || redefines_stored(effective, Property::Target)
}

fn redefines_stored(effective: &Declaration, property: Property) -> bool {
    effective
        .redefines()
        .any(|redefined| redefined.property() == property && !redefined.is_derived())
}

/// Whether it is a relationship whose ends need be neither its owner nor what it owns.
pub(super) fn has_ends_elsewhere(node: Node) -> bool {
    [Class::Connector, Class::Association, Class::Annotation]
        .into_iter()
        .any(|class| node.is_a(class))
}

fn of_end(relationship: Node, supplied: &Links, effective: &'static Declaration) -> Standing {
    let is_source = redefines_stored(effective, Property::Source);
    if !has_ends_elsewhere(relationship) {
        // The rules for these read the forest, which may rest on this very value.
        let stored = if is_source {
            Property::OwningRelatedElement
        } else {
            Property::OwnedRelatedElement
        };
        return source_unless(relationship.supplied_link(stored).is_some());
    }
    let computed: Known<Links> = if relationship.is_a(Class::Annotation) {
        rules::compute(relationship, effective).map(Answer::into_links)
    } else if relationship.is_a(Class::Association) {
        Err(Unknown)
    } else {
        // The usual rules would read the supplied `source` and `target`.
        features::features_at_ends(relationship).map(|ends| match is_source {
            true => ends.first().into(),
            false => ends.iter().skip(1).collect(),
        })
    };
    match computed {
        Ok(computed) => source_unless(have_same_targets(relationship, &computed, supplied)),
        Err(Unknown) if may_have_ends(relationship) => Unconfirmed,
        Err(Unknown) => Source,
    }
}

/// Whether it owns an end, or may inherit ends that lead somewhere. The ends that a connection
/// inherits from its definition lead nowhere.
fn may_have_ends(relationship: Node) -> bool {
    let inherits = |content: Node| {
        content.is_a(Class::Specialization)
            && !content.is_a(Class::FeatureTyping)
            && !content.is_true(Property::IsImplied)
    };
    !features::owned_ends(relationship).is_ok_and(|ends| ends.is_empty())
        || relationship.contents().any(inherits)
}

/// For `type`, and for its subsets such as `partDefinition`.
fn of_types(feature: Node, supplied: &Links, effective: &Declaration) -> Standing {
    let is_subset = feature.slot(effective.property()) != feature.slot(Property::Type);
    let all_types = feature.supplied_links(Property::Type);
    if is_subset && not_among(feature, supplied, all_types.iter()).is_empty() {
        return Redundant;
    }
    if lacks_relationships(feature) {
        return Unconfirmed;
    }
    match types::from_owned_relationships(feature) {
        Ok(computed) if not_among(feature, supplied, computed.iter()).is_empty() => Redundant,
        // A tool that derives types gives `type` too.
        _ if !is_member(feature) || (is_subset && all_types.is_empty()) => Source,
        // A relationship names the feature that the types come from, in a library or another file.
        Err(Unknown) => Redundant,
        Ok(_) if shows_inheritance(feature) => Implied,
        Ok(_) if may_redefine_implicitly(feature) || all_lead_outside(feature, supplied) => {
            Unconfirmed
        }
        Ok(_) => Source,
    }
}

fn of_other_references(node: Node, supplied: &Links, effective: &'static Declaration) -> Standing {
    let is_complete = !lacks_relationships(node);
    let is_worked_out = is_complete && shows_inheritance(node);
    if is_worked_out && !rules::has_rule(effective) {
        return Redundant;
    }
    let computed = rules::compute(node, effective).map(Answer::into_links);
    let mut unexplained = not_among(node, supplied, computed.iter().flat_map(Links::iter));
    if unexplained.is_empty() {
        return Redundant;
    }
    unexplained.retain(|&link| !is_tied_by_relationship(node, link));
    if unexplained.is_empty() {
        // Tools give an owned relationship an `owningNamespace`, and count imports as members.
        let says_nothing_new = !rules::has_rule(effective)
            || matches!(
                effective.property(),
                Property::OwningNamespace | Property::OwnedMember
            );
        return if says_nothing_new { Redundant } else { Implied };
    }
    let unexplained: Links = unexplained.into_iter().collect();
    let is_within = |others: Vec<Link>| not_among(node, &unexplained, others).is_empty();
    match computed {
        _ if is_worked_out => Implied,
        Ok(computed) if !computed.is_empty() && is_within(stored_links_below(node)) => Implied,
        Ok(_) => Source,
        Err(Unknown) if !is_complete || lacks_membership(node) => {
            match is_within(principal_links(node)) {
                true => Redundant,
                false => Unconfirmed,
            }
        }
        Err(Unknown) if is_within(stored_links_below(node)) => Implied,
        Err(Unknown)
            if node
                .contents()
                .any(|owned| owned.is_a(Class::Specialization)) =>
        {
            Unconfirmed
        }
        Err(Unknown) => Source,
    }
}

/// Whether one of the two is an owned relationship of the other.
fn is_tied_by_relationship(node: Node, link: Link) -> bool {
    let ids = &node.store().ids;
    let is_owner = owning_link(node, OwnedAs::Relationship)
        .is_some_and(|owner| ids.number(owner) == ids.number(link));
    let is_owned_import = node
        .context()
        .resolve(link)
        .is_some_and(|target| target.is_a(Class::Import) && tree::parent(target) == Some(node));
    is_owner || is_owned_import
}

/// Whether its tool works out inheritance. Such a tool derives every value from relationships, so
/// none is a fact of its own.
pub(in crate::semantics) fn shows_inheritance(node: Node) -> bool {
    node.is_true(Property::IsImpliedIncluded)
        || node.supplied(Property::InheritedFeature).is_some()
        || node.supplied(Property::InheritedMembership).is_some()
}

/// Whether it has a role, such as parameter, end or subject, in which a feature redefines another
/// without saying so, and so takes that one's name and types.
pub(super) fn may_redefine_implicitly(node: Node) -> bool {
    let has_role = node.container().is_some_and(|(membership, _)| {
        membership.is_a(Class::OwningMembership)
            && !matches!(
                membership.class(),
                Some(Class::OwningMembership | Class::FeatureMembership)
            )
    });
    let is_part_of_flow = node.is_a(Class::PayloadFeature)
        || tree::parent(node).is_some_and(|owner| owner.is_a(Class::FlowEnd));
    node.is_a(Class::Feature)
        && is_member(node)
        && (has_role
            || is_part_of_flow
            || node.is_true(Property::IsEnd)
            || node.supplied(Property::Direction).is_some())
}

/// Whether a membership owns it. Tools that write no memberships leave out other relationships too.
fn is_member(node: Node) -> bool {
    owning_link(node, OwnedAs::RelatedElement).is_some()
}

/// Whether the relationship that owns it is outside the model, as in one page of a server's reply.
fn lacks_membership(node: Node) -> bool {
    OwnedAs::STORED
        .into_iter()
        .filter_map(|owned_as| owning_link(node, owned_as))
        .any(|link| node.context().resolve(link).is_none())
}

/// Whether it lists an owned relationship that is outside the model.
fn lacks_relationships(node: Node) -> bool {
    let listed = Links::from(node.supplied_links(Property::OwnedRelationship));
    listed
        .iter()
        .any(|link| node.context().resolve(link).is_none())
}

fn all_lead_outside(node: Node, links: &Links) -> bool {
    links
        .iter()
        .all(|link| node.context().resolve(link).is_none())
}

/// Its stored references, and the derived ones of which most others are selections.
fn principal_links(node: Node) -> Vec<Link> {
    let mut links: Vec<Link> = stored_links(node).collect();
    for property in [Property::Owner, Property::OwnedElement, Property::Type] {
        links.extend(node.supplied_links(property).iter());
    }
    links
}

fn stored_links(node: Node<'_>) -> impl Iterator<Item = Link> {
    node.distinct_links().filter_map(move |(field, link)| {
        let declaration = node.declaration_at(field.slot()?);
        (!declaration.is_derived() || is_end(declaration)).then_some(link)
    })
}

/// The stored references of the element and of what it holds, and its owner.
fn stored_links_below(top: Node) -> Vec<Link> {
    /// A transition's target lies deepest: in a chain, at the end of a succession that it owns.
    const LEVELS: usize = 8;

    let mut links: Vec<Link> = tree::parent(top).map(Node::as_link).into_iter().collect();
    let mut level = vec![top];
    for _ in 0..LEVELS {
        links.extend(level.iter().flat_map(|&node| stored_links(node)));
        level = level
            .into_iter()
            .flat_map(Node::contents)
            .filter(|content| content.owned_as() != Some(OwnedAs::DirectElement))
            .collect();
        links.extend(level.iter().map(|node| node.as_link()));
    }
    links
}

/// Those of `links` whose target none of `others` has.
fn not_among(node: Node, links: &Links, others: impl IntoIterator<Item = Link>) -> Vec<Link> {
    let ids = &node.store().ids;
    // Mostly both lists are equal, which needs no set.
    let mut others = others.into_iter().peekable();
    let mut remaining = links.iter().peekable();
    let mut passed = Vec::new();
    while let Some(link) = remaining.next_if(|link| others.peek() == Some(link)) {
        others.next();
        passed.push(link);
    }
    if remaining.peek().is_none() {
        return Vec::new();
    }
    let mut known = Set::with_hasher(node.store().hasher());
    known.extend(
        passed
            .into_iter()
            .chain(others)
            .map(|link| ids.number(link)),
    );
    // References by name alone all have the nil number, and are not repetitions of each other.
    known.remove(&IdNumber::NIL);
    remaining
        .filter(|&link| !known.contains(&ids.number(link)))
        .collect()
}

fn have_same_targets(node: Node, left: &Links, right: &Links) -> bool {
    let ids = &node.store().ids;
    let is_same = |(left, right): (Link, Link)| left == right || ids.same_target(left, ids, right);
    left.iter().count() == right.iter().count() && left.iter().zip(right.iter()).all(is_same)
}

pub(super) fn is_same_answer(node: Node, supplied: Cell, computed: Answer) -> bool {
    let store = node.store();
    match (supplied, computed) {
        (Cell::Link(_) | Cell::Links(_), computed) => have_same_targets(
            node,
            &Answer::Cell(supplied).into_links(),
            &computed.into_links(),
        ),
        (Cell::Texts(supplied), Answer::Texts(computed)) => {
            store.texts.get_all(supplied).eq(computed)
        }
        (Cell::Text(_) | Cell::OwnId(_), computed) => {
            computed.into_text() == Answer::Cell(supplied).into_text()
        }
        (_, Answer::Cell(computed)) => store.same_cell(supplied, computed),
        _ => false,
    }
}
