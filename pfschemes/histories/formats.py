"""Tells by its content how a file is to be read: as bets in some format, or as revealed seeds."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from pfschemes._util.text import texts_within
from pfschemes.errors import InputError
from pfschemes.histories.blocks import Content, record_blocks
from pfschemes.histories.csv import csv_blocks, find_dialect
from pfschemes.histories.json import json_content
from pfschemes.plugins import Plugin, Registry
from pfschemes.sources import Record, Records, Source

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*["{\[\]\d])')


class NotAHistoryError(InputError):
    """A file holds no table of bets. It may yet be a list of seeds."""


def read_content(source: Source, registry: Registry, chosen: Mapping[str, str]) -> Content:
    for reader in registry.table("readers").values():
        found = reader.plugin.guard(partial(reader.thing, source))
        if found is not None:
            records = reader.plugin.guard(partial(_checked, found))
            bets = _guarded(records.bets, reader.plugin)
            return Content(record_blocks(bets, chosen, records.doubt), records.seeds)
    return general_content(source, chosen)


def general_content(source: Source, chosen: Mapping[str, str]) -> Content:
    if source.head_bytes.startswith(_WORKBOOKS):
        from pfschemes.histories.workbook import workbook_content

        return workbook_content(source, chosen)
    if is_json(source):
        return json_content(source, chosen)
    dialect = find_dialect(source, chosen)
    if dialect is None:
        raise NotAHistoryError(f"{source.name}: {_why_not(source)}")
    return Content(csv_blocks(source, dialect, chosen))


def is_json(source: Source) -> bool:
    return bool(_JSON.match(source.head))


def _why_not(source: Source) -> str:
    head = source.head.lstrip()
    if not head:
        return "the file is empty"
    if head.startswith("<"):
        return "this is HTML or XML, which cannot be read; save its table of bets as CSV"
    if "\0" in head:
        return "this is not a text file, a spreadsheet or a database that any reader knows"
    if re.search(r'^\s*[\[{]\s*["{]', head, re.MULTILINE):
        return "a comment or a code fence comes before the JSON; remove it"
    return (
        "no header row names the fields of a bet, such as server_seed, client_seed, nonce and "
        "outcome; add one, or name the columns with --column field=header"
    )


def _checked(found: object) -> Records:
    if not isinstance(found, Records):
        raise TypeError(f"its reader returned {type(found).__name__}, not Records or None")
    return Records(iter(found.bets), list(map(str, found.seeds)), found.doubt)


def _guarded(bets: Iterable[Record], plugin: Plugin) -> Iterator[Record]:
    """A reader's records. If it fails partway, the rest of the file counts as one unread bet."""
    line = 0
    try:
        for record in bets:
            line = int(record.line)
            yield (
                record
                if isinstance(record.fields, dict)
                else record._replace(fields=dict(record.fields))
            )
    except Exception as error:
        yield Record({}, line + 1, f"{plugin.failure(error)}; nothing from here on was read")


_MOST_LINES = 200
_ONLY_SEEDS = re.compile(r"[\[\]{}\s]*(\"?[\w+/=.-]{16,}\"?([\s:,\[\]{}]+|$))+")


def read_seeds(source: Source) -> list[str]:
    """Everything in the file that may be a seed. Hashing will tell which are."""
    if is_json(source) and (document := source.json()) is not None:
        return _some(texts_within(document), source)
    try:
        cells = [block.cells("server_seed") for block in general_content(source, {}).blocks]
    except NotAHistoryError:
        cells = []
    if any(cells):
        return _some(
            [str(seed) for column in cells if column for seed in column.coded().values], source
        )
    lines = source.text().splitlines()
    # A line may also hold a date or a hash beside its seed.
    words = [word for line in lines for word in re.split(r"[\s,;\"]+", line) if word != line]
    return _some(lines + words, source)


def looks_like_seeds(source: Source) -> bool:
    """True for a file of nothing but long words, given among the histories."""
    lines = source.head.splitlines()[:_MOST_LINES]
    return bool(_ONLY_SEEDS.fullmatch("\n".join(lines)))


def _some(seeds: list[str], source: Source) -> list[str]:
    seeds = [seed for seed in seeds if seed.strip()]
    if not seeds:
        raise InputError(f"{source.name}: there are no seeds in it")
    return seeds
