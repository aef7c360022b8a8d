"""Published findings, reproduced from the catalogue's files alone."""

from fractions import Fraction
from math import comb

import pytest

import pfschemes
from pfschemes import analyze


def by_name(analysis):
    return {test.name: test for test in analysis.tests}


def test_bcgame_video_poker_favours_pairs_while_single_cards_pass():
    analysis = analyze("bcgame/video-poker")
    tests = by_name(analysis)
    assert analysis.biased
    assert tests["each pair in the first 5"].failed
    assert tests["each pair in the first 5"].estimate == pytest.approx(1.30, abs=0.03)
    assert not tests["single items"].failed
    assert not tests["each item in each place"].failed


def test_a_small_sample_shows_the_pairs_taken_together():
    assert by_name(analyze("bcgame/video-poker", rounds=10_000))["all pairs"].failed


def test_stake_video_poker_is_clean():
    analysis = analyze("stake/video-poker")
    assert not analysis.biased
    assert by_name(analysis)["each pair in the first 5"].detectable < 1.30


def test_gamdom_returns_less_than_it_says():
    analysis = analyze("gamdom/crash")
    assert (analysis.rounds, analysis.biased) == (0, False)
    assert analysis.rtp == pytest.approx(0.98, abs=1e-8)
    assert analysis.bet.below_advertised
    for bet in analysis.by_setting[1:]:
        target = bet.params["target"]
        assert bet.rtp == pytest.approx(0.99 * 0.98 * target / (target - 0.02), abs=1e-6)


def test_bustabit_returns_what_it_says():
    analysis = analyze("bustabit/crash")
    assert [bet.rtp for bet in analysis.by_setting] == pytest.approx([0.99] * 9, abs=1e-9)
    assert not any(bet.below_advertised for bet in analysis.by_setting)


def test_towers_charges_its_edge_on_every_row():
    table = analyze("500casino/towers").by_setting
    assert len(table) == 30
    for bet in table:
        rows = len(bet.params["picks"])
        assert (bet.method, bet.below_advertised) == ("exact", rows > 1)
        assert bet.rtp == pytest.approx(0.95**rows, abs=1e-12)
    assert round(100 * (1 - table[-1].rtp), 2) == 40.13


def test_freebitcoin_ends_are_half_as_likely():
    analysis = analyze("freebitcoin/roll")
    (found,) = analysis.evenness
    assert analysis.biased
    assert (found.odd, found.odd_count) == ((0, 10000), 2)
    assert found.odd_ratio == pytest.approx(0.5, abs=1e-5)


def test_dicesim_under_49_5():
    analysis = analyze("dicesim/dice-sha512", {"target": 49.5, "condition": "under"})
    winning_words = -(-4950 * 2**32 // 10001)
    assert analysis.rtp == pytest.approx(float(Fraction(winning_words, 2**32) * 2), abs=1e-12)
    assert f"{analysis.rtp:.3%}" == "98.990%"
    assert not analysis.biased


def test_plinko_follows_the_binomial_at_every_setting():
    multipliers = pfschemes.get_scheme("stake/plinko").constants["multipliers"]
    table = analyze("stake/plinko").by_setting
    assert len(table) == 36
    for bet in table:
        rows = bet.params["rows"]
        prizes = multipliers[bet.params["risk"]][str(rows)]
        expected = sum(comb(rows, slot) * prize for slot, prize in enumerate(prizes)) / 2**rows
        assert bet.rtp == pytest.approx(expected, abs=1e-12)


def test_a_long_shot_in_mines_is_exact():
    analysis = analyze("housebets/mines", {"mines": 12, "picks": list(range(13))}, rounds=1000)
    assert analysis.bet.win_chance == pytest.approx(1 / comb(25, 12), rel=1e-9)
    assert analysis.rtp == pytest.approx(0.99, abs=1e-9)


@pytest.mark.parametrize(
    "scheme",
    [
        *("bcgame/classic-dice", "bcgame/crash", "bcgame/mines", "blaze/double", "duel/beef"),
        *("duel/dice", "housebets/baccarat", "liqd/dice", "liqd/limbo", "primedice/dice"),
        *("roobet/crash", "stake/darts", "stake/diamonds", "stake/dragon-tower", "stake/keno"),
        *("stake/limbo", "stake/pump", "stake/wheel", "stake/zoo"),
    ],
)
def test_fair_games_pass_and_the_simulation_agrees_with_the_count(scheme):
    analysis = analyze(scheme, rounds=20_000)
    assert analysis.frequencies_checked
    assert not analysis.biased
    if analysis.simulated_bet:
        low, high = analysis.simulated_bet.interval
        assert low < analysis.rtp < high
