"""Checks, diffs, tables and files."""

import copy
import io
import json
import pickle

import pandas
import polars
import pytest

import sysmlio


def test_a_check_reports_its_findings(model_of):
    report = model_of({"@id": "a", "@type": "Package", "declaredName": 3, "x": 1}).check()
    wrong, unknown = report.findings
    assert (report.errors, report.warnings, report.library_references) == (1, 1, 0)
    assert (wrong.code, wrong.severity, wrong.count, wrong.elements) == ("wrong-kind", "error", 1, ["a"])
    assert (unknown.class_name, unknown.property) == ("Package", "x")
    assert str(unknown).startswith(f"Package.x: {unknown.message}")
    assert report.to_dict()["findings"][0]["code"] == "wrong-kind"


def test_a_check_runs_the_rules_on_request():
    model = sysmlio.load(b"part def A {\n" + b"  part x;\n" * 7 + b"  part y : Gone;\n}")
    assert [finding.code for finding in model.check().findings] == ["unresolved-name"]
    report = model.check(rules=True, all=True, allow="unresolved-name")
    (finding,) = report.findings
    assert (finding.code, finding.count, report.errors) == ("validateNamespaceDistinguishibility", 7, 7)
    last = finding.occurrences[6]
    assert (last.name, last.place.line, last.place.text) == ("A::x", 8, "part x;")
    assert model[last.element].declared_name == "x"
    assert "rename" in last.message
    assert report.not_checked == sum(finding.count for finding in report.unchecked) > 0
    assert len(json.loads(report.to_sarif())["runs"][0]["results"]) == 7
    assert sysmlio.Model().check().notes == ["the input holds no element"]
    with pytest.raises(sysmlio.UnknownNameError, match="did you mean"):
        model.check(allow=["unresolved-nam"])


def test_a_diff_holds_elements_and_makes_a_commit(drone, drone_path):
    new = copy.copy(drone)
    assert not sysmlio.diff(drone, new)
    added = new.create("Package")
    new.remove(new.lookup("fieldUnit"))
    new.lookup("battery").owned_typing[0].type = new.lookup("Motor")
    diff = sysmlio.diff(drone, new)
    assert (bool(diff), diff.added) == (True, [added])
    assert drone.lookup("fieldUnit") in diff.removed
    (change,) = (change for change in diff.changed if change.after.is_a("FeatureTyping"))
    values = [(changed.name, changed.before, changed.after) for changed in change.properties]
    assert (change.before.model, values) == (drone, [("type", drone.lookup("Battery"), new.lookup("Motor"))])
    assert diff.to_dict()["added"][0]["@id"] == added.id

    commit = io.BytesIO()
    diff.write_commit(commit)
    assert not sysmlio.diff(sysmlio.load(drone_path, commit.getvalue()), new)


def test_a_diff_can_go_by_name(model_of):
    old = model_of({"@id": "a", "@type": "Package", "declaredName": "P"})
    new = model_of({"@id": "b", "@type": "Package", "declaredName": "P"})
    assert sysmlio.diff(old, new)
    assert not sysmlio.diff(old, new, match="name")
    with pytest.raises(ValueError, match="use one of id, name"):
        sysmlio.diff(old, new, match="guess")


def test_data_frames_take_every_column(drone, battery):
    names = {name for element in drone for name in dir(element)}
    properties = sorted(name for name in names if type(getattr(sysmlio.Element, name, None)).__name__ == "Accessor")
    table = drone.table(columns=["id", *properties])
    assert len(properties) > 150
    assert pandas.DataFrame(table).shape == polars.DataFrame(table).shape == (len(drone), len(properties) + 1)

    row = polars.DataFrame(drone.table("PartUsage")).row(by_predicate=polars.col("name") == "battery", named=True)
    assert row == {
        "id": battery.id,
        "class_name": "PartUsage",
        "name": "battery",
        "qualified_name": "SurveyDrone::Drone::battery",
        "owner": "SurveyDrone::Drone",
    }


