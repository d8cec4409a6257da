//! Strips the derived values from real exports, computes them again, and compares.
//! `cargo test -p sysmlio agreement -- --nocapture` prints the table.

use std::collections::BTreeMap;

use sysmlio::{Class, Element, Model, NotAvailable, Property, PropertySet, Value, WriteOptions};

use crate::support::*;

const AGREES: &str = "agrees";
const OUTSIDE: &str = "a target is outside the file";

/// Why a value of the file, `theirs`, is or is not what the stripped `element` gives.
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
        .all(|own| theirs.references().any(|other| other == own));
    let is_superset = theirs
        .references()
        .all(|own| ours.references().any(|other| other == own));
    let member = element
        .get(MemberElement)
        .ok()
        .and_then(|own| own.references().next()?.element())
        .unwrap_or(element);
    let owners = std::iter::successors(Some(member), |own| own.parent());
    let has_implied_name = owners
        .clone()
        .any(|own| own.is_a(Class::Feature) && shown(own, Name).is_empty());
    let is_cut_out = owners
        .last()
        .is_some_and(|top| top.class() != Some(Class::Namespace));
    let (their_text, our_text) = (
        theirs.as_str().unwrap_or_default(),
        ours.as_str().unwrap_or_default(),
    );
    Some(match property {
        _ if ours == *theirs => AGREES,
        Name | OwnedMemberName | QualifiedName if ours.is_empty() && has_implied_name => {
            "needs an implied relationship"
        }
        _ if is_type && is_subset => "needs an implied relationship",
        OwnedMember | OwnedFeature | NestedUsage | NestedAttribute
            if theirs.references().all(|own| own.element().is_none()) =>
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
                .any(|own| own.element().is_some_and(|own| own.is_a(Class::Import))) =>
        {
            "the producer counts imports"
        }
        _ => return None,
    })
}

#[test]
fn every_disagreement_with_a_real_export_has_a_known_cause() {
    let data = data!();
    let (mut tally, mut unexplained) = (
        BTreeMap::<Property, BTreeMap<&str, usize>>::new(),
        Vec::new(),
    );
    for (name, _) in crate::corpus::files(&data)
        .into_iter()
        .filter(|(name, _)| name.split('/').nth(1).unwrap() >= "2023")
    {
        let full = Model::open(data.join("corpus").join(&name)).unwrap();
        let lean = load(written(
            &full,
            WriteOptions::default().properties(PropertySet::Minimal),
        ));
        let had_nulls = warnings(&full).contains(&"null-in-array");
        for (given, stripped) in full.elements().zip(lean.elements()) {
            for declaration in given
                .class()
                .iter()
                .flat_map(|class| class.properties())
                .filter(|own| own.is_computed())
            {
                let property = declaration.property();
                let is_filled = |value: &Value| !value.is_empty() && value.as_str() != Some("");
                let is_anchor = declaration
                    .redefines()
                    .chain([declaration])
                    .any(|own| stripped.entry(own.property().name()).is_some());
                if is_anchor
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
    tally
        .iter()
        .for_each(|(property, causes)| println!("{property}: {causes:?}"));
    assert!(unexplained.is_empty(), "{}", unexplained.join("\n"));
    assert!(
        tally
            .values()
            .filter_map(|causes| causes.get(AGREES))
            .sum::<usize>()
            > 4900
    );
}
