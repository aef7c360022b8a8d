"""Functions that read numbers straight from the stream."""

import operator
from collections.abc import Callable

import numpy as np

from pfschemes._util.columns import Array
from pfschemes.errors import DefinitionError
from pfschemes.formula import arithmetic, costs, integers, limits
from pfschemes.formula.run import Run
from pfschemes.formula.selection import select
from pfschemes.formula.stream import StreamColumns
from pfschemes.formula.values import Value, number, take_rows

_ENDED = "the digest ran out"
_ENDLESS = f"a rejection does not end within the limit of {limits.REREADS:,} rereads"


def bits(
    run: Run,
    n: Value,
    *,
    below: Value = None,
    otherwise: Callable[[], Value] | None = None,
    at: Value = None,
) -> Value:
    """The next `n` bits of the stream as an unsigned big-endian integer.

    With `below`, reads again until the value is under it; `otherwise` is the result if the stream
    ends first. With `at`, reads from that bit and leaves the position where it is.
    """
    assert run.source is not None
    source, stream = run.source, run.source.stream
    width = arithmetic.fixed(n, "the number of bits", 1, limits.INTEGER_BITS)
    if at is not None and below is not None:
        raise DefinitionError('bits() takes "at" or "below", not both')
    if otherwise is not None and below is None:
        raise DefinitionError('bits() takes "otherwise" only with "below"')
    run.spend(costs.read(width))
    start = stream.position if at is None else arithmetic.whole(at, '"at"')
    values, ended = _read(run, source, width, start)
    if at is None:
        stream.position = start + width
    if below is None:
        source.note(start, width, values)
    else:
        values, ended = _reject(run, source, width, values, ended, number(below))
    if otherwise is not None:
        ended = np.broadcast_to(ended, run.rows)
        return select(run, ended, run.branch(ended, otherwise), values)
    if ended is not False:
        run.undefined(ended, _ENDED)
    return values


def fraction(run: Run, n: Value = 32, *, at: Value = None) -> Value:
    """`bits(n) / 2**n`: a double from 0 up to 1. `n` is 32 unless given."""
    values = bits(run, n, at=at)
    return integers.to_double(values) / integers.to_double(1 << n)


def _read(run: Run, source: StreamColumns, width: int, at: Value) -> tuple[Array, Array | bool]:
    """The values, and the rows in which the read falls outside the stream."""
    last = source.stream.bits - width
    if last < 0 or (isinstance(at, int) and not 0 <= at <= last):
        return np.zeros(run.rows, np.int64), True
    if isinstance(at, int):
        return source.stream.peek(width, at), False
    outside = (at < 0) | (at > last)
    return source.stream.peek(width, np.where(outside, 0, at).astype(np.int64)), outside


def _reject(
    run: Run, source: StreamColumns, width: int, values: Array, outside: Array | bool, limit: Value
) -> tuple[Array, Array | bool]:
    """Read again, in the rejected rows alone, until each has a value or its stream ends."""
    stream = source.stream
    weight = -(-width // limits.REREAD_BITS)
    run.spend(costs.rejection(width, limit))
    rejected = ~arithmetic.compare(run, operator.lt, values, limit)
    source.note(stream.position - width, width, values, bool(rejected[0]))
    if not rejected.any():
        return values, outside
    ended = np.broadcast_to(outside, run.rows).copy()
    position = stream.position = np.broadcast_to(stream.position, run.rows).copy()
    rereads = run.rereads = np.broadcast_to(run.rereads, run.rows).copy()
    if source.endless and not source.per_choice:
        # These rows would almost surely reread until the limit, so they fail at once.
        least = (weight << width) // limits.HOPELESS_ODDS or 1
        rereads[rejected & arithmetic.compare(run, operator.lt, limit, least)] = limits.REREADS + 1
    rows = np.flatnonzero(rejected & ~ended)
    while len(rows):
        ended[rows] = position[rows] + width > stream.bits
        rows = rows[~ended[rows] & (rereads[rows] <= limits.REREADS)]
        if not len(rows):
            break
        again = values[rows] = stream.peek(width, position[rows], rows)
        # A run of its own, or the cost would grow with the unluckiest row of the batch.
        apart = Run(len(rows), run.errors)
        kept = arithmetic.compare(apart, operator.lt, again, take_rows(limit, rows))
        source.note(position[rows], width, again, not kept[0])
        position[rows] += width
        rereads[rows] += weight
        rows = rows[~kept]
    run.undefined(rereads > limits.REREADS, _ENDLESS)
    return values, ended
