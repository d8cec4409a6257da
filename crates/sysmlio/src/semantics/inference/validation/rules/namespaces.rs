//! Elements, annotations, namespaces and imports.

use super::{Rule, rule};
use crate::semantics::inference::Query;
use crate::semantics::inference::validation::verdict::{HOLDS, require};
use crate::{Class as C, Property as P};

pub(super) const RULES: &[Rule] = &[
    rule(
        C::Element,
        "validateElementIsImpliedIncluded",
        |query, element| {
            let relationships = query.relationships(element);
            let has_implied = relationships.iter().any(|it| query.is_implied(it));
            require(
                !has_implied || query.is_true(element, P::IsImpliedIncluded),
                "{0} has implied relationships, but does not say so; \
                 set `isImpliedIncluded`, or remove them",
                &[],
            )
        },
    ),
    rule(
        C::Annotation,
        "validateAnnotationAnnotatedElementOwnership",
        |query, annotation| {
            let owns_annotating = !query
                .elements(annotation, P::OwnedAnnotatingElement)?
                .is_empty();
            query.require_owner_that(
                annotation,
                &|query, owner| {
                    Ok(query
                        .target(annotation)
                        .is_none_or(|annotated| annotated == owner)
                        == owns_annotating)
                },
                "an annotation in {1} is owned the wrong way; \
                 it owns its comment or metadata exactly if it lies in what it is about",
            )
        },
    ),
    rule(
        C::Annotation,
        "validateAnnotationAnnotatingElement",
        |query, annotation| {
            let owned = query.elements(annotation, P::OwnedAnnotatingElement)?;
            query.require_owner_that(
                annotation,
                &|query, _| {
                    Ok(owned.is_empty()
                        != query
                            .elements(annotation, P::OwningAnnotatingElement)?
                            .is_empty())
                },
                "an annotation in {1} needs exactly one comment or metadata; \
                 let it either own that, or be owned by it",
            )
        },
    ),
    rule(
        C::Namespace,
        "validateNamespaceDistinguishibility",
        |query, namespace| query.require_distinct_names(namespace),
    ),
    rule(
        C::Import,
        "validateImportTopLevelVisibility",
        |query, import| {
            if query.has_text(import, P::Visibility, "private") {
                return HOLDS;
            }
            // Many tools write a package without the root namespace around it, and that is no root.
            let is_inner = |query: &mut Query, owner| {
                Ok(query.class(owner) != C::Namespace || query.container(owner).is_some())
            };
            query.require_owner_that(
                import,
                &is_inner,
                "{0} stands outside every package; write `private import`",
            )
        },
    ),
    rule(C::Expose, "validateExposeIsImportAll", |query, expose| {
        require(
            query.is_true(expose, P::IsImportAll),
            "{0} must take all members, whatever their visibility; set `isImportAll`",
            &[],
        )
    }),
    rule(
        C::Expose,
        "validateExposeOwningNamespace",
        |query, expose| {
            query.require_owner(
                expose,
                &[C::ViewUsage],
                "{0} stands in {1}, which is {1 kind}; move it into a view usage",
            )
        },
    ),
    rule(C::Expose, "validateExposeVisibility", |query, expose| {
        require(
            query.has_text(expose, P::Visibility, "protected"),
            "{0} must be protected; set `visibility` to that",
            &[],
        )
    }),
];
