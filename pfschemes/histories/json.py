"""JSON and JSON Lines."""

import io
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import chain
from typing import Any

from pfschemes._util.text import texts_within
from pfschemes.errors import InputError, shown
from pfschemes.histories.blocks import (
    MAX_LINE,
    Block,
    Content,
    line_chunks,
    line_too_long,
    record_blocks,
)
from pfschemes.histories.fields import match_columns
from pfschemes.sources import JSON_DECODER, Record, Source

_BET_LISTS = ("bets", "rounds", "records", "history", "games", "results", "items", "data")
_SAMPLE = 1_000
_BROKEN_LINE = InputError("the line is not valid JSON; is it cut short?")


def json_content(source: Source, chosen: Mapping[str, str]) -> Content:
    """A list of bets, an object that holds such a list, or one bet a line."""
    if source.head.lstrip().startswith("["):
        return Content(_list_blocks(source, None, chosen))
    first_lines = source.head.strip().split("\n", 3)[:3]
    if len(first_lines) > 1 and any(line.startswith("{") for line in first_lines[1:]):
        return Content(_line_blocks(source, chosen))
    document = source.json()
    if not isinstance(document, dict):
        if len(first_lines) > 1:
            raise InputError(f"{source.name}: the JSON is damaged or cut short")
        return Content(_line_blocks(source, chosen))
    lists = {key: value for key, value in document.items() if isinstance(value, list)}
    named = [key for key in _BET_LISTS if key in lists][:1]
    keys = [key for key, items in lists.items() if key == "bets" or _has_bets(items, chosen)]
    nested = [items for items in _lists_below(document, keys or named) if _has_bets(items, chosen)]
    if (keys := keys or named) or nested:
        blocks = chain(
            (block for key in keys for block in _list_blocks(source, key, chosen)),
            record_blocks((_record(item, 1) for items in nested for item in items), chosen),
        )
        notes = [
            f"the list {shown(key)} was passed over, as it holds no bets that can be checked."
            for key, items in lists.items()
            if key not in (*keys, "seeds") and any(isinstance(item, dict) for item in items)
        ]
        return Content(blocks, texts_within(document.get("seeds")), notes)
    return Content(record_blocks([Record(document, 1)], chosen))


def _lists_below(document: dict[str, Any], read: list[str]) -> Iterator[list[Any]]:
    """Every list within the document's other members, at any depth."""
    pending = [value for key, value in document.items() if key not in read]
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            yield value
        if isinstance(value, dict | list):
            pending += value.values() if isinstance(value, dict) else value


def _has_bets(items: list[Any], chosen: Mapping[str, str]) -> bool:
    """True if some item has an outcome, and a nonce or seed to check it by."""
    for keys in dict.fromkeys(tuple(item) for item in items[:_SAMPLE] if isinstance(item, dict)):
        with suppress(InputError):
            fields = match_columns(keys, chosen).keys()
            if "outcome" in fields and not fields.isdisjoint(
                {"nonce", "server_seed", "commitment"}
            ):
                return True
    return False


def _list_blocks(source: Source, key: str | None, chosen: Mapping[str, str]) -> Iterator[Block]:
    return record_blocks((_record(value, line) for line, value in source.json_items(key)), chosen)


def _line_blocks(source: Source, chosen: Mapping[str, str]) -> Iterator[Block]:
    with source.open_text() as file:
        before = 0
        for text, _ in line_chunks(file, source):
            lines = io.StringIO(text, newline="").readlines()
            if max(map(len, lines)) >= MAX_LINE:
                raise line_too_long(source)
            yield from record_blocks(_line_records(lines, before), chosen)
            before += len(lines)


def _line_records(lines: list[str], before: int) -> Iterator[Record]:
    for number, whole in enumerate(lines, before + 1):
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
