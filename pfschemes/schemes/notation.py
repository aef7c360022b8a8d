"""Compares a list or text outcome with a claim, however the claim's items are written."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import Any

from pfschemes.columns import Coded
from pfschemes.numerals import read_list, read_number
from pfschemes.schemes.outcomes import Outcomes
from pfschemes.schemes.scheme import Scheme

_QUOTED = re.compile(r"""["']([^"']*)["']""")


class Agreement(IntEnum):
    MATCHES = 0
    DIFFERS = 1
    # It differs in a way for which the scheme's `doubt` gives an innocent reason.
    DOUBTFUL = 2
    # It is not something that the scheme could give: another notation, or cut short.
    UNREADABLE = 3
    NO_OUTCOME = 4


def item_key(item: Any) -> Any:
    """An item in the form in which equal ones compare equal."""
    if not isinstance(item, str):
        return float(f"{item:.15g}") if isinstance(item, float) else item
    if item.isascii() and item.isdigit() and len(item) < 300:
        # "00" is a pocket and "010" a row of tiles, not the numbers 0 and 10.
        return int(item) if item == "0" or item[0] != "0" else item
    number = read_number(item)
    return item.strip().casefold() if number is None else float(f"{number:.15g}")


class Notation:
    """What a scheme's outcomes can look like, which tells a wrong claim from a foreign one."""

    def __init__(self, scheme: Scheme, outcomes: Outcomes) -> None:
        self._lengths = outcomes.lengths if scheme.unordered else None
        columns = outcomes.value if outcomes.is_list else [outcomes.value]
        texts = [column for column in columns if isinstance(column, Coded)]
        seen = {item for column in texts for item in column.values if not isinstance(item, list)}
        tables = [it for it in scheme.constants.values() if isinstance(it, list)]
        # Text that is chosen from a table brings that table; a plugin's has it among the constants.
        if texts and all(type(column) is Coded for column in columns):
            tables = [list(seen)]
        table = next((it for it in tables if seen and all(item in it for item in seen)), None)
        self._labels = table and {item_key(it) for it in table if not isinstance(it, list | dict)}
        self._letters = set("".join(_words(scheme)).casefold())

    def compare(self, written: list[str], outcome: Any) -> Agreement:
        if isinstance(outcome, str):
            return self._compare_text("".join(written).casefold(), outcome)
        items = outcome if isinstance(outcome, list) else [outcome]
        # One-letter items, such as a path of L and R, are often written without separators.
        if len("".join(written)) == len(items) and all(len(str(item)) == 1 for item in items):
            written = list("".join(written))
        expected = list(map(item_key, items))
        numeric = not any(isinstance(item, str) for item in expected)
        if numeric:
            written = [it.lstrip("0") or "0" if it.isdigit() else it for it in written]
        claimed = list(map(item_key, written))
        if self._regrouped(claimed) == self._regrouped(expected):
            return Agreement.MATCHES
        foreign = numeric and any(isinstance(item, str) for item in claimed)
        part = (
            set(claimed) <= set(expected) if self._lengths else claimed == expected[: len(claimed)]
        )
        if foreign or (part and len(claimed) < len(expected)) or not self._knows(claimed):
            return Agreement.UNREADABLE
        return Agreement.DIFFERS

    def _compare_text(self, written: str, outcome: str) -> Agreement:
        expected = "".join(read_list(outcome)).casefold()
        if written == expected:
            return Agreement.MATCHES
        foreign = self._letters >= set(expected) and not self._letters >= set(written)
        if foreign or expected.startswith(written):
            return Agreement.UNREADABLE
        labels = {"".join(read_list(str(label))) for label in self._labels or [written]}
        return Agreement.DIFFERS if written in labels else Agreement.UNREADABLE

    def _knows(self, claimed: list[Any]) -> bool:
        return not self._labels or self._labels.issuperset(claimed)

    def _regrouped(self, items: list[Any]) -> list[Any]:
        """Unordered results: the items in the outcome's shape, with each innermost list sorted."""
        if self._lengths is None:
            return items
        result, start = [], 0
        for length in (*self._lengths, len(items)):
            result += sorted(
                items[start : start + length], key=lambda it: (isinstance(it, str), it)
            )
            start += length
        return result


def _words(scheme: Scheme) -> Iterator[str]:
    """The text that a scheme's formulas can build an outcome from."""
    keys = scheme.definition.keys
    if isinstance(keys["outcome"], str):
        formulas = [keys["outcome"], *map(str, keys.get("steps", {}).values())]
        yield from _QUOTED.findall(" ".join([*formulas, repr(list(scheme.constants.values()))]))
