//! The value of any property of any element, by the specification.
//!
//! Most derived properties only select from another, and [`rules`] has tables for those, which hold here
//! too. [`kernel`] and [`systems`] have the rest, and whatever needs implied relationships.

mod kernel;
mod systems;

use super::{Found, List, Number, Query, Stop};
use crate::base::metamodel::{Declaration, ValueType};
use crate::semantics::Answer;
use crate::semantics::rules::{self, Rule};
use crate::store::{Cell, Stored};
use crate::{Class, Property};

pub(super) enum Value<'m> {
    Elements(List),
    /// Anything but references.
    Other(Answer<'m>),
}

impl<'m> Query<'m> {
    /// The value of the property that `effective` declares for the element's metaclass. What the input
    /// supplied for a derived one plays no part.
    pub(super) fn value(
        &mut self,
        element: Number,
        effective: &'static Declaration,
    ) -> Found<Value<'m>> {
        let ValueType::Reference(class) = effective.value_type() else {
            return self.plain_value(element, effective).map(Value::Other);
        };
        if !effective.is_derived() {
            return self
                .stored_elements(element, effective)
                .map(Value::Elements);
        }
        let place = effective.property() as usize;
        if let Some(Some((latest, elements))) = self.latest_values.get(place)
            && *latest == element
        {
            return Ok(Value::Elements(elements.clone()));
        }
        let mut elements = self.derived_elements(element, effective)?;
        // These have the longest lists, and their rules give nothing else.
        let is_sure = matches!(class, Class::Element | Class::Membership);
        // A missing element is named as it is. A rule that must know its metaclass has stopped already.
        if !is_sure
            && (elements.iter()).any(|element| !self.is_a(element, class) && !element.is_missing())
        {
            let mut of_class = elements.to_vec();
            of_class.retain(|&element| element.is_missing() || self.is_a(element, class));
            elements = of_class.into();
        }
        if !effective.is_many() {
            elements = elements.first().into();
        }
        if !self.is_nested()
            && let Some(latest) = self.latest_values.get_mut(place)
        {
            *latest = Some((element, elements.clone()));
        }
        Ok(Value::Elements(elements))
    }

    /// The elements of a property, or none if the element has no such property.
    #[inline(never)]
    pub(super) fn elements(&mut self, element: Number, property: Property) -> Found<List> {
        let Some(effective) = self.class(self.present(element)?).effective(property) else {
            return Ok(List::Empty);
        };
        match self.value(element, effective)? {
            Value::Elements(elements) => Ok(elements),
            Value::Other(_) => Ok(List::Empty),
        }
    }

    /// Without a rule of its own, a property has that of the nearest one that it redefines.
    fn derived_elements(
        &mut self,
        element: Number,
        effective: &'static Declaration,
    ) -> Found<List> {
        for declaration in effective
            .chain()
            .filter(|declaration| declaration.is_derived())
        {
            let (class, property) = (declaration.owner(), declaration.property());
            if let Some(elements) = self.kernel_elements(element, class, property)? {
                return Ok(elements);
            }
            if let Some(elements) = self.systems_elements(element, class, property)? {
                return Ok(elements);
            }
            let wanted = match declaration.value_type() {
                ValueType::Reference(class) => class,
                _ => Class::Element,
            };
            return match rules::rule_within(declaration, effective) {
                Some(Rule::SelectFrom(Property::OwnedRelationship)) => {
                    self.all_owned(element, wanted)
                }
                Some(Rule::SelectFrom(superset)) => {
                    let elements = self.elements(element, superset)?;
                    self.select(elements, wanted)
                }
                Some(Rule::SameAs(other)) => self.elements(element, other),
                Some(Rule::TargetsOf(class)) => self.targets_of(element, class),
                Some(Rule::TargetsOfKind(class, kind)) => {
                    self.members_of_kind(element, class, kind)
                }
                Some(Rule::Path(first, second)) => self.path(element, first, second),
                Some(Rule::Links(_) | Rule::Value(_)) | None => continue,
            };
        }
        debug_assert!(
            false,
            "no rule for {}.{}",
            effective.owner(),
            effective.property()
        );
        Ok(List::Empty)
    }

    /// For each element of the first property, those of the second.
    fn path(&mut self, element: Number, first: Property, second: Property) -> Found<List> {
        let elements = self.elements(element, first)?;
        self.gather(&elements, &|query, element| query.elements(element, second))
    }

    /// Those elements of a property that are of `class`.
    fn elements_of(&mut self, element: Number, property: Property, class: Class) -> Found<List> {
        let elements = self.elements(element, property)?;
        self.select(elements, class)
    }

    fn stored_elements(&mut self, element: Number, effective: &'static Declaration) -> Found<List> {
        let most_general = effective.chain().last().unwrap_or(effective).property();
        match most_general {
            Property::OwnedRelationship => return self.known_relationships(element),
            Property::OwnedRelatedElement => return Ok(self.related_elements(element)),
            Property::OwningRelatedElement | Property::OwningRelationship => {
                let container = self.container(element);
                let wants_owner = most_general == Property::OwningRelatedElement;
                return Ok(container
                    .filter(|_| self.is_owned_relationship(element) == wants_owner)
                    .into());
            }
            _ => {}
        }
        if let Some(node) = self.node(element) {
            let supplied = self.follow_all(node.supplied_links(effective.property()).into());
            if !supplied.is_empty() {
                return Ok(supplied.into());
            }
        }
        if most_general == Property::Source
            && let Some(source) = self.entry(element).and_then(|entry| entry.source())
        {
            return Ok(List::One(self.outline_element(source as usize)));
        }
        // An end that a file leaves out is the relationship's owner, or what it owns.
        if most_general == Property::Target
            && let Some(target) = self.target(element)
        {
            return Ok(List::One(target));
        }
        let is_owner = (most_general == Property::Source) != self.is_a(element, Class::Annotation);
        let owner = self.container(element);
        Ok(owner
            .filter(|_| is_owner && self.is_owned_relationship(element))
            .into())
    }

    /// Its `ownedRelationship`, without the missing elements that stand for implied ones. It is stored,
    /// and so must have a value. `isImpliedIncluded` says whether that is complete.
    pub(super) fn known_relationships(&mut self, element: Number) -> Found<List> {
        let declared = self.relationships(element);
        let all = self.all_relationships(element)?;
        let mut implied = all[declared.len()..].to_vec();
        implied.retain(|relationship| !relationship.is_missing());
        Ok(match declared.len() + implied.len() == all.len() {
            true => all,
            false => declared.followed_by(&implied),
        })
    }

    fn plain_value(
        &mut self,
        element: Number,
        effective: &'static Declaration,
    ) -> Found<Answer<'m>> {
        use Property as P;

        let property = effective.property();
        Ok(match property {
            P::Name | P::ShortName => Answer::optional_text(self.name(element, property)?),
            P::QualifiedName => Answer::optional_text(self.qualified_name(element)?),
            P::OwnedMemberName => Answer::optional_text(self.member_name(element, P::Name)?),
            P::OwnedMemberShortName => {
                Answer::optional_text(self.member_name(element, P::ShortName)?)
            }
            P::MemberElementId | P::OwnedMemberElementId => match self.target(element) {
                Some(member) => self.element_id(self.present(member)?),
                None => Answer::NULL,
            },
            P::ElementId => self.element_id(element),
            P::Text => {
                let mut bodies = Vec::new();
                for comment in self.elements(element, P::Documentation)?.iter() {
                    self.not_abridged(comment)?;
                    bodies.extend(self.text(comment, P::Body));
                }
                Answer::Texts(bodies)
            }
            P::IsLibraryElement => Answer::boolean(self.is_library_element(element)?),
            P::IsConjugated => {
                Answer::boolean(!self.owned(element, Class::Conjugation)?.is_empty())
            }
            P::IsReference => Answer::boolean(
                effective.default() == Some("true") || !self.is_true(element, P::IsComposite),
            ),
            P::MayTimeVary => Answer::boolean(self.is_variable(element)?),
            P::IsModelLevelEvaluable => Answer::boolean(self.is_evaluable(element)?),
            // Only a type can have implied relationships.
            P::IsImpliedIncluded if self.is_a(element, Class::Type) => {
                let relationships = self.all_relationships(element)?;
                Answer::boolean(
                    !relationships.iter().any(Number::is_missing)
                        || self.is_true(element, property),
                )
            }
            _ => {
                let cell = self.cell(element, property);
                if matches!((property, cell), (P::Body | P::Value, Cell::Null)) {
                    self.not_abridged(element)?;
                }
                Answer::Cell(cell)
            }
        })
    }

    /// Stops a rule that needs the text or value of an element of the outline.
    fn not_abridged(&self, element: Number) -> Found<()> {
        match self.entry(element) {
            Some(_) => Err(Stop::Abridged(element)),
            None => Ok(()),
        }
    }

    fn element_id(&mut self, element: Number) -> Answer<'m> {
        Answer::Cell(match element.row_id() {
            Some(_) => self.cell(element, Property::ElementId),
            None => Cell::OwnId(self.outer_id(element).into()),
        })
    }
}
