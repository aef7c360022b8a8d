"""Reads large, regular stretches of JSON Lines straight into columns.

Arrow's own JSON reader turns numbers into doubles, which loses digits of seeds and amounts. But
lines that one program wrote are a table whose separator is the quotation mark: keys and punctuation
make columns that never change, and the values lie between them.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from pfschemes._util.columns import Coded, combine
from pfschemes.histories.arrow import ALL_DIFFERENT, ArrowCells, read_table
from pfschemes.histories.blocks import Block, Cells, CodedCells, as_cells
from pfschemes.histories.fields import match_columns
from pfschemes.sources import JSON_DECODER

_KEY = re.compile(r'\s*[{,]\s*"([^"]*)"(\s*:\s*)')
_NUMBER = r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?"
_MOST_COLUMNS = 500


class _Member(NamedTuple):
    """A key of the first line: the columns that hold its value, and what they hold around it."""

    key: str
    columns: range
    before: str = ""
    after: str = ""
    is_text: bool = False


def regular_block(text: str, chosen: Mapping[str, str], before: int, **more: Any) -> Block | None:
    """The block, if each line is an object laid out like the first, with no escapes; else None."""
    first = text.partition("\n")[0].rstrip("\r")
    parts = first.split('"')
    if "\\" in text or len(parts) > _MOST_COLUMNS:
        return None
    try:
        members = _members(first)
        places = match_columns([member.key for member in members], chosen)
        texts = (members[places[name]] for name in ALL_DIFFERENT if name in places)
        plain = {member.columns[0] for member in texts if member.is_text}
        table = read_table(text.encode(), len(parts), plain, delimiter='"', quote_char=False)
        fixed = set(range(len(parts))).difference(*(member.columns for member in members))
        if table is None or any(table[it].coded().values != [parts[it]] for it in fixed):
            return None
        cells = [_cells(it, table, places.get("outcome") == n) for n, it in enumerate(members)]
    except (ValueError, RecursionError):
        # Reading line by line will say what is wrong, and where.
        return None
    lines = np.arange(len(table[0].array)) + before + 1
    keys = [member.key for member in members]
    return Block(keys, places, cells.__getitem__, lines, mark=".", from_records=True, **more)


def _members(line: str) -> list[_Member]:
    members, at = [], 0
    while key := _KEY.match(line, at):
        _, at = JSON_DECODER.raw_decode(line, key.end())
        first, last = line.count('"', 0, key.end()), line.count('"', 0, at)
        if line[key.end()] == '"':
            members.append(_Member(key[1], range(first + 1, last), is_text=True))
        else:
            after = line[at:].partition('"')[0]
            members.append(_Member(key[1], range(first, last + 1), key[2], after))
    if [member.key for member in members] != list(JSON_DECODER.decode(line)) or not members:
        raise ValueError("not an object with distinct keys")
    return members


def _cells(member: _Member, table: Sequence[ArrowCells], is_outcome: bool) -> Cells:
    if member.is_text:
        return table[member.columns[0]]
    columns = [table[place].coded() for place in member.columns]
    raw: Coded[Any] = columns[0]
    if len(columns) > 1:
        raw = combine(columns, len(raw)).map('"'.join)
    around = re.escape(member.before), re.escape(member.after)
    joined, inside = "\n".join([*raw.values, ""]), slice(len(member.before), -len(member.after))
    values = [text[inside] for text in raw.values]
    # A number stands for its own text, so it needs checking but no decoding.
    if not re.fullmatch(f"(?:{_NUMBER.join(around)}\n)*+", joined):
        if not re.fullmatch(f"(?:{'.+'.join(around)}\n)*+", joined):
            raise ValueError("the punctuation differs")
        values = as_cells(list(map(JSON_DECODER.decode, values)), is_outcome)
    return CodedCells(Coded(values, raw.codes))
