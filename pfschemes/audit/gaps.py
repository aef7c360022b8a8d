"""The order in which seeds were played: seeds that came back, and nonces that are left out."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from pfschemes._util.columns import Array, Coded, groups
from pfschemes._util.text import counted
from pfschemes.audit.findings import FindingGroup
from pfschemes.audit.luck import Luck
from pfschemes.audit.nonces import NonceIndex
from pfschemes.audit.recompute import outcomes_of, recompute
from pfschemes.histories.history import History
from pfschemes.schemes.scheme import Scheme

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
        FindingGroup.each(
            "seed-reused",
            scheme.id,
            summary.format(counted(len(rows), "server seed")),
            rows,
            describe,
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


MAX_RECOMPUTED = 1_000_000
_RANGES_SHOWN = 6
_OUTCOMES_SHOWN = 50


class Gaps(NamedTuple):
    """Runs of missing nonces, from `start` up to `stop`, each with the row of a bet beside it."""

    pair: Array
    start: Array
    stop: Array
    row: Array

    def take(self, places: Array | slice) -> "Gaps":
        return Gaps(*(column[places] for column in self))

    def as_bets(self, history: History) -> History:
        """A row for each missing nonce: the bet beside it, moved to that nonce."""
        sizes = self.stop - self.start
        nonces = np.repeat(self.start - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
        return replace(history.take(np.repeat(self.row, sizes)), nonces=nonces)

    def at_most(self, count: int) -> "Gaps":
        """Gaps of `count` nonces in all, the shortest first, since a long one is other play."""
        order = np.argsort(self.stop - self.start, kind="stable")
        sizes = np.minimum(self.stop - self.start, count + 1)[order]
        return self.take(np.sort(order[np.cumsum(sizes) <= count]))


def find_gaps(history: History, index: NonceIndex, timeline: Timeline) -> Gaps:
    nonces = history.nonces[index.order]
    counts = np.array([pair.counts_nonces for pair in index.pairs])
    before = np.flatnonzero(np.diff(nonces) > 1)
    pair = np.searchsorted(index.starts, before, side="right") - 1
    inside = counts[pair] & (before + 1 < index.ends[pair])
    before, pair = before[inside], pair[inside]
    inner = Gaps(pair, nonces[before] + 1, nonces[before + 1], index.order[before])
    leading = _leading(history, index, timeline, nonces, counts)
    gaps = Gaps(
        *(
            np.concatenate(column, dtype=np.int64)
            for column in zip(
                leading, inner, _trailing(history, index, nonces, counts), strict=True
            )
        )
    )
    gaps = _less_other_client_seeds(gaps, index, timeline, nonces)
    return gaps.take(np.lexsort((gaps.start, gaps.pair)))


def _leading(
    history: History, index: NonceIndex, timeline: Timeline, nonces: Array, counts: Array
) -> Gaps:
    """The nonces before a pair's lowest, where the history was under way when its seed began."""
    seed, rows, lowest = timeline.seed_of_pair, index.order[index.starts], nonces[index.starts]
    latest_first = {name: max(scheme.nonces.first) for name, scheme in history.schemes.items()}
    pairs = history.pairs.take(rows).compact()
    first = pairs.array(lambda pair: latest_first[pair.scheme], np.int64)
    least = np.full(len(timeline.first), np.iinfo(np.int64).max)
    np.minimum.at(least, seed, lowest)
    # Some sites keep counting across seeds, as those do that take a new seed for every bet.
    goes_on = np.isin(lowest - 1, nonces[index.ends - 1])
    late = counts & (lowest == least[seed]) & (lowest > first) & ~goes_on
    is_fresh = timeline.previous()[seed] >= 0
    # With no times, one seed of an account may be the one on which the export began.
    untimed = np.flatnonzero(
        late & np.isnan(timeline.first[seed]) & (history.ids.take(rows) != b"")
    )
    _, beginnings = np.unique(timeline.scope[seed[untimed]], return_index=True)
    is_fresh[np.delete(untimed, beginnings)] = True
    # A record of how many bets a pair had speaks for all of them.
    is_fresh |= pairs.array(lambda pair: pair.bet_count >= 0, bool)
    found = np.flatnonzero(late & is_fresh)
    return Gaps(found, first[found], lowest[found], rows[found])


def _trailing(history: History, index: NonceIndex, nonces: Array, counts: Array) -> Gaps:
    """The nonces after a pair's highest, where a record says how many bets the pair had."""
    stated = history.pairs.array(lambda pair: pair.bet_count, np.int64)
    if stated.max() < 0:
        return Gaps(*np.zeros((4, 0), np.int64))
    rows, highest = index.order[index.ends - 1], nonces[index.ends - 1]
    earliest = (
        history.pairs.take(rows)
        .compact()
        .array(lambda pair: min(history.schemes[pair.scheme].nonces.first), np.int64)
    )
    stop = earliest + np.maximum.reduceat(stated[index.order], index.starts)
    found = np.flatnonzero(counts & (stop > highest + 1))
    return Gaps(found, highest[found] + 1, stop[found], rows[found])


