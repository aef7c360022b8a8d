"""What counts as bias, and whether the tests measure what they say."""

import numpy as np
import pytest
from scipy import stats

import pfschemes
from pfschemes.analysis.significance import run_tests
from pfschemes.analysis.tallies import DealTally, OutcomeCells, SeriesTally

BYTES = "sum([bits(8) / 256**(i + 1) for i in range(4)])"


@pytest.mark.parametrize("rounds", [None, 60_000])
@pytest.mark.parametrize(
    ("outcome", "biased"),
    [
        ("bits(8) % 100", True),
        ("bits(16) % 10000 / 100", True),
        ("bits(20) % 10000 / 100", True),
        ("floor(fraction(8) * 100) + 1", True),
        ("floor(fraction(8) * 10000) / 100", True),
        ("round(fraction() * 36)", True),
        ("randint(256) % 100", True),
        ("[bits(3) % 6 + 1 for die in range(2)]", True),
        ("(bits(8) * 256 + bits(8)) % 10000", True),
        ("bits(32) // 7 % 128 % 100", True),
        ("bits(32) % 100 % 37", True),
        ("randint(255) % 100", True),
        ("min(bits(14), 9999) / 100", True),
        ("randint(37) % 2", False),
        ("bits(32) // 7 % 100", False),
        ("bits(8, below=200) % 100", False),
        ("bits(32) % 10001 / 100", False),
        ("floor(fraction() * 100, 2)", False),
        ("floor(bits(32) / (2**32 - 1) * 100)", False),
        ("fraction()", False),
        ("randint(6) + randint(6)", False),
        ("(randint(15) + 6) // 7", False),
        ("min(randint(13) + 1, 10)", False),
        ("floor(fraction() * fraction() * 100)", False),
        ("weighted([['gold', 1], ['tin', 999]])", False),
        ("max(1, floor(0.99 / (1 - fraction(52)), 2))", False),
        ("[randint(6), 10 + randint(6), 20 + randint(6)]", False),
        (f"floor({BYTES} * 10001) / 100", False),
    ],
)
def test_verdicts(analysed, outcome, biased, rounds):
    assert analysed(outcome, rounds=rounds).biased is biased


def test_a_few_rounds_clear_nothing():
    assert not pfschemes.analyze("bcgame/video-poker", rounds=3).frequencies_checked


def test_an_unseen_jackpot_is_not_held_against_a_game(analysed):
    bet = {"multiplier": "30000 if outcome < 1 else 0.94", "advertised_return": 0.99}
    analysis = analysed("floor(fraction() * fraction() * 10**7)", rounds=2000, bet=bet)
    assert (analysis.bet.method, analysis.bet.below_advertised) == ("simulated", False)
    assert any("too rare" in note for note in analysis.notes)


@pytest.mark.parametrize("seed", [22, 29])
def test_the_interval_of_a_long_shot_holds_its_exact_return(seed):
    analysis = pfschemes.analyze(
        "stake/plinko", {"rows": 16, "risk": "high"}, rounds=1000, seed=seed
    )
    low, high = analysis.simulated_bet.interval
    assert low < analysis.rtp < high


def test_one_byte_modulo_100_is_counted_and_seen(analysed):
    analysis = analysed("bits(8) % 100", rounds=50_000)
    assert analysis.distribution["probabilities"] == [3 / 256] * 56 + [2 / 256] * 44
    assert {"each value", "frequencies"} <= {test.name for test in analysis.tests if test.failed}


def test_a_randint_that_never_gives_its_last_value(analysed):
    analysis = analysed("randint(37)", randint="floor(fraction() * (n - 1))")
    assert [(found.biased, found.odd_count, found.odd_ratio) for found in analysis.evenness] == [
        (True, 1, 0)
    ]


def test_a_modulus_of_a_rounded_double(analysed):
    assert analysed("floor(float(bits(64)) % 16)", rounds=2000).biased


def test_a_shuffle_by_short_keys_is_caught(analysed):
    keys = "sorted([bits(3) * 8 + card for card in range(8)])"
    assert analysed(f"[key % 8 for key in {keys}]", rounds=50_000).biased


def test_an_unhashed_message_is_not_taken_as_uniform(analysed):
    keys = {"message": "{nonce}:{server_seed}", "digest": {"algorithm": "none"}}
    analysis = analysed("bits(32) % 16", rounds=5000, **keys)
    assert analysis.biased
    assert analysis.distribution is None


