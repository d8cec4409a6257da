//! The implied specializations of a type.
//!
//! The rules first give *candidates*. One is then left out if another general already specializes its
//! target, as KerML 8.4.2 asks. A redefinition says more than that, and so stays.

use crate::semantics::flags::Flags;
use crate::semantics::inference::{Found, List, Number, Query, Question, Stop};
use crate::{Class, Property};

/// The kind of a specialization, and its general: one type, or the features of a chain.
type General = (Class, List);

/// Appends what one family of rules implies for an element.
type Rule<'m> = fn(&mut Query<'m>, Number, &mut Vec<General>) -> Found<()>;

impl<'m> Query<'m> {
    /// A new relationship for each general that a rule implies and that it does not declare. Where a
    /// rule needs a missing element, that is in the list too.
    pub(in super::super) fn candidates(&mut self, element: Number) -> Found<List> {
        if self.needs_none_implied(element) {
            return Ok(List::Empty);
        }
        self.remember(Question::Candidates, element, Self::work_out_candidates)
    }

    fn work_out_candidates(&mut self, element: Number) -> Found<List> {
        let relationships = self.relationships(element);
        // A conjugated type has the supertypes of its original.
        if relationships
            .iter()
            .any(|relationship| self.is_a(relationship, Class::Conjugation))
        {
            return Ok(List::Empty);
        }
        // The bases come last, since they depend on the types that the other rules imply.
        let rules: &[Rule<'m>] = match self.is_a(element, Class::Feature) {
            true => &[
                Self::imply_redefinitions,
                Self::imply_by_supplied_types,
                Self::imply_by_metadata,
                Self::imply_by_variation,
                Self::imply_by_expression,
                Self::imply_for_end,
                Self::imply_for_cross_feature,
                Self::imply_by_control_nodes,
                Self::imply_bases,
            ],
            false => &[Self::imply_by_metadata, Self::imply_bases],
        };
        let mut generals = Vec::new();
        let mut missing = None;
        for rule in rules {
            match rule(self, element, &mut generals) {
                Err(Stop::Missing(needed)) => missing = Some(needed),
                outcome => outcome?,
            }
        }

        let mut candidates = Vec::new();
        for (index, (class, chain)) in generals.iter().enumerate() {
            let is_repeated = generals[..index]
                .iter()
                .any(|(_, earlier)| earlier[..] == chain[..]);
            if !is_repeated && chain[..] != [element] && !self.declares(element, *class, chain)? {
                let relationship = self.add_implied(element, *class, index);
                if *class == Class::FeatureTyping
                    && self.types_without_typing(element).contains(&chain[0])
                {
                    // The user declared this type, and only the file's tool wrote no typing for it.
                    self.added_mut(relationship).flags = Flags::default();
                }
                self.aim(relationship, chain);
                candidates.push(relationship);
            }
        }
        self.spend(generals.len().saturating_mul(generals.len()) / 16)?;
        candidates.extend(missing);
        Ok(candidates.into())
    }

