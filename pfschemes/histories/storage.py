"""Columns that grow block by block, without a second copy when they are done."""

from collections.abc import Hashable
from itertools import count
from typing import Any, Generic, TypeVar

import numpy as np

from pfschemes.columns import Array, Coded
from pfschemes.histories.decimals import ABSENT, Amounts

H = TypeVar("H", bound=Hashable)


class GrowingArray:
    """Takes no memory for as long as every row has the `absent` value."""

    def __init__(self, dtype: Any, absent: float = 0) -> None:
        self._absent = np.array(absent, dtype)
        self._data = bytearray()
        self._rows = 0

    def add(self, rows: int, values: Array | None) -> None:
        if values is not None:
            self._fill()
            self._data += np.ascontiguousarray(values, self._absent.dtype).data
        self._rows += rows

    def done(self) -> Array:
        if not self._data:
            return np.broadcast_to(self._absent, self._rows)
        self._fill()
        return np.frombuffer(self._data, self._absent.dtype)

    def _fill(self) -> None:
        self._data += self._absent.tobytes() * (
            self._rows - len(self._data) // self._absent.itemsize
        )


class GrowingCoded(Generic[H]):
    """Equal values share a code, unless they were added under different tags."""

    def __init__(self) -> None:
        self.tags: list[Any] = []
        self._values: list[H] = []
        self._places: dict[Any, dict[H, int]] = {}
        self._codes = GrowingArray(np.int32)

    def add(self, column: Coded[H], tag: Any = None) -> None:
        places = self._places.setdefault(tag, {})
        start, before = len(self._values), len(places)
        # One pass is enough where all are new, as when each row has a seed of its own.
        table = np.fromiter(map(places.setdefault, column.values, count(start)), np.int32)
        fresh = column.values
        if len(places) - before < len(fresh):
            fresh = Coded(fresh, np.flatnonzero(table == np.arange(len(table)) + start)).tolist()
            places.update(zip(fresh, count(start)))
            table = np.fromiter(map(places.__getitem__, column.values), np.int32)
        self._values += fresh
        self.tags += [tag] * len(fresh)
        self._codes.add(len(column), table[column.codes] if table.any() else None)

    def done(self) -> Coded[H]:
        return Coded(self._values, self._codes.done())


class GrowingAmounts:
    def __init__(self) -> None:
        self._values = GrowingArray(np.float64, np.nan)
        self._places = GrowingArray(np.int8, ABSENT)
        self._long: dict[int, Any] = {}
        self._rows = 0

    def add(self, rows: int, amounts: Amounts | None) -> None:
        self._values.add(rows, amounts.values if amounts else None)
        self._places.add(rows, amounts.places if amounts else None)
        self._long.update(
            {self._rows + row: it for row, it in (amounts.long if amounts else {}).items()}
        )
        self._rows += rows

    def done(self) -> Amounts:
        return Amounts(self._values.done(), self._places.done(), self._long)
