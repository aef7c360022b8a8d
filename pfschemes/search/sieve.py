"""The first pass: a sequential test of each recipe with each family's sieve.

Each pair keeps the log-odds that it is right rather than lucky, and is dropped once they stop
growing. So most recipes are hashed for one bet alone, while a recipe that has begun well
survives a mistyped result.
"""

import math
from collections.abc import Sequence

import numpy as np

from pfschemes._util.columns import Array
from pfschemes.search.forms import Runner
from pfschemes.search.games import Family
from pfschemes.search.recipes import Panel

# The share of claims that we expect the right sieve to miss.
_SLIPS = 0.15
# The odds must grow at this share of the pace that a flawless fit sets.
_PACE = 0.25
FEWEST_PASSED = 0.6


class _Trial:
    """One family, and the recipes that are still in the running with it."""

    def __init__(self, family: Family, rows: Array) -> None:
        self.family, self.rows = family, rows
        self.odds: Array | float = 0.0
        self.passed: Array | int = 0

    def update(self, values: Array, claim: Array) -> None:
        game = self.family.game
        hits, luck = game.passes(values, game.target(claim)), game.pass_rate(float(claim))
        gain, loss = math.log((1 - _SLIPS) / luck), math.log(_SLIPS / (1 - luck))
        gain, loss = gain * (1 - _PACE), loss - gain * _PACE
        if isinstance(self.odds, float):
            kept = np.flatnonzero(hits)
            self.odds, self.passed = np.full(len(kept), gain), np.ones(len(kept), np.int64)
        else:
            odds = self.odds + np.where(hits, gain, loss)
            kept = np.flatnonzero(odds > 0)
            self.odds, self.passed = odds[kept], (self.passed + hits)[kept]
        self.rows = self.rows[kept]


def sift(
    panel: Panel, families: Sequence[Family], runner: Runner, claims: Array, order: Array
) -> Array:
    """The panel's rows that pass a sieve for most of the bets in `order`, best first."""
    count = len(panel.wirings)
    rows = np.arange(count)
    trials = [_Trial(family, rows) for family in families]
    for bet in order.tolist():
        digests = panel.digests(bet, rows)
        places, wanted = np.zeros(count, np.int64), np.zeros(count, bool)
        places[rows] = np.arange(len(rows))
        for trial in trials:
            own = digests if len(trial.rows) == len(rows) else digests[places[trial.rows]]
            trial.update(runner.outcomes(trial.family.sieve, own), claims[bet])
            wanted[trial.rows] = True
        trials, rows = [trial for trial in trials if len(trial.rows)], np.flatnonzero(wanted)
        if not trials:
            break
    passed = np.zeros(count, np.int64)
    for trial in trials:
        passed[trial.rows] = np.maximum(passed[trial.rows], trial.passed)
    rows = np.flatnonzero(passed >= max(FEWEST_PASSED * len(order), 1))
    return rows[np.argsort(-passed[rows], kind="stable")]
