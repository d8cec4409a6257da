//! The expanded tree of parts.
//!
//! Invariant: nothing is listed twice below one root. So a part that is bound to others there has no row, and a
//! collection counts only those members that no subset names.

use super::same_parts::Listed;
use super::{Named, Notes};
use crate::base::{Map, Set};
use crate::semantics::inference::Number;
use crate::semantics::inference::values::{Evaluator, Failure, Instance, Outcome, Range};
use crate::{Class, Error, ErrorKind, Property};

/// A few definitions that each use the next twice have more parts than any memory holds.
const MAX_ROWS: usize = 1_000_000;
const MAX_PATH_BYTES: usize = 200_000_000;

pub(crate) struct PartRow {
    pub instance: Instance,
    /// The position of the row that it lies in, which is an earlier one.
    pub parent: Option<usize>,
    pub path: String,
    pub types: Option<Named>,
    /// How many of it there are in all, if that can be known.
    pub quantity: Option<Range>,
    /// Whether it may have parts that have no rows.
    pub is_cut_short: bool,
}

#[derive(Default)]
pub(crate) struct PartsList {
    pub rows: Vec<PartRow>,
    path_bytes: usize,
    /// Every type that a row is of.
    types_seen: Set<Number>,
}

/// A part that has no row yet.
struct Pending {
    /// The feature where it is declared, and what that stands for. They differ for a part with a value.
    declared: Instance,
    instance: Instance,
    parent: Option<usize>,
    count: Outcome<Range>,
}

