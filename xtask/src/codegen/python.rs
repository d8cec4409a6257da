//! The type stubs of the Python package's views.

use std::fmt::Write;

use anyhow::Result;
use heck::ToSnakeCase;

use super::NOTICE;
use super::facts::{Declaration, Metamodel};

const PREAMBLE: &str = r#"# A redefinition may narrow a property or make it derived, and `all` has an overload for each metaclass.
# mypy: disable-error-code="override, performance-limit"

from typing import Literal, TypeAlias, TypeVar, overload, type_check_only

from ._native import UnresolvedReference, _ElementBase

_E = TypeVar("_E", bound=Element)
"#;

/// Each file's path from the repository's root, and its text.
pub fn generate(metamodel: &Metamodel) -> Result<Vec<(&'static str, String)>> {
    let mut out = format!("# {NOTICE}\n{PREAMBLE}");
    for enumeration in &metamodel.enumerations {
        let literals: Vec<_> = enumeration
            .literals
            .iter()
            .map(|literal| format!("{literal:?}"))
            .collect();
        writeln!(
            out,
            "_{}: TypeAlias = Literal[{}]",
            enumeration.name,
            literals.join(", ")
        )?;
    }
    for class in &metamodel.classes {
        view(&mut out, metamodel, &class.name)?;
    }
    writeln!(out, "\n@type_check_only\nclass _ModelViews:")?;
    let by_name = metamodel
        .classes
        .iter()
        .map(|class| (format!("Literal[{:?}]", class.name), &*class.name));
    for (argument, result) in by_name.chain([("type[_E]".into(), "_E"), ("str".into(), "Element")])
    {
        writeln!(
            out,
            "    @overload\n    def all(self, metaclass: {argument}, /) -> list[{result}]: ..."
        )?;
    }
    Ok(vec![("crates/sysmlio-py/python/sysmlio/views.pyi", out)])
}

fn view(out: &mut String, metamodel: &Metamodel, class: &str) -> Result<()> {
    // With all ancestors as bases, the most special first, every class has a consistent method resolution order.
    let mut bases = metamodel.ancestors(class).split_off(1);
    bases.sort_by_key(|&base| (std::cmp::Reverse(metamodel.ancestors(base).len()), base));
    let bases = if bases.is_empty() {
        "_ElementBase".into()
    } else {
        bases.join(", ")
    };
    let mut own = metamodel
        .declarations
        .iter()
        .filter(|own| own.owner == class)
        .peekable();
    writeln!(
        out,
        "\nclass {class}({bases}):{}",
        if own.peek().is_none() { " ..." } else { "" }
    )?;
    for declaration in own {
        let (name, annotation) = (
            declaration.name.to_snake_case(),
            annotation(metamodel, declaration),
        );
        if declaration.derived {
            writeln!(
                out,
                "    @property\n    def {name}(self) -> {annotation}: ..."
            )?;
        } else {
            writeln!(out, "    {name}: {annotation}")?;
        }
    }
    Ok(())
}

fn annotation(metamodel: &Metamodel, declaration: &Declaration) -> String {
    let (one, is_always_there) = match declaration.type_name.as_str() {
        "Boolean" => (
            "bool".to_owned(),
            !declaration.derived || declaration.required,
        ),
        "Integer" => ("int".to_owned(), true),
        "Real" => ("float".to_owned(), true),
        "String" => ("str".to_owned(), false),
        name if metamodel.enumeration(name).is_some() => {
            (format!("_{name}"), declaration.default.is_some())
        }
        name => (format!("{name} | UnresolvedReference"), false),
    };
    match (declaration.many, is_always_there) {
        (true, _) => format!("list[{one}]"),
        (_, true) => one,
        _ => format!("{one} | None"),
    }
}
