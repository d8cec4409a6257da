//! The four reports. Each expected row follows from the source text.

use std::path::Path;

use sysmlio::ReportKind::{Connections, Parts, Requirements, Transitions};
use sysmlio::{ErrorKind, Listing, Model, ReportKind, ReportOptions, Value};

use crate::agreement::read_xz;
use crate::support::*;

const KINDS: [ReportKind; 4] = [Parts, Requirements, Connections, Transitions];

fn example_forms(data: &Path, name: &str) -> [Model; 3] {
    let path = |ending| data.join(format!("examples/{name}.{ending}"));
    [
        Model::open(path("text")).unwrap(),
        load(read(path("lean.json.gz"))),
        load(read_xz(&path("full.json.xz"))),
    ]
}

pub fn vehicle_forms(data: &Path) -> [Model; 3] {
    example_forms(data, "SimpleVehicleModel")
}

pub fn apollo_forms(data: &Path) -> [Model; 2] {
    ["text", "lean.json.gz"].map(|form| Model::open(data.join("apollo-11").join(form)).unwrap())
}

fn report(model: &Model, options: ReportOptions) -> Listing {
    model.report(&options).unwrap()
}

/// The first cells of each row, with bars between.
fn lines(listing: &Listing, columns: usize) -> Vec<String> {
    let line = |row: &[Value]| {
        row[..columns]
            .iter()
            .map(Value::to_string)
            .collect::<Vec<_>>()
            .join("|")
    };
    listing.rows().map(line).collect()
}

fn parts(text: &str, root: &str) -> Listing {
    report(&load(text), ReportOptions::new(Parts).root(root))
}

fn total(text: &str) -> String {
    report(&load(text), ReportOptions::new(Parts).root("top").sum("m")).totals()[0].to_string()
}

#[test]
fn the_example_has_these_rows() {
    let model = load(TEXT_EXAMPLE);
    let listing = report(
        &model,
        ReportOptions::new(Parts).root("longRangeDrone").sum("mass"),
    );
    assert_eq!(
        lines(&listing, 7),
        [
            "longRangeDrone|Drone|1|2.14|kg|2.14|0",
            "longRangeDrone.battery|Battery|1|1.1|kg|1.1|0",
            "longRangeDrone.airframe|Airframe|1|0.41|kg|0.41|0",
            "longRangeDrone.rotors|Rotor|4|0.085|kg|0.34|0",
            "longRangeDrone.controller|FlightController|1|0.06|kg|0.06|0",
            "longRangeDrone.camera|Camera|1|0.23|kg|0.23|0",
        ]
    );
    assert_eq!(
        lines(&report(&model, ReportOptions::new(Requirements)), 6),
        [
            "R1|takeOffMass|The mass at take-off shall not exceed the limit.|vehicle : Drone|drone|Weighing, weighDrone",
            "R2|flightTime|On a full battery, the drone shall hover for 25 minutes.|vehicle : Drone|drone, longRangeDrone|",
            "R3|returnOnLinkLoss|The drone shall fly home by itself when the radio link is lost.|vehicle : Drone||",
        ]
    );
    assert_eq!(
        lines(
            &report(&model, ReportOptions::new(Connections).root("Design")),
            8
        ),
        [
            "interface|avionicsFeed|battery.output|controller.supply|PowerPort|~PowerPort||Drone",
            "interface|motorFeed|battery.output|rotors.supply|PowerPort|~PowerPort||Drone",
            "flow||controller.motors.throttle|rotors.control.throttle|Throttle|Throttle|Throttle|Drone",
            "flow||camera.images.image|controller.images.image|Image|Image|Image|Drone",
        ]
    );
    assert_eq!(
        lines(
            &report(&model, ReportOptions::new(Transitions).root("drone")),
            7
        ),
        [
            "FlightModes|entry|grounded||||",
            "FlightModes|grounded|surveying|Launch|charge >= 0.9||launch",
            "FlightModes|surveying|returning|alarm : Alarm||action warnPilot|abort",
            "FlightModes|surveying|returning|after 25 [min]|||timeOut",
            "FlightModes|returning|grounded|Touchdown|||landed",
        ]
    );
}

