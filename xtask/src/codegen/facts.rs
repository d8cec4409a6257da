//! Parses `metamodel/sysml.facts`, and answers the generators' questions about inheritance and
//! redefinition.
//!
//! A declaration is identified by its index in [`Metamodel::declarations`].

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};

#[derive(Default)]
pub struct Metamodel {
    pub version: String,
    pub enumerations: Vec<Enumeration>,
    /// Sorted by name without regard to case.
    pub classes: Vec<Class>,
    pub declarations: Vec<Declaration>,
}

pub struct Enumeration {
    pub name: String,
    pub literals: Vec<String>,
}

pub struct Class {
    pub name: String,
    pub is_abstract: bool,
    pub supertypes: Vec<String>,
}

/// A property as one metaclass declares it.
#[derive(Default)]
pub struct Declaration {
    pub owner: String,
    pub name: String,
    pub type_name: String,
    pub required: bool,
    pub many: bool,
    pub derived: bool,
    pub ordered: bool,
    pub default: Option<String>,
    /// The declarations that this one redefines, each as `Class.property`.
    pub redefines: Vec<String>,
    /// The declarations that this one subsets, in the same form.
    pub subsets: Vec<String>,
}

impl Declaration {
    /// `marks` are the words after the bounds, such as `derived` or `default=true`.
    fn new(owner: &str, name: &str, type_name: &str, bounds: &str, marks: &[&str]) -> Self {
        let value_after = |prefix| marks.iter().find_map(|mark| mark.strip_prefix(prefix));
        let list_after = |prefix| match value_after(prefix) {
            Some(list) => list.split(',').map(Into::into).collect(),
            None => Vec::new(),
        };
        Self {
            owner: owner.into(),
            name: name.into(),
            type_name: type_name.into(),
            required: !bounds.starts_with('0'),
            many: !bounds.ends_with("..1"),
            derived: marks.contains(&"derived"),
            ordered: marks.contains(&"ordered"),
            default: value_after("default=").map(Into::into),
            redefines: list_after("redefines="),
            subsets: list_after("subsets="),
        }
    }
}

impl Metamodel {
    /// The header of the file of facts describes its syntax.
    pub fn parse(text: &str) -> Result<Self> {
        let to_strings = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect();
        let mut metamodel = Self::default();
        for line in text.lines() {
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            let words: Vec<_> = line.split(' ').collect();
            match words[..] {
                ["version", version] => metamodel.version = version.into(),
                ["enum", name, ref literals @ ..] => {
                    metamodel.enumerations.push(Enumeration {
                        name: name.into(),
                        literals: to_strings(literals),
                    });
                }
                [keyword @ ("class" | "abstract"), name, ref supertypes @ ..] => {
                    metamodel.classes.push(Class {
                        name: name.into(),
                        is_abstract: keyword == "abstract",
                        supertypes: to_strings(supertypes),
                    });
                }
                // A line that is indented by two spaces is a property of the class above it.
                ["", "", name, type_name, bounds, ref marks @ ..] => {
                    let owner = metamodel
                        .classes
                        .last()
                        .context("the facts have a property before the first class")?;
                    let declaration = Declaration::new(&owner.name, name, type_name, bounds, marks);
                    metamodel.declarations.push(declaration);
                }
                _ => bail!("cannot read this line of the facts: {line}"),
            }
        }
        Ok(metamodel)
    }

    pub fn class_index(&self, name: &str) -> usize {
        self.classes
            .iter()
            .position(|class| class.name == name)
            .unwrap_or_else(|| panic!("the facts have no metaclass {name}"))
    }

    pub fn enumeration(&self, name: &str) -> Option<&Enumeration> {
        self.enumerations
            .iter()
            .find(|enumeration| enumeration.name == name)
    }

    /// The metaclass itself and all of its supertypes, nearest first.
    pub fn ancestors<'a>(&'a self, class: &'a str) -> Vec<&'a str> {
        reachable(class, |name| {
            self.classes[self.class_index(name)]
                .supertypes
                .iter()
                .map(String::as_str)
                .collect()
        })
    }

    /// The declaration itself and all that it redefines, nearest first.
    pub fn redefinition_chain(&self, declaration: usize) -> Vec<usize> {
        reachable(declaration, |index| {
            self.declarations[index]
                .redefines
                .iter()
                .map(|path| self.find(path))
                .collect()
        })
    }

    /// The index of the declaration `Class.property`.
    pub fn find(&self, path: &str) -> usize {
        let (owner, name) = path.split_once('.').unwrap_or_default();
        self.declarations
            .iter()
            .position(|declaration| declaration.owner == owner && declaration.name == name)
            .unwrap_or_else(|| panic!("the facts have no property {path}"))
    }

    /// Every declaration that a metaclass has or inherits, including those that are redefined.
    pub fn inherited(&self, class: &str) -> Vec<usize> {
        let ancestors = self.ancestors(class);
        let mut inherited = Vec::new();
        for (index, declaration) in self.declarations.iter().enumerate() {
            if ancestors.contains(&declaration.owner.as_str()) {
                inherited.push(index);
            }
        }
        inherited
    }

    /// One declaration for each value that an element of the metaclass holds, sorted by name. These
    /// are its inherited declarations without those that it redefines.
    pub fn slots(&self, class: &str) -> Vec<usize> {
        let mut slots = self.inherited(class);
        let mut redefined = BTreeSet::<usize>::new();
        for &index in &slots {
            redefined.extend(&self.redefinition_chain(index)[1..]);
        }
        slots.retain(|index| !redefined.contains(index));
        slots.sort_by_key(|&index| self.declarations[index].name.to_lowercase());
        slots
    }

    /// Whether the declaration is derived, either itself or where a subclass redefines it.
    pub fn is_ever_derived(&self, declaration: usize) -> bool {
        self.declarations
            .iter()
            .enumerate()
            .any(|(index, candidate)| {
                candidate.derived && self.redefinition_chain(index).contains(&declaration)
            })
    }

    /// Every property name, sorted without regard to case.
    pub fn property_names(&self) -> Vec<&str> {
        let mut names: Vec<_> = self
            .declarations
            .iter()
            .map(|declaration| declaration.name.as_str())
            .collect();
        names.sort_by_key(|name| name.to_lowercase());
        names.dedup();
        names
    }
}

/// `start` and everything that can be reached from it, in breadth-first order.
fn reachable<T: Copy + PartialEq>(start: T, successors: impl Fn(T) -> Vec<T>) -> Vec<T> {
    let mut found = vec![start];
    let mut next = 0;
    while let Some(&current) = found.get(next) {
        for successor in successors(current) {
            if !found.contains(&successor) {
                found.push(successor);
            }
        }
        next += 1;
    }
    found
}
