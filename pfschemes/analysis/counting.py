"""The exact distribution of a node, by variable elimination.

Each draw is subdivided once. Its results are combined with the others', one operation at a time,
and a column is summed out as soon as nothing needs it. A sum of 16 coin flips never holds more
than 32 rows.

To subdivide a draw is to find every point at which a result changes, without trying each value.
The draw's range is cut into intervals, and interval arithmetic proves the result constant on
each, or has it cut again. The proof needs only that each operation is monotone in each operand,
which rounding to a double preserves. The formula as a whole need not be monotone.
"""

import operator
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import product
from typing import NamedTuple

import numpy as np

from pfschemes._util.columns import Array, Coded, renumber
from pfschemes.analysis.graph import (
    Draw,
    Node,
    NotCountableError,
    Step,
    band_index,
    conditional,
    ordered,
)
from pfschemes.formula import arithmetic
from pfschemes.formula.functions import lists, numbers
from pfschemes.formula.run import Run
from pfschemes.formula.values import Ratio, Value, is_double, is_text, take_rows

_MOST_ROWS = 2**20
MOST_VALUES = 1_100_000
# A draw that is combined with others may give fewer, since their numbers multiply.
_MOST_VALUES_COMBINED = 20_000
_QUOTIENTS = {arithmetic.divide, arithmetic.floor_divide}
_EQUALITIES = {arithmetic.equal, arithmetic.not_equal}
_MONOTONE = _QUOTIENTS | {
    *(arithmetic.add, arithmetic.subtract, arithmetic.multiply, arithmetic.power),
    *(arithmetic.less, arithmetic.less_or_equal, arithmetic.greater, arithmetic.greater_or_equal),
    *(arithmetic.negate, arithmetic.unary_plus, lists.min_, lists.max_, band_index),
    *(numbers.float_, numbers.sqrt, numbers.floor, numbers.round_),
}
# Below this many intervals a pass costs the same whatever their number, so they are cut finely.
_CHEAP_PASS = 1024
_MOST_WIDE = 30_000


@dataclass
class JointTable:
    """The joint distribution of some nodes, with a probability for each row.

    `error` bounds the probability that is in a wrong row, or in none.
    """

    columns: dict[Node, Value] = field(default_factory=dict)
    chances: Array = field(default_factory=lambda: np.ones(1))
    error: float = 0.0

    def __len__(self) -> int:
        return len(self.chances)

    def take(self, rows: Array) -> dict[Node, Value]:
        return {node: take_rows(column, rows) for node, column in self.columns.items()}

    def times(self, other: "JointTable") -> "JointTable":
        """The joint distribution of two independent tables."""
        size = len(self) * len(other)
        if size > _MOST_ROWS:
            raise NotCountableError("its draws combine in too many ways to count")
        mine, theirs = np.divmod(np.arange(size), len(other))
        chances = self.chances[mine] * other.chances[theirs]
        return JointTable(self.take(mine) | other.take(theirs), chances, self.error + other.error)

    def keeping(self, nodes: Collection[Node], defined: Array) -> "JointTable":
        """Only these columns, with equal rows added up. Undefined rows become error."""
        rows = np.flatnonzero(defined & (self.chances > 0))
        if not len(rows):
            raise NotCountableError("it is never defined")
        kept = JointTable({node: column for node, column in self.columns.items() if node in nodes})
        codes, count = np.zeros(len(rows), np.int64), 1
        for column in kept.take(rows).values():
            for part, width in _codes(column):
                used, codes = renumber(codes.astype(np.int64) * width + part, count * width)
                count = len(used)
        samples = np.zeros(count, np.int64)
        samples[codes] = rows
        error = self.error + float(self.chances[~defined].sum())
        return JointTable(kept.take(samples), np.bincount(codes, self.chances[rows]), error)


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


def distribution(root: Node) -> JointTable:
    """Each value of the node, with its probability."""
    nodes = ordered([root])
    try:
        table = _joint([root], MOST_VALUES if root.sole_draw else _MOST_VALUES_COMBINED, nodes)
    except TooManyValuesError as error:
        if root.sole_draw:
            raise
        table = _case_by_case(root, error.draw, nodes)
    column = table.columns[root]
    return table.keeping([root], np.isfinite(column)) if is_double(column) else table


