"""Building and editing models, and what becomes of the elements that a script holds meanwhile."""

import io
import uuid

import pytest

import sysmlio
from sysmlio import views


def written(model):
    file = io.BytesIO()
    model.write(file)
    return file.getvalue()


def test_a_model_is_built_from_nothing():
    model = sysmlio.Model()
    real = uuid.UUID("14c0aa22-5489-59b5-b438-ded26e83ba31")
    package = model.create(views.Package, id="p", declared_name="Car")
    engine = model.add_member("p", "PartDefinition", declared_name="Engine", is_abstract=True)
    mass = model.add_member(engine, "AttributeUsage", declared_name="mass")
    model.add_relationship(mass, "FeatureTyping", type=real)
    model.add_member(mass, "LiteralRational", through="FeatureValue", value=1.5)

    model = sysmlio.load(written(model))
    assert model.find("Car::Engine::mass").label == "attribute mass : ScalarValues::Real = 1.5"
    assert (model[engine.id].is_abstract, package.id, model.check().findings) == (True, "p", [])


def test_properties_are_set_extended_and_cleared(drone, battery):
    battery.owner.declared_name = "Copter"
    battery.direction = "in"
    battery.alias_ids = ("a",)
    battery.alias_ids += ["b"]
    drone.append(battery, "alias_ids", "c")
    assert (battery.qualified_name, battery.direction) == ("SurveyDrone::Copter::battery", "in")
    assert battery.alias_ids == ["a", "b", "c"]
    del battery.alias_ids
    battery.direction = None
    assert (battery.alias_ids, battery.direction) == ([], None)

    battery.owned_typing[0].type = drone.lookup("capacity").supertypes[0]
    assert battery.supertypes[0].library_name == "ScalarValues::Real"


@pytest.mark.parametrize(
    ("edit", "exception", "message"),
    [
        (lambda _, part: setattr(part, "name", "x"), ValueError, "set `declared_name`"),
        (lambda _, part: setattr(part, "owner", part), ValueError, "is derived"),
        (lambda _, part: setattr(part, "id", "x"), AttributeError, "cannot be set"),
        (lambda _, part: setattr(part, "visibility", "public"), AttributeError, "no attribute"),
        (lambda _, part: setattr(part, "is_end", 1), ValueError, "takes a boolean"),
        (lambda _, part: setattr(part, "direction", "up"), ValueError, "one of in, inout, out"),
        (lambda _, part: setattr(part, "declared_name", ["a", "b"]), ValueError, "only one value"),
        (lambda _, part: setattr(part, "declared_name", {}), TypeError, "cannot hold this dict"),
        (lambda _, part: setattr(part, "declared_name", "\ud800"), ValueError, "surrogate"),
        (lambda model, _: model.create("Relationship"), ValueError, "abstract"),
        (lambda model, _: model.create("LiteralInteger", value=2**70), ValueError, "takes an integer"),
        (lambda model, _: model.create("LiteralRational", value=float("nan")), ValueError, "finite"),
        (lambda model, part: model.create("Package", id=part.id), ValueError, "already is"),
        (lambda model, part: model.add_member(part, "Package", declared_name=3), ValueError, "takes a string"),
        (lambda model, part: model.add_member(part, "Package", declard_name=""), KeyError, "`declared_name`"),
        (lambda model, part: model.add_member(part, "Package", through="Import"), ValueError, "cannot own"),
        (lambda model, part: model.add_relationship(part, "FeatureTyping", type=model.roots[0]), ValueError, "a Type"),
        (lambda model, part: model.add_relationship(part, "FeatureTyping", type="Motor"), KeyError, "nor the id"),
        (lambda model, part: model.append(part, "declared_name", "x"), ValueError, "holds one value"),
        (lambda model, part: model.remove(model.copy()[part.id]), ValueError, "another model"),
        (lambda model, _: model.remove("none"), KeyError, "no element"),
    ],
)
def test_a_refused_edit_changes_nothing(drone, battery, edit, exception, message):
    before = written(drone)
    with pytest.raises(exception, match=message):
        edit(drone, battery)
    assert written(drone) == before


def test_a_refused_value_undoes_the_whole_addition(model_of):
    model = model_of({"@type": "Package", "@id": "p"}, {"@type": "Package", "declaredName": "no id"})
    without_id = model.find("no id")
    before = written(model)
    with pytest.raises(sysmlio.EditError, match=r"takes a boolean, in element `new PartUsage`$") as caught:
        model.add_member("p", "PartUsage", declared_name="accepted", is_end="refused")
    assert (caught.value.kind, caught.value.element) == ("invalid-edit", "new PartUsage")
    assert written(model) == before
    assert without_id.name == "no id"


def test_a_removed_element_raises_and_stays_printable(drone, battery):
    known = {battery}
    battery_id = battery.id
    count = len(drone)
    assert drone.remove(battery) == count - len(drone) > 1
    assert (battery in drone, battery in known, battery.id) == (False, True, battery_id)
    assert repr(battery) == f"<removed element {battery_id}>"
    assert "name" not in dir(battery)
    for use in (
        lambda: battery.name,
        lambda: battery.children,
        lambda: battery.to_dict(),
        lambda: setattr(battery, "declared_name", "x"),
        lambda: drone.remove(battery),
        lambda: drone.add_member(battery, "PartUsage"),
        lambda: drone.create("Subsetting", general=battery),
    ):
        with pytest.raises(sysmlio.RemovedElementError, match=battery_id):
            use()


def test_a_loop_may_edit_its_model(drone):
    before = list(drone)
    seen = []
    doomed = drone.find("SurveyDrone::Requirements")
    for element in drone:
        if not seen:
            drone.remove(doomed)
        seen.append(element)
        element.alias_ids = [drone.create("Package").id]
    assert seen == [element for element in before if element in drone] != before


def test_elements_keep_their_identity_when_the_store_is_compacted(drone):
    last = drone.lookup("R3")
    for name in ("Interfaces", "Components", "Drone"):
        drone.remove(drone.lookup(name))
    for number in range(3000):
        last.declared_name = f"{number:>1000}"
    assert (last, last.short_name, last.name.strip()) == (drone.lookup("R3"), "R3", "2999")


def test_an_element_without_an_id_is_never_mistaken_for_another(model_of):
    model = model_of({"@type": "Package", "declaredName": "a"}, {"@type": "Package", "declaredName": "b"})
    first, second = model
    assert (first.id, first == second, first == model.find("a")) == (None, False, True)
    with pytest.raises(sysmlio.EditError, match="without an id"):
        first.declared_name = "c"
    assert len([model.create("Package") for _ in model]) == 2
    assert model.find("b").name == "b"
    with pytest.raises(sysmlio.RemovedElementError, match="get it anew"):
        _ = first.name
