"""Inheritance, implied relationships and the standard library."""

import copy
import io
import json
import pickle

import pytest

import sysmlio
from sysmlio import views

# part def Vehicle { part engine; }  part car : Vehicle;
VEHICLE = b"""[
    {"@type": "PartDefinition", "@id": "v", "declaredName": "Vehicle", "ownedRelationship": [{"@id": "m"}]},
    {"@type": "FeatureMembership", "@id": "m", "ownedRelatedElement": [{"@id": "e"}]},
    {"@type": "PartUsage", "@id": "e", "declaredName": "engine"},
    {"@type": "PartUsage", "@id": "c", "declaredName": "car", "ownedRelationship": [{"@id": "t"}]},
    {"@type": "FeatureTyping", "@id": "t", "type": {"@id": "v"}}]"""


@pytest.fixture
def plain():
    return sysmlio.load(VEHICLE)


@pytest.fixture
def implied():
    return sysmlio.load(VEHICLE, implied=True)


def test_features_are_inherited_by_default(plain):
    inherited = plain["c"].inherited_feature
    assert [feature for feature in inherited if feature.is_resolved] == [plain["e"]]
    assert "Parts::Part::start" in [feature.display_name for feature in inherited]
    assert plain.find("car::engine") == plain["e"]
    with pytest.raises(AttributeError, match="implied=True"):
        _ = inherited[-1].name


def test_only_an_implied_model_shows_what_is_implied(plain, implied):
    assert (plain.implied, implied.implied, sysmlio.Model().implied) == (False, True, False)
    assert (plain["e"].type, plain["v"].owned_subclassification) == ([], [])
    assert implied["e"].type == [implied.find("Parts::Part")]
    [subclassification] = implied["v"].owned_subclassification
    assert (subclassification.is_implied, subclassification.superclassifier.name) == (True, "Part")
    assert (len(implied), bool(sysmlio.diff(plain, implied))) == (5, False)


def test_tables_follow_the_option(plain, implied):
    assert plain.table("PartUsage", ["type"])["type"] == [[], ["Vehicle"]]
    assert implied.table("PartUsage", ["type"])["type"] == [["Parts::Part"], ["Vehicle"]]


def test_copies_pickles_and_pulls_keep_the_option(plain, implied, server):
    for twin in (implied.copy(), copy.deepcopy(implied), pickle.loads(pickle.dumps(implied))):
        assert twin.implied
        assert twin["e"].type[0].name == "Part"
    assert not pickle.loads(pickle.dumps(plain)).implied
    assert not sysmlio.pull(server.url, "Drone").implied
    assert sysmlio.pull(server.url, "Drone", implied=True).lookup("voltage").type[0].name == "Real"


@pytest.mark.parametrize("is_implied", [False, True])
def test_an_element_of_the_library_works_as_any_other(is_implied):
    model = sysmlio.load(VEHICLE, implied=is_implied)
    mass = model.find("ISQ::mass")
    assert repr(mass) == "<AttributeUsage ISQBase::mass>"
    assert isinstance(mass, views.AttributeUsage)
    assert {mass, model.lookup("ISQBase::mass")} == {mass}
    assert (mass.parent.name, mass.type[0].display_name) == ("ISQBase", "ISQBase::MassValue")
    assert mass.to_dict().items() >= {"@type": "AttributeUsage", "@id": mass.id, "declaredName": "mass"}.items()
    assert (mass in model, mass.id in model, mass.model is model) == (False, False, True)


def test_an_implied_element_works_as_any_other(implied):
    [relationship] = implied["v"].owned_subclassification
    assert repr(relationship).startswith("<Subclassification")
    assert isinstance(relationship, views.Specialization)
    assert {relationship, implied[relationship.id]} == {relationship}
    assert relationship.parent == implied["v"]
    assert relationship.to_dict()["isImplied"] is True
    assert relationship not in implied
    implied["c"].declared_name = "truck"
    assert relationship.superclassifier.name == "Part"


def test_every_attribute_of_such_elements_can_be_read(implied):
    for element in (implied.find("Parts::Part"), implied["v"].owned_subclassification[0]):
        for name in dir(element):
            if not name.startswith("_"):
                getattr(element, name)


def test_such_elements_cannot_be_edited(implied):
    [relationship] = implied["v"].owned_subclassification
    edits = [
        lambda element: setattr(element, "declared_name", "x"),
        lambda element: implied.append(element, "alias_ids", "x"),
        lambda element: implied.add_member(element, "PartUsage"),
        lambda element: implied.add_relationship(element, "Subclassification"),
        lambda element: implied.remove(element.id),
        implied.remove,
    ]
    for edit in edits:
        with pytest.raises(sysmlio.EditError, match="Parts::Part belongs to the standard library"):
            edit(implied.find("Parts::Part"))
        with pytest.raises(sysmlio.EditError, match="is implied"):
            edit(relationship)
    with pytest.raises(sysmlio.EditError, match="is implied"):
        implied.create("Dependency", client=relationship)
    assert len(implied) == 5


def test_an_edit_may_refer_to_the_library(plain):
    weight = plain.add_member(plain["v"], "AttributeUsage", declared_name="weight")
    plain.add_relationship(weight, "Subsetting", subsetted_feature=plain.find("ISQ::mass"))
    assert [general.library_name for general in weight.supertypes] == ["ISQBase::mass"]
    assert weight in plain["c"].inherited_feature


def test_a_full_export_has_implied_relationships(plain, tmp_path):
    file = io.BytesIO()
    plain.write(file, properties="full")
    elements = {element["@id"]: element for element in json.loads(file.getvalue())}
    [reference] = elements["v"]["ownedSubclassification"]
    subclassification = elements[reference["@id"]]
    assert subclassification["isImplied"] is True
    assert subclassification["superclassifier"] == {"@id": plain.find("Parts::Part").id}
    plain.save(tmp_path / "full.json", properties="full")
    assert (tmp_path / "full.json").read_bytes() == file.getvalue()
    assert "id-not-uuid" in [finding.code for finding in plain.commit_warnings(properties="full")]
