"""A script: runs `roll` and `check` on scheme files, and prints as JSON the work that each took.

It has a process of its own, because it caps its memory at 300 MiB more than starting up took.
"""

import cProfile
import io
import json
import resource
import signal
import sys
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import jsonschema  # noqa: F401 - loaded here, so that no file is charged for it

import pfschemes.lint.checker  # noqa: F401 - the same
from pfschemes.batches import row_bytes, take_pieces
from pfschemes.cli.main import run
from pfschemes.formula.run import Run
from pfschemes.schemes import adapters

BETS = "--server-seed", "s", "--client-seed", "c", "--count", "5000"
# A guard against hanging, and no measure of speed: the slowest file takes a twentieth of this.
HANG_SECONDS = 100

work = Counter()
spend, digests = Run.spend, adapters.digests


def counted_spend(evaluation, operations):
    spend(evaluation, operations)
    work["row operations"] += operations * evaluation.rows


def counted_digests(part, bets, key, message):
    [first_row] = row_bytes(take_pieces(key + message, slice(1)), 1)
    work["digests"] += bets.rows
    work["bytes hashed"] += bets.rows * len(first_row)
    return digests(part, bets, key, message)


def hung(*_):
    raise RuntimeError("still running")


def attempt(*arguments):
    out, err, profile = io.StringIO(), io.StringIO(), cProfile.Profile()
    work.clear()
    signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
    with redirect_stdout(out), redirect_stderr(err):
        try:
            code = profile.runcall(run, list(arguments))
        except Exception as error:
            code = repr(error)
    signal.setitimer(signal.ITIMER_PROF, 0)
    work["calls"] = sum(function.callcount for function in profile.getstats())
    return code, (err.getvalue() + out.getvalue())[:2000], dict(work)


def main(paths):
    Run.spend, adapters.digests = counted_spend, counted_digests
    signal.signal(signal.SIGPROF, hung)
    if sys.platform == "linux":
        size = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (size + 300 * 2**20,) * 2)
    # Loads what the commands load on first use.
    attempt("roll", paths[0], *BETS)
    results = [
        {"roll": attempt("roll", path, *BETS), "check": attempt("check", path)} for path in paths
    ]
    print(json.dumps(results))


if __name__ == "__main__":
    main(sys.argv[1:])
