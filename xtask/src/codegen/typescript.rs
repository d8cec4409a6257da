//! Generates the npm package's types: an interface for each metaclass, and a union for each
//! enumeration.

use std::fmt::Write;

use anyhow::Result;

use super::NOTICE;
use super::facts::{Declaration, Metamodel};

/// Returns each file's path from the repository's root, and its text.
pub fn generate(metamodel: &Metamodel) -> Result<Vec<(&'static str, String)>> {
    let mut out = format!(
        "// {NOTICE}\n\nimport type {{ ElementBase, Reference }} from \"./element.js\";\n\n"
    );
    for enumeration in &metamodel.enumerations {
        let literals: Vec<_> = enumeration
            .literals
            .iter()
            .map(|literal| format!("\"{literal}\""))
            .collect();
        writeln!(
            out,
            "export type {} = {};",
            enumeration.name,
            literals.join(" | ")
        )?;
    }
    for class in &metamodel.classes {
        let supertypes = if class.supertypes.is_empty() {
            "ElementBase".into()
        } else {
            class.supertypes.join(", ")
        };
        writeln!(
            out,
            "\nexport interface {} extends {supertypes} {{",
            class.name
        )?;
        for declaration in interface_members(metamodel, &class.name) {
            let Declaration { owner, name, .. } = declaration;
            let kind = if declaration.derived {
                "derived"
            } else {
                "stored"
            };
            writeln!(out, "  /** `{owner}::{name}`, {kind}. */")?;
            writeln!(
                out,
                "  readonly {name}: {};",
                value_type(metamodel, declaration)
            )?;
        }
        writeln!(out, "}}")?;
    }
    writeln!(
        out,
        "\n/** The type of each metaclass, by its name. */\nexport interface Classes {{"
    )?;
    for class in &metamodel.classes {
        writeln!(out, "  {0}: {0};", class.name)?;
    }
    writeln!(out, "}}")?;
    Ok(vec![("js/sysmlio/src/generated.ts", out)])
}

/// The declarations that appear in a metaclass's interface. A redefinition that keeps its name is
/// left out, so that two supertypes never disagree about a property's type.
fn interface_members<'a>(metamodel: &'a Metamodel, class: &str) -> Vec<&'a Declaration> {
    let mut members = Vec::new();
    for (index, declaration) in metamodel.declarations.iter().enumerate() {
        if declaration.owner != class {
            continue;
        }
        let keeps_name = metamodel.redefinition_chain(index)[1..]
            .iter()
            .any(|&redefined| metamodel.declarations[redefined].name == declaration.name);
        if !keeps_name {
            members.push(declaration);
        }
    }
    members
}

/// The TypeScript type of a property's value. Files leave out even mandatory values, so a single
/// value can be null unless it has a default.
fn value_type(metamodel: &Metamodel, declaration: &Declaration) -> String {
    let type_name = declaration.type_name.as_str();
    let is_enumeration = metamodel.enumeration(type_name).is_some();
    let item_type = match type_name {
        "Boolean" => "boolean".to_owned(),
        "Integer" | "Real" => "number | bigint".to_owned(),
        "String" => "string".to_owned(),
        _ if is_enumeration => type_name.to_owned(),
        _ => format!("Reference<{type_name}>"),
    };
    let has_default = match type_name {
        "Boolean" | "Integer" | "Real" => true,
        _ => is_enumeration && declaration.default.is_some(),
    };
    if declaration.many {
        format!("{item_type}[]")
    } else if has_default {
        item_type
    } else {
        format!("{item_type} | null")
    }
}
