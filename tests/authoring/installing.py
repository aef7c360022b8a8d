"""Makes plugins visible the way pip does, for a fresh process."""

import os
import subprocess
import sys

from support import Result


def install(folder, name, source):
    """A module in `folder`, with the metadata that gives it an entry point."""
    (folder / f"plugin_{name}.py").write_text(source, encoding="utf-8")
    info = folder / f"pfschemes_{name}-1.2.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: pfschemes-{name}\nVersion: 1.2\n")
    (info / "entry_points.txt").write_text(f"[pfschemes]\n{name} = plugin_{name}\n")


def python(folder, *arguments):
    """Run Python in `folder`, with the plugins installed there."""
    environment = {**os.environ, "PYTHONPATH": str(folder), "PYTEST_ADDOPTS": ""}
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    return Result(done.returncode, done.stdout, done.stderr)


def pfschemes(folder, *arguments):
    return python(folder, "-m", "pfschemes", *arguments)
