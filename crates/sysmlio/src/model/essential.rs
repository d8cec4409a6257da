//! The part of an element that does not follow from the rest of the model.

use super::anchors::{Given, STAND_INS, derived_property, is_never_essential, is_stand_in};
use crate::derived::Way;
use crate::metamodel::{Declaration, Slot};
use crate::store::{Cell, Code, Field, Key};
use crate::{Element, Property, Value};

impl<'m> Element<'m> {
    /// Appends its stored values, its anchors, and all that is not understood. Each key comes once.
    pub(crate) fn essential_cells(self, fill_defaults: bool, cells: &mut Vec<(Key, Cell<'m>)>) {
        let (start, class) = (cells.len(), self.tag().reading());
        self.unusual_cells(cells);
        let unusual = start..cells.len();
        for (slot, declaration) in class.stored() {
            let (key, field) = (Key::from(declaration.property()), self.field_at(slot));
            let has = |property: Property| {
                cells[unusual.clone()]
                    .iter()
                    .any(|(own, _)| *own == property.into())
            };
            if field.is_some_and(|field| field.key().property().is_some_and(has)) {
                // It is a list where one value belongs, and was kept whole.
            } else if has(declaration.property()) {
                // Its own name holds something else, so the value stays under the name it came with.
                cells
                    .extend(field.map(|field| (field.key(), self.store().cell(self.row(), field))));
            } else if field.is_some() {
                let cell = self.stored_cell(slot);
                if fill_defaults
                    || declaration.property() == Property::ElementId
                    || !self.store().identical(cell, self.default_cell(declaration))
                {
                    cells.push((key, cell));
                }
            } else if declaration.property() == Property::ElementId {
                cells.extend(self.id().map(|id| (key, Cell::OwnId(id))));
            } else if fill_defaults && self.class().is_some() {
                // With a `declaredName` beside it, an old file's `name` would count as derived next time.
                if declaration.property() != Property::DeclaredName
                    || !(has(Property::Name) || has(Property::ShortName))
                {
                    cells.push((key, self.default_cell(declaration)));
                }
            }
        }
    }

    fn unusual_cells(self, cells: &mut Vec<(Key, Cell<'m>)>) {
        let (tag, is_odd) = (self.tag(), self.store().shapes.get(self.row().shape).is_odd);
        for &field in self.fields() {
            let cell = || self.store().cell(self.row(), field);
            let kept = match field.slot() {
                Some(slot) => self.unusual_winner(field, slot),
                None => Some(field).filter(|_| is_odd && !tag.understands(field)),
            };
            cells.extend(kept.map(|own| {
                (
                    own.key(),
                    if own == field {
                        cell()
                    } else {
                        self.store().cell(self.row(), own)
                    },
                )
            }));
        }
    }

    /// The field to keep for a slot whose value `winner` gives, if the stored properties cannot say the same.
    fn unusual_winner(self, winner: Field, slot: Slot) -> Option<Field> {
        let (tag, effective) = (self.tag(), self.tag().reading().declaration_at(slot));
        if !effective.is_derived() {
            let overflows = winner.code() == Code::Links
                && !effective.is_many()
                && self.supplied_links(effective.property()).len() > 1;
            return overflows.then_some(winner);
        }
        if is_never_essential(effective)
            || (is_stand_in(effective) && self.way() == Some(Way::RelatedElement))
        {
            return None;
        }
        // Of its names, one that is stored in a superclass is the likeliest to be read by other tools.
        let is_preferred = |field: &Field| {
            derived_property(tag, *field).is_some_and(|own| std::ptr::eq(own, effective))
                && !field.code().is_empty()
                && tag
                    .declaration(field.key())
                    .is_some_and(|own| !own.is_derived() || STAND_INS.contains(&own.property()))
        };
        let field = self
            .fields()
            .iter()
            .copied()
            .find(is_preferred)
            .unwrap_or(winner);
        let is_only_listed = |child: Element| {
            child.way() == Some(Way::Element) && child.supplied(Property::Owner).is_none()
        };
        let is_needed = Given::of(tag, self.fields()).may_anchor(field, effective)
            || (effective.property() == Property::OwnedElement
                && self.contents().any(is_only_listed));
        (is_needed && !self.follows_anyway(field, effective)).then_some(field)
    }

    fn follows_anyway(self, field: Field, effective: &'static Declaration) -> bool {
        // These would follow from each other, and then all be dropped.
        if matches!(
            effective.property(),
            Property::Name | Property::ShortName | Property::Owner | Property::OwnedElement
        ) {
            return false;
        }
        let given = Value::from_cell(self.model(), self.store().cell(self.row(), field));
        match crate::derived::compute_from_stored(self, effective) {
            Ok(computed) if given.references().next().is_none() => computed == given,
            Ok(computed) => computed.references().eq(given.references()),
            Err(_) => given.as_str().is_some(),
        }
    }
}
