//! Random edits of real exports must leave no derived value out of date.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::TestRunner;
use sysmlio::{Class, Element, Error, ErrorKind, Id, Model, Property};

use crate::answers::{Difference, differences, uninferred_differences};
use crate::support::*;

const SEQUENCES_PER_FILE: u32 = 12;

/// An edit whose elements are chosen from whatever the model holds by then.
#[derive(Clone, Debug)]
enum Edit {
    Rename(Index, &'static str),
    /// Gives it the name of another element, which may be in the same namespace.
    TakeName(Index, Index),
    SetShortName(Index),
    ClearName(Index),
    Remove(Index),
    AddMember(Index, Class),
    Reword(Index),
    Specialize(Index, Class, Index),
    Retarget(Index, Index),
    Flag(Index, Property, bool),
    /// Moves a membership to another namespace.
    Move(Index, Index),
}

fn edit() -> impl Strategy<Value = Edit> {
    use proptest::sample::select;
    let index = any::<Index>;
    let members = [
        Class::PartUsage,
        Class::PartDefinition,
        Class::Documentation,
    ];
    let specializations = [Class::FeatureTyping, Class::Subsetting, Class::Redefinition];
    let flags = [Property::IsEnd, Property::IsComposite, Property::IsAbstract];
    prop_oneof![
        (index(), select(&["renamed", "two words"])).prop_map(|(at, name)| Edit::Rename(at, name)),
        (index(), index()).prop_map(|(at, other)| Edit::TakeName(at, other)),
        index().prop_map(Edit::SetShortName),
        index().prop_map(Edit::ClearName),
        index().prop_map(Edit::Remove),
        (index(), select(members.to_vec())).prop_map(|(at, class)| Edit::AddMember(at, class)),
        index().prop_map(Edit::Reword),
        (index(), select(specializations.to_vec()), index())
            .prop_map(|(at, class, general)| Edit::Specialize(at, class, general)),
        (index(), index()).prop_map(|(at, target)| Edit::Retarget(at, target)),
        (index(), select(flags.to_vec()), any::<bool>())
            .prop_map(|(at, flag, value)| Edit::Flag(at, flag, value)),
        (index(), index()).prop_map(|(at, namespace)| Edit::Move(at, namespace)),
    ]
}

/// The id of one instance of `class`. Without any, an id that the edit will be refused for.
fn choose(model: &Model, class: Class, index: &Index) -> String {
    let ids: Vec<_> = model.instances(class).filter_map(Element::id).collect();
    match ids.is_empty() {
        true => "absent".into(),
        false => index.get(&ids).to_string(),
    }
}

fn apply(model: &mut Model, edit: &Edit) -> Result<(), Error> {
    use sysmlio::Class::{Classifier, Comment, Documentation, Element, Feature, FeatureTyping};
    use sysmlio::Class::{Namespace, OwningMembership, Package, Specialization, Subsetting};
    let chosen = |class, index| choose(model, class, index);
    match edit {
        Edit::Rename(at, name) => model.set(&*chosen(Namespace, at), Property::DeclaredName, *name),
        Edit::TakeName(at, other) => {
            let name = shown(
                model.lookup(&chosen(Namespace, other))?,
                Property::DeclaredName,
            );
            let name = if name.is_empty() { "renamed" } else { &name };
            model.set(&*chosen(Namespace, at), Property::DeclaredName, name)
        }
        Edit::SetShortName(at) => {
            model.set(&*chosen(Namespace, at), Property::DeclaredShortName, "s")
        }
        Edit::ClearName(at) => model.clear(&*chosen(Namespace, at), Property::DeclaredName),
        Edit::Remove(at) => model.remove(&*chosen(Element, at)).map(drop),
        Edit::AddMember(at, class) => {
            let member = model.add_member(&*chosen(Namespace, at), *class)?;
            match class {
                Documentation => model.set(member, Property::Body, "new words"),
                _ => model.set(member, Property::DeclaredName, "added"),
            }
        }
        Edit::Reword(at) => model.set(&*chosen(Comment, at), Property::Body, "other words"),
        Edit::Specialize(at, class, general) => {
            let kind = if *class == FeatureTyping {
                Classifier
            } else {
                Feature
            };
            let (feature, general) = (chosen(Feature, at), chosen(kind, general));
            model.transaction(|edits| {
                let relationship = edits.add_relationship(&*feature, *class)?;
                edits.set(relationship, Property::Target, Id::from(&*general))
            })
        }
        Edit::Retarget(at, target) => {
            let relationship = chosen(Specialization, at);
            let is_subsetting = model.lookup(&relationship)?.is_a(Subsetting);
            let target = chosen(if is_subsetting { Feature } else { Classifier }, target);
            model.set(&*relationship, Property::Target, Id::from(&*target))
        }
        Edit::Flag(at, flag, value) => model.set(&*chosen(Feature, at), *flag, *value),
        Edit::Move(at, namespace) => {
            let (membership, namespace) =
                (chosen(OwningMembership, at), chosen(Package, namespace));
            move_membership(model, &membership, &namespace)
        }
    }
}

fn move_membership(model: &mut Model, membership: &str, namespace: &str) -> Result<(), Error> {
    let moved = model.lookup(membership)?;
    let mut owners = std::iter::successors(Some(model.lookup(namespace)?), |inner| inner.parent());
    let members: Vec<_> = moved
        .get(Property::OwnedRelatedElement)
        .unwrap()
        .references()
        .collect();
    let is_into_itself = owners.any(|owner| members.iter().any(|m| m.element() == Some(owner)));
    let Some(old_owner) = moved.parent().filter(|_| !is_into_itself) else {
        return Ok(());
    };
    let listed = old_owner.get(Property::OwnedRelationship).unwrap();
    let others = listed
        .references()
        .filter(|other| other.element() != Some(moved));
    let others: Vec<_> = others
        .filter_map(|other| Some(other.id()?.to_string()))
        .collect();
    let old_owner = old_owner.id().unwrap().to_string();
    model.transaction(|edits| {
        let others = others.iter().map(|id| Id::from(&**id));
        edits.set_all(&*old_owner, Property::OwnedRelationship, others)?;
        edits.append(namespace, Property::OwnedRelationship, Id::from(membership))?;
        edits.set(
            membership,
            Property::OwningRelatedElement,
            Id::from(namespace),
        )
    })
}

/// Loads a model and edits it. It answers questions in between, so that stale indexes would show.
fn edited(mut model: Model, edits: &[Edit]) -> Model {
    for edit in edits {
        for element in model.elements().step_by(7) {
            model.find(&shown(element, Property::QualifiedName));
            for property in [Property::Name, Property::Feature, Property::FeaturingType] {
                shown(element, property);
            }
        }
        if let Err(error) = apply(&mut model, edit) {
            assert!(matches!(
                error.kind(),
                ErrorKind::InvalidEdit | ErrorKind::UnknownName
            ));
        }
    }
    model
}

/// Describes the first few differences that `matters`. The lack of an answer in `reference`
/// contradicts nothing, since some of the values that tools supply need inference.
fn contradictions(
    model: &Model,
    reference: &Model,
    matters: impl Fn(&Difference) -> bool,
) -> Vec<String> {
    let mut found = uninferred_differences(model, reference);
    found.retain(|difference| difference.right.is_some() && matters(difference));
    found
        .iter()
        .take(5)
        .map(|difference| format!("{difference:?}"))
        .collect()
}

/// Whether the element still has the very value that `original` gave it.
fn is_as_supplied(difference: &Difference, original: &Model) -> bool {
    let filled_entry = |element: Element| {
        let entry = element.entry(difference.property.name())?;
        (!entry.is_empty()).then(|| entry.to_json())
    };
    let before = difference.element.id().and_then(|id| original.get(id));
    let supplied = before.and_then(filled_entry);
    supplied.is_some() && supplied == filled_entry(difference.element)
}

#[test]
fn an_edited_export_answers_as_a_fresh_load_without_derived_values_does() {
    let data = data!();
    let mut failures = Vec::new();
    for (name, _) in crate::corpus::files(&data) {
        let bytes = read(data.join("corpus").join(&name));
        let mut runner = TestRunner::new(config(SEQUENCES_PER_FILE));
        let result = runner.run(&proptest::collection::vec(edit(), 1..10), |edits| {
            let original = load(&bytes);
            let model = edited(original.clone(), &edits);
            if text(&model) == text(&original) {
                // No edit has changed anything, so each tool's own values still stand.
                return Ok(());
            }
            let saved = text(&model);
            let reloaded = differences(&model, &load(&saved));
            prop_assert!(reloaded.is_empty(), "when loaded again: {:?}", &reloaded[0]);
            let stale = contradictions(&model, &load_without_derived(&saved), |_| true);
            prop_assert!(stale.is_empty(), "without derived values: {stale:#?}");
            // An outdated value could pass for a fact of its own, and so survive that load too.
            let lean_twin = edited(load_without_derived(&bytes), &edits);
            let stale = contradictions(&model, &lean_twin, |difference| {
                is_as_supplied(difference, &original)
            });
            prop_assert!(
                stale.is_empty(),
                "edited without derived values: {stale:#?}"
            );
            Ok(())
        });
        failures.extend(result.err().map(|failure| format!("{name}: {failure:?}")));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
