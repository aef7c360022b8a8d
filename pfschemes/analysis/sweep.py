"""Finds every point of a wide draw at which a result changes, without trying each value.

The draw's range is cut into intervals, and interval arithmetic proves the result constant on
each, or has it cut again. The proof needs only that each operation is monotone in each operand,
which rounding to a double preserves. The formula as a whole need not be monotone.
"""

import operator
from collections.abc import Sequence
from functools import reduce
from itertools import product
from typing import NamedTuple

import numpy as np

from pfschemes._util.columns import Array
from pfschemes._util.row_errors import RowErrors
from pfschemes.analysis.graph import (
    Draw,
    Node,
    NotCountableError,
    Step,
    band_index,
    conditional,
    ordered,
)
from pfschemes.analysis.tables import Table
from pfschemes.formula import arithmetic
from pfschemes.formula.functions import lists, numbers
from pfschemes.formula.run import Run
from pfschemes.formula.values import Ratio, Value, is_double, is_text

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


def sweep(draw: Draw, roots: Sequence[Node], given: Table, most: int) -> tuple[Table, int]:
    """The distribution of roots that depend on one draw and on the given table's nodes alone.

    Also gives the number of intervals on which they are constant, which may be up to `most`.
    """
    steps = [node for node in ordered(roots, given.columns) if isinstance(node, Step)]

    def bounds(rows: Array, low: Array, high: Array) -> list[_Bounds]:
        always = np.ones(len(rows), bool)
        found = {node: _Bounds(it, it, always, always) for node, it in given.take(rows).items()}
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
        settled = reduce(operator.and_, (it.fixed for it in within))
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
    columns = {root: it.low for root, it in zip(roots, values, strict=True)}
    table = Table(columns, given.chances[rows] * draw.mass(low, end), given.error)
    return table.keeping(columns, reduce(operator.and_, (it.known for it in values))), len(rows)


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
    at_low, defined = step.compute({node: it.low for node, it in inputs.items()}, rows)
    scalars = not any(isinstance(operand, list | dict) for operand in step.operands)
    if step.primitive is conditional and scalars:
        return _selected(step, inputs, at_low, rows)
    fixed = reduce(operator.and_, (it.fixed for it in inputs.values()))
    defined = reduce(operator.and_, (it.known for it in inputs.values()), defined)
    if not fixed.all() and not any(is_text(node.example) for node in inputs):
        if step.primitive in _MONOTONE:
            return _by_corners(step, inputs, _Bounds(at_low, at_low, defined, fixed))
        if step.primitive in _EQUALITIES and scalars and not any(map(is_text, step.operands)):
            a, b = (_of(operand, inputs, rows) for operand in step.operands)
            apart = _compare(operator.lt, a.high, b.low, rows, step.operation.exact)
            apart |= _compare(operator.gt, a.low, b.high, rows, step.operation.exact)
            fixed = fixed | (apart & defined)
    # Of any other operation we know only that equal operands give equal results.
    return _Bounds(at_low, at_low, fixed & defined, fixed)


def _selected(step: Step, inputs: dict[Node, _Bounds], low: Value, rows: int) -> _Bounds:
    test, then, other = (_of(operand, inputs, rows) for operand in step.operands)
    high, _ = step.compute({node: it.high for node, it in inputs.items()}, rows)
    taken = arithmetic.truth(test.low)
    known = test.fixed & test.known & np.where(taken, then.known, other.known)
    fixed = test.fixed & (~test.known | np.where(taken, then.fixed, other.fixed))
    return _Bounds(low, high, known, fixed)


def _by_corners(step: Step, inputs: dict[Node, _Bounds], first: _Bounds) -> _Bounds:
    """An operation that is monotone in each operand has its extremes at the corners."""
    rows = len(first.known)
    ranges = [_of(operand, inputs, rows) for operand in step.operands]
    corners = product(*([it.low] if it.fixed.all() else [it.low, it.high] for it in ranges))
    known, values = first.known, [first.low]
    for corner in list(corners)[1:]:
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
        run = Run(rows, RowErrors(rows), exact=True)
        low, high = lists.min_(run, values), lists.max_(run, values)
    else:
        low, high = reduce(np.minimum, values), reduce(np.maximum, values)
    fixed = first.fixed | (known & _compare(operator.eq, low, high, rows))
    return _Bounds(low, high, known | (first.known & first.fixed), fixed)


def _of(operand: Value, inputs: dict[Node, _Bounds], rows: int) -> _Bounds:
    if isinstance(operand, Node):
        return inputs[operand]
    return _Bounds(operand, operand, np.ones(rows, bool), np.ones(rows, bool))


def _compare(
    test: arithmetic.Comparison, a: Value, b: Value, rows: int, exact: bool = False
) -> Array:
    run = Run(rows, RowErrors(rows), exact=exact or isinstance(a, Ratio) or isinstance(b, Ratio))
    return np.array(np.broadcast_to(arithmetic.compare(run, test, a, b), rows))
