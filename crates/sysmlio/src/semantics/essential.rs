//! The *essential* values of an element: those that do not follow from the rest of the model.
//!
//! They are its stored properties, whatever is not understood, and the derived values that are the
//! only source of a fact (see [`redundancy`]). They are what `--properties stored` and `minimal`
//! write, and what `diff` compares.
//!
//! Invariant: each key comes at most once.

use super::{Answer, Known, Links, Node, NotAvailable, OwnedAs, features, rules};
use crate::base::Set;
use crate::base::metamodel::{Declaration, Slot, ValueType};
use crate::store::redundancy::{self, SHORTCUTS, StoredFacts};
use crate::store::{Cell, Code, Field, Key, Link, Store, Stored, is_literal_value};
use crate::{Class, Property};

/// What becomes of a stored property that has its default value.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Defaults {
    FillIn,
    LeaveOut,
}

/// Appends the essential values of `node`: first the irregular ones, and then the stored properties
/// in their order.
pub(crate) fn append_cells<'m>(
    node: Node<'m>,
    defaults: Defaults,
    cells: &mut Vec<(Key, Cell<'m>)>,
) {
    let start = cells.len();
    append_irregular_cells(node, cells);
    let irregular = start..cells.len();

    for (slot, declaration) in node.tag().effective_class().stored() {
        let is_irregular = |property: Property| {
            cells[irregular.clone()]
                .iter()
                .any(|(key, _)| *key == property.into())
        };
        let entry = match node.field_at(slot) {
            Some(field) => given_entry(node, slot, field, defaults, is_irregular),
            None => default_entry(node, declaration, defaults, is_irregular),
        };
        cells.extend(entry);
    }
    debug_assert!(has_distinct_keys(&cells[start..]));
}

fn has_distinct_keys(cells: &[(Key, Cell)]) -> bool {
    let keys: Set<Key> = cells.iter().map(|&(key, _)| key).collect();
    keys.len() == cells.len()
}

/// The entry for a stored property that `field` gives. `is_irregular` tells the keys that have been
/// written already.
#[inline]
fn given_entry(
    node: Node<'_>,
    slot: Slot,
    field: Field,
    defaults: Defaults,
    is_irregular: impl Fn(Property) -> bool,
) -> Option<(Key, Cell<'_>)> {
    let declaration = node.declaration_at(slot);
    let property = declaration.property();
    if field.key().property().is_some_and(&is_irregular) {
        // The field is a list where one value belongs, and was kept whole.
        return None;
    }
    if is_irregular(property) {
        // The property's own name holds a value of the wrong kind, so this one stays under the name
        // that it came with.
        return Some((field.key(), node.cell(field)));
    }
    let cell = node.stored_cell(slot);
    let is_needed = defaults == Defaults::FillIn
        || property == Property::ElementId
        || !node.store().identical(cell, node.default_cell(declaration));
    is_needed.then_some((property.into(), cell))
}

/// The entry for a stored property that the input does not give.
#[inline]
fn default_entry<'m>(
    node: Node<'m>,
    declaration: &Declaration,
    defaults: Defaults,
    is_irregular: impl Fn(Property) -> bool,
) -> Option<(Key, Cell<'m>)> {
    let property = declaration.property();
    if is_irregular(property) {
        return None;
    }
    if property == Property::ElementId {
        return Some((property.into(), Cell::OwnId(node.id()?)));
    }
    if defaults == Defaults::LeaveOut || node.class().is_none() {
        return None;
    }
    // With a `declaredName` beside it, an old file's `name` would count as derived when it is next
    // read.
    if property == Property::DeclaredName
        && (is_irregular(Property::Name) || is_irregular(Property::ShortName))
    {
        return None;
    }
    let default = node.default_cell(declaration);
    // A string literal has no default, and null would not mean the same as no key.
    let is_unwritable = is_literal_value(declaration) && matches!(default, Cell::Null);
    (!is_unwritable).then_some((property.into(), default))
}

/// Appends the *irregular* values: the essential ones that the stored properties cannot hold.
fn append_irregular_cells<'m>(node: Node<'m>, cells: &mut Vec<(Key, Cell<'m>)>) {
    let tag = node.tag();
    let has_unrecognized = node.store().shapes.get(node.row().shape).has_unrecognized;
    for &field in node.fields() {
        let kept = match field.slot() {
            Some(slot) if node.declaration_at(slot).is_derived() => {
                essential_derived_field(node, field, slot)
            }
            Some(slot) => has_too_many_values(node, field, slot).then_some(field),
            None => (has_unrecognized && !tag.understands(field)).then_some(field),
        };
        if let Some(kept) = kept {
            cells.push((kept.key(), node.cell(kept)));
        }
    }
}

