"""Schemes on trial: replays each on the real bets, and picks the likely ones from the catalogue."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice, product
from typing import Any

import numpy as np

from pfschemes._util.columns import Array, Coded, combine, groups
from pfschemes._util.jobs import Progress
from pfschemes.batches import Outcomes
from pfschemes.errors import PfschemesError
from pfschemes.schemes.compare import Agreement, claim_length, compare_claims
from pfschemes.schemes.parameters import Parameter
from pfschemes.schemes.scheme import Scheme
from pfschemes.schemes.spec import GRADES
from pfschemes.search.bets import UsableBets

# The id of a scheme that the search composes. No id in a catalogue has a space.
COMPOSED = "identified scheme"
_SAMPLE = 24
_MOST_VALUES = 64
_MOST_SETTINGS = 200
# Any scheme of the catalogue comes before any composed one, whose rarity starts near 0.
_CATALOGUE_FIRST = -100.0


@dataclass(frozen=True, eq=False)
class Candidate:
    """A scheme of the catalogue, or one that the search has composed."""

    scheme: Scheme
    # The lower, the more it is preferred among those that fit equally well.
    rarity: float
    # How many schemes were tried in finding it.
    searched: int
    # Our guesses at the parameters that the records do not state.
    params: Mapping[str, Any] = field(default_factory=dict)
    # The keys that it was composed of; none if it is from the catalogue.
    composed: Mapping[str, Any] = field(default_factory=dict)
    # True if it was composed as a crash or limbo game.
    is_multiplier: bool = False


def by_settings(
    scheme: Scheme, guesses: Mapping[str, Any], bets: UsableBets
) -> Iterator[tuple[dict[str, Any], Array]]:
    """Each setting of the scheme's parameters among these bets, with the rows that have it."""
    history = bets.history
    counted = [name for name, parameter in scheme.params.items() if parameter.from_length]
    stated = history.terms.compact().map(
        lambda terms: tuple(term for term in terms if term[0] in scheme.params)
    )
    columns: list[Coded[Any]] = [stated.merged()]
    if counted:
        lengths = history.claims.compact().map(lambda claim: claim_length(scheme, claim))
        columns.append(lengths.merged())
    settings = combine(columns, len(bets))
    for code, rows in groups(settings.codes):
        setting = settings.values[code]
        yield {**guesses, **dict.fromkeys(counted, setting[-1]), **dict(setting[0])}, rows


def replay(scheme: Scheme, params: Mapping[str, Any], bets: UsableBets) -> tuple[Outcomes, Array]:
    """The scheme's outcomes for bets of one setting, and which of them match the claims."""
    outcomes = scheme.compute(bets.batch(params))
    claims, values = bets.history.claims, scheme.read_params(params)
    agreement = compare_claims(scheme, outcomes, claims, values, bets.numbers)
    return outcomes, agreement == Agreement.MATCHES


def matched_rows(candidate: Candidate, bets: UsableBets) -> Array:
    """Which bets the candidate reproduces. Those that it cannot even run are not among them."""
    matched = np.zeros(len(bets), bool)
    for params, rows in by_settings(candidate.scheme, candidate.params, bets):
        with suppress(PfschemesError):
            matched[rows] = replay(candidate.scheme, params, bets.take(rows))[1]
    return matched


def known_candidates(
    schemes: Sequence[Scheme], bets: UsableBets, progress: Progress
) -> tuple[list[Candidate], int]:
    """The schemes that match any of a sample of the bets, and how many settings were tried."""
    sample = bets.sample(_SAMPLE)
    stated = {name for terms in sample.history.terms.compact().values for name, _ in terms}
    tried: list[tuple[Scheme, dict[str, Any], int]] = []
    for done, scheme in enumerate(schemes):
        progress("trying the catalogue", done, len(schemes))
        if bets.inputs.issuperset(set(scheme.inputs) - scheme.defaults.keys()):
            tried += [(scheme, *result) for result in _trials(scheme, stated, sample)]
    most = max((matched for _, _, matched in tried), default=0)
    named = {pair.scheme for pair in sample.history.pairs.values}
    return [
        Candidate(scheme, _rarity(scheme, guesses, named), len(tried), guesses)
        for scheme, guesses, matched in tried
        if matched > most / 2
    ], len(tried)


def _trials(
    scheme: Scheme, stated: set[str], bets: UsableBets
) -> Iterator[tuple[dict[str, Any], int]]:
    """Each guess at the missing parameters, with the number of bets that it matches."""
    missing = sorted(scheme.needed_params - stated)
    options = [_options(scheme.params[name]) for name in missing]
    single = np.isfinite(bets.numbers).mean() > 0.5
    for values in islice(product(*options), _MOST_SETTINGS):
        chosen = zip(missing, values, strict=True)
        guesses = {name: value for name, value in chosen if value is not None}
        matched, is_long = 0, False
        for params, rows in by_settings(scheme, guesses, bets):
            with suppress(PfschemesError):
                outcomes, matches = replay(scheme, params, bets.take(rows))
                matched += int(matches.sum())
                is_long = outcomes.is_list and len(outcomes.value) > 1
        yield guesses, matched
        # Later settings only make a list longer.
        if single and is_long:
            return


def _options(parameter: Parameter) -> list[Any]:
    """The values to try. None stands for the one that the scheme supplies itself."""
    if parameter.from_length:
        return [None]
    values: Sequence[Any] = parameter.enum or ()
    low, high = parameter.minimum, parameter.maximum
    if parameter.type == "boolean":
        values = False, True
    elif not values and parameter.type == "integer" and low is not None and high is not None:
        values = range(int(low), int(high) + 1) if high - low <= _MOST_VALUES else ()
    others = [value for value in values if value != parameter.default]
    return others if parameter.default is None else [None, *others]


def _rarity(scheme: Scheme, guesses: dict[str, Any], named: set[str]) -> float:
    """Of equals: the scheme that the records name, then fewer guesses, then better evidence."""
    grade = list(GRADES).index(scheme.evidence)
    return _CATALOGUE_FIRST - 100 * (scheme.id in named) + len(GRADES) * len(guesses) + grade
