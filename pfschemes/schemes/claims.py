"""Compares what a site said with what its scheme gives."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from pfschemes.columns import Array, Coded
from pfschemes.errors import DefinitionError
from pfschemes.formula.arithmetic import truth
from pfschemes.formula.evaluator import evaluate
from pfschemes.formula.run import Run
from pfschemes.formula.syntax import Formula
from pfschemes.numerals import read_list, read_number
from pfschemes.schemes.mappings import formula_at
from pfschemes.schemes.notation import Agreement as Agreement
from pfschemes.schemes.notation import Notation, item_key
from pfschemes.schemes.outcomes import Outcomes
from pfschemes.schemes.scheme import Scheme
from pfschemes.troubles import Troubles

# A claim is text as the record has it, or the items of a list.
Claim: TypeAlias = str | tuple[str, ...]

# Spreadsheets keep 15 digits of a double, and a site's own arithmetic may blur the 16th.
_DOUBLE_NOISE = 4e-15


def as_claim(value: Any) -> Claim:
    """A Python value as a claim."""
    if not isinstance(value, list | tuple):
        return str(value)
    items = map(as_claim, value)
    return tuple(part for item in items for part in (item if isinstance(item, tuple) else [item]))


def claim_items(claim: Claim) -> list[str]:
    return read_list(claim) if isinstance(claim, str) else list(claim)


def claim_number(claim: Claim, mark: str | None = ".") -> float:
    """The nearest double to a claim that is one number, else NaN."""
    if isinstance(claim, tuple):
        return claim_number(claim[0], mark) if len(claim) == 1 else np.nan
    if mark != "," and claim.isascii() and claim.replace(".", "", 1).isdigit():
        return float(claim)
    number = read_number(claim.strip("[]"), mark)
    return np.nan if number is None else float(number)


def claim_length(scheme: Scheme, claim: Claim) -> int:
    """How many cards, flips or steps a claim shows, for a parameter taken `from: length`."""
    items = claim_items(claim)
    is_text = str(scheme.definition.keys["outcome"]).startswith("join(")
    return len("".join(items)) if is_text else len(items)


def compare_claims(
    scheme: Scheme,
    outcomes: Outcomes,
    claims: Coded[Claim],
    params: Mapping[str, Any],
    numbers: Array | None = None,
) -> Array:
    """Each row's `Agreement`. `numbers` is each row's `claim_number`, if the caller has it."""
    if outcomes.troubles.any() and outcomes.troubles.mask.all():
        return np.full(len(outcomes), Agreement.NO_OUTCOME, np.int8)
    names = {**scheme.constants, **params}
    value = outcomes.value
    with scheme.faults_located():
        if isinstance(value, np.ndarray) and (value.dtype.kind == "f" or abs(value).max() < 2**53):
            if numbers is None:
                numbers = claims.compact().array(claim_number, np.float64)
            agreement = _compare_numbers(scheme, value, numbers, names)
        else:
            agreement = _compare_rows(scheme, outcomes, claims, names)
    if outcomes.troubles.any():
        agreement[outcomes.troubles.mask] = Agreement.NO_OUTCOME
    return agreement


def _compare_numbers(
    scheme: Scheme, values: Array, claims: Array, names: Mapping[str, Any]
) -> Array:
    agreement: Array = (claims != values).astype(np.int8)
    rows = np.flatnonzero(agreement)
    agreement[rows[~np.isfinite(claims[rows])]] = Agreement.UNREADABLE
    rows = rows[np.isfinite(claims[rows]) & np.isfinite(values[rows])]
    if len(rows):
        blurred = (values.dtype.kind == "f") & _nearly(claims[rows], values[rows])
        excused = _excuse(
            scheme, {**names, "claim": claims[rows], "outcome": values[rows]}, len(rows)
        )
        agreement[rows] = np.where(blurred, Agreement.MATCHES, excused)
    return agreement


def _nearly(claim: Any, value: Any) -> Any:
    return abs(claim - value) <= abs(value) * _DOUBLE_NOISE


def _excuse(scheme: Scheme, names: Mapping[str, Any], rows: int) -> Array:
    """The agreement of rows that differ, once `accept` and `doubt` have had their say."""
    agreement = np.full(rows, Agreement.DIFFERS, np.int8)
    if scheme.doubt:
        with formula_at("doubt", "when"):
            agreement[holds(scheme.doubt.when, names, rows)] = Agreement.DOUBTFUL
    if scheme.accept:
        with formula_at("accept"):
            agreement[holds(scheme.accept, names, rows)] = Agreement.MATCHES
    return agreement


def holds(test: Formula | None, names: Mapping[str, Any], rows: int) -> Array:
    """The rows in which an exact test is defined and true. With no test, that is all of them."""
    if test is None:
        return np.ones(rows, bool)
    run = Run(rows, Troubles(rows), exact=True)
    result: Array = truth(evaluate(test, run, names)) & ~run.troubles.mask
    return result


def _compare_rows(
    scheme: Scheme, outcomes: Outcomes, claims: Coded[Claim], names: Mapping[str, Any]
) -> Array:
    notation = Notation(scheme, outcomes)
    agreement = np.zeros(len(outcomes), np.int8)
    arranged = sorted if scheme.unordered and len(outcomes.lengths) == 1 else list
    written = claims.compact().map(claim_items).tolist()
    for row, (items, outcome) in enumerate(zip(written, outcomes, strict=True)):
        expected = outcome if isinstance(outcome, list) else [outcome]
        # Most claims are written just as we would write them.
        if outcome is None or arranged(items) == arranged(map(str, expected)):
            continue
        agreement[row] = notation.compare(items, outcome)
        if agreement[row] == Agreement.DIFFERS and (scheme.accept or scheme.doubt):
            claim = list(map(item_key, items)) if expected is outcome else "".join(items)
            try:
                agreement[row] = _excuse(scheme, {**names, "claim": claim, "outcome": outcome}, 1)[
                    0
                ]
            except DefinitionError:
                # The formula suits the scheme's own outcomes, but not this claim.
                agreement[row] = Agreement.UNREADABLE
    return agreement
