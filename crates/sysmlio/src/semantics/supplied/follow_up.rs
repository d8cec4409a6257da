//! Changes a supplied derived value that holds a fact of its own, where an edit concerns that fact.
//!
//! Such a value cannot be dropped and computed again. So a list gains or loses just the item that
//! the edit adds or takes away. For example, in a file without memberships a package's
//! `ownedElement` gains the member that is added to it.

use std::borrow::Cow;

use super::Reach;
use super::standing::is_end;
use super::touch::{Effect, Touches};
use super::upkeep::drop_slots;
use crate::base::Set;
use crate::base::metamodel::{Declaration, Slot, ValueType};
use crate::semantics::notation::{split_qualified_name, write_name};
use crate::semantics::{Context, Node, features, names, rules, tree, types};
use crate::store::{Cell, Journal, Link, RowId, Stored};
use crate::{Class, Error, Property};

/// What one element contributes to the derived values around it.
pub(super) struct Facts {
    pub row_id: RowId,
    link: Link,
    class: Option<Class>,
    container: Option<RowId>,
    parent: Option<RowId>,
    /// The owner of its owner. For what an end refers to, that is the connector.
    grandparent: Option<RowId>,
    name: Option<String>,
    short_name: Option<String>,
    body: Option<String>,
    /// What it specializes, if it is a specialization.
    general: Option<Link>,
    /// The elements that only their supplied qualified name shows to be this one or to lie in it.
    /// Each has the names that follow this element's.
    paths: Vec<(RowId, Vec<String>)>,
}

/// A new value for one derived property of an element.
enum Revision {
    Drop,
    Text(String),
    Texts(Vec<String>),
    Links(Vec<Link>),
    Append(Link),
}

type Revisions = Vec<(RowId, Slot, Revision)>;

impl Facts {
    /// The facts of every element that a change concerns.
    pub fn of_all(context: &Context, reach: &Reach, touches: &Touches) -> Vec<Self> {
        let mut seen = Set::with_hasher(context.store().hasher());
        let mut all = Vec::new();
        for &(row_id, effect) in &touches.effects {
            let node = context.node(row_id);
            // A membership takes its member along.
            let moves_members = effect == Effect::Place && node.is_a(Class::Membership);
            let members = node.contents().take_while(|_| moves_members);
            for concerned in members.chain([node]) {
                if seen.insert(concerned.row_id()) {
                    let mut facts = Self::of(concerned);
                    facts.paths = paths_through(concerned, reach);
                    all.push(facts);
                }
            }
        }
        all
    }

    fn of(node: Node) -> Self {
        let parent = tree::parent(node);
        let name = |property| {
            let declared = node.supplied_text(names::declared_twin(property));
            let effective = || names::effective_name(node, property).ok()?;
            Some(declared.map(Cow::from).or_else(effective)?.into_owned())
        };
        Self {
            row_id: node.row_id(),
            link: node.as_link(),
            class: node.class(),
            container: node.container().map(|(container, _)| container.row_id()),
            parent: parent.map(Node::row_id),
            grandparent: parent.and_then(tree::parent).map(Node::row_id),
            name: name(Property::Name),
            short_name: name(Property::ShortName),
            body: node.supplied_text(Property::Body).map(str::to_owned),
            general: node
                .supplied_link(Property::Target)
                .filter(|_| node.is_a(Class::Specialization)),
            paths: Vec::new(),
        }
    }

    /// The facts of an element that is not in the model.
    pub fn of_absent(node: Node) -> Self {
        Self::of(node).without_contributions()
    }

    fn without_contributions(&self) -> Self {
        Self {
            container: None,
            parent: None,
            grandparent: None,
            name: None,
            short_name: None,
            body: None,
            general: None,
            paths: Vec::new(),
            ..*self
        }
    }

    /// The elements whose supplied qualified name runs through this one.
    pub fn named_through_it(&self) -> impl Iterator<Item = RowId> {
        self.paths.iter().map(|&(row_id, _)| row_id)
    }

    /// Compares these facts with the present ones, and changes the values that held them.
    pub fn follow_up(
        &self,
        context: &mut Context,
        journal: &mut Journal,
        is_fresh: &dyn Fn(RowId) -> bool,
    ) -> Result<(), Error> {
        let now = match context.present(self.row_id) {
            Some(node) => Self::of(node),
            None => self.without_contributions(),
        };
        let mut change = Change {
            context,
            before: self,
            now: &now,
            revisions: Vec::new(),
        };
        change.follow_ownership();
        change.follow_names();
        change.follow_paths();
        change.follow_body();
        change.follow_specialization();

        for (row_id, slot, revision) in change.revisions {
            if !is_fresh(row_id) {
                apply(context, journal, row_id, slot, revision)?;
            }
        }
        Ok(())
    }