#[test]
fn quantities_multiply_down_and_nothing_is_listed_twice() {
    let text = "part def Axle { part wheels [2] { part nuts [4..5]; } ref part hitch; item oil; }
        part top {
            part axles : Axle [3] { :>> wheels [4]; }
            part seats [5]; part driverSeat :> seats;
            part a; part b; part both [2] = (a, b);
            part any [*]; part one :> any;
            part extras [0..*] { part none [0]; }
        }";
    assert_eq!(
        lines(&parts(text, "top"), 3),
        [
            "top||1",
            "top.axles|Axle|3",
            "top.axles.wheels||12",
            "top.axles.wheels.nuts||48..60",
            "top.seats||4",
            "top.driverSeat||1",
            "top.a||1",
            "top.b||1",
            "top.one||1",
            "top.extras||0..*",
            "top.extras.none||0",
        ]
    );
}

#[test]
fn a_sum_counts_a_parent_or_its_parts_and_names_what_it_lacks() {
    for (text, expected) in [
        (
            "part top { part a [2] { attribute m = 10; part x { attribute m = 7; } } }",
            "20",
        ),
        (
            "part top { part a [2] { part x [3] { attribute m = 7; } } part b { attribute m = 1; } }",
            "43",
        ),
        (
            "part top { part a { attribute m = 1; } part b { part x; part y; } part c [1..2] { attribute m = 1; } }",
            "1, without these parts, which lack a value or a fixed quantity:\n  top.b\n  top.c",
        ),
        (
            "part top { part a { attribute m = 1 [SI::kg]; } part b { attribute m = 1 [SI::g]; } }",
            "none, because it mixes unlike units: `kg` and `g`",
        ),
        (
            "part top { part a { attribute m = \"heavy\"; } }",
            "none, because a number is needed where there is a string",
        ),
        (
            "part top { part a { attribute m; } }",
            "none, because no part has both a value and a fixed quantity",
        ),
    ] {
        assert_eq!(total(text), format!("total m of top: {expected}"), "{text}");
    }
    let model = load(TEXT_EXAMPLE);
    let error = model
        .report(&ReportOptions::new(Parts).sum("mas"))
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "no part has an attribute `mas`; did you mean `mass`?"
    );
    assert!(
        model
            .report(&ReportOptions::new(Connections).sum("mass"))
            .is_err()
    );
}

#[test]
fn a_recursive_or_exploding_structure_ends() {
    let listing = parts("part def Node { part children : Node [2]; }", "Node");
    assert_eq!(
        lines(&listing, 3),
        [
            "Node|Node|1",
            "Node.children|Node|2",
            "Node.children.children|Node|4"
        ]
    );
    assert_eq!(
        listing.notes(),
        ["`Node.children.children` is recursive, so its parts are not listed again"]
    );

    let doubling: String = (0..60)
        .map(|n| format!("part def D{n} {{ part a : D{0}; part b : D{0}; }}", n + 1))
        .collect();
    let error = load(doubling + "part def D60;")
        .report(&ReportOptions::new(Parts))
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
}

#[test]
fn without_a_root_every_part_is_reached() {
    let model = load(
        "package A { part x; part def Used { part u; } part def Spare { part s : Used; } }
         package B { part x; part def P { part q : Q; } part def Q { part p : P; } part def Bare; }",
    );
    let paths = lines(&report(&model, ReportOptions::new(Parts)), 1);
    assert_eq!(
        paths,
        [
            "A::x",
            "B::x",
            "Spare",
            "Spare.s",
            "Spare.s.u",
            "P",
            "P.q",
            "P.q.p",
            "P.q.p.q"
        ]
    );
}

#[test]
fn what_a_missing_element_hides_is_noted() {
    let listing = parts("part top { part a : Nowhere; }", "top");
    assert_eq!(lines(&listing, 3), ["top||1", "top.a|Nowhere|1"]);
    assert!(
        listing.notes()[0].starts_with("`top.a` may be incomplete"),
        "{listing}"
    );
}

