"""A history's running profit, beside the range that honest seeds would give the same bets."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pfschemes._util.columns import Array, groups
from pfschemes.audit.recompute import recompute
from pfschemes.audit.report import Report
from pfschemes.audit.settling import NullSampler, placed_bets
from pfschemes.histories.history import History

_CONTROLS_IN_ALL, _SLOW_CONTROLS_IN_ALL = 2**22, 2**13
_FEWEST_CONTROLS, _MOST_CONTROLS = 4, 4096
_MOST_CURRENCIES = 4
_NINETEEN_IN_TWENTY = 1.96


class ProfitCurve(NamedTuple):
    """Running totals, from 0 before the first bet. The range is simulated, and taken as normal."""

    currency: str
    profit: Array
    expected: Array
    low: Array
    high: Array


def profit_curves(report: Report) -> Iterator[ProfitCurve]:
    """A curve for each of the main currencies, over the bets whose payouts were checked."""
    history = report.history
    revealed = history.pairs.array(lambda pair: bool(pair.server_seed), bool)
    rows = np.flatnonzero(np.isfinite(report.paid) & history.stakes.stated & revealed)
    mean, variance = _multiplier_moments(history, rows)
    rows = rows[np.isfinite(mean[rows])]
    by_currency = sorted(groups(history.currencies.codes[rows]), key=lambda group: -len(group[1]))
    for code, places in by_currency[:_MOST_CURRENCIES]:
        played = rows[places][np.argsort(history.times[rows[places]], kind="stable")]
        stakes = history.stakes.values[played]
        expected = _running(stakes * (mean[played] - 1))
        reach = _NINETEEN_IN_TWENTY * np.sqrt(_running(stakes**2 * variance[played]))
        profit = _running(report.paid[played] - stakes)
        yield ProfitCurve(
            history.currencies.values[code], profit, expected, expected - reach, expected + reach
        )


def _running(amounts: Array) -> Array:
    return np.append(0, np.cumsum(amounts))


def _multiplier_moments(history: History, rows: Array) -> tuple[Array, Array]:
    mean, variance = np.full((2, len(history)), np.nan)
    controls = NullSampler()
    for scheme, own in history.by_scheme(rows):
        if not (scheme.bet and scheme.bet.pays):
            continue
        is_quick = NullSampler.is_quick(scheme) and scheme.calculation.in_columns
        in_all = _CONTROLS_IN_ALL if is_quick else _SLOW_CONTROLS_IN_ALL
        each = min(max(in_all // len(rows), _FEWEST_CONTROLS), _MOST_CONTROLS)
        for done in recompute(history, scheme, own, job=len(rows)):
            for bets in placed_bets(history, scheme, done):
                for places, outcomes, terms in controls.tries(scheme, bets, each):
                    with scheme.faults_located():
                        settlement = scheme.bet.settle(outcomes, terms)
                    tries = settlement.multipliers().reshape(len(places), each)
                    at = bets.done.rows[places]
                    mean[at], variance[at] = tries.mean(axis=1), tries.var(axis=1, ddof=1)
    return mean, variance
