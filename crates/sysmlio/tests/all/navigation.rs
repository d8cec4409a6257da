//! Derived properties, the tree of elements, and finding elements by name.

use proptest::prelude::*;
use serde_json::{Value as Json, json};
use sysmlio::prelude::*;
use sysmlio::{Class, Element, Model, Property, Table, Uuid};

use crate::generator::models;
use crate::support::*;

fn names<'m>(elements: impl IntoIterator<Item = Element<'m>>) -> String {
    elements
        .into_iter()
        .map(|element| shown(element, Property::Name))
        .collect::<Vec<_>>()
        .join(" ")
}

/// The example as it is, and with each direction of ownership alone.
fn examples() -> [Model; 3] {
    [
        ["", ""],
        ["ownedRelationship", "ownedRelatedElement"],
        ["owningRelationship", "owningRelatedElement"],
    ]
    .map(|keys| {
        let mut elements = json(&load(EXAMPLE));
        remove_keys(&mut elements, &keys);
        model(elements)
    })
}

#[test]
fn derived_properties_follow_from_a_lean_file() {
    use Property::*;
    let cases = [
        ("Drone::battery", Owner, "SurveyDrone::Drone"),
        (
            "Drone::battery",
            Definition,
            "SurveyDrone::Components::Battery",
        ),
        ("Drone::battery", IsLibraryElement, "false"),
        ("Drone::camera", Multiplicity, "[0..1]"),
        (
            "Components::Rotor",
            OwnedPart,
            "SurveyDrone::Components::Rotor::motor, SurveyDrone::Components::Rotor::propeller",
        ),
        ("Components::Motor::mass", Type, "ScalarValues::Real"),
        (
            "Requirements::R2",
            Text,
            "The drone shall fly for at least 25 minutes on one battery.",
        ),
        (
            "Requirements::R2",
            SubjectParameter,
            "SurveyDrone::Requirements::endurance::drone",
        ),
        (
            "Requirements::R3",
            QualifiedName,
            "SurveyDrone::Requirements::'return on link loss'",
        ),
        ("Requirements::'return on link loss'", ShortName, "R3"),
        (
            "Interfaces::PowerCable",
            Source,
            "SurveyDrone::Interfaces::PowerPort",
        ),
    ];
    for model in examples() {
        for (name, property, expected) in cases {
            let element = model.find(&format!("SurveyDrone::{name}")).unwrap();
            assert_eq!(shown(element, property), expected, "{name}.{property}");
        }
    }
}

#[test]
fn the_tree_and_its_labels() {
    for model in examples() {
        assert_eq!(model.roots().count(), 1);
        assert_eq!(names(model.outline()), "SurveyDrone");
        let labels: Vec<_> = model
            .lookup("Drone")
            .unwrap()
            .outline()
            .map(Element::label)
            .collect();
        assert_eq!(labels[4], "part camera : Camera [0..1]");
        assert_eq!(
            labels[5],
            "connection avionicsFeed : PowerCable connect battery.output to controller.power"
        );
        let rotors = model.lookup("rotors").unwrap();
        assert_eq!(names(rotors.supertypes().resolved()), "Rotor");
        assert_eq!(names(rotors.all_supertypes().resolved()), "Rotor Component");
        assert_eq!(rotors.children().count(), 1);
        assert_eq!(rotors.outline().count(), 0);
        assert_eq!(rotors.parent(), model.find("SurveyDrone::Drone"));
        let incoming = model.lookup("Rotor").unwrap().incoming();
        let typings = incoming.filter(|(_, property)| *property == "type");
        assert_eq!(typings.count(), 1);
    }
}

#[test]
fn searching_and_looking_up() {
    let model = load(EXAMPLE);
    assert_eq!(names(model.search("ROTOR")), "Rotor rotors");
    assert_eq!(
        names(model.search("portdefinition")),
        "PowerPort CommandPort"
    );
    let camera_id = model.lookup("Camera").unwrap().id().unwrap().to_string();
    assert_eq!(names(model.search(&camera_id[..8])), "Camera");

    let ambiguous = model.lookup("mass").unwrap_err();
    assert!(
        ambiguous
            .message()
            .contains("SurveyDrone::Components::Battery::mass")
    );
    let misspelt = model.lookup("Baterry").unwrap_err();
    assert!(misspelt.message().contains("did you mean"));
    let misspelt_column = Table::new(&model, Class::Usage, &["qualifedName"]).unwrap_err();
    assert!(misspelt_column.message().contains("`qualifiedName`"));
}

