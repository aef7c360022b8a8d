"""Checks that the rounds of a history link to each other and to an anchor."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

import numpy as np

from pfschemes._util.columns import Array, Coded
from pfschemes._util.progress import Progress
from pfschemes.chains.breaks import between_linked_games, between_linked_rows, not_the_known_hash
from pfschemes.chains.known import DERIVED, KnownChain, chains_of_game, why_not_reached
from pfschemes.chains.links import Link
from pfschemes.chains.placing import Placing, Rounds
from pfschemes.doubts import Reason
from pfschemes.schemes.catalogue import Catalogue
from pfschemes.schemes.scheme import Scheme

_LARGEST_GAME = 2**53


class Problem(NamedTuple):
    """Rows that are not where a chain puts them, or if not `placed`, of which nothing is known."""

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
    check = RoundsCheck(np.zeros(len(hashes), bool), np.ones(len(hashes), bool))
    check.malformed[rows] = False
    if len(rows):
        chains = chains_of_game(scheme, catalogue) if max_steps != 0 else []
        _Judge(Placing(scheme, rounds, chains, max_steps, progress), rows, check).judge(max_steps)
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
    nodes = Coded.of(filter(None, found))
    numbers = dict(zip(nodes.values, count()))
    # As a double, None becomes NaN.
    game = np.array(games, np.float64)[rows].clip(-_LARGEST_GAME, _LARGEST_GAME)
    salt: Coded[str | None] = Coded.repeat(None, len(rows))
    if "client_seed" in scheme.inputs:
        default = scheme.defaults.get("client_seed")
        salt = Coded.of(given or default for given in salts).take(rows)
    whole = np.nan_to_num(game).astype(np.int64)
    return Rounds(numbers, nodes.codes.astype(np.int64), whole, ~np.isnan(game), salt), rows


class _Judge:
    """Gives each row the first verdict that fits it."""

    def __init__(self, placing: Placing, rows: Array, check: RoundsCheck) -> None:
        self.placing, self.rounds, self.scheme = placing, placing.rounds, placing.scheme
        self._rows, self._check = rows, check
        self._open = np.ones(len(rows), bool)

    def judge(self, max_steps: int | None) -> None:
        placing = self.placing
        self._check.links = int(placing.survey.linked.sum())
        own = [chain for chain in placing.chains if chain.era is self.scheme]
        others = [chain for chain in placing.chains if chain.era is not self.scheme]
        for chain in own:
            self._accept(chain)
        for chain in others:
            self._hand_over(chain, self._in_step(chain))
        self._accuse(own)
        for chain in own:
            self._explain(chain, placing.on(chain) & chain.covers(placing.steps))
        for chain in others:
            self._hand_over(chain, placing.on(chain))
        self._report(
            Reason.PLACED_IN_NO_ERA,
            placing.placed,
            "the hash is on a known chain, but outside the games that any era played on it",
        )
        self._report(None, True, self._why_not_reached(max_steps), placed=False)

    def _report(
        self, doubt: Reason | None, where: Array | bool, message: str, placed: bool = True
    ) -> Array:
        chosen = self._open & where
        self._open &= ~chosen
        rows: Array = self._rows[chosen]
        if len(rows):
            self._check.problems.append(Problem(rows, message, doubt, placed))
        return rows

    def _in_step(self, chain: KnownChain) -> Array:
        """The rows on a chain whose game number, if they have one, agrees with their place."""
        on_chain, numbered = self.placing.on(chain), self.rounds.numbered
        offsets = self.rounds.game - self.placing.steps
        start = chain.anchor.game
        if start is None and (on_chain & numbered).any():
            # The anchor has no number, so most of the rows must agree on one.
            found, counts = np.unique(offsets[on_chain & numbered], return_counts=True)
            start = found[counts.argmax()] if 2 * counts.max() > counts.sum() else None
        result: Array = on_chain & (~numbered if start is None else ~numbered | (offsets == start))
        return result

    def _accept(self, chain: KnownChain) -> None:
        placing = self.placing
        fits = self._in_step(chain) & chain.covers(placing.steps) & placing.allows_salt(chain)
        self._check.anchored[self._rows[fits]] = True
        self._open &= ~fits
        note = f"{self.scheme.id}: {DERIVED}"
        if chain.anchor.derived and fits.any() and note not in self._check.notes:
            self._check.notes.append(note)

    def _hand_over(self, chain: KnownChain, on_chain: Array) -> None:
        placing, era = self.placing, chain.era.id
        theirs = on_chain & chain.covers(placing.steps)
        for ours in placing.chains:
            if ours.era is self.scheme:
                theirs &= ~(placing.on(ours) & ours.covers(placing.steps))
        message = (
            f"by its place on the chain, the game belongs to {era}, not {self.scheme.id}; "
            "verify it with that scheme"
        )
        if len(rows := self._report(Reason.PLACED_IN_OTHER_ERA, theirs, message)):
            self._check.other_era[era] = np.union1d(self._check.other_era.get(era, rows), rows)

    def _accuse(self, own: list[KnownChain]) -> None:
        placing = self.placing
        if not self._open.any():
            return
        # A wrong salt or era is no fault of a hash that is where its number says.
        in_place = np.any([np.zeros_like(self._open), *map(self._in_step, own)], axis=0)
        self._report(
            None,
            (between_linked_games(placing) | between_linked_rows(placing)) & ~in_place,
            "the hash does not link to the games before and after it, though they link to each "
            "other: it is not the hash that the chain fixed for this game",
        )
        for chain in own:
            self._report(
                None,
                not_the_known_hash(placing, chain) & ~in_place,
                f"the chain that ends in {_short(chain)} has another hash at this game number",
            )

    def _explain(self, chain: KnownChain, on_chain: Array) -> None:
        """Say why rows on one of the scheme's own chains were not accepted."""
        self._report(
            Reason.OTHER_SALT,
            on_chain & ~self.placing.allows_salt(chain),
            f"the hash is on the chain that ends in {_short(chain)}, but the row does not have "
            f"that chain's salt, {chain.anchor.salt}; check it again with that as the client seed",
        )
        if not (rows := np.flatnonzero(on_chain & self._open)).size:
            return
        game, steps = int(self.rounds.game[rows[0]]), int(self.placing.steps[rows[0]])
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
        placing = self.placing
        cut_short = self._open & ~placing.exhausted
        if not any(chain.era is self.scheme for chain in placing.chains):
            return why_not_reached(self.scheme, max_steps)
        if not cut_short.any():
            return why_not_reached(self.scheme, None)
        if max_steps is not None and placing.needed[cut_short].max() > max_steps:
            return why_not_reached(self.scheme, max_steps)
        return (
            "too many hashes link to nothing for each to be walked to the end; "
            'verify fewer at a time, or walk one with "pfschemes chain"'
        )


def _short(chain: KnownChain) -> str:
    return f"{chain.anchor.hash[:12]}..."
