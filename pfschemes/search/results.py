"""One scheme's fit to the bets, as `identify` reports it and as a scheme file."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pfschemes.schemes.commitments import commitments_of
from pfschemes.schemes.compare import claim_items
from pfschemes.schemes.definition import FORMAT_VERSION
from pfschemes.schemes.scheme import Scheme
from pfschemes.search.bets import CommitmentRules, UsableBets
from pfschemes.search.candidates import by_settings
from pfschemes.search.ranking import Finalist

_VECTORS = 5
_SEEDS_TRIED = 200
_UNCONFIRMED = "the bets that this scheme was worked out from do not bear this rule out"
_DOUBT = (
    "this scheme was worked out from {bets:,} bets, which do not settle its rare cases; "
    'once the site\'s own description confirms it, delete "doubt" from its file'
)


class Miss(NamedTuple):
    file: str
    line: int


@dataclass(frozen=True)
class Fit:
    # Ready to roll, with the parameters and the commitment rule that were found.
    scheme: Scheme
    # Its id in the catalogue, or None if the search composed it.
    id: str | None
    # The values found for parameters that the records do not state.
    params: Mapping[str, Any]
    # The keys of a scheme file that define it.
    definition: Mapping[str, Any]
    matched: int
    of: int
    # At most this often would random results fit as well, given how much was searched.
    chance: float
    # The share of simulated bets on which it differs from the first fit.
    differs: float
    # The first few bets that it does not reproduce.
    missed: Sequence[Miss]

    @property
    def digest(self) -> str:
        """A composed scheme's digest, in one line."""
        digest, message = self.definition["digest"], self.definition["message"]
        key = f'key "{digest["key"]}", message ' if "key" in digest else ""
        return f'{digest["algorithm"]}({key}"{message}")'

    @property
    def formula(self) -> str:
        """A composed scheme's steps and outcome, in one line."""
        steps = [f"{name} = {text}" for name, text in self.definition.get("steps", {}).items()]
        return "; ".join([*steps, self.definition["outcome"]])

    @property
    def name(self) -> str:
        return self.id or f"{self.digest}: {self.formula}"

    def as_dict(self) -> dict[str, Any]:
        return {
            "scheme": self.name,
            "in_catalogue": self.id is not None,
            "matched": self.matched,
            "of": self.of,
            "chance": self.chance,
            "differs": self.differs,
            "params": dict(self.params),
            "definition": dict(self.definition),
            "missed": [miss._asdict() for miss in self.missed],
        }


class SchemeWriter:
    """Turns finalists into the keys of a scheme file, with the commitment rule of the bets."""

    def __init__(self, bets: UsableBets, rules: CommitmentRules) -> None:
        self._bets = bets
        played = bets.history.pairs.values
        pairs = [(pair.server_seed, pair.commitment) for pair in played if pair.commitment]
        self.pairs = list(dict.fromkeys(pairs))
        self._rule = rules.commitment(self.pairs[:_SEEDS_TRIED]) if pairs else None
        seeds = list(dict.fromkeys(pair.server_seed for pair in played))[:_SEEDS_TRIED]
        self._link = rules.link(seeds) if not pairs and seeds[1:] else None

    def calculation(self, finalist: Finalist) -> dict[str, Any]:
        """The keys that say how results come about."""
        source = finalist.candidate.source
        if not isinstance(source, Scheme):
            # Sites show an instant bust as 0 or as 1.00, and no bet wins on either.
            busts = str(source["outcome"]).startswith(("0 if", "1 if"))
            either = {"accept": "claim <= 1 and outcome <= 1"} if busts else {}
            return {**self._seed_rule(), **source, **either}
        declared = source.definition.keys.get("params", {})
        guesses = finalist.candidate.params.items()
        params = {name: {**declared[name], "default": value} for name, value in guesses}
        base = source.definition.path if source.definition.is_file else None
        return {
            "extends": str(base.resolve()) if base else source.id,
            **({"params": params} if params else {}),
            **self._seed_rule_over(finalist, source),
            # A site that shares another's results need not share its payouts.
            **({"bet": {}} if source.bet else {}),
        }

    def committed(self, finalist: Finalist, scheme: Scheme) -> set[tuple[str, str]]:
        """The pairs of seed and commitment that `scheme` confirms."""
        if scheme.chain or not self.pairs:
            return set()
        params, _ = next(by_settings(scheme, finalist.candidate.params, self._bets))
        hashes = commitments_of(scheme, [seed for seed, _ in self.pairs], params)
        return {(seed, commitment) for seed, commitment in self.pairs if hashes[seed] == commitment}

    def file(self, finalist: Finalist, scheme: Scheme) -> dict[str, Any]:
        """All the keys of a file. `scheme` is what its `calculation` compiles to."""
        bets, matched = len(self._bets), int(finalist.matched.sum())
        return {
            "version": FORMAT_VERSION,
            "title": f"Identified from {bets:,} bets, of which it reproduces {matched:,}",
            **self.calculation(finalist),
            # Some rival always fits too, and a wrong guess must not accuse an honest site.
            "doubt": {"reason": _DOUBT.format(bets=bets)},
            "vectors": list(self._vectors(finalist, scheme)),
        }

    def _seed_rule(self) -> dict[str, Any]:
        if self._rule:
            return {"commitment": dict(self._rule)}
        return {"chain": dict(self._link)} if self._link else {}

    def _seed_rule_over(self, finalist: Finalist, base: Scheme) -> dict[str, Any]:
        """The keys that replace a catalogue scheme's own rule, unless the bets confirm it."""
        if self.committed(finalist, base) or (base.chain and not self._rule):
            return {}
        own = base.definition.keys.get("commitment")
        is_plain = isinstance(own, dict) and all(isinstance(value, str) for value in own.values())
        doubted = {"commitment": {**(own or {}), "unconfirmed": _UNCONFIRMED}} if is_plain else {}
        return self._seed_rule() or doubted

    def _vectors(self, finalist: Finalist, scheme: Scheme) -> Iterator[dict[str, Any]]:
        bets = self._bets.take(np.flatnonzero(finalist.matched)).sample(_VECTORS)
        committed = self.committed(finalist, scheme)
        for row, pair in enumerate(bets.history.pairs.tolist()):
            terms = bets.history.terms[row]
            vector: Mapping[str, Any] = {
                "server_seed": pair.server_seed,
                "commitment": (pair.server_seed, pair.commitment) in committed and pair.commitment,
                "client_seed": pair.client_seed,
                "params": {name: _plain(value) for name, value in terms if name in scheme.params},
            }
            nonce = {"nonce": int(bets.history.nonces[row])} if "nonce" in bets.inputs else {}
            yield {**{k: v for k, v in vector.items() if v}, **nonce, "outcome": _claim(bets, row)}


def _plain(value: Any) -> Any:
    return list(value) if isinstance(value, tuple) else value


def _claim(bets: UsableBets, row: int) -> Any:
    """What the site said, in a form that does not depend on its file's decimal mark."""
    number = float(bets.numbers[row])
    if abs(number) < 2**53:
        return int(number) if number.is_integer() else number
    items = claim_items(bets.history.claims[row])
    return items if len(items) > 1 else items[0]
