//! Says what kind of change an edit is, for each element that it concerns.

use super::standing::has_ends_elsewhere;
use crate::base::metamodel::{Declaration, Slot, ValueType};
use crate::semantics::{Node, OwnedAs};
use crate::store::{Link, RowId, Stored};
use crate::{Class, Property};

/// What a change means for the derived values around an element.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Effect {
    /// The words of a comment change.
    Body,
    /// Its name or short name changes.
    Name,
    /// It gains or loses a member that no implied relationship rests on.
    Members,
    /// Anything else changes that inheritance, imports or the lists of its owner may rest on.
    Structure,
    /// It gets another owner or another place there, or is removed.
    Place,
}

/// The elements that a change concerns, as they are before it.
#[derive(Clone, Default)]
pub(crate) struct Touches {
    pub(super) effects: Vec<(RowId, Effect)>,
    /// Derived values that stood in for a stored one which is now being set.
    pub(super) superseded: Vec<(RowId, Slot)>,
}

impl Touches {
    /// Adds a change of one property. `links` are the references that enter it, leave it or move
    /// within it.
    pub fn add_change(
        &mut self,
        node: Node,
        changed: &Declaration,
        links: impl IntoIterator<Item = Link>,
    ) {
        let is = |property| node.slot(property) == node.slot(changed.property());
        let is_reference = matches!(changed.value_type(), ValueType::Reference(_));
        let names = [
            Property::DeclaredName,
            Property::DeclaredShortName,
            Property::Name,
            Property::ShortName,
        ];
        let plain_values = [
            Property::AliasIds,
            Property::Language,
            Property::Locale,
            Property::Value,
        ];
        let context = node.context();
        // A new element that a change set brings counts through its own pointer.
        let targets: Vec<Node> = links
            .into_iter()
            .filter_map(|link| context.resolve(link))
            .collect();
        let (on_element, on_targets) = if names.into_iter().any(is) {
            (Effect::Name, None)
        } else if is(Property::Body) {
            (Effect::Body, None)
        } else if !is_reference && plain_values.into_iter().any(is) {
            return;
        } else if OwnedAs::ALL.into_iter().any(|way| is(way.list_property())) {
            (effect_on_container(&targets), Some(Effect::Place))
        } else if OwnedAs::ALL
            .into_iter()
            .any(|way| is(way.pointer_property()))
        {
            (Effect::Place, Some(effect_on_container(&[node])))
        } else {
            // A relationship says something about its source, even one that does not own it.
            (
                Effect::Structure,
                is(Property::Source).then_some(Effect::Structure),
            )
        };

        self.effects.push((node.row_id(), on_element));
        if let Some(effect) = on_targets {
            self.effects
                .extend(targets.iter().map(|target| (target.row_id(), effect)));
        }
        if let Some(slot) = stand_in_for(node, changed) {
            self.superseded.push((node.row_id(), slot));
        }
    }

    /// Adds a change of one property from `old_links` to `new_links`, which are empty if it takes no
    /// references. Those with which both begin or end stay where they are.
    pub(super) fn add_replacement(
        &mut self,
        node: Node,
        changed: &Declaration,
        old_links: &[Link],
        new_links: &[Link],
    ) {
        let is_same = |(old, new): &(&Link, &Link)| old == new;
        let start = old_links.iter().zip(new_links).take_while(is_same).count();
        let (old_rest, new_rest) = (&old_links[start..], &new_links[start..]);
        let from_end = old_rest.iter().rev().zip(new_rest.iter().rev());
        let end = from_end.take_while(is_same).count();
        let differing = [old_rest, new_rest].map(|rest| &rest[..rest.len() - end]);
        self.add_change(node, changed, differing.concat());
    }

    /// Adds the removal of an element, or its replacement by one of another metaclass.
    pub fn add_removal(&mut self, row_id: RowId) {
        self.effects.push((row_id, Effect::Place));
    }

    /// Adds that a new element of this metaclass points at `container` as its owner or source.
    pub(super) fn add_new_content(&mut self, container: RowId, class: Option<Class>) {
        let is_plain =
            class.is_none_or(|class| !class.is_a(Class::Relationship) || holds_plain_member(class));
        self.effects.push((
            container,
            if is_plain {
                Effect::Members
            } else {
                Effect::Structure
            },
        ));
    }

    pub(super) fn has_only_names_and_words(&self) -> bool {
        let mut effects = self.effects.iter();
        effects.all(|(_, effect)| matches!(effect, Effect::Name | Effect::Body))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.effects.is_empty()
    }
}

/// Whether relationships of this metaclass give their members no role.
fn holds_plain_member(class: Class) -> bool {
    use Class::{Annotation, FeatureMembership, Membership, OwningMembership, VariantMembership};
    matches!(
        class,
        Annotation | FeatureMembership | Membership | OwningMembership | VariantMembership
    )
}

/// Whether no implied relationship of another element rests on its presence or its position.
pub(super) fn is_plain_content(node: Node) -> bool {
    let has_no_position = |member: Node| {
        !member.is_true(Property::IsEnd) && member.supplied(Property::Direction).is_none()
    };
    match node.class().filter(|class| class.is_plain_relationship()) {
        Some(class) => holds_plain_member(class) && node.contents().all(has_no_position),
        None => has_no_position(node),
    }
}

fn effect_on_container(contents: &[Node]) -> Effect {
    match contents.iter().copied().all(is_plain_content) {
        true => Effect::Members,
        false => Effect::Structure,
    }
}

/// The derived property that some tools write in place of the stored property `changed`.
fn stand_in_for(node: Node, changed: &Declaration) -> Option<Slot> {
    let stand_in = changed.chain().find_map(|name| match name.property() {
        Property::DeclaredName => Some(Property::Name),
        Property::DeclaredShortName => Some(Property::ShortName),
        Property::IsComposite => Some(Property::IsReference),
        Property::OwningRelationship => Some(Property::Owner),
        Property::OwningRelatedElement if !has_ends_elsewhere(node) => Some(Property::Source),
        Property::OwnedRelatedElement if !has_ends_elsewhere(node) => Some(Property::Target),
        _ => None,
    })?;
    node.slot(stand_in)
        .filter(|&slot| node.declaration_at(slot).is_derived())
}
