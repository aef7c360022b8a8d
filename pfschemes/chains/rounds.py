"""Checks that the rounds of a history link to each other and to an anchor."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

import numpy as np

from pfschemes._util.columns import Array, Coded, groups
from pfschemes._util.jobs import Progress
from pfschemes.chains.known import (
    DERIVED_NOTE,
    ENDLESS,
    KnownChain,
    chains_of_game,
    why_not_reached,
)
from pfschemes.chains.link import Link
from pfschemes.chains.locate import LocatedRounds, Rounds
from pfschemes.doubts import Reason
from pfschemes.schemes.catalogue import Catalogue
from pfschemes.schemes.scheme import Scheme

_LARGEST_GAME = 2**53


class Problem(NamedTuple):
    """Rows that are not where a chain puts them. If `placed` is false, no walk found them."""

    rows: Array
    message: str
    doubt: Reason | None = None
    placed: bool = True


@dataclass
class RoundsCheck:
    """Each row is either `anchored` or in exactly one of `problems`."""

    # The row lies on an anchored chain, at the right game, in the right era, under the right salt.
    anchored: Array
    # Its hash is not of the chain's form, so an outcome computed from it means nothing.
    malformed: Array
    # Rows whose hashes are known to lie on one chain share a `run`, and `depth` rises as it is
    # played. A hash that is joined to nothing has the run -1.
    run: Array
    depth: Array
    # For the rows that gave no salt: each anchor's salt, with the rows that reach it.
    salts: dict[str, Array] = field(default_factory=dict)
    # How many distinct hashes lead straight to another row's.
    links: int = 0
    problems: list[Problem] = field(default_factory=list)
    # By scheme id, the rows that their place on a chain gives to another era of the game.
    other_era: dict[str, Array] = field(default_factory=dict)
    # What a report must say beside its verdict.
    notes: list[str] = field(default_factory=list)


def check_rounds(
    scheme: Scheme,
    hashes: Sequence[str],
    games: Sequence[int | None],
    salts: Sequence[str | None],
    *,
    max_steps: int | None,
    progress: Progress,
    catalogue: Catalogue,
) -> RoundsCheck:
    """Check one chain scheme's rows, given in file order. `max_steps` 0 looks for no anchor."""
    link = Link(scheme)
    rounds, rows = _read(scheme, link, hashes, games, salts)
    check = RoundsCheck(
        np.zeros(len(hashes), bool), np.ones(len(hashes), bool), *np.full((2, len(hashes)), -1)
    )
    check.malformed[rows] = False
    if len(rows):
        chains = chains_of_game(scheme, catalogue) if max_steps != 0 else []
        located = LocatedRounds(scheme, rounds, chains, max_steps, progress)
        _Classifier(located, rows, check).classify(max_steps)
    if check.malformed.any():
        message = (
            f"the game's hash is not {2 * link.size} hex digits, so it cannot be placed on a "
            "chain; copy it again, whole and without spaces"
        )
        check.problems.append(
            Problem(np.flatnonzero(check.malformed), message, Reason.HASH_MALFORMED)
        )
    return check


def _read(
    scheme: Scheme,
    link: Link,
    hashes: Sequence[str],
    games: Sequence[int | None],
    salts: Sequence[str | None],
) -> tuple[Rounds, Array]:
    """The rows with a well-formed hash, and where each stands among all the rows."""
    found = link.read_all(hashes)
    rows = np.flatnonzero(np.fromiter(map(bool, found), bool))
    distinct = Coded.of(filter(None, found))
    nodes = dict(zip(distinct.values, count()))
    # As a double, None becomes NaN.
    game = np.array(games, np.float64)[rows].clip(-_LARGEST_GAME, _LARGEST_GAME)
    salt: Coded[str | None] = Coded.repeat(None, len(rows))
    if "client_seed" in scheme.inputs:
        default = scheme.defaults.get("client_seed")
        salt = Coded.of(given or default for given in salts).take(rows)
    whole = np.nan_to_num(game).astype(np.int64)
    return Rounds(nodes, distinct.codes.astype(np.int64), whole, ~np.isnan(game), salt), rows


