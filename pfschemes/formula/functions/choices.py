"""Functions that choose through the scheme's `randint`."""

import numpy as np

from pfschemes._util.columns import Array
from pfschemes.errors import DefinitionError
from pfschemes.formula import arithmetic
from pfschemes.formula.run import Run
from pfschemes.formula.selection import chooser, look_up, within
from pfschemes.formula.values import Value, items_of


def randint(run: Run, n: Value) -> Value:
    """An integer from 0 to `n` - 1, by the scheme's `randint` formula."""
    assert run.source is not None
    assert run.randint is not None
    n = arithmetic.whole(n, "the argument of randint()")
    empty = n < 1
    if empty is not False:
        run.undefined(empty, "randint() has nothing to choose from")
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
