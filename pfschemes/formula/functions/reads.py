"""Functions that read the stream: straight, or through the scheme's `randint`."""

import operator
from collections.abc import Callable

import numpy as np

from pfschemes._util.columns import Array
from pfschemes.errors import DefinitionError
from pfschemes.formula import arithmetic, costs, integers, limits
from pfschemes.formula.run import Run
from pfschemes.formula.selection import chooser, look_up, select, within
from pfschemes.formula.stream import StreamColumns
from pfschemes.formula.values import Value, items_of, number, take_rows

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


def randint(run: Run, n: Value) -> Value:
    """An integer from 0 to `n` - 1, by the scheme's `randint` formula."""
    assert run.source is not None
    assert run.randint is not None
    n = arithmetic.whole(n, "the argument of randint()")
    run.undefined(n < 1, "randint() has nothing to choose from")
    run.source.begin_choice()
    return arithmetic.whole(run.randint(run, n), "the result of the randint formula")


def _index(run: Run, size: int) -> Array:
    return within(run, randint(run, size), size)


def pick(run: Run, list: Value) -> Value:
    """`list[randint(len(list))]`."""
    return look_up(run, list, randint(run, len(items_of(list))))


def weighted(run: Run, rows: Value) -> Value:
    """Of rows `[value, whole weight]`, the first whose running total exceeds `randint(total)`."""
    run.spend(len(items_of(rows)) // 2)
    table = [items_of(row) for row in rows]
    if not table or any(len(row) != 2 for row in table):
        raise DefinitionError("weighted() needs rows of [value, weight]")
    totals = np.cumsum([arithmetic.fixed(row[1], "a weight", 0, 2**48) for row in table])
    if not totals[-1]:
        raise DefinitionError("weighted() needs a weight above 0")
    chosen = np.searchsorted(totals, _index(run, int(totals[-1])), side="right")
    return chooser(run, [row[0] for row in table])(chosen)


def draw(run: Run, list: Value, k: Value) -> Value:
    """`k` times, removes and gives the item at `randint(items left)`. The rest keep their order."""
    items = items_of(list)
    count = arithmetic.fixed(k, "the number of items to draw", 0, len(items))
    run.spend(count * count // 256)
    places = np.empty((count, run.rows), _place_type(len(items)))
    for turn in range(count):
        places[turn] = _index(run, len(items) - turn)
    # Putting the removals back, last first, turns places among the items left into places in
    # the whole list.
    for turn in reversed(range(count - 1)):
        later = places[turn + 1 :]
        later += (later >= places[turn]).view(np.int8)
    return _items_at(run, items, places)


def shuffle(run: Run, list: Value, k: Value = None, *, start: Value) -> Value:
    """The first `k` of N items after swaps.

    `start="front"` swaps i = 0 ... k - 1 with `i + randint(N - i)`.
    `start="back"` swaps i = N - 1 ... 1 with `randint(i + 1)`.
    """
    items = items_of(list)
    size = len(items)
    count = size if k is None else arithmetic.fixed(k, "the number of items to keep", 0, size)
    if not isinstance(start, str) or start not in ("front", "back"):
        raise DefinitionError('shuffle() needs start="front" or start="back"')
    run.spend(size // 4)
    order = np.repeat(np.arange(size, dtype=_place_type(size))[:, None], run.rows, axis=1)
    cells, row = order.reshape(-1), np.arange(run.rows)
    for place in range(count) if start == "front" else range(size - 1, 0, -1):
        other = place + _index(run, size - place) if start == "front" else _index(run, place + 1)
        partner = other * run.rows + row
        moved = cells[partner]
        cells[partner] = order[place]
        order[place] = moved
    return _items_at(run, items, order[:count])


def _place_type(size: int) -> type[np.integer]:
    return np.int8 if size < 128 else np.int16 if size < 2**15 else np.int32


def _items_at(run: Run, items: list[Value], places: Array) -> list[Value]:
    if not len(places):
        return []
    choose = chooser(run, items)
    return [choose(index) for index in places.astype(np.int64)]
