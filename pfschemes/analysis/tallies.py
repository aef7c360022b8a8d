"""What a simulation counts.

Outcomes are sorted into a bounded number of cells, so a tally takes constant memory. Tallies are
whole numbers, so the way that rounds are cut into chunks changes no result.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, pairwise, starmap

import numpy as np

from pfschemes._util.columns import Array, Coded
from pfschemes.errors import InputError
from pfschemes.formula.arithmetic import double
from pfschemes.formula.values import Ratio, Value, number
from pfschemes.schemes.explain import show_outcome

_MOST_BARS = 26
_FINEST, _FEWEST_FACES, _MOST_FACES = 10**6, 10, 2**20
_STEPS_OF_A_TAIL = np.array([1, 1.5, 2, 3, 5, 10, 20, 50, 100, 1000])
# Pairs are counted in the whole outcome, and in this many first items: a hand of cards.
_HAND = 5
# A deal's items are numbered in one byte.
MOST_ITEMS = 256
_RANKS = 1024


@dataclass(frozen=True)
class OutcomeCells:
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
    def spanning(sample: Array, even: bool) -> "OutcomeCells":
        """Cells for outcomes like these, when their values are unknown or too many to list."""
        if sample.dtype == object:
            return OutcomeCells(np.array([*sorted(set(sample), key=str), "other"], object))
        distinct = np.unique(sample)
        if len(distinct) > _MOST_BARS:
            hundredths = np.quantile(sample, np.arange(100) / 100, method="lower")
            distinct = np.union1d(hundredths, _round_edges(np.sort(sample), even))
        return OutcomeCells(np.append(-np.inf, distinct), are_ranges=True)

    @staticmethod
    def of_a_die(sample: Array) -> "OutcomeCells | None":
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
        return OutcomeCells(faces.astype(sample.dtype), presumed_even=True)

    def __len__(self) -> int:
        return len(self.starts)

    def with_fair(self, chances: Array) -> "OutcomeCells":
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
            if column.values == self.starts.tolist():
                return column.codes.astype(np.intp, copy=False)
            return column.array(lambda text: self._places.get(text, len(self) - 1), np.intp)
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
    def _places(self) -> dict[object, int]:
        return {label: place for place, label in enumerate(self.starts.tolist())}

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


class SeriesTally:
    """One value from each round: how often each occurs, and how each follows the one before.

    `shares` roughly gives each cell's chance. Correlation is taken between ranks, so that one
    huge multiplier cannot sway it.
    """

    def __init__(self, cells: OutcomeCells, shares: Array) -> None:
        self.cells = cells
        self.counts = np.zeros(len(cells), np.int64)
        totals = shares.cumsum()
        # Where all cells are alike, a cell's number is its rank already.
        self._flat = shares.max() < 2 * shares.min()
        ranks = np.arange(len(cells)) if self._flat else (totals - shares / 2) * _RANKS
        self.ranks = ranks.astype(np.int64)
        # The cells above this one are the high half, for counting runs.
        self.middle = int(np.abs(totals - 0.5).argmin())
        self.products = 0
        self.changes = 0
        self.first: int | None = None
        self.last = 0

    def add(self, column: Value) -> None:
        cells = self.cells.index(column)
        if len(self.cells) > 4 * len(cells):
            np.add.at(self.counts, cells, 1)
        else:
            self.counts += np.bincount(cells, minlength=len(self.cells))
        ranks = cells if self._flat else self.ranks[cells]
        high = cells > self.middle
        self.products += int(np.einsum("i,i", ranks[1:], ranks[:-1]))
        self.changes += int(np.count_nonzero(high[1:] != high[:-1]))
        if self.first is None:
            self.first = int(cells[0])
        else:
            self.products += int(self.ranks[self.last]) * int(ranks[0])
            self.changes += (self.last > self.middle) != bool(high[0])
        self.last = int(cells[-1])


class DealTally:
    """Which items come where, which follow each other, and which are dealt together.

    It is for a list outcome in which no item, and no pair of items, should be favoured.
    """

    def __init__(self, items: OutcomeCells, length: int, ordered: bool, distinct: bool) -> None:
        self.items, self.length, self.ordered, self.distinct = items, length, ordered, distinct
        size = len(items)
        self.places = np.zeros((length, size), np.int64)
        self.neighbours = np.zeros((size, size), np.int64)
        # The numbers of first items among which pairs are counted.
        hands = [_HAND] if ordered and min(length, size) > _HAND else []
        hands += [length] if length < size else []
        self._pairs = {hand: np.zeros((size, size), np.int64) for hand in hands}
        # With so few items, counting each pair of places beats a table of bits.
        self._by_places = distinct and 2 <= length <= 4 and hands == [length]

    @property
    def together(self) -> dict[int, Array]:
        """For each hand, the rounds with both items above the diagonal, and with one on it."""
        if not self._by_places:
            return self._pairs
        both = self._pairs[self.length] + self._pairs[self.length].T
        return {self.length: both + np.diag(both.sum(axis=0) // (self.length - 1))}

    @property
    def singles(self) -> Array:
        """How often each item was dealt."""
        whole = self.together.get(self.length)
        return self.places.sum(axis=0) if whole is None else whole.diagonal()

    def add(self, columns: list[Value]) -> None:
        if len(columns) != self.length:
            raise InputError("the outcomes differ in length, so they cannot be compared")
        items = list(map(self.items.index, columns))
        if self.ordered:
            self.places[0] += np.bincount(items[0], minlength=len(self.items))
            for place, pair in enumerate(pairwise(items), 1):
                counts = self._joint(*pair)
                self.neighbours += counts
                self.places[place] += counts.sum(axis=0)
        if self._by_places:
            self._pairs[len(items)] += sum(starmap(self._joint, combinations(items, 2)))
        elif self._pairs:
            self._add_hands(items[: max(self._pairs)])

    def _joint(self, first: Array, second: Array) -> Array:
        size = len(self.items)
        pairs = first * size
        pairs += second
        return np.bincount(pairs, minlength=size * size).reshape(size, size)

    def _add_hands(self, items: list[Array]) -> None:
        """Keeps one bit a round for each item, so that 64 rounds of a pair take one AND."""
        size, rows = len(self.items), len(items[0])
        every = np.arange(size).astype(np.uint8)[:, None]
        dealt = np.zeros((size, -(-rows // 64) * 64), bool)
        for hand, item in enumerate(items, 1):
            dealt[:, :rows] |= every == item.astype(np.uint8)
            if hand not in self._pairs:
                continue
            bits = np.packbits(dealt, axis=1).view(np.uint64)
            for low in range(0, size, 8):
                both = np.bitwise_count(bits[low : low + 8, None] & bits[low:])
                self._pairs[hand][low : low + 8, low:] += both.sum(axis=2, dtype=np.uint32)
