//! The *essential* values of an element: those that do not follow from the rest of the model.
//!
//! They are its stored properties, whatever is not understood, and the derived values that are not
//! [redundant](Standing::Redundant). They are what `--properties stored` and `minimal` write, and
//! what `diff` compares.
//!
//! Invariant: each key comes at most once.

use super::standing::is_same_answer;
use super::{Standing, standing, upkeep};
use crate::base::Set;
use crate::base::metamodel::{Declaration, Slot};
use crate::semantics::{Answer, Context, Node, names};
use crate::store::{Cell, Code, Field, Journal, Key, Stored, is_literal_value, redundancy};
use crate::{Error, Property};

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
    // Beside the stored property that it stands in for, a derived value might count as redundant
    // when it is next read.
    let has_stand_in = match property {
        Property::DeclaredName => is_irregular(Property::Name) || is_irregular(Property::ShortName),
        Property::IsComposite => is_irregular(Property::IsReference),
        _ => false,
    };
    if has_stand_in {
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
        let is_kept = match field.slot() {
            Some(slot) if node.declaration_at(slot).is_derived() => {
                if standing(node, slot) != Standing::Redundant {
                    append_derived_cells(node, field, slot, cells);
                }
                continue;
            }
            Some(slot) => has_too_many_values(node, field, slot),
            None => has_unrecognized && !tag.understands(field),
        };
        if is_kept {
            cells.push((field.key(), node.cell(field)));
        }
    }
}

/// Appends a derived value under its most portable name. Some tools give another value under the
/// name that wins, which is that of `field`, and then both are needed.
fn append_derived_cells<'m>(
    node: Node<'m>,
    field: Field,
    slot: Slot,
    cells: &mut Vec<(Key, Cell<'m>)>,
) {
    let portable = most_portable_field(node, node.declaration_at(slot)).unwrap_or(field);
    cells.push((portable.key(), node.cell(portable)));
    if portable != field
        && !is_same_answer(node, node.cell(portable), Answer::Cell(node.cell(field)))
    {
        cells.push((field.key(), node.cell(field)));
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

/// Of the names under which a derived value came, the one that other tools are likeliest to read:
/// `type`, or one that a superclass stores.
fn most_portable_field(node: Node, effective: &Declaration) -> Option<Field> {
    let tag = node.tag();
    node.fields().iter().copied().find(|&field| {
        let is_same_property = redundancy::derived_property(tag, field)
            .is_some_and(|other| std::ptr::eq(other, effective));
        let is_portable =
            |named: &Declaration| !named.is_derived() || named.property() == Property::Type;
        is_same_property
            && !field.code().is_empty()
            && tag.declaration(field.key()).is_some_and(is_portable)
    })
}

/// Whether a named element at the top has a qualified name that nothing else bears out. A tool that
/// copies an element out of a larger model also says that it has no owner here, or that it is from a
/// library. Without that, a longer path is more likely left over, and skipping gets rid of it.
fn has_leftover_path(node: Node) -> bool {
    node.supplied(Property::QualifiedName).is_some()
        && names::is_at_top_level(node)
        && names::has_supplied_name(node)
        && !node.mentions(Property::OwningRelationship)
        && !node.mentions(Property::IsLibraryElement)
}

/// Drops every redundant value of a model, to end a load that skips derived values.
pub(crate) fn drop_redundant(context: &mut Context) -> Result<(), Error> {
    if !context.may_have_supplied_values() {
        return Ok(());
    }
    let mut doomed = Vec::new();
    for node in context.nodes() {
        if has_leftover_path(node) {
            doomed.extend(
                node.slot(Property::QualifiedName)
                    .map(|slot| (node.row_id(), slot)),
            );
        }
        for slot in node.fields().iter().filter_map(|field| field.slot()) {
            if node.declaration_at(slot).is_derived() && standing(node, slot) == Standing::Redundant
            {
                doomed.push((node.row_id(), slot));
            }
        }
    }
    upkeep::drop_slots(context, &mut Journal::new(context.store()), doomed)
}
