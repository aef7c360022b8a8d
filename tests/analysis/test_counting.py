"""Exact figures, against running the scheme on every possible digest or against combinatorics."""

import random
from collections import Counter
from math import comb

import numpy as np
import pytest

import pfschemes
from pfschemes.analysis.tracing import Model
from pfschemes.batches import Batch, BetColumns
from pfschemes.formula.stream import StreamColumns


def every_outcome(scheme, width):
    """The outcomes for all values of the digest's first `width` bits."""
    words = (np.arange(2**width, dtype=np.uint32) << (32 - width)).astype(">u4")
    digests = words.view(np.uint8).reshape(-1, 4)
    inputs = BetColumns(Batch(len(digests), "seed", "client", 0), scheme.constants)
    source = StreamColumns(lambda index: digests, endless=False)
    return scheme.calculation.outcomes(source, inputs)


def counted(scheme):
    trace = Model(scheme, 32, uniform_digest=True).trace({})
    return trace.distribution(trace.outcome)


def random_formula(rng, leaves, depth):
    if not depth:
        return rng.choice([*leaves, *leaves, str(rng.randint(1, 900)), "0.37", "(-41)"])
    a, b, c = (random_formula(rng, leaves, rng.randrange(depth)) for _ in range(3))
    return rng.choice(
        [
            *(f"({a} {symbol} {b})" for symbol in ("+", "-", "*", "/", "//", "%", "<", "==")),
            *(f"min({a}, {b})", f"max({a}, {b})", f"abs({a})", f"sqrt({a})", f"(-{a})"),
            *(f"floor({a} / 97, 1)", f"round({a} / 1000)", f"round({a}, digits=2)"),
            f"({a} if {b} > {c} else {c})",
            f"({a} > 200 and {b} < 3000 or not {c})",
            f"band([[-9e99, 3], [900, 1], [50, 7]], {a})",
        ]
    )


@pytest.mark.parametrize("seed", range(60))
def test_random_formulas_match_enumeration(scheme_file, seed):
    rng = random.Random(seed)
    steps = rng.choice([{"u": "bits(14)"}, {"u": "bits(9)", "v": "bits(5)"}])
    formula = f"{random_formula(rng, list(steps), 4)} + {random_formula(rng, ['u'], 2)} + u // 4000"
    scheme = pfschemes.get_scheme(scheme_file(formula, steps=steps))
    outcomes = every_outcome(scheme, 14).tolist()
    expected = Counter(float(outcome) for outcome in outcomes if outcome is not None)
    if not expected:
        with pytest.raises(pfschemes.InputError, match="no outcome"):
            pfschemes.analyze(scheme)
        return
    found = counted(scheme)
    chances = Counter()
    for value, chance in zip(found.values.tolist(), found.chances.tolist(), strict=True):
        chances[float(value)] += chance
    wrong = sum(abs(expected[value] / 2**14 - chances[value]) for value in {*expected, *chances})
    assert wrong <= found.error + 1e-12
    assert found.error >= outcomes.count(None) / 2**14 - 1e-12


@pytest.mark.parametrize(
    "formula",
    [
        "bits(18) % 1000 / 10",
        "floor((u - 100000) * (u - 100000) / 10**8)",
        "floor(sum([bits(6) / 64**(i + 1) for i in range(3)]) * 1001)",
        "(bits(9) + 512 * bits(9)) % 1000",
        "(u - 100000) ** 2 // 10**8",
        "1 if u == 77777 else 0",
        "floor(99 / (1 - u / 2**18) / 1000)",
        "weighted([['a', 1], ['b', 0], ['c', 30], ['a', 4]])",
    ],
)
def test_chosen_formulas_match_enumeration_exactly(scheme_file, formula):
    steps = {"u": "bits(18)"} if "u " in formula else {}
    scheme = pfschemes.get_scheme(scheme_file(formula, steps=steps, randint="bits(18) % n"))
    expected = Counter(every_outcome(scheme, 18).tolist())
    found = counted(scheme)
    assert found.exact
    assert dict(zip(found.values.tolist(), found.chances * 2**18, strict=True)) == pytest.approx(
        expected, rel=1e-12
    )


def test_one_word_in_2_to_the_52_is_not_missed(scheme_file):
    found = counted(pfschemes.get_scheme(scheme_file("bits(52) == 1234567890123")))
    assert found.chances[1] == 2**-52


def test_a_number_built_from_bytes_is_one_draw(analysed):
    by_bytes = analysed("floor(sum([bits(8) / 256**(i + 1) for i in range(4)]) * 10001) / 100")
    assert by_bytes.rounds == 0
    assert by_bytes.distribution == analysed("floor(fraction() * 10001) / 100").distribution


