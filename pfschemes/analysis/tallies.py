"""What a simulation keeps: whole numbers, so that the cut into chunks changes no result."""

from dataclasses import dataclass, field

import numpy as np

from pfschemes.analysis.cells import Cells
from pfschemes.columns import Array
from pfschemes.formula.values import Value

# Pairs are counted in the whole outcome, and in this many first items: a hand of cards.
HAND = 5
_RANKS = 1024


class SeriesTally:
    """One value from each round: how often each occurs, and how each follows the one before.

    `shares` roughly gives each cell's chance. Correlation is taken between ranks, so that one
    huge multiplier cannot sway it.
    """

    def __init__(self, cells: Cells, shares: Array) -> None:
        self.cells = cells
        self.counts = np.zeros(len(cells), np.int64)
        totals = shares.cumsum()
        flat = shares.max() < 2 * shares.min()
        # Where all cells are alike, a cell's number is its rank already.
        self._ranks = None if flat else ((totals - shares / 2) * _RANKS).astype(np.int64)
        # The cells above this one are the high half, for counting runs.
        self.middle = int(np.abs(totals - 0.5).argmin())
        self.products = 0
        self.changes = 0
        self.first: int | None = None
        self.last = 0

    @property
    def ranks(self) -> Array:
        return np.arange(len(self.cells)) if self._ranks is None else self._ranks

    def add(self, column: Value) -> None:
        cells = self.cells.index(column)
        if len(self.cells) > 4 * len(cells):
            np.add.at(self.counts, cells, 1)
        else:
            self.counts += np.bincount(cells, minlength=len(self.cells))
        ranks = cells if self._ranks is None else self._ranks[cells]
        high = cells > self.middle
        self.products += int(np.einsum("i,i", ranks[1:], ranks[:-1]))
        self.changes += int(np.count_nonzero(high[1:] != high[:-1]))
        if self.first is None:
            self.first = int(cells[0])
        else:
            previous = self.last if self._ranks is None else int(self._ranks[self.last])
            self.products += previous * int(ranks[0])
            self.changes += (self.last > self.middle) != bool(high[0])
        self.last = int(cells[-1])


@dataclass(frozen=True)
class Deal:
    """A list outcome in which no item, and no pair of items, should be favoured."""

    items: Cells
    length: int
    ordered: bool
    distinct: bool

    @property
    def hands(self) -> list[int]:
        """The numbers of first items among which pairs are counted."""
        whole = [self.length] if self.length < len(self.items) else []
        return ([HAND] if self.ordered and min(self.length, len(self.items)) > HAND else []) + whole


class DealTally:
    """Which items come where, which follow each other, and which are dealt together."""

    def __init__(self, deal: Deal) -> None:
        size = len(deal.items)
        self.deal = deal
        self.places = np.zeros((deal.length, size), np.int64)
        self.neighbours = np.zeros((size, size), np.int64)
        # The diagonal counts single items.
        self.together = {hand: np.zeros((size, size), np.int64) for hand in deal.hands}

    @property
    def singles(self) -> Array:
        """How often each item was dealt."""
        whole = self.together.get(self.deal.length)
        return self.places.sum(axis=0) if whole is None else whole.diagonal()

    def add(self, columns: list[Value]) -> None:
        ordered = self.deal.ordered
        needed = len(columns) if ordered else max(self.together, default=0)
        items = map(self.deal.items.index, columns[:needed])
        size, rows = len(self.deal.items), len(columns[0])
        # One bit a round for each item, so that 64 rounds of a pair take one AND.
        dealt = np.zeros((size, -(-rows // 64) * 64), bool)
        cells, row, previous = dealt.reshape(-1), np.arange(rows), None
        for place, item in enumerate(items):
            if ordered:
                self._add_place(place, previous, item)
                previous = item
            if place < max(self.together, default=0):
                cells[item * dealt.shape[1] + row] = True
            if place + 1 in self.together:
                _add_pairs(self.together[place + 1], np.packbits(dealt, axis=1).view(np.uint64))

    def _add_place(self, place: int, previous: Array | None, item: Array) -> None:
        size = len(self.deal.items)
        if previous is None:
            self.places[place] += np.bincount(item, minlength=size)
            return
        pairs = previous * size
        pairs += item
        counts = np.bincount(pairs, minlength=size * size).reshape(size, size)
        self.neighbours += counts
        self.places[place] += counts.sum(axis=0)


def _add_pairs(counts: Array, bits: Array) -> None:
    for item in range(0, len(bits), 8):
        both = bits[item : item + 8, None] & bits[item:]
        counts[item : item + 8, item:] += np.bitwise_count(both).sum(axis=2, dtype=np.uint32)


@dataclass
class ReturnTally:
    """How often a bet brought back each amount."""

    amounts: dict[float, int] = field(default_factory=dict)
    rounds: int = 0

    def add(self, returns: Array) -> None:
        values, counts = np.unique(returns[returns != 0], return_counts=True)
        if len(values) > 1000:
            # A multiplier that is the outcome itself has ever more values, so we keep fewer bits.
            fractions, exponents = np.frexp(values)
            values = np.ldexp(np.rint(fractions * 2**14) / 2**14, exponents)
        for value, count in zip(values.tolist(), counts.tolist(), strict=True):
            self.amounts[value] = self.amounts.get(value, 0) + count
        self.rounds += len(returns)
