//! Values in their context, bounds, and features without the library's. Each expected value follows from the text beside it.

use serde_json::{Value as Json, json};
use sysmlio::{Class, ErrorKind, Model, Table};

use crate::support::*;

const IMPORTS: &str =
    "private import ScalarValues::*; private import SI::*; private import NumericalFunctions::*;
    private import SequenceFunctions::*;";

fn with_imports(members: &str) -> Model {
    let model = load(format!("package P {{ {IMPORTS} {members} }}"));
    assert_eq!(warnings(&model), [""; 0], "{members}");
    model
}

fn shown(model: &Model, name: &str) -> String {
    model.eval(name).unwrap().to_string()
}

fn value_of(expression: &str) -> String {
    shown(&with_imports(&format!("attribute x = {expression};")), "x")
}

fn eval_json(model: &Model, name: &str) -> Json {
    serde_json::from_str(&model.eval(name).unwrap().to_json()).unwrap()
}

#[test]
fn expressions_give_what_one_gets_on_paper() {
    for (expression, expected) in [
        ("1 + 2 * 3 - 4", "3"),
        ("7 / 2", "3.5"),
        ("-7 % 4", "-3"),
        ("2 ** 10 - 2 ^ -1", "1023.5"),
        ("0.1 + 0.2", "0.3"),
        ("0.1 + 0.2 == 0.3", "true"),
        ("5E-6 * 2E6", "10"),
        ("9223372036854775807 + 1", "9.223372036854776e18"),
        (
            "1 < 2 and 2 <= 2 and not (3 > 4) and 4 >= 4 and 1 != 2",
            "true",
        ),
        ("true xor true", "false"),
        ("(false | true) & true", "true"),
        ("false implies 1 / 0 == 1", "true"),
        ("true or 1 / 0 == 1", "true"),
        ("if 1 > 2 ? 1 / 0 else \"a\" + \"b\"", "\"ab\""),
        ("\"a\" < \"b\"", "true"),
        ("null", "null"),
        ("null ?? 4", "4"),
        ("(1, (2, 3), null)", "(1, 2, 3)"),
        ("(4, 5, 6)#(2)", "5"),
        ("sum(1..4)", "10"),
        ("product((2, 3, 4))", "24"),
        ("NumericalFunctions::min(3, 2) + max(3, 5)", "7"),
        ("size((1, 1, 1))", "3"),
        ("(1, 2)->sum()", "3"),
        ("isEmpty(null) and notEmpty(1)", "true"),
        ("abs(-3 [m])", "3 [m]"),
    ] {
        assert_eq!(value_of(expression), expected, "{expression}");
    }
}

#[test]
fn units_are_carried_and_never_scaled() {
    for (expression, expected) in [
        ("2 [kg] + 0.5 [kg]", "2.5 [kg]"),
        ("3 * 2 [kg]", "6 [kg]"),
        ("10 [m] / 4 [s]", "2.5 [m/s]"),
        ("2 [kg] * 3 [m / s ^ 2]", "6 [kg*m/s^2]"),
        ("2 [kg] * 3 [m / s ^ 2] == 6 [N]", "true"),
        ("600 [J] / 200 [W]", "3 [s]"),
        ("1 ['m/s'] + 2 [m / s]", "3 [m/s]"),
        ("6 [m] / 2 [m]", "3"),
        ("2 [1 / h]", "2 [1/h]"),
        ("(9 [m ^ 2]) ^ (1 / 2) > 2 [m]", "true"),
        ("sum(null) + 1 [kg]", "1 [kg]"),
        ("(1, 2) [m]", "(1 [m], 2 [m])"),
        ("1 [kg] + 1 [g]", "it mixes unlike units: `kg` and `g`"),
        ("1 [km] < 5 [m]", "it mixes unlike units: `km` and `m`"),
        ("1 [kg] == 1 [s]", "it mixes unlike units: `kg` and `s`"),
        (
            "max(1 [kg], 2)",
            "it mixes unlike units: `kg` and a number without a unit",
        ),
        ("(2 [m]) ^ (1 / 2)", "`m` to the power 1/2 is not a unit"),
    ] {
        assert_eq!(value_of(expression), expected, "{expression}");
    }
    let model = with_imports(
        "attribute <mps> speed = m / s; attribute <kg> keg;
         attribute fast = 1 [mps] + 2 [m / s]; attribute beer = 1 [keg] + 1 [SI::kg];",
    );
    assert_eq!(shown(&model, "fast"), "3 [mps]");
    assert!(model.eval("beer").unwrap().reason().is_some());
}

