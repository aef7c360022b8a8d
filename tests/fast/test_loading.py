"""When the kernel is loaded, compiled and saved, and what happens when it cannot be."""

import hashlib
import multiprocessing
import os
import subprocess
import sys
import textwrap

import numpy as np
import pytest

import pfschemes
from pfschemes_fast.digests import WORTH_COMPILING, WORTH_LOADING, WORTH_SAVING, FastDigests
from pfschemes_fast.sha2 import VARIANTS
from support import code_blocks

pytest.importorskip("numba")
machine_code = pytest.importorskip("pfschemes_fast.machine_code")


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    """A cache folder with the SHA-256 kernel in it."""
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NUMBA_CACHE_DIR", str(folder))
        machine_code.new_kernel(VARIANTS["sha256"])
    return folder


@pytest.fixture(autouse=True)
def _turned_on(monkeypatch, compiled):
    monkeypatch.delenv("PFSCHEMES_NO_FAST", raising=False)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(compiled))


def takes(fast, job, rows=100, algorithm="sha256"):
    digests = fast(algorithm, None, (np.arange(rows),), rows, job)
    assert digests is None or bytes(digests[7]) == hashlib.sha256(b"7").digest()
    return digests is not None


def in_new_process(code):
    command = [sys.executable, "-W", "error", "-c", textwrap.dedent(code)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()


def test_a_small_job_is_declined_until_the_kernel_is_loaded():
    fast = FastDigests()
    assert [takes(fast, job) for job in (WORTH_LOADING - 1, WORTH_LOADING, 100)] == [0, 1, 1]


def test_small_jobs_add_up():
    fast, rows = FastDigests(), WORTH_LOADING // 3 + 1
    assert [takes(fast, rows, rows) for _ in range(3)] == [0, 0, 1]


def test_other_algorithms_are_declined():
    assert not takes(FastDigests(), 10**9, algorithm="sha384")


@pytest.mark.parametrize("switch", ["PFSCHEMES_NO_FAST", "NUMBA_DISABLE_JIT"])
def test_it_can_be_turned_off(monkeypatch, switch):
    monkeypatch.setenv(switch, "1")
    assert not takes(FastDigests(), 10**9)


def test_a_damaged_file_is_replaced_once_a_job_repays_it(monkeypatch, compiled, tmp_path):
    (good,) = (compiled / "pfschemes").iterdir()
    damaged = tmp_path / "pfschemes" / good.name
    damaged.parent.mkdir()
    damaged.write_bytes(good.read_bytes()[:-100])
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    fast = FastDigests()
    assert [takes(fast, job) for job in (WORTH_SAVING - 1, WORTH_SAVING)] == [0, 1]
    assert list(damaged.parent.iterdir()) == [damaged]
    assert takes(FastDigests(), WORTH_LOADING)


def test_it_works_with_nowhere_to_save(monkeypatch, tmp_path):
    # Permissions would not stop root, but nobody can make a folder inside a file.
    (tmp_path / "file").touch()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "file"))
    fast = FastDigests()
    assert [takes(fast, job) for job in (WORTH_COMPILING - 1, WORTH_COMPILING)] == [0, 1]


def test_a_read_only_install_saves_in_the_users_cache(monkeypatch, tmp_path):
    (tmp_path / "__pycache__").touch()
    monkeypatch.setattr(machine_code, "_HERE", tmp_path)
    monkeypatch.delenv("NUMBA_CACHE_DIR")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    assert machine_code.writable_folder() == tmp_path / "cache" / "pfschemes"


def test_code_for_another_processor_is_not_loaded(monkeypatch):
    triple, name, _ = machine_code._processor()
    monkeypatch.setattr(machine_code, "_processor", lambda: (triple, name, "+other"))
    assert machine_code.saved_kernel(VARIANTS["sha256"]) is None


ROLL = """
    import pfschemes
    rolls = pfschemes.get_scheme("stake/dice").roll_range("server", "client", range({count}))
    print(rolls.array().sum(), *(name for name in ("llvmlite", "numba") if sys.modules.get(name)))
"""


def test_saved_code_runs_without_importing_numba_and_its_absence_changes_nothing():
    code = "\n    import sys\n    {first}" + ROLL
    total, *loaded = in_new_process(code.format(first="", count=50_000))
    assert loaded == ["llvmlite"]
    assert in_new_process(code.format(first="sys.modules['numba'] = None", count=50_000)) == [total]
    assert in_new_process(code.format(first="", count=1_000))[1:] == []


def last_roll(count):
    return pfschemes.get_scheme("stake/dice").roll_range("s", "c", range(count)).array()[-1]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_can_go_on():
    expected = last_roll(200_000)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(last_roll, [200_000]).get(60) == expected


def test_the_examples_in_the_docs():
    examples = code_blocks("docs/speed.md", "python")
    assert examples
    names = {}
    for example in examples:
        exec(example, names)
    assert names["counts"].sum() == 1_000_000
