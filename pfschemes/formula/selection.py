"""Choosing, row by row, among the items of a list or the entries of a table."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from pfschemes._util.columns import Array, Coded
from pfschemes.errors import DefinitionError, shown
from pfschemes.formula import costs, integers, ratios
from pfschemes.formula.arithmetic import double, table_key, whole
from pfschemes.formula.run import Run
from pfschemes.formula.values import (
    Joined,
    Ratio,
    Value,
    is_column,
    is_double,
    is_text,
    is_wide,
    items_of,
    key_in,
    number,
)

Chooser = Callable[[Array], Value]


def within(run: Run, index: Value, size: int) -> Array:
    """A column of indexes, with 0 in the rows that are undefined for being out of range."""
    places: Array = index
    if isinstance(index, int):
        places = np.full(run.rows, min(max(index, -1), size))
    if places.min() < 0 or places.max() >= size:
        outside = (places < 0) | (places >= size)
        run.undefined(outside, f"an index is outside its list of {size}")
        places = np.where(outside, 0, places)
    return places.astype(np.int64, copy=False)


def look_up(run: Run, container: Value, key: Value) -> Value:
    """`container[key]`."""
    if isinstance(container, dict):
        return _entry(run, container, key)
    items, index = items_of(container), whole(key, "an index")
    if isinstance(index, int) and 0 <= index < len(items):
        return items[index]
    if isinstance(index, int) or not items:
        run.undefined(True, f"an index is outside its list of {len(items)}")
        return items[0] if items else 0
    return chooser(run, items)(within(run, index, len(items)))


def _entry(run: Run, table: dict[str, Value], key: Value) -> Value:
    if not table:
        raise DefinitionError("a table has no entries")
    if not is_column(table_key(run, key)):
        name = key_in(table, key)
        if name is None:
            run.undefined(True, f"a table has no entry {shown(key)}")
        return table[next(iter(table)) if name is None else name]
    run.spend(len(table) // 16)
    places: dict[str | None, int] = {name: place for place, name in enumerate(table)}
    index = _coded(key).array(lambda item: places.get(key_in(table, item), -1), np.int64)
    run.undefined(index < 0, "a table has no entry for this bet's key")
    return chooser(run, list(table.values()))(np.maximum(index, 0))


def select(run: Run, test: Array, chosen: Value, other: Value) -> Value:
    """`chosen if test else other`."""
    if all(isinstance(value, int | float | np.ndarray) for value in (chosen, other)):
        first, second = _alike([chosen, other])
        return np.where(test, first, second)
    return chooser(run, [other, chosen])(test.astype(np.int64))


def chooser(run: Run, items: list[Value]) -> Chooser:
    """A function from a column of valid indexes to the items there."""
    kinds = set(map(type, items))
    if kinds <= {str, int, float, bool}:
        # Gathering from constants is one step, however long they are.
        run.spend(2 + len(items) // 16)
        return partial(Coded, items) if str in kinds else _table(items, kinds).take
    run.spend(2 + len(items) // 2)
    if kinds & {list, dict}:
        return _nested_chooser(run, items)
    if Ratio in kinds and not any(map(is_text, items)):
        fractions = [ratios.of(run, number(item)) for item in items]
        tops = chooser(run, [item.numerator for item in fractions])
        bottoms = chooser(run, [item.denominator for item in fractions])
        return lambda index: Ratio(tops(index), bottoms(index))
    matrix, restore = stack(run, items)
    return lambda index: restore(matrix[index, np.arange(run.rows)])


def _table(numbers: list[Value], kinds: set[type]) -> Array:
    """Constants as an array of one type: doubles if any is one, else integers that hold them."""
    if kinds == {bool}:
        return np.array(numbers)
    if max(max(numbers), -min(numbers)) < integers.INT64:
        return np.array(numbers, np.float64 if float in kinds else np.int64)
    if float in kinds:
        return np.array(list(map(double, numbers)))
    return np.array(list(map(int, numbers)), object)


def _nested_chooser(run: Run, items: list[Value]) -> Chooser:
    first = items[0]
    keys = _keys(first)
    run.spend(len(items) * len(keys or ()) // 32)
    if any(_keys(item) != keys for item in items):
        raise DefinitionError("a choice that depends on the digest needs items of one shape")
    parts = {key: chooser(run, [item[key] for item in items]) for key in keys or ()}

    def choose(index: Array) -> Value:
        run.spend(1 + len(parts))
        chosen = {key: part(index) for key, part in parts.items()}
        return chosen if isinstance(first, dict) else list(chosen.values())

    return choose


def _keys(item: Value) -> Any:
    if isinstance(item, list):
        return range(len(item))
    return item.keys() if isinstance(item, dict) else None


def stack(run: Run, items: list[Value]) -> tuple[Array, Callable[[Array], Value]]:
    """Numbers or text as a matrix of shape (items, rows), and the way back from one of its rows.

    Text is held as codes that sort as the text does.
    """
    if not any(map(is_text, items)):
        run.spend(sum(3 * costs.ROW_BY_ROW if is_wide(item) else 2 for item in items))
        rows = [np.broadcast_to(item, run.rows) for item in _alike(items)]
        return np.stack(rows), lambda row: row
    if any(isinstance(item, Ratio) for item in items):
        raise DefinitionError("a choice cannot mix text with exact fractions")
    run.spend(sum(2 + 4 * costs.visit(item) for item in items))
    columns = [_coded(item) if is_column(item) else Coded.repeat(item, run.rows) for item in items]
    labels = sorted({label for column in columns for label in column.values}, key=str)
    places = {label: place for place, label in enumerate(labels)}
    matrix = np.stack([column.array(places.__getitem__, np.int64) for column in columns])
    closed = all(type(item) is Coded or not is_column(item) for item in items)
    return matrix, lambda row: (Coded if closed else Joined)(labels, row)


def _coded(column: Value) -> Coded[Any]:
    if isinstance(column, Coded):
        return column
    values, codes = np.unique(column, return_inverse=True)
    return Coded(values.tolist(), codes)


def _alike(numbers: list[Value]) -> list[Value]:
    """Numbers of one type: doubles if any is one, else integers wide enough for all."""
    if all(isinstance(item, bool) or getattr(item, "dtype", None) == np.bool_ for item in numbers):
        return numbers
    numbers = [number(item) for item in numbers]
    if any(is_double(item) or isinstance(item, Ratio) for item in numbers):
        return [double(item) for item in numbers]
    if any(isinstance(item, int) and abs(item) >= integers.INT64 for item in numbers):
        return [np.asarray(item, object) for item in numbers]
    return numbers