#[test]
fn what_cannot_be_known_gives_its_reason() {
    for (members, expected) in [
        (
            "attribute x = min(1, 2);",
            "a call leads to the attribute `SI::minute`; give the function's qualified name",
        ),
        ("attribute x = 1 / 0;", "it divides by zero"),
        (
            "attribute x = (-1) ^ 0.5;",
            "the result is not a real number",
        ),
        (
            "attribute x = 1E308 * 10;",
            "a number is too large for 64 bits",
        ),
        (
            "attribute x = y; attribute y = x + 1;",
            "`x` depends on itself",
        ),
        ("attribute x = y + 1; attribute y;", "`y` has no value"),
        ("attribute x = y ?? 1; attribute y;", "`y` has no value"),
        ("attribute x = y == y; attribute y;", "`y` has no value"),
        (
            "attribute x = TrigFunctions::sin(1);",
            "the function `sin` is not supported",
        ),
        (
            "attribute x = 1 istype Real;",
            "the operator `istype` is not supported",
        ),
        (
            "attribute x = 1 + true;",
            "a number is needed where there is a boolean",
        ),
        (
            "attribute x = (1, 2) + 1;",
            "one value is needed where there are 2",
        ),
        ("attribute x = (1, 2)#(3);", "a sequence of 2 has no item 3"),
        (
            "calc def F { return r; } attribute x = F();",
            "`F` does not say how it is calculated",
        ),
        (
            "part ws [4..6] { attribute w = 1; } attribute x = sum(ws.w);",
            "`ws` has no fixed number, but 4..6",
        ),
        (
            "part ws [*] { attribute w = 1; } attribute x = size(ws);",
            "`ws` has no fixed number, but 0..*",
        ),
        (
            "part def A { attribute w default 1; } requirement r { subject a : A; attribute x = a.w; }",
            "`a` has no value",
        ),
        (
            "part def A { attribute x; } part def B :> A { :>> x = 1; } part def C :> A { :>> x = 2; } part p : B, C;",
            "`x` is given two different values",
        ),
    ] {
        let name = if members.contains("part p") {
            "p.x"
        } else {
            "x"
        };
        let evaluation = with_imports(members).eval(name).unwrap();
        assert_eq!(evaluation.reason(), Some(expected), "{members}");
        assert_eq!(
            evaluation.to_json(),
            json!({"reason": expected}).to_string()
        );
    }
    let unresolved = load("attribute x = nowhere + 1;");
    assert!(shown(&unresolved, "x").contains("nowhere"));
    assert_eq!(
        unresolved.eval("y").unwrap_err().kind(),
        ErrorKind::UnknownName
    );
}

