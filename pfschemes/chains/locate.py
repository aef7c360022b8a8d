"""Finds where games lie on the known chains: one game, or all the rounds of a history."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from pfschemes._util.columns import Array, Coded
from pfschemes._util.jobs import Progress, no_progress
from pfschemes.chains.checkpoints import SPACING
from pfschemes.chains.known import ENDLESS, KnownChain, chains_of_game
from pfschemes.chains.link import Link
from pfschemes.chains.walks import Walks
from pfschemes.errors import InputError
from pfschemes.schemes.catalogue import Catalogue, default_catalogue
from pfschemes.schemes.scheme import Scheme
from pfschemes.schemes.spec import Anchor

# How far to walk on a chain of no stated length. Most chains are this long.
_USUAL_LENGTH = 10_000_000
# How many rounds in a row may be missing between two that have no game numbers.
_UNNUMBERED_GAP = 16
# Steps to spare beyond what the rounds of one whole chain can need.
_SPARE_STEPS = 2_000_000


@dataclass(frozen=True)
class Place:
    """Where a hash lies: `steps` links above an anchor."""

    hash: str
    anchor: Anchor
    steps: int
    # The site's number for the game, where the anchor has one.
    game: int | None
    # The scheme that played it. None outside every era's games, as for a terminating hash.
    era: Scheme | None
    # The eras that share the anchor, which earlier games may belong to.
    chains: tuple[KnownChain, ...] = field(repr=False, compare=False)


def locate(
    scheme: Scheme | str | os.PathLike[str],
    game_hash: str,
    *,
    max_steps: int | None = None,
    catalogue: Catalogue | None = None,
    progress: Progress = no_progress,
) -> Place | None:
    """Walk a game's hash to an anchor of the scheme, or of another era of its game.

    Gives None if it reaches none, which is no proof of cheating: sites start new chains. A walk
    ends at the chain's length, or after `max_steps` hashes; checkpoints spare it the rest.
    """
    catalogue = catalogue or default_catalogue()
    scheme = scheme if isinstance(scheme, Scheme) else catalogue.get(scheme)
    link = Link(scheme)
    start = link.read(game_hash)
    if max_steps is not None and max_steps < 0:
        raise InputError(f"max_steps cannot be negative, got {max_steps}")
    chains = chains_of_game(scheme, catalogue) if max_steps != 0 else []
    limits = {
        Walks(group[0].link, {start: 0}, group): _limit(group, rule == link.rule, max_steps)
        for rule, group in _by_rule(chains, link.size).items()
    }
    # Every era gets a short walk before any gets a long one.
    for pause in (_widest_spacing(chains), _USUAL_LENGTH, ENDLESS):
        for walks, limit in limits.items():
            walks.advance(np.array([limit]), progress, pause=pause)
            for anchor, node in walks.anchors.items():
                if walks.root[0] == node:
                    return _place(start, int(walks.depth[0]), anchor, chains)
    return None


def _by_rule(chains: Iterable[KnownChain], hash_size: int) -> dict[str, list[KnownChain]]:
    """The chains with hashes of this size, in groups that share a link and so can share a walk."""
    grouped: dict[str, list[KnownChain]] = {}
    for chain in chains:
        if chain.link.size == hash_size:
            grouped.setdefault(chain.link.rule, []).append(chain)
    return grouped


def _widest_spacing(chains: Iterable[KnownChain]) -> int:
    return max((chain.checkpoints.spacing for chain in chains), default=SPACING)


def _limit(chains: list[KnownChain], own_link: bool, max_steps: int | None) -> int:
    """How far to walk one hash on chains that share a link."""
    lengths = [chain.longest_walk for chain in chains]
    if max_steps is not None:
        return min(max(lengths), max_steps, ENDLESS)
    return max(
        steps if own_link and steps < ENDLESS else min(steps, _USUAL_LENGTH) for steps in lengths
    )


def _place(start: bytes, steps: int, anchor_hash: str, chains: list[KnownChain]) -> Place:
    sharing = tuple(chain for chain in chains if chain.anchor.hash == anchor_hash)
    played = next((chain for chain in sharing if chain.covers(steps)), None)
    chain, era = played or sharing[0], played.era if played else None
    return Place(start.hex(), chain.anchor, steps, chain.game(steps), era, sharing)


@dataclass(frozen=True)
class Rounds:
    """The rows of a history that have a well-formed hash. The columns go by row."""

    # A number for each distinct hash, in the file's order, and the number of each row's hash.
    nodes: dict[bytes, int]
    node: Array
    # Means nothing where `numbered` is false.
    game: Array
    numbered: Array
    # None where the scheme takes no salt, or nothing gives one.
    salt: Coded[str | None]

    def __len__(self) -> int:
        return len(self.node)


class _Search(NamedTuple):
    """Some rows, with each one's node in the walks that look for them."""

    walks: Walks
    rows: Array
    node: Array
    # The steps to take from each even if no anchor is looked for.
    least_steps: Array | int