    fn is_a(&self, class: Class) -> bool {
        self.class.is_some_and(|own_class| own_class.is_a(class))
    }
}

fn apply(
    context: &mut Context,
    journal: &mut Journal,
    row_id: RowId,
    slot: Slot,
    revision: Revision,
) -> Result<(), Error> {
    if context.node(row_id).slot(Property::QualifiedName) == Some(slot) {
        context.cache.supplied_paths.take();
        if let (Revision::Text(path), Some(reach)) = (&revision, &mut context.cache.reach) {
            reach.add_outside_path(row_id, path);
        }
    }
    let mut rewriter = context.rewriter(journal);
    match revision {
        Revision::Drop => return drop_slots(context, journal, vec![(row_id, slot)]),
        Revision::Text(text) => rewriter.replace_texts(row_id, slot, &[text])?,
        Revision::Texts(texts) => rewriter.replace_texts(row_id, slot, &texts)?,
        Revision::Links(links) => rewriter.replace_links(row_id, slot, &links)?,
        Revision::Append(link) => rewriter.append_link(row_id, slot, link)?,
    }
    context.refresh_names(vec![row_id]);
    Ok(())
}

/// See [`Facts::paths`].
fn paths_through(node: Node, reach: &Reach) -> Vec<(RowId, Vec<String>)> {
    let is_named = names::has_supplied_name(node);
    let has_path = is_named || node.supplied(Property::QualifiedName).is_some();
    if !reach.has_outside_paths() || !has_path {
        return Vec::new();
    }
    let Some(own_path) = qualified_name(node) else {
        return Vec::new();
    };
    let rest_of = |&row_id: &RowId| {
        let holder = node.context().present(row_id)?;
        // Old tools write `null` for an element without a name, so siblings may share its path.
        let mut owners = std::iter::successors(Some(holder), |inner| Some(inner.container()?.0));
        if !is_named && !owners.any(|owner| owner == node) {
            return None;
        }
        let supplied = holder.supplied_text(Property::QualifiedName)?;
        let rest = split_qualified_name(supplied)
            .strip_prefix(&own_path[..])?
            .to_vec();
        (rest.is_empty() == (row_id == node.row_id())).then_some((row_id, rest))
    };
    let candidates = own_path
        .last()
        .map(|name| reach.with_outside_path_through(name));
    candidates.iter().flatten().filter_map(rest_of).collect()
}

fn qualified_name(node: Node) -> Option<Vec<String>> {
    let text = node.get(Property::QualifiedName).ok()?.into_text()?;
    Some(split_qualified_name(&text))
}

/// One element before and after a change, and the revisions that follow from the difference.
struct Change<'a> {
    context: &'a Context,
    before: &'a Facts,
    now: &'a Facts,
    revisions: Revisions,
}