#[test]
fn redefinitions_defaults_and_bindings_apply_in_their_context() {
    let model = with_imports(
        "enum def Color { red; green; }
         part def Wheel { attribute m default 10; attribute twice = 2 * m; attribute c : Color default Color::red; }
         part def Car {
             attribute n default 4;
             part wheels : Wheel [n];
             attribute total = sum(wheels.twice);
             attribute isRed = wheels#(1).c == Color::red;
             attribute shared; attribute copy; bind copy = shared; bind shared = n;
             attribute scaled = Scale(factor = 3, what = n) + Scale(n, 2);
         }
         calc def Scale { in what; in factor; what * factor }
         part trike : Car { :>> n = 3; part :>> wheels { :>> m = 7; :>> c = Color::green; } }
         part copyOfTrike :> trike;
         part spare = trike.wheels#(1) { attribute label = \"spare\"; }
         calc def Factorial { in n; return : Integer = if n <= 1 ? 1 else n * Factorial(n - 1); }
         attribute f = Factorial(20);",
    );
    for (name, expected) in [
        ("Car::total", "80"),
        ("trike::total", "42"),
        ("copyOfTrike.total", "42"),
        ("trike.wheels.twice", "14"),
        ("P::trike::wheels::c", "Color::green"),
        ("Car::isRed", "true"),
        ("trike::isRed", "false"),
        ("trike.copy", "3"),
        ("trike.scaled", "15"),
        ("spare.twice", "14"),
        ("f", "2432902008176640000"),
    ] {
        assert_eq!(shown(&model, name), expected, "{name}");
    }
    assert_eq!(
        model.lookup("trike::total").unwrap().eval().to_string(),
        "80"
    );
}

#[test]
fn subsets_fill_a_collection_without_counting_twice() {
    let model = with_imports(
        "part def Thing { attribute m default 1; }
         part fixed { part all5 : Thing [5]; part big :> all5 { :>> m = 10; } attribute total = sum(all5.m); }
         part open { part any : Thing [*]; part a :> any; part b [2] :> any; attribute total = sum(any.m); }
         part kinds { attribute mass; attribute dry :> mass = 3; }",
    );
    assert_eq!(shown(&model, "fixed.total"), "14");
    assert_eq!(shown(&model, "open.total"), "3");
    assert_eq!(shown(&model, "kinds.mass"), "`mass` has no value");
}

#[test]
fn the_json_has_a_value_and_a_unit() {
    let model = with_imports(
        "attribute a = (1 [m], 2.5 [m]); attribute b = (1 [m], 2, \"x\"); attribute 'c.d' = true;",
    );
    assert_eq!(
        eval_json(&model, "a"),
        json!({"value": [1, 2.5], "unit": "m"})
    );
    assert_eq!(
        eval_json(&model, "b"),
        json!({"value": [1, 2, "x"], "unit": ["m", null, null]})
    );
    assert_eq!(
        eval_json(&model, "c.d"),
        json!({"value": true, "unit": null})
    );
}

#[test]
fn a_literal_without_its_value_has_the_default_and_one_with_null_has_none() {
    let with_literal = |literal: Json| {
        let mut elements = json!([
            {"@type": "AttributeUsage", "@id": "x", "ownedRelationship": [{"@id": "v"}]},
            {"@type": "FeatureValue", "@id": "v", "ownedRelatedElement": [{"@id": "l"}]},
            literal,
        ]);
        elements[2]["@id"] = json!("l");
        model(elements).eval("x").unwrap()
    };
    for (class, default) in [
        ("LiteralInteger", "0"),
        ("LiteralRational", "0"),
        ("LiteralBoolean", "false"),
        ("LiteralString", "\"\""),
    ] {
        assert_eq!(with_literal(json!({"@type": class})).to_string(), default);
        assert!(
            with_literal(json!({"@type": class, "value": null}))
                .reason()
                .is_some(),
            "{class}"
        );
    }
}

#[test]
fn the_example_has_the_values_of_its_text_in_every_form() {
    let text = load(TEXT_EXAMPLE);
    for model in [
        load(packed(&text)),
        load(full(&text)),
        load_implied(TEXT_EXAMPLE),
        text,
    ] {
        // 0.41 + 0.62 + 4 × 0.085 + 0.06 + 0.23, and with a battery of 1.1.
        assert_eq!(shown(&model, "drone::mass"), "1.66 [kg]");
        assert_eq!(shown(&model, "longRangeDrone::mass"), "2.14 [kg]");
        // 570,000 J at 190 W, and 4 × 11.5 N against 2 × 2.14 kg × 9.81 m/s².
        assert_eq!(shown(&model, "longRangeDrone.endurance"), "3000 [s]");
        assert_eq!(shown(&model, "longRangeDrone.canClimb"), "true");
    }
}