def _less_other_client_seeds(
    gaps: Gaps, index: NonceIndex, timeline: Timeline, nonces: Array
) -> Gaps:
    """A nonce that the same server seed used under another client seed is no gap."""
    seeds = timeline.seed_of_pair
    shared = np.bincount(seeds)[seeds[gaps.pair]] > 1
    if not shared.any():
        return gaps
    pairs_of, ends = dict(groups(seeds)), index.ends
    parts, rest = [gaps.take(~shared)], gaps.take(shared)
    for seed, places in groups(seeds[rest.pair]):
        used = np.unique(
            np.concatenate(
                [nonces[index.starts[number] : ends[number]] for number in pairs_of[seed]]
            )
        )
        # The holes among all its nonces; each lies wholly inside a pair's gap or outside it.
        edges = np.append(min(rest.start[places].min(), used[0]) - 1, used)
        holes = np.flatnonzero(np.diff(edges) > 1)
        owner = np.full(len(holes), -1)
        for place in places[::-1].tolist():
            low, high = np.searchsorted(
                edges[holes + 1], [rest.start[place], rest.stop[place]], side="right"
            )
            owner[low:high] = place
        holes, owner = holes[owner >= 0], owner[owner >= 0]
        start = np.maximum(edges[holes] + 1, rest.start[owner])
        parts.append(Gaps(rest.pair[owner], start, edges[holes + 1], rest.row[owner]))
    return Gaps(*map(np.concatenate, zip(*parts, strict=True)))


def gap_findings(history: History, gaps: Gaps, matched: Array) -> Iterator[FindingGroup]:
    """One finding for each seed pair. `matched` marks the rows whose own outcomes held."""
    by_row = {int(gaps.row[places[0]]): places for _, places in groups(gaps.pair)}
    sizes = (gaps.stop - gaps.start).astype(object)

    def describe(scheme: Scheme, row: int) -> dict[str, Any]:
        return _described(history, scheme, gaps.take(by_row[row]), matched)

    for scheme, rows in history.by_scheme(np.array(sorted(by_row), np.int64)):
        total = sum(sizes[by_row[row]].sum() for row in rows.tolist())
        summary = (
            f"{counted(total, 'nonce')} missing, on {counted(len(rows), 'seed pair')}. "
            "They may be bets on other games, or in another export: add those files."
        )
        yield FindingGroup.each("nonce-gap", scheme.id, summary, rows, partial(describe, scheme))


def _described(history: History, scheme: Scheme, gaps: Gaps, matched: Array) -> dict[str, Any]:
    ranges = list(zip(gaps.start.tolist(), (gaps.stop - 1).tolist(), strict=True))
    count = sum(last - first + 1 for first, last in ranges)
    words = [
        str(first) if first == last else f"{first}-{last}" for first, last in ranges[:_RANGES_SHOWN]
    ]
    few = gaps._replace(row=np.full(len(ranges), gaps.row[0])).take(slice(_OUTCOMES_SHOWN))
    missing = few._replace(stop=np.minimum(few.stop, few.start + _OUTCOMES_SHOWN)).as_bets(history)
    rows = np.arange(min(len(missing), _OUTCOMES_SHOWN) if matched[gaps.row[0]] else 0)
    outcomes = zip(missing.nonces[rows].tolist(), outcomes_of(missing, scheme, rows), strict=True)
    more = " and more" * (len(ranges) > _RANGES_SHOWN)
    return {
        "message": f"this seed pair lacks {counted(count, 'nonce')}: {', '.join(words)}{more}.",
        "nonce": ranges[0][0],
        "missing": count,
        "ranges": [list(span) for span in ranges],
        "recomputed": [{"nonce": nonce, "outcome": outcome} for nonce, outcome in outcomes],
    }


def tally_missing(history: History, gaps: Gaps, matched: Array, luck: Luck) -> None:
    """Settle each missing nonce as the bet before it was placed."""
    gaps = gaps.take(matched[gaps.row]).at_most(MAX_RECOMPUTED)
    if not len(gaps.row):
        return
    missing, beside = gaps.as_bets(history), np.repeat(gaps.row, gaps.stop - gaps.start)
    for scheme, rows in missing.by_scheme(np.arange(len(missing))):
        if scheme.bet:
            for done in recompute(missing, scheme, rows, job=len(rows)):
                luck.add(missing, scheme, done, len(missing), at=int(beside[done.rows[0]]))
