"""Runs docs/recipes.md, and compares what it prints with what the page shows."""

import doctest
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest


def run_commands(block, environment):
    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        done = subprocess.run(
            ["sh", "-c", command], env=environment, capture_output=True, encoding="utf-8", check=False
        )
        assert (done.returncode, done.stdout) == (0, expected), f"{command}\n{done.stderr}"


def test_every_recipe_prints_what_the_page_shows(root, tmp_path, monkeypatch):
    if "SYSMLIO_COMMAND" not in os.environ:
        pytest.skip("SYSMLIO_COMMAND is not set")
    shutil.copy(root / "examples/drone.sysml", tmp_path)
    monkeypatch.chdir(tmp_path)
    search_path = f"{Path(os.environ['SYSMLIO_COMMAND']).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {"PATH": search_path, "HOME": str(tmp_path), "GIT_CONFIG_NOSYSTEM": "1"}
    page = (root / "docs/recipes.md").read_text(encoding="utf-8")
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    assert {language for language, _ in blocks} == {"console", "pycon"}
    names = {}
    for language, block in blocks:
        if language == "console":
            run_commands(block, environment)
            continue
        examples = doctest.DocTestParser().get_doctest(block, names, "recipes.md", None, 0)
        results = doctest.DocTestRunner().run(examples, clear_globs=False)
        assert (results.failed, results.attempted) == (0, block.count(">>> "))
        names = examples.globs