#[test]
fn the_vehicle_and_apollo_have_the_values_of_their_text() {
    let data = data!();
    for vehicle in crate::reports::vehicle_forms(&data) {
        assert_eq!(
            shown(&vehicle, "vehicle_b::mass"),
            "`engine.mass` has no value"
        );
        assert_eq!(
            shown(&vehicle, "vehicle_b.fuelTank.fuel.fuelMass"),
            "60 [kg]"
        );
        assert_eq!(shown(&vehicle, "vehicle_b::cargoMass"), "0 [kg]");
        assert_eq!(
            shown(&vehicle, "vehicle_b.bodyAssy.body.color"),
            "Colors::red"
        );
        assert_eq!(
            shown(
                &vehicle,
                "wheelHubAssy3.wheelHubInterface.wheelFastenerInterface1.maxTorque"
            ),
            "122.04 [N*m]"
        );
    }
    for apollo in crate::reports::apollo_forms(&data) {
        assert_eq!(
            shown(&apollo, "SaturnV.stage1.propellantMass"),
            "2077000 [kg]"
        );
        assert_eq!(
            shown(&apollo, "SaturnV.instrumentUnit.failureRate"),
            "5e-6 [1/h]"
        );
    }
}

#[test]
fn long_chains_end_with_a_value_and_endless_ones_with_a_reason() {
    let chain: String = (1..=5000)
        .map(|n| format!("attribute a{n} = a{} + 1;", n - 1))
        .collect();
    assert_eq!(
        shown(
            &with_imports(&format!("attribute a0 = 0; {chain}")),
            "a5000"
        ),
        "5000"
    );
    assert_eq!(value_of(&["1"; 5000].join(" + ")), "5000");
    assert_eq!(
        value_of(&format!("size(({}))", ["1"; 5000].join(", "))),
        "5000"
    );
    for (members, expected) in [
        (
            "part def N { part c : N; attribute d = c.d + 1; } attribute x = N::d;",
            "recurses",
        ),
        (
            "calc def F { in n; F(n + 1) } attribute x = F(0);",
            "recurses",
        ),
        (
            "calc def F { in n; if n < 1 ? 1 else F(n - 1) + F(n - 1) } attribute x = F(60);",
            "steps",
        ),
        (
            "part p [9000000000000] { attribute m = 1; } attribute x = sum(p.m);",
            "steps",
        ),
        ("attribute x = size(1..9000000000000);", "steps"),
        (
            "attribute a = b; attribute b = a; attribute x = 1 [a] + 1 [m];",
            "unlike",
        ),
    ] {
        let model = with_imports(&format!("{members} attribute fine = 1 + 1;"));
        assert!(
            shown(&model, "x").contains(expected),
            "{members}: {}",
            shown(&model, "x")
        );
        assert_eq!(shown(&model, "fine"), "2");
    }
}

#[test]
fn bounds_are_declared_inherited_or_the_default() {
    let model = with_imports(
        "part def A { attribute n = 2 + 1; part a [4]; part b [1..*]; part c [0..n]; part d; action e; part f :> a; part g [*]; }
         part def B :> A { part h :>> a; part i [2] :>> b; }
         part j; part k [1.5];",
    );
    let bounds = |name| {
        model
            .lookup(name)
            .unwrap()
            .bounds()
            .map(|it| (it.lower, it.upper))
    };
    for (name, expected) in [
        ("A::a", (4, Some(4))),
        ("A::b", (1, None)),
        ("A::c", (0, Some(3))),
        ("A::d", (1, Some(1))),
        ("A::e", (0, None)),
        ("A::f", (0, Some(4))),
        ("A::g", (0, None)),
        ("B::h", (4, Some(4))),
        ("B::i", (2, Some(2))),
        ("P::j", (0, None)),
    ] {
        assert_eq!(bounds(name).unwrap(), expected, "{name}");
    }
    assert!(
        bounds("P::k")
            .unwrap_err()
            .to_string()
            .contains("not a natural number")
    );
    assert!(bounds("P::A").is_err());
}