/// Whether a single-valued property was given several values, under the name of a many-valued one
/// that it redefines.
fn has_too_many_values(node: Node, field: Field, slot: Slot) -> bool {
    let effective = node.declaration_at(slot);
    field.code() == Code::Links
        && !effective.is_many()
        && node.supplied_links(effective.property()).len() > 1
}

/// The field to keep for the derived property in `slot`, whose value `field` gives, if that value
/// is essential.
fn essential_derived_field(node: Node, field: Field, slot: Slot) -> Option<Field> {
    let effective = node.declaration_at(slot);
    // A file that owns the element through a membership also has the relationships that a shortcut
    // skips over.
    let has_relationships = || node.owned_as() == Some(OwnedAs::RelatedElement);
    if redundancy::is_always_redundant(effective)
        || (redundancy::is_shortcut(effective) && has_relationships())
    {
        return None;
    }
    let field = most_portable_field(node, effective).unwrap_or(field);
    let may_be_only_source = StoredFacts::of(node.tag(), node.fields())
        .may_be_only_source(field, effective)
        || (effective.property() == Property::OwnedElement
            && node.contents().any(is_owned_only_by_list));
    (may_be_only_source && !follows_from_stored_values(node, field, effective)).then_some(field)
}

/// Of the names under which a derived value came, the one that other tools are likeliest to read: a
/// shortcut, or one that a superclass stores.
fn most_portable_field(node: Node, effective: &Declaration) -> Option<Field> {
    let tag = node.tag();
    node.fields().iter().copied().find(|&field| {
        let is_same_property = redundancy::derived_property(tag, field)
            .is_some_and(|other| std::ptr::eq(other, effective));
        let is_portable =
            |named: &Declaration| !named.is_derived() || SHORTCUTS.contains(&named.property());
        is_same_property
            && !field.code().is_empty()
            && tag.declaration(field.key()).is_some_and(is_portable)
    })
}

/// Whether nothing but its owner's `ownedElement` says who owns it.
fn is_owned_only_by_list(node: Node) -> bool {
    node.owned_as() == Some(OwnedAs::DirectElement) && node.supplied(Property::Owner).is_none()
}

/// Whether the derived value in `field` can be computed again once the derived values around it are
/// dropped.
fn follows_from_stored_values(node: Node, field: Field, effective: &'static Declaration) -> bool {
    // `owner` can be computed from the owner's `ownedElement`, and that from `owner`. Judged one by
    // one, both would be dropped. The same goes for names.
    if redundancy::is_name_or_ownership(effective) {
        return false;
    }
    let supplied = node.cell(field);
    let Ok(computed) = compute_from_stored_values(node, effective) else {
        // A string here only repeats a name or an id of an element that the model lacks.
        return Answer::Cell(supplied).into_text().is_some();
    };
    let store = node.store();
    let supplied_links = Answer::Cell(supplied).into_links();
    if !supplied_links.is_empty() {
        return have_same_targets(store, &computed.into_links(), &supplied_links);
    }
    match (supplied, computed) {
        (Cell::Texts(supplied), Answer::Texts(computed)) => {
            store.texts.get_all(supplied).eq(computed)
        }
        // The list holds only nil references.
        (Cell::Links(_), Answer::Links(computed)) => computed.is_empty(),
        (Cell::Text(_) | Cell::OwnId(_), computed) => {
            computed.into_text() == Answer::Cell(supplied).into_text()
        }
        (_, Answer::Cell(computed)) => store.same_cell(supplied, computed),
        _ => false,
    }
}

fn have_same_targets(store: &Store, left: &Links, right: &Links) -> bool {
    let is_same = |(left, right): (Link, Link)| store.ids.same_target(left, &store.ids, right);
    left.iter().count() == right.iter().count() && left.iter().zip(right.iter()).all(is_same)
}

/// Like [`rules::compute`], but only for the rules that are known not to read the derived values
/// being dropped.
fn compute_from_stored_values<'m>(
    node: Node<'m>,
    effective: &'static Declaration,
) -> Known<Answer<'m>> {
    match effective.property() {
        // The usual rules for these would read the supplied `source` and `target`.
        Property::SourceFeature => Ok(Answer::Links(
            features::features_at_ends(node)?.first().into(),
        )),
        Property::TargetFeature => Ok(Answer::Links(
            features::features_at_ends(node)?.iter().skip(1).collect(),
        )),
        Property::SourceType | Property::TargetType => Err(NotAvailable),
        _ if redundancy::is_shortcut(effective)
            || node.is_a(Class::Annotation)
            || effective.value_type() == ValueType::String =>
        {
            rules::compute(node, effective)
        }
        // What remains are the ends of other relationships. Their rules read the forest, which may
        // rest on this very value.
        _ => Err(NotAvailable),
    }
}
