"""The lines that `roll` prints, built in columns: writing a bet costs more than rolling it.

Each part of a line is a table of bytes with a row for each bet, filled out with zeros. Text that
is printed has its control characters spelt out, so the zeros can then simply be dropped.
"""

import json
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np

from pfschemes._util.columns import Array, Coded
from pfschemes.batches import Outcomes
from pfschemes.cli.output import printable
from pfschemes.schemes.explain import show_outcome


def roll_lines(outcomes: Outcomes, nonces: range | None, as_json: bool) -> str:
    """A line for each bet. `nonces` is None for a scheme that has none."""
    if as_json:
        label = [b'{"nonce": ', b"null" if nonces is None else _digits(nonces), b', "outcome": ']
    else:
        label = [] if nonces is None else [b"nonce ", _digits(nonces), b": "]
    parts = [*label, *_outcome_parts(outcomes, as_json), b"}\n" if as_json else b"\n"]
    # As fields of a record, each part is copied whole and not byte by byte.
    fields = [np.asarray(part) for part in parts]
    lines = np.empty(len(outcomes), [(f"f{n}", field.dtype) for n, field in enumerate(fields)])
    for number, field in enumerate(fields):
        lines[f"f{number}"] = field
    return lines.tobytes().translate(None, b"\0").decode()


def _outcome_parts(outcomes: Outcomes, as_json: bool) -> list[bytes | Array]:
    if outcomes.errors.any():
        return [_texts(outcomes.tolist(), as_json)]
    if not outcomes.is_list:
        return [_column(outcomes.value, as_json)]
    items = [part for item in outcomes.value for part in (b", ", _column(item, as_json))]
    return [b"[", *items[1:], b"]"]


def _column(column: Array | Coded[Any], as_json: bool) -> Array:
    """Results repeat, so each distinct one is written once."""
    values: Sequence[Any]
    if isinstance(column, Coded):
        values, places = column.values, column.codes
    elif column.dtype.kind == "i" and int(column.max()) - (low := int(column.min())) < len(column):
        values, places = range(low, int(column.max()) + 1), column - low
    else:
        distinct, places = np.unique(column, return_inverse=True)
        values = distinct.tolist()
    return _texts(values, as_json).take(places)


def _texts(values: Sequence[Any], as_json: bool) -> Array:
    return np.array([(_text if type(it) is list else _known_text)(it, as_json) for it in values])


def _text(outcome: Any, as_json: bool) -> bytes:
    if as_json:
        return json.dumps(outcome).encode()
    return b"undefined" if outcome is None else printable(show_outcome(outcome)).encode()


_known_text = lru_cache(2**16, typed=True)(_text)


def _digits(nonces: range) -> Array:
    """Consecutive numbers in decimal."""
    if len(nonces) < 1_000:
        return np.array([b"%d" % nonce for nonce in nonces])
    width = -(-len(str(nonces[-1])) // 4) * 4
    numbers = np.arange(nonces.start, nonces.stop)
    groups = np.empty((len(nonces), width // 4), "S4")
    for place in reversed(range(width // 4)):
        higher = numbers // 10_000
        groups[:, place] = _four_digits().take(numbers - higher * 10_000)
        numbers = higher
    digits = groups.view(np.uint8)
    for power in range(1, width):
        digits[: max(10**power - nonces.start, 0), -1 - power] = 0
    return groups.view(f"S{width}")[:, 0]


@cache
def _four_digits() -> Array:
    return np.array([b"%04d" % number for number in range(10_000)])