#[test]
fn features_leave_out_the_library_and_what_is_redefined() {
    let model = load(TEXT_EXAMPLE);
    let features = model.lookup("Battery").unwrap().features().unwrap();
    let names: Vec<_> = features.iter().map(|it| it.display_name()).collect();
    let expected = ["mass", "capacity", "charge", "output"]
        .map(|it| format!("SurveyDrone::Components::Battery::{it}"));
    assert_eq!(names, expected);
    assert_eq!(
        model.lookup("Gimbal").unwrap().features().unwrap(),
        [model.lookup("Component::mass").unwrap()]
    );
    assert!(
        load("part p : Nowhere;")
            .lookup("p")
            .unwrap()
            .features()
            .is_err()
    );
}

#[test]
fn a_table_has_labels_values_and_paths() {
    let model = load(
        "package P { part def W; part def C { part w : W [2..*]; attribute m = 2 [SI::kg]; attribute u; } }",
    );
    let rows = |class, columns: &[&str]| -> Vec<String> {
        let table = Table::new(&model, class, columns).unwrap();
        let cells = |row: &mut dyn Iterator<Item = Result<sysmlio::Value, _>>| {
            row.map(|it| it.unwrap().to_json())
                .collect::<Vec<_>>()
                .join(" ")
        };
        table.rows().map(|mut row| cells(&mut row)).collect()
    };
    assert_eq!(
        rows(
            Class::PartUsage,
            &[
                "label",
                "type.name",
                "owner.owner.declared_name",
                "lower",
                "upper",
                "class_name"
            ]
        ),
        [r#""part w : W [2..*]" ["W"] "P" 2 "*" "PartUsage""#]
    );
    assert_eq!(
        rows(Class::AttributeUsage, &["value", "unit", "reason"]),
        [r#"2 "kg" null"#, r#"null null "`u` has no value""#]
    );
    assert_eq!(
        rows(Class::PartDefinition, &["features.name"]),
        ["[]", r#"["w","m","u"]"#]
    );
    assert_eq!(
        rows(Class::PartUsage, &["owner.@id"]),
        rows(Class::PartDefinition, &["@id"])[1..]
    );
    // A literal has a property of that name.
    assert_eq!(rows(Class::LiteralInteger, &["value"]), ["2", "2"]);
    for (column, expected) in [
        ("owner.nme", "did you mean `name`?"),
        ("name.name", "`name` holds no elements"),
    ] {
        let error = Table::new(&model, Class::PartUsage, &[column]).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn a_default_holds_only_where_nothing_can_replace_it() {
    let model = with_imports(
        "calc def Increase { in n; attribute total := 0; assign total := total + n; return r = total; }
        calc def Power { attribute p := 1; while p < 8 { assign p := p * 2; } p }
        attribute increased = Increase(5);
        attribute power = Power();
        part def Bound { attribute x default 5; attribute y default 6; attribute k = 9; bind x = y; bind y = k; }
        part def Engine { attribute mass default 10; attribute wheels = 0; part head { attribute size default 2; } }
        part car { variation part engine : Engine { variant part light { :>> mass = 1; } variant part usual; } }
        part light :> car { part :>> engine = engine::light; }
        part usual :> car { part :>> engine = engine::usual; }",
    );
    for (name, expected) in [
        ("increased", "has assignments, which are not carried out"),
        ("power", "has assignments, which are not carried out"),
        ("Increase::r", "has assignments, which are not carried out"),
        ("car.engine.mass", "has variants, and none is chosen"),
        ("car.engine.head.size", "has variants, and none is chosen"),
    ] {
        let evaluation = model.eval(name).unwrap();
        assert!(
            evaluation.reason().is_some_and(|it| it.ends_with(expected)),
            "{name}: {evaluation}"
        );
    }
    for (name, expected) in [
        ("Bound::x", "9"),
        ("car.engine.wheels", "0"),
        ("P::light.engine.mass", "1"),
        ("P::usual.engine.mass", "10"),
    ] {
        assert_eq!(shown(&model, name), expected, "{name}");
    }
}