class _Classifier:
    """Fills in a `RoundsCheck`. Each row is anchored, or has the first problem that fits it."""

    def __init__(self, located: LocatedRounds, rows: Array, check: RoundsCheck) -> None:
        self.located, self.rounds, self.scheme = located, located.rounds, located.scheme
        self._rows, self._check = rows, check
        self._undecided = np.ones(len(rows), bool)

    def classify(self, max_steps: int | None) -> None:
        located = self.located
        walks, node = located.walks, self.rounds.node
        self._check.links = int(walks.linked.sum())
        self._check.run[self._rows] = np.where(walks.isolated[node], -1, walks.root[node])
        self._check.depth[self._rows] = walks.depth[node]
        own = [chain for chain in located.chains if chain.era is self.scheme]
        others = [chain for chain in located.chains if chain.era is not self.scheme]
        for chain in own:
            self._accept(chain)
        for chain in located.chains:
            unsalted = located.on(chain) & ~self.rounds.salt.array(bool, bool)
            if chain.anchor.salt and "client_seed" in self.scheme.inputs and unsalted.any():
                self._check.salts[chain.anchor.salt] = self._rows[unsalted]
        for chain in others:
            self._report_other_era(chain, self._numbered_rightly(chain))
        self._report_breaks(own)
        for chain in own:
            self._report_misfits(chain, located.on(chain) & chain.covers(located.steps))
        for chain in others:
            self._report_other_era(chain, located.on(chain))
        self._report(
            Reason.PLACED_IN_NO_ERA,
            located.placed,
            "the hash is on a known chain, but outside the games that any era played on it",
        )
        self._report(None, True, self._why_not_reached(max_steps), placed=False)

    def _report(
        self, doubt: Reason | None, where: Array | bool, message: str, placed: bool = True
    ) -> Array:
        """Give a problem to those of these rows that are still undecided, and return them."""
        chosen = self._undecided & where
        self._undecided &= ~chosen
        rows: Array = self._rows[chosen]
        if len(rows):
            self._check.problems.append(Problem(rows, message, doubt, placed))
        return rows

    def _numbered_rightly(self, chain: KnownChain) -> Array:
        """The rows on a chain whose game number, if they have one, agrees with their place."""
        on_chain, numbered = self.located.on(chain), self.rounds.numbered
        offsets = self.rounds.game - self.located.steps
        start = chain.anchor.game
        if start is None and (on_chain & numbered).any():
            # The anchor has no number, so most of the rows must agree on one.
            found, counts = np.unique(offsets[on_chain & numbered], return_counts=True)
            start = found[counts.argmax()] if 2 * counts.max() > counts.sum() else None
        result: Array = on_chain & (~numbered if start is None else ~numbered | (offsets == start))
        return result

    def _accept(self, chain: KnownChain) -> None:
        located = self.located
        fits = (
            self._numbered_rightly(chain) & chain.covers(located.steps) & located.has_salt_of(chain)
        )
        self._check.anchored[self._rows[fits]] = True
        self._undecided &= ~fits
        note = f"{self.scheme.id}: {DERIVED_NOTE}"
        if chain.anchor.derived and fits.any() and note not in self._check.notes:
            self._check.notes.append(note)

    def _report_other_era(self, chain: KnownChain, on_chain: Array) -> None:
        located, era = self.located, chain.era.id
        theirs = on_chain & chain.covers(located.steps)
        for ours in located.chains:
            if ours.era is self.scheme:
                theirs &= ~(located.on(ours) & ours.covers(located.steps))
        message = (
            f"by its place on the chain, the game belongs to {era}, not {self.scheme.id}; "
            "verify it with that scheme"
        )
        if len(rows := self._report(Reason.PLACED_IN_OTHER_ERA, theirs, message)):
            self._check.other_era[era] = np.union1d(self._check.other_era.get(era, rows), rows)

    def _report_breaks(self, own: list[KnownChain]) -> None:
        located = self.located
        if not self._undecided.any():
            return
        # A wrong salt or era is no fault of a hash that is where its number says.
        in_place = np.any(
            [np.zeros_like(self._undecided), *map(self._numbered_rightly, own)], axis=0
        )
        self._report(
            None,
            (_between_linked_games(located) | _between_linked_rows(located)) & ~in_place,
            "the hash does not link to the games before and after it, though they link to each "
            "other: it is not the hash that the chain fixed for this game",
        )
        for chain in own:
            self._report(
                None,
                _not_the_known_hash(located, chain) & ~in_place,
                f"the chain that ends in {_short(chain)} has another hash at this game number",
            )

    def _report_misfits(self, chain: KnownChain, on_chain: Array) -> None:
        """Say why rows on one of the scheme's own chains were not accepted."""
        self._report(
            Reason.OTHER_SALT,
            on_chain & ~self.located.has_salt_of(chain),
            f"the hash is on the chain that ends in {_short(chain)}, but the row does not have "
            f"that chain's salt, {chain.anchor.salt}; check it again with that as the client seed",
        )
        if not (rows := np.flatnonzero(on_chain & self._undecided)).size:
            return
        game, steps = int(self.rounds.game[rows[0]]), int(self.located.steps[rows[0]])
        place = (
            f"is {steps:,} steps up, out of step with the other rows"
            if chain.anchor.game is None
            else f"has the hash of game {chain.game(steps)}"
        )
        self._report(
            Reason.NUMBERED_OTHERWISE,
            on_chain,
            f"the hash is on the chain that ends in {_short(chain)}, but its game number "
            f"disagrees with its place: game {game} {place}; check how the file numbers its games",
        )

    def _why_not_reached(self, max_steps: int | None) -> str:
        located = self.located
        cut_short = self._undecided & ~located.fully_searched
        if not any(chain.era is self.scheme for chain in located.chains):
            return why_not_reached(self.scheme, max_steps)
        if not cut_short.any():
            return why_not_reached(self.scheme, None)
        if max_steps is not None and located.steps_needed[cut_short].max() > max_steps:
            return why_not_reached(self.scheme, max_steps)
        return (
            "too many hashes link to nothing for each to be walked to the end; "
            'verify fewer at a time, or walk one with "pfschemes chain"'
        )


