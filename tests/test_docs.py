"""Runs the examples of the README and of the pages that have no tests of their own."""

import os
import re
import shutil
import subprocess
import sys
import types
from pathlib import Path

import pytest

from pfschemes import check_scheme
from registries import catalogue_with
from schemes.files import CLIENT, SERVER, digest, write
from support import ROOT, code_blocks


@pytest.fixture
def run(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])

    def call(*command):
        done = subprocess.run(
            command, cwd=tmp_path, env={**os.environ, "PATH": path}, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return call


@pytest.mark.parametrize(
    "block", code_blocks("docs/api.md", "python") + code_blocks("docs/house.md", "python")
)
def test_python_examples(run, tmp_path, block):
    (tmp_path / "example.py").write_text(block)
    assert "Traceback" not in run(sys.executable, "example.py")


@pytest.mark.parametrize(
    "block", code_blocks("docs/verify.md", "sh") + code_blocks("docs/house.md", "sh")
)
def test_verify_examples(run, block):
    assert "VERIFIED" in run("bash", "-e", "-c", block)


def test_the_readme_shows_what_its_first_command_prints(run):
    command = code_blocks("README.md", "sh")[0].rpartition(".venv/bin/")[2]
    assert run("bash", "-c", command).startswith(code_blocks("README.md", "text")[0])


def test_the_readme_tour(run):
    assert run("bash", "-e", "-c", code_blocks("README.md", "sh")[2])


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        text = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", text):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


def test_the_readmes_scheme_and_plugin(tmp_path):
    [scheme], [plugin] = code_blocks("README.md", "yaml"), code_blocks("README.md", "python")
    (tmp_path / "acme.yaml").write_text(scheme)
    assert check_scheme(tmp_path / "acme.yaml").ok
    module = types.ModuleType("readme")
    exec(plugin, vars(module))
    path = write(tmp_path / "streak.yaml", outcome="{plugin: streak}")
    streaks = catalogue_with(readme=module).get(path).roll_range(SERVER, CLIENT, range(30))
    bits = (f"{int.from_bytes(digest(nonce)):0256b}" for nonce in range(30))
    assert streaks.tolist() == [text.index("0") for text in bits]
