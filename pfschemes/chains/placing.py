"""Places the rounds of a history on the known chains, with no more walking than they need."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pfschemes._util.columns import Array, Coded
from pfschemes._util.progress import Progress
from pfschemes.chains.checkpoints import SPACING
from pfschemes.chains.known import ENDLESS, USUAL_LENGTH, KnownChain, by_rule, landmarks
from pfschemes.chains.links import Link
from pfschemes.chains.survey import Effort, Survey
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


class _Search(NamedTuple):
    """Some rows, looked for on the chains that share one link."""

    survey: Survey
    chains: list[KnownChain]
    rows: Array
    # Each row's number in the survey, and the steps to take even if no anchor is looked for.
    nodes: Array
    bridge: Array | int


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
        self._spacing = max((chain.checkpoints.spacing for chain in chains), default=SPACING)
        # The steps that tell whether a row links to the rows before it.
        self.bridge = self._bridges()
        self._reaches: dict[str, Array] = {}
        # Whether a row reaches any anchor, and its steps to there.
        self.placed = np.zeros(len(rounds), bool)
        self.steps = np.zeros(len(rounds), np.int64)
        # The steps that would find a row on any chain where it may be, and whether all were taken.
        self.needed = np.zeros(len(rounds), np.int64)
        self.exhausted = np.ones(len(rounds), bool)

        link, groups = Link(scheme), by_rule(chains)
        own = groups.pop(link.rule, [])
        self.survey = Survey(link, rounds.numbers, landmarks(own))
        search = _Search(self.survey, own, np.arange(len(rounds)), rounds.node, self.bridge)
        if groups:
            # Every era gets a short walk before ours gets a long one.
            self._walk(search, self._spacing)
            for group in groups.values():
                self._try_other_link(group)
        self._finish(search)

    def on(self, chain: KnownChain) -> Array:
        """The rows that reach a chain's anchor."""
        return self._reaches.get(chain.anchor.hash, np.zeros(len(self.rounds), bool))

    def allows_salt(self, chain: KnownChain) -> Array:
        """The rows that have a chain's salt: all, if it is no input or the anchor binds none."""
        bound = chain.anchor.salt if "client_seed" in self.scheme.inputs else None
        return self.rounds.salt.array(lambda given: bound in (None, given), bool)

    def _try_other_link(self, chains: list[KnownChain]) -> None:
        """Look on chains with another link for the hashes that ours has joined to nothing."""
        rows = np.flatnonzero(self.survey.alone[self.rounds.node] & ~self.placed)
        link, hashes = chains[0].link, list(self.rounds.numbers)
        if len(rows) and link.size == len(hashes[0]):
            lone, nodes = np.unique(self.rounds.node[rows], return_inverse=True)
            numbers = {hashes[node]: number for number, node in enumerate(lone.tolist())}
            self._finish(_Search(Survey(link, numbers, landmarks(chains)), chains, rows, nodes, 0))

    def _walk(self, search: _Search, most: int) -> None:
        survey, chains, rows, nodes, bridge = search
        wanted = np.zeros(len(rows), np.int64)
        for chain in chains:
            # A game number may be wrong, so a hash that it does not find is walked on.
            either = np.maximum(self._steps_needed(chain), self._furthest(chain))
            wanted = np.maximum(wanted, either[rows])
        # Honest rounds need each link once at most. Stray hashes may use as many again.
        known = sum({it.anchor.hash: it.checkpoints.links for it in chains}.values())
        budget = known + 2 * int(wanted.max()) + _SPARE_STEPS
        steps = np.maximum(np.minimum(wanted, min(most, self._max_steps)), bridge)
        limits = np.zeros(nodes.max() + 1, np.int64)
        np.maximum.at(limits, nodes, steps * ~self.placed[rows])
        survey.walk(Effort(limits, budget, self._max_steps), self._progress)

    def _finish(self, search: _Search) -> None:
        """Walk as far as the rows need, and note what that shows."""
        self._walk(search, ENDLESS)
        survey, chains, rows, nodes, _ = search
        for anchor, piece in survey.anchors.items():
            found = survey.piece[nodes] == piece
            self._reaches.setdefault(anchor, np.zeros(len(self.rounds), bool))[rows[found]] = True
            self.placed[rows[found]] = True
            self.steps[rows[found]] = survey.height[nodes[found]]
        for chain in chains:
            needed = self._steps_needed(chain)[rows]
            self.needed[rows] = np.maximum(self.needed[rows], needed)
            self.exhausted[rows] &= survey.searched[nodes] >= needed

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
        lowest = rounds.game[rounds.numbered].min(initial=ENDLESS)
        by_number = np.minimum(rounds.game - lowest, self._spacing)
        return np.where(rounds.numbered, by_number, _UNNUMBERED_GAP)
