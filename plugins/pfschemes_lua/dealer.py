"""Decides how far to roll ahead: far enough to share a batch's cost, and with little waste."""

from pfschemes_lua.dice import Dice, Doubles
from pfschemes_lua.settings import Seeds

_FIRST_BLOCK, _LARGEST_BLOCK = 256, 16_384
# Many runs end early. Only one that gets this far is worth loading a faster digest for.
_LONG_RUN = 1024


class Dealer:
    """The rolls of one run of up to `bets` bets, in a job of about `job` bets.

    `usual` is how many bets a seed lasted in earlier runs, or 0 if there were none.
    """

    def __init__(self, dice: Dice, seeds: Seeds, bets: int, job: int, usual: int) -> None:
        self._dice, self._seeds, self._bets, self._job = dice, seeds, bets, job
        self._usual = usual
        self._last_rotation = self._last_placed = self._width = 0
        self._following: tuple[int, int, int] | None = (0, 0, 0)
        self._ready: dict[tuple[int, int, int], tuple[int, Doubles]] = {}

    def deal(self, rotation: int, position: int, placed: int) -> tuple[int, Doubles]:
        """The number of seeds, from this one on, and equally many rolls of each."""
        request = rotation, position, placed
        seeds, rolls = self._ready.get(request) or self._roll(*request)
        self._ready.clear()
        ahead = placed + len(rolls)
        lasting = position >= _LONG_RUN and ahead < self._bets
        self._following = (rotation, position + len(rolls), ahead) if lasting else None
        return seeds, rolls

    def roll_ahead(self) -> None:
        """While the child is busy, prepare the first block, or the next of a seed that lasts."""
        if self._following:
            self._ready[self._following] = self._roll(*self._following)

    def _roll(self, rotation: int, position: int, placed: int) -> tuple[int, Doubles]:
        left = self._bets - placed
        if position == 0 and rotation > self._last_rotation:
            seeds, width = self._plan_starts(rotation, placed)
            seeds = min(seeds, left)
        else:
            self._width += self._width // 8 + 1
            least = min(self._width, _FIRST_BLOCK) if rotation else self._usual or _FIRST_BLOCK
            seeds, width = 1, max(position, least)
        rotations = range(rotation, rotation + seeds)
        positions = range(position, position + min(width, left, _LARGEST_BLOCK))
        job = self._job if self._usual or placed >= _LONG_RUN else 0
        return seeds, self._dice.rolls(self._seeds, rotations, positions, job)

    def _plan_starts(self, rotation: int, placed: int) -> tuple[int, int]:
        """For a script that rotates: how many seeds to start on at once, and how far into each.

        The width grows whenever a seed outlasts it, and is held near the recent mean.
        """
        mean = max(-(-(placed - self._last_placed) // (rotation - self._last_rotation)), 1)
        self._last_rotation, self._last_placed = rotation, placed
        self._width = min(max(self._width * 15 // 16, mean), 6 * mean, _LARGEST_BLOCK)
        return min(rotation, _LARGEST_BLOCK // self._width), self._width
