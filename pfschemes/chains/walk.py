"""Finds one game's place on its chain."""

import os
from dataclasses import dataclass, field

from pfschemes._util.progress import Progress, no_progress
from pfschemes.chains.known import (
    ENDLESS,
    USUAL_LENGTH,
    KnownChain,
    Landmark,
    by_rule,
    chains_of_game,
    landmarks,
)
from pfschemes.chains.links import Link
from pfschemes.errors import InputError
from pfschemes.schemes.catalogue import Catalogue, default_catalogue
from pfschemes.schemes.scheme import Scheme
from pfschemes.schemes.spec import Anchor

# The steps between two reports of progress.
STRIDE = 100_000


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


@dataclass
class _Walk:
    """A walk down a chain, which can be taken up again where it paused."""

    link: Link
    stops: dict[bytes, Landmark]
    limit: int
    at: bytes
    steps: int = 0

    def go(self, distance: int, progress: Progress) -> Landmark | None:
        """Go on to a landmark, unless it is further from the start than this."""
        distance = min(distance, self.limit)
        while self.at not in self.stops and self.steps < distance:
            self.at, taken = self.link.walk(self.at, min(STRIDE, distance - self.steps), self.stops)
            self.steps += taken
            progress("walking the chain", self.steps, self.limit)
        return self.stops.get(self.at)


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
    own = Link(scheme)
    start = own.read(game_hash)
    if max_steps is not None and max_steps < 0:
        raise InputError(f"max_steps cannot be negative, got {max_steps}")
    chains = chains_of_game(scheme, catalogue) if max_steps != 0 else []
    walks = [
        _Walk(group[0].link, landmarks(group), _limit(group, rule == own.rule, max_steps), start)
        for rule, group in by_rule(chains).items()
    ]
    # Every era gets a short walk before any gets a long one.
    nearby = max((chain.checkpoints.spacing for chain in chains), default=0)
    for distance in (nearby, USUAL_LENGTH, ENDLESS):
        for walk in walks:
            if found := walk.go(distance, progress):
                return _place(start, found.steps + walk.steps, found.anchor, chains)
    return None


def _limit(chains: list[KnownChain], own: bool, max_steps: int | None) -> int:
    reaches = [chain.reach for chain in chains]
    if max_steps is not None:
        return min(max(reaches), max_steps)
    return max(reach if own and reach < ENDLESS else min(reach, USUAL_LENGTH) for reach in reaches)


def _place(start: bytes, steps: int, anchor_hash: str, chains: list[KnownChain]) -> Place:
    sharing = tuple(chain for chain in chains if chain.anchor.hash == anchor_hash)
    played = next((chain for chain in sharing if chain.covers(steps)), None)
    chain, era = played or sharing[0], played.era if played else None
    return Place(start.hex(), chain.anchor, steps, chain.game(steps), era, sharing)
