"""Whether bets won less often, or missing bets more often, than honest seeds allow.

Each bet is settled again on a few control outcomes. If its seeds are honest, its real outcome is
as likely to be any one of that set as another, whatever the player chose from earlier results.
So it wins with the set's share of wins, and the total has a distribution that can be computed
exactly, for any bet rule, with no formula for its odds.
"""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from pfschemes._util.columns import Array
from pfschemes._util.text import counted
from pfschemes.audit.findings import FindingGroup
from pfschemes.audit.recompute import Recomputed
from pfschemes.audit.report import LuckTest
from pfschemes.audit.settling import NullSampler, Placed, placed_bets
from pfschemes.errors import PluginError
from pfschemes.histories.history import History
from pfschemes.schemes.bets import BetRule, Settlement
from pfschemes.schemes.scheme import Scheme

UNLUCKY, SKIPPED = "unlucky-seeds", "skipped-wins"
# For each test, shared among the sites. The two together stay well under one in 10,000, which
# leaves room for a player who stops, and audits, when behind.
FALSE_ALARMS = 1e-5
_CONTROLS_IN_ALL, _SLOW_CONTROLS_IN_ALL = 2**14, 2**11
_FEWEST_CONTROLS, _MOST_CONTROLS = 3, 255
_SMALLEST_P = 1e-30
_FOUR_IN_FIVE = 0.8416


@dataclass
class _Tally:
    row: int
    scheme: str
    controls: NullSampler
    wins: int = 0
    # How many bets had each chance of being a win.
    chances: Counter[float] = field(default_factory=Counter)


class Luck:
    """Tallies one test for each site."""

    def __init__(self, kind: str) -> None:
        self.kind = kind
        self._sites: dict[str, _Tally] = {}

    def add(
        self, history: History, scheme: Scheme, done: Recomputed, total: int, at: int | None = None
    ) -> None:
        """Count these rows, of `total` in all. `at` is the row to point to, if not one of them."""
        if not scheme.bet:
            return
        in_all = _CONTROLS_IN_ALL if NullSampler.is_quick(scheme) else _SLOW_CONTROLS_IN_ALL
        each = min(max(in_all // total, _FEWEST_CONTROLS), _MOST_CONTROLS)
        for bets in placed_bets(history, scheme, done):
            if scheme.site not in self._sites:
                row = int(bets.done.rows[0])
                controls = NullSampler(self.kind + history.pairs[row].server_seed)
                self._sites[scheme.site] = _Tally(row if at is None else at, scheme.id, controls)
            # The payout check reports a plugin that fails; here its bets are just not counted.
            with suppress(PluginError):
                self._count(scheme, scheme.bet, bets, each, self._sites[scheme.site])

    def _count(self, scheme: Scheme, rule: BetRule, bets: Placed, each: int, tally: _Tally) -> None:
        # Where every bet is paid something, as in plinko, a win is a payout above the stake.
        by_amount = rule.always_wins
        rule = rule if by_amount else replace(rule, multiplier=None, payout=None)

        def won(settlement: Settlement) -> Array:
            wins: Array = (
                settlement.multipliers() > 1 if by_amount else settlement.wins
            ) & ~settlement.errors.mask
            return wins

        with scheme.faults_located():
            real = won(rule.settle(bets.done.outcomes, bets.terms))
        in_sets = real.astype(np.int64)
        for places, settlement in tally.controls.settle(scheme, rule, bets, each):
            in_sets[places] += np.add.reduceat(
                won(settlement), np.arange(len(places)) * each, dtype=np.int64
            )
        tally.wins += int(real.sum())
        tally.chances.update(
            {wins / (each + 1): n for wins, n in enumerate(np.bincount(in_sets).tolist()) if n}
        )

    def results(self) -> Iterator[tuple[LuckTest, FindingGroup | None]]:
        for site, tally in sorted(self._sites.items()):
            test = _test(self.kind, site, tally, FALSE_ALARMS / len(self._sites))
            finding = FindingGroup.single(
                self.kind, tally.scheme, test.message, np.array([tally.row]),
                nonce=None, bets=test.bets, p_value=test.p_value,
            )  # fmt: skip
            yield test, finding if test.p_value < test.threshold else None


def _test(kind: str, site: str, tally: _Tally, threshold: float) -> LuckTest:
    from statistics import NormalDist

    bets = tally.chances.total()
    expected = sum(chance * count for chance, count in tally.chances.items())
    spread = math.sqrt(
        sum(chance * (1 - chance) * count for chance, count in tally.chances.items())
    )
    lowest, chances = win_distribution(tally.chances)
    totals = np.arange(lowest, lowest + len(chances))
    tail = chances[totals >= tally.wins if kind == SKIPPED else totals <= tally.wins].sum()
    p_value = float(f"{min(max(tail, _SMALLEST_P), 1):.3g}")
    detectable = (_FOUR_IN_FIVE - NormalDist().inv_cdf(threshold)) * spread
    test = LuckTest(
        kind,
        site,
        bets,
        tally.wins,
        round(expected, 1),
        p_value,
        threshold,
        round(detectable, 1),
        "",
    )
    return test._replace(message=_worded(test))


def _worded(test: LuckTest) -> str:
    p_value = f"p {'<' if test.p_value <= _SMALLEST_P else '='} {test.p_value:.2g}"
    against = f"against {test.expected_wins:,.1f} expected ({p_value})"
    found = test.p_value < test.threshold
    if test.kind == SKIPPED:
        missing = counted(test.bets, "missing nonce")
        fact = f"{test.wins:,} of {missing} would have won if bet like their neighbours, {against}"
        room, change = test.bets - test.expected_wins, "extra"
        alarm = "far more than chance allows. An export that lists only losses would look the same."
    else:
        fact = f"{test.wins:,} of {counted(test.bets, 'bet')} won, {against}"
        room, change = test.expected_wins, "missing"
        alarm = (
            "far fewer than honest seeds give. An export that leaves out wins would look the same."
        )
    if found:
        return f"{fact}: {alarm}"
    if not 0 < test.detectable_wins < room:
        return f"{fact}. So few could not have shown any bias."
    blind = f"Up to about {test.detectable_wins:,.0f} {change} wins could have gone unnoticed."
    reading = (
        "within chance"
        if test.p_value > 0.01
        else f"rare, but short of the alarm at 1 in {1 / test.threshold:,.0f}"
    )
    return f"{fact}: {reading}. {blind}"


def win_distribution(chances: Counter[float]) -> tuple[int, Array]:
    """For bets of these chances: the lowest total of wins, and the chance of each from it up."""
    lowest, total = 0, np.ones(1)
    for chance, count in sorted(chances.items()):
        if not 0 < chance < 1:
            lowest += count * int(chance)
            continue
        # Beyond this many wins from the mean lies far less than the smallest p-value.
        reach = 13 * math.sqrt(count * chance * (1 - chance)) + 60
        first, last = max(int(count * chance - reach), 0), min(int(count * chance + reach), count)
        wins = np.arange(first, last)
        logs = np.append(0, np.cumsum(np.log((count - wins) / (wins + 1) * chance / (1 - chance))))
        weights = np.exp(logs - logs.max())
        total = np.convolve(total, weights / weights.sum())
        kept = np.flatnonzero(total > _SMALLEST_P * 1e-10)
        lowest, total = lowest + first + int(kept[0]), total[kept[0] : kept[-1] + 1]
    return lowest, total
