"""A scheme as a source of rolls, and the scale that they are on."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pfschemes import Batch, Coded, InputError, Outcomes, Scheme
from pfschemes_lua.settings import Seeds

Doubles = NDArray[np.float64]

_SAMPLE_SEEDS, _SAMPLE_SIZE = Seeds("5eed" * 16, "1"), 512
_CURSOR = "first_cursor"
_HMAC_BLOCK = 64


def is_throughput(scheme: Scheme) -> bool:
    """True if it gives a list of rolls for each cursor of one nonce, and has no bets of its own."""
    return scheme.bet is None and {"rolls", _CURSOR} <= scheme.params.keys()


class Dice:
    """Rolls lie from 0 to `span`, on multiples of 10 ** -`places`."""

    def __init__(self, scheme: Scheme, params: Mapping[str, Any]) -> None:
        self.scheme, self.params = scheme, params
        self.is_throughput = is_throughput(scheme)
        self.has_nonce = "nonce" in scheme.inputs
        self._rolls_a_row = scheme.params["rolls"].default if self.is_throughput else 1
        self.sample = self._outcomes(_SAMPLE_SEEDS, range(1), range(_SAMPLE_SIZE), 0)
        self.span, self.places = self._scale(self.sample.array())

    def _scale(self, rolls: NDArray[Any]) -> tuple[int, int]:
        """No scheme states its range, so it is read off a fixed sample."""
        if rolls.dtype.kind in "if" and (rolls.ndim == 1 or self.is_throughput) and rolls.max() > 0:
            top = float(rolls.max())
            spans = (base ** round(math.log(top, base)) for base in (10, 2))
            span = next((it for it in spans if it >= 1 and 0.97 * it < top <= it), None)
            places = next((it for it in range(9) if (rolls.round(it) == rolls).all()), 8)
            if span and rolls.min() >= 0 and 0.4 < np.median(rolls) / span < 0.6:
                return span, places
        raise InputError(f"{self.scheme.id} is not a dice scheme: it has no even roll from 0 up")

    def rolls(self, seeds: Seeds, rotations: range, positions: range, job: int) -> Doubles:
        """For each of these seeds in turn, its rolls at these positions."""
        first, skipped = divmod(positions.start, self._rolls_a_row)
        rows = range(first, -(-positions.stop // self._rolls_a_row))
        rolls = self._outcomes(seeds, rotations, rows, job // self._rolls_a_row).array()
        wanted = rolls.reshape(len(rotations), -1)[:, skipped : skipped + len(positions)]
        return wanted.astype(np.float64).ravel()

    def server_seed(self, seeds: Seeds, rotations: int, position: int) -> str:
        """A scheme with no nonce takes a new server seed for every bet, as its site does."""
        if self.has_nonce or not position:
            return seeds.server(rotations)
        return seeds.derived("bet", f"{rotations}:{position}")

    def commitments(self, server_seeds: list[str]) -> list[str]:
        if self.scheme.committer is None:
            return [""] * len(server_seeds)
        batch = Batch(len(server_seeds), Coded.of(server_seeds), params=self.params)
        return self.scheme.commitments(batch)[0]

    def commitment_to_show(self, server_seed: str) -> str:
        """HMAC replaces a long key by its hash, so the commitment would let a script roll."""
        shown = self.has_nonce and len(server_seed.encode()) <= _HMAC_BLOCK
        return self.commitments([server_seed])[0] if shown else ""

    def _outcomes(self, seeds: Seeds, rotations: range, rows: range, job: int) -> Outcomes:
        numbers = np.tile(np.arange(rows.start, rows.stop), len(rotations))
        server: str | Coded[str]
        if not self.has_nonce:
            server = Coded.of(self.server_seed(seeds, k, row) for k in rotations for row in rows)
        elif len(rotations) == 1:
            server = seeds.server(rotations[0])
        else:
            codes = np.repeat(np.arange(len(rotations), dtype=np.int32), len(rows))
            server = Coded([seeds.server(k) for k in rotations], codes)
        params = {**self.params, _CURSOR: numbers} if self.is_throughput else self.params
        nonce = 0 if self.is_throughput else numbers
        return self.scheme.compute(Batch(len(numbers), server, seeds.client, nonce, params, job))
