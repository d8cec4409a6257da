//! Generates the enums and tables through which the library describes the metamodel at run time.

use std::fmt::Write;

use anyhow::Result;
use heck::ToUpperCamelCase;

use super::NOTICE;
use super::facts::{Declaration, Metamodel};

pub fn generate(metamodel: &Metamodel) -> Result<String> {
    let mut out = format!("// {NOTICE}\n\nuse super::tables::*;\n\n");
    writeln!(
        out,
        "/// The version of the OMG's metamodel.\npub const VERSION: &str = {:?};",
        metamodel.version
    )?;
    let classes: Vec<_> = metamodel
        .classes
        .iter()
        .map(|class| class.name.as_str())
        .collect();
    let enumerations: Vec<_> = metamodel
        .enumerations
        .iter()
        .map(|enumeration| enumeration.name.as_str())
        .collect();
    write_enum(
        &mut out,
        "A metaclass of KerML or SysML.",
        "Class",
        &classes,
    )?;
    write_enum(
        &mut out,
        "The name of a property. Its meaning depends on the metaclass.",
        "Property",
        &metamodel.property_names(),
    )?;
    write_enum(
        &mut out,
        "An enumeration of the metamodel.",
        "Enumeration",
        &enumerations,
    )?;
    for enumeration in &metamodel.enumerations {
        let literals: Vec<_> = enumeration.literals.iter().map(String::as_str).collect();
        write_enum(
            &mut out,
            &format!("The literals of `{}`.", enumeration.name),
            &enumeration.name,
            &literals,
        )?;
    }
    let literals = join(enumerations.iter().map(|name| format!("{name}::NAMES")));
    writeln!(
        out,
        "\npub(super) const LITERALS: &[&[&str]] = &[{literals}];"
    )?;
    write_class_table(&mut out, metamodel)?;
    write_declaration_table(&mut out, metamodel)?;
    Ok(out)
}

/// Writes an enum that has a variant for each name.
fn write_enum(out: &mut String, doc: &str, type_name: &str, names: &[&str]) -> Result<()> {
    writeln!(out, "\nnamed! {{\n    /// {doc}\n    {type_name}:")?;
    for name in names {
        writeln!(out, "    {} {name:?}", name.to_upper_camel_case())?;
    }
    writeln!(out, "}}")?;
    Ok(())
}

fn write_class_table(out: &mut String, metamodel: &Metamodel) -> Result<()> {
    let count = metamodel.classes.len();
    writeln!(
        out,
        "\npub(super) static CLASSES: [ClassFacts; {count}] = ["
    )?;
    for class in &metamodel.classes {
        // One bit for each metaclass, which is set for this one and its supertypes.
        let mut ancestor_bits = [0u64; 3];
        for ancestor in metamodel.ancestors(&class.name) {
            let index = metamodel.class_index(ancestor);
            ancestor_bits[index / 64] |= 1 << (index % 64);
        }
        writeln!(
            out,
            "    // {}\n    ClassFacts {{ is_abstract: {}, supertypes: &[{}], ancestors: [{}] }},",
            class.name,
            class.is_abstract,
            join(class.supertypes.iter().map(|name| format!("Class::{name}"))),
            join(ancestor_bits.iter().map(|bits| format!("{bits:#x}"))),
        )?;
    }
    writeln!(out, "];")?;
    Ok(())
}

fn write_declaration_table(out: &mut String, metamodel: &Metamodel) -> Result<()> {
    let count = metamodel.declarations.len();
    writeln!(
        out,
        "\npub(super) static DECLARATIONS: [Declaration; {count}] = ["
    )?;
    for (index, declaration) in metamodel.declarations.iter().enumerate() {
        let value_type = match declaration.type_name.as_str() {
            name @ ("Boolean" | "Integer" | "Real" | "String") => name.to_owned(),
            name if metamodel.enumeration(name).is_some() => {
                format!("Enumeration(Enumeration::{name})")
            }
            name => format!("Reference(Class::{name})"),
        };
        let chain = metamodel.redefinition_chain(index);
        // A redefinition without a default takes that of the nearest declaration that it redefines.
        let default = chain
            .iter()
            .find_map(|&index| metamodel.declarations[index].default.as_deref());
        let subsets: Vec<_> = declaration
            .subsets
            .iter()
            .map(|path| metamodel.find(path))
            .collect();
        let selects_from = match selects_from(declaration) {
            Some(name) => format!("Some({})", property(name)),
            None => "None".to_owned(),
        };
        writeln!(
            out,
            "    /* {index} */ Declaration {{ owner: Class::{}, property: {}, value_type: ValueType::{value_type}, \
             flags: {}, default: {default:?}, chain: &{chain:?}, subsets: &{subsets:?}, selects_from: {selects_from} }},",
            declaration.owner,
            property(&declaration.name),
            flags(declaration),
        )?;
    }
    writeln!(out, "];")?;
    Ok(())
}

/// The declaration's flags as a Rust expression, such as `MANY | DERIVED`.
fn flags(declaration: &Declaration) -> String {
    let mut names = Vec::new();
    for (is_set, name) in [
        (declaration.required, "REQUIRED"),
        (declaration.many, "MANY"),
        (declaration.derived, "DERIVED"),
        (declaration.ordered, "ORDERED"),
    ] {
        if is_set {
            names.push(name);
        }
    }
    if names.is_empty() {
        return "0".to_owned();
    }
    names.join(" | ")
}

/// The name of the property that this one can be computed from by filtering on type, if there is
/// one.
///
/// That holds where a derived `owned…`, `nested…` or `owning…` property subsets another such
/// property. For example, `ownedPort` holds those values of `ownedUsage` that are ports.
fn selects_from(declaration: &Declaration) -> Option<&str> {
    let is_about_ownership = |name: &str| {
        ["owned", "nested", "owning"]
            .iter()
            .any(|prefix| name.starts_with(prefix))
    };
    if !declaration.derived || !is_about_ownership(&declaration.name) {
        return None;
    }
    for path in &declaration.subsets {
        if let Some((_class, name)) = path.split_once('.')
            && is_about_ownership(name)
        {
            return Some(name);
        }
    }
    None
}

/// The variant of `Property` for a property's name, as a Rust expression.
pub fn property(name: &str) -> String {
    format!("Property::{}", name.to_upper_camel_case())
}

fn join(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}
