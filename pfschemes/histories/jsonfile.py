"""JSON and JSON Lines."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from pfschemes.errors import InputError
from pfschemes.histories.delimited import MAX_LINE, line_too_long
from pfschemes.histories.source import JSON_DECODER, Record, Records, Source

_BET_LISTS = ("bets", "rounds", "records", "history", "games", "results", "items", "data")
_BROKEN_LINE = InputError("the line is not valid JSON; is it cut short?")


def json_records(source: Source) -> Records:
    """A list of bets, an object that holds such a list, or one bet a line."""
    if source.head.lstrip().startswith("["):
        return Records(listed_records(source))
    first_lines = source.head.strip().split("\n", 3)[:3]
    if len(first_lines) > 1 and any(line.startswith("{") for line in first_lines[1:]):
        return Records(_line_records(source))
    document = source.json()
    if not isinstance(document, dict):
        if len(first_lines) > 1:
            raise InputError(f"{source.name}: the JSON is damaged or cut short")
        return Records(_line_records(source))
    for key in _BET_LISTS:
        if isinstance(document.get(key), list):
            return Records(listed_records(source, key), seeds_within(document.get("seeds")))
    return Records([Record(document, 1)])


def listed_records(source: Source, key: str | None = None) -> Iterator[Record]:
    return (_record(value, line) for line, value in source.json_items(key))


def seeds_within(value: Any) -> list[str]:
    """All the text in a JSON value. Seeds are joined by hashing, so other text does no harm."""
    found, pending = [], [value]
    while pending:
        part = pending.pop()
        if isinstance(part, str):
            found.append(part)
        elif isinstance(part, dict | list):
            pending += part.values() if isinstance(part, dict) else part
    return found


def _line_records(source: Source) -> Iterator[Record]:
    with source.open_text() as file:
        for number, whole in enumerate(iter(partial(file.readline, MAX_LINE), ""), 1):
            if len(whole) == MAX_LINE:
                raise line_too_long(source)
            if line := whole.strip(" \t\r\n,"):
                try:
                    value, end = JSON_DECODER.raw_decode(line)
                except (ValueError, RecursionError):
                    end = 0
                yield _record(value if end == len(line) else _BROKEN_LINE, number)


def _record(value: Any, line: int) -> Record:
    if isinstance(value, dict):
        return Record(value, line)
    problem = str(value) if isinstance(value, InputError) else "expected a JSON object for each bet"
    return Record({}, line, problem)
