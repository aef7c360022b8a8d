"""The statistical tests. Each says what it measured, how surely, and what it could have missed."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import special

from pfschemes._util.columns import Array
from pfschemes.analysis.results import Test
from pfschemes.analysis.tallies import DealTally, SeriesTally

# A test's `detectable` effect is the one that it would find this often.
POWER = 0.8
# The normal and chi-squared tails are used far out, so they get more than the usual five counts.
_PER_BIN = 50
_COARSE_BINS = 50
_PER_PAIR = 20
_PER_CORNER = 500

# A test, waiting to be told the p-value at which it fails.
Pending = Callable[[float], Test]


def run_tests(series: SeriesTally, deal: DealTally | None, false_alarm_rate: float) -> list[Test]:
    """All the tests that the sample is large enough for, sharing the rate equally (Bonferroni)."""
    rounds = int(series.counts.sum())
    pending = [*_of_series(series, rounds), *(_of_deal(deal, rounds) if deal else ())]
    return [test(false_alarm_rate / len(pending)) for test in pending]


def _of_series(tally: SeriesTally, rounds: int) -> Iterator[Pending]:
    cells, counts, fair = tally.cells, tally.counts, tally.cells.fair
    if fair is not None and len(cells) > 1:
        yield from _of_frequencies(counts, fair, cells.label)
    elif cells.presumed_even:
        # The end cells also take what lies beyond the preview's range.
        inner = counts[1:-1]
        fair = np.full(len(inner), 1 / len(inner))
        yield from _of_frequencies(inner, fair, lambda at: cells.label(at + 1))
    low = int(counts[: tally.middle + 1].sum())
    if min(low, rounds - low) ** 2 >= _PER_CORNER * rounds:
        yield partial(_correlation, tally, rounds)
        yield partial(_runs, tally.changes + 1, low, rounds - low)


def _of_frequencies(counts: Array, fair: Array, label: Callable[[int], str]) -> Iterator[Pending]:
    if not (rounds := int(counts.sum())):
        return
    yield partial(_each_count, "each value", counts, rounds, fair, label)
    coarse = _pooled(fair, max(1 / _COARSE_BINS, _PER_BIN / rounds))
    fine = _pooled(fair, _PER_BIN / rounds)
    for name, starts in {"frequencies": coarse, "fine frequencies": fine}.items():
        if len(starts) > (1 if starts is coarse else 2 * len(coarse)):
            binned, chances = np.add.reduceat(counts, starts), np.add.reduceat(fair, starts)
            statistic = float(((binned - chances * rounds) ** 2 / (chances * rounds)).sum())
            yield partial(_chi_squared, name, statistic, len(starts) - 1, rounds, len(starts))


def _of_deal(deal: DealTally, rounds: int) -> Iterator[Pending]:
    size = len(deal.items)

    def alike(name: str, counts: Array, label: Callable[[int], str]) -> Iterator[Pending]:
        if len(counts) > 1 and 0 < (chance := counts.mean() / rounds) < 1:
            yield partial(_each_count, name, counts, rounds, np.full(len(counts), chance), label)

    def pair(word: str, firsts: Array, seconds: Array) -> Callable[[int], str]:
        return lambda at: f"{deal.items.label(firsts[at])} {word} {deal.items.label(seconds[at])}"

    if deal.ordered:
        yield from alike(
            "each item in each place",
            deal.places.ravel(),
            lambda at: f"{deal.items.label(at % size)} in place {at // size + 1}",
        )
    if deal.ordered and deal.distinct:
        apart = np.nonzero(~np.eye(size, dtype=bool))
        yield from alike("each pair side by side", deal.neighbours[apart], pair("then", *apart))
    above = np.triu_indices(size, 1)
    for hand, counts in deal.together.items():
        where = "" if hand == deal.length else f" in the first {hand}"
        if hand == deal.length:
            yield from alike("single items", counts.diagonal(), deal.items.label)
        yield from alike(f"each pair{where}", counts[above], pair("with", *above))
        if deal.distinct:
            yield from _all_pairs(f"all pairs{where}", counts, hand, rounds)


def _each_count(
    name: str, counts: Array, rounds: int, chances: Array, label: Callable[[int], str], level: float
) -> Test:
    """An exact binomial test of each count, for events that happen at most once a round."""
    p_values = np.minimum(_tails(counts, rounds, chances) * 2 * len(counts), 1)
    expected = chances * rounds
    scores = (counts - expected) / np.sqrt(expected * (1 - chances) + 1)
    worst = np.lexsort((-np.abs(scores), p_values))[0]
    odd = np.flatnonzero((p_values < level) & (scores * scores[worst] > 0))
    odd = odd[np.argsort(-np.abs(scores[odd]), kind="stable")] if len(odd) else np.array([worst])
    # The most extreme of many counts overstates its effect, so those that fail are pooled.
    ratio = float(counts[odd].sum() / expected[odd].sum())
    each = level / len(counts)
    # Counts in one round are not independent, so the interval is that of a single one.
    ends = binomial_interval(float(counts[odd].mean()), rounds, each)
    low, high = (end / float(chances[odd].mean()) for end in ends)
    typical = float(np.median(chances[chances > 0]))
    reach = _reach(each) / 2 * math.sqrt((1 - typical) / (typical * rounds))
    return Test(
        *(name, float(p_values[worst]), level, "ratio", ratio, (low, high)),
        detectable=(1 + reach) ** 2,
        compared=len(counts),
        outliers=len(odd) if p_values[worst] < level else 0,
        examples=tuple(label(int(cell)) for cell in odd[:4]),
    )


def _tails(counts: Array, rounds: int, chances: Array) -> Array:
    """The smaller tail of each count; 1 for those too near the mean to matter."""
    expected = chances * rounds
    far = np.flatnonzero((counts - expected) ** 2 > expected * (1 - chances))
    k, p, n = counts[far], chances[far], rounds
    tails = np.ones(len(counts))
    upper, lower = special.betainc(k, n - k + 1, p), special.betaincc(k + 1, n - k, p)
    tails[far] = np.where(k > expected[far], upper, lower)
    return tails


def binomial_interval(count: float, rounds: int, level: float) -> tuple[float, float]:
    """Clopper and Pearson's interval for a chance."""
    low = special.betaincinv(count, rounds - count + 1, level / 2) if count else 0
    high = special.betainccinv(count + 1, rounds - count, level / 2) if count < rounds else 1
    return float(low), float(high)


