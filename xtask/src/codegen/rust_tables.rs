//! The tables behind run-time reflection.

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
        .map(|own| own.name.as_str())
        .collect();
    names(
        &mut out,
        "A metaclass of KerML or SysML.",
        "Class",
        &classes,
    )?;
    names(
        &mut out,
        "The name of a property. Its meaning depends on the metaclass.",
        "Property",
        &metamodel.property_names(),
    )?;
    names(
        &mut out,
        "An enumeration of the metamodel.",
        "Enumeration",
        &enumerations,
    )?;
    for enumeration in &metamodel.enumerations {
        let literals: Vec<_> = enumeration.literals.iter().map(String::as_str).collect();
        names(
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
    class_table(&mut out, metamodel)?;
    declaration_table(&mut out, metamodel)?;
    Ok(out)
}

fn names(out: &mut String, doc: &str, type_name: &str, names: &[&str]) -> Result<()> {
    writeln!(out, "\nnamed! {{\n    /// {doc}\n    {type_name}:")?;
    for name in names {
        writeln!(out, "    {} {name:?}", name.to_upper_camel_case())?;
    }
    Ok(writeln!(out, "}}")?)
}

fn class_table(out: &mut String, metamodel: &Metamodel) -> Result<()> {
    writeln!(
        out,
        "\npub(super) static CLASSES: [ClassFacts; {}] = [",
        metamodel.classes.len()
    )?;
    for class in &metamodel.classes {
        let mut ancestors = [0u64; 3];
        for index in metamodel
            .ancestors(&class.name)
            .into_iter()
            .map(|name| metamodel.class_index(name))
        {
            ancestors[index / 64] |= 1 << (index % 64);
        }
        writeln!(
            out,
            "    // {}\n    ClassFacts {{ is_abstract: {}, supertypes: &[{}], ancestors: [{}], slots: &{:?} }},",
            class.name,
            class.is_abstract,
            join(class.supertypes.iter().map(|name| format!("Class::{name}"))),
            join(ancestors.iter().map(|bits| format!("{bits:#x}"))),
            metamodel.slots(&class.name),
        )?;
    }
    Ok(writeln!(out, "];")?)
}

fn declaration_table(out: &mut String, metamodel: &Metamodel) -> Result<()> {
    writeln!(
        out,
        "\npub(super) static DECLARATIONS: [Declaration; {}] = [",
        metamodel.declarations.len()
    )?;
    for (index, own) in metamodel.declarations.iter().enumerate() {
        let value_type = match own.type_name.as_str() {
            name @ ("Boolean" | "Integer" | "Real" | "String") => name.to_owned(),
            name if metamodel.enumeration(name).is_some() => {
                format!("Enumeration(Enumeration::{name})")
            }
            name => format!("Reference(Class::{name})"),
        };
        let flags = [
            (own.required, "REQUIRED"),
            (own.many, "MANY"),
            (own.derived, "DERIVED"),
            (own.ordered, "ORDERED"),
        ];
        let flags: Vec<_> = flags
            .iter()
            .filter(|(set, _)| *set)
            .map(|(_, name)| *name)
            .collect();
        let chain = metamodel.redefinition_chain(index);
        let default = chain
            .iter()
            .find_map(|&index| metamodel.declarations[index].default.as_deref());
        writeln!(
            out,
            "    /* {index} */ Declaration {{ owner: Class::{}, property: {}, value_type: ValueType::{value_type}, \
             flags: {}, default: {default:?}, chain: &{chain:?}, subsets: &{:?}, selects_from: {} }},",
            own.owner,
            property(&own.name),
            if flags.is_empty() {
                "0".to_owned()
            } else {
                flags.join(" | ")
            },
            own.subsets
                .iter()
                .map(|path| metamodel.find(path))
                .collect::<Vec<_>>(),
            selects_from(own).map_or("None".to_owned(), |name| format!(
                "Some({})",
                property(name)
            )),
        )?;
    }
    Ok(writeln!(out, "];")?)
}

/// An `owned…`, `nested…` or `owning…` property holds those values of the one it subsets that have its type.
fn selects_from(own: &Declaration) -> Option<&str> {
    let in_family = |name: &str| {
        ["owned", "nested", "owning"]
            .iter()
            .any(|prefix| name.starts_with(prefix))
    };
    let mut subsetted = own
        .subsets
        .iter()
        .filter_map(|path| Some(path.split_once('.')?.1));
    subsetted.find(|name| own.derived && in_family(&own.name) && in_family(name))
}

pub fn property(name: &str) -> String {
    format!("Property::{}", name.to_upper_camel_case())
}

fn join(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}
