"""Models as collections, and the attributes of elements."""

import decimal
import gc
import uuid
import weakref

import pytest

import sysmlio
from sysmlio import views


def test_a_model_is_a_collection(drone, battery):
    assert len(drone) == len(set(drone)) == sum(drone.counts.values())
    for key in (battery.id, battery.id.upper(), uuid.UUID(battery.id)):
        assert key in drone
        assert drone[key] == drone.get(key) == battery
    assert battery in drone
    assert not any(other in drone for other in (drone.copy()[battery.id], "none", 3, None))
    assert (drone.get("none"), drone.find("No::Such")) == (None, None)
    assert [root.class_name for root in drone.roots] == ["Namespace"]
    assert repr(drone) == f"<Model of {len(drone)} elements>"
    with pytest.raises(KeyError, match=r"^no element has the id `none`$"):
        drone["none"]
    with pytest.raises(TypeError, match="an id is a str or a UUID"):
        drone[0]


def test_elements_are_found_by_metaclass_and_name(drone, battery):
    assert drone.all("PartUsage") == drone.all(views.PartUsage)
    assert {part.class_name for part in drone.all("PartUsage")} == {"PartUsage", "ConnectionUsage"}
    assert drone.lookup("battery") == battery
    assert battery in drone.search("BATT")
    with pytest.raises(ValueError, match="did you mean `PartUsage`"):
        drone.all("PartUsge")
    with pytest.raises(KeyError, match="did you mean `battery`"):
        drone.lookup("batery")


def test_references_are_elements(drone, battery):
    assert battery.owner == battery.parent == drone.find("SurveyDrone::Drone")
    assert battery in battery.owner.owned_feature
    assert battery in battery.owner.children
    assert battery in battery.owner.outline
    assert (battery.owning_relationship, "ownedRelatedElement") in battery.incoming
    assert (battery.declared_short_name, battery.alias_ids, battery.model) == (None, [], drone)


def test_a_label_begins_with_the_keyword(battery, model_of):
    assert (battery.keyword, battery.label) == ("part", "part battery : Battery [1]")
    model = model_of({"@id": "a", "@type": "PartDefinition", "declaredName": "Motor", "isAbstract": True})
    assert (model["a"].keyword, model["a"].label) == ("abstract part def", "abstract part def Motor")


def test_get_takes_a_property_in_either_spelling_or_else_an_unknown_key(model_of):
    package = model_of({"@id": "a", "@type": "Package", "declaredName": "P", "is_end": 1, "isUnique": 2})["a"]
    assert package.get("declared_name") == package.get("declaredName") == "P"
    assert (package.get("is_end"), package.get("isUnique")) == (1, 2)
    with pytest.raises(sysmlio.UnknownNameError, match="not a property of Package; did you mean `declared_name`"):
        package.get("declardName")


def test_a_reference_may_lead_out_of_the_model(drone):
    (real,) = drone.lookup("capacity").supertypes
    assert (real.is_resolved, real.library_name) == (False, "ScalarValues::Real")
    assert real.id in drone.unresolved
    assert {real} == set(drone.lookup("voltage").supertypes)
    with pytest.raises(AttributeError, match="ScalarValues::Real is not in the model"):
        _ = real.name


def test_what_is_not_available_never_reads_as_empty(model_of):
    part = model_of({"@type": "PartUsage", "@id": "a", "declaredName": "p", "ownedRelationship": [{"@id": "b"}]})["a"]
    with pytest.raises(sysmlio.NotAvailableError, match=r"`inherited_feature` of p .*: it needs `b`") as caught:
        getattr(part, "inherited_feature", [])
    assert (caught.value.element, caught.value.property, caught.value.missing) == ("a", "inheritedFeature", "b")
    assert part.get("inheritedFeature") is sysmlio.NOT_AVAILABLE
    assert sysmlio.NOT_AVAILABLE


@pytest.mark.parametrize("name", ["qualifed_name", "qualifiedName"])
def test_a_misspelt_attribute_gets_a_suggestion(battery, name):
    for use in (lambda: getattr(battery, name), lambda: setattr(battery, name, "x")):
        with pytest.raises(AttributeError, match=f"PartUsage has no attribute `{name}`; did you mean `qualified_name`"):
            use()
    with pytest.raises(KeyError, match="did you mean `owner`"):
        battery.get("ownr")


def test_dir_lists_just_what_the_metaclass_has(battery):
    assert {"is_composite", "part_definition", "to_dict", "label"} <= set(dir(battery))
    assert "visibility" not in dir(battery)
    assert not hasattr(battery, "visibility")


def test_elements_are_equal_within_their_model(drone, battery):
    assert {battery: 1}[drone[battery.id]] == 1
    assert battery not in (battery.owner, drone.copy()[battery.id], battery.id)


def test_an_element_keeps_its_model_alive(drone_path):
    element = sysmlio.load(drone_path).lookup("battery")
    model = weakref.ref(element.model)
    gc.collect()
    assert element.owner.name == "Drone"
    del element
    assert model() is None


def test_a_repr_names_the_element_as_harmless_text(model_of):
    model = model_of({"@id": "a", "@type": "Package", "declaredName": "\x1b[2J"}, {"@id": "b", "@type": "Feature"})
    assert repr(model["a"]) == r"<Package '\u{1b}[2J'>"
    assert repr(model["b"]) == "<Feature b>"


def test_unknown_things_are_kept():
    model = sysmlio.load(
        b"""[{"@id": "a", "@type": "Gadget", "x": {"y": [1.5]}, "peer": {"@id": "b"}},
        {"@id": "b", "@type": "LiteralInteger", "value": 123456789012345678901234567890},
        {"@id": "c", "@type": "LiteralRational", "value": 1e999},
        {"@id": "p", "@type": "Project", "name": "P"}]"""
    )
    gadget = model["a"]
    assert (gadget.class_name, gadget.get("x"), gadget.get("peer")) == ("Gadget", {"y": [1.5]}, model["b"])
    assert (model["b"].value, model["c"].value) == (123456789012345678901234567890, decimal.Decimal("1e999"))
    assert model.records == [{"@id": "p", "@type": "Project", "name": "P"}]
    assert {finding.code for finding in model.warnings} == {"unknown-class", "inexact-number"}


def test_views_follow_the_metamodel(battery):
    assert all(isinstance(battery, view) for view in (views.PartUsage, views.Feature, sysmlio.Element))
    assert not isinstance(battery, views.Package)
    assert not isinstance("battery", views.PartUsage)
    assert issubclass(views.PartUsage, views.Type)
    assert not issubclass(views.Type, views.PartUsage)
    with pytest.raises(TypeError, match=r"model\.create"):
        views.Package()


def test_every_attribute_of_every_metaclass_can_be_read(models):
    model = sysmlio.load(models / "every-class.json")
    assert len(model.counts) > 160
    one_of_each_class = {element.class_name: element for element in model}
    for element in one_of_each_class.values():
        public_names = [name for name in dir(element) if not name.startswith("_")]
        for name in public_names:
            try:
                getattr(element, name)
            except sysmlio.NotAvailableError:
                assert element.get(name) is sysmlio.NOT_AVAILABLE
