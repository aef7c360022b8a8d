"""One scheme's fit to the bets, as `identify` reports it and as a scheme file."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pfschemes._util.columns import Array
from pfschemes.schemes.catalogue import Catalogue
from pfschemes.schemes.compare import claim_items
from pfschemes.schemes.definition import FORMAT_VERSION
from pfschemes.schemes.parameters import formula_values
from pfschemes.schemes.scheme import Scheme, commitments_of
from pfschemes.search.bets import CommitmentRules, UsableBets
from pfschemes.search.candidates import COMPOSED, Candidate, by_settings
from pfschemes.search.ranking import Finalist

_VECTORS = 5
_MOST_MISSES = 20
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
    """Turns finalists into fits and scheme files, with the commitment rule of the bets."""

    def __init__(self, bets: UsableBets, rules: CommitmentRules, catalogue: Catalogue) -> None:
        self._bets, self._catalogue = bets, catalogue
        played = bets.history.pairs.values
        pairs = [(pair.server_seed, pair.commitment) for pair in played if pair.commitment]
        self._pairs = list(dict.fromkeys(pairs))
        seeds = list(dict.fromkeys(pair.server_seed for pair in played))
        self._seed_rule: dict[str, Any] = {}
        if pairs and (rule := rules.commitment(self._pairs[:_SEEDS_TRIED])):
            self._seed_rule["commitment"] = dict(rule)
        elif not pairs and len(seeds) > 1 and (rule := rules.link(seeds[:_SEEDS_TRIED])):
            self._seed_rule["chain"] = dict(rule)

    def fit(self, finalist: Finalist) -> Fit:
        candidate, keys = finalist.candidate, self._calculation(finalist.candidate)
        missed = self._bets.take(np.flatnonzero(~finalist.matched)[:_MOST_MISSES]).history
        return Fit(
            self._catalogue.define(COMPOSED, keys, validate=False),
            None if candidate.composed else candidate.scheme.id,
            candidate.params,
            keys,
            int(finalist.matched.sum()),
            len(self._bets),
            finalist.chance,
            finalist.differs,
            list(map(Miss, missed.files.tolist(), missed.lines.tolist())),
        )

    def file(self, fit: Fit, matched: Array) -> dict[str, Any]:
        """All the keys of a file. Its vectors are some of the bets that `matched` marks."""
        return {
            "version": FORMAT_VERSION,
            "title": f"Identified from {fit.of:,} bets, of which it reproduces {fit.matched:,}",
            **fit.definition,
            # Some rival always fits too, and a wrong guess must not accuse an honest site.
            "doubt": {"reason": _DOUBT.format(bets=fit.of)},
            "vectors": list(self._vectors(fit, matched)),
        }

    def commitment_notes(self, fit: Fit) -> Iterator[str]:
        confirmed = len(self._committed(fit.scheme, fit.params))
        if self._pairs and not confirmed:
            yield "no rule that was tried gives the commitments, so they are not confirmed"
        elif confirmed < len(self._pairs):
            yield (
                f"the commitment rule holds for only {confirmed:,} of {len(self._pairs):,} "
                "server seeds; verify will show which"
            )

    def _calculation(self, candidate: Candidate) -> dict[str, Any]:
        """The keys that say how results come about."""
        if keys := candidate.composed:
            # Sites show an instant bust as 0 or as 1.00, and no bet wins on either.
            busts = keys["outcome"].startswith(("0 if", "1 if"))
            either = {"accept": "claim <= 1 and outcome <= 1"} if busts else {}
            return {**self._seed_rule, **keys, **either}
        base, guesses = candidate.scheme, candidate.params
        declared = base.definition.keys.get("params", {})
        params = {name: {**declared[name], "default": value} for name, value in guesses.items()}
        path = base.definition.path if base.definition.is_file else None
        return {
            "extends": str(path.resolve()) if path else base.id,
            **({"params": params} if params else {}),
            **self._seed_rule_over(base, guesses),
            # A site that shares another's results need not share its payouts.
            **({"bet": {}} if base.bet else {}),
        }

    def _committed(self, scheme: Scheme, guesses: Mapping[str, Any]) -> set[tuple[str, str]]:
        """The pairs of seed and commitment that `scheme` confirms."""
        if scheme.chain or not self._pairs:
            return set()
        params, _ = next(by_settings(scheme, guesses, self._bets))
        hashes = commitments_of(scheme, [seed for seed, _ in self._pairs], params)
        return {(seed, hashed) for seed, hashed in self._pairs if hashes[seed] == hashed}

    def _seed_rule_over(self, base: Scheme, guesses: Mapping[str, Any]) -> dict[str, Any]:
        """The keys that replace a catalogue scheme's own rule, unless the bets confirm it."""
        if self._committed(base, guesses) or (base.chain and "commitment" not in self._seed_rule):
            return {}
        own = base.definition.keys.get("commitment")
        is_plain = isinstance(own, dict) and all(isinstance(value, str) for value in own.values())
        doubted = {"commitment": {**(own or {}), "unconfirmed": _UNCONFIRMED}} if is_plain else {}
        return self._seed_rule or doubted

    def _vectors(self, fit: Fit, matched: Array) -> Iterator[dict[str, Any]]:
        bets = self._bets.take(np.flatnonzero(matched)).sample(_VECTORS)
        committed = self._committed(fit.scheme, fit.params)
        for row, pair in enumerate(bets.history.pairs.tolist()):
            terms = dict(term for term in bets.history.terms[row] if term[0] in fit.scheme.params)
            vector: Mapping[str, Any] = {
                "server_seed": pair.server_seed,
                "commitment": (pair.server_seed, pair.commitment) in committed and pair.commitment,
                "client_seed": pair.client_seed,
                "params": formula_values(terms),
            }
            nonce = {"nonce": int(bets.history.nonces[row])} if "nonce" in bets.inputs else {}
            yield {**{k: v for k, v in vector.items() if v}, **nonce, "outcome": _claim(bets, row)}


def _claim(bets: UsableBets, row: int) -> Any:
    """What the site said, in a form that does not depend on its file's decimal mark."""
    number = float(bets.numbers[row])
    if abs(number) < 2**53:
        return int(number) if number.is_integer() else number
    items = claim_items(bets.history.claims[row])
    return items if len(items) > 1 else items[0]
