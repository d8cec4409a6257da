"""The package and the command against longeron, a real server, on the loopback interface.

These tests are never skipped. `cargo xtask test python` installs longeron and builds the command.
"""

import contextlib
import io
import json
import os
import re
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

import sysmlio

KITE = """
package Kite {
    part def Sail;
    part def Line;
    part sail : Sail;
}
"""


@pytest.fixture
def folder(tmp_path, tmp_path_factory, monkeypatch):
    """A folder with one SysML file, away from the user's settings and repositories."""
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.delenv("SYSMLIO_TOKEN", raising=False)
    # longeron needs some ten seconds to warm up its parser. With one cache, only the first test pays for that.
    monkeypatch.setenv("LONGERON_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "longeron-cache"))
    # A git hook that runs the tests sets variables which lead to its own repository.
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    folder = tmp_path / "kite"
    folder.mkdir()
    (folder / "kite.sysml").write_text(KITE)
    return folder


@pytest.fixture
def command(root):
    program = os.environ.get("SYSMLIO_COMMAND", root / "target/debug/sysmlio")
    return lambda *arguments: subprocess.run([program, *arguments], capture_output=True, text=True, timeout=120)


@contextlib.contextmanager
def serving(folder):
    """Runs longeron on a free port, and gives its URL."""
    longeron = Path(sys.executable).with_name("longeron")
    arguments = [longeron, "serve", folder, "--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as server:
        try:
            log = ""
            while not (announcement := re.search(r"running on (http://127\.0\.0\.1:[1-9]\d*)", log)):
                line = server.stderr.readline()
                assert line, f"longeron has ended:\n{log}"
                log += line
            yield announcement[1]
        finally:
            server.kill()


def commit_to_git(folder):
    def git(*arguments):
        author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        return subprocess.check_output(["git", *author, *arguments], cwd=folder, text=True).strip()

    git("init", "--quiet")
    git("add", ".")
    git("commit", "--quiet", "--message", "Change the kite")
    return git("rev-parse", "HEAD")


def definitions(model):
    return sorted(definition.name for definition in model.all("PartDefinition"))


def post_commit(url, difference):
    with urllib.request.urlopen(f"{url}/projects", timeout=120) as reply:
        [project] = json.load(reply)
    body = io.BytesIO()
    difference.write_commit(body)
    headers = {"Content-Type": "application/json"}
    request = urllib.request.Request(f"{url}/projects/{project['@id']}/commits", body.getvalue(), headers)
    urllib.request.urlopen(request, timeout=120).close()


def test_a_folder_with_history_is_pulled_and_takes_a_commit(folder):
    first = commit_to_git(folder)
    (folder / "kite.sysml").write_text(KITE.replace("Line", "Reel"))
    second = commit_to_git(folder)
    (folder / "kite.sysml").write_text(KITE.replace("Line", "Spar"))
    with serving(folder) as url:
        for wanted, commit, name in [(first, first, "Line"), ("HEAD", second, "Reel"), (None, "working", "Spar")]:
            pulled = sysmlio.pull(url, "kite", commit=wanted)
            assert (pulled.commit, definitions(pulled)) == (commit, sorted([name, "Sail"]))
        with pytest.raises(sysmlio.ServerError, match=r"404 Not Found \(unknown commit 'absent'\)$"):
            sysmlio.pull(url, "kite", commit="absent")
        with pytest.raises(sysmlio.UnknownNameError, match="there is none to choose from"):
            sysmlio.pull(url, "kite", branch="main")

        edited = pulled.copy()
        edited.find("Kite::sail").declared_name = "mainsail"
        edited.add_member(edited.find("Kite"), "PartDefinition", declared_name="Tail")
        edited.remove(edited.all("FeatureTyping")[0])
        difference = sysmlio.diff(pulled, edited)
        assert difference.commit_warnings() == []
        post_commit(url, difference)
        changed = sysmlio.pull(url, "kite")
        assert definitions(changed) == ["Sail", "Spar", "Tail"]
        assert changed.find("Kite::mainsail").label == "part mainsail"


def test_the_command_lists_and_pulls_a_folder_without_history(folder, command):
    with serving(folder) as url:
        [project] = json.loads(command("projects", url, "--json").stdout)
        assert re.fullmatch(f"{project['@id']}  [-0-9]{{10}}  kite .*\n", command("projects", url).stdout)

        output = folder.parent / "pulled.json"
        run = command("pull", url, "--project", "kite", "--page-size", "3", "--exclude-used", "-o", output)
        assert re.fullmatch(r"sysmlio: pulled \d+ elements of kite .* at commit working\n", run.stderr)
        pulled = sysmlio.load(output)
        assert definitions(pulled) == ["Line", "Sail"]
        assert not sysmlio.diff(pulled, sysmlio.pull(url, project["@id"]))