#[test]
fn a_supplied_value_wins_unless_it_is_empty() {
    let part = |name: Json| {
        model(
            json!({"@type": "PartUsage", "@id": "p", "declaredName": "own", "name": name, "feature": []}),
        )
    };
    assert_eq!(
        shown(part(json!("given")).at(0).unwrap(), Property::Name),
        "given"
    );
    let unnamed = part(Json::Null);
    assert_eq!(shown(unnamed.at(0).unwrap(), Property::Name), "own");
    assert!(shown(unnamed.at(0).unwrap(), Property::Feature).contains("Parts::Part::ownedPorts"));
}

#[test]
fn what_depends_on_elements_outside_is_not_available() {
    let page = model(
        json!({"@type": "PartUsage", "@id": "p", "declaredName": "a", "owningRelationship": {"@id": "m"}, "ownedRelationship": [{"@id": "t"}]}),
    );
    for property in [
        Property::Owner,
        Property::QualifiedName,
        Property::OwnedElement,
        Property::Type,
        Property::IsLibraryElement,
    ] {
        assert_eq!(shown(page.at(0).unwrap(), property), "?", "{property}");
    }
}

#[test]
fn names_are_quoted_and_only_the_first_of_two_is_qualified() {
    let mut model = Model::new();
    let package = model.create(Class::Package).unwrap();
    model
        .set(package, Property::DeclaredName, "it's::1\n")
        .unwrap();
    let twins = [(); 2].map(|()| model.add_member(package, Class::PartUsage).unwrap());
    for twin in twins {
        model.set(twin, Property::DeclaredName, "2nd").unwrap();
    }
    assert_eq!(
        twins.map(|twin| shown(model.get(twin).unwrap(), Property::QualifiedName)),
        [r"'it\'s::1\n'::'2nd'", ""]
    );
    assert_eq!(model.find(r"'it\'s::1\n'::'2nd'"), model.get(twins[0]));
}

#[test]
fn the_librarys_qualified_names_hash_to_their_ids_and_fill_the_table() {
    let model = Model::open(data!().join("models/stdlib-sparse.json.gz")).unwrap();
    let mut hashed = 0;
    for element in model.elements() {
        let Some(name) = element.qualified_name().unwrap() else {
            continue;
        };
        let id = element.id().unwrap();
        let package = name.split("::").next().unwrap();
        let possible_ids = ["KerML", "SysML"].map(|specification| {
            let package_id = Uuid::new_v5(
                &Uuid::NAMESPACE_URL,
                format!("https://www.omg.org/spec/{specification}/{package}").as_bytes(),
            );
            Some(if name == package {
                package_id
            } else {
                Uuid::new_v5(&package_id, name.as_bytes())
            })
        });
        assert!(possible_ids.contains(&id.uuid()), "{name}");
        assert_eq!(sysmlio::library::name(id), Some(&*name));
        hashed += 1;
    }
    assert!(hashed >= 9821, "{hashed}");
}

#[test]
fn every_property_of_a_lone_element_has_a_value() {
    for class in Class::ALL {
        let lone = json!({"@type": class.name(), "@id": "e"}).to_string();
        for model in [load(&lone), load_implied(&lone)] {
            for (name, value) in model.at(0).unwrap().properties() {
                assert!(value.is_ok(), "{class}.{name}: {value:?}");
            }
        }
    }
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn every_question_about_a_tangled_model_ends(elements in models()) {
        let model = model(elements.into());
        for element in model.elements() {
            for declaration in element.class().unwrap().properties() {
                let is_known = element.get(declaration.property()).is_ok();
                prop_assert!(is_known || declaration.is_derived());
            }
            prop_assert!(!element.label().is_empty());
            prop_assert!(element.children().all(|child| child.parent() == Some(element)));
            let ancestors = std::iter::successors(Some(element), |child| child.parent());
            prop_assert!(ancestors.count() <= model.len());
        }
    }
}

#[test]
fn the_search_for_incoming_references_agrees_with_their_index() {
    let incoming = |model: &sysmlio::Model, position: usize| {
        let references = model.elements().nth(position).unwrap().incoming();
        let described = references.map(|(source, name)| format!("{source:?} {name}"));
        described.collect::<Vec<_>>()
    };
    let indexed = load(EXAMPLE);
    incoming(&indexed, 0);
    for position in 0..indexed.len() {
        // The first question to a model is answered by a search.
        assert_eq!(
            incoming(&load(EXAMPLE), position),
            incoming(&indexed, position)
        );
    }
}

#[test]
fn a_search_finds_a_word_that_ends_in_a_capital_sigma() {
    let model = load("part 'ΟΔΟΣ';");
    assert_eq!(model.search("ΟΔΟΣ").count(), 1);
}
