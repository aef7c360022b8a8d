"""Compares what a site said with what its scheme gives."""

from collections.abc import Mapping
from enum import IntEnum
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
from pfschemes.schemes.outcomes import Outcomes
from pfschemes.schemes.scheme import Scheme
from pfschemes.troubles import Troubles

# A claim is text as the record has it, or the items of a list.
Claim: TypeAlias = str | tuple[str, ...]

# Spreadsheets keep 15 digits of a double, and a site's own arithmetic may blur the 16th.
_DOUBLE_NOISE = 4e-15


class Agreement(IntEnum):
    MATCHES = 0
    DIFFERS = 1
    # It differs in a way for which the scheme's `doubt` gives an innocent reason.
    DOUBTFUL = 2
    # It is not something that the scheme could give: another notation, or cut short.
    UNREADABLE = 3
    NO_OUTCOME = 4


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
    columns = outcomes.value if outcomes.is_list else [outcomes.value]
    # Text chosen from a table can be told from another notation; text built up cannot.
    labels = None
    if columns and all(type(column) is Coded for column in columns):
        labels = {_key(label) for column in columns for label in column.values}
    lengths = outcomes.lengths if scheme.unordered else None
    read = claims.compact().map(lambda claim: [_key(item) for item in claim_items(claim)])
    agreement = np.zeros(len(outcomes), np.int8)
    for row, (items, outcome) in enumerate(zip(read.tolist(), outcomes, strict=True)):
        if items == outcome or outcome is None:
            continue
        result = _compare_one(items, outcome, claims[row], lengths, labels)
        if result is Agreement.DIFFERS and (scheme.accept or scheme.doubt):
            both = {
                "claim": items if isinstance(outcome, list) else claims[row],
                "outcome": outcome,
            }
            try:
                result = _excuse(scheme, {**names, **both}, 1)[0]
            except DefinitionError:
                # The formula suits the scheme's own outcomes, but not this claim.
                result = Agreement.UNREADABLE
        agreement[row] = result
    return agreement


def _compare_one(
    items: list[Any],
    outcome: Any,
    claim: Claim,
    lengths: tuple[int, ...] | None,
    labels: set[Any] | None,
) -> Agreement:
    if isinstance(outcome, str):
        written = "".join(claim_items(claim)).casefold()
        expected = "".join(read_list(outcome)).casefold()
        if written == expected:
            return Agreement.MATCHES
        foreign = not written or (labels is not None and _key(written) not in labels)
        return (
            Agreement.UNREADABLE if foreign or expected.startswith(written) else Agreement.DIFFERS
        )
    expected_items = [_key(item) for item in (outcome if isinstance(outcome, list) else [outcome])]
    # One-letter items, such as a path of L and R, are often written without separators.
    letters = "".join(claim_items(claim))
    if len(letters) == len(expected_items) > 1 and all(len(str(item)) == 1 for item in outcome):
        items = [_key(letter) for letter in letters]
    numeric = not any(isinstance(item, str) for item in expected_items)
    if numeric:
        items = [
            _key(f"{item}.0") if str(item).startswith("0") and str(item).isdigit() else item
            for item in items
        ]
    if _regrouped(items, lengths) == _regrouped(expected_items, lengths):
        return Agreement.MATCHES
    if labels is not None and not labels.issuperset(items):
        return Agreement.UNREADABLE
    if numeric and any(isinstance(item, str) for item in items):
        return Agreement.UNREADABLE
    part = set(items) <= set(expected_items) if lengths else items == expected_items[: len(items)]
    return Agreement.UNREADABLE if len(items) < len(expected_items) and part else Agreement.DIFFERS


def _key(item: Any) -> Any:
    """An item in the form in which equal ones compare equal."""
    if not isinstance(item, str):
        return float(f"{item:.15g}") if isinstance(item, float) else item
    if item.isascii() and item.isdigit() and len(item) < 300:
        # "00" is a pocket and "010" a row of tiles, not the numbers 0 and 10.
        return int(item) if item == "0" or item[0] != "0" else item
    number = read_number(item)
    return item.strip().casefold() if number is None else float(f"{number:.15g}")


def _regrouped(items: list[Any], lengths: tuple[int, ...] | None) -> list[Any]:
    """Unordered results: the items in the outcome's shape, with each innermost list sorted."""
    if lengths is None:
        return items
    result, start = [], 0
    for length in (*lengths, len(items)):
        result += sorted(items[start : start + length], key=lambda it: (isinstance(it, str), it))
        start += length
    return result
