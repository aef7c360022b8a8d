"""The benchmarks' baselines must do the same job as pfschemes, or their ratios mean nothing."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

from pfschemes import get_scheme
from support import ROOT

BENCHMARKS = ROOT / "benchmarks"
SEEDS, ROUNDS = ("5c1d" * 16, "client"), 1_200


def output(*command):
    return subprocess.run(
        list(map(str, command)), capture_output=True, text=True, check=True
    ).stdout


def rolls(name, **params):
    return get_scheme(str(name)).roll_range(*SEEDS, range(ROUNDS), params).array()


@pytest.mark.parametrize("bits", [256, 512])
def test_dice_in_c(bits, tmp_path):
    try:
        output("cc", BENCHMARKS / "baselines/dice.c", "-o", tmp_path / "dice", "-lcrypto")
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("needs a C compiler and OpenSSL's headers")
    total = round(100 * rolls(f"dicesim/dice-sha{bits}").sum())
    assert int(output(tmp_path / "dice", bits, *SEEDS, ROUNDS)) == total


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_games_in_node():
    deck = get_scheme("stake/hilo").constants["deck"]
    expected = {
        "plinko": (rolls("stake/plinko-path", rows=16) == "R").sum(axis=1),
        "mines": rolls("stake/mines", mines=3).ravel(),
        "deck": [deck.index(card) for card in rolls(BENCHMARKS / "deck.yaml")[:, -1]],
    }
    for game, results in expected.items():
        counts = json.loads(output("node", BENCHMARKS / "baselines/games.js", game, *SEEDS, ROUNDS))
        assert counts == np.bincount(results, minlength=52).tolist(), game


def test_the_command_runs_and_its_histories_verify():
    jobs = ["csv", "xlsx"]
    table = output(sys.executable, BENCHMARKS / "run.py", *jobs, "--scale", 0.001, "--repeats", 1)
    assert table.startswith("Hardware: ")
    assert table.count("| `verify`, all checks") == len(jobs)
