//! The rules. Each has the name that the metamodel gives it, and a message that says how to mend a fault.
//!
//! A message has `{0}` for the element, `{1}` and so on for the others that the rule names, and `{1 kind}` for
//! a metaclass with its article. Where a rule departs from the metamodel's OCL, a comment says why.

mod actions;
mod connectors;
mod definitions;
mod expressions;
mod features;
mod metadata;
mod namespaces;
mod property_types;
mod requirements;
mod specializations;
mod states;
mod types;

use super::verdict::Verdict;
use crate::Class;
use crate::semantics::inference::{Number, Query};

type Check = fn(&mut Query, Number) -> Verdict;

pub(crate) struct Rule {
    /// It holds for the elements of this metaclass and of its subclasses.
    pub class: Class,
    pub code: &'static str,
    pub(super) check: Check,
}

const fn rule(class: Class, code: &'static str, check: Check) -> Rule {
    Rule { class, code, check }
}

pub(crate) fn all() -> impl Iterator<Item = &'static Rule> {
    const SUBJECTS: [&[Rule]; 12] = [
        namespaces::RULES,
        property_types::RULES,
        types::RULES,
        features::RULES,
        specializations::RULES,
        connectors::RULES,
        expressions::RULES,
        metadata::RULES,
        definitions::RULES,
        actions::RULES,
        states::RULES,
        requirements::RULES,
    ];
    SUBJECTS.into_iter().flatten()
}
