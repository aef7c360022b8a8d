"""A scheme on trial, and how it fares with real bets."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pfschemes._util.columns import Array, Coded, combine, groups
from pfschemes.batches import Outcomes
from pfschemes.errors import PfschemesError
from pfschemes.schemes.compare import Agreement, claim_length, compare_claims
from pfschemes.schemes.scheme import Scheme
from pfschemes.search.bets import Bets

# The id of a scheme that the search composes. No id in a catalogue has a space.
COMPOSED = "identified scheme"


@dataclass(frozen=True, eq=False)
class Candidate:
    """A scheme of the catalogue, or the keys of one that the search has composed."""

    source: Scheme | Mapping[str, Any]
    # The lower, the more it is preferred among those that fit equally well.
    rarity: float
    # How many schemes were tried in finding it.
    searched: int
    # Our guesses at the parameters that the records do not state.
    params: Mapping[str, Any] = field(default_factory=dict)


def by_settings(
    scheme: Scheme, guesses: Mapping[str, Any], bets: Bets
) -> Iterator[tuple[dict[str, Any], Array]]:
    """Each setting of the scheme's parameters among these bets, with the rows that have it."""
    history = bets.history
    if not scheme.params:
        yield {}, np.arange(len(bets))
        return
    counted = [name for name, it in scheme.params.items() if it.from_length]
    stated = history.terms.compact().map(lambda it: tuple(p for p in it if p[0] in scheme.params))
    columns: list[Coded[Any]] = [stated.merged()]
    if counted:
        lengths = history.claims.compact().map(lambda claim: claim_length(scheme, claim))
        columns.append(lengths.merged())
    settings = combine(columns, len(bets))
    for code, rows in groups(settings.codes):
        setting = settings.values[code]
        yield {**guesses, **dict.fromkeys(counted, setting[-1]), **dict(setting[0])}, rows


def replay(scheme: Scheme, params: Mapping[str, Any], bets: Bets) -> tuple[Outcomes, Array]:
    """The scheme's outcomes for bets of one setting, and which of them match the claims."""
    outcomes = scheme.compute(bets.batch(params))
    claims, values = bets.history.claims, scheme.read_params(params)
    agreement = compare_claims(scheme, outcomes, claims, values, bets.numbers)
    return outcomes, agreement == Agreement.MATCHES


def matched_rows(scheme: Scheme, guesses: Mapping[str, Any], bets: Bets) -> Array:
    """Which bets the scheme reproduces. Those that it cannot even run are not among them."""
    matched = np.zeros(len(bets), bool)
    for params, rows in by_settings(scheme, guesses, bets):
        with contextlib.suppress(PfschemesError):
            matched[rows] = replay(scheme, params, bets.take(rows))[1]
    return matched
