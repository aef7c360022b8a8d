"""What a formula computes with.

A value is one of these:

- a scalar that the whole batch shares: `int`, `float`, `bool` or `str`;
- a column: an array of int64, Python integers, doubles or booleans, or `Coded` text;
- in exact formulas, a `Ratio` of integer scalars or columns;
- a list of values, or a table (`dict`) of constants.

Whether a value is a scalar or a column never depends on the batch, not even on its size.
"""

from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from pfschemes._util.columns import Coded
from pfschemes.errors import DefinitionError

# The kinds are told apart at run time, where a wrong one is a message for the scheme's author.
Value: TypeAlias = Any


class Ratio:
    """An exact fraction, not always in lowest terms. The denominator is positive."""

    __slots__ = ("denominator", "numerator")

    def __init__(self, numerator: Value, denominator: Value) -> None:
        self.numerator = numerator
        self.denominator = denominator


class Joined(Coded[str]):
    """Text built row by row, so that its table is not a list of all possible values."""

    __slots__ = ()


def is_column(value: Value) -> bool:
    if isinstance(value, Ratio):
        return is_column(value.numerator) or is_column(value.denominator)
    return isinstance(value, np.ndarray | Coded)


def is_double(value: Value) -> bool:
    return value.dtype.kind == "f" if isinstance(value, np.ndarray) else isinstance(value, float)


def is_integer(value: Value) -> bool:
    return value.dtype.kind != "f" if isinstance(value, np.ndarray) else isinstance(value, int)


def is_wide(value: Value) -> bool:
    """True for a column of Python's integers, which is slow to work on."""
    return isinstance(value, np.ndarray) and value.dtype.hasobject


def magnitude(value: Value) -> int:
    """The greatest absolute value of an integer or a column of them."""
    if isinstance(value, np.ndarray):
        return max(int(value.max()), -int(value.min()))
    return abs(int(value))


def key_in(table: dict[str, Value], key: Value) -> str | None:
    """The table's name for a key. Keys match as text, so 8 and 8.0 both find "8"."""
    name = str(key).lower() if isinstance(key, bool) else str(key)
    if name not in table and isinstance(key, float):
        name = name.removesuffix(".0")
    return name if name in table else None


def is_text(value: Value) -> bool:
    return isinstance(value, str | Coded)


def describe(value: Value) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "a table"
    if is_text(value):
        return "text"
    return "a whole number" if is_integer(value) else "a number with a fraction"


def number(value: Value) -> Value:
    """`value` as an operand of arithmetic, where a test counts as 0 or 1."""
    if isinstance(value, np.ndarray):
        return value.astype(np.int64) if value.dtype.kind == "b" else value
    if isinstance(value, int | float | Ratio):
        return int(value) if isinstance(value, bool) else value
    raise DefinitionError(f"expected a number, got {describe(value)}")


def items_of(value: Value) -> list[Value]:
    if not isinstance(value, list):
        raise DefinitionError(f"expected a list, got {describe(value)}")
    return value


def python_values(value: Value, rows: int) -> list[Any]:
    """A value of any kind as one plain Python value for each row."""
    if isinstance(value, np.ndarray | Coded):
        return list(value.tolist())
    if isinstance(value, Ratio):
        parts = python_values(value.numerator, rows), python_values(value.denominator, rows)
        return list(map(Fraction, *parts))
    if isinstance(value, list) and value:
        return list(map(list, zip(*(python_values(item, rows) for item in value), strict=True)))
    return [value] * rows


def take_rows(value: Value, rows: Any) -> Value:
    """The part of a value that belongs to some rows of its batch."""
    if isinstance(value, np.ndarray):
        return value[rows]
    if isinstance(value, Coded):
        return type(value)(value.values, value.codes[rows])
    if isinstance(value, Ratio):
        return Ratio(take_rows(value.numerator, rows), take_rows(value.denominator, rows))
    if isinstance(value, list):
        return [take_rows(item, rows) for item in value]
    return value
