"""A program written against the Python package of release 0.1.0. It is never edited to make it pass: if it fails, the
package has broken its promise to the programs of its users.

It shares no fixture with the other tests, reads only the frozen model, and asserts no text that is meant for people.
A later release may add keys to a result.
"""

import gzip
import inspect
import io
import json
import pickle
from pathlib import Path
from uuid import UUID

import pytest

import sysmlio
from sysmlio.views import Definition, PartDefinition, PartUsage, Usage

PATH = Path(__file__).parents[2] / "sysmlio/tests/release/model.json"
BYTES = PATH.read_bytes()
ELEMENTS = json.loads(BYTES)
# The id of `ScalarValues::Real` in the standard library.
REAL = "14c0aa22-5489-59b5-b438-ded26e83ba31"


def id_of(number):
    """The id of the model's element with this number."""
    return f"00000000-0000-4000-8000-{number:012}"


def numbers(elements):
    """The numbers at the end of the elements' ids."""
    return [int(element.id[24:]) for element in elements]


def written(model, **options):
    file = io.BytesIO()
    model.write(file, **options)
    return file.getvalue()


def test_the_released_names_are_exported():
    released = """NOT_AVAILABLE Change Diff EditError Element Finding IncompleteModelWarning Model NotAvailable
        NotAvailableError PropertyChange ReadError RemovedElementError Report ServerError Stream SysmlError
        UnknownNameError UnresolvedReference diff iter_elements load pull views"""
    assert set(released.split()) <= set(sysmlio.__all__) & set(dir(sysmlio))
    assert isinstance(sysmlio.__version__, str)
    assert isinstance(sysmlio.NOT_AVAILABLE, sysmlio.NotAvailable)
    parameters = list(inspect.signature(sysmlio.pull).parameters)
    assert parameters[:2] == ["url", "project"]
    assert {"branch", "tag", "commit", "token", "page_size", "timeout", "retries", "skip_derived"} <= set(parameters)


def test_every_kind_of_source_loads():
    binary = [BYTES, bytearray(BYTES), memoryview(BYTES), io.BytesIO(BYTES), gzip.compress(BYTES)]
    for source in [PATH, str(PATH), PATH.with_suffix(".msgpack"), [PATH], *binary]:
        assert [element.to_dict() for element in sysmlio.load(source)] == ELEMENTS
    assert len(sysmlio.load(PATH, b'{"@type": "Package", "@id": "more"}')) == 16
    assert len(sysmlio.load(PATH, skip_derived=True, max_depth=9, max_element_bytes=999, max_elements=15)) == 15
    project = {"@type": "Project", "@id": "p", "name": "Fleet"}
    assert sysmlio.load(json.dumps([project]).encode()).records == [project]


def test_a_stream_gives_elements_that_stand_alone():
    stream = sysmlio.iter_elements(PATH, skip_derived=False, max_elements=15)
    elements = list(stream)
    assert isinstance(stream, sysmlio.Stream)
    assert numbers(elements) == list(range(1, 16))
    assert (elements[2].declared_name, elements[2].model) == ("Wheel", None)
    assert [finding.code for finding in stream.warnings] == ["unknown-key"]


def test_a_model_is_counted_and_searched():
    model = sysmlio.load(PATH)
    assert numbers(model) == list(range(1, 16))
    assert numbers(model.roots) == numbers(model.outline) == [1]
    assert numbers(model.all("Definition")) == numbers(model.all(Definition)) == [3, 5]
    assert numbers(model.search("radi")) == [11]
    assert numbers([model.find("Vehicles::Car::'front wheel'"), model.lookup("W"), model[UUID(id_of(5))]]) == [9, 3, 5]
    assert (model.find("Vehicles::Boat"), model.get("boat"), model.commit) == (None, None, None)
    assert (id_of(1) in model, model[id_of(1)] in model, "boat" in model) == (True, True, False)
    assert model.counts["OwningMembership"] == 3
    assert model.unresolved == [REAL]
    assert model.table(PartDefinition, ["name", "is_abstract", "owner"]) == {
        "name": ["Wheel", "Car"],
        "is_abstract": [False, True],
        "owner": ["Vehicles", "Vehicles"],
    }
    assert {"id", "class_name", "name", "qualified_name", "owner"} <= set(model.table())
    assert numbers(pickle.loads(pickle.dumps(model))) == numbers(model)


def test_an_element_has_attributes_and_neighbours():
    model = sysmlio.load(PATH)
    wheel = model[id_of(9)]
    assert (wheel.class_name, wheel.is_resolved, wheel.model is model) == ("PartUsage", True, True)
    assert [isinstance(wheel, view) for view in (PartUsage, Usage, sysmlio.Element, Definition)] == [True] * 3 + [False]
    assert (wheel.is_a("Feature"), wheel.is_a(Definition)) == (True, False)
    assert (wheel.name, wheel.declared_short_name, wheel.is_composite) == ("front wheel", None, True)
    assert wheel.qualified_name == wheel.display_name == "Vehicles::Car::'front wheel'"
    assert wheel.alias_ids == wheel.get("alias_ids") == wheel.get("aliasIds") == ["fw"]
    assert isinstance(wheel.label, str)
    assert "is_composite" in dir(wheel)
    assert not hasattr(wheel, "body")
    assert len({wheel, model.get(id_of(9))}) == 1
    assert numbers([wheel.owner, wheel.parent]) == [5, 5]
    assert wheel.owner.owned_feature == wheel.owner.outline == [wheel]
    assert numbers(model[id_of(1)].children) == [3, 5, 7]
    assert numbers(wheel.supertypes) == numbers(wheel.all_supertypes) == [3]
    assert (model[id_of(14)], "typedFeature") in wheel.incoming
    assert (model[id_of(7)].get("colour"), model[id_of(11)].direction, model[id_of(15)].value) == ("red", "in", 0.5)

    real = model[id_of(12)].type
    assert (real.id, real.library_name, real.display_name) == (REAL, "ScalarValues::Real", "ScalarValues::Real")
    dangling = sysmlio.load(b'{"@type": "FeatureTyping", "@id": "t", "type": {"@id": "gone"}}')["t"].type
    assert isinstance(dangling, sysmlio.UnresolvedReference)
    assert (dangling.id, dangling.is_resolved, dangling.library_name) == ("gone", False, None)


