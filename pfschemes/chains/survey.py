"""Joins many hashes to each other and to landmarks, walking each link at most once."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from pfschemes._util.columns import Array
from pfschemes._util.progress import Progress
from pfschemes.batches import split_rows
from pfschemes.chains.known import ENDLESS, Landmark
from pfschemes.chains.links import Link
from pfschemes.chains.walk import STRIDE

# Walks take turns, and the turns grow, so that a hash that leads nowhere cannot starve the rest.
_FIRST_TURN = 16
_TURN_GROWTH = 4


@dataclass(frozen=True)
class Effort:
    # How far to walk from each hash.
    limits: Array
    # The steps that all walks may take together.
    budget: int
    # A landmark counts only within this many steps.
    max_steps: int


class Survey:
    """How distinct hashes lie. All arrays go by a hash's number in `numbers`.

    Hashes that are joined form a piece of chain. `piece` names it, by its lowest hash or by a
    number past theirs for an anchor, and `height` is the steps down to there.
    """

    def __init__(
        self, link: Link, numbers: Mapping[bytes, int], landmarks: Mapping[bytes, Landmark]
    ) -> None:
        self._link, self._numbers, self._landmarks = link, numbers, landmarks
        self._hashes = list(numbers)
        count = len(numbers)
        anchors = dict.fromkeys(landmark.anchor for landmark in landmarks.values())
        self.anchors = {anchor: count + place for place, anchor in enumerate(anchors)}
        self.piece = np.arange(count + len(anchors))
        self.height = np.zeros(len(self.piece), np.int64)
        self._walked = np.zeros(len(self.piece), np.int64)
        self._walked[count:] = ENDLESS
        self._paused: dict[int, bytes] = {}
        self._spent = 0

        previous = self._previous()
        # True where the previous game's hash is among the hashes.
        self.linked: Array = previous >= 0
        self.piece[:count][self.linked] = previous[self.linked]
        self.height[:count] = self.linked
        for raw in landmarks.keys() & numbers.keys():
            self._join(numbers[raw], raw, 0)
        self._flatten()

    @property
    def anchored(self) -> Array:
        result: Array = self.piece >= len(self._hashes)
        return result

    @property
    def alone(self) -> Array:
        """True for a hash that is joined to nothing."""
        sizes = np.bincount(self.piece, minlength=len(self.piece))
        result: Array = (sizes[self.piece] == 1) & ~self.anchored
        return result

    @property
    def searched(self) -> Array:
        """For how many steps below each hash we know what lies there."""
        result: Array = self.height + self._walked[self.piece]
        return result

    def walk(self, effort: Effort, progress: Progress) -> None:
        """Walk each piece down to another hash or a landmark. A later call goes on from there."""
        count = len(self._hashes)
        limits = np.zeros(len(self.piece), np.int64)
        np.maximum.at(limits, self.piece[:count], effort.limits)
        feet = np.flatnonzero(limits > self._walked)
        # If the budget runs out, it should have gone to the pieces with the most rounds.
        feet = feet[np.argsort(-np.bincount(self.piece)[feet], kind="stable")]
        if len(feet):
            total = min(effort.budget, self._spent + int((limits - self._walked)[feet].sum()))
            waiting = dict(zip(feet.tolist(), limits[feet].tolist(), strict=True))
            self._take_turns(waiting, effort.max_steps, total, progress)
            self._flatten()

    def _take_turns(
        self, limits: dict[int, int], max_steps: int, total: int, progress: Progress
    ) -> None:
        stops = {**self._numbers, **self._landmarks}
        turn = _FIRST_TURN
        while limits:
            for foot, limit in list(limits.items()):
                if self._spent >= total:
                    return
                at, steps = self._paused.get(foot, self._hashes[foot]), int(self._walked[foot])
                at, taken = self._link.walk(at, min(turn, limit - steps), stops)
                self._spent, steps = self._spent + taken, steps + taken
                if at not in stops:
                    self._paused[foot], self._walked[foot] = at, steps
                elif at in self._numbers or steps <= max_steps:
                    self._join(foot, at, steps)
                if at in stops or steps == limit:
                    del limits[foot]
                progress("walking the chain", min(self._spent, total), total)
            turn = min(turn * _TURN_GROWTH, STRIDE)

    def _previous(self) -> Array:
        """The number of each hash's previous hash, or -1."""
        count = len(self._hashes)
        table = self._link.step_all(self._link.table(self._hashes), job=count)
        return np.fromiter(map(self._numbers.get, split_rows(table), repeat(-1)), np.int64, count)

    def _join(self, number: int, below: bytes, steps: int) -> None:
        if landmark := self._landmarks.get(below):
            self.piece[number] = self.anchors[landmark.anchor]
            self.height[number] = landmark.steps + steps
        else:
            self.piece[number], self.height[number] = self._numbers[below], steps

    def _flatten(self) -> None:
        """Point each hash straight at the foot of its piece, halving the way in each pass."""
        for _ in range(len(self.piece).bit_length()):
            further = self.piece[self.piece]
            if np.array_equal(further, self.piece):
                break
            self.height += self.height[self.piece]
            self.piece = further
