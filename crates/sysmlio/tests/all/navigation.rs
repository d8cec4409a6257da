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
        elements.as_array_mut().unwrap().iter_mut().for_each(|own| {
            own.as_object_mut()
                .unwrap()
                .retain(|key, _| !keys.contains(&&**key))
        });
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
        ("Drone::battery", InheritedFeature, "?"),
        (
            "Components::Rotor",
            OwnedPart,
            "SurveyDrone::Components::Rotor::motor, SurveyDrone::Components::Rotor::propeller",
        ),
        ("Components::Rotor", Feature, "?"),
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
            assert_eq!(
                shown(
                    model.find(&format!("SurveyDrone::{name}")).unwrap(),
                    property
                ),
                expected,
                "{name}.{property}"
            );
        }
    }
}

#[test]
fn the_tree_and_its_labels() {
    for model in examples() {
        assert_eq!(
            (model.roots().count(), names(model.outline())),
            (1, "SurveyDrone".into())
        );
        let labels: Vec<_> = model
            .lookup("Drone")
            .unwrap()
            .outline()
            .map(Element::label)
            .collect();
        assert_eq!(labels[4], "part camera : Camera [0..1]");
        assert_eq!(
            labels[5],
            "connection avionicsFeed : PowerCable (battery.output to controller.power)"
        );
        let rotors = model.lookup("rotors").unwrap();
        assert_eq!(
            (
                names(rotors.supertypes().resolved()),
                names(rotors.all_supertypes().resolved())
            ),
            ("Rotor".into(), "Rotor Component".into())
        );
        assert_eq!(
            (
                rotors.children().count(),
                rotors.outline().count(),
                rotors.parent()
            ),
            (1, 0, model.find("SurveyDrone::Drone"))
        );
        assert_eq!(
            model
                .lookup("Rotor")
                .unwrap()
                .incoming()
                .filter(|(_, property)| *property == "type")
                .count(),
            1
        );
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
    assert_eq!(
        names(model.search(&model.lookup("Camera").unwrap().id().unwrap().to_string()[..8])),
        "Camera"
    );
    assert!(
        model
            .lookup("mass")
            .unwrap_err()
            .message()
            .contains("SurveyDrone::Components::Battery::mass")
    );
    assert!(
        model
            .lookup("Baterry")
            .unwrap_err()
            .message()
            .contains("did you mean")
    );
    assert!(
        Table::new(&model, Class::Usage, &["qualifedName"])
            .unwrap_err()
            .message()
            .contains("`qualifiedName`")
    );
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
    assert_eq!(
        [Property::Name, Property::Feature].map(|own| shown(part(Json::Null).at(0).unwrap(), own)),
        ["own", "?"]
    );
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
    twins
        .iter()
        .for_each(|&twin| model.set(twin, Property::DeclaredName, "2nd").unwrap());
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
        let (id, package) = (element.id().unwrap(), name.split("::").next().unwrap());
        let hashes = ["KerML", "SysML"].map(|specification| {
            let top = Uuid::new_v5(
                &Uuid::NAMESPACE_URL,
                format!("https://www.omg.org/spec/{specification}/{package}").as_bytes(),
            );
            Some(if name == package {
                top
            } else {
                Uuid::new_v5(&top, name.as_bytes())
            })
        });
        assert!(hashes.contains(&id.uuid()), "{name}");
        assert_eq!(sysmlio::library::name(id), Some(&*name));
        hashed += 1;
    }
    assert!(hashed >= 9821, "{hashed}");
}

#[test]
fn the_docs_list_what_is_computed() {
    let mut list = String::new();
    for &class in Class::ALL {
        let own = class
            .properties()
            .filter(|own| own.owner() == class && own.is_derived());
        let names = |computed| {
            own.clone()
                .filter(|own| own.is_computed() == computed)
                .map(|own| own.property().name())
                .collect::<Vec<_>>()
                .join(", ")
        };
        if own.clone().next().is_some() {
            list += &format!("| {class} | {} | {} |\n", names(true), names(false));
        }
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/derived.md");
    assert!(
        std::fs::read_to_string(path).unwrap().ends_with(&list),
        "docs/derived.md should end with:\n{list}"
    );
}

#[test]
fn no_rule_rests_on_itself() {
    for class in Class::ALL {
        let model = model(json!({"@type": class.name(), "@id": "e"}));
        let mut known = class
            .properties()
            .filter(|own| model.at(0).unwrap().get(own.property()).is_ok());
        assert!(known.all(|own| own.is_computed() || !own.is_derived()));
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
            prop_assert!(!element.label().is_empty() && element.children().all(|child| child.parent() == Some(element)));
            prop_assert!(std::iter::successors(Some(element), |own| own.parent()).count() <= model.len());
        }
    }
}
