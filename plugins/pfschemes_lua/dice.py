"""A scheme as a source of rolls, and how far ahead to roll them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pfschemes import Batch, Coded, InputError, Outcomes, Scheme
from pfschemes_lua.settings import RunSeeds

Doubles = NDArray[np.float64]

_TRIAL_SEEDS = RunSeeds("5eed" * 16, "1")
_HMAC_BLOCK = 64
_FIRST_BLOCK, _LARGEST_BLOCK = 256, 16_384
# Many runs end early. Only one that gets this far is worth loading a faster digest for.
_LONG_RUN = 1024


def throughput_params(scheme: Scheme) -> tuple[str, ...]:
    """For a scheme with no bets, but lists of rolls on one nonce: its count and its cursor."""
    counts = [name for name, parameter in scheme.params.items() if parameter.from_length]
    cursor = scheme.nonces.part
    if cursor and counts and not scheme.bet and scheme.result.kind == "die":
        return counts[0], cursor
    return ()


class Dice:
    """Rolls lie from 0 to `span`, on multiples of 10 ** -`places`."""

    def __init__(self, scheme: Scheme, params: Mapping[str, Any]) -> None:
        self.scheme, self.params = scheme, params
        self.has_nonce = "nonce" in scheme.inputs
        count, self._cursor = throughput_params(scheme) or ("", "")
        self.is_throughput = bool(count)
        self._rolls_a_row = scheme.params[count].default if count else 1
        # One roll shows a wrong parameter, or an outcome that is a list.
        trial = self._outcomes(_TRIAL_SEEDS, range(1), range(1), 0).array()
        die = scheme.result_with(params)
        is_die = die.kind == "die" and (die.minimum or 0) >= 0
        if not (is_die and die.span and (trial.ndim == 1 or self.is_throughput)):
            raise InputError(f"{scheme.id} is not a dice scheme: it has no even roll from 0 up")
        self.span, self.places = die.span, die.places

    def rolls(self, seeds: RunSeeds, rotations: range, positions: range, job: int) -> Doubles:
        """For each of these seeds in turn, its rolls at these positions."""
        first, skipped = divmod(positions.start, self._rolls_a_row)
        rows = range(first, -(-positions.stop // self._rolls_a_row))
        rolls = self._outcomes(seeds, rotations, rows, job // self._rolls_a_row).array()
        wanted = rolls.reshape(len(rotations), -1)[:, skipped : skipped + len(positions)]
        return wanted.astype(np.float64).ravel()

    def server_seed(self, seeds: RunSeeds, rotations: int, position: int) -> str:
        """A scheme with no nonce takes a new server seed for every bet, as its site does."""
        if self.has_nonce or not position:
            return seeds.server(rotations)
        return seeds.derived("bet", f"{rotations}:{position}")

    def commitments(self, server_seeds: list[str]) -> list[str]:
        if not self.scheme.has_commitment:
            return [""] * len(server_seeds)
        batch = Batch(len(server_seeds), Coded.of(server_seeds), params=self.params)
        return self.scheme.commitments(batch)[0]

    def commitment_to_show(self, server_seed: str) -> str:
        """HMAC replaces a long key by its hash, so the commitment would let a script roll."""
        shown = self.has_nonce and len(server_seed.encode()) <= _HMAC_BLOCK
        return self.commitments([server_seed])[0] if shown else ""

    def _outcomes(self, seeds: RunSeeds, rotations: range, rows: range, job: int) -> Outcomes:
        numbers = np.tile(np.arange(rows.start, rows.stop), len(rotations))
        server: str | Coded[str]
        if not self.has_nonce:
            server = Coded.of(self.server_seed(seeds, k, row) for k in rotations for row in rows)
        elif len(rotations) == 1:
            server = seeds.server(rotations[0])
        else:
            codes = np.repeat(np.arange(len(rotations), dtype=np.int32), len(rows))
            server = Coded([seeds.server(k) for k in rotations], codes)
        params = {**self.params, self._cursor: numbers} if self.is_throughput else self.params
        nonce = 0 if self.is_throughput else numbers
        return self.scheme.compute(Batch(len(numbers), server, seeds.client, nonce, params, job))


class RollSupply:
    """Plans the blocks of rolls for one run: large enough to be cheap, and with little waste.

    The run has up to `bets` bets, and the whole job about `job`. `usual` is how many bets a seed
    lasted in earlier runs, or 0 if there were none.
    """

    def __init__(self, dice: Dice, seeds: RunSeeds, bets: int, job: int, usual: int) -> None:
        self._dice, self._seeds, self._bets, self._job = dice, seeds, bets, job
        self._usual = usual
        self._last_rotation = self._last_placed = self._width = 0
        self._following: tuple[int, int, int] | None = (0, 0, 0)
        self._ready: dict[tuple[int, int, int], tuple[int, Doubles]] = {}

    def block(self, rotation: int, position: int, placed: int) -> tuple[int, Doubles]:
        """How many seeds the block covers, from this one on, and as many rolls of each."""
        request = rotation, position, placed
        seeds, rolls = self._ready.get(request) or self._roll(*request)
        self._ready.clear()
        ahead = placed + len(rolls)
        lasting = position >= _LONG_RUN and ahead < self._bets
        self._following = (rotation, position + len(rolls), ahead) if lasting else None
        return seeds, rolls

    def prepare_next(self) -> None:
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
