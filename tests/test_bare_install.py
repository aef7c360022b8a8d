"""`verify` and `chain` work with no PyArrow, Numba, SciPy or threads, as in a browser."""

import csv
import json
import subprocess
import sys

import pytest

from chains import reference
from pfschemes.chains.checkpoints import Checkpoints, write_checkpoints
from schemes.files import CLIENT, COMMITMENT, SERVER, dice, write

BARE = """
import sys, threading

def refuse(thread):
    raise RuntimeError("can't start new thread")

threading.Thread.start = refuse
# llvmlite comes with Numba, and would load the machine code that an earlier run saved.
sys.modules.update(dict.fromkeys(["pyarrow", "numba", "llvmlite", "scipy"]))
from pfschemes.cli.main import run
sys.exit(run(sys.argv[1:]))
"""
ROWS = 45_000
HASHES = reference.chain_from(reference.stray("bare"), 8_050)


def bare(*arguments):
    """The exit code and the JSON of a command, which must give no warning."""
    command = [sys.executable, "-c", BARE, *map(str, arguments), "--json"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout, done.stderr
    assert "warning" not in done.stderr.lower()
    return done.returncode, json.loads(done.stdout)


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_a_large_history_is_verified_to_its_last_row(tmp_path, suffix):
    seeds = {"server_seed": SERVER, "commitment": COMMITMENT, "client_seed": CLIENT}
    rows = [
        {"id": f"bet-{nonce:0100}", **seeds, "nonce": nonce, "outcome": dice(nonce), "target": 50}
        for nonce in range(ROWS)
    ]
    rows[-1]["outcome"] = dice(ROWS)
    path = tmp_path / f"history.{suffix}"
    with path.open("w", newline="") as file:
        if suffix == "csv":
            csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
        else:
            file.writelines(json.dumps(row) + "\n" for row in rows)
    assert path.stat().st_size > 9 * 2**20
    scheme = write(tmp_path / "dice.yaml", bet="{wins: outcome < target, multiplier: 2}")
    code, report = bare("verify", path, "--scheme", scheme)
    assert (code, report["outcomes"]["matched"]) == (1, ROWS - 1)
    assert [finding["kind"] for finding in report["findings"]] == ["outcome-mismatch"]


@pytest.fixture
def chain(tmp_path):
    """A scheme whose first 8,000 games have checkpoints, enough to be offered to a batch digest."""
    hashes = list(map(bytes.fromhex, HASHES[::100]))
    write_checkpoints(Checkpoints("sha256 {server_seed}", hashes, 8_000, 100), tmp_path)
    keys = {"algorithm": "sha256", "anchors": [{"hash": HASHES[0], "game": 0}]}
    path = tmp_path / "crash.yaml"
    path.write_text(json.dumps({"title": "Mine", "extends": "bustabit/crash-v2", "chain": keys}))
    return path


def test_a_game_is_walked_to_its_anchor(chain):
    code, found = bare("chain", chain, HASHES[8_050])
    outcome = reference.OUTCOMES["bustabit/crash-v2"](HASHES[8_050])
    assert (code, found["game"], found["outcome"]) == (0, 8_050, outcome)


def test_a_chain_is_summarized(chain):
    code, found = bare("chain", chain, "--summary")
    [summary] = found["chains"]
    outcomes = list(map(reference.OUTCOMES["bustabit/crash-v2"], HASHES[1:8_001]))
    assert (code, summary["games"], summary["highest"]["outcome"]) == (0, 8_000, max(outcomes))
    assert summary["counts"]["under 1.01"] == outcomes.count(1)
