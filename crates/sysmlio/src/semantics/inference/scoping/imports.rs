//! What a namespace imports under one name.
//!
//! A search goes through the imports in their order, and through the public imports of what those lead
//! to. It never lists all that is imported: thousands of packages may each import the same thousands
//! of names. Two indexes keep it from growing with the model, and so does remembering what each namespace
//! on the way passes on.

use std::rc::Rc;

use super::{Access, Found, Key, List, NameId, Number, Query, Resolver, Stop, Wish};
use crate::base::{Map, sorting};
use crate::{Class, Property};

/// A namespace with more imports than this gets an [`Index`] of them.
const MANY_IMPORTS: usize = 48;
/// A recursive import gets what a general passes on through this many of the types that specialize it. One
/// would do, but that each may hide some of it.
const MAX_HEIRS: usize = 4;
/// Types import from types that inherit from types that import only a few times in a row.
const MAX_IMPORT_DEPTH: usize = 24;

/// Tells which of many steps may lead to a name. Each has its position among them all.
struct Index {
    by_name: Map<NameId, Vec<(usize, Step)>>,
    /// The steps whose names are not listed.
    for_any_name: Vec<(usize, Step)>,
    len: usize,
}

#[derive(Default)]
pub(super) struct Indexes {
    /// By the namespace that has the imports.
    of_imports: Map<Number, Rc<Index>>,
    /// By the namespace at the top of a recursive import.
    of_nested: Map<(Number, Access), Rc<Index>>,
}

/// What is left to do in a search.
#[derive(Clone, Copy)]
enum Step {
    Import(Number),
    /// A membership that has the name.
    Candidate(Number),
    Namespace(Number, Access),
    /// All that a namespace owns, at any depth below its own members.
    Nested(Number, Access),
    /// The public imports of a namespace, under no filter.
    PassedOn(Number),
    /// The end of the steps for those.
    EndOfPassedOn(Number),
}

struct Search {
    wish: Wish,
    /// The import whose own name is being resolved.
    excluded: Option<Number>,
    /// Each step has the innermost filter that it lies under. The next step is the last.
    steps: Vec<(Step, Option<usize>)>,
    /// The conditions of each package on the way, with the position of the filter before it.
    filters: Vec<(Number, Option<usize>)>,
    /// Each namespace that was entered, with the package of the innermost filter.
    entered: crate::base::Set<(Number, Access, bool, Option<Number>)>,
    /// The namespaces whose public imports were searched to their end.
    exhausted: Vec<Number>,
    /// Whether a namespace was met twice. The search then differs from one that begins further along.
    has_skipped: bool,
}