def test_a_digit_that_is_used_again_is_not_independent(analysed):
    steps = {"a": "bits(8)", "b": "bits(8)"}
    bet = {"wins": "outcome == 1", "multiplier": 1}
    analysis = analysed("a * 256 + b < 2**15 and a < 128", None, 20_000, steps=steps, bet=bet)
    assert analysis.rtp == pytest.approx(0.5, abs=0.02)


CRASH = {"wins": "outcome >= target", "multiplier": "target"}


@pytest.mark.parametrize(
    ("bust", "chance"),
    [
        ("bits(256, at=0) % 101 == 0", 1 / 101),
        ("h % 33 == 0", 1 / 33),
        ("fraction() < 0.25", 1 / 4),
        ("bits(8) % 128 == 0", 1 / 128),
        ("(bits(32, at=0) * 6 + bits(32, at=64)) % 25 == 0", 1 / 25),
    ],
)
def test_instant_busts(analysed, bust, chance):
    outcome = "(1 - bust) * floor((100 * 2**52 - h) / (2**52 - h)) / 100"
    analysis = analysed(outcome, {"target": 2}, steps={"h": "bits(52)", "bust": bust}, bet=CRASH)
    assert (analysis.bet.method, analysis.rounds, analysis.biased) == ("exact", 0, False)
    assert analysis.rtp == pytest.approx((1 - chance) * 2 * 99 / 199, abs=1e-8)


@pytest.mark.parametrize(
    ("steps", "rtp"),
    [
        # The bust takes the top half, which is all the wins; independence would give 0.5.
        ({"h": "bits(52)", "bust": "bits(1, at=0) == 1"}, 0.0),
        ({"h": "bits(52)", "bust": "bits(20, at=0) % 2**19 < 2**18"}, 0.5),
    ],
)
def test_a_bust_that_shares_the_draws_bits_is_simulated(analysed, steps, rtp):
    outcome = "0 if bust else floor(100 / (1 - h / 2**52)) / 100"
    analysis = analysed(outcome, {"target": 2}, 40_000, steps=steps, bet=CRASH)
    assert analysis.bet.method == "simulated"
    assert 2 * analysis.bet.win_chance == pytest.approx(rtp, abs=0.02)
    assert not analysis.biased
    assert any("overlap" in note for note in analysis.notes)


def test_rejection_that_often_runs_out_is_not_called_exact(analysed):
    analysis = analysed(
        "bits(128, below=2**127, otherwise=0) // 2**126",
        rounds=40_000,
        message="{client_seed}:{nonce}",
        bet={"wins": "outcome == 0", "multiplier": 1},
    )
    assert analysis.bet.method == "simulated"
    assert analysis.rtp == pytest.approx(0.25 + 0.75 / 2, abs=0.01)


@pytest.mark.parametrize(
    "hits", ["sum([x in outcome for x in picks])", "sum([x in picks for x in outcome])"]
)
@pytest.mark.parametrize(
    "outcome",
    ["sorted([x + 1 for x in draw(range(40), 10)])", 'shuffle(range(1, 41), 10, start="back")'],
)
def test_keno_is_hypergeometric(analysed, outcome, hits):
    prizes = [0, 0, 1, 3, 20, 400]
    bet = {"params": {"picks": {"type": "array"}}, "multiplier": f"prizes[{hits}]"}
    analysis = analysed(
        outcome, {"picks": "2,3,5,7,40"}, 100, constants={"prizes": prizes}, bet=bet
    )
    ways = sum(prize * comb(5, k) * comb(35, 10 - k) for k, prize in enumerate(prizes))
    assert analysis.bet.method == "exact"
    assert analysis.rtp == pytest.approx(ways / comb(40, 10), abs=1e-12)


def test_a_bet_on_the_order_of_a_draw(analysed):
    bet = {"wins": "outcome[0] < outcome[1] and outcome[1] < outcome[2]", "multiplier": 5}
    assert analysed("draw(range(9), 3)", None, 100, bet=bet).rtp == pytest.approx(5 / 6)


def test_a_draw_by_a_biased_randint_is_not_priced_as_a_fair_one(analysed):
    bet = {"wins": "0 in outcome", "multiplier": 1}
    analysis = analysed("draw(range(6), 1)", None, 50_000, randint="bits(3) % n", bet=bet)
    assert (analysis.biased, analysis.bet.method) == (True, "simulated")
    assert analysis.rtp == pytest.approx(2 / 8, abs=0.01)


def test_a_stake_applies_the_payout_rule(analysed):
    bet = {"wins": "outcome == 0", "multiplier": 1.95, "payout": "floor(stake * multiplier)"}
    assert analysed("randint(2)", bet=bet).rtp == 0.975
    assert analysed("randint(2)", {"stake": 10}, bet=bet).rtp == 0.95
