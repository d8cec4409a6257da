"""Values, reports, authoring from text, and how results print."""

import pytest

import sysmlio


@pytest.fixture
def model(root):
    return sysmlio.load(root / "examples/drone.sysml")


def test_a_feature_has_a_value_or_a_reason(model):
    mass = model.eval("longRangeDrone.mass")
    assert (mass.value, mass.unit, mass.reason, str(mass)) == (2.14, "kg", None, "2.14 [kg]")
    assert model.lookup("Drone::mass").eval() == model.eval("drone.mass")
    assert model.eval("Gimbal::mass").to_dict() == {"reason": "`mass` has no value"}
    assert sysmlio.load(b"attribute a = (1, 2.5, true);").eval("a").value == [1, 2.5, True]
    with pytest.raises(sysmlio.UnknownNameError):
        model.eval("nothing")


def test_users_diagrams_and_links(model):
    assert [user.label for user in model.lookup("Rotor").used_by()] == ["part rotors : Rotor [4]"]
    diagram = model.lookup("FlightModes").diagram()
    assert diagram["kind"] == "states"
    assert "Launch [charge >= 0.9]" in [edge["label"] for edge in diagram["edges"]]
    parts = model.report("parts", root="drone").to_dict()
    assert parts["links"][0]["path"] == [model.lookup("drone").id]
    assert parts["csv"].startswith("path,type,quantity\ndrone,Drone,1\n")


def test_bounds_and_features(model):
    assert (model.lookup("rotors").bounds(), model.lookup("route").bounds()) == ((4, 4), (1, None))
    assert [feature.name for feature in model.lookup("Camera").features()] == ["mass", "images"]
    with pytest.raises(sysmlio.NotAvailableError):
        _ = model.lookup("Camera").bounds()


def test_a_report_has_rows_and_totals(model):
    parts = model.report("parts", root=model.lookup("drone"), attribute=["capacity"], sum="mass")
    assert len(parts) == 6
    assert [(row["path"], row["quantity"], row["mass.total"]) for row in parts][3] == ("drone.rotors", 4, 0.34)
    assert [(total.root, total.value, total.unit, total.lacking) for total in parts.totals] == [
        ("drone", 1.66, "kg", [])
    ]
    assert parts.to_dict()["rows"] == parts.rows
    assert [row["id"] for row in model.report("requirements", unsatisfied=True)] == ["R3"]
    with pytest.raises(sysmlio.UnknownNameError, match="parts, requirements"):
        model.report("part")


def test_a_table_takes_the_columns_of_the_command(model):
    table = model.table("PartUsage", ["@id", "id", "type.name", "owner.qualified_name", "owner.qualifiedName", "label"])
    assert table["@id"] == table["id"]
    assert table["owner.qualified_name"] == table["owner.qualifiedName"]
    assert (table["type.name"][2], table["label"][2]) == (["Rotor"], "part rotors : Rotor [4]")


def test_text_adds_members_all_or_nothing(model):
    before, drone = model.copy(), model.lookup("Drone")
    with pytest.raises(sysmlio.UnknownNameError, match="did you mean `Gimbal`") as caught:
        model.add_text(drone, "part a; part mount : Gimbl;")
    assert (caught.value.column, bool(sysmlio.diff(before, model))) == (22, False)
    [mount] = model.add_text(drone, "part mount : Gimbal [1] { attribute :>> mass = 0.3 [kg]; }")
    model.set_value(mount.features()[0], 0.25)
    assert str(model.eval("drone.mount.mass")) == "0.25 [kg]"
    model.set_type(mount, model.lookup("Airframe"))
    model.set_type(model.lookup("Drone::camera"), "Gimbal")
    assert str(sysmlio.diff(before, model)).splitlines() == [
        "~ Drone::camera: Camera → Gimbal",
        "+ Drone::mount: part mount : Airframe [1] (+1)",
        "1 added, 0 removed, 1 changed",
    ]


def test_a_new_part_usage_is_labelled_as_a_reference():
    model = sysmlio.Model()
    drone = model.create("PartDefinition")
    assert model.add_member(drone, "PartUsage", declared_name="a").label == "ref part a"
    assert model.add_member(drone, "PartUsage", declared_name="b", is_composite=True).label == "part b"


def test_results_print_readably_and_text_stays_text():
    model = sysmlio.load(b"part '<script>\x1b' { part x; }")
    [part] = model.outline
    assert str(part) == "part '<script>\\u{1b}'"
    for result in [part, model.report("parts"), sysmlio.diff(sysmlio.Model(), model)]:
        assert "<script>" in str(result)
        assert "\x1b" not in str(result)
        assert "&lt;script&gt;" in result._repr_html_()
        assert "<script>" not in result._repr_html_()
    assert str(model.check()) == "errors: 0, warnings: 0"
