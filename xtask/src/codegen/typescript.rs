//! The npm package's types: an interface for each metaclass, and a union for each enumeration.

use std::fmt::Write;

use anyhow::Result;

use super::NOTICE;
use super::facts::{Declaration, Metamodel};

/// Each file's path from the repository's root, and its text.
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
        for own in declarations(metamodel, &class.name) {
            let kind = if own.derived { "derived" } else { "stored" };
            writeln!(out, "  /** `{}::{}`, {kind}. */", own.owner, own.name)?;
            writeln!(
                out,
                "  readonly {}: {};",
                own.name,
                value_type(metamodel, own)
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

/// A redefinition under the same name is left out, so that two supertypes never disagree about a property's type.
fn declarations<'a>(
    metamodel: &'a Metamodel,
    class: &'a str,
) -> impl Iterator<Item = &'a Declaration> {
    let all = &metamodel.declarations;
    let keeps_name = move |own: usize| {
        metamodel.redefinition_chain(own)[1..]
            .iter()
            .any(|&other| all[other].name == all[own].name)
    };
    (0..all.len())
        .filter(move |&own| all[own].owner == class && !keeps_name(own))
        .map(|own| &all[own])
}

/// Files leave out mandatory values too, so only what has a default cannot be null.
fn value_type(metamodel: &Metamodel, declaration: &Declaration) -> String {
    let (item, has_default) = match declaration.type_name.as_str() {
        "Boolean" => ("boolean".to_owned(), true),
        "Integer" | "Real" => ("number | bigint".to_owned(), true),
        "String" => ("string".to_owned(), false),
        name if metamodel.enumeration(name).is_some() => {
            (name.to_owned(), declaration.default.is_some())
        }
        name => (format!("Reference<{name}>"), false),
    };
    match (declaration.many, has_default) {
        (true, _) => format!("{item}[]"),
        (false, true) => item,
        (false, false) => format!("{item} | null"),
    }
}
