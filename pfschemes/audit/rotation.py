"""The order in which server seeds were played: which came first, and whether one came back."""

from dataclasses import dataclass

import numpy as np

from pfschemes._util.columns import Array, Coded, groups
from pfschemes._util.text import counted
from pfschemes.audit.findings import FindingGroup, each_row
from pfschemes.audit.nonces import NonceIndex
from pfschemes.histories.history import History

_MOST_RETURNS = 3


@dataclass(frozen=True)
class Timeline:
    """Each server seed's first and last time, or NaN. One scope is one account on one counter."""

    seed_of_pair: Array
    pair_first: Array
    scope: Array
    first: Array
    last: Array
    # True for a seed that is one player's own.
    private: Array

    @staticmethod
    def of(history: History, index: NonceIndex) -> "Timeline":
        played = history.pairs.take(index.order[index.starts]).tolist()
        seeds = Coded.of(
            (pair.counter, seeds.account, pair.seed)
            for pair, seeds in zip(index.pairs, played, strict=True)
        )
        times = history.times[index.order]
        pair_first = np.fmin.reduceat(times, index.starts)
        first, last = np.full((2, len(seeds.values)), np.nan)
        np.fmin.at(first, seeds.codes, pair_first)
        np.fmax.at(last, seeds.codes, np.fmax.reduceat(times, index.starts))
        private = np.zeros(len(first), bool)
        shared = {name: scheme.shared_seeds for name, scheme in history.schemes.items()}
        private[seeds.codes] = [not shared[seeds.scheme] for seeds in played]
        scopes = Coded.of(seed[:2] for seed in seeds.values)
        return Timeline(seeds.codes, pair_first, scopes.codes, first, last, private)

    def previous(self) -> Array:
        """For each seed, the one that its account had started on before it, or -1."""
        order = np.lexsort((self.first, self.scope))
        follows = (np.diff(self.scope[order]) == 0) & (np.diff(self.first[order]) > 0)
        previous = np.full(len(order), -1)
        previous[order[1:][follows]] = order[:-1][follows]
        return previous


def reused_seeds(history: History, index: NonceIndex, timeline: Timeline) -> list[FindingGroup]:
    """Seeds that were played again after a later one had replaced them."""
    several = np.bincount(timeline.scope)[timeline.scope] > 1
    candidates = timeline.private & several
    if not candidates.any():
        return []
    seed_at = np.repeat(timeline.seed_of_pair, index.ends - index.starts)
    replaced_at = _replaced_at(timeline.scope, timeline.first)
    back = np.zeros(0, np.int64)
    if (candidates & (timeline.last > replaced_at)).any():
        back = np.flatnonzero(
            candidates[seed_at] & (history.times[index.order] > replaced_at[seed_at])
        )
    untimed = candidates & np.isnan(timeline.first)
    if untimed.any():
        back = np.append(
            back, _back_in_file(history, index, timeline, np.flatnonzero(untimed[seed_at]), seed_at)
        )
    _, firsts, bets = np.unique(seed_at[back], return_index=True, return_counts=True)
    bets_at = dict(zip(index.order[back[firsts]].tolist(), bets.tolist(), strict=True))

    def describe(row: int) -> dict[str, object]:
        message = (
            f"a server seed is played again, for {counted(bets_at[row], 'bet')}, after a later one "
            "replaced it. Bets of two accounts, or times in two zones, would look the same."
        )
        return {"message": message, "bets": bets_at[row]}

    summary = "{} came back after being replaced, when its results may have been known."
    return [
        FindingGroup(
            "seed-reused",
            scheme.id,
            summary.format(counted(len(rows), "server seed")),
            rows,
            each_row(rows, describe),
        )
        for scheme, rows in history.by_scheme(np.array(sorted(bets_at), np.int64))
    ]


def _replaced_at(scope: Array, first: Array) -> Array:
    """For each seed, when the next seed of its scope was first played; NaN if none was."""
    result = np.full(len(first), np.nan)
    for _, seeds in groups(scope):
        starts = np.append(np.sort(first[seeds]), np.nan)
        later = np.searchsorted(starts[:-1], first[seeds], side="right")
        result[seeds] = starts[later]
    return result


def _back_in_file(
    history: History, index: NonceIndex, timeline: Timeline, places: Array, seed_at: Array
) -> Array:
    """Without times: returns within one file and game, if its rows look to be in order of play."""
    rows = index.order[places]
    schemes = history.pairs.take(rows).map(lambda pair: pair.scheme).merged()
    lists = history.files.codes[rows].astype(np.int64) * len(schemes.values)
    lists = (lists + schemes.codes) * len(timeline.scope)
    found = [places[:0]]
    for _, members in groups(
        np.unique(lists + timeline.scope[seed_at[places]], return_inverse=True)[1]
    ):
        seeds, steps = seed_at[places[members]], np.diff(rows[members])
        steps = steps[np.diff(np.searchsorted(index.starts, places[members], side="right")) == 0]
        if not len(steps) or not ((steps > 0).all() or (steps < 0).all()):
            continue
        in_file = np.argsort(rows[members], kind="stable")
        runs = in_file[np.append(True, np.diff(seeds[in_file]) != 0)]
        distinct, firsts = np.unique(seeds[runs], return_index=True)
        returns = np.delete(runs, firsts)
        # Seeds that keep alternating are a sorted file or two accounts, not a return.
        if len(returns) <= _MOST_RETURNS and len(members) > 2 * (len(distinct) + len(returns)):
            found.append(places[members[returns]])
    return np.concatenate(found)
