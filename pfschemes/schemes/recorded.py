"""Reads a site's recorded results as outcomes, so that a bet can be settled without its seed."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, cast

import numpy as np

from pfschemes._util.columns import Array, Coded
from pfschemes._util.row_errors import RowError, RowErrors
from pfschemes.batches import Outcome, Outcomes
from pfschemes.errors import InputError
from pfschemes.schemes.compare import Claim, claim_items, item_key, scheme_words
from pfschemes.schemes.scheme import Scheme

_NOT_AN_OUTCOME = RowError(InputError, "the recorded result is not a whole result of this game")
_SAMPLE_ROWS = 256


def recorded_outcomes(
    scheme: Scheme, params: Mapping[str, Any], claims: Coded[Claim], numbers: Array
) -> Outcomes:
    """Each claim in the form of the scheme's outcomes. `numbers` is each row's `claim_number`.

    A row has an error if the game cannot give its claim, which may then be on another scale.
    """
    errors, sample = RowErrors(len(claims)), scheme.sample(_SAMPLE_ROWS, params)
    if sample is None or sample.errors.mask.all():
        errors.mark(True, _NOT_AN_OUTCOME)
        return Outcomes(len(claims), np.zeros(len(claims)), (), errors)
    sample = sample.take(np.flatnonzero(~sample.errors.mask))
    if isinstance(sample.value, np.ndarray):
        values, possible = _as_numbers(scheme, sample.value, numbers)
        errors.mark(~possible, _NOT_AN_OUTCOME)
        return Outcomes(len(claims), values, (), errors)
    distinct = claims.compact()
    results = list(map(_Reader(scheme, sample).read, distinct.values))
    errors.mark(
        Coded(results, distinct.codes).array(lambda read: read is None, bool), _NOT_AN_OUTCOME
    )
    example = sample.tolist()[0]
    filled = [example if result is None else result for result in results]
    table = Outcomes.of(filled, RowErrors(len(filled)), sample.lengths)
    return replace(table.take(distinct.codes), errors=errors)


def _as_numbers(scheme: Scheme, sample: Array, numbers: Array) -> tuple[Array, Array]:
    result = scheme.result
    # The sample shows the grid of a scheme that states none.
    doubles = sample.astype(np.float64)
    places = next((places for places in range(9) if (doubles == doubles.round(places)).all()), None)
    possible = np.isfinite(numbers) & (abs(numbers) < 2**53)
    values = np.where(possible, numbers, 0)
    if places is not None and result.kind != "prize":
        near = values.round(places)
        on_grid = abs(values - near) <= abs(near) * 2.0**-23
        # A crash game may show more places than count, but a die has no faces between its own.
        possible &= on_grid | (result.kind == "crash")
        values = np.where(on_grid, near, values)
    if result.minimum is not None:
        possible &= values >= result.minimum
    if result.maximum is not None:
        possible &= values <= result.maximum
    values = np.where(possible, values, sample[0])
    return values.astype(np.float64 if sample.dtype.kind == "f" else np.int64), possible


class _Reader:
    """Reads claims of text and of lists, by the items that a sample of outcomes has."""

    def __init__(self, scheme: Scheme, sample: Outcomes) -> None:
        self._results = cast("list[Any]", sample.tolist())
        self._is_list = isinstance(self._results[0], list)
        items = [item for result in self._results for item in self._items(result)]
        self._is_numeric = not any(isinstance(item, str) for item in items)
        self._labels = {item_key(item): item for item in [*scheme_words(scheme), *items]}
        self._lengths = {len(result) for result in self._results}
        self._is_sorted = self._is_list and all(
            result == sorted(result, key=_order) for result in self._results
        )
        self._never_repeats = scheme.result.kind in ("deck", "board") and len(sample.lengths) == 1
        self._range = (
            (min(items), max(items)) if self._is_numeric and scheme.result.kind == "board" else None
        )

    def _items(self, result: Any) -> list[Any]:
        return list(result) if self._is_list else [result, *result]

    def read(self, claim: Claim) -> Outcome | None:
        written = claim_items(claim)
        if not self._is_list and (label := self._labels.get(item_key("".join(written)))):
            return str(label)
        if len(written) not in self._lengths or not self._is_list:
            # One-letter items, such as a path of L and R, are often written without separators.
            written = list("".join(written))
        items = list(map(self._item, written))
        if None in items or len(items) not in self._lengths:
            return None
        if self._never_repeats and len(set(items)) < len(items):
            return None
        if not self._is_list:
            return "".join(map(str, items))
        return sorted(items, key=_order) if self._is_sorted else items

    def _item(self, text: str) -> Any:
        if not self._is_numeric:
            return self._labels.get(item_key(text))
        number = item_key((text.lstrip("0") or "0") if text.isdigit() else text)
        if isinstance(number, str) or (
            self._range and not self._range[0] <= number <= self._range[1]
        ):
            return None
        return self._labels.get(number, number)


def _order(item: Any) -> tuple[bool, Any]:
    return isinstance(item, str), item
