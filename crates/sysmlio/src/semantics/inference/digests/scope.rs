//! Which elements a report is about.

use super::Notes;
use crate::base::sorting;
use crate::semantics::inference::Number;
use crate::semantics::inference::values::Evaluator;
use crate::semantics::{Node, names, tree};
use crate::store::Stored;
use crate::{Class, Property};

impl Evaluator<'_> {
    /// The namespaces in `root`, or else in the whole model, each before what it owns. Below a definition or a usage,
    /// that includes what is inherited and what the definitions of its parts have.
    pub(super) fn scope(&mut self, root: Option<Number>, notes: &mut Notes) -> Vec<Number> {
        let follows_types = root.is_some_and(|root| self.query.is_a(root, Class::Type));
        let mut pending = root.map_or_else(|| self.top_level(), |root| vec![root]);
        pending.reverse();
        let mut seen = self.query.new_set();
        let mut found = Vec::new();
        while let Some(element) = pending.pop() {
            let Some(node) = self.query.node(element).filter(|_| seen.insert(element)) else {
                continue;
            };
            found.push(element);
            let mut inside: Vec<_> = members(node).collect();
            if self.lacks_members(node) {
                let name = self.place_name(element);
                notes.add(format!("`{name}` has members that are not in the model"));
            }
            if follows_types && (Some(element) == root || self.is_contained(element)) {
                let lineage = self.settle(|evaluator| evaluator.lineage(&[element]));
                inside.extend(lineage.iter().flat_map(|lineage| lineage.iter()));
            }
            pending.extend(inside.into_iter().rev());
        }
        found
    }

    /// Drops the features that have been redefined wherever they occur in a definition or a usage.
    pub(super) fn drop_redefined(&mut self, root: Option<Number>, scope: &mut Vec<Number>) {
        let mut holders = Vec::from_iter(root.filter(|&root| self.query.is_a(root, Class::Type)));
        let (mut in_effect, mut redefined) = (self.query.new_set(), self.query.new_set());
        in_effect.extend(root);
        while let Some(holder) = holders.pop() {
            let members = self.settle(|evaluator| evaluator.members(&[holder]));
            for slot in members.iter().flat_map(|members| &members.slots) {
                redefined.extend(&slot.declarations);
                let facets = slot.facets.iter().copied();
                holders.extend(
                    facets.filter(|&facet| in_effect.insert(facet) && self.is_contained(facet)),
                );
            }
        }
        scope.retain(|element| in_effect.contains(element) || !redefined.contains(element));
    }

    fn lacks_members(&self, node: Node) -> bool {
        let relationships = node.supplied_links(Property::OwnedRelationship);
        (relationships.iter()).any(|link| self.query.context.resolve(link).is_none())
    }

    /// The model's own top-level elements. They are in the order of their names, since that of files is chance.
    fn top_level(&mut self) -> Vec<Number> {
        let mut top = Vec::new();
        for root in tree::roots(self.query.context).filter(|root| root.is_a(Class::Namespace)) {
            match names::is_root_namespace(root) {
                true => top.extend(members(root)),
                false => top.push(root.number()),
            }
        }
        top.retain(|&element| !self.is_standard(element));
        let mut named: Vec<_> = top.into_iter().map(|it| (self.name(it), it)).collect();
        sorting::sort(&mut named);
        named.into_iter().map(|(_, element)| element).collect()
    }

    /// Whether what its types have counts as lying in it. That is not so for a mere reference.
    fn is_contained(&mut self, element: Number) -> bool {
        let class = self.query.class(element);
        let may_only_refer = class == Class::ReferenceUsage
            || (class.is_a(Class::ItemUsage) && !class.is_a(Class::Connector));
        class.is_a(Class::Feature)
            && !class.is_a(Class::SatisfyRequirementUsage)
            && !self.query.is_true(element, Property::IsEnd)
            && (!may_only_refer || self.is_composite(element))
    }

    /// Whether a feature of a type is owned by that type's instances, and not only referred to.
    pub(super) fn is_composite(&mut self, feature: Number) -> bool {
        if self.query.is_true(feature, Property::IsComposite) {
            return true;
        }
        // Some tools say nothing of composition, and mean the notation's default.
        let membership = self.query.container(feature);
        !self.query.context.tells_composition(feature)
            && !self.query.is_a(feature, Class::ReferenceUsage)
            && !self.query.is_true(feature, Property::IsReference)
            && !self.query.is_true(feature, Property::IsEnd)
            && self.query.direction(feature).is_none()
            && membership.is_some_and(|it| self.query.class(it) == Class::FeatureMembership)
    }
}

/// The namespaces that one owns, without expressions and the other parts of a declaration.
fn members(owner: Node) -> impl Iterator<Item = Number> {
    let is_member = |child: &Node| {
        child.is_a(Class::Namespace)
            && (child.is_a(Class::Usage) || !child.is_a(Class::Expression))
            && !child.is_a(Class::Multiplicity)
            && !child.is_a(Class::MetadataFeature)
    };
    tree::children(owner).filter(is_member).map(Node::number)
}
