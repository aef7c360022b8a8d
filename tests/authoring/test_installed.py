"""pfschemes as users get it: installed in a clean environment, and run far from the checkout."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from support import ROOT, SHARED

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the commands are a POSIX shell's")

DICESIM = (
    "pfschemes roll dicesim/dice-sha512 --server-seed dicesim-example-server-seed-0001 "
    "--client-seed my-client-seed --nonce 0 --explain"
)


class Environment:
    """A new virtual environment. It borrows every package of this one but pfschemes itself."""

    def __init__(self, folder):
        self.home, borrowed = folder / "venv", folder / "borrowed"
        venv.create(self.home, symlinks=True)
        borrowed.mkdir()
        for package in Path(sysconfig.get_path("purelib")).iterdir():
            if "pfschemes" not in package.name:
                (borrowed / package.name).symlink_to(package)
        (next(self.home.glob("lib/*/site-packages")) / "borrowed.pth").write_text(str(borrowed))
        for tool in ("pip", "pytest"):
            script = self.home / "bin" / tool
            script.write_text(f'#!/bin/sh\nexec python -P -m {tool} "$@"\n')
            script.chmod(0o755)

    def run(self, command, folder, *, check=True):
        variables = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "PYTEST"))}
        variables["PATH"] = f"{self.home / 'bin'}{os.pathsep}{os.environ['PATH']}"
        # Nothing is downloaded. pip reads this "0" as turning build isolation off.
        variables |= {"PIP_NO_INDEX": "1", "PIP_NO_BUILD_ISOLATION": "0"}
        done = subprocess.run(
            command, shell=True, cwd=folder, env=variables, capture_output=True, text=True
        )
        assert not check or done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
        return done.stdout


@pytest.fixture(scope="session")
def from_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    environment = Environment(folder)
    environment.run("pip install --no-compile *.whl", folder)
    return environment


@pytest.fixture(scope="session")
def from_git(tmp_path_factory):
    if not (ROOT / ".git").exists() or not shutil.which("git"):
        pytest.skip("this is not a git checkout")
    folder = tmp_path_factory.mktemp("git")
    environment = Environment(folder)
    environment.run(f"pip install --no-compile {shlex.quote(f'git+{ROOT.as_uri()}')}", folder)
    return environment


@pytest.mark.parametrize("source", ["from_wheel", "from_git"])
def test_it_works_outside_the_checkout(request, tmp_path, source):
    environment = request.getfixturevalue(source)
    explained = environment.run(DICESIM, tmp_path)
    assert "b9a461ca" in explained
    assert explained.endswith("= 72.52\n")
    for plugin in json.loads(environment.run("pfschemes plugins --json", tmp_path)):
        assert Path(plugin["location"]).is_relative_to(environment.home)
        assert plugin["failures"] == []
    if SHARED.is_dir():
        vectors = shlex.quote(str(SHARED / "vectors" / "duel" / "dice.jsonl"))
        report = json.loads(
            environment.run(f"pfschemes verify {vectors} --json", tmp_path, check=False)
        )
        assert report["outcomes"]["matched"] == report["bets"] > 0


def test_a_scaffolded_plugin_installs_is_found_and_passes_its_tests(from_wheel, tmp_path):
    from_wheel.run("pfschemes new plugin Lucky_7", tmp_path)
    from_wheel.run("pip install ./Lucky_7", tmp_path)
    plugins = json.loads(from_wheel.run("pfschemes plugins --json", tmp_path))
    (plugin,) = (plugin for plugin in plugins if plugin["name"] == "lucky-7")
    assert Path(plugin["location"]).is_relative_to(from_wheel.home)
    assert plugin["adds"]["schemes"] == ["lucky-7/dice", "lucky-7/lottery"]
    report = json.loads(from_wheel.run("pfschemes verify Lucky_7/tests/bets.csv --json", tmp_path))
    assert (report["verdict"], report["bets"]) == ("verified", 4)
    assert "6 passed" in from_wheel.run("pytest", tmp_path / "Lucky_7")
    from_wheel.run("pip uninstall -y pfschemes-lucky-7", tmp_path)


def test_the_tutorial_runs_as_it_is_written(from_wheel, tmp_path):
    """A block that follows `path`: goes into that file. In output, ... stands for anything."""
    tutorial = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    blocks = re.findall(r"(?:`([^`\n]+)`:\n\n)?^```(\w+)\n(.*?)^```$", tutorial, re.M | re.S)
    assert len(blocks) == tutorial.count("```") / 2
    for name, language, text in blocks:
        if language == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", text, re.M):
                printed = from_wheel.run(command, tmp_path, check=not shown.startswith("error"))
                pattern = ".*".join(map(re.escape, re.split(r"\.\.\.\n?", shown)))
                assert re.fullmatch(pattern, printed, re.S), f"{command}\n{printed}"
        elif language == "diff":
            old, new = (line[1:] for line in text.splitlines())
            (tmp_path / name).write_text((tmp_path / name).read_text().replace(old, new))
        else:
            (tmp_path / name).write_text(text)
