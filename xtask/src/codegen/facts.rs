//! The file of facts, parsed, with inheritance and redefinition worked out.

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
    /// Each as `Class.property`.
    pub redefines: Vec<String>,
    pub subsets: Vec<String>,
}

impl Metamodel {
    pub fn parse(text: &str) -> Result<Self> {
        let mut metamodel = Self::default();
        for line in text
            .lines()
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
        {
            let owned = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect();
            match line.split(' ').collect::<Vec<_>>()[..] {
                ["version", version] => metamodel.version = version.into(),
                ["enum", name, ref literals @ ..] => {
                    metamodel.enumerations.push(Enumeration {
                        name: name.into(),
                        literals: owned(literals),
                    });
                }
                [word @ ("class" | "abstract"), name, ref supertypes @ ..] => {
                    let is_abstract = word == "abstract";
                    metamodel.classes.push(Class {
                        name: name.into(),
                        is_abstract,
                        supertypes: owned(supertypes),
                    });
                }
                ["", "", name, type_name, bounds, ref marks @ ..] => {
                    let value = |key| marks.iter().find_map(|mark| mark.strip_prefix(key));
                    let list =
                        |key| value(key).map(|text| text.split(',').map(Into::into).collect());
                    metamodel.declarations.push(Declaration {
                        owner: metamodel
                            .classes
                            .last()
                            .context("a property stands before any class")?
                            .name
                            .clone(),
                        name: name.into(),
                        type_name: type_name.into(),
                        required: !bounds.starts_with('0'),
                        many: !bounds.ends_with("..1"),
                        derived: marks.contains(&"derived"),
                        ordered: marks.contains(&"ordered"),
                        default: value("default=").map(Into::into),
                        redefines: list("redefines=").unwrap_or_default(),
                        subsets: list("subsets=").unwrap_or_default(),
                    });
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
            .unwrap_or_else(|| panic!("no metaclass {name}"))
    }

    pub fn enumeration(&self, name: &str) -> Option<&Enumeration> {
        self.enumerations
            .iter()
            .find(|enumeration| enumeration.name == name)
    }

    /// The metaclass itself and all of its supertypes, nearest first.
    pub fn ancestors<'a>(&'a self, class: &'a str) -> Vec<&'a str> {
        closure(class, |name| {
            self.classes[self.class_index(name)]
                .supertypes
                .iter()
                .map(String::as_str)
                .collect()
        })
    }

    /// The declaration itself and all that it redefines, nearest first.
    pub fn redefinition_chain(&self, declaration: usize) -> Vec<usize> {
        closure(declaration, |index| {
            self.declarations[index]
                .redefines
                .iter()
                .map(|path| self.find(path))
                .collect()
        })
    }

    /// The index of the declaration `Class.property`.
    pub fn find(&self, path: &str) -> usize {
        let wanted = path.split_once('.');
        let found = self
            .declarations
            .iter()
            .position(|own| Some((&*own.owner, &*own.name)) == wanted);
        found.unwrap_or_else(|| panic!("no property {path}"))
    }

    /// Every declaration that a metaclass has or inherits, redefined ones too.
    pub fn inherited(&self, class: &str) -> Vec<usize> {
        let ancestors = self.ancestors(class);
        (0..self.declarations.len())
            .filter(|&index| ancestors.contains(&&*self.declarations[index].owner))
            .collect()
    }

    /// One declaration for each value that an element holds: those not redefined there, sorted by name.
    pub fn slots(&self, class: &str) -> Vec<usize> {
        let mut slots = self.inherited(class);
        let redefined: BTreeSet<_> = slots
            .iter()
            .flat_map(|&own| self.redefinition_chain(own).split_off(1))
            .collect();
        slots.retain(|index| !redefined.contains(index));
        slots.sort_by_key(|&index| self.declarations[index].name.to_lowercase());
        slots
    }

    /// Whether the declaration is derived, here or where a subclass redefines it.
    pub fn is_ever_derived(&self, declaration: usize) -> bool {
        let mut derived =
            (0..self.declarations.len()).filter(|&index| self.declarations[index].derived);
        derived.any(|index| self.redefinition_chain(index).contains(&declaration))
    }

    /// Every property name, sorted without regard to case.
    pub fn property_names(&self) -> Vec<&str> {
        let mut names: Vec<_> = self
            .declarations
            .iter()
            .map(|own| own.name.as_str())
            .collect();
        names.sort_by_key(|name| name.to_lowercase());
        names.dedup();
        names
    }
}

fn closure<T: Copy + PartialEq>(start: T, successors: impl Fn(T) -> Vec<T>) -> Vec<T> {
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
