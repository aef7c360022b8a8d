"""The bets of a history that can take part in a search."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pfschemes._util.columns import Array, Coded, combine
from pfschemes._util.text import tidy_hex
from pfschemes.batches import Batch
from pfschemes.errors import InputError
from pfschemes.histories.history import History, SeedPair
from pfschemes.histories.options import ReadOptions
from pfschemes.search.commitments import Rules

_UNREVEALED = "the server seed is not revealed; give --server-seed or --seeds"


@dataclass(frozen=True)
class Bets:
    """Rows that each have a server seed, a result and the same other `inputs`."""

    history: History
    inputs: frozenset[str]

    def __len__(self) -> int:
        return len(self.history)

    @property
    def numbers(self) -> Array:
        """Each claim as a number, or NaN."""
        numbers: Array = self.history.claim_numbers[self.history.claims.codes]
        return numbers

    def take(self, rows: Array) -> "Bets":
        """These rows, which are in rising order."""
        return self if len(rows) == len(self) else replace(self, history=self.history.take(rows))

    def sample(self, most: int) -> "Bets":
        """At most so many bets, spread evenly over the history."""
        if len(self) <= most:
            return self
        return self.take(np.linspace(0, len(self) - 1, most).astype(np.int64))

    def distinct(self, inputs: Iterable[str]) -> "Bets":
        """The first of the bets that agree in these inputs: the rest are no new evidence."""
        columns = [self._column(name) for name in inputs if name in self.inputs]
        codes = combine(columns, len(self)).codes
        return self.take(np.sort(np.unique(codes, return_index=True)[1]))

    def batch(self, params: Mapping[str, Any] | None = None) -> Batch:
        return Batch(
            len(self),
            self._column("server_seed"),
            self._column("client_seed") if "client_seed" in self.inputs else None,
            self.history.nonces if "nonce" in self.inputs else None,
            params or {},
            job=len(self),
        )

    def _column(self, name: str) -> Coded[Any]:
        if name == "nonce":
            return Coded.of(self.history.nonces.tolist())
        return self.history.pairs.map(lambda pair: getattr(pair, name)).merged()


def usable_bets(history: History, given: ReadOptions, rules: Rules) -> tuple[Bets, dict[str, int]]:
    """The bets to search with, and how many rows were left out for each reason."""
    history = replace(history, pairs=_with_seeds(history, given, rules))
    usable = history.problems.array(lambda problem: not problem, bool)
    left_out = Counter(history.problems.take(np.flatnonzero(~usable)).tolist())

    def require(present: Array, reason: str) -> None:
        left_out[reason] += int((usable & ~present).sum())
        usable[~present] = False

    require(history.pairs.array(lambda pair: bool(pair.server_seed), bool), _UNREVEALED)
    if not usable.any():
        raise InputError(f"no bet can be used: {left_out.most_common(1)[0][0]}")
    inputs = {"server_seed"}
    others = {
        "client_seed": history.pairs.array(lambda pair: bool(pair.client_seed), bool),
        "nonce": history.nonces >= 0,
    }
    for name, present in others.items():
        if present[usable].mean() >= 0.5:
            inputs.add(name)
            require(present, f"the {name.replace('_', ' ')} is missing or unreadable")
    return Bets(history.take(np.flatnonzero(usable)), frozenset(inputs)), dict(+left_out)


def _with_seeds(history: History, given: ReadOptions, rules: Rules) -> Coded[SeedPair]:
    """Each row's pair, with the seeds and the commitment that were given beside the file."""
    typed = tidy_hex(given.commitment or "")
    pairs = history.pairs.map(lambda pair: pair._replace(commitment=pair.commitment or typed))
    offered = list(dict.fromkeys(filter(None, [given.server_seed, *history.revealed])))
    if not offered and _are_rounds(history):
        return pairs.map(lambda it: it._replace(server_seed=it.commitment, commitment=""))
    pairs = pairs.map(_tidied)
    hidden = {pair.commitment for pair in pairs.values if not pair.server_seed}
    found = rules.join(hidden - {""}, offered)
    # With one seed on offer and no rival commitments, it needs no rule to tie it to the bets.
    only = given.server_seed or (offered[0] if len(offered) == 1 else "")
    if only and tidy_hex(only) not in hidden:
        for unmatched in hidden if len(hidden) == 1 else [""]:
            found.setdefault(unmatched, only)
    return pairs.map(
        lambda it: it._replace(server_seed=it.server_seed or found.get(it.commitment, ""))
    )


def _are_rounds(history: History) -> bool:
    """True for a hash a row, with no nonce and no seed. On a chain, that hash is the seed."""
    pairs = history.pairs.values
    return (
        not any(pair.server_seed for pair in pairs)
        and bool((history.nonces < 0).all())
        and len({pair.commitment for pair in pairs}) > max(len(history) / 2, 1)
    )


def _tidied(pair: SeedPair) -> SeedPair:
    """A "seed" that equals its commitment is the hash, pasted by mistake, and so is dropped."""
    commitment = tidy_hex(pair.commitment)
    pasted = tidy_hex(pair.server_seed) == commitment
    return pair._replace(commitment=commitment, server_seed="" if pasted else pair.server_seed)
