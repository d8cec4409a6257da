//! Generates a typed view for each metaclass, and a trait of accessors for each that declares
//! properties.

use std::fmt::Write;

use anyhow::Result;
use heck::ToSnakeCase;

use super::NOTICE;
use super::facts::Metamodel;
use super::rust_tables::property;

pub fn generate(metamodel: &Metamodel) -> Result<String> {
    let mut out = format!("// {NOTICE}\n\nuse super::support::*;\n\n");
    for class in &metamodel.classes {
        // The untyped `Element` is the view of its own metaclass.
        if class.name != "Element" {
            write_view(&mut out, metamodel, &class.name)?;
        }
    }
    out.push_str("\n/// The accessors of the views, as one trait for each metaclass that declares properties.\n");
    out.push_str("pub mod properties {\n    use super::*;\n");
    for class in &metamodel.classes {
        write_trait(&mut out, metamodel, &class.name)?;
    }
    out.push_str("}\n");
    Ok(out)
}

fn write_view(out: &mut String, metamodel: &Metamodel, class: &str) -> Result<()> {
    let mut traits = Vec::new();
    for ancestor in metamodel.ancestors(class) {
        if !declarations_with_accessors(metamodel, ancestor).is_empty() {
            traits.push(format!("{ancestor}Properties"));
        }
    }
    writeln!(out, "view!({class}: {});", traits.join(" "))?;
    Ok(())
}

/// Writes nothing for a metaclass without accessors.
fn write_trait(out: &mut String, metamodel: &Metamodel, class: &str) -> Result<()> {
    let declarations = declarations_with_accessors(metamodel, class);
    if declarations.is_empty() {
        return Ok(());
    }
    writeln!(out, "\n    /// The properties that `{class}` declares.")?;
    writeln!(out, "    pub trait {class}Properties<'m>: View<'m> {{")?;
    for index in declarations {
        write_accessor(out, metamodel, index)?;
    }
    out.push_str("    }\n");
    Ok(())
}

/// The indexes of the declarations of `class` that need an accessor. A redefinition under the same
/// name needs none, since the inherited accessor answers for it.
fn declarations_with_accessors(metamodel: &Metamodel, class: &str) -> Vec<usize> {
    let declarations = &metamodel.declarations;
    let keeps_name = |index: usize| {
        let redefined = &metamodel.redefinition_chain(index)[1..];
        redefined
            .iter()
            .any(|&other| declarations[other].name == declarations[index].name)
    };
    (0..declarations.len())
        .filter(|&index| declarations[index].owner == class && !keeps_name(index))
        .collect()
}

fn write_accessor(out: &mut String, metamodel: &Metamodel, index: usize) -> Result<()> {
    let declaration = &metamodel.declarations[index];
    let name = &declaration.name;
    // A subclass may derive a property that is stored here, and its view has this accessor too.
    let may_be_computed = metamodel.is_ever_derived(index);
    let value_type = match declaration.type_name.as_str() {
        "Boolean" => "bool".to_owned(),
        "Integer" => "Option<i64>".to_owned(),
        "Real" => "Option<f64>".to_owned(),
        "String" if declaration.many => "Vec<&'m str>".to_owned(),
        // The store has no text to borrow for these.
        "String" if may_be_computed || name == "elementId" => "Option<Cow<'m, str>>".to_owned(),
        "String" => "Option<&'m str>".to_owned(),
        enumeration if metamodel.enumeration(enumeration).is_some() => {
            format!("Option<{enumeration}>")
        }
        class if declaration.many => format!("References<'m, {class}<'m>>"),
        class => format!("Option<Reference<'m, {class}<'m>>>"),
    };
    let (result_type, read) = if may_be_computed {
        (format!("Result<{value_type}, NotAvailable>"), "derived")
    } else {
        (value_type, "stored")
    };
    let method = match name.as_str() {
        "type" => "r#type".to_owned(),
        _ => name.to_snake_case(),
    };

    let kind = if declaration.derived {
        "derived"
    } else {
        "stored"
    };
    let body = format!("{read}(self.element(), {})", property(name));
    writeln!(out, "        /// `{}::{name}`, {kind}.", declaration.owner)?;
    writeln!(
        out,
        "        fn {method}(&self) -> {result_type} {{ {body} }}"
    )?;
    Ok(())
}
