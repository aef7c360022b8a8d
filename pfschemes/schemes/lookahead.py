"""Rolling ahead: a caller who goes nonce by nonce is served from batches, which cost far less."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from pfschemes.batches import Batch, Outcome, Outcomes
from pfschemes.errors import PfschemesError

_GROWTH, _MOST_NONCES, _MOST_ITEMS = 4, 512, 32_768
_PLAIN_TYPES = frozenset({bool, int, float, str, list})


class Window:
    """The results of consecutive nonces from `first` on, with None where there is none."""

    def __init__(self, first: int, results: Sequence[Outcome | None]) -> None:
        self.nonces, self.results = range(first, first + len(results)), results
        # The items in one result.
        self.width = max(len(results[0]), 1) if isinstance(results[0], list) else 1

    def following(self, nonce: int) -> range | None:
        """The nonces to roll next, if this one comes soon after the window."""
        if not 0 <= nonce - self.nonces.stop < len(self.nonces):
            return None
        length = min(_GROWTH * len(self.nonces), _MOST_NONCES, _MOST_ITEMS // self.width)
        return range(nonce, nonce + max(length, 1))


class Lookahead:
    """Keeps a window for the seeds and parameters that were rolled last."""

    def __init__(self, compute: Callable[[Batch], Outcomes]) -> None:
        self._compute = compute
        # Replaced whole and never changed, so that threads need no lock.
        self._latest: tuple[object, Window] = None, Window(0, [None])

    def outcome(self, bet: Batch) -> Outcome | None:
        """The result of a batch of one, or None to roll it alone."""
        nonce, types = bet.nonce, map(type, bet.params.values())
        if not isinstance(nonce, int) or not _PLAIN_TYPES.issuperset(types):
            return None
        # As text, because 1, 1.0 and True are equal, and because a list may change.
        key = bet.server_seed, repr(bet.client_seed), repr(dict(bet.params))
        latest_key, window = self._latest
        if key != latest_key or nonce not in window.nonces:
            nonces = window.following(nonce) if key == latest_key else None
            window = Window(nonce, self._roll(bet, nonces) if nonces else [None])
            self._latest = key, window
        outcome = window.results[nonce - window.nonces.start]
        return outcome.copy() if isinstance(outcome, list) else outcome

    def _roll(self, bet: Batch, nonces: range) -> Sequence[Outcome | None]:
        column = np.arange(nonces.start, nonces.stop)
        # A fault may lie in a bet that nobody asks for, and one rolled alone shows its own.
        with suppress(PfschemesError):
            return self._compute(replace(bet, rows=len(nonces), nonce=column)).tolist()
        return [None] * len(nonces)
