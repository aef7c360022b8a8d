import itertools
import math
from collections import Counter
from decimal import Decimal

import pytest

from histories import bets, kinds, wins, with_money, without, write_csv
from pfschemes import Verdict, verify
from pfschemes.audit.luck import win_distribution


def history(count=40, **terms):
    return with_money(bets(range(count)), **{"targets": ("49.5", "33.33", "70"), **terms})


def reduce_payout(row, by):
    row["payout"] = f"{Decimal(row['payout']) - Decimal(by):f}"


def test_shortfall_is_exact_and_by_currency():
    rows = history()
    first, second, third = wins(rows)[:3]
    third["currency"] = "ETH"
    for row, amount in ((first, "0.00000123"), (second, "0.0001"), (third, "0.00000050")):
        reduce_payout(row, amount)
    report = verify(rows)
    assert report.shortfall == {"btc": Decimal("0.00010123"), "eth": Decimal("0.0000005")}
    assert (report.payouts, kinds(report)) == ((37, 3, 0), {"payout-mismatch"})


@pytest.mark.parametrize(
    ("stake", "payout", "short"),
    [
        ("0.13", "0.18", False),
        ("0.13", "0.17", True),
        ("0.130", "0.180", True),
        ("0.0175", "0.0246", True),
        ("70000", "98999.91", False),
        ("70000", "98999.90", True),
        ("0.13", "9", False),
    ],
)
def test_short_by_a_unit_and_a_millionth(stake, payout, short):
    row = wins(history(targets=["70"]))[0] | {"stake": stake, "payout": payout}
    assert verify([row], params={"edge": 0.01}).payouts.mismatched == short


def test_an_assumed_edge_accuses_nobody_until_it_is_confirmed():
    rows = history(edge="0.02")
    assert kinds(verify(rows)) == {"inconclusive"}
    assert verify(rows, params={"edge": "0.02"}).verdict is Verdict.VERIFIED
    assert kinds(verify(rows, params={"edge": "0.01"})) == {"payout-mismatch"}
    assert kinds(verify(history()[:30] + rows[30:])) == {"payout-mismatch"}


def test_a_win_paid_nothing_always_fails():
    assert kinds(verify([wins(history())[0] | {"payout": "0"}])) == {"payout-mismatch"}


def test_a_column_of_profits_accuses_nobody():
    rows = history()
    for row in wins(rows):
        reduce_payout(row, row["stake"])
    report = verify(rows, params={"edge": 0.01})
    assert kinds(report) == {"inconclusive"}
    assert "profit" in report.findings[0].message


def test_payouts_that_no_rule_covers_are_said_to_be_unchecked(cli, tmp_path):
    result = cli("verify", write_csv(tmp_path / "bets.csv", without(history(), "target")))
    assert result.code == 3
    assert "40 payouts were not checked" in result.out.splitlines()[0]
    assert "the target is missing" in result.out


def test_a_fifth_of_the_wins_removed():
    rows = history(400, targets=["49.5"])
    removed = wins(rows)[1::5]
    report = verify([row for row in rows if row not in removed])
    [finding] = [it for it in report.findings if it.kind == "skipped-wins"]
    assert 0.1 < finding.details["p_value"] / 0.495 ** len(removed) < 10
    assert report.verdict is Verdict.INCOMPLETE


def test_bets_missing_at_random_are_only_a_gap():
    assert kinds(verify([row for row in history(400) if row["nonce"] % 7 != 3])) == {"nonce-gap"}


def test_picked_seeds():
    rows = []
    for minute in range(20):
        tries = (with_money(bets(range(20), f"{minute}.{it}", minute=minute)) for it in range(8))
        rows += min(tries, key=lambda played: len(wins(played)))
    [finding] = verify(rows).findings
    assert finding.kind == "unlucky-seeds"
    assert "p = " in finding.message


def test_a_quiet_test_says_what_it_could_have_missed():
    [test] = verify(history(400, targets=["49.5"])).statistics
    assert test.expected_wins == pytest.approx(198, abs=5)
    # 4.26 standard deviations to raise the alarm, and 0.84 more to do so four times in five.
    assert test.detectable_wins == pytest.approx(5.1 * math.sqrt(400 * 0.495 * 0.505), rel=0.03)


def test_win_distribution_against_enumeration():
    chances = [0.25, 0.25, 0.5, 0.5, 0.5, 0.125, 1, 0]
    expected = Counter()
    for won in itertools.product((0, 1), repeat=len(chances)):
        expected[sum(won)] += math.prod(
            p if it else 1 - p for p, it in zip(chances, won, strict=True)
        )
    lowest, found = win_distribution(Counter(chances))
    assert dict(enumerate(found, lowest)) == pytest.approx(+expected)
