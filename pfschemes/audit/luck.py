"""Whether bets won less often, or missing bets more often, than honest seeds allow.

Each bet is settled again on a few control outcomes. If its seeds are honest, its real outcome is
as likely to be any one of that set as another, whatever the player chose from earlier results.
So it wins with the set's share of wins, and the total has a distribution that can be computed
exactly, for any bet rule, with no formula for its odds.

The record of a game of steps stops where it was lost, so its list of steps depends on the result.
Each step that was taken is therefore a trial of its own, among the outcomes that got that far.
"""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from pfschemes._util.columns import Array
from pfschemes._util.text import counted
from pfschemes.audit.findings import FindingGroup
from pfschemes.audit.recompute import Recomputed
from pfschemes.audit.report import LuckTest
from pfschemes.audit.settling import NullSampler, Placed, placed_bets, terms_at
from pfschemes.batches import Outcomes
from pfschemes.errors import PluginError
from pfschemes.histories.history import History
from pfschemes.schemes.bets import BetRule
from pfschemes.schemes.scheme import Scheme

UNLUCKY, SKIPPED = "unlucky-seeds", "skipped-wins"
# For each test, shared among the sites. The two together stay well under one in 10,000, which
# leaves room for a player who stops, and audits, when behind.
FALSE_ALARMS = 1e-5
_CONTROLS_IN_ALL, _SLOW_CONTROLS_IN_ALL = 2**14, 2**11
_FEWEST_CONTROLS, _MOST_CONTROLS = 3, 255
_MOST_STEPS = 8
_SMALLEST_P = 1e-30
_FOUR_IN_FIVE = 0.8416


@dataclass
class _Tally:
    row: int
    scheme: str
    controls: NullSampler
    wins: int = 0
    # True if some trials were single steps of a game, and not whole bets.
    in_steps: bool = False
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
        for bets in placed_bets(history, scheme, done, in_advance=True):
            if scheme.site not in self._sites:
                row = int(bets.done.rows[0])
                controls = NullSampler(self.kind + history.pairs[row].server_seed)
                self._sites[scheme.site] = _Tally(row if at is None else at, scheme.id, controls)
            # The payout check reports a plugin that fails; here its bets are just not counted.
            with suppress(PluginError):
                self._count(scheme, scheme.bet, bets, each, self._sites[scheme.site])

    def _count(self, scheme: Scheme, rule: BetRule, bets: Placed, each: int, tally: _Tally) -> None:
        # Where every bet is paid something, as in plinko, a win is a payout above the stake.
        rule = rule if rule.always_wins else replace(rule, multiplier=None, payout=None)
        steps = _steps_of(rule)
        tally.in_steps |= steps is not None
        for places, controls, terms in tally.controls.tries(scheme, bets, each):
            with scheme.faults_located():
                real = _survived(
                    rule, steps, bets.done.take(places).outcomes, terms_at(bets.terms, places)
                )
                others = _survived(rule, steps, controls, terms)
            in_play, survivors = np.ones(len(places), bool), np.full(len(places), each + 1)
            for won, controls_won in zip(real, others, strict=True):
                winners = won + controls_won.reshape(len(places), each).sum(axis=1)
                trials = np.bincount((winners * (each + 2) + survivors)[in_play])
                for key in np.flatnonzero(trials).tolist():
                    tally.chances[key // (each + 2) / (key % (each + 2))] += int(trials[key])
                tally.wins += int(won.sum())
                in_play, survivors = won, winners

    def results(self) -> Iterator[tuple[LuckTest, FindingGroup | None]]:
        for site, tally in sorted(self._sites.items()):
            test = _test(self.kind, site, tally, FALSE_ALARMS / len(self._sites))
            finding = FindingGroup.single(
                self.kind, tally.scheme, test.message, np.array([tally.row]),
                nonce=None, bets=test.bets, p_value=test.p_value,
            )  # fmt: skip
            yield test, finding if test.p_value < test.threshold else None


def _steps_of(rule: BetRule) -> str | None:
    """The name of the choice that is made step by step, if the game has one."""
    names = (name for name, choice in rule.params.items() if choice.role == "steps")
    return next((name for name in names if name in rule.wins.names), None)


def _survived(
    rule: BetRule, steps: str | None, outcomes: Outcomes, terms: dict[str, Any]
) -> list[Array]:
    """For each step in turn, the bets that have won so far. Most games have one step."""
    stages: list[Any] = [{}]
    if steps:
        taken = terms[steps]
        is_list = isinstance(taken, list)
        counts = range(1, min(len(taken) if is_list else int(taken), _MOST_STEPS) + 1)
        stages = [{steps: taken[:count] if is_list else count} for count in counts]
    alive, found = np.ones(len(outcomes), bool), []
    for stage in stages:
        settlement = rule.settle(outcomes, {**terms, **stage})
        won = settlement.multipliers() > 1 if rule.always_wins else settlement.wins
        found.append(alive := alive & won & ~settlement.errors.mask)
    return found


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
    return test._replace(message=_worded(test, "step" if tally.in_steps else "bet"))


def _worded(test: LuckTest, trial: str) -> str:
    p_value = f"p {'<' if test.p_value <= _SMALLEST_P else '='} {test.p_value:.2g}"
    against = f"against {test.expected_wins:,.1f} expected ({p_value})"
    found = test.p_value < test.threshold
    if test.kind == SKIPPED:
        missing = counted(test.bets, "missing nonce")
        fact = f"{test.wins:,} of {missing} would have won if bet like their neighbours, {against}"
        room, change = test.bets - test.expected_wins, "extra"
        alarm = "far more than chance allows. An export that lists only losses would look the same."
    else:
        fact = f"{test.wins:,} of {counted(test.bets, trial)} won, {against}"
        room, change = test.expected_wins, "missing"
        alarm = (
            "far fewer than honest seeds give. An export that leaves out wins would look the same."
        )
    if found:
        return f"{fact}: {alarm}"
    if not 0 < test.detectable_wins < room:
        return f"{fact}. That is too few to test, so nothing is known about bias either way."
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
