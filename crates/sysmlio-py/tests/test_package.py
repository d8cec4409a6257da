"""The installed wheel, its stubs and its manual."""

import ast
import doctest
import importlib.metadata
import re
import shutil
import subprocess
import sys
from pathlib import Path

import sysmlio
from sysmlio import views

PACKAGE = Path(sysmlio.__file__).parent


def test_it_is_one_typed_abi3_wheel_without_dependencies():
    distribution = importlib.metadata.distribution("sysmlio")
    assert "Tag: cp310-abi3-" in distribution.read_text("WHEEL")
    assert (distribution.version, distribution.requires) == (sysmlio.__version__, None)
    assert (PACKAGE / "py.typed").is_file()
    assert PACKAGE.is_relative_to(sys.prefix)


def test_the_examples_of_the_manual_run(root, server, tmp_path, monkeypatch):
    shutil.copytree(root / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    manual = (root / "docs/python.md").read_text(encoding="utf-8").replace("http://localhost:9000", server.url)
    examples = doctest.DocTestParser().get_doctest(manual.replace("```", ""), {}, "python.md", None, 0)
    results = doctest.DocTestRunner().run(examples)
    assert (results.failed, results.attempted) == (0, manual.count(">>> "))
    assert set(re.findall(r"```(\w+)", manual)) == {"sh", "pycon"}


def declared(file):
    """For each class of a stub, its bases and its public members."""
    classes = {}
    for node in ast.parse((PACKAGE / file).read_text()).body:
        if isinstance(node, ast.ClassDef):
            names = [member.name for member in node.body if isinstance(member, ast.FunctionDef)]
            names += [member.target.id for member in node.body if isinstance(member, ast.AnnAssign)]
            classes[node.name] = ([ast.unparse(base) for base in node.bases], public(names))
    return classes


def public(names):
    return {name for name in names if not name.startswith("_")}


def test_the_stubs_declare_exactly_what_the_package_has():
    stubs = declared("views.pyi") | declared("_native.pyi")

    def members(name):
        bases, names = stubs[name]
        for base in bases:
            # The stubs list every ancestor as a base. Only the bases of `Element` are not repeated.
            _, base_names = stubs[base]
            names = names | (members(base) if base == "Element" else base_names)
        return names

    for name in public(declared("_native.pyi")):
        assert members(name) == public(dir(getattr(sysmlio, name))), name
    assert public(declared("views.pyi")) == set(views.__all__)
    model = sysmlio.load(*(b'{"@id": "%s", "@type": "%s"}' % (name.encode(), name.encode()) for name in views.__all__))
    for name in views.__all__:
        assert members(name) == public(dir(model[name])), name


def test_a_type_checker_knows_the_properties(tmp_path):
    (tmp_path / "script.py").write_text(
        """
import sysmlio
from sysmlio.views import PartDefinition, PartUsage

model = sysmlio.load("model.json")
part: PartUsage = model.all("PartUsage")[0]
is_composite: bool = part.is_composite
part.direction = "in"
if isinstance(owner := part.owner, PartDefinition):
    model.add_member(owner, PartUsage).declared_name = owner.name
part.direction = "up"  # type: ignore[assignment]
part.name = "derived"  # type: ignore[misc]
part.visibility  # type: ignore[attr-defined]
"""
    )
    mypy = subprocess.run([sys.executable, "-m", "mypy", "--strict", "script.py"], cwd=tmp_path, capture_output=True)
    assert mypy.returncode == 0, mypy.stdout.decode()