impl<'a> Change<'a> {
    fn present(&self, row_id: Option<RowId>) -> Option<Node<'a>> {
        self.context.present(row_id?)
    }

    fn revise(&mut self, node: Node, property: Property, revision: Revision) {
        if let Some(slot) = node.slot(property)
            && node.field_at(slot).is_some()
        {
            self.revisions.push((node.row_id(), slot, revision));
        }
    }

    /// Takes `link` out of a property of `holder`, and puts `replacement` in its place.
    fn replace_link(
        &mut self,
        holder: Node,
        property: Property,
        link: Link,
        replacement: Option<Link>,
    ) {
        if mentions(holder, property, link) {
            let ids = &holder.store().ids;
            let replace = |item| match ids.number(item) == ids.number(link) {
                true => replacement,
                false => Some(item),
            };
            let links = holder.supplied_links(property).iter().filter_map(replace);
            self.revise(holder, property, Revision::Links(links.collect()));
        }
    }

    fn follow_ownership(&mut self) {
        let Self { before, now, .. } = *self;
        if before.parent == now.parent {
            return;
        }
        if let Some(old_owner) = self.present(before.parent) {
            for declaration in supplied_roles(old_owner) {
                self.replace_link(old_owner, declaration.property(), before.link, None);
            }
        }
        let Some(node) = self.present(Some(now.row_id)) else {
            return;
        };
        if let Some(old_owner) = self.present(before.parent) {
            for declaration in supplied_roles(node).filter(|declaration| !declaration.is_many()) {
                self.replace_link(node, declaration.property(), old_owner.as_link(), None);
            }
        }
        let Some(owner) = self.present(now.parent) else {
            return;
        };
        self.revise(node, Property::IsLibraryElement, Revision::Drop);
        let is_new = self.context.cache.reach.as_ref();
        let is_new = is_new.is_some_and(|reach| reach.is_new(now.row_id));
        for declaration in supplied_roles(owner).filter(|declaration| declaration.is_many()) {
            let belongs = match declaration.property() {
                Property::OwnedElement => !node.is_owned_relationship(),
                _ => rules::compute(owner, declaration).is_ok_and(|computed| {
                    let mut links = computed.into_links().into_iter();
                    links.any(|link| node.is_target_of(link))
                }),
            };
            // Not searching for a new element keeps adding many members linear.
            if belongs && (is_new || !mentions(owner, declaration.property(), now.link)) {
                self.revise(owner, declaration.property(), Revision::Append(now.link));
            }
        }
    }

    /// A membership may repeat the name of its member, or be all that tells a former one.
    fn follow_names(&mut self) {
        let Self { before, now, .. } = *self;
        let names = [
            (Property::MemberName, &before.name, &now.name),
            (
                Property::MemberShortName,
                &before.short_name,
                &now.short_name,
            ),
        ];
        let Some(membership) = self.present(before.container) else {
            return;
        };
        for (property, old_name, new_name) in names {
            let is_moved = before.container != now.container;
            if old_name == new_name && !is_moved {
                continue;
            }
            if membership.is_a(Class::OwningMembership) {
                self.revise(membership, property, Revision::Drop);
            } else if !is_moved && membership.supplied_text(property) == old_name.as_deref() {
                // Before 2022 a plain membership owned its member, and stored that one's name.
                let texts = new_name.iter().cloned().collect();
                self.revise(membership, property, Revision::Texts(texts));
            }
        }
    }

    fn follow_paths(&mut self) {
        let Self { before, now, .. } = *self;
        let is_moved = before.container != now.container || before.parent != now.parent;
        let is_renamed = (&before.name, &before.short_name) != (&now.name, &now.short_name);
        if before.paths.is_empty() || !(is_moved || is_renamed) {
            return;
        }
        let new_path = self.present(Some(now.row_id)).and_then(|node| {
            if node.supplied(Property::QualifiedName).is_none() {
                return qualified_name(node);
            }
            // Its own supplied path still ends in the old name.
            let mut path = qualified_name(node).filter(|_| !is_moved)?;
            *path.last_mut()? = now.name.clone().or(now.short_name.clone())?;
            Some(path)
        });
        for (row_id, rest) in &before.paths {
            let Some(holder) = self.present(Some(*row_id)) else {
                continue;
            };
            let revision = match &new_path {
                Some(path) => Revision::Text(join(path.iter().chain(rest))),
                None => Revision::Drop,
            };
            self.revise(holder, Property::QualifiedName, revision);
        }
    }

    /// A requirement's `text` has the words of its documentation, which in old files is a comment.
    fn follow_body(&mut self) {
        let Self { before, now, .. } = *self;
        if (before.parent, &before.body) == (now.parent, &now.body) {
            return;
        }
        let is_in_place = before.parent == now.parent;
        if let Some(owner) = self.present(before.parent)
            && let Some(old_body) = &before.body
        {
            let mut texts = supplied_texts(owner);
            if let Some(index) = texts.iter().position(|text| text.trim() == old_body.trim()) {
                match now.body.clone().filter(|_| is_in_place) {
                    Some(body) => texts[index] = body,
                    None => drop(texts.remove(index)),
                }
                self.revise(owner, Property::Text, Revision::Texts(texts));
            }
            if is_in_place {
                return;
            }
        }
        if let Some(owner) = self.present(now.parent)
            && now.is_a(Class::Documentation)
            && let Some(body) = &now.body
        {
            let mut texts = supplied_texts(owner);
            texts.push(body.clone());
            self.revise(owner, Property::Text, Revision::Texts(texts));
        }
    }

    fn follow_specialization(&mut self) {
        let Self { before, now, .. } = *self;
        if (before.parent, before.general) == (now.parent, now.general) {
            return;
        }
        if before.is_a(Class::FeatureTyping) {
            self.follow_typing();
        }
        // A feature may have had the name of one outside the model, which it no longer redefines.
        if before.is_a(Class::Redefinition)
            && let Some(feature) = self.present(before.parent)
            && feature.mentions(Property::DeclaredName)
            && before
                .general
                .is_some_and(|link| self.context.resolve(link).is_none())
        {
            self.revise(feature, Property::Name, Revision::Drop);
            self.revise(feature, Property::ShortName, Revision::Drop);
        }
        let holders = [before.grandparent, now.grandparent];
        for connector in holders
            .into_iter()
            .filter_map(|row| self.context.present(row?))
        {
            if before.is_a(Class::ReferenceSubsetting) && connector.is_a(Class::Connector) {
                self.follow_end(connector);
            }
        }
    }

    fn follow_typing(&mut self) {
        let Self { before, now, .. } = *self;
        let is_in_place = before.parent == now.parent;
        let fits = |declaration: &Declaration, link| {
            let target = self.context.resolve(link);
            match (declaration.value_type(), target) {
                (ValueType::Reference(class), Some(target)) => target.is_a(class),
                _ => true,
            }
        };
        let mut revisions = Vec::new();
        for (parent, is_old) in [(before.parent, true), (now.parent, false)] {
            let Some(feature) = self.present(parent).filter(|_| is_old || !is_in_place) else {
                continue;
            };
            let leaving = before.general.filter(|_| is_old);
            let entering = now.general.filter(|_| is_in_place || !is_old);
            for declaration in supplied_references(feature) {
                if !types::holds_types(feature, declaration) {
                    continue;
                }
                let ids = &feature.store().ids;
                let is_gone = |link| {
                    let mut changed = leaving.iter().chain(&entering);
                    changed.any(|&other| ids.number(other) == ids.number(link))
                };
                let mut links: Vec<_> = feature
                    .supplied_links(declaration.property())
                    .iter()
                    .collect();
                links.retain(|&link| !is_gone(link));
                links.extend(entering.filter(|&link| fits(declaration, link)));
                revisions.push((feature, declaration.property(), links));
            }
        }
        for (feature, property, links) in revisions {
            self.revise(feature, property, Revision::Links(links));
        }
    }

    fn follow_end(&mut self, connector: Node) {
        let has_all_ends = features::features_at_ends(connector).is_ok();
        for declaration in supplied_references(connector) {
            let property = declaration.property();
            if !is_end(declaration) && property != Property::RelatedFeature {
                continue;
            }
            if has_all_ends {
                self.revise(connector, property, Revision::Drop);
            } else if let Some(old_target) = self.before.general {
                let is_in_place = self.before.grandparent == self.now.grandparent;
                let new_target = self.now.general.filter(|_| is_in_place);
                self.replace_link(connector, property, old_target, new_target);
            }
        }
    }
}

