//! Labels keep every word that carries meaning.

use sysmlio::Model;

use crate::support::*;

fn all_labels(model: &Model) -> Vec<String> {
    let mut labels = Vec::new();
    let mut waiting = model.outline();
    while let Some(element) = waiting.pop() {
        labels.push(element.label());
        waiting.extend(element.outline());
    }
    labels
}

#[test]
fn the_example_is_labelled_alike_in_every_form() {
    let model = load(TEXT_EXAMPLE);
    let labels = all_labels(&model);
    for expected in [
        "not satisfy takeOffMass by longRangeDrone",
        "attribute :>> mass default 0.62 [kg]",
        "attribute charge : ScalarValues::Real := 1.0",
        "attribute endurance : ISQBase::DurationValue = battery.capacity / hoverPower",
        "assume constraint { vehicle.battery.charge == 1.0 }",
        "require constraint { vehicle.mass <= limit }",
        "entry action armMotors",
        "do action survey : Survey",
        "exit action stowCamera",
        "port supply : ~PowerPort",
        "end port consumer : ~PowerPort",
        "flow of Image from camera.images.image to controller.images.image",
        "transition launch first grounded accept Launch if charge >= 0.9 then surveying",
        "transition timeOut first surveying accept after 25 [min] then returning",
    ] {
        assert!(labels.iter().any(|label| label == expected), "{expected}");
    }
    assert_eq!(all_labels(&load(full(&model))), labels);
}

#[test]
fn a_label_is_the_head_of_the_declaration() {
    for head in [
        "ref part r",
        "variation part v",
        "abstract part a [0..*] ordered nonunique",
        "attribute n default := if true ? -1 else (1 + 2) * 3",
        "assert not constraint c",
        "individual snapshot s",
    ] {
        let model = load(format!("part def D {{ {head}; }}"));
        assert_eq!(
            model.lookup("D").unwrap().outline().next().unwrap().label(),
            head
        );
    }
}

#[test]
fn a_label_names_what_the_text_names() {
    let labels = all_labels(&load(
        "analysis def A { subject s; return r; } analysis a : A { subject = 1; return :>> r = s; }
         action def B { attribute i; first start { doc /* d */ } then action next; }",
    ));
    for expected in ["return :>> r = s", "first start then next"] {
        assert!(labels.iter().any(|label| label == expected), "{labels:?}");
    }
}

#[test]
fn files_that_no_text_stands_behind_are_labelled() {
    let cases = data!().join("cases");
    for (file, expected) in [
        ("default-initial", "attribute both default := 5"),
        ("satisfy", "not satisfy quiet by fan"),
        (
            "state-machine",
            "transition start first off accept Go if runs < 3 then on",
        ),
        ("values", "attribute total = (mass + 2) * 3"),
        ("import-stub", "private import sqrt"),
    ] {
        let labels = all_labels(&Model::open(cases.join(format!("{file}.json"))).unwrap());
        assert!(labels.iter().any(|label| label == expected), "{labels:?}");
    }
}

#[test]
fn a_label_begins_with_its_keyword_also_where_that_has_metadata_or_bounds() {
    let model = crate::support::load(
        "metadata def safety; #safety part belt; connection def C { end [1] part x; }",
    );
    let belt = model.lookup("belt").unwrap();
    assert_eq!(belt.keyword(), "#safety part");
    assert_eq!(belt.label(), "#safety part belt");
    assert_eq!(model.lookup("x").unwrap().keyword(), "end [1] part");
}
