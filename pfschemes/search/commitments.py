"""Finds the rule that ties server seeds to their commitments, or to each other in a chain."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from pfschemes._util.text import tidy_hex
from pfschemes.schemes.catalogue import Catalogue
from pfschemes.schemes.commitments import commitments_of
from pfschemes.search.space import Space

Rule = Mapping[str, str]

# A part of a scheme is compiled inside a whole one, whose other parts are never run.
BARE_SCHEME = {"message": "{server_seed}", "digest": {"algorithm": "sha256"}, "outcome": "0"}


class Rules:
    """The commitment rules of a search space, commonest first."""

    def __init__(self, space: Space, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        lists = space.widest
        pairs = product(lists["algorithms"], lists["server_seed"])
        plain = ({"algorithm": algorithm, "of": seed} for algorithm, seed in pairs)
        self._rules: list[Rule] = [*plain, *lists["commitments"]]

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
