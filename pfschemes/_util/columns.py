"""Columns hold one value for each bet of a batch: NumPy arrays, or `Coded` for anything else."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import count
from typing import Any, Generic, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
T = TypeVar("T")
U = TypeVar("U")
H = TypeVar("H", bound=Hashable)


class Coded(Generic[T]):
    """A column kept as a table of values and each row's place in that table.

    Histories repeat a few seeds and settings many times, so work is done once for each value.
    The table may hold a value twice, or one that no row uses.
    """

    __slots__ = ("codes", "values")

    def __init__(self, values: Sequence[T], codes: Array) -> None:
        self.values = values
        self.codes = codes

    @classmethod
    def of(cls: "type[Coded[Any]]", items: Iterable[H]) -> "Coded[H]":
        """Code a sequence of values, in the order in which they first appear."""
        places: dict[H, int] = {}
        firsts = np.fromiter(map(places.setdefault, items, count()), np.int32)
        if len(places) == len(firsts):
            return cls(list(places), firsts)
        return cls(list(places), renumber(firsts, len(firsts))[1])

    @staticmethod
    def repeat(value: U, rows: int) -> "Coded[U]":
        return Coded([value], np.zeros(rows, np.int32))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> T:
        return self.values[int(self.codes[row])]

    def __repr__(self) -> str:
        # The values may be seeds that are still secret.
        return f"<Coded column of {len(self)} rows>"

    def take(self, rows: Array | slice) -> "Coded[T]":
        return Coded(self.values, self.codes[rows])

    def compact(self) -> "Coded[T]":
        """The same column with only the values that its rows use."""
        used, codes = renumber(self.codes, len(self.values))
        if len(used) == len(self.values):
            return Coded(self.values, codes)
        return Coded(Coded(self.values, used).tolist(), codes)

    def merged(self: "Coded[H]") -> "Coded[H]":
        """The same column with one code for equal values, which `map` may have made."""
        return Coded.of(self.values).take(self.codes)

    def map(self, function: Callable[[T], U]) -> "Coded[U]":
        return Coded(list(map(function, self.values)), self.codes)

    def array(self, function: Callable[[T], Any], dtype: Any) -> Array:
        """`function` of each row, as an array."""
        return np.fromiter(map(function, self.values), dtype, len(self.values))[self.codes]

    def tolist(self) -> list[T]:
        if len(self.values) == 1:
            return [self.values[0]] * len(self.codes)
        return list(map(self.values.__getitem__, self.codes.tolist()))


def renumber(codes: Array, bound: int) -> tuple[Array, Array]:
    """The distinct codes, all below `bound`, in order, and each row's place among them."""
    if bound > 4 * len(codes) + 1024:
        used, places = np.unique(codes, return_inverse=True)
        return used, places.astype(np.int32)
    seen = np.zeros(bound, bool)
    seen[codes] = True
    return np.flatnonzero(seen), (np.cumsum(seen, dtype=np.int32) - 1)[codes]


def combine(columns: Sequence[Coded[Any]], rows: int) -> Coded[tuple[Any, ...]]:
    """One column of tuples, with a value for each combination that occurs."""
    codes, kinds = np.zeros(rows, np.int32), min(rows, 1)
    for column in columns:
        width = len(column.values)
        if width > 1:
            used, codes = renumber(codes.astype(np.int64) * width + column.codes, kinds * width)
            kinds = len(used)
    samples = np.zeros(kinds, np.int64)
    samples[codes] = np.arange(rows)
    parts = [column.take(samples).tolist() for column in columns]
    return Coded(list(zip(*parts, strict=True)) if parts else [()] * kinds, codes)


def groups(codes: Array) -> Iterator[tuple[int, Array]]:
    """Each code that occurs, in rising order, with the rows that have it."""
    if not len(codes):
        return
    low, high = int(codes.min()), int(codes.max())
    if low == high:
        yield low, np.arange(len(codes))
        return
    # NumPy sorts 16-bit keys in linear time.
    order = np.argsort(codes.astype(np.int16) if high < 2**15 else codes, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(codes[order])) + 1):
        yield int(codes[rows[0]]), rows