def _short(chain: KnownChain) -> str:
    return f"{chain.anchor.hash[:12]}..."


def _not_the_known_hash(located: LocatedRounds, chain: KnownChain) -> Array:
    """Rows at a game number for which the chain has another hash."""
    rounds, on_chain = located.rounds, located.on(chain)
    if chain.anchor.game is None:
        return np.zeros(len(rounds), bool)
    claimed = rounds.game - chain.anchor.game
    top = max(chain.checkpoints.links, located.steps[on_chain].max(initial=0))
    known = rounds.numbered & chain.covers(claimed) & (claimed <= top) & located.has_salt_of(chain)
    right = rounds.numbered & on_chain & (claimed == located.steps)
    # A wrong number may mean only that the file counts from elsewhere, and a stray hash may be
    # another era's. Neighbouring rounds that are numbered rightly rule out both.
    lowest, highest = claimed[right].min(initial=ENDLESS), claimed[right].max(initial=-ENDLESS)
    among_right = (claimed >= lowest - 1) & (claimed <= highest + 1)
    links, spacing = chain.checkpoints.links, chain.checkpoints.spacing
    to_checkpoint = np.where(claimed >= links, claimed - links, claimed % spacing)
    missed = located.walks.searched[rounds.node] >= to_checkpoint
    stray = ~located.placed & missed & (located.fully_searched | among_right)
    result: Array = known & (stray | (on_chain & ~right & among_right))
    return result


def _between_linked_games(located: LocatedRounds) -> Array:
    """Rows that fail to link, where games with a lower and a higher number link to each other."""
    rounds, walks = located.rounds, located.walks
    found = np.zeros(len(rounds), bool)
    numbered = np.flatnonzero(rounds.numbered)
    # Rounds under different salts are different series, even if their numbers overlap.
    for _, places in groups(rounds.salt.codes[numbered]):
        if len(places) >= 3:
            rows = numbered[places]
            node = rounds.node[rows]
            found[rows] = _enclosed(walks.root[node], walks.depth[node], rounds.game[rows])
    result: Array = found & (walks.searched[rounds.node] >= located.gap)
    return result


def _enclosed(root: Array, depth: Array, game: Array) -> Array:
    """The rows of each run whose game numbers lie within those of another run.

    A run is rows that link to each other as their numbers say. A run of several games must fit in
    a gap of the other, since two runs that overlap are two series of games.
    """
    offset = game - depth
    order = np.lexsort((game, offset, root))
    root, offset, game = root[order], offset[order], game[order]
    goes_on = (root[1:] == root[:-1]) & (offset[1:] == offset[:-1])
    starts = np.flatnonzero(np.r_[True, ~goes_on])
    sizes = np.diff(np.r_[starts, len(game)])
    low, high = game[starts], game[starts + sizes - 1]
    gaps = np.flatnonzero(goes_on & (np.diff(game) > 1))
    inside = _within(low, high, game[gaps], game[gaps + 1])
    inside |= (low == high) & _within(low, high, low, high)
    result = np.empty(len(game), bool)
    result[order] = np.repeat(inside, sizes)
    return result


def _within(low: Array, high: Array, starts: Array, ends: Array) -> Array:
    """For each range, whether some span starts before it and ends after it."""
    order = np.argsort(starts)
    furthest = np.r_[-ENDLESS, np.maximum.accumulate(ends[order])]
    result: Array = furthest[np.searchsorted(starts[order], low)] > high
    return result


def _between_linked_rows(located: LocatedRounds) -> Array:
    """Unnumbered rows that fail to link between two that do, in a file in the order of play."""
    rounds, walks = located.rounds, located.walks
    count = len(rounds.nodes)
    joined = np.flatnonzero(~walks.isolated[:count])
    apart, rise = np.diff(joined), np.diff(walks.depth[joined])
    # 1 or -1 where two successive joined hashes are as far apart on the chain as in the file.
    direction = np.sign(rise) * ((np.diff(walks.root[joined]) == 0) & (np.abs(rise) == apart))
    padded = np.r_[0, direction, 0]
    ordered = (direction != 0) & ((direction == padded[:-2]) | (direction == padded[2:]))
    upper = np.where(rise > 0, joined[1:], joined[:-1])
    # If the upper hash links to a row elsewhere in the file, the rows between replace no game.
    holes = np.flatnonzero(ordered & (apart > 1) & ~walks.linked[upper])
    found, searched = np.zeros(count, bool), walks.searched
    for start, end in zip(joined[holes] + 1, joined[holes + 1], strict=True):
        found[start:end] = searched[start:end] > end - start
    result: Array = found[rounds.node] & ~rounds.numbered & ~located.placed
    return result