impl Evaluator<'_> {
    /// The parts below one instance.
    pub fn parts_of(&mut self, root: Instance, notes: &mut Notes) -> Result<PartsList, Error> {
        let mut list = PartsList::default();
        let name = self.step_name(self.feature(root));
        self.expand(root, name, &mut list, notes)?;
        Ok(list)
    }

    /// The parts in a package, or in the whole model. The roots are the parts that lie directly in a package, and then
    /// the definitions with parts that those do not use.
    pub fn parts_in(
        &mut self,
        package: Option<Number>,
        notes: &mut Notes,
    ) -> Result<PartsList, Error> {
        let scope = self.scope(package, notes);
        let mut candidates = scope.clone();
        candidates.retain(|&element| match self.query.class(element) {
            Class::PartUsage => self.enclosing_type(element).is_none(),
            Class::PartDefinition => (self.declared_features(element).into_iter())
                .any(|feature| self.query.class(feature) == Class::PartUsage),
            _ => false,
        });
        let used = self.used_definitions(&scope);
        // One that is used may still be out of every root's reach, as two are that only use each other.
        crate::base::sorting::sort_by_key(&mut candidates, |&element| {
            match self.query.class(element) {
                Class::PartUsage => 0,
                _ => 1 + usize::from(used.contains(&element)),
            }
        });
        let mut list = PartsList::default();
        let names = self.root_names(&candidates);
        for (root, name) in candidates.into_iter().zip(names) {
            if self.query.class(root) == Class::PartUsage || !list.types_seen.contains(&root) {
                match self.settle(|evaluator| evaluator.as_declared(root)) {
                    Ok(instance) => self.expand(instance, name, &mut list, notes)?,
                    Err(failure) => self.note_failure(&name, &failure, notes),
                }
            }
        }
        Ok(list)
    }

    /// What the parts and part definitions among these elements specialize.
    fn used_definitions(&mut self, elements: &[Number]) -> Set<Number> {
        let mut used = self.query.new_set();
        for &element in elements {
            if matches!(
                self.query.class(element),
                Class::PartUsage | Class::PartDefinition
            ) {
                let owner = self.enclosing_type(element);
                let generals = self.query.declared_generals(element).unwrap_or_default();
                used.extend(generals.iter().filter(|&general| Some(general) != owner));
            }
        }
        used
    }

    /// Their names, qualified where two are the same.
    fn root_names(&mut self, roots: &[Number]) -> Vec<String> {
        let mut names: Vec<_> = roots.iter().map(|&root| self.step_name(root)).collect();
        let mut seen = Set::with_hasher(self.query.context.store().hasher());
        let mut repeated = seen.clone();
        repeated.extend(
            names
                .iter()
                .filter(|&name| !seen.insert(name.clone()))
                .cloned(),
        );
        for (name, &root) in names.iter_mut().zip(roots) {
            if repeated.contains(name)
                && let Ok(Some(qualified)) = self.ask(|query| query.qualified_name(root))
            {
                *name = qualified.into();
            }
        }
        names
    }

    fn expand(
        &mut self,
        root: Instance,
        name: String,
        list: &mut PartsList,
        notes: &mut Notes,
    ) -> Result<(), Error> {
        let mut pending = vec![Pending {
            declared: root,
            instance: self
                .settle(|it| it.stand_in(root, None))
                .ok()
                .flatten()
                .unwrap_or(root),
            parent: None,
            count: self.settle(|evaluator| evaluator.count(root)),
        }];
        let mut listed = Listed {
            root,
            rows_by_part: Map::with_hasher(self.query.context.store().hasher()),
        };
        // The rows around the current one with their features, and the same features as a set.
        let mut open_rows: Vec<(usize, Number)> = Vec::new();
        let mut open_features = self.query.new_set();
        while let Some(part) = pending.pop() {
            while let Some((_, closed)) = open_rows.pop_if(|(row, _)| Some(*row) != part.parent) {
                open_features.remove(&closed);
            }
            let feature = self.feature(part.declared);
            let path = match part.parent {
                Some(parent) => format!("{}.{}", list.rows[parent].path, self.step_name(feature)),
                None => name.clone(),
            };
            let mut row = self.part_row(&part, path, list, notes);
            if open_features.insert(feature) {
                open_rows.push((list.rows.len(), feature));
                let inner = self.parts_inside(&mut row, &mut listed, list.rows.len(), notes);
                pending.extend(inner.into_iter().rev());
            } else {
                row.is_cut_short = true;
                notes.add(format!(
                    "`{}` is recursive, so its parts are not listed again",
                    row.path
                ));
            }
            list.push(row)?;
        }
        Ok(())
    }

    fn part_row(
        &mut self,
        part: &Pending,
        path: String,
        list: &mut PartsList,
        notes: &mut Notes,
    ) -> PartRow {
        let facets = self.facets(part.instance);
        let types = self
            .settle(|evaluator| Ok((evaluator.lineage(&facets)?, evaluator.type_names(&facets)?)));
        let outer = part
            .parent
            .map_or(Some(Range::fixed(1)), |parent| list.rows[parent].quantity);
        let quantity = part.count.clone().and_then(|count| {
            let too_many = || Failure::other("its quantity is too large for 64 bits");
            outer
                .map(|outer| outer.times(count).ok_or_else(too_many))
                .transpose()
        });
        for failure in [types.as_ref().err(), quantity.as_ref().err()]
            .into_iter()
            .flatten()
        {
            self.note_failure(&path, failure, notes);
        }
        let (lineage, types) = types.unwrap_or_default();
        list.types_seen.extend(lineage.iter());
        PartRow {
            instance: part.instance,
            parent: part.parent,
            types: types.or_else(|| {
                let element = facets[0];
                let name = self
                    .name(element)
                    .filter(|_| !self.query.is_a(element, Class::Feature));
                name.map(|text| Named { text, element })
            }),
            path,
            quantity: quantity.ok().flatten(),
            is_cut_short: false,
        }
    }

    fn parts_inside(
        &mut self,
        row: &mut PartRow,
        listed: &mut Listed,
        position: usize,
        notes: &mut Notes,
    ) -> Vec<Pending> {
        let (mut parts, mut failures) = (Vec::new(), Vec::new());
        match self.settle(|evaluator| evaluator.members_of(row.instance)) {
            Ok(members) => {
                failures.extend(members.missing.map(|missing| self.missing(missing)));
                for slot in &members.slots {
                    if self.is_part(&slot.declarations) {
                        match self.settle(|it| it.child(row.instance, slot)) {
                            Ok(declared) => {
                                parts.extend(self.pending(declared, listed, position, notes))
                            }
                            Err(failure) => failures.push(failure),
                        }
                    }
                }
            }
            Err(failure) => failures.push(failure),
        }
        for failure in &failures {
            row.is_cut_short = true;
            self.note_failure(&row.path, failure, notes);
        }
        parts
    }

    /// `None` for a part whose members all have rows of their own.
    fn pending(
        &mut self,
        declared: Instance,
        listed: &mut Listed,
        parent: usize,
        notes: &mut Notes,
    ) -> Option<Pending> {
        let root = listed.root;
        let instance = self
            .settle(|it| it.stand_in(declared, Some(root)))
            .unwrap_or(Some(declared))?;
        if let Some(earlier) = self.earlier_row(declared, instance, listed) {
            let [path, earlier] = [declared, earlier].map(|part| self.path_from(None, part));
            notes.add(format!(
                "`{path}` is the same part as `{earlier}`, and is not listed again"
            ));
            return None;
        }
        let count = self.settle(|evaluator| {
            evaluator.require_own_count(declared, root)?;
            evaluator.unnamed_share(declared)
        });
        let has_subsets = self
            .settle(|it| it.subsets(declared))
            .is_ok_and(|it| !it.is_empty());
        let is_all_named =
            has_subsets && count.as_ref().is_ok_and(|&count| count == Range::fixed(0));
        (!is_all_named).then_some(Pending {
            declared,
            instance,
            parent: Some(parent),
            count,
        })
    }

    /// Whether these declarations, nearest first, make a part. One without a keyword is what it redefines.
    pub(super) fn is_part(&mut self, declarations: &[Number]) -> bool {
        let is_telling = |&feature: &Number| self.query.class(feature) != Class::ReferenceUsage;
        declarations
            .iter()
            .copied()
            .find(is_telling)
            .is_some_and(|feature| {
                self.query.class(feature) == Class::PartUsage
                    && self.query.text(feature, Property::PortionKind).is_none()
                    && self.is_composite(feature)
            })
    }
}

impl PartsList {
    fn push(&mut self, row: PartRow) -> Result<(), Error> {
        self.path_bytes += row.path.len();
        if self.rows.len() >= MAX_ROWS || self.path_bytes > MAX_PATH_BYTES {
            let message = format!(
                "the parts list has more than {MAX_ROWS} rows or {MAX_PATH_BYTES} bytes of paths; choose a smaller root"
            );
            return Err(Error::new(ErrorKind::Limit, message));
        }
        self.rows.push(row);
        Ok(())
    }
}
