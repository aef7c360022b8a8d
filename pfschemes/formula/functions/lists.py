"""Functions of lists."""

import operator
from collections.abc import Callable
from functools import reduce

import numpy as np

from pfschemes._util.columns import Array, Coded
from pfschemes.errors import DefinitionError
from pfschemes.formula import arithmetic, costs, limits
from pfschemes.formula.run import Run
from pfschemes.formula.selection import chooser, select, stack
from pfschemes.formula.values import (
    Joined,
    Ratio,
    Value,
    describe,
    is_column,
    is_double,
    is_text,
    is_wide,
    items_of,
    number,
    python_values,
)


def band(run: Run, rows: Value, x: Value) -> Value:
    """Of rows `[minimum, value, ...]`, the value with the greatest minimum at or below `x`."""
    run.spend(4 + len(items_of(rows)) // 2)
    table = [items_of(row) for row in rows]
    if not table or any(len(row) < 2 or not isinstance(row[0], int | float) for row in table):
        raise DefinitionError("band() needs rows of [minimum, value], with constant minimums")
    # Of equal minimums the first row wins, so it must sort last.
    table = sorted(table, key=operator.itemgetter(0), reverse=True)[::-1]
    minimums, x = [row[0] for row in table], number(x)
    place: Value
    if is_double(x) and is_column(x) and not run.exact:
        place = np.searchsorted(list(map(arithmetic.double, minimums)), x, side="right") - 1
        place[np.isnan(x)] = -1
    else:
        run.spend(len(table))
        place = sum(arithmetic.compare(run, operator.le, low, x) for low in minimums) - 1
    run.undefined(place < 0, "a number is below every band")
    values = [row[1] for row in table]
    return chooser(run, values)(np.maximum(place, 0)) if is_column(x) else values[place]


def min_(run: Run, *values: Value) -> Value:
    """The least of its arguments, or of one list."""
    return _extreme(run, values, operator.lt, np.minimum)


def max_(run: Run, *values: Value) -> Value:
    """The greatest of its arguments, or of one list."""
    return _extreme(run, values, operator.gt, np.maximum)


def _extreme(
    run: Run,
    values: tuple[Value, ...],
    beats: arithmetic.Comparison,
    on_doubles: Callable[[Value, Value], Value],
) -> Value:
    items = items_of(values[0]) if len(values) == 1 else values
    if not items:
        raise DefinitionError("min() and max() need at least one value")
    run.spend(2 * len(items))

    def better(best: Value, item: Value) -> Value:
        if not run.exact and (is_double(best) or is_double(item)):
            doubles = arithmetic.doubles(run, number(best), number(item))
            return arithmetic.plain(on_doubles(*doubles))
        wins = arithmetic.compare(run, beats, item, best)
        return select(run, wins, item, best) if is_column(wins) else item if wins else best

    return reduce(better, items)


def sum_(run: Run, list: Value) -> Value:
    """The items added from left to right. A true test counts as 1."""
    items = items_of(list)
    run.spend(len(items))
    return reduce(lambda total, item: arithmetic.add(run, total, item), items, 0)


def len_(run: Run, list: Value) -> Value:
    """The number of items in a list, or of characters in text."""
    if isinstance(list, Coded):
        run.spend(costs.visit(list))
        return list.array(lambda text: len(str(text)), np.int64)
    return len(list if isinstance(list, str | dict) else items_of(list))


def range_(run: Run, start: Value, stop: Value = None, step: Value = 1) -> Value:
    """The integers from `start` up to `stop`, as in Python; `range(n)` is 0 to `n` - 1."""
    bounds = (0, start, step) if stop is None else (start, stop, step)
    first, end, stride = (
        arithmetic.fixed(n, "a bound of range()", -(2**61), 2**61) for n in bounds
    )
    if not stride:
        raise DefinitionError("the step of range() cannot be 0")
    numbers = range(first, end, stride)
    if len(numbers) > limits.LIST_ITEMS:
        raise DefinitionError(f"range() is longer than the limit of {limits.LIST_ITEMS:,} items")
    run.spend(len(numbers) // 32)
    return list(numbers)


def sorted_(run: Run, list: Value) -> Value:
    """The items in rising order."""
    items = items_of(list)
    run.spend(len(items))
    if len(set(map(is_text, items))) > 1:
        raise DefinitionError("text and numbers have no order")
    if any(isinstance(item, Ratio) for item in items):
        raise DefinitionError("sorted() cannot take exact fractions; use min() or max()")
    if not items:
        return []
    if not any(map(is_column, items)):
        return sorted(items if is_text(items[0]) else map(number, items))
    matrix, restore = stack(run, items)
    if is_wide(matrix):
        run.spend(len(items) * len(items).bit_length() * costs.ROW_BY_ROW // 2)
    return [restore(row) for row in _sorted_columns(matrix)]


def _sorted_columns(matrix: Array) -> Array:
    items, bets = matrix.shape
    if matrix.dtype.kind != "i" or items > 32 or bets < 64 * items:
        return np.sort(matrix, axis=0)
    # np.sort has a fixed cost for each bet's short list; an insertion sort of all bets at once has
    # none. The speed target for 3 mines needs the difference: `python benchmarks/run.py mines`.
    small = matrix.min() >= -128 and matrix.max() < 128
    rows = list(matrix.astype(np.int8) if small else matrix)
    for end in range(1, items):
        for at in range(end, 0, -1):
            pair = rows[at - 1], rows[at]
            rows[at - 1], rows[at] = np.minimum(*pair), np.maximum(*pair)
    return np.array(rows, matrix.dtype)


def join(run: Run, list: Value) -> Value:
    """The items, text or whole numbers, run together as one string."""
    items = items_of(list)
    run.spend(len(items))
    for item in items:
        if is_double(item) or isinstance(item, Ratio | dict) or type(item) is type(items):
            raise DefinitionError(f"join() takes text and whole numbers, got {describe(item)}")
    items = [item if is_text(item) else number(item) for item in items]
    length = 0
    for item in items:
        length += _longest(item)
        run.spend(costs.visit(item))
        if length > limits.TEXT_LENGTH:
            limit = f"the limit of {limits.TEXT_LENGTH:,} characters"
            raise DefinitionError(f"text is longer than {limit}")
    if not any(map(is_column, items)):
        run.spend(length // 64)
        return "".join(map(str, items))
    run.spend(costs.ROW_BY_ROW * (2 + len(items)) + length // 2)
    return Joined.of("".join(map(str, row)) for row in python_values(items, run.rows))


def _longest(item: Value) -> int:
    if isinstance(item, np.ndarray):
        return max(len(str(item.min())), len(str(item.max())))
    return max(len(str(text)) for text in (item.values if isinstance(item, Coded) else [item]))
