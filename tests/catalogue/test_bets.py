"""The bet rules, against amounts worked out from the sites' published formulas."""

from fractions import Fraction as F  # noqa: N817

import pytest

from catalogue.records import judged, record
from pfschemes import Outcomes, get_scheme, verify
from pfschemes._util.row_errors import RowErrors

TOWER = ["100", "010", "001"] * 3 + ["100"]


def over(target):
    return {"condition": "over", "target": target}


def under(target):
    return {"condition": "under", "target": target}


def due(scheme_id, outcome, terms, stake):
    """What the rule pays, or None if it does not cover the bet."""
    rule = get_scheme(scheme_id).bet
    settlement = rule.settle(Outcomes.of([outcome], RowErrors(1)), terms, F(stake))
    return None if settlement.errors.any() else settlement.exact_payouts()[0]


@pytest.mark.parametrize(
    ("scheme_id", "outcome", "terms", "stake", "expected"),
    [
        ("dicesim/dice-sha256", 50.51, over(50.5), 1, 2),
        ("dicesim/dice-sha512", 49.5, under(49.5), 1, 0),
        ("stake/dice", 50.51, over(50.5), 1, 2),
        ("stake/primedice", 50.5, over(50.5), 1, 0),
        ("primedice/dice", 50.5, over(50.49), 1, 2),
        ("primedice/dice", 50.49, over(50.49), 1, 0),
        ("bitsler/dice", 0, under(0.01), 1, 9900),
        ("just-dice/dice", 50.5, over(50.4999), 1, 2),
        ("duckdice/dice", 5050, over(5049), 1, 2),
        ("duckdice/dice", 5050, over(50.49), 1, None),
        ("freebitcoin/roll", 5251, over(5250), 1, 2),
        ("freebitcoin/roll", 4749, under(4750), 1, 2),
        ("cryptogames/dice", 50.4, over(50.399), 1, 2),
        ("999dice/dice", 499499, under(499500), 1, 2),
        ("yolodice/dice", 999999, over(299999), "0.00000010", "0.00000014"),
        ("stake/limbo", 2, {"target": 2}, 3, 6),
        ("stake/limbo-v1", 1.99, {"target": 2}, 3, 0),
        ("stake/plinko", 0.2, {}, 5, 1),
        ("stake/wheel", 49.5, {}, 2, 99),
        ("duel/dice", 50.01, over(50), 1, "1.9981998"),
        ("duel/dice", 99.99, {**over(99.93), "edge": 0.01}, 1, "1414.427142857142857143"),
        ("duel/dice", 50, over(5000), 1, None),
        ("duel/limbo", 2.002002, {"target": 2}, 1, 0),
        ("duel/limbo", 2.002003, {"target": 2}, 1, 2),
        ("duel/crash", 2, {"target": 2}, 1, "1.998"),
        ("duel/mines", [3], {"mines": 1, "picks": [0, 1, 2, 4, 5]}, 1, "1.24875"),
        ("duel/mines", [3], {"mines": 1, "picks": [0, 3]}, 1, 0),
        ("duel/mines", [3], {"mines": 1, "picks": [0, 0]}, 1, None),
        ("duel/beef", [10], {"difficulty": "easy", "steps": 10}, 1, "1.984"),
        ("duel/beef", [9], {"difficulty": "easy", "steps": 10}, 1, 0),
        ("duel/castle-roulette", 5, {"target": 16}, 1, 16),
        ("duel/castle-roulette", 6, {"target": 16}, 1, 0),
        ("liqd/dice", 10, {"lower": 10, "upper": 17}, 1, "14.14285714"),
        ("liqd/dice", 17, {"lower": 10, "upper": 17}, 1, 0),
        ("liqd/dice", 17, {"lower": 10, "upper": 44, "inverted": True}, 1, 0),
        ("liqd/dice", 44, {"lower": 10, "upper": 44, "inverted": True}, "3e-8", "4e-8"),
        ("liqd/limbo", 1.01, {"target": 1.01}, 100, 101),
        ("liqd/mines", [1, 2], {"mines": 2, "picks": [25]}, 100, "107.608695"),
        ("housebets/limbo", 1.5, {"target": 1.5}, "3e-8", "4e-8"),
        ("housebets/mines", [0, 1], {"mines": 2, "picks": [24]}, 100, "107.60869565"),
        ("housebets/mines", [0], {"mines": 1, "picks": [25]}, 1, None),
        ("housebets/mines", [0], {"mines": 1, "tiles": 49, "picks": [25]}, 1, "1.010625"),
        ("housebets/road", [5], {"difficulty": "easy", "steps": 5}, 1, "1.2375"),
        ("housebets/coinflip", "THH", {"flips": 3, "picks": ["T", "H", "H"]}, 1, "7.92"),
        ("housebets/coinflip", "THH", {"flips": 3, "picks": ["T", "H", "T"]}, 1, 0),
        ("500casino/towers", TOWER, {"difficulty": "easy", "picks": [1, 2]}, 1666, 3383),
        ("500casino/towers", TOWER, {"difficulty": "easy", "picks": [1, 1]}, 1666, 0),
        ("500casino/towers", TOWER, {"difficulty": "easy", "picks": [1]}, "1.5", None),
        ("500casino/towers", ["10"] * 10, {"difficulty": "medium", "picks": [2]}, 1, None),
    ],
)
def test_what_is_due(scheme_id, outcome, terms, stake, expected):
    assert due(scheme_id, outcome, terms, stake) == (None if expected is None else F(expected))


