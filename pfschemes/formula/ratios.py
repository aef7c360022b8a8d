"""Exact fractions on columns, for money and for claims. Built on the integer arithmetic."""

import math
from decimal import Decimal
from fractions import Fraction

import numpy as np

from pfschemes.formula import costs, integers
from pfschemes.formula.run import Run
from pfschemes.formula.values import Ratio, Value, is_double, magnitude

_EXACT_IN_DOUBLES = 2**53
# Reducing costs more than it saves until the terms are this large.
_WORTH_REDUCING = 2**256
_INFINITE = "a number is infinite"
_gcd_by_row = np.frompyfunc(math.gcd, 2, 1)


def of(run: Run, value: Value) -> Ratio:
    """Any number as a fraction. A double stands for its shortest decimal."""
    if isinstance(value, Ratio):
        return value
    if not is_double(value):
        return Ratio(value, 1)
    run.spend(2)
    if not isinstance(value, np.ndarray):
        if math.isfinite(value):
            return Ratio(*Decimal(repr(value)).as_integer_ratio())
        run.undefined(True, _INFINITE)
        return Ratio(0, 1)
    if not (finite := np.isfinite(value)).all():
        run.undefined(~finite, _INFINITE)
        value = np.where(finite, value, 0)
    # Decimals of up to 15 digits all have different doubles, so one that fits is the shortest.
    for scale in (10**2, 10**4, 10**8):
        units = np.rint(value * scale)
        if np.abs(units).max() < 1e15 and (units / scale == value).all():
            return Ratio(units.astype(np.int64), scale)
    distinct, places = np.unique(value, return_inverse=True)
    table = of_all([Decimal(repr(double)) for double in distinct.tolist()])
    return Ratio(table.numerator[places], table.denominator[places])


def of_all(numbers: list[Decimal] | list[Fraction]) -> Ratio:
    """A column of Python's exact numbers."""
    terms = np.array([number.as_integer_ratio() for number in numbers], object)
    return Ratio(integers.narrow(terms[:, 0]), integers.narrow(terms[:, 1]))


def _reduced(run: Run, numerator: Value, denominator: Value) -> Ratio:
    shared = isinstance(numerator, int) and isinstance(denominator, int)
    size = magnitude(denominator)
    if not shared and size <= _WORTH_REDUCING:
        return Ratio(numerator, denominator)
    run.spend(costs.wide_arithmetic(size.bit_length(), not shared, times=8))
    common = (math.gcd if shared else _gcd_by_row)(numerator, denominator)
    return Ratio(numerator // common, denominator // common)


def aligned(run: Run, a: Ratio, b: Ratio) -> tuple[Value, Value, Value]:
    """The two numerators over one denominator, and that denominator."""
    run.spend(3)
    to_a, to_b = b.denominator, a.denominator
    if isinstance(to_a, int) and isinstance(to_b, int):
        common = math.gcd(to_a, to_b)
        to_a, to_b = to_a // common, to_b // common
    return (
        integers.multiply(run, a.numerator, to_a),
        integers.multiply(run, b.numerator, to_b),
        integers.multiply(run, a.denominator, to_a),
    )


def add(run: Run, a: Ratio, b: Ratio) -> Ratio:
    left, right, denominator = aligned(run, a, b)
    return _reduced(run, integers.add(run, left, right), denominator)


def subtract(run: Run, a: Ratio, b: Ratio) -> Ratio:
    return add(run, a, Ratio(-b.numerator, b.denominator))


def multiply(run: Run, a: Ratio, b: Ratio) -> Ratio:
    run.spend(2)
    return _reduced(
        run,
        integers.multiply(run, a.numerator, b.numerator),
        integers.multiply(run, a.denominator, b.denominator),
    )


def divide(run: Run, a: Ratio, b: Ratio) -> Ratio:
    below = integers.divisor(run, b.numerator)
    sign = 1 - 2 * (below < 0)
    return multiply(run, a, Ratio(integers.multiply(run, b.denominator, sign), abs(below)))


def floor(run: Run, value: Ratio) -> Value:
    return integers.floor_divide(run, value.numerator, value.denominator)


def floor_divide(run: Run, a: Ratio, b: Ratio) -> Value:
    return floor(run, divide(run, a, b))


def remainder(run: Run, a: Ratio, b: Ratio) -> Ratio:
    return subtract(run, a, multiply(run, b, Ratio(floor_divide(run, a, b), 1)))


def nearest_integer(run: Run, value: Ratio, ties_to_even: bool) -> Value:
    raised = add(run, value, Ratio(1, 2))
    result = floor(run, raised)
    if not ties_to_even:
        return result
    tie = integers.remainder(run, raised.numerator, raised.denominator) == 0
    return integers.subtract(run, result, (tie & (result % 2 == 1)) * 1)


def to_double(value: Ratio) -> Value:
    """The nearest double."""
    top, bottom = value.numerator, value.denominator
    if max(magnitude(top), magnitude(bottom)) <= _EXACT_IN_DOUBLES:
        return integers.to_double(top) / integers.to_double(bottom)
    result = np.frompyfunc(_quotient, 2, 1)(top, bottom)
    return result.astype(np.float64) if isinstance(result, np.ndarray) else result


def _quotient(top: int, bottom: int) -> float:
    try:
        return top / bottom
    except OverflowError:
        return math.inf if top > 0 else -math.inf
