"""Compares what a site said with what its scheme gives, however the claim is written."""

from collections import Counter
from collections.abc import Iterator, Mapping
from enum import IntEnum
from typing import Any, TypeAlias

import numpy as np

from pfschemes._util.columns import Array, Coded
from pfschemes._util.text import read_list, read_number, texts_within
from pfschemes.batches import Outcomes
from pfschemes.errors import DefinitionError
from pfschemes.formula.arithmetic import truth
from pfschemes.formula.evaluator import evaluate
from pfschemes.formula.run import Run
from pfschemes.formula.syntax import Formula
from pfschemes.schemes.mapping import formula_at
from pfschemes.schemes.scheme import Scheme


class Agreement(IntEnum):
    MATCHES = 0
    DIFFERS = 1
    # It differs in a way for which the scheme's `doubt` gives an innocent reason.
    DOUBTFUL = 2
    # It is not something that the scheme could give: another notation, or cut short.
    UNREADABLE = 3
    NO_OUTCOME = 4
    # It shows some of the outcome, such as the mine that was hit, and that much is right.
    PART = 5
    # The right cards in another order, as when they are listed hand by hand.
    REORDERED = 6


def item_key(item: Any) -> Any:
    """An item in the form in which equal ones compare equal."""
    if not isinstance(item, str):
        return float(f"{item:.15g}") if isinstance(item, float) else item
    if item.isascii() and item.isdigit() and len(item) < 300:
        # "00" is a pocket and "010" a row of tiles, not the numbers 0 and 10.
        return int(item) if item == "0" or item[0] != "0" else item
    number = read_number(item)
    return item.strip().casefold() if number is None else float(f"{number:.15g}")


class Notation:
    """What a scheme's outcomes can look like, which tells a wrong claim from a foreign one."""

    def __init__(self, scheme: Scheme, outcomes: Outcomes) -> None:
        self._lengths = outcomes.lengths if scheme.unordered else None
        self._is_dealt = scheme.stated_result.kind in ("deck", "cards") and not scheme.unordered
        # In a game of steps, the order is the game.
        choices = scheme.bet.params.values() if scheme.bet else ()
        self._has_hands = self._is_dealt and all(choice.role != "steps" for choice in choices)
        self._has_parts = self._is_dealt or len(self._lengths or ()) == 1
        columns = outcomes.value if outcomes.is_list else [outcomes.value]
        texts = [column for column in columns if isinstance(column, Coded)]
        seen = {item for column in texts for item in column.values if not isinstance(item, list)}
        tables = [value for value in scheme.constants.values() if isinstance(value, list)]
        # A column of text that a formula chose from a table holds the whole table. For a
        # plugin's text, look for the table among the constants.
        if texts and all(type(column) is Coded for column in columns):
            tables = [list(seen)]
        fitting = (table for table in tables if seen and all(item in table for item in seen))
        labels = next(fitting, ())
        self._labels = {item_key(label) for label in labels if not isinstance(label, list | dict)}
        self._letters = set("".join(scheme_words(scheme)).casefold())

    def compare(self, written: list[str], outcome: Any) -> Agreement:
        if isinstance(outcome, str):
            return self._compare_text("".join(written).casefold(), outcome)
        items = outcome if isinstance(outcome, list) else [outcome]
        # One-letter items, such as a path of L and R, are often written without separators.
        if len("".join(written)) == len(items) and all(len(str(item)) == 1 for item in items):
            written = list("".join(written))
        expected = list(map(item_key, items))
        numeric = not any(isinstance(item, str) for item in expected)
        if numeric:
            written = [(item.lstrip("0") or "0") if item.isdigit() else item for item in written]
        claimed = list(map(item_key, written))
        if self._regrouped(claimed) == self._regrouped(expected):
            return Agreement.MATCHES
        foreign = numeric and any(isinstance(item, str) for item in claimed)
        start = expected[: len(claimed)]
        part = Counter(claimed) <= Counter(expected) if self._lengths else claimed == start
        known = not self._labels or self._labels.issuperset(claimed)
        if foreign or not claimed or not known:
            return Agreement.UNREADABLE
        if part and len(claimed) < len(expected):
            return Agreement.PART if self._has_parts else Agreement.UNREADABLE
        if self._has_hands and Counter(claimed) == Counter(expected):
            return Agreement.REORDERED
        return Agreement.DIFFERS

    def _compare_text(self, written: str, outcome: str) -> Agreement:
        expected = "".join(read_list(outcome)).casefold()
        if written == expected:
            return Agreement.MATCHES
        foreign = self._letters >= set(expected) and not self._letters >= set(written)
        if foreign or expected.startswith(written):
            return Agreement.UNREADABLE
        labels = {"".join(read_list(str(label))) for label in self._labels or [written]}
        return Agreement.DIFFERS if written in labels else Agreement.UNREADABLE

    def _regrouped(self, items: list[Any]) -> list[Any]:
        """Unordered results: the items in the outcome's shape, with each innermost list sorted."""
        if self._lengths is None:
            return items
        result, start = [], 0
        for length in (*self._lengths, len(items)):
            group = items[start : start + length]
            result += sorted(group, key=lambda item: (isinstance(item, str), item))
            start += length
        return result


