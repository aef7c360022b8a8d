import importlib.util
import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support import ROOT, code_blocks

EXAMPLES = ROOT / "examples" / "strategies"
FLAT = "chance = 49.5 nextbet = 0.01 function dobet() end"


@pytest.fixture
def saved(simulate, tmp_path):
    """The path of a run file, with `edit` applied to its content."""

    def save(edit=lambda run: None, *options):
        path = tmp_path / "run.json"
        assert simulate(FLAT, "--out", path, *options).code == 0
        run = json.loads(path.read_text())
        edit(run)
        path.write_text(json.dumps(run))
        return path

    return save


def test_the_examples_replay_in_a_new_process_and_are_ranked(simulate, tmp_path):
    summaries = {}
    for script in EXAMPLES.glob("*.lua"):
        path = tmp_path / f"{script.stem}.json"
        summaries[str(path)] = simulate(
            script, "--json", "--out", path, "--runs", 3, bets=3000
        ).json
        assert json.loads(path.read_text()).items() >= summaries[str(path)].items()
    command = [sys.executable, "-m", "pfschemes", "replay", "--json", *summaries]
    ranked = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert [run["rank"] for run in ranked] == [1, 2, 3]
    assert [run["file"] for run in ranked] == sorted(
        summaries, key=lambda name: -summaries[name]["profit"]
    )
    assert all(run.items() >= summaries[run["file"]].items() for run in ranked)


def test_a_file_of_version_1_still_replays(cli):
    assert cli("replay", Path(__file__).with_name("version-1.json")).code == 0


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (lambda run: run.update(profit=9), "profit: it claims 9"),
        (lambda run: run.update(profit=run["profit"] + 1e-15), "profit: it claims"),
        (lambda run: run.update(seeds=True), "seeds: it claims True"),
        (lambda run: run.update(bets=20), "places more"),
        (lambda run: run.update(bets=10**9), "its settings rule out"),
        (lambda run: run.pop("wagered"), "wagered: it claims nothing"),
        (lambda run: run.update(prize=1), "prize: it claims 1"),
        (lambda run: run["stand_ins"].update(tip=1), "stand_ins.tip"),
        (lambda run: run.update(script=run["script"] + " -- the same bets"), "edited"),
        (lambda run: run.update(client_seed="other"), "edited"),
        (lambda run: run.update(scheme="other.yaml"), "edited"),
        (lambda run: run["settings"].update(balance="1.0"), "edited"),
        (lambda run: run["settings"].update(bets=True), "whole number"),
        (lambda run: run.update(settings=[]), "not all there"),
    ],
)
def test_an_edited_run_is_rejected(cli, saved, edit, reason):
    result = cli("replay", saved(edit), "--json")
    assert (result.code, result.json) == (1, [])
    assert result.err.startswith("rejected: ")
    assert reason in result.err


def test_a_key_stated_twice_is_rejected(cli, saved):
    path = saved()
    path.write_text('{"profit": 1000, ' + path.read_text()[1:])
    assert cli("replay", path).code == 1


def test_a_file_that_cannot_be_checked_is_not_called_false(cli, saved, tmp_path):
    (junk := tmp_path / "junk.json").write_text("[" * 100_000)
    result = cli("replay", junk, saved(), tmp_path / "absent.json", "--json")
    assert (result.code, len(result.json)) == (1, 1)
    assert (result.err.count("could not check: "), "rejected" in result.err) == (2, False)


def test_refusals(cli, saved, tmp_path):
    def refusal(*arguments):
        result = cli("replay", *arguments)
        assert result.code == 2
        return result.err

    assert "a newer pfschemes" in refusal(saved(lambda run: run.update(version=2)))
    assert "past the limit of 199" in refusal(saved(), "--max-bets", 199)
    assert "limit of 8 MiB" in refusal(saved(lambda run: run.update(script=" " * 2**23)))


def test_a_scheme_file_is_loaded_only_when_the_user_names_it(cli, saved, tmp_path):
    (scheme := tmp_path / "own.yaml").write_text("title: Own\nextends: dicesim/dice-sha256\n")
    path = saved(lambda run: None, "--scheme", scheme)
    assert "pass that with --scheme" in cli("replay", path).err
    assert cli("replay", path, "--scheme", scheme).code == 0


def test_a_run_file_saved_again_as_utf_16_replays(cli, saved):
    path = saved()
    path.write_text(path.read_text(), encoding="utf-16")
    assert cli("replay", path).code == 0


def test_the_summary_and_the_chart(simulate, tmp_path):
    result = simulate(
        FLAT + " tip('x', 1) print('hello')", "--chart", tmp_path / "c.svg", "--runs", 2
    )
    for words in ("hello", "200 bets", "expected loss     0.02 (1%", "tip (1)", "chance of ruin"):
        assert words in result.out
    assert ElementTree.parse(tmp_path / "c.svg").find("{*}polyline") is not None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--balance", "lots"], "the balance must be a number"),
        (["--balance", "NaN"], "the balance must be a number"),
        (["--bets", "0"], "bets must be a whole number from 1"),
        (["--server-seed", ""], "the server seed must be text, and not empty"),
        (["-p", "egde=0"], 'no parameter "egde"'),
        (["-p", "target=5"], "set by the script"),
        (["--out", "test.lua"], "is an input"),
        (["--out", "no/run.json"], "there is no folder"),
        (["--client-seed", "=1+1", "--history", "bets.csv"], "name a .jsonl history"),
    ],
)
def test_wrong_calls(simulate, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    result = simulate(FLAT, *options)
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert message in result.err


def test_a_failed_run_leaves_an_earlier_history_alone(simulate, tmp_path):
    (history := tmp_path / "bets.csv").write_text("earlier")
    assert simulate(FLAT + " dobet = error", "--history", history).code == 2
    assert history.read_text() == "earlier"
    assert len(list(tmp_path.iterdir())) == 2


def test_without_lupa(simulate, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    assert 'pip install ".[lua]"' in simulate(FLAT).err


def test_the_manual(cli, tmp_path, monkeypatch, play):
    shutil.copytree(EXAMPLES, tmp_path / "examples" / "strategies")
    monkeypatch.chdir(tmp_path)
    lines = "".join(code_blocks("docs/strategies.md", "sh")).replace("\\\n", "").splitlines()
    results = [cli(*shlex.split(line)[1:]) for line in lines if line.startswith("pfschemes ")]
    assert {result.code for result in results} == {0}
    assert results[0].out == code_blocks("docs/strategies.md", "text")[0]
    for block in code_blocks("docs/strategies.md", "lua"):
        assert play(block)["bets"] == 5
    for block in code_blocks("docs/strategies.md", "python"):
        exec(block, {})