class LocatedRounds:
    """Where each round lies, found with no more walking than it needs. The arrays go by row."""

    def __init__(
        self,
        scheme: Scheme,
        rounds: Rounds,
        chains: Sequence[KnownChain],
        max_steps: int | None,
        progress: Progress,
    ) -> None:
        self.scheme, self.rounds, self.chains = scheme, rounds, chains
        self._progress = progress
        self._max_steps = ENDLESS if max_steps is None else min(max_steps, ENDLESS)
        self._assumed_length = max(_USUAL_LENGTH, min(max_steps or 0, ENDLESS))
        spacing = _widest_spacing(chains)
        # How far to walk to learn whether a row links to an earlier row, across missing rounds.
        above_lowest = rounds.game - rounds.game[rounds.numbered].min(initial=ENDLESS)
        self.gap = np.where(rounds.numbered, np.minimum(above_lowest, spacing), _UNNUMBERED_GAP)
        self._rows_by_anchor = {chain.anchor.hash: np.zeros(len(rounds), bool) for chain in chains}
        # Whether a row reaches any anchor, and its steps to there.
        self.placed = np.zeros(len(rounds), bool)
        self.steps = np.zeros(len(rounds), np.int64)
        # The steps that would find a row on any chain where it may be, and whether all were taken.
        self.steps_needed = np.zeros(len(rounds), np.int64)
        self.fully_searched = np.ones(len(rounds), bool)

        link = Link(scheme)
        other_links = _by_rule(chains, link.size)
        self.walks = Walks(link, rounds.nodes, other_links.pop(link.rule, []), self._max_steps)
        search = _Search(self.walks, np.arange(len(rounds)), rounds.node, self.gap)
        if other_links:
            # Every era gets a short walk before ours gets a long one.
            self._advance(search, spacing)
            for group in other_links.values():
                self._try_other_link(group)
        self._finish(search)

    def on(self, chain: KnownChain) -> Array:
        """The rows that reach a chain's anchor."""
        return self._rows_by_anchor[chain.anchor.hash]

    def has_salt_of(self, chain: KnownChain) -> Array:
        """The rows that have a chain's salt or none: all, if no salt is bound as an input."""
        bound = chain.anchor.salt if "client_seed" in self.scheme.inputs else None
        return self.rounds.salt.array(lambda given: given is None or bound in (None, given), bool)

    def _try_other_link(self, chains: list[KnownChain]) -> None:
        """Look on chains with another link for the hashes that ours has joined to nothing."""
        rows = np.flatnonzero(self.walks.isolated[self.rounds.node] & ~self.placed)
        if len(rows):
            hashes = list(self.rounds.nodes)
            isolated, node = np.unique(self.rounds.node[rows], return_inverse=True)
            nodes = {hashes[old]: new for new, old in enumerate(isolated.tolist())}
            walks = Walks(chains[0].link, nodes, chains, self._max_steps)
            self._finish(_Search(walks, rows, node, 0))

    def _advance(self, search: _Search, pause: int = ENDLESS) -> None:
        walks, rows, node, least_steps = search
        wanted = np.zeros(len(rows), np.int64)
        for chain in walks.chains:
            # A game number may be wrong, so a hash is walked on past where its number puts it.
            either = np.maximum(self._steps_by_number(chain), self._steps_without_number(chain))
            wanted = np.maximum(wanted, either[rows])
        # Honest rounds need each link once at most. Stray hashes may use as many again.
        checkpointed = {chain.anchor.hash: chain.checkpoints.links for chain in walks.chains}
        budget = sum(checkpointed.values()) + 2 * int(wanted.max()) + _SPARE_STEPS
        steps = np.maximum(np.minimum(wanted, self._max_steps), least_steps)
        limits = np.zeros(node.max() + 1, np.int64)
        np.maximum.at(limits, node, np.where(self.placed[rows], 0, steps))
        walks.advance(limits, self._progress, pause=pause, budget=budget)

    def _finish(self, search: _Search) -> None:
        """Walk as far as the rows need, and note what that shows."""
        self._advance(search)
        walks, rows, node, _ = search
        for anchor, root in walks.anchors.items():
            found = walks.root[node] == root
            self._rows_by_anchor[anchor][rows[found]] = True
            self.placed[rows[found]] = True
            self.steps[rows[found]] = walks.depth[node[found]]
        for chain in walks.chains:
            needed = self._steps_by_number(chain)[rows]
            self.steps_needed[rows] = np.maximum(self.steps_needed[rows], needed)
            self.fully_searched[rows] &= walks.searched[node] >= needed

    def _steps_without_number(self, chain: KnownChain) -> Array:
        """How far to look for each row on a chain, with no game number to go by."""
        most = min(chain.longest_walk, self._assumed_length) if chain.era is self.scheme else 0
        # Under another salt no walk could verify a row, so a short one is enough to say why not.
        return np.where(self.has_salt_of(chain), most, 0).clip(chain.checkpoints.spacing)

    def _steps_by_number(self, chain: KnownChain) -> Array:
        """How far each row is from a checkpoint at most, if it lies on this chain as numbered."""
        if chain.anchor.game is None:
            return self._steps_without_number(chain)
        claimed = self.rounds.game - chain.anchor.game
        most = chain.longest_walk if chain.anchor.length else self._assumed_length
        above = np.minimum(claimed - chain.checkpoints.links, most)
        possible = chain.covers(claimed) & self.has_salt_of(chain)
        by_number = np.where(possible, above, 0).clip(chain.checkpoints.spacing)
        return np.where(self.rounds.numbered, by_number, self._steps_without_number(chain))
