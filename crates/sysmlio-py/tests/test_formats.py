"""XMI, SysON's storage and archives."""

import io
import json
import zipfile

import pytest

import sysmlio


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for name, content in files.items():
            writer.writestr(name, content)
    return archive.getvalue()


@pytest.mark.filterwarnings("error")
def test_xmi_and_archives_are_saved_and_loaded(root, tmp_path):
    model = sysmlio.load(root / "examples/drone.sysml")
    model.save(tmp_path / "a.sysmlx")
    model.save(tmp_path / "a.kpar")
    model.save_folder(tmp_path / "xmi", format="xmi")
    for name in ["a.sysmlx", "a.kpar", "xmi"]:
        assert not sysmlio.diff(model, sysmlio.load(tmp_path / name))
    assert sum(1 for _ in sysmlio.iter_elements(tmp_path / "a.sysmlx")) == len(model)
    assert zipfile.ZipFile(tmp_path / "a.kpar").testzip() is None


def test_xmi_warns_of_what_it_loses():
    model = sysmlio.load(b'{"@type": "Package", "@id": "p", "colour": "red"}')
    with pytest.warns(sysmlio.LossWarning, match="cannot hold this value"):
        model.write(io.BytesIO(), format="xmi")


def test_an_archive_gives_its_project_and_may_hold_sysons_storage():
    project = {"name": "Pumps", "version": "1.0.0", "usage": [{"resource": "urn:kpar:valves"}]}
    node = {"id": "n", "eClass": "sysml:Package", "data": {"elementId": "p", "declaredName": "P"}}
    storage = {"json": {}, "ns": {"sysml": "http://www.eclipse.org/syson/sysml"}, "content": [node]}
    model = sysmlio.load(zipped({".project.json": json.dumps(project), "documents/p.json": json.dumps(storage)}))
    assert (model.projects, model.lookup("P").id) == ([project], "p")
    assert [warning.code for warning in model.warnings] == ["missing-project"]


@pytest.mark.parametrize("limit", ["max_archive_entries", "max_unpacked_bytes"])
def test_an_archive_has_limits(limit):
    archive = zipped({"a.sysml": "part a;", "b.sysml": "part b;"})
    for read in [sysmlio.load, lambda *source, **limits: list(sysmlio.iter_elements(*source, **limits))]:
        with pytest.raises(sysmlio.ReadError, match=limit.replace("_", "-")):
            read(archive, **{limit: 1})
