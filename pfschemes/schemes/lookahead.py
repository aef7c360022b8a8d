"""Serves a caller who rolls nonce after nonce from batches, where a bet costs far less."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pfschemes.batches import Batch, Outcome, Outcomes
from pfschemes.errors import PfschemesError

_MOST_AHEAD = 256
_PLAIN = frozenset({bool, int, float, str, list})


class _Window(NamedTuple):
    setup: object
    first: int
    outcomes: list[Outcome | None]


class Lookahead:
    """Remembers one run of nonces. The run grows only while the caller keeps to it."""

    def __init__(self, compute: Callable[[Batch], Outcomes]) -> None:
        self._compute = compute
        # Replaced whole and never changed, so that threads need no lock.
        self._window = _Window(None, 0, [])

    def outcome(self, bet: Batch) -> Outcome | None:
        """The result of a batch of one, or None to roll it alone."""
        nonce = bet.nonce
        if not isinstance(nonce, int) or not _PLAIN.issuperset(map(type, bet.params.values())):
            return None
        # As text, because 1, 1.0 and True are equal, and because a list may change.
        setup = bet.server_seed, repr(bet.client_seed), repr(dict(bet.params))
        known, first, outcomes = self._window
        if setup != known or not 0 <= nonce - first <= len(outcomes):
            self._window = _Window(setup, nonce, [None])
            return None
        if nonce - first == len(outcomes):
            nonces = np.arange(min(4 * len(outcomes), _MOST_AHEAD)) + nonce
            first, outcomes = nonce, [None] * len(nonces)
            # A fault may lie in a bet that nobody asks for, and one rolled alone shows its own.
            with suppress(PfschemesError):
                outcomes = self._compute(replace(bet, rows=len(nonces), nonce=nonces)).tolist()
            self._window = _Window(setup, first, outcomes)
        outcome = outcomes[nonce - first]
        return outcome.copy() if isinstance(outcome, list) else outcome
