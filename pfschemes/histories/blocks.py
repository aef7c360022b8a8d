"""What every file format hands over: some thousands of rows, as columns of text."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from operator import itemgetter
from typing import IO, Any, NamedTuple, Protocol

import numpy as np

from pfschemes._util.columns import Array, Coded
from pfschemes._util.text import plain_name
from pfschemes.doubts import Doubt, Reason, doubt
from pfschemes.errors import InputError
from pfschemes.histories.fields import is_known, match_columns
from pfschemes.schemes.compare import Claim, as_claim
from pfschemes.sources import JSON_DECODER, Record, Source

# Few enough that the rows stay in the processor's cache while each column is picked out of them.
BLOCK_ROWS = 2_048
HEADER_WITHIN = 50
_SAMPLE_ROWS = 40
# Ids, times and amounts are held at one width, so one long cell must not set it.
MAX_SHORT_CELL = 128
_HASH = re.compile(r"\s*(0x)?[0-9a-fA-F]{32,}\s*")


class Cells(Protocol):
    """One column of a block. An absent value is the empty string."""

    def coded(self) -> Coded[Claim]:
        """For a column whose values repeat."""

    def padded(self) -> Array:
        """For a column whose values do not: as bytes of one width, cut at `MAX_SHORT_CELL`."""

    def text(self, row: int) -> str: ...


@dataclass(frozen=True)
class ListCells:
    values: Sequence[Claim]

    def coded(self) -> Coded[Claim]:
        return Coded.of(self.values)

    def padded(self) -> Array:
        if max(map(len, self.values)) <= MAX_SHORT_CELL:
            with suppress(UnicodeEncodeError):
                return np.array(self.values, "S")
        cells = [str(value).encode(errors="replace")[:MAX_SHORT_CELL] for value in self.values]
        return np.array(cells, "S")

    def text(self, row: int) -> str:
        return str(self.values[row])


@dataclass(frozen=True)
class Block:
    headers: Sequence[str]
    # The place among the headers of each field, and of ":name" for each possible parameter.
    places: Mapping[str, int]
    column: Callable[[int], Cells]
    lines: Array
    # Why a row cannot be checked, and why a mismatch in it would prove nothing.
    problems: dict[int, str] = field(default_factory=dict)
    doubts: Coded[Doubt | None] | None = None
    # The decimal mark that the format itself suggests.
    mark: str | None = None
    # True if the file stops without ending the last row, which may therefore be cut short.
    unfinished: bool = False
    share_read: float = 1.0
    from_records: bool = False
    sheet: str = ""

    def __len__(self) -> int:
        return len(self.lines)

    def header(self, name: str) -> str:
        return self.headers[self.places[name]] if name in self.places else ""

    def sample(self, place: int) -> list[str]:
        """Some cells of a column, from all over the block."""
        rows = np.linspace(0, len(self) - 1, min(len(self), _SAMPLE_ROWS)).astype(int)
        return list(map(self.column(place).text, rows.tolist()))

    def cells(self, name: str) -> Cells | None:
        return self.column(self.places[name]) if name in self.places else None


class Content(NamedTuple):
    blocks: Iterator[Block]
    seeds: Iterable[str] = ()
    # Complete once the blocks have been read.
    notes: Sequence[str] = ()


def header_score(cells: Sequence[str], chosen: Mapping[str, str]) -> int:
    """How many of a row's cells name a field."""
    names = set(map(plain_name, chosen.values()))
    short = {cell for cell in cells if len(cell) < 100}
    return sum(is_known(cell) or plain_name(cell) in names for cell in short)


def has_hash(cells: Sequence[str]) -> bool:
    return any(map(_HASH.fullmatch, cells))


def is_bet_row(cells: Sequence[str], headers: Sequence[str], places: Mapping[str, int]) -> bool:
    """True for a row above the header that is a bet, as after sorting, and not a title."""
    if (
        len(cells) != len(headers)
        or "outcome" not in places
        or not cells[places["outcome"]].strip()
    ):
        return False
    return cells[places["nonce"]].strip().isdigit() if "nonce" in places else has_hash(cells)


