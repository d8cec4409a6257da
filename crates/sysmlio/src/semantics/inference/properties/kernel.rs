//! The derived references of KerML: elements, namespaces, types, features, connectors and expressions.

use crate::semantics::inference::inheritance::Through;
use crate::semantics::inference::{Found, List, Number, Query, Question, Stop};
use crate::store::{Cell, Stored};
use crate::{Class, Property};

impl Query<'_> {
    /// The elements of the `property` that `class` declares, if its rule is here.
    pub(super) fn kernel_elements(
        &mut self,
        element: Number,
        class: Class,
        property: Property,
    ) -> Found<Option<List>> {
        use {Class as C, Property as P};

        Ok(Some(match (class, property) {
            (C::Element, P::Owner) => {
                self.path(element, P::OwningRelationship, P::OwningRelatedElement)?
            }
            (C::Element, P::OwnedElement) => {
                let relationships = self.all_owned(element, C::Relationship)?;
                self.gather(&relationships, &|query, relationship| {
                    Ok(query.related_elements(relationship))
                })?
            }
            // These are never implied, so they need not wait for the rules that add to `ownedElement`.
            (C::Element, P::Documentation | P::TextualRepresentation) => {
                let relationships = self.owned(element, C::Relationship)?;
                let owned = self.gather(&relationships, &|query, relationship| {
                    Ok(query.related_elements(relationship))
                })?;
                self.select(owned, C::AnnotatingElement)?
            }
            (C::Element, P::OwningNamespace) => {
                let membership = self.membership(element, C::Membership)?;
                membership
                    .and_then(|membership| self.container(membership))
                    .into()
            }
            (C::Element, P::OwnedAnnotation) => self.annotations_about(element, true)?,
            (C::Relationship, P::RelatedElement) => {
                let sources = self.elements(element, P::Source)?;
                sources.followed_by(&self.elements(element, P::Target)?)
            }

            (C::AnnotatingElement, P::OwnedAnnotatingRelationship) => {
                self.annotations_about(element, false)?
            }
            (C::AnnotatingElement, P::Annotation) => {
                let owning = self.elements(element, P::OwningAnnotatingRelationship)?;
                owning.followed_by(&self.annotations_about(element, false)?)
            }
            (C::AnnotatingElement, P::AnnotatedElement) => {
                match self.path(element, P::Annotation, P::Target)? {
                    annotated if annotated.is_empty() => {
                        self.elements(element, P::OwningNamespace)?
                    }
                    annotated => annotated,
                }
            }
            (C::Annotation, P::OwningAnnotatedElement | P::OwningAnnotatingElement) => {
                let owner = self.elements(element, P::OwningRelatedElement)?;
                let is_annotated = owner[..] == self.elements(element, P::Target)?[..];
                owner
                    .first()
                    .filter(|_| is_annotated == (property == P::OwningAnnotatedElement))
                    .into()
            }
            (C::Annotation, P::AnnotatingElement) => {
                let owned = self.related_elements(element);
                owned.followed_by(&self.elements(element, P::OwningAnnotatingElement)?)
            }

            (C::Namespace, P::OwnedImport) => self.owned(element, C::Import)?,
            (C::Namespace, P::OwnedMember) => {
                let memberships = self.all_owned(element, C::Membership)?;
                self.gather(&memberships, &|query, membership| {
                    Ok(query.related_elements(membership))
                })?
            }
            (C::Namespace, P::ImportedMembership) => self.imported(element)?,
            (C::Namespace, P::Membership) => self.memberships(element)?,
            (C::Namespace, P::Member) => {
                let memberships = self.memberships(element)?;
                let members = self.targets(&memberships)?;
                self.distinct(members.to_vec()).into()
            }
            (C::Import, P::ImportedElement) => {
                let target = List::from(self.target(element));
                match self.is_a(element, C::MembershipImport) {
                    true => self.targets(&target)?,
                    false => target,
                }
            }

            (C::Type, P::OwnedFeatureMembership) => self.owned(element, C::FeatureMembership)?,
            (C::Type, P::OwnedFeature) => self.owned_features(element)?,
            (C::Type, P::OwnedEndFeature) => self.owned_ends(element)?,
            (C::Type, P::Multiplicity) => self.first_member(element, C::Multiplicity)?.into(),
            (C::Type, P::InheritedMembership) => self.inherited(element, Through::All)?,
            (C::Type, P::InheritedFeature) => {
                let owned = self.owned_features(element)?;
                self.features(element)?[owned.len()..].into()
            }
            (C::Type, P::FeatureMembership) => self.feature_memberships(element)?,
            (C::Type, P::Feature) => self.features(element)?,
            (C::Type, P::EndFeature) => self.all_ends(element)?,
            (C::Type, P::DirectedFeature) => {
                let features = self.features(element)?;
                self.filter(&features, &|query, feature| {
                    Ok(query.direction(feature).is_some())
                })?
            }
            (C::Type, P::Input) => self.directed_features(element, "out")?,
            (C::Type, P::Output) => self.directed_features(element, "in")?,

            (C::Feature, P::Type) => self.types(element)?,
            (C::Feature, P::FeaturingType) => self.featuring_types(element)?,
            (C::Feature, P::OwningType) => {
                self.path(element, P::OwningFeatureMembership, P::OwningRelatedElement)?
            }
            (C::Feature, P::EndOwningType) => match self.is_true(element, P::IsEnd) {
                true => self.elements(element, P::OwningType)?,
                false => List::Empty,
            },
            (C::Feature, P::FeatureTarget) => List::One(self.feature_target(element)?),
            (C::Feature, P::CrossFeature) => self.cross_feature(element)?.into(),
            (C::Step, P::Behavior) | (C::MetadataFeature, P::Metaclass) => self.types(element)?,
            (C::Behavior, P::Step) | (C::Function, P::Expression) => self.features(element)?,
            (C::Function | C::Expression, P::Result) => self
                .first_feature_through(element, C::ReturnParameterMembership)?
                .into(),

            (C::Association, P::RelatedType) => {
                let ends = self.all_ends(element)?;
                self.gather(&ends, &Self::types)?
            }
            (C::Connector, P::RelatedFeature) => self.related_features(element)?,
            (C::Connector, P::SourceFeature) | (C::Association, P::SourceType) => {
                self.elements(element, P::RelatedElement)?.first().into()
            }
            (C::Connector, P::TargetFeature) | (C::Association, P::TargetType) => {
                let related = self.elements(element, P::RelatedElement)?;
                self.distinct(related.iter().skip(1).collect()).into()
            }
            (C::Connector, P::DefaultFeaturingType) => self.default_featuring_type(element)?,
            (C::Flow, P::SourceOutputFeature | P::TargetInputFeature) => {
                let end = self
                    .all_ends(element)?
                    .at(usize::from(property == P::TargetInputFeature));
                self.first_feature(end)?.into()
            }

            (C::MultiplicityRange, P::Bound) => self.bounds(element)?,
            (C::MultiplicityRange, P::LowerBound) => match self.bounds(element)?[..] {
                [lower, _] => List::One(lower),
                _ => List::Empty,
            },
            (C::MultiplicityRange, P::UpperBound) => self.bounds(element)?.last().copied().into(),
            (C::FeatureReferenceExpression, P::Referent) => match self.referent(element)? {
                None if self.may_omit_referent(element)? => {
                    List::One(self.referent_or_self(element)?)
                }
                referent => referent.into(),
            },
            (C::FeatureChainExpression, P::TargetFeature) => self.referent(element)?.into(),
            (C::MetadataAccessExpression, P::ReferencedElement) => {
                self.members_beside(element, C::FeatureMembership)?
            }
            (C::InstantiationExpression, P::InstantiatedType) => {
                self.instantiated_type(element)?.into()
            }
            (C::InstantiationExpression, P::Argument) => self.arguments(element)?,
            _ => return Ok(None),
        }))
    }

    /// The annotations that it owns and that are about it, or those that are about another element.
    fn annotations_about(&mut self, owner: Number, is_about_owner: bool) -> Found<List> {
        let annotations = self.owned(owner, Class::Annotation)?;
        self.filter(&annotations, &|query, annotation| {
            Ok(query
                .target(annotation)
                .is_none_or(|target| target == owner)
                == is_about_owner)
        })
    }

    /// Its own, imported and inherited memberships.
    fn memberships(&mut self, namespace: Number) -> Found<List> {
        let owned = self.all_owned(namespace, Class::Membership)?;
        let imported = self.imported(namespace)?;
        let inherited = match self.is_a(namespace, Class::Type) {
            true => self.inherited(namespace, Through::All)?,
            false => List::Empty,
        };
        let all = [&owned[..], &imported[..], &inherited[..]].concat();
        // Only an import can bring a membership a second time.
        Ok(if imported.is_empty() {
            all
        } else {
            self.distinct(all)
        }
        .into())
    }

    /// Its features that have a direction other than `unwanted`.
    fn directed_features(&mut self, owner: Number, unwanted: &str) -> Found<List> {
        let features = self.elements(owner, Property::DirectedFeature)?;
        self.filter(&features, &|query, feature| {
            Ok(query.direction_in(owner, feature)? != Some(unwanted))
        })
    }

    /// At most two expressions. Syside writes both as the operands of one `..`.
    pub(in super::super) fn bounds(&mut self, range: Number) -> Found<List> {
        let expressions = self.owned_members(range, Class::Expression)?;
        if let [only] = expressions[..]
            && self.has_text(only, Property::Operator, "..")
            && let (Some(lower), Some(upper)) = (self.argument(only, 0)?, self.argument(only, 1)?)
        {
            return Ok([lower, upper][..].into());
        }
        Ok(expressions[..expressions.len().min(2)].into())
    }

    /// The values that an expression gives to the features of its type, in the order of those features.
    pub(in super::super) fn arguments(&mut self, expression: Number) -> Found<List> {
        if self
            .entry(expression)
            .is_some_and(|entry| entry.marks.lacks_arguments)
        {
            return Err(Stop::Abridged(expression));
        }
        let given = match self.is_a(expression, Class::ConstructorExpression) {
            true => {
                let result = self.first_target_of(expression, Class::ReturnParameterMembership)?;
                self.gather(result.as_slice(), &Self::owned_features)?
            }
            false => self.owned_parameters(expression)?,
        };
        let mut given = given.to_vec();
        // Only named arguments can be in another order than the features that they are for.
        let declared = self.gather(&given, &|query, feature| {
            query.owned(feature, Class::Redefinition)
        })?;
        if declared
            .iter()
            .any(|redefinition| !self.is_implied(redefinition))
            && let Some(instantiated) = self.instantiated_type(expression)?
        {
            let features = self.features(instantiated)?;
            let mut ranked = Vec::new();
            for &feature in &given {
                let redefined = self.redefined(feature)?;
                let position = features
                    .iter()
                    .position(|feature| redefined.contains(&feature));
                ranked.push((position.unwrap_or(usize::MAX), feature));
            }
            crate::base::sorting::sort_by_key(&mut ranked, |&(position, _)| position);
            given = ranked.into_iter().map(|(_, feature)| feature).collect();
        }
        self.gather(&given, &|query, feature| {
            Ok(query.value_of(feature)?.into())
        })
    }

    /// Whether it lies in a library package.
    pub(in super::super) fn is_library_element(&mut self, element: Number) -> Found<bool> {
        let package = self.remember(Question::InLibrary, element, |query, element| {
            let container = query.container(query.present(element)?);
            let supplied = query
                .node(element)
                .and_then(|node| node.supplied(Property::IsLibraryElement));
            let is_inside = match container {
                _ if query.is_a(element, Class::LibraryPackage) => true,
                Some(container) => query.is_library_element(container)?,
                None => matches!(supplied, Some(Cell::Boolean(true))),
            };
            Ok(is_inside.then_some(element).into())
        });
        Ok(!package?.is_empty())
    }
}