def test_an_outcome_of_unknown_design_is_not_called_unbiased(cli):
    result = cli("analyze", "rogervila/crash", "--rounds", 3000)
    assert "Could not test" in result.out
    assert "No bias found" not in result.out


def series_of(values, size, cuts=()):
    tally = SeriesTally(
        OutcomeCells(np.arange(size), fair=np.full(size, 1 / size)), np.full(size, 1 / size)
    )
    for part in np.split(values, cuts):
        tally.add(part)
    return tally


def test_statistics_match_other_implementations():
    values = np.random.default_rng(1).integers(0, 20, 30_000)
    tests = {
        test.name: test for test in run_tests(series_of(values, 20, [1, 700, 9000]), None, 0.01)
    }
    counts = np.bincount(values)
    each = min(
        min(stats.binom.cdf(k, 30_000, 0.05), stats.binom.sf(k - 1, 30_000, 0.05)) for k in counts
    )
    high = values >= 10
    a, b, runs = high.sum(), (~high).sum(), 1 + (high[1:] != high[:-1]).sum()
    assert tests["frequencies"].p_value == pytest.approx(stats.chisquare(counts).pvalue)
    assert tests["each value"].p_value == pytest.approx(min(1, 40 * each))
    assert tests["serial correlation"].estimate == pytest.approx(
        np.corrcoef(values, np.roll(values, 1))[0, 1]
    )
    assert tests["runs"].estimate == pytest.approx(runs / (1 + 2 * a * b / 30_000))


def test_a_sticky_series_fails_the_serial_tests_alone():
    values = np.random.default_rng(2).integers(0, 20, 40_000)
    values[1::20] = values[::20]
    failed = {test.name for test in run_tests(series_of(values, 20), None, 1e-4) if test.failed}
    assert failed == {"serial correlation", "runs"}


def test_the_detectable_effect_is_found_about_four_times_in_five():
    rng = np.random.default_rng(3)

    def frequencies(deviation):
        chances = (1 + deviation * np.resize([1, -1], 20)) / 20
        tests = run_tests(series_of(rng.choice(20, 5000, p=chances), 20), None, 0.01)
        return next(test for test in tests if test.name == "frequencies")

    detectable = frequencies(0).detectable
    assert np.mean([frequencies(detectable).failed for _ in range(300)]) == pytest.approx(
        0.8, abs=0.08
    )


@pytest.mark.parametrize("length", [1, 3, 7])
def test_pairs_are_counted_as_a_loop_would(length):
    rounds = np.random.default_rng(4).random((333, 12)).argsort(axis=1)[:, :length]
    tally = DealTally(OutcomeCells(np.arange(12)), length, ordered=True, distinct=True)
    for part in np.split(rounds, [100]):
        tally.add(list(part.T.copy()))
    for hand, counts in tally.together.items():
        for a, b in zip(*np.triu_indices(12), strict=True):
            assert counts[a, b] == sum(
                a in row[:hand] and b in row[:hand] for row in rounds.tolist()
            )
    assert tally.neighbours[2, 5] == ((rounds[:, :-1] == 2) & (rounds[:, 1:] == 5)).sum()
    assert tally.places[-1].tolist() == np.bincount(rounds[:, -1], minlength=12).tolist()


def test_fair_deals_raise_alarms_no_more_often_than_stated():
    rng, rate, runs, alarms, p_values = np.random.default_rng(5), 0.1, 300, 0, []
    for _ in range(runs):
        columns = list(rng.random((2500, 12)).argsort(axis=1)[:, :4].T.copy())
        deal = DealTally(OutcomeCells(np.arange(12)), 4, ordered=True, distinct=True)
        deal.add(columns)
        tests = run_tests(series_of(columns[0], 12), deal, rate)
        alarms += any(test.failed for test in tests)
        p_values += [test.p_value for test in tests if test.name == "all pairs"]
    assert alarms <= stats.binom.ppf(0.999, runs, rate)
    assert stats.kstest(p_values, "uniform").pvalue > 0.001


def test_results_follow_from_the_seed_alone(monkeypatch):
    def run(seed):
        return pfschemes.analyze("stake/mines", rounds=90_000, seed=seed).as_dict()

    first = run(1)
    assert run(2)["tests"] != first["tests"]
    monkeypatch.setenv("PFSCHEMES_NO_FAST", "1")
    monkeypatch.setattr("pfschemes.schemes.calculation._LARGEST", 7001)
    assert run(1) == first