impl Resolver<'_> {
    /// The first binding that the imports of a namespace bring.
    pub(super) fn imported(
        &mut self,
        namespace: Number,
        wish: Wish,
        access: Access,
        excluded: Option<Number>,
    ) -> Found<Option<Number>> {
        if self.imports_of(namespace)?.is_empty() {
            return Ok(None);
        }
        let key = Key::Imported(namespace, wish, access);
        if excluded.is_none()
            && let Some(known) = self.recall(key)
        {
            return Ok(known);
        }
        if self.import_depth >= MAX_IMPORT_DEPTH {
            return Err(Stop::Limit);
        }
        let mut search = Search {
            wish,
            excluded,
            steps: Vec::new(),
            filters: Vec::new(),
            entered: crate::base::Set::with_hasher(self.query.context.store().hasher()),
            exhausted: Vec::new(),
            has_skipped: false,
        };
        self.import_depth += 1;
        let found = self
            .push_imports(&mut search, namespace, access, None)
            .and_then(|()| self.run(&mut search));
        self.import_depth -= 1;
        if excluded.is_none() {
            self.remember(key, found?.into());
            self.remember_passed_on(search, found?);
        }
        found
    }

    /// Remembers what a search that has ended shows about the namespaces on its way.
    fn remember_passed_on(&mut self, search: Search, found: Option<Number>) {
        // Where all packages import each other, these answers would grow with the square of the model.
        let has_room = self.answers.len() < self.query.size_limit() / 32;
        if !has_room || (search.has_skipped && found.is_some()) {
            return;
        }
        let key = |namespace| Key::Imported(namespace, search.wish, Access::Public);
        for &namespace in &search.exhausted {
            self.remember(key(namespace), List::Empty);
        }
        for &(step, _) in &search.steps {
            if let Step::EndOfPassedOn(namespace) = step {
                self.remember(key(namespace), found.into());
            }
        }
    }

    /// The first member that a package owns under a name, however deep.
    pub(super) fn owned_at_any_depth(&mut self, top: Number, wish: Wish) -> Found<Option<Number>> {
        if let Some(own) = self.first_own(top, wish, Access::Public)? {
            return Ok(Some(own));
        }
        for step in self.nested_index(top, Access::Public)?.steps(wish.name) {
            if let Step::Candidate(membership) = step
                && !membership.is_of_library()
                && self.fits(membership, wish.class)
            {
                return Ok(Some(membership));
            }
        }
        Ok(None)
    }

    pub(super) fn imports_of(&mut self, namespace: Number) -> Found<List> {
        match self.has_imports.get(namespace, 0) {
            Some(false) => Ok(List::Empty),
            _ => {
                let mut imports = self.ask(|query| query.owned(namespace, Class::Import))?;
                if imports.is_empty() {
                    // One missing member of a partial model makes that rule give nothing.
                    let mut all = self.query.relationships(namespace).to_vec();
                    all.retain(|&relationship| self.query.is_a(relationship, Class::Import));
                    imports = all.into();
                }
                self.has_imports
                    .set(namespace, 0, Some(!imports.is_empty()));
                Ok(imports)
            }
        }
    }

    fn run(&mut self, search: &mut Search) -> Found<Option<Number>> {
        while let Some((step, filter)) = search.steps.pop() {
            self.step(1)?;
            let mut enter = |namespace, access, is_nested| {
                let package = filter.map(|filter| search.filters[filter].0);
                (search.entered).insert((namespace, access, is_nested, package))
            };
            match step {
                Step::Import(import) => self.enter_import(search, import, filter)?,
                Step::Candidate(membership) => {
                    let fits = self.fits(membership, search.wish.class);
                    if fits && self.passes(search, membership, filter)? {
                        return Ok(Some(membership));
                    }
                }
                Step::Namespace(namespace, access) if enter(namespace, access, false) => {
                    self.enter_namespace(search, namespace, access, filter)?;
                }
                Step::Nested(namespace, access) if enter(namespace, access, true) => {
                    self.is_unsure |= self.is_guessing;
                    let steps = self
                        .nested_index(namespace, access)?
                        .steps(search.wish.name);
                    self.step(steps.len())?;
                    (search.steps).extend(steps.into_iter().rev().map(|step| (step, filter)));
                }
                Step::Namespace(..) | Step::Nested(..) => search.has_skipped = true,
                Step::PassedOn(namespace) => {
                    match self.recall(Key::Imported(namespace, search.wish, Access::Public)) {
                        Some(None) => {}
                        Some(found) => return Ok(found),
                        None => {
                            search.steps.push((Step::EndOfPassedOn(namespace), None));
                            self.push_imports(search, namespace, Access::Public, None)?;
                        }
                    }
                }
                Step::EndOfPassedOn(namespace) => search.exhausted.push(namespace),
            }
        }
        Ok(None)
    }

    /// Pushes the imports of a namespace that a search may see, under that namespace's conditions.
    fn push_imports(
        &mut self,
        search: &mut Search,
        namespace: Number,
        access: Access,
        mut filter: Option<usize>,
    ) -> Found<()> {
        let imports = self.imports_of(namespace)?;
        if imports.is_empty() {
            return Ok(());
        }
        if !self.conditions(namespace)?.is_empty() {
            search.filters.push((namespace, filter));
            filter = Some(search.filters.len() - 1);
        }
        // The first guess at an import comes before the others are resolved, and so before the index.
        let may_index = !(self.is_guessing && search.excluded.is_some());
        let steps = match imports.len() > MANY_IMPORTS && may_index {
            true => (self.import_index(namespace, &imports)?).steps(search.wish.name),
            false => imports.iter().map(Step::Import).collect(),
        };
        self.step(steps.len() / 8)?;
        for step in steps.into_iter().rev() {
            if !matches!(step, Step::Import(import) if !self.may_see(import, access)) {
                search.steps.push((step, filter));
            }
        }
        Ok(())
    }

    /// The filter conditions of a package. A guess does without them.
    fn conditions(&mut self, namespace: Number) -> Found<List> {
        let conditions = self.ask(|query| query.filter_conditions(namespace))?;
        self.is_unsure |= self.is_guessing && !conditions.is_empty();
        Ok(if self.is_guessing {
            List::Empty
        } else {
            conditions
        })
    }

    /// Whether a membership's member meets the conditions of every filter on the way.
    fn passes(
        &mut self,
        search: &Search,
        binding: Number,
        mut filter: Option<usize>,
    ) -> Found<bool> {
        while let Some((package, outer)) = filter.map(|filter| search.filters[filter]) {
            let Some(member) = self.member(binding) else {
                return Ok(false);
            };
            for condition in self.conditions(package)?.iter() {
                // A condition that cannot be evaluated hides nothing.
                if let Ok(false) = self.query.settle(|query| query.meets(member, condition)) {
                    return Ok(false);
                }
            }
            filter = outer;
        }
        Ok(true)
    }

    fn access_through(&self, import: Number) -> Access {
        match self.query.is_true(import, Property::IsImportAll) {
            true => Access::All,
            false => Access::Public,
        }
    }

    fn enter_import(
        &mut self,
        search: &mut Search,
        import: Number,
        filter: Option<usize>,
    ) -> Found<()> {
        if search.excluded == Some(import) {
            return Ok(());
        }
        let Some(target) = self.query.target(import) else {
            return Ok(());
        };
        let access = self.access_through(import);
        let is_recursive = self.query.is_true(import, Property::IsRecursive);
        let is_of_membership = self.query.is_a(import, Class::MembershipImport);
        if (is_recursive || !is_of_membership)
            && let Some(namespace) = self.member(target)
        {
            if is_recursive {
                search.steps.push((Step::Nested(namespace, access), filter));
            }
            (search.steps).push((Step::Namespace(namespace, access), filter));
        }
        if is_of_membership && self.name_ids_of(target)?.contains(&Some(search.wish.name)) {
            search.steps.push((Step::Candidate(target), filter));
        }
        Ok(())
    }

    pub(super) fn name_ids_of(&mut self, binding: Number) -> Found<[Option<NameId>; 2]> {
        Ok((self.names(binding)?).map(|name| Some(self.name_id(name?))))
    }

    fn enter_namespace(
        &mut self,
        search: &mut Search,
        namespace: Number,
        access: Access,
        filter: Option<usize>,
    ) -> Found<()> {
        // The steps are pushed in reverse.
        let is_plain = access == Access::Public && filter.is_none() && search.excluded.is_none();
        if !is_plain {
            self.push_imports(search, namespace, access, filter)?;
        } else if !self.imports_of(namespace)?.is_empty() {
            search.steps.push((Step::PassedOn(namespace), None));
        }
        let mut candidates = self.own(namespace, search.wish.name)?.to_vec();
        if candidates.is_empty()
            && let Some(inherited) = self.inherited(namespace, search.wish, None)?
        {
            candidates.extend(self.unless_replaced(
                namespace,
                inherited,
                search.wish.name,
                None,
            )?);
        }
        for membership in candidates.into_iter().rev() {
            if self.may_see(membership, access) {
                search.steps.push((Step::Candidate(membership), filter));
            }
        }
        Ok(())
    }

    fn new_index(&self) -> Index {
        Index {
            by_name: Map::with_hasher(self.query.context.store().hasher()),
            for_any_name: Vec::new(),
            len: 0,
        }
    }

    fn import_index(&mut self, importer: Number, imports: &[Number]) -> Found<Rc<Index>> {
        if let Some(known) = self.import_indexes.of_imports.get(&importer) {
            return Ok(known.clone());
        }
        let mut index = self.new_index();
        for &import in imports {
            self.step(1)?;
            let Some(target) = self.query.target(import) else {
                continue;
            };
            let step = Step::Import(import);
            if self.query.is_true(import, Property::IsRecursive) {
                index.add(None, step);
            } else if self.query.is_a(import, Class::MembershipImport) {
                for name in self.name_ids_of(target)?.into_iter().flatten() {
                    index.add(Some(name), step);
                }
            } else if self.has_only_own_members(target, self.access_through(import))? {
                self.for_each_own(target, &mut |_, name, _| index.add(Some(name), step))?;
            } else {
                index.add(None, step);
            }
        }
        let index = Rc::new(index);
        if !self.query.is_tentative() {
            (self.import_indexes.of_imports).insert(importer, index.clone());
        }
        Ok(index)
    }

    /// Whether it is a package of the model that passes on no imports. The library's are left closed.
    fn has_only_own_members(&mut self, namespace: Number, access: Access) -> Found<bool> {
        let imports = self.imports_of(namespace)?;
        Ok(!namespace.is_of_library()
            && !self.query.is_a(namespace, Class::Type)
            && !imports.iter().any(|import| self.may_see(import, access)))
    }

    /// The steps for all namespaces that `top` owns at any depth. As the specification says, they pass
    /// on what they declare to specialize, and not what that implies. A guess takes only their own members.
    fn nested_index(&mut self, top: Number, access: Access) -> Found<Rc<Index>> {
        if let Some(known) = self.import_indexes.of_nested.get(&(top, access)) {
            return Ok(known.clone());
        }
        let nested = self.nested_namespaces(top, access)?;
        let mut covered = self.query.new_set();
        covered.extend(&nested);
        let mut heir_counts = Map::with_hasher(self.query.context.store().hasher());
        let mut index = self.new_index();
        for &namespace in &nested[1..] {
            self.for_each_own(namespace, &mut |resolver, name, membership| {
                if resolver.may_see(membership, access) {
                    index.add(Some(name), Step::Candidate(membership));
                }
            })?;
            if self.is_guessing {
                continue;
            }
            let mut generals = self
                .ask(|query| query.declared_generals(namespace))?
                .to_vec();
            generals.retain(|general| {
                let heirs: &mut usize = heir_counts.entry(*general).or_default();
                *heirs += 1;
                !covered.contains(general) && *heirs <= MAX_HEIRS
            });
            for general in self.ask(|query| query.reachable(&generals, Query::declared_generals))? {
                self.for_each_own(general, &mut |_, name, _| {
                    index.add(Some(name), Step::Namespace(namespace, access));
                })?;
            }
            for import in self.imports_of(namespace)?.iter() {
                let target = self
                    .query
                    .target(import)
                    .filter(|_| self.may_see(import, access));
                if target.is_some_and(|target| covered.insert(target)) {
                    index.add(None, Step::Import(import));
                }
            }
        }
        let index = Rc::new(index);
        (self.import_indexes.of_nested).insert((top, access), index.clone());
        Ok(index)
    }

    /// `top` and the namespaces below it, each before its own.
    fn nested_namespaces(&mut self, top: Number, access: Access) -> Found<Vec<Number>> {
        let mut nested = Vec::new();
        let mut waiting = vec![top];
        while let Some(namespace) = waiting.pop() {
            self.step(1)?;
            nested.push(namespace);
            for membership in self.query.relationships(namespace).iter().rev() {
                let class = self.query.class(membership);
                if class.is_a(Class::OwningMembership)
                    && class != Class::FeatureValue
                    && self.may_see(membership, access)
                    && let Some(member) = self.query.target(membership)
                    && self.query.is_a(member, Class::Namespace)
                    && self.query.container(member) == Some(membership)
                {
                    waiting.push(member);
                }
            }
        }
        Ok(nested)
    }
}

impl Index {
    fn add(&mut self, name: Option<NameId>, step: Step) {
        let steps = match name {
            Some(name) => self.by_name.entry(name).or_default(),
            None => &mut self.for_any_name,
        };
        steps.push((self.len, step));
        self.len += 1;
    }

    /// The steps that may lead to a name, in their order.
    fn steps(&self, name: NameId) -> Vec<Step> {
        let mut steps = self.for_any_name.clone();
        steps.extend(self.by_name.get(&name).into_iter().flatten());
        sorting::sort_by_key(&mut steps, |&(position, _)| position);
        steps.into_iter().map(|(_, step)| step).collect()
    }
}
