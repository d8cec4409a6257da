//! Finds the standard library's elements, in the outline or in the packages that the user loaded.

use super::{Found, Number, Query, Stop};
use crate::base::Map;
use crate::semantics::library::{self, Outline};
use crate::semantics::{Context, Layer, scattered};
use crate::store::Stored;
use crate::{Class, Property};

/// Which library a model has.
#[derive(Clone)]
pub(super) struct Standard {
    /// The standard packages that the model has itself, by name.
    loaded: Map<String, Number>,
    /// The elements that rules have asked for, by path.
    found: Map<&'static str, Number>,
    /// Likewise the functions, by their operators.
    operators: Map<String, Number>,
}

impl Standard {
    pub fn new(context: &Context) -> Self {
        let mut loaded = Map::with_hasher(context.store().hasher());
        for package in scattered::standard_packages(context) {
            if let Some(name) = package.supplied_text(Property::DeclaredName) {
                loaded.entry(name.to_owned()).or_insert(package.number());
            }
        }
        Self {
            loaded,
            found: Map::default(),
            operators: Map::default(),
        }
    }

    /// Takes the standard packages at the top of some text as loaded too.
    #[cfg(feature = "text")]
    pub fn add_parsed(&mut self, parsed: &crate::semantics::parsed::Parsed) {
        let memberships = parsed.roots.iter().flat_map(|&root| parsed.contents(root));
        for package in memberships.filter_map(|membership| parsed.first_content(membership)) {
            if parsed.has_flag(package, Property::IsStandard)
                && let Some(name) = parsed.string(package, Property::DeclaredName)
            {
                self.loaded
                    .entry(name.to_owned())
                    .or_insert(package.number());
            }
        }
    }

    /// Whether what is known about the library is independent of the model.
    pub fn is_only_outline(&self) -> bool {
        self.loaded.is_empty()
    }
}

#[inline]
pub(super) fn outline() -> &'static Outline {
    library::outline().expect("no query begins without the outline")
}

impl Query<'_> {
    fn standard(&mut self) -> &mut Standard {
        let context = self.context;
        let standard = &mut self.memory.standard;
        standard.get_or_insert_with(|| Standard::new(context))
    }

    /// The library's element with this path, in which no name is quoted.
    #[inline(never)]
    pub(super) fn library(&mut self, path: &'static str) -> Found<Number> {
        if let Some(&element) = self.standard().found.get(path) {
            return Ok(element);
        }
        let (package, rest) = path.split_once("::").unwrap_or((path, ""));
        let found = self.library_member(package, rest);
        let element = found.ok_or(Stop::NoLibrary)?;
        self.standard().found.insert(path, element);
        Ok(element)
    }

    /// The library's function that an operator stands for.
    pub(super) fn operator_function(&mut self, operator: &str) -> Option<Number> {
        if let Some(&function) = self.standard().operators.get(operator) {
            return Some(function);
        }
        let mut packages = ["BaseFunctions", "DataFunctions", "ControlFunctions"].into_iter();
        let function = packages.find_map(|package| self.library_member(package, operator))?;
        self.standard().operators.insert(operator.into(), function);
        Some(function)
    }

    /// The element with this path below a package of the library. An export may have only a part of
    /// a package, so the outline stands in for what the model's own package lacks.
    pub(super) fn library_member(&mut self, package: &str, path: &str) -> Option<Number> {
        if let Some(&loaded) = self.standard().loaded.get(package)
            && let Some(element) = self.descend(loaded, path)
        {
            return Some(element);
        }
        self.descend(self.outline_package(package)?, path)
    }

    /// The outline's package with this name, even if the model has one of its own.
    pub(super) fn outline_package(&self, name: &str) -> Option<Number> {
        Some(Number::new(Layer::Library(outline().package_named(name)?)))
    }

    pub(super) fn outline_package_names(&self) -> impl Iterator<Item = &'static str> + use<> {
        outline().package_names()
    }

    /// Follows a path through owned members. Rules for implied relationships come here, so it must
    /// not use those.
    fn descend(&mut self, top: Number, path: &str) -> Option<Number> {
        let mut element = top;
        for name in path.split_terminator("::") {
            let memberships = self.owned(element, Class::OwningMembership).ok()?;
            let members = memberships
                .iter()
                .filter_map(|membership| self.target(membership));
            let members: Vec<_> = members.collect();
            element = members
                .into_iter()
                .find(|&member| self.is_plainly_named(member, name))?;
        }
        Some(element)
    }

    /// Whether it has this name itself, or from the feature that it is declared to redefine.
    fn is_plainly_named(&mut self, member: Number, name: &str) -> bool {
        if let Some(own_name) = self.own_name(member, Property::Name) {
            return own_name == name;
        }
        let redefined = self.targets_of(member, Class::Redefinition).ok();
        let lender = redefined.and_then(|redefined| redefined.first());
        lender.is_some_and(|lender| self.own_name(lender, Property::Name) == Some(name))
    }

    /// The outline's element at this position, or the model's own copy of it.
    pub(super) fn outline_element(&mut self, position: usize) -> Number {
        let loaded = &self.standard().loaded;
        if !loaded.is_empty()
            && loaded.contains_key(outline().package_name(position))
            && let Some(copy) = self.context.find(outline().id(position).into())
        {
            return copy.number();
        }
        Number::new(Layer::Library(position))
    }
}
