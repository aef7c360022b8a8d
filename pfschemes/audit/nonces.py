"""Puts bets in order by seed pair and nonce."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pfschemes._util.columns import Array
from pfschemes.histories.history import History, SeedPair


class NonceSeries(NamedTuple):
    """A seed pair on one nonce counter. `seed` is the server seed, or else its commitment."""

    counter: str
    seed: str
    client_seed: str
    # False where the seeds are not one player's own, and nonces are not counted up bet by bet.
    counts_nonces: bool

    def __repr__(self) -> str:
        return f"<NonceSeries on {self.counter}>"


@dataclass(frozen=True)
class NonceIndex:
    """`order` has the rows by pair, then nonce; pair `n` has those from `starts[n]` on."""

    pairs: list[NonceSeries]
    order: Array
    starts: Array
    # True at each place in `order` whose row has the same pair and nonce as the one before.
    again: Array

    @property
    def ends(self) -> Array:
        return np.append(self.starts[1:], len(self.order))[: len(self.starts)]

    def ranges(self, history: History) -> Iterator[dict[str, Any]]:
        for pair, start, end in zip(
            self.pairs, self.starts.tolist(), self.ends.tolist(), strict=True
        ):
            if pair.counts_nonces:
                first, last = self.order[start], self.order[end - 1]
                seeds = history.pairs[first]
                yield {
                    "counter": pair.counter,
                    "commitment": seeds.commitment or None,
                    "server_seed": seeds.server_seed or None,
                    "client_seed": seeds.client_seed,
                    "first_nonce": int(history.nonces[first]),
                    "last_nonce": int(history.nonces[last]),
                    "nonces": end - start - int(self.again[start:end].sum()),
                }


def index_nonces(history: History, readable: Array) -> NonceIndex:
    """A row that cannot be checked still takes up its nonce, if that much of it can be read."""
    revealed = {
        pair.commitment: pair.server_seed for pair in history.pairs.values if pair.server_seed
    }
    revealed.pop("", None)

    # A bare list of rounds has no nonces to count, no ids to match and no bets to be lucky.
    bare = (
        not history.ids.any() and np.isnan(history.targets).all() and not any(history.terms.values)
    )
    schemes = {
        name: scheme for name, scheme in history.schemes.items() if not (bare and scheme.chain)
    }

    def pair(seeds: SeedPair) -> NonceSeries | None:
        scheme = schemes.get(seeds.scheme)
        seed = seeds.server_seed or revealed.get(seeds.commitment, seeds.commitment)
        if scheme is None or not seed:
            return None
        counts = "nonce" in scheme.inputs and not scheme.shared_seeds
        return NonceSeries(scheme.nonces.counter, seed, seeds.client_seed, counts)

    pairs = history.pairs.map(pair).merged()
    known = pairs.array(lambda series: series is not None, bool)
    rows = np.flatnonzero(known & (readable | (history.nonces >= 0))).astype(np.int32)
    codes, nonces = pairs.codes[rows], history.nonces[rows]
    if ((codes[1:] < codes[:-1]) | ((codes[1:] == codes[:-1]) & (nonces[1:] < nonces[:-1]))).any():
        order = _order(codes, nonces)
        rows, codes, nonces = rows[order], codes[order], nonces[order]
    same_pair = np.append(False, codes[1:] == codes[:-1])[: len(rows)]
    starts = np.flatnonzero(~same_pair)
    again = same_pair & np.append(False, nonces[1:] == nonces[:-1])[: len(rows)]
    return NonceIndex(
        [series for code in codes[starts].tolist() if (series := pairs.values[code])],
        rows,
        starts,
        again,
    )


def _order(codes: Array, nonces: Array) -> Array:
    span = int(nonces.max()) + 2
    if span * (int(codes.max()) + 1) >= 2**63:
        return np.lexsort((nonces, codes))
    key = codes.astype(np.int64)
    key *= span
    key += nonces
    return np.argsort(key, kind="stable")
