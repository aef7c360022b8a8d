"""Each innocent slip is named, never passed, and the command that is given puts it right."""

import hashlib
import hmac
import math
import shlex

import pytest

from histories import bets, dice, kinds, limbo, sha256, without, word, write_csv
from pfschemes import Verdict, verify


def changed(rows, **changes):
    return [{**row, **{name: change(row) for name, change in changes.items()}} for row in rows]


def keyed_by_bytes(server, client, nonce):
    digest = hmac.digest(bytes.fromhex(server), f"{client}:{nonce}:0".encode(), "sha512")
    return int.from_bytes(digest[:4]) * 10001 // 2**32 / 100


def rounded(*bet):
    return math.floor(word(*bet, "sha512") / 2**32 * 10001 + 0.5) / 100


ROWS = bets(range(1, 21))
SLIPS = {
    "nonce=+1": changed(ROWS, nonce=lambda row: row["nonce"] - 1),
    "nonce=-1": changed(ROWS, nonce=lambda row: row["nonce"] + 1),
    "seeds=swap": changed(
        ROWS, server_seed=lambda it: it["client_seed"], client_seed=lambda it: it["server_seed"]
    ),
    "client_seed=strip": changed(ROWS, client_seed=lambda row: "player "),
    "client_seed=space-before": changed(
        bets(range(20), client=" player"), client_seed=lambda row: "player"
    ),
    "client_seed=lower": changed(ROWS, client_seed=lambda row: "Player"),
    "server_seed=hex": bets(range(20), game=keyed_by_bytes),
    "outcome=/100": changed(ROWS, outcome=lambda row: round(row["outcome"] * 100)),
    "rounding=round": bets(range(20), game=rounded),
    "edge=2": bets(range(20), scheme="stake/limbo", game=lambda *bet: limbo(*bet, kept=0.98)),
    "scheme=dicesim/dice-sha256": bets(range(20), game=lambda *bet: dice(*bet, "sha256")),
}


@pytest.mark.parametrize("fix", SLIPS)
def test_slip(cli, tmp_path, fix):
    path = write_csv(tmp_path / "my bets.csv", SLIPS[fix] + bets(range(5), "b", "stake/dice"))
    result = cli("verify", path, "--json")
    assert result.code == 3
    assert result.json["findings"][0]["kind"] == "inconclusive"
    diagnosis = result.json["findings"][0]["diagnosis"]
    assert (diagnosis["correction"], diagnosis["sure"]) == (fix, True)
    assert diagnosis["command"] in result.json["findings"][0]["message"]
    again = cli(*shlex.split(diagnosis["command"])[1:])
    assert again.code == 0
    assert "not checked as recorded" in again.out


def test_a_fit_that_changes_partway_names_the_bet(cli, tmp_path):
    rows = bets(range(15)) + changed(bets(range(16, 30)), nonce=lambda row: row["nonce"] - 1)
    report = cli("verify", write_csv(tmp_path / "bets.csv", rows), "--json").json
    diagnosis = report["findings"][0]["diagnosis"]
    assert "All 14 bets from nonce 15" in diagnosis["explanation"]
    assert cli(*shlex.split(diagnosis["command"])[1:], "--json").json["outcomes"]["matched"] == 29


def test_a_bet_that_a_variant_happens_to_fit_is_not_explained():
    rows = bets(range(40))
    rows[20]["outcome"] = rows[21]["outcome"]
    [group] = verify(rows).groups
    assert (group.kind, group.diagnosis) == ("outcome-mismatch", None)


def test_a_changed_result_stands_out_from_a_slip():
    rows = changed(bets(range(1, 41)), nonce=lambda row: row["nonce"] - 1)
    rows[20]["outcome"] = 100.5
    assert [it.nonce for it in verify(rows).findings if "diagnosis" not in it.details] == [20]


def test_one_bet_is_excused_by_a_slip_that_chance_cannot_explain(cli):
    [row] = bets([5])
    seeds = [
        "--server-seed",
        row["server_seed"],
        "--client-seed",
        "player",
        "--commitment",
        row["commitment"],
    ]
    result = cli(
        "verify", "--scheme", row["scheme"], *seeds, "--nonce", 4, "--outcome", row["outcome"]
    )
    assert result.code == 3
    assert "matches with each nonce raised by 1" in result.out
    assert (
        cli(*shlex.split(result.out.partition("that way: pfschemes")[2].splitlines()[0])).code == 0
    )


def test_another_era_that_fits_the_whole_stretch_is_inconclusive():
    old = bets(range(1500), scheme="stake/limbo", game=lambda *bet: limbo(*bet, steps=10**8))
    report = verify(without(old, "scheme"), scheme="stake/limbo")
    assert report.outcomes.mismatched > 0
    assert (report.verdict, kinds(report)) == (Verdict.INCOMPLETE, {"inconclusive"})
    assert "--scheme stake/limbo-v1" in report.findings[0].message


def test_a_commitment_to_the_bytes_of_a_seed():
    rows = changed(
        ROWS, commitment=lambda row: hashlib.sha256(bytes.fromhex(row["server_seed"])).hexdigest()
    )
    assert rows[0]["commitment"] != sha256(rows[0]["server_seed"])
    [group] = verify(rows).groups
    assert group.command.endswith("--correct commitment=hex")
    assert verify(rows, corrections=["commitment=hex"]).verdict is Verdict.VERIFIED


@pytest.mark.parametrize("text", ["nonce=up", "colour=red", "nonce=+1@no/such"])
def test_a_wrong_correction_is_refused(cli, tmp_path, text):
    result = cli("verify", write_csv(tmp_path / "bets.csv", ROWS), "--correct", text)
    assert (result.code, "--correct" in result.err) == (2, True)
