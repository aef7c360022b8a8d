"""What a simulation keeps: whole numbers, so that the cut into chunks changes no result."""

from dataclasses import dataclass, field
from itertools import combinations, pairwise, starmap

import numpy as np

from pfschemes._util.columns import Array
from pfschemes.analysis.cells import Cells
from pfschemes.formula.values import Value

# Pairs are counted in the whole outcome, and in this many first items: a hand of cards.
HAND = 5
# A deal's items are numbered in one byte.
MOST_ITEMS = 256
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
        self._pairs = {hand: np.zeros((size, size), np.int64) for hand in deal.hands}
        # With so few items, counting each pair of places beats a table of bits.
        self._by_places = deal.distinct and 2 <= deal.length <= 4 and deal.hands == [deal.length]

    @property
    def together(self) -> dict[int, Array]:
        """For each hand, the rounds with both items above the diagonal, and with one on it."""
        if not self._by_places:
            return self._pairs
        hand = self.deal.length
        both = self._pairs[hand] + self._pairs[hand].T
        return {hand: both + np.diag(both.sum(axis=0) // (hand - 1))}

    @property
    def singles(self) -> Array:
        """How often each item was dealt."""
        whole = self.together.get(self.deal.length)
        return self.places.sum(axis=0) if whole is None else whole.diagonal()

    def add(self, columns: list[Value]) -> None:
        items = list(map(self.deal.items.index, columns))
        if self.deal.ordered:
            self.places[0] += np.bincount(items[0], minlength=len(self.deal.items))
            for place, pair in enumerate(pairwise(items), 1):
                counts = self._joint(*pair)
                self.neighbours += counts
                self.places[place] += counts.sum(axis=0)
        if self._by_places:
            self._pairs[len(items)] += sum(starmap(self._joint, combinations(items, 2)))
        elif self._pairs:
            self._add_hands(items[: max(self._pairs)])

    def _joint(self, first: Array, second: Array) -> Array:
        size = len(self.deal.items)
        pairs = first * size
        pairs += second
        return np.bincount(pairs, minlength=size * size).reshape(size, size)

    def _add_hands(self, items: list[Array]) -> None:
        """Keeps one bit a round for each item, so that 64 rounds of a pair take one AND."""
        size, rows = len(self.deal.items), len(items[0])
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
