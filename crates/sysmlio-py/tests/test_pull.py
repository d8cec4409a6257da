"""`pull`, against the mock server of conftest.py."""

import pytest

import sysmlio


def test_every_page_is_pulled(server, drone):
    model = sysmlio.pull(server.url, project="Drone", page_size=100)
    assert not sysmlio.diff(drone, model)
    assert (model.commit, drone.commit, server.tokens) == ("c2", None, [None] * 5)
    assert sysmlio.pull(server.url, "p", branch="main").commit == "c2"


@pytest.mark.parametrize("version", [{"tag": "v1"}, {"commit": "c1"}])
def test_missing_elements_give_a_warning(server, version):
    with pytest.warns(sysmlio.IncompleteModelWarning, match="1 owned element is missing"):
        assert sysmlio.pull(server.url, "Drone", **version).commit == "c1"


def test_a_token_comes_from_the_call_before_the_environment(server, monkeypatch):
    monkeypatch.setenv("SYSMLIO_TOKEN", "ambient")
    for token, sent in [(None, "Bearer ambient"), ("given", "Bearer given"), ("", None)]:
        server.tokens.clear()
        sysmlio.pull(server.url, "Drone", token=token)
        assert set(server.tokens) == {sent}


def test_faults_raise_the_usual_built_in_exceptions(server):
    with pytest.raises(OSError, match="404") as caught:
        sysmlio.pull(f"{server.url}/api", "Drone")
    assert (type(caught.value), caught.value.input) == (sysmlio.ServerError, f"{server.url}/api/projects")
    with pytest.raises(KeyError, match="did you mean `Drone`"):
        sysmlio.pull(server.url, "Dron")
    for keywords in ({"branch": "main", "tag": "v1"}, {"page_size": 0}, {"timeout": -1}, {"timeout": float("nan")}):
        with pytest.raises(ValueError, match=r"only one|above 0"):
            sysmlio.pull(server.url, "Drone", **keywords)


def test_used_projects_can_be_excluded(server):
    sysmlio.pull(server.url, "Drone", page_size=100, exclude_used=True)
    assert [target.endswith("&excludeUsed=true") for target in server.targets] == [False, False, True, True, True]