#[test]
fn groups_cover_their_members_and_denials_cover_nothing() {
    let model = load(
        "requirement def <D1> Def { doc /* From the definition. */ requirement inherited; }
         requirement def Unused;
         requirement required; requirement assumed; requirement denied; requirement inPart;
         requirement group : Def { subject car : Car; requirement nested { requirement deep; } requirement excepted;
             require required; assume assumed; }
         part def Car { satisfy inPart; }
         part a : Car { part b; }
         satisfy group by a.b; not satisfy group.excepted by a.b; not satisfy denied by a;
         verification def Test { objective { verify group.nested; } }",
    );
    let listing = report(&model, ReportOptions::new(Requirements));
    let mut rows = lines(&listing, 6);
    rows.sort();
    assert_eq!(
        rows,
        [
            "D1|group|From the definition.|car : Car|a.b|",
            "|assumed||||",
            "|deep||car : Car|a.b|Test",
            "|denied||||",
            "|excepted||car : Car||",
            "|inPart|||Car|",
            "|inherited|||a.b|",
            "|nested||car : Car|a.b|Test",
            "|required|||a.b|",
        ]
    );
    assert_eq!(
        listing.notes(),
        ["the requirement definition `Unused` is not listed, for lack of a usage"]
    );
    let gaps = report(&model, ReportOptions::new(Requirements).unsatisfied(true));
    assert_eq!(lines(&gaps, 2), ["|assumed", "|denied", "|excepted"]);
}

#[test]
fn every_kind_of_connector_has_its_ends() {
    let model = load(
        "item def Fuel; port def P;
         part top {
             part a { port p : P; event occurrence sent; out x; } part b { port p : ~P; event occurrence got; in y; } part c;
             connection three connect (a, b, c);
             bind a.p = b.p;
             allocate a to c;
             message m of Fuel from a.sent to b.got;
             succession flow from a.x to b.y;
             connection { end ::> a; end e :>> c; }
             first a then b;
         }",
    );
    assert_eq!(
        lines(&report(&model, ReportOptions::new(Connections)), 7),
        [
            "connection|three|a|b|||",
            "connection|three|a|c|||",
            "binding||a.p|b.p|P|~P|",
            "allocation||a|c|||",
            "message|m|a.sent|b.got|||Fuel",
            "succession flow||a.x|b.y|||",
            "connection||a|c|||",
        ]
    );
}

#[test]
fn the_table_for_people_is_aligned_and_safe_in_a_terminal() {
    let listing = parts("part top { part '電池' [2]; part 'a\u{1b}[2J'; }", "top");
    let expected = "path              type  quantity\ntop                     1\ntop.'電池'              2\ntop.'a\\u{1b}[2J'        1";
    assert_eq!(listing.to_string(), expected);
}

/// A report as JSON, with the metaclass of each linked element in place of its id.
fn json_without_ids(model: &Model, kind: ReportKind) -> serde_json::Value {
    let json = report(model, ReportOptions::new(kind)).to_json();
    let mut json: serde_json::Value = serde_json::from_str(&json).unwrap();
    for row in json["links"].as_array_mut().unwrap() {
        for ids in row.as_object_mut().unwrap().values_mut() {
            for id in ids.as_array_mut().unwrap() {
                let linked = id.as_str().map(|id| model.lookup(id).unwrap());
                *id = linked.map(|element| element.class_name()).into();
            }
        }
    }
    json
}

#[test]
fn text_lean_and_full_forms_give_the_same_rows() {
    let data = data!();
    let mut groups = vec![Vec::from(apollo_forms(&data))];
    for entry in std::fs::read_dir(data.join("examples")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if let Some(name) = name.strip_suffix(".full.json.xz") {
            groups.push(example_forms(&data, name).into());
        }
        for forms in groups.drain(..) {
            for kind in KINDS {
                let [first, others @ ..] = &forms[..] else {
                    unreachable!()
                };
                let expected = json_without_ids(first, kind);
                for other in others {
                    assert_eq!(json_without_ids(other, kind), expected, "{name}");
                }
            }
        }
    }
}

