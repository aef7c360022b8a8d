"""Finds the rule that ties server seeds to their commitments, or to each other in a chain."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from pfschemes._util.columns import Coded
from pfschemes.batches import Batch
from pfschemes.errors import PfschemesError
from pfschemes.schemes.catalogue import Catalogue
from pfschemes.schemes.scheme import Scheme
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
                pairs = zip(hashes, seeds, strict=True)
                if found := {hashed: seed for hashed, seed in pairs if hashed in commitments}:
                    return found
        return {}

    def commitment(self, pairs: Sequence[tuple[str, str]]) -> Rule | None:
        """The first rule that gives any of these seeds its commitment."""
        seeds, commitments = zip(*pairs, strict=True)
        for rule, hashes in self._hashes(seeds):
            if any(map(str.__eq__, hashes, commitments)):
                return rule
        return None

    def link(self, seeds: Sequence[str]) -> Rule | None:
        """The first rule that leads from one of these seeds to another."""
        known = {seed.lower() for seed in seeds}
        found = (rule for rule, hashes in self._hashes(seeds) if known.intersection(hashes))
        return next(found, None)

    def _hashes(self, seeds: Sequence[str]) -> Iterator[tuple[Rule, list[str]]]:
        for rule in self._rules:
            keys = {**BARE_SCHEME, "commitment": rule}
            scheme = self._catalogue.define("search space", keys, validate=False)
            yield rule, commitments_of(scheme, seeds, {})


def commitments_of(scheme: Scheme, seeds: Sequence[str], params: Mapping[str, Any]) -> list[str]:
    """Each seed's commitment under a scheme, or "" where it has none."""
    try:
        hashes, errors = scheme.commitments(Batch(len(seeds), Coded.of(seeds), params=params))
    except PfschemesError:
        return [""] * len(seeds)
    return ["" if failed else it for it, failed in zip(hashes, errors.mask, strict=True)]
