//! Edits that take effect together or not at all, and the handles that survive them.

use std::panic::{AssertUnwindSafe, catch_unwind};

use proptest::prelude::*;
use serde_json::json;
use sysmlio::{Class, Error, ErrorKind, Model, Property, Transaction, Uuid};

use crate::support::*;

/// A package with five named members, and the ids of all six.
fn package_with_members() -> (Model, Vec<Uuid>) {
    let mut model = Model::new();
    let package = model.create(Class::Package).unwrap();
    model.set(package, Property::DeclaredName, "P").unwrap();
    let mut ids = vec![package];
    for number in 0..5 {
        let member = model.add_member(package, Class::PartDefinition).unwrap();
        model
            .set(
                member,
                Property::DeclaredName,
                format!("m{number}").as_str(),
            )
            .unwrap();
        ids.push(member);
    }
    (model, ids)
}

/// All that a user can see of a model.
fn appearance(model: &Model) -> (String, Vec<(usize, String)>, String, Vec<String>) {
    let names = model
        .elements()
        .map(|element| (element.index(), element.display_name()))
        .collect();
    let unresolved = model.unresolved().iter().map(ToString::to_string).collect();
    (text(model), names, model.check().to_json(), unresolved)
}

/// Makes one of several kinds of edit. It may be refused, if its element has been removed.
fn edit(edits: &mut Transaction, kind: u8, id: Uuid) -> Result<(), Error> {
    match kind {
        0 => edits.add_member(id, Class::PartUsage).map(drop),
        1 => edits.set(id, Property::DeclaredName, "renamed"),
        2 => edits.append(id, Property::AliasIds, "alias"),
        3 => edits.clear(id, Property::OwnedRelationship),
        _ => edits.remove(id).map(drop),
    }
}

fn refusal(edits: &mut Transaction) -> Result<(), Error> {
    edits.create(Class::Relationship).map(drop)
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn a_failed_transaction_leaves_no_trace(steps in prop::collection::vec((0..5u8, 0..6usize), 0..20)) {
        let (mut model, ids) = package_with_members();
        let mut untouched = model.clone();
        let revision = model.revision();
        let error = model.transaction(|edits| {
            for &(kind, target) in &steps {
                edit(edits, kind, ids[target]).ok();
                // Asking in between fills the caches, which must not outlive the transaction.
                appearance(edits.model());
            }
            refusal(edits)
        });
        prop_assert_eq!(error.unwrap_err().kind(), ErrorKind::InvalidEdit);
        prop_assert_eq!(model.revision(), revision);
        prop_assert_eq!(appearance(&model), appearance(&untouched));

        // Later edits do not uncover what was undone.
        for model in [&mut model, &mut untouched] {
            model.append(ids[0], Property::OwnedRelationship, Uuid::from_u128(1)).unwrap();
            model.remove(ids[2]).unwrap();
        }
        prop_assert_eq!(appearance(&model), appearance(&untouched));
    }
}

#[test]
fn a_transaction_sees_its_own_edits_and_keeps_them() {
    let (mut model, ids) = package_with_members();
    let found = model.transaction(|edits| {
        let part = edits.add_member(ids[1], Class::PartUsage)?;
        edits.set(part, Property::DeclaredName, "rotor")?;
        edits.remove(ids[2])?;
        Ok::<_, Error>(edits.model().find("P::m0::rotor").is_some())
    });
    assert!(found.unwrap());
    assert_eq!(
        model.find("P::m0::rotor").unwrap().label(),
        "ref part rotor"
    );
    assert_eq!(model.find("P::m1"), None);
}

#[test]
fn a_panic_undoes_a_transaction() {
    let (mut model, ids) = package_with_members();
    let before = appearance(&model);
    let panicking = || {
        model.transaction::<(), Error>(|edits| {
            edits.remove(ids[0])?;
            panic!("in the caller's code")
        })
    };
    assert!(catch_unwind(AssertUnwindSafe(panicking)).is_err());
    assert_eq!(appearance(&model), before);
}

#[test]
fn a_transaction_that_leaves_much_garbage_is_undone_too() {
    let (mut model, ids) = package_with_members();
    let before = appearance(&model);
    let long_name = "n".repeat(100_000);
    let refused = model.transaction(|edits| {
        edits.remove(ids[1])?;
        for _ in 0..20 {
            edits.set(ids[0], Property::DeclaredName, long_name.as_str())?;
        }
        refusal(edits)
    });
    assert!(refused.is_err());
    assert_eq!(appearance(&model), before);
}

#[test]
fn a_handle_finds_its_element_after_the_rows_have_moved() {
    let (mut model, ids) = package_with_members();
    let removed = model.get(ids[1]).unwrap().handle();
    let last = model.get(ids[5]).unwrap().handle();
    let index_before = last.get(&model).unwrap().index();

    model.remove(ids[1]).unwrap();
    // Enough garbage to make the store compact itself.
    for _ in 0..20 {
        model
            .set(
                ids[0],
                Property::DeclaredShortName,
                "n".repeat(100_000).as_str(),
            )
            .unwrap();
    }

    let element = last.get(&model).unwrap();
    assert_eq!(element.display_name(), "P::m4");
    assert_eq!(element.index(), index_before - 2);
    assert_eq!(element.handle(), last);
    assert_eq!(removed.get(&model), None);
    assert_eq!(removed.id(), Some(ids[1].into()));
}

#[test]
fn a_handle_without_an_id_lasts_until_an_edit_succeeds() {
    let input = json!([{"@type": "Package", "declaredName": "a"}, {"@type": "Package", "declaredName": "b"}]);
    let other_model = model(input.clone());
    let mut model = model(input);
    let handles: Vec<_> = model.elements().map(|element| element.handle()).collect();
    assert_ne!(handles[0], handles[1]);
    assert_eq!(handles[1].get(&other_model), None);

    let refused = model.transaction(|edits| {
        edits.create(Class::Package)?;
        refusal(edits)
    });
    assert!(refused.is_err());
    assert_eq!(handles[1].get(&model).unwrap().label(), "package b");

    model.create(Class::Package).unwrap();
    assert_eq!(handles[1].get(&model), None);
}