    /// Whether one of its own relationships says as much.
    fn declares(&mut self, element: Number, class: Class, chain: &[Number]) -> Found<bool> {
        let wanted = match class {
            Class::Redefinition | Class::ReferenceSubsetting => class,
            _ => Class::Specialization,
        };
        for relationship in self.relationships(element).iter() {
            if self.is_a(relationship, wanted)
                && let Some(general) = self.target(relationship)
                && (chain == [general]
                    || Self::unless_missing(self.chain(general))?
                        .is_some_and(|own| own[..] == *chain))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Its [`candidates`](Self::candidates) that are not redundant.
    pub(in super::super) fn implied_specializations(&mut self, element: Number) -> Found<List> {
        if self.needs_none_implied(element) {
            return Ok(List::Empty);
        }
        self.remember(
            Question::ImpliedSpecializations,
            element,
            |query, element| {
                // Only a specialization makes another redundant. The last feature of a chain does not.
                let mut specializations = query.relationships(element).to_vec();
                specializations.extend_from_slice(&query.candidates(element)?);
                specializations
                    .retain(|&relationship| query.is_a(relationship, Class::Specialization));
                let supertypes = query.targets(&specializations)?;
                let mut needed = Vec::new();
                for candidate in query.candidates(element)?.iter() {
                    let says_more = matches!(
                        query.class(candidate),
                        Class::Redefinition | Class::ReferenceSubsetting
                    );
                    let general = query.target(candidate).filter(|_| !says_more);
                    if !general.map_or(Ok(false), |general| {
                        query.is_redundant(element, general, &supertypes)
                    })? {
                        needed.push(candidate);
                    }
                }
                Ok(needed.into())
            },
        )
    }

    fn is_redundant(
        &mut self,
        element: Number,
        general: Number,
        supertypes: &[Number],
    ) -> Found<bool> {
        for &other in supertypes {
            // In a cycle, the other may specialize the general only through this very element.
            if other != general
                && self.is_below(other, general)?
                && self.height(other)? < self.height(element)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Appends a specialization of the kind that suits its two ends.
    #[inline(never)]
    fn imply(
        &mut self,
        specific: Number,
        general: Option<Number>,
        generals: &mut Vec<General>,
    ) -> Found<()> {
        let Some(general) = general else {
            return Ok(());
        };
        let class = match (self.class(specific), self.class(self.present(general)?)) {
            (from, to) if from.is_a(Class::Feature) && to.is_a(Class::Feature) => Class::Subsetting,
            (from, _) if from.is_a(Class::Feature) => Class::FeatureTyping,
            (from, to) if from.is_a(Class::Classifier) && to.is_a(Class::Classifier) => {
                Class::Subclassification
            }
            _ => Class::Specialization,
        };
        generals.push((class, List::One(general)));
        Ok(())
    }

    fn imply_bases(&mut self, element: Number, generals: &mut Vec<General>) -> Found<()> {
        let declared = Self::unless_missing(self.targets_of(element, Class::FeatureTyping))?;
        let mut types = declared.unwrap_or_default().to_vec();
        let typings = generals
            .iter()
            .filter(|(class, _)| *class == Class::FeatureTyping);
        types.extend(typings.filter_map(|(_, general)| general.first()));
        let mut bases = Vec::new();
        let outcome = self.library_bases(element, &types, &mut bases);
        // They are listed right after the redefinitions. An unnamed parameter takes its name from the
        // first general, and that is the library's.
        let redefinitions = generals
            .iter()
            .take_while(|(class, _)| *class == Class::Redefinition);
        let others = generals.split_off(redefinitions.count());
        for base in bases {
            self.imply(element, Some(base), generals)?;
        }
        generals.extend(others);
        outcome
    }

    fn imply_redefinitions(&mut self, feature: Number, generals: &mut Vec<General>) -> Found<()> {
        for redefined in self.redefined_by_role(feature)?.iter() {
            generals.push((Class::Redefinition, List::One(redefined)));
        }
        Ok(())
    }

    /// A type that a file gives only as a derived value stands for a typing.
    fn imply_by_supplied_types(
        &mut self,
        feature: Number,
        generals: &mut Vec<General>,
    ) -> Found<()> {
        if self.owned(feature, Class::Specialization)?.is_empty() {
            for supplied in self.types_without_typing(feature) {
                generals.push((Class::FeatureTyping, List::One(supplied)));
            }
        }
        Ok(())
    }

    /// Semantic metadata makes what it is about specialize its `baseType`.
    fn imply_by_metadata(&mut self, element: Number, generals: &mut Vec<General>) -> Found<()> {
        for metadata in self.metadata(element)?.iter() {
            let Some(base) = self.base_type(metadata, element)? else {
                continue;
            };
            let bases = match self.is_a(base, Class::Feature) && !self.is_a(element, Class::Feature)
            {
                true => self.types(base)?,
                false => List::One(base),
            };
            for base in bases.iter() {
                self.imply(element, Some(base), generals)?;
            }
        }
        Ok(())
    }

    fn imply_by_variation(&mut self, variant: Number, generals: &mut Vec<General>) -> Found<()> {
        let variation = self.owner_through(variant, Class::VariantMembership)?;
        self.imply(variant, variation, generals)
    }

    /// What a feature is because it is an expression, is the result of one, or has one as its value.
    fn imply_by_expression(&mut self, feature: Number, generals: &mut Vec<General>) -> Found<()> {
        if self.is_a(feature, Class::InvocationExpression) {
            let invoked = self.instantiated_type(feature)?;
            self.imply(feature, invoked, generals)?;
        }
        if let Some(expression) = self.owner_through(feature, Class::ReturnParameterMembership)? {
            self.imply_for_result(feature, expression, generals)?;
        }
        if let Some(chain) = self.trigger_payload(feature)? {
            generals.push((Class::Subsetting, chain[..].into()));
        }
        let specializations = self.owned(feature, Class::Specialization)?;
        if self.direction(feature).is_none()
            && specializations
                .iter()
                .all(|specialization| self.is_implied(specialization))
            && let Some(chain) = self.bound_value(feature)?
        {
            generals.push((Class::Subsetting, chain[..].into()));
        }
        Ok(())
    }

    /// The expression that a feature is bound to, and that expression's result. A default is not bound.
    pub(super) fn bound_value(&mut self, feature: Number) -> Found<Option<[Number; 2]>> {
        if let Some(valuation) = self.owned(feature, Class::FeatureValue)?.first()
            && !self.is_true(valuation, Property::IsDefault)
            && let Some(value) = self.target(valuation)
            && let Some(result) = self.result(value)?
        {
            return Ok(Some([value, result]));
        }
        Ok(None)
    }

    fn imply_for_result(
        &mut self,
        result: Number,
        expression: Number,
        generals: &mut Vec<General>,
    ) -> Found<()> {
        let general = match self.class(expression) {
            Class::FeatureReferenceExpression => self.referent(expression)?,
            Class::ConstructorExpression => self.instantiated_type(expression)?,
            Class::InvocationExpression => self.invoked_behavior(expression)?,
            Class::FeatureChainExpression => {
                let source = self.input(expression, 0)?;
                if let (Some(source), Some(target)) = (source, self.first_feature(source)?) {
                    generals.push((Class::Subsetting, [source, target][..].into()));
                    return Ok(());
                }
                // The outline, and some tools, leave those two out.
                self.referent(expression)?
            }
            class @ (Class::SelectExpression | Class::IndexExpression) => {
                let argument = self.argument(expression, 0)?;
                match argument
                    .map(|argument| self.result(argument))
                    .transpose()?
                    .flatten()
                {
                    Some(items)
                        if class == Class::IndexExpression
                            && self.specializes_library(items, "Collections::Array")? =>
                    {
                        None
                    }
                    items => items,
                }
            }
            _ => None,
        };
        self.imply(result, general, generals)
    }

    /// What an expression invokes, if that is no function. Its result is then the performance itself.
    pub(super) fn invoked_behavior(&mut self, invocation: Number) -> Found<Option<Number>> {
        match self.instantiated_type(invocation)? {
            Some(invoked) if !self.is_or_has_type(self.present(invoked)?, Class::Function)? => {
                Ok(Some(invoked))
            }
            _ => Ok(None),
        }
    }

    fn imply_for_end(&mut self, end: Number, generals: &mut Vec<General>) -> Found<()> {
        let Some(owner) = self.owning_type(end)? else {
            return Ok(());
        };
        if !self.is_end(end)? {
            return Ok(());
        }
        if self.owned(end, Class::ReferenceSubsetting)?.is_empty()
            && let Some(referenced) = self.referenced_by_end(end)?
        {
            generals.push((Class::ReferenceSubsetting, List::One(referenced)));
        }
        if self.is_a(owner, Class::Association) || self.is_a(owner, Class::Connector) {
            let participant = self.library("Links::Link::participant")?;
            self.imply(end, Some(participant), generals)?;
        }
        if let Some(cross_feature) = self.owned_cross_feature(end)?
            && self.owned(end, Class::CrossSubsetting)?.is_empty()
            && let Some(other) = self.ends_beside(end, owner)?.first()
        {
            generals.push((Class::CrossSubsetting, [other, cross_feature][..].into()));
        }
        Ok(())
    }

    pub(super) fn ends_beside(&mut self, end: Number, owner: Number) -> Found<List> {
        let ends = self.owned_ends(owner)?;
        self.spend(ends.len())?;
        self.filter(&ends, &|_, other| Ok(other != end))
    }

    /// A cross feature has its end's types, and subsets the cross features of what that redefines.
    fn imply_for_cross_feature(
        &mut self,
        feature: Number,
        generals: &mut Vec<General>,
    ) -> Found<()> {
        let Some(end) = self.crossed_end(feature)? else {
            return Ok(());
        };
        for end_type in self.types(end)?.iter() {
            generals.push((Class::FeatureTyping, List::One(end_type)));
        }
        for redefined in self.redefined(end)?.iter() {
            let cross_feature = self.cross_feature(redefined)?;
            self.imply(feature, cross_feature, generals)?;
        }
        Ok(())
    }

    /// An end's `crossFeature`.
    pub(in super::super) fn cross_feature(&mut self, end: Number) -> Found<Option<Number>> {
        match self.first_target_of(end, Class::CrossSubsetting)? {
            Some(crossed) => Ok(self.chain(crossed)?.at(1)),
            None => self.owned_cross_feature(end),
        }
    }

    /// A succession that leaves a decision or enters a merge is one of that node's links.
    fn imply_by_control_nodes(
        &mut self,
        succession: Number,
        generals: &mut Vec<General>,
    ) -> Found<()> {
        const LINKS: [(Class, &str); 2] = [
            (
                Class::DecisionNode,
                "ControlPerformances::DecisionPerformance::outgoingHBLink",
            ),
            (
                Class::MergeNode,
                "ControlPerformances::MergePerformance::incomingHBLink",
            ),
        ];
        if !self.is_a(succession, Class::Succession) {
            return Ok(());
        }
        for (end, (class, path)) in self.owned_ends(succession)?.iter().zip(LINKS) {
            if let Some(node) = self.referenced_by_end(end)?
                && self.is_a(self.present(node)?, class)
            {
                generals.push((Class::Subsetting, [node, self.library(path)?][..].into()));
            }
        }
        Ok(())
    }
}