/// The derived properties for which it supplies references.
fn supplied_references(node: Node<'_>) -> impl Iterator<Item = &'static Declaration> {
    let linking = node
        .fields()
        .iter()
        .filter(|field| field.code().is_linking());
    linking
        .filter_map(move |field| Some(node.declaration_at(field.slot()?)))
        .filter(|declaration| declaration.is_derived())
}

/// Those of them that may lead to what it owns or is owned by. Types and ends merely refer, and like
/// a stored reference they stay when their target goes.
fn supplied_roles(node: Node<'_>) -> impl Iterator<Item = &'static Declaration> {
    supplied_references(node).filter(move |declaration| {
        let refers = is_end(declaration) && super::standing::has_ends_elsewhere(node);
        !refers && !types::holds_types(node, declaration)
    })
}

fn mentions(holder: Node, property: Property, link: Link) -> bool {
    let ids = &holder.store().ids;
    let mut links = holder.supplied_links(property).iter();
    link != Link::NIL && links.any(|item| ids.number(item) == ids.number(link))
}

fn supplied_texts(requirement: Node) -> Vec<String> {
    match requirement.supplied(Property::Text) {
        Some(Cell::Texts(texts)) => {
            let texts = requirement.store().texts.get_all(texts);
            texts.map(str::to_owned).collect()
        }
        _ => Vec::new(),
    }
}

fn join<'a>(names: impl Iterator<Item = &'a String>) -> String {
    let mut path = String::new();
    for name in names {
        if !path.is_empty() {
            path.push_str("::");
        }
        write_name(name, &mut path);
    }
    path
}
