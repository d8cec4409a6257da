//! Where the search for a name begins, by KerML 8.2.3.5.2.

use super::{Access, Found, Number, Resolver};
use crate::base::metamodel::ValueType;
use crate::semantics::parsed::End;
use crate::{Class, Property};

/// The place of a name.
#[derive(Clone, Copy)]
pub(super) struct Site {
    /// The namespace that is searched first. There is none after a dot whose left side is unknown.
    pub start: Option<Number>,
    /// Whether the namespaces around `start` are searched too, which they are not after a dot.
    pub looks_outwards: bool,
    /// What the name must lead to.
    pub class: Class,
    /// Whether the search of `start` is only for what that inherits.
    pub is_redefinition: bool,
    /// The element that the name helps to declare. A name that this borrows cannot be the one meant.
    pub declarer: Option<Number>,
    /// The import that has the name, and so cannot supply it.
    pub import: Option<Number>,
    /// Whether the first segment is looked for without any imports.
    pub ignores_imports: bool,
    /// What the segments after the first may see.
    pub qualified_access: Access,
}

impl Resolver<'_> {
    /// The place of the name at one end of a relationship.
    pub(super) fn site(&mut self, relationship: Number, end: End) -> Found<Site> {
        let class = self.query.class(relationship);
        let is_import = class.is_a(Class::Import);
        let sees_all = is_import && self.query.is_true(relationship, Property::IsImportAll);
        let mut site = Site {
            start: None,
            looks_outwards: true,
            class: expected_class(class, end),
            is_redefinition: false,
            declarer: None,
            import: is_import.then_some(relationship),
            ignores_imports: false,
            qualified_access: if sees_all {
                Access::All
            } else {
                Access::Public
            },
        };
        let Some(owner) = self.query.container(relationship) else {
            return Ok(site);
        };
        if class == Class::FeatureChaining {
            self.begin_in_chain(&mut site, relationship, owner)?;
        } else {
            site.is_redefinition = class == Class::Redefinition && end == End::Target;
            self.begin_for(&mut site, relationship, owner)?;
        }
        Ok(site)
    }

    /// Sets the start for the name of a relationship, or for the first name of its chain.
    fn begin_for(&mut self, site: &mut Site, relationship: Number, owner: Number) -> Found<()> {
        let class = self.query.class(relationship);
        if class.is_a(Class::Membership) {
            let is_alias = self
                .query
                .text(relationship, Property::MemberName)
                .is_some();
            if let Some(source) = self.source_before_dot(owner)?.filter(|_| !is_alias) {
                site.start = self.ask(|query| query.result(source))?;
                site.looks_outwards = false;
            } else if self.query.class(owner) == Class::TransitionUsage && !is_alias {
                site.start = self.parent_namespace(owner);
            } else {
                self.begin_outside_expression(site, relationship);
            }
        } else if class.is_a(Class::Specialization) || class.is_a(Class::Conjugation) {
            site.declarer = Some(owner);
            let connector = self.ask(|query| query.owning(owner, Class::Connector))?;
            let is_end_reference =
                class == Class::ReferenceSubsetting && self.ask(|query| query.is_end(owner))?;
            match connector.filter(|_| is_end_reference) {
                Some(connector) => site.start = self.namespace_of_ends(connector),
                None if site.is_redefinition => site.start = self.parent_namespace(owner),
                None => self.begin_outside_expression(site, owner),
            }
        } else {
            site.start = self.parent_namespace(relationship);
        }
        Ok(())
    }

    /// Where the ends of a connector are looked for. A transition's own features are none of its ends.
    fn namespace_of_ends(&mut self, connector: Number) -> Option<Number> {
        let owner = self.parent_namespace(connector)?;
        let membership = self.query.container(connector)?;
        match (self.query.class(owner), self.query.class(membership)) {
            (Class::TransitionUsage, Class::OwningMembership) => self.parent_namespace(owner),
            _ => Some(owner),
        }
    }

    fn begin_in_chain(&mut self, site: &mut Site, chaining: Number, chained: Number) -> Found<()> {
        let chainings = self.ask(|query| query.owned(chained, Class::FeatureChaining))?;
        self.step(chainings.len() / 16)?;
        let position = chainings.position(chaining).unwrap_or(0);
        if let Some(previous) = position.checked_sub(1) {
            site.start = self.query.target(chainings[previous]);
            site.looks_outwards = false;
            return Ok(());
        }
        // A chain that is only a way to write an end is resolved as a name there would be.
        if let Some(relationship) = self.query.container(chained)
            && let Some(owner) = self.query.container(relationship)
        {
            let class = self.query.class(relationship);
            let is_written_as_end = class.is_a(Class::Subsetting)
                || (class == Class::OwningMembership && self.declared_names(chained) == [None; 2]);
            if is_written_as_end {
                return self.begin_for(site, relationship, owner);
            }
        }
        site.start = self.parent_namespace(chained);
        Ok(())
    }

    /// The expression whose result has the feature that `owner` names, as `a` is in `a.b`.
    fn source_before_dot(&mut self, owner: Number) -> Found<Option<Number>> {
        match self.query.class(owner) {
            Class::FeatureChainExpression | Class::AssignmentActionUsage => {
                self.ask(|query| query.argument(owner, 0))
            }
            _ => Ok(None),
        }
    }

    /// Starts at the nearest namespace around `element` that is no part of an expression.
    fn begin_outside_expression(&mut self, site: &mut Site, element: Number) {
        // An expression may have thousands of levels, so each level remembers its outermost one.
        let mut levels = Vec::new();
        let mut outermost = element;
        while let Some(namespace) = self.parent_namespace(outermost)
            && self.is_part_of_expression(namespace)
        {
            levels.push(namespace);
            outermost = self
                .outside_expression
                .get(namespace, 0)
                .unwrap_or(namespace);
        }
        for level in levels {
            self.outside_expression.set(level, 0, Some(outermost));
        }
        // A value is outside of its feature, as a type is.
        let membership = self.query.container(outermost);
        if membership.is_some_and(|membership| self.query.class(membership) == Class::FeatureValue)
        {
            outermost = self.parent_namespace(outermost).unwrap_or(outermost);
        }
        site.start = self.parent_namespace(outermost);
    }

    /// Whether it is an invocation, a reference, or one of their parameters.
    fn is_part_of_expression(&mut self, namespace: Number) -> bool {
        let mut element = namespace;
        // The arguments of a constructor belong to its result.
        for _ in 0..2 {
            if self.query.class(element) == Class::Feature {
                element = self.parent_namespace(element).unwrap_or(element);
            }
        }
        let class = self.query.class(element);
        class.is_a(Class::InstantiationExpression) || class == Class::FeatureReferenceExpression
    }

    /// The nearest namespace that contains an element.
    pub(super) fn parent_namespace(&mut self, element: Number) -> Option<Number> {
        let mut container = self.query.container(element)?;
        while !self.query.is_a(container, Class::Namespace) {
            container = self.query.container(container)?;
        }
        Some(container)
    }
}

/// The metaclass of what a name at this end must lead to.
fn expected_class(relationship: Class, end: End) -> Class {
    let property = match end {
        End::Source => Property::Source,
        End::Target => Property::Target,
    };
    match relationship.effective(property).map(|end| end.value_type()) {
        // A file without relationships gives a connector's type and ends in the same way.
        _ if relationship.is_a(Class::Type) => Class::Element,
        // `~Port` names the original, and an import takes the membership of any element.
        Some(ValueType::Reference(Class::ConjugatedPortDefinition)) => Class::PortDefinition,
        Some(ValueType::Reference(class)) if class != Class::Membership => class,
        _ => Class::Element,
    }
}
