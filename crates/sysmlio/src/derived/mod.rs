//! Derived properties, computed on demand from what an element owns and from its own relationships.

mod features;
mod memo;
mod names;
mod ownership;
mod rules;

use std::borrow::Cow;
use std::sync::OnceLock;

use self::memo::Memo;
pub(crate) use self::names::escape;
pub(crate) use self::ownership::{Ownership, Way};
use self::rules::Rule;
use crate::metamodel::{Declaration, ValueType};
use crate::model::anchors::is_stand_in;
use crate::store::Link;
use crate::{Class, Element, NotAvailable, Property, References, Value};

pub(crate) type Known<T> = Result<T, NotAvailable>;
/// References, none of them nil.
pub(crate) type Links<'m> = Cow<'m, [u32]>;

/// What a model works out on first use, and forgets when it changes.
#[derive(Default)]
pub(crate) struct Indexes {
    ownership: OnceLock<Ownership>,
    pub incoming: OnceLock<crate::query::Incoming>,
    naming: Memo,
    shadowing: Memo,
    library: Memo,
}

impl Indexes {
    /// What still holds after an edit of this property.
    #[cfg(feature = "edit")]
    pub fn after_edit(self, declaration: &Declaration) -> Self {
        let is_reference = matches!(declaration.value_type(), ValueType::Reference(_));
        // An edit drops supplied derived values, and the forest may rest on those.
        let still_holds =
            !is_reference && self.ownership.get().is_some_and(|own| !own.uses_derived);
        if still_holds {
            Self {
                ownership: self.ownership,
                ..Self::default()
            }
        } else {
            Self::default()
        }
    }
}

impl Clone for Indexes {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Declaration {
    /// Whether it is derived and this library computes it where an input does not supply it.
    pub fn is_computed(&self) -> bool {
        self.is_derived() && self.chain().any(|own| rules::rule(own).is_some())
    }
}

/// The value of a derived property by its rule, whatever the input supplied for it.
pub(crate) fn compute<'m>(
    element: Element<'m>,
    effective: &'static Declaration,
) -> Known<Value<'m>> {
    // A property may redefine both a subset and its superset, and cannot then be selected from itself.
    let is_circular = |rule: &Rule| matches!(rule, Rule::Select(base) if effective.chain().any(|own| own.property() == *base));
    let mut rules = effective
        .chain()
        .filter_map(|own| Some((own, rules::rule(own)?)));
    let (declaration, rule) = rules
        .find(|(_, rule)| !is_circular(rule))
        .ok_or(NotAvailable)?;
    if element.model().is_batch && !rules::is_local(element, declaration) {
        return Err(NotAvailable);
    }
    rule.apply(element, declaration)
}

/// Like [`compute`], for a value that must still follow once the derived values around it are dropped.
pub(crate) fn compute_from_stored<'m>(
    element: Element<'m>,
    effective: &'static Declaration,
) -> Known<Value<'m>> {
    let ends = match effective.property() {
        Property::SourceFeature | Property::TargetFeature => {
            features::related_features(&features::own_ends(element)?)?
        }
        Property::SourceType | Property::TargetType => return Err(NotAvailable),
        _ if is_stand_in(effective) => return compute(element, effective),
        // An ownership that the index found may rest on this very value.
        _ if element.is_a(Class::Annotation) || effective.value_type() == ValueType::String => {
            return compute(element, effective);
        }
        _ => return Err(NotAvailable),
    };
    let (source, target) = ends.split_at(ends.len().min(1));
    let links = if effective.property() == Property::SourceFeature {
        source
    } else {
        target
    };
    Ok(Value::References(References::new(
        element.model(),
        links.to_vec(),
    )))
}

impl<'m> Element<'m> {
    /// A property's references. Ownership counts whichever direction of it the input has.
    pub(crate) fn links(self, property: Property) -> Known<Links<'m>> {
        match property {
            Property::OwnedRelationship => return Ok(self.owned_links(Way::Relationship)),
            Property::OwnedRelatedElement => return Ok(self.owned_links(Way::RelatedElement)),
            Property::OwningRelatedElement => return Ok(one(self.owning_link(Way::Relationship))),
            Property::OwningRelationship => return Ok(one(self.owning_link(Way::RelatedElement))),
            _ => {}
        }
        let (given, effective) = (
            without_nil(self.supplied_links(property)),
            self.tag().reading().effective(property),
        );
        match effective.filter(|own| given.is_empty() && own.is_derived()) {
            Some(effective) => Ok(compute(self, effective)?
                .references()
                .map(|own| own.link.0)
                .collect()),
            None => Ok(given),
        }
    }

    pub(crate) fn link(self, property: Property) -> Known<Option<Link>> {
        match self.supplied_link(property) {
            Some(link) => Ok(Some(link)),
            None => Ok(self.links(property)?.first().map(|&word| Link(word))),
        }
    }

    /// The element behind a link that a rule must look into.
    #[inline]
    pub(crate) fn open(self, link: Link) -> Known<Element<'m>> {
        self.model().resolve(link).ok_or(NotAvailable)
    }

    pub(crate) fn target(self, property: Property) -> Known<Option<Element<'m>>> {
        self.link(property)?.map(|link| self.open(link)).transpose()
    }

    /// Those of a property's elements that are of `class`.
    pub(crate) fn targets(self, property: Property, class: Class) -> Known<Vec<Element<'m>>> {
        let all = self.links(property)?;
        all.iter()
            .map(|&word| self.open(Link(word)))
            .filter(|own| own.is_ok_and(|own| own.is_a(class)) || own.is_err())
            .collect()
    }

    pub(crate) fn owned(self, class: Class) -> Known<Vec<Element<'m>>> {
        self.targets(Property::OwnedRelationship, class)
    }

    /// The first owned relationship of `class`, without allocating.
    pub(crate) fn first_owned(self, class: Class) -> Known<Option<Element<'m>>> {
        for &word in self.owned_links(Way::Relationship).iter() {
            let relationship = self.open(Link(word))?;
            if relationship.is_a(class) {
                return Ok(Some(relationship));
            }
        }
        Ok(None)
    }

    pub(crate) fn is(self, link: Link) -> bool {
        self.model().resolve(link) == Some(self)
    }
}

fn one(link: Option<Link>) -> Links<'static> {
    link.into_iter().map(|link| link.0).collect()
}

fn without_nil(links: &[u32]) -> Links<'_> {
    if links.contains(&Link::NIL.0) {
        links
            .iter()
            .copied()
            .filter(|&word| word != Link::NIL.0)
            .collect()
    } else {
        links.into()
    }
}

fn links_to<'m>(elements: impl IntoIterator<Item = Element<'m>>) -> Links<'m> {
    elements
        .into_iter()
        .map(|element| element.row().id.0)
        .filter(|&word| word != Link::NIL.0)
        .collect()
}

/// The values of `property` of each element, end to end.
fn collect<'m>(
    elements: impl IntoIterator<Item = Element<'m>>,
    property: Property,
) -> Known<Links<'m>> {
    let mut all = Vec::new();
    for element in elements {
        all.extend_from_slice(&element.links(property)?);
    }
    Ok(all.into())
}