def test_a_check_gives_findings():
    model = sysmlio.load(PATH)
    report = model.check()
    assert (report.errors, report.warnings, report.library_references) == (0, 1, 1)
    assert report.to_dict()["libraryReferences"] == 1
    for [finding] in (report.findings, model.warnings):
        assert (finding.code, finding.severity, finding.count) == ("unknown-key", "warning", 1)
        assert (finding.class_name, finding.property, finding.elements) == ("Comment", "colour", [id_of(7)])
        assert isinstance(finding.message, str)


def test_edits_show_in_a_diff_and_its_commit():
    old = sysmlio.load(PATH)
    new = old.copy()
    boat = new.add_member(id_of(1), PartDefinition, declared_name="Boat", is_abstract=True)
    hull = new.add_member(boat, "PartUsage", through="FeatureMembership")
    new.add_relationship(hull, "FeatureTyping", type=new[id_of(3)])
    hull.declared_name = "hull"
    boat.alias_ids = ["a"]
    new.append(boat, "alias_ids", "b")
    del boat.is_abstract
    assert (hull.qualified_name, numbers(hull.supertypes)) == ("Vehicles::Boat::hull", [3])
    assert (boat.alias_ids, boat.is_abstract) == (["a", "b"], False)
    with pytest.raises(sysmlio.EditError):
        boat.is_abstract = "very"
    assert new.remove(boat) == 5
    with pytest.raises(sysmlio.RemovedElementError):
        hull.get("name")
    assert not sysmlio.diff(old, new, match="name")

    added = new.create("Package", id=id_of(16), declared_name="More")
    new[id_of(15)].value = 0.75
    difference = sysmlio.diff(old, new, match="id")
    assert (bool(difference), difference.added, difference.removed) == (True, [added], [])
    [change] = difference.changed
    assert numbers([change.before, change.after]) == [15, 15]
    assert [(value.name, value.before, value.after) for value in change.properties] == [("value", 0.5, 0.75)]
    assert difference.to_dict()["added"][0]["@id"] == id_of(16)
    commit = io.BytesIO()
    difference.write_commit(commit)
    assert not sysmlio.diff(sysmlio.load(PATH, commit.getvalue()), new)
    assert len(sysmlio.Model()) == 0


def test_every_format_keeps_the_model(tmp_path):
    model = sysmlio.load(PATH)
    assert json.loads(written(model, pretty=True)) == ELEMENTS
    for format_name in ["json", "jsonl", "msgpack", "commit"]:
        for properties in ["as-read", "stored", "minimal"]:
            compressed = written(model, format=format_name, properties=properties, sort=True, gzip=True)
            assert not sysmlio.diff(model, sysmlio.load(gzip.decompress(compressed)))
    model.save(tmp_path / "model.msgpack.gz")
    assert len(sysmlio.load(tmp_path / "model.msgpack.gz")) == 15
    model.save(tmp_path / "model.txt", format="json", properties="stored", pretty=True, sort=True)
    assert json.loads((tmp_path / "model.txt").read_text())[2]["isAbstract"] is False


def test_errors_have_a_family_a_kind_and_a_place(tmp_path):
    families = {
        sysmlio.ReadError: [ValueError],
        sysmlio.UnknownNameError: [KeyError, ValueError],
        sysmlio.NotAvailableError: [LookupError],
        sysmlio.EditError: [ValueError],
        sysmlio.RemovedElementError: [ValueError],
        sysmlio.ServerError: [OSError],
    }
    for exception, bases in families.items():
        assert all(issubclass(exception, base) for base in [sysmlio.SysmlError, *bases])
    assert issubclass(sysmlio.IncompleteModelWarning, UserWarning)

    with pytest.raises(sysmlio.ReadError) as caught:
        sysmlio.load(b'[{"@type": "Package",\n "@id": p}]')
    error = caught.value
    assert (error.kind, error.offset, error.line, error.column) == ("syntax", 30, 2, 9)
    assert all(hasattr(error, name) for name in ["input", "excerpt", "element", "property"])
    for source, kind in [(BYTES[:100], "truncated"), (b'{"hello": 1}', "not-a-model"), (BYTES, "limit")]:
        with pytest.raises(sysmlio.ReadError) as caught:
            sysmlio.load(source, max_elements=3)
        assert caught.value.kind == kind
    with pytest.raises(sysmlio.UnknownNameError):
        sysmlio.load(PATH).lookup("Boat")
    with pytest.raises(KeyError):
        sysmlio.load(PATH)["boat"]
    with pytest.raises(FileNotFoundError):
        sysmlio.load(tmp_path / "missing.json")
