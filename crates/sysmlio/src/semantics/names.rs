//! Names, short names and qualified names.
//!
//! A feature that declares no name takes that of its *naming feature*, which is mostly the one that
//! it redefines. Such chains can be long, so their results are remembered.

use std::borrow::Cow;
use std::ops::ControlFlow::{self, Break, Continue};

use super::memo::Packed;
use super::notation::write_name;
use super::ownership::{is_unowned, owning_link};
use super::{Known, Node, OwnedAs, Unknown, features, library, name_index, tree};
use crate::base::Set;
use crate::store::{Cell, Link, RowId, Stored};
use crate::{Class, Property};

/// A name, or the knowledge that there is none.
type Name<'m> = Known<Option<Cow<'m, str>>>;

/// Whether the input gives it any name or short name.
#[inline]
pub(super) fn has_supplied_name(node: Node) -> bool {
    [
        Property::DeclaredName,
        Property::Name,
        Property::DeclaredShortName,
        Property::ShortName,
    ]
    .into_iter()
    .any(|property| node.supplied(property).is_some())
}

/// Its `name` or `shortName`, whichever `property` is, supplied or computed.
pub(crate) fn effective_name(node: Node<'_>, property: Property) -> Name<'_> {
    match node.supplied_text(property) {
        Some(name) => Ok(Some(name.into())),
        None => computed_name(node, property),
    }
}

/// Its name, or else its short name.
pub(crate) fn name_or_short_name(node: Node<'_>) -> Name<'_> {
    match effective_name(node, Property::Name)? {
        Some(name) => Ok(Some(name)),
        None => effective_name(node, Property::ShortName),
    }
}

/// The stored property from which `name` or `shortName` is derived.
pub(super) fn declared_twin(property: Property) -> Property {
    debug_assert!(matches!(property, Property::Name | Property::ShortName));
    if property == Property::Name {
        Property::DeclaredName
    } else {
        Property::DeclaredShortName
    }
}

pub(crate) fn has_declared_name(node: Node) -> bool {
    node.supplied(Property::DeclaredName).is_some()
        || node.supplied(Property::DeclaredShortName).is_some()
}

/// Its `name` or `shortName` by the rule, whatever the input supplied for that.
pub(super) fn computed_name<'m>(node: Node<'m>, property: Property) -> Name<'m> {
    let declared = declared_twin(property);
    let supplied_name = |other: Node<'m>| {
        other
            .supplied_text(property)
            .or_else(|| other.supplied_text(declared))
    };

    if let Some(name) = node.supplied_text(declared) {
        return Ok(Some(name.into()));
    }
    if node.is_a(Class::ConjugatedPortDefinition) && property == Property::Name {
        let original_name = node
            .target(Property::OwningNamespace)?
            .and_then(supplied_name);
        return Ok(original_name.map(|name| format!("~{name}").into()));
    }
    if !node.is_a(Class::Feature) || has_supplied_name(node) {
        return Ok(None);
    }

    let context = node.context();
    let source =
        match context
            .cache
            .name_sources
            .follow(node, NameSource::Nowhere, step_towards_name)
        {
            NameSource::Nowhere => return Ok(None),
            NameSource::Unknown => return Err(Unknown),
            NameSource::Feature(row_id) => context.node(row_id),
        };
    if has_supplied_name(source) {
        return Ok(supplied_name(source).map(Cow::from));
    }
    // The chain leaves the model. A name is needed often enough to be looked up in the standard
    // library here, and a short name is left to inference.
    let outside = naming_feature(source)?
        .and_then(|link| library::unqualified_name(context.store().ids.id(link)));
    match outside {
        Some(name) if property == Property::Name => Ok(Some(name.into())),
        _ => Err(Unknown),
    }
}

