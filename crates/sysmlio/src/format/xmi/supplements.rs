//! The relationships that XMI needs where an older file has only a derived value, such as a `type`.

use crate::semantics::{Node, OwnedAs};
use crate::store::{Link, Stored};
use crate::{Class, Property};

/// The relationships to add to one element, one for each target.
pub(super) struct Supplement {
    pub class: Class,
    /// The property of such a relationship for the element, unless being owned says that.
    pub source: Option<Property>,
    pub target: Property,
    /// The element's property that they stand for.
    pub derived: Property,
    pub links: Vec<Link>,
}

pub(super) fn for_element(element: Node) -> Option<Supplement> {
    // Only a file that has no memberships either.
    if element.owned_as() == Some(OwnedAs::RelatedElement) || !element.is_a(Class::Feature) {
        return None;
    }
    let owns = |class| element.contents().any(|it| it.is_a(class));
    let (class, source, target, derived) = if element.is_a(Class::FeatureReferenceExpression) {
        let has_referent = element.supplied_link(Property::Referent).is_some();
        let derived = if has_referent {
            Property::Referent
        } else {
            Property::Member
        };
        (Class::Membership, None, Property::MemberElement, derived)
    } else if owns(Class::Specialization) {
        // Its `type` may then be inherited.
        return None;
    } else {
        (
            Class::FeatureTyping,
            Some(Property::TypedFeature),
            Property::Type,
            Property::Type,
        )
    };
    let mut links: Vec<_> = (element.supplied_links(derived).iter())
        .filter(|&link| element.store().ids.target_id(link).is_some())
        .filter(|&link| derived != Property::Member || !element.holds(link))
        .collect();
    // Ansys gives each type twice.
    links.dedup();
    (!links.is_empty() && !owns(class)).then_some(Supplement {
        class,
        source,
        target,
        derived,
        links,
    })
}
