//! A typed view for each metaclass, and a trait of accessors for each that declares properties.

use std::fmt::Write;

use anyhow::Result;
use heck::ToSnakeCase;

use super::NOTICE;
use super::facts::Metamodel;
use super::rust_tables::property;

pub fn generate(metamodel: &Metamodel) -> Result<String> {
    let mut out = format!("// {NOTICE}\n\nuse super::support::*;\n\n");
    let has_accessors = |class: &str| !accessors(metamodel, class).is_empty();
    for class in metamodel
        .classes
        .iter()
        .filter(|class| class.name != "Element")
    {
        let ancestors = metamodel
            .ancestors(&class.name)
            .into_iter()
            .filter(|name| has_accessors(name));
        let traits: Vec<_> = ancestors.map(|name| format!("{name}Properties")).collect();
        writeln!(out, "view!({}: {});", class.name, traits.join(" "))?;
    }
    writeln!(
        out,
        "\n/// The accessors of the views, as one trait for each metaclass that declares properties."
    )?;
    writeln!(out, "pub mod properties {{\n    use super::*;")?;
    for class in metamodel
        .classes
        .iter()
        .filter(|class| has_accessors(&class.name))
    {
        writeln!(
            out,
            "\n    /// The properties that `{}` declares.",
            class.name
        )?;
        writeln!(
            out,
            "    pub trait {}Properties<'m>: View<'m> {{",
            class.name
        )?;
        for index in accessors(metamodel, &class.name) {
            accessor(&mut out, metamodel, index)?;
        }
        writeln!(out, "    }}")?;
    }
    writeln!(out, "}}")?;
    Ok(out)
}

/// A redefinition under the same name needs no accessor: the inherited one answers for it.
fn accessors(metamodel: &Metamodel, class: &str) -> Vec<usize> {
    let declarations = &metamodel.declarations;
    let keeps_name = |own: usize| {
        metamodel.redefinition_chain(own)[1..]
            .iter()
            .any(|&other| declarations[other].name == declarations[own].name)
    };
    (0..declarations.len())
        .filter(|&own| declarations[own].owner == class && !keeps_name(own))
        .collect()
}

fn accessor(out: &mut String, metamodel: &Metamodel, index: usize) -> Result<()> {
    let own = &metamodel.declarations[index];
    let computed = metamodel.is_ever_derived(index);
    let result = match own.type_name.as_str() {
        "Boolean" => "bool".to_owned(),
        "Integer" => "Option<i64>".to_owned(),
        "Real" => "Option<f64>".to_owned(),
        "String" if own.many => "Vec<&'m str>".to_owned(),
        "String" if computed || own.name == "elementId" => "Option<Cow<'m, str>>".to_owned(),
        "String" => "Option<&'m str>".to_owned(),
        name if metamodel.enumeration(name).is_some() => format!("Option<{name}>"),
        name if own.many => format!("References<'m, {name}<'m>>"),
        name => format!("Option<Reference<'m, {name}<'m>>>"),
    };
    let (result, reader) = if computed {
        (format!("Result<{result}, NotAvailable>"), "derived")
    } else {
        (result, "stored")
    };
    let method = if own.name == "type" {
        "r#type".to_owned()
    } else {
        own.name.to_snake_case()
    };
    writeln!(
        out,
        "        /// `{}::{}`, {}.",
        own.owner,
        own.name,
        if own.derived { "derived" } else { "stored" }
    )?;
    Ok(writeln!(
        out,
        "        fn {method}(&self) -> {result} {{ {reader}(self.element(), {}) }}",
        property(&own.name)
    )?)
}
