"""A file from a stranger is refused quickly and in little memory, by `roll` and `check` alike."""

import json
import os
import subprocess
import sys

import pytest

from schemes.hostile import FILES

resource = pytest.importorskip("resource", reason="no memory cap on this system")

# These hash for about a second before a limit stops them, so only the runner's alarm bounds them.
SLOW_TO_REFUSE = ("long messages for many digests", "long rejections by row")

# One process runs them all, under a cap on memory beyond what starting up took. Time is the
# processor's, so a busy machine does not count against it.
RUNNER = """
import contextlib, io, json, resource, signal, sys, time
import jsonschema, pfschemes.lint.checker
from pfschemes.cli.main import run

if sys.platform == "linux":
    size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (size + 300 * 2**20,) * 2)

def overdue(*_):
    raise RuntimeError("still running")

def attempt(*arguments):
    out, err, start = io.StringIO(), io.StringIO(), time.process_time()
    signal.setitimer(signal.ITIMER_PROF, 5)
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            code = run(list(arguments))
        except Exception as error:
            code = repr(error)
    signal.setitimer(signal.ITIMER_PROF, 0)
    return code, (err.getvalue() + out.getvalue())[:2000], time.process_time() - start

signal.signal(signal.SIGPROF, overdue)
bets = "--server-seed", "s", "--client-seed", "c", "--count", "5000"
print(json.dumps([
    {"roll": attempt("roll", path, *bets), "check": attempt("check", path)} for path in sys.argv[1:]
]))
"""


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    paths = [tmp_path_factory.mktemp("hostile") / "hostile.yaml" for _ in FILES]
    for path, text in zip(paths, FILES.values(), strict=True):
        path.write_text(text)
    # Threads and the compiler reserve address space that they never use, and the cap counts it.
    lean = ("OPENBLAS_NUM_THREADS", "MALLOC_ARENA_MAX", "PFSCHEMES_NO_FAST", "PFSCHEMES_NO_PLUGINS")
    environment = {**os.environ, **dict.fromkeys(lean, "1")}
    printed = subprocess.check_output([sys.executable, "-c", RUNNER, *paths], env=environment)
    return dict(zip(FILES, json.loads(printed), strict=True))


@pytest.mark.parametrize("name", FILES)
def test_refused_within_a_second(results, name):
    for command, codes in (("roll", (2, 3)), ("check", (1,))):
        code, message, seconds = results[name][command]
        assert code in codes, command
        assert "error: " in message, command
        assert seconds < 1 or name in SLOW_TO_REFUSE, command