/// The element of the model from which it takes its name, if it declares none.
pub(super) fn lender(node: Node<'_>) -> Option<Node<'_>> {
    if node.is_a(Class::ConjugatedPortDefinition) {
        return tree::parent(node);
    }
    if !node.is_a(Class::Feature) || has_declared_name(node) {
        return None;
    }
    node.context().resolve(naming_feature(node).ok()??)
}

/// Whether the `name` and `shortName` that it supplies are the ones that it would take from another
/// element without them.
pub(super) fn repeats_borrowed_names(node: Node) -> Known<bool> {
    let supplied = |property| node.supplied_text(property);
    if node.is_a(Class::ConjugatedPortDefinition) {
        let is_original = |owner: Node| !owner.is_a(Class::ConjugatedPortDefinition);
        return Ok(supplied(Property::ShortName).is_none()
            && lender(node).is_some_and(is_original)
            && computed_name(node, Property::Name)?.as_deref() == supplied(Property::Name));
    }
    if !node.is_a(Class::Feature) || has_declared_name(node) || is_kept_by_lean_forms(node) {
        return Ok(false);
    }
    let Some(link) = naming_feature(node)? else {
        return Ok(false);
    };
    let Some(lender) = node.context().resolve(link) else {
        let name = library::unqualified_name(node.store().ids.id(link)).ok_or(Unknown)?;
        let is_library_name = supplied(Property::Name) == Some(name);
        return match is_library_name && supplied(Property::ShortName).is_none() {
            true => Ok(true),
            false => Err(Unknown),
        };
    };
    for property in [Property::Name, Property::ShortName] {
        if let Some(name) = supplied(property)
            && effective_name(lender, property)?.as_deref() != Some(name)
        {
            return Ok(false);
        }
    }
    let memo = &node.context().cache.is_name_grounded;
    Ok(memo.follow(lender, false, step_towards_declaration))
}

/// Whether it is a transition's payload or a `variant perform a.b`. Lean forms have always kept the
/// names that a file gives those, and what they drop must not grow.
fn is_kept_by_lean_forms(feature: Node) -> bool {
    let performs_chain = || {
        let subsetting = feature.first_owned(Class::ReferenceSubsetting);
        feature.is_a(Class::PerformActionUsage)
            && feature
                .container()
                .is_some_and(|(membership, _)| membership.is_a(Class::VariantMembership))
            && matches!(subsetting, Ok(Some(subsetting)) if subsetting.contents().next().is_some())
    };
    features::trigger_payload(feature).is_some() || performs_chain()
}

/// Features that redefine each other in a cycle must not all lose their names. Neither must those of
/// a file from before 2023, where each `name` was stored.
fn step_towards_declaration(feature: Node<'_>) -> ControlFlow<bool, Node<'_>> {
    match lender(feature) {
        Some(next) => Continue(next),
        None => Break(
            feature.mentions(Property::DeclaredName) || feature.supplied(Property::Name).is_none(),
        ),
    }
}

/// Where a chain of naming features ends.
#[derive(Clone, Copy)]
pub(super) enum NameSource {
    /// At a feature without a name, or in a cycle.
    Nowhere,
    /// At a feature whose relationships the model lacks.
    Unknown,
    /// At a feature that has a name, or that takes one from outside the model.
    Feature(RowId),
}

impl Packed for NameSource {
    fn pack(self) -> u32 {
        match self {
            Self::Nowhere => 0,
            Self::Unknown => 1,
            Self::Feature(row_id) => row_id.index() as u32 + 2,
        }
    }

    fn unpack(number: u32) -> Self {
        match number {
            0 => Self::Nowhere,
            1 => Self::Unknown,
            _ => Self::Feature(RowId::new(number as usize - 2)),
        }
    }
}

fn step_towards_name(feature: Node<'_>) -> ControlFlow<NameSource, Node<'_>> {
    let ends_here = Break(NameSource::Feature(feature.row_id()));
    if has_supplied_name(feature) {
        return ends_here;
    }
    match naming_feature(feature) {
        Ok(Some(link)) => feature.context().resolve(link).map_or(ends_here, Continue),
        Ok(None) => Break(NameSource::Nowhere),
        Err(Unknown) => Break(NameSource::Unknown),
    }
}

/// The feature whose name it takes if it has none.
fn naming_feature(feature: Node) -> Known<Option<Link>> {
    let is_member_through = |class| {
        feature
            .container()
            .is_some_and(|(membership, _)| membership.is_a(class))
    };
    let target_of_first = |class| {
        let relationship = feature.first_owned(class)?;
        Ok(relationship.and_then(|relationship| relationship.supplied_link(Property::Target)))
    };

    if let Some(payload) = features::trigger_payload(feature) {
        return Ok(Some(payload.as_link()));
    }
    let is_required_constraint = feature.is_a(Class::ConstraintUsage)
        && is_member_through(Class::RequirementConstraintMembership);
    if (is_required_constraint || feature.is_a(Class::PerformActionUsage))
        && let Some(referenced) = features::referenced_feature_target(feature)?
    {
        return Ok(Some(referenced));
    }
    if feature.is_a(Class::Usage) && is_member_through(Class::VariantMembership) {
        return target_of_first(Class::ReferenceSubsetting);
    }
    target_of_first(Class::Redefinition)
}

/// The namespace that owns it as a member. Files from before 2022 own through plain memberships, so
/// any counts.
pub(super) fn owning_namespace(node: Node) -> Known<Option<Link>> {
    let Some(link) = owning_link(node, OwnedAs::RelatedElement) else {
        // Some tools give an owned relationship an `owner`, but it is no member of that.
        let is_owned_relationship = owning_link(node, OwnedAs::Relationship).is_some();
        return Ok(owning_link(node, OwnedAs::DirectElement).filter(|_| !is_owned_relationship));
    };
    let relationship = node.follow(link)?;
    if !relationship.is_a(Class::Membership) {
        return Ok(None);
    }
    Ok(owning_link(relationship, OwnedAs::Relationship))
}

/// Its `qualifiedName` by the rule. It has none unless it and every namespace around it has a name
/// of its own.
pub(super) fn computed_qualified_name(node: Node<'_>) -> Name<'_> {
    // From the element outwards.
    let mut names = Vec::new();
    let mut qualified_name = String::new();
    let mut member = node;
    loop {
        let Some(name) = name_or_short_name(member)? else {
            return Ok(None);
        };
        names.push(name);
        let namespace = match scope_of(member)? {
            Scope::TopLevel => break,
            Scope::NotAMember => return Ok(None),
            Scope::Namespace(namespace) => namespace,
        };
        if is_shadowed(member, namespace) {
            return Ok(None);
        }
        if is_root_namespace(namespace) {
            break;
        }
        if let Some(supplied) = namespace.supplied_text(Property::QualifiedName) {
            qualified_name.push_str(supplied);
            break;
        }
        member = namespace;
    }
    for name in names.iter().rev() {
        if !qualified_name.is_empty() {
            qualified_name.push_str("::");
        }
        write_name(name, &mut qualified_name);
    }
    Ok(Some(qualified_name.into()))
}

/// Where an element's name holds.
#[derive(PartialEq)]
enum Scope<'m> {
    /// Nothing owns it.
    TopLevel,
    /// Something other than a membership owns it.
    NotAMember,
    Namespace(Node<'m>),
}

/// This climbs the forest and not the back-pointers, so repeating it always comes to an end.
fn scope_of(node: Node<'_>) -> Known<Scope<'_>> {
    let top_level_if_unowned = |root| {
        if is_unowned(root) {
            Ok(Scope::TopLevel)
        } else {
            Err(Unknown)
        }
    };
    let membership = match node.container() {
        None => return top_level_if_unowned(node),
        Some((owner, OwnedAs::DirectElement)) => return Ok(Scope::Namespace(owner)),
        Some((container, OwnedAs::RelatedElement)) if container.is_a(Class::Membership) => {
            container
        }
        Some(_) => return Ok(Scope::NotAMember),
    };
    match membership.container() {
        Some((namespace, _)) => Ok(Scope::Namespace(namespace)),
        None => top_level_if_unowned(membership),
    }
}

/// Whether the model has no namespace around it.
pub(super) fn is_at_top_level(node: Node) -> bool {
    scope_of(node) == Ok(Scope::TopLevel)
}

/// Whether it is the unnamed namespace around a file's top-level elements. Some tools name that
/// after the file.
pub(crate) fn is_root_namespace(node: Node) -> bool {
    node.container().is_none()
        && is_unowned(node)
        && (node.class() == Some(Class::Namespace) || !has_supplied_name(node))
}

/// Whether an earlier member of `namespace` has the same name. Only the first has a qualified name.
fn is_shadowed(member: Node, namespace: Node) -> bool {
    let memo = &member.context().cache.is_shadowed;
    if let Some(is_shadowed) = memo.get(member) {
        return is_shadowed;
    }
    // Answering for all members at once keeps a wide namespace linear. But each edit forgets the
    // answers, so from the first one on the index gives just those that may have this name.
    let context = member.context();
    let siblings = if context.cache.is_being_edited {
        let mut namesakes = name_index::namesakes(member);
        name_index::sort_as_in_tree(&mut namesakes);
        namesakes
    } else {
        tree::children(namespace).collect()
    };
    let own_name = effective_name(member, Property::Name);
    let mut seen_names = Set::with_hasher(member.store().hasher());
    for sibling in siblings {
        let name = effective_name(sibling, Property::Name);
        // The index also gives those that have it as their short name, but not their namesakes.
        if context.cache.is_being_edited && name != own_name {
            continue;
        }
        let is_shadowed = match (name, scope_of(sibling)) {
            (Ok(Some(name)), Ok(Scope::Namespace(namespace))) => {
                !seen_names.insert((namespace.row_id(), name))
            }
            _ => false,
        };
        memo.set(sibling, is_shadowed);
    }
    memo.get(member) == Some(true)
}

/// Whether an element lies in a library package.
#[derive(Clone, Copy)]
pub(super) enum LibraryStatus {
    Outside,
    Inside,
    /// One of its owners is not in the model.
    Unknown,
}

impl Packed for LibraryStatus {
    fn pack(self) -> u32 {
        self as u32
    }

    fn unpack(number: u32) -> Self {
        [Self::Outside, Self::Inside, Self::Unknown][number as usize]
    }
}

/// Its `isLibraryElement` by the rule.
pub(super) fn computed_is_library_element<'m>(node: Node<'m>) -> Known<bool> {
    let step = |current: Node<'m>| match current.container() {
        _ if current.is_a(Class::LibraryPackage) => Break(LibraryStatus::Inside),
        Some((container, _)) => Continue(container),
        None if matches!(
            current.supplied(Property::IsLibraryElement),
            Some(Cell::Boolean(true))
        ) =>
        {
            Break(LibraryStatus::Inside)
        }
        None if is_unowned(current) => Break(LibraryStatus::Outside),
        None => Break(LibraryStatus::Unknown),
    };
    match node
        .context()
        .cache
        .library_status
        .follow(node, LibraryStatus::Outside, step)
    {
        LibraryStatus::Outside => Ok(false),
        LibraryStatus::Inside => Ok(true),
        LibraryStatus::Unknown => Err(Unknown),
    }
}