def test_a_column_has_one_type(model_of):
    def column(name, *elements):
        model = model_of(*({"@id": str(number), **element} for number, element in enumerate(elements)))
        return [repr(cell) for cell in model.table(columns=[name])[name]]

    whole = {"@type": "LiteralInteger", "value": 1}
    fraction = {"@type": "LiteralRational", "value": 0.5}
    assert column("value", whole, {"@type": "Package"}) == ["1", "None"]
    assert column("value", whole, fraction) == ["1.0", "0.5"]
    assert column("value", {**whole, "value": 2**53 + 1}, fraction) == ["'9007199254740993'", "'0.5'"]
    assert column("value", whole, {"@type": "LiteralBoolean", "value": True}) == ["'1'", "'true'"]
    supplied = {"@type": "PartUsage", "inheritedFeature": [{"@id": "x"}]}
    assert column("inheritedFeature", supplied) == ["['x']"]
    broken = {"@type": "PartUsage", "ownedRelationship": [{"@id": "gone"}]}
    assert column("inherited_feature", supplied, broken) == ["'x'", "'(not available)'"]


def test_a_misspelt_column_gets_a_suggestion(drone):
    with pytest.raises(ValueError, match="did you mean `owner`"):
        drone.table("PartUsage", ["ownr"])


@pytest.mark.parametrize(
    ("name", "start"), [("m.json", b"[{"), ("m.jsonl", b"{"), ("m.msgpack", b"\xdc"), ("m.json.gz", b"\x1f\x8b")]
)
def test_the_name_of_a_file_tells_its_format(drone, tmp_path, name, start):
    drone.save(tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)
    assert not sysmlio.diff(drone, sysmlio.load(tmp_path / name))


def test_options_shape_the_output(drone, tmp_path):
    drone.save(str(tmp_path / "m.txt"), format="json", properties="stored", pretty=True, sort=True)
    text = (tmp_path / "m.txt").read_text()
    elements = json.loads(text)
    assert [element["@id"] for element in elements] == sorted(element.id for element in drone)
    assert "aliasIds" in elements[0]
    assert text.count("\n") > 5 * len(drone)


def test_a_failed_save_leaves_the_file(drone, tmp_path):
    path = tmp_path / "m.txt"
    path.write_text("before")
    with pytest.raises(ValueError, match="cannot tell the format"):
        drone.save(path)
    with pytest.raises(FileNotFoundError, match=r"m\.json"):
        drone.save(tmp_path / "none" / "m.json")
    with pytest.raises(TypeError, match="binary mode"):
        drone.write(io.StringIO())
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "before")


@pytest.mark.parametrize("metaclass", ["LiteralBoolean", "LiteralInteger", "LiteralRational"])
@pytest.mark.parametrize("written", ["null", '"four"'])
def test_the_value_of_a_literal_is_never_invented(metaclass, written):
    model = sysmlio.load(f'{{"@type": "{metaclass}", "@id": "l", "value": {written}}}'.encode())
    assert model.all(metaclass)[0].value is None


def test_a_file_that_takes_little_at_a_time_gets_everything(drone):
    class Slow(io.BytesIO):
        def write(self, data):
            return super().write(data[:100])

    file = Slow()
    drone.write(file, format="msgpack", gzip=True)
    assert not sysmlio.diff(drone, sysmlio.load(file.getvalue()))


def test_models_can_be_pickled(drone):
    for model in (drone, sysmlio.Model()):
        unpickled = pickle.loads(pickle.dumps(model))
        assert [element.to_dict() for element in unpickled] == [element.to_dict() for element in model]


def test_a_pickle_of_the_first_release_finds_its_loader():
    assert pickle.loads(b"csysmlio._native\nload\n.") is sysmlio.load


def test_a_commit_has_warnings_about_what_a_server_may_refuse(model_of):
    old = model_of({"@type": "Package", "@id": "p"})
    new = old.copy()
    new.create("Package", id="q")

    def summary(findings):
        return [(finding.code, finding.elements) for finding in findings]

    assert summary(new.commit_warnings(properties="minimal")) == [("id-not-uuid", ["p", "q"])]
    assert summary(sysmlio.diff(old, new).commit_warnings()) == [("id-not-uuid", ["q"])]
