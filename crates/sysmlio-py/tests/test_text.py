"""SysML and KerML text."""

import io

import pytest

import sysmlio


def test_text_loads_from_a_path_a_folder_bytes_and_a_file(root, tmp_path):
    path = root / "examples/drone.sysml"
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep/drone.sysml").write_bytes(path.read_bytes())
    (tmp_path / "README.md").write_text("not a model")
    with path.open("rb") as file:
        for source in [path, tmp_path, path.read_bytes(), file]:
            model = sysmlio.load(source)
            assert len(model) == 1390
            assert model.lookup("rotors").to_text() == "part rotors : Rotor [4];\n"
    assert sum(1 for _ in sysmlio.iter_elements(path)) == 1390


def test_errors_and_findings_name_their_file_and_place(tmp_path):
    path = tmp_path / "a.sysml"
    path.write_text("\nclass C;")
    with pytest.raises(sysmlio.ReadError) as raised:
        sysmlio.load(tmp_path)
    assert (raised.value.kind, raised.value.input, raised.value.line) == ("syntax", str(path), 2)

    path.write_text("part def Rotor; part a : Rotr;")
    [place] = sysmlio.load(path).warnings[0].places
    assert (place.input, place.line, place.column, place.text, place.suggestion) == (str(path), 1, 26, "Rotr", "Rotor")


def test_writing_text_warns_of_what_it_loses(drone, tmp_path):
    file = io.BytesIO()
    with pytest.warns(sysmlio.LossWarning, match="no ids"):
        drone.write(file, format="sysml")
    with pytest.warns(sysmlio.LossWarning):
        drone.save(tmp_path / "drone.sysml")
    assert (tmp_path / "drone.sysml").read_bytes() == file.getvalue()
    assert drone.save_folder(tmp_path / "out") == drone.losses(format="sysml") != drone.losses()
    assert (tmp_path / "out/SurveyDrone.sysml").read_bytes() == file.getvalue()


@pytest.mark.filterwarnings("error")
def test_a_text_is_not_overwritten_and_a_copy_loses_nothing(tmp_path):
    path = tmp_path / "a.sysml"
    path.write_text("part   a;")
    model = sysmlio.load(path)
    with pytest.raises(OSError, match="choose another name"):
        model.save(path)
    model.save(tmp_path / "b.sysml")
    assert (path.read_text(), (tmp_path / "b.sysml").read_text()) == ("part   a;", "part a;\n")
