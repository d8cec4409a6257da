//! Generates the type stubs of the Python package's views.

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

/// Returns each file's path from the repository's root, and its text.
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
        write_view(&mut out, metamodel, &class.name)?;
    }
    writeln!(out, "\n@type_check_only\nclass _ModelViews:")?;
    for class in &metamodel.classes {
        write_overload_of_all(&mut out, &format!("Literal[{:?}]", class.name), &class.name)?;
    }
    write_overload_of_all(&mut out, "type[_E]", "_E")?;
    write_overload_of_all(&mut out, "str", "Element")?;
    Ok(vec![("crates/sysmlio-py/python/sysmlio/views.pyi", out)])
}

/// Writes one overload of `Model.all`.
fn write_overload_of_all(out: &mut String, argument_type: &str, item_type: &str) -> Result<()> {
    writeln!(out, "    @overload")?;
    writeln!(
        out,
        "    def all(self, metaclass: {argument_type}, /) -> list[{item_type}]: ..."
    )?;
    Ok(())
}

fn write_view(out: &mut String, metamodel: &Metamodel, class: &str) -> Result<()> {
    // Listing all ancestors as bases, the most specific first, gives every class a consistent
    // method resolution order.
    let mut bases = metamodel.ancestors(class).split_off(1);
    bases.sort_by_key(|&base| (std::cmp::Reverse(metamodel.ancestors(base).len()), base));
    if bases.is_empty() {
        bases.push("_ElementBase");
    }
    let declarations: Vec<_> = metamodel
        .declarations
        .iter()
        .filter(|declaration| declaration.owner == class)
        .collect();
    let empty_body = if declarations.is_empty() { " ..." } else { "" };
    writeln!(out, "\nclass {class}({}):{empty_body}", bases.join(", "))?;
    for declaration in declarations {
        let name = declaration.name.to_snake_case();
        let annotation = annotation(metamodel, declaration);
        if declaration.derived {
            writeln!(out, "    @property")?;
            writeln!(out, "    def {name}(self) -> {annotation}: ...")?;
        } else {
            writeln!(out, "    {name}: {annotation}")?;
        }
    }
    Ok(())
}

/// The Python type of a property's value.
fn annotation(metamodel: &Metamodel, declaration: &Declaration) -> String {
    let type_name = declaration.type_name.as_str();
    let is_enumeration = metamodel.enumeration(type_name).is_some();
    let item_type = match type_name {
        "Boolean" => "bool".to_owned(),
        "Integer" => "int".to_owned(),
        "Real" => "float".to_owned(),
        "String" => "str".to_owned(),
        _ if is_enumeration => format!("_{type_name}"),
        _ => format!("{type_name} | UnresolvedReference"),
    };
    let always_has_value = match type_name {
        "Boolean" => !declaration.derived || declaration.required,
        "Integer" | "Real" => true,
        _ => is_enumeration && declaration.default.is_some(),
    };
    if declaration.many {
        format!("list[{item_type}]")
    } else if always_has_value {
        item_type
    } else {
        format!("{item_type} | None")
    }
}