#[test]
fn the_vehicle_and_apollo_have_the_totals_and_traces_of_their_text() {
    let data = data!();
    let vehicle = load(read(data.join("examples/SimpleVehicleModel.lean.json.gz")));
    let listing = report(
        &vehicle,
        ReportOptions::new(Parts).root("vehicle_b").sum("mass"),
    );
    // The tank, the two axle assemblies, the transmission and the driveshaft.
    assert_eq!(
        listing.totals()[0].value(),
        &Value::Integer(75 + 800 + 875 + 100 + 100)
    );
    let lacking = [
        "starterMotor",
        "engine",
        "vehicleSoftware",
        "speedSensor",
        "bodyAssy",
        "interior",
    ];
    assert_eq!(
        listing.totals()[0].lacking(),
        lacking.map(|part| format!("vehicle_b.{part}"))
    );
    assert!(lines(&listing, 3).contains(&"vehicle_b.engine.cylinders|Cylinder|4..6".into()));
    let gaps = report(&vehicle, ReportOptions::new(Requirements).unsatisfied(true));
    assert_eq!(lines(&gaps, 2), ["|transportRequirements"]);

    let [_, apollo] = apollo_forms(&data);
    let listing = report(
        &apollo,
        ReportOptions::new(Parts).root("SaturnV").sum("dryMass"),
    );
    // The three stages and the instrument unit.
    assert_eq!(
        listing.totals()[0].value(),
        &Value::Integer(137_000 + 36_200 + 13_500 + 1_950)
    );
    let engines = lines(&listing, 2)
        .into_iter()
        .filter(|line| line.contains(".engine"));
    assert_eq!(engines.count(), 5 + 5 + 1);
    let connections = lines(&report(&apollo, ReportOptions::new(Connections)), 4);
    assert!(
        connections.contains(
            &"interface|stage1ToStage2|stage1.upperStagePort|stage2.lowerStagePort".into()
        )
    );
    assert!(connections.contains(&"connection||heavyLiftLaunch|goToMoon".into()));
}

#[test]
fn every_real_file_can_be_reported_and_evaluated() {
    let data = data!();
    let mut values = 0;
    for path in sysmlio::Loader::files_at(&data.join("corpus")).unwrap() {
        let Ok(model) = Model::open(&path) else {
            continue;
        };
        for kind in KINDS {
            report(&model, ReportOptions::new(kind));
        }
        values += model
            .elements()
            .filter(|it| it.eval().reason().is_none())
            .count();
    }
    assert!(values >= 50, "{values}");
}

#[test]
fn a_total_counts_a_part_once_or_says_what_it_lacks() {
    let definitions = "part def W { attribute m default 10; } part other : W;
        variation part def Choice :> W { variant part light : W { :>> m = 1; } }";
    for (members, expected, lacking) in [
        (
            "part a : W; part b : W; part c : W; bind a = b; bind c = b;",
            10,
            &[][..],
        ),
        ("part a : W; part b : W ::> a;", 10, &[]),
        ("part a = other; part b = other;", 10, &[]),
        ("part a = Choice::light; part b = Choice::light;", 2, &[]),
        ("part a : W; part b : Choice;", 10, &["top.b"]),
        (
            "part axle { part w : W[2]; } part left :> axle.w;",
            20,
            &["top.left"],
        ),
        (
            "attribute m = 100 + b.m + q; attribute q; part b : W;",
            10,
            &["top"],
        ),
        (
            "attribute m = a.m + b.m; part a : W; part b { attribute m; }",
            10,
            &["top.b"],
        ),
        (
            "part wheels : W[4]; part front[2] :> wheels; part left[2] :> wheels; part corner :> front, left;",
            30,
            &["top.wheels"],
        ),
    ] {
        let model = load(format!(
            "package P {{ {definitions} part top {{ {members} }} }}"
        ));
        let listing = report(&model, ReportOptions::new(Parts).root("top").sum("m"));
        let total = &listing.totals()[0];
        assert_eq!(total.value().to_string(), expected.to_string(), "{members}");
        assert_eq!(total.lacking(), lacking, "{members}");
    }
}

