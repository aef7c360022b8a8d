"""Sorts outcomes into a bounded number of cells, so that a tally takes constant memory."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from pfschemes._util.columns import Array, Coded
from pfschemes.formula.arithmetic import double
from pfschemes.formula.values import Ratio, Value, number
from pfschemes.schemes.explain import show_outcome

_MOST_BARS = 26
_FINEST, _FEWEST_FACES, _MOST_FACES = 10**6, 10, 2**20
_STEPS_OF_A_TAIL = np.array([1, 1.5, 2, 3, 5, 10, 20, 50, 100, 1000])


@dataclass(frozen=True)
class Cells:
    """Cell i holds the outcomes from `starts[i]` up to the next start; text, its own label only.

    The first cell also takes any lower number, and the last any unknown text.
    """

    starts: Array
    # False if each cell is one value.
    are_ranges: bool = False
    # The chance of each cell if the scheme is fair, where it implies one.
    fair: Array | None = None
    # True if it implies none, but the outcomes look like those of a die.
    presumed_even: bool = False

    @staticmethod
    def spanning(sample: Array, even: bool) -> "Cells":
        """Cells for outcomes like these, when their values are unknown or too many to list."""
        if sample.dtype == object:
            return Cells(np.array([*sorted(set(sample), key=str), "other"], object))
        distinct = np.unique(sample)
        if len(distinct) > _MOST_BARS:
            hundredths = np.quantile(sample, np.arange(100) / 100, method="lower")
            distinct = np.union1d(hundredths, _round_edges(np.sort(sample), even))
        return Cells(np.append(-np.inf, distinct), are_ranges=True)

    @staticmethod
    def of_a_die(sample: Array) -> "Cells | None":
        """Cells for outcomes that fill an even grid of many values about equally, if these do."""
        if sample.dtype == object or np.abs(sample).max() > 1e9:
            return None
        units = np.rint(sample * _FINEST).astype(np.int64)
        step = int(np.gcd.reduce(units - units.min()))
        if not step or not (units / _FINEST == sample).all():
            return None
        places = (units - units.min()) // step
        size = int(places.max()) + 1
        if not _FEWEST_FACES <= size <= _MOST_FACES:
            return None
        tenths = np.arange(size) * _FEWEST_FACES // size
        density = np.bincount(tenths[places], minlength=_FEWEST_FACES) / np.bincount(tenths)
        if density.max() >= 2 * density.min():
            return None
        faces = (units.min() + step * np.arange(size)) / _FINEST
        return Cells(faces.astype(sample.dtype), presumed_even=True)

    def __len__(self) -> int:
        return len(self.starts)

    def with_fair(self, chances: Array) -> "Cells":
        # A cell that should stay empty still needs a ratio if it does not.
        return replace(self, fair=np.maximum(chances / chances.sum(), 1e-100))

    def label(self, cell: int, last: int | None = None) -> str:
        """What a cell holds, or the cells from that one through `last`."""
        last = cell if last is None else last
        if not self.are_ranges:
            ends = dict.fromkeys(map(show_outcome, self.starts[[cell, last]].tolist()))
            return " to ".join(ends)
        low, high = (f"{edge:,.10g}" for edge in np.append(self.starts, np.inf)[[cell, last + 1]])
        if not cell:
            return f"under {high}"
        return f"{low} and up" if last + 1 == len(self) else f"{low} to under {high}"

    def index(self, column: Value) -> Array:
        """The cell of each row."""
        if isinstance(column, Coded):
            if column.values == self._labels:
                return column.codes.astype(np.intp, copy=False)
            return column.array(lambda it: self._places.get(it, len(self) - 1), np.intp)
        if column.dtype == object:
            column = as_array(column)
        if self._grid is None:
            places = np.searchsorted(self.starts[1:], column, side="right")
        elif self._grid == 1 and column.dtype == self.starts.dtype == np.intp:
            places = column - self.starts[0] if self.starts[0] else column
        else:
            # Evenly spaced values need no search, which would cost more than their digest.
            scaled = column * self._grid
            scaled += 0.5 - self.starts[0] * self._grid
            places = scaled.astype(np.intp)
        # As unsigned numbers, negative places are too high as well.
        inside = places.view(np.uintp).max(initial=0) < len(self)
        return np.asarray(places if inside else np.clip(places, 0, len(self) - 1))

    def bars(self, weights: Array) -> list[tuple[int, int]]:
        """The first and last cell of each bar of a small histogram."""
        if self.starts.dtype == object or len(self) <= _MOST_BARS:
            cuts = np.arange(0, len(self), math.ceil(len(self) / _MOST_BARS))
        else:
            levels = np.searchsorted(
                weights.cumsum(), np.linspace(0.001, 0.999, 999) * weights.sum()
            )
            sample = self.starts[np.maximum(levels, self.are_ranges)]
            cuts = np.searchsorted(self.starts, _round_edges(sample, self._grid is not None))
        return [(a, b - 1) for a, b in pairwise(sorted({0, *cuts.tolist(), len(self)}))]

    @cached_property
    def _labels(self) -> list[object]:
        return list(self.starts.tolist())

    @cached_property
    def _places(self) -> dict[object, int]:
        return {label: place for place, label in enumerate(self._labels)}

    @cached_property
    def _grid(self) -> float | None:
        """How many cells there are to the unit, if the values are evenly spaced."""
        if self.are_ranges or len(self) < 2 or self.starts.dtype == object:
            return None
        scale = (len(self) - 1) / (float(self.starts[-1]) - float(self.starts[0]) or 1)
        places = self.starts * scale - self.starts[0] * scale
        return scale if np.abs(places - np.arange(len(self))).max() < 0.01 else None


def _round_edges(sample: Array, even: bool) -> Array:
    """About ten round numbers over a sorted sample: evenly spaced, or growing for a long tail."""
    low, middle, high = (float(sample[int(share * (len(sample) - 1))]) for share in (0, 0.5, 0.995))
    if not even and middle > 0 and high > 20 * middle:
        return np.asarray(_STEPS_OF_A_TAIL * 10.0 ** math.floor(math.log10(middle)))
    rough = (high - low or 1) / 13
    unit = 10.0 ** math.floor(math.log10(rough))
    step = next(unit * size for size in (1, 2, 5, 10) if unit * size >= rough)
    multiples = np.arange(math.floor(low / step) + 1, math.floor(high / step) + 1)
    return np.asarray(np.round(multiples * step, 12))


def as_array(column: Value) -> Array:
    """A column, or one value, as numbers; or as objects if it is text."""
    if isinstance(column, Coded):
        return np.fromiter(column.tolist(), object)
    if isinstance(column, str):
        return np.array([column], object)
    numbers = np.atleast_1d(double(column) if isinstance(column, Ratio) else number(column))
    return np.nan_to_num(double(numbers)) if numbers.dtype == object else numbers
