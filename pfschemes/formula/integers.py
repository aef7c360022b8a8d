"""Exact integer arithmetic: int64 while the operands prove that a result fits, else Python's."""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from pfschemes.errors import DefinitionError
from pfschemes.formula import costs, limits
from pfschemes.formula.run import Run
from pfschemes.formula.values import Value, is_column, is_wide
from pfschemes.formula.values import magnitude as magnitude

INT64 = 2**63
TOO_WIDE = f"an integer is wider than the limit of {limits.INTEGER_BITS:,} bits"
_WIDEST = 1 << limits.INTEGER_BITS
# The widest product of factors that comb() will work through.
_COMB_BITS = 4 * limits.INTEGER_BITS
_BEYOND_DOUBLES = 2**1024 - 2**970


def narrow(value: Value) -> Value:
    """Back to int64, if every row fits."""
    if is_wide(value) and magnitude(value) < INT64:
        return value.astype(np.int64)
    return value


def widen(value: Value) -> Value:
    return value.astype(object, copy=False) if isinstance(value, np.ndarray) else value


def _apply(run: Run, op: Callable[[Any, Any], Any], a: Value, b: Value, bound: int) -> Value:
    """`op`, given a bound on the operands and on the result."""
    if bound < INT64 and not (is_wide(a) or is_wide(b)):
        return op(a, b)
    run.spend(costs.wide_arithmetic(bound.bit_length(), is_column(a) or is_column(b)))
    result = op(widen(a), widen(b))
    if bound < INT64:
        return narrow(result)
    if bound < _WIDEST:
        return result
    too_wide = abs(result) >= _WIDEST
    if not isinstance(result, np.ndarray):
        if too_wide:
            raise DefinitionError(TOO_WIDE)
        return result
    run.undefined(too_wide, TOO_WIDE)
    return np.where(too_wide, 1, result)


def add(run: Run, a: Value, b: Value) -> Value:
    return _apply(run, operator.add, a, b, magnitude(a) + magnitude(b))


def subtract(run: Run, a: Value, b: Value) -> Value:
    return _apply(run, operator.sub, a, b, magnitude(a) + magnitude(b))


def multiply(run: Run, a: Value, b: Value) -> Value:
    return _apply(run, operator.mul, a, b, max(magnitude(a), 1) * max(magnitude(b), 1))


def divisor(run: Run, value: Value) -> Value:
    """`value`, with 1 in the rows that a zero makes undefined."""
    zero = value == 0
    if not (zero.any() if isinstance(zero, np.ndarray) else zero):
        return value
    run.undefined(zero, "a division by 0")
    return np.where(zero, 1, value) if isinstance(value, np.ndarray) else 1


def floor_divide(run: Run, a: Value, b: Value) -> Value:
    b = divisor(run, b)
    return narrow(_apply(run, operator.floordiv, a, b, max(magnitude(a), magnitude(b))))


def remainder(run: Run, a: Value, b: Value) -> Value:
    b = divisor(run, b)
    return narrow(_apply(run, operator.mod, a, b, max(magnitude(a), magnitude(b))))


def power(run: Run, base: Value, exponent: Value) -> Value:
    bits = min(magnitude(base).bit_length() * magnitude(exponent), 2 * limits.INTEGER_BITS)
    run.spend(costs.wide_arithmetic(bits, is_column(base) or is_column(exponent), times=3))
    return each(run, _power, base, exponent, reason=f"a power is negative, or {TOO_WIDE}")


def _power(base: int, exponent: int) -> int | None:
    if exponent < 0 or (abs(base).bit_length() - 1) * exponent > limits.INTEGER_BITS:
        return None
    return int(base**exponent)


def combinations(run: Run, n: Value, k: Value) -> Value:
    factors = min(magnitude(n) // 2, magnitude(k))
    bits = min(factors * magnitude(n).bit_length(), _COMB_BITS)
    run.spend(costs.wide_arithmetic(bits, is_column(n) or is_column(k), times=4))
    return each(run, _comb, n, k, reason=f"comb() got a negative number, or {TOO_WIDE}")


def _comb(n: int, k: int) -> int | None:
    if n < 0 or k < 0 or min(k, n - k) * n.bit_length() > _COMB_BITS:
        return None
    return math.comb(n, k)


def each(run: Run, op: Callable[[int, int], int | None], a: Value, b: Value, reason: str) -> Value:
    """`op` row by row, where None or too wide a result is undefined."""

    def checked(x: int, y: int) -> int | None:
        result = op(x, y)
        return None if result is None or abs(result) >= _WIDEST else result

    if not isinstance(a, np.ndarray) and not isinstance(b, np.ndarray):
        if (result := checked(a, b)) is not None:
            return result
        if min(a, b) >= 0:
            raise DefinitionError(TOO_WIDE)
        run.undefined(True, reason)
        return 1
    results: Value = np.frompyfunc(checked, 2, 1)(widen(a), widen(b))
    missing = results == None  # noqa: E711 - compared row by row
    run.undefined(missing, reason)
    return narrow(np.where(missing, 1, results))


def to_double(value: Value) -> Value:
    """The nearest double, which is infinite beyond their range."""
    if not isinstance(value, np.ndarray):
        if abs(value) < _BEYOND_DOUBLES:
            return float(value)
        return math.inf if value > 0 else -math.inf
    if value.dtype == object and magnitude(value) >= _BEYOND_DOUBLES:
        return np.array([to_double(item) for item in value])
    return value.astype(np.float64)


def from_double(run: Run, whole: Value) -> Value:
    """A double that has no fraction, as an integer."""
    reason = "an integer would be infinite"
    if not isinstance(whole, np.ndarray):
        if math.isfinite(whole):
            return int(whole)
        run.undefined(True, reason)
        return 0
    if whole.min() > -INT64 and whole.max() < INT64:
        return whole.astype(np.int64)
    run.spend(4 * costs.ROW_BY_ROW)
    finite = np.isfinite(whole)
    run.undefined(~finite, reason)
    return narrow(np.fromiter(map(int, np.where(finite, whole, 0)), object, len(whole)))