#[test]
fn a_report_on_a_usage_leaves_out_what_satisfies_other_usages() {
    let model = load(
        "package P {
            part a;
            requirement def Group { requirement inner; }
            requirement met : Group; requirement denied : Group; requirement open : Group;
            satisfy met by a;
            not satisfy denied.inner by a;
            part def System { requirement own; }
            part byPath : System; part byMember : System { satisfy own by a; } part neither : System;
            part redefining : System { requirement :>> own; }
            satisfy byPath.own by byPath;
            satisfy redefining.own by redefining;
        }",
    );
    for (root, expected) in [
        ("met", &["[a]", "[a]"][..]),
        ("denied", &["[]", "[]"]),
        ("open", &["[]", "[]"]),
        ("byPath", &["[byPath]"]),
        ("byMember", &["[a]"]),
        ("neither", &["[]"]),
        ("redefining", &["[redefining]"]),
    ] {
        let listing = report(&model, ReportOptions::new(Requirements).root(root));
        let column = listing
            .columns()
            .position(|name| name == "satisfiedBy")
            .unwrap();
        let satisfiers = listing.rows().map(|row| match &row[column] {
            Value::List(names) => format!(
                "[{}]",
                names.iter().map(Value::to_string).collect::<String>()
            ),
            other => panic!("{other:?}"),
        });
        assert_eq!(satisfiers.collect::<Vec<_>>(), expected, "{root}");
    }
}

#[test]
fn the_gate_is_not_passed_in_silence() {
    let gaps = |text| {
        report(
            &load(text),
            ReportOptions::new(Requirements).unsatisfied(true),
        )
    };
    let unresolved = gaps("package P { requirement r; satisfy r by nowhere; }");
    assert_eq!(unresolved.rows().len(), 1);
    assert!(unresolved.notes()[0].contains("nowhere"), "{unresolved}");
    assert_eq!(
        gaps("package P { part p; }").notes(),
        ["the model holds no requirement"]
    );
}

#[test]
fn a_redefined_connection_has_one_row_unless_both_are_in_use() {
    let model = load(
        "package P {
            part def S { part a; part b; connection k connect a to b; attribute size; }
            part one { part changed : S { connection :>> k; } }
            part both :> one { part plain : S; }
        }",
    );
    let rows = |root| {
        lines(
            &report(&model, ReportOptions::new(Connections).root(root)),
            5,
        )
    };
    assert_eq!(rows("one").len(), 1, "{:?}", rows("one"));
    assert_eq!(rows("both").len(), 2);
    let refusal = model
        .report(&ReportOptions::new(Parts).root("S::size"))
        .unwrap_err();
    assert!(refusal.to_string().contains("has no parts"));
}

#[test]
fn cells_link_to_their_elements_and_rows_are_written_as_csv() {
    let model =
        load("part def Car; part '=car' : Car; requirement r { subject s; } satisfy r by '=car';");
    let id = |name| model.lookup(name).unwrap().id().unwrap().to_string();
    let json = |kind| -> serde_json::Value {
        serde_json::from_str(&report(&model, ReportOptions::new(kind)).to_json()).unwrap()
    };
    assert_eq!(
        json(Parts)["links"],
        serde_json::json!([{"path": [id("=car")], "type": [id("Car")]}])
    );
    let links = serde_json::json!([{
        "name": [id("r")], "subject": [id("s")], "satisfiedBy": [id("=car")], "qualifiedName": [id("r")],
    }]);
    assert_eq!(json(Requirements)["links"], links);
    assert_eq!(json(Parts)["csv"], "path,type,quantity\n'=car',Car,1\n");
}
