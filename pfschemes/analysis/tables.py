"""The joint distribution of some nodes, as a table with a probability for each row."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

import numpy as np

from pfschemes._util.columns import Array, Coded, renumber
from pfschemes.analysis.graph import Node, NotCountableError
from pfschemes.formula.values import Ratio, Value, take_rows

_MOST_ROWS = 2**20


@dataclass
class Table:
    """`error` bounds the probability that the table puts in a wrong row, or in none."""

    columns: dict[Node, Value] = field(default_factory=dict)
    chances: Array = field(default_factory=lambda: np.ones(1))
    error: float = 0.0

    def __len__(self) -> int:
        return len(self.chances)

    def take(self, rows: Array) -> dict[Node, Value]:
        return {node: take_rows(column, rows) for node, column in self.columns.items()}

    def times(self, other: "Table") -> "Table":
        """The joint distribution of two independent tables."""
        size = len(self) * len(other)
        if size > _MOST_ROWS:
            raise NotCountableError("its draws combine in too many ways to count")
        mine, theirs = np.divmod(np.arange(size), len(other))
        chances = self.chances[mine] * other.chances[theirs]
        return Table(self.take(mine) | other.take(theirs), chances, self.error + other.error)

    def keeping(self, nodes: Collection[Node], defined: Array) -> "Table":
        """Only these columns, with equal rows added up. Undefined rows become error."""
        rows = np.flatnonzero(defined & (self.chances > 0))
        if not len(rows):
            raise NotCountableError("it is never defined")
        kept = Table({node: it for node, it in self.columns.items() if node in nodes})
        codes, count = np.zeros(len(rows), np.int64), 1
        for column in kept.take(rows).values():
            for part, width in _codes(column):
                used, codes = renumber(codes.astype(np.int64) * width + part, count * width)
                count = len(used)
        samples = np.zeros(count, np.int64)
        samples[codes] = rows
        lost = float(self.chances[~defined].sum())
        return Table(kept.take(samples), np.bincount(codes, self.chances[rows]), self.error + lost)


def _codes(column: Value) -> Iterator[tuple[Array, int]]:
    """Columns of small integers, each with its bound, that tell this column's values apart."""
    if isinstance(column, Ratio):
        yield from _codes(column.numerator)
        yield from _codes(column.denominator)
    elif isinstance(column, Coded):
        labels = column.merged()
        yield labels.codes, len(labels.values)
    elif isinstance(column, np.ndarray):
        values, codes = np.unique(column, return_inverse=True)
        yield codes, len(values)