def _joint(roots: Sequence[Node], most: int, nodes: list[Node]) -> JointTable:
    combining = [node for node in ordered(roots) if isinstance(node, Step) and not node.sole_draw]
    uses = Counter([*roots, *(child for step in combining for child in step.inputs)])
    results: dict[Draw, list[Node]] = defaultdict(list)
    for node in uses:
        if node.sole_draw:
            results[node.sole_draw].append(node)
    table_of: dict[Node, JointTable] = {}
    for draw, wanted in results.items():
        table_of |= dict.fromkeys(wanted, _subdivided(draw, wanted, JointTable(), most, nodes))
    for step in combining:
        table = _product([table_of[child] for child in step.inputs])
        table.columns[step], defined = step.compute(table.columns, len(table))
        uses.subtract(step.inputs)
        table = table.keeping([node for node in table.columns if uses[node]], defined)
        table_of |= dict.fromkeys(table.columns, table)
    return _product([table_of[root] for root in roots])


def _case_by_case(root: Node, draw: Draw, nodes: list[Node]) -> JointTable:
    """Subdivide a draw last, once for each case of the others, such as bust and no bust."""
    dependent: set[Node] = {draw}
    dependent.update(node for node in nodes if not dependent.isdisjoint(node.inputs))
    others = [child for node in nodes if node in dependent for child in node.inputs]
    cases = _joint([node for node in others if node not in dependent], _MOST_VALUES_COMBINED, nodes)
    return _subdivided(draw, [root], cases, MOST_VALUES // 4, nodes)


def _subdivided(
    draw: Draw, roots: list[Node], given: JointTable, most: int, nodes: list[Node]
) -> JointTable:
    table, intervals = subdivide(draw, roots, given, most)
    if draw.residue and draw.residue in nodes:
        # On an interval, each residue occurs within one of its fair share of times.
        table.error += intervals * draw.residue.size / draw.size
        if table.error > 0.01:
            raise NotCountableError("it uses a short draw both whole and under a modulus")
    return table


def _product(tables: list[JointTable]) -> JointTable:
    return reduce(JointTable.times, {id(table): table for table in tables}.values())


class TooManyValuesError(NotCountableError):
    def __init__(self, draw: Draw) -> None:
        super().__init__("one draw gives too many different results to count")
        self.draw = draw


class _Bounds(NamedTuple):
    """A node's range on each interval, which holds where `known`.

    Where `fixed` it is one value throughout; or, if not `known`, undefined throughout.
    """

    low: Value
    high: Value
    known: Array
    fixed: Array


def subdivide(
    draw: Draw, roots: Sequence[Node], given: JointTable, most: int
) -> tuple[JointTable, int]:
    """The distribution of roots that depend on one draw and on the given table's nodes alone.

    Also gives the number of intervals on which they are constant, which may be up to `most`.
    """
    steps = [node for node in ordered(roots, given.columns) if isinstance(node, Step)]

    def bounds(rows: Array, low: Array, high: Array) -> list[_Bounds]:
        always = np.ones(len(rows), bool)
        found = {
            node: _Bounds(column, column, always, always)
            for node, column in given.take(rows).items()
        }
        found[draw] = _Bounds(low, high, always, low == high)
        for step in steps:
            found[step] = _enclose(step, found, len(rows))
        return [found[root] for root in roots]

    # Python's own integers are far slower than NumPy's.
    most = min(most, _MOST_WIDE) if draw.dtype is object else most
    rows = np.arange(len(given))
    low, high = np.zeros(len(rows), draw.dtype), np.full(len(rows), draw.size - 1, draw.dtype)
    starts, count = [(rows, low)], 0
    while len(rows):
        rows, low, high = _cut(rows, low, high)
        within = bounds(rows, low, high)
        settled = reduce(operator.and_, (bound.fixed for bound in within))
        previous = np.maximum(low - 1, 0)
        changes = settled & _differ(within, bounds(rows, previous, previous))
        starts.append((rows[changes], low[changes]))
        count += len(starts[-1][0])
        rows, low, high = rows[~settled], low[~settled], high[~settled]
        if count + len(rows) > most:
            raise TooManyValuesError(draw)
    rows, low = map(np.concatenate, zip(*starts, strict=True))
    order = np.lexsort((low, rows))
    rows, low = rows[order], low[order]
    end = np.roll(low, -1)
    end[np.append(np.diff(rows) != 0, True)] = draw.size
    values = bounds(rows, low, low)
    columns = {root: bound.low for root, bound in zip(roots, values, strict=True)}
    table = JointTable(columns, given.chances[rows] * draw.mass(low, end), given.error)
    known = reduce(operator.and_, (bound.known for bound in values))
    return table.keeping(columns, known), len(rows)


def _cut(rows: Array, low: Array, high: Array) -> tuple[Array, Array, Array]:
    ways = max(_CHEAP_PASS // len(rows), 2)
    width = (high - low) // ways + 1
    starts = low[:, None] + width[:, None] * np.arange(ways).astype(low.dtype)
    parents, parts = np.nonzero(starts <= high[:, None])
    low = starts[parents, parts]
    return rows[parents], low, np.minimum(low + width[parents] - 1, high[parents])


def _differ(these: list[_Bounds], those: list[_Bounds]) -> Array:
    result = np.zeros(len(these[0].known), bool)
    for this, that in zip(these, those, strict=True):
        unequal = _compare(operator.ne, this.low, that.low, len(result))
        result |= (this.known != that.known) | (this.known & unequal)
    return result


def _enclose(step: Step, found: dict[Node, _Bounds], rows: int) -> _Bounds:
    inputs = {node: found[node] for node in step.inputs}
    at_low, defined = step.compute({node: bounds.low for node, bounds in inputs.items()}, rows)
    scalars = not any(isinstance(operand, list | dict) for operand in step.operands)
    if step.primitive is conditional and scalars:
        return _selected(step, inputs, at_low, rows)
    fixed = reduce(operator.and_, (bounds.fixed for bounds in inputs.values()))
    defined = reduce(operator.and_, (bounds.known for bounds in inputs.values()), defined)
    if not fixed.all() and not any(is_text(node.example) for node in inputs):
        if step.primitive in _MONOTONE:
            return _by_corners(step, inputs, _Bounds(at_low, at_low, defined, fixed))
        if step.primitive in _EQUALITIES and scalars and not any(map(is_text, step.operands)):
            a, b = (_bounds_of(operand, inputs, rows) for operand in step.operands)
            apart = _compare(operator.lt, a.high, b.low, rows, step.operation.exact)
            apart |= _compare(operator.gt, a.low, b.high, rows, step.operation.exact)
            fixed = fixed | (apart & defined)
    # Of any other operation we know only that equal operands give equal results.
    return _Bounds(at_low, at_low, fixed & defined, fixed)


def _selected(step: Step, inputs: dict[Node, _Bounds], low: Value, rows: int) -> _Bounds:
    test, then, other = (_bounds_of(operand, inputs, rows) for operand in step.operands)
    high, _ = step.compute({node: bounds.high for node, bounds in inputs.items()}, rows)
    taken = arithmetic.truth(test.low)
    known = test.fixed & test.known & np.where(taken, then.known, other.known)
    fixed = test.fixed & (~test.known | np.where(taken, then.fixed, other.fixed))
    return _Bounds(low, high, known, fixed)


def _by_corners(step: Step, inputs: dict[Node, _Bounds], first: _Bounds) -> _Bounds:
    """An operation that is monotone in each operand has its extremes at the corners."""
    rows = len(first.known)
    ranges = [_bounds_of(operand, inputs, rows) for operand in step.operands]
    ends = ([bounds.low] if bounds.fixed.all() else [bounds.low, bounds.high] for bounds in ranges)
    known, values = first.known, [first.low]
    for corner in list(product(*ends))[1:]:
        value, errors = step.operation(corner, rows)
        values.append(value)
        known = known & ~errors.mask
    for value in filter(is_double, values):
        known = known & np.isfinite(value)
    if step.primitive in _QUOTIENTS:
        positive = _compare(operator.gt, ranges[1].low, 0, rows)
        known = known & (positive | _compare(operator.lt, ranges[1].high, 0, rows))
    if step.primitive is arithmetic.power:
        known = known & _compare(operator.ge, ranges[0].low, 0, rows)
    if isinstance(first.low, Ratio):
        run = Run(rows, exact=True)
        low, high = lists.min_(run, values), lists.max_(run, values)
    else:
        low, high = reduce(np.minimum, values), reduce(np.maximum, values)
    fixed = first.fixed | (known & _compare(operator.eq, low, high, rows))
    return _Bounds(low, high, known | (first.known & first.fixed), fixed)


def _bounds_of(operand: Value, inputs: dict[Node, _Bounds], rows: int) -> _Bounds:
    if isinstance(operand, Node):
        return inputs[operand]
    return _Bounds(operand, operand, np.ones(rows, bool), np.ones(rows, bool))


def _compare(
    test: arithmetic.Comparison, a: Value, b: Value, rows: int, exact: bool = False
) -> Array:
    run = Run(rows, exact=exact or isinstance(a, Ratio) or isinstance(b, Ratio))
    return np.array(np.broadcast_to(arithmetic.compare(run, test, a, b), rows))