def scheme_words(scheme: Scheme) -> Iterator[str]:
    """The text that a scheme's formulas can build an outcome from."""
    if formulas := scheme.calculation.formulas:
        literals = [formula.literals for formula in formulas.formulas]
        yield from texts_within([literals, dict(scheme.constants)])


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
    return len("".join(items)) if scheme.gives_text else len(items)


def compare_claims(
    scheme: Scheme,
    outcomes: Outcomes,
    claims: Coded[Claim],
    params: Mapping[str, Any],
    numbers: Array | None = None,
) -> Array:
    """Each row's `Agreement`. `numbers` is each row's `claim_number`, if the caller has it."""
    if outcomes.errors.any() and outcomes.errors.mask.all():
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
    if outcomes.errors.any():
        agreement[outcomes.errors.mask] = Agreement.NO_OUTCOME
    return agreement


def _compare_numbers(
    scheme: Scheme, values: Array, claims: Array, names: Mapping[str, Any]
) -> Array:
    agreement: Array = (claims != values).astype(np.int8)
    rows = np.flatnonzero(agreement)
    agreement[rows[~np.isfinite(claims[rows])]] = Agreement.UNREADABLE
    rows = rows[np.isfinite(claims[rows]) & np.isfinite(values[rows])]
    if len(rows):
        claim, value = claims[rows], values[rows]
        blurred = (values.dtype.kind == "f") & _same_but_for_precision(claim, value)
        excused = _excuse(scheme, {**names, "claim": claim, "outcome": value}, len(rows))
        if scheme.accept and (claims.round(2) != claims).mean() > 0.5:
            # A column of uncut results in single precision shows 12.8999996 as 12.9.
            lower = {**names, "claim": claim * (1 - 2.0**-24), "outcome": value}
            blurred |= _excuse(scheme, lower, len(rows)) == Agreement.MATCHES
        agreement[rows] = np.where(blurred, Agreement.MATCHES, excused)
    return agreement


def _same_but_for_precision(claim: Array, value: Array) -> Array:
    """Whether a claim is the value as a double's last digit, or single precision, would blur it."""
    with np.errstate(over="ignore"):
        as_singles = claim.astype(np.float32) == value.astype(np.float32)
    # Large multipliers that are a cent apart are one number in single precision.
    both_in_cents = (claim.round(2) == claim) & (value.round(2) == value)
    same: Array = (abs(claim - value) <= abs(value) * _DOUBLE_NOISE) | (as_singles & ~both_in_cents)
    return same


def _excuse(scheme: Scheme, names: Mapping[str, Any], rows: int) -> Array:
    """The agreement of rows that differ, after the scheme's `accept` and `doubt` are applied."""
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
    run = Run(rows, exact=True)
    result: Array = truth(evaluate(test, run, names)) & ~run.errors.mask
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
            row_names = {**names, "claim": claim, "outcome": outcome}
            try:
                agreement[row] = _excuse(scheme, row_names, 1)[0]
            except DefinitionError:
                # The formula suits the scheme's own outcomes, but not this claim.
                agreement[row] = Agreement.UNREADABLE
    return agreement


def implied_params(scheme: Scheme, claim: Claim) -> dict[str, int]:
    """The parameters that a scheme takes from the length of a claimed outcome."""
    names = [name for name, parameter in scheme.params.items() if parameter.from_length]
    return dict.fromkeys(names, claim_length(scheme, claim)) if names else {}
