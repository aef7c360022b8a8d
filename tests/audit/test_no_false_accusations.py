"""Honest histories that are easy to misread."""

import json
from decimal import Decimal

import pytest

import pfschemes
from histories import bets, kinds, with_money, without, write_csv
from pfschemes import InputError, Verdict


def renamed(rows, **names):
    return [{names.get(name, name): value for name, value in row.items()} for row in rows]


@pytest.mark.parametrize(
    "text", ["Not yet revealed", "Rotate your seed pair to reveal", "NaN", "not_revealed"]
)
def test_a_placeholder_is_no_seed(text):
    rows = [{**bet, "server_seed": text} for bet in bets(range(5))]
    assert kinds(pfschemes.verify(rows)) == {"seed-not-revealed"}


def test_seed_and_commitment_in_each_others_columns():
    rows = renamed(bets(range(5)), server_seed="commitment", commitment="server_seed")
    [finding] = pfschemes.verify(rows).findings
    assert finding.kind == "inconclusive"
    assert "changed places" in finding.message


@pytest.mark.parametrize(
    ("form", "header"), [("{:.2f}x", "payout"), ("{:.2f}", "Payout (x)"), ("{:.2f}", "payout")]
)
def test_multipliers_under_payout(form, header):
    rows = with_money(bets(range(30)))
    for row in rows:
        row.update(stake="10", payout=form.format(2 * (row["outcome"] < 49.5)))
    report = pfschemes.verify(renamed(rows, payout=header))
    assert report.verdict is not Verdict.FAILED
    assert (report.verdict is Verdict.VERIFIED) == (header == "Payout (x)")


def test_amounts_in_two_currencies_are_not_compared():
    rows = [{**bet, "stake": "100"} for bet in with_money(bets(range(30)))]
    report = pfschemes.verify(renamed(rows, stake="Bet Amount (USD)", payout="Payout (BTC)"))
    assert (report.verdict, report.payouts) == (Verdict.INCOMPLETE, (0, 0, 30))


def test_a_dice_bets_multiplier_is_not_its_target():
    rows = [{**bet, "target": "98"} for bet in with_money(bets(range(30)))]
    assert pfschemes.verify(renamed(rows, target="Target Multiplier")).payouts == (0, 0, 30)


def test_a_crash_bet_may_be_cashed_out_before_its_target():
    bet = {
        "scheme": "bustabit/crash-v2",
        "server_seed": "0xb2acd37fbdb5509926ab5d7329704c840f8467266c90019682f3b260a029bdba",
        "outcome": "1.26",
        "target": "1.25",
        "CashedOut": "1.10",
        "stake": "100",
    }
    assert kinds(pfschemes.verify([{**bet, "payout": "110"}])) == set()
    assert kinds(pfschemes.verify([{**bet, "payout": "105"}])) == {"payout-mismatch"}


def test_a_cash_out_is_no_target_in_dice():
    rows = [{**bet, "Cashout": "2.00"} for bet in with_money(bets(range(30)))]
    assert pfschemes.verify(rows).payouts == (30, 0, 0)


def test_rows_that_name_their_site_or_game_are_not_held_to_another():
    def labelled(rows, site, game):
        return [{**row, "site": site, "game": game} for row in without(rows, "scheme")]

    stake = labelled(bets(range(5), scheme="stake/dice"), "Stake.com", "Classic Dice")
    other = labelled(bets(range(5), seed="b"), "DiceSim", "dice-sha512")
    slots = labelled(bets(range(5), seed="c"), "Stake", "Stake Slots")
    assert kinds(pfschemes.verify(stake + other, scheme="stake/dice")) == set()
    assert kinds(pfschemes.verify(stake + slots, scheme="stake/dice")) == {"inconclusive"}
    stake[0]["outcome"] = 100.5
    assert kinds(pfschemes.verify(stake, scheme="stake/dice")) == {"outcome-mismatch"}


def test_joined_exports_whose_columns_differ(tmp_path):
    rows = with_money(bets(range(10)))
    text = write_csv(tmp_path / "a.csv", rows).read_text()
    (tmp_path / "a.csv").write_text(text + text.replace("bet_id", "Bet ID"))
    assert pfschemes.verify(tmp_path / "a.csv").verdict is Verdict.VERIFIED
    swapped = write_csv(tmp_path / "b.csv", renamed(rows, stake="payout", payout="stake"))
    (tmp_path / "a.csv").write_text(text + swapped.read_text())
    with pytest.raises(InputError, match=r"a\.csv:12: a second header"):
        pfschemes.verify(tmp_path / "a.csv")


def test_results_saved_with_fewer_places():
    rows = [{**bet, "outcome": round(Decimal(str(bet["outcome"])), 1)} for bet in bets(range(20))]
    clean = pfschemes.Source("clean.json", json.dumps(bets(range(5), seed="b")).encode())
    assert kinds(pfschemes.verify(rows, clean)) == {"inconclusive"}
    rows[3]["outcome"] += 1
    assert kinds(pfschemes.verify(rows)) == {"outcome-mismatch"}


@pytest.mark.parametrize(
    ("true", "saved", "fix"),
    [
        ("0012345", "12345", "00-before"),
        ("0012345", "'0012345", "unquote"),
        ("0012345", '="0012345"', "unquote"),
        ("glück", "glÃ¼ck", "utf8"),
    ],
)
def test_a_spreadsheets_damage_to_a_seed_is_diagnosed(true, saved, fix):
    rows = [{**bet, "client_seed": saved} for bet in bets(range(8), client=true)]
    [finding, *_] = pfschemes.verify(rows).findings
    assert finding.details["diagnosis"]["correction"] == f"client_seed={fix}"


def test_a_slip_in_one_rows_seed_gets_a_pointer():
    rows = bets(range(12))
    rows[0]["client_seed"] = "Player"
    [finding] = pfschemes.verify(rows).findings
    assert finding.details["diagnosis"]["correction"] == "client_seed=lower"
