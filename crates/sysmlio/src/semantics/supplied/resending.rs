//! Finds the elements that a commit must send again, although only their derived values changed.
//!
//! No server computes derived values. It keeps those that it was sent, so after a rename it would
//! go on giving the old qualified names of all that lies below.
//!
//! The new model may itself be out of date, if a script or a person has changed only a stored value
//! in a full export. A value that it carries over unchanged is therefore checked, and left out of the
//! commit if it no longer holds.

use super::standing::can_be_computed_again;
use super::touch::Effect;
use super::{Reach, Standing, Touches, standing, upkeep};
use crate::base::metamodel::Slot;
use crate::base::sorting;
use crate::semantics::{Answer, Context, Node, OwnedAs, tree};
use crate::store::{Cell, Journal, Link, RowId, Stored};
use crate::{Class, Error, Property};

/// The difference between two models whose elements are paired by id.
pub(crate) struct Difference<'m> {
    old: &'m Context,
    new: &'m Context,
    touches: Touches,
    added: Vec<Node<'m>>,
}

impl<'m> Difference<'m> {
    /// `None` if `old` has no derived values that could be outdated.
    pub fn new(old: &'m Context, new: &'m Context) -> Option<Self> {
        old.may_have_supplied_values().then(|| Self {
            old,
            new,
            touches: Touches::default(),
            added: Vec::new(),
        })
    }

    pub fn add_removal(&mut self, before: Node) {
        self.touches.add_removal(before.row_id());
    }

    pub fn add_addition(&mut self, after: Node<'m>) {
        self.added.push(after);
        let pointers = OwnedAs::ALL.map(OwnedAs::pointer_property);
        for property in pointers.into_iter().chain([Property::Source]) {
            for holder in self.links_in_old(after, property) {
                if let Some(row_id) = self.old.store().ids.row(holder) {
                    self.touches.add_new_content(row_id, after.class());
                }
            }
        }
    }

    /// Adds a difference under one key, which need not be a property.
    pub fn add_change(&mut self, before: Node, after: Node, key: &str) {
        let class = before.tag().effective_class();
        if before.class() != after.class() {
            self.touches.add_removal(before.row_id());
        } else if let Some(changed) =
            Property::from_name(key).and_then(|name| class.effective(name))
        {
            let old_links = self.links_in_old(before, changed.property());
            let new_links = self.links_in_old(after, changed.property());
            self.touches
                .add_replacement(before, changed, &old_links, &new_links);
        }
    }

    /// The rows of the new model whose partners supply a derived value that may no longer hold. If
    /// the new model supplies such values too, this also gives a copy of it without them.
    pub fn outdated_elements(&self) -> Result<(Vec<RowId>, Option<Context>), Error> {
        if self.touches.is_empty() {
            return Ok((Vec::new(), None));
        }
        let outdated = upkeep::outdated_by(self.old, &mut Reach::new(self.old), &self.touches);
        // For each doubtful value: its old element and slot, its new row, and whether that repeats it.
        let mut doubtful = Vec::new();
        let mut carried_over = Vec::new();
        for (row_id, slot) in upkeep::droppable(self.old, &outdated) {
            let before = self.old.node(row_id);
            if let Some(after) = before.id().and_then(|id| self.new.find(id)) {
                let is_carried_over = before.class() == after.class()
                    && after.supplied_at(slot).is_some()
                    && still_holds(before, slot, after)
                    && can_be_computed_again(before, slot);
                carried_over.extend(is_carried_over.then_some((after.row_id(), slot)));
                doubtful.push((before, slot, after, is_carried_over));
            }
        }

        let recomputed = self.new_without(carried_over)?;
        let judge = recomputed.as_ref().unwrap_or(self.new);
        let mut rows = Vec::new();
        let mut stale = Vec::new();
        for (before, slot, after, is_carried_over) in doubtful {
            let holds = still_holds(before, slot, judge.node(after.row_id()));
            if !holds || has_become_a_source(before, slot, after) {
                rows.push(after.row_id());
            }
            stale.extend((is_carried_over && !holds).then_some((after.row_id(), slot)));
        }
        rows.extend(self.owners_with_own_lists().map(Node::row_id));
        Ok((rows, self.new_without(stale)?))
    }

