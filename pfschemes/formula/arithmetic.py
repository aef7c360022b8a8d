"""The operators: each picks integers, doubles or exact fractions by its operands."""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from pfschemes._util.columns import Coded
from pfschemes.errors import DefinitionError
from pfschemes.formula import costs, integers, ratios
from pfschemes.formula.run import Run
from pfschemes.formula.values import (
    Ratio,
    Value,
    describe,
    is_double,
    is_integer,
    is_text,
    is_wide,
    key_in,
    number,
    python_values,
)

Comparison = Callable[[Any, Any], Any]
Operator = Callable[[Run, Value, Value], Value]


def double(value: Value) -> Value:
    """The nearest double to any number."""
    if isinstance(value, Ratio):
        return ratios.to_double(value)
    return value if is_double(value) else integers.to_double(value)


def doubles(run: Run, a: Value, b: Value) -> tuple[Value, Value]:
    if is_wide(a) or is_wide(b):
        run.spend(2 * costs.ROW_BY_ROW)
    return double(a), double(b)


def plain(result: Value) -> Value:
    """A NumPy scalar as Python's own; anything else as it is."""
    return result.item() if isinstance(result, np.generic) else result


def _operator(
    on_integers: Operator | None, on_doubles: Callable[[Value, Value], Value], on_ratios: Operator
) -> Operator:
    def apply(run: Run, a: Value, b: Value) -> Value:
        a, b = number(a), number(b)
        if on_integers and is_integer(a) and is_integer(b):
            return on_integers(run, a, b)
        if run.exact:
            return on_ratios(run, ratios.of(run, a), ratios.of(run, b))
        return plain(on_doubles(*doubles(run, a, b)))

    return apply


add = _operator(integers.add, np.add, ratios.add)
subtract = _operator(integers.subtract, np.subtract, ratios.subtract)
multiply = _operator(integers.multiply, np.multiply, ratios.multiply)
divide = _operator(None, np.divide, ratios.divide)
floor_divide = _operator(
    integers.floor_divide, lambda a, b: np.floor(np.divide(a, b)), ratios.floor_divide
)
# JavaScript's % keeps the sign of its left side, as fmod does.
remainder = _operator(integers.remainder, np.fmod, ratios.remainder)


def power(run: Run, base: Value, exponent: Value) -> Value:
    base, exponent = number(base), number(exponent)
    if is_integer(exponent) and is_integer(base):
        return integers.power(run, base, exponent)
    if is_integer(exponent) and run.exact:
        ratio = ratios.of(run, base)
        terms = ratio.numerator, ratio.denominator
        return Ratio(*(integers.power(run, term, exponent) for term in terms))
    raise DefinitionError("** takes whole numbers only")


def negate(run: Run, value: Value) -> Value:
    value = number(value)
    if is_integer(value):
        return integers.subtract(run, 0, value)
    return Ratio(-value.numerator, value.denominator) if isinstance(value, Ratio) else -value


def unary_plus(run: Run, value: Value) -> Value:
    return number(value)


def logical_not(run: Run, value: Value) -> Value:
    return truth(value) ^ True


def truth(value: Value) -> Value:
    """A test's result as a boolean or a column of them."""
    if isinstance(value, Ratio):
        return truth(value.numerator)
    if isinstance(value, np.ndarray):
        return value.astype(bool, copy=False)
    return value.array(bool, bool) if isinstance(value, Coded) else bool(value)


def compare(run: Run, test: Comparison, a: Value, b: Value) -> Value:
    if isinstance(a, list | dict) or isinstance(b, list | dict):
        if test not in (operator.eq, operator.ne) or {type(a), type(b)} != {list}:
            raise DefinitionError(f"cannot compare {describe(a)} with {describe(b)} in this way")
        return test(_lists_equal(run, a, b), True)
    if is_text(a) or is_text(b):
        return _compare_text(run, test, a, b)
    a, b = number(a), number(b)
    if is_integer(a) and is_integer(b):
        if is_wide(a) or is_wide(b):
            run.spend(costs.ROW_BY_ROW)
        return test(a, b)
    if run.exact:
        left, right, _ = ratios.aligned(run, ratios.of(run, a), ratios.of(run, b))
        return test(left, right)
    return test(*doubles(run, a, b))


def _comparison(test: Comparison) -> Operator:
    return lambda run, a, b: compare(run, test, a, b)


equal, not_equal = _comparison(operator.eq), _comparison(operator.ne)
less, less_or_equal = _comparison(operator.lt), _comparison(operator.le)
greater, greater_or_equal = _comparison(operator.gt), _comparison(operator.ge)


def _lists_equal(run: Run, a: list[Value], b: list[Value]) -> Value:
    run.spend(len(a))
    if len(a) != len(b):
        return False
    same = (compare(run, operator.eq, x, y) for x, y in zip(a, b, strict=True))
    return reduce(operator.and_, same, True)


def _compare_text(run: Run, test: Comparison, a: Value, b: Value) -> Value:
    try:
        if isinstance(a, str | int | float) and isinstance(b, str | int | float):
            return test(a, b)
        run.spend(costs.visit(a) + costs.visit(b))
        if isinstance(a, Coded) and isinstance(b, str | int | float):
            return a.array(lambda item: test(item, b), bool)
        if isinstance(b, Coded) and isinstance(a, str | int | float):
            return b.array(lambda item: test(a, item), bool)
        run.spend(costs.ROW_BY_ROW)
        return np.fromiter(map(test, python_values(a, run.rows), python_values(b, run.rows)), bool)
    except TypeError:
        raise DefinitionError("text and numbers have no order") from None


def contains(run: Run, item: Value, container: Value) -> Value:
    if isinstance(container, dict):
        if isinstance(table_key(run, item), np.ndarray | Coded):
            return np.array([key_in(container, key) is not None for key in item.tolist()])
        return key_in(container, item) is not None
    if not isinstance(container, list):
        raise DefinitionError(f'"in" needs a list or a table, got {describe(container)}')
    run.spend(len(container))
    return reduce(operator.or_, (compare(run, operator.eq, item, x) for x in container), False)


def table_key(run: Run, key: Value) -> Value:
    """`key`, which must be something that can be written as a table's key."""
    if isinstance(key, list | dict | Ratio):
        raise DefinitionError(f"a table's key is text or a whole number, not {describe(key)}")
    if isinstance(key, np.ndarray | Coded):
        run.spend(4 * costs.ROW_BY_ROW + costs.visit(key))
    elif isinstance(key, int):
        run.spend(costs.wide_arithmetic(key.bit_length(), False, times=2))
    return key


def whole(value: Value, what: str) -> Value:
    """`value`, which must be an integer."""
    value = number(value)
    if not is_integer(value):
        raise DefinitionError(f"{what} must be a whole number; use floor() or //")
    return value


def fixed(value: Value, what: str, low: int, high: int) -> int:
    """An integer that shapes the result, and so must be the same for every bet."""
    value = whole(value, what)
    if not isinstance(value, int):
        raise DefinitionError(f"{what} may depend on parameters, but not on the digest")
    if not low <= value <= high:
        got = f"{value:,}" if abs(value) < 10**30 else "a huge number"
        raise DefinitionError(
            f"{what} must be within the limits of {low:,} and {high:,}, got {got}"
        )
    return value
