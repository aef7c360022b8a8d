"""The search along a chain: walks hashes down to each other and to checkpoints."""

from collections.abc import Mapping, Sequence
from itertools import repeat

import numpy as np

from pfschemes._util.columns import Array
from pfschemes._util.jobs import Progress
from pfschemes.batches import split_rows
from pfschemes.chains.known import ENDLESS, KnownChain
from pfschemes.chains.link import Link

# Walks take turns, and the turns grow, so that a hash that leads nowhere cannot starve the rest.
_FIRST_TURN = 16
_TURN_GROWTH = 4
# Progress is reported after each turn.
_LONGEST_TURN = 100_000


class Walks:
    """Walks from distinct hashes down chains that share one link, taking each link once at most.

    What they find is a forest. Each hash is a node, numbered as in `nodes`, and the anchors are
    the nodes after those. A node's `root` is the lowest node that it is known to lead to, and its
    `depth` is the steps to there. A checkpoint counts only within `max_steps` of a walk's start.
    """

    def __init__(
        self,
        link: Link,
        nodes: Mapping[bytes, int],
        chains: Sequence[KnownChain],
        max_steps: int = ENDLESS,
    ) -> None:
        self.chains = chains
        self._link, self._nodes, self._max_steps = link, nodes, max_steps
        self._hashes = list(nodes)
        count = len(nodes)
        # The node of each anchor, by its hash.
        self.anchors: dict[str, int] = {}
        # The root and the depth of each checkpoint.
        self._checkpoints: dict[bytes, tuple[int, int]] = {}
        for chain in chains:
            anchor = self.anchors.setdefault(chain.anchor.hash, count + len(self.anchors))
            for index, raw in enumerate(chain.checkpoints.hashes):
                self._checkpoints.setdefault(raw, (anchor, chain.checkpoints.steps(index)))
        self.root = np.arange(count + len(self.anchors))
        self.depth = np.zeros(len(self.root), np.int64)
        # For each root: the steps walked below it, and the hash at which that walk paused.
        self._walked = np.zeros(len(self.root), np.int64)
        self._walked[count:] = ENDLESS
        self._paused_at: dict[int, bytes] = {}
        self._spent = 0

        # Most rounds follow one another, so take the first step from all of them at once.
        table = link.step_all(link.table(self._hashes), job=count)
        previous = np.fromiter(map(nodes.get, split_rows(table), repeat(-1)), np.int64, count)
        # True where the previous game's hash is among the hashes.
        self.linked: Array = previous >= 0
        self.root[:count][self.linked] = previous[self.linked]
        self.depth[:count] = self.linked
        for raw in self._checkpoints.keys() & nodes.keys():
            self._join(nodes[raw], raw, 0)
        self._compress_paths()

    @property
    def isolated(self) -> Array:
        """True for a hash that is joined to no other, and to no anchor."""
        sizes = np.bincount(self.root, minlength=len(self.root))
        result: Array = (sizes[self.root] == 1) & (self.root < len(self._hashes))
        return result

    @property
    def searched(self) -> Array:
        """How many steps below each hash have been looked at."""
        result: Array = self.depth + self._walked[self.root]
        return result

    def advance(
        self, limits: Array, progress: Progress, *, pause: int = ENDLESS, budget: int = ENDLESS
    ) -> None:
        """Walk from each root to another hash or a checkpoint, up to its tree's highest limit.

        `limits` has one for each hash. A walk rests at `pause` steps, and a later call goes on
        from there. All the walks of all calls together stop at about `budget` steps.
        """
        root_limits = np.zeros(len(self.root), np.int64)
        np.maximum.at(root_limits, self.root[: len(self._hashes)], limits)
        # Summed as doubles, since a few endless limits would overflow 64 bits.
        ahead = (root_limits - self._walked).clip(0).sum(dtype=np.float64)
        total = min(budget, self._spent + int(ahead))
        root_limits = np.minimum(root_limits, pause)
        roots = np.flatnonzero(root_limits > self._walked)
        if len(roots):
            # If the budget runs out, it should have gone to the trees with the most rounds.
            roots = roots[np.argsort(-np.bincount(self.root)[roots], kind="stable")]
            waiting = dict(zip(roots.tolist(), root_limits[roots].tolist(), strict=True))
            self._take_turns(waiting, total, progress)
            self._compress_paths()

    def _take_turns(self, limits: dict[int, int], total: int, progress: Progress) -> None:
        stops = {*self._nodes, *self._checkpoints}
        turn = _FIRST_TURN
        while limits:
            for root, limit in list(limits.items()):
                if self._spent >= total:
                    return
                at, steps = self._paused_at.get(root, self._hashes[root]), int(self._walked[root])
                at, taken = self._link.walk(at, min(turn, limit - steps), stops)
                self._spent, steps = self._spent + taken, steps + taken
                if at not in stops:
                    self._paused_at[root], self._walked[root] = at, steps
                elif at in self._nodes or steps <= self._max_steps:
                    self._join(root, at, steps)
                if at in stops or steps == limit:
                    del limits[root]
                progress("walking the chain", min(self._spent, total), total)
            turn = min(turn * _TURN_GROWTH, _LONGEST_TURN)

    def _join(self, node: int, below: bytes, steps: int) -> None:
        root, depth = self._checkpoints.get(below) or (self._nodes[below], 0)
        self.root[node], self.depth[node] = root, depth + steps

    def _compress_paths(self) -> None:
        """Point each node straight at its root, halving the way in each pass."""
        for _ in range(len(self.root).bit_length()):
            further = self.root[self.root]
            if np.array_equal(further, self.root):
                break
            self.depth += self.depth[self.root]
            self.root = further
