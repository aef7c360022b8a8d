"""The results of a batch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pfschemes.columns import Array, Coded
from pfschemes.formula.values import Joined, python_values, take_rows
from pfschemes.schemes.protocols import Outcome
from pfschemes.troubles import Troubles


@dataclass(frozen=True)
class Outcomes:
    """One result for each bet. Iterating gives plain values, with None where there is none.

    `value` is a column, or a list of columns if the outcome is a list; its rows mean nothing
    where `troubles` marks them. `lengths` has the length of each innermost list.
    """

    rows: int
    value: Any
    lengths: tuple[int, ...]
    troubles: Troubles

    def __len__(self) -> int:
        return self.rows

    def __iter__(self) -> Iterator[Outcome | None]:
        return iter(self.tolist())

    @property
    def is_list(self) -> bool:
        return isinstance(self.value, list)

    def tolist(self) -> list[Outcome | None]:
        values = python_values(self.value, self.rows)
        if self.troubles.any():
            for row in np.flatnonzero(self.troubles.mask).tolist():
                values[row] = None
        return values

    def array(self) -> Array:
        """The results as an array of shape (bets,) or (bets, items). Every bet must have one."""
        for trouble, _ in self.troubles.items():
            raise trouble.exception()
        if not self.is_list:
            return _as_array(self.value)
        columns = [_as_array(item) for item in self.value]
        return np.stack(columns, axis=1) if columns else np.empty((self.rows, 0))

    def take(self, rows: Array) -> "Outcomes":
        troubles = Troubles(len(rows))
        for trouble, found in self.troubles.items():
            troubles.mark(np.isin(rows, found), trouble)
        return Outcomes(len(rows), take_rows(self.value, rows), self.lengths, troubles)

    @staticmethod
    def of(results: Sequence[Any], troubles: Troubles, lengths: tuple[int, ...] = ()) -> "Outcomes":
        """From plain values, one for each row, with None where a row has trouble."""
        sample = next((result for result in results if result is not None), 0)
        filled = [sample if result is None else result for result in results]
        if not isinstance(sample, list) or any(
            not isinstance(result, list) or len(result) != len(sample) for result in filled
        ):
            return Outcomes(len(filled), column_of(filled), (), troubles)
        items = [column_of(column) for column in zip(*filled, strict=True)]
        return Outcomes(len(filled), items, lengths or (len(items),), troubles)

    @staticmethod
    def joined(parts: Sequence["Outcomes"]) -> "Outcomes":
        """The results of several batches, end to end."""
        if len(parts) == 1:
            return parts[0]
        troubles, start = Troubles(sum(map(len, parts))), 0
        for part in parts:
            if part.troubles.any():
                troubles.include(part.troubles, np.arange(start, start + part.rows))
            start += part.rows
        lengths = max((part.lengths for part in parts), key=len, default=())
        value = _concatenate([part.value for part in parts])
        if value is None:
            return Outcomes.of([result for part in parts for result in part], troubles, lengths)
        return Outcomes(start, value, lengths, troubles)


def column_of(values: Sequence[Any]) -> Any:
    """Plain values as the kind of column that holds them exactly."""
    kinds = set(map(type, values))
    if kinds <= {int}:
        fits = not values or (min(values) > -(2**63) and max(values) < 2**63)
        return np.array(values, np.int64 if fits else object)
    if kinds <= {int, float}:
        return np.array(values, np.float64)
    if list in kinds:
        return Joined(list(values), np.arange(len(values)))
    texts = Coded.of(values)
    return Joined(texts.values, texts.codes)


def _concatenate(values: list[Any]) -> Any:
    """Columns of one kind as one column; None if they differ in kind."""
    if all(isinstance(value, np.ndarray) for value in values):
        return np.concatenate(values) if values else np.empty(0)
    first = values[0]
    if all(type(value) is Coded and value.values == first.values for value in values):
        return Coded(first.values, np.concatenate([value.codes for value in values]))
    if all(isinstance(value, list) and len(value) == len(first) for value in values):
        items = [_concatenate(list(item)) for item in zip(*values, strict=True)]
        return None if any(item is None for item in items) else items
    return None


def _as_array(column: Any) -> Array:
    if isinstance(column, Coded):
        return np.fromiter(column.values, object, len(column.values))[column.codes]
    return np.asarray(column)
