"""Recognises one number that a formula builds digit by digit, as in `a / 256 + b / 256**2`."""

import math
from typing import NamedTuple

from pfschemes.analysis.graph import Draw, Node, Step, apply
from pfschemes.analysis.reads import Read, Reader
from pfschemes.formula import arithmetic
from pfschemes.formula.values import Value, is_double

_EXACT_IN_DOUBLES = 2**53


class Number(Read):
    """Several reads, taken as the digits of one."""

    def __init__(self, high: Read, low: Read) -> None:
        Draw.__init__(self, high.size * low.size)
        self.digits = (*high.digits, *low.digits)


class _Scaled(NamedTuple):
    """`read * 2**shift`, with nothing lost to rounding."""

    read: Read
    shift: int


def joined(reader: Reader, a: Value, b: Value) -> Value:
    """`a + b` as a multiple of one read, if they are the two parts of a number; else None."""
    parts = list(filter(None, map(_scaled, (a, b))))
    if len(parts) < 2:
        return None
    low, high = sorted(parts, key=lambda it: it.shift)
    if low.read.size != 2 ** (high.shift - low.shift) or {*low.read.digits} & {*high.read.digits}:
        return None
    number = Number(high.read, low.read)
    reader.note_number(number)
    if not is_double(a.example) and not is_double(b.example):
        return apply(arithmetic.multiply, number, 2**low.shift) if low.shift else number
    return (
        apply(arithmetic.multiply, number, 2.0**low.shift)
        if number.size <= _EXACT_IN_DOUBLES
        else None
    )


def _scaled(value: Value) -> _Scaled | None:
    shift = 0
    while isinstance(value, Step) and len(value.operands) == 2:
        first, second = value.operands
        constant = second if isinstance(first, Node) else first
        if not isinstance(constant, int | float) or abs(constant) > 2**200:
            return None
        power = math.frexp(constant)[1] - 1
        if value.primitive is arithmetic.multiply and constant == 2.0**power:
            shift += power
        elif value.primitive is arithmetic.divide and constant is second and constant == 2.0**power:
            shift -= power
        elif value.primitive is not arithmetic.add or constant:
            return None
        if abs(shift) > 200:
            return None
        value = value.inputs[0]
    return _Scaled(value, shift) if isinstance(value, Read) else None
