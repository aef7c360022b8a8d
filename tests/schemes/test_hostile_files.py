"""A file from a stranger is refused with little work and memory, by `roll` and `check` alike.

The work is counted, so the machine's speed does not matter. benchmarks/hostile.py has the times.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from schemes.hostile import FILES

pytest.importorskip("resource", reason="no memory cap on this system")

# No file may take more than this, in a roll of 5,000 bets or in a check.
MOST_WORK = {
    "row operations": 60_000_000,
    "digests": 600_000,
    "bytes hashed": 400_000_000,
    "calls": 7_000_000,
}
# "Row operations" are by the evaluator's own prices. If a price is lost, that count stays the same
# while the formula runs for longer. So each file also has its own bound on the calls of Python and
# C functions: twice what it usually takes. These are in thousands, and are 20 if not listed.
USUAL_CALLS = {
    "nested loops": 580,
    "endless rejection": 40,
    "hopeless rejection": 570,
    "hopeless rejection by row": 40,
    "long rejection": 580,
    "long rejections": 350,
    "long rejections by row": 1_900,
    "many rejections": 650,
    "many digests": 4_100,
    "a digest for each choice": 4_400,
    "many far reads": 550,
    "wide products": 27,
    "wide quotients": 60,
    "wide negations": 42,
    "wide to doubles": 1_600,
    "wide powers": 53,
    "shared combs": 23,
    "wide sorts": 67,
    "wide floors": 73,
    "wide output": 120,
    "slow rounding": 530,
    "significant digits": 130,
    "doubling steps": 480,
    "doubling steps never used": 480,
    "doubling steps compared": 470,
    "deepening steps": 26,
    "long outcome": 96,
    "in a long list": 1_300,
    "wide in a long list": 440,
    "index a long list": 330,
    "shuffle a long list": 330,
    "draw a long list": 1_500,
    "look in a long table": 420,
    "miss in a long table": 1_400,
    "wide key in a table": 480,
    "long bands": 1_500,
    "long weights": 1_600,
    "pick rows": 760,
    "compare words": 1_000,
    "sort words": 330,
    "join numbers": 360,
    "join text": 330,
    "text output": 440,
    "dear requirements": 1_100,
    "dear fractions": 370,
    "long message": 340,
    "long messages for many digests": 5_000,
    "many values": 130,
    "many vectors": 150,
    "many bad vectors": 160,
    "many unknown keys": 190,
    "many steps": 510,
    "many long formulas": 200,
    "many near misses": 3_800,
    "many near fields": 680,
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    paths = [tmp_path_factory.mktemp("hostile") / "hostile.yaml" for _ in FILES]
    for path, text in zip(paths, FILES.values(), strict=True):
        path.write_text(text)
    # Threads and the compiler reserve address space that they never use, and the cap counts it.
    lean = ("OPENBLAS_NUM_THREADS", "MALLOC_ARENA_MAX", "PFSCHEMES_NO_FAST", "PFSCHEMES_NO_PLUGINS")
    environment = {**os.environ, **dict.fromkeys(lean, "1")}
    script = Path(__file__).with_name("count_work.py")
    printed = subprocess.check_output([sys.executable, script, *paths], env=environment)
    return dict(zip(FILES, json.loads(printed), strict=True))


@pytest.mark.parametrize("name", FILES)
def test_refused_with_bounded_work(results, name):
    for command, codes in (("roll", (2, 3)), ("check", (1,))):
        code, message, work = results[name][command]
        assert code in codes, command
        assert "error: " in message, command
        for measure, amount in work.items():
            assert amount <= MOST_WORK[measure], (command, measure)
        assert work["calls"] <= 2 * 1000 * USUAL_CALLS.get(name, 20), command


def test_every_kind_of_work_is_counted(results):
    """The file reads on until it has had the 2,048 digests that one bet may have."""
    _, _, work = results["many digests"]["check"]
    assert work.keys() == MOST_WORK.keys()
    assert work["digests"] == 2_048
    assert work["bytes hashed"] == sum(len(f"sc:0:{cursor}") for cursor in range(2_048))
