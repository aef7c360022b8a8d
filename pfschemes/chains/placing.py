"""Places the rounds of a history on the known chains, with no more walking than they need."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pfschemes.chains.checkpoints import SPACING
from pfschemes.chains.known import ENDLESS, USUAL_LENGTH, KnownChain, by_rule, landmarks
from pfschemes.chains.links import Link
from pfschemes.chains.survey import Effort, Survey
from pfschemes.columns import Array, Coded
from pfschemes.progress import Progress
from pfschemes.schemes.scheme import Scheme

# How many rounds in a row may be missing between two that have no game numbers.
_UNNUMBERED_GAP = 16
# Steps to spare beyond what the rounds of one whole chain can need.
_SPARE_STEPS = 2_000_000


@dataclass(frozen=True)
class Rounds:
    """Rows that have a well-formed hash. `node` is its number in `numbers`, in file order."""

    numbers: dict[bytes, int]
    node: Array
    # Means nothing where `numbered` is false.
    game: Array
    numbered: Array
    # None where the scheme takes no salt, or nothing gives one.
    salt: Coded[str | None]

    def __len__(self) -> int:
        return len(self.node)

    def has_salt(self, salt: str | None) -> Array:
        """The rows that an anchor's salt allows."""
        return self.salt.array(lambda given: salt is None or given == salt, bool)


class Placing:
    """What the walks show of each row. All arrays go by row."""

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
        self._patience = USUAL_LENGTH if max_steps is None else max(USUAL_LENGTH, self._max_steps)
        # The steps that tell whether a row links to the rows before it.
        self.bridge = self._bridges()
        # For each anchor's hash, the rows that reach it; and their steps to there.
        self.reaches: dict[str, Array] = {}
        self.steps = np.zeros(len(rounds), np.int64)
        # The steps that would find a row on any chain where it may be, and whether all were taken.
        self.needed = np.zeros(len(rounds), np.int64)
        self.exhausted = np.ones(len(rounds), bool)

        link, groups = Link(scheme), by_rule(chains)
        everything = np.arange(len(rounds))
        own = groups.pop(link.rule, [])
        self.survey = self._survey(link, own, rounds.numbers, everything, rounds.node, self.bridge)
        for group in groups.values():
            self._try_other_link(group)

    @property
    def placed(self) -> Array:
        result: Array = np.any([np.zeros(len(self.rounds), bool), *self.reaches.values()], axis=0)
        return result

    def on(self, chain: KnownChain) -> Array:
        return self.reaches.get(chain.anchor.hash, np.zeros(len(self.rounds), bool))

    def allows_salt(self, chain: KnownChain) -> Array:
        return self.rounds.has_salt(chain.anchor.salt if self.takes_salt else None)

    @property
    def takes_salt(self) -> bool:
        return "client_seed" in self.scheme.inputs

    def _try_other_link(self, chains: list[KnownChain]) -> None:
        """Look on chains with another link for the hashes that ours has joined to nothing."""
        rows = np.flatnonzero(self.survey.alone[self.rounds.node] & ~self.placed)
        link, hashes = chains[0].link, list(self.rounds.numbers)
        if len(rows) and link.size == len(hashes[0]):
            lone, nodes = np.unique(self.rounds.node[rows], return_inverse=True)
            numbers = {hashes[node]: number for number, node in enumerate(lone.tolist())}
            self._survey(link, chains, numbers, rows, nodes, 0)

    def _survey(
        self,
        link: Link,
        chains: list[KnownChain],
        numbers: dict[bytes, int],
        rows: Array,
        nodes: Array,
        bridge: Array | int,
    ) -> Survey:
        needed = wanted = np.zeros(len(rows), np.int64)
        for chain in chains:
            needed = np.maximum(needed, self._steps_needed(chain)[rows])
            # A game number may be wrong, so a hash that it does not find is walked on.
            wanted = np.maximum(np.maximum(wanted, needed), self._furthest(chain)[rows])
        limits = np.zeros(len(numbers), np.int64)
        np.maximum.at(limits, nodes, np.maximum(np.minimum(wanted, self._max_steps), bridge))
        # Honest rounds need each link once at most. Stray hashes may use as many again.
        known = sum({it.anchor.hash: it.checkpoints.links for it in chains}.values())
        budget = known + 2 * int(wanted.max()) + _SPARE_STEPS + 2 * len(numbers)

        survey = Survey(link, numbers, landmarks(chains))
        survey.walk(Effort(limits, budget, self._max_steps), self._progress)
        piece = survey.piece[nodes]
        for anchor, number in survey.anchors.items():
            found = piece == number
            self.reaches.setdefault(anchor, np.zeros(len(self.rounds), bool))[rows[found]] = True
            self.steps[rows[found]] = survey.height[nodes[found]]
        self.needed[rows] = np.maximum(self.needed[rows], needed)
        self.exhausted[rows] &= survey.searched[nodes] >= needed
        return survey

    def _furthest(self, chain: KnownChain) -> Array:
        """How far to look for each row on a chain, with no game number to go by."""
        reach = min(chain.reach, self._patience) if chain.era is self.scheme else 0
        # Under another salt no walk could verify a row, so a short one is enough to say why not.
        result: Array = np.maximum(reach * self.allows_salt(chain), chain.checkpoints.spacing)
        return result

    def _steps_needed(self, chain: KnownChain) -> Array:
        """How far each row is from a landmark at most, if it lies on this chain as numbered."""
        if chain.anchor.game is None:
            return self._furthest(chain)
        claimed = self.rounds.game - chain.anchor.game
        most = chain.reach if chain.anchor.length else self._patience
        above = np.minimum(claimed - chain.checkpoints.links, most)
        possible = chain.covers(claimed) & self.allows_salt(chain)
        by_number = np.maximum(above * possible, chain.checkpoints.spacing)
        return np.where(self.rounds.numbered, by_number, self._furthest(chain))

    def _bridges(self) -> Array:
        rounds = self.rounds
        widest = max((chain.checkpoints.spacing for chain in self.chains), default=SPACING)
        lowest = rounds.game[rounds.numbered].min(initial=ENDLESS)
        return np.where(rounds.numbered, np.minimum(rounds.game - lowest, widest), _UNNUMBERED_GAP)
