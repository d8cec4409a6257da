"""Shows that a loop over the members of one package takes linear time, although each step edits or searches."""

import json
import statistics
import sys
import time
import uuid
from collections.abc import Callable
from typing import Any

import sysmlio
from sysmlio.views import PartUsage

SMALL_SIZE = 400
LARGE_SIZE = 10 * SMALL_SIZE
MOST_GROWTH = 15
ROUNDS = 15

Loop = Callable[[sysmlio.Model, list[PartUsage]], None]


def package_of_parts(size: int, with_derived: bool) -> bytes:
    """The JSON of a package `P` with the parts `p0`, `p1` and so on."""
    package = {"@id": str(uuid.uuid4())}
    memberships = [{"@id": str(uuid.uuid4())} for _ in range(size)]
    parts = [{"@id": str(uuid.uuid4())} for _ in range(size)]

    def element(identity: dict[str, str], stored: dict[str, Any], derived: dict[str, Any]) -> dict[str, Any]:
        return identity | stored | (derived if with_derived else {})

    elements = [
        element(
            package,
            {"@type": "Package", "declaredName": "P", "ownedRelationship": memberships},
            {"name": "P", "qualifiedName": "P", "ownedElement": parts, "ownedMembership": memberships},
        )
    ]
    for number, (membership, part) in enumerate(zip(memberships, parts, strict=True)):
        name = f"p{number}"
        elements += [
            element(
                membership,
                {"@type": "OwningMembership", "owningRelatedElement": package, "ownedRelatedElement": [part]},
                {"memberName": name, "memberElement": part},
            ),
            element(
                part,
                {"@type": "PartUsage", "declaredName": name, "owningRelationship": membership},
                {"name": name, "qualifiedName": f"P::{name}", "owner": package},
            ),
        ]
    return json.dumps(elements).encode()


def remove(model: sysmlio.Model, parts: list[PartUsage]) -> None:
    for part in parts:
        model.remove(part)
    assert len(model) == 1


def find(model: sysmlio.Model, parts: list[PartUsage]) -> None:
    for number, part in enumerate(parts):
        assert model.find(f"P::p{number}") == part


def add_then_label(model: sysmlio.Model, parts: list[PartUsage]) -> None:
    package = model.lookup("P")
    for number in range(len(parts)):
        assert model.add_member(package, "PartUsage", declared_name=f"q{number}").label == f"part q{number}"


def rename_then_qualified_name(_model: sysmlio.Model, parts: list[PartUsage]) -> None:
    for number, part in enumerate(parts):
        part.declared_name = f"q{number}"
        assert part.qualified_name == f"P::q{number}"


def milliseconds(loop: Loop, source: bytes) -> float:
    model = sysmlio.load(source)
    parts = list(model.all(PartUsage))
    start = time.perf_counter()
    loop(model, parts)
    return (time.perf_counter() - start) * 1000


def main() -> None:
    print(f"Python {sys.version.split()[0]}, medians of {ROUNDS} rounds\n")
    print(f"| Loop | File | ms for {SMALL_SIZE:,} | ms for {LARGE_SIZE:,} | Growth |")
    print("|---|---|--:|--:|--:|")
    is_met = True
    for loop in [remove, find, add_then_label, rename_then_qualified_name]:
        for form, with_derived in [("lean", False), ("with derived values", True)]:
            sources = [package_of_parts(size, with_derived) for size in (SMALL_SIZE, LARGE_SIZE)]
            rounds = [[milliseconds(loop, source) for source in sources] for _ in range(ROUNDS)]
            small, large = (statistics.median(times) for times in zip(*rounds, strict=True))
            print(f"| {loop.__name__.replace('_', ' ')} | {form} | {small:.2f} | {large:.2f} | {large / small:.1f} |")
            is_met = is_met and large / small <= MOST_GROWTH
    print(f"\nTarget (at most {MOST_GROWTH} times the time for ten times the size): {'met' if is_met else 'missed'}")
    sys.exit(0 if is_met else 1)


if __name__ == "__main__":
    main()