@pytest.mark.parametrize("difficulty", ["easy", "medium", "hard"])
def test_each_row_of_a_tower_returns_95_percent_wherever_one_steps(difficulty):
    layouts = get_scheme("500casino/towers").constants["layouts"][difficulty]
    for place in range(len(layouts[0])):
        terms = {"difficulty": difficulty, "picks": [place]}
        paid = [due("500casino/towers", [layout] * 10, terms, 1000) for layout in layouts]
        assert [amount == 0 for amount in paid] == [layout[place] == "1" for layout in layouts]
        assert sum(paid) == 950 * len(layouts)


def test_satoshidice_says_only_who_wins():
    rule = get_scheme("satoshidice/dice-2012").bet
    outcomes = Outcomes.of([31999, 32000], RowErrors(2))
    assert rule.settle(outcomes, {"target": 32000}).wins.tolist() == [True, False]
    assert not rule.pays


@pytest.mark.parametrize("scheme_id", ["stake/dice", "primedice/dice", "bitsler/dice"])
@pytest.mark.parametrize(
    ("stake", "payout", "expected"),
    [
        ("1.00000000", "33.33333333", "verified"),
        # The multiplier cut to two places.
        ("1.00000000", "33.33000000", "inconclusive"),
        # The multiplier cut, and then the amount, which loses a whole unit.
        ("0.00000003", "0.00000099", "inconclusive"),
        ("0.03", "0.99", "inconclusive"),
        ("1.00000000", "33.00000000", "failed"),
        ("1.00000000", "0", "failed"),
    ],
)
def test_only_rounding_excuses_a_short_dice_payout(scheme_id, stake, payout, expected):
    bet = record(scheme_id, {"edge": 0.01}, where=lambda roll: roll < 2.97)
    assert judged({**bet, **under(2.97), "stake": stake, "payout": payout}) == expected


def test_a_tie_at_stake_dice_may_pay_or_not():
    bet = record("stake/dice")
    for payout in ("0", "2"):
        assert judged({**bet, **over(bet["outcome"]), "stake": 1, "payout": payout}) == "verified"


def test_duel_limbo_may_lose_just_above_its_target_on_a_greater_edge():
    bet = record("duel/limbo", where=lambda result: 2.005 < result < 2.02)
    lost = {**bet, "target": 2, "stake": "1000", "payout": "0"}
    assert judged(lost) == "inconclusive"
    assert judged({**lost, "params": {"edge": 0.001}}) == "failed"
    assert judged({**lost, "target": 1.5}) == "failed"


def test_a_payout_without_a_known_rule_is_not_checked():
    bet = {**record("stake/mines", {"mines": 3}), "stake": "1", "payout": "0"}
    assert verify([bet]).as_dict()["payouts"] == {"matched": 0, "mismatched": 0, "unchecked": 1}