def _normal_reach(level: float) -> float:
    """The z that is passed, either way, with this probability."""
    return float(-special.ndtri(level / 2))


def _reach(level: float) -> float:
    return _normal_reach(level) + float(special.ndtri(POWER))


def _pooled(chances: Array, least: float) -> Array:
    """Where to start bins of neighbouring cells, so that each has at least this chance."""
    totals, starts = np.append(0, chances.cumsum()), [0]
    if chances.min() >= least:
        return np.arange(len(chances))
    while (end := int(totals.searchsorted(totals[starts[-1]] + least))) < len(chances):
        if totals[-1] - totals[end] < least:
            break
        starts.append(end)
    return np.array(starts)


def _all_pairs(name: str, together: Array, hand: int, rounds: int) -> Iterator[Pending]:
    """Many pairs that are each a little off, beyond what the single items explain.

    By symmetry, what is left of the pair counts of a fair draw has one variance in each of its
    size * (size - 3) / 2 directions, so the sum of its squares is chi-squared.
    """
    size = len(together)
    if not 2 <= hand <= size - 2:
        return
    two, three, four = (math.comb(hand, n) / math.comb(size, n) for n in (2, 3, 4))
    variance = rounds * (two - 2 * three + four)
    if variance < _PER_PAIR:
        return
    counts = np.triu(together, 1).astype(float)
    singles = (counts.sum(axis=0) + counts.sum(axis=1)) / (size - 2)
    left = counts - singles - singles[:, None] + singles.sum() / (size - 1)
    statistic, pairs = float((np.triu(left, 1) ** 2).sum()) / variance, math.comb(size, 2)
    weight = pairs * (rounds * two) ** 2 / variance
    yield partial(_chi_squared, name, statistic, pairs - size, weight, pairs)


def _chi_squared(
    name: str, statistic: float, freedom: int, weight: float, compared: int, level: float
) -> Test:
    """A mean squared relative deviation of d adds `weight` * d to the statistic."""

    def deviation(bound: Any, below: float) -> float:
        """The root-mean-square relative deviation that leaves the statistic under `bound`."""
        if special.chdtr(freedom, bound) <= below:
            return 0.0
        if bound < 1e4:
            shift = special.chndtrinc(bound, freedom, below)
        else:
            # Out here the library's search is slow, and the normal limit is as good.
            spread = math.sqrt(4 * bound - 2 * freedom)
            shift = bound - freedom - special.ndtri(below) * spread
        return math.sqrt(max(shift, 0) / weight)

    return Test(
        *(name, float(special.chdtrc(freedom, statistic)), level, "deviation"),
        math.sqrt(max(statistic - freedom, 0) / weight),
        (deviation(statistic, 1 - level / 2), deviation(statistic, level / 2)),
        detectable=deviation(float(special.chdtri(freedom, level)), 1 - POWER),
        compared=compared,
    )


def _correlation(tally: SeriesTally, rounds: int, level: float) -> Test:
    ranks = tally.ranks.astype(float)
    mean = float(ranks @ tally.counts) / rounds
    squares = float((ranks - mean) ** 2 @ tally.counts)
    # Closing the series into a ring makes each value count twice, and the sum simple.
    ring = tally.products + ranks[tally.first] * ranks[tally.last]
    estimate = float(ring - rounds * mean**2) / squares if squares else 0.0
    return _normal("serial correlation", "correlation", estimate, 0, rounds**-0.5, level)


def _runs(runs: int, low: int, high: int, level: float) -> Test:
    """Wald and Wolfowitz's test of the runs above and below the middle."""
    rounds, twice = low + high, 2 * low * high
    mean = 1 + twice / rounds
    spread = math.sqrt(twice * (twice - rounds) / (rounds**2 * (rounds - 1)))
    return _normal("runs", "ratio", runs / mean, 1, spread / mean, level)


def _normal(
    name: str, unit: str, estimate: float, fair: float, spread: float, level: float
) -> Test:
    p_value = float(2 * special.ndtr(-abs(estimate - fair) / spread))
    margin = _normal_reach(level) * spread
    interval = (estimate - margin, estimate + margin)
    return Test(name, p_value, level, unit, estimate, interval, fair + _reach(level) * spread)
