"""The bets of a history that a search can use, and the rule that ties their seeds to hashes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from pfschemes._util.columns import Array, Coded, combine
from pfschemes._util.text import tidy_hex
from pfschemes.batches import Batch
from pfschemes.errors import InputError
from pfschemes.histories.history import History, ReadOptions, SeedPair
from pfschemes.schemes.catalogue import Catalogue
from pfschemes.schemes.scheme import commitments_of
from pfschemes.search.space import BARE_SCHEME, SearchSpace

_UNREVEALED = "the server seed is not revealed; give --server-seed or --seeds"
Rule = Mapping[str, str]


@dataclass(frozen=True, eq=False)
class UsableBets:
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

    def take(self, rows: Array) -> "UsableBets":
        """These rows, which are in rising order."""
        return self if len(rows) == len(self) else replace(self, history=self.history.take(rows))

    def sample(self, most: int) -> "UsableBets":
        """At most so many bets, spread evenly over the history."""
        if len(self) <= most:
            return self
        return self.take(np.linspace(0, len(self) - 1, most).astype(np.int64))

    def distinct(self, inputs: Iterable[str]) -> "UsableBets":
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


class CommitmentRules:
    """The commitment rules of a search space, commonest first."""

    def __init__(self, space: SearchSpace, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        pairs = product(space.widest["algorithms"], space.widest["server_seed"])
        plain = ({"algorithm": algorithm, "of": seed} for algorithm, seed in pairs)
        self._rules: list[Rule] = [*plain, *space.widest["commitments"]]

    def join(self, commitments: set[str], seeds: Sequence[str]) -> dict[str, str]:
        """The seed behind each of these commitments that has one."""
        if commitments and seeds:
            for _, hashes in self._hashes(seeds):
                found = {hashed: seed for seed, hashed in hashes.items() if hashed in commitments}
                if found:
                    return found
        return {}

    def commitment(self, pairs: Sequence[tuple[str, str]]) -> Rule | None:
        """The first rule that gives any of these seeds its commitment."""
        for rule, hashes in self._hashes([seed for seed, _ in pairs]):
            if any(hashes.get(seed) == commitment for seed, commitment in pairs):
                return rule
        return None

    def link(self, seeds: Sequence[str]) -> Rule | None:
        """The first rule that leads from one of these seeds to another."""
        known = set(map(tidy_hex, seeds))
        found = (rule for rule, hashes in self._hashes(seeds) if known & {*hashes.values()})
        return next(found, None)

    def _hashes(self, seeds: Sequence[str]) -> Iterator[tuple[Rule, dict[str, str]]]:
        """Each rule, with the commitment of each seed that has one under it."""
        for rule in self._rules:
            keys = {**BARE_SCHEME, "commitment": rule}
            scheme = self._catalogue.define("search space", keys, validate=False)
            hashes = commitments_of(scheme, seeds, {}).items()
            yield rule, {seed: hashed for seed, hashed in hashes if isinstance(hashed, str)}


def usable_bets(
    history: History, options: ReadOptions, rules: CommitmentRules
) -> tuple[UsableBets, dict[str, int]]:
    """The bets to search with, and how many rows were left out for each reason."""
    history = replace(history, pairs=_with_seeds(history, options, rules))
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
    return UsableBets(history.take(np.flatnonzero(usable)), frozenset(inputs)), dict(+left_out)


def _with_seeds(history: History, options: ReadOptions, rules: CommitmentRules) -> Coded[SeedPair]:
    """Each row's pair, with the seeds and the commitment that were given beside the file."""
    typed = tidy_hex(options.commitment or "")
    pairs = history.pairs.map(lambda pair: pair._replace(commitment=pair.commitment or typed))
    offered = list(dict.fromkeys(filter(None, [options.server_seed, *history.revealed])))
    if not offered and _are_rounds(history):
        return pairs.map(lambda pair: pair._replace(server_seed=pair.commitment, commitment=""))
    pairs = pairs.map(_tidied)
    hidden = {pair.commitment for pair in pairs.values if not pair.server_seed}
    found = rules.join(hidden - {""}, offered)
    # With one seed on offer and no rival commitments, it needs no rule to tie it to the bets.
    only = options.server_seed or (offered[0] if len(offered) == 1 else "")
    if only and tidy_hex(only) not in hidden:
        for unmatched in hidden if len(hidden) == 1 else [""]:
            found.setdefault(unmatched, only)
    return pairs.map(
        lambda pair: pair._replace(server_seed=pair.server_seed or found.get(pair.commitment, ""))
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
