"""Histories made by others, with the answers that came with them."""

import json

import pytest

from support import SHARED, needs_shared

pytestmark = needs_shared
HISTORIES = SHARED / "histories"
EXPECTED = HISTORIES / "cases" / "expected.json"


def cases_in(path):
    return json.loads(path.read_text()) if path.exists() else [{"name": "absent"}]


CASES, EDGES = cases_in(EXPECTED), cases_in(HISTORIES / "verdicts" / "expected.json")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(cli, monkeypatch, case):
    monkeypatch.chdir(EXPECTED.parent)
    result = cli("verify", "--json", *case["args"])
    assert result.code in case["exit_codes"]
    assert case["mentions"] in (result.out + result.err).lower()
    if result.code == 2:
        assert not result.out
        return
    report = result.json
    assert report["verdict"] in case["verdicts"]
    assert sum(report["outcomes"].values()) == report["bets"]
    for counts in ("outcomes", "commitments"):
        assert report[counts].items() >= case[counts].items()
    found = {finding["kind"] for finding in report["findings"]}
    assert found >= set(case["must"])
    assert not found & set(case["must_not"])
    if case["where"]:
        wanted = {"kind": case["must"][0], **case["where"]}
        assert any(finding.items() >= wanted.items() for finding in report["findings"])


@pytest.mark.parametrize("case", EDGES, ids=lambda case: case["name"])
def test_case_at_the_edge_of_a_verdict(cli, monkeypatch, case):
    monkeypatch.chdir(HISTORIES / "verdicts")
    assert cli("verify", *case["args"]).code in case["exit_codes"], case["why"]


@pytest.mark.parametrize(
    ("arguments", "verdict", "outcomes", "commitments"),
    [
        ("real/duel-plinko.json --only results", "verified", (100, 0, 0), 2),
        ("real/bcgame-crash.xlsx --scheme bcgame/crash-v3", "incomplete", (188, 0, 0), 0),
        ("real/stake-darts.json --scheme stake/darts", "incomplete", (120, 0, 0), 0),
        ("stake-archive.json --seeds stake-archive.seeds.json", "incomplete", (8, 0, 1), 4),
    ],
)
def test_real_file(cli, monkeypatch, arguments, verdict, outcomes, commitments):
    monkeypatch.chdir(HISTORIES)
    report = cli("verify", "--json", *arguments.split()).json
    assert report["verdict"] == verdict
    assert tuple(report["outcomes"].values()) == outcomes
    assert report["commitments"]["matched"] == commitments


def test_links_of_the_spreadsheet_hold(cli):
    sheet = HISTORIES / "real" / "bcgame-crash.xlsx"
    report = cli("verify", "--json", sheet, "--scheme", "bcgame/crash-v3").json
    assert report["schemes"][0]["chain"] == {"anchored": 0, "links": 187}


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("satoshidice-bets.html", "HTML"),
        ("satoshidice-secrets.txt", "no header"),
        ("stake-limbo.inputs.txt", "no header"),
        ("stake-limbo.results.txt", "no header"),
    ],
)
def test_other_layouts_get_a_message(cli, name, cause):
    result = cli("verify", HISTORIES / "real" / name, "--scheme", "stake/limbo")
    assert result.code == 2
    assert cause in result.err


def test_one_changed_digit_fails_at_its_line(cli, tmp_path):
    lines = (SHARED / "vectors" / "duel" / "dice.jsonl").read_text().splitlines()
    bet = json.loads(lines[2])
    lines[2] = json.dumps({**bet, "outcome": round(bet["outcome"] + 0.01, 2)})
    (path := tmp_path / "dice.jsonl").write_text("\n".join(lines))
    result = cli("verify", "--json", path, SHARED / "vectors" / "stake" / "mines.jsonl")
    [failure] = [it for it in result.json["findings"] if it["level"] == "failed"]
    assert (result.code, failure["file"], failure["line"]) == (1, str(path), 3)
