import json
import random

import pytest

from histories import bets, kinds, sha256, without
from pfschemes import Source, Verdict, verify

TWO_SEEDS = bets(range(10)) + bets(range(10), "b", minute=5)
SEEDS = [TWO_SEEDS[0]["server_seed"], TWO_SEEDS[-1]["server_seed"]]


def test_a_verdict_has_no_truth_value():
    report = verify(TWO_SEEDS)
    assert report.verdict is Verdict.VERIFIED
    for thing in (report, report.verdict):
        with pytest.raises(TypeError):
            bool(thing)


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(reversed(SEEDS)),
        "Server Seed,Date\n" + "\n".join(f"{seed},2026-03-01" for seed in SEEDS),
        json.dumps([{"server_seed": seed} for seed in SEEDS]),
        # Each under the other's hash, as in a record of a rotation.
        json.dumps({sha256(SEEDS[0]): SEEDS[1], sha256(SEEDS[1]): SEEDS[0]}),
    ],
)
def test_seeds_are_joined_by_hashing(text):
    report = verify(without(TWO_SEEDS, "server_seed"), seeds=Source("seeds", text.encode()))
    assert (report.verdict, report.commitments) == (Verdict.VERIFIED, (2, 0, 0))


def test_one_given_seed_is_not_held_against_other_commitments():
    report = verify(without(TWO_SEEDS, "server_seed"), server_seed=SEEDS[0])
    assert (report.outcomes, kinds(report)) == ((10, 0, 10), {"seed-not-revealed"})
    assert "rotate it, then run this again" in report.findings[0].message


def test_one_given_commitment_is_not_held_against_other_seeds():
    report = verify(without(TWO_SEEDS, "commitment"), commitment=sha256(SEEDS[0]))
    assert (report.commitments, kinds(report)) == ((1, 0, 1), {"no-commitment"})


@pytest.mark.parametrize(
    "stand_in", ["", "hidden", "N/A", "****", SEEDS[0][:8] + "...", sha256(SEEDS[0]).upper()]
)
def test_stand_ins_for_a_seed_accuse_nobody(stand_in):
    assert kinds(verify([{**row, "server_seed": stand_in} for row in bets(range(5))])) == {
        "seed-not-revealed"
    }


def test_commitments():
    rows = bets(range(5))
    assert kinds(verify([{**row, "commitment": "ab" * 32} for row in rows])) == {
        "commitment-mismatch"
    }
    assert kinds(verify([{**row, "commitment": row["commitment"][:20]} for row in rows])) == {
        "inconclusive"
    }


def test_a_guessed_commitment_rule_cannot_fail(tmp_path):
    (path := tmp_path / "mine.yaml").write_text(
        'message: "{client_seed}:{nonce}:0"\n'
        'digest: {algorithm: hmac-sha512, key: "{server_seed}"}\n'
        "outcome: floor(fraction() * 10001) / 100\n"
    )
    rows = without(bets(range(5)), "scheme")
    assert verify(rows, scheme=str(path)).verdict is Verdict.VERIFIED
    report = verify([{**row, "commitment": "ab" * 32} for row in rows], scheme=str(path))
    assert (report.commitments.mismatched, kinds(report)) == (1, {"inconclusive"})


def missing(report):
    gaps = (finding.details["ranges"] for finding in report.findings if finding.kind == "nonce-gap")
    return sorted(
        nonce for ranges in gaps for first, last in ranges for nonce in range(first, last + 1)
    )


@pytest.mark.parametrize("seed", range(25))
def test_gaps_against_sets(seed):
    chance = random.Random(seed)
    played = {
        client: sorted(chance.sample(range(30), chance.randint(1, 12)))
        for client in "xyz"[: 1 + seed % 3]
    }
    rows = [row for client, nonces in played.items() for row in bets(nonces, client=client)]
    chance.shuffle(rows)
    spans = {nonce for nonces in played.values() for nonce in range(nonces[0], nonces[-1])}
    assert missing(verify(without(rows, "time"))) == sorted(spans.difference(*played.values()))


def test_missing_nonces_are_recomputed():
    rows = bets(range(6))
    [gap] = verify(rows[:2] + rows[4:]).findings
    assert gap.details["recomputed"] == [
        {"nonce": it["nonce"], "outcome": it["outcome"]} for it in rows[2:4]
    ]


def test_a_late_start_is_a_gap_unless_the_export_may_have_begun_there():
    rows = bets(range(20, 30)) + bets(range(4, 10), "b", minute=5)
    assert missing(verify(rows)) == [0, 1, 2, 3]
    assert missing(verify(without(rows, "time"))) == [0, 1, 2, 3]
    assert verify(without(rows, "time", "bet_id")).verdict is Verdict.VERIFIED
    assert (
        verify([{**row, "account": row["commitment"]} for row in rows]).verdict is Verdict.VERIFIED
    )


def test_a_huge_gap_is_counted_and_not_walked():
    rows = without(bets([0], "a") + bets([1], "a"), "time")
    rows[1].update(nonce=10**17, server_seed="")
    assert [it.details["missing"] for it in verify(rows).findings if it.kind == "nonce-gap"] == [
        10**17 - 1
    ]


def test_a_nonce_twice():
    rows = bets(range(5))
    again = {**rows[2], "bet_id": "another", "time": "2026-03-02T00:00:00Z"}
    assert [(it.kind, it.nonce, it.line) for it in verify([*rows, again]).findings] == [
        ("nonce-reused", 2, 6)
    ]
    assert kinds(verify(without([*rows, again], "bet_id"))) == {"nonce-repeated"}
    overlap = verify(rows[:4], rows[2:])
    assert (overlap.verdict, overlap.bets, overlap.duplicates) == (Verdict.VERIFIED, 5, 2)


def test_two_exports_with_different_ids_accuse_nobody():
    rows = bets(range(5))
    other = [{**row, "bet_id": row["nonce"]} for row in rows]
    exports = [Source(name, json.dumps(it).encode()) for name, it in (("a", rows), ("b", other))]
    assert (verify(*exports).verdict, verify(*exports).duplicates) == (Verdict.VERIFIED, 5)


def test_a_seed_that_comes_back():
    rows = TWO_SEEDS + bets(range(10, 20), minute=9)
    assert [(it.kind, it.line) for it in verify(rows).findings] == [("seed-reused", 21)]
    assert kinds(verify(without(rows, "time"))) == {"seed-reused"}


def test_what_is_not_reuse():
    new_client = (
        bets(range(5)) + bets(range(5), client="other", minute=1) + bets(range(5, 9), minute=2)
    )
    by_nonce = sorted(without(TWO_SEEDS, "time"), key=lambda row: row["nonce"])
    for rows in (new_client, by_nonce, TWO_SEEDS[::-1]):
        assert verify(rows).verdict is Verdict.VERIFIED
