"""Functions of numbers."""

import math
from decimal import ROUND_HALF_DOWN, ROUND_HALF_EVEN, ROUND_HALF_UP, Context, Decimal

import numpy as np

from pfschemes._util.columns import Array
from pfschemes.errors import DefinitionError
from pfschemes.formula import arithmetic, costs, integers, limits, ratios
from pfschemes.formula.run import Run
from pfschemes.formula.values import (
    Ratio,
    Value,
    is_column,
    is_integer,
    is_wide,
    number,
    python_values,
)

# The powers of ten that a double holds exactly.
_EXACT_POWERS = np.array([float(10**power) for power in range(23)])
# Wide enough for the exact decimal of any double.
_WIDE = Context(prec=1500)


def floor(run: Run, x: Value, p: Value = None) -> Value:
    """`x` rounded down. With `p`: `floor(x * 10**p) / 10**p`, in doubles if `x` is one."""
    x = number(x)
    scale = None if p is None else 10 ** _places(p)
    if is_integer(x):
        return x
    if run.exact:
        units = ratios.floor(run, ratios.multiply(run, ratios.of(run, x), Ratio(scale or 1, 1)))
        return units if scale is None else Ratio(units, scale)
    if scale is None:
        return integers.from_double(run, np.floor(x))
    return arithmetic.plain(np.floor(x * float(scale)) / float(scale))


def round_(
    run: Run, x: Value, p: Value = None, *, digits: Value = None, ties: Value = "up"
) -> Value:
    """The exact value of `x` to an integer, to `p` places or to `digits` significant digits.

    Ties go up, as in JavaScript, unless `ties="even"`.
    """
    x = number(x)
    if not isinstance(ties, str) or ties not in ("up", "even"):
        raise DefinitionError('round() takes ties="up" or ties="even"')
    if p is not None and digits is not None:
        raise DefinitionError('round() takes places or "digits", not both')
    places = 0 if p is None else _places(p)
    if digits is not None:
        digits = arithmetic.fixed(digits, '"digits"', 1, limits.DECIMAL_PLACES)
    if is_integer(x) and digits is None:
        return x
    if run.exact or is_integer(x):
        if digits is not None:
            run.spend(costs.SIGNIFICANT_DIGITS if is_column(x) else 2 * costs.ROW_BY_ROW)
        exact = ratios.of(run, x)
        scale = Ratio(10**places, 1) if digits is None else _scale_for(run, exact, digits)
        units = ratios.nearest_integer(run, ratios.multiply(run, exact, scale), ties == "even")
        rounded = ratios.divide(run, Ratio(units, 1), scale)
        return (
            ratios.floor(run, rounded) if is_integer(x) or (p, digits) == (None, None) else rounded
        )
    run.spend(costs.ROUNDING if is_column(x) else costs.ROW_BY_ROW)
    doubles = _round_doubles(np.atleast_1d(x), places, digits, ties == "even")
    result = doubles if is_column(x) else float(doubles[0])
    return integers.from_double(run, result) if p is None and digits is None else result


def _places(p: Value) -> int:
    return arithmetic.fixed(p, "the number of places", 0, limits.DECIMAL_PLACES)


def _scale_for(run: Run, value: Ratio, digits: int) -> Ratio:
    """The power of ten that brings `digits` digits before the point."""
    shifts = [
        digits - 1 - _WIDE.divide(exact.numerator, exact.denominator).adjusted()
        for exact in python_values(value, run.rows if is_column(value) else 1)
    ]
    scales = ratios.of_all([Decimal(1).scaleb(shift) for shift in shifts])
    return (
        scales if is_column(value) else Ratio(int(scales.numerator[0]), int(scales.denominator[0]))
    )


def _round_doubles(x: Array, places: int, digits: int | None, to_even: bool) -> Array:
    """Round in doubles, then redo in decimals the rows where that could have gone wrong."""
    shift = np.float64(places) if digits is None else digits - 1 - np.floor(np.log10(np.abs(x)))
    usable = (shift >= 0) & (shift < len(_EXACT_POWERS))
    scale = _EXACT_POWERS[np.where(usable, shift, 0).astype(np.int64)]
    scaled = x * scale
    units = np.floor(scaled + 0.5)
    # The product errs by under one part in 2**52, which matters only this near to a tie.
    clear = usable & (0.5 - np.abs(scaled - units) > np.abs(scaled) * 2.0**-50 + 2.0**-50)
    if digits is not None:
        # Just under a power of ten, log10 may count one digit too many.
        clear &= np.abs(units) > 10.0 ** (digits - 1)
    result: Array = units / scale
    for row in np.flatnonzero(~clear).tolist():
        result[row] = _round_decimal(float(x[row]), places, digits, to_even)
    return result


def _round_decimal(x: float, places: int, digits: int | None, to_even: bool) -> float:
    if not math.isfinite(x):
        return x
    exact = Decimal(x)
    exponent = -places if digits is None else exact.adjusted() + 1 - digits
    ties = ROUND_HALF_EVEN if to_even else ROUND_HALF_UP if x > 0 else ROUND_HALF_DOWN
    return float(exact.quantize(Decimal(1).scaleb(exponent), ties, _WIDE))


def float_(run: Run, x: Value) -> Value:
    """The double nearest to `x`."""
    return arithmetic.doubles(run, number(x), 0)[0]


def sqrt(run: Run, x: Value) -> Value:
    """The square root, as a double."""
    return arithmetic.plain(np.sqrt(float_(run, x)))


def abs_(run: Run, x: Value) -> Value:
    """`x` without its sign."""
    x = number(x)
    if is_wide(x):
        run.spend(costs.visit(x))
    return Ratio(abs(x.numerator), x.denominator) if isinstance(x, Ratio) else abs(x)


def comb(run: Run, n: Value, k: Value) -> Value:
    """The number of ways to choose `k` of `n`."""
    what = "an argument of comb()"
    return integers.combinations(run, arithmetic.whole(n, what), arithmetic.whole(k, what))
