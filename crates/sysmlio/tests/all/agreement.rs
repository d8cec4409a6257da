//! Strips the derived values from real exports, computes them again, and compares.
//! `cargo test -p sysmlio agreement -- --nocapture` prints the table.

use std::collections::BTreeMap;

use sysmlio::{Class, Element, Model, NotAvailable, Property, PropertySet, Value, WriteOptions};

use crate::support::*;

const AGREES: &str = "agrees";
const OUTSIDE: &str = "a target is outside the file";

/// Compares `theirs`, the value in the file, with `ours`, which was computed for the stripped
/// `element`. Gives [`AGREES`], the known cause of the difference, or `None` if no cause is known.
fn verdict(
    element: Element,
    property: Property,
    theirs: &Value,
    ours: Result<Value, NotAvailable>,
    had_nulls: bool,
) -> Option<&'static str> {
    use Property::*;
    let Ok(ours) = ours else {
        return (!element.model().unresolved().is_empty()).then_some(OUTSIDE);
    };
    let redefines = |name| {
        element.class().and_then(|class| class.effective(name))
            == element.class().and_then(|class| class.effective(property))
    };
    let is_type = redefines(Type) || matches!(property, ItemDefinition | PartDefinition | Function);
    let is_subset = ours
        .references()
        .all(|reference| theirs.references().any(|other| other == reference));
    let is_superset = theirs
        .references()
        .all(|reference| ours.references().any(|other| other == reference));
    let member = element
        .get(MemberElement)
        .ok()
        .and_then(|value| value.references().next()?.element())
        .unwrap_or(element);
    let owners = std::iter::successors(Some(member), |owner| owner.parent());
    let has_implied_name = owners
        .clone()
        .any(|owner| owner.is_a(Class::Feature) && shown(owner, Name).is_empty());
    let is_cut_out = owners
        .last()
        .is_some_and(|top| top.class() != Some(Class::Namespace));
    let their_text = theirs.as_str().unwrap_or_default();
    let our_text = ours.as_str().unwrap_or_default();
    Some(match property {
        _ if ours == *theirs => AGREES,
        Name | OwnedMemberName | QualifiedName if ours.is_empty() && has_implied_name => {
            "needs an implied relationship"
        }
        _ if is_type && is_subset => "needs an implied relationship",
        OwnedMember | OwnedFeature | NestedUsage | NestedAttribute
            if theirs
                .references()
                .all(|reference| reference.element().is_none()) =>
        {
            OUTSIDE
        }
        _ if had_nulls => "the producer wrote null for references",
        Owner | OwningNamespace if ours.is_empty() && element.is_a(Class::Relationship) => {
            "the producer gives a relationship an owner"
        }
        QualifiedName if shown(element, Name).is_empty() => "the producer names an unnamed element",
        QualifiedName if our_text.replace('\'', "") == their_text => "the producer does not quote",
        QualifiedName if is_cut_out && their_text.ends_with(our_text) => {
            "the owner was cut from the file"
        }
        IsLibraryElement if is_cut_out => "the owner was cut from the file",
        Bound | LowerBound | UpperBound if shown(element.children().next()?, Operator) == ".." => {
            "the producer writes bounds as one range"
        }
        OwnedAttribute | OwnedEnumeration | OwnedUsage
            if element.get(Variant) == Ok(theirs.clone()) =>
        {
            "the producer counts variants"
        }
        _ if theirs.references().next().is_some() && is_subset && is_superset => {
            "the producer has another order"
        }
        OwnedMember
            if theirs
                .references()
                .filter_map(|reference| reference.element())
                .any(|member| member.is_a(Class::Import)) =>
        {
            "the producer counts imports"
        }
        _ => return None,
    })
}

#[test]
fn every_disagreement_with_a_real_export_has_a_known_cause() {
    let data = data!();
    // For each property, how often each verdict was given.
    let mut tally = BTreeMap::<Property, BTreeMap<&str, usize>>::new();
    let mut unexplained = Vec::new();
    for (name, _) in crate::corpus::files(&data) {
        // A file's name begins with its year.
        if name.split('/').nth(1).unwrap() < "2023" {
            continue;
        }
        let full = Model::open(data.join("corpus").join(&name)).unwrap();
        let lean = load(written(
            &full,
            WriteOptions::default().properties(PropertySet::Minimal),
        ));
        let had_nulls = warnings(&full).contains(&"null-in-array");
        for (given, stripped) in full.elements().zip(lean.elements()) {
            let Some(class) = given.class() else { continue };
            for declaration in class.properties() {
                if !declaration.is_computed() {
                    continue;
                }
                let property = declaration.property();
                let is_filled = |value: &Value| !value.is_empty() && value.as_str() != Some("");
                let survived_stripping = declaration
                    .redefines()
                    .chain([declaration])
                    .any(|alias| stripped.entry(alias.property().name()).is_some());
                if survived_stripping
                    || !given
                        .entry(property.name())
                        .is_some_and(|value| is_filled(&value))
                {
                    continue;
                }
                let theirs = given.get(property).unwrap_or(Value::Null);
                match verdict(
                    stripped,
                    property,
                    &theirs,
                    stripped.get(property),
                    had_nulls,
                ) {
                    Some(cause) => {
                        *tally.entry(property).or_default().entry(cause).or_default() += 1
                    }
                    None => unexplained.push(format!(
                        "{name} {given:?} {property}: {theirs} against {}",
                        shown(stripped, property)
                    )),
                }
            }
        }
    }
    for (property, causes) in &tally {
        println!("{property}: {causes:?}");
    }
    assert!(unexplained.is_empty(), "{}", unexplained.join("\n"));
    let agreements: usize = tally.values().filter_map(|causes| causes.get(AGREES)).sum();
    assert!(agreements > 4900);
}
