"""The anchored chains of a game, over all its eras."""

from dataclasses import dataclass
from typing import Any

from pfschemes.chains.checkpoints import Checkpoints, find_checkpoints
from pfschemes.chains.link import Link
from pfschemes.schemes.catalogue import Catalogue, default_catalogue
from pfschemes.schemes.scheme import Scheme
from pfschemes.schemes.spec import Anchor

# Further than any walk can go, and safe to add and subtract in 64 bits.
ENDLESS = 2**60

DERIVED_NOTE = (
    "the anchor was derived from a later game, and is not the operator's commitment: it shows "
    "that the games lie on the site's chain, not that the site announced that chain beforehand"
)


@dataclass(frozen=True, eq=False)
class KnownChain:
    """One anchor of one era. Two eras may play different parts of the same chain."""

    era: Scheme
    anchor: Anchor
    link: Link
    checkpoints: Checkpoints

    @property
    def first_steps(self) -> int:
        """The fewest steps from one of this era's games to the anchor."""
        return max(self._steps_of("first_game", 0), 0)

    @property
    def last_steps(self) -> int:
        """The most steps from one of this era's games to the anchor."""
        return min(self._steps_of("last_game", ENDLESS), self.anchor.length or ENDLESS)

    @property
    def longest_walk(self) -> int:
        """The most steps from any game of the chain to a checkpoint."""
        if self.anchor.length is None:
            return ENDLESS
        between = self.checkpoints.spacing if self.checkpoints.links else 0
        return max(self.anchor.length - self.checkpoints.links, between)

    def covers(self, steps: Any) -> Any:
        """Whether this era played the game that is so many steps up. Takes an array too."""
        return (steps >= self.first_steps) & (steps <= self.last_steps)

    def game(self, steps: int) -> int | None:
        """The site's number for the game that is so many steps up, if the anchor has one."""
        return None if self.anchor.game is None else self.anchor.game + steps

    def _steps_of(self, end: str, otherwise: int) -> int:
        game: int | None = getattr(self.era.chain, end)
        return otherwise if game is None or self.anchor.game is None else game - self.anchor.game


def chains_of(scheme: Scheme, catalogue: Catalogue | None = None) -> list[KnownChain]:
    """A chain scheme's own anchors, with their checkpoints."""
    link = Link(scheme)
    assert scheme.chain is not None
    folders = [folder.path for folder in (catalogue or default_catalogue()).folders]
    if scheme.definition.is_file and scheme.definition.path:
        folders.append(scheme.definition.path.parent)
    chains = []
    for anchor in scheme.chain.anchors:
        checkpoints = find_checkpoints(folders, link.read(anchor.hash), link.rule)
        chains.append(KnownChain(scheme, anchor, link, checkpoints))
    return chains


def chains_of_game(scheme: Scheme, catalogue: Catalogue) -> list[KnownChain]:
    """The scheme's own chains, and then those of its game's other eras."""
    eras = [scheme, *(era for era in catalogue.eras(scheme) if era.chain)]
    return [chain for era in eras for chain in chains_of(era, catalogue)]


def why_not_reached(scheme: Scheme, max_steps: int | None) -> str:
    """Why a hash reaches no anchor, and what to do. Give `max_steps` if it ended the walk."""
    if not (scheme.chain and scheme.chain.anchors):
        return (
            f"no terminating hash is known for {scheme.id}, so nothing shows that the results "
            "were fixed in advance; if the site published one, add it as an anchor"
        )
    if max_steps == 0:
        return "--max-steps 0 skipped the walk to the chain's anchor; leave it out to walk"
    if max_steps is not None:
        return f"the hash reaches no anchor within --max-steps {max_steps}; raise it to walk on"
    return (
        f"the hash reaches no known anchor of {scheme.id}. This is no proof of cheating: it may be "
        "mistyped, or the site may have started a new chain; ask for its terminating hash"
    )