    /// A copy of the new model without these values, if there are any. It has the same rows.
    fn new_without(&self, slots: Vec<(RowId, Slot)>) -> Result<Option<Context>, Error> {
        if slots.is_empty() {
            return Ok(None);
        }
        let mut copy = self.new.clone();
        let mut journal = Journal::new(copy.store());
        upkeep::drop_slots(&mut copy, &mut journal, slots)?;
        copy.forget_ownership();
        Ok(Some(copy))
    }

    /// Applying a commit makes the lists that an owner alone holds follow what it gains and loses.
    /// The new model may have other lists, so these owners are sent as they are there.
    fn owners_with_own_lists(&self) -> impl Iterator<Item = Node<'m>> {
        let partner = |before: Node| self.new.find(before.id()?);
        let mut owners: Vec<_> = self
            .added
            .iter()
            .copied()
            .filter_map(tree::parent)
            .collect();
        for &(row_id, effect) in &self.touches.effects {
            let node = self.old.node(row_id);
            let members = node.contents().take_while(|_| node.is_a(Class::Membership));
            for moved in members.chain([node]).filter(|_| effect == Effect::Place) {
                owners.extend(partner(moved));
                owners.extend(tree::parent(moved).and_then(partner));
                owners.extend(partner(moved).and_then(tree::parent));
            }
        }
        sorting::sort_by_key(&mut owners, |owner| owner.row_id());
        owners.dedup();
        owners
            .into_iter()
            .filter(|&owner| is_source_of_references(owner))
    }

    /// The old model's links to those targets of a property that it has.
    fn links_in_old(&self, node: Node, property: Property) -> Vec<Link> {
        let ids = &node.store().ids;
        let links = node.supplied_links(property).iter();
        let targets = links.filter_map(|link| self.old.find(ids.id(link)));
        targets.map(Node::as_link).collect()
    }
}

/// Whether the new model needs a value that applying the commit would drop from the old one.
fn has_become_a_source(before: Node, slot: Slot, after: Node) -> bool {
    let slot = after.slot(before.declaration_at(slot).property());
    slot.is_some_and(|slot| may_be_a_source(after, slot))
}

fn is_source_of_references(node: Node) -> bool {
    let linking = node
        .fields()
        .iter()
        .filter(|field| field.code().is_linking());
    linking
        .filter_map(|field| field.slot())
        .any(|slot| may_be_a_source(node, slot))
}

fn may_be_a_source(node: Node, slot: Slot) -> bool {
    node.declaration_at(slot).is_derived()
        && matches!(
            standing(node, slot),
            Standing::Source | Standing::Unconfirmed
        )
}

/// Whether the new model gives the value that `before` supplies in `slot`. An empty one may never
/// have been computed, so that holds until another is known.
fn still_holds(before: Node, slot: Slot, after: Node) -> bool {
    let supplied = before.supplied_at(slot);
    let Ok(answer) = after.get(before.declaration_at(slot).property()) else {
        return supplied.is_none();
    };
    let (old_store, new_store) = (before.store(), after.store());
    match (supplied.unwrap_or(Cell::Null), answer) {
        (Cell::Boolean(old), new) => matches!(new, Answer::Cell(Cell::Boolean(new)) if new == old),
        (Cell::Texts(old), Answer::Texts(new)) => old_store.texts.get_all(old).eq(new),
        (Cell::Texts(old), Answer::Cell(Cell::Texts(new))) => {
            let new_texts = new_store.texts.get_all(new);
            old_store.texts.get_all(old).eq(new_texts)
        }
        (Cell::Null, Answer::Texts(new)) => new.is_empty(),
        (Cell::Texts(_), _) | (_, Answer::Cell(Cell::Texts(_))) => false,
        (old, new @ (Answer::Links(_) | Answer::Cell(Cell::Link(_) | Cell::Links(_)))) => {
            let old_links = Answer::Cell(old).into_links().into_iter();
            let new_links = new.into_links().into_iter();
            let old_ids = old_links.map(|link| old_store.ids.id(link));
            old_ids.eq(new_links.map(|link| new_store.ids.id(link)))
        }
        (old, new) => Answer::Cell(old).into_text() == new.into_text(),
    }
}
