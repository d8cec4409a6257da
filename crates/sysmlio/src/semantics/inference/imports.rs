//! The memberships that a namespace imports, through other imports and nested namespaces too.
//!
//! One walk collects them, with a stack of its own. It enters a namespace once for each way of
//! looking at it, so cycles and diamonds cost nothing more.

use super::inheritance::Through;
use super::{Found, List, Number, Query, Question};
use crate::base::Set;
use crate::{Class, Property};

/// What is left to do in a walk.
#[derive(Clone, Copy)]
enum Step {
    Import(Number),
    Membership(Number),
    Namespace(Number, Scope),
}

/// How much of a namespace an import takes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Scope {
    is_recursive: bool,
    ignores_visibility: bool,
}

/// The conditions of one package on the way, which hold for all that it imports.
struct Filter {
    package: Number,
    conditions: List,
    /// The filter before it on the way, as a position among the walk's filters.
    outer: Option<usize>,
}

struct Walk {
    /// Each step has the innermost filter that it lies under. The next step is the last.
    steps: Vec<(Step, Option<usize>)>,
    filters: Vec<Filter>,
    /// Each namespace that was entered, with the package of the innermost filter.
    entered: Set<(Number, Scope, Option<Number>)>,
}

impl Query<'_> {
    /// Its `importedMembership`.
    pub(super) fn imported(&mut self, namespace: Number) -> Found<List> {
        self.remember(Question::Imported, namespace, |query, namespace| {
            let imports = query.owned(namespace, Class::Import)?;
            query.walk_imports(namespace, &imports, None)
        })
    }

    /// What a type imports for those that specialize it too.
    pub(super) fn passed_on_imports(&mut self, owner: Number) -> Found<List> {
        if self.owned(owner, Class::Import)?.is_empty() {
            return Ok(List::Empty);
        }
        self.remember(Question::PassedOnImports, owner, |query, owner| {
            let imports = query.owned(owner, Class::Import)?;
            let imports = query.filter(&imports, &|query, import| {
                Ok(!query.has_text(import, Property::Visibility, "private"))
            })?;
            query.walk_imports(owner, &imports, None)
        })
    }

    /// A view's `exposedElement`, by its own and its inherited conditions.
    pub(super) fn exposed(&mut self, view: Number) -> Found<List> {
        self.remember(Question::Exposed, view, |query, view| {
            let inherited = query.inherited(view, Through::All)?;
            let inherited = query.select(inherited, Class::ElementFilterMembership)?;
            let filters = query.owned(view, Class::ElementFilterMembership)?;
            let conditions = query.targets(&filters.followed_by(&inherited))?;
            let exposes = query.owned(view, Class::Expose)?;
            let memberships = query.walk_imports(view, &exposes, Some(conditions))?;
            let members = query.targets(&memberships)?;
            Ok(query.distinct(members.to_vec()).into())
        })
    }

    /// The memberships that these imports of `importer` bring. `conditions` stand in for a package's.
    fn walk_imports(
        &mut self,
        importer: Number,
        imports: &[Number],
        conditions: Option<List>,
    ) -> Found<List> {
        if imports.is_empty() {
            return Ok(List::Empty);
        }
        let mut walk = Walk {
            steps: Vec::new(),
            filters: Vec::new(),
            entered: Set::with_hasher(self.context.store().hasher()),
        };
        let conditions = conditions.map_or_else(|| self.filter_conditions(importer), Ok)?;
        let filter = walk.add_filter(importer, conditions, None);
        walk.push_all(imports, Step::Import, filter);

        let mut memberships = Vec::new();
        while let Some((step, filter)) = walk.steps.pop() {
            self.spend(1)?;
            match step {
                Step::Import(import) => self.enter_import(&mut walk, import, filter)?,
                Step::Namespace(namespace, _) if namespace == importer => {}
                Step::Namespace(namespace, scope) => {
                    self.enter_namespace(&mut walk, namespace, scope, filter)?;
                }
                Step::Membership(membership) => {
                    if self.passes(&walk, membership, filter)? {
                        memberships.push(membership);
                    }
                }
            }
        }
        Ok(self.distinct(memberships).into())
    }

    pub(super) fn filter_conditions(&mut self, namespace: Number) -> Found<List> {
        match self.is_a(namespace, Class::Package) {
            true => self.targets_of(namespace, Class::ElementFilterMembership),
            false => Ok(List::Empty),
        }
    }

    fn enter_import(
        &mut self,
        walk: &mut Walk,
        import: Number,
        filter: Option<usize>,
    ) -> Found<()> {
        let Some(target) = self.target(import) else {
            return Ok(());
        };
        let scope = Scope {
            is_recursive: self.is_true(import, Property::IsRecursive),
            ignores_visibility: self.is_true(import, Property::IsImportAll),
        };
        if !self.is_a(import, Class::MembershipImport) {
            walk.steps.push((Step::Namespace(target, scope), filter));
            return Ok(());
        }
        if scope.is_recursive
            && let Some(member) = self.target(self.present(target)?)
        {
            walk.steps.push((Step::Namespace(member, scope), filter));
        }
        walk.steps.push((Step::Membership(target), filter));
        Ok(())
    }

    fn enter_namespace(
        &mut self,
        walk: &mut Walk,
        namespace: Number,
        scope: Scope,
        filter: Option<usize>,
    ) -> Found<()> {
        let filtering_package = filter.map(|filter| walk.filters[filter].package);
        if !self.is_a(self.present(namespace)?, Class::Namespace)
            || !walk.entered.insert((namespace, scope, filtering_package))
        {
            return Ok(());
        }
        let is_visible = |query: &mut Self, relationship| {
            Ok(scope.ignores_visibility
                || query.has_text(relationship, Property::Visibility, "public"))
        };
        let relationships = self.owned(namespace, Class::Element)?;
        let visible = self.filter(&relationships, &is_visible)?;
        let mut memberships = self.select(visible.clone(), Class::Membership)?.to_vec();
        memberships.retain(|&membership| !self.holds_implied_binding(membership));

        // The steps are pushed in reverse: own members come first, and inherited ones last.
        if self.is_a(namespace, Class::Type) {
            let through = match scope.is_recursive {
                true => Through::Declared,
                false => Through::All,
            };
            let inherited = self.inherited(namespace, through)?;
            walk.push_all(
                &self.filter(&inherited, &is_visible)?,
                Step::Membership,
                filter,
            );
        }
        if scope.is_recursive {
            let owning = self.select(memberships[..].into(), Class::OwningMembership)?;
            for member in self.targets(&owning)?.iter().rev() {
                walk.steps.push((Step::Namespace(member, scope), filter));
            }
        }
        let conditions = self.filter_conditions(namespace)?;
        let import_filter = walk.add_filter(namespace, conditions, filter);
        walk.push_all(
            &self.select(visible, Class::Import)?,
            Step::Import,
            import_filter,
        );
        walk.push_all(&memberships, Step::Membership, filter);
        Ok(())
    }

    /// Whether a membership's member meets the conditions of every filter on the way.
    fn passes(
        &mut self,
        walk: &Walk,
        membership: Number,
        mut filter: Option<usize>,
    ) -> Found<bool> {
        while let Some(Filter {
            conditions, outer, ..
        }) = filter.map(|filter| &walk.filters[filter])
        {
            let Some(member) = self.target(self.present(membership)?) else {
                return Ok(false);
            };
            for condition in conditions.iter() {
                if !self.meets(member, condition)? {
                    return Ok(false);
                }
            }
            filter = *outer;
        }
        Ok(true)
    }
}

impl Walk {
    /// Pushes a step for each element, so that the first one comes next.
    fn push_all(&mut self, elements: &[Number], step: fn(Number) -> Step, filter: Option<usize>) {
        for &element in elements.iter().rev() {
            self.steps.push((step(element), filter));
        }
    }

    /// The filter for what `package` imports.
    fn add_filter(
        &mut self,
        package: Number,
        conditions: List,
        outer: Option<usize>,
    ) -> Option<usize> {
        if conditions.is_empty() {
            return outer;
        }
        self.filters.push(Filter {
            package,
            conditions,
            outer,
        });
        Some(self.filters.len() - 1)
    }
}