def table_block(
    headers: Sequence[str],
    places: Mapping[str, int],
    rows: list[list[str]],
    lines: list[int],
    **more: Any,
) -> Block:
    """A block from the rows of a table. One of another length than the header is a problem."""
    width, problems = len(headers), {}
    named = max((place + 1 for place, header in enumerate(headers) if header.strip()), default=0)
    for row, cells in enumerate(rows):
        if len(cells) != width:
            if len(cells) < named or any(cell.strip() for cell in cells[width:]):
                problems[row] = f"the row has {len(cells)} cells, but the header has {named}"
            rows[row] = (cells + [""] * width)[:width]
    columns = list(zip(*rows, strict=True))
    return Block(
        headers, places, lambda place: ListCells(columns[place]), np.array(lines), problems, **more
    )


def record_blocks(
    records: Iterable[Record], chosen: Mapping[str, str], file_doubt: str | None = None
) -> Iterator[Block]:
    """Blocks from records, whose keys may differ from one to the next."""
    records = iter(records)
    while chunk := list(islice(records, BLOCK_ROWS)):
        yield _record_block(chunk, chosen, file_doubt)


def _record_block(
    records: list[Record], chosen: Mapping[str, str], file_doubt: str | None
) -> Block:
    problems = {row: record.problem for row, record in enumerate(records) if record.problem}
    rows = [record.fields for record in records]
    layouts = Coded.of(map(tuple, rows))
    # Each layout of keys is matched alone, since "roll" in one record is "outcome" in another.
    keys: dict[str, list[Any]] = {}
    for code, layout in enumerate(layouts.values):
        try:
            places = match_columns(list(map(str, layout)), chosen)
        except InputError as error:
            places = {}
            problems.update(
                dict.fromkeys(np.flatnonzero(layouts.codes == code).tolist(), str(error))
            )
        for name, place in places.items():
            if name not in keys:
                keys[name] = [None] * len(layouts.values)
            keys[name][code] = layout[place]
    names = list(keys)

    @cache
    def column(place: int) -> Cells:
        by_layout = keys[names[place]]
        if len(by_layout) == 1:
            values = list(map(itemgetter(by_layout[0]), rows))
        else:
            by_row = Coded(by_layout, layouts.codes).tolist()
            values = [row.get(key, "") for row, key in zip(rows, by_row, strict=True)]
        return ListCells(as_cells(values, names[place] == "outcome"))

    return Block(
        [str(next(key for key in keys[name] if key is not None)) for name in names],
        {name: place for place, name in enumerate(names)},
        column,
        np.array([record.line for record in records]),
        problems,
        Coded.of(record.doubt or file_doubt for record in records).map(_said_by_reader),
        mark=".",
        from_records=True,
    )


def _said_by_reader(text: str | None) -> Doubt | None:
    return doubt(Reason.READER_SAYS, text) if text else None


def as_cells(values: list[Any], are_outcomes: bool) -> list[Any]:
    """Records' values as the text that a table would hold. Outcomes may stay lists."""
    if set(map(type, values)) == {str}:
        return values
    # A table library writes an empty cell as NaN, which alone is not equal to itself.
    as_text = as_claim if are_outcomes else _text
    return ["" if value is None or value != value else as_text(value) for value in values]


def _text(value: Any) -> str:
    if isinstance(value, list | tuple | Mapping | bool):
        return json.dumps(dict(value) if isinstance(value, Mapping) else value, default=str)
    return str(value)


def params_of(cell: Claim) -> dict[str, str] | None:
    """The parameters in a `params` cell, as text; None if it is not a JSON object."""
    try:
        params = JSON_DECODER.decode(str(cell)) if str(cell).strip() else {}
    except (ValueError, RecursionError):
        return None
    if not isinstance(params, dict):
        return None
    return {name: _text(value) for name, value in params.items() if value is not None}


MAX_LINE = 2**20
_CHUNK = 2**23


def line_chunks(file: IO[str], source: Source) -> Iterator[tuple[str, float]]:
    """Runs of whole lines, each with about how much of the file has then been read."""
    read = 0
    while text := file.read(_CHUNK):
        rest = file.readline(MAX_LINE)
        if len(rest) == MAX_LINE:
            raise line_too_long(source)
        read += len(text) + len(rest)
        yield text + rest, read / source.size


def line_too_long(source: Source) -> InputError:
    return InputError(f"{source.name}: a line is longer than the limit of {MAX_LINE:,} characters")
